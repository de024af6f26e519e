/** Makes a GM's call from a command, and finds the sheet with which a seat answers one. */

import { withSeatIds } from "../js/seat-names.js";

/** @import {CallRequest, Table} from "../js/rollbridge.js" */

const GAMES = ["middens", "viscounts"];
const NAME = /[@%]\{(?!target\|)([^{}]+)\}|@[\p{L}_]/giu;

/**
 * @param {Table} table
 * @param {CallRequest} request Its seats are names.
 */
export function makeCall(table, request) {
  return table.call({ ...request, ...withSeatIds(table.seats, request) });
}

/**
 * Return the name of this seat's sheet, if it has exactly one.
 * @param {Table} table
 */
export async function onlySheet(table) {
  const owned = (await table.sheets()).filter(({ owner, shadowed }) => owner === table.seat && !shadowed);
  return owned.length === 1 ? owned[0].name : undefined;
}

/**
 * Whether a formula needs values beyond these. A sheet is named only then, since a private one hides the roll.
 * @param {string} formula
 * @param {string} system
 * @param {object} values
 */
export function needsSheet(formula, system, values) {
  if (GAMES.includes(system) && !Object.keys(values).length) return true;
  return [...formula.matchAll(NAME)].some(([, name]) => name === undefined || !Object.hasOwn(values, name.trim()));
}
