/** Works out what everyone may know of a call's answers, since a GM's own status of it holds more. */

import { seat } from "./seat.js";

/** @import {CalledSeat, CallStatus} from "../js/rollbridge.js" */

/** @param {CallStatus} status */
export function isSealed({ record, unsealed }) {
  return Boolean(record.sealed) && unsealed === undefined;
}

/**
 * List the rolls whose entries `publicSeats` reads. One that is not loaded counts as hidden.
 * @param {CallStatus} status
 */
export function rollsOf({ seats, target }) {
  return [...seats, ...(typeof target === "object" ? [target] : [])].flatMap(({ roll }) => roll ?? []);
}

/**
 * Return a call's seats, with only what every seat may know of each answer.
 * @param {CallStatus} status
 * @returns {CalledSeat[]}
 */
export function publicSeats(status) {
  const { target, seats } = status;
  const opposed = typeof target === "object" && (target.roll ?? seats.find((one) => one.seat === target.seat)?.roll);
  const isTargetKnown = !isSealed(status) && (opposed === false || isOpen(opposed));
  return seats.map(({ total, outcome, changed, verdict, ...asked }) => {
    if (isOpen(asked.roll)) return { ...asked, total, outcome, changed, verdict: isTargetKnown ? verdict : undefined };
    const entry = asked.roll === undefined ? undefined : seat.entry(asked.roll);
    const { shown } = entry?.record ?? {};
    // A Middens verdict depends on the Inspirations in the hidden formula too.
    const followsFromShown = shown?.total !== undefined && opposed === false && entry?.roll?.system !== "middens";
    const known = isTargetKnown && followsFromShown ? verdict : undefined;
    return { ...asked, ...shown, changed: false, verdict: known, hostsWord: Boolean(shown) };
  });
}

/**
 * Whether everyone may see the roll at `seq`.
 * @param {number | undefined} seq
 */
function isOpen(seq) {
  if (seq === undefined) return false;
  const entry = seat.entry(seq);
  return entry?.record.visibility === "public" || Boolean(seat.followUp(seq) ?? entry?.followUps?.reveal);
}
