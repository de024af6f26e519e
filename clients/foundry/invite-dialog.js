/** Turns a pasted invite into a seat's link, asking for a name only if the user has no seat at that table. */

import { admitsNobody, Guest, SAME_SEAT_ADVICE, SEAT_KEPT, seatLinkText } from "../js/guest.js";
import { parseLink, RollbridgeError } from "../js/rollbridge.js";
import * as foundryApi from "./foundry-api.js";
import { seat } from "./seat.js";

/** @type {import("../js/guest.js").InvitedStore} */
const store = { get: () => foundryApi.saved().invited, set: (invited) => foundryApi.save({ invited }) };

/**
 * Return the seat's link, or else the button with which the user left. Throw if no name could help.
 * @param {string} invite
 * @returns {Promise<{link?: string, button?: string}>}
 */
export async function askForName(invite) {
  const guest = new Guest(invite, store);
  const { link } = foundryApi.saved();
  const found = await guest.findSeat(link && seat.table ? [parseLink(link)] : []);
  if (found.seat) {
    foundryApi.notify("info", SEAT_KEPT);
    return { link: seatLinkText(found.seat) };
  }
  let [name, problem] = [found.name ?? foundryApi.userName(), found.note];
  for (;;) {
    const answer = await foundryApi.showDialog({
      title: "Join a Rollbridge table",
      lines: [problem ?? "This invite gives you a seat. The table sees your name beside your rolls.", SAME_SEAT_ADVICE],
      queries: [{ prompt: "Your name", default: name }],
      buttons: { join: "Join", back: "Paste another link", later: "Not now" },
    });
    if (answer?.button !== "join") return { button: answer?.button };
    [name] = answer.answers;
    foundryApi.notify("info", "Asking for a seat…");
    try {
      return { link: seatLinkText(await guest.takeSeat(name, { timeout: seat.timeout })) };
    } catch (error) {
      if (!(error instanceof RollbridgeError)) throw error;
      if (admitsNobody(error)) throw new RollbridgeError(error.code, `${error.message} ${SAME_SEAT_ADVICE}`);
      problem = error.message;
    }
  }
}
