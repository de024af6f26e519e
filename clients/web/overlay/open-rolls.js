/** Chooses the rolls that may go on a stream: public rolls, their keeps, reveals, and totals that are shown. */

import { readBack } from "../shared/read-back.js";
import { isRoll } from "../shared/roll-card.js";

/** @import {Entry, Table} from "../../js/rollbridge.js" */

// No search finds just the rolls that show a total, so this many of the last hidden rolls are looked through.
const HIDDEN_SEARCHED = 50;

/**
 * Whether an entry is a roll that is open to all, or shows them its total. Nothing of any other roll is shown, not even
 * that it was made.
 * @param {Entry} entry
 */
export function isOpenRoll(entry) {
  const { kind, visibility, shown } = entry.record;
  return isRoll(entry) && (kind !== "roll" || visibility === "public" || shown !== undefined);
}

/**
 * Fetches the last open rolls before a seq, newest first. The service leaves out all other kinds of record, so that
 * they need not be downloaded and checked.
 * @param {Table} table
 * @param {number} before
 * @param {number} wanted
 */
export async function earlierOpenRolls(table, before, wanted) {
  if (!before) return [];
  const rolls = await readBack(table, { before, kind: "roll", visibility: "public" }, wanted, isOpenRoll);
  const after = rolls.entries[wanted - 1]?.seq;
  const followUps = await readBack(table, { before, after, kind: "reveal,keep" }, wanted, isOpenRoll);
  const found = [...rolls.entries, ...followUps.entries];
  for (const visibility of /** @type {const} */ (["gm", "blind"])) {
    const page = await table.history({ before, after, visibility, order: "newest", limit: HIDDEN_SEARCHED });
    found.push(...page.entries.filter((entry) => entry.record.shown && isOpenRoll(entry)));
  }
  return found.sort((one, other) => other.seq - one.seq).slice(0, wanted);
}
