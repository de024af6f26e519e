/** The controls that every game's sheet is built from: traits to click, and fields to fill in. */

import { button, field, setOptions } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";

/** @import {Sheet} from "../../js/rollbridge.js" */
/** @typedef {[name: string, value: number | string]} Pair */
/** @typedef {{element: HTMLElement, read: () => number | string}} Control */

/**
 * @typedef {object} Fields A part of the editor.
 * @property {HTMLElement} element
 * @property {() => Pair[]} read It throws if something is only half filled in.
 * @property {() => Pair[]} draft Gives whatever is filled in.
 * @property {(draft: Pair[]) => void} restore
 */

/**
 * Shows and edits the sheets of one game system.
 * @typedef {object} SheetLayout
 * @property {(sheet: Sheet, picker: Picker) => import("../shared/dom.js").Child} show
 * @property {import("./builders/builder.js").Builder} builder
 * @property {(values: Pair[], isNew: boolean, role: string) => Fields[]} edit
 * @property {boolean} [isFreeForm] Whether a sheet may hold values of any name.
 * @property {(values: Pair[]) => void} [checkNew]
 *   Present if the game has rules for a new character. It throws an error in the form's own words if they are broken.
 * @property {(values: Sheet["values"], role: string) => string | undefined} [outOfPlayWarning]
 *   Says what follows for a seat of this role, if these values take the character out of play.
 */

/**
 * @typedef {object} Picker What the roll box has picked from a sheet.
 * @property {string[]} traits
 * @property {Record<string, string>} options
 * @property {boolean} canRoll Whether this seat may roll for the sheet.
 * @property {(click: import("./builders/builder.js").Click) => void} click
 * @property {(change: import("./sheets.js").ValueChange) => Promise<unknown>} [changeAsGm] Only a GM has it.
 */

const BONUSES = { min: -10, max: 20 };

/**
 * Draws a trait and its score. It is a button if it can be rolled, and if this seat may roll for the sheet.
 * @param {Picker} picker
 * @param {{pick: string, name?: string, score: number | string, note?: string, isRollable?: boolean}} trait
 */
export function trait(picker, { pick, name = pick, score, note, isRollable = true }) {
  const value = h("strong", String(score).length > 8 ? { class: "long", title: score } : {}, score);
  const content = [h("span", { class: "name" }, h("bdi", {}, name), " ", note && h("small", {}, note)), value];
  if (!picker.canRoll || !isRollable) return h("span", { class: "trait" }, content);
  const isOn = picker.traits.includes(pick);
  const onclick = () => picker.click({ trait: pick, isOn: !isOn });
  return h("button", { class: "trait", "aria-pressed": String(isOn), "data-focus": pick, onclick }, content);
}

/**
 * Whether a value is one that a game's formula can add. A sheet may hold it as text.
 * @param {number | string} value
 */
export function isWholeNumber(value) {
  return /^[+-]?\d+$/.test(String(value).trim());
}

/**
 * Draws a select for one of a roll's options. A value that was typed is shown too, even if it is not among them.
 * @param {Pick<Picker, "options" | "click">} picker
 * @param {{option: string, label: string, usual?: string}} kind `usual` is the value that the option has by default.
 * @param {string[][]} choices Pairs of a value and its text.
 */
export function choice(picker, { option, label, usual = "" }, choices) {
  const value = picker.options[option] || usual;
  const all = choices.some(([other]) => other === value) ? choices : [...choices, [value, value]];
  const select = Object.assign(setOptions(h("select", { "data-focus": `\t${option}` }), all), { value });
  select.addEventListener("change", () => picker.click({ option, value: select.value === usual ? "" : select.value }));
  return field(label, select);
}

/**
 * Lists a choice for each number in a range.
 * @param {{min: number, max: number}} range
 * @param {(number: number) => string} text
 */
export function numberChoices({ min, max }, text) {
  return Array.from({ length: max - min + 1 }, (_, index) => [String(min + index), text(min + index)]);
}

/** @param {Picker} picker */
export function bonusChoice(picker, label = "Bonus") {
  const choices = numberChoices(BONUSES, (bonus) => (bonus > 0 ? `+${bonus}` : `${bonus || "None"}`));
  return choice(picker, { option: "bonus", label, usual: "0" }, choices);
}

/**
 * Draws items under a title, or nothing if there are no items.
 * @param {string} title
 * @param {HTMLElement[]} items
 * @param {string} [classes]
 */
export function group(title, items, classes = "traits") {
  return (
    items.length > 0 &&
    h(
      "div",
      { role: "group", "aria-label": title },
      h("h3", { class: "caption" }, title),
      h("div", { class: classes }, items),
    )
  );
}

