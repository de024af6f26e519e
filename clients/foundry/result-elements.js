/** Builds the DOM elements of a roll's result: its total, whether it hit, and how it answers a call. */

import { isSealed, isTestOutcome, publicSeats } from "../js/public-verdicts.js";
import {
  describeEntry,
  describeRoll,
  describeShown,
  describeTarget,
  describeVerdict,
  HOSTS_WORD,
  targetResult,
} from "../js/rollbridge.js";
import { callOf } from "./announcements.js";
import { el, withTone } from "./elements.js";
import { isHidden } from "./message-data.js";
import { seat } from "./seat.js";

/** @import {CallStatus, Entry} from "../js/rollbridge.js" */
/** @import {Child} from "./elements.js" */

const VERDICT_TONES = { pass: "good", tainted: "warn", fail: "bad", tie: "plain" };
const HITS = { hit: ["Hit", "good"], miss: ["Miss", "bad"] };

/**
 * Word as much of an entry's result as this seat may see.
 * @param {Entry} entry
 * @returns {{headline: string, tone: string, score?: string, outcome?: string}}
 */
export function describeResult(entry) {
  const { roll, record } = entry;
  const wasSealed = seat.call(callOf(entry))?.record.sealed;
  const lacksTest = wasSealed && isTestOutcome((roll?.result ?? record.shown)?.outcome);
  if (!roll) {
    const score = lacksTest ? undefined : describeShown(record);
    return { headline: score ? `${score} (the host's word)` : "Hidden", tone: "plain", score };
  }
  const { headline, total, outcome, tone } = describeRoll(roll, describeEntry(entry));
  const score = roll.system === "viscounts" ? undefined : total;
  if (lacksTest) return { headline: score ?? "", tone: "plain", score };
  const result = targetResult(roll);
  if (!result) return { headline, tone, score, outcome };
  const [word, hitTone] = HITS[result];
  return { headline: `${headline}, ${word}`, tone: hitTone, score, outcome: `${word}, against ${roll.target}` };
}

/**
 * @param {Entry} entry
 * @returns {Child[]}
 */
export function drawResult(entry) {
  const { roll, record, seq } = entry;
  const { score, outcome, tone } = describeResult(entry);
  if (!score && !outcome)
    return [!roll && el("div.sealed", record.visibility === "blind" ? "A blind roll" : "A hidden roll")];
  const result = el("div.result", score && el("span.total", score), outcome && el("span.outcome", outcome));
  return [withTone(tone, result), !roll && !seat.followUp(seq) && el("div.note", `This is ${HOSTS_WORD}.`)];
}

/** @param {CallStatus["seats"][number]["verdict"]} verdict */
export function drawVerdict(verdict) {
  return verdict && withTone(VERDICT_TONES[verdict], el("span.verdict", describeVerdict(verdict)));
}

/**
 * Draw which call an entry answers, and how it fared. A GM's card says no more than the other viewers' cards do.
 * @param {Entry} entry
 */
export function drawAnswer(entry) {
  const status = seat.call(callOf(entry));
  if (!status) return undefined;
  const find = (/** @type {CallStatus["seats"]} */ seats) =>
    seats.find(({ roll }) => roll === (entry.record.of ?? entry.seq));
  const own = find(status.seats);
  const judged = isHidden(entry) && !isSealed(status) ? own : find(publicSeats(status, seat));
  const isOpponent = typeof status.target === "object" && own !== undefined && status.target.seat === own.seat;
  const target = isSealed(status) ? "a sealed target" : !isOpponent && describeTarget(status);
  const note = el("span.note", `Answers call #${status.seq}${target ? `, against ${target}` : ""}`);
  return el(
    "div.answer",
    el("div.actions", note, drawVerdict(judged?.verdict)),
    own?.changed && withTone("warn", el("div.warning", `Changed formula. The call asked for ${own.formula}`)),
  );
}
