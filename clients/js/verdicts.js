/**
 * Judges rolls against targets. A verdict is only for display, and is in no record.
 *
 * A test holds these rules to the service's `ledger/calls.py`.
 */

import { foldCase } from "./macro-systems.js";

/** @import {Die, LogRecord, Opponent, Result, Roll, Verdict} from "./types.js" */
/** @typedef {{system?: string, result: Partial<Result>}} Opposed A roll, or just the total that a hidden one shows. */

const MAX_FORMULA = 2000;
/** How far one Inspiration moves a DC of Middens and Morals. */
const INSPIRATION_STEP = 5;
const POOL_OUTCOMES = ["success", "tainted", "failure", "botch"];
const COMMAND = /^ *\/(?:r|roll|pr|publicroll|gr|gmr|gmroll|sr|selfroll|br|blindroll)(?![a-z])/i;
// The white space of the service's language, which is not quite `\s`.
// eslint-disable-next-line no-control-regex
const SPACES = /[\p{White_Space}\x1c-\x1f]+/gu;
/** A word of a game's formula is a run of anything but spaces and ASCII signs. */
const IN_WORD = "[^ !-/:-@[-`{-~]";

/** @type {Map<string | undefined, Verdict>} */
const OUTCOME_VERDICTS = new Map([
  ["success", "pass"],
  ["resisted", "pass"],
  ["tainted", "tainted"],
  ["failure", "fail"],
  ["botch", "fail"],
  ["succumbed", "fail"],
  ["dissolute", "fail"],
]);

/**
 * @param {unknown} target
 * @returns {target is Opponent}
 */
export function isOpponent(target) {
  return target instanceof Object;
}

/**
 * The formula that a call asks of one of its seats.
 * @param {LogRecord} call
 * @param {string} seat
 */
export function calledFormula({ target, formula = "" }, seat) {
  return (isOpponent(target) && target.seat === seat && target.formula) || formula;
}

/**
 * Whether an answer differs from what was asked in more than its spaces, its letter case and its chat command.
 * @param {LogRecord} call
 * @param {string} seat
 * @param {Roll} roll
 */
export function isChanged(call, seat, roll) {
  const bare = (/** @type {string} */ formula) => withoutCommand(formula).replaceAll(" ", "").toLowerCase();
  return roll.system !== call.system || bare(roll.formula) !== bare(calledFormula(call, seat));
}

/**
 * Judges a roll against a target, or without one by its own outcome. It gives undefined if neither can be done.
 * @param {Roll} roll
 * @param {number | string | undefined} target
 * @param {boolean} [under]
 * @returns {Verdict | undefined}
 */
export function verdictOf(roll, target, under = false) {
  const { system, result } = roll;
  if (target === undefined) return OUTCOME_VERDICTS.get(result.outcome);
  if (!under && system === "viscounts" && POOL_OUTCOMES.includes(String(result.outcome)))
    return poolVerdict(roll, String(target));
  if (!under && system === "middens" && typeof target === "number")
    return totalVerdict(result.total, target + INSPIRATION_STEP * (declared(roll, "inspire") - declared(roll, "ease")));
  return totalVerdict(result.total, target, under);
}

/**
 * Passes a total that is at least the target, or with `under` at most. Both must be numbers.
 * @param {unknown} total
 * @param {unknown} target
 * @returns {Verdict | undefined}
 */
export function totalVerdict(total, target, under = false) {
  if (typeof total !== "number" || typeof target !== "number") return undefined;
  return (under ? total <= target : total >= target) ? "pass" : "fail";
}

/**
 * Judges a roll against the one that opposes it. It gives undefined if either has no total.
 * @param {Opposed} roll
 * @param {Opposed} other
 * @returns {Verdict | undefined}
 */
export function opposedVerdict(roll, other, under = false) {
  const [ours, theirs] = [rankOf(roll), rankOf(other)];
  if (!ours || !theirs) return undefined;
  const lead = ours[0] - theirs[0] || ours[1] - theirs[1];
  if (!lead) return "tie";
  return lead < 0 === under ? "pass" : "fail";
}

