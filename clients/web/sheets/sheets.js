/** Keeps the table's sheets up to date, and says what this seat may do with them. */

import { LiveList } from "../shared/live-list.js";

/** @import {Entry, Sheet, Table} from "../../js/rollbridge.js" */
/** @typedef {Sheet["values"]} Values */
/** @typedef {{values: Values, notes?: string, owner?: string}} Edit */
/** @typedef {import("../../js/rollbridge.js").ValueChange} ValueChange */

/**
 * `all` has the sheets that their names mean to this seat, and so those that a roll can name.
 * @extends {LiveList<Sheet>}
 */
export class Sheets extends LiveList {
  /** @type {Sheet[]} The sheets whose names mean another sheet to this seat. Their owners tell them apart. */
  shadowed = [];
  #isFetching = false;
  #table;

  /** @param {Table} table */
  constructor(table) {
    super(() => this.#fetch());
    this.#table = table;
    table.on("state", (state) => {
      if (state === "live") this.refresh();
      if (state === "closed") this.notify();
    });
    table.on("entry", (entry) => {
      if (entry.live && this.#mayChangeSheets(entry)) this.refresh();
    });
  }

  async #fetch() {
    this.#isFetching = true;
    const sheets = await this.#table.sheets().finally(() => (this.#isFetching = false));
    this.shadowed = sheets.filter((sheet) => sheet.shadowed);
    return sheets.filter((sheet) => !sheet.shadowed);
  }

  /** @param {Entry} entry */
  #mayChangeSheets({ record, contents }) {
    if (record.kind === "unseal") return Boolean(record.public);
    if (record.kind !== "privatesheet") return ["sheet", "end"].includes(record.kind) || record.roll?.result?.effects;
    // A seat that loses a sheet gets no contents. The version that is replaced may also be in a list still on its way.
    return contents || this.#isFetching || this.withShadowed.some(({ seq }) => seq === record.replaces);
  }

  /** Every sheet that this seat may see. */
  get withShadowed() {
    return [...this.all, ...this.shadowed];
  }

  /** Whether this seat can make sheets and rolls at all. */
  get isWritable() {
    const { role, ended, state } = this.#table;
    return role !== "spectator" && !ended && state !== "closed";
  }

  /** @param {string | undefined} name */
  named(name) {
    return this.all.find((sheet) => sheet.name === name);
  }

  /**
   * Returns a sheet as it now is, which may be with another owner.
   * @param {Pick<Sheet, "name" | "owner" | "shadowed">} sheet
   */
  latest({ name, owner, shadowed }) {
    const same = this.withShadowed.find((sheet) => sheet.name === name && sheet.owner === owner);
    return same ?? (shadowed ? undefined : this.named(name));
  }

  /**
   * Returns the options with which a request reaches this sheet, and no other of its name.
   * @param {Sheet} sheet
   */
  addressOf(sheet) {
    const { owner, shadowed } = this.latest(sheet) ?? sheet;
    return shadowed ? { owner } : {};
  }

  /**
   * Changes one value, and shows the new version without waiting for the list.
   * @param {Sheet} sheet
   * @param {ValueChange} change
   */
  async changeValue(sheet, change) {
    const changed = await this.#table.changeValue(sheet.name, change, this.addressOf(sheet));
    const held = this.latest(changed);
    if (held && held.seq < changed.seq) {
      const list = held.shadowed ? this.shadowed : this.all;
      list[list.indexOf(held)] = { ...changed, shadowed: held.shadowed };
      this.notify();
    }
    return changed;
  }

  /** @param {Sheet} sheet */
  ownerName({ owner }) {
    return this.#table.seats.find(({ seat }) => seat === owner)?.name ?? "a former seat";
  }

  /** Whether this seat may edit the sheet, and roll for it unless it is shadowed. @param {Sheet} sheet */
  mayUse({ owner, derived }) {
    const { role, seat } = this.#table;
    return this.isWritable && (role === "gm" || (owner === seat && !derived.dissolute));
  }

  /**
   * Reads the sheets again, and returns the one that has this name in any case. The service would treat a new sheet
   * under a name that is taken as an edit, so this comes first.
   * @param {string} name
   */
  async findTaken(name) {
    await this.refresh();
    if (this.error) throw this.error;
    return this.all.find((sheet) => sheet.name.trim().toLowerCase() === name.toLowerCase());
  }

  /**
   * Says why this seat cannot save a sheet now, if it cannot.
   * @param {Sheet} [base] The sheet, if it exists already.
   */
  obstacle(base) {
    const sheet = base && this.latest(base);
    if (this.#table.state === "closed") return "This page has lost its seat at the table";
    if (this.#table.ended) return "The table has ended";
    if (!sheet || this.mayUse(sheet)) return undefined;
    if (sheet.owner === this.#table.seat) return `${sheet.name} is now Dissolute, and the GM’s to edit`;
    return `${sheet.name} is now played by ${this.ownerName(sheet)}`;
  }
}

/**
 * Returns a text that tells a sheet from all others that this seat sees. As a rule that is its name.
 * @param {Sheet} sheet
 */
export function sheetKey({ name, owner, shadowed }) {
  return shadowed ? `${name}\t${owner}` : name;
}
