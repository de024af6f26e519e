/** Builds the DOM elements of dice. */

import { naturalOf } from "../js/rollbridge.js";
import { el } from "./elements.js";

/** @typedef {import("../js/rollbridge.js").DiceGroup["dice"][number]} ShownDie */

const MAX_DICE = 60;

/**
 * @param {{name: string, dice: ShownDie[]}} group
 * @param {boolean} isNamed
 */
export function drawGroup({ name, dice }, isNamed) {
  const rest = dice.length - MAX_DICE;
  const row = el("span.dice", dice.slice(0, MAX_DICE).map(drawDie), rest > 0 && el("span.note", `+${rest} more`));
  return el("div.group", isNamed && el("span.name", name), row);
}

/** @param {ShownDie} die */
export function drawDie(die) {
  const { shown, sides, marks, kind, value } = die;
  const natural = naturalOf(die);
  const counts = !kind && value !== undefined && `counts ${value}`;
  const title = [kind ?? `d${sides}`, ...marks, counts, natural && `a natural ${natural}`].filter(Boolean).join(", ");
  const element = Object.assign(el("span.die", shown), { title });
  Object.assign(element.dataset, { marks: marks.join(" "), shape: kind ?? sides }, natural && { natural });
  return element;
}
