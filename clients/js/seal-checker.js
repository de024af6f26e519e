/** Checks what a private sheet, a call or a fight has sealed. A `RecordChecker` calls it for each record. */

import { canonical, digest } from "./crypto.js";
import { isAuthentic, runCheck } from "./record-checker.js";
import { isContents, isReadable, publicOrder, sealedTypeOf } from "./records.js";

/** @import {RecordChecker} from "./record-checker.js" */
/** @import {Contents, Finding, Findings, LogRecord, RawEntry} from "./types.js" */
/** @typedef {{type?: string, sealed?: string}} Seal */

const MAX_SEALS = 5000;

export class SealChecker {
  /** @type {Map<number, Seal>} The seals that an `unseal` may yet open, by the seqs of their records. */
  #seals = new Map();
  #fetchRecord;

  /** @param {import("./draw-checker.js").FetchRecord} fetchRecord */
  constructor(fetchRecord) {
    this.#fetchRecord = fetchRecord;
  }

  /**
   * Gives the finding for an entry's contents, if it has any, and the contents themselves unless they are false.
   * @param {RecordChecker} checker
   * @param {RawEntry} raw
   * @param {Findings} envelope The findings for the record's hash and signature.
   * @returns {Promise<{findings?: Findings, contents?: Contents}>}
   */
  async check(checker, { record, contents: beside }, envelope) {
    if (!isReadable(record)) return {};
    if (isAuthentic(envelope)) this.#remember(record);
    const isUnseal = record.kind === "unseal";
    if (!isUnseal && beside === undefined) return {};
    const contents = isUnseal ? record.contents : beside;
    const finding = isUnseal ? await this.#checkUnseal(checker, record) : await checkBeside(record, contents);
    return { findings: { contents: finding }, ...(finding !== "failed" && { contents }) };
  }

  /** @param {LogRecord} record */
  #remember(record) {
    if (record.sealed && (record.kind === "privatesheet" || record.kind === "call"))
      this.#seals.set(record.seq, sealOf(record));
    if (this.#seals.size > MAX_SEALS) this.#seals.delete(Number(this.#seals.keys().next().value));
  }

  /**
   * @param {RecordChecker} checker
   * @param {LogRecord} unseal
   * @returns {Promise<Finding>}
   */
  async #checkUnseal(checker, { seq, opens = -1, contents }) {
    const isEarlier = Number.isSafeInteger(opens) && opens >= 0 && opens < seq;
    if (!isEarlier || !isContents(contents) || contents.type === "order") return "failed";
    let seal = this.#seals.get(opens);
    this.#seals.delete(opens);
    if (!seal) {
      const opened = await this.#fetchRecord(opens);
      if (!opened) return "unchecked";
      if (opened.seq !== opens || !isAuthentic(await checker.authenticate(opened))) return "failed";
      if (!isReadable(opened)) return "unchecked";
      seal = sealOf(opened);
    }
    return runCheck(() => isSealedBy(seal, contents));
  }
}

/**
 * @param {LogRecord} record
 * @returns {Seal}
 */
function sealOf(record) {
  return { type: sealedTypeOf(record), sealed: record.sealed };
}

/**
 * @param {Seal} seal
 * @param {Contents} contents
 */
async function isSealedBy({ type, sealed }, contents) {
  return contents.type === type && (await digest(contents)) === sealed;
}

/**
 * Checks the contents that came beside a record. A fight's record must show all of its order that is not hidden.
 * @param {LogRecord} record
 * @param {unknown} contents
 */
function checkBeside(record, contents) {
  return runCheck(
    async () =>
      isContents(contents) &&
      (await isSealedBy(sealOf(record), contents)) &&
      (contents.type !== "order" || canonical(publicOrder(contents.order)) === canonical(record.order)),
  );
}
