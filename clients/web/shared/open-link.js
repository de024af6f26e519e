/** The form that opens a pasted link of any kind. */

import { trimLink } from "../../js/links.js";
import { parseLink } from "../../js/rollbridge.js";
import { field, form } from "./dialogs.js";
import { h } from "./dom.js";
import { openPage } from "./history-entry.js";
import { openSeat, SERVICE } from "./saved-seats.js";

export { seatList } from "./seat-list.js";

const OTHER_PAGE = /^([^#?]+)\/(host|join|verify|overlay|wall|wall-overlay)\/?(\?[^#]*)?#(.+)/;

/** Builds a form that opens any Rollbridge link. */
export function openLinkForm() {
  const link = h("input", { class: "secret", required: true, autocomplete: "off", spellcheck: "false" });
  const open = () => {
    openLink(link.value);
    // Otherwise Back could bring this page up again with the link still in its field.
    link.value = "";
  };
  return form(
    open,
    h("div", { class: "row fields" }, field("Paste your link", link), h("button", { class: "button primary" }, "Open")),
    h("p", { class: "hint" }, "An invite, or your seat’s own link. There is nothing to sign up for."),
  );
}

/**
 * Returns the first link in a text, without the punctuation of the sentence around it, or "" if there is none.
 * @param {string} text
 */
export function linkIn(text) {
  const [address = ""] = /https?:\/\/[^\s<>"'`]+/.exec(text) ?? [];
  return /^[^#]+\/(?:table|join)\/?#[0-9a-f]{32}\.[\w-]+/.exec(address)?.[0] ?? trimLink(address);
}

/** @param {string} text */
function openLink(text) {
  const address = linkIn(text);
  const [, url, page, query = "", secret] = OTHER_PAGE.exec(address) ?? [];
  const seat = page ? undefined : parseLink(address);
  if (seat?.url === SERVICE) openSeat(seat);
  else if (url === SERVICE && page !== "verify") openPage(page + query, { secret });
  else location.assign(address);
}
