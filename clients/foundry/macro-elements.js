/** Builds the DOM elements of a macro's card: its titles, rows, text, drawn rows and buttons. */

import { loneRoll, naturalOf } from "../js/rollbridge.js";
import { drawGroup } from "./dice-elements.js";
import { el } from "./elements.js";
import * as foundryApi from "./foundry-api.js";
import { rollTyped } from "./roll.js";

/** @import {CardDraw, CardMessage, CardPart, CardRoll, MacroCard, Visibility} from "../js/rollbridge.js" */
/**
 * @typedef {object} Context
 * @property {string} roller The name that goes before an emote.
 * @property {Visibility} [visibility] That of a hidden roll. Its buttons roll as hidden as it was.
 */

/**
 * @param {MacroCard} card
 * @param {Context} context
 */
export function drawMacro({ messages, isCut }, context) {
  return el(
    "div.macro",
    messages.flatMap((message) => drawMessage(message, context)),
    isCut && el("div.note", "The rest is on the table's page."),
  );
}

/**
 * @param {CardMessage} message
 * @param {Context} context
 */
function drawMessage(message, context) {
  const { title, fields, text, emote } = message;
  const draw = (/** @type {CardPart[]} */ parts) => drawParts(parts, context);
  const roll = loneRoll(message);
  if (roll) {
    const name = roll.label || (roll.onlyDraws ? roll.draws[0].table : roll.formula);
    return [el("div.field", el("span.key", name), el("div.text", drawRoll(roll, context)))];
  }
  return [
    title.length > 0 && el("div.heading", draw(title)),
    ...fields.map(({ name, value }) =>
      name.length && value.length
        ? el("div.field", el("span.key", draw(name)), el("div.text", draw(value)))
        : el("div.text", draw([...name, ...value])),
    ),
    text.length > 0 && el("div.text", emote ? el("em", `${context.roller} `, draw(text)) : draw(text)),
  ];
}

/**
 * @param {CardPart[]} parts
 * @param {Context} context
 * @returns {HTMLElement[]}
 */
function drawParts(parts, context) {
  return parts.map((part) => {
    const element = el(part.bold ? "strong" : "span");
    if (part.kind === "text") element.append(part.text);
    else if (part.kind === "button") element.append(drawButton(part, context));
    else element.append(drawRoll(part.roll, context), part.roll.label && !part.again ? ` ${part.roll.label}` : "");
    return part.italic ? el("em", element) : element;
  });
}

/**
 * Draw a button that rolls for whoever presses it, as Foundry's own do.
 * @param {{text: string, formula: string}} part
 * @param {Context} context
 */
function drawButton({ text, formula }, { visibility }) {
  const onclick = () => {
    const chosen = foundryApi.chosenVisibility();
    const options = { system: "foundry-macro", visibility: chosen === "blind" ? chosen : (visibility ?? chosen) };
    void rollTyped(formula, options);
  };
  return Object.assign(el("button.roll", text), { type: "button", title: formula, onclick });
}

/**
 * @param {CardRoll} roll
 * @param {Context} context
 * @returns {HTMLElement}
 */
function drawRoll(roll, context) {
  const draws = roll.draws.map((draw) => drawDraw(draw, context));
  const total = !roll.onlyDraws && onDemand(roll.total, roll.formula, () => explain(roll, context));
  // A macro's dice are out of sight until their total is pressed, so the total shows a natural.
  const naturals = new Set(roll.groups.flatMap(({ dice }) => dice.flatMap((die) => naturalOf(die) ?? [])));
  if (total && naturals.size) total.dataset.natural = [...naturals].join(" ");
  return el("span", total, draws);
}

/**
 * @param {CardDraw} draw
 * @param {Context} context
 */
function drawDraw({ table, missing, total, modifier, groups, rows }, context) {
  if (missing) return el("span.drawn", el("span.note", `No roll table is named ${table}.`));
  const formula = modifier ? `${table}, with ${modifier > 0 ? "+" : "−"}${Math.abs(modifier)}` : table;
  const dice = () => [el("div.formula", formula), ...groups.map((group) => drawGroup(group, true))];
  const texts = rows.map(({ text }, index) => el("span", index > 0 && "\n", drawParts(text, context)));
  return el("span.drawn", texts, " ", el("small", onDemand(total, formula, dice)));
}

/**
 * Draw a roll's formula and dice, and the rolls inside it.
 * @param {CardRoll} roll
 * @param {Context} context
 */
function explain({ formula, groups, inner }, context) {
  return [
    el("div.formula", formula),
    ...groups.map((group) => drawGroup(group, true)),
    ...inner.map((roll) => el("div.note", `${roll.formula} = `, drawRoll(roll, context))),
  ];
}

/**
 * Draw a total as a button that shows or hides its dice. They are drawn only when it is first pressed.
 * @param {string} total
 * @param {string} title
 * @param {() => HTMLElement[]} drawDice
 */
function onDemand(total, title, drawDice) {
  const button = Object.assign(el("button.inline", total), { type: "button", title, ariaExpanded: "false" });
  /** @type {HTMLElement | undefined} */
  let dice;
  button.addEventListener("click", () => {
    dice ??= el("div.breakdown", drawDice());
    if (dice.isConnected) dice.remove();
    else button.closest(".rollbridge-macro > *")?.append(dice);
    button.ariaExpanded = String(dice.isConnected);
  });
  return button;
}
