/** Works out which of a call's verdicts everyone may know, since a GM's own status of it holds more. */

/** @import {CalledSeat, CallStatus, Entry, Table} from "../js/rollbridge.js" */

/**
 * What an answer's card says of its call.
 * @typedef {object} Answered
 * @property {CallStatus} status
 * @property {CalledSeat} answer Its verdict is there only if everyone who sees the card or notice may know it.
 * @property {CalledSeat[]} opposers If the others roll against this answer, those whose verdicts everyone may know.
 */

/** @param {CallStatus} status */
export function isSealed({ record, unsealed }) {
  return Boolean(record.sealed) && unsealed === undefined;
}

/**
 * Return these seats of a call, each with its verdict only if every seat may know it.
 * @param {Table} table
 * @param {CallStatus} status
 * @param {CalledSeat[]} seats
 */
export async function withPublicVerdicts(table, status, seats) {
  const { target } = status;
  const isOpposed = typeof target === "object";
  const opposed = isOpposed ? (target.roll ?? status.seats.find(({ seat }) => seat === target.seat)?.roll) : undefined;
  const isTargetKnown = !isSealed(status) && (opposed === undefined || isOpen(await table.entry(opposed)));
  const judged = [];
  for (const { verdict, ...seat } of seats) {
    const entry = isTargetKnown && verdict && seat.roll !== undefined && (await table.entry(seat.roll));
    const isKnown = entry && (isOpen(entry) || (!isOpposed && isJudgedByShown(entry)));
    judged.push({ ...seat, verdict: isKnown ? verdict : undefined });
  }
  return judged;
}

/** @param {Entry} entry */
function isOpen({ record, followUps }) {
  return record.visibility === "public" || followUps?.reveal !== undefined;
}

/**
 * A Middens verdict also depends on the Inspirations in the hidden formula.
 * @param {Entry} entry
 */
function isJudgedByShown({ record, roll }) {
  return record.shown?.total !== undefined && roll?.system !== "middens";
}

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