/**
 * Whether a roll reached its own `target`. It is undefined for a roll without a target, or without a total.
 * @param {{target?: number, result: Pick<Result, "total">} | undefined} roll
 * @returns {"hit" | "miss" | undefined}
 */
export function targetResult(roll) {
  const verdict = totalVerdict(roll?.result.total, roll?.target);
  return verdict && (verdict === "pass" ? "hit" : "miss");
}

/**
 * Whether a die that counts is a natural high or low: a d20's 20 or 1, or a die that is marked critical or a fumble.
 * @param {Die} die
 * @returns {"high" | "low" | undefined}
 */
export function naturalOf({ sides, face, marks = [] }) {
  if (marks.includes("dropped") || marks.includes("rerolled")) return undefined;
  if (marks.includes("critical")) return "high";
  if (marks.includes("fumble") || (sides === 20 && face === 1)) return "low";
  return sides === 20 && face === 20 ? "high" : undefined;
}

/**
 * Gives two numbers, of which the second breaks a tie in the first.
 * @param {Opposed} roll
 */
function rankOf({ system, result: { total, outcome, detail } }) {
  if (total === undefined) return undefined;
  if (system !== "viscounts") return [total, 0];
  return total ? [total, Number(detail?.set?.face)] : [0, outcome === "botch" ? -1 : 0];
}

/**
 * Judges the dice of a Viscounts pool under a test such as "7X3", in place of their own.
 * @param {Roll} roll
 * @param {string} test
 * @returns {Verdict | undefined}
 */
function poolVerdict(roll, test) {
  const [, lowest, size] = /^(\d+)X(\d+)$/.exec(test)?.map(Number) ?? [];
  if (size === undefined) return undefined;
  const { dice, outcome } = roll.result;
  const matching = optionsOf(roll).includes("JOINED") ? dice : dice.filter(({ term }) => !term);
  const [best] = [...new Set(matching.map(({ face }) => face))]
    .map((face) => ({ face, count: matching.filter((die) => die.face === face).length }))
    .filter(({ face, count }) => face >= lowest && count >= size)
    .sort((one, other) => other.count - one.count || other.face - one.face);
  if (!best || outcome === "botch") return "fail";
  return dice.some(({ term, face }) => term && face > best.face) ? "tainted" : "pass";
}

/**
 * The number that a Middens formula gives after one of its keywords, or 0.
 * @param {Roll} roll
 * @param {string} keyword
 */
function declared(roll, keyword) {
  const words = optionsOf(roll);
  const place = words.indexOf(foldCase(keyword));
  return place < 0 ? 0 : Number(words[place + 1]);
}

/**
 * The words and numbers of a game's formula, in capitals, without the names of its values. A skill may be called
 * "Inspire", so a name is taken out wherever one can stand: at the start, after a sign, and after "with".
 * @param {Roll} roll
 */
function optionsOf({ formula, data = {} }) {
  const plain = (/** @type {string} */ text) =>
    foldCase(text.replace(/[−–]/g, "-").replaceAll("’", "'").replaceAll("×", "x")).normalize().trim();
  const names = Object.keys(data)
    // A formula names a relationship without the prefix that it has on the sheet.
    .flatMap((name) => [name, name.slice(name.indexOf(".") + 1)])
    .map((name) => plain(name.replace(SPACES, " ")))
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const named = new RegExp(`(?:^|[+-]|\\bWITH\\b) ?(?:${names.join("|")})(?!${IN_WORD})`, "g");
  const text = plain(withoutCommand(formula));
  return (names.length ? text.replace(named, " ") : text).match(/[A-Z]+|\d+/g) ?? /** @type {string[]} */ ([]);
}

/**
 * Takes the chat command off a formula, and makes each run of white space one space.
 * @param {string} formula
 */
function withoutCommand(formula) {
  const spaced = formula.replace(SPACES, " ");
  return [...formula].length > MAX_FORMULA ? spaced : spaced.replace(COMMAND, "");
}
