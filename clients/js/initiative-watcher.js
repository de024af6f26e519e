/** Keeps a table's fight current. */

import { canonical } from "./crypto.js";
import { keepTrying } from "./http.js";
import { Listeners } from "./listeners.js";
import { hasFields, KINDS } from "./records.js";

/** @import {RollbridgeError} from "./errors.js" */
/** @import {Entry, Initiative} from "./types.js" */

export class InitiativeWatcher {
  /** @type {Initiative} */
  #current = { round: 0, order: [] };
  /** @type {Listeners<{change: Initiative}>} */
  #listeners = new Listeners(["change"], 'An initiative watcher\'s one event is "change".');
  #isReading = false;
  #isStale = false;
  #table;
  #fight;

  /**
   * @param {import("./table.js").Table} table
   * @param {import("./initiative.js").Fight} fight
   */
  constructor(table, fight) {
    this.#table = table;
    this.#fight = fight;
    fight.onReply = (reply) => this.#accept(reply);
    table.on("entry", (entry) => this.#onEntry(entry));
    table.on("state", () => this.#onState());
    this.#onState();
  }

  /** The fight as this seat sees it. Its round is 0 if there is none, and until it has first been read. */
  get current() {
    return this.#current;
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @param {"change"} event
   * @param {(fight: Initiative) => void} listener
   */
  on(event, listener) {
    return this.#listeners.add(event, listener);
  }

  /** Reads the fight again. Only so does a GM learn that another device gave the turn to a hidden combatant. */
  async refresh() {
    try {
      await this.#fight.read();
    } catch (error) {
      // A service of an older release has no fights.
      if (/** @type {RollbridgeError} */ (error).code !== "not_found") throw error;
    }
    return this.#current;
  }

  #onState() {
    const { state } = this.#table;
    if (state === "diverged") this.#set({ round: 0, order: [] });
    if (state === "live") this.#refreshInBackground();
  }

  async #refreshInBackground() {
    this.#isStale = true;
    if (this.#isReading) return;
    this.#isReading = true;
    while (this.#isStale) {
      this.#isStale = false;
      await keepTrying(this.#table, () => this.refresh());
    }
    this.#isReading = false;
  }

  /** @param {Entry} entry */
  #onEntry({ record, seq, live, check }) {
    const { kind, round = 0, turn, order = this.#current.order } = record;
    if (kind !== "initiative" && kind !== "turn") return;
    // A catch-up ends with a reading of the fight.
    if (!live || seq <= (this.#current.seq ?? -1)) return;
    if (check.status === "failed" || !hasFields(record, KINDS[kind])) return;
    // No record says whether it is really a hidden combatant's turn.
    if (this.#table.role === "gm" || (kind === "turn" && this.#isReading)) this.#refreshInBackground();
    else this.#accept({ round, order, ...(turn !== undefined && { turn }), seq });
  }

  /** @param {Initiative} fight */
  #accept(fight) {
    if ((fight.seq ?? -1) >= (this.#current.seq ?? -1) && KINDS.initiative.order.accepts(fight.order)) this.#set(fight);
  }

  /** @param {Initiative} fight */
  #set(fight) {
    const isSame = canonical(fight) === canonical(this.#current);
    this.#current = fight;
    if (!isSame) this.#listeners.emit("change", fight);
  }
}
