/** Draws the card at the top of a report, which gives the verdict and says what to do. */

import { h } from "../shared/dom.js";
import { countOf } from "./summary.js";
import { countNotWitnessed } from "./tally.js";

/** @import {Report} from "./verifier.js" */
/** @typedef {["good" | "warn", string, string]} Verdict The tone, title and summary for a sound file. */

/** @type {Record<import("./kept-rules.js").Mismatch, string>} */
const MISMATCH_ADVICE = {
  "other table": "Make sure that both are from the same game. Two tables can have the same name.",
  rewritten:
    "The table has had two histories, as happens when a backup is restored. Keep this file, and ask the host why.",
  "stops short":
    "If the log was exported before that record was made, export it again. If a new export stops short too, its end " +
    "was cut off: show both to your group.",
  "not in receipt": "A receipt has only a few records. Check the table's log instead, or press “Stop comparing”.",
};
const ADVICE = "Do not rely on it. Get a fresh copy from the table, and if that fails too, show this to your group.";

/**
 * @param {Report} report
 * @param {string} source The file's name, or words such as "Pasted text".
 */
export function drawVerdict(report, source) {
  return report.verdict === "sound" ? drawSummary(report, source) : drawFailure(report, source);
}

/**
 * @param {"good" | "warn" | "bad"} tone
 * @param {string} title
 * @param {...import("../shared/dom.js").Child} lines
 */
function drawCard(tone, title, ...lines) {
  const sign = h("span", { class: "stamp", "aria-hidden": "true" }, { good: "✓", warn: "!", bad: "✕" }[tone]);
  return h(
    "section",
    { class: `card verdict ${tone}` },
    sign,
    h("div", { class: "stack" }, h("h2", { tabindex: -1 }, title), ...lines),
  );
}

/**
 * @param {Report} report
 * @param {string} source
 */
function drawFailure({ verdict, form, problem = "", seq, line, head, roller, formula, mismatch }, source) {
  const isAtFault = verdict === "unsound" && mismatch !== "not in receipt";
  const title = {
    sound: "",
    unsound: isAtFault ? `This ${form} fails its check` : "This receipt cannot be compared",
    unreadable: "This could not be read",
    newer: "This needs a newer verifier",
  }[verdict];
  const passed = head && form === "log" && `. This page found no other fault in the records up to #${head.seq}.`;
  return drawCard(
    isAtFault ? "bad" : "warn",
    title,
    h("p", {}, seq !== undefined && h("strong", {}, `Record #${seq}: `), problem),
    (roller || formula) &&
      h(
        "p",
        { class: "claimed-roll" },
        "By its own account, that record is about a roll",
        formula && [" of ", h("code", {}, h("bdi", {}, formula))],
        roller && [" by ", h("strong", {}, h("bdi", {}, roller))],
        ".",
      ),
    verdict === "unsound" && h("p", {}, mismatch ? MISMATCH_ADVICE[mismatch] : ADVICE),
    verdict === "newer" && h("p", {}, "Use the verifier of the service that made it."),
    h("p", { class: "hint" }, source, passed && line !== undefined && `, line ${line}`, passed),
  );
}

/**
 * @param {Report} report
 * @returns {Verdict}
 */
function verdictOfLog({ counts: { rolls, records }, openIntent, matched, seenLater }) {
  const last = records - 1;
  const unmade = openIntent === undefined ? "" : ", with a roll that was fixed but not yet made";
  const size = `${countOf(rolls, "roll")} in ${countOf(records, "record")}. It ends at #${last}${unmade}`;
  if (seenLater !== undefined) {
    const advice = "Export the log again. If the new one stops short too, its end was cut off.";
    return ["warn", "This log stops short", `${size}, but this browser saw #${seenLater} at the table. ${advice}`];
  }
  const compared = matched
    ? `, and holds #${matched.seq} just as ${matched.byBrowser ? "this browser saw" : "you kept"} it.`
    : ". The file alone cannot show whether later records were cut off.";
  return ["good", "This log checks out", size + compared];
}

/**
 * @param {Report} report
 * @returns {Verdict}
 */
function verdictOfReceipt({ counts: { sealed, serverSeeded, partlyWitnessed, witnessed } }) {
  const inOrder = "The receipt is in order, but";
  if (sealed) {
    const advice = "Get a new receipt once a GM has revealed the roll.";
    return ["warn", "This roll is still sealed", `${inOrder} does not show the dice. ${advice}`];
  }
  if (serverSeeded) return ["warn", "This roll is server-seeded", `${inOrder} the host could have chosen these dice.`];
  if (partlyWitnessed)
    return ["warn", "This roll is only partly witnessed", `${inOrder} a witness's secret is missing.`];
  const secrets = witnessed ? ", and from secrets that its witnesses added" : "";
  return ["good", "These dice check out", `They follow from a seed that an earlier record promised${secrets}.`];
}

/**
 * Says why the signatures were not checked, and how to have them checked.
 * @param {Report} report
 */
function drawWhyUnsigned({ form }) {
  const found = `No fault was found, but the table's signature on this ${form} was not checked. `;
  const command = h("code", {}, "rollbridge verify");
  if (isSecureContext)
    return h("p", {}, found, "This browser lacks that kind of check. Update it, try another, or use ", command, ".");
  const link = document.querySelector("#save a")?.cloneNode();
  link?.appendChild(new Text("save the verifier"));
  return [
    h("p", {}, found, "This page's address starts with http://, and all browsers turn that check off on such pages."),
    h(
      "p",
      {},
      ["To finish the check, ", link ?? "save this page", `, open the saved file, and give it the same ${form}. `],
      ["Or use ", command, ", or ask the host for an https:// address."],
    ),
  ];
}

/**
 * @param {Report} report
 * @param {string} source
 */
function drawSummary(report, source) {
  const { form, counts, signed, seenLater } = report;
  const { rolls, sealed } = counts;
  const isLog = form === "log";
  const [tone, title, summary] = isLog ? verdictOfLog(report) : verdictOfReceipt(report);
  const tally = Object.entries({
    witnessed: counts.witnessed,
    "partly witnessed": counts.partlyWitnessed,
    "not witnessed": countNotWitnessed(counts),
    "server-seeded": counts.serverSeeded,
    "from roll tables": counts.draws,
    sealed,
    "showing only a total": counts.shown,
    revealed: counts.revealed,
    "from a sheet still private": counts.sealedSheetRolls,
    void: counts.void,
    "awaiting a choice": counts.pending,
  }).map(([name, count]) => count > 0 && `${count.toLocaleString("en")} ${name}`);
  const ofCalls = Object.entries({
    call: counts.calls,
    "sealed target": counts.sealedTargets,
    "revealed target": counts.openedTargets,
  }).map(([thing, count]) => count > 0 && countOf(count, thing));
  return drawCard(
    signed ? tone : "warn",
    signed || seenLater !== undefined ? title : "Only partly checked",
    (signed || isLog) && h("p", {}, summary),
    !signed && drawWhyUnsigned(report),
    rolls > sealed &&
      h(
        "p",
        {},
        `The dice${counts.draws ? " and the drawn rows" : ""} are checked here. To check the total too, use `,
        h("code", {}, "rollbridge verify"),
        ".",
      ),
    isLog &&
      h(
        "p",
        { class: "row" },
        [...tally, ...ofCalls].map((text) => text && h("span", { class: "tag" }, text)),
      ),
    h("p", { class: "hint" }, source),
  );
}
