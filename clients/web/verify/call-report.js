/** Draws the call that a roll answers, with its target and how the roll fared. */

import { describeTarget, describeVerdict, HOSTS_WORD } from "../../js/describe.js";
import { rollIn } from "../../js/records.js";
import { calledFormula, isChanged, isOpponent, opposedVerdict, totalVerdict, verdictOf } from "../../js/verdicts.js";
import { fill, h } from "../shared/dom.js";

/** @import {LogRecord, Roll, Verdict} from "../../js/types.js" */
/** @import {TrackedCall} from "./call-rules.js" */
/** @import {Report, RollRecords} from "./verifier.js" */
/** @typedef {(seq: number) => Promise<RollRecords | undefined>} FindRoll */

const TONES = { pass: "good", tainted: "warn", fail: "bad", tie: "" };

/**
 * The roll as it finally stood, or undefined if it is still sealed.
 * @param {RollRecords} records
 */
export function finalRoll({ record, followUp }) {
  return followUp ? rollIn(followUp, { original: record }) : rollIn(record);
}

/**
 * @param {Report} report
 * @param {LogRecord} record
 * @param {Roll | undefined} roll
 * @param {FindRoll} [find] Only a log has the roll that an answer is opposed by.
 */
export function drawCall({ calls, names }, record, roll, find) {
  const call = calls.get(record.call);
  if (!call) return undefined;
  const { seq, purpose, sealed } = call.record;
  const { seat = "" } = record;
  const seats = call.seats.map((id) => ({
    seat: id,
    name: names.get(id) ?? "another seat",
    formula: calledFormula(call.record, id),
    changed: false,
  }));
  const target = describeTarget({ record: call.record, target: call.target, seats });
  const isToBeat = isOpponent(call.target) && call.target.seat === seat;
  const verdict = h("span", { class: "call-verdict" });
  if (!isToBeat) judge(call, record, roll, find).then((judged) => fill(verdict, judged));
  const opened = call.unsealed === undefined ? "is not revealed in this file" : `was revealed at #${call.unsealed}`;
  return h(
    "div",
    { class: "stack answered-call" },
    h(
      "p",
      {},
      [`It answers call #${seq}, for `, h("bdi", {}, purpose)],
      isToBeat ? ", and is the roll to beat" : target && [", against ", h("strong", {}, h("bdi", {}, target))],
      ". ",
      verdict,
    ),
    sealed && h("p", { class: "hint" }, `The target was fixed and sealed before anyone rolled, and ${opened}.`),
    roll &&
      isChanged(call.record, seat, roll) &&
      h(
        "p",
        {},
        h("span", { class: "tag warn" }, "Changed formula"),
        [" The call asked for ", h("code", {}, h("bdi", {}, calledFormula(call.record, seat))), "."],
      ),
  );
}

/**
 * Says how an answer fared, if the file shows that.
 * @param {TrackedCall} call
 * @param {LogRecord} record
 * @param {Roll | undefined} roll
 * @param {FindRoll} [find]
 */
async function judge({ record: { sealed, under }, target, answers }, { shown }, roll, find) {
  if (isOpponent(target)) {
    const seq = target.roll ?? answers.get(target.seat);
    const found = seq === undefined ? undefined : await find?.(seq).catch(() => undefined);
    const theirs = found && finalRoll(found);
    if (!theirs) return "This file does not show that roll.";
    return roll && drawJudged(opposedVerdict(roll, theirs, under));
  }
  if (sealed && target === undefined) return undefined;
  if (roll) return drawJudged(verdictOf(roll, target, under));
  const judged = drawJudged(totalVerdict(shown?.total, target, under));
  return judged && [judged, ` That is ${HOSTS_WORD}.`];
}

/** @param {Verdict | undefined} verdict */
function drawJudged(verdict) {
  return verdict && h("span", { class: `tag ${TONES[verdict]}` }, describeVerdict(verdict));
}
