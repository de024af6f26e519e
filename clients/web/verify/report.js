/** Draws the part of a sound file's report that follows its verdict. */

import { describeRoll, describeShown, HOSTS_WORD } from "../../js/describe.js";
import { describeMacro } from "../../js/macro-card.js";
import { labelOf } from "../../js/roll-values.js";
import { targetResult } from "../../js/verdicts.js";
import { drawDice } from "../shared/dice.js";
import { fill, h } from "../shared/dom.js";
import { drawCall, finalRoll } from "./call-report.js";
import { drawMacroReport } from "./macro-report.js";
import { summarizeProof } from "./summary.js";
import { drawGrade, drawRelinks, drawSeatGrades } from "./witness-report.js";

/** @import {FindRoll} from "./call-report.js" */
/** @import {Report, RollRecords} from "./verifier.js" */

/**
 * @param {Report} report
 * @param {FindRoll} find
 */
export function drawDetails(report, find) {
  const { proved, notProved } = summarizeProof(report);
  return [
    report.roll &&
      (report.form === "log"
        ? drawFinder(report, report.roll, find)
        : h("section", { class: "card" }, drawRoll(report, report.roll))),
    report.form === "log" && [drawSeatGrades(report.seats), drawRelinks(report.relinks)],
    h(
      "div",
      { class: "claims" },
      drawClaims("What this proves", "proved", proved),
      drawClaims("What it does not prove", "unproved", notProved),
    ),
    drawIdentity(report),
  ];
}

/**
 * @param {Report} report
 * @param {RollRecords} records
 * @param {FindRoll} [find]
 */
function drawRoll(report, records, find) {
  const [{ names, table }, { record, intent, followUp }] = [report, records];
  const roll = finalRoll(records);
  const [shown, hit] = [describeShown(record), targetResult(roll)];
  const privateSheets = Object.entries(roll?.private ?? {});
  const described = roll && describeRoll(roll, { wasHidden: Boolean(record.sealed) });
  const name = (/** @type {unknown} */ text) => h("bdi", {}, String(text));
  const values = Object.entries(roll?.data ?? {}).map(([key, value]) => `${labelOf(roll?.system, key)} = ${value}`);
  const macro = describeMacro(roll);
  const formula = h("p", {}, h("code", { class: "formula" }, roll?.formula));
  const withValues = values.length > 0 && h("p", { class: "hint" }, `With ${values.join(", ")}`);
  return h(
    "article",
    { class: "stack thrown" },
    h(
      "h3",
      {},
      name(names.get(record.seat)),
      roll?.character && [" as ", name(roll.character)],
      roll?.label && [": ", name(roll.label)],
    ),
    h(
      "p",
      { class: "hint" },
      `Roll #${record.seq} at `,
      name(table?.name),
      `, ${new Date(record.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`,
    ),
    record.purpose && h("p", {}, "Declared beforehand: ", name(record.purpose)),
    roll &&
      macro && [
        drawMacroReport(macro, roll.result, roll.character ?? names.get(record.seat) ?? ""),
        h("details", { class: "steps" }, h("summary", {}, "The macro's text"), formula, withValues),
      ],
    roll &&
      !macro &&
      described && [
        formula,
        h(
          "div",
          { class: "row throw" },
          drawDice(roll.result),
          h("strong", { class: `headline ${described.tone}` }, described.headline),
        ),
        withValues,
      ],
    shown !== undefined &&
      (roll
        ? h("p", { class: "hint" }, "While it was hidden the table was shown ", name(shown), ", which matches.")
        : h(
            "div",
            { class: "row throw shown" },
            h("span", { class: "hint" }, `What the table was shown. It is ${HOSTS_WORD}.`),
            h("strong", { class: "headline" }, name(shown)),
          )),
    privateSheets.map(([sheet, seq]) =>
      h("p", { class: "hint" }, "It read the private sheet of ", name(sheet), `, as #${seq} sealed it.`),
    ),
    drawCall(report, record, roll, find),
    h(
      "p",
      { class: "row" },
      hit &&
        h(
          "span",
          { class: `tag ${hit === "hit" ? "good" : "bad"}` },
          `${hit === "hit" ? "Hit" : "Miss"}, against ${roll?.target}`,
        ),
      described?.notes.map((note) => h("span", { class: "tag" }, note)),
      record.sealed &&
        h(
          "span",
          { class: "tag veil" },
          followUp ? `Hidden, and revealed at #${followUp.seq}` : "Hidden, and not revealed in this file",
        ),
    ),
    drawGrade(record, intent, Boolean(roll)),
  );
}

