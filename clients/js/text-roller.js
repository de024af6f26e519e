/**
 * Rolls any text that a person typed or pasted: a formula, a whole macro, a saved macro's `#name` or a repeat.
 *
 * A preview is the host's word. It picks the system and lists the queries, but it never replaces the user's own text,
 * and it never makes a roll less hidden.
 */

import { randomHex } from "./crypto.js";
import { RollbridgeError } from "./errors.js";
import { isMacroSystem, isPlainFormula, macroKey, splitRepeat } from "./macro-systems.js";
import { atLeast, visibilityOf } from "./request-match.js";

/** @import {Preview, Query, Rolled, RollOptions, TextOptions} from "./types.js" */
/** @typedef {{formula: string, options: RollOptions, times: number}} TextPlan */

const MAX_REPEATS = 100;
// Queries may lead to one another 32 deep, and one more preview finds that none is left.
const MAX_PREVIEWS = 34;

export class TextRoller {
  /** Whether the service turned out to be too old to know of macros. */
  #isOldService = false;
  #table;

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /**
   * @param {string} text
   * @param {TextOptions} options
   * @returns {Promise<Rolled[]>}
   */
  async roll(text, { ask, onMisread, strict = Boolean(onMisread), id = randomHex(), ...options }) {
    let plan = await this.#plan(text, options, ask);
    while (plan) {
      try {
        return await this.#rollPlan(plan, id, strict, []);
      } catch (error) {
        if (!(error instanceof RollbridgeError && error.misread && strict && onMisread)) throw error;
        const { message, position = 0, suggestion } = error;
        const decision = await onMisread({ formula: plan.formula, message, position, suggestion });
        if (decision === "typed") strict = false;
        else if (decision !== "suggestion" || suggestion === undefined) return [];
        else plan = await this.#planSuggestion(plan, suggestion, ask);
      }
    }
    return [];
  }

