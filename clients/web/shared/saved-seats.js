/**
 * Keeps the seats and the host key that this browser remembers, and tells every tab when they change.
 *
 * A seat whose link has stopped working stays in the list for a while, so that its holder can read why.
 */

import { openPage } from "./history-entry.js";
import { forgetUnsaved, isSaved, loadStored, removeStored, saveStored } from "./storage.js";

export { keepSecretInHistory, takeSecret } from "./history-entry.js";

/** @typedef {{table: string, token: string}} SeatKey */
/** @typedef {SeatKey & {seat: string, role: string, name: string, tableName: string}} KnownSeat */
/** @typedef {{reason?: string, message: string, since: number}} Loss Why a link stopped working, and since when. */
/** @typedef {{ended?: boolean, lost?: Loss}} SeatStatus */
/** @typedef {KnownSeat & SeatStatus} SavedSeat */
/** @typedef {{table: string, seat?: string} | "host"} Forgotten One seat, all of a table's, or all that is the host's. */

/** The service's address as this browser reaches it, with any proxy's prefix and no final slash. */
export const SERVICE = new URL(".", location.href).href.slice(0, -1);

const LOST_SEAT_MS = 90 * 24 * 3600 * 1000;

/** @type {Set<(wasAway: boolean) => void>} */
const listeners = new Set();
// Where storage is blocked, each tab has its own copy of what is remembered, and only a message can reach that.
const otherTabs = openChannel();

otherTabs?.addEventListener("message", ({ data }) => {
  if (!isSaved("seats") || !isSaved("host")) erase(data);
  notify();
});
addEventListener("storage", () => notify());
document.addEventListener("visibilitychange", () => notify());
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  // A page in the back-forward cache hears no messages, so its own copy may have been forgotten meanwhile.
  forgetUnsaved("seats");
  forgetUnsaved("host");
  notify(true);
});

function openChannel() {
  try {
    return new BroadcastChannel(`rollbridge.forget ${SERVICE}`);
  } catch {
    return undefined;
  }
}

function notify(wasAway = false) {
  for (const listener of [...listeners]) listener(wasAway);
}

/**
 * Adds a listener for when the seats or the host key may have changed, in any tab. It returns a function that removes it.
 * @param {(wasAway: boolean) => void} listener `wasAway` says that the page has come back from the back-forward cache.
 */