/**
 * @param {number | string} value
 * @param {string} label
 * @param {{min?: number, max?: number}} [range]
 */
export function numberControl(value, label, range = {}) {
  const element = h("input", { type: "number", value, "aria-label": label, ...range });
  return { element, read: () => (element.value === "" ? "" : element.valueAsNumber) };
}

/**
 * Builds a field for a number or any text, such as a formula. If it is not edited, it returns its value unchanged.
 * @param {number | string} value
 * @param {string} label
 * @returns {Control}
 */
export function textControl(value, label) {
  const element = h("input", { value, "aria-label": label, autocomplete: "off", autocapitalize: "off" });
  const untouched = element.value;
  const read = () =>
    /^[+-]?\d{1,15}(\.\d+)?$/.test(element.value.trim()) ? Number(element.value) : element.value.trim();
  return { element, read: () => (element.value === untouched ? value : read()) };
}

/**
 * Builds a number field for each of a game's standard traits. A field that is left empty is not saved on the sheet.
 * @param {string} title
 * @param {Pair[]} values
 * @param {{name: string, label?: string, range?: {min?: number, max?: number, required?: boolean}}[]} traits
 * @returns {Fields}
 */
export function scores(title, values, traits) {
  const known = new Map(values);
  const controls = traits.map(({ name, label = name, range }) => numberControl(known.get(name) ?? "", label, range));
  const fields = traits.map(({ name, label = name }, index) => h("label", {}, label, controls[index].element));
  const read = () =>
    traits
      .map(({ name }, index) => /** @type {Pair} */ ([name, controls[index].read()]))
      .filter(([, value]) => value !== "");
  const element = h("fieldset", {}, h("legend", { class: "caption" }, title), h("div", { class: "scores" }, fields));
  const restore = (/** @type {Pair[]} */ draft) => {
    traits.forEach(({ name }, index) => (controls[index].element.value = String(new Map(draft).get(name) ?? "")));
    element.dispatchEvent(new Event("input"));
  };
  return { element, read, draft: read, restore };
}

/**
 * Builds a list of rows, each with a name and a value, which the user can add and remove.
 * @param {{title: string, noun: string, prefix?: string, most?: number, hint?: string}} kind
 * @param {Pair[]} pairs The starting rows, whose names do not have the prefix.
 * @param {(value: number | string, label: string) => Control} [control]
 * @returns {Fields}
 */
export function list({ title, noun, prefix = "", most = Infinity, hint }, pairs, control = textControl) {
  /** @type {Set<() => Pair>} */
  const readers = new Set();
  // A value that was blank on the sheet already, as an export's often are, may stay so.
  const mayBeBlank = new Set(pairs.filter(([, value]) => value === "").map(([name]) => name));
  const rows = h("div", { class: "pairs" });
  const add = button(`Add a ${noun}`, () => addRow(["", ""]).focus(), "small quiet");

  const addRow = (/** @type {Pair} */ [name, value]) => {
    const input = h("input", {
      value: name,
      "aria-label": `Name of the ${noun}`,
      placeholder: "Name",
      autocomplete: "off",
    });
    const valued = control(value, name || `New ${noun}`);
    const reader = () => /** @type {Pair} */ ([input.value === name ? name : input.value.trim(), valued.read()]);
    const remove = () => {
      readers.delete(reader);
      row.remove();
      add.hidden = false;
      add.focus();
      rows.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const row = rows.appendChild(
      h("div", {}, input, valued.element, button("×", remove, "small quiet", `Remove ${name || `this ${noun}`}`)),
    );
    add.hidden = readers.add(reader).size >= most;
    return input;
  };
  pairs.forEach(addRow);
  const legend = h("legend", { class: "caption" }, title);
  const element = h("fieldset", {}, legend, hint && h("p", { class: "hint" }, hint), rows, add);
  const filledRows = () => [...readers].map((read) => read()).filter(([name, value]) => name.trim() || value);
  const draft = () => filledRows().map(([name, value]) => /** @type {Pair} */ ([prefix + name, value]));

  return {
    element,
    draft,
    read() {
      for (const [name, value] of filledRows()) {
        if (!name.trim()) throw new Error(`A ${noun} has no name. Give it one, or remove it.`);
        if (value === "" && !mayBeBlank.has(name)) throw new Error(`${name} has no value. Give it one, or remove it.`);
      }
      return draft();
    },
    restore(kept) {
      if (!kept.length && !filledRows().length) return;
      readers.clear();
      fill(rows);
      add.hidden = element.hidden = false;
      for (const [name, value] of kept) addRow([name.slice(prefix.length), value]);
      element.dispatchEvent(new Event("input"));
    },
  };
}
