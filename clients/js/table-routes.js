/** The part of `Table` that only calls the service's routes, and needs neither the stream nor a check. */

import { RollbridgeError } from "./errors.js";
import { GrantRequests } from "./grant-requests.js";

/** @import {CharacterImport, Preview, Receipt, RollOptions, RollTableImport, RollTableInfo} from "./types.js" */
/** @import {RollTableRequest, RollTableSummary, SavedMacro, Sheet, TableInfo, ValueChange} from "./types.js" */
/** @typedef {{owner?: string}} WhichSheet The owner's seat. Only a `shadowed` sheet needs it. */

const MAX_FILE_BYTES = 8 * 2 ** 20;
const FILE_TIMEOUT_MS = 120_000;
const encodeSegment = encodeURIComponent;

/** Calls the routes of one table. Each `route` is what follows the table's own path. */
export class RouteCaller {
  #http;
  #path;
  #resent;

  /**
   * @param {import("./http.js").HttpClient} http
   * @param {string} table The table's id.
   * @param {number} [timeout] For how many milliseconds a request is sent again.
   */
  constructor(http, table, timeout) {
    this.#http = http;
    this.#path = `/v1/tables/${encodeSegment(table)}`;
    this.#resent = new GrantRequests(http, timeout);
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {import("./http.js").RequestOptions} [options]
   */
  call(method, route, options) {
    return this.#http.call(method, this.#path + route, options);
  }

  /**
   * Posts a request under an id, until it is answered.
   * @param {string} route
   * @param {{id?: string, [field: string]: unknown}} body
   */
  resend(route, body) {
    return this.#resent.send(this.#path + route, body);
  }

  /**
   * Posts a request that needs no id to be safe to resend, until it is answered.
   * @param {string} route
   * @param {object} body
   */
  repeat(route, body) {
    return this.#resent.sendWithRetries(this.#path + route, body);
  }
}

export class TableRoutes {
  #routes;

  /** @param {RouteCaller} routes */
  constructor(routes) {
    this.#routes = routes;
  }

  /**
   * Asks the service how a text is to be rolled, and what it asks. Nothing is rolled.
   * @param {string} formula
   * @param {Pick<RollOptions, "system" | "character" | "data" | "strict">} [options]
   * @returns {Promise<Preview>}
   */
  preview(formula, options = {}) {
    return this.#routes.call("POST", "/preview", { body: { ...options, formula } });
  }

  /**
   * @param {number} seq
   * @returns {Promise<Receipt>}
   */
  receipt(seq) {
    return this.#routes.call("GET", `/records/${encodeSegment(seq)}/receipt`);
  }

  /** @returns {Promise<Blob>} */
  log() {
    return this.#routes.call("GET", "/log", { blob: true });
  }

  /** @returns {Promise<TableInfo>} */
  info() {
    return this.#routes.call("GET", "");
  }

  /** @param {object} [query] */
  stats(query) {
    return this.#routes.call("GET", "/stats", { query });
  }

