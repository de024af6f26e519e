/** The page that an invite opens. It offers any seat that this browser has at the table, and else asks for a name. */

import { button } from "../shared/dialogs.js";
import { byId, fill, h, refill } from "../shared/dom.js";
import { keepSecretInHistory, takeSecret } from "../shared/history-entry.js";
import { openLinkForm } from "../shared/open-link.js";
import { onSavedChange, openSeat, savedSeats, seatKeysIn, tableIdIn } from "../shared/saved-seats.js";
import { checkLinks } from "../shared/seat-checks.js";
import { nameForm } from "./name-form.js";

/** @import {SavedSeat} from "../shared/saved-seats.js" */

const NO_INVITE = "This address does not hold a whole invite. Scan the code again, or copy all of the link.";

const secret = takeSecret(tableIdIn);
const table = tableIdIn(secret || location.hash.slice(1));
const [invite] = seatKeysIn(secret);
/** Why nobody new can join from this page, if that is so. */
let refusal = invite ? undefined : NO_INVITE;
const newSeat = invite && nameForm(invite, refuse);
const otherLink = h("div", { class: "card" }, openLinkForm());
const someoneElse = button("Join as someone else", askForAnotherName, "quiet");
let isSomeoneElse = false;
let drawn = "";

function seatsHere() {
  return savedSeats().filter((seat) => seat.table === table);
}

/** @param {string} why */
function refuse(why) {
  refusal = why;
  draw();
}

function askForAnotherName() {
  isSomeoneElse = true;
  draw();
}

/** @param {SavedSeat} seat */
function explainLoss({ name, lost }) {
  const advice = {
    removed: `Your seat as ${name} was removed from this table.${refusal ? "" : " You can join again as a new seat."}`,
    relinked: `Your seat as ${name} has a new link, which this browser lacks. Ask the GM for it, to keep that seat.`,
  }[lost?.reason ?? ""];
  return h("p", { class: "notice warn" }, advice ?? lost?.message);
}

function draw() {
  const seats = seatsHere();
  const state = JSON.stringify([seats, refusal, isSomeoneElse]);
  if (state === drawn) return;
  drawn = state;
  const working = seats.filter(({ lost }) => !lost);
  fill(byId("title"), working.length ? "Welcome back" : "Join the table");
  refill(
    byId("own-seats"),
    working.length
      ? [
          h("p", {}, "This browser already has a seat at ", h("strong", {}, h("bdi", {}, working[0].tableName)), "."),
          working.map((seat) => button(`Continue as ${seat.name}`, () => openSeat(seat), "primary large")),
        ]
      : seats.slice(0, 1).map(explainLoss),
  );

  const place = byId("new-seat");
  if (working.length && !isSomeoneElse) {
    fill(place, invite && someoneElse);
    byId("own-seats").querySelector("button")?.focus();
  } else if (refusal) {
    fill(place, h("p", { class: "notice warn", role: "alert" }, refusal), otherLink);
  } else if (!newSeat.isConnected) {
    fill(place, newSeat);
    newSeat.querySelector("input")?.focus();
  }
}

if (invite) keepSecretInHistory(secret, table);
onSavedChange(draw);
draw();
// If the service cannot be reached, the seats stay on offer, and the table's page says what is wrong.
checkLinks(seatsHere()).catch(() => undefined);
