/**
 * Shows links for the user to hand out. A link is masked until the user presses Show, as the screen may be on a stream.
 */

import { isLocal, seatKeysIn } from "./saved-seats.js";
import { button, copy, showDialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { Poller } from "./poller.js";
import { checkLinks } from "./seat-checks.js";

/** @type {Record<string, string>} These are for whoever hands the link out, who need not be its holder. */
const WITHDRAWN = {
  relinked: "This link has been replaced by a newer one, and no longer works.",
  removed: "This link’s seat has been removed, so the link no longer works.",
  other: "This link no longer works. The host has probably deleted its table.",
};

/** @type {Set<Poller>} One for each link that a dialog is showing. */
const shownLinks = new Set();

/** @param {string} link */
export function maskedLink(link) {
  const box = h("input", { class: "grow", readonly: true, "aria-label": "Link", value: "•".repeat(24) });
  const show = button(
    "Show",
    () => {
      box.value = link;
      box.focus();
      box.select();
      show.remove();
    },
    "",
  );
  return h(
    "div",
    { class: "row" },
    box,
    button("Copy link", () => copy(link, "Link"), "primary"),
    show,
  );
}

/** @param {string} link */
export function localWarning(link) {
  return (
    isLocal(link) &&
    h(
      "p",
      { class: "notice warn" },
      h("strong", {}, "This link works only on this computer. "),
      "For others to join, start the service with ",
      h("code", {}, "--host 0.0.0.0"),
      " if they are on your network, or else with ",
      h("code", {}, "--public-url"),
      " set to the address at which they reach it.",
    )
  );
}

/**
 * Shows a link in a dialog, and takes it away again if it stops working.
 * @param {string} title
 * @param {string} link
 * @param {string} advice
 * @param {...import("./dom.js").Leaf} more
 */
export function showLink(title, link, advice, ...more) {
  const offer = h("div", { class: "stack" }, h("p", {}, advice), maskedLink(link), localWarning(link), ...more);
  const dialog = showDialog(title, offer);
  /** @type {HTMLElement} */ (dialog.querySelector(".primary")).focus();
  const poller = new Poller(async () => {
    const losses = await checkLinks(seatKeysIn(link));
    const lost = losses.find(Boolean);
    if (lost) {
      poller.stop();
      const why = losses.length > 1 ? "One of this link’s tables can no longer be shown. Make a new link." : undefined;
      fill(offer, h("p", { class: "notice warn", role: "alert" }, why ?? WITHDRAWN[lost.reason ?? ""] ?? WITHDRAWN.other));
      dialog.querySelector("button")?.focus();
    }
    return losses.length;
  });
  shownLinks.add(poller);
  dialog.addEventListener("close", () => {
    poller.stop();
    shownLinks.delete(poller);
  });
}

/** Checks the links in open dialogs now, because one of them may have been replaced. */
export function checkShownLinks() {
  for (const poller of shownLinks) poller.readSoon();
}

/** @param {string} tableName */
export function fileNameOf(tableName) {
  return tableName.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "table";
}

/** @param {string} tableName */
export function logFileName(tableName) {
  return `${fileNameOf(tableName)}.jsonl`;
}