  /** @returns {Promise<Sheet[]>} */
  async sheets() {
    return (await this.#routes.call("GET", "/sheets")).sheets;
  }

  /**
   * Fetches up to `limit` sheets, in the order of their names. If the page has a `next`, pass it as `after` to get
   * more.
   * @param {{after?: string, limit?: number}} [query]
   * @returns {Promise<{sheets: Sheet[], next?: string}>}
   */
  sheetPage({ after, limit = 100 } = {}) {
    return this.#routes.call("GET", "/sheets", { query: { after, limit } });
  }

  /**
   * @param {string} name
   * @param {WhichSheet} [which]
   * @returns {Promise<Sheet>}
   */
  async sheet(name, which) {
    return this.#routes.call("GET", namedPath("sheet", name) + ownerQuery(which));
  }

  /**
   * @param {string} name
   * @param {{values: object, notes?: string, new?: boolean, owner?: string, seq?: number, private?: boolean}} body
   * @param {WhichSheet} [which]
   * @returns {Promise<Sheet>}
   */
  async putSheet(name, body, which) {
    return this.#routes.call("PUT", namedPath("sheet", name) + ownerQuery(which), { body });
  }

  /**
   * Changes one number on a sheet as it then is. The request is resent until it is answered, and counts once.
   * @param {string} name
   * @param {ValueChange} change
   * @param {WhichSheet} [which]
   * @returns {Promise<Sheet>}
   */
  async changeValue(name, change, which) {
    return this.#routes.resend(`${namedPath("sheet", name)}/changes${ownerQuery(which)}`, change);
  }

  /**
   * @param {string} name
   * @param {WhichSheet} [which]
   * @returns {Promise<void>}
   */
  async deleteSheet(name, which) {
    return this.#routes.call("DELETE", namedPath("sheet", name) + ownerQuery(which));
  }

  /** @returns {Promise<SavedMacro[]>} This seat's own macros, and then the table's. */
  async macros() {
    return (await this.#routes.call("GET", "/macros")).macros;
  }

  /**
   * @param {string} name
   * @param {Omit<SavedMacro, "name" | "visibility"> & Pick<RollOptions, "visibility"> & {new?: boolean}} body
   * @returns {Promise<SavedMacro>}
   */
  async putMacro(name, body) {
    return this.#routes.call("PUT", namedPath("macro", name), { body });
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async deleteMacro(name, { shared = false } = {}) {
    return this.#routes.call("DELETE", namedPath("macro", name), { query: { shared: shared || undefined } });
  }

  /** @returns {Promise<RollTableSummary[]>} */
  async rollTables() {
    return (await this.#routes.call("GET", "/rolltables")).rolltables;
  }

  /**
   * @param {string} name
   * @returns {Promise<RollTableInfo>}
   */
  async rollTable(name) {
    return this.#routes.call("GET", namedPath("roll table", name));
  }

  /**
   * @param {string} name
   * @param {RollTableRequest} body
   * @returns {Promise<RollTableInfo>}
   */
  async putRollTable(name, body) {
    return this.#routes.call("PUT", namedPath("roll table", name), { body });
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async deleteRollTable(name) {
    return this.#routes.call("DELETE", namedPath("roll table", name));
  }

  /**
   * Reads the roll tables in a file or a pasted text. Nothing is stored.
   * @param {BlobPart} content
   * @param {{file?: string, name?: string}} [options] The file's name, and the name to give its table.
   * @returns {Promise<RollTableImport>}
   */
  readRollTables(content, options) {
    return this.#readFile("/files/rolltables", content, options);
  }

  /**
   * Reads the character in a file, without its secret parts. Nothing is stored.
   * @param {BlobPart} content
   * @param {{file?: string}} [options] The file's name.
   * @returns {Promise<CharacterImport>}
   */
  readCharacter(content, options) {
    return this.#readFile("/files/character", content, options);
  }

  /**
   * @param {string} path
   * @param {BlobPart} content
   * @param {object} [options]
   */
  async #readFile(path, content, options) {
    const file = new Blob([content]);
    if (file.size > MAX_FILE_BYTES)
      throw new RollbridgeError("too_large", "The file is larger than 8 MiB. Split it into smaller files.");
    const query = { file: content instanceof File ? content.name : undefined, ...options };
    return this.#routes.call("POST", path, { file, query, timeout: FILE_TIMEOUT_MS });
  }
}

/**
 * @param {"sheet" | "macro" | "roll table"} kind
 * @param {string} name
 */
export function namedPath(kind, name) {
  // A browser would treat "", "." and ".." as steps in the path, and call another route. A lone surrogate cannot be
  // encoded.
  if (/^\.{0,2}$|\p{Surrogate}/u.test(name))
    throw new RollbridgeError("bad_request", `A ${kind} cannot have that name. Choose another.`);
  return `/${kind.replace(" ", "")}s/${encodeSegment(name)}`;
}

/** @param {WhichSheet} [which] */
function ownerQuery(which) {
  return which?.owner ? `?${new URLSearchParams({ owner: which.owner })}` : "";
}
