/** Finds the seats that a GM names in a call. */

import { RollbridgeError } from "./errors.js";

/** @import {CallRequest, Seat} from "./types.js" */

/**
 * Gives a call's `seats` and `target`, with each seat's name replaced by its id.
 * @param {Seat[]} present
 * @param {Pick<CallRequest, "seats" | "target">} call
 */
export function withSeatIds(present, { seats, target }) {
  return {
    seats: seats?.map((name) => seatId(present, name)),
    target: typeof target === "object" && target?.seat ? { ...target, seat: seatId(present, target.seat) } : target,
  };
}

/**
 * @param {Seat[]} present
 * @param {string} name A seat's name in any case, or its id.
 */
function seatId(present, name) {
  const playing = present.filter(({ role }) => role !== "spectator");
  const found = playing.filter((one) => one.seat === name || one.name.toLowerCase() === String(name).toLowerCase());
  if (found.length === 1) return found[0].seat;
  throw new RollbridgeError(
    "bad_request",
    found.length
      ? `Several seats are named ${name}. Make this call on the table's page.`
      : `No seat is named ${name}. The seats are ${playing.map((one) => one.name).join(", ")}.`,
  );
}
