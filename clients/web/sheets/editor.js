/**
 * The form that makes or edits a sheet. What is typed into it is kept as a draft until it is saved or discarded, and
 * saving never undoes another's change unless the user chooses that.
 */

import { button, codeOf, confirm, copy, field, form, messageOf, setOptions } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { valueLabel, withValueLabels } from "../shared/labels.js";
import { editAbilities, splitAbilities } from "./abilities.js";
import { mergeEdits } from "./merge.js";
import { PrivateSwitch } from "./privacy.js";
import { agreesToLeavePlay, askWhatToKeep } from "./questions.js";
import { sheetKey } from "./sheets.js";

/** @import {Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Fields, Pair, SheetLayout} from "./controls.js" */
/** @import {Conflict} from "./merge.js" */
/** @import {Edit, Sheets} from "./sheets.js" */

/**
 * @typedef {object} SheetDraft
 * @property {Sheet} [base] The version of the sheet that the edit started from, which a new sheet lacks.
 * @property {string} name
 * @property {Pair[][]} parts
 * @property {string} notes
 * @property {string} owner
 * @property {boolean} isChecked
 * @property {boolean} [isPrivate]
 */

/**
 * @typedef {object} FormContext
 * @property {Table} table
 * @property {Sheets} sheets
 * @property {SheetLayout} layout
 * @property {import("../shared/drafts.js").Drafts<SheetDraft>} drafts
 * @property {(sheet?: Sheet, isNew?: boolean) => void} done Closes the form, and shows that sheet.
 */

export class SheetEditor {
  #name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
  #notes = h("textarea", { rows: 5 });
  #owner = h("select");
  #isChecked = h("input", { type: "checkbox", checked: true });
  #body = h("div", { class: "stack" });
  #remark = h("p", { class: "hint", role: "status" });
  #trouble = h("div", { class: "notice warn stack trouble", role: "alert" });
  #submit = h("button", { class: "button primary" });
  #cancel = button("Cancel", () => this.#close(this.#base), "");
  #delete = button("Delete", () => this.#askToDelete(), "quiet danger last");
  /** @type {Fields[]} */
  #parts = [];
  #drawnTrouble = "";
  #isBusy = false;
  #context;
  #base;
  #draftName;
  #private;

