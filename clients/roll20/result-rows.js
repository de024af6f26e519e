/** Words what a roll came to beyond its total: a natural high or low, a hit or a miss, and how it answers a call. */

import { isSealed, isTestOutcome } from "../js/public-verdicts.js";
import {
  describeEntry,
  describeRoll,
  describeShown,
  describeTarget,
  describeVerdict,
  naturalOf,
  targetResult,
} from "../js/rollbridge.js";

/** @import {Entry, Roll} from "../js/rollbridge.js" */
/** @import {Answered} from "./call-answers.js" */

const SIGNS = { high: "★", low: "✕" };

/**
 * Word the result of a roll, or without one, what its record shows to everyone.
 * @param {Pick<Entry, "record" | "roll">} entry
 * @param {Answered} [answered]
 * @returns {{headline: string, total?: string, outcome?: string}}
 */
export function describeResult({ record, roll }, answered) {
  const isTested = isTestOutcome((roll?.result ?? record.shown)?.outcome);
  const lacksTest = isTested && answered?.status.record.sealed;
  if (!roll) return { headline: (!lacksTest && describeShown(record)) || "Rolled" };
  const { headline, total, outcome } = describeRoll(roll, describeEntry({ record }));
  if (!lacksTest) return { headline, total, outcome };
  return { headline: (roll.system !== "viscounts" && total) || "Rolled", total };
}

/**
 * Return the names and texts of the rows that follow the result.
 * @param {Roll | undefined} roll It is left out if the reader may not see it.
 * @param {Answered} [answered]
 */
export function resultRows(roll, answered) {
  const naturals = (roll?.result.dice ?? []).flatMap((die) => {
    const natural = naturalOf(die);
    return natural ? `${SIGNS[natural]} ${die.face}` : [];
  });
  const hit = targetResult(roll);
  const verdicts = [
    hit && `${hit === "hit" ? "Hit" : "Miss"}, against ${roll?.target}`,
    describeVerdict(answered?.answer.verdict),
    ...(answered?.opposers ?? []).map(({ name, verdict }) => `${name}: ${describeVerdict(verdict)}`),
  ];
  const rows = {
    Natural: naturals.join(", "),
    Verdict: verdicts.filter(Boolean).join("; "),
    Answers: answered && callText(answered),
    Changed: roll && answered?.answer.changed && `The call asked for ${answered.answer.formula}`,
  };
  return Object.entries(rows).flatMap(([name, text]) => (text ? [[name, text]] : []));
}

/** @param {Answered} answered */
function callText({ status, answer }) {
  const isOpponent = typeof status.target === "object" && status.target.seat === answer.seat;
  const target = isSealed(status) ? "a sealed target" : !isOpponent && describeTarget(status);
  return `call #${status.seq}${target ? `, against ${target}` : ""}`;
}
