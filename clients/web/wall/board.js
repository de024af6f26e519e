/**
 * Lays out a wall's latest rolls in columns. Each new card goes on top of the column that has waited longest, so the
 * top row has the latest rolls, and the rest move as little as they can.
 *
 * However fast rolls come, it keeps only those that it has room for, and draws a few of them in each frame.
 */

import { describeEntry } from "../../js/rollbridge.js";
import { drawCompactRoll, hideOverflowing } from "../overlay/cards.js";
import { fill, h } from "../shared/dom.js";

/** @import {WallRoll} from "../../js/rollbridge.js" */
/** @typedef {WallRoll & {card?: HTMLElement, timer?: ReturnType<typeof setTimeout>}} Item */

const MAX_CARDS = 40;
const MAX_COLUMNS = 6;
const COLUMN_EM = 21;
// The height of a card with one row of dice, under its table's name.
const CARD_EM = 9;
const MIN_ROWS = 3;
const CARDS_A_FRAME = 4;
// When more than this many come at once, their dice do not tumble.
const MAX_ANIMATED = 8;
// An answer's rolls come one by one. Drawing waits for a pause, so as not to draw cards that later ones push out.
const PAUSE_MS = 40;
const FADE_MS = 500;

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY_AND_CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const RECENT_MS = 12 * 3_600_000;

export class Board {
  /** @type {Item[]} Oldest first. Those without a card are still to be drawn. */
  #items = [];
  /** @type {HTMLElement[]} Cards that stay until others are drawn in their place, so that the board never blinks. */
  #leaving = [];
  /** @type {HTMLElement[]} */
  #columns = [];
  #nextColumn = 0;
  /** How many cards are kept. */
  #room = MAX_CARDS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;
  #frame = 0;
  #element;
  #mostOfOneTable;
  #fade;

  /**
   * @param {HTMLElement} element
   * @param {object} options
   * @param {(room: number) => number} options.mostOfOneTable How many of the board's cards one table may have.
   * @param {number} [options.fade] Seconds until a card disappears.
   */
  constructor(element, { mostOfOneTable, fade = 0 }) {
    this.#element = element;
    this.#mostOfOneTable = mostOfOneTable;
    this.#fade = fade;
    this.#arrange();
    new ResizeObserver(() => requestAnimationFrame(() => this.#arrange())).observe(element);
  }

  /** @param {WallRoll} roll */
  add({ table, entry }) {
    if (this.#fade && !entry.live) return;
    const { followsUp } = describeEntry(entry);
    const own = () => this.#items.filter((item) => item.table.table === table.table);
    // A reveal or a keep takes the place of its roll's card, which is now out of date.
    if (followsUp !== undefined && entry.check.status !== "failed")
      this.#remove(own().filter((item) => describeEntry(item.entry).rollSeq === followsUp));

    /** @type {Item} */
    const item = { table, entry };
    this.#items.push(item);
    if (this.#fade) item.timer = setTimeout(() => this.#fadeOut(item), 1000 * this.#fade);
    this.#drop(own().slice(0, -this.#mostOfOneTable(this.#room)));
    this.#drop(this.#items.slice(0, -this.#room));
    this.#drawSoon();
  }

  /** @param {{has: (table: string) => boolean}} tables The tables whose rolls stay. */
  keepOnly(tables) {
    this.#remove(this.#items.filter(({ table }) => !tables.has(table.table)));
    this.#drawSoon();
  }

  /**
   * Forgets items that newer ones have pushed out.
   * @param {Item[]} items
   */
  #drop(items) {
    for (const { card, timer } of items) {
      clearTimeout(timer);
      if (card) this.#leaving.push(card);
    }
    if (items.length) this.#items = this.#items.filter((item) => !items.includes(item));
  }

  /**
   * Forgets items, and takes their cards away at once.
   * @param {Item[]} items
   */
  #remove(items) {
    for (const item of items) {
      item.card?.remove();
      item.card = undefined;
    }
    this.#drop(items);
  }

  /** @param {Item} item */
  #fadeOut(item) {
    item.card?.animate({ opacity: 0 }, { duration: FADE_MS, fill: "forwards" });
    item.timer = setTimeout(() => (this.#remove([item]), this.#drawSoon()), FADE_MS);
  }

  #drawSoon() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      const mayAnimate = this.#items.filter(({ card }) => !card).length <= MAX_ANIMATED;
      this.#drawInNextFrame(mayAnimate);
    }, PAUSE_MS);
  }

  /**
   * A hidden tab has no frames, and so draws nothing until it is shown.
   * @param {boolean} mayAnimate
   */
  #drawInNextFrame(mayAnimate) {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const waiting = this.#items.filter(({ card }) => !card);
      for (const item of waiting.slice(0, CARDS_A_FRAME)) {
        this.#leaving.shift()?.remove();
        item.card = drawCard(item);
        item.card.classList.toggle("fresh", mayAnimate && item.entry.live);
        this.#place(item.card);
      }
      if (waiting.length > CARDS_A_FRAME) this.#drawInNextFrame(mayAnimate);
      else for (const card of this.#leaving.splice(0)) card.remove();
      hideOverflowing(this.#columns);
    });
  }

  /** @param {HTMLElement} card */
  #place(card) {
    this.#columns[this.#nextColumn].prepend(card);
    this.#nextColumn = (this.#nextColumn + 1) % this.#columns.length;
  }

  /** Makes as many columns as fit, and works out how many cards they hold. */
  #arrange() {
    const em = parseFloat(getComputedStyle(this.#element).fontSize);
    const [width, height] = [this.#element.clientWidth / em, this.#element.clientHeight / em];
    const count = Math.max(1, Math.min(MAX_COLUMNS, Math.floor(width / COLUMN_EM)));
    if (count !== this.#columns.length) {
      this.#columns = Array.from({ length: count }, () => h("div", { class: "column" }));
      this.#nextColumn = 0;
      for (const card of this.#items.flatMap(({ card }) => card ?? [])) {
        card.classList.remove("fresh");
        this.#place(card);
      }
      fill(this.#element, this.#columns);
    }
    const pageScrolls = getComputedStyle(this.#columns[0]).overflowY === "visible";
    const rows = pageScrolls ? Infinity : Math.max(MIN_ROWS, Math.ceil(height / CARD_EM));
    this.#room = Math.min(MAX_CARDS, count * rows);
    hideOverflowing(this.#columns);
  }
}

/** @param {WallRoll} roll */
function drawCard({ table, entry }) {
  const { call, time } = entry.record;
  // A wall does not get a call's record. Its target may overrule the roll's own outcome, so the card leaves that out.
  const status = Number.isSafeInteger(call) ? { answer: { seq: Number(call) } } : {};
  const when = new Date(time);
  const format = Date.now() - time < RECENT_MS ? CLOCK : DAY_AND_CLOCK;
  return h(
    "section",
    { class: "wall-card", "data-table": table.table },
    h("header", {}, h("h2", {}, h("bdi", {}, table.name)), when.getTime() > 0 && h("time", {}, format.format(when))),
    drawCompactRoll({ ...entry, who: entry.who ?? "the GM" }, [], status),
  );
}
