/** The API calls that need no seat: the public ones, and the host's. */

import { GrantRequests } from "./grant-requests.js";
import { HttpClient } from "./http.js";
import { normalizeUrl, parseHostLink } from "./links.js";

/** @import {Organiser, OrganiserGrant, WallLinks} from "./sharing-types.js" */
/** @import {Grant, Odds, Receipt, Result, SystemInfo, TableSummary} from "./types.js" */
/** @typedef {{system: string, formula: string, data?: Record<string, unknown>, strict?: boolean}} Formula */

const encodeSegment = encodeURIComponent;

/** The calls that anyone may make, without a token. */
export class Service {
  #http;

  /** @param {string} url */
  constructor(url) {
    this.url = normalizeUrl(url);
    this.#http = new HttpClient(this.url);
  }

  /** @returns {Promise<SystemInfo[]>} */
  async systems() {
    return (await this.#http.call("GET", "/v1/systems")).systems;
  }

  /**
   * @param {string} system
   * @param {string} name
   * @param {object} [query]
   */
  lookup(system, name, query) {
    return this.#http.call("GET", `/v1/systems/${encodeSegment(system)}/${encodeSegment(name)}`, { query });
  }

  /**
   * @param {Formula & {character?: string}} body `character` says whose values `data` holds.
   * @returns {Promise<Odds>}
   */
  odds(body) {
    return this.#http.call("POST", "/v1/odds", { body });
  }

  /**
   * @param {Formula & {rules?: number, seed?: string, nonce?: string, faces?: number[], rolltables?: object}} body
   * @returns {Promise<{result: Result, text: string}>}
   */
  replay(body) {
    return this.#http.call("POST", "/v1/replay", { body });
  }

  /**
   * Fetches the receipt that a short proof link stands for, without checking it.
   * @param {string} token
   * @returns {Promise<Receipt>}
   */
  async proof(token) {
    return new HttpClient(this.url, token).call("GET", "/v1/proof");
  }

  /** @returns {Promise<{status: string, version: string}>} */
  health() {
    return this.#http.call("GET", "/healthz");
  }
}

/** The calls that need the host's key, or an organiser's. */
export class Host {
  #http;
  #grants;

  /**
   * @param {string | {url: string, key: string}} link
   * @param {{timeout?: number}} [options] `timeout` is how many milliseconds to keep resending a request.
   */
  constructor(link, { timeout } = {}) {
    const { url, key } = link instanceof Object ? link : parseHostLink(link);
    this.url = normalizeUrl(url);
    this.#http = new HttpClient(this.url, key);
    this.#grants = new GrantRequests(this.#http, timeout);
  }

  /**
   * @param {{name: string, system?: string, gm?: string, id?: string}} body
   * @returns {Promise<Grant>} The GM's seat.
   */
  createTable(body) {
    return this.#grants.send("/v1/tables", body);
  }

  async tables() {
    /** @type {TableSummary[]} */
    const tables = [];
    let after;
    do {
      const page = await this.#http.call("GET", "/v1/tables", { query: { after } });
      tables.push(...page.tables);
      after = page.next;
    } while (after);
    return tables;
  }

  /**
   * Issues a new link for a seat. The old link stops working at once.
   * @param {string} table
   * @param {string} seat
   * @param {{id?: string}} [options]
   * @returns {Promise<Grant>}
   */
  relink(table, seat, { id } = {}) {
    return this.#grants.send(`/v1/tables/${encodeSegment(table)}/seats/${encodeSegment(seat)}/token`, { id });
  }

  /**
   * @param {string} table
   * @param {string} seat
   * @returns {Promise<void>}
   */
  removeSeat(table, seat) {
    return this.#http.call("DELETE", `/v1/tables/${encodeSegment(table)}/seats/${encodeSegment(seat)}`);
  }

  /**
   * Make a table read-only, for good.
   * @param {string} table
   */
  async end(table, { revealAll = false } = {}) {
    await this.#http.call("POST", `/v1/tables/${encodeSegment(table)}/end`, { body: { reveal_all: revealAll } });
  }

  /**
   * @param {string} table
   * @returns {Promise<Blob>}
   */
  log(table) {
    return this.#http.call("GET", `/v1/tables/${encodeSegment(table)}/log`, { blob: true });
  }

  /**
   * @param {string} table
   * @returns {Promise<void>}
   */
  deleteTable(table) {
    return this.#http.call("DELETE", `/v1/tables/${encodeSegment(table)}`);
  }

  /** @returns {Promise<Organiser | undefined>} The organiser whose key this is. It is undefined for the host. */
  async organiser() {
    // No table comes after this id, so the reply is short.
    return (await this.#http.call("GET", "/v1/tables", { query: { after: "f".repeat(32) } })).organiser;
  }

  /** @returns {Promise<Organiser[]>} */
  async organisers() {
    return (await this.#http.call("GET", "/v1/organisers")).organisers;
  }

  /**
   * Adds an organiser. If the reply is lost, look for them in `organisers`, and replace their key.
   * @param {string} name
   * @param {{limit?: number}} [options]
   * @returns {Promise<OrganiserGrant>}
   */
  addOrganiser(name, { limit } = {}) {
    return this.#http.call("POST", "/v1/organisers", { body: { name, limit } });
  }

  /**
   * @param {string} organiser
   * @param {{name?: string, limit?: number}} change
   * @returns {Promise<Organiser>}
   */
  editOrganiser(organiser, { name, limit }) {
    return this.#http.call("PUT", `/v1/organisers/${encodeSegment(organiser)}`, { body: { name, limit } });
  }

  /**
   * Issues a new key. The old one stops working at once, and so do the links of the organiser's wall.
   * @param {string} organiser
   * @returns {Promise<OrganiserGrant>}
   */
  replaceOrganiserKey(organiser) {
    return this.#http.call("POST", `/v1/organisers/${encodeSegment(organiser)}/key`);
  }

  /**
   * Stops an organiser's key. Their tables go on.
   * @param {string} organiser
   * @returns {Promise<void>}
   */
  removeOrganiser(organiser) {
    return this.#http.call("DELETE", `/v1/organisers/${encodeSegment(organiser)}`);
  }

  /** @returns {Promise<WallLinks>} The links of this organiser's wall. */
  wall() {
    return this.#http.call("GET", "/v1/wall");
  }

  /** @returns {Promise<WallLinks>} New links for the wall. The old ones stop working at once. */
  replaceWall() {
    return this.#http.call("POST", "/v1/wall/token");
  }
}
