/** One line of the order. It stays in the page as the fight changes, so that an amount being typed is not lost. */

import { button, confirm, field } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { changeWithinBounds, counterText, hitPointsOf } from "../sheets/hit-points.js";
import { Stepper } from "../sheets/stepper.js";
import { ownSheetOf } from "./combatant-sheets.js";
import { runsFight } from "./turns.js";

/** @import {Combatant, Sheet, Table} from "../../js/rollbridge.js" */

export class CombatantRow {
  #line = h("div", { class: "line" });
  #tools = h("div", { class: "row tools" });
  element = h("li", {}, this.#line, this.#tools);
  /** @type {Stepper | undefined} It is there while the hit points are open. */
  #stepper;
  #drawn = "";
  /** @type {(() => void) | undefined} */
  #redraw;
  #table;
  #sheets;

  /**
   * @param {Table} table
   * @param {import("../sheets/sheets.js").Sheets} sheets
   */
  constructor(table, sheets) {
    this.#table = table;
    this.#sheets = sheets;
  }

  /**
   * @param {Combatant} combatant
   * @param {Sheet | undefined} sheet
   * @param {boolean} isActing
   */
  update(combatant, sheet, isActing) {
    const [table, sheets] = [this.#table, this.#sheets];
    const { name, score, hidden, seat, character } = combatant;
    const counter = sheet && sheets.mayUse(sheet) ? hitPointsOf(table, sheet) : undefined;
    const isGm = runsFight(table);
    if (!counter) this.#closeHitPoints();
    else
      this.#stepper?.aim(name, async (by) =>
        changeWithinBounds(table, sheets, await ownSheetOf(table, sheets, combatant), { value: counter.name, by }),
      );
    this.#redraw = () => this.update(combatant, sheet, isActing);
    const drawn = JSON.stringify([combatant, counter, isActing, isGm, Boolean(this.#stepper)]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    const isDown = counter?.max !== undefined && counter.now <= 0;
    const hitPoints =
      counter &&
      button(counterText(counter), () => this.#toggleHitPoints(), `small amount${isDown ? " danger" : ""}`);
    hitPoints?.setAttribute("aria-label", `Hit points of ${name}: ${hitPoints.textContent}`);
    hitPoints?.setAttribute("aria-expanded", String(Boolean(this.#stepper)));
    hitPoints?.setAttribute("data-focus", "hit points");
    this.element.setAttribute("aria-current", String(isActing));
    this.element.classList.toggle("veiled", Boolean(hidden));
    refill(
      this.#line,
      h("span", { class: "score" }, score),
      h(
        "span",
        { class: "who" },
        h("bdi", { class: "name" }, name),
        " ",
        seat === table.seat && h("span", { class: isActing ? "tag good" : "tag" }, isActing ? "Your turn" : "You"),
        isGm && character && !name.startsWith(character) && h("small", {}, h("bdi", {}, character)),
        " ",
        hidden && h("span", { class: "tag veil" }, "Hidden"),
      ),
      isGm && hidden && button("Show", () => this.#show(combatant), "small quiet", `Show ${name}`),
      hitPoints,
      isGm && button("Edit", () => this.#edit(combatant), "small quiet", `Edit ${name}`),
    );
  }

  #toggleHitPoints() {
    if (this.#stepper) this.#closeHitPoints();
    else {
      this.#stepper = new Stepper();
      fill(this.#tools, this.#stepper.element, this.#stepper.failure);
    }
    this.#redraw?.();
    this.#stepper?.focus();
  }

  #closeHitPoints() {
    this.#stepper = undefined;
    fill(this.#tools);
  }

  /**
   * Shows a hidden combatant to the table. If that would give away a private sheet's name, the GM may first rename it.
   * @param {Combatant} combatant
   */
  async #show(combatant) {
    const { id, name, character } = combatant;
    const change = (/** @type {string} */ shown) =>
      this.#table.changeInitiative({ edit: [{ id, name: shown, hidden: false }] });
    if (!combatant.private || !name.includes(character ?? "")) return change(name);
    const input = nameInput(name);
    const body = [h("p", {}, "It is named for a private sheet, which stays private."), field("Show it as", input, "")];
    return confirm({ title: `Show ${name}?`, body, verb: "Show it" }, () => change(input.value.trim()));
  }

  /** @param {Combatant} combatant */
  #edit({ id, name, score, hidden = false }) {
    const table = this.#table;
    const named = nameInput(name);
    const scored = h("input", { type: "number", step: "any", required: true, value: score });
    const hiding = h("input", { type: "checkbox", checked: hidden });
    const remove = async () => {
      await table.changeInitiative({ remove: [id] });
      dialog.close();
    };
    const body = [
      h("div", { class: "row" }, field("Name", named), field("Score", scored, "narrow")),
      h("label", { class: "tick" }, hiding, "Hidden from the players"),
      h("p", { class: "hint" }, "Unless it is hidden, everyone sees this name and this score."),
    ];
    // Only what was changed here is sent, so that another GM's change to the rest stands.
    const save = () => {
      const edit = {
        id,
        name: named.value.trim() === name ? undefined : named.value.trim(),
        score: scored.valueAsNumber === score ? undefined : scored.valueAsNumber,
        hidden: hiding.checked === hidden ? undefined : hiding.checked,
      };
      return table.changeInitiative({ edit: [edit] });
    };
    const dialog = confirm({ title: `Edit ${name}`, body, verb: "Save" }, save);
    dialog.querySelector(".buttons")?.prepend(button("Remove", remove, "quiet danger first"));
  }
}

/** @param {string} value */
function nameInput(value) {
  return h("input", { value, required: true, maxlength: 100, pattern: ".*\\S.*", autocomplete: "off" });
}