/**
 * @param {Report} report
 * @param {RollRecords} last
 * @param {FindRoll} find
 */
function drawFinder(report, last, find) {
  const number = h("input", { type: "number", min: 0, max: report.head?.seq, value: last.record.seq, required: true });
  const place = h("div", { "aria-live": "polite" }, drawRoll(report, last, find));
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const seq = number.valueAsNumber;
    fill(place, h("p", { class: "hint" }, "Looking…"));
    const found = await find(seq).then(
      (shown) => (shown ? drawRoll(report, shown, find) : h("p", {}, whyNoRoll(report, seq))),
      () => h("p", {}, "The file could not be read again. Choose it once more."),
    );
    if (seq === number.valueAsNumber) fill(place, found);
  };
  const field = h("label", { class: "field" }, h("span", {}, "Roll number"), number);
  return h(
    "section",
    { class: "card stack" },
    h("form", { class: "row fields", onsubmit }, field, h("button", { class: "button" }, "Show")),
    place,
  );
}

/**
 * @param {Report} report
 * @param {number} seq
 */
function whyNoRoll({ openIntent, calls }, seq) {
  const answers = [...(calls.get(seq)?.answers.values() ?? [])].map((answer) => `#${answer}`).join(", ");
  if (calls.has(seq))
    return `Record #${seq} is a call. ${answers ? `Its answers: ${answers}.` : "Nobody answered it."}`;
  return seq === openIntent
    ? `Record #${seq} fixed a roll, but the log ends before that roll was made.`
    : `Record #${seq} is not a roll.`;
}

/**
 * @param {string} title
 * @param {string} kind
 * @param {string[][]} claims
 */
function drawClaims(title, kind, claims) {
  const withCode = (/** @type {string} */ text) =>
    text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
  const items = claims.map(([claim, why]) => h("li", {}, h("strong", {}, claim), " ", withCode(why)));
  return h("section", { class: `card stack ${kind}` }, h("h3", {}, title), h("ul", { class: "plain stack" }, items));
}

/** @param {Report} report */
function drawIdentity({ table, head, form }) {
  const answer = h("p", { role: "status" });
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const [id] = /[0-9a-f]{32}/.exec(target.value.toLowerCase()) ?? [];
    // The user may have pasted a seat's whole link. Only the id is kept, so that the token does not stay on the screen.
    if (id) target.value = id;
    const isSame = id === table?.table;
    answer.className = `notice ${isSame ? "good" : "bad"}`;
    fill(answer, id && (isSame ? "That is this table's id." : `This ${form} is from another table.`));
  };
  const fact = (/** @type {string} */ name, /** @type {Node} */ value) =>
    h("p", { class: "field" }, h("span", {}, name), value);
  return h(
    "section",
    { class: "card stack" },
    h("h3", {}, "Is it your table?"),
    fact("Name", h("bdi", {}, table?.name)),
    fact("Id", h("code", {}, table?.table)),
    form === "log" && [
      fact("Last record", h("code", {}, `${head?.seq}:${head?.hash}`)),
      h("p", { class: "hint" }, "Post that line in your group's chat, and anyone can compare a later log with it."),
    ],
    h(
      "label",
      { class: "field" },
      h("span", {}, "Your table's id, which follows the # in your link"),
      h("input", { oninput, autocomplete: "off", spellcheck: "false" }),
    ),
    answer,
  );
}
