/**
 * Parses the text after `rollbridge` or `/rb`: a formula or a macro, and then options with the same names as in
 * `rollbridge roll`.
 */

import { badLine, CALL_OPTIONS, readCall, readRollOptions, ROLL_OPTIONS } from "./command-options.js";

/** @import {CallRequest, RollOptions} from "../js/rollbridge.js" */
/** @import {Line} from "./types.js" */
/**
 * @typedef {object} Command
 * @property {string} formula
 * @property {RollOptions} options
 * @property {CallRequest} [asks] The call that it makes, in place of a roll. Its seats are names.
 * @property {string} [tracker] Roll20's flag for the turn tracker, for the total.
 * @property {string[]} before The lines that are left to Roll20, and that stand before the first of ours.
 * @property {string[]} after The other lines that are left to Roll20.
 */

// An option must start with a letter, because Roll20 can expand `1d20 -@{penalty}` to `1d20 --1`.
const OPTION = /(?:^|\s)--(?=[a-z])/i;
const TRACKER = /&\{tracker(:[+-])?\}/gi;
// A macro button's text must reach us as one message, so ";;" stands for a line break there.
const LINE_BREAK = /^(?:\\n|;;)$/;
// Only Roll20 can run a Mod's command, an effect, or a whisper to anyone but the GM.
const FOR_ROLL20 = /^\s*(?:!\p{L}|\/fx\b|\/w\s+(?!"?gm(?![^\s"&[]))\S)/iu;
const LINK = /[0-9a-f]{32}\.[\w-]{16}|\/host\/?#/;
// Only lower case makes a call, so that a macro may still begin "Call Lightning".
const CALL = /^\s*call(?=\s|$)/;

/**
 * Whether a line holds an invite, or a seat's or host's link, and so must not be sent, stored or shown.
 * @param {string} text
 */
export function holdsLink(text) {
  return LINK.test(text);
}

/**
 * Return what a line asks for. A prompt's formula was written by the GM, so nothing in it is an option or is left to
 * Roll20, where it would run under this user's name.
 * @param {Line} line
 * @returns {Command}
 */
export function commandOf({ text, from, call }) {
  return from === "prompt" ? { formula: text.trim(), options: { call }, before: [], after: [] } : parseCommand(text);
}

/**
 * Parse a command. An unknown option is an error, so that a misspelt `--visibility` cannot make a roll public.
 * @param {string} whole
 * @returns {Command}
 */
function parseCommand(whole) {
  const [isCall, text] = [CALL.test(whole), whole.replace(CALL, "")];
  const known = isCall ? CALL_OPTIONS : ROLL_OPTIONS;
  const messages = splitMessages(text.trim());
  const start = messages.findIndex((message) => message.trim() && !FOR_ROLL20.test(message));
  const forRoll20 = (/** @type {string[]} */ some) =>
    some.filter((one) => FOR_ROLL20.test(one)).map((one) => one.trim());
  if (start < 0 && text.trim()) throw badLine("Only Roll20 can run this. Send it without /rb or rollbridge.");
  const ours = messages.filter((message) => !FOR_ROLL20.test(message));
  // A macro's own rolls keep their flags, since each flag marks the roll that it stands in.
  const isOneRoll = ours.length === 1 && !ours[0].split(OPTION)[0].includes("[[");
  let tracker = isOneRoll ? ours[0].match(TRACKER)?.[0].toLowerCase() : undefined;
  const split = ours.map((message) => (isOneRoll ? message.replace(TRACKER, " ") : message).split(OPTION));
  const [formula, parts] = [split.map(([first]) => first).join("\n"), split.flatMap((all) => all.slice(1))];
  const example = isCall ? "/rb call 1d20+@{dex} --purpose Stealth" : "/rb 1d20+5 --label Stealth";
  if (!formula.trim()) throw badLine(`Give a formula, as in ${example}.`);

  /** @type {Map<string, string>} */
  const texts = new Map();
  /** @type {Map<string, string | number>} */
  const data = new Map();
  for (const part of parts) {
    const [, word, rest] = /^([^\s=]+)=?(.*)$/s.exec(part) ?? [];
    const [name, value] = [word.toLowerCase(), unquoted(rest)];
    if (!known.includes(name))
      throw badLine(`There is no option --${word}. The options are ${known.map((one) => `--${one}`).join(", ")}.`);
    if (name === "data") data.set(...readValue(value));
    else if (name === "tracker") tracker = readTracker(value);
    else if (texts.has(name)) throw badLine(`Give --${name} only once.`);
    else texts.set(name, value);
  }
  const [before, after] = [messages.slice(0, start), messages.slice(start)].map(forRoll20);
  if (isCall && (before.length || after.length)) throw badLine("A call cannot have lines that only Roll20 can run.");
  if (isCall) return { formula: formula.trim(), options: {}, asks: readCall(formula.trim(), texts), before, after };
  const options = { ...readRollOptions(texts), ...(data.size > 0 && { data: Object.fromEntries(data) }) };
  return { formula: formula.trim(), options, tracker, before, after };
}

/**
 * Split a macro into its messages. As in Roll20, a line break inside `{{ }}`, `[[ ]]` or a query ends none.
 * @param {string} text
 */
function splitMessages(text) {
  const messages = [""];
  let [braces, brackets] = [0, 0];
  for (const piece of text.split(/(\n|\\n|;;|\{\{|\?\{|\[\[|[{}[\]])/)) {
    if (piece === "{{" || piece === "?{" || (piece === "{" && braces)) braces += piece === "{{" ? 2 : 1;
    if (piece === "[[" || (piece === "[" && brackets)) brackets += piece.length;
    if (piece === "}" && braces) braces--;
    if (piece === "]" && brackets) brackets--;
    // An option's value is taken letter for letter, so only a real line break ends it.
    const last = messages[messages.length - 1];
    const line = LINE_BREAK.test(piece) && (FOR_ROLL20.test(last) || !OPTION.test(last)) ? "\n" : piece;
    if (line === "\n" && !braces && !brackets) messages.push("");
    else messages[messages.length - 1] += line;
  }
  return messages;
}

/** @param {string} text */
function unquoted(text) {
  return text.trim().replace(/^"([^"]*)"$/, "$1");
}

/**
 * @param {string} text
 * @returns {[string, string | number]}
 */
function readValue(text) {
  const [, name = "", rest = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const value = unquoted(rest);
  if (!value) throw badLine(`"--data ${text}" has no value. Write it like --data Failed Isolation=3.`);
  return [unquoted(name), /^[+-]?\d+(\.\d+)?$/.test(value) ? Number(value) : value];
}

/** @param {string} text */
function readTracker(text) {
  if (!["", "+", "-"].includes(text)) throw badLine("Write --tracker alone, or with + or - after it.");
  return text ? `&{tracker:${text}}` : "&{tracker}";
}
