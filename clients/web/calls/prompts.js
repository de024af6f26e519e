/** Asks this seat for each roll that it has been called for. The prompts are in sight whichever view is showing. */

import { describeTarget } from "../../js/rollbridge.js";
import { codeOf, field, setOptions, submitOnEnter, tick, toast } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { Drafts } from "../shared/drafts.js";
import { characterAdvice } from "../table/formula-notices.js";
import { RollSender } from "../table/roll-sender.js";
import { mostHidden, verbOf, visibilitySelect } from "../table/visibilities.js";
import { formulaToSend, InspirationChoices } from "./inspirations.js";

/** @import {CallStatus, Table} from "../../js/rollbridge.js" */
/**
 * @typedef {object} PromptContext
 * @property {Table} table
 * @property {import("../sheets/sheets.js").Sheets} sheets
 * @property {import("../table/roll-box.js").RollBox} box
 * @property {() => void} onRolled
 */

const MAX_FORMULA = 10_000;
const TITLE_MARK = "● Your roll · ";

export class Prompts {
  /** @type {Map<number, Prompt>} By the seq of the call. */
  #shown = new Map();
  #context;

  /** @param {PromptContext} context */
  constructor(context) {
    const { table, sheets, box } = (this.#context = context);
    table.watchCalls().on("change", () => this.#draw());
    table.on("state", () => this.#draw());
    table.on("entry", () => table.ended && this.#draw());
    box.character.onChange(() => this.#draw());
    sheets.onChange(() => this.#draw());
    // On a phone the prompts lie over the end of the page, which must still scroll into sight.
    new ResizeObserver(([{ target }]) => {
      document.documentElement.style.setProperty("--prompts-height", `${target.clientHeight}px`);
    }).observe(byId("prompts"));
    this.#draw();
  }

  #draw() {
    const { table, sheets } = this.#context;
    const mayAnswer = sheets.isWritable && table.state !== "diverged";
    const waiting = mayAnswer ? table.watchCalls().open.filter(({ waitingForYou }) => waitingForYou) : [];
    for (const [seq, prompt] of this.#shown) {
      if (waiting.some((call) => call.seq === seq)) continue;
      prompt.element.remove();
      if (mayAnswer) prompt.forgetDraft();
      this.#shown.delete(seq);
    }
    for (const call of waiting) {
      const prompt = this.#shown.get(call.seq) ?? new Prompt(this.#context, call);
      this.#shown.set(call.seq, prompt);
      prompt.draw(call);
      if (!prompt.element.isConnected) byId("prompts").append(prompt.element);
    }
    document.title = (waiting.length ? TITLE_MARK : "") + document.title.replace(TITLE_MARK, "");
  }
}

class Prompt {
  element = h("form", { class: "prompt" });
  #terms = h("p", { class: "terms" });
  #submit = h("button", { class: "button primary send" });
  #opener = h("button", { class: "button quiet small", type: "button", "aria-expanded": "false" }, "Change");
  #formula = h("textarea", {
    class: "code",
    rows: 1,
    required: true,
    maxlength: MAX_FORMULA,
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  #characterSelect = h("select");
  #characterField = field("Roll for", this.#characterSelect);
  #visibilitySelect = visibilitySelect();
  #show = h("input", { type: "checkbox" });
  #showRow = tick("Show the total", this.#show);
  #inspirations = new InspirationChoices((formula) => {
    this.#formula.value = formula;
    this.#formulaChanged();
  });
  #changes = h("div", { class: "row fields changes", hidden: true });
  #notices = h("div", { class: "notices" });
  /** @type {{character?: string, visibility?: string}} What the user has chosen here. */
  #chosen = {};
  /** @type {Drafts<string>} */
  #drafts;
  #asked;
  #sender;
  #call;
  #context;

  /**
   * @param {PromptContext} context
   * @param {CallStatus} call
   */
  constructor(context, call) {
    const { table } = (this.#context = context);
    const { seq, record, seats } = (this.#call = call);
    this.#asked = seats.find(({ seat }) => seat === table.seat)?.formula ?? "";
    this.#drafts = new Drafts(table, "answer");
    this.#formula.value = this.#drafts.get(record.hash) ?? this.#asked;
    this.#sender = new RollSender(table, this.#submit, (formula, rest) => table.answer(seq, { ...rest, formula }));
    const caller = table.seats.find(({ seat }) => seat === record.seat)?.name ?? "The GM";
    const seenBy = !record.blind && field("Who sees it", this.#visibilitySelect);
    const formula = field("What you roll", this.#formula, "whole");
    fill(this.#changes, this.#inspirations.element, formula, this.#characterField, seenBy);
    fill(
      this.element,
      h("p", { class: "ask" }, h("small", {}, h("bdi", {}, caller), " calls for "), h("bdi", {}, record.purpose)),
      this.#terms,
      this.#submit,
      this.#opener,
      this.#changes,
      this.#showRow,
      this.#notices,
    );
    this.element.setAttribute("aria-label", `Call for ${record.purpose}`);
    this.#listen();
  }

  forgetDraft() {
    this.#drafts.remove(this.#call.record.hash);
  }

  /** @param {CallStatus} [call] */
  draw(call = this.#call) {
    this.#call = call;
    const [names, character, visibility] = [this.#context.box.character.usable, this.#character, this.#visibility];
    const isOpponent = Object(call.target).seat === this.#context.table.seat;
    const target = !isOpponent && describeTarget(call);
    setOptions(this.#characterSelect, [["", "No character"], ...names.map((name) => [name, name])]);
    this.#characterSelect.value = character ?? "";
    this.#characterField.hidden = !names.length;
    this.#visibilitySelect.value = visibility;
    this.#inspirations.draw(this.#draft);
    this.#drawShowRow();
    const terms = [
      h("code", {}, this.#formula.value),
      this.#formula.value === this.#asked ? "" : " (changed)",
      target ? ` against ${target}` : "",
      character ? `, for ${character}` : "",
    ];
    // A screen reader says the prompt again whenever it is set.
    const text = terms.map((term) => (typeof term === "string" ? term : term.textContent)).join("");
    if (this.#terms.textContent !== text) fill(this.#terms, terms);
    if (this.#submit.textContent !== verbOf(visibility)) fill(this.#submit, verbOf(visibility));
  }

  /** Offers to show a hidden answer's total. An opposed call has that in sight, since it tells the others who won. */
  #drawShowRow() {
    const visibility = this.#visibility;
    const mayShow = visibility === "gm" || (visibility === "blind" && this.#context.table.role === "gm");
    if (!mayShow) this.#show.checked = false;
    const isOpposed = typeof this.#call.target === "object";
    this.#showRow.hidden = !mayShow || !(isOpposed || this.#show.checked || !this.#changes.hidden);
  }

  /** @returns {import("./inspirations.js").DraftAnswer} */
  get #draft() {
    const { table, sheets, box } = this.#context;
    const builder = this.#call.record.system === table.system ? box.pending.builder : undefined;
    return { call: this.#call, formula: this.#formula.value, sheet: sheets.named(this.#character), builder };
  }

  /** The character to roll for. A borrowed one is only for the text that is in the roll box. */
  get #character() {
    const { box, table } = this.#context;
    const { usable, name, isBorrowed } = box.character;
    const usual = table.role === "gm" ? !isBorrowed && name : (name ?? (usable.length === 1 && usable[0]));
    const character = this.#chosen.character ?? usual;
    return character && usable.includes(character) ? character : undefined;
  }

  get #visibility() {
    if (this.#call.record.blind) return "blind";
    return mostHidden(this.#chosen.visibility ?? (this.#context.sheets.named(this.#character)?.private ? "gm" : ""));
  }

  #listen() {
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#answer();
    });
    this.#opener.addEventListener("click", () => this.#showChanges(Boolean(this.#changes.hidden)));
    submitOnEnter(this.#formula);
    this.#formula.addEventListener("invalid", () => this.#showChanges(true));
    this.#formula.addEventListener("input", () => this.#formulaChanged());
    this.#characterSelect.addEventListener("change", () => {
      // A choice to roll one character in the open says nothing about another.
      const { visibility } = this.#chosen;
      this.#chosen = { character: this.#characterSelect.value, ...(visibility !== "public" && { visibility }) };
      fill(this.#notices);
      this.draw();
    });
    this.#visibilitySelect.addEventListener("change", () => {
      this.#chosen.visibility = this.#visibilitySelect.value;
      this.draw();
    });
  }

  #formulaChanged() {
    this.#drafts.put(this.#call.record.hash, this.#formula.value);
    this.draw();
  }

  /** @param {boolean} isOpen */
  #showChanges(isOpen) {
    this.#changes.hidden = !isOpen;
    this.#opener.setAttribute("aria-expanded", String(isOpen));
    this.draw();
  }

  async #answer() {
    const { sheets, box, onRolled } = this.#context;
    // Just after a reload, the character is not known yet.
    if (!sheets.loaded) await sheets.refresh();
    const [formula, character, visibility] = [formulaToSend(this.#draft), this.#character, this.#visibility];
    const { sheet, builder } = this.#draft;
    const input = {
      formula,
      character,
      visibility: visibility === "public" && !this.#chosen.visibility ? undefined : visibility,
      show: this.#show.checked ? /** @type {const} */ ("total") : undefined,
      data: sheet && builder?.read(formula, sheet.values).blanks,
    };
    const advise = (/** @type {unknown} */ error) =>
      character ? undefined : characterAdvice(error, box.character.usable.length > 0);
    const { rolled, error } = await this.#sender.send(input, this.#notices, advise);
    if (rolled) onRolled();
    // The prompt may have gone, as when the call was closed just then.
    if (error && !this.element.isConnected) toast(error.message);
    if (codeOf(error) !== "bad_formula") return;
    this.#showChanges(true);
    this.#notices.scrollIntoView({ block: "nearest" });
    if (advise(error) && !this.#characterField.hidden) this.#characterSelect.focus();
  }
}
