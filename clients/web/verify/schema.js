/** Checks that a record has exactly the fields of its kind. */

import { foldCase, isMacroSystem } from "../../js/macro-systems.js";
import { COMBATANT_FIELDS, CONTENTS_FIELDS, ENVELOPE, hasFields, KINDS } from "../../js/records.js";
import { OPPONENT_FIELDS, ROLL_FIELDS, SHOWN_FIELDS, WITNESS_FIELDS } from "../../js/records.js";
import { isOpponent } from "../../js/verdicts.js";
import { ensure, quoted, VerificationError } from "./errors.js";

/** @import {Fields} from "../../js/records.js" */
/** @import {LogRecord, Roll} from "../../js/types.js" */

const FORMULA_SYSTEMS = ["roll20", "foundry", "middens", "viscounts"];
const MAX_PRIVATE = 100;

const isText = (/** @type {unknown} */ value) => typeof value === "string";
const isValue = (/** @type {unknown} */ value) => isText(value) || typeof value === "number";
/** @type {Fields} */
const SHEET_FIELDS = {
  owner: { accepts: isText },
  values: { accepts: (values) => hasFields(values, {}) && Object.values(values).every(isValue) },
  notes: { accepts: isText, optional: true },
};
/** @type {Fields} */
const ROW_FIELDS = {
  low: { accepts: Number.isSafeInteger },
  high: { accepts: Number.isSafeInteger },
  text: { accepts: isText },
};
/** @type {Fields} */
const ROLL_TABLE_FIELDS = {
  formula: { accepts: isText },
  rows: { accepts: (rows) => Array.isArray(rows) && rows.every((row) => hasFields(row, {})) },
  deck: { accepts: (deck) => typeof deck === "boolean", optional: true },
  system: { accepts: (system) => system === "roll20" || system === "foundry", optional: true },
  description: { accepts: isText, optional: true },
};

/**
 * Throws if the JSON is not a record of format 1, with a message that names what it seems to be instead.
 * @param {any} json
 * @param {boolean} isFirst
 */
export function ensureIsRecord(json, isFirst) {
  if (json.v > 1 && Number.isSafeInteger(json.v) && "hash" in json)
    throw new VerificationError(
      "newer",
      `It is in format ${json.v}, and this page reads format 1.`,
      Number.isSafeInteger(json.seq) ? json.seq : undefined,
    );
  if (Object.keys(ENVELOPE).filter((name) => name in json).length >= 4) return;
  const mistake =
    ((json.record || json.entries) &&
      "These are entries, as a table shows them. Export its log, or a roll's receipt.") ||
    (json.error?.message && `This is an error that the service sent instead: ${quoted(json.error.message)}`) ||
    (json.receipt && "A receipt must have nothing beside its records.");
  throw new VerificationError(
    "unreadable",
    mistake || (isFirst ? "This is JSON, but not a log or a receipt." : "This JSON is not a record."),
  );
}

/**
 * Throws unless the record has exactly the fields of its kind. Call it only once the hash and signature have passed, so
 * that an edited record is reported as unsound and not as coming from a newer release.
 * @param {LogRecord} record
 */
export function ensureSchema(record) {
  ensure(typeof record.kind === "string", "It is malformed: it has no kind.");
  const { kind, show, system, contents, target, shown } = record;
  if (!Object.hasOwn(KINDS, kind)) throw unknown("It is of the kind", kind);
  if (kind === "intent" && isText(show) && show !== "total") throw unknown("It asks to show", show);
  if (kind === "call" && isText(system) && !FORMULA_SYSTEMS.includes(system) && !isMacroSystem(system))
    throw unknown("It uses the system", system);
  ensureFields(record, { ...ENVELOPE, ...KINDS[record.kind] });
  if (record.roll) ensureFields(record.roll, ROLL_FIELDS);
  if (record.rolltable) ensureFields(record.rolltable, ROLL_TABLE_FIELDS);
  for (const row of record.rolltable?.rows ?? []) ensureFields(row, ROW_FIELDS);
  for (const witness of record.witnesses ?? []) ensureFields(witness, WITNESS_FIELDS);
  if (contents) ensureContents(contents);
  if (isOpponent(target)) ensureFields(target, OPPONENT_FIELDS);
  for (const combatant of record.order ?? []) ensureFields(combatant, COMBATANT_FIELDS);
  if (shown) ensureFields(shown, SHOWN_FIELDS);
  if (record.roll?.private) ensurePrivate(record.roll, Object.keys(record.roll.private));
  if (kind !== "roll") return;
  const isPublic = record.visibility === "public";
  ensure(
    "roll" in record === isPublic && "sealed" in record !== isPublic,
    "It is malformed: a roll is either public or sealed.",
  );
  ensure(
    !shown || (!isPublic && Object.keys(shown).length === 1),
    "It is malformed: only a hidden roll shows anything, which is a total or else an outcome.",
  );
}

/** @param {import("../../js/types.js").Contents} contents */
function ensureContents(contents) {
  ensure(isText(contents.type), "It is malformed: its contents have no type.");
  if (!Object.hasOwn(CONTENTS_FIELDS, contents.type)) throw unknown("It opens something of the type", contents.type);
  ensureFields(contents, CONTENTS_FIELDS[contents.type]);
  if (contents.type === "sheet" && contents.sheet) ensureFields(contents.sheet, SHEET_FIELDS);
}

/**
 * @param {Roll} roll
 * @param {string[]} names The names of the private sheets that it read.
 */
function ensurePrivate({ system, character }, names) {
  const { size } = new Set(names.map((name) => foldCase(name)));
  ensure(
    size >= 1 && size <= MAX_PRIVATE && size === names.length,
    `A roll that reads private sheets names 1 to ${MAX_PRIVATE}, and each of them once.`,
  );
  ensure(
    !FORMULA_SYSTEMS.includes(system) || names.every((name) => name === character),
    "It names a private sheet that is not its character's, which only a macro can read.",
  );
}

/**
 * Returns the error for something that only a newer release could have written.
 * @param {string} words
 * @param {unknown} name
 */
function unknown(words, name) {
  return new VerificationError("newer", `${words} ${quoted(name)}, which this page does not know.`);
}

/**
 * @param {Record<string, unknown>} value
 * @param {Fields} fields
 */
function ensureFields(value, fields) {
  const other = Object.keys(value).find((name) => !Object.hasOwn(fields, name));
  if (other !== undefined) throw unknown("It has the field", other);
  for (const [name, { accepts, optional }] of Object.entries(fields)) {
    // A field that is false must be left out.
    if (!(name in value ? value[name] !== false && accepts(value[name]) : optional))
      throw new VerificationError("unsound", `It is malformed: look at its ${quoted(name)}.`);
  }
}
