/** The count of Free Inspirations on a sheet of Middens and Morals, which a GM grants and a roll spends. */

import { button } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { choice, isWholeNumber, numberChoices, scores } from "./controls.js";

/** @import {Pair, Picker} from "./controls.js" */
/** @import {Values} from "./sheets.js" */

const NAME = "Free Inspirations";
const MOST_OFFERED = 20;

/** @param {string} name */
export function isFreeInspirations(name) {
  return /^\s*free[\s_.]+inspirations\s*$/i.test(name);
}

/**
 * Returns the value's name as the sheet spells it, and its count if the sheet has one.
 * @param {Values} values
 */
export function freeInspirationsOf(values) {
  const name = Object.keys(values).find(isFreeInspirations) ?? NAME;
  return { name, count: isWholeNumber(values[name]) ? Number(values[name]) : undefined };
}

/**
 * @param {Values} values
 * @param {Picker} picker
 */
export function drawFreeInspirations(values, { changeAsGm }) {
  const { name: value, count } = freeInspirationsOf(values);
  if (count === undefined && !changeAsGm) return undefined;
  const grant = count === undefined ? { value, to: 1 } : { value, by: 1 };
  return h(
    "div",
    { class: "row counter", role: "group", "aria-label": NAME },
    h("span", { class: "grow" }, NAME, " ", count === undefined ? h("small", {}, "not counted") : h("b", {}, count)),
    changeAsGm && button("Grant one", () => changeAsGm(grant)),
  );
}

/**
 * Draws the choices that spend Free Inspirations. Together they offer no more than the sheet has.
 * @param {Values} values
 * @param {Pick<Picker, "options" | "click">} picker
 */
export function spendChoices(values, picker) {
  const { count = 0 } = freeInspirationsOf(values);
  const { free, ease } = picker.options;
  if (!count && !free && !ease) return [];
  /** @type {(option: string, label: string, other: string | undefined) => HTMLElement} */
  const spend = (option, label, other) => {
    const max = Math.min(Math.max(count - Number(other ?? 0), 0), MOST_OFFERED);
    const choices = numberChoices({ min: 0, max }, (number) => `${number || "None"}`);
    return choice(picker, { option, label, usual: "0" }, choices);
  };
  return [spend("free", "Free: grander", ease), spend("ease", "Free: easier", free)];
}

/**
 * Builds the editor's field. A player can lower the count, but cannot raise it, start it or take it away.
 * @param {Pair[]} values
 * @param {string} role
 */
export function editFreeInspirations(values, role) {
  const { name, count } = freeInspirationsOf(Object.fromEntries(values));
  const range = role === "gm" ? { min: 0 } : { min: 0, max: count, required: count !== undefined };
  const fields = scores(NAME, values, [{ name, label: "Left to spend", range }]);
  const hint = role === "gm" ? "Leave it empty, and they are not counted." : "Only the GM can grant more.";
  fields.element.append(h("p", { class: "hint" }, hint));
  fields.element.hidden = role !== "gm" && count === undefined;
  return fields;
}
