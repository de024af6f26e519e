/**
 * Shows a table's order of initiative on the overlay. It is worked out from the signed records alone, which are the
 * same for every seat, so no link can put a hidden combatant or its turn on a stream.
 */

import { fill, h } from "../shared/dom.js";
import { readBack } from "../shared/read-back.js";

/** @import {Entry, LogRecord, Table} from "../../js/rollbridge.js" */

const MOST_SHOWN = 10;
const RETRY_MS = 10_000;

export class PublicFight {
  element = h("div", { class: "initiative", role: "group", "aria-label": "Order of initiative", hidden: true });
  /** @type {{order?: LogRecord, turn?: LogRecord, hasEarlier?: boolean}} The last records that set each. */
  #known = {};
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** Forgets the fight. After a new history is accepted, the same seqs mean other records. */
  clear() {
    this.#known = {};
    this.#draw();
  }

  /** @param {Entry} entry */
  note({ record, check }) {
    const known = this.#known;
    if (record.kind === "end") this.#draw();
    if (!["initiative", "turn"].includes(record.kind) || check.status === "failed") return;
    if (record.seq > (known.turn?.seq ?? -1)) known.turn = record;
    if (record.kind === "initiative" && record.seq > (known.order?.seq ?? -1)) known.order = record;
    this.#draw();
  }

  /** Fetches the records of a fight that began before the stream did. */
  async addEarlier() {
    const [table, known] = [this.#table, this.#known];
    if (table.state !== "live" || known.hasEarlier) return;
    known.hasEarlier = true;
    try {
      // Of the service's answer only the seq is used, which saves searching a log that has no fight.
      const { seq } = await table.initiative();
      if (seq === undefined) return;
      const last = await table.entry(seq);
      const { entries } = await readBack(table, { before: seq + 1, kind: "initiative" }, 1, () => true);
      if (known === this.#known) for (const entry of [last, ...entries]) this.note(entry);
    } catch {
      known.hasEarlier = false;
      setTimeout(() => this.addEarlier(), RETRY_MS);
    }
  }

  #draw() {
    const { round, turn } = this.#known.turn ?? {};
    const order = round && !this.#table.ended ? (this.#known.order?.order ?? []) : [];
    // A long order is shown from the one who acts.
    const acting = order.findIndex(({ id }) => id === turn);
    const from = order.length > MOST_SHOWN ? Math.max(acting, 0) : 0;
    const shown = [...order.slice(from), ...order.slice(0, from)].slice(0, MOST_SHOWN);
    const items = shown.map(({ id, name, score }) =>
      h("li", { "aria-current": String(id === turn) }, h("b", {}, score), " ", h("bdi", {}, name)),
    );
    const rest = order.length > shown.length && h("small", {}, `and ${order.length - shown.length} more`);
    this.element.hidden = !order.length;
    fill(this.element, order.length > 0 && [h("h3", {}, `Round ${round}`), h("ol", { class: "plain" }, items), rest]);
  }
}
