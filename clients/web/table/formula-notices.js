/** Draws what is wrong with a formula or a macro: a mistake at its position, or a probable misread. */

import { messageOf, problem } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { valueLabel, withValueLabels } from "../shared/labels.js";

/** @import {Misread, RollbridgeError} from "../../js/rollbridge.js" */

// How many characters are shown on each side of a mistake.
const CONTEXT = 60;
// The service has no code of its own for a missing value, so a test holds this to its messages.
const MISSING_VALUE = /^No (?:value is named|value|[Ss]kill|Vice|relationship) "(?:selected\|)?([^"|]+(?:\|max)?)"/;
const NO_ONE_TOTAL = /^This macro has no one total (to show|for a target)/;

/**
 * Returns what to tell someone whose roll is for no character, if it was refused for want of a value from a sheet.
 * @param {unknown} error
 * @param {boolean} hasCharacters Whether there is a character to choose.
 */
export function characterAdvice(error, hasCharacters) {
  const [, name] = MISSING_VALUE.exec(messageOf(error)) ?? [];
  const advice = hasCharacters ? "Choose a character to roll for." : "Make one under Sheets, or type a number instead.";
  return name && `“${valueLabel(name)}” comes from a character’s sheet. ${advice}`;
}

/**
 * Returns what to tell someone whose macro was refused for having several totals.
 * @param {unknown} error
 */
export function oneTotalAdvice(error) {
  const [, what] = NO_ONE_TOTAL.exec(messageOf(error)) ?? [];
  const advice = what === "to show" ? "Untick “Show the total”" : "Empty “Target”";
  return what && `This macro has no one total ${what}. ${advice}, or make that roll by itself.`;
}

/**
 * Returns the index in a string of a position that is counted in code points.
 * @param {string} text
 * @param {number} position
 */
export function indexOfPosition(text, position) {
  return [...text].slice(0, position).join("").length;
}

/**
 * Draws the part of a text around a position, and marks the word there.
 * @param {string} text
 * @param {number} position
 */
function excerpt(text, position) {
  const index = indexOfPosition(text, position);
  const lines = text.slice(0, index).split("\n");
  const before = [...(lines.at(-1) ?? "")];
  const [, culprit, rest] = /^([\p{L}\p{N}]{1,60}|.)?(.*)/u.exec(text.slice(index)) ?? [];
  const after = [...rest];
  return h(
    "div",
    {},
    text.trim().includes("\n") && h("small", {}, `Line ${lines.length}: `),
    h(
      "code",
      { class: "excerpt" },
      before.length > CONTEXT && "…",
      before.slice(-CONTEXT).join(""),
      h("mark", {}, culprit ?? " "),
      after.slice(0, CONTEXT).join(""),
      after.length > CONTEXT && "…",
    ),
  );
}

/**
 * Draws an error, with its place in the text if it has one.
 * @param {unknown} error
 * @param {string} typed
 * @param {string} [advice] What to do next. It is shown in place of the error.
 */
export function formulaProblem(error, typed, advice) {
  const { position, formula = typed } = /** @type {RollbridgeError} */ (error);
  const message = withValueLabels(messageOf(error));
  if (advice) return h("p", { class: "notice warn", role: "alert" }, advice);
  if (position === undefined) return problem(message);
  return h("div", { class: "notice bad", role: "alert" }, excerpt(formula, position), h("p", {}, message));
}

/**
 * Asks whether to use the formula that was likely meant, or the one that was typed. It gives undefined once something
 * else takes the question's place in `container`.
 * @param {HTMLElement} container
 * @param {Misread} misread
 * @param {string} verb What will be done with the formula, such as "Roll".
 * @returns {Promise<"suggestion" | "typed" | undefined>}
 */
export function askAboutMisread(container, { formula, position, message, suggestion }, verb) {
  return new Promise((resolve) => {
    const choice = (/** @type {"suggestion" | "typed"} */ decision, /** @type {string} */ classes) => {
      const onclick = () => {
        resolve(decision);
        fill(container);
      };
      return { class: `button small ${classes}`, type: "button", onclick };
    };
    const likely = suggestion !== undefined && h("code", {}, suggestion);
    const isShort = Number(suggestion?.length) <= CONTEXT / 2;
    const notice = h(
      "div",
      { class: "notice warn stack misread", role: "alert" },
      excerpt(formula, position),
      h("p", {}, message),
      likely && !isShort && h("div", { class: "likely" }, likely),
      h(
        "div",
        { class: "row" },
        likely && h("button", choice("suggestion", "primary"), `${verb} `, isShort ? likely : "that"),
        h("button", choice("typed", ""), `${verb} as typed`),
      ),
    );
    fill(container, notice);
    notice.scrollIntoView({ block: "nearest" });
    const observer = new MutationObserver(() => {
      if (container.contains(notice)) return;
      observer.disconnect();
      resolve(undefined);
    });
    observer.observe(container, { childList: true });
  });
}
