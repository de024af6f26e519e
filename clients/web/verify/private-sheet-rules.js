/**
 * Checks the versions of private sheets, and which of them each roll read. The rules are those of the service's
 * `private_sheets.py`, but for what takes a game's rules: a roll's values, and whether a character was out of play.
 */

import { ensure, quoted } from "./errors.js";

/** @import {LogRecord} from "../../js/types.js" */
/** @typedef {{id: string | undefined, isGm: boolean}} KnownSeat */
/** @typedef {{seq: number, roller: KnownSeat, sealed: number}} Reader An open roll, with `sealed` sheets to go. */
/**
 * One `privatesheet` record.
 * @typedef {object} Version
 * @property {KnownSeat} editor
 * @property {Version} [before] The version that it replaces.
 * @property {number} [until] The seq of the record that replaced it, or made it public.
 * @property {{name: string, owner?: string}} [opened] A deletion has no owner.
 * @property {[string, Reader][]} readers The rolls that wait for it to be opened, with the name that each gave it.
 */

/** Takes a log's records in order. `LogRules` has checked their seats. */
export class PrivateSheetRules {
  /** How many open rolls read a version that is still sealed. */
  sealedSheetRolls = 0;
  /** @type {Map<number | undefined, Version>} */
  #versions = new Map();
  /** @type {Set<string | undefined>} */
  #publicNames = new Set();
  #log;

  /** @param {import("./log-rules.js").LogRules} log */
  constructor(log) {
    this.#log = log;
  }

  /** @param {number | undefined} seq */
  has(seq) {
    return this.#versions.has(seq);
  }

  /**
   * @param {LogRecord} record
   * @param {string} [roller] The seat that rolled, if the record holds a roll.
   */
  add(record, roller) {
    const { kind, seq, of = seq, name, roll } = record;
    if (kind === "privatesheet") this.#addVersion(record);
    if (kind === "sheet") this.#publicNames[record.sheet ? "add" : "delete"](name);
    if (roll?.private) this.#addRoll(roll.private, { seq: of, roller: this.#seat(roller), sealed: 0 });
  }

  /** @param {LogRecord} record `SealRules` has compared its contents with the seal. */
  unseal({ seq, opens = -1, contents, public: isPublic }) {
    const version = /** @type {Version} */ (this.#versions.get(opens));
    ensure(!version.opened && contents?.type === "sheet", `It opens #${opens}, which was opened already.`);
    const [{ name, sheet, applies }, { editor, before }] = [contents, version];
    const owner = before?.opened?.owner;
    ensure(
      !before || (owner !== undefined && before.opened?.name === name),
      "The version before it has not been shown to be the same sheet.",
    );
    ensure(before || sheet, `It deletes the sheet ${quoted(name)}, which does not exist.`);
    if (!editor.isGm) {
      ensure(!before || owner === editor.id, `A player who does not own the sheet of ${quoted(name)} changed it.`);
      ensure(!sheet || sheet.owner === editor.id, "Only a GM may give a sheet to another seat.");
    }
    if (applies !== undefined) this.#log.apply({ seq: opens, sheet, applies }, editor.isGm);
    version.opened = { name, owner: sheet?.owner };
    for (const [called, reader] of version.readers.splice(0)) {
      ensureMayRead(reader, called, version.opened);
      if (--reader.sealed === 0) this.sealedSheetRolls--;
    }
    if (!isPublic) return;
    ensure(
      version.until === undefined && sheet,
      `It makes #${opens} public, but that sheet has changed or is deleted.`,
    );
    ensure(!this.#publicNames.has(name), `It makes ${quoted(name)} public, but a public sheet has that name.`);
    version.until = seq;
    this.#publicNames.add(name);
  }

  /** @param {string | undefined} id */
  #seat(id) {
    return { id, isGm: this.#log.wasGm(id) };
  }

  /** @param {LogRecord} record */
  #addVersion({ seq, seat, replaces }) {
    const before = this.#versions.get(replaces);
    ensure(
      replaces === undefined || (before && before.until === undefined),
      `It replaces #${replaces}, which is not a private sheet's latest version.`,
    );
    if (before) before.until = seq;
    this.#versions.set(seq, { editor: this.#seat(seat), before, readers: [] });
  }

  /**
   * @param {Record<string, number>} read The seq of each version that a roll read, by the sheet's name.
   * @param {Reader} reader
   */
  #addRoll(read, reader) {
    for (const [name, seq] of Object.entries(read)) {
      const version = this.#versions.get(seq);
      ensure(
        version && seq < reader.seq && reader.seq < (version.until ?? Infinity),
        `The roll does not read the private sheet of ${quoted(name)} as that stood at the time.`,
      );
      if (version.opened) ensureMayRead(reader, name, version.opened);
      else {
        version.readers.push([name, reader]);
        reader.sealed++;
      }
    }
    if (reader.sealed) this.sealedSheetRolls++;
  }
}

/**
 * @param {Reader} reader
 * @param {string} called The name that the roll gave the sheet.
 * @param {NonNullable<Version["opened"]>} sheet
 */
function ensureMayRead({ seq, roller }, called, { name, owner }) {
  const what = `The roll at #${seq} takes a private sheet for that of ${quoted(called)}`;
  ensure(name === called && owner !== undefined, `${what}, which it is not.`);
  ensure(roller.isGm || roller.id === owner, `${what}, which its roller could not see.`);
}
