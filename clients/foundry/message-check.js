/**
 * Checks a chat message against the entries that this browser has checked itself. Nothing in the message is trusted.
 */

import { isAnnouncement } from "../js/announcements.js";
import { rollsOf } from "../js/public-verdicts.js";
import { announcementText, callOf } from "./announcements.js";
import { resultsOf } from "./fulfilment.js";
import {
  CHECKED_LINES,
  claimsOf,
  isSheetRoll,
  lineFor,
  linesFor,
  MAX_ROLLS_PER_CARD,
  refTo,
  rollsFor,
  taggedTerms,
} from "./message-data.js";
import { firstMessageWith } from "./posted-index.js";
import { seat } from "./seat.js";
import { toLines } from "./text.js";

/** @import {Entry} from "../js/rollbridge.js" */
/** @import {Claim} from "./message-data.js" */
/** @import {Message} from "./foundry-api.js" */

/**
 * @typedef {object} MessageCheck
 * @property {"genuine" | "forged" | "copy" | "local" | "unjoined" | "elsewhere" | "away" | "loading"} kind
 * @property {Entry[]} entries The table's entries that the message refers to, as far as they are known.
 * @property {number[]} [missing] The records to load before checking again.
 * @property {number[]} [missingCalls] The calls to load before checking again.
 */

/**
 * @param {Message} message
 * @returns {MessageCheck}
 */
export function checkMessage(message) {
  const claims = claimsOf(message).filter((claim) => claim !== undefined);
  const isCard = message.claim !== undefined;
  const refs = claims.flatMap(({ records }) => records);
  if (!claims.length || claims.length < claimsOf(message).length) return { kind: "forged", entries: [] };
  if (isCard && (!refs.length || refs.length > MAX_ROLLS_PER_CARD)) return { kind: "forged", entries: [] };
  if (!refs.length) return { kind: "local", entries: [] };

  const { table } = seat;
  if (!table || table.state === "closed" || table.state === "diverged") return { kind: "unjoined", entries: [] };
  if (claims.some((claim) => claim.records.length && claim.table !== table.id))
    return { kind: "elsewhere", entries: [] };
  const wanted = refs.flatMap(({ seq }) => [seq, seat.entry(seq)?.record.of ?? seq]);
  const missing = wanted.filter((seq) => seat.entry(seq) === undefined);
  /** @type {(what: Partial<MessageCheck>) => MessageCheck} */
  const awaiting = (what) =>
    table.state === "live"
      ? { kind: "loading", entries: [], ...what }
      : { kind: table.error ? "away" : "loading", entries: [] };
  if (missing.length) return awaiting({ missing });

  const entries = refs.flatMap(({ seq, hash }) => {
    const entry = seat.entry(seq);
    if (!entry || refTo(entry).hash !== hash) return [];
    const isRoll = ["roll", "reveal", "keep"].includes(entry.record.kind);
    return isRoll || (isCard && refs.length === 1 && isAnnouncement(entry)) ? [entry] : [];
  });
  if (entries.length < refs.length) return { kind: "forged", entries: [] };
  const calls = entries.flatMap((entry) => callOf(entry) ?? []);
  const missingCalls = calls.filter((seq) => !seat.call(seq));
  const answers = calls.flatMap((seq) => seat.call(seq) ?? []).flatMap((status) => rollsOf(status));
  const missingAnswers = answers.filter((seq) => seat.entry(seq) === undefined);
  if (missingCalls.length || missingAnswers.length) return awaiting({ missingCalls, missing: missingAnswers });
  const checkText = isAnnouncement(entries[0]) ? checkAnnouncement : checkCard;
  const kind = isCard ? checkText(message, entries) : checkSheetDice(message, claims);
  const isRepeated = new Set(entries).size < entries.length;
  const isCopy = isRepeated || refs.some((ref) => (firstMessageWith(ref) ?? message.id) !== message.id);
  return { kind: kind === "genuine" && isCopy ? "copy" : kind, entries: isCard ? entries : entries.map(withReveal) };
}

/**
 * If a roll is hidden from this seat but has been revealed since, return it with the dice from its reveal.
 * @param {Entry} entry
 */
function withReveal(entry) {
  const reveal = entry.roll ? undefined : seat.followUp(entry.seq);
  return reveal ? { ...reveal, seq: entry.seq, who: entry.who } : entry;
}

/**
 * Check that a card's own rolls and text match its entries. We draw the card from the entries, but other modules and
 * chat exports read the message itself.
 * @param {Message} message
 * @param {Entry[]} entries
 */
function checkCard({ content, flavor, rolls }, entries) {
  const claimed = rolls.map(({ total, terms }) => [total, terms.map(({ sides, results }) => [sides, results])]);
  const expected = rollsFor(entries).map(({ total, dice }) => [
    total,
    dice.map(({ faces, results }) => [faces, results.map(({ result }) => result)]),
  ]);
  const lines = toLines(content);
  // Foundry drops rolls that it cannot load, so a message with no rolls is not counted as forged.
  const rollsMatch = !claimed.length || isSame(claimed, expected);
  const allowed = new Set(entries.flatMap(linesFor));
  // On an answer or a shown total, any other words could pass for the verdict or the total.
  const isStrict = entries.some((entry) => entry.record.shown || callOf(entry) !== undefined);
  const mayBeAdded = (/** @type {string} */ line) => !isStrict && !CHECKED_LINES.some((one) => line.startsWith(one));
  const linesMatch = lines.every((line) => allowed.has(line) || mayBeAdded(line)) && !(isStrict && flavor);
  return rollsMatch && linesMatch && entries.every((entry) => lines.includes(lineFor(entry))) ? "genuine" : "forged";
}

/**
 * Check that an announcement has its own lines, then only true verdicts, and nothing else.
 * @param {Message} message
 * @param {Entry[]} entries
 */
function checkAnnouncement({ content, flavor, rolls }, [entry]) {
  const [claimed, { lines, verdicts }] = [toLines(content), announcementText(entry, ({ seats }) => seats)];
  const rest = claimed.splice(lines.length);
  const isTrue = isSame(claimed, lines) && rest.every((line) => verdicts.includes(line));
  return isTrue && !flavor && !rolls.length ? "genuine" : "forged";
}

/**
 * Check that the dice of a game system's own message have the faces that the table rolled for them.
 * @param {Message} message
 * @param {Claim[]} claims There is one claim for each tagged term.
 */
function checkSheetDice(message, claims) {
  const tagged = taggedTerms(message);
  const kinds = tagged.map(({ sides, results }, index) => {
    const rolled = claims[index].records.map(({ seq }) => /** @type {Entry} */ (seat.entry(seq)));
    if (!rolled.every(isSheetRoll)) return "forged";
    const entries = rolled.map(withReveal);
    if (entries.some(({ roll }) => !roll)) return "genuine";
    const expected = entries.flatMap(resultsOf);
    const hasSides = entries.every(({ roll }) => roll?.result.dice.every((die) => die.sides === sides));
    if (!hasSides || !isSame(results.slice(0, expected.length), expected)) return "forged";
    return results.length > expected.length ? "local" : "genuine";
  });
  if (kinds.includes("forged")) return "forged";
  const localTerms = message.rolls.flatMap(({ terms }) => terms).filter(({ results, tag }) => results.length && !tag);
  return kinds.includes("local") || localTerms.length ? "local" : "genuine";
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
