/** Checks a fight, and each score against its roll. The rules are those of the service's `initiative.py`. */

import { ensure, quoted } from "./errors.js";

/** @import {Combatant, LogRecord, Result} from "../../js/types.js" */

const SEALED = "sealed";

/** Takes a log's records in order. `LogRules` has checked their seats. */
export class InitiativeRules {
  /** @type {Map<number | undefined, number | typeof SEALED | undefined>} Any later order may name a roll's total. */
  #totals = new Map();
  /** @type {Map<number | undefined, unknown[]>} The totals of each macro's own rolls. */
  #parts = new Map();
  /** @type {Map<number | undefined, Combatant[]>} The places whose rolls are still sealed, by those rolls' seqs. */
  #unchecked = new Map();
  /** @type {Map<string | undefined, Combatant>} */
  #order = new Map();

  /** @param {number} seq */
  isRoll(seq) {
    return this.#totals.has(seq);
  }

  /** @param {LogRecord} record */
  add(record) {
    const { kind, seq, of = seq, roll, round = 0, turn } = record;
    if (roll) this.#addResult(of, roll.result);
    else if (kind === "roll") this.#totals.set(seq, SEALED);
    else if (kind === "initiative") this.#change(record);
    else if (kind === "turn") {
      ensure(this.#order.has(turn), "It gives the turn to someone who is not in the fight.");
      ensure(round >= 1, "A fight's rounds are counted from 1.");
    }
  }

  /**
   * @param {number} seq The seq of the record in which the dice were rolled.
   * @param {Result} result
   */
  #addResult(seq, { total, detail }) {
    this.#totals.set(seq, typeof total === "number" ? total : undefined);
    if (Array.isArray(detail?.totals)) this.#parts.set(seq, detail.totals);
    for (const combatant of this.#unchecked.get(seq) ?? []) this.#checkScore(combatant);
    this.#unchecked.delete(seq);
  }

  /** @param {LogRecord} record */
  #change({ order = [], round = 0, turn }) {
    const byId = new Map(order.map((one) => [/** @type {string | undefined} */ (one.id), one]));
    ensure(
      byId.size === order.length && !order.some((one) => one.hidden || one.private),
      "Its order names a combatant twice, or one that is hidden.",
    );
    ensure(
      order.every(({ score }, place) => place === 0 || score <= order[place - 1].score),
      "Its order does not run from the best score to the worst.",
    );
    ensure(
      order.length ? round >= 1 && byId.has(turn) : round >= 0 && turn === undefined,
      "Its round and its turn do not fit its order.",
    );
    for (const one of order) {
      const old = this.#order.get(one.id);
      if (old?.score !== one.score || old.roll !== one.roll || old.part !== one.part) this.#checkScore(one);
    }
    this.#order = byId;
  }

  /** @param {Combatant} combatant */
  #checkScore(combatant) {
    const { name, score, roll, part } = combatant;
    if (roll === undefined && part === undefined) return;
    ensure(this.#totals.has(roll), `The order takes the score of ${quoted(name)} from no earlier roll.`);
    const total = this.#totals.get(roll);
    if (total === SEALED) {
      if (!this.#unchecked.get(roll)?.push(combatant)) this.#unchecked.set(roll, [combatant]);
      return;
    }
    ensure(
      score === (part === undefined ? total : this.#parts.get(roll)?.[part]),
      `The order gives ${quoted(name)} ${score} from the roll at #${roll}, which did not come to that.`,
    );
  }
}
