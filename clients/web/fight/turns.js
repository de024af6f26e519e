/** What the fight's displays share: whose turn it is, and the GM's button that passes it. */

import { button } from "../shared/dialogs.js";

/** @import {Initiative, Table} from "../../js/rollbridge.js" */

/** @param {Initiative} fight */
export function actingIn(fight) {
  return fight.order.find(({ id }) => id === fight.turn);
}

/** Whether this seat can change the fight now. @param {Table} table */
export function runsFight({ role, ended, state }) {
  return role === "gm" && !ended && state !== "closed";
}

/**
 * Builds the Next or Back button. It names the turn that this page shows, so two GMs who press it at once skip nobody.
 * @param {Table} table
 * @param {"next" | "back"} step
 * @param {string} classes
 */
export function turnButton(table, step, classes) {
  const pass = () => table.passTurn(step, table.watchInitiative().current);
  return step === "next" ? button("Next", pass, classes, "Next turn") : button("Back", pass, classes, "Back one turn");
}
