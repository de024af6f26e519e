/** Applies a roll's total to hit points, as damage, half damage or healing. */

import { describeMacro, partsText } from "../../js/rollbridge.js";
import { combatantSheets, ownSheetOf } from "../fight/combatant-sheets.js";
import { button, confirm, field, messageOf, setOptions, toast } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import {
  changeWithinBounds,
  chooseHitPoints,
  counterChoices,
  counterText,
  hitPointsOf,
  limitOf,
} from "./hit-points.js";
import { privateMark } from "./privacy.js";

/** @import {Entry, Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Sheets} from "./sheets.js" */
/** @typedef {{total: number, part?: number, label: string}} Total */
/** @typedef {{name: string, sheet: Sheet, isPublic: boolean, resolve: () => Promise<Sheet>}} Target */

const EFFECTS = { Damage: -1, "Half damage": -0.5, Healing: 1 };

/** @type {WeakSet<Sheets>} */
const watched = new WeakSet();

/**
 * Returns the button for a roll's card, or null if the roll has no total to apply. It is hidden for as long as this
 * seat has no sheet to change.
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Entry} entry
 */
export function applyTotalButton(table, sheets, entry) {
  const totals = totalsOf(entry);
  if (!totals.length || table.role === "spectator") return null;
  const isUseless = () => !sheets.withShadowed.some((sheet) => sheets.mayUse(sheet));
  // One listener serves all the buttons, since cards come and go by the thousand.
  if (!watched.has(sheets))
    sheets.onChange(() => {
      const hidden = isUseless();
      for (const one of document.querySelectorAll(".apply-total")) one.toggleAttribute("hidden", hidden);
    });
  watched.add(sheets);
  const open = () => askWhereToApply(table, sheets, entry, totals);
  const element = button("Damage or heal", open, "small quiet apply-total", `Damage or heal by #${entry.seq}`);
  return Object.assign(element, { hidden: isUseless() });
}

/**
 * Lists the totals that this seat can see. A roll that succeeds or fails, or that is for initiative, is no amount.
 * @param {Entry} entry
 * @returns {Total[]}
 */
function totalsOf({ record, roll, check }) {
  /** @type {{total?: number, outcome?: string}} */
  const { total, outcome } = roll?.result ?? record.shown ?? {};
  if (check.status === "failed" || outcome || record.purpose === "Initiative") return [];
  const fields = describeMacro(roll)?.messages.flatMap(({ title, fields, text }) => [
    { name: [], value: title },
    ...fields,
    { name: [], value: text },
  ]);
  /** @type {Map<number, Total>} */
  const parts = new Map();
  for (const { name, value } of fields ?? [])
    for (const one of value) {
      if (one.kind !== "roll" || one.roll.onlyDraws || parts.has(one.roll.index)) continue;
      const { index, label, formula } = one.roll;
      const amount = roll?.result.detail?.totals?.[index];
      if (typeof amount === "number")
        parts.set(index, { total: amount, part: index, label: partsText(name) || label || formula });
    }
  return fields || total === undefined ? [...parts.values()] : [{ total, label: "" }];
}

/**
 * Lists what this seat may change: the combatants of a fight first, and then the other sheets.
 * @param {Table} table
 * @param {Sheets} sheets
 * @returns {Target[]}
 */
function targetsOf(table, sheets) {
  const fighting = [...combatantSheets(table, sheets, table.watchInitiative().current.order)];
  const isFighting = new Set(fighting.map(([, { sheet }]) => sheet));
  return [
    ...fighting.map(([combatant, { sheet, needsCopy }]) => ({
      name: combatant.name,
      sheet,
      isPublic: !sheet.private && !needsCopy,
      resolve: () => ownSheetOf(table, sheets, combatant),
    })),
    ...sheets.withShadowed
      .filter((sheet) => !isFighting.has(sheet))
      .map((sheet) => ({
        name: sheet.shadowed ? `${sheet.name} (played by ${sheets.ownerName(sheet)})` : sheet.name,
        sheet,
        isPublic: !sheet.private,
        resolve: async () => sheet,
      })),
  ].filter(({ sheet }) => sheets.mayUse(sheet));
}

/**
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Entry} entry
 * @param {Total[]} totals
 */
