/** Shows the odds of the formula as it is typed. Asking for odds uses no seed. */

import { isMacroSystem, isPlainFormula } from "../../js/rollbridge.js";
import { barChart } from "../shared/chart.js";
import { codeOf, messageOf } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { withValueLabels } from "../shared/labels.js";

/** @import {Odds, Preview, Service, Table, Visibility} from "../../js/rollbridge.js" */
/** @import {Advise} from "./roll-sender.js" */
/** @typedef {Parameters<Service["odds"]>[0] & {values?: object}} OddsRequest `values` are the character's. */

const PAUSE_MS = 300;
const MAX_BARS = 48;
const OWN_VALUE = /@\{[^{}|]*\}/g;
const MACRO_HINT = "A macro has no odds here. Enter rolls it, and Shift+Enter adds a line.";
/** The outcomes in the order in which they are shown, each with its tone. */
const OUTCOMES = new Map([
  ["success", "good"],
  ["resisted", "good"],
  ["tainted", "warn"],
  ["failure", "plain"],
  ["succumbed", "bad"],
  ["dissolute", "bad"],
  ["botch", "bad"],
  ["void", "bad"],
]);

export class OddsLine {
  element = h("div", { class: "odds", role: "group", "aria-label": "Odds" });
  /** @type {Visibility | undefined} How hidden the service says that the text makes its roll, once it has said. */
  visibility;
  /** Whether the service says that the text reads a private sheet. */
  isPrivate = false;
  #asked = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #service;
  #table;
  #onAnswer;

  /**
   * @param {Service} service
   * @param {Table} table
   * @param {() => void} onAnswer
   */
  constructor(service, table, onAnswer) {
    this.#onAnswer = onAnswer;
    this.#table = table;
    this.#service = service;
  }

  /**
   * @param {OddsRequest} request
   * @param {Advise} advise
   */
  ask(request, advise) {
    const key = JSON.stringify(request);
    if (key === this.#asked) return;
    this.#asked = key;
    this.visibility = undefined;
    this.isPrivate = false;
    clearTimeout(this.#timer);
    if (!request.formula.trim()) return this.#show(h("small", {}, "The odds show here as you type."));
    this.element.setAttribute("aria-busy", "true");
    this.#timer = setTimeout(async () => {
      const { content, preview } = await this.#answer(request, advise);
      // A slow answer must not be taken for the odds of a later formula.
      if (key !== this.#asked) return;
      this.visibility = preview?.visibility;
      this.isPrivate = Boolean(preview?.private);
      this.#show(content);
      this.#onAnswer();
    }, PAUSE_MS);
  }

  /**
   * @param {OddsRequest} request
   * @param {Advise} advise
   */
  async #answer({ formula, system, character, data, values }, advise) {
    /** @type {Preview | undefined} */
    let preview;
    if (!isPlainFormula(formula, system)) {
      // The notation alone would refuse a macro, or give the odds of only its first formula.
      preview = await this.#table.preview(formula, { system, character, data }).catch(() => undefined);
      const isFormula = preview
        ? !isMacroSystem(preview.system) && !preview.macro
        : isPlainFormula(formula.replace(OWN_VALUE, "1"), system);
      if (!isFormula) return { content: h("small", {}, MACRO_HINT), preview };
      formula = preview?.formula ?? formula;
    }
    const odds = this.#service.odds({ system, formula, character, data: (values ?? data) && { ...values, ...data } });
    return { content: await odds.then(draw, (error) => drawError(error, advise)), preview };
  }

  /** @param {import("../shared/dom.js").Child} content */
  #show(content) {
    this.element.removeAttribute("aria-busy");
    fill(this.element, content);
  }
}

/**
 * Draws an error as a quiet hint, because a formula that is still being typed is often invalid.
 * @param {unknown} error
 * @param {Advise} advise
 */
function drawError(error, advise) {
  if (codeOf(error) !== "bad_formula") return h("small", {}, "No odds just now. You can still roll.");
  return h("small", {}, advise(error) ?? withValueLabels(messageOf(error)));
}

/**
 * Formats a chance. It never rounds a possible outcome to 0%, or an uncertain one to 100%.
 * @param {number} chance
 */
function percent(chance) {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  if (chance > 0.999 && chance < 1) return ">99.9%";
  return `${Number((chance * 100).toFixed(1))}%`;
}

/** @param {Odds} odds */
function draw({ exact, outcomes = {}, mean, totals = {}, inspirations = {}, margin = 0 }) {
  const order = [...OUTCOMES.keys()];
  const chances = Object.entries(outcomes)
    .filter(([, chance]) => chance > 0)
    .sort(([one], [other]) => order.indexOf(one) - order.indexOf(other));
  const points = Object.entries(totals)
    .map(([total, chance]) => [Number(total), chance])
    .sort(([one], [other]) => one - other);
  const hasOutcomes = chances.some(([outcome]) => outcome !== "void");
  const figure = (/** @type {string} */ name, /** @type {string} */ value, tone = "") =>
    h("span", { class: `figure ${tone}` }, h("strong", {}, value), " ", name);
  const byInspirations = Object.entries(inspirations).map(([count, chance]) => `${count}: ${percent(chance)}`);
  return [
    h(
      "div",
      { class: "figures" },
      chances.map(([outcome, chance]) => figure(outcome, percent(chance), OUTCOMES.get(outcome))),
      mean !== undefined && !("botch" in outcomes) && figure("on average", String(Number(mean.toFixed(2)))),
      !hasOutcomes && exact && points.length > 1 && h("small", {}, `${points[0][0]} to ${points.at(-1)?.[0]}`),
      !exact && h("small", {}, `Estimated: each chance ±${percent(margin)}`),
      byInspirations.length > 1 &&
        h("small", { class: "wagers" }, `Success by Inspirations · ${byInspirations.join(" · ")}`),
    ),
    "botch" in outcomes || points.length < 2 ? hasOutcomes && outcomeBar(chances) : distribution(points),
  ];
}

/** @param {[string, number][]} chances */
function outcomeBar(chances) {
  const parts = chances.map(([outcome, chance]) => {
    const part = h("span", { class: OUTCOMES.get(outcome) });
    part.style.flexGrow = String(chance * 1000);
    return part;
  });
  return h("div", { class: "shares", "aria-hidden": "true" }, parts);
}

/** @param {number[][]} points Totals in order, each with its chance. */
function distribution(points) {
  // Exploding dice have an endless tail of unlikely totals. It is cut off, or the rest would fit in one bar.
  const tallest = points.reduce((most, [, chance]) => Math.max(most, chance), 0);
  const seen = points.filter(([, chance]) => chance >= tallest / 500);
  const [low, high] = [seen[0][0], seen[seen.length - 1][0]];
  const width = Math.ceil((high - low + 1) / MAX_BARS);
  const chances = Array.from({ length: Math.floor((high - low) / width) + 1 }, () => 0);
  for (const [total, chance] of seen) chances[Math.floor((total - low) / width)] += chance;
  const bars = chances.map((height, index) => {
    const from = low + index * width;
    return { label: "", height, title: `${from}${width > 1 ? ` to ${from + width - 1}` : ""}: ${percent(height)}` };
  });
  return barChart(bars, `The chance of each total from ${low} to ${high}`);
}
