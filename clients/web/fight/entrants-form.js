/** The form in which a GM lists who joins a fight. One button then rolls for them all. */

import { partyEntrants } from "../../js/rollbridge.js";
import { button, field, form, setOptions } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { isGame } from "../shared/labels.js";
import { fightCopies } from "./combatant-sheets.js";

/** @import {Combatant, Entrant, Table} from "../../js/rollbridge.js" */
/** @import {Sheets} from "../sheets/sheets.js" */
/** @typedef {{character: string, name: string, count: string, bonus: string, hidden: boolean}} MonsterDraft */

const MAX_KINDS = 50;
const MAX_COUNT = 500;
const MAX_BONUS = 1000;
const BONUS_HINT = "A sheet’s bonus is its “init” or “dex_mod”, or the one from Roll20 or Foundry. Otherwise it is 0.";

export class EntrantsForm {
  #partyList = h("ul", { class: "plain party" });
  #monsterList = h("div", { class: "stack" });
  #add = button("Add a monster", () => this.#addMonster().focus(), "small");
  #submit = h("button", { class: "button primary" });
  /** @type {Map<string, ReturnType<typeof partyRow>>} */
  #party = new Map();
  /** @type {Set<MonsterRow>} */
  #monsters = new Set();
  #table;
  #sheets;
  #isLate;

