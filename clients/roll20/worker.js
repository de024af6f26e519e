/**
 * The service worker, which Firefox runs as a background page instead. Tokens, sockets and rolls stay here; tabs and
 * the popup connect to it.
 */

import { Campaign, KEY_PREFIX } from "./campaign.js";
import { ownLink, pairWith } from "./pairing.js";

/** @import {FromNotice, FromPage, FromPopup, Saved, ToPopup} from "./types.js" */

/** @type {Map<string, Campaign>} */
const campaigns = new Map();
/** @type {Set<chrome.runtime.Port>} */
const popups = new Set();
const loaded = load();

async function load() {
  try {
    await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  } catch {
    // Firefox and older Chromes cannot deny content scripts this storage. Roll20's own scripts never have access to it.
  }
  for (const [key, saved] of Object.entries(await chrome.storage.local.get(null))) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const id = key.slice(KEY_PREFIX.length);
    campaigns.set(id, new Campaign(id, showPopups, /** @type {Saved} */ (saved)));
  }
}

/**
 * @param {chrome.runtime.Port} port
 * @param {object} message
 */
function send(port, message) {
  try {
    port.postMessage(message);
  } catch {
    // The port has just closed. Its `onDisconnect` listener will clean up.
  }
}

function showPopups() {
  const summaries = [...campaigns.values()].map(({ summary }) => summary).filter(({ open, seat }) => open || seat);
  for (const popup of popups) send(popup, summaries);
}

/** @param {chrome.runtime.MessageSender} [sender] */
function isPopup(sender) {
  return sender?.origin === location.origin;
}

/** @param {chrome.runtime.Port} port */
function servePopup(port) {
  popups.add(port);
  port.onDisconnect.addListener(() => popups.delete(port));
  loaded.then(showPopups);
}

/** @param {chrome.runtime.Port} port */
function serveTab(port) {
  /** @type {import("./campaign.js").Tab} */
  const tab = { lastUsed: 0, send: (message) => send(port, message) };
  /** @type {Campaign | undefined} */
  let campaign;
  port.onMessage.addListener(async (/** @type {FromPage | FromNotice} */ message) => {
    await loaded;
    if (message.type !== "game") return campaign?.handleMessage(tab, message);
    campaign = campaigns.get(message.id) ?? new Campaign(message.id, showPopups);
    campaigns.set(message.id, campaign);
    tab.lastUsed = message.lastUsed;
    campaign.addTab(tab, message.title);
  });
  port.onDisconnect.addListener(async () => {
    void chrome.runtime.lastError;
    await loaded;
    campaign?.removeTab(tab);
  });
}

/**
 * @param {FromPopup} request
 * @returns {Promise<ToPopup>}
 */
async function handlePopupRequest(request) {
  await loaded;
  const campaign = campaigns.get(request.id);
  if (!campaign) throw new Error("That game is no longer open. Open it in Roll20, and try again.");
  if (request.type === "pair") return pairWith(campaign, request, [...campaigns.values()]);
  if (request.type === "link") return { link: ownLink(campaign) };
  if (request.type === "forget") await campaign.forget();
  if (request.type === "accept") await campaign.acceptHistory();
  if (request.type === "relay") {
    campaign.saved.relay = request.on;
    await campaign.save();
  }
  return {};
}

chrome.runtime.onConnect.addListener((port) => (isPopup(port.sender) ? servePopup(port) : serveTab(port)));

chrome.runtime.onMessage.addListener((request, sender, answer) => {
  if (!isPopup(sender)) return false;
  handlePopupRequest(request).then(answer, (error) => answer({ problem: error.message }));
  return true;
});

// The browser stops an idle worker after 30 seconds. Calling an extension API prevents that. So do the socket's pings in
// Chrome, but not in Firefox, and there are none while the service is unreachable.
setInterval(() => {
  if ([...campaigns.values()].some(({ tabs }) => tabs.size)) chrome.runtime.getPlatformInfo();
}, 20_000);