  /**
   * @param {TextPlan} plan
   * @param {string} suggestion
   * @param {TextOptions["ask"]} ask
   */
  async #planSuggestion({ formula, options, times }, suggestion, ask) {
    const visibility = atLeast(options.visibility, visibilityOf({ ...options, formula }));
    const plan = await this.#plan(suggestion, { ...options, visibility }, ask);
    return plan && { ...plan, times: Math.max(times, plan.times) };
  }

  /**
   * Works out what to roll, and asks the queries. It gives undefined if the user cancels.
   * @param {string} text
   * @param {RollOptions} options
   * @param {TextOptions["ask"]} ask
   * @returns {Promise<TextPlan | undefined>}
   */
  async #plan(text, options, ask) {
    const system = options.system ?? this.#table.system;
    if (isPlainFormula(text, system)) return { formula: text, options, times: 1 };
    /** @type {Map<string, string>} */
    const answers = new Map();
    for (let previews = 0; previews < MAX_PREVIEWS; previews++) {
      const data = answers.size ? { ...options.data, ...Object.fromEntries(answers) } : options.data;
      const answered = { ...options, data };
      const preview = await this.#preview(text, answered);
      if (!preview) return planOf(text, options, splitRepeat(text) !== undefined);
      const queries = queriesOf(preview);
      if (!ask || !queries.length) return planFromPreview(text, answered, preview);
      if (queries.some(({ prompt }) => answers.has(prompt))) break;
      const given = await ask(queries);
      if (!given) return undefined;
      queries.forEach((query, index) => answers.set(query.prompt, String(given[index] ?? query.default ?? "")));
    }
    throw new RollbridgeError("bad_formula", "This macro keeps asking questions. Give each query a prompt of its own.");
  }

  /**
   * Gives undefined if the service has no previews.
   * @param {string} text
   * @param {RollOptions} options
   */
  async #preview(text, { system, character, data }) {
    if (this.#isOldService) return undefined;
    try {
      return await this.#table.preview(text, { system, character, data });
    } catch (error) {
      if (!(error instanceof RollbridgeError)) throw error;
      if (error.position !== undefined) error.formula = await this.#textThatWasRead(text, system);
      // A missing sheet gets the same code as a missing route, so a second route tells them apart.
      if (error.code !== "not_found") throw error;
      this.#isOldService = (await this.#table.macros().catch(({ code }) => code)) === "not_found";
      if (this.#isOldService) return undefined;
      throw error;
    }
  }

  /**
   * Returns the text in which a preview's error has its position: a saved macro's, or a game's without its repeat.
   * @param {string} text
   * @param {string} [system]
   */
  async #textThatWasRead(text, system = this.#table.system) {
    const macros = text.trim().startsWith("#") ? await this.#table.macros().catch(() => []) : [];
    const saved = macros.find(({ name }) => isCallOf(text, name));
    const read = saved?.formula ?? text;
    const repeated = splitRepeat(read)?.formula;
    const isGame = !/^(roll20|foundry)/.test(saved?.system ?? system);
    return isGame && repeated && isPlainFormula(repeated, system) && !/(?<!\p{L})d[\d%f]/iu.test(repeated)
      ? repeated
      : read;
  }

  /**
   * Makes the plan's rolls that are not in `rolled` yet. Each has an id of its own, so none is ever made twice.
   * @param {TextPlan} plan
   * @param {string} id
   * @param {boolean} strict
   * @param {Rolled[]} rolled
   * @returns {Promise<Rolled[]>}
   */
  async #rollPlan(plan, id, strict, rolled) {
    const { formula, options, times } = plan;
    try {
      while (rolled.length < times) {
        const own = rolled.length ? `${id}.${rolled.length + 1}` : id;
        rolled.push(await this.#rollOnce(formula, { ...options, id: own }, strict && !rolled.length));
      }
      return rolled;
    } catch (error) {
      if (!(error instanceof RollbridgeError)) throw error;
      if (error.position !== undefined) error.formula = formula;
      if (rolled.length) error.rolled = [...rolled];
      if (error.code === "timeout")
        Object.assign(error, { id, resend: () => this.#rollPlan(plan, id, strict, rolled) });
      throw error;
    }
  }

  /**
   * @param {string} formula
   * @param {RollOptions} options
   * @param {boolean} strict
   */
  async #rollOnce(formula, options, strict) {
    if (!strict || this.#isOldService) return this.#table.roll(formula, options);
    try {
      return await this.#table.roll(formula, { ...options, strict });
    } catch (error) {
      if (!(error instanceof RollbridgeError && error.code === "bad_request" && /\bstrict\b/.test(error.message)))
        throw error;
      // The refusal stored nothing, and the roll goes out again with the same nonce.
      const rolled = await this.#table.roll(formula, options);
      this.#isOldService = true;
      return rolled;
    }
  }
}

/**
 * @param {string} text
 * @param {unknown} name A saved macro's name.
 */
function isCallOf(text, name) {
  return typeof name === "string" && text.trim().startsWith("#") && macroKey(text.trim().slice(1)) === macroKey(name);
}

/**
 * Returns a preview's queries, with text wherever there should be text.
 * @param {Preview} preview
 * @returns {Query[]}
 */
function queriesOf({ queries }) {
  return (Array.isArray(queries) ? queries : []).map((query) => ({
    prompt: String(query?.prompt),
    ...(typeof query?.default === "string" && { default: query.default }),
    ...(Array.isArray(query?.choices) && { choices: query.choices.map(String) }),
  }));
}

/**
 * @param {string} text
 * @param {RollOptions} options
 * @param {Preview} preview
 */
function planFromPreview(text, options, { system, visibility, macro, repeat }) {
  const chosen = { ...options, visibility: atLeast(options.visibility, visibility) };
  const isChosenHere = isMacroSystem(system) && !isMacroSystem(options.system);
  if (!macro || !isCallOf(text, macro.name))
    return planOf(text, isChosenHere ? { ...chosen, system } : chosen, repeat !== undefined);
  const saved = {
    system,
    visibility: atLeast(chosen.visibility, macro.visibility),
    character: macro.character ?? options.character,
    label: options.label || macro.label,
    purpose: options.purpose || macro.purpose,
    data: (macro.data || options.data) && { ...macro.data, ...options.data },
  };
  return planOf(String(macro.formula), { ...chosen, ...saved }, repeat !== undefined);
}

/**
 * @param {string} text
 * @param {RollOptions} options
 * @param {boolean} isRepeated Whether a leading `6x` means that many rolls, rather than one macro.
 * @returns {TextPlan}
 */
function planOf(text, options, isRepeated) {
  const { formula = text, times = 1 } = (isRepeated && splitRepeat(text)) || {};
  if (times > 1 && options.call !== undefined)
    throw new RollbridgeError("bad_formula", "A call takes one roll. Leave out the repeat.", { position: 0 });
  if (times >= 1 && times <= MAX_REPEATS) return { formula, options, times };
  const message = `A roll may be repeated 1 to ${MAX_REPEATS} times, as in 6x 4d6kh3.`;
  throw new RollbridgeError("bad_formula", message, { position: 0 });
}
