/**
 * Makes the document's examples work as they are given.
 *
 * No fixed example can hold a real table's id, a pending commit or a fresh nonce. So the page shows a word in capitals
 * in place of each such value, and fills it in as the request is sent. A word that is copied elsewhere is refused.
 */

import { randomHex } from "../../js/crypto.js";

/** @typedef {{url: string, method: string, headers: Record<string, string>, body?: unknown}} SwaggerRequest */

const NO_LINK = "Paste your seat's link at the top of this page, and press Execute again.";
/** The word for each path parameter, what it stands for, and what to do while it stands for nothing. */
const IN_PATH = {
  table: { word: "MY_TABLE", meaning: "the table of the link that you pasted", advice: NO_LINK },
  seq: {
    word: "LAST_ROLL",
    meaning: "the last roll that you made on this page",
    advice: "Make a roll on this page first, or type a record's number in place of LAST_ROLL.",
  },
  call: {
    word: "LAST_CALL",
    meaning: "the last call that you made on this page",
    advice: "Call for a roll on this page first, or type a call's number in place of LAST_CALL.",
  },
  seat: {
    word: "ADDED_SEAT",
    meaning: "the last seat that you added on this page",
    advice: "Add a seat on this page first, or type a seat's id in place of ADDED_SEAT.",
  },
  invite: {
    word: "LAST_INVITE",
    meaning: "the last invite that you made on this page",
    advice: "Make an invite on this page first, or type an invite's id in place of LAST_INVITE.",
  },
  organiser: {
    word: "ADDED_ORGANISER",
    meaning: "the last organiser that you added on this page",
    advice: "Add an organiser on this page first, or type an organiser's id in place of ADDED_ORGANISER.",
  },
};
/** The routes that take a secret of their own, and what to do while the page has none. */
const SECRETS = {
  organiser: {
    path: /^\/v1\/wall(\/token)?$/,
    advice: "Add an organiser on this page first, or paste an organiser's link at the top.",
  },
  wall: {
    path: /^\/v1\/wall\/rolls$/,
    advice: "Get the links of a wall on this page first, or paste a wall's link at the top.",
  },
  proof: {
    path: /^\/v1\/proof$/,
    advice: "Get a short link on this page first, or paste a short proof link at the top.",
  },
};
const COMMIT = "PENDING_COMMIT";
const NONCE = "RANDOM_NONCE";

/**
 * Puts the words into the document.
 * @param {any} spec
 */
export function addPlaceholders(spec) {
  for (const [name, { word, meaning }] of Object.entries(IN_PATH)) {
    const parameter = spec.components.parameters[name];
    // Swagger UI would refuse the word if it were held to the parameter's own schema.
    Object.assign(parameter, { example: word, schema: { type: "string" } });
    parameter.description += ` Here, \`${word}\` stands for ${meaning}.`;
  }
  for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
    for (const example of Object.values(operation.requestBody?.content["application/json"]?.examples ?? {})) {
      const { value } = example;
      if (value.id) value.id = randomHex();
      if (!value.commit) continue;
      Object.assign(value, { commit: COMMIT, nonce: NONCE });
      example.description =
        `As you press Execute, this page puts your seat's pending commit in place of \`${COMMIT}\`, and random ` +
        `digits in place of \`${NONCE}\`. A program of your own must do the same, as the snippets at the top do.`;
    }
  }
}

/** Fills the words in, and remembers what they stand for. */
export class Placeholders {
  /** @type {{table?: string, seq?: number, call?: number, seat?: string, invite?: string, organiser?: string}} */
  #values = {};
  /** @type {Partial<Record<keyof SECRETS, string>>} The latest of each kind that was pasted, or that a reply gave. */
  secrets = {};
  /** @type {Map<string, string>} Each commit keeps its nonce, or else a faked error would buy the host a new roll. */
  #nonces = new Map();
  #service;

  /** @param {string} service The service's address, with no final slash. */
  constructor(service) {
    this.#service = service;
  }

