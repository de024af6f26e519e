/** Keeps the statuses of a table's calls current. A call is fetched at most once; the stream brings all the rest. */

import { bearsOnCall } from "./call-status.js";
import { isSignedCall } from "./calls.js";
import { keepTrying } from "./http.js";
import { Listeners } from "./listeners.js";
import { isFollowUp } from "./records.js";
import { isOpponent } from "./verdicts.js";

/** @import {KnownCall} from "./calls.js" */
/** @import {CallStatus, Entry} from "./types.js" */

const MAX_KEPT = 1000;

export class CallWatcher {
  /** @type {Map<number, KnownCall & {status: CallStatus}>} */
  #known = new Map();
  /** @type {Map<number, {done: Promise<CallStatus>, meanwhile: Entry[]}>} The calls that are being fetched. */
  #loading = new Map();
  /** @type {Set<number>} The calls whose changes the listeners have yet to hear of. */
  #changed = new Set();
  /** @type {Listeners<{change: CallStatus}>} */
  #listeners = new Listeners(["change"], 'A call watcher\'s one event is "change".');
  #hasListed = false;
  #table;
  #calls;

  /**
   * @param {import("./table.js").Table} table
   * @param {import("./calls.js").Calls} calls
   * @param {(listener: (entry: Entry) => void) => void} follow Has the stream's entries sent to a listener.
   */
  constructor(table, calls, follow) {
    this.#table = table;
    this.#calls = calls;
    follow((entry) => this.#onEntry(entry));
    table.on("state", () => this.#onState());
    this.#onState();
  }

  /** The calls that a seat can still answer, oldest first. */
  get open() {
    const statuses = [...this.#known.values()].map(({ status }) => status);
    return statuses.filter(({ open }) => open).sort((one, other) => one.seq - other.seq);
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @param {"change"} event
   * @param {(status: CallStatus) => void} listener
   */
  on(event, listener) {
    return this.#listeners.add(event, listener);
  }

  /** @param {number} seq */
  get(seq) {
    return this.#known.get(seq)?.status;
  }

  /**
   * Gives a call's status, and keeps it current from then on.
   * @param {number} seq
   * @returns {Promise<CallStatus>}
   */
  async load(seq) {
    return this.get(seq) ?? this.#fetch(seq);
  }

  /** @param {number} seq */
  #fetch(seq) {
    const loading = this.#loading.get(seq);
    if (loading) return loading.done;
    /** @type {Entry[]} */
    const meanwhile = [];
    const done = this.#calls.fetch(seq).then(
      (call) => (this.#loading.delete(seq), this.#merge(seq, call, meanwhile)),
      (error) => (this.#loading.delete(seq), Promise.reject(error)),
    );
    this.#loading.set(seq, { done, meanwhile });
    return done;
  }

  /**
   * Adds to a fetched call what the stream has brought, which may be newer.
   * @param {number} seq
   * @param {KnownCall} call
   * @param {Entry[]} meanwhile
   */
  #merge(seq, call, meanwhile) {
    const { entries } = call;
    for (const entry of [...(this.#known.get(seq)?.entries.values() ?? []), ...meanwhile]) {
      const isNews = !entries.has(entry.seq) || entry.check.status === "failed";
      if (!isNews || !bearsOnCall(entry.record, seq, entries)) continue;
      if (needsOriginal(entry)) this.#fetchInBackground(seq);
      else entries.set(entry.seq, entry);
    }
    return this.#update(seq, call);
  }

  /** @param {number} seq */
  #fetchInBackground(seq) {
    return keepTrying(this.#table, () => this.#fetch(seq));
  }

  #onState() {
    const { state } = this.#table;
    if (state === "diverged") {
      this.#known.clear();
      this.#hasListed = false;
    }
    if (state !== "live") return;
    queueMicrotask(() => this.#announce());
    if (!this.#hasListed) this.#loadOpenCalls();
  }

  async #loadOpenCalls() {
    this.#hasListed = true;
    const listed = await keepTrying(this.#table, () => this.#calls.listOpen());
    // The latest call is the one that people are waiting on.
    for (const { seq } of Array.isArray(listed) ? listed.reverse() : [])
      await keepTrying(this.#table, () => this.load(seq));
  }

  /** @param {Entry} entry */
  #onEntry(entry) {
    const { record, seq } = entry;
    if (isSignedCall(entry) && !this.#known.has(seq)) {
      if (isOpponent(record.target) && record.target.roll !== undefined) this.#fetchInBackground(seq);
      else this.#update(seq, { entries: new Map([[seq, entry]]), names: new Map() });
    }
    if (record.kind === "unseat" || record.kind === "end")
      for (const [other, call] of [...this.#known]) if (call.status.open) this.#update(other, call);

    const named = entry.contents?.type === "sheet" ? undefined : (record.call ?? record.opens);
    if (named === undefined && !isFollowUp(record)) return;
    for (const { meanwhile } of this.#loading.values()) meanwhile.push(entry);
    for (const [other, call] of [...this.#known]) {
      if (!bearsOnCall(record, other, call.entries)) continue;
      if (needsOriginal(entry)) this.#fetchInBackground(other);
      else this.#update(other, { ...call, entries: call.entries.set(seq, entry) });
    }
    // The end of a table may open every target that it ever had.
    if (named !== undefined && entry.live && !this.#known.has(named) && !this.#table.ended)
      this.#fetchInBackground(named);
  }

  /**
   * @param {number} seq
   * @param {KnownCall} call
   */
  #update(seq, call) {
    const [old, status] = [this.get(seq), this.#calls.statusOf(seq, call)];
    this.#known.delete(seq);
    if (this.#known.size >= MAX_KEPT) {
      const statuses = [...this.#known.values()].map((other) => other.status);
      this.#known.delete((statuses.find(({ open }) => !open) ?? statuses[0]).seq);
    }
    this.#known.set(seq, { ...call, status });
    if (JSON.stringify(old) !== JSON.stringify(status)) this.#changed.add(seq);
    // The table's own listeners get the entry first.
    queueMicrotask(() => this.#announce());
    return status;
  }

  /** During a catch-up this waits, so that nobody is prompted for a call that a later record has settled. */
  #announce() {
    if (this.#table.state !== "live") return;
    for (const seq of [...this.#changed]) {
      this.#changed.delete(seq);
      const status = this.get(seq);
      if (status) this.#listeners.emit("change", status);
    }
  }
}

/**
 * Whether an entry follows up a record that the stream could not fetch, and so was not checked against it.
 * @param {Entry} entry
 */
function needsOriginal({ record, check }) {
  const finding = isFollowUp(record) ? check.faces : check.contents;
  return finding === "unchecked" && check.status !== "failed";
}
