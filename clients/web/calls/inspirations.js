/** Lets a player of Middens and Morals spend Inspirations on the answer to a call. */

import { h, refill } from "../shared/dom.js";
import { spendChoices } from "../sheets/free-inspirations.js";
import { inspirationChoice } from "../sheets/middens.js";

/** @import {CallStatus, Sheet} from "../../js/rollbridge.js" */
/** @import {Builder, Click} from "../sheets/builders/builder.js" */
/** @typedef {{call: CallStatus, formula: string, sheet?: Sheet, builder?: Builder}} DraftAnswer */

// A formula with Inspirations must have a DC, but the call's own is the one that judges the answer.
const STAND_IN_DC = "18";
const STAND_IN_HINT = `Your roll will say “vs ${STAND_IN_DC}” as a stand-in. The GM’s sealed Difficulty decides.`;

/**
 * Reads the options of an answer's formula. An answer in another game has none.
 * @param {DraftAnswer} answer
 * @returns {Record<string, string>}
 */
function optionsOf({ call, formula, sheet, builder }) {
  return (call.record.system === "middens" && builder?.read(formula, sheet?.values ?? {}).options) || {};
}

/** @param {DraftAnswer} answer */
function needsStandIn(answer) {
  const { dc, inspire, free, ease } = optionsOf(answer);
  return Boolean(answer.call.record.sealed && !dc && (inspire || free || ease));
}

/**
 * @param {DraftAnswer} answer
 * @param {Click} click
 */
function formulaAfter({ formula, sheet, builder }, click) {
  return builder?.write(formula, sheet?.values ?? {}, click, {}) ?? formula;
}

/**
 * Returns an answer's formula, with a DC if its Inspirations need one and the call's is sealed.
 * @param {DraftAnswer} answer
 */
export function formulaToSend(answer) {
  return needsStandIn(answer) ? formulaAfter(answer, { option: "dc", value: STAND_IN_DC }) : answer.formula;
}

/** The same choices as the sheet has, for a prompt. */
export class InspirationChoices {
  element = h("div", { class: "row fields whole inspirations", hidden: true });
  #drawn = "";
  #onFormula;

  /** @param {(formula: string) => void} onFormula It gets the formula as a choice has changed it. */
  constructor(onFormula) {
    this.#onFormula = onFormula;
  }

  /** @param {DraftAnswer} answer */
  draw(answer) {
    const { call, formula, sheet, builder } = answer;
    const options = optionsOf(answer);
    const hasDifficulty = call.record.system === "middens" && Boolean(call.record.sealed || options.dc);
    this.element.hidden = !sheet || !builder || !hasDifficulty;
    // Drawing a select again would close its list.
    const drawn = JSON.stringify([formula, sheet?.seq]);
    if (!sheet || this.element.hidden || drawn === this.#drawn) return;
    this.#drawn = drawn;
    const picker = { options, click: (/** @type {Click} */ click) => this.#onFormula(formulaAfter(answer, click)) };
    refill(
      this.element,
      inspirationChoice(sheet, picker),
      spendChoices(sheet.values, picker),
      needsStandIn(answer) && h("small", { class: "whole" }, STAND_IN_HINT),
    );
  }
}
