/** Turns an invite and a name into a seat. */

import { digest, randomHex } from "./crypto.js";
import { RollbridgeError } from "./errors.js";
import { GrantRequests } from "./grant-requests.js";
import { HttpClient, isRetryable } from "./http.js";
import { normalizeUrl, parseInviteLink } from "./links.js";
import { storageUpdater } from "./storage.js";

/** @import {Grant, SeatLink, Storage} from "./types.js" */
/** @typedef {{id: string, name: string, until: number}} Attempt A request that may have been carried out. */
/** @typedef {Record<string, Attempt>} Attempts */

const STORAGE_KEY = "rollbridge.unanswered-invites";
const REMEMBERED_MS = 7 * 24 * 3_600_000;
const NOT_VALID = "This invite does not work. It was withdrawn, or is not complete. Ask the GM for a new one.";

/**
 * Takes a seat. A request that gets no answer is remembered, so that asking again with the same name, even after a
 * reload, gives the seat that it may have made.
 * @param {string | SeatLink} invite
 * @param {string} name
 * @param {{id?: string, storage?: Storage, timeout?: number}} [options]
 *   With its own `id`, which is a secret of 32 characters or more, a caller does the remembering itself.
 * @returns {Promise<Grant>}
 */
export async function acceptInvite(invite, name, { id, storage, timeout } = {}) {
  const { url, table, token } = invite instanceof Object ? invite : parseInviteLink(invite);
  const http = new HttpClient(normalizeUrl(url), token);
  if (typeof name !== "string" || !name.trim() || /\p{Surrogate}/u.test(name))
    throw new RollbridgeError("bad_request", "Type the name that the table will know you by.");

  const send = async (/** @type {{id: string, name: string}} */ { id, name }) => {
    try {
      const path = `/v1/tables/${encodeURIComponent(table)}/seats`;
      const grant = await new GrantRequests(http, timeout).sendWithRetries(path, { name, id });
      // The guest has just reached this address, which may not be true of the one that the service knows.
      return { ...grant, link: `${http.url}/table#${grant.table}.${grant.token}` };
    } catch (error) {
      const { code, reason } = /** @type {RollbridgeError} */ (error);
      throw code === "unauthorized" && !reason ? new RollbridgeError(code, NOT_VALID) : error;
    }
  };
  if (id !== undefined) return send({ id, name: name.trim() });

  const attempts = new StoredAttempts(await digest([table, token, name.trim().toLowerCase()]), storage);
  for (let isFirst = true; ; isFirst = false) {
    try {
      const grant = await send(await attempts.begin(name.trim()));
      await attempts.forget();
      return grant;
    } catch (caught) {
      const error = /** @type {RollbridgeError} */ (caught);
      if (!isRetryable(error)) await attempts.forget();
      // The seat that an earlier attempt made has since been removed or relinked, so this is a new request.
      if (!(isFirst && error.code === "id_reused")) throw error;
    }
  }
}

/** Keeps the unanswered request for one invite and name. Storage that is full or blocked does not keep a guest out. */
class StoredAttempts {
  #slot;
  #update;

  /**
   * @param {string} slot
   * @param {Storage} [storage]
   */
  constructor(slot, storage) {
    this.#slot = slot;
    this.#update = storageUpdater(storage);
  }

  /**
   * Gives the request that is still unanswered, or else a new one.
   * @param {string} name
   */
  async begin(name) {
    const fresh = { id: randomHex(), name, until: Date.now() + REMEMBERED_MS };
    const kept = await this.#change((attempts) => ({ [this.#slot]: fresh, ...attempts }));
    return kept?.[this.#slot] ?? fresh;
  }

  async forget() {
    await this.#change((attempts) => (delete attempts[this.#slot], attempts));
  }

  /** @param {(attempts: Attempts) => Attempts} change It is given those that have not expired. */
  #change(change) {
    const changeRecent = (/** @type {Attempts | undefined} */ all) =>
      change(Object.fromEntries(Object.entries(all ?? {}).filter(([, one]) => one?.until > Date.now())));
    return this.#update(STORAGE_KEY, changeRecent).catch(() => undefined);
  }
}
