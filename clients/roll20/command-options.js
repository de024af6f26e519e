/** Reads the values of a command's options, for a roll or for a call. */

import { RollbridgeError } from "../js/rollbridge.js";

/** @import {CallRequest, RollOptions} from "../js/rollbridge.js" */
/** @typedef {Map<string, string>} Texts What follows each option that was given, by its name. */

const TEXTS = ["system", "label", "character", "purpose"];
export const ROLL_OPTIONS = [...TEXTS, "visibility", "data", "tracker", "show", "target", "call"];
export const CALL_OPTIONS = ["purpose", "system", "seats", "target", "against", "sealed", "blind", "under"];

const VISIBILITY = /^(public|gm|blind)$/i;
const WHOLE_NUMBER = /^-?\d{1,15}$/;
const RECORD_NUMBER = /^#?\d{1,15}$/;

/**
 * @param {Texts} texts
 * @returns {RollOptions}
 */
export function readRollOptions(texts) {
  const show = checked(texts, "show", /^(total)?$/i, "Write --show total.");
  const visibility = checked(texts, "visibility", VISIBILITY, "After --visibility, write public, gm or blind.");
  const target = checked(texts, "target", WHOLE_NUMBER, "After --target, write the whole number that hits.");
  const call = checked(texts, "call", RECORD_NUMBER, "After --call, write the call's number.");
  return /** @type {RollOptions} */ ({
    ...Object.fromEntries(TEXTS.flatMap((name) => (texts.get(name) ? [[name, texts.get(name)]] : []))),
    ...systemIn(texts),
    // Only a hidden roll can show just its total.
    ...(show !== undefined && { show: "total", visibility: "gm" }),
    ...(visibility && { visibility: visibility.toLowerCase() }),
    ...(target && { target: Number(target) }),
    ...(call && { call: recordNumber(call) }),
  });
}

/**
 * @param {string} formula
 * @param {Texts} texts
 * @returns {CallRequest} Its seats are still names.
 */
export function readCall(formula, texts) {
  const purpose = texts.get("purpose");
  if (!purpose) throw badLine("Say what the roll is for, as in --purpose Stealth.");
  const seats = checked(texts, "seats", /[^\s,]/, "After --seats, write their names, with commas between them.");
  const target = checked(texts, "target", /./, "After --target, write a number, or the game's DC or test.");
  const against = checked(texts, "against", /./, "After --against, write a seat's name or a roll's number.");
  if (target && against) throw badLine("Give --target or --against, and not both.");
  const flags = ["sealed", "blind", "under"].filter(
    (name) => checked(texts, name, /^$/, `Write --${name} alone, with nothing after it.`) !== undefined,
  );
  return {
    formula,
    purpose,
    ...systemIn(texts),
    ...Object.fromEntries(flags.map((name) => [name, true])),
    ...(seats && { seats: seats.split(",").flatMap((name) => name.trim() || []) }),
    ...(target && { target: WHOLE_NUMBER.test(target) ? Number(target) : target }),
    ...(against && { target: RECORD_NUMBER.test(against) ? { roll: recordNumber(against) } : { seat: against } }),
  };
}

/**
 * Return an option's text, or undefined if the option was not given. Throw the advice if it does not fit the pattern.
 * @param {Texts} texts
 * @param {string} name
 * @param {RegExp} pattern
 * @param {string} advice
 */
function checked(texts, name, pattern, advice) {
  const text = texts.get(name);
  if (text !== undefined && !pattern.test(text)) throw badLine(advice);
  return text;
}

/** @param {Texts} texts */
function systemIn(texts) {
  const system = texts.get("system")?.toLowerCase();
  return system ? { system } : {};
}

/** @param {string} text */
function recordNumber(text) {
  return Number(text.replace("#", ""));
}

/** @param {string} message */
export function badLine(message) {
  return new RollbridgeError("bad_line", message);
}
