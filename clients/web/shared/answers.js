/** Keeps track of which rolls answer a call, so that their cards can show how they fared. */

import { describeEntry } from "../../js/rollbridge.js";

/** @import {CalledSeat, CallStatus, Entry, Table} from "../../js/rollbridge.js" */
/**
 * What a roll answers: the call's `seq`, and once that has been read, how it stands and this roll's place in it.
 * @typedef {{seq: number, call?: CallStatus, place?: CalledSeat}} Answer
 */

// This is far more than a page shows at once.
const MAX_ROLLS = 10_000;

export class Answers {
  /** @type {Map<number, number | undefined>} The call that each roll answers, if any, by the roll's seq. */
  #calls = new Map();
  /** @type {Set<number>} The calls that are being read, or could not be. */
  #loading = new Set();
  /** @type {Set<(seq: number) => void>} */
  #listeners = new Set();
  #hasFailed = false;
  #table;
  #onRoll;
  /** @type {import("../../js/rollbridge.js").CallWatcher | undefined} */
  #watcher;

  /**
   * @param {Table} table
   * @param {(seq?: number) => void} onRoll It gets the seq of a roll whose answer changed, or nothing if any may have.
   */
  constructor(table, onRoll) {
    this.#table = table;
    this.#onRoll = onRoll;
    table.on("state", (state) => {
      if (state !== "live" || !this.#hasFailed) return;
      const seqs = [...this.#loading];
      this.#hasFailed = false;
      this.#loading.clear();
      for (const seq of seqs) this.statusOfCall(seq);
    });
  }

  /** @param {(seq: number) => void} listener It gets the seq of a call that has changed. */
  onCallChange(listener) {
    this.#listeners.add(listener);
  }

  clear() {
    this.#calls.clear();
    this.#loading.clear();
  }

  /** @param {Entry} entry */
  note({ record }) {
    if (record.kind === "roll") this.#remember(record.seq, record.call);
  }

  /**
   * Returns how a call stands. If that is not known yet, it is read, and the listeners are told.
   * @param {number} seq
   */
  statusOfCall(seq) {
    if (!this.#watcher) (this.#watcher = this.#table.watchCalls()).on("change", (call) => this.#notify(call));
    const call = this.#watcher.get(seq);
    if (call || this.#loading.has(seq) || this.#table.state === "closed") return call;
    this.#loading.add(seq);
    this.#watcher.load(seq).then(
      (loaded) => {
        this.#notify(loaded);
        this.#loading.delete(seq);
      },
      () => (this.#hasFailed = true),
    );
    return undefined;
  }

  /**
   * @param {Entry} entry A roll, a reveal or a keep.
   * @returns {Answer | undefined}
   */
  answerOf(entry) {
    const { followsUp, rollSeq } = describeEntry(entry);
    if (followsUp !== undefined && !this.#calls.has(followsUp)) this.#findCall(followsUp);
    const seq = followsUp === undefined ? entry.record.call : this.#calls.get(followsUp);
    if (rollSeq === undefined || seq === undefined) return undefined;
    const call = this.statusOfCall(seq);
    return { seq, call, place: call?.seats.find(({ roll }) => roll === rollSeq) };
  }

  /**
   * Fetches the roll that a reveal or a keep follows up, since only that record names its call.
   * @param {number} seq
   */
  async #findCall(seq) {
    this.#remember(seq, undefined);
    const page = await this.#table.history({ after: seq - 1, before: seq + 1 }).catch(() => undefined);
    const call = page?.entries[0]?.record.call;
    if (!page) this.#calls.delete(seq);
    if (call === undefined) return;
    this.#remember(seq, call);
    this.#onRoll(seq);
  }

  /**
   * @param {number} seq
   * @param {number | undefined} call
   */
  #remember(seq, call) {
    this.#calls.set(seq, call);
    if (this.#calls.size > MAX_ROLLS) this.#calls.delete(Number(this.#calls.keys().next().value));
  }

  /** @param {CallStatus} call */
  #notify({ seq, seats }) {
    for (const { roll } of seats) if (roll !== undefined) this.#onRoll(roll);
    for (const listener of this.#listeners) listener(seq);
  }
}
