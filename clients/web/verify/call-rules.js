/** Checks calls, their answers and their targets. The rules are those of the service's `verifier/game/calls.py`. */

import { isOpponent } from "../../js/verdicts.js";
import { ensure, quoted } from "./errors.js";

/** @import {LogRecord} from "../../js/types.js" */

const MAX_CALLED = 100;
const TEST = /^[1-9]\d{0,2}X[1-9]\d{0,2}$/;

/** @param {number | undefined} seq */
export const secondAnswer = (seq) => `Its seat was not called at #${seq}, or had answered already.`;
/** @param {number | undefined} seq */
const notARoll = (seq) => `Its target is #${seq}, which is not an earlier roll.`;

/** One call, and what has become of it. Its constructor and its methods throw at whatever breaks a rule. */
export class TrackedCall {
  /** @type {Map<string | undefined, number>} The seq of each seat's answer. */
  answers = new Map();
  /** @type {number | undefined} The seq of the record that opened its target. */
  unsealed;
  #closed = false;

  /** @param {LogRecord} record */
  constructor(record) {
    const { seq, target, sealed } = record;
    this.record = record;
    this.seats = /** @type {string[]} */ (record.seats);
    /** It is undefined while it is sealed. */
    this.target = target;
    const { length } = this.seats;
    ensure(
      length >= 1 && length <= MAX_CALLED && new Set(this.seats).size === length,
      `A call names 1 to ${MAX_CALLED} seats, and each of them once.`,
    );
    ensure(!sealed || target === undefined, "It has both an open target and a sealed one.");
    ensureTest(target);
    if (!isOpponent(target)) return;
    const { seat, formula, roll } = target;
    ensure(
      roll === undefined ? this.seats.some((id) => id === seat) : seat === undefined && formula === undefined,
      "Its opponent is neither one of its seats nor a roll.",
    );
    ensure(roll === undefined || (roll > 0 && roll < seq), notARoll(roll));
  }

  /** @param {LogRecord} record A roll, or its intent. Only the roll uses up the seat's answer. */
  answer({ kind, seq, seat = "", call, visibility }) {
    ensure(!this.#closed, `It answers the call at #${call}, which had been closed.`);
    ensure(this.seats.includes(seat) && !this.answers.has(seat), secondAnswer(call));
    ensure(!this.record.blind || visibility === "blind", `The call at #${call} is blind, and this answer is not.`);
    if (kind === "roll") this.answers.set(seat, seq);
  }

  close() {
    ensure(!this.#closed, "It closes a call that was closed already.");
    this.#closed = true;
  }

  /** @param {LogRecord} record `SealRules` has compared its contents with the seal. */
  unseal({ seq, opens, contents, public: isPublic }) {
    ensure(
      this.record.sealed && this.unsealed === undefined && contents?.type === "target",
      `It opens #${opens}, which has no sealed target, or was opened already.`,
    );
    ensure(!isPublic, "Only a sheet can be made public.");
    ensureTest(contents.target);
    [this.target, this.unsealed] = [contents.target, seq];
  }
}

/** @param {unknown} target */
function ensureTest(target) {
  if (typeof target !== "string") return;
  ensure(TEST.test(target), `Its target, ${quoted(target)}, is neither a whole number nor a test such as 7X3.`);
}

/** Takes a log's records in order. `LogRules` has checked their seats. */
export class CallRules {
  #calls;
  #isRoll;

  /**
   * @param {Map<number | undefined, TrackedCall>} calls Each call is put here, under its seq.
   * @param {(seq: number) => boolean} isRoll Whether an earlier record is a roll.
   */
  constructor(calls, isRoll) {
    this.#calls = calls;
    this.#isRoll = isRoll;
  }

  /** @param {LogRecord} record */
  add(record) {
    const { kind, seq, target } = record;
    if (kind === "call") {
      this.#calls.set(seq, new TrackedCall(record));
      if (isOpponent(target) && target.roll !== undefined) ensure(this.#isRoll(target.roll), notARoll(target.roll));
    } else if (record.call !== undefined) {
      const call = this.#calls.get(record.call);
      ensure(call, `It names #${record.call}, which is not an earlier call.`);
      if (kind === "close") call.close();
      else call.answer(record);
    }
  }

  /** @param {LogRecord} record An `unseal` that does not open a private sheet. */
  unseal(record) {
    const call = this.#calls.get(record.opens);
    ensure(call, `It opens #${record.opens}, which is neither a call nor a private sheet.`);
    call.unseal(record);
  }
}
