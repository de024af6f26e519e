/** The live feed, newest first. It holds a fixed number of entries and draws once a frame, however fast they come. */

import { button } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { isCall, isRoll, screenReaderText } from "../shared/roll-card.js";
import { addItem, drawSummary, earlierItems, itemOf, NewsFilter } from "./feed-items.js";

/** @import {Entry, Table} from "../../js/rollbridge.js" */
/** @import {FeedItem} from "./feed-items.js" */

const MAX_SHOWN = 100;
const MAX_DRAWN_PER_FRAME = 12;
const MAX_ANIMATING = 3;
const ANIMATION_MS = 1000;
const MAX_SPOKEN = 3;
const SPEAK_MS = 400;

export class Feed {
  /** @type {(before: number) => void} */
  onOlder = () => {};
  #list = h("div", { class: "entries" });
  #older = button("Older rolls", () => this.onOlder(this.#items[0].first), "quiet");
  #empty = h("p", { class: "empty" }, "No rolls yet. The dice are waiting.");
  /** @type {FeedItem[]} Oldest first. */
  #items = [];
  /** @type {Map<FeedItem, HTMLElement>} */
  #drawn = new Map();
  #news = new NewsFilter();
  #isDrawDue = false;
  /** @type {{first?: number, hasEarlier?: boolean}} The stream's first seq, and whether the feed is filled. */
  #start = {};
  /** @type {Entry[]} */
  #unspoken = [];
  #skipped = 0;
  #animating = 0;
  #table;
  #cards;

  /**
   * @param {Table} table
   * @param {import("./cards.js").Cards} cards
   */
  constructor(table, cards) {
    this.#table = table;
    this.#cards = cards;
    this.#older.hidden = true;
    fill(byId("feed"), this.#empty, this.#list, this.#older);
    table.on("entry", (entry) => this.#add(entry));
    table.on("state", (state) => (state === "live" ? this.#addEarlier() : this.#drawSoon()));
  }

  clear() {
    this.#items = [];
    this.#start = {};
    this.#news = new NewsFilter();
    this.#cards.forget();
    this.#draw();
  }

  toTop() {
    byId("feed").scrollTo(0, 0);
  }

  /** @param {Entry} entry */
  #add(entry) {
    this.#start.first ??= entry.seq;
    if (!this.#news.accepts(entry)) return;
    if (addItem(this.#items, itemOf(entry)).length > MAX_SHOWN) {
      this.#items.shift();
      // Anything earlier would now leave a gap.
      this.#start = { ...this.#start, hasEarlier: true };
    }
    this.#drawSoon();
    if (!entry.live || !isRoll(entry)) return;
    if (this.#unspoken.push(entry) === 1) setTimeout(() => this.#speak(), SPEAK_MS);
    if (this.#unspoken.length > MAX_SPOKEN) {
      this.#unspoken.shift();
      this.#skipped++;
    }
  }

  /** Fills the feed from the history, since the records that the stream starts with may come to few items. */
  async #addEarlier() {
    const start = this.#start;
    if (start.hasEarlier) return;
    start.hasEarlier = true;
    start.first ??= this.#table.head.seq + 1;
    try {
      const { items, entries } = await earlierItems(this.#table, start.first, MAX_SHOWN - this.#items.length);
      if (start !== this.#start) return;
      for (const entry of entries) this.#cards.followUps.note(entry);
      const news = new NewsFilter();
      const all = [...items, ...this.#items].filter(({ entry }) => !entry || news.accepts(entry));
      this.#items = all.reduce(addItem, []).slice(-MAX_SHOWN);
      this.#news.order ??= news.order;
      this.#drawSoon();
    } catch {
      // The next connection tries again. Until then, the earlier rolls are under "Older rolls".
      start.hasEarlier = false;
    }
  }

  #drawSoon() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
    });
  }

  /** Brings the list into line with the items. What is already there is not moved, so it keeps its focus and state. */
  #draw() {
    const kept = new Set(this.#items);
    for (const [item, element] of this.#drawn) {
      if (kept.has(item)) continue;
      element.remove();
      this.#drawn.delete(item);
    }
    let room = MAX_DRAWN_PER_FRAME;
    /** @type {HTMLElement | null} */
    let below = null;
    for (const item of this.#items) {
      if (!this.#drawn.has(item) && room-- > 0)
        this.#drawn.set(item, this.#list.insertBefore(this.#drawItem(item), below));
      below = this.#drawn.get(item) ?? below;
    }
    const hasOlder = Boolean(this.#items[0]?.first);
    this.#older.hidden = !hasOlder || this.#table.state === "closed";
    this.#empty.hidden = hasOlder || this.#items.some(({ entry }) => entry && (isRoll(entry) || isCall(entry)));
    if (room < 0) this.#drawSoon();
  }

  /** @param {FeedItem} item */
  #drawItem(item) {
    if (!item.entry || item.run) return drawSummary(item);
    const card = this.#cards.draw(item.entry);
    if (item.entry.live && this.#animating < MAX_ANIMATING) this.#animate(card);
    return card;
  }

  /** @param {HTMLElement} card */
  #animate(card) {
    card.classList.add("fresh");
    this.#animating++;
    setTimeout(() => {
      // If the class stayed, the animation would play again whenever a phone returns to this view.
      card.classList.remove("fresh");
      this.#animating--;
    }, ANIMATION_MS);
  }

  #speak() {
    const spoken = byId("spoken");
    const { followUps } = this.#cards;
    const lines = this.#unspoken.splice(0).map((entry) => screenReaderText(entry, followUps.statusOf(entry)));
    spoken.append(h("p", {}, lines.join(" "), this.#skipped > 0 && ` And ${this.#skipped} more.`));
    this.#skipped = 0;
    while (spoken.children.length > MAX_SPOKEN) spoken.firstElementChild?.remove();
  }
}
