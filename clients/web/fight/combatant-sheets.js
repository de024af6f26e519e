/**
 * Finds the sheet that holds a combatant's hit points.
 *
 * Several monsters of a kind share one sheet, so each gets a private copy of it when it is first hurt. Copies made at
 * the start of a fight would show the table how many monsters are hidden. A copy's notes hold its combatant's id.
 */

import { chooseHitPoints, hitPointsOf } from "../sheets/hit-points.js";

/** @import {Combatant, Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Sheets} from "../sheets/sheets.js" */
/** @typedef {{sheet: Sheet, needsCopy: boolean}} CombatantSheet */

const COPY_NOTE = /^A copy for one fight, of combatant (\w+)\./;

/** Returns the id of the combatant that a sheet was copied for. @param {Sheet} sheet */
function copiedFor(sheet) {
  return sheet.private ? COPY_NOTE.exec(sheet.notes ?? "")?.[1] : undefined;
}

/** Lists the copies that were made for any fight. @param {Sheets} sheets */
export function fightCopies(sheets) {
  return sheets.all.filter(copiedFor);
}

/**
 * Gives the sheets of those combatants that have one which this seat sees.
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Combatant[]} order
 * @returns {Map<Combatant, CombatantSheet>}
 */
export function combatantSheets(table, sheets, order) {
  const copies = new Map(fightCopies(sheets).map((sheet) => [copiedFor(sheet), sheet]));
  const isGm = table.role === "gm";
  /** @type {Map<Combatant, CombatantSheet>} */
  const found = new Map();
  for (const combatant of order) {
    const { id, name, character, seat } = combatant;
    const copy = copies.get(id);
    const sheet = copy ?? sheets.named(character) ?? ownPrivateSheet(table, sheets, order, combatant);
    if (!sheet) continue;
    // The last of "Goblin 1" to "Goblin 4" is still one of many when the others have been removed.
    const isOneOfMany =
      (name !== character && / \d+$/.test(name)) || order.some((one) => one.id !== id && one.character === character);
    found.set(combatant, { sheet, needsCopy: isGm && !copy && !seat && isOneOfMany });
  }
  return found;
}

/**
 * Finds a player's own private sheet, which the order names only to a GM. If there is any doubt, it finds none.
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Combatant[]} order
 * @param {Combatant} combatant
 */
function ownPrivateSheet(table, sheets, order, combatant) {
  const isOwnUnnamed = (/** @type {Combatant} */ { seat, character }) => seat === table.seat && !character;
  if (table.role === "gm" || !isOwnUnnamed(combatant)) return undefined;
  const own = sheets.all.filter((sheet) => sheet.private && sheets.mayUse(sheet));
  return own.length === 1 && order.filter(isOwnUnnamed).length === 1 ? own[0] : undefined;
}

/**
 * Returns the sheet on which to change a combatant's values, after copying it if it is shared.
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Combatant} combatant
 */
export async function ownSheetOf(table, sheets, { id, name }) {
  const find = () => {
    const order = table.watchInitiative().current.order;
    const [, found] = [...combatantSheets(table, sheets, order)].find(([one]) => one.id === id) ?? [];
    if (!found) throw new Error(`${name} has left the fight, or its sheet is gone.`);
    return found;
  };
  if (!find().needsCopy) return find().sheet;
  const taken = await sheets.findTaken(name);
  const { sheet, needsCopy } = find();
  if (!needsCopy) return sheet;
  const notes = `A copy for one fight, of combatant ${id}.`;
  const copyName = taken ? `${[...name].slice(0, 80).join("")} (${id})` : name;
  const copy = await table.putSheet(copyName, { values: sheet.values, notes, private: true });
  const counter = hitPointsOf(table, sheet);
  if (counter && counter.name !== hitPointsOf(table, copy)?.name) chooseHitPoints(table, copy.name, counter.name);
  await sheets.refresh();
  return copy;
}
