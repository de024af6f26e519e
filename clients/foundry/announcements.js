/**
 * The chat messages that show no roll: a call, the reveal of its target, and a fight's order.
 *
 * Their text is made only of what every seat may see. Old messages are checked against it, so changing it would mark
 * them as forged.
 */

import { isAnnouncement, startsFight } from "../js/announcements.js";
import { publicSeats, rollsOf } from "../js/public-verdicts.js";
import { seat } from "./seat.js";
import { oneLine } from "./text.js";

/** @import {CallStatus, Entry} from "../js/rollbridge.js" */

const VERDICTS = { pass: "passed", tainted: "passed, tainted", fail: "failed", tie: "tied" };

/**
 * Return the number of the call that an entry makes, reveals or answers. For a reveal or a keep, its roll must be
 * loaded.
 * @param {Entry} entry
 */
export function callOf(entry) {
  const { kind, seq, opens, of, call } = entry.record;
  if (kind === "call") return seq;
  if (kind === "unseal") return isAnnouncement(entry) ? opens : undefined;
  return of === undefined ? call : seat.entry(of)?.record.call;
}

/**
 * Load what an announcement's text needs, and return whether it is to be posted. Of a fight's records only the first
 * is.
 * @param {Entry} entry
 */
export async function prepareAnnouncement(entry) {
  const call = callOf(entry);
  if (call === undefined) return startsFight(seat.requireTable(), entry);
  for (const seq of rollsOf(await seat.loadCall(call))) await seat.load(seq);
  return true;
}

/**
 * Return the lines that an announcement must have, and the verdicts that it may have. Verdicts can come later, as
 * seats answer and rolls are revealed.
 * @param {Entry} entry
 * @param {(status: CallStatus) => CallStatus["seats"]} [seatsOf] Gives the seats whose verdicts are listed.
 */
export function announcementText(entry, seatsOf = (status) => publicSeats(status, seat)) {
  const status = seat.call(callOf(entry));
  const { seq, kind, order = [] } = entry.record;
  if (!status) return text([`Initiative (#${seq})`, ...order.map(({ name, score }) => `${name}: ${score}`)]);
  if (kind === "call") return text(callLines(status));
  const { purpose, under } = status.record;
  const verdicts = seatsOf(status).flatMap(({ name, verdict }) => (verdict ? `${name} ${VERDICTS[verdict]}` : []));
  return text([`The target of call #${status.seq}, for ${purpose}, was ${targetText(status.target, under)}`], verdicts);
}

/**
 * @param {string[]} lines
 * @param {string[]} [verdicts]
 */
function text(lines, verdicts = []) {
  return { lines: lines.map(oneLine), verdicts: verdicts.map(oneLine) };
}

/**
 * The target is taken from the record, because a GM's status has a sealed one too.
 * @param {CallStatus} status
 */
function callLines({ seq, seats, record: { purpose, formula, target, sealed, under, blind } }) {
  const opponent = typeof target === "object" && seats.find((one) => one.seat === target.seat);
  const against = sealed ? "sealed" : opponent ? `${opponent.name}'s roll` : targetText(target, under);
  return [
    `Call #${seq}, for ${purpose}: ${formula}${blind ? ", rolled blind" : ""}`,
    `Called: ${seats.map(({ name }) => name).join(", ")}`,
    ...(against ? [`Target: ${against}`] : []),
  ];
}

/**
 * @param {CallStatus["target"]} target
 * @param {boolean} [under]
 */
function targetText(target, under) {
  if (typeof target === "object") return `roll #${target.roll}`;
  return target === undefined ? "" : `${target}${under ? " or less" : ""}`;
}
