/**
 * The data in our chat messages: the claim that says which records a message shows, and the text and rolls that those
 * records give it.
 *
 * Old messages stay in a world's chat log and are checked against these functions, so changing their output would mark
 * old cards as forged.
 */

import { oneLine } from "./text.js";

/** @import {Die, Entry, Roll} from "../js/rollbridge.js" */
/** @import {Message, RollData} from "./foundry-api.js" */
/**
 * A record's number and the start of its public hash. The hash tells two records apart if a restored backup has reused
 * the number.
 * @typedef {{seq: number, hash: string}} Ref
 */
/** @typedef {{table: string, records: Ref[]}} Claim The records that a message or a dice term says it shows. */

export const MAX_ROLLS_PER_CARD = 100;
/** A request's id starts with one of these, which tells other clients how the roll will reach the chat. */
export const ID_PREFIXES = { card: "foundry-", sheet: "foundry-dice-" };
/** The start of the line that holds a macro's totals. */
const TOTALS = "Totals of the macro:";
const SHOWN = "The host says that it shows:";
const ANSWERS = "Answers call";
/** A line that starts with one of these must be one of `linesFor`. */
export const CHECKED_LINES = [TOTALS, SHOWN, ANSWERS];

const MAX_RECORDS_PER_CLAIM = 1000;
/** @type {Record<string, string>} */
const FLAGS = {
  dropped: "discarded",
  rerolled: "rerolled",
  exploded: "exploded",
  success: "success",
  failure: "failure",
};

/** @param {keyof ID_PREFIXES} kind */
export function newId(kind) {
  return ID_PREFIXES[kind] + crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
}

/**
 * Whether an entry is a roll that supplied the faces for one of Foundry's own rolls, such as a sheet button's.
 * @param {Entry | null | undefined} entry
 */
export function isSheetRoll(entry) {
  return entry?.record.visibility === "gm" && Boolean(entry.record.id?.startsWith(ID_PREFIXES.sheet));
}

/** @param {Entry} entry */
export function isHidden({ record }) {
  return record.kind === "roll" && record.visibility !== "public";
}

/** @param {Entry} entry */
export function refTo({ seq, record }) {
  return { seq, hash: record.hash.slice(0, 16) };
}

/**
 * Read a claim from untrusted data. Return undefined if it has the wrong shape.
 * @param {any} value
 * @returns {Claim | undefined}
 */
export function readClaim(value) {
  const { table, records } = value ?? {};
  const isRef = (/** @type {any} */ ref) =>
    Number.isSafeInteger(ref?.seq) && ref.seq >= 0 && typeof ref.hash === "string";
  const isValid = typeof table === "string" && Array.isArray(records) && records.length <= MAX_RECORDS_PER_CLAIM;
  return isValid && records.every(isRef) ? { table, records } : undefined;
}

/**
 * The dice terms of a message that carry our tag, which says that their faces came from the table.
 * @param {Message} message
 */
export function taggedTerms({ rolls }) {
  return rolls.flatMap(({ terms }) => terms).filter(({ tag }) => tag !== undefined);
}

/**
 * List a message's claims. A card has one, and any other message has one for each tagged term. A claim of the wrong
 * shape is listed as undefined.
 * @param {Message} message
 */
export function claimsOf(message) {
  return (message.claim === undefined ? taggedTerms(message).map(({ tag }) => tag) : [message.claim]).map(readClaim);
}

/**
 * The line of text that a message holds for an entry, which chat exports and users who have not joined will see. It is
 * the same whichever seat writes it.
 * @param {Entry} entry
 */
export function lineFor(entry) {
  if (isHidden(entry) || !entry.roll) return `A hidden roll (#${entry.seq})`;
  const { label, formula, result } = entry.roll;
  const outcome = [result.total, result.outcome].filter((part) => part !== undefined).join(", ");
  return oneLine(`${label ? `${label}: ` : ""}${formula} → ${outcome} (#${entry.seq})`);
}

