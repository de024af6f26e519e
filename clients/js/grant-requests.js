/** Sends requests that carry an id, such as for a seat or a call, and resends each until it is answered. */

import { isTransient, RollbridgeError } from "./errors.js";
import { isRetryable } from "./http.js";
import { randomHex } from "./crypto.js";
import { backOff, sleep } from "./retry.js";

/** @import {HttpClient} from "./http.js" */

const REMEMBERED_MS = 600_000;
const ID_UNKNOWN = '"id" is not a field of this request.';

/** Remembers the id of a request that got no answer, so that making the same call again resends that request. */
export class GrantRequests {
  /** @type {Map<string, {id: string, until: number}>} */
  #unanswered = new Map();
  #http;
  #timeout;

  /**
   * @param {HttpClient} http
   * @param {number} [timeout] For how many milliseconds a request is sent again.
   */
  constructor(http, timeout = 30_000) {
    this.#http = http;
    this.#timeout = timeout;
  }

  /**
   * Send a request with its own id, or else with a random one.
   * @param {string} path
   * @param {{id?: string, [field: string]: unknown}} body
   * @returns {Promise<any>}
   */
  async send(path, body) {
    if (typeof body?.id === "string") return this.sendWithRetries(path, body);
    const call = JSON.stringify([path, body]);
    for (const [other, { until }] of this.#unanswered) if (until < Date.now()) this.#unanswered.delete(other);
    const id = this.#unanswered.get(call)?.id ?? randomHex();
    this.#unanswered.delete(call);
    try {
      return await this.sendWithRetries(path, { ...body, id });
    } catch (error) {
      if (!(error instanceof RollbridgeError)) throw error;
      // A service of an older release takes no id, so there a resend could create a second table or seat.
      if (error.message.startsWith(ID_UNKNOWN)) return this.#http.call("POST", path, { body });
      if (isRetryable(error)) this.#unanswered.set(call, { id, until: Date.now() + REMEMBERED_MS });
      throw error;
    }
  }

  /**
   * Sends a request that is safe to resend as it is.
   * @param {string} path
   * @param {object} body
   * @returns {Promise<any>}
   */
  async sendWithRetries(path, body) {
    const deadline = Date.now() + this.#timeout;
    for (let tries = 0; ; tries++) {
      try {
        return await this.#http.callOnce("POST", path, { body, timeout: this.#timeout / 3 });
      } catch (error) {
        if (!(error instanceof RollbridgeError && isTransient(error))) throw error;
        const wait = Math.max(backOff(tries, 5_000), 1000 * (error.retryAfter ?? 0));
        if (Date.now() + wait > deadline) throw error;
        await sleep(wait);
      }
    }
  }
}
