/** The part of `Table` that invites people, and shares rolls with those who have no seat. */

import { TableRoutes } from "./table-routes.js";

/** @import {Invite, InviteGrant, InviteRequest, TranscriptQuery} from "./sharing-types.js" */

export class SharingRoutes extends TableRoutes {
  #routes;

  /** @param {import("./table-routes.js").RouteCaller} routes */
  constructor(routes) {
    super(routes);
    this.#routes = routes;
  }

  /**
   * Makes an invite. The request is resent until it is answered, and counts once.
   * @param {InviteRequest} [request]
   * @returns {Promise<InviteGrant>}
   */
  invite({ expires, ...request } = {}) {
    return this.#routes.resend("/invites", { ...request, expires: milliseconds(expires) });
  }

  /** @returns {Promise<Invite[]>} The invites that can still admit someone, oldest first. */
  async invites() {
    return (await this.#routes.call("GET", "/invites")).invites;
  }

  /**
   * @param {string} invite The invite's id.
   * @returns {Promise<void>}
   */
  withdrawInvite(invite) {
    return this.#routes.call("DELETE", `/invites/${encodeURIComponent(invite)}`);
  }

  /**
   * @param {string} text
   * @returns {Promise<string[]>} Rows of `1` for dark and `0` for light, without the light border.
   */
  async qrCode(text) {
    return (await this.#routes.call("POST", "/qr", { body: { text } })).rows;
  }

  /**
   * @param {TranscriptQuery} [query]
   * @returns {Promise<Blob>}
   */
  transcript({ since, until, ...rest } = {}) {
    const query = { ...rest, since: milliseconds(since), until: milliseconds(until) };
    return this.#routes.call("GET", "/transcript", { query, blob: true });
  }
}

/** @param {number | Date} [time] */
function milliseconds(time) {
  return time instanceof Date ? time.getTime() : time;
}
