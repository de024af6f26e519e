/** The sheets beside the rolls. Clicking traits builds a formula in the roll box. */

import { button, filePicker, setOptions, problem } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { Drafts } from "../shared/drafts.js";
import { drawAbilities, splitAbilities } from "./abilities.js";
import { SheetEditor } from "./editor.js";
import { loader } from "./loader.js";
import { middens } from "./middens.js";
import { plain } from "./plain.js";
import { askToReveal, drawShadowNotice, privateMark } from "./privacy.js";
import { sheetKey } from "./sheets.js";
import { ValueChanger } from "./value-changer.js";
import { viscounts } from "./viscounts.js";

/** @import {Service, Sheet, Table} from "../../js/rollbridge.js" */
/** @import {SheetLayout, Picker} from "./controls.js" */
/** @import {FormContext, SheetDraft} from "./editor.js" */
/** @typedef {{element: HTMLElement, update: () => void}} SheetForm */

/** The layouts of the game systems that have their own. Any other system gets the plain layout. */
const LAYOUTS = new Map(Object.entries({ middens, viscounts }));

// A sheet with more values than this, as an export from a VTT has, gets a field to search them.
const MANY_VALUES = 30;

export class SheetsPanel {
  element = h("section", { class: "stack", "aria-label": "Sheets" });
  #chooser = h("select", { class: "grow", "aria-label": "Sheet to show" });
  #new = button("New sheet", () => this.#edit(undefined), "");
  #loadFile = filePicker("Load a file", async ([file]) => {
    if (this.#context) this.#openForm(await loader(this.#context, file));
  });
  #search = h("input", { type: "search", "aria-label": "Find a value", placeholder: "Find a value" });
  #bar = h("div", { class: "row shelf" }, this.#chooser, this.#loadFile, this.#new);
  #page = h("div", { class: "stack" });
  // The card stays in the page while its parts are redrawn, so that a phone's keyboard stays open for the changer.
  #card = h("article", { class: "card stack sheet" });
  #top = h("div", { class: "part" });
  #values = h("div", { class: "part" });
  #failed = h("div", { class: "stack" });
  #changer;
  /** @type {{sheet: Sheet, over?: string} | undefined} A shadowed sheet, shown in place of the roll box's. */
  #shadowed;
  /** @type {FormContext | undefined} It is there once the system's layout has been loaded. */
  #context;
  /** @type {SheetForm | undefined} */
  #form;
  #hasLookedForDraft = false;
  #drawnPicks = "";
  /** @type {Drafts<SheetDraft>} */
  #drafts;
  #table;
  #service;
  #sheets;
  #box;

  /**
   * @param {Table} table
   * @param {Service} service
   * @param {import("./sheets.js").Sheets} sheets
   * @param {import("../table/roll-box.js").RollBox} box
   */
  constructor(table, service, sheets, box) {
    this.#table = table;
    this.#service = service;
    this.#sheets = sheets;
    this.#box = box;
    this.#drafts = new Drafts(table, "sheet");
    this.#changer = new ValueChanger(table, sheets);
    fill(this.#card, this.#top, this.#changer.element, this.#values);
    this.#bar.hidden = true;
    this.#search.hidden = true;
    fill(this.element, this.#bar, this.#search, this.#page);
    this.#search.addEventListener("input", () => this.#draw());
    this.#chooser.addEventListener("change", () => {
      const sheet = sheets.withShadowed.find((one) => sheetKey(one) === this.#chooser.value);
      if (sheet) this.#turnTo(sheet);
    });
    sheets.onChange(() => this.#load());
    // Most keys that are typed into the roll box change nothing here, and a sheet may have thousands of values.
    for (const part of [box.character, box.pending])
      part.onChange(() => this.#drawnPicks !== this.#describePicks() && this.#draw());
  }

  /** Whether a reload interrupted an edit, which the panel takes up again. */
  get hasInterruptedDraft() {
    return this.#drafts.latest !== undefined;
  }

  async #load() {
    const [table, sheets, drafts] = [this.#table, this.#sheets, this.#drafts];
    if (!this.#context) {
      try {
        const layout = await (LAYOUTS.get(table.system)?.(this.#service) ?? plain(table.system));
        this.#context ??= { table, sheets, layout, drafts, done: (sheet, isNew) => this.#closeForm(sheet, isNew) };
      } catch (error) {
        return fill(this.#page, this.#failure(error));
      }
      this.#box.pending.update({ builder: this.#context.layout.builder });
    }
    if (sheets.loaded && !this.#hasLookedForDraft) {
      this.#hasLookedForDraft = true;
      const draft = drafts.latest;
      if (draft && !this.#form) this.#edit(draft.base);
    }
    this.#form?.update();
    this.#draw();
  }

  /** @param {unknown} error */
  #failure(error) {
    // A closed page has a banner that says why, and nothing to try again.
    if (this.#table.state === "closed") return [];
    const retry = button("Try again", () => this.#sheets.refresh());
    return [problem(error), h("div", {}, retry)];
  }

  /** Returns what the roll box has picked from the sheet that is shown. Another character's traits do not count. */
  #readPicks() {
    const { character, pending } = this.#box;
    const { traits, options } = pending.read(character.shown);
    return { traits: character.name === character.shown?.name ? traits : [], options };
  }

  #describePicks() {
    return JSON.stringify([this.#box.character.shown?.name, this.#readPicks()]);
  }

  get #shown() {
    const { shown } = this.#box.character;
    if (this.#shadowed?.over !== shown?.name) this.#shadowed = undefined;
    const chosen = this.#shadowed && this.#sheets.latest(this.#shadowed.sheet);
    return chosen?.shadowed ? chosen : shown;
  }

  /**
   * @param {Sheet} sheet
   * @param {boolean} [isNew]
   */
  #turnTo(sheet, isNew) {
    const { character } = this.#box;
    this.#shadowed = sheet.shadowed ? { sheet, over: character.shown?.name } : undefined;
    if (!sheet.shadowed) character[isNew ? "showNew" : "show"](sheet.name);
    this.#draw();
  }

  #draw() {
    if (this.#form || !this.#context) return;
    const { layout } = this.#context;
    const { withShadowed, error, loaded, isWritable } = this.#sheets;
    const sheet = this.#shown;
    this.#drawnPicks = this.#describePicks();
    setOptions(
      this.#chooser,
      withShadowed.map((one) => [sheetKey(one), this.#titleOf(one)]),
    ).value = sheet ? sheetKey(sheet) : "";
    this.#bar.hidden = false;
    this.#chooser.hidden = withShadowed.length < 2;
    this.#new.hidden = this.#loadFile.hidden = !isWritable;
    this.#search.hidden = !layout.isFreeForm || Object.keys(sheet?.values ?? {}).length <= MANY_VALUES;
    const none = `No sheets yet.${isWritable ? " Make one, or load a character that Roll20 or Foundry exported." : ""}`;
    refill(this.#failed, error !== undefined && this.#failure(error));
    if (sheet) this.#drawCard(sheet, layout);
    if (!sheet || !this.#page.contains(this.#card))
      fill(this.#page, this.#failed, sheet ? this.#card : loaded && h("p", { class: "empty" }, none));
  }

  /** @param {Sheet} sheet */
  #titleOf(sheet) {
    const notes = [sheet.private && "private", sheet.shadowed && `played by ${this.#sheets.ownerName(sheet)}`];
    return notes.some(Boolean) ? `${sheet.name} (${notes.filter(Boolean).join(", ")})` : sheet.name;
  }

  /**
   * @param {Sheet} sheet
   * @param {SheetLayout} layout
   */
  #drawCard(sheet, layout) {
    const [table, sheets] = [this.#table, this.#sheets];
    const mayEdit = sheets.mayUse(sheet);
    /** @type {Picker} */
    const picker = {
      ...this.#readPicks(),
      canRoll: mayEdit && !sheet.shadowed,
      click: (click) => {
        this.#drawnPicks = "";
        this.#box.pending.click(sheet, click);
      },
      changeAsGm: mayEdit && table.role === "gm" ? (change) => sheets.changeValue(sheet, change) : undefined,
    };
    const words = this.#search.hidden ? "" : this.#search.value.trim().toLowerCase();
    const found = Object.entries(sheet.values).filter(([name]) => name.toLowerCase().includes(words));
    const { abilities, others } = splitAbilities(Object.fromEntries(found));
    const roll = (/** @type {string} */ formula) => this.#box.rollShortcut({ formula, character: sheet.name });
    const mayReveal = sheet.private && table.role === "gm" && table.state !== "closed";
    const player = h("small", {}, "Played by ", h("bdi", {}, sheets.ownerName(sheet)));
    this.#card.setAttribute("aria-label", sheet.name);
    this.#card.classList.toggle("private", Boolean(sheet.private));
    refill(
      this.#top,
      h(
        "header",
        { class: "row" },
        h("div", { class: "grow" }, h("h2", {}, sheet.name), privateMark(sheet), " ", player),
        mayEdit && button("Edit", () => this.#edit(sheet)),
        mayReveal && button("Reveal", () => askToReveal(table, sheets, sheet), "small", "Reveal the sheet"),
      ),
      drawShadowNotice(sheets, sheet),
    );
    this.#changer.show(sheet);
    refill(
      this.#values,
      drawAbilities(abilities, picker.canRoll && roll),
      layout.show({ ...sheet, values: Object.fromEntries(others) }, picker),
      sheet.notes && h("p", { class: "jottings" }, sheet.notes),
    );
  }

  /** @param {Sheet | undefined} sheet */
  #edit(sheet) {
    if (this.#context) this.#openForm(new SheetEditor(this.#context, sheet));
  }

  /** @param {SheetForm} form */
  #openForm(form) {
    this.#form = form;
    this.#bar.hidden = this.#search.hidden = true;
    fill(this.#page, form.element);
    form.element.querySelector("h2")?.focus();
  }

  /**
   * @param {Sheet} [sheet] The sheet to show.
   * @param {boolean} [isNew]
   */
  #closeForm(sheet, isNew) {
    const latest = sheet && this.#sheets.latest(sheet);
    this.#form = undefined;
    if (latest) this.#turnTo(latest, isNew);
    else this.#draw();
    (this.#page.querySelector(/** @type {"button"} */ ("button:not([hidden] *)")) ?? this.#new).focus();
  }
}
