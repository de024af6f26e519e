/** One line that says the round and whose turn it is, wherever on the page the user is. */

import { fill, h } from "../shared/dom.js";
import { actingIn, runsFight, turnButton } from "./turns.js";

/** @import {Table} from "../../js/rollbridge.js" */

export class FightStrip {
  #words = h("button", { class: "turn", type: "button", title: "Show the order", "aria-live": "polite" });
  element = h("section", { class: "fight-strip", "aria-label": "Turn", hidden: true }, this.#words);
  #drawn = "";
  #next;
  #table;

  /**
   * @param {Table} table
   * @param {() => void} onOpen Shows the whole order.
   */
  constructor(table, onOpen) {
    this.#table = table;
    this.#next = this.element.appendChild(turnButton(table, "next", "small primary"));
    this.#words.addEventListener("click", () => onOpen());
    table.watchInitiative().on("change", () => this.#draw());
    table.on("state", () => this.#draw());
    table.on("entry", ({ record }) => record.kind === "end" && this.#draw());
    this.#draw();
  }

  #draw() {
    const table = this.#table;
    const fight = table.watchInitiative().current;
    const acting = actingIn(fight);
    const isYours = acting?.seat === table.seat;
    this.element.hidden = !fight.round || Boolean(table.ended);
    this.element.classList.toggle("yours", isYours);
    this.#next.hidden = !runsFight(table) || !acting;
    // A screen reader would repeat the line each time that it was filled.
    const drawn = JSON.stringify([fight.round, acting?.name, acting?.hidden, isYours]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    fill(
      this.#words,
      fight.round > 0 && [h("span", { class: "round" }, `Round ${fight.round}`), " "],
      isYours && [h("strong", {}, "Your turn"), " "],
      acting && h("bdi", {}, acting.name),
      acting?.hidden && [" ", h("span", { class: "tag veil" }, "Hidden")],
    );
  }
}
