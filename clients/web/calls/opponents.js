/** The choice of what a called roll must beat: a target, another seat's answer, or an earlier roll. */

import { describeRoll } from "../../js/rollbridge.js";
import { setOptions } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";

/** @import {Entry, Table} from "../../js/rollbridge.js" */

const MAX_ROLLS = 20;
const MAX_NAME = 40;

export class Opponents {
  select = h("select");
  /** @type {Entry[]} The latest rolls that have a total, newest first. */
  #rolls = [];
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @returns {{seat?: string, roll?: number} | undefined} */
  get chosen() {
    return this.select.value ? JSON.parse(this.select.value) : undefined;
  }

  async update() {
    this.#draw();
    // After a failure, the list keeps the rolls that it had.
    const page = await this.#table.history({ kind: "roll", order: "newest", limit: MAX_ROLLS }).catch(() => undefined);
    if (page) this.#rolls = page.entries.filter(({ roll }) => roll?.result.total !== undefined);
    this.#draw();
  }

  #draw() {
    const table = this.#table;
    const seats = table.seats
      .filter(({ role }) => role !== "spectator")
      .map(({ seat, name }) => [JSON.stringify({ seat }), seat === table.seat ? "My roll" : `${name}’s roll`]);
    const rolls = this.#rolls.flatMap(({ seq, who, record, roll }) => {
      if (!roll) return [];
      const name = [...(roll.label ?? record.purpose ?? roll.formula)].slice(0, MAX_NAME).join("");
      const text = `#${seq} ${roll.character ?? who}, ${name}: ${describeRoll(roll).total}`;
      return [[JSON.stringify({ roll: seq }), text]];
    });
    setOptions(this.select, [["", "A target"], ...seats, ...rolls]);
  }
}
