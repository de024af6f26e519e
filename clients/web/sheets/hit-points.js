/**
 * Finds the value of a sheet that damage and healing change, and its maximum. It is guessed from the names that Roll20,
 * Foundry and people give to hit points, until this seat chooses another.
 */

import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { valueLabel } from "../shared/labels.js";

/** @import {Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Sheets, ValueChange, Values} from "./sheets.js" */
/**
 * A number on a sheet. One that `isBlank` counts as its maximum, since Roll20 leaves a monster's hit points so.
 * @typedef {{name: string, now: number, max?: number, isBlank: boolean}} Counter
 */

/** In lower case and without signs, the likeliest first. */
const GUESSES = [
  ...["hp", "attributeshpvalue", "hpvalue", "hitpoints", "currenthp", "hpcurrent", "currenthitpoints", "npchp"],
  ...["health", "healthvalue", "attributeshealthvalue", "attribshpvalue"],
];
const MAX_CHOICES = 200;

const simplified = (/** @type {string} */ name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const numberIn = (/** @type {unknown} */ value) => (/^[+-]?\d+(\.\d+)?$/.test(`${value}`) ? Number(value) : undefined);

/** @type {WeakMap<Values, Map<string, string>>} An exported sheet has thousands of values, and is searched often. */
const spellings = new WeakMap();

/**
 * Returns the names under which the sheet has any of these simplified names.
 * @param {Values} values
 * @param {string[]} wanted
 */
function namesOf(values, wanted) {
  const isValue = (/** @type {string} */ name) => !name.startsWith("%");
  const index = () => new Map(Object.keys(values).flatMap((name) => (isValue(name) ? [[simplified(name), name]] : [])));
  const names = spellings.get(values) ?? index();
  spellings.set(values, names);
  return wanted.flatMap((name) => names.get(name) ?? []);
}

/**
 * Reads a value and its maximum. It gives undefined if the sheet has no such number.
 * @param {Values} values
 * @param {string} name
 * @returns {Counter | undefined}
 */
export function counterOf(values, name) {
  if (!Object.hasOwn(values, name)) return undefined;
  const stem = simplified(name).replace(/^current|(?:current|value)$/, "");
  const maxima = namesOf(values, [`${stem}max`, `max${stem}`, `${stem}maximum`, `maximum${stem}`]);
  const max = maxima.map((other) => numberIn(values[other])).find(Boolean);
  const isBlank = values[name] === "";
  const now = isBlank ? max : numberIn(values[name]);
  return now === undefined ? undefined : { name, now, max, isBlank };
}

/**
 * Lists a sheet's numbers as the options of a select.
 * @param {Values} values
 */
export function counterChoices(values) {
  const names = Object.keys(values).filter((name) => !name.startsWith("%") && counterOf(values, name));
  return names.map((name) => [name, valueLabel(name)]);
}

/** @param {Pick<Counter, "now" | "max">} counter */
export function counterText({ now, max }) {
  return max === undefined ? `${now}` : `${now} / ${max}`;
}

/** @param {Values} values */
export function guessHitPoints(values) {
  return namesOf(values, GUESSES)
    .map((name) => counterOf(values, name))
    .find(Boolean);
}

/**
 * @param {Table} table
 * @returns {[sheet: string, value: string][]} The latest comes first.
 */
function loadChoices(table) {
  const stored = loadForSeat(table, "hitPoints", /** @type {unknown} */ ([]));
  return Array.isArray(stored) ? stored.filter(Array.isArray).map(([sheet, value]) => [sheet, value]) : [];
}

/**
 * Returns the value that was chosen for this sheet, or else the guess, or else one that was chosen for another sheet.
 * @param {Table} table
 * @param {Sheet} sheet
 */
export function hitPointsOf(table, { name, values }) {
  const choices = loadChoices(table);
  const firstOf = (/** @type {string[][]} */ some) => some.map(([, value]) => counterOf(values, value)).find(Boolean);
  return firstOf(choices.filter(([sheet]) => sheet === name)) ?? guessHitPoints(values) ?? firstOf(choices);
}

/**
 * @param {Table} table
 * @param {string} sheet
 * @param {string} value
 */
export function chooseHitPoints(table, sheet, value) {
  const others = loadChoices(table).filter(([other]) => other !== sheet);
  saveForSeat(table, "hitPoints", [[sheet, value], ...others].slice(0, MAX_CHOICES));
}

/** Whether a value that has a maximum is kept between 0 and that. @param {Table} table */
export function isBounded(table) {
  return !loadForSeat(table, "unbounded", false);
}

/**
 * @param {Table} table
 * @param {boolean} isOn
 */
export function setBounded(table, isOn) {
  saveForSeat(table, "unbounded", !isOn || null);
}

/**
 * Returns the number at which a change stops, if there is one.
 * @param {Table} table
 * @param {Counter} counter
 * @param {number} direction It is above 0 for a rise.
 */
export function limitOf(table, { max }, direction) {
  if (max === undefined || !isBounded(table)) return undefined;
  return direction > 0 ? max : 0;
}

/**
 * Makes a change within the value's bounds, and returns the sheet. A change `to` a number has no bounds.
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Sheet} sheet
 * @param {ValueChange} change
 */
export async function changeWithinBounds(table, sheets, sheet, change) {
  const { values } = sheets.latest(sheet) ?? sheet;
  const counter = counterOf(values, change.value);
  if (!counter || change.to !== undefined) return sheets.changeValue(sheet, change);
  if (counter.isBlank) await sheets.changeValue(sheet, { value: counter.name, to: counter.now });
  return sheets.changeValue(sheet, { ...change, limit: limitOf(table, counter, change.by ?? change.times ?? 0) });
}