  /**
   * @param {Table} table
   * @param {Sheets} sheets
   * @param {{isLate: boolean, done: () => void}} options Late arrivals join the fight that is under way.
   */
  constructor(table, sheets, { isLate, done }) {
    this.#table = table;
    this.#sheets = sheets;
    this.#isLate = isLate;
    this.element = form(
      () => this.#roll().then(done),
      h("h2", { tabindex: -1 }, isLate ? "Late arrivals" : "Start a fight"),
      h("fieldset", {}, h("legend", { class: "caption" }, "The party, and their bonuses"), this.#partyList),
      h("fieldset", {}, h("legend", { class: "caption" }, "Monsters"), this.#monsterList),
      h("div", {}, this.#add),
      !isGame(table.system) && h("p", { class: "hint" }, BONUS_HINT),
      h("div", { class: "row" }, this.#submit, isLate && button("Cancel", done, "")),
    );
    this.element.classList.add("card", "entrants");
    this.element.addEventListener("input", () => this.#keepDraft());
    fill(this.#submit, isLate ? "Roll and add them" : "Roll initiative");
    const drafts = loadForSeat(table, "monsters", /** @type {MonsterDraft[]} */ ([]));
    for (const draft of Array.isArray(drafts) && drafts.length ? drafts : [undefined]) this.#addMonster(draft);
    this.update();
  }

  get #order() {
    return this.#table.watchInitiative().current.order;
  }

  /** Brings the party and the list of sheets up to date, and keeps whatever is filled in. */
  update() {
    const { seats } = this.#table;
    const isFighting = (/** @type {Entrant} */ { seat, character }) =>
      this.#order.some((one) => one.seat === seat && one.character === character);
    const rows = new Map(
      partyEntrants(seats, this.#sheets.all)
        .filter((entrant) => !isFighting(entrant))
        .map((entrant) => {
          const key = JSON.stringify(entrant);
          const player = seats.find(({ seat }) => seat === entrant.seat)?.name ?? "";
          return [key, this.#party.get(key) ?? partyRow(entrant, player, !this.#isLate)];
        }),
    );
    if ([...rows.keys()].join() !== [...this.#party.keys()].join())
      fill(this.#partyList, ...[...rows.values()].map(({ element }) => element));
    this.#party = rows;
    this.#partyList.closest("fieldset")?.toggleAttribute("hidden", !rows.size);
    for (const monster of this.#monsters) monster.update();
  }

  /** @param {MonsterDraft} [draft] */
  #addMonster(draft) {
    const monster = new MonsterRow(this.#sheets, draft, () => {
      this.#monsters.delete(monster);
      monster.element.remove();
      this.#add.hidden = false;
      this.#add.focus();
      this.#keepDraft();
    });
    this.#monsterList.append(monster.element);
    this.#add.hidden = this.#monsters.add(monster).size >= MAX_KINDS;
    return monster;
  }

  #keepDraft() {
    const drafts = [...this.#monsters].map((monster) => monster.draft);
    saveForSeat(this.#table, "monsters", drafts.length ? drafts : null);
  }

  async #roll() {
    const party = [...this.#party.values()].flatMap((row) => row.read());
    const monsters = [...this.#monsters].flatMap((row) => row.read());
    if (!party.length && !monsters.length) throw new Error("Nobody would roll. Tick a character, or name a monster.");
    // Adding to no fight starts one. With `start`, a page that was behind would replace another GM's fight.
    await this.#table.rollInitiative([...party, ...numberedAfter(this.#order, monsters)], { start: false });
    saveForSeat(this.#table, "monsters", null);
  }
}

/**
 * Numbers late arrivals on from those of their name that are fighting. A visible one's number never counts hidden ones.
 * @param {Combatant[]} order
 * @param {Entrant[]} entrants
 * @returns {Entrant[]}
 */
function numberedAfter(order, entrants) {
  /** @type {{name: string, hidden?: boolean}[]} */
  const present = [...order];
  return entrants.flatMap((entrant) => {
    const { count = 1, hidden } = entrant;
    const kind = entrant.name ?? entrant.character ?? "";
    const numbers = present
      .filter((one) => (hidden || !one.hidden) && one.name.startsWith(kind))
      .map(({ name }) => /^(?: (\d+))?$/.exec(name.slice(kind.length)))
      .map((match) => (match ? Number(match[1] ?? 1) : 0));
    const last = Math.max(0, ...numbers);
    if (!last) return [entrant];
    const names = Array.from({ length: count }, (_, index) => `${kind} ${last + index + 1}`);
    const named = names.map((name) => ({ ...entrant, count: 1, name }));
    present.push(...named);
    return named;
  });
}

function bonusInput() {
  return h("input", { type: "number", min: -MAX_BONUS, max: MAX_BONUS });
}

/** @param {HTMLInputElement} input */
function bonusIn(input) {
  return input.value === "" ? undefined : input.valueAsNumber;
}

/**
 * @param {Entrant} entrant
 * @param {string} player
 * @param {boolean} checked
 */
function partyRow(entrant, player, checked) {
  const name = entrant.name ?? entrant.character ?? player;
  const box = h("input", { type: "checkbox", checked, "aria-label": name });
  const bonus = Object.assign(bonusInput(), { placeholder: entrant.character ? "Sheet’s" : "Bonus" });
  bonus.setAttribute("aria-label", `Bonus of ${name}`);
  const words = h("span", {}, h("bdi", {}, name), " ", name !== player && h("small", {}, h("bdi", {}, player)));
  return {
    element: h("li", {}, h("label", { class: "tick" }, box, words), bonus),
    read: () => (box.checked ? [{ ...entrant, bonus: bonusIn(bonus) }] : []),
  };
}

/** One kind of monster. A row with neither a sheet nor a name is passed over. */
class MonsterRow {
  #sheet = h("select");
  #name = h("input", { maxlength: 90, autocomplete: "off" });
  #count = h("input", { type: "number", min: 1, max: MAX_COUNT, placeholder: "1" });
  #bonus = bonusInput();
  #hidden = h("input", { type: "checkbox" });
  #character;
  #sheets;

  /**
   * @param {Sheets} sheets
   * @param {MonsterDraft | undefined} draft
   * @param {() => void} remove
   */
  constructor(sheets, draft, remove) {
    this.#sheets = sheets;
    this.#character = draft?.character ?? "";
    this.#name.value = draft?.name ?? "";
    this.#count.value = draft?.count ?? "";
    this.#bonus.value = draft?.bonus ?? "";
    this.#hidden.checked = Boolean(draft?.hidden);
    this.element = h(
      "div",
      { class: "monster", role: "group", "aria-label": "Monster" },
      field("Sheet", this.#sheet, "half"),
      field("Name", this.#name, "half"),
      field("How many", this.#count, ""),
      field("Bonus", this.#bonus, ""),
      h("label", { class: "tick" }, this.#hidden, "Hidden"),
      button("×", remove, "small quiet", "Remove this monster"),
    );
    this.#sheet.addEventListener("input", () => {
      this.#character = this.#sheet.value;
      if (this.#isPrivate && !this.#name.value.trim()) this.#hidden.checked = true;
      this.update();
    });
    this.update();
  }

  get #isPrivate() {
    return Boolean(this.#sheets.named(this.#character)?.private);
  }

  /** @returns {MonsterDraft} */
  get draft() {
    const [name, count, bonus] = [this.#name, this.#count, this.#bonus].map(({ value }) => value.trim());
    return { character: this.#character, name, count, bonus, hidden: this.#hidden.checked };
  }

  focus() {
    this.#sheet.focus();
  }

  update() {
    const copies = fightCopies(this.#sheets);
    const choices = this.#sheets.all
      .filter((sheet) => !copies.includes(sheet))
      .map((sheet) => [sheet.name, sheet.private ? `${sheet.name} (private)` : sheet.name]);
    if (this.#character && !this.#sheets.named(this.#character)) choices.push([this.#character, this.#character]);
    setOptions(this.#sheet, [["", "None"], ...choices]).value = this.#character;
    this.#name.placeholder = this.#isPrivate ? "Shown as" : this.#character;
    this.#bonus.placeholder = this.#character ? "Sheet’s" : "0";
  }

  /** @returns {Entrant[]} */
  read() {
    const { character, name, count, bonus, hidden } = this.draft;
    if (!character && !name) {
      if (count || bonus) throw new Error("A monster has no sheet and no name. Give it one, or remove it.");
      return [];
    }
    if (this.#isPrivate && !name && !hidden)
      throw new Error(`${character} is a private sheet. Type the name that the players should see, or tick Hidden.`);
    const who = { character: character || undefined, name: name || undefined };
    return [{ ...who, count: Number(count || 1), bonus: bonusIn(this.#bonus), hidden }];
  }
}
