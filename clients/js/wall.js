/** Defines `Wall`, which follows the public rolls of all an organiser's tables. */

import { RollbridgeError } from "./errors.js";
import { HttpClient, isRetryable, notRollbridge } from "./http.js";
import { normalizeUrl, parseWallLink } from "./links.js";
import { Listeners } from "./listeners.js";
import { isDelivered } from "./records.js";
import { backOff, onWake, Signal, sleep } from "./retry.js";
import { WallChecker } from "./wall-checker.js";

/** @import {RawWallRoll, WallRoll, WallState, WallTable} from "./sharing-types.js" */
/** @typedef {{roll: WallRoll, state: WallState, tables: Map<string, WallTable>}} Events */
/** @typedef {{name: string, tables: WallTable[], rolls: RawWallRoll[], after: Record<string, number>}} Answer */

const POLL_MS = 1000;
const HIDDEN_POLL_MS = 15_000;
const REQUEST_TIMEOUT_MS = 15_000;
// Without WebCrypto, a check never gives way by itself, so the page gets a turn this often.
const SLICE_MS = 8;

export class Wall {
  /** The organiser's name. */
  name = "";
  /** @type {Map<string, WallTable>} By their ids. */
  tables = new Map();
  /** @type {WallState} */
  state = "connecting";
  /** @type {RollbridgeError | undefined} Why the wall is not live. */
  error;
  #http;
  #latest;
  /** @type {Record<string, number> | undefined} */
  #after;
  /** The time of the newest roll in any answer so far. */
  #newest = 0;
  /** @type {Map<string, WallChecker>} */
  #checkers = new Map();
  #woken = new Signal();
  #stopWaking;
  /** @type {Listeners<Events>} */
  #listeners = new Listeners(["roll", "state", "tables"], 'A wall\'s events are "roll", "state" and "tables".');

  /**
   * @param {string | {url: string, token: string}} link
   * @param {{latest?: number}} [options] With `latest`, only so many of each answer's rolls are checked and delivered.
   */
  constructor(link, { latest = Infinity } = {}) {
    const { url, token } = link instanceof Object ? link : parseWallLink(link);
    if (!(latest >= 1)) throw new TypeError('"latest" is a number of rolls, from 1.');
    this.url = normalizeUrl(url);
    this.#http = new HttpClient(this.url, token);
    this.#latest = latest;
    this.#stopWaking = onWake(() => this.#woken.notify());
    this.#poll();
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(event, listener) {
    return this.#listeners.add(event, listener);
  }

  close() {
    this.#setState("closed", new RollbridgeError("closed", "This wall was closed. Open it again."));
  }

  get #isClosed() {
    return this.state === "closed";
  }

  async #poll() {
    for (let failures = 0; !this.#isClosed; ) {
      let wait = POLL_MS;
      try {
        const body = { after: this.#after };
        await this.#take(await this.#http.callOnce("POST", "/v1/wall/rolls", { body, timeout: REQUEST_TIMEOUT_MS }));
        failures = 0;
      } catch (caught) {
        // An answer of the wrong shape makes the code that reads it throw.
        const error = caught instanceof RollbridgeError ? caught : notRollbridge(this.url);
        if (!isRetryable(error)) this.#setState("closed", error);
        else this.#setState(this.#after ? "reconnecting" : "connecting", error);
        wait = Math.max(POLL_MS, backOff(failures++), 1000 * (error.retryAfter ?? 0));
      }
      if (!this.#isClosed) await this.#woken.wait(globalThis.document?.hidden ? Math.max(wait, HIDDEN_POLL_MS) : wait);
    }
  }

  /** @param {Answer} answer */
  async #take({ name, tables, rolls, after }) {
    if (this.#isClosed) return;
    const [wasLive, before, newest] = [this.state === "live", this.#after, this.#newest];
    const wanted = rolls.filter(({ record }) => isDelivered(record)).slice(-this.#latest);
    const isChanged = this.#updateTables(tables, after) || name !== this.name;
    [this.name, this.#after] = [String(name), after];
    this.#newest = Math.max(newest, wanted.at(-1)?.record.time ?? 0);
    if (isChanged) this.#listeners.emit("tables", this.tables);

    let sliceEnd = performance.now() + SLICE_MS;
    for (const raw of wanted) {
      const table = this.tables.get(raw.record.table);
      const entry = await this.#checkers.get(raw.record.table)?.check(raw);
      if (this.#isClosed) return;
      if (!table || !entry) continue;
      // A table may be new only because an earlier answer had no room for it, and then its rolls are old.
      entry.live = wasLive && (before?.[table.table] !== undefined || raw.record.time >= newest);
      this.#listeners.emit("roll", { table, entry });
      // A hidden tab has nothing to draw, and its timers are slow.
      if (performance.now() > sliceEnd && !globalThis.document?.hidden) {
        await sleep(0);
        sliceEnd = performance.now() + SLICE_MS;
      }
    }
    this.#setState("live");
  }

  /**
   * Adds the new tables, drops those that are gone, and says whether there were any of either.
   * @param {WallTable[]} added
   * @param {Record<string, number>} after
   */
  #updateTables(added, after) {
    const gone = [...this.tables.keys()].filter((id) => !Object.hasOwn(after, id));
    for (const id of gone) {
      this.tables.delete(id);
      this.#checkers.delete(id);
    }
    for (const table of added) {
      this.tables.set(table.table, table);
      this.#checkers.set(table.table, new WallChecker(table));
    }
    return gone.length + added.length > 0;
  }

  /**
   * @param {WallState} state
   * @param {RollbridgeError} [error]
   */
  #setState(state, error) {
    if (this.#isClosed || (state === this.state && error?.code === this.error?.code)) return;
    [this.state, this.error] = [state, error];
    if (this.#isClosed) {
      this.#stopWaking();
      this.#woken.notify();
    }
    this.#listeners.emit("state", state);
  }
}
