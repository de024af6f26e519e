/**
 * Holds the roll that is being put together in the roll box, whether it is typed, clicked on a sheet or taken from a
 * list. It outlasts a reload, and a text that was typed is set aside rather than overwritten.
 */

import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { NOTHING_PICKED, spaced, splitCommand } from "../sheets/builders/builder.js";

/** @import {Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Builder, Click} from "../sheets/builders/builder.js" */

/**
 * A text, with the values that it stands on: an example's own, or those of the character that it was clicked for.
 * @typedef {{formula: string, data?: Record<string, unknown>, character?: string, isTyped?: boolean}} Source
 */
/** @typedef {"label" | "purpose" | "target" | "system" | "data" | "setAside" | "builder"} Settable */

const MAX_RECENT = 50;
// This is twice the longest macro that can be rolled. A longer text is not stored.
const MAX_STORED_TEXT = 20_000;

export class PendingRoll {
  /** @type {Builder | undefined} It is given once the sheets have their layout. */
  builder;
  /** @type {Source | undefined} The typed text that a click last took out of the box. */
  setAside;
  text = "";
  label = "";
  purpose = "";
  target = "";
  system;
  /** @type {Source["data"]} The values of the chosen example, which are used in place of a character's. */
  data;
  #isTyped = false;
  /** @type {Record<string, boolean>} */
  #builderMemory = {};
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #table;
  #sheets;
  #character;

  /**
   * @param {Table} table
   * @param {import("../sheets/sheets.js").Sheets} sheets
   * @param {import("../sheets/chosen-character.js").ChosenCharacter} character
   */
  constructor(table, sheets, character) {
    this.#table = table;
    this.#sheets = sheets;
    this.#character = character;
    const stored = loadForSeat(table, "typed", /** @type {Record<string, any>} */ ({}));
    this.system = String(stored.system ?? table.system);
    this.label = String(stored.label ?? "");
    this.purpose = String(stored.purpose ?? "");
    this.target = String(stored.target ?? "");
    if (typeof stored.formula === "string") this.#take({ ...stored, formula: stored.formula });
    this.#builderMemory = { ...stored.memory };
  }

  /** @returns {Source} */
  get source() {
    return { formula: this.text, data: this.data, character: this.#character.borrowed, isTyped: this.#isTyped };
  }

  /** @returns {Source[]} The texts that were rolled or set aside, the latest first. */
  get recent() {
    return loadForSeat(this.#table, "recent", /** @type {Source[]} */ ([]));
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.add(listener);
  }

  /**
   * Reads the picks in the text, with the names of a sheet.
   * @param {Sheet | undefined} sheet
   */
  read(sheet) {
    const { command, formula } = splitCommand(this.text);
    if (!this.builder || this.data || this.system !== this.#table.system) return NOTHING_PICKED;
    if (formula === undefined) return { ...NOTHING_PICKED, usesSheet: /@|%\{/.test(this.text) };
    const reading = formula ? this.builder.read(formula, sheet?.values ?? {}) : NOTHING_PICKED;
    return { ...reading, corrected: reading.corrected && spaced(command, reading.corrected) };
  }

  /** @param {string} text What the user has made of the text. */
  type(text) {
    [this.text, this.data, this.#isTyped] = [text, undefined, true];
    if (!this.read(this.#sheets.named(this.#character.borrowed)).usesSheet) {
      this.#character.borrow(undefined);
      this.#builderMemory = {};
    }
    this.#changed();
  }

  /** @param {Partial<Pick<PendingRoll, Settable>>} fields */
  update(fields) {
    Object.assign(this, fields);
    this.#changed();
  }

  /**
   * Puts another text in the box. The caller looks after the one that was there.
   * @param {Source} source
   */
  recall(source) {
    this.#take(source);
    this.#changed();
  }

  /**
   * Puts another text in the box, and sets aside what was typed there.
   * @param {Source} source
   */
  replace(source) {
    if (source === this.setAside) this.setAside = undefined;
    if (source.formula !== this.text) this.#setTextAside();
    this.recall(source);
  }

  /**
   * Edits the text as a click on a sheet calls for. If it cannot be added to, a new formula takes its place.
   * @param {Sheet} sheet
   * @param {Click} click
   */
  click(sheet, click) {
    const { builder } = this;
    if (!builder) return;
    const { command, formula } = splitCommand(this.text);
    const isOthers = this.data || (this.#character.borrowed ?? sheet.name) !== sheet.name;
    const canAdd = formula !== undefined && !isOthers && this.system === this.#table.system;
    let built = canAdd ? builder.write(formula, sheet.values, click, this.#builderMemory) : undefined;
    if (built === undefined) {
      if (formula !== "") this.#setTextAside();
      this.#take({ formula: "" });
      built = builder.write("", sheet.values, click, this.#builderMemory);
    }
    [this.text, this.system] = [spaced(command, built), this.#table.system];
    this.#character.borrow(this.read(sheet).usesSheet ? sheet.name : undefined);
    if (!this.text && "trait" in click) this.#take({ formula: "" });
    this.#changed();
  }

  /** @param {Source} source */
  addToRecent({ formula, data, character }) {
    if (formula.length > MAX_STORED_TEXT) return;
    const others = this.recent.filter((old) => old.formula !== formula);
    saveForSeat(this.#table, "recent", [{ formula, data, character }, ...others].slice(0, MAX_RECENT));
  }

  clear() {
    this.label = this.purpose = this.target = "";
    this.recall({ formula: "" });
  }

  #setTextAside() {
    if (!this.#isTyped || !this.text.trim()) return;
    this.setAside = this.source;
    this.addToRecent(this.source);
  }

  /** @param {Source} source */
  #take({ formula, data, character, isTyped = false }) {
    [this.text, this.data, this.#isTyped, this.#builderMemory] = [formula, data, isTyped, {}];
    this.#character.borrow(character);
  }

  #changed() {
    const { label, purpose, target, system } = this;
    const isKept = (this.text || label || purpose || target) && this.text.length <= MAX_STORED_TEXT;
    const stored = { ...this.source, label, purpose, target, system, memory: this.#builderMemory };
    saveForSeat(this.#table, "typed", isKept ? stored : null);
    for (const listener of this.#listeners) listener();
  }
}
