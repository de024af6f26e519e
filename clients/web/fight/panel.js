/** The Fight tab: the order of initiative for everyone, and for a GM the means to start, run and end a fight. */

import { button, confirm } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { CombatantRow } from "./combatant-row.js";
import { combatantSheets, fightCopies } from "./combatant-sheets.js";
import { EntrantsForm } from "./entrants-form.js";
import { actingIn, runsFight, turnButton } from "./turns.js";

/** @import {Initiative, Table} from "../../js/rollbridge.js" */

export class FightPanel {
  #round = h("h2", { class: "grow", tabindex: -1 });
  #turnButtons = h("div", { class: "row" });
  #order = h("ol", { class: "plain order", "aria-label": "Order of initiative" });
  #remark = h("p", { class: "hint" });
  #fightButtons = h(
    "div",
    { class: "row" },
    button("Add late arrivals", () => this.#openLateForm()),
    button("End the fight", () => this.#askToEnd(), "small quiet danger last"),
  );
  #card = h(
    "div",
    { class: "card stack", hidden: true },
    h("header", { class: "row" }, this.#round, this.#turnButtons),
    this.#order,
    this.#remark,
    this.#fightButtons,
  );
  #none = h("p", { class: "empty", hidden: true }, "No fight is under way.");
  element = h("section", { class: "stack fight", "aria-label": "Fight" }, this.#card, this.#none);
  /** @type {{form: EntrantsForm, isLate: boolean} | undefined} */
  #open;
  /** @type {Map<string, CombatantRow>} */
  #rows = new Map();
  #table;
  #sheets;
  #watcher;

  /**
   * @param {Table} table
   * @param {import("../sheets/sheets.js").Sheets} sheets
   */
  constructor(table, sheets) {
    this.#table = table;
    this.#sheets = sheets;
    this.#watcher = table.watchInitiative();
    fill(this.#turnButtons, turnButton(table, "back", ""), turnButton(table, "next", "primary"));
    this.#watcher.on("change", () => this.#draw());
    sheets.onChange(() => this.#draw());
    table.on("entry", ({ record, live }) => live && ["seat", "unseat"].includes(record.kind) && this.#draw());
    addEventListener("focus", () => this.open());
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
    this.#draw();
  }

  /** Reads a GM's fight again. A hidden combatant's turn makes no record, so another device may have passed it. */
  open() {
    // If this fails, the connection is down, which the page shows. The fight is read again once it is back.
    if (runsFight(this.#table) && this.#watcher.current.round) this.#watcher.refresh().catch(() => {});
  }

  #draw() {
    const fight = this.#watcher.current;
    const isGm = runsFight(this.#table);
    const isOn = Boolean(fight.round);
    this.#card.hidden = !isOn;
    this.#none.hidden = isOn || isGm;
    if (!isGm || this.#open?.isLate !== isOn) this.#closeForm();
    if (isGm && !isOn && this.#sheets.loaded && !this.#open) this.#openForm(false);
    this.#open?.form.update();
    this.#turnButtons.hidden = !isGm;
    this.#fightButtons.hidden = !isGm || Boolean(this.#open);
    this.#drawOrder(fight);
  }

  /** @param {Initiative} fight */
  #drawOrder(fight) {
    const [table, sheets] = [this.#table, this.#sheets];
    const { order, round } = fight;
    const acting = actingIn(fight);
    const found = combatantSheets(table, sheets, order);
    this.#rows = new Map(order.map(({ id }) => [id, this.#rows.get(id) ?? new CombatantRow(table, sheets)]));
    for (const one of order) this.#rows.get(one.id)?.update(one, found.get(one)?.sheet, one === acting);
    const elements = [...this.#rows.values()].map(({ element }) => element);
    const { children } = this.#order;
    if (elements.length !== children.length || elements.some((element, at) => element !== children[at]))
      fill(this.#order, elements);
    fill(this.#round, `Round ${round}`);
    const remark = order.length ? "The players do not see this turn." : "Nobody is in the order yet.";
    fill(this.#remark, (!order.length || acting?.hidden) && remark);
  }

  /** @param {boolean} isLate */
  #openForm(isLate) {
    const done = () => {
      if (this.#open?.form === form) this.#closeForm();
      this.#draw();
      this.#round.focus();
    };
    const form = new EntrantsForm(this.#table, this.#sheets, { isLate, done });
    this.#open = { form, isLate };
    return this.element.appendChild(form.element);
  }

  #openLateForm() {
    this.#openForm(true).querySelector("h2")?.focus();
    this.#draw();
  }

  #closeForm() {
    this.#open?.form.element.remove();
    this.#open = undefined;
  }

  #askToEnd() {
    const [table, sheets] = [this.#table, this.#sheets];
    const copies = fightCopies(sheets);
    const tidy = h("input", { type: "checkbox", checked: true });
    const names = copies.map(({ name }) => name).join(", ");
    const body = [
      h("p", {}, "The order is cleared for everyone. Hit points stay as they are."),
      copies.length > 0 && h("label", { class: "tick" }, tidy, `Delete the sheets that were copied for it: ${names}`),
    ];
    confirm({ title: "End the fight?", body, verb: "End the fight", danger: true }, async () => {
      await table.changeInitiative({ end: true });
      for (; tidy.checked && copies.length; copies.shift()) await table.deleteSheet(copies[0].name);
    });
  }
}