function askWhereToApply(table, sheets, { seq, record }, totals) {
  const choices = totals.map(({ total, label }, index) => [String(index), `${label}: ${total}`]);
  const which = setOptions(h("select"), choices);
  // An attack's macro has its damage after its roll to hit.
  const damage = totals.findIndex(({ label }) => /damage|dmg|heal/i.test(label));
  which.selectedIndex = damage < 0 ? totals.length - 1 : damage;
  const effects = Object.entries(EFFECTS).map(([text, times], index) => {
    const radio = h("input", { type: "radio", name: "effect", checked: index === 0 });
    return { times, radio, element: h("label", { class: "tick" }, radio, text) };
  });
  const read = () => {
    const [{ times }] = effects.filter(({ radio }) => radio.checked);
    return { ...totals[which.selectedIndex], times };
  };
  const rows = targetsOf(table, sheets).map((target) => new TargetRow(table, target));
  const warning = h("p", { class: "notice warn" });
  const update = () => {
    const { total, times } = read();
    for (const row of rows) row.preview(Math.trunc(Math.max(total, 0) * times));
    const isGivenAway = record.sealed && !record.shown && rows.some((row) => row.isTicked && row.target.isPublic);
    fill(warning, isGivenAway ? "This roll is hidden, but everyone will see how much a public sheet changes." : null);
  };
  const apply = async () => {
    const { part, times } = read();
    const ticked = rows.filter((row) => row.isTicked);
    if (!ticked.length) throw new Error("Tick whom it is for.");
    for (const row of ticked) await row.apply(sheets, { roll: seq, part, times });
    toast(`Applied to ${ticked.map(({ target }) => target.name).join(", ")}`);
  };
  const body = [
    totals.length > 1 && field("Which total", which, ""),
    h("div", { class: "row effects", role: "radiogroup", "aria-label": "Apply it as" }, effects.map(elementOf)),
    h("ul", { class: "plain lines targets" }, rows.map(elementOf)),
    warning,
  ];
  if (rows.length === 1) rows[0].isTicked = true;
  const title = `Apply ${totals.length > 1 ? "a total" : totals[0].total} from roll #${seq}`;
  confirm({ title, body, verb: "Apply" }, () => apply().finally(update)).addEventListener("change", update);
  update();
}

/** @param {{element: HTMLElement}} part */
function elementOf({ element }) {
  return element;
}

/** One sheet in the dialog, with what would become of it. */
class TargetRow {
  #box = h("input", { type: "checkbox" });
  #value = h("select");
  #outcome = h("span", { class: "amount" });
  #isDone = false;
  #table;

  /**
   * @param {Table} table
   * @param {Target} target
   */
  constructor(table, target) {
    const { name, sheet } = target;
    this.#table = table;
    this.target = target;
    this.#box.setAttribute("aria-label", name);
    this.#value.setAttribute("aria-label", `Value of ${name}`);
    this.#value.addEventListener("change", () => chooseHitPoints(table, sheet.name, this.#value.value));
    const words = h("span", { class: "grow" }, h("bdi", {}, name), " ", privateMark(sheet));
    this.element = h("li", {}, h("label", { class: "tick" }, this.#box, words, this.#outcome), this.#value);
  }

  get isTicked() {
    return this.#box.checked;
  }

  set isTicked(isTicked) {
    this.#box.checked = isTicked;
  }

  /** @param {number} by */
  preview(by) {
    const { sheet } = this.target;
    const counter = hitPointsOf(this.#table, sheet);
    const choices = this.isTicked ? counterChoices(sheet.values) : [];
    setOptions(this.#value, counter ? choices : [["", "Choose a value"], ...choices]).value = counter?.name ?? "";
    this.#value.hidden = !this.isTicked;
    if (this.#isDone || !counter) return fill(this.#outcome, this.#isDone && "Applied");
    const { now } = counter;
    const limit = limitOf(this.#table, counter, by) ?? now + by;
    const after = by > 0 ? Math.min(now + by, Math.max(limit, now)) : Math.max(now + by, Math.min(limit, now));
    fill(this.#outcome, this.isTicked ? `${now} → ${counterText({ ...counter, now: after })}` : counterText(counter));
  }

  /**
   * Makes the change. The row is then done, so that a second try after another row's failure does not repeat it.
   * @param {Sheets} sheets
   * @param {{roll: number, part?: number, times: number}} change
   */
  async apply(sheets, change) {
    try {
      if (!this.#value.value) throw new Error("Choose the value that should change.");
      const sheet = await this.target.resolve();
      await changeWithinBounds(this.#table, sheets, sheet, { ...change, value: this.#value.value });
    } catch (error) {
      throw new Error(`${this.target.name}: ${messageOf(error)}`, { cause: error });
    }
    this.#isDone = this.#box.disabled = true;
    this.isTicked = false;
  }
}
