/** Turns entries into the items of the feed, in such a way that other records never crowd the rolls out. */

import { h } from "../shared/dom.js";
import { readBack } from "../shared/read-back.js";
import { isCall, isListed, isRoll } from "../shared/roll-card.js";

/** @import {Combatant, Entry, Table} from "../../js/rollbridge.js" */
/**
 * An item stands for the records from `first` to `last`. With a `run`, they are one seat's changes to roll tables, and
 * `entry` is the last of them. With no `entry`, they are records that only History lists.
 * @typedef {{first: number, last: number, entry?: Entry, run?: {count: number, names: string[]}}} FeedItem
 */

const MAX_NAMED = 3;
const MAX_LINES_IN_A_ROW = 10;
const MIN_ROLLS = 20;
const PAGE = 100;
const MAX_PAGES = 4;

/** Picks the entries that are news to this seat, and leaves the rest to History. It takes them oldest first. */
export class NewsFilter {
  /** @type {string | undefined} The fight's order, as this seat last saw it. */
  order;

  /** @param {Entry} entry */
  accepts(entry) {
    const { record, contents, check } = entry;
    if (check.status === "failed") return true;
    if (record.kind === "privatesheet") return Boolean(contents);
    if (record.kind === "unseal") return contents?.type !== "sheet" || Boolean(record.public);
    if (record.kind !== "initiative") return record.kind !== "turn" && isListed(entry);
    /** @type {Combatant[]} */
    const order = contents?.type === "order" ? contents.order : (record.order ?? []);
    const places = order.map(({ id, name, score, hidden }) => [id, name, score, hidden]);
    const before = this.order;
    this.order = JSON.stringify([Boolean(record.round), places]);
    return this.order !== before;
  }
}

/**
 * @param {Entry} entry
 * @returns {FeedItem}
 */
export function itemOf(entry) {
  return { first: entry.seq, last: entry.seq, entry };
}

/**
 * Adds an item to the end of a list that is oldest first, and returns the list. An item that changes is replaced by a
 * new one, so that each needs drawing only once.
 * @param {FeedItem[]} items
 * @param {FeedItem} item
 */
export function addItem(items, item) {
  const run = joinRun(items.at(-1), item);
  if (run) items.pop();
  items.push(run ?? item);
  // A call's card follows its answers and the reveal of its target up the feed, so that it is in sight as it changes.
  const record = item.entry?.record;
  const call = record?.kind === "roll" ? record.call : record?.opens;
  const index = call === undefined ? -1 : items.findIndex(({ entry }) => entry && entry.seq === call && isCall(entry));
  if (index >= 0) items.push({ ...items.splice(index, 1)[0] });
  // A long stretch with no roll keeps its latest lines, and one more that stands for the rest.
  const stretch = items.slice(-MAX_LINES_IN_A_ROW - 2);
  if (stretch.length === MAX_LINES_IN_A_ROW + 2 && stretch.every(isLine))
    items.splice(-stretch.length, 2, { first: stretch[0].first, last: stretch[1].last });
  // Nothing is said by a second line that only points to History.
  const [older, old] = items.slice(-2);
  if (old && !old.entry && !older.entry) items.splice(-2, 2, { first: older.first, last: old.last });
  return items;
}

/** @param {FeedItem} item */
function isLine({ entry }) {
  return !entry || (!isRoll(entry) && !isCall(entry) && entry.check.status !== "failed");
}

/**
 * Returns one item for two, if both are changes to roll tables by the same seat.
 * @param {FeedItem | undefined} older
 * @param {FeedItem} newer
 * @returns {FeedItem | undefined}
 */
function joinRun(older, newer) {
  const isChange = (/** @type {FeedItem} */ item) =>
    item.entry?.record.kind === "rolltable" && isLine(item) && item.entry.record.seat === newer.entry?.record.seat;
  if (!older || !isChange(older) || !isChange(newer)) return undefined;
  const [one, other] = [older, newer].map(({ entry, run }) => run ?? { count: 1, names: [String(entry?.record.name)] });
  const names = [...new Set([...one.names, ...other.names])].slice(0, MAX_NAMED + 1);
  return { ...newer, first: older.first, run: { count: one.count + other.count, names } };
}

/**
 * Draws an item that stands for records other than its own entry.
 * @param {FeedItem} item
 */
export function drawSummary({ first, last, entry, run }) {
  const names =
    run && `${run.names.slice(0, MAX_NAMED).join(", ")}${run.names.length > MAX_NAMED ? " and others" : ""}`;
  const text = run
    ? `${entry?.who} made ${run.count} changes to roll tables: ${names}.`
    : "Other changes, which History lists.";
  return h(
    "p",
    { class: "note", "data-seq": first },
    h("span", {}, first === last ? `#${first}` : `#${first}–${last}`),
    h("bdi", {}, text),
  );
}

/**
 * Reads back through the log until it has enough items, and returns them, oldest first, with their entries.
 * @param {Table} table
 * @param {number} before
 * @param {number} wanted
 */
export async function earlierItems(table, before, wanted) {
  /** @type {Entry[]} */
  const entries = [];
  /** @type {FeedItem[]} */
  let items = [];
  /** @type {number | undefined} */
  let next = before;
  for (let pages = 0; next && pages < MAX_PAGES && items.length < wanted; pages++) {
    /** @type {{entries: Entry[], next?: number}} */
    const page = await table.history({ before: next, order: "newest", limit: PAGE });
    entries.push(...page.entries.filter(isListed));
    const news = new NewsFilter();
    items = entries
      .map(itemOf)
      .reverse()
      .filter(({ entry }) => entry && news.accepts(entry))
      .reduce(addItem, []);
    next = page.next;
  }
  const missing = Math.min(MIN_ROLLS - entries.filter(isRoll).length, wanted - items.length);
  if (!next || missing <= 0) return { items, entries };

  // Hundreds of records had hardly a roll, so from here back only rolls are read.
  const rolls = (await readBack(table, { before: next, kind: "roll,reveal,keep" }, missing, isRoll)).entries;
  let end = next;
  for (const entry of rolls) {
    if (entry.seq + 1 < end) items.unshift({ first: entry.seq + 1, last: end - 1 });
    items.unshift(itemOf(entry));
    // The record before a witnessed roll is its intent.
    end = entry.record.secrets ? entry.seq - 1 : entry.seq;
  }
  return { items, entries: [...entries, ...rolls] };
}
