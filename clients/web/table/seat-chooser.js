/** Decides which seat the table's page opens, and offers a choice when there is none or its link has stopped working. */

import { showDialog } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { seatInHistory, takeSecret } from "../shared/history-entry.js";
import { openLinkForm } from "../shared/open-link.js";
import { savedSeats, seatKeysIn, tableIdIn } from "../shared/saved-seats.js";
import { seatsCard } from "../shared/seat-list.js";

/** @import {SavedSeat, SeatKey} from "../shared/saved-seats.js" */

/**
 * Returns the seat that the address or the history entry stands for. If there is none, it shows the choice instead.
 * @returns {SeatKey | undefined}
 */
export function chooseSeat() {
  const secret = takeSecret(tableIdIn);
  const named = location.hash.slice(1);
  const here = savedSeats().filter(({ table }) => table === named);
  const seat = seatKeysIn(secret)[0] ?? pickSaved(here, seatInHistory());
  if (seat) return { table: seat.table, token: seat.token };
  const advice = "This address holds no seat, and this browser remembers none at its table. Open your whole link.";
  showSeatChooser(named, { notice: !here.length && (named || secret) ? advice : undefined });
  return undefined;
}

/**
 * Picks the seat that this tab had, or else the only one that works. A lost seat is opened too, so that it says why.
 * @param {SavedSeat[]} seats
 * @param {string} [wanted]
 */
function pickSaved(seats, wanted) {
  if (wanted) return seats.find(({ seat }) => seat === wanted);
  const working = seats.filter(({ lost }) => !lost);
  return working.length > 1 ? undefined : (working[0] ?? seats[0]);
}

/**
 * Shows the remembered seats and a field for a link, in place of the table.
 * @param {string} table Its seats come first.
 * @param {{notice?: string}} [options]
 */
export function showSeatChooser(table, { notice } = {}) {
  byId("lobby").hidden = false;
  fill(
    byId("lobby"),
    h("h2", {}, "Take your seat"),
    notice && h("p", { class: "notice warn" }, notice),
    h("div", { class: "card" }, openLinkForm()),
    seatsCard(firstAt(table)).element,
  );
}

/**
 * Offers the same choice over a table that has closed, whose rolls stay on the page.
 * @param {string} table
 */
export function showSeatDialog(table) {
  const seats = seatsCard((all) => firstAt(table)(all).filter(({ lost }) => !lost));
  showDialog("Take a seat", openLinkForm(), seats.element).addEventListener("close", seats.stop);
}

/** @param {string} table */
function firstAt(table) {
  return (/** @type {SavedSeat[]} */ seats) =>
    seats.sort((one, other) => Number(other.table === table) - Number(one.table === table));
}
