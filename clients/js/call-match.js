/** Checks that a call's record matches the request that this browser sent. */

import { isMacroSystem } from "./macro-systems.js";
import { isOpponent } from "./verdicts.js";

/** @import {CallRequest, Entry, Opponent} from "./types.js" */

/** The DCs of Middens and Morals that have names. A test holds them to the service's. */
const DCS = new Map([
  ["mundane", 0],
  ["very easy", 6],
  ["easy", 12],
  ["average", 18],
  ["moderate", 24],
  ["difficult", 29],
  ["very hard", 34],
  ["heroic", 44],
  ["impossible", 64],
]);
const STANDARD_TEST = { target: 6, size: 2 };
const TEST_PART = /tn\s*(\d+)|(?:(\d+)\s*)?x(?:\s*(\d+))?(?!\S)/gi;

/**
 * @param {CallRequest} request
 * @param {Entry} entry
 * @param {{seat: string, system: string}} table
 */
export function matchesCall(request, { record, contents }, table) {
  const { system = "", formula = "" } = record;
  const target = contents?.type === "target" ? contents.target : record.target;
  const opponent = isOpponent(request.target) ? request.target.seat : undefined;
  const seats = request.seats && [...new Set([...request.seats, ...(opponent ? [opponent] : [])])];
  // The service writes a game's target into the formula, unless it is sealed.
  const joint = record.sealed || isOpponent(target) ? undefined : { middens: " vs ", viscounts: " " }[system];
  return (
    record.kind === "call" &&
    record.seat === table.seat &&
    record.id === (request.id ?? record.id) &&
    record.purpose === request.purpose &&
    (request.system ? system === request.system : system === table.system || isMacroSystem(system)) &&
    (formula === request.formula || (Boolean(joint) && formula === `${request.formula.trimEnd()}${joint}${target}`)) &&
    (!seats || JSON.stringify(seats) === JSON.stringify(record.seats)) &&
    /** @type {const} */ (["sealed", "blind", "under"]).every((flag) => !record[flag] === !request[flag]) &&
    !(record.sealed && record.target !== undefined) &&
    isAskedTarget(request, system, target)
  );
}

/**
 * @param {CallRequest} request
 * @param {string} system
 * @param {number | string | Opponent | undefined} target
 */
function isAskedTarget({ target: asked, formula }, system, target) {
  if (isOpponent(asked)) {
    const parts = (/** @type {Opponent} */ { seat, formula, roll }) => JSON.stringify([seat, formula || null, roll]);
    return isOpponent(target) && parts(target) === parts(asked);
  }
  if (asked === undefined || asked === null) return target === undefined || isStatedIn(formula, system, target);
  const text = spaced(String(asked));
  if (system === "viscounts") return target === testIn(/^\d+$/.test(text) ? `tn ${text}` : text);
  const dc = system === "middens" ? text.replace(/^(vs )?(dc )?/, "") : text;
  return target === (DCS.get(dc) ?? Number(dc));
}

/**
 * Whether a game's formula can have given this target by itself. The library does not read formulas, so it only looks
 * for the target's numbers there.
 * @param {string} formula
 * @param {string} system
 * @param {unknown} target
 */
function isStatedIn(formula, system, target) {
  const text = spaced(formula);
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  if (system === "viscounts") {
    const [, face, size] = /^(\d+)X(\d+)$/.exec(String(target))?.map(Number) ?? [];
    return [STANDARD_TEST.target, ...numbers].includes(face) && [STANDARD_TEST.size, ...numbers].includes(size);
  }
  const named = [...DCS].filter(([name]) => text.includes(name)).map(([, dc]) => dc);
  return system === "middens" && [...named, ...numbers].some((dc) => dc === target);
}

/**
 * Reads a Viscounts test, such as "X3 TN 7", and gives it as "7X3".
 * @param {string} text
 */
function testIn(text) {
  let { target, size } = STANDARD_TEST;
  for (const [, named, before, after] of text.replaceAll("×", "x").matchAll(TEST_PART))
    [target, size] = [Number(named ?? before ?? target), Number(after ?? size)];
  return `${target}X${size}`;
}

/** @param {string} text */
function spaced(text) {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}
