/** Draws entries on the table's page, with buttons to reveal a roll, choose dice, apply effects and get a receipt. */

import { drawCall } from "../calls/card.js";
import { button, confirm, form, toast } from "../shared/dialogs.js";
import { drawDie } from "../shared/dice.js";
import { fill, h, refill } from "../shared/dom.js";
import { FollowUps } from "../shared/follow-ups.js";
import { checkMark, drawMarks, drawRoll, isCall, isRoll, laterRecord } from "../shared/roll-card.js";
import { applyTotalButton } from "../sheets/apply-total.js";
import { offerEffects } from "../sheets/effects.js";
import { showProof } from "./proof.js";
import { forgetUnaskedRolls, noteUnaskedRoll, unaskedRolls } from "./unasked-rolls.js";

/** @import {Entry, Roll, Table} from "../../js/rollbridge.js" */

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Cards {
  /** @type {(formula: string) => void} Rolls a button on a macro's card. */
  onButton = () => {};
  /** @type {WeakMap<Element, Entry>} */
  #drawn = new WeakMap();
  #wasStopped = false;
  #table;
  #sheets;

  /**
   * @param {Table} table
   * @param {import("../sheets/sheets.js").Sheets} sheets
   */
  constructor(table, sheets) {
    this.#table = table;
    this.#sheets = sheets;
    /** Whoever fetches entries to draw passes them to its `note`. */
    this.followUps = new FollowUps(table);
    this.followUps.onChange((seq) => this.#redraw(seq));
    this.followUps.answers.onCallChange((seq) => this.#redrawAll(`.call[data-call="${Number(seq)}"]`));
    table.on("state", () => {
      if (this.#wasStopped !== this.#isStopped) this.#redraw();
      this.#wasStopped = this.#isStopped;
    });
    table.on("unasked", ({ seq }) => {
      noteUnaskedRoll(table, seq);
      this.#redraw(seq);
    });
  }

  /** Whether the service would refuse this seat, or a card's number may now mean another record there. */
  get #isStopped() {
    return this.#table.state === "closed" || this.#table.state === "diverged";
  }

  /** Forgets all that is known by seq. After a new history is accepted, the same seqs mean other records. */
  forget() {
    this.followUps.clear();
    forgetUnaskedRolls(this.#table);
  }

  /** @param {number} seq */
  async inspect(seq) {
    const shown = [...document.querySelectorAll(`[data-seq="${Number(seq)}"]`)].map((card) => this.#drawn.get(card));
    const entry = shown.find(Boolean) ?? (await this.#table.entry(seq));
    this.followUps.note(entry);
    this.#showProof(entry);
  }

  /** @param {Entry} entry */
  #showProof(entry) {
    showProof(this.#table, this.followUps, entry);
  }

  /** @param {Entry} entry */
  draw(entry) {
    const card = isRoll(entry) || isCall(entry) ? this.#drawCard(entry) : this.#drawLine(entry);
    this.#drawn.set(card, entry);
    return card;
  }

  /** @param {number} [seq] The roll whose cards to redraw. If it is left out, all are redrawn. */
  #redraw(seq) {
    this.#redrawAll(seq === undefined ? ".roll, .call" : `.roll[data-roll="${Number(seq)}"]`);
  }

  /** @param {string} selector */
  #redrawAll(selector) {
    for (const card of document.querySelectorAll(selector)) {
      const entry = this.#drawn.get(card);
      if (!entry) continue;
      const hadFocus = card.contains(document.activeElement);
      card.classList.remove("fresh");
      refill(card, [...this.#drawCard(entry).children]);
      if (hadFocus && !card.contains(document.activeElement)) card.querySelector("button")?.focus();
    }
  }

  /** @param {Entry} entry */
  #drawLine(entry) {
    const failed = entry.check.status === "failed" && checkMark(entry, () => this.#showProof(entry));
    return h(
      "p",
      { class: "note", "data-seq": entry.seq },
      h("span", {}, `#${entry.seq}`),
      h("bdi", {}, entry.text),
      failed,
    );
  }

  /** @param {Entry} entry A roll or a call. */
  #drawCard(entry) {
    if (isRoll(entry)) return this.#drawRollCard(entry);
    const context = { table: this.#table, sheets: this.#sheets, followUps: this.followUps };
    return drawCall(context, entry, { mayAsk: !this.#isStopped, footer: drawTime(entry.record.time) });
  }

  /** @param {Entry} entry */
  #drawRollCard(entry) {
    const { record, roll, seq } = entry;
    const table = this.#table;
    const status = this.followUps.statusOf(entry);
    const later = laterRecord(entry, status);
    const mayAsk = !this.#isStopped;
    const mayPlay = mayAsk && !table.ended;
    const isMine = table.role === "gm" || record.seat === table.seat;
    const mayChoose = mayPlay && isMine && roll && entry.outcome === "pending" && !later;
    const mayReveal = mayAsk && record.sealed && roll && !later;
    const mayRoll = mayPlay && table.role !== "spectator" && entry.check.status !== "failed";
    const isUnasked = record.seat === table.seat && unaskedRolls(table).includes(seq);
    const footer = [
      drawTime(record.time),
      isUnasked && h("span", { class: "tag warn" }, "Not from this browser"),
      mayReveal && button("Reveal", () => this.#reveal(entry), "small", `Reveal #${seq}`),
      later && (mayAsk ? button(later.text, () => this.inspect(later.seq), "small quiet") : h("span", {}, later.text)),
      mayPlay && offerEffects(table, this.followUps, entry),
      mayPlay && applyTotalButton(table, this.#sheets, entry),
      drawMarks(entry, () => this.#showProof(entry), status),
    ];
    return drawRoll(entry, table.seats, {
      status,
      dice: mayChoose ? this.#drawDiceChooser(seq, roll) : undefined,
      footer,
      macro: { onButton: mayRoll ? (formula) => this.onButton(formula) : undefined },
    });
  }

  /** @param {Entry} entry */
  #reveal({ seq }) {
    const body = "Everyone at the table will see its formula, its dice and its result. This cannot be undone.";
    const dialog = confirm({ title: `Reveal roll #${seq}?`, body, verb: "Reveal" }, async () => {
      const reveal = await this.#table.reveal(seq);
      this.followUps.note(reveal);
      dialog.close();
      toast(`Revealed in #${reveal.seq}`);
    });
  }

  /**
   * @param {number} seq
   * @param {Roll} roll
   */
  #drawDiceChooser(seq, { result }) {
    const wanted = Number(result.detail?.keep);
    const boxes = result.dice.map((die, index) =>
      h("input", { type: "checkbox", "aria-label": `Keep die ${index + 1}: ${die.face}` }),
    );
    const chosen = () => boxes.flatMap((box, index) => (box.checked ? [index] : []));
    const keep = h("button", { class: "button primary small" });
    const update = () => {
      const total = chosen().reduce(
        (sum, index) => sum + result.dice[index].face,
        Number(result.detail?.modifier ?? 0),
      );
      keep.disabled = chosen().length !== wanted;
      fill(keep, keep.disabled ? `Choose ${wanted} to keep (${chosen().length} chosen)` : `Keep these for ${total}`);
    };
    const element = form(
      async () => this.followUps.note(await this.#table.keep(seq, chosen())),
      h(
        "div",
        { class: "dice" },
        result.dice.map((die, index) => h("label", {}, boxes[index], drawDie(die))),
      ),
      h("div", {}, keep),
    );
    element.classList.add("chooser");
    element.addEventListener("change", update);
    update();
    return element;
  }
}

/** @param {number} time */
function drawTime(time) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return undefined;
  const format = date.toDateString() === new Date().toDateString() ? CLOCK : CALENDAR;
  return h("time", { datetime: date.toISOString() }, format.format(date));
}
