/**
 * Checks each witnessed roll against its intent, and grades every roll. A `RecordChecker` calls it for each record.
 *
 * An intent is not shown, so what is wrong with one is reported on the record that follows it.
 */

import { isAuthentic, runCheck } from "./record-checker.js";
import { hasFields, isFollowUp, isIntent, isReadable, KINDS } from "./records.js";
import { gradeOf, lockOf, MAX_WITNESSES, requestHash, UNCHECKED_WITNESSING, witnessedNonce } from "./witnesses.js";

/** @import {RecordChecker} from "./record-checker.js" */
/** @import {Finding, Findings, LogRecord, RawEntry, Roll, Witnessing} from "./types.js" */
/** @typedef {{intent?: LogRecord, finding: Finding}} FoundIntent */
/**
 * @typedef {object} WitnessResult
 * @property {Findings & {serverSeeded?: boolean}} [findings]
 * @property {Witnessing} [witnessing]
 * @property {LogRecord} [intent]
 */

const SHARED_FIELDS = /** @type {const} */ (["seat", "id", "commit", "visibility", "purpose", "call"]);

export class IntentChecker {
  /** @type {{record: LogRecord, isSound: boolean} | undefined} */
  #previous;
  /** @type {WeakMap<LogRecord, FoundIntent>} Each roll's intent, for as long as the roll awaits a reveal or a keep. */
  #intents = new WeakMap();
  #hasName;
  #describe;

  /**
   * @param {object} options
   * @param {(seat: string, name: string, seq: number) => boolean} options.hasName
   *   Whether a seat may have had this name at this seq.
   * @param {(record: LogRecord, intent?: LogRecord) => Promise<Witnessing>} options.describe Words a roll's grade.
   */
  constructor({ hasName, describe }) {
    this.#hasName = hasName;
    this.#describe = describe;
  }

  /**
   * @param {RecordChecker} checker
   * @param {RawEntry} raw
   * @param {Findings} envelope The findings for the record's hash, signature and chain.
   * @param {{rolled?: LogRecord, roll?: Roll}} contents
   *   `rolled` is the record in which the dice were rolled: this one, or the one that it follows up.
   * @returns {Promise<WitnessResult>}
   */
  async check(checker, { record, intent: attached }, envelope, { rolled, roll }) {
    const previous = this.#previous?.record.seq === record.seq - 1 ? this.#previous : undefined;
    const current = (this.#previous = { record, isSound: isAuthentic(envelope) && envelope.chain !== "failed" });
    if (!isReadable(record)) return {};
    if (previous && isIntent(previous.record) && !(record.kind === "roll" && record.secrets))
      return { findings: { witnesses: "failed" }, ...(holdsRoll(record) && { witnessing: UNCHECKED_WITNESSING }) };
    if (isIntent(record)) {
      const promised = checker.commits.get(record.seat) ?? record.commit;
      const isSound = this.#isWellFormed(record) && record.commit === promised;
      current.isSound &&= isSound;
      return { findings: { witnesses: isSound ? "ok" : "failed" } };
    }
    if (!holdsRoll(record)) return {};
    if (!rolled) return { witnessing: UNCHECKED_WITNESSING };
    if (rolled.secrets === undefined) return { witnessing: await this.#describe(rolled) };

    const found =
      rolled === record && previous
        ? this.#accept(previous.record, previous.isSound)
        : (this.#intents.get(rolled) ?? (await this.#findIntent(checker, rolled, attached)));
    if (found.finding !== "unchecked") this.#intents.set(rolled, found);
    const { intent } = found;
    const witnesses = intent ? await runCheck(() => matchesIntent(rolled, intent, roll)) : found.finding;
    if (witnesses !== "ok") return { findings: { witnesses }, witnessing: UNCHECKED_WITNESSING, intent };
    const serverSeeded = gradeOf(rolled, intent) === "server_seeded";
    return { findings: { witnesses, serverSeeded }, witnessing: await this.#describe(rolled, intent), intent };
  }

  /**
   * Finds the intent of a roll that did not follow it here: a search sends it along, and a receipt holds it.
   * @param {RecordChecker} checker
   * @param {LogRecord} rolled
   * @param {LogRecord} [attached]
   * @returns {Promise<FoundIntent>}
   */
  async #findIntent(checker, rolled, attached) {
    if (attached?.seq === rolled.seq - 1)
      return this.#accept(attached, isAuthentic(await checker.authenticate(attached)));
    const receipt = await checker.receipt(rolled.seq);
    if (!receipt) return { finding: "unchecked" };
    const before = receipt.find(({ seq }) => seq === rolled.seq - 1);
    return before ? this.#accept(before, true) : { finding: "failed" };
  }

  /**
   * Takes the record before a roll with secrets as its intent. One from a newer release cannot be checked.
   * @param {LogRecord} before
   * @param {boolean} isSound
   * @returns {FoundIntent}
   */
  #accept(before, isSound) {
    if (isSound && !isReadable(before)) return { finding: "unchecked" };
    return isSound && isIntent(before) && this.#isWellFormed(before)
      ? { intent: before, finding: "ok" }
      : { finding: "failed" };
  }

  /** @param {LogRecord} intent */
  #isWellFormed(intent) {
    const { witnesses = [], seq } = intent;
    return (
      hasFields(intent, KINDS.intent) &&
      witnesses.length >= 1 &&
      witnesses.length <= MAX_WITNESSES &&
      witnesses.every(({ seat, name }) => this.#hasName(seat, name, seq))
    );
  }
}

/** @param {LogRecord} record */
function holdsRoll(record) {
  return record.kind === "roll" || isFollowUp(record);
}

/**
 * Whether a roll is the one that its intent fixed, with a nonce that follows from its witnesses' secrets.
 * @param {LogRecord} rolled
 * @param {LogRecord} intent
 * @param {Roll} [roll] It is undefined for a hidden roll that this seat may not see.
 */
async function matchesIntent(rolled, intent, roll) {
  const { secrets = [] } = rolled;
  const { witnesses = [], nonce = "" } = intent;
  if (!KINDS.roll.secrets.accepts(secrets) || secrets.length !== witnesses.length) return false;
  const opened = await Promise.all(
    secrets.map(async (secret, index) => !secret || (await lockOf(secret)) === witnesses[index].lock),
  );
  return (
    opened.every(Boolean) &&
    rolled.prev === intent.hash &&
    SHARED_FIELDS.every((field) => rolled[field] === intent[field]) &&
    (rolled.shown === undefined) === (intent.show === undefined) &&
    rolled.nonce === (await witnessedNonce(nonce, secrets)) &&
    (!roll || (await requestHash(roll)) === intent.request)
  );
}
