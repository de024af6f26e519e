/** The function `call`, with which a GM's macro or chat command calls for a roll. */

import { isPlainFormula, RollbridgeError } from "../js/rollbridge.js";
import { withSeatIds } from "../js/seat-names.js";
import { onOneCard } from "./chat-queue.js";
import * as foundryApi from "./foundry-api.js";
import { errorMessage } from "./link-dialog.js";
import { defaultSystem, waitForSystem } from "./roll.js";
import { seat } from "./seat.js";

/** @import {CallRequest} from "../js/rollbridge.js" */

/**
 * Call for a roll, and announce it. A seat may be given by its name. At a failure, show it to the user and reject.
 * @param {string} formula
 * @param {Omit<CallRequest, "formula" | "id">} options
 */
export async function call(formula, options) {
  try {
    if (typeof formula !== "string" || typeof options?.purpose !== "string")
      throw wrong('Give a formula and what it is for, like call("1d20 + @dex", {purpose: "Stealth"}).');
    const table = seat.requireTable();
    await waitForSystem(table);
    const { seats } = options;
    if (seats !== undefined && !Array.isArray(seats)) throw wrong('Give seats as a list, like ["Mara", "Tom"].');
    const system = options.system ?? defaultSystem(table, formula);
    const request = {
      ...options,
      formula,
      // Only the service can tell which kind of macro a text is.
      system: options.system ?? (isPlainFormula(formula, system) ? system : undefined),
      ...withSeatIds(table.seats, options),
    };
    return await onOneCard({}, async (nextId) => {
      const entry = await table.call({ ...request, id: nextId() });
      seat.addEntry(entry);
      return entry;
    });
  } catch (error) {
    foundryApi.notify("error", errorMessage(error));
    throw error;
  }
}

/** @param {string} advice */
function wrong(advice) {
  return new RollbridgeError("bad_request", advice);
}
