/** The stream overlay. Viewers see it and nobody operates it, so its errors are short, and it never shows its link. */

import { join } from "../../js/rollbridge.js";
import { seatKeysIn, SERVICE, takeSecret } from "../shared/saved-seats.js";
import { byId, fill, h } from "../shared/dom.js";
import { FollowUps } from "../shared/follow-ups.js";
import { drawCompactRoll, hideOverflowing } from "./cards.js";
import { earlierOpenRolls, isOpenRoll } from "./open-rolls.js";
import { fade, hasInitiative, MAX_ROLLS, rolls } from "./options.js";
import { PublicFight } from "./public-fight.js";

/** @import {Entry} from "../../js/rollbridge.js" */

// A witnessed roll takes two records. If these hold too few rolls, earlier ones are fetched.
const RECENT = 2 * MAX_ROLLS;
const RETRY_MS = 10_000;
const CELL = { width: 25, height: 19 }; // The smallest size of one table's pane, in em.

class TablePane {
  #title = h("h2");
  #state = h("p", { class: "state", role: "status" });
  #rolls = h("div", { class: "rolls" });
  element = h("section", {}, h("header", {}, this.#title, this.#state), this.#rolls);
  #fitting = 0;
  /** @type {WeakMap<Element, Entry>} */
  #entries = new WeakMap();
  /** @type {{first?: number, hasEarlier?: boolean}} The stream's first seq, and whether rolls before it were sought. */
  #start = {};
  #table;
  #followUps;
  #fight;

  /** @param {import("../shared/saved-seats.js").SeatKey} key */
  constructor(key) {
    this.#table = join({ url: SERVICE, ...key }, { recent: fade ? 0 : RECENT });
    this.#followUps = new FollowUps(this.#table);
    this.#followUps.onChange((seq) => this.#redraw(seq));
    this.#fight = hasInitiative ? new PublicFight(this.#table) : undefined;
    if (this.#fight) this.#rolls.before(this.#fight.element);
    this.#table.on("state", () => {
      this.#showState();
      this.#addEarlier();
      this.#fight?.addEarlier();
    });
    this.#table.on("entry", (entry) => this.#add(entry));
    this.#showState();
    new ResizeObserver(() => hideOverflowing([this.#rolls])).observe(this.#rolls);
  }

  /**
   * Closes the table unless the seat is a spectator's, and says whether it did. Any other seat could roll or see hidden
   * rolls. Until the seat is known, the library gives its role as spectator.
   */
  #closeUnlessSpectator() {
    if (this.#table.role !== "spectator") this.#table.close();
    return this.#table.role !== "spectator";
  }

  #showState() {
    const table = this.#table;
    if (this.#closeUnlessSpectator()) return fill(this.#state, "Not shown: an overlay takes only a spectator’s link.");
    fill(this.#title, table.name);
    const goOn = () => {
      fill(this.#rolls);
      this.#followUps.clear();
      this.#fight?.clear();
      this.#start = {};
      table.acceptHistory().catch(() => this.#showState());
    };
    const words = {
      live: "",
      connecting: "Connecting…",
      reconnecting: "Reconnecting…",
      diverged: ["This table’s history was changed. ", h("button", { onclick: goOn }, "Go on")],
      closed: table.error?.reason === "deleted" ? "This table was deleted." : "This link no longer works.",
    };
    fill(this.#state, words[table.state]);
  }

  /** @param {Entry} entry */
  #add(entry) {
    this.#start.first ??= entry.seq;
    if (this.#closeUnlessSpectator()) return;
    this.#fight?.note(entry);
    if (!isOpenRoll(entry)) return;
    const card = this.#draw(entry);
    card.classList.toggle("fresh", entry.live);
    this.#rolls.prepend(card);
    while (this.#rolls.children.length > rolls) this.#rolls.lastElementChild?.remove();
    if (fade) setTimeout(() => card.animate({ opacity: 0 }, 500).finished.then(() => card.remove()), fade * 1000);
    this.#fitSoon();
  }

  /** Fills the pane with rolls from before the stream's start. They go below the stream's own. */
  async #addEarlier() {
    const [table, start] = [this.#table, this.#start];
    const room = () => rolls - this.#rolls.children.length;
    if (fade || table.state !== "live" || start.hasEarlier || !room()) return;
    start.hasEarlier = true;
    try {
      const entries = await earlierOpenRolls(table, (start.first ??= table.head.seq + 1), room());
      if (start !== this.#start) return;
      for (const entry of entries) this.#followUps.note(entry);
      this.#rolls.append(...entries.slice(0, room()).map((entry) => this.#draw(entry)));
      this.#fitSoon();
    } catch {
      start.hasEarlier = false;
      setTimeout(() => this.#addEarlier(), RETRY_MS);
    }
  }

  /** @param {Entry} entry */
  #draw(entry) {
    const card = drawCompactRoll(entry, this.#table.seats, this.#followUps.statusOf(entry));
    this.#entries.set(card, entry);
    return card;
  }

  /** @param {number} [seq] The roll whose cards to redraw. If it is left out, all are redrawn. */
  #redraw(seq) {
    for (const card of this.#rolls.querySelectorAll(seq === undefined ? ".roll" : `[data-roll="${seq}"]`)) {
      const entry = this.#entries.get(card);
      card.classList.remove("fresh");
      if (entry) fill(card, [...this.#draw(entry).children]);
    }
    this.#fitSoon();
  }

  #fitSoon() {
    cancelAnimationFrame(this.#fitting);
    this.#fitting = requestAnimationFrame(() => hideOverflowing([this.#rolls]));
  }
}

/** Choose the grid that lets the text be largest. @param {number} count */
function arrange(count) {
  const grids = Array.from({ length: count }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
    return { columns, rows, em: Math.min(innerWidth / columns / CELL.width, innerHeight / rows / CELL.height) };
  });
  const { columns, rows, em } = grids.reduce((best, grid) => (grid.em > best.em ? grid : best));
  const { style } = byId("tables");
  style.gridTemplate = `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
  style.fontSize = `${count === 1 ? Math.min(innerWidth / CELL.width, 24) : em}px`;
}

const keys = [...new Map(seatKeysIn(takeSecret()).map((key) => [key.table, key])).values()];
if (keys.length) {
  byId("tables").classList.toggle("single", keys.length === 1);
  fill(
    byId("tables"),
    keys.map((key) => new TablePane(key).element),
  );
  arrange(keys.length);
  addEventListener("resize", () => arrange(keys.length));
} else {
  const advice = "This overlay has no table. Make its link with “Stream overlay”, on the table’s page.";
  fill(byId("tables"), h("p", { class: "state" }, advice));
}
