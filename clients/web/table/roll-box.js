/** The form for making a roll: its text, character and visibility, with examples, recent rolls and saved macros. */

import { MacroBar } from "../macros/bar.js";
import { button, codeOf, field, setOptions } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { isGame, valueLabel } from "../shared/labels.js";
import { ChosenCharacter } from "../sheets/chosen-character.js";
import { Audience } from "./audience.js";
import { FormulaField } from "./formula-field.js";
import { characterAdvice, oneTotalAdvice } from "./formula-notices.js";
import { OddsLine } from "./odds.js";
import { PendingRoll } from "./pending-roll.js";
import { DOUBLE_TAP_MS, RollSender } from "./roll-sender.js";
import { Suggestions } from "./suggestions.js";
import { mostHidden, verbOf } from "./visibilities.js";

/** @import {Service, Table} from "../../js/rollbridge.js" */
/** @import {Source} from "./pending-roll.js" */
/** @import {Advise, RollInput} from "./roll-sender.js" */

// This option stands under Character while a text brings its own values. No character's name has a tab in it.
const OWN_VALUES = "\t";
const MAX_TARGET = 1_000_000;

export class RollBox {
  /** Which character is rolled for, and which sheet is shown. */
  character;
  /** The roll that is in the box. */
  pending;
  /** Other parts of the page put their buttons here. */
  extras = h("span", { class: "extras" });
  #submit = h("button", { class: "button primary send" });
  #characterSelect = h("select");
  #label = h("input", { maxlength: 500, autocomplete: "off" });
  #purpose = h("input", { maxlength: 500, autocomplete: "off", placeholder: "the troll’s attack" });
  #target = h("input", { type: "number", min: -MAX_TARGET, max: MAX_TARGET });
  #targetField = field("Target", this.#target, "target-field");
  #characterField = field("Character", this.#characterSelect, "grow character-field");
  #purposeField = field("Purpose, which everyone sees", this.#purpose, "grow wide");
  #failure = h("div", { id: "verdict" });
  #remarks = h("p", { class: "hint remarks" });
  #setAsideNote = h("div", { class: "hint set-aside", role: "status" });
  /** @type {Source | undefined} */
  #drawnSetAside;
  #drawnSubject = "";
  #lastTap = { input: "", time: 0 };
  #audience;
  #formula;
  #odds;
  #macros;
  #suggestions;
  #sender;
  #table;
  #sheets;
  #onRolled;

