/** Checks the rolls that a wall gets from one table. They come without the records between them. */

import { tableIdOf } from "./crypto.js";
import { DrawChecker } from "./draw-checker.js";
import { IntentChecker } from "./intent-checker.js";
import { isAuthentic, RecordChecker, runCheck, summarize, withCheck } from "./record-checker.js";
import { isFollowUp } from "./records.js";
import { describeWitnessing } from "./witnesses.js";

/** @import {RawWallRoll, WallTable} from "./sharing-types.js" */
/** @import {Entry} from "./types.js" */

const fetchNothing = async () => undefined;

export class WallChecker {
  #table;
  /** @type {Map<string | undefined, string>} */
  #names = new Map();
  /** @type {RecordChecker | undefined} It is made for the first roll, since many tables may have none to show. */
  #checker;

  /** @param {WallTable} table */
  constructor(table) {
    this.#table = table;
  }

  /**
   * Checks all that a roll proves by itself. That its seed was promised, and its draws, stay unchecked. Calls must not
   * overlap.
   * @param {RawWallRoll} raw
   * @returns {Promise<Entry>}
   */
  async check({ record, text, who, original, intent }) {
    const checker = (this.#checker ??= await this.#newChecker());
    const rolled = isFollowUp(record) ? original : undefined;
    this.#names.clear();
    this.#names.set((rolled ?? record).seat, String(who));

    checker.last = undefined;
    const first = rolled && (await checker.check({ record: rolled, intent }));
    checker.last = undefined;
    const entry = await checker.check({ record, text, intent });
    // A wall is not told who revealed a roll.
    if (!this.#names.has(record.seat)) entry.who = undefined;
    if (!first || isAuthentic(first.check)) return entry;
    return withCheck(entry, summarize({ ...entry.check, hash: first.check.hash, signature: first.check.signature }));
  }

  async #newChecker() {
    const { table, key } = this.#table;
    const isOwnKey = (await runCheck(async () => (await tableIdOf(key)) === table)) === "ok";
    return new RecordChecker({
      // No record is of the table "", so with another table's key every signature fails.
      table: isOwnKey ? table : "",
      key,
      names: this.#names,
      fetchReceipt: fetchNothing,
      maxOpenRolls: 1,
      intents: new IntentChecker({
        hasName: () => true,
        describe: async (record, intent) => describeWitnessing(record, intent),
      }),
      draws: new DrawChecker(new Map(), fetchNothing),
    });
  }
}
