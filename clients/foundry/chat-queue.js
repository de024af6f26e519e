/**
 * Posts each roll and announcement to the chat exactly once.
 *
 * The tab that made a roll posts it, and the active GM posts a roll that was made outside Foundry. Either may have
 * gone, so other tabs wait for a while and then post what is still missing. If two tabs post at once, their messages
 * have the same id, and Foundry keeps only one.
 */

import { isAnnouncement } from "../js/announcements.js";
import { announcementText, prepareAnnouncement } from "./announcements.js";
import * as foundryApi from "./foundry-api.js";
import {
  ID_PREFIXES,
  isHidden,
  isSheetRoll,
  linesFor,
  MAX_ROLLS_PER_CARD,
  newId,
  refTo,
  rollData,
  rollsFor,
} from "./message-data.js";
import { firstMessageWith } from "./posted-index.js";
import { seat } from "./seat.js";

/** @import {Entry} from "../js/rollbridge.js" */
/** @typedef {{speaker?: foundryApi.Speaker, flavor?: string}} Heading */
/** @typedef {Heading & {isOpen: boolean}} Batch The rolls of one call in this tab. */

const TAKEOVER_DELAY = 10_000;
const TAB_ID = newId("card");

/** @type {Map<number, Entry>} The entries that are not yet known to be in the chat, by record number. */
const waiting = new Map();
/**
 * The batch of each request, by its id. A request that timed out is kept, because its roll may still arrive.
 * @type {Map<string | undefined, Batch>}
 */
const batches = new Map();
/**
 * When each seat last rolled. Delays count from then, because the roller may be collecting several rolls for one card.
 * @type {Map<string | undefined, number>}
 */
const lastRollTimes = new Map();
/**
 * Records up to this number are not posted. They were handled on an earlier visit, or were made before this user first
 * joined.
 * @type {number | undefined}
 */
let start;
let posting = Promise.resolve();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/**
 * Make some rolls, and post them on one card. If one fails, those made before it are still posted.
 * @template T
 * @param {Heading} heading
 * @param {(nextId: () => string) => Promise<T>} makeRolls
 */
export async function onOneCard(heading, makeRolls) {
  const batch = { ...heading, isOpen: true };
  try {
    return await makeRolls(() => {
      const id = newId("card");
      batches.set(id, batch);
      return id;
    });
  } finally {
    batch.isOpen = false;
    await postDue();
  }
}

/**
 * Queue records for the chat again, because the card that showed them was replaced by one without them.
 * @param {import("./message-data.js").Ref[]} refs
 */
export function postAgain(refs) {
  for (const { seq, hash } of refs) {
    const entry = seat.entry(seq);
    if (entry && refTo(entry).hash === hash && needsCard(entry)) enqueue(entry);
  }
}

/** Stop waiting for the entries that a new message shows. Call it once the message is in the index. */
export function forgetPosted() {
  if (waiting.size) void postDue();
}

/** @param {Entry} entry */
function needsCard(entry) {
  return isAnnouncement(entry) || (["roll", "reveal", "keep"].includes(entry.record.kind) && !isSheetRoll(entry));
}

/** @param {Entry} entry */
function enqueue(entry) {
  waiting.set(entry.seq, entry);
  lastRollTimes.set(entry.record.seat, Date.now());
  void postDue();
}

/**
 * Return the time at which this tab should post an entry: Infinity if it cannot tell yet, and undefined if it never
 * should. It waits one delay for each tab that should post first: the roller's, the active GM's, and this user's main
 * tab.
 * @param {Entry} entry
 */
function dueTime({ record }) {
  const batch = batchOf(record);
  if (batch) return batch.isOpen ? Infinity : 0;
  const gm = foundryApi.activeGM();
  if (gm !== "me" && record.seat !== seat.table?.seat) return undefined;
  if (seat.table?.state !== "live") return Infinity;
  const isFromFoundry = record.id?.startsWith(ID_PREFIXES.card);
  const isMainTab = foundryApi.saved().tab === TAB_ID;
  const tabsAhead = [isFromFoundry, gm === "another", !isMainTab].filter(Boolean).length;
  return (lastRollTimes.get(record.seat) ?? 0) + tabsAhead * TAKEOVER_DELAY;
}

/** @param {Entry["record"]} record */
function batchOf(record) {
  // The later rolls of a repeat have the first one's id, with their number after a dot.
  return record.seat === seat.table?.seat ? batches.get(record.id?.replace(/\.\d+$/, "")) : undefined;
}