/**
 * All the lines that a message holds for a roll's entry. The module's first release checks the first of them, so
 * whatever it does not know of is on a line of its own. No line has a verdict, which may be sealed or may come later.
 * @param {Entry} entry
 */
export function linesFor(entry) {
  const { shown, call } = entry.record;
  const totals = !isHidden(entry) && entry.roll?.result.detail?.totals;
  const hasTotals = Array.isArray(totals) && totals.length > 0 && totals.every(Number.isFinite);
  return [
    lineFor(entry),
    ...(hasTotals ? [`${TOTALS} ${totals.join(", ")}`] : []),
    ...(shown ? [oneLine(`${SHOWN} ${shown.outcome ?? shown.total}`)] : []),
    ...(call === undefined ? [] : [`${ANSWERS} #${call}, whose target decides whether it passes`]),
  ];
}

/**
 * The Foundry rolls that a card's message holds. A keep has no dice, because the card of its roll already threw them.
 * @param {Entry[]} entries
 */
export function rollsFor(entries) {
  return entries.flatMap((entry) =>
    entry.roll && !isHidden(entry) ? [rollData(entry.roll, entry.record.kind !== "keep")] : [],
  );
}

/**
 * Convert a roll to the form that Foundry stores. Foundry parses the formula when it loads a roll, and knows only its
 * own notation. So the formula is just the dice, plus or minus a number that brings them to the total.
 * @param {Roll} roll
 * @returns {RollData & {dice: ReturnType<typeof diceTerms>}}
 */
export function rollData({ system, result }, hasDice = true) {
  const dice = hasDice ? diceTerms(result) : [];
  const total = result.total ?? 0;
  const counted = dice.flatMap(({ results }) => results).filter(({ active }) => active);
  const isSum = result.total !== undefined && system !== "viscounts";
  const rest = isSum ? Number(counted.reduce((left, die) => left - (die.count ?? die.result), total).toFixed(6)) : 0;

  const number = (/** @type {number} */ number) => ({ class: "NumericTerm", number, text: String(number) });
  const sign = (/** @type {string} */ operator) => ({ class: "OperatorTerm", operator, text: operator });
  /** @type {{text: string}[]} */
  const parts = dice.flatMap((term, index) => (index ? [sign("+"), term] : [term]));
  if (!parts.length) parts.push(number(Math.max(rest, 0)));
  if (rest < 0 || (rest > 0 && dice.length)) parts.push(sign(rest < 0 ? "-" : "+"), number(Math.abs(rest)));
  return {
    formula: parts.map(({ text }) => text).join(" "),
    terms: parts.map(({ text, ...term }) => ({ ...term, options: {}, evaluated: true })),
    total,
    dice,
  };
}

/**
 * Group a result's dice into Foundry's dice terms. Foundry counts Fate dice from -1 and coins from 0.
 * @param {Roll["result"]} result
 */
export function diceTerms({ dice, detail }) {
  /** @type {Map<number, Die[]>} */
  const terms = new Map();
  for (const die of dice) terms.set(die.term ?? 0, [...(terms.get(die.term ?? 0) ?? []), die]);
  return [...terms].map(([term, dice]) => {
    const { sides } = dice[0];
    const [kind, name, less] = detail?.fate?.includes(term)
      ? ["FateDie", "f", 2]
      : detail?.coins?.includes(term)
        ? ["Coin", "c", 1]
        : ["Die", sides, 0];
    const results = dice.map(({ face, value = face, marks = [] }) => ({
      result: face - less,
      active: !marks.includes("dropped") && !marks.includes("rerolled"),
      ...(value !== face - less && { count: value }),
      ...Object.fromEntries(marks.filter((mark) => Object.hasOwn(FLAGS, mark)).map((mark) => [FLAGS[mark], true])),
    }));
    return { class: kind, number: dice.length, faces: sides, modifiers: [], results, text: `${dice.length}d${name}` };
  });
}
