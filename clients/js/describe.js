/** Describes entries, rolls and checks in plain text, so that every display uses the same words. */

import { formatNumber, groupsOf } from "./dice-groups.js";
import { describeMacro, macroLine } from "./macro-card.js";
import { isMacroSystem } from "./macro-systems.js";
import { PROBLEMS } from "./record-checker.js";
import { followsUp, isReadable } from "./records.js";
import { effectsOf, labelOf, valuesOf } from "./roll-values.js";
import { isOpponent } from "./verdicts.js";

/** @import {CallStatus, Check, Entry, Finding, LogRecord, Part, Roll, Status, Verdict} from "./types.js" */
/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */
/** @typedef {import("./types.js").ShownDie} ShownDie */

/**
 * @typedef {object} EntryDescription
 * @property {"roll" | "line" | "none"} display How to show the entry. The other fields are set only for a roll.
 * @property {Roll} [roll] The roll, unless it is hidden from this seat.
 * @property {number} [followsUp] For a reveal or a keep, the seq of the roll that it follows up.
 * @property {number} [rollSeq] The seq of the record in which the dice were rolled.
 * @property {boolean} [wasHidden] Whether the roll was made as a hidden roll, even if this entry reveals it.
 * @property {string} [verb] What the entry's seat did, such as "rolled".
 * @property {string} [caption] For a reveal or a keep, words such as "revealed #12".
 */

/**
 * How each kind of record is shown: as a roll with its dice, or as one line of text. A kind that is not listed here is
 * not meant to be shown. For a roll, `verb` is what its seat did, and `caption` goes before the number of the roll that
 * it follows up.
 * @type {Partial<Record<LogRecord["kind"], {display: "roll" | "line", verb?: string, caption?: string}>>}
 */
const DISPLAYS = {
  table: { display: "line" },
  seat: { display: "line" },
  roll: { display: "roll", verb: "rolled" },
  reveal: { display: "roll", verb: "revealed", caption: "revealed" },
  keep: { display: "roll", verb: "rolled", caption: "chose dice for" },
  sheet: { display: "line" },
  privatesheet: { display: "line" },
  call: { display: "line" },
  close: { display: "line" },
  unseal: { display: "line" },
  initiative: { display: "line" },
  turn: { display: "line" },
  rolltable: { display: "line" },
  reshuffle: { display: "line" },
  reseed: { display: "line" },
  relink: { display: "line" },
  unseat: { display: "line" },
  end: { display: "line" },
};

/** @type {Map<string | undefined, [string, Tone]>} */
const OUTCOMES = new Map([
  ["success", ["Success", "good"]],
  ["resisted", ["Resisted", "good"]],
  ["tainted", ["Tainted success", "warn"]],
  ["pending", ["Choosing dice", "plain"]],
  ["void", ["Void", "warn"]],
  ["failure", ["Failure", "bad"]],
  ["botch", ["Botch", "bad"]],
  ["succumbed", ["Succumbed", "bad"]],
  ["dissolute", ["Dissolute", "bad"]],
]);

/** @type {Map<Verdict | undefined, string>} */
const VERDICTS = new Map([
  ["pass", "Passed"],
  ["tainted", "Passed, tainted"],
  ["fail", "Failed"],
  ["tie", "Tied"],
]);

/** What a display says beside a hidden roll's `shown`, until the roll is revealed. */
export const HOSTS_WORD = "the host's word until it is revealed";

const REASONS = new Map([
  ["division_by_zero", "It divided by zero"],
  ["dice_budget", "It needed more than 2,000 dice"],
  ["out_of_range", "A number went out of range"],
]);

const MACRO_REASONS = new Map([
  ["dice_budget", "It needed more than 2,000 dice or 500 draws"],
  ["out_of_range", "A number went out of range, or a roll table had no row to give"],
]);

/** @type {Record<Status, [string, Tone]>} */
const STATUSES = {
  verified: ["Verified", "good"],
  partial: ["Partly checked", "plain"],
  sealed: ["Sealed", "plain"],
  "server-seeded": ["Server-seeded", "warn"],
  failed: ["Failed its check", "bad"],
};

/** @type {Record<Part, {ok: string, unchecked: string}>} */
const PARTS = {
  faces: { ok: "Every face follows from the seed.", unchecked: "The faces were not checked." },
  draws: {
    ok: "Every drawn row follows from the dice and its roll table.",
    unchecked: "The drawn rows were not compared with their roll tables.",
  },
  commit: { ok: "The seed is the one that the host had promised.", unchecked: "The seed was not checked." },
  published: {
    ok: "That promise was in the log before the roll.",
    unchecked: "The earlier record with the host's promise was not checked.",
  },
  seal: { ok: "It is the roll that was sealed.", unchecked: "What was sealed has not been checked." },
  shown: { ok: "The table was shown what the roll came to.", unchecked: `What is shown is ${HOSTS_WORD}.` },
  contents: { ok: "It is what was sealed.", unchecked: "It was not compared with what was sealed." },
  witnesses: {
    ok: "It was fixed before its witnesses answered, and their secrets went into the dice.",
    unchecked: "Its witnesses were not checked.",
  },
  echo: { ok: "It is the roll that you asked for.", unchecked: "It was not compared with your request." },
  hash: { ok: "The record is unchanged.", unchecked: "The record was not checked for changes." },
  signature: {
    ok: "The table signed it.",
    unchecked:
      globalThis.isSecureContext === false
        ? "The signature was not checked, because browsers turn that check off at an http:// address."
        : "The signature was not checked, because this browser lacks that kind of check.",
  },
  chain: { ok: "It follows the record before it.", unchecked: "Its place in the log was not checked." },
};

