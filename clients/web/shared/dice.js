/** Draws dice. Each mark shows as a shape or a sign as well as a colour, and is part of the die's accessible name. */

import { naturalOf } from "../../js/verdicts.js";
import { fill, h, svg } from "./dom.js";

/** @typedef {{sides: number, face: number, term?: number, value?: number, marks?: string[]}} Die */
/** @typedef {{dice: Die[], detail?: Record<string, any>}} DiceResult */
/**
 * The SVG paths of a die's outline and inner edges, and the vertical position of its number.
 * @typedef {{body: string, edges?: string, y: number}} Shape
 */

const MAX_SHOWN = 40;
const SQUARE = "M9 4h22a5 5 0 0 1 5 5v22a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5V9a5 5 0 0 1 5-5z";
const DISC = "M20 3a17 17 0 1 0 0 34 17 17 0 0 0 0-34z";

/** @type {Record<string, Shape>} */
const SHAPES = {
  4: { body: "M20 2 39 35H1z", y: 24 },
  6: { body: SQUARE, y: 20 },
  8: { body: "M20 1 39 20 20 39 1 20z", edges: "M20 1 7 26h26z", y: 19.5 },
  10: { body: "M20 1 38 17v8L20 39 2 25v-8z", edges: "M20 1 8 25l12 7 12-7zM2 25h6m24 0h6M20 32v7", y: 20.5 },
  12: {
    body: "M20 1.5 31 5l7 9.5v11L31 35l-11 3.5L9 35l-7-9.5v-11L9 5z",
    edges: "M20 6.5 33 16l-5 15H12L7 16zm0 0v-5M33 16l5-1.5M28 31l3 4M12 31l-3 4M7 16l-5-1.5",
    y: 20.5,
  },
  20: {
    body: "M20 1 37 10.5v19L20 39 3 29.5v-19z",
    edges: "M20 6 34 29H6zm0 0V1M3 10.5 20 6l17 4.5L34 29 20 39 6 29z",
    y: 21,
  },
  100: { body: "M13 3h14l10 10v14L27 37H13L3 27V13z", y: 20 },
  fate: { body: SQUARE, y: 20 },
  coin: { body: DISC, edges: "M20 6.5a13.5 13.5 0 1 0 0 27 13.5 13.5 0 0 0 0-27z", y: 20 },
  other: { body: "M20 2 38 15 31 37H9L2 15z", y: 21.5 },
};

/** The signs in a die's corner. Dropped, taint and matched dice are told apart by the stylesheet. */
const SIGNS = new Map([
  ["rerolled", "↻"],
  ["critical", "★"],
  ["fumble", "▼"],
  ["success", "✓"],
  ["failure", "✕"],
  ["exploded", "!"],
]);

/** A natural high or low looks like a die with this mark. */
export const NATURAL_MARKS = { high: "critical", low: "fumble" };

/**
 * Draws a result's dice in the order rolled, grouped by term. If there are more than `maxShown`, a button shows the
 * rest.
 * @param {DiceResult} result
 * @param {number} [maxShown]
 * @returns {HTMLElement}
 */
export function drawDice(result, maxShown = MAX_SHOWN) {
  const container = h("div", { class: result.detail?.stake ? "dice opposed" : "dice" });
  const draw = (/** @type {Die[]} */ dice) =>
    dice.map((die, index) => {
      const drawn = drawDie(die, kindOf(die, result));
      drawn.classList.toggle("last", index + 1 < dice.length && (die.term ?? 0) !== (dice[index + 1].term ?? 0));
      return drawn;
    });
  const rest = result.dice.length - maxShown;
  const more = rest > 0 && h("button", { class: "more", type: "button" }, `+${rest.toLocaleString()} more`);
  if (more) more.addEventListener("click", () => fill(container, draw(result.dice)));
  fill(container, draw(result.dice.slice(0, maxShown)), more);
  return container;
}

/**
 * Draws one die.
 * @param {Die} die
 * @param {"fate" | "coin"} [kind]
 */
export function drawDie(die, kind) {
  const marks = die.marks ?? [];
  const shape = /** @type {Shape} */ (SHAPES[kind ?? die.sides] ?? SHAPES.other);
  const shown = kind === "fate" ? ["−", "", "+"][die.face - 1] : kind === "coin" ? "TH"[die.face - 1] : `${die.face}`;
  const name = nameOf(die, kind);
  const natural = naturalOf(die);
  const looks = [...marks, natural && NATURAL_MARKS[natural]];
  const signs = [...SIGNS].filter(([mark]) => looks.includes(mark)).map(([, sign]) => sign);
  const looksAsData = { "data-marks": marks.join(" "), "data-natural": natural };
  const counted =
    !kind && die.value && die.value !== (marks.includes("failure") ? -1 : marks.includes("success") ? 1 : 0);
  const digits = shown?.length ?? 0;
  return h(
    "span",
    { class: "die", role: "img", "aria-label": name, title: name, ...looksAsData },
    svg(
      "svg",
      { viewBox: "0 0 40 40", "aria-hidden": "true" },
      svg("path", { class: "body", d: shape.body }),
      shape.edges && svg("path", { class: "edges", d: shape.edges }),
      svg(
        "text",
        { x: 20, y: shape.y, dy: ".35em", "font-size": kind === "fate" ? 26 : Math.min(16, 42 / digits) },
        shown,
      ),
      (marks.includes("dropped") || marks.includes("rerolled")) && svg("path", { class: "strike", d: "M5 35 35 5" }),
    ),
    signs.length > 0 && h("span", { class: "sign" }, signs.join("")),
    Boolean(counted) && h("span", { class: "counted" }, `=${die.value}`),
  );
}

/**
 * @param {Die} die
 * @param {DiceResult} result
 * @returns {"fate" | "coin" | undefined}
 */
function kindOf(die, { detail }) {
  if (detail?.fate?.includes(die.term ?? 0)) return "fate";
  return detail?.coins?.includes(die.term ?? 0) ? "coin" : undefined;
}

/**
 * @param {Die} die
 * @param {"fate" | "coin"} [kind]
 */
function nameOf({ sides, face, value, marks = [] }, kind) {
  const words =
    kind === "fate"
      ? [`Fate die: ${["minus", "blank", "plus"][face - 1]}`]
      : kind === "coin"
        ? [`coin: ${face === 2 ? "heads" : "tails"}`]
        : [`d${sides}: ${face}`, ...(value === undefined ? [] : [`counts ${value}`])];
  return [...words, ...marks].join(", ");
}
