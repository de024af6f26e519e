/** Builds the DOM elements of a call's live card, of a revealed target, and of a fight's order. */

import { isSealed, publicSeats } from "../js/public-verdicts.js";
import { describeTarget } from "../js/rollbridge.js";
import { callOf } from "./announcements.js";
import { el, withTone } from "./elements.js";
import { drawVerdict } from "./result-elements.js";
import { seat } from "./seat.js";
import { button } from "./table-button.js";

/** @import {CallStatus, Entry} from "../js/rollbridge.js" */
/** @import {Child} from "./elements.js" */

/**
 * @param {Entry} entry
 * @returns {Child[]}
 */
export function drawAnnouncement(entry) {
  const status = seat.call(callOf(entry));
  if (status) return entry.record.kind === "call" ? drawCall(status) : drawRevealedTarget(status);
  // This is the record's own order. A GM's entry also has the sealed one, with the hidden combatants.
  const rows = (entry.record.order ?? []).map(({ name, score }) => drawRow(name, el("span.score", String(score))));
  return [el("div.title", "Initiative"), el("div.rows", rows)];
}

/**
 * Draw a call as this seat may see it, so that a GM's card has a sealed target and the verdicts.
 * @param {CallStatus} status
 */
function drawCall(status) {
  const { seq, record, open, closed } = status;
  const [isGM, target] = [seat.table?.role === "gm", describeTarget(status)];
  const terms = [record.formula, target && `against ${target}`, record.blind && "rolled blind"].filter(Boolean);
  const mayReveal = isGM && isSealed(status);
  return [
    el("div.title", `Call for ${record.purpose}`),
    el("div.formula", terms.join(", ")),
    el("div.rows", drawSeats(status, status.seats)),
    status.problem && withTone("bad", el("div.warning", status.problem)),
    mayReveal && el("div.note", "Only GMs see the target, and who passed."),
    el(
      "div.actions",
      el("span.note", open ? "Open" : closed === undefined ? "Finished" : "Closed"),
      el(
        "span.buttons",
        isGM && open && button("Close the call", async (table) => seat.addEntry(await table.closeCall(seq))),
        mayReveal && button("Reveal the target", async (table) => seat.addEntry(await table.reveal(seq))),
      ),
    ),
  ];
}

/** @param {CallStatus} status */
function drawRevealedTarget(status) {
  return [
    el("div.title", status.record.purpose),
    el("div.formula", `The target of call #${status.seq} was`),
    withTone("plain", el("div.result", el("span.total", describeTarget(status)))),
    el("div.rows", drawSeats(status, publicSeats(status, seat))),
  ];
}

/**
 * @param {CallStatus} status
 * @param {CallStatus["seats"]} seats
 */
function drawSeats({ open, record }, seats) {
  return seats.map(({ name, roll, total, outcome, changed, verdict, hostsWord, failed }) => {
    if (roll === undefined) return drawRow(name, el("span.note", open ? "Waiting" : "No answer"));
    if (failed) return drawRow(name, withTone("bad", el("span.verdict", "Failed its check")));
    const score = outcome === "botch" ? "Botch" : record.system !== "viscounts" && total !== undefined && String(total);
    return drawRow(
      name,
      changed && withTone("warn", el("span.verdict", "Changed formula")),
      hostsWord && el("span.note", "the host's word"),
      score && el("span.score", score),
      drawVerdict(verdict) ?? (!score && el("span.note", "Answered")),
    );
  });
}

/**
 * @param {string} name
 * @param {...Child} rest
 */
function drawRow(name, ...rest) {
  return el("div.row", el("div.seat", el("span.name", name), rest));
}