  /** @param {string} table */
  useTable(table) {
    if (table !== this.#values.table) this.#values = { table, organiser: this.#values.organiser };
  }

  /**
   * Replaces the words in a request. It throws an error that says what to do if one of them stands for nothing yet.
   * @param {SwaggerRequest} request
   */
  async fill(request) {
    for (const [name, { word, advice }] of Object.entries(IN_PATH)) {
      const place = new RegExp(`(?<=/(?:tables|records|calls|seats|invites|organisers)/)${word}(?=[/?]|$)`);
      if (!place.test(request.url)) continue;
      const value = this.#values[/** @type {keyof IN_PATH} */ (name)];
      if (value === undefined) throw new Error(advice);
      request.url = request.url.replace(place, String(value));
    }
    const { url, body, headers } = request;
    for (const [name, { path, advice }] of Object.entries(SECRETS)) {
      if (!path.test(url.slice(this.#service.length)) || new Headers(headers).has("Authorization")) continue;
      const secret = this.secrets[/** @type {keyof SECRETS} */ (name)];
      if (!secret) throw new Error(advice);
      headers.Authorization = `Bearer ${secret}`;
    }
    if (!url.endsWith("/rolls") || typeof body !== "string") return;
    let text = body;
    if (fieldWith("commit", COMMIT).test(text))
      text = text.replace(fieldWith("commit", COMMIT), await pendingCommit(url.slice(0, -"/rolls".length), headers));
    const [commit = ""] = fieldWith("commit", "[0-9a-f]{64}").exec(text) ?? [];
    if (!this.#nonces.has(commit)) this.#nonces.set(commit, randomHex());
    request.body = text.replace(fieldWith("nonce", NONCE), this.#nonces.get(commit) ?? "");
  }

  /**
   * Notes what a reply tells of that a later request may need.
   * @param {{ok: boolean, url: string, body?: any}} reply
   */
  note({ ok, url, body }) {
    const table = `${this.#service}/v1/tables/${this.#values.table}`;
    if (ok && url === `${table}/rolls`) this.#values.seq = body.record.seq;
    if (ok && url === `${table}/calls` && body.record) this.#values.call = body.record.seq;
    if (ok && url === `${table}/seats`) this.#values.seat = body.seat;
    if (ok && url === `${table}/invites` && body.invite) this.#values.invite = body.invite;
    const path = ok ? url.slice(this.#service.length) : "";
    if (path === "/v1/organisers" && body.key) this.#values.organiser = body.organiser;
    if (path.startsWith("/v1/organisers") && body?.key) this.secrets.organiser = body.key;
    if (SECRETS.organiser.path.test(path)) this.secrets.wall = body.token;
    if (/\/records\/\d+\/proof$/.test(path)) this.secrets.proof = body.token;
  }
}

/**
 * Matches a field's value in the text of a body. The text is not parsed, so that the service judges what was typed.
 * @param {string} name
 * @param {string} value A pattern.
 */
function fieldWith(name, value) {
  return new RegExp(`(?<="${name}"\\s*:\\s*")${value}(?=")`);
}

/**
 * @param {string} tableUrl
 * @param {Record<string, string>} headers The roll's own, which hold its token.
 * @returns {Promise<string>}
 */
async function pendingCommit(tableUrl, headers) {
  const authorization = new Headers(headers).get("Authorization");
  if (!authorization) throw new Error(NO_LINK);
  const { you } = await readTable(tableUrl, authorization);
  if (you.commit) return you.commit;
  throw new Error("A spectator cannot roll. Paste a player's or a GM's link at the top of this page.");
}

/**
 * Reads a table, or throws an error that says why not.
 * @param {string} tableUrl
 * @param {string} authorization
 * @returns {Promise<import("../../js/types.js").TableInfo>}
 */
export async function readTable(tableUrl, authorization) {
  const reply = await fetch(tableUrl, { headers: { authorization } }).catch(() => undefined);
  const body = await reply?.json().catch(() => undefined);
  if (reply?.ok && body) return body;
  throw new Error(body?.error?.message ?? "The service did not answer. Try again in a moment.");
}
