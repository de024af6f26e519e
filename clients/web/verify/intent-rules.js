/** Checks each intent, and the roll that completes it. The rules are those of the service's `verifier/intents.py`. */

import { runCheck } from "../../js/record-checker.js";
import { lockOf, MAX_WITNESSES, requestHash, witnessedNonce } from "../../js/witnesses.js";
import { ensure, quoted } from "./errors.js";

/** @import {LogRecord, Roll} from "../../js/types.js" */

export const MISSING_INTENT =
  "It has witnesses' secrets, but the intent that names those witnesses does not come just before it.";

const SHARED_FIELDS = /** @type {const} */ (["seat", "id", "commit", "visibility", "purpose", "call"]);

/**
 * Takes the records of a log or a receipt in order, and throws at the first that does not agree with its intent.
 * Whether every roll has the intent that it needs is checked elsewhere, because a receipt leaves records out.
 */
export class IntentRules {
  /** @type {LogRecord | undefined} The latest record, if it is an intent. */
  #latest;
  /** @type {Map<number | undefined, string | undefined>} Each sealed roll's `request`, by the roll's seq. */
  #sealedRequests = new Map();
  #names;

  /** @param {Map<string | undefined, string>} names The name of each seat that the file has shown so far, by its id. */
  constructor(names) {
    this.#names = names;
  }

  /**
   * Checks the next record. If it is a roll that completes an intent, that intent is returned.
   * @param {LogRecord} record
   */
  async add(record) {
    const { kind, seq, of, roll } = record;
    const intent = kind === "roll" && this.#latest?.seq === seq - 1 ? this.#latest : undefined;
    this.#latest = kind === "intent" ? record : undefined;
    if (kind === "intent") this.#checkWitnesses(record);
    if (kind === "reveal" && roll && this.#sealedRequests.has(of)) {
      await ensureRequested(roll, this.#sealedRequests.get(of));
      this.#sealedRequests.delete(of);
    }
    if (!intent) return undefined;
    await ensureCompletes(record, intent);
    if (roll) await ensureRequested(roll, intent.request);
    else this.#sealedRequests.set(seq, intent.request);
    return intent;
  }

  /**
   * Checks the number of witnesses and their names. A receipt shows only the roller's seat, so there any other seat
   * need only have the same name each time.
   * @param {LogRecord} intent
   */
  #checkWitnesses({ witnesses = [] }) {
    ensure(
      witnesses.length >= 1 && witnesses.length <= MAX_WITNESSES,
      `It names ${witnesses.length} witnesses, and an intent has 1 to ${MAX_WITNESSES}.`,
    );
    for (const { seat, name } of witnesses) {
      const known = this.#names.get(seat) ?? witnesses.find((first) => first.seat === seat)?.name;
      ensure(name === known, `It calls a witness ${quoted(name)}, but that seat's name is ${quoted(known)}.`);
    }
  }
}

/**
 * Throws unless a roll's record agrees with its intent, and has the nonce that the witnesses' secrets give.
 * @param {LogRecord} record
 * @param {LogRecord} intent
 */
async function ensureCompletes(record, intent) {
  const [{ secrets }, { witnesses = [], nonce = "" }] = [record, intent];
  ensure(secrets, `The intent at #${intent.seq} was abandoned: this roll was made without its witnesses.`);
  for (const field of SHARED_FIELDS)
    ensure(record[field] === intent[field], `Its ${field} is not the one that its intent fixed.`);
  ensure(!record.shown === !intent.show, "Whether it shows its total is not what its intent fixed.");
  ensure(
    secrets.length === witnesses.length,
    `The number of secrets is ${secrets.length}, but the number of witnesses is ${witnesses.length}.`,
  );
  const findings = await Promise.all(
    secrets.map((secret, index) => runCheck(async () => !secret || (await lockOf(secret)) === witnesses[index].lock)),
  );
  for (const [index, { name }] of witnesses.entries())
    ensure(findings[index] === "ok", `The secret given for ${quoted(name)} does not open that witness's lock.`);
  ensure(
    record.nonce === (await witnessedNonce(nonce, secrets)),
    "Its nonce is not the one that its intent's nonce and the witnesses' secrets give.",
  );
}

/**
 * @param {Roll} roll
 * @param {string | undefined} request The `request` of the roll's intent.
 */
async function ensureRequested(roll, request) {
  ensure(
    (await requestHash(roll)) === request,
    "It is not the roll that its intent fixed: the formula, or something else in the request, was changed.",
  );
}
