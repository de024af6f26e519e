/** Passes each record of a log to the rules of calls, private sheets and fights. */

import { CallRules } from "./call-rules.js";
import { InitiativeRules } from "./initiative-rules.js";
import { PrivateSheetRules } from "./private-sheet-rules.js";

/** @import {LogRecord} from "../../js/types.js" */

export class GameRules {
  #initiative = new InitiativeRules();
  #calls;
  #sheets;

  /**
   * @param {import("./log-rules.js").LogRules} log
   * @param {import("./verifier.js").Report["calls"]} calls Each call is put here, under its seq.
   */
  constructor(log, calls) {
    this.#calls = new CallRules(calls, (seq) => this.#initiative.isRoll(seq));
    this.#sheets = new PrivateSheetRules(log);
  }

  /** How many open rolls read a private sheet that is still sealed. */
  get sealedSheetRolls() {
    return this.#sheets.sealedSheetRolls;
  }

  /**
   * @param {LogRecord} record It has passed `LogRules`, `SealRules` and the `RecordChecker`.
   * @param {string} [roller] The seat that rolled, if the record holds a roll.
   */
  add(record, roller) {
    if (record.kind === "unseal") (this.#sheets.has(record.opens) ? this.#sheets : this.#calls).unseal(record);
    this.#calls.add(record);
    this.#sheets.add(record, roller);
    this.#initiative.add(record);
  }
}
