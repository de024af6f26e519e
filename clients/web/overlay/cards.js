/** Draws and fits the cards of a page that is only watched: an overlay, or a wall. */

import { drawMarks, drawRoll, laterRecord } from "../shared/roll-card.js";

/** @import {Entry} from "../../js/rollbridge.js" */

const MAX_DICE = 16;
const MAX_LINES = 5;

/**
 * Draws a roll as a card of bounded height, with no buttons.
 * @param {Entry} entry
 * @param {{seat: string, name: string}[]} seats
 * @param {import("../shared/follow-ups.js").RollStatus} status
 */
export function drawCompactRoll(entry, seats, status) {
  return drawRoll(entry, seats, {
    status,
    maxDice: MAX_DICE,
    footer: [laterRecord(entry, status)?.text, drawMarks(entry)],
    macro: { maxLines: MAX_LINES, isStatic: true },
  });
}

/**
 * Hides the cards that do not fit whole in their lists, except the first of each.
 * @param {Element[]} lists
 */
export function hideOverflowing(lists) {
  // Everything is measured before anything is changed, so that the page is laid out once.
  const cards = lists.flatMap((list) => {
    const { bottom } = list.getBoundingClientRect();
    const isOver = (/** @type {Element} */ card) => card.getBoundingClientRect().bottom > bottom + 0.5;
    return [...list.children].map((card, index) => ({ card, isHidden: index > 0 && isOver(card) }));
  });
  for (const { card, isHidden } of cards) card.classList.toggle("overflowing", isHidden);
}
