/** The roll box's controls for who sees a roll, and for whether everyone sees a hidden one's total. */

import { field, tick } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { mostHidden, visibilitySelect } from "./visibilities.js";

/** @import {Table, Visibility} from "../../js/rollbridge.js" */
/**
 * What the roll in the box is like.
 * @typedef {object} Subject
 * @property {string} byText How hidden its text makes it.
 * @property {string} purpose
 * @property {string} [privateSheet] The chosen character, if its sheet is private.
 * @property {string} [privateText] The text, if that names a private sheet itself.
 */

export class Audience {
  #select = visibilitySelect();
  field = field("Seen by", this.#select);
  #show = h("input", { type: "checkbox" });
  #showHint = h("small");
  showRow = h("div", { class: "row show-total" }, tick("Show the total", this.#show), this.#showHint);
  note = h("p", { class: "hint private-note" });
  /** @type {HTMLSelectElement[]} */
  #mirrors = [];
  /** @type {Subject} */
  #subject = { byText: "public", purpose: "" };
  /** @type {string | undefined} The private sheet or text that the user has chosen to roll in the open. */
  #opened;
  #table;
  #onChange;

  /**
   * @param {Table} table
   * @param {() => void} onChange
   */
  constructor(table, onChange) {
    this.#table = table;
    this.#onChange = onChange;
    /** Who sees a roll that nothing hides further. It is restored, so that a reload does not make a roll public. */
    this.lasting = mostHidden(loadForSeat(table, "visibility", "public"));
    this.#select.addEventListener("change", () => this.#choose(this.#select.value));
    this.#show.addEventListener("change", onChange);
  }

  /** Who sees the roll that is in the box. */
  get shown() {
    return mostHidden(this.#select.value);
  }

  /** @returns {"total" | undefined} */
  get show() {
    return this.#show.checked && !this.showRow.hidden ? "total" : undefined;
  }

  get #private() {
    return this.#subject.privateSheet ?? this.#subject.privateText;
  }

  /**
   * Returns the visibility to send. It is "public" only for a private sheet that the user chose to roll in the open.
   * Otherwise that is left out, so that the library hides a roll which turns out to read a private sheet.
   * @param {Visibility} visibility
   * @param {{character?: string, formula: string}} roll
   */
  toSend(visibility, { character, formula }) {
    if (visibility !== "public") return visibility;
    return this.#opened !== undefined && [character, formula].includes(this.#opened) ? visibility : undefined;
  }

  /**
   * Keeps another select in step with the lasting choice.
   * @param {HTMLSelectElement} select
   */
  mirror(select) {
    this.#mirrors.push(select);
    select.value = this.lasting;
    select.addEventListener("change", () => {
      this.#keep(select.value);
      this.#onChange();
    });
  }

  /** @param {Subject} subject */
  draw(subject) {
    const { byText, purpose, privateSheet } = (this.#subject = subject);
    if (this.#opened !== this.#private) this.#opened = undefined;
    const isGuarded = this.#private !== undefined && this.#opened === undefined;
    const visibility = mostHidden(this.lasting, byText, isGuarded ? "gm" : undefined);
    this.#select.value = visibility;
    for (const option of this.#select.options) option.disabled = mostHidden(option.value, byText) !== option.value;
    this.showRow.hidden = visibility === "public" || (visibility === "blind" && this.#table.role !== "gm");
    // Otherwise a later roll that is meant to be secret could show its total.
    if (this.showRow.hidden) this.#show.checked = false;
    const hint = purpose.trim()
      ? "Everyone will see the purpose and the total, but no dice."
      : "Add a purpose, so that the table reads “the troll’s claw: 19”.";
    fill(this.#showHint, this.show && hint);
    const why = privateSheet === undefined ? "This reads a private sheet" : `${privateSheet}’s sheet is private`;
    const so = isGuarded ? "so the roll is hidden" : "and everyone will see its name and the values that are used";
    const matters = this.#private !== undefined && mostHidden(this.lasting, byText) === "public";
    fill(this.note, matters && h("bdi", {}, `${why}, ${so}.`));
  }

  /** @param {string} visibility */
  #choose(visibility) {
    this.#opened = visibility === "public" ? this.#private : undefined;
    // A private sheet's roll is that hidden anyway, so going back to it says nothing about other rolls.
    const isDefault = this.#private !== undefined && visibility === "gm" && this.lasting === "public";
    if (!isDefault) this.#keep(visibility);
    this.#onChange();
  }

  /** @param {string} visibility */
  #keep(visibility) {
    this.lasting = mostHidden(visibility);
    saveForSeat(this.#table, "visibility", visibility);
    for (const select of this.#mirrors) select.value = visibility;
  }
}
