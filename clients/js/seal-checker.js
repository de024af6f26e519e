/** Checks what a private sheet, a call or a fight has sealed. A `RecordChecker` calls it for each record. */

import { canonical, digest } from "./crypto.js";
import { isContents, isReadable, publicOrder, sealedTypeOf } from "./records.js";

/** @import {Contents, Finding, Findings, LogRecord, RawEntry} from "./types.js" */
/** @typedef {Pick<LogRecord, "kind" | "sealed" | "order">} Seal */

export class SealChecker {
  /** @type {Map<number, Seal>} The seals that an `unseal` may yet open, by the seqs of their records. */
  #seals = new Map();
  #maxSeals;
  #isSigned;
  #fetchRecord;

  /**
   * @param {number} maxSeals How many seals to remember.
   * @param {(record: LogRecord) => Promise<boolean>} isSigned Whether a record is as the table signed it.
   * @param {import("./draw-checker.js").FetchRecord} [fetchRecord]
   */
  constructor(maxSeals, isSigned, fetchRecord) {
    this.#maxSeals = maxSeals;
    this.#isSigned = isSigned;
    this.#fetchRecord = fetchRecord;
  }

  /**
   * Gives the finding for an entry's contents, if it has any, and the contents themselves unless they are false.
   * @param {RawEntry} raw
   * @param {boolean} isSigned Whether its record is as the table signed it.
   * @returns {Promise<{findings?: Findings, contents?: Contents}>}
   */
  async check({ record, contents: beside }, isSigned) {
    if (!isReadable(record)) return {};
    if (isSigned) this.#remember(record);
    const isUnseal = record.kind === "unseal";
    if (!isUnseal && beside === undefined) return {};
    const contents = isUnseal ? record.contents : beside;
    const finding = await (isUnseal ? this.#checkUnseal(record) : checkContents(record, contents));
    return { findings: { contents: finding }, ...(isSigned && finding !== "failed" && { contents }) };
  }

  /** @param {LogRecord} record */
  #remember({ seq, kind, sealed }) {
    if (sealed && (kind === "privatesheet" || kind === "call")) this.#seals.set(seq, { kind, sealed });
    if (this.#seals.size > this.#maxSeals) this.#seals.delete(Number(this.#seals.keys().next().value));
  }

  /**
   * @param {LogRecord} unseal
   * @returns {Promise<Finding>}
   */
  async #checkUnseal({ seq, opens = -1, contents }) {
    const isEarlier = Number.isSafeInteger(opens) && opens >= 0 && opens < seq;
    if (!isEarlier || !isContents(contents) || contents.type === "order") return "failed";
    const held = this.#seals.get(opens);
    if (held && this.#seals.delete(opens)) return checkContents(held, contents);
    const opened = await this.#fetchRecord?.(opens);
    if (!opened) return "unchecked";
    if (opened.seq !== opens || !(await this.#isSigned(opened))) return "failed";
    return isReadable(opened) ? checkContents(opened, contents) : "unchecked";
  }
}

/**
 * Checks contents against their record. A fight's record must also show all of its order that is not hidden.
 * @param {Seal} record
 * @param {unknown} contents
 * @returns {Promise<Finding>}
 */
async function checkContents(record, contents) {
  if (!isContents(contents) || contents.type !== sealedTypeOf(record)) return "failed";
  try {
    const isShown = contents.type !== "order" || canonical(publicOrder(contents.order)) === canonical(record.order);
    return isShown && (await digest(contents)) === record.sealed ? "ok" : "failed";
  } catch {
    // They have no canonical form.
    return "failed";
  }
}
