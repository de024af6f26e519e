/** Reads how a roll answers its call, for its card and its notice. */

import { withPublicVerdicts } from "../js/public-verdicts.js";

/** @import {CalledSeat, CallStatus, Entry, Table} from "../js/rollbridge.js" */

/**
 * What an answer's card says of its call.
 * @typedef {object} Answered
 * @property {CallStatus} status
 * @property {CalledSeat} answer Its verdict is there only if everyone who sees the card or notice may know it.
 * @property {CalledSeat[]} opposers If the others roll against this answer, those whose verdicts everyone may know.
 */

/**
 * Read how a roll answers its call: for the chat, and for a notice that only this user sees.
 * @param {Table} table
 * @param {Entry} origin
 * @returns {Promise<{forChat?: Answered, forNotice?: Answered}>} It is empty if the roll answers no call.
 */
export async function readAnswer(table, origin) {
  if (origin.record.call === undefined) return {};
  const status = await table.readCall(origin.record.call);
  const own = status.seats.find(({ roll }) => roll === origin.seq);
  if (!own) return {};
  const isOpponent = typeof status.target === "object" && status.target.seat === own.seat;
  const others = isOpponent ? status.seats.filter((one) => one !== own) : [];
  const [answer, ...judged] = await withPublicVerdicts(table, status, [own, ...others]);
  const opposers = judged.filter(({ verdict }) => verdict);
  return { forChat: { status, answer, opposers }, forNotice: { status, answer: own, opposers } };
}
