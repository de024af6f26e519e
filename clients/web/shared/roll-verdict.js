/** Works out and draws what a roll came to: its total, and its outcome, its hit or miss, or its call's verdict. */

import { isTestOutcome } from "../../js/public-verdicts.js";
import {
  describeEntry,
  describeRoll,
  describeShown,
  describeTarget,
  describeVerdict,
  HOSTS_WORD,
  naturalOf,
  targetResult,
} from "../../js/rollbridge.js";
import { h } from "./dom.js";

/** @import {Entry, Roll} from "../../js/rollbridge.js" */
/** @import {RollStatus} from "./follow-ups.js" */
/**
 * @typedef {object} RollVerdict
 * @property {string} [total]
 * @property {string} [words] The outcome, "Hit" or "Miss", or the verdict of the call that the roll answers.
 * @property {string} tone
 * @property {string} [against] The target, in words.
 * @property {boolean} [isHostsWord] Whether it is a shown total that no reveal has proved yet.
 */

/** @type {Record<string, string>} */
export const VERDICT_TONES = { pass: "good", tainted: "warn", tie: "plain", fail: "bad" };

/** @type {Record<string, string>} */
const TONE_SIGNS = { good: "✓", warn: "✓", bad: "✕" };
const NO_OWN_TEST = { dc: undefined, inspirations: 0, overreached: false };
const TARGET_RESULTS = { hit: { words: "Hit", tone: "good" }, miss: { words: "Miss", tone: "bad" } };
const NATURALS = { high: ["good", "★ Natural 20"], low: ["bad", "▼ Natural 1"] };

/**
 * Returns an outcome, unless it only says how a roll fared in its own test and a call's target counts instead.
 * @param {string | undefined} outcome
 * @param {boolean} isJudged
 */
export function withoutOwnTest(outcome, isJudged) {
  return isJudged && isTestOutcome(outcome) ? undefined : outcome;
}

/**
 * Whether a roll is judged by the target of a call. Until the call has been read, it may be.
 * @param {RollStatus} status
 */
function isJudgedByCall({ answer }) {
  return Boolean(answer && (!answer.call || answer.call.record.sealed || answer.call.target !== undefined));
}

/**
 * Describes an entry's roll, if this seat may see it. Under a sealed target, the notes say nothing of the roll's own.
 * @param {Entry} entry
 * @param {RollStatus} status
 */
export function describeOwnRoll(entry, status) {
  const { roll, wasHidden } = describeEntry(entry);
  if (!roll) return undefined;
  const isSealed = isJudgedByCall(status) && (!status.answer?.call || status.answer.call.record.sealed);
  const detail = isSealed ? { ...roll.result.detail, ...NO_OWN_TEST } : roll.result.detail;
  return describeRoll({ ...roll, result: { ...roll.result, detail } }, { wasHidden, ...status });
}

/**
 * Gives undefined for a hidden roll that shows this seat nothing.
 * @param {Entry} entry
 * @param {RollStatus} status
 * @returns {RollVerdict | undefined}
 */
export function verdictOf(entry, status) {
  const { roll } = describeEntry(entry);
  const shown = describeShown(entry.record) === undefined ? undefined : entry.record.shown;
  const described = describeOwnRoll(entry, status) ?? (shown && describeRoll({ result: { dice: [], ...shown } }));
  if (!described) return undefined;
  // If the headline leaves the total out, because it is only the size of a set, so does the card.
  const total = described.headline === described.outcome ? undefined : described.total;
  const isHostsWord = !roll && (status.reveal === undefined || Boolean(status.isDisputed));
  const own = { total, words: described.outcome, tone: described.tone, isHostsWord };
  if (!isJudgedByCall(status)) {
    const result = roll && targetResult(roll);
    return result ? { ...own, ...TARGET_RESULTS[result], against: String(roll.target) } : own;
  }
  const { call, place } = status.answer ?? {};
  const target = call && Object(call.target).seat !== (place?.seat ?? "") ? describeTarget(call) : undefined;
  const against = target && target + (typeof call?.target === "object" ? "" : inspirationWords(roll));
  if (withoutOwnTest(entry.outcome ?? shown?.outcome, true)) return { ...own, against };
  const { verdict } = place ?? {};
  return { ...own, words: verdict && describeVerdict(verdict), tone: VERDICT_TONES[verdict ?? "tie"], against };
}

/**
 * Says how a roll's Inspirations move a call's Difficulty, without which a 20 would seem to fail against 18.
 * @param {Roll | undefined} roll
 */
function inspirationWords(roll) {
  if (roll?.system !== "middens") return "";
  const moves = [...roll.formula.matchAll(/\b(inspire|ease)\s*([1-9]\d*)/gi)].map(
    ([, option, count]) => `, ${option.toLowerCase() === "ease" ? "lowered" : "raised"} by “${option} ${count}”`,
  );
  return moves.join("");
}

/**
 * Draws a verdict large, for the side of a card.
 * @param {RollVerdict} verdict
 */
export function drawVerdict({ total, words, tone, isHostsWord }) {
  if (!total && !words) return undefined;
  return h(
    "p",
    { class: `verdict ${tone}${isHostsWord ? " unproved" : ""}` },
    total && h("strong", { class: total.length > 5 ? "total long" : "total" }, total),
    words && h("span", { class: "outcome" }, words),
  );
}

/**
 * Draws a verdict small, with a sign beside its colour.
 * @param {string} words
 * @param {string} tone
 */
export function drawJudgement(words, tone) {
  const sign = words !== "Void" && TONE_SIGNS[tone];
  return h("span", { class: `tag judgement ${tone}` }, sign && h("span", { "aria-hidden": "true" }, `${sign} `), words);
}

/**
 * Draws a tag if a roll's one counted d20 came up 20 or 1. Among many dice, the marks on the dice say enough.
 * @param {Roll} roll
 */
export function drawNatural({ result }) {
  const counted = result.dice.filter(
    ({ sides, marks = [] }) => sides === 20 && !marks.includes("dropped") && !marks.includes("rerolled"),
  );
  const natural = counted.length === 1 && [1, 20].includes(counted[0].face) && naturalOf(counted[0]);
  if (!natural || (natural === "high") !== (counted[0].face === 20)) return undefined;
  const [tone, text] = NATURALS[natural];
  return h("span", { class: `tag natural ${tone}` }, text);
}

/**
 * Words a verdict in one line, such as "19, Hit against 15".
 * @param {RollVerdict} verdict
 */
export function verdictText({ total, words, against, isHostsWord }) {
  const result = [total, words].filter(Boolean).join(", ") || "rolled";
  return `${result}${against ? ` against ${against}` : ""}${isHostsWord ? ` (${HOSTS_WORD})` : ""}`;
}
