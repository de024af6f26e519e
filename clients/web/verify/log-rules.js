/** Checks that each record of a log was allowed, given the records before it. */

import { PROBLEMS } from "../../js/record-checker.js";
import { commitsIn } from "../../js/records.js";
import { ensure } from "./errors.js";
import { MISSING_INTENT } from "./intent-rules.js";

/** @import {LogRecord, Role} from "../../js/types.js" */

export const REUSED = "It publishes a commit that was published before: the host is using a seed twice.";
export const BLIND_SHOWN = "Only a GM may show the total of a blind roll.";

const AFTER_THE_END = ["reveal", "unseal", "relink"];
/** What only a GM may do, by the kind of record that does it. */
const GM_DEEDS = new Map([
  ["rolltable", "change a roll table"],
  ["reshuffle", "reshuffle a deck"],
  ["call", "call for a roll"],
  ["close", "close a call"],
  ["unseal", "reveal a target or a private sheet"],
  ["initiative", "change the initiative"],
  ["turn", "pass the turn"],
]);

/** Takes a log's records in order, and throws at the first that breaks a rule. Each must have its kind's fields. */
export class LogRules {
  /** @type {Map<string | undefined, Role | undefined>} Each seat's role. A removed seat maps to undefined. */
  #roles = new Map();
  /** @type {Set<string | undefined>} Every GM, even one who was removed. */
  #gms = new Set();
  /** @type {Map<number | undefined, Pick<LogRecord, "seat" | "visibility">>} Rolls that await a reveal or a keep. */
  #openRolls = new Map();
  /** @type {Set<number>} The hidden rolls that no sheet's record has applied. */
  #unapplied = new Set();
  /** @type {Set<bigint>} The first 64 bits of each commit. They tell commits apart in a tenth of the memory. */
  #commits = new Set();
  /** @type {Map<string | undefined, string>} The commit that each seat's next roll must use. */
  #pendingCommits = new Map();
  #ended = false;
  /** @type {number | undefined} The seq of the latest record, if that is an intent. Its roll must come next. */
  openIntent;

  /** @param {LogRecord} record */
  add(record) {
    const { kind, seq, seat, by, role } = record;
    ensure(seq !== 1 || (kind === "seat" && role === "gm"), "A table's second record must seat its GM.");
    ensure(
      !this.#ended || AFTER_THE_END.includes(kind),
      "The table had ended, and only reveals and new links may follow that.",
    );
    const intruder = kind === "intent" ? "a second intent" : "another kind of record";
    ensure(
      this.openIntent === undefined || kind === "roll",
      `The intent at #${this.openIntent} was abandoned: ${intruder} is in its roll's place.`,
    );
    for (const named of [kind === "seat" ? undefined : seat, by]) {
      ensure(
        named === undefined || this.#roles.get(named),
        "It names a seat that was not at the table, or had been removed.",
      );
    }
    const isHostOrGm = by === undefined || this.#roles.get(by) === "gm";
    ensure(isHostOrGm || (kind === "relink" && by === seat), "Only a GM or the host may do that.");
    ensure(!GM_DEEDS.has(kind) || this.wasGm(seat), `Only a GM may ${GM_DEEDS.get(kind)}.`);

    this.#checkKind(record);
    this.openIntent = kind === "intent" ? seq : undefined;

    for (const [owner, commit] of commitsIn(record)) {
      this.#pendingCommits.set(owner, commit);
      const { size } = this.#commits;
      ensure(this.#commits.add(BigInt(`0x${commit.slice(0, 16)}`)).size > size, REUSED);
    }
  }

  /** @param {string | undefined} seat */
  wasGm(seat) {
    return this.#gms.has(seat);
  }

  /**
   * Checks a version of a sheet that applies a hidden roll. A private one is checked only when it is opened.
   * @param {{seq: number, sheet?: unknown, applies: number}} version
   * @param {boolean} byGm
   */
  apply({ seq, sheet, applies }, byGm) {
    ensure(byGm, "Only a GM may apply a roll to a sheet.");
    ensure(sheet, "It both applies a roll and deletes the sheet.");
    ensure(
      applies < seq && this.#unapplied.delete(applies),
      `It applies #${applies}, which is not a hidden roll, or was applied already.`,
    );
  }

  /**
   * Apply the rules that belong to the record's own kind.
   * @param {LogRecord} record
   */
  #checkKind(record) {
    switch (record.kind) {
      case "seat":
        return this.#checkSeat(record);
      case "intent":
        return this.#checkIntent(record);
      case "roll":
        return this.#checkRoll(record);
      case "reveal":
      case "keep":
        return this.#checkFollowUp(record);
      case "sheet":
        return this.#checkSheet(record);
      case "privatesheet":
        return this.#ensureMayWrite(record.seat);
      case "call":
        return this.#checkCalled(record);
      case "reseed":
        return this.#checkReseed(record);
      case "unseat":
        return this.#checkUnseat(record);
      case "end":
        this.#ended = true;
    }
  }

