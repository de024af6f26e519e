/** Makes HTTP calls to the service, and turns every failure into a RollbridgeError. */

import { isTransient, errorFromService, RollbridgeError, unreachable } from "./errors.js";
import { backOff, sleep } from "./retry.js";

/**
 * @typedef {object} RequestOptions
 * @property {object} [body]
 * @property {Blob} [file] A body to send as it is, in place of JSON.
 * @property {object} [query]
 * @property {number} [timeout] The time limit in milliseconds.
 * @property {boolean} [blob] Whether the reply is a file. A file has no time limit.
 */

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** Calls one service, with an optional bearer token. */
export class HttpClient {
  #token;

  /**
   * @param {string} url
   * @param {string} [token]
   */
  constructor(url, token) {
    this.url = url;
    this.#token = token;
    if (token !== undefined && /[^ -~]/.test(token)) {
      throw new RollbridgeError("bad_link", "This link has a stray character in it. Copy it again.");
    }
  }

  /** The token is behind a getter, so that logging this object does not show it. */
  get token() {
    return this.#token;
  }

  set token(token) {
    this.#token = token;
  }

  /**
   * Makes a call, and retries it after a short rate limit. That is safe, because a rate-limited request does nothing.
   * @param {string} method
   * @param {string} path
   * @param {RequestOptions} [call]
   */
  async call(method, path, call) {
    for (let tries = 1; ; tries++) {
      try {
        return await this.callOnce(method, path, call);
      } catch (error) {
        const { code, retryAfter = 1 } = /** @type {RollbridgeError} */ (error);
        if (code !== "rate_limited" || tries === 5 || retryAfter > 5) throw error;
        await sleep(1000 * retryAfter * tries);
      }
    }
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {RequestOptions} [call]
   * @returns {Promise<any>}
   */
  async callOnce(method, path, { body, file, query = {}, timeout = 30_000, blob = false } = {}) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
    const search = given.length ? `?${new URLSearchParams(given)}` : "";
    const sent = body && JSON.stringify(body);
    let response, text;
    try {
      response = await fetch(this.url + path + search, {
        method,
        body: file ?? sent,
        headers: {
          ...(this.#token && { Authorization: `Bearer ${this.#token}` }),
          ...(sent && { "Content-Type": "application/json" }),
          ...(file && { "Content-Type": "application/octet-stream" }),
        },
        credentials: "omit",
        signal: blob ? null : AbortSignal.timeout(Math.ceil(timeout)),
      });
      if (blob && response.ok) return await response.blob();
      text = await response.text();
    } catch {
      throw this.#connectionError();
    }
    return response.status === 204 ? undefined : this.#readReply(response, text);
  }

  /**
   * @param {Response} response
   * @param {string} text
   */
  #readReply({ ok, status }, text) {
    let reply;
    try {
      reply = JSON.parse(text);
    } catch {
      // The reply is not JSON, so it came from a proxy or from another program. That is reported below.
    }
    if (ok && reply instanceof Object) return reply;
    if (typeof reply?.error?.code === "string") throw errorFromService(reply.error);
    if (status === 429)
      throw new RollbridgeError("rate_limited", "That was too many requests. Wait a moment, and try again.");
    if (status === 413)
      throw new RollbridgeError("too_large", "That request is too large. Send only the values that it needs.");
    throw status >= 500 ? unreachable(this.url) : notRollbridge(this.url);
  }

  /** A browser does not say why a request failed, but mixed content can be recognised from the two addresses. */
  #connectionError() {
    return mixedContentError(this.url) ?? unreachable(this.url);
  }
}

/** @param {string} url */
export function notRollbridge(url) {
  return new RollbridgeError("not_rollbridge", `What answers at ${url} is not Rollbridge. Check the link's address.`);
}

/**
 * Returns an error if this page is on HTTPS and the service is on plain HTTP, which browsers block.
 * @param {string} url
 */
export function mixedContentError(url) {
  const { protocol, hostname } = new URL(url);
  if (globalThis.location?.protocol !== "https:" || protocol === "https:" || LOOPBACK.test(hostname)) return undefined;
  return new RollbridgeError(
    "insecure",
    `This page is on HTTPS, so it may not open http:// or ws:// to ${hostname}. Ask the host for an https:// link.`,
  );
}

/**
 * Whether to keep trying to open a table. This covers more than transient errors, because a proxy may answer with its
 * own page while the service restarts.
 * @param {RollbridgeError} error
 */
export function isRetryable(error) {
  return isTransient(error) || error.code === "not_rollbridge" || error.code === "internal";
}

/**
 * Does a job in the background, again and again while the service is out of reach. It gives undefined if the job is
 * refused, or if the table stops.
 * @template T
 * @param {{state: string}} table
 * @param {() => Promise<T>} job
 */
export async function keepTrying(table, job) {
  for (let tries = 0; table.state !== "closed" && table.state !== "diverged"; tries++) {
    try {
      return await job();
    } catch (error) {
      if (!isRetryable(/** @type {RollbridgeError} */ (error))) break;
      await sleep(backOff(tries));
    }
  }
  return undefined;
}
