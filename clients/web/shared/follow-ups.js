/** Keeps track of what has become of each roll: whether it was revealed, its dice chosen, or its effects applied. */

import { describeEntry } from "../../js/rollbridge.js";
import { Answers } from "./answers.js";
import { loadStored } from "./storage.js";

/** @import {Entry, Table} from "../../js/rollbridge.js" */
/** @typedef {import("../../js/rollbridge.js").FollowUps & {isUnsure?: boolean, isDisputed?: boolean}} Known */
/**
 * What has become of a roll. `applied` and `ended` are what `describeRoll` needs to know of its effects.
 * @typedef {object} RollStatus
 * @property {number} [reveal]
 * @property {number} [keep]
 * @property {number | boolean} [applied]
 * @property {boolean} [ended]
 * @property {boolean} [isDisputed] Whether its reveal or its keep failed its check.
 * @property {import("./answers.js").Answer} [answer] The call that it answers.
 */

// This is far more than a page shows at once. The service says again what became of any roll that is fetched later.
const MAX_ROLLS = 10_000;

export class FollowUps {
  /** @type {Map<number, Known>} By the seq of the roll. */
  #rolls = new Map();
  /** @type {Set<number>} */
  #asking = new Set();
  /** @type {Set<(seq?: number) => void>} */
  #listeners = new Set();
  /** @type {number | undefined} */
  #firstStreamed;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.answers = new Answers(table, (seq) => this.#notify(seq));
    table.on("entry", (entry) => this.#noteStreamed(entry));
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @param {(seq?: number) => void} listener It gets the seq of the roll that changed, or nothing if any may have.
   */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Forgets everything. After a new history is accepted, the same seqs mean other records. */
  clear() {
    this.#rolls.clear();
    this.answers.clear();
    this.#firstStreamed = undefined;
  }

  /**
   * Learns from an entry that was fetched. The stream's entries are noted without this.
   * @param {Entry} entry
   */
  note(entry) {
    const { record, contents, seq } = entry;
    const { rollSeq, followsUp } = describeEntry(entry);
    const applies = record.kind === "privatesheet" && contents?.type === "sheet" ? contents.applies : record.applies;
    const isDisputed = entry.check.status === "failed" || undefined;
    this.answers.note(entry);
    if (applies !== undefined) this.#update(applies, { apply: seq });
    if (followsUp !== undefined) this.#update(followsUp, { [record.kind]: seq, ...(isDisputed && { isDisputed }) });
    if (rollSeq !== undefined && entry.followUps) this.#update(rollSeq, entry.followUps);
  }

  /**
   * @param {Entry} entry A roll, a reveal or a keep.
   * @returns {RollStatus}
   */
  statusOf(entry) {
    const { rollSeq = entry.seq } = describeEntry(entry);
    const { reveal, keep, apply, isUnsure, isDisputed } = this.#rolls.get(rollSeq) ?? {};
    const applied = apply ?? (this.#wasAppliedByOlderPage(entry) || (isUnsure ? undefined : false));
    if (applied === undefined) this.#ask(rollSeq, entry.seq);
    return { reveal, keep, applied, ended: this.#table.ended, isDisputed, answer: this.answers.answerOf(entry) };
  }

  /** @param {Entry} entry */
  #noteStreamed(entry) {
    const { record, roll, seq } = entry;
    const { followsUp } = describeEntry(entry);
    this.#firstStreamed ??= seq;
    // A roll from before the stream's start may have been applied back then, and its reveal does not say.
    if (followsUp !== undefined && followsUp < this.#firstStreamed && roll?.character && roll.result.effects)
      this.#update(followsUp, { isUnsure: true });
    this.note(entry);
    if (record.kind === "end") this.#notify();
  }

  /**
   * Asks the service whether a roll was applied. After a failure, its card keeps words that are true either way.
   * @param {number} rollSeq
   * @param {number} seq The seq of the roll or of its reveal.
   */
  async #ask(rollSeq, seq) {
    if (this.#asking.has(rollSeq) || this.#table.state === "closed") return;
    this.#asking.add(rollSeq);
    const page = await this.#table.history({ after: seq - 1, before: seq + 1 }).catch(() => undefined);
    if (page) this.#update(rollSeq, { ...page.entries[0]?.followUps, isUnsure: false });
    this.#asking.delete(rollSeq);
  }

  /**
   * The first release applied a roll by an ordinary edit, and kept the start of the roll's seed in this browser.
   * @param {Entry} entry
   */
  #wasAppliedByOlderPage({ roll }) {
    if (!roll?.result.effects) return false;
    const marks = loadStored(`applied.${this.#table.id}`, /** @type {string[]} */ ([]));
    return Array.isArray(marks) && marks.includes(String(roll.seed).slice(0, 8));
  }

  /**
   * @param {number} seq
   * @param {Known} news
   */
  #update(seq, news) {
    const before = this.#rolls.get(seq) ?? {};
    const after = { ...before, ...news };
    if (!Number.isSafeInteger(seq) || JSON.stringify(after) === JSON.stringify(before)) return;
    this.#rolls.set(seq, after);
    if (this.#rolls.size > MAX_ROLLS) this.#rolls.delete(Number(this.#rolls.keys().next().value));
    this.#notify(seq);
  }

  /** @param {number} [seq] */
  #notify(seq) {
    for (const listener of [...this.#listeners]) listener(seq);
  }
}