  /** @param {string | undefined} seat */
  #ensureMayWrite(seat) {
    ensure(this.#roles.get(seat) !== "spectator", "A spectator may only read.");
  }

  /** @param {LogRecord} record */
  #checkSeat({ seat, role, next }) {
    ensure(!this.#roles.has(seat), "Its seat's id has been used before.");
    ensure(
      (role === "spectator") === !next,
      "A new seat has a commit unless it is a spectator, and this one breaks that rule.",
    );
    this.#roles.set(seat, role);
    if (role === "gm") this.#gms.add(seat);
  }

  /** @param {LogRecord} record */
  #checkIntent({ seat, commit, witnesses = [] }) {
    this.#ensureMayWrite(seat);
    ensure(commit === this.#pendingCommits.get(seat), PROBLEMS.published);
    ensure(
      witnesses.every((witness) => this.#roles.get(witness.seat)),
      "It names a witness who was not at the table, or had been removed.",
    );
  }

  /** @param {LogRecord} record */
  #checkRoll({ seq, seat, visibility, sealed, roll, secrets, shown }) {
    this.#ensureMayWrite(seat);
    ensure(!secrets || this.openIntent !== undefined, MISSING_INTENT);
    ensure(!shown || visibility !== "blind" || this.wasGm(seat), BLIND_SHOWN);
    if (sealed || roll?.result?.outcome === "pending") this.#openRolls.set(seq, { seat, visibility });
    if (sealed) this.#unapplied.add(seq);
  }

  /** @param {LogRecord} record */
  #checkSheet({ seq, seat, sheet, applies }) {
    this.#ensureMayWrite(seat);
    if (applies !== undefined) this.apply({ seq, sheet, applies }, this.wasGm(seat));
  }

  /** @param {LogRecord} record */
  #checkCalled({ seats }) {
    for (const seat of /** @type {string[]} */ (seats)) {
      ensure(this.#roles.get(seat), "It calls a seat that was not at the table, or had been removed.");
      this.#ensureMayWrite(seat);
    }
  }

  /** @param {LogRecord} record */
  #checkFollowUp({ kind, seat, of }) {
    this.#ensureMayWrite(seat);
    const roll = this.#openRolls.get(of);
    this.#openRolls.delete(of);
    ensure(roll && (roll.visibility === "public") === (kind === "keep"), `Roll #${of} was not waiting for a ${kind}.`);
    ensure(
      this.#roles.get(seat) === "gm" || (seat === roll.seat && roll.visibility !== "blind"),
      `Only a GM could ${kind} that.`,
    );
  }

  /** @param {LogRecord} record */
  #checkReseed({ seats = {} }) {
    const playing = [...this.#roles].filter(([, role]) => role && role !== "spectator");
    const named = new Set(Object.keys(seats));
    ensure(
      named.size === playing.length && playing.every(([id]) => named.has(id ?? "")),
      "It does not give new seeds to just the seats that may roll.",
    );
  }

  /** @param {LogRecord} record */
  #checkUnseat({ seat }) {
    this.#roles.set(seat, undefined);
    ensure([...this.#roles.values()].includes("gm"), "It removes the last GM.");
  }
}
