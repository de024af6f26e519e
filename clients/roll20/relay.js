/**
 * Decides which of the table's records this extension posts to chat or shows in a notice.
 *
 * Exactly one extension posts each public record, and all of them can tell which from the log alone. For a roll or a
 * call made in Roll20, its maker posts it and any choice of dice, and whoever reveals it posts the reveal. The GM who
 * has turned on the relay posts everything else.
 */

import { isAnnouncement } from "../js/announcements.js";
import { announcementCard } from "./announcements.js";
import { readAnswer } from "./call-answers.js";
import { cardFor, hiddenNotice, isPublic } from "./card.js";
import { ID_PREFIX, STALE_AFTER } from "./roll-queue.js";

/** @import {Entry, RollbridgeError, Table} from "../js/rollbridge.js" */
/** @import {Campaign} from "./campaign.js" */
/** @import {Card, Notice} from "./types.js" */
/** @typedef {{card?: Card, notice?: Notice}} Display */

const RETRY_DELAY = 2000;

/**
 * Handle the table's entries in order. Each entry's number is stored in the same write as its card or notice.
 * @param {Campaign} campaign
 * @param {Table} table
 */
export function followTable(campaign, table) {
  let previous = Promise.resolve();
  table.on("entry", (entry) => {
    previous = previous
      .then(async () => {
        const isRecent = entry.live || Date.now() - entry.record.time < STALE_AFTER;
        const { card, notice } = isRecent ? await untilRead(table, () => displayOf(campaign, table, entry)) : {};
        if (campaign.table !== table || campaign.isStopped) return;
        const { of, opens } = entry.record;
        if (of !== undefined) campaign.dismiss([`roll.${of}`]);
        campaign.post(card);
        campaign.notify(notice);
        campaign.saved.unsealing = campaign.saved.unsealing?.filter((seq) => seq !== opens);
        campaign.saved.after = entry.seq;
        campaign.save();
      })
      .catch(reportError);
  });
}

/**
 * Retry a failed fetch until it works, because entries must be handled in order. A call that the service lacks, or
 * that fails its check, has nothing to show.
 * @param {Table} table
 * @param {() => Promise<Display>} read
 * @returns {Promise<Display>}
 */
async function untilRead(table, read) {
  while (table.state !== "closed" && table.state !== "diverged") {
    try {
      return await read();
    } catch (error) {
      const { code } = /** @type {RollbridgeError} */ (error);
      if (code === undefined) throw error;
      if (code === "not_found" || code === "check_failed") break;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
  }
  return {};
}

/**
 * Return the roll or call that an entry follows up, or else the entry itself.
 * @param {Table} table
 * @param {Entry} entry
 */
async function originOf(table, entry) {
  const seq = entry.record.of ?? entry.record.opens;
  if (seq === undefined) return entry;
  return table.entry(seq).catch((error) => (error.code === "not_found" ? entry : Promise.reject(error)));
}

/**
 * Return an entry's card and notice, as far as they are this extension's job.
 * @param {Campaign} campaign
 * @param {Table} table
 * @param {Entry} entry
 * @returns {Promise<Display>}
 */
async function displayOf({ saved }, table, entry) {
  if (!entry.roll && !isAnnouncement(entry)) return {};
  const { kind, seat } = entry.record;
  const origin = await originOf(table, entry);
  const fromRoll20 = Boolean(origin.record.id?.startsWith(ID_PREFIX));
  if (kind === "roll" && fromRoll20 && seat === table.seat) return {}; // The roll queue shows this one.
  const relays = saved.relay && table.role === "gm";
  const poster = kind === "keep" ? origin.record.seat : seat;
  const posts = fromRoll20 ? poster === table.seat : relays;
  if (isAnnouncement(entry)) {
    // A GM who presses Reveal in Roll20 means to tell the chat, wherever the call was made.
    const wasPressedHere = kind === "unseal" && seat === table.seat && saved.unsealing?.includes(origin.seq);
    return posts || wasPressedHere ? { card: await announcementCard(table, entry) } : {};
  }
  const notifies = !isPublic(entry) && table.role === "gm" && (fromRoll20 || relays);
  if (!posts && !notifies) return {};
  const { forChat, forNotice } = await readAnswer(table, origin);
  return {
    card: posts ? cardFor(entry, { origin, answered: forChat }) : undefined,
    notice: notifies ? hiddenNotice(entry, { reveals: true, answered: forNotice }) : undefined,
  };
}
