/**
 * Offers the GM a button that applies a hidden roll's effects. The service does not apply them unasked, because
 * everyone can read the public sheets.
 */

import { describeEntry, describeRoll } from "../../js/rollbridge.js";
import { button, confirm, toast } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { valueLabel } from "../shared/labels.js";

/** @import {Entry, Roll, Sheet, Table} from "../../js/rollbridge.js" */
/** @import {FollowUps} from "../shared/follow-ups.js" */

const VICE_BOXES = 10;

/**
 * @param {Table} table
 * @param {FollowUps} followUps
 * @param {Entry} entry
 */
export function offerEffects(table, followUps, entry) {
  const { roll, wasHidden, rollSeq } = describeEntry(entry);
  if (table.role !== "gm" || table.ended || !roll?.result.effects) return undefined;
  const { effects } = describeRoll(roll, { wasHidden, ...followUps.statusOf(entry) });
  if (effects?.state !== "due") return undefined;

  const ask = async () => {
    const sheet = await table.sheet(String(roll.character));
    if (followUps.statusOf(entry).applied) return;
    const readers = sheet.private
      ? "This sheet is private, so the table will see only that a private sheet changed."
      : "This sheet is open to the whole table, so everyone will see this change.";
    const body = [...drawChanges(sheet, roll, effects.changes), h("p", {}, readers)];
    const title = `Apply roll #${rollSeq} to ${sheet.name}’s sheet?`;
    const dialog = confirm({ title, body, verb: "Apply" }, async () => followUps.note(await table.apply(entry.seq)));
    // The question is settled once the roll is applied, whether from here or from anywhere else.
    const stop = followUps.onChange(() => {
      const { applied } = followUps.statusOf(entry);
      if (!applied) return;
      dialog.close();
      toast(`Roll #${rollSeq} was applied in #${applied}`);
    });
    dialog.addEventListener("close", stop);
  };
  return button("Apply to the sheet", ask);
}

/**
 * Shows what applying a roll would do to the sheet as it now is. It throws if the roll no longer fits.
 * @param {Sheet} sheet
 * @param {Roll} roll
 * @param {Record<string, number>} changes
 */
function drawChanges(sheet, roll, changes) {
  /** @type {<T>(values: Record<string, T>, name: string) => T | undefined} */
  const find = (values, name) => Object.entries(values).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  const warning = (/** @type {string} */ text) => h("p", { class: "notice warn" }, text);
  const lines = Object.entries(sheet.values).flatMap(([name, now]) => {
    const [change, then, label] = [find(changes, name), find(roll.data ?? {}, name), valueLabel(name)];
    if (!change || typeof now !== "number") return [];
    const boxes = roll.system === "viscounts" && name.startsWith("vice.") ? now + change : 0;
    if (boxes > VICE_BOXES) throw new Error(`Every box of ${label} is filled already, so there is nothing to apply.`);
    return [
      h("p", { class: "notice" }, `${label}: ${now} → ${now + change}`),
      boxes === VICE_BOXES &&
        warning(`That is the last box. ${sheet.name} becomes Dissolute: out of play, and in the GM’s hands.`),
      then !== undefined &&
        then !== now &&
        warning(`It was ${then} when the roll was made. If you have already entered this roll by hand, cancel.`),
    ];
  });
  if (!lines.length) throw new Error(`The values that this roll changes are not on ${sheet.name}’s sheet.`);
  return lines;
}