  /**
   * @param {FormContext} context
   * @param {Sheet | undefined} sheet The sheet to edit, or none for a new one. A draft of it is taken up.
   */
  constructor(context, sheet) {
    const { table, layout, drafts } = context;
    this.#draftName = sheet ? sheetKey(sheet) : "";
    const draft = drafts.get(this.#draftName);
    this.#context = context;
    this.#base = draft?.base ?? sheet;
    this.#private = new PrivateSwitch(table, this.#base);
    this.element = form(
      () => this.#whileBusy(() => this.#save()),
      h("h2", { tabindex: -1 }, sheet?.name ?? "New sheet"),
      this.#remark,
      h(
        "div",
        { class: "row" },
        !sheet && field("Character’s name", this.#name),
        table.role === "gm" && field("Played by", this.#owner),
      ),
      this.#private.element,
      this.#body,
      !sheet &&
        layout.checkNew &&
        h("label", { class: "tick" }, this.#isChecked, "Check it against the rules for a new character"),
      field("Notes", this.#notes, ""),
      this.#trouble,
      h("div", { class: "row" }, this.#submit, this.#cancel, this.#delete),
    );
    this.element.classList.add("card", "editor");
    this.#load(this.#base ?? { values: {} });
    if (draft) this.#restore(draft);
    this.element.addEventListener("input", () => this.#keepDraft());
    this.update();
  }

  /** Shows what has become of the sheet and of the table since the form was opened. */
  update() {
    // This form's own save or deletion is no news.
    if (this.#isBusy) return;
    const obstacle = this.#context.sheets.obstacle(this.#base);
    // A private sheet that goes to another seat looks deleted to the seat that had it.
    const fate = this.#base?.private ? "deleted or given away" : "deleted";
    const deleted = this.#isDeleted && `This sheet was ${fate} while you were editing. You can save it again.`;
    const trouble = obstacle ? `${obstacle}, so your edits cannot be saved. They are still here.` : deleted || "";
    this.#submit.hidden = this.#submit.disabled = Boolean(obstacle);
    this.#delete.hidden = !this.#base || Boolean(trouble);
    this.#submit.textContent = deleted ? "Save it again" : "Save sheet";
    this.#cancel.textContent = trouble ? "Discard my edits" : "Cancel";
    if (trouble === this.#drawnTrouble) return;
    this.#drawnTrouble = trouble;
    const copyButton = button("Copy my version", () => copy(this.#asText(), "Sheet"));
    fill(this.#trouble, trouble !== "" && [h("p", {}, trouble), h("div", {}, copyButton)]);
  }

  get #isDeleted() {
    const { sheets } = this.#context;
    return this.#base !== undefined && sheets.loaded && !sheets.latest(this.#base);
  }

  /** @param {Edit} edit */
  #load({ values, notes = "", owner = this.#context.table.seat }) {
    const { layout, table } = this.#context;
    const { abilities, others } = splitAbilities(values);
    const abilityFields = editAbilities(abilities);
    abilityFields.element.hidden = !abilities.length && !layout.isFreeForm;
    this.#parts = [...layout.edit(others, !this.#base, table.role), abilityFields];
    this.#notes.value = notes;
    this.#setOwner(owner);
    fill(
      this.#body,
      this.#parts.map(({ element }) => element),
    );
  }

  /** @param {string} owner */
  #setOwner(owner) {
    const { seats } = this.#context.table;
    const players = seats.filter(({ role }) => role !== "spectator").map(({ seat, name }) => [seat, name]);
    if (!players.some(([seat]) => seat === owner)) players.push([owner, "A former seat"]);
    setOptions(this.#owner, players).value = owner;
  }

  /** @param {SheetDraft} draft */
  #restore({ name, parts, notes, owner, isChecked, isPrivate = Boolean(this.#base?.private) }) {
    this.#private.isOn = isPrivate;
    this.#name.value = name;
    this.#notes.value = notes;
    this.#isChecked.checked = isChecked;
    this.#setOwner(owner);
    this.#parts.forEach((part, index) => part.restore(parts[index] ?? []));
    fill(this.#remark, "Your edits from before are back. They are not saved yet.");
  }

  #keepDraft() {
    const isKept = this.#context.drafts.put(this.#draftName, {
      base: this.#base,
      name: this.#name.value,
      parts: this.#parts.map((part) => part.draft()),
      notes: this.#notes.value,
      owner: this.#owner.value,
      isChecked: this.#isChecked.checked,
      isPrivate: this.#private.isOn,
    });
    if (!isKept)
      fill(this.#remark, "This sheet is too large for the browser to keep, so a reload would lose your edits.");
  }

  #asText() {
    const pairs = this.#parts.flatMap((part) => part.draft());
    const lines = pairs.map(([name, value]) => `${valueLabel(name)}: ${value}`);
    return [this.#base?.name ?? this.#name.value, ...lines, "", this.#notes.value].join("\n").trim();
  }

  /** @returns {Edit} */
  #read() {
    const pairs = this.#parts.flatMap((part) => part.read());
    const names = new Set();
    const twice = pairs.find(([name]) => names.size === names.add(name).size);
    if (twice) throw new Error(`${valueLabel(twice[0])} is on the sheet twice. Remove one.`);
    return { values: Object.fromEntries(pairs), notes: this.#notes.value || undefined, owner: this.#owner.value };
  }

  /** @param {() => Promise<unknown>} action */
  async #whileBusy(action) {
    const { sheets } = this.#context;
    const wasDeleted = this.#isDeleted;
    this.#isBusy = true;
    try {
      await action();
    } catch (error) {
      // A refusal may be the first sign that the sheet was deleted or given away, which `update` puts better.
      if (codeOf(error) && codeOf(error) !== "unreachable") await sheets.refresh();
      const isExplained = sheets.obstacle(this.#base) || (this.#isDeleted && !wasDeleted);
      if (!isExplained) throw new Error(withValueLabels(messageOf(error)), { cause: error });
    } finally {
      this.#isBusy = false;
      this.update();
    }
  }

  async #save() {
    const { sheets } = this.#context;
    const name = this.#base?.name ?? this.#name.value.trim();
    const isNew = !this.#base || this.#isDeleted;
    const saved = await (this.#base && !isNew ? this.#saveEdit(this.#base) : this.#create(name));
    if (!saved) return;
    this.#context.drafts.remove(this.#draftName);
    await sheets.refresh();
    this.#context.done(saved, isNew);
  }

  /** @param {string} name */
  async #create(name) {
    const { table, sheets, layout } = this.#context;
    const taken = await sheets.findTaken(name);
    if (taken && this.#base)
      throw new Error(`Someone has just made a sheet for ${taken.name} again. Nothing was saved.`);
    if (taken) throw new Error(`${taken.name} has a sheet already. Pick another name.`);
    const edit = this.#read();
    const isChecked = !this.#base && this.#isChecked.checked;
    if (isChecked) layout.checkNew?.(Object.entries(edit.values));
    if (!(await this.#mayLeavePlay(edit))) return undefined;
    const owner = table.seats.some(({ seat }) => seat === edit.owner) ? edit.owner : undefined;
    this.#private.remember();
    return table.putSheet(name, { ...edit, owner, new: isChecked, private: this.#private.isOn });
  }

  /**
   * Saves the form over `base`, together with whatever has changed since. It gives nothing if the user backs out.
   * @param {Sheet} base
   */
  async #saveEdit(base) {
    const { table, sheets } = this.#context;
    let edit = this.#read();
    if (!(await this.#private.isAgreed())) return undefined;
    for (let isAgreed = false; ; ) {
      if (!isAgreed && !(await this.#mayLeavePlay(edit))) return undefined;
      isAgreed = Boolean(this.#warningFor(edit));
      try {
        const request = { ...edit, seq: base.seq, private: this.#private.isOn };
        return await table.putSheet(base.name, request, sheets.addressOf(base));
      } catch (error) {
        if (codeOf(error) !== "sheet_changed") throw error;
      }
      await sheets.refresh();
      const now = await table.sheet(base.name, sheets.addressOf(base));
      /** @type {Conflict[]} */
      const conflicts = [];
      mergeEdits(base, edit, now, (conflict) => void conflicts.push(conflict));
      const answers = conflicts.length ? await askWhatToKeep(table, conflicts) : [];
      if (!answers) return undefined;
      edit = mergeEdits(base, edit, now, () => answers.shift());
      // The form moves on to the newer version only together with that version's changes.
      this.#base = base = now;
      this.#private.follow(now);
      this.#load(edit);
      this.#keepDraft();
    }
  }

  /** @param {Edit} edit */
  #warningFor({ values }) {
    const { layout, table } = this.#context;
    const wasOutOfPlay = this.#base && layout.outOfPlayWarning?.(this.#base.values, table.role);
    return wasOutOfPlay ? undefined : layout.outOfPlayWarning?.(values, table.role);
  }

  /** @param {Edit} edit */
  async #mayLeavePlay(edit) {
    const warning = this.#warningFor(edit);
    return !warning || agreesToLeavePlay(warning);
  }

  #askToDelete() {
    const { table, sheets } = this.#context;
    const base = this.#base;
    if (!base) return;
    const body = `Its old versions stay in the log${base.private ? ", sealed" : ""}.`;
    confirm({ title: `Delete ${base.name}’s sheet?`, body, verb: "Delete the sheet", danger: true }, () =>
      this.#whileBusy(async () => {
        await table.deleteSheet(base.name, sheets.addressOf(base));
        await sheets.refresh();
        this.#close();
      }),
    );
  }

  /** @param {Sheet} [sheet] The sheet to show. */
  #close(sheet) {
    this.#context.drafts.remove(this.#draftName);
    this.#context.done(sheet);
  }
}
