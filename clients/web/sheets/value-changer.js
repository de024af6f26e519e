/** Changes one value of a sheet without the editor: by minus and plus, or by a typed change such as `hp -7`. */

import { parseValueChange } from "../../js/rollbridge.js";
import { field, form, messageOf, setOptions, toast } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { valueLabel, withValueLabels } from "../shared/labels.js";
import {
  changeWithinBounds,
  chooseHitPoints,
  counterChoices,
  counterText,
  guessHitPoints,
  hitPointsOf,
  isBounded,
  setBounded,
} from "./hit-points.js";
import { sheetKey } from "./sheets.js";
import { Stepper } from "./stepper.js";

/** @import {Sheet, Table} from "../../js/rollbridge.js" */

export class ValueChanger {
  #stepper = new Stepper();
  #reading = h("span", { class: "grow", "aria-live": "polite" });
  #counter = h("div", { class: "row counter" }, this.#reading, this.#stepper.element);
  #typed = h("input", { maxlength: 250, autocomplete: "off", autocapitalize: "off", enterkeyhint: "done" });
  #chosen = h("select");
  #bounded = h("input", { type: "checkbox" });
  #boundedTick = h("label", { class: "tick" }, this.#bounded, "Stay between 0 and the maximum");
  #more = h("details", {}, h("summary", { class: "caption" }, "Change a value"));
  element = h("div", { class: "changer" });
  /** @type {Sheet | undefined} */
  #sheet;
  #drawnReading = "";
  #table;
  #sheets;

  /**
   * @param {Table} table
   * @param {import("./sheets.js").Sheets} sheets
   */
  constructor(table, sheets) {
    this.#table = table;
    this.#sheets = sheets;
    const submit = h("button", { class: "button" }, "Change");
    this.#more.append(
      form(
        () => this.#changeTyped(),
        h("div", { class: "row fields" }, field("Type a change", this.#typed), submit),
        h("div", { class: "stack" }, field("Value for minus and plus", this.#chosen, ""), this.#boundedTick),
      ),
    );
    this.#more.addEventListener("toggle", () => this.#sheet && this.show(this.#sheet));
    this.#bounded.addEventListener("change", () => setBounded(table, this.#bounded.checked));
    this.#chosen.addEventListener("change", () => {
      if (this.#sheet) chooseHitPoints(table, this.#sheet.name, this.#chosen.value);
      sheets.notify();
    });
  }

  /** @param {Sheet} sheet */
  show(sheet) {
    const [table, sheets] = [this.#table, this.#sheets];
    if (this.#sheet && sheetKey(this.#sheet) !== sheetKey(sheet)) fill(this.#stepper.failure);
    this.#sheet = sheet;
    if (!sheets.mayUse(sheet)) return fill(this.element);
    if (!this.element.hasChildNodes()) fill(this.element, this.#counter, this.#stepper.failure, this.#more);
    const counter = hitPointsOf(table, sheet);
    const label = counter ? valueLabel(counter.name) : "";
    const reading = counter ? `${label} ${counterText(counter)}` : "";
    this.#counter.hidden = !counter;
    if (reading !== this.#drawnReading)
      fill(this.#reading, counter && [h("bdi", {}, label), " ", h("b", {}, counterText(counter))]);
    this.#drawnReading = reading;
    if (counter)
      this.#stepper.aim(label, (by) => changeWithinBounds(table, sheets, sheet, { value: counter.name, by }));

    const choices = this.#more.open ? counterChoices(sheet.values) : [];
    setOptions(this.#chosen, counter ? choices : [["", "Choose a value"], ...choices]).value = counter?.name ?? "";
    this.#typed.placeholder = `${counter?.name ?? choices[0]?.[0] ?? "hp"} -${counter?.max ? 7 : 1}`;
    this.#bounded.checked = isBounded(table);
    this.#boundedTick.hidden = counter?.max === undefined;
  }

  async #changeTyped() {
    const [sheet, change] = [this.#sheet, parseValueChange(this.#typed.value)];
    if (!sheet || !change) throw new Error("Type a value’s name and a change, such as “hp -7”, “hp +3” or “hp =12”.");
    const value = this.#spelling(sheet, change.value);
    const changing = changeWithinBounds(this.#table, this.#sheets, sheet, { ...change, value });
    const { values } = await changing.catch((error) => {
      throw new Error(withValueLabels(messageOf(error)), { cause: error });
    });
    this.#typed.value = "";
    toast(value in values ? `${valueLabel(value)} is now ${values[value]}` : "The sheet was changed");
  }

  /**
   * Returns the sheet's own name for a value. `hp` also stands for hit points under a longer name, such as Foundry's.
   * @param {Sheet} sheet
   * @param {string} typed
   */
  #spelling(sheet, typed) {
    const names = Object.keys(sheet.values).filter((name) => name.toLowerCase() === typed.toLowerCase());
    if (names.length) return names.length === 1 ? names[0] : typed;
    return (typed.toLowerCase() === "hp" && guessHitPoints(sheet.values)?.name) || typed;
  }
}
