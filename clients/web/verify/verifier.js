/** Checks a whole log or receipt. It makes every check that does not need a formula to be parsed, and uses no DOM. */

import { tableIdOf } from "../../js/crypto.js";
import { runCheck, PROBLEMS, RecordChecker } from "../../js/record-checker.js";
import { followsUp } from "../../js/records.js";
import { describeBadRecord, readRollAt } from "./bad-record.js";
import { VerificationError, ensure } from "./errors.js";
import { RecordReader } from "./file-reader.js";
import { GameRules } from "./game-rules.js";
import { IntentRules } from "./intent-rules.js";
import { KeptRules, MismatchError } from "./kept-rules.js";
import { LogRules } from "./log-rules.js";
import { rollOfReceipt } from "./receipt-rules.js";
import { RollTableRules } from "./roll-table-rules.js";
import { ensureIsRecord, ensureSchema } from "./schema.js";
import { SealRules } from "./seal-rules.js";
import { Tally } from "./tally.js";

/** @import {Findings, LogRecord} from "../../js/types.js" */
/** @import {KeptRecord} from "./kept-record.js" */
/**
 * Records from outside a file, to compare it with.
 * @typedef {object} Outside
 * @property {KeptRecord} [kept] A record that the file must hold.
 * @property {(table: string) => Promise<KeptRecord[]>} [findSeen] Gives the last records that this browser saw.
 */
/**
 * A roll, with its intent and its reveal or keep, if it has them.
 * @typedef {{record: LogRecord, intent?: LogRecord, followUp?: LogRecord}} RollRecords
 */

/**
 * @typedef {object} Report
 * @property {"sound" | "unsound" | "unreadable" | "newer"} verdict
 * @property {"log" | "receipt"} form
 * @property {Tally["counts"]} counts
 * @property {Tally["seats"]} seats
 * @property {Tally["relinks"]} relinks
 * @property {boolean} signed Whether this browser could check the signatures.
 * @property {Map<string | undefined, string>} names Each seat's name, by its id.
 * @property {Map<number | undefined, import("./call-rules.js").TrackedCall>} calls Each call, by its seq.
 * @property {boolean} [hasFight] Whether a log has an order of initiative.
 * @property {boolean} [hasOpenedSheet] Whether a log reveals a private sheet.
 * @property {LogRecord} [table] The first record.
 * @property {LogRecord} [head] The last record that passed.
 * @property {RollRecords} [roll] The receipt's roll, or the log's last roll.
 * @property {number} [openIntent] The seq of the log's last record, if that is an intent.
 * @property {KeptRules["matched"]} [matched]
 * @property {number} [seenLater] The seq of the latest record that this browser saw, if the log stops before it.
 * @property {string} [problem]
 * @property {import("./kept-rules.js").Mismatch} [mismatch] Set if the problem shows only against a kept record.
 * @property {number} [seq] The seq of the first bad record.
 * @property {number} [line]
 * @property {string} [roller] The name of the seat whose roll the bad record claims to be about.
 * @property {string} [formula] That roll's formula, shortened.
 */

// Signatures are checked off the page's thread, so a batch keeps several cores busy.
const BATCH = 64;
// A receipt has up to eight records about its roll, and the 100 roll tables that a macro may reach.
const MAX_IN_RECEIPT = 108;

/**
 * @param {Blob} file
 * @param {(progress: number) => unknown} [onProgress] Awaited after each batch. If it throws, the check stops.
 * @param {Outside} [outside]
 * @returns {Promise<Report>}
 */
export async function verifyFile(file, onProgress = () => {}, outside = {}) {
  const reader = new RecordReader(file);
  const verifier = new FileVerifier(reader, outside);
  try {
    try {
      for await (const record of reader.records()) {
        if ((await verifier.read(record)) < BATCH) continue;
        await verifier.flush();
        await onProgress(reader.progress);
      }
    } finally {
      // Check the records already read, so that a bad record is reported before any damage later in the file.
      await verifier.flush();
    }
    verifier.finish();
    return verifier.report;
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    const place = { seq: error.seq, ...(verifier.failed ?? { line: reader.line }) };
    const { verdict, message: problem } = error;
    const bad = verdict === "unsound" && verifier.badRecord(error.seq);
    const about = bad && (await describeBadRecord(bad, verifier.report.names, (seq) => readRollAt(file, seq)));
    const mismatch = error instanceof MismatchError ? error.mismatch : undefined;
    return { ...verifier.report, form: reader.form, verdict, problem, mismatch, ...place, ...about };
  }
}