/**
 * Says how to show an entry, which roll it holds and which record it follows up, so that a display need not look at the
 * record's kind.
 * @param {Pick<Entry, "record" | "roll">} entry
 * @returns {EntryDescription}
 */
export function describeEntry({ record, roll }) {
  const row = isReadable(record) ? DISPLAYS[record.kind] : undefined;
  if (row?.display !== "roll") return { display: row?.display ?? "none" };
  const original = followsUp(record);
  return {
    display: "roll",
    roll,
    followsUp: original,
    rollSeq: original ?? record.seq,
    wasHidden: Boolean(record.sealed) || record.kind === "reveal",
    verb: row.verb,
    caption: row.caption && `${row.caption} #${original}`,
  };
}

/**
 * Describes a roll: its outcome, its dice grouped by term, and notes such as the DC. A macro's headline is its card as
 * one line.
 * @param {Pick<Roll, "result"> & Partial<Roll>} roll
 * @param {import("./roll-values.js").RollState} [state]
 */
export function describeRoll(roll, state = {}) {
  const { result } = roll;
  const effects = effectsOf(roll, state);
  // A character is Dissolute only once the last box is filled on their sheet.
  const isPremature = result.outcome === "dissolute" && effects && effects.state !== "made";
  const [outcome, tone] = OUTCOMES.get(isPremature ? "succumbed" : result.outcome) ?? [
    result.outcome && String(result.outcome),
    /** @type {Tone} */ ("plain"),
  ];
  const total = result.total === undefined ? undefined : formatNumber(result.total);
  // A Viscounts total is only the size of the matching set, and the notes say that more clearly.
  const plain = [roll.system === "viscounts" ? "" : total, outcome].filter(Boolean).join(", ");
  const card = describeMacro(roll);
  const headline = card ? macroLine(card) : plain;
  const notes = notesOn(roll, effects?.text);
  return { headline, total, outcome, tone, groups: groupsOf(roll), notes, values: valuesOf(roll), effects };
}

/**
 * Words what a hidden roll shows to everyone, such as "19" or "Success". It is undefined if the record shows nothing.
 * @param {Pick<LogRecord, "shown">} record
 */
export function describeShown({ shown }) {
  if (typeof shown?.outcome === "string") return OUTCOMES.get(shown.outcome)?.[0] ?? shown.outcome;
  return typeof shown?.total === "number" ? formatNumber(shown.total) : undefined;
}

/**
 * Words a verdict. Without one, it gives an empty text.
 * @param {Verdict | undefined} verdict
 */
export function describeVerdict(verdict) {
  return VERDICTS.get(verdict) ?? "";
}

/**
 * Words what a call's answers are judged against, to follow "against". It is undefined if the call has no target.
 * @param {Pick<CallStatus, "record" | "target" | "seats">} status
 */
export function describeTarget({ record, target, seats }) {
  if (target === undefined) return record.sealed ? "a sealed target" : undefined;
  if (!isOpponent(target)) return record.under ? `${target} or less` : String(target);
  const opponent = seats.find(({ seat }) => seat === target.seat);
  return opponent ? `${opponent.name}'s roll` : `roll #${target.roll}`;
}

/**
 * Describes what this browser has checked of an entry, as a short label and one line for each check.
 * @param {Check} check
 * @returns {{label: string, tone: Tone, lines: {state: Finding, text: string}[]}}
 */
export function describeCheck(check) {
  const lines = /** @type {Part[]} */ (Object.keys(PARTS)).flatMap((part) => {
    const state = check[part];
    return state ? [{ state, text: state === "failed" ? PROBLEMS[part] : PARTS[part][state] }] : [];
  });
  if (check.newer)
    lines.unshift({
      state: "unchecked",
      text: "A newer Rollbridge wrote this record, so its contents were not checked.",
    });
  if (check.serverSeeded)
    lines.unshift({
      state: "unchecked",
      text: "The roller added no randomness of their own, so the host could have chosen these dice.",
    });
  const onlyUnsigned = lines.every(
    ({ state, text }) => state === "ok" || [PARTS.signature.unchecked, PARTS.chain.unchecked].includes(text),
  );
  const [label, tone] =
    check.status === "partial" && check.faces && onlyUnsigned
      ? ["Dice checked", /** @type {Tone} */ ("good")]
      : STATUSES[check.status];
  return { label, tone, lines };
}

/**
 * @param {Pick<Roll, "result"> & Partial<Roll>} roll
 * @param {string | undefined} effects
 * @returns {string[]}
 */
function notesOn({ system, result: { outcome, reason, detail }, overrides, data }, effects) {
  const facts = Object.entries({ ...detail, ...detail?.set }).filter(([, value]) => typeof value !== "object");
  const { dc, inspirations, overreached, keep, face, count, spirit, vice, stake } = Object.fromEntries(facts);
  return [
    reason && ((isMacroSystem(system) && MACRO_REASONS.get(reason)) || REASONS.get(reason) || String(reason)),
    dc !== undefined && `DC ${dc}`,
    inspirations > 0 && `${inspirations} Inspiration${inspirations > 1 ? "s" : ""}`,
    overreached && "Overreached",
    outcome === "pending" && keep && `Keep ${keep}`,
    count && `Set of ${count}, showing ${face}`,
    spirit !== undefined && `Spirit ${spirit} against Vice ${vice}`,
    stake && outcome !== "resisted" && `${stake} at stake`,
    effects,
    ...(overrides ?? []).map((name) => `${labelOf(system, name)} taken as ${data?.[name]}, not from the sheet`),
  ].filter(Boolean);
}
