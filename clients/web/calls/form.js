/** The GM's dialog for calling for a roll. What is typed outlasts a refusal, a closed dialog and a reload. */

import { randomHex } from "../../js/crypto.js";
import { button, field, form, messageOf, openDialog, setOptions, submitOnEnter, tick } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { isGame } from "../shared/labels.js";
import { formulaProblem } from "../table/formula-notices.js";
import { Opponents } from "./opponents.js";
import { diceNotation, suggestionsFor } from "./suggestions.js";

/** @import {Service, Table} from "../../js/rollbridge.js" */
/** @import {Sheets} from "../sheets/sheets.js" */
/** @typedef {Record<string, string | boolean>} Draft The value of each control, by its name. */

const MAX_RECENT = 6;
const MAX_FORMULA = 10_000;
// The notation of a call for plain dice at the table of a game.
const PLAIN_DICE = "roll20";
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

export class CallForm {
  #texts = {
    purpose: h("input", { required: true, maxlength: 500, autocomplete: "off", placeholder: "Stealth" }),
    formula: h("textarea", { required: true, maxlength: MAX_FORMULA, rows: 1, class: "code", ...AS_TYPED }),
    target: h("input", { maxlength: 100, placeholder: "None", ...AS_TYPED }),
    theirFormula: h("input", { maxlength: MAX_FORMULA, placeholder: "The same formula", ...AS_TYPED }),
  };
  #ticks = {
    sealed: h("input", { type: "checkbox" }),
    blind: h("input", { type: "checkbox" }),
    under: h("input", { type: "checkbox" }),
    plain: h("input", { type: "checkbox" }),
  };
  #rows = {
    sealed: tick("Seal the target", this.#ticks.sealed, "Players see neither it nor who passed."),
    blind: tick("Blind", this.#ticks.blind, "Players do not see their own dice."),
    under: tick("Lower is better", this.#ticks.under),
    plain: tick("Plain dice, such as 1d12", this.#ticks.plain),
    theirFormula: field("They roll", this.#texts.theirFormula),
  };
  #recent = h("div", { class: "row picks", role: "group", "aria-label": "Recent calls" });
  #traits = h("div", { class: "row fields traits" });
  #target = h("div", { class: "grow" });
  #targets = h("div", { class: "row picks", role: "group", "aria-label": "Usual targets" });
  #seats = h("div", { class: "row who" });
  #refusal = h("div");
  /** @type {Map<string, boolean>} Whether a seat is called, where the GM has said. */
  #called = new Map();
  /** @type {import("./suggestions.js").CallSuggestions | undefined} */
  #gameSuggestions;
  /** @type {{request: string, id: string} | undefined} The same call keeps its id, so that a resend makes no second. */
  #tried;
  #pickedPurpose = "";
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  #opponents;
  #element;
  #table;
  #service;
  #sheets;
  #onCalled;

  /**
   * @param {Table} table
   * @param {Service} service
   * @param {Sheets} sheets
   * @param {() => void} onCalled
   */
  constructor(table, service, sheets, onCalled) {
    this.#table = table;
    this.#service = service;
    this.#sheets = sheets;
    this.#onCalled = onCalled;
    this.#opponents = new Opponents(table);
    this.#element = this.#build();
    this.#take(loadForSeat(table, "call", {}));
  }

  open() {
    fill(this.#refusal);
    this.#opponents.update();
    this.#drawRecent();
    this.#drawSeats();
    this.#drawSuggestions();
    this.#dialog = openDialog("Call for a roll", this.#element);
    this.#dialog.classList.add("call-form");
    // On a phone, the keyboard would cover the suggestions.
    const first = matchMedia("(pointer: fine)").matches ? this.#texts.purpose : this.#dialog;
    first.focus();
    if (!this.#gameSuggestions) this.#loadSuggestions();
  }

  get #system() {
    return this.#ticks.plain.checked ? PLAIN_DICE : this.#table.system;
  }

  /** @returns {Draft} */
  get #draft() {
    return Object.fromEntries([
      ...Object.entries(this.#texts).map(([name, { value }]) => [name, value]),
      ...Object.entries(this.#ticks).map(([name, { checked }]) => [name, checked]),
    ]);
  }

  /** @returns {Draft[]} */
  get #recentCalls() {
    return loadForSeat(this.#table, "calls", []);
  }

  /** @param {Draft} draft */
  #take(draft) {
    for (const [name, control] of Object.entries(this.#texts)) control.value = String(draft[name] ?? "");
    for (const [name, control] of Object.entries(this.#ticks)) control.checked = draft[name] === true;
  }

  #build() {
    const [{ purpose, formula }, rows] = [this.#texts, this.#rows];
    const element = form(
      () => this.#send(),
      this.#recent,
      field("What it is for", purpose, ""),
      this.#traits,
      field("What to roll", formula, ""),
      h("fieldset", {}, h("legend", { class: "caption" }, "Who rolls"), this.#seats),
      h("div", { class: "row fields" }, field("Against", this.#opponents.select), this.#target, rows.theirFormula),
      this.#targets,
      h("div", { class: "stack ticks" }, rows.sealed, rows.blind, rows.under, rows.plain),
      this.#refusal,
      h(
        "div",
        { class: "row buttons" },
        button("Cancel", () => this.#dialog?.close(), ""),
        h("button", { class: "button primary" }, "Call"),
      ),
    );
    element.addEventListener("input", () => this.#changed());
    this.#ticks.plain.addEventListener("change", () => this.#drawSuggestions());
    submitOnEnter(formula);
    return element;
  }

  async #loadSuggestions() {
    // The form works without suggestions, so a failure is ignored. Opening it again tries again.
    this.#gameSuggestions = await suggestionsFor(this.#service, this.#table.system).catch(() => undefined);
    this.#drawSuggestions();
  }

  #changed() {
    const opponent = this.#opponents.chosen;
    this.#target.hidden = this.#targets.hidden = this.#rows.sealed.hidden = Boolean(opponent);
    this.#rows.theirFormula.hidden = !opponent?.seat;
    this.#rows.under.hidden = isGame(this.#system);
    this.#rows.plain.hidden = !isGame(this.#table.system);
    for (const pick of this.#targets.querySelectorAll("button"))
      pick.setAttribute("aria-pressed", String(pick.value === this.#texts.target.value.trim()));
    saveForSeat(this.#table, "call", this.#draft);
  }

  #drawRecent() {
    const picks = this.#recentCalls.map((draft) => {
      const onclick = () => {
        this.#take(draft);
        this.#drawSuggestions();
      };
      return h("button", { type: "button", title: String(draft.formula), onclick }, String(draft.purpose));
    });
    fill(this.#recent, picks.length > 0 && h("span", { class: "caption" }, "Again:"), picks);
  }

  #drawSeats() {
    const playing = this.#table.seats.filter(({ role }) => role !== "spectator");
    playing.sort((one, other) => Number(one.role === "gm") - Number(other.role === "gm"));
    const ticks = playing.map(({ seat, name, role }) => {
      const box = h("input", { type: "checkbox", value: seat, checked: this.#called.get(seat) ?? role === "player" });
      box.addEventListener("change", () => this.#called.set(seat, box.checked));
      return tick(name, box);
    });
    fill(this.#seats, ticks);
  }

  #drawSuggestions() {
    const { formula, purpose, target } = this.#texts;
    const suggestions = isGame(this.#system) ? this.#gameSuggestions : diceNotation(this.#system);
    const players = this.#table.seats.filter(({ role }) => role === "player").map(({ seat }) => seat);
    const sheets = this.#sheets.all.filter(({ owner }) => players.includes(owner));
    const traits = suggestions?.traits(Object.assign({}, ...sheets.map(({ values }) => values))) ?? {};
    const selects = Object.entries(this.#ticks.plain.checked ? {} : traits)
      .filter(([, names]) => names.length)
      .map(([title, names]) => ({
        title,
        select: setOptions(h("select"), [["", "–"], ...names.map((name) => [name, name])]),
      }));
    for (const { select } of selects)
      select.addEventListener("change", () => {
        const picks = Object.fromEntries(selects.map((one) => [one.title, one.select.value]));
        formula.value = suggestions?.write(picks) ?? "";
        if (select.value && ["", this.#pickedPurpose].includes(purpose.value))
          purpose.value = this.#pickedPurpose = picks.Resist ? formula.value : picks.Skill || select.value;
        this.#changed();
      });
    fill(
      this.#traits,
      selects.map(({ title, select }) => field(title, select)),
    );
    const targets = suggestions?.targets.map(([value, text]) => {
      const onclick = () => {
        target.value = target.value === value ? "" : value;
        this.#changed();
      };
      return h("button", { type: "button", value, onclick }, text);
    });
    fill(this.#targets, targets);
    const targetName = suggestions?.targetName ?? "Target";
    if (target.ariaLabel !== targetName) fill(this.#target, field(targetName, target, ""));
    formula.placeholder = suggestions?.example ?? "";
    this.#changed();
  }

  /** Reads the call from the form. It throws if something is missing. */
  #read() {
    const [{ purpose, formula, target, theirFormula }, ticks] = [this.#texts, this.#ticks];
    const [opponent, typed] = [this.#opponents.chosen, target.value.trim()];
    const seats = [...this.#seats.querySelectorAll("input")].filter((box) => box.checked).map(({ value }) => value);
    const sealed = ticks.sealed.checked && !opponent;
    if (!purpose.value.trim()) throw new Error("Say what the roll is for, such as Stealth.");
    if (!seats.some((seat) => seat !== opponent?.seat))
      throw new Error(`Under “Who rolls”, tick at least one seat${opponent?.seat ? " besides the opponent" : ""}.`);
    if (sealed && !typed) throw new Error(`There is nothing to seal. Fill in “${target.ariaLabel}”, or untick that.`);
    const opposed = opponent?.seat ? { ...opponent, formula: theirFormula.value.trim() || undefined } : opponent;
    return {
      purpose: purpose.value.trim(),
      formula: formula.value,
      seats,
      target: opposed ?? (/^[+-]?\d{1,15}$/.test(typed) ? Number(typed) : typed || undefined),
      sealed,
      blind: ticks.blind.checked,
      under: ticks.under.checked && !isGame(this.#system),
      system: ticks.plain.checked ? PLAIN_DICE : undefined,
    };
  }

  async #send() {
    const draft = this.#draft;
    fill(this.#refusal);
    try {
      const call = this.#read();
      const request = JSON.stringify(call);
      if (this.#tried?.request !== request) this.#tried = { request, id: randomHex() };
      await this.#table.call({ ...call, id: this.#tried.id });
    } catch (error) {
      if (!this.#dialog?.open) throw error;
      // The service does not say which of two formulas has the mistake, so its place is not marked.
      const hasTwo = this.#opponents.chosen?.seat && draft.theirFormula;
      fill(this.#refusal, formulaProblem(hasTwo ? messageOf(error) : error, String(draft.formula)));
      return this.#refusal.scrollIntoView({ block: "nearest" });
    }
    const others = this.#recentCalls.filter(({ purpose }) => purpose !== draft.purpose);
    saveForSeat(this.#table, "calls", [draft, ...others].slice(0, MAX_RECENT));
    this.#tried = undefined;
    this.#called.clear();
    this.#opponents.select.value = "";
    this.#take({});
    saveForSeat(this.#table, "call", null);
    this.#dialog?.close();
    this.#onCalled();
  }
}
