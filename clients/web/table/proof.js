/** Shows a dialog with what a roll's grade means, the checks that this browser made, and the roll's receipt. */

import { describeCheck, describeEntry, describeMacro, describeRoll, encodeReceiptLink } from "../../js/rollbridge.js";
import { isLocal } from "../shared/saved-seats.js";
import { reachableLink } from "../shared/share-address.js";
import { button, copy, download, foldout, problem, showDialog } from "../shared/dialogs.js";
import { drawDice } from "../shared/dice.js";
import { fill, h, refill } from "../shared/dom.js";
import { drawMarks, drawRoll, isRoll, laterRecord, shownGrade } from "../shared/roll-card.js";

/** @import {Entry, Roll, Table} from "../../js/rollbridge.js" */
/** @import {FollowUps, RollStatus} from "../shared/follow-ups.js" */

/** @type {Record<string, string[]>} */
const FINDINGS = { ok: ["✓", "Checked"], failed: ["✕", "Failed"], unchecked: ["–", "Not checked"] };

/**
 * Opens the dialog, and keeps it up to date with what becomes of the roll.
 * @param {Table} table
 * @param {FollowUps} followUps
 * @param {Entry} entry
 */
export function showProof(table, followUps, entry) {
  const [findings, receipt] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const dialog = showDialog(`${isRoll(entry) ? "Roll" : "Record"} #${entry.seq}`, findings, receipt);
  dialog.classList.add("proof");
  let [shown, updates] = [entry, 0];

  const update = async () => {
    const [mine, status] = [++updates, followUps.statusOf(entry)];
    fill(findings, listFindings(table, shown, status));
    if (table.state === "closed") {
      if (isRoll(entry))
        fill(receipt, h("p", { class: "hint" }, "Ask someone who has a seat for this roll’s receipt."));
      return;
    }
    try {
      const buttons = isRoll(entry) && (await offerReceipt(table, entry));
      if (mine === updates) refill(receipt, buttons);
      const fuller = await fetchFuller(table, shown, status);
      if (fuller && mine === updates) fill(findings, listFindings(table, (shown = fuller), status));
    } catch (error) {
      if (mine === updates) receipt.append(problem(error));
    }
  };
  const { rollSeq } = describeEntry(entry);
  const stop = followUps.onChange((seq = rollSeq) => seq === rollSeq && update());
  dialog.addEventListener("close", stop);
  update();
}

/**
 * Fetches an entry that says more than this one, if there is any. A failed entry is never replaced.
 * @param {Table} table
 * @param {Entry} entry
 * @param {RollStatus} status
 */
function fetchFuller(table, { seq, roll, check }, { reveal }) {
  if (check.status === "failed") return undefined;
  if (!roll && reveal !== undefined) return table.entry(reveal);
  // A search result may be only partly checked.
  return check.status === "partial" || check.witnesses === "unchecked" ? table.entry(seq) : undefined;
}

/**
 * Lists all of a roll's values in full, and then the saved macros, abilities and roll tables that went into it.
 * @param {Roll} roll
 */
function listValues(roll) {
  const sources = Object.entries(describeMacro(roll) ? (roll.data ?? {}) : {}).flatMap(([name, value]) => {
    const [, table] = /^t\[(.*)\]$/s.exec(name) ?? [];
    if (table) return `the roll table ${table} as of #${value}`;
    return /^(?:#|(?:[^|]*\|)?%)/.test(name) ? `${name} = ${value}` : [];
  });
  return [...describeRoll(roll).values.map(({ label, text }) => `${label} = ${text}`), ...sources];
}

/**
 * @param {Table} table
 * @param {Entry} entry
 * @param {RollStatus} status
 */
function listFindings({ seats }, entry, status) {
  const { roll } = entry;
  const isMacro = Boolean(describeMacro(roll));
  const values = roll ? listValues(roll) : [];
  const footer = [laterRecord(entry, status)?.text, drawMarks(entry, undefined, status)];
  const lines = describeCheck(entry.check).lines.map(({ state, text }) => {
    const [sign, name] = FINDINGS[state] ?? FINDINGS.unchecked;
    return h("li", { class: state }, h("span", { role: "img", "aria-label": name }, sign), text);
  });
  return [
    isRoll(entry) ? drawRoll(entry, seats, { status, footer }) : h("p", {}, entry.text),
    roll && isMacro && foldout("The macro’s text", () => h("div", { class: "likely" }, h("code", {}, roll.formula))),
    roll && isMacro && foldout("All its dice, in the order rolled", () => drawDice(roll.result)),
    values.length > 0 && h("p", { class: "hint values-used" }, `Values used: ${values.join(", ")}`),
    explainGrade(entry),
    h("ul", { class: "plain findings" }, lines),
    roll &&
      h(
        "p",
        { class: "hint" },
        "The dice are checked here. To check the total too, use ",
        h("code", {}, "rollbridge verify"),
        ".",
      ),
  ];
}

/** @param {Entry} entry */
function explainGrade(entry) {
  const witnessing = shownGrade(entry);
  if (!witnessing) return undefined;
  return h("p", { class: `notice ${witnessing.tone === "plain" ? "" : witnessing.tone}` }, witnessing.explanation);
}

/**
 * Builds the buttons for a receipt. It fetches the receipt first, as some browsers allow copying only during a click.
 * @param {Table} table
 * @param {Entry} entry
 */
async function offerReceipt(table, entry) {
  const { rollSeq = entry.seq } = describeEntry(entry);
  const [receipt, link] = await Promise.all([
    table.receipt(rollSeq),
    table.proofLink(rollSeq).then((short) => reachableLink(table, short)),
  ]);
  const [text, longLink] = [JSON.stringify(receipt), await encodeReceiptLink(link.split("/verify#")[0], receipt)];
  const isSealed =
    entry.record.sealed && !receipt.receipt.some((record) => describeEntry({ record }).followsUp === rollSeq);
  const about = isSealed
    ? "Until this roll is revealed, its proof shows only that it was made."
    : "Anyone with the link can check this roll, without a seat.";
  return [
    h("h3", {}, "Share the proof"),
    h("p", { class: "hint" }, about, isLocal(link) && " For now, the link works only on this computer."),
    h(
      "div",
      { class: "row" },
      button("Copy link", () => copy(link, "Proof link"), "small primary"),
      h("a", { class: "button small", href: link, target: "_blank" }, "Open in the verifier"),
    ),
    h("p", { class: "hint" }, "To keep, or for use offline: these hold the whole receipt, and need no service."),
    h(
      "div",
      { class: "row" },
      button("Copy long link", () => copy(longLink, "Long link")),
      button("Copy receipt", () => copy(text, "Receipt")),
      button("Save", () => download(`receipt-${rollSeq}.json`, `${text}\n`)),
    ),
  ];
}
