/** Holds this user's connection to a table, and the entries that this browser has checked there. */

import { join, RollbridgeError } from "../js/rollbridge.js";

/** @import {CallStatus, Entry, Table, Warning} from "../js/rollbridge.js" */
/**
 * After `reset`, listeners must forget all earlier entries.
 * @typedef {{entry: Entry, state: Table | undefined, reset: undefined, warning: Warning, call: CallStatus}} Events
 */

/** How many records are read on joining. A witnessed roll takes two. */
const RECENT = 100;
const PAGE = 100;

class Seat {
  /** @type {Table | undefined} */
  table;
  /** How many milliseconds a roll waits for a service that cannot be reached. */
  timeout = 10_000;
  /** @type {{[Name in keyof Events]: ((value: Events[Name]) => void)[]}} */
  #listeners = { entry: [], state: [], reset: [], warning: [], call: [] };
  #known = new EntryCache();

  /**
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(value: Events[Name]) => void} listener
   */
  on(event, listener) {
    this.#listeners[event].push(listener);
  }

  /**
   * Leave the current table, and join the link's table if a link is given. The connection keeps retrying by itself.
   * @param {string} [link]
   */
  switchTo(link) {
    const table = link ? join(link, { recent: RECENT, timeout: this.timeout, witness: true }) : undefined;
    const left = this.table;
    this.table = table;
    left?.close();
    this.#reset();
    table?.on("entry", (entry) => table === this.table && this.addEntry(entry));
    table?.on("state", () => table === this.table && this.#emit("state", table));
    table?.on("warning", (warning) => this.#emit("warning", warning));
    table?.watchCalls().on("change", (status) => table === this.table && this.#emit("call", status));
    this.#emit("state", table);
    return table;
  }

  /** Accept a history that differs from the one that this browser saw, as after a restored backup. */
  acceptHistory() {
    this.#reset();
    return this.requireTable().acceptHistory();
  }

  /** Return the table, or throw an error that tells the user how to join one. */
  requireTable() {
    if (this.table) return this.table;
    throw new RollbridgeError("not_joined", "You have not joined a table. Type /rb join, and paste your link.");
  }

  /**
   * Store an entry from the stream or from a reply. Listeners are told of it once, even if it comes both ways.
   * @param {Entry} entry
   */
  addEntry(entry) {
    const isNew = !this.#known.emitted.has(entry.seq);
    this.#known.emitted.add(entry.seq);
    this.#known.add(entry);
    if (isNew) this.#emit("entry", entry);
  }

  /**
   * Return a cached entry. The result is null if the table has no such record, and undefined if it is not loaded yet.
   * @param {number} seq
   */
  entry(seq) {
    return this.#known.bySeq.get(seq);
  }

  /**
   * Return the reveal or keep that follows up a roll, if this browser has seen one.
   * @param {number} seq
   */
  followUp(seq) {
    return this.#known.followUps.get(seq);
  }

  /** @param {number} seq */
  load(seq) {
    return this.#known.load(this.requireTable(), seq);
  }

  /**
   * Return how the call at `seq` stands, if that is loaded.
   * @param {number | undefined} seq
   */
  call(seq) {
    return seq === undefined ? undefined : this.table?.watchCalls().get(seq);
  }

  /** @param {number} seq */
  loadCall(seq) {
    return this.requireTable().watchCalls().load(seq);
  }

  #reset() {
    this.#known = new EntryCache();
    this.#emit("reset", undefined);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {Events[Name]} value
   */
  #emit(event, value) {
    for (const listener of this.#listeners[event]) listener(value);
  }
}

/**
 * A cache of entries. It reads a page at a time, because a request for each card of a long chat log would use up the
 * seat's rate limit.
 */
class EntryCache {
  /** @type {Map<number, Entry | null>} */
  bySeq = new Map();
  /** @type {Map<number, Entry>} */
  followUps = new Map();
  /** @type {Set<number>} */
  emitted = new Set();
  /** @type {Map<number, Promise<void>>} */
  #pages = new Map();

  /** @param {Entry} entry */
  add(entry) {
    this.bySeq.set(entry.seq, entry);
    if (entry.record.of !== undefined) this.followUps.set(entry.record.of, entry);
  }

  /**
   * @param {Table} table
   * @param {number} seq
   */
  async load(table, seq) {
    if (!this.bySeq.has(seq) && seq <= table.head.seq) await this.#page(table, seq - (seq % PAGE));
    if (!this.bySeq.has(seq)) {
      try {
        this.add(await table.entry(seq));
      } catch (error) {
        if (!(error instanceof RollbridgeError && error.code === "not_found")) throw error;
        if (!this.bySeq.has(seq)) this.bySeq.set(seq, null);
      }
    }
    return this.bySeq.get(seq);
  }

  /**
   * @param {Table} table
   * @param {number} first
   */
  #page(table, first) {
    const read = async () => {
      const { entries } = await table.history({ after: first - 1, limit: PAGE });
      // An entry that cannot be fully checked from this page alone is left out, and `load` fetches it singly.
      const checked = entries.filter(({ check }) => ![check.published, check.witnesses].includes("unchecked"));
      for (const entry of checked) if (!this.bySeq.has(entry.seq)) this.add(entry);
    };
    const page = this.#pages.get(first) ?? read();
    this.#pages.set(first, page);
    page.catch(() => this.#pages.delete(first));
    return page;
  }
}

export const seat = new Seat();
