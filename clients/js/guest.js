/** Joins by an invite from inside a game, in such a way that pasting the invite again never takes a second seat. */

import { digest } from "./crypto.js";
import { RollbridgeError } from "./errors.js";
import { isRetryable } from "./http.js";
import { acceptInvite } from "./invites.js";
import { parseInviteLink } from "./links.js";
import { isSeatLost } from "./lost-seat.js";
import { connect } from "./table.js";

/** @import {SeatLink, Storage} from "./types.js" */
/**
 * What a client keeps of the last invite that it used. Without a `seat`, the request got no answer.
 * @typedef {{invite: string, name: string, seat?: SeatLink}} Invited `invite` is a digest, and not the token.
 */
/** @typedef {{get: () => Invited | undefined, set: (invited: Invited | undefined) => Promise<unknown>}} InvitedStore */

export const SAME_SEAT_ADVICE =
  "If you already joined on the table's page, use that seat: press Table there, then Get my link, and paste that " +
  "link in place of the invite.";
export const SEAT_KEPT = "You already have a seat at this table, so the invite was not used.";
const NO_ANSWER = "Try again with the same name, and you will get only one seat.";
const LINK = /https?:\/\/|[0-9a-f]{32}\./i;

/**
 * Gives the link that opens a seat on the table's page.
 * @param {SeatLink} seat
 */
export function seatLinkText({ url, table, token }) {
  return `${url}/table#${table}.${token}`;
}

/**
 * Connects to a table and leaves at once. It ignores what is stored, so it works even if the history has changed.
 * @param {SeatLink} seat
 */
export async function visitTable(seat) {
  const table = await connect(seat, { storage: { get() {}, set() {} } });
  table.close();
  return table;
}

export class Guest {
  #invite;
  #store;

  /**
   * @param {string} text An invite's link.
   * @param {InvitedStore} store It will hold a seat's token, so it must be private to this user.
   */
  constructor(text, store) {
    this.#invite = parseInviteLink(text);
    this.#store = store;
  }

  /**
   * Looks for a working seat that the user already has at the invite's table. If there is none, it may give a `note`
   * that says why, and the `name` of a request that got no answer.
   * @param {SeatLink[]} held The seats that the client is using.
   * @returns {Promise<{seat?: SeatLink, note?: string, name?: string}>}
   */
  async findSeat(held) {
    const { url, table } = this.#invite;
    const invited = await this.#invited();
    let note;
    for (const seat of [...held, ...(invited?.seat ? [invited.seat] : [])]) {
      if (seat.table !== table) continue;
      // Anyone could write an invite with this table's id, so a token is never sent to an address that it is not for.
      if (seat.url !== url) {
        note ??=
          `You have a seat at this table, but at ${seat.url}. If your GM says that the table has moved, copy your ` +
          `link, change that address to ${url}, and paste it in place of the invite.`;
        continue;
      }
      try {
        // A spectator who pastes another invite probably wants to play.
        if ((await visitTable(seat)).role !== "spectator" || seat === invited?.seat) return { seat };
      } catch (caught) {
        const error = /** @type {RollbridgeError} */ (caught);
        if (!isSeatLost(error)) throw error;
        note ??= `Your earlier seat's link no longer works. ${error.message}`;
        if (seat === invited?.seat) await this.#store.set(undefined);
      }
    }
    return { note, name: invited?.name };
  }

  /**
   * Takes a seat, and stores it before anything else can fail.
   * @param {string} name
   * @param {{storage?: Storage, timeout?: number}} [options]
   * @returns {Promise<SeatLink>}
   */
  async takeSeat(name, options) {
    if (LINK.test(name))
      throw new RollbridgeError("bad_request", "That is a link, and everyone would see it. Type only your name here.");
    const taken = (await this.#invited())?.seat;
    if (taken) return taken;
    const [before, invite] = [this.#store.get(), await digest(this.#invite)];
    await this.#store.set({ invite, name });
    try {
      const { token } = await acceptInvite(this.#invite, name, options);
      const seat = { ...this.#invite, token };
      await this.#store.set({ invite, name, seat });
      return seat;
    } catch (caught) {
      const error = /** @type {RollbridgeError} */ (caught);
      if (isRetryable(error)) throw new RollbridgeError(error.code, `${error.message} ${NO_ANSWER}`);
      await this.#store.set(before);
      if (error.code !== "name_taken") throw error;
      throw new RollbridgeError(error.code, "Someone at this table has that name. If it is not you, choose another.");
    }
  }

  async #invited() {
    const [invite, invited] = [await digest(this.#invite), this.#store.get()];
    return invited?.invite === invite ? invited : undefined;
  }
}

/**
 * Whether a refusal from `takeSeat` would be the same under any name.
 * @param {{code?: string}} error
 */
export function admitsNobody({ code }) {
  return ["unauthorized", "table_ended", "table_full"].includes(code ?? "");
}
