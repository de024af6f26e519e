/**
 * Opens a short proof link, which holds no receipt but a token that fetches one.
 *
 * A token goes only to the service that served this page, and only if the link names that service.
 */

import { parseProofLink } from "../../js/links.js";
import { h } from "../shared/dom.js";

/** @typedef {{receipt: Blob} | {title: string, advice: string, link?: string, canRetry?: boolean}} Opened */

const MAX_MESSAGE_BYTES = 4000;
const LINK = /(https?:\/\/[^\s#<>"'`]+)?#p1\.[A-Za-z0-9]*/;
const HAS_RECORDS = /"(?:sig|hash)"\s*:|#r\d+\./;
const BASE32 = "abcdefghijklmnopqrstuvwxyz234567";
const THIS_SERVICE = new URL(".", location.href).href.slice(0, -1);

/**
 * Returns the short link in a small text, such as a chat message, unless that has a receipt too.
 * @param {Blob} file
 */
export async function shortLinkIn(file) {
  const text = file.size <= MAX_MESSAGE_BYTES ? await file.text().catch(() => "") : "";
  return HAS_RECORDS.test(text) ? undefined : LINK.exec(text)?.[0];
}

/** @param {string} link */
function partsOf(link) {
  try {
    return parseProofLink(link.startsWith("#") ? `${THIS_SERVICE}/verify${link}` : link);
  } catch {
    return undefined;
  }
}

/**
 * Whether a receipt's last roll is the one that a token names. In Base32, a token starts with the 128 bits of the
 * table's id and the 32 of the roll's seq.
 * @param {string} token
 * @param {import("../../js/types.js").Receipt} fetched
 */
function isReceiptOf(token, { receipt }) {
  const digits = [...token.slice(0, 32).toLowerCase()].map((digit) => BigInt(BASE32.indexOf(digit)));
  const place = digits.reduce((number, digit) => number * 32n + digit, 0n);
  const hex = place.toString(16).padStart(40, "0");
  const roll = Array.isArray(receipt) ? receipt.filter((record) => record?.kind === "roll").at(-1) : undefined;
  return roll?.table === hex.slice(0, 32) && roll.seq === parseInt(hex.slice(32), 16);
}

/**
 * Fetches a link's receipt, or says why it cannot.
 * @param {string} link
 * @returns {Promise<Opened>}
 */
export async function openShortLink(link) {
  const parts = partsOf(link);
  const there = parts && `${parts.url}/verify#p1.${parts.token}`;
  // Only the served page offers to save itself.
  if (!document.getElementById("save")) {
    const advice =
      "The roll is not in a short link, and this saved verifier never goes online. Open the link in a browser, press " +
      "“Save the receipt”, and drop that file here.";
    return { title: "This short link needs its service", advice, link: there };
  }
  if (!parts) return { title: "This link is not complete", advice: "Copy all of it, or ask for it again." };
  if (parts.url !== THIS_SERVICE) {
    const advice = `Only ${parts.url} has its roll. Open the link there, or bring its saved receipt here.`;
    return { title: "This link is for another address", advice, link: there };
  }
  try {
    // This is not imported at the top, so that the saved verifier holds no code that could go online.
    const { Service } = await import("../../js/service.js");
    const fetched = await new Service(THIS_SERVICE).proof(parts.token);
    if (isReceiptOf(parts.token, fetched)) return { receipt: new Blob([`${JSON.stringify(fetched)}\n`]) };
    const advice = "What it sent is not the roll that this link names. Ask the host why.";
    return { title: "The service sent another roll", advice };
  } catch (error) {
    if (error instanceof Error && "code" in error && ["unauthorized", "not_found"].includes(String(error.code))) {
      const advice =
        "Part of it may be missing, or its table may have been deleted. That says nothing about the roll itself. " +
        "Ask for the link again, or for the roll’s receipt.";
      return { title: "This link opens no roll", advice };
    }
    const advice = "The service did not answer. Check your connection, and try again.";
    return { title: "The roll could not be fetched", advice, canRetry: true };
  }
}

/**
 * @param {Exclude<Opened, {receipt: Blob}>} failure
 * @param {() => void} retry
 */
export function drawUnopened({ title, advice, link, canRetry }, retry) {
  const action = link
    ? h("a", { class: "button", href: link, target: "_blank", rel: "noreferrer" }, "Open the link")
    : canRetry && h("button", { class: "button", type: "button", onclick: retry }, "Try again");
  return h(
    "section",
    { class: "card verdict warn" },
    h("span", { class: "stamp", "aria-hidden": "true" }, "!"),
    h("div", { class: "stack" }, h("h2", { tabindex: -1 }, title), h("p", {}, advice), action && h("p", {}, action)),
  );
}

/**
 * @param {Blob} receipt
 * @param {number | undefined} seq
 */
export function drawSaveReceipt(receipt, seq) {
  const onclick = async () => {
    const { download } = await import("../shared/dialogs.js");
    download(seq === undefined ? "receipt.json" : `receipt-${seq}.json`, receipt);
  };
  return h(
    "p",
    { class: "row" },
    h("button", { class: "button", type: "button", onclick }, "Save the receipt"),
    h("span", { class: "hint grow wide" }, "This link lasts as long as its table. The file needs no service."),
  );
}