/**
 * Finds one roll in a log that has already passed. The seq of its intent, its reveal or its keep finds it too.
 * @param {Blob} file
 * @param {number} seq
 * @param {(progress: number) => unknown} onProgress
 * @returns {Promise<RollRecords | undefined>}
 */
export async function findRoll(file, seq, onProgress) {
  const reader = new RecordReader(file);
  let roll, intent;
  for await (const record of reader.records()) {
    const original = followsUp(record);
    if (record.seq === seq && original !== undefined) return findRoll(file, original, onProgress);
    if (record.kind === "intent" && [seq - 1, seq].includes(record.seq)) [intent, seq] = [record, record.seq + 1];
    if (record.seq === seq) roll = record;
    if (roll && roll.kind !== "roll") return undefined;
    if (roll && original === seq) return { record: roll, intent, followUp: record };
    if (roll && !roll.sealed && roll.roll.result.outcome !== "pending") break;
    if (record.seq % BATCH === 0) await onProgress(reader.progress);
  }
  return roll && { record: roll, intent };
}

class FileVerifier {
  #tally = new Tally();
  /** @type {Report} */
  report = {
    verdict: "sound",
    form: "log",
    signed: true,
    names: this.#tally.names,
    calls: new Map(),
    counts: this.#tally.counts,
    seats: this.#tally.seats,
    relinks: this.#tally.relinks,
  };
  /**
   * The position of the record that is being checked, for the report if it fails.
   * @type {{seq?: number, line?: number} | undefined}
   */
  failed;
  /** @type {LogRecord | undefined} The record that is being checked. */
  #checking;
  #reader;
  #kept;
  #findSeen;
  /** @type {RecordChecker | undefined} */
  #checker;
  #rules = new LogRules();
  #game = new GameRules(this.#rules, this.report.calls);
  #seals = new SealRules();
  #rollTables = new RollTableRules();
  #intents = new IntentRules(this.#tally.names);
  /** @type {{record: LogRecord, line: number, authentic: Promise<Findings>}[]} */
  #batch = [];
  /** @type {LogRecord[]} */
  #receipt = [];

  /**
   * @param {RecordReader} reader
   * @param {Outside} outside
   */
  constructor(reader, { kept, findSeen }) {
    this.#reader = reader;
    this.#kept = new KeptRules(kept);
    this.#findSeen = findSeen;
  }

  /**
   * Returns the record that failed, if the failure is any record's.
   * @param {number} [seq] The seq that the error names. A receipt's records are checked together, once all are read.
   */
  badRecord(seq) {
    return this.#checking ?? this.#receipt.find((record) => record.seq === seq);
  }

