/** Makes a GM's call from a command, and finds the sheet with which a seat answers one. */

import { badLine } from "./command-options.js";

/** @import {CallRequest, Table} from "../js/rollbridge.js" */

const GAMES = ["middens", "viscounts"];
const NAME = /[@%]\{(?!target\|)([^{}]+)\}|@[\p{L}_]/giu;

/**
 * @param {Table} table
 * @param {CallRequest} request Its seats are names.
 */
export function makeCall(table, { seats, target, ...request }) {
  return table.call({
    ...request,
    seats: seats?.map((name) => seatId(table, name)),
    target: typeof target === "object" && target.seat ? { seat: seatId(table, target.seat) } : target,
  });
}

/**
 * @param {Table} table
 * @param {string} name
 */
function seatId(table, name) {
  const playing = table.seats.filter(({ role }) => role !== "spectator");
  const found = playing.filter((one) => one.name.toLowerCase() === name.toLowerCase());
  if (found.length === 1) return found[0].seat;
  if (found.length) throw badLine(`Several seats are named ${name}. Make this call on the table's page.`);
  throw badLine(`No seat is named ${name}. The seats are ${playing.map((one) => one.name).join(", ")}.`);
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