/** Post every entry whose time has come. Calls run one after another, so that no entry is posted twice. */
function postDue() {
  return (posting = posting.then(postWaiting).catch(reportError));
}

async function postWaiting() {
  const { table } = seat;
  if (!table) return;
  /** @type {Entry[][]} */
  const cards = [];
  let next = Infinity;
  for (const entry of [...waiting.values()].sort((one, other) => one.seq - other.seq)) {
    const due = dueTime(entry);
    if (due === undefined || firstMessageWith(refTo(entry)) || (await revealsSheetRoll(entry)))
      waiting.delete(entry.seq);
    else if (due > Date.now()) next = Math.min(next, due);
    else if (!isAnnouncement(entry))
      (cards.find((card) => belongsOn(card, entry)) ?? cards[cards.push([]) - 1]).push(entry);
    else {
      try {
        if (await prepareAnnouncement(entry)) cards.push([entry]);
        else waiting.delete(entry.seq);
      } catch {
        next = Math.min(next, Date.now() + TAKEOVER_DELAY);
      }
    }
  }
  for (const card of cards) {
    if (table !== seat.table) return;
    await post(table.id, card);
    for (const { seq } of card) waiting.delete(seq);
  }
  clearTimeout(timer);
  if (next < Infinity) timer = setTimeout(postDue, next - Date.now());
  const seq = Math.min(table.head.seq, ...[...waiting.keys()].map((seq) => seq - 1));
  const { settled } = foundryApi.saved();
  if (table.state === "live" && table === seat.table && (settled?.table !== table.id || settled.seq !== seq))
    await foundryApi.save({ settled: { table: table.id, seq } });
}

/** @param {Entry} entry */
async function revealsSheetRoll({ record: { kind, of = 0 } }) {
  return kind === "reveal" && isSheetRoll(await seat.load(of).catch(() => undefined));
}

/**
 * Whether an entry can share a card with these entries.
 * @param {Entry[]} card
 * @param {Entry} entry
 */
function belongsOn(card, entry) {
  const [one, other] = [card[0].record, entry.record];
  const isAlike = one.seat === other.seat && one.kind === other.kind && isHidden(card[0]) === isHidden(entry);
  const standsAlone = [one, other].some(({ call, shown }) => call !== undefined || (shown && !batchOf(one)));
  return isAlike && !standsAlone && batchOf(one) === batchOf(other) && card.length < MAX_ROLLS_PER_CARD;
}

/**
 * @param {string} table
 * @param {Entry[]} entries
 */
async function post(table, entries) {
  const [first] = entries;
  const records = entries.map(refTo);
  const batch = batchOf(first.record);
  // A hidden roll's card names only its seat. The GM's selected token could be a creature that nobody has met.
  const { speaker = { alias: first.who }, flavor: given } = (!isHidden(first) && batch) || {};
  // An answer's flavor could pass for its verdict.
  const flavor = first.record.call === undefined ? given : undefined;
  const text = isAnnouncement(first) ? announcementText(first) : undefined;
  const lines = text ? [...text.lines, ...text.verdicts] : entries.flatMap(linesFor);
  const card = { id: records[0].hash, claim: { table, records }, lines, rolls: rollsFor(entries), speaker, flavor };
  const isPosted = await foundryApi.post(card, Boolean(text)).catch((error) => console.error(error));
  if (!isPosted && !firstMessageWith(records[0])) {
    const what = `${text ? "Record" : "Roll"} #${first.seq}`;
    foundryApi.notify("error", `${what} was made, but Foundry did not post it. It is on the table's page.`);
  }
  // The user's main tab did not post in time, so it has probably closed. This tab takes its place.
  if (!batch && foundryApi.saved().tab !== TAB_ID) await foundryApi.save({ tab: TAB_ID });
}

seat.on("reset", () => {
  waiting.clear();
  const { settled } = foundryApi.saved();
  start = settled && settled.table === seat.table?.id ? settled.seq : undefined;
  void foundryApi.save({ tab: TAB_ID });
});

seat.on("state", (table) => {
  if (table?.state !== "live") return;
  start = Math.min(start ?? Infinity, table.head.seq);
  void postDue();
});

seat.on("entry", (entry) => {
  if (entry.seq <= (start ?? Infinity) || !needsCard(entry)) return;
  enqueue(entry);
  // A hidden roll's message holds no dice, so Dice So Nice has to be given them directly.
  if (entry.live && entry.roll && isHidden(entry)) foundryApi.animate(rollData(entry.roll));
});