export function onSavedChange(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/**
 * Finds every `TABLE.TOKEN` in some text, such as one or more seat links or an overlay link.
 * @param {string} text
 * @returns {SeatKey[]}
 */
export function seatKeysIn(text) {
  const found = text.replace(/%2C/gi, ",").matchAll(/([0-9a-f]{32})\.([\w-]+)/g);
  return [...found].map(([, table = "", token = ""]) => ({ table, token }));
}

/**
 * Returns the table's id that a link's secret starts with, or "". That part may stay in the address bar.
 * @param {string} secret
 */
export function tableIdIn(secret) {
  return /^[0-9a-f]{32}/.exec(secret)?.[0] ?? "";
}

/**
 * @param {string} url The service's public address.
 * @param {SeatKey} key
 */
export function seatLink(url, { table, token }) {
  return `${url}/table#${table}.${token}`;
}

/**
 * Opens a table's page without putting the token in the address bar or in the list of visited pages.
 * @param {SeatKey} key
 */
export function openSeat({ table, token }) {
  const saved = isSaved("seats") && savedSeat({ table, token });
  openPage(`table#${table}`, saved ? { seat: saved.seat } : { secret: `${table}.${token}` });
}

function storedSeats() {
  return loadStored("seats", /** @type {KnownSeat[]} */ ([]));
}

/**
 * Adds what was last learned of a seat's link. That is stored apart from the list, because a tab that learns of a dead
 * link must not write over the new one, which another tab may be storing at that very moment.
 * @param {KnownSeat} seat
 * @returns {SavedSeat}
 */
function withStatus(seat) {
  const { tokenEnd, ...status } = loadStored(statusKey(seat), /** @type {SeatStatus & {tokenEnd?: string}} */ ({}));
  return tokenEnd && seat.token.endsWith(tokenEnd) ? { ...seat, ...status } : seat;
}

/** @param {KnownSeat} seat */
function statusKey({ table, seat }) {
  return `status.${table}.${seat}`;
}

/** Lists the seats that this browser has used, the latest first, even those whose links no longer work. */
export function savedSeats() {
  return storedSeats().map(withStatus);
}

/** @param {SeatKey} key */
export function savedSeat({ table, token }) {
  const seat = storedSeats().find((known) => known.table === table && known.token === token);
  return seat && withStatus(seat);
}

/** Lists the seats whose links work, as far as this browser knows, the latest first. */
export function knownSeats() {
  return savedSeats().filter(({ lost }) => !lost);
}

/**
 * Remembers a seat, and says whether it will outlast this page.
 * @param {KnownSeat} seat
 */
export function rememberSeat(seat) {
  for (const old of savedSeats())
    if (old.lost && old.table !== seat.table && Date.now() - old.lost.since > LOST_SEAT_MS) erase(old);
  const others = storedSeats().filter((known) => known.table !== seat.table || known.seat !== seat.seat);
  saveStored("seats", [seat, ...others]);
  notify();
  return isSaved("seats");
}

/**
 * Notes what the service said of a link, if this browser remembers that link.
 * @param {SeatKey} key
 * @param {SeatStatus} status
 */
export function noteSeatStatus(key, { ended, lost }) {
  const seat = savedSeat(key);
  if (!seat || JSON.stringify([Boolean(seat.ended), seat.lost]) === JSON.stringify([Boolean(ended), lost])) return;
  saveStored(statusKey(seat), ended || lost ? { tokenEnd: key.token.slice(-8), ended, lost } : null);
  notify();
}

/**
 * Forgets a seat in every tab, with all that the pages stored for it.
 * @param {{table: string, token?: string}} key If it has no token, every seat at that table is forgotten.
 */
export function forgetSeat({ table, token }) {
  const seat = token === undefined ? undefined : savedSeat({ table, token })?.seat;
  if (token === undefined || seat) forget({ table, seat });
}

/** Forgets the host key in every tab, and what that key can hand out: every GM's seat, and every overlay's token. */
export function forgetHost() {
  forget("host");
}

/** @param {Forgotten} what */
function forget(what) {
  erase(what);
  otherTabs?.postMessage(what);
  notify();
}

/** @param {Forgotten} what */
function erase(what) {
  const isMeant = (/** @type {KnownSeat} */ { table, seat, role }) =>
    what === "host" ? role === "gm" : table === what.table && seat === (what.seat ?? seat);
  const gone = storedSeats().filter(isMeant);
  const kept = storedSeats().filter((seat) => !isMeant(seat));
  for (const seat of gone) eraseSeatData(seat);
  removeStored((key) => {
    if (what === "host") return key === "host" || key.startsWith("overlay.");
    return key === `overlay.${what.table}` && !kept.some(({ table, role }) => table === what.table && role === "gm");
  });
  saveStored("seats", kept);
  if (isSaved("seats")) return;
  // A full storage may refuse the new list and keep the old one, which has the forgotten token.
  saveStored("seats", null);
  saveStored("seats", kept);
}

/**
 * Removes what the pages stored for a seat, under keys of the form `NAME.TABLE.SEAT…`.
 *
 * What the library keeps is left alone. It holds no link and no formula, and the seat's next roll is fair only if its
 * nonce, the last record that it saw and the locks that it used are still known when the seat comes back.
 * @param {{table: string, seat: string}} seat
 */
export function eraseSeatData({ table, seat }) {
  removeStored((key) => key.includes(`.${table}.${seat}`));
}

/**
 * Whether a link points at the computer that opens it, such as localhost, and so will not work on any other.
 * @param {string} link
 */
export function isLocal(link) {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(link).hostname);
}
