/** Pairs a campaign with what the user pasted into the popup: a seat's link, or an invite. */

import { admitsNobody, Guest, SAME_SEAT_ADVICE, SEAT_KEPT, seatLinkText } from "../js/guest.js";
import { isInviteLink, parseLink } from "../js/rollbridge.js";
import { storage } from "./campaign.js";

/** @import {RollbridgeError, SeatLink} from "../js/rollbridge.js" */
/** @import {Campaign} from "./campaign.js" */
/** @import {ToPopup} from "./types.js" */

const TIMEOUT = 10_000;
const JOINED = "Your own link opens this seat on the table's page. Copy it before you unpair or change tables.";
const SPECTATOR =
  "That invite gave you a spectator's seat, which cannot roll. Ask the GM for a player's invite. Until then, your " +
  "link lets you watch on the table's page.";

/**
 * @param {Campaign} campaign
 * @param {{link: string, name?: string}} request An invite comes first without a name, and then with one.
 * @param {Campaign[]} all A seat that another campaign has at the invite's table is used for this one too.
 * @returns {Promise<ToPopup>}
 */
export async function pairWith(campaign, { link, name }, all) {
  if (!isInviteLink(link)) {
    await campaign.pair(parseLink(link));
    return {};
  }
  const guest = new Guest(link, {
    get: () => campaign.saved.invited,
    set: (invited) => ((campaign.saved.invited = invited), campaign.save()),
  });
  if (name === undefined) {
    const found = await guest.findSeat([...new Set([campaign, ...all])].flatMap(({ saved }) => saved.pairing ?? []));
    if (found.seat) return { note: SEAT_KEPT, ...(await pairInvited(campaign, found.seat)) };
    return { name: found.name ?? campaign.player, problem: found.note, note: SAME_SEAT_ADVICE };
  }
  try {
    const seat = await guest.takeSeat(name, { storage, timeout: TIMEOUT });
    return { note: JOINED, ...(await pairInvited(campaign, seat)) };
  } catch (caught) {
    const error = /** @type {RollbridgeError} */ (caught);
    return { name: admitsNobody(error) ? undefined : name, problem: error.message, note: SAME_SEAT_ADVICE };
  }
}

/**
 * @param {Campaign} campaign
 * @param {SeatLink} seat
 * @returns {Promise<ToPopup>}
 */
async function pairInvited(campaign, { url, table, token }) {
  try {
    await campaign.pair({ url, table, token });
    return {};
  } catch (caught) {
    const { code, message } = /** @type {RollbridgeError} */ (caught);
    return { note: "", problem: code === "forbidden" ? SPECTATOR : `${message} Your seat is kept: press Pair again.` };
  }
}

/**
 * Return the link of the campaign's seat, or else of one that an invite gave but that could not be paired.
 * @param {Campaign} campaign
 */
export function ownLink({ saved }) {
  const seat = saved.pairing ?? saved.invited?.seat;
  return seat && seatLinkText(seat);
}
