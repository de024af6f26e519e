/** Reads a record that someone kept, which a later log must still hold. The rules are those of `known_head.py`. */

import { hashOf } from "../../js/crypto.js";
import { runCheck } from "../../js/record-checker.js";
import { VerificationError } from "./errors.js";
import { RecordReader } from "./file-reader.js";

/**
 * A record's number and hash. It has `table` if the whole record was kept.
 * @typedef {{seq: number, hash: string, table?: string}} KeptRecord
 */

const MAX_LINE_BYTES = 1000;
const LINE = /^[^{]*?(?<!\w)(\d{1,15})\s*:\s*([0-9a-f]{64})(?!\w)[^{]*$/i;
const PART_OF_LINE = /^\W*(\d+\s*(:\s*\w*)?|[0-9a-f]{64})\W*$/i;
const NOT_KEPT = "That is not a receipt, a saved record or a log. Use one of those, from the table's page.";

/**
 * Reads a "Last record" line, or takes the latest record of a receipt, its link, a log, or a file that the table's page
 * saved as evidence. It throws if that record was edited, so that damage to it is never blamed on the log.
 * @param {Blob} file
 * @returns {Promise<KeptRecord & {provesNothingAlone: boolean}>}
 *   `provesNothingAlone` says that the file is of no use except to compare a log with.
 */
export async function readKeptRecord(file) {
  const text = file.size <= MAX_LINE_BYTES ? await file.text().catch(() => "") : "";
  const [, number, digits] = LINE.exec(text) ?? [];
  if (digits) return { seq: Number(number), hash: digits.toLowerCase(), provesNothingAlone: true };
  if (/#p1\./.test(text))
    throw unreadable("A short link holds no record to compare with. Use a saved receipt, or its long link.");
  if (PART_OF_LINE.test(text))
    throw unreadable("That is only part of a “Last record” line. Copy its number, colon and 64 characters.");

  const reader = new RecordReader(file);
  /** @type {any} */
  let latest;
  let values = 0;
  for await (const value of reader.records()) {
    values++;
    for (const record of recordsIn(value)) if (!latest || record.seq > latest.seq) latest = record;
  }
  if (!latest) throw unreadable(NOT_KEPT);
  const { seq, hash, table } = latest;
  if ((await runCheck(async () => (await hashOf(latest)) === hash)) !== "ok")
    throw unreadable(`Its record #${seq} was changed after it was saved. Use the original.`);
  return { seq, hash, table, provesNothingAlone: values === 1 && reader.form === "log" };
}

/**
 * @param {any} value
 * @returns {KeptRecord[]}
 */
function recordsIn(value) {
  const { seq, hash, table, warnings, records = warnings } = value ?? {};
  if (Number.isSafeInteger(seq) && seq >= 0 && typeof hash === "string" && typeof table === "string") return [value];
  if (Array.isArray(records)) return records.flatMap(recordsIn);
  throw unreadable(NOT_KEPT);
}

/** @param {string} message */
function unreadable(message) {
  return new VerificationError("unreadable", message);
}
