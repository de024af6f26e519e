/** Checks that a roll's record matches the request that this browser sent, as far as the seat may see the roll. */

import { isMacroSystem } from "./macro-systems.js";

/** @import {Entry, Role, RollOptions, RollRequest, Visibility} from "./types.js" */

/** @type {Visibility[]} */
const VISIBILITIES = ["public", "gm", "blind"];
const WHISPER_TO_GM = /^\s*\/w(?:hisper)?[ \t]+(?:gm\s|"gm")/i;
/** The values that only the service gives a macro: the roll tables as they stood. */
const TABLE_VALUE = /^(?:t|drawn)\[.*\]$/s;
/** The values that a macro may take from the table: a saved macro, or a value on a named character's sheet. */
const BORROWED_VALUE = /^#|^%?(?!%|(?:selected|target)\|)[^|]+\|(?!max$)/i;

/**
 * Returns whichever of two visibilities lets fewer seats see the roll.
 * @param {Visibility} [one]
 * @param {Visibility} [other]
 */
export function moreHidden(one = "public", other = "public") {
  // A misspelt visibility of the caller's own is kept, so that the service refuses it.
  return VISIBILITIES.includes(one) && VISIBILITIES.indexOf(other) > VISIBILITIES.indexOf(one) ? other : one;
}

/**
 * Hides a roll as far as its text needs. If the caller chose nothing and nothing needs hiding, the choice stays open,
 * so that a roll which reads a private sheet is not taken to be public.
 * @param {Visibility | undefined} chosen
 * @param {Visibility} [needed]
 */
export function atLeast(chosen, needed = "public") {
  return needed === "public" ? chosen : moreHidden(chosen, needed);
}

/**
 * Returns the visibility that a request asks for. If its field and its chat command differ, the more hidden one wins.
 * @param {RollOptions & {formula: string}} request
 */
export function visibilityOf({ formula, visibility, system }) {
  // The service also treats these four control characters, and the next-line character, as white space.
  // eslint-disable-next-line no-control-regex
  const command = /^[\s\x1c-\x1f\x85]*\/([a-z]*)/i.exec(formula)?.[1].toLowerCase() ?? "";
  if (/^(br|blindroll)$/.test(command)) return moreHidden(visibility, "blind");
  const whispers = isMacroSystem(system) && WHISPER_TO_GM.test(formula);
  return moreHidden(visibility, whispers || /^(gr|gmr|gmroll|sr|selfroll)$/.test(command) ? "gm" : "public");
}

/**
 * Flattens nested values into pairs with dotted keys, which is how a record holds them.
 * @param {object} data
 * @returns {[string, unknown][]}
 */
function flatten(data, prefix = "") {
  return Object.entries(data).flatMap(([name, value]) => {
    if (value === null) return [];
    if (typeof value === "object") return flatten(value, `${prefix}${name}.`);
    return [[prefix + name, typeof value === "boolean" ? Number(value) : value]];
  });
}

/**
 * Whether a roll was made with the roller's nonce. A witnessed roll has it in its intent, so if that could not be
 * fetched, any nonce may be right.
 * @param {Pick<Entry, "record" | "intent">} entry
 * @param {string} nonce
 */
export function mayHaveNonce({ record, intent }, nonce) {
  return record.secrets ? !intent || intent.nonce === nonce : record.nonce === nonce;
}

/**
 * @param {RollRequest} request
 * @param {Entry} entry
 * @param {{seat: string, role: Role, system: string}} table
 */
export function matchesRequest(request, { record, roll, intent }, { seat, role, system }) {
  const same = (/** @type {unknown} */ one, /** @type {unknown} */ other) => (one || "") === (other || "");
  const isMacro = isMacroSystem(request.system ?? system);
  // Any line of a macro, or any saved macro that it takes, may hide it further.
  const visibility = moreHidden(visibilityOf(request), isMacro ? record.visibility : "public");
  const envelopeMatches =
    record.kind === "roll" &&
    record.seat === seat &&
    record.id === request.id &&
    record.commit === request.commit &&
    (!record.secrets || Boolean(request.witnessed)) &&
    mayHaveNonce({ record, intent }, request.nonce) &&
    record.visibility === visibility &&
    record.call === (request.call ?? undefined) &&
    (record.shown !== undefined) === Boolean(request.show) &&
    same(record.purpose, request.purpose);
  if (!roll) return envelopeMatches && visibility === "blind" && role !== "gm";

  const sent = new Map(flatten(request.data ?? {}));
  return (
    envelopeMatches &&
    roll.formula === request.formula &&
    roll.system === (request.system ?? system) &&
    roll.target === (request.target ?? undefined) &&
    same(roll.label, request.label) &&
    same(roll.character, request.character) &&
    Object.entries(roll.data ?? {}).every(([name, value]) => {
      if (isMacro && TABLE_VALUE.test(name)) return true;
      if (sent.has(name)) return sent.get(name) === value;
      // A value that was not sent is allowed only if it can have come from a sheet or a saved macro.
      return Boolean(request.character) || (isMacro && BORROWED_VALUE.test(name));
    })
  );
}
