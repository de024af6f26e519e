/** Feeds a board from a wall's link, for the wall's page and for its overlay. */

import { Wall } from "../../js/rollbridge.js";
import { isOpenRoll } from "../overlay/open-rolls.js";
import { SERVICE } from "../shared/saved-seats.js";

// This is enough to fill a board, even if a few tables made most of them.
const CHECKED_OF_EACH_ANSWER = 100;

/**
 * Takes off the punctuation that comes with a link which is copied out of a sentence.
 * @param {string} secret
 */
export function tokenIn(secret) {
  return /^[0-9a-f]*/.exec(secret)?.[0] ?? "";
}

/**
 * @param {string} token
 * @param {import("./board.js").Board} board
 */
export function followWall(token, board) {
  const wall = new Wall({ url: SERVICE, token }, { latest: CHECKED_OF_EACH_ANSWER });
  wall.on("roll", (roll) => isOpenRoll(roll.entry) && board.add(roll));
  wall.on("tables", (tables) => board.keepOnly(tables));
  wall.on("state", (state) => state === "closed" && board.keepOnly(new Set()));
  return wall;
}
