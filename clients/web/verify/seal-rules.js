/** Holds what each `unseal` opens to the seal of its call or its private sheet, in a log and in a receipt alike. */

import { digest } from "../../js/crypto.js";
import { sealedTypeOf } from "../../js/records.js";
import { ensure } from "./errors.js";

/** @import {LogRecord} from "../../js/types.js" */

/** Takes a file's records in order. Whether an `unseal` names a seal that it may open is checked elsewhere. */
export class SealRules {
  /** @type {Map<number | undefined, {type?: string, sealed: string}>} */
  #seals = new Map();

  /** @param {LogRecord} record */
  async add(record) {
    const { kind, seq, sealed, opens, contents } = record;
    if (sealed && (kind === "call" || kind === "privatesheet"))
      this.#seals.set(seq, { type: sealedTypeOf(record), sealed });
    const seal = this.#seals.get(opens);
    if (!seal || !contents) return;
    ensure(
      (await digest(contents)) === seal.sealed,
      `It is a false reveal: this is not the ${seal.type} that #${opens} sealed.`,
    );
    ensure(contents.type === seal.type, `What #${opens} sealed is not a ${seal.type}.`);
  }
}
