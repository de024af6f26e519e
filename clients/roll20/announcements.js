/**
 * Builds the chat messages that show no roll: a call, the reveal of its target, and the start of a fight. They are made
 * only of what every seat may see, though it is a GM who posts them.
 */

import { startsFight } from "../js/announcements.js";
import { withPublicVerdicts } from "../js/public-verdicts.js";
import { describeTarget, describeVerdict } from "../js/rollbridge.js";
import { template } from "./card.js";
import { escapeForChat } from "./chat-text.js";

/** @import {CalledSeat, Entry, Table} from "../js/rollbridge.js" */
/** @import {Card} from "./types.js" */

/**
 * @param {Table} table
 * @param {Entry} entry
 * @returns {Promise<Card | undefined>} There is none for a later change to a fight's order.
 */
export async function announcementCard(table, entry) {
  const { record, seq, who, check } = entry;
  const warning = check.status === "failed" ? "Failed its check" : undefined;
  /** @type {(title: string, rows: Record<string, string | false | undefined>) => Card} */
  const card = (title, all) => {
    const rows = Object.entries({ ...all, Warning: warning }).flatMap(([name, text]) => (text ? [[name, text]] : []));
    return { ...template([entry], title, rows), isAnnouncement: true };
  };
  if (record.kind === "initiative") {
    if (!(await startsFight(table, entry))) return undefined;
    // This is the record's own order. A GM's entry also has the sealed one, with the hidden combatants.
    return card("Initiative", { Order: lines((record.order ?? []).map(({ name, score }) => `${name}: ${score}`)) });
  }
  const status = await table.readCall(record.opens ?? seq);
  const { purpose, formula = "", blind, target } = status.record;
  if (record.kind === "call") {
    const publicTarget = describeTarget({ ...status, target });
    return card(`${who} calls for ${purpose}`, {
      Roll: escapeForChat(formula),
      Called: escapeForChat(status.seats.map(({ name }) => name).join(", ")),
      Against: publicTarget && escapeForChat(publicTarget),
      Blind: blind && "Only the GMs will see the rolls",
    });
  }
  const seats = await withPublicVerdicts(table, status, status.seats);
  return card(`${purpose}: the target of call #${status.seq}`, {
    Target: `**${escapeForChat(describeTarget(status) ?? "")}**`,
    Verdicts: lines(seats.map((seat) => `${seat.name}: ${verdictOf(seat, status.open)}`)),
  });
}

/**
 * @param {CalledSeat} seat
 * @param {boolean} isOpen
 */
function verdictOf({ roll, verdict }, isOpen) {
  if (roll === undefined) return isOpen ? "Waiting" : "No answer";
  return describeVerdict(verdict) || "Answered";
}

/** @param {string[]} texts */
function lines(texts) {
  return texts.map(escapeForChat).join("%NEWLINE%");
}
