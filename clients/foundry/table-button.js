/** Builds a button that asks something of the table, and shows the user any refusal. */

import * as foundryApi from "./foundry-api.js";
import { errorMessage } from "./link-dialog.js";
import { seat } from "./seat.js";

/** @import {Table} from "../js/rollbridge.js" */

/**
 * @param {string} label
 * @param {(table: Table) => Promise<unknown>} act
 */
export function button(label, act) {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  element.addEventListener("click", async () => {
    element.disabled = true;
    try {
      await act(seat.requireTable());
    } catch (error) {
      foundryApi.notify("error", errorMessage(error));
    }
    element.disabled = false;
  });
  return element;
}
