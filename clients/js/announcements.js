/** Picks the records that a game's chat announces though they show no roll. */

/** @import {Entry} from "./types.js" */

/**
 * Whether an entry is a call, the reveal of its target, or a fight's order.
 * @param {Entry} entry
 */
export function isAnnouncement({ record, contents }) {
  if (record.kind === "unseal") return contents?.type === "target";
  return record.kind === "call" || (record.kind === "initiative" && Boolean(record.order?.length));
}

/**
 * Whether an order is its fight's first, which is the one that shares no combatant with the order before it.
 * @param {import("./table.js").Table} table
 * @param {Entry} entry
 */
export async function startsFight(table, { seq, record }) {
  const [before] = (await table.history({ kind: "initiative", before: seq, order: "newest", limit: 1 })).entries;
  return !before?.record.order?.some(({ id }) => record.order?.some((other) => other.id === id));
}
