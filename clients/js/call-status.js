/** Works out how a call stands from checked entries, so that nothing in it is only the service's word. */

import { followsUp, rollIn } from "./records.js";
import { calledFormula, isChanged, isOpponent, opposedVerdict, totalVerdict, verdictOf } from "./verdicts.js";

/** @import {CalledSeat, CallStatus, Entry, LogRecord, Roll, Seat, Shown, Verdict} from "./types.js" */
/** @typedef {{record: LogRecord, roll?: Roll, failed: boolean}} KnownRoll A roll, after any reveal or keep. */
/**
 * @typedef {object} CallContext
 * @property {string} seat The reader's seat.
 * @property {Seat[]} seats The seats that are at the table now.
 * @property {boolean} ended
 * @property {(seat: string) => string} nameOf
 */

/**
 * Whether a record bears on the call at `seq`.
 * @param {LogRecord} record
 * @param {number} seq
 * @param {Map<number, Entry>} known The entries that are known to bear on it, by their seqs.
 */
export function bearsOnCall(record, seq, known) {
  const original = followsUp(record);
  return record.call === seq || record.opens === seq || (original !== undefined && known.has(original));
}

/**
 * An entry that failed its check gives no target, total or verdict, and the status then has its `problem`.
 * @param {number} seq
 * @param {Map<number, Entry>} known The call's entry and all that bear on it, by their seqs.
 * @param {CallContext} table
 * @returns {CallStatus}
 */
export function summarizeCall(seq, known, table) {
  const entries = [...known.values()].sort((one, other) => one.seq - other.seq);
  const own = /** @type {Entry} */ (known.get(seq));
  const call = own.record;
  const sound = entries.filter(({ check }) => check.status !== "failed");
  const closed = sound.find(({ record }) => record.kind === "close" && record.call === seq);
  const unsealed = sound.find(({ record }) => record.kind === "unseal" && record.opens === seq);
  const contents = unsealed?.contents ?? own.contents;
  const target = contents?.type === "target" ? contents.target : call.target;

  const rolls = rollsIn(entries);
  const answers = new Map(
    [...rolls.values()].reverse().flatMap((one) => (one.record.call === seq ? [[one.record.seat, one]] : [])),
  );

  /** @type {(seat: string, roll: Roll | undefined, shown: Shown) => Verdict | undefined} */
  const verdict = (seat, roll, shown) => {
    if (isOpponent(target)) {
      const other = target.roll === undefined ? answers.get(target.seat) : rolls.get(target.roll);
      if (!other || other.failed || seat === target.seat) return undefined;
      return opposedVerdict(roll ?? { result: shown }, other.roll ?? { result: other.record.shown ?? {} }, call.under);
    }
    if (target === undefined && call.sealed) return undefined;
    return roll ? verdictOf(roll, target, call.under) : totalVerdict(shown.total, target, call.under);
  };

  /** @type {(seat: string) => CalledSeat} */
  const calledSeat = (seat) => {
    const asked = { seat, name: table.nameOf(seat), formula: calledFormula(call, seat), changed: false };
    const answer = answers.get(seat);
    if (!answer) return asked;
    const { record, roll, failed } = answer;
    if (failed) return { ...asked, roll: record.seq, failed };
    const { total, outcome } = roll?.result ?? record.shown ?? {};
    return withoutUndefined({
      ...asked,
      roll: record.seq,
      total,
      outcome,
      changed: roll !== undefined && isChanged(call, seat, roll),
      verdict: verdict(seat, roll, { total }),
      hostsWord: !roll && record.shown ? true : undefined,
    });
  };

  const seats = /** @type {string[]} */ (call.seats).map(calledSeat);
  const present = new Set(table.seats.map(({ seat }) => seat));
  const unanswered = seats.filter(({ seat, roll }) => roll === undefined && present.has(seat));
  const waiting = closed || table.ended ? [] : unanswered;
  const failure = entries.find(({ check }) => check.status === "failed");
  return withoutUndefined({
    seq,
    record: call,
    open: waiting.length > 0,
    target,
    closed: closed?.seq,
    unsealed: unsealed?.seq,
    seats,
    waitingForYou: waiting.some(({ seat }) => seat === table.seat),
    problem: failure && `Record #${failure.seq} failed its check. ${failure.check.problem}`,
  });
}

/**
 * @param {Entry[]} entries In order of seq.
 * @returns {Map<number | undefined, KnownRoll>}
 */
function rollsIn(entries) {
  const rolls = new Map();
  for (const { record, roll, check } of entries) {
    const original = rolls.get(followsUp(record));
    if (record.kind !== "roll" && !original) continue;
    const failed = check.status === "failed" || Boolean(original?.failed);
    const final = original ? rollIn(record, { original: original.record }) : roll;
    const rolled = original?.record ?? record;
    rolls.set(rolled.seq, { record: rolled, roll: failed ? undefined : final, failed });
  }
  return rolls;
}

/**
 * @template {object} T
 * @param {T} object
 */
function withoutUndefined(object) {
  return /** @type {T} */ (Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)));
}