  /**
   * Queues a record, and starts checking its hash and signature. Returns how many records are queued.
   * @param {LogRecord} record
   */
  async read(record) {
    ensureIsRecord(record, !this.#checker);
    if (!this.#checker) {
      ensure(
        record.kind === "table" && record.seq === 0,
        "The table's first record, which holds its key, is missing from the start.",
      );
      ensure(
        (await runCheck(async () => (await tableIdOf(record.key)) === record.table)) === "ok",
        "The table's id is not that of its key.",
      );
      const { table, key } = record;
      this.report.form = this.#reader.form;
      if (this.report.form === "log") this.#kept.seen = (await this.#findSeen?.(table)) ?? [];
      this.#checker = new RecordChecker({
        table,
        key,
        names: this.report.names,
        fetchReceipt: async () => undefined,
        maxOpenRolls: Infinity,
      });
    }
    return this.#batch.push({ record, line: this.#reader.line, authentic: this.#checker.authenticate(record) });
  }

  async flush() {
    for (const { record, line, authentic } of this.#batch.splice(0)) {
      this.failed = { seq: Number.isSafeInteger(record.seq) ? record.seq : undefined, line };
      this.#checking = record;
      this.#checkEnvelope(record, await authentic);
      this.#kept.add(record);
      if (this.report.form === "log") this.#rules.add(record);
      else ensure(this.#receipt.push(record) <= MAX_IN_RECEIPT, "It does not belong in this roll's receipt.");
      await this.#seals.add(record);
      const intent = await this.#intents.add(record);
      const { check, roller } = await /** @type {RecordChecker} */ (this.#checker).check({ record }, authentic);
      ensure(check.status !== "failed", check.problem ?? "");
      if (this.report.form === "log") this.#addToLog(record, intent, roller?.seat);
      this.report.counts.records++;
      this.report.table ??= record;
      this.report.head = record;
      this.failed = this.#checking = undefined;
    }
  }

  finish() {
    const { report } = this;
    this.failed = {};
    // A receipt's own faults come first, so that a record which it merely lacks cannot hide them.
    if (report.form === "receipt") this.#finishReceipt();
    report.seenLater = this.#kept.finish(report.form, report.head?.seq ?? -1);
    report.matched = this.#kept.matched;
    report.openIntent = this.#rules.openIntent;
  }

  /**
   * Makes the checks that rely on a record's dice and seals being right, and then counts it.
   * @param {LogRecord} record
   * @param {LogRecord} [intent] The intent that the record completes.
   * @param {string} [roller] The seat that rolled, if the record holds a roll.
   */
  #addToLog(record, intent, roller) {
    const { report } = this;
    this.#rollTables.add(record);
    this.#game.add(record, roller);
    this.#addToReport(record, intent);
    report.counts.sealedSheetRolls = this.#game.sealedSheetRolls;
    report.hasFight ||= record.kind === "initiative";
    report.hasOpenedSheet ||= record.contents?.type === "sheet";
  }

  #finishReceipt() {
    const { seat, record, intent, followUp, call } = rollOfReceipt(this.#receipt);
    if (call) this.report.calls.set(record.call, call);
    if ((record.roll ?? followUp?.roll)?.private) this.report.counts.sealedSheetRolls = 1;
    for (const one of this.#receipt) if (one.kind === "call" || one.kind === "unseal") this.#addToReport(one);
    this.#addToReport(seat);
    this.#addToReport(record, intent);
    if (followUp) this.#addToReport(followUp);
  }

  /**
   * @param {LogRecord} record
   * @param {Findings} authentic
   */
  #checkEnvelope(record, { hash, signature }) {
    const { table, head, form } = this.report;
    const written = hash === "failed" ? JSON.stringify(record) : "";
    if (written.includes("\ufffd")) {
      throw new VerificationError(
        "unreadable",
        "Some letters were lost when the file was saved in another encoding than UTF-8. Get it again.",
      );
    }
    const hint = /[^ -~]/.test(written) ? " An editor or a chat can do that, by respelling accented letters." : "";
    ensure(hash === "ok", PROBLEMS.hash + hint);
    ensure(!table || record.table === table.table, "It belongs to another table.");
    ensure(signature !== "failed", PROBLEMS.signature);
    this.report.signed &&= signature === "ok";
    ensureSchema(record);
    if (!head) return;
    ensure(record.kind !== "table", "It is a second table record.");
    ensure(record.seq > head.seq, `It comes after #${head.seq}: a record is repeated or out of order.`);
    ensure(
      record.seq === head.seq + 1 || form === "receipt",
      `It comes right after #${head.seq}: records are missing or out of order.`,
    );
  }

  /**
   * @param {LogRecord} record
   * @param {LogRecord} [intent] The intent that the record completes.
   */
  #addToReport(record, intent) {
    this.#tally.add(record, intent);
    const shown = this.report.roll;
    if (record.kind === "roll") this.report.roll = { record, intent };
    else if (shown && followsUp(record) === shown.record.seq) shown.followUp = record;
  }
}