  /**
   * @param {Table} table
   * @param {Service} service
   * @param {import("../sheets/sheets.js").Sheets} sheets
   * @param {() => void} onRolled
   */
  constructor(table, service, sheets, onRolled) {
    this.#table = table;
    this.#sheets = sheets;
    this.#onRolled = onRolled;
    this.#audience = new Audience(table, () => this.#drawVisibility());
    this.character = new ChosenCharacter(table, sheets);
    this.pending = new PendingRoll(table, sheets, this.character);
    this.#formula = new FormulaField(this.pending);
    this.#suggestions = new Suggestions(table, service, this.pending, this.#formula.element);
    this.#odds = new OddsLine(service, table, () => this.#drawVisibility());
    this.#macros = new MacroBar(table, sheets, (input) => this.rollShortcut(input));
    this.#sender = new RollSender(table, this.#submit);
    this.#build();
    for (const part of [this.pending, this.character, this.#macros.saved]) part.onChange(() => this.#draw());
    table.on("entry", () => table.ended && this.#draw());
    table.on("state", () => this.#draw());
    this.#draw();
  }

  focus() {
    this.#formula.element.focus();
  }

  /**
   * Rolls something that takes one tap, and says whether it was rolled. It takes the box's character unless it has that
   * key itself, and any purpose that was typed. It is at least as hidden as the box says.
   * @param {RollInput} input
   * @param {HTMLElement} [notices] Where a panel shows an error. Such a panel has its own select for who sees the
   *   roll, which the box's text does not change.
   */
  async rollShortcut(input, notices) {
    const [last, tap] = [this.#lastTap, { input: JSON.stringify(input), time: Date.now() }];
    if (tap.input === last.input && Math.abs(tap.time - last.time) < DOUBLE_TAP_MS) return false;
    this.#lastTap = tap;
    const { pending } = this;
    const { purpose, ...typed } = this.#readInput();
    // A label or a target beside a half-typed formula is meant for that formula.
    const label = pending.text.trim() ? undefined : typed.label;
    const { lasting, shown, show } = this.#audience;
    const roll = { character: this.character.name, ...input };
    const target = notices || pending.text.trim() ? undefined : typed.target;
    const whole = {
      ...roll,
      label: label ?? input.label,
      purpose: purpose ?? input.purpose,
      visibility: this.#audience.toSend(mostHidden(notices ? lasting : shown, input.visibility), roll),
      show: notices ? undefined : show,
      target,
    };
    if (target !== undefined && !this.#target.reportValidity()) return false;
    const { rolled } = await this.#sender.send(whole, notices ?? this.#failure, this.#adviser(whole));
    if (!rolled) return false;
    if (label === pending.label.trim()) pending.update({ label: "" });
    if (purpose === pending.purpose.trim()) pending.update({ purpose: "" });
    if (target !== undefined) pending.update({ target: "" });
    this.#onRolled();
    return true;
  }

  /**
   * Keeps another select in step with the box's choice of who sees a roll.
   * @param {HTMLSelectElement} select
   */
  mirrorVisibility(select) {
    this.#audience.mirror(select);
  }

  #build() {
    const { pending } = this;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (pending.text.trim()) this.#rollPending();
      else this.focus();
    };
    this.#label.addEventListener("input", () => pending.update({ label: this.#label.value }));
    this.#purpose.addEventListener("input", () => pending.update({ purpose: this.#purpose.value }));
    this.#target.addEventListener("input", () => pending.update({ target: this.#target.value }));
    this.#characterSelect.addEventListener("change", () => {
      this.character.choose(this.#characterSelect.value);
      pending.update({ data: undefined });
    });
    // A blank that counts as 0 today must not be saved with a macro, where it would outweigh the sheet for good.
    const save = () => {
      const { formula, system, label, purpose, character } = this.#readInput();
      const visibility = this.#macros.saved.visibilityOf(pending.text, this.#audience.lasting);
      this.#macros.edit({ formula, system, visibility, label, purpose, character, data: pending.data });
    };
    fill(
      byId("rollbox"),
      h(
        "form",
        { onsubmit },
        h("label", { class: "caption", for: "formula" }, "Formula or macro"),
        this.#formula.element,
        this.#submit,
        this.#failure,
        this.#odds.element,
        this.#remarks,
        this.#setAsideNote,
        h(
          "div",
          { class: "row fields options" },
          this.#characterField,
          this.#audience.field,
          field("Label", this.#label, "grow label-field"),
          this.#targetField,
          this.#purposeField,
        ),
        this.#audience.showRow,
        this.#audience.note,
        h(
          "div",
          { class: "row shortcuts" },
          this.#macros.list,
          h(
            "div",
            { class: "row last" },
            this.extras,
            button("☆ Save", save, "quiet small", "Save as a macro"),
            this.#suggestions.opener,
          ),
        ),
        this.#macros.status,
        this.#suggestions.element,
      ),
    );
  }

  /** Works out whose values the text takes. What the box shows and what it rolls both come from here. */
  #resolve() {
    const { pending } = this;
    const called = this.#macros.saved.calledBy(pending.text);
    const hasOwnValues = Boolean(pending.data ?? called?.data);
    const character = called?.character ?? (hasOwnValues ? undefined : this.character.name);
    const sheet = this.#sheets.named(character);
    const { advice, blanks, corrected } = pending.read(sheet);
    const isFixed = Boolean(called?.character ?? called?.data);
    return { character, sheet, hasOwnValues, isFixed, advice, corrected, blanks: sheet && blanks };
  }

  /** @returns {RollInput} */
  #readInput() {
    const { text, system, label, purpose, target, data } = this.pending;
    const { character, blanks, corrected } = this.#resolve();
    const formula = corrected ?? text;
    return {
      formula,
      system,
      visibility: this.#audience.toSend(this.#audience.shown, { character, formula }),
      show: this.#audience.show,
      target: target && !isGame(system) ? Number(target) : undefined,
      label: label.trim() || undefined,
      purpose: purpose.trim() || undefined,
      character,
      data: data ?? blanks,
    };
  }

  /**
   * @param {RollInput} input
   * @param {string} [advice] What is still to be picked on the sheet.
   * @returns {Advise}
   */
  #adviser({ character }, advice) {
    return (error) => {
      if (codeOf(error) !== "bad_formula") return oneTotalAdvice(error);
      const hasCharacters = this.character.usable.length > 0;
      return (character ? undefined : characterAdvice(error, hasCharacters)) ?? (hasCharacters ? advice : undefined);
    };
  }

  #draw() {
    const { pending } = this;
    const { role, ended, state } = this.#table;
    byId("rollbox").hidden = role === "spectator" || ended || state === "closed";
    const { character, sheet, hasOwnValues, isFixed, advice, blanks, corrected } = this.#resolve();
    const subject = JSON.stringify([character, hasOwnValues, pending.system]);
    if (this.#formula.draw() || subject !== this.#drawnSubject) {
      this.#formula.element.removeAttribute("aria-invalid");
      fill(this.#failure);
    }
    this.#drawnSubject = subject;
    if (this.#label.value !== pending.label) this.#label.value = pending.label;
    if (this.#purpose.value !== pending.purpose) this.#purpose.value = pending.purpose;
    if (this.#target.value !== pending.target) this.#target.value = pending.target;
    this.#targetField.hidden = this.#target.disabled = isGame(pending.system);

    const names = [...new Set([...this.character.usable, ...(character ? [character] : [])])];
    const own = hasOwnValues && !character ? [[OWN_VALUES, isFixed ? "The macro’s own" : "The example’s"]] : [];
    setOptions(this.#characterSelect, [...own, ["", "None"], ...names.map((name) => [name, name])]);
    this.#characterSelect.value = own.length ? OWN_VALUES : (character ?? "");
    this.#characterSelect.disabled = isFixed;
    this.#characterField.hidden = !names.length;

    const values = Object.entries(pending.data ?? {}).map(([name, value]) => `${valueLabel(name)} ${value}`);
    fill(
      this.#remarks,
      values.length > 0 && `With the example’s values: ${values.join(", ")}`,
      corrected && ["Rolls as ", h("code", {}, corrected), " "],
      Object.keys(blanks ?? {}).map((name) => `${name} is blank on the sheet, and counts as 0.`),
    );
    const input = this.#readInput();
    const request = { system: pending.system, formula: input.formula, character, data: input.data };
    if (!byId("rollbox").hidden) this.#odds.ask({ ...request, values: sheet?.values }, this.#adviser(input, advice));
    this.#drawVisibility();
    this.#drawSetAside();
    this.#suggestions.draw();
  }

  #drawVisibility() {
    const { saved } = this.#macros;
    const { text, purpose } = this.pending;
    const { sheet } = this.#resolve();
    this.#audience.draw({
      byText: saved.visibilityOf(text, this.#odds.visibility),
      purpose,
      privateSheet: sheet?.private ? sheet.name : undefined,
      privateText: this.#odds.isPrivate ? text : undefined,
    });
    const visibility = this.#audience.shown;
    byId("rollbox").classList.toggle("veiled", visibility !== "public");
    // A purpose that is in the field is sent, so the field never hides with one in it. A tap on a macro takes it too.
    this.#purposeField.hidden = visibility === "public" && !purpose && !saved.hasHidden;
    const verb = verbOf(visibility);
    if (this.#submit.textContent !== verb) fill(this.#submit, verb);
  }

  #drawSetAside() {
    const { pending } = this;
    const { setAside } = pending;
    if (setAside === this.#drawnSetAside) return;
    this.#drawnSetAside = setAside;
    if (!setAside) return fill(this.#setAsideNote);
    const putBack = () => {
      pending.replace(setAside);
      this.focus();
    };
    fill(
      this.#setAsideNote,
      h("span", {}, "Set aside: ", h("code", {}, setAside.formula)),
      button("Put it back", putBack, "quiet small"),
      button("×", () => pending.update({ setAside: undefined }), "quiet small", "Dismiss the text that was set aside"),
    );
  }

  async #rollPending() {
    const { pending } = this;
    const input = this.#readInput();
    const borrowed = this.character.isBorrowed ? input.character : undefined;
    const source = { formula: input.formula, data: pending.data, character: borrowed };
    const advise = this.#adviser(input, this.#resolve().advice);
    const { rolled, askedAgain, error } = await this.#sender.send(input, this.#failure, advise);
    if (error?.position !== undefined && !advise(error) && (error.formula ?? input.formula) === pending.text)
      this.#formula.pointAt(error.position);
    if (!rolled) return;
    pending.addToRecent(source);
    // The roll itself may have taken its character out of play, so the character is left out of the comparison.
    const now = this.#readInput();
    const parts = /** @type {const} */ (["formula", "label", "purpose", "target"]);
    const isUnchanged = parts.every((part) => now[part] === input[part]);
    if (!askedAgain && isUnchanged) pending.clear();
    // The button that settled a misread is gone, and has left the keyboard's focus nowhere.
    if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) this.focus();
    this.#suggestions.draw();
    this.#onRolled();
  }
}
