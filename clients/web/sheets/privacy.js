/** Private sheets: the switch in a form, the mark on a sheet, the GM's reveal, and sheets that share a name. */

import { confirm, toast } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { loadForSeat, saveForSeat } from "../shared/drafts.js";
import { ask } from "./questions.js";

/** @import {Sheet, Table} from "../../js/rollbridge.js" */
/** @import {Sheets} from "./sheets.js" */

/** The Private switch. For a new sheet it starts as it was last left, since a GM prepares monsters in a row. */
export class PrivateSwitch {
  #box = h("input", { type: "checkbox" });
  #hint = h("p", { class: "hint" });
  element = h("div", {}, h("label", { class: "tick" }, this.#box, "Private"), this.#hint);
  #isChosen = false;
  /** @type {Sheet | undefined} */
  #sheet;
  #table;

  /**
   * @param {Table} table
   * @param {Sheet} [sheet] The sheet that the form would replace.
   */
  constructor(table, sheet) {
    this.#table = table;
    this.#box.addEventListener("input", () => (this.isOn = this.#box.checked));
    this.follow(sheet);
  }

  get isOn() {
    return this.#box.checked;
  }

  set isOn(isOn) {
    this.#box.checked = isOn;
    this.#isChosen = isOn !== this.#usual;
    this.#explain();
  }

  get #usual() {
    return Boolean(this.#sheet ? this.#sheet.private : loadForSeat(this.#table, "privateSheets", false));
  }

  /**
   * Takes the sheet that the form would now replace. The switch follows that sheet, unless the user has moved it.
   * @param {Sheet | undefined} sheet
   */
  follow(sheet) {
    this.#sheet = sheet;
    if (!this.#isChosen) this.#box.checked = this.#usual;
    this.#explain();
  }

  /** Keeps a new sheet's choice for the next one. */
  remember() {
    if (!this.#sheet) saveForSeat(this.#table, "privateSheets", this.isOn || null);
  }

  /** Asks before a private sheet is made public, and says whether to go on. */
  async isAgreed() {
    if (this.isOn || !this.#sheet?.private) return true;
    const body = "Everyone at the table will see its name, its values and its notes. Its earlier versions stay sealed.";
    return Boolean(await ask({ title: `Make ${this.#sheet.name} public?`, body, verb: "Make it public" }, () => true));
  }

  #explain() {
    const past = this.#sheet && !this.#sheet.private ? " What was saved before stays in the log for all to read." : "";
    fill(
      this.#hint,
      this.isOn
        ? `Only the GMs and whoever plays it will see this sheet, or its name.${past}`
        : "Everyone at the table will be able to read this sheet.",
    );
  }
}

/** @param {Sheet} sheet */
export function privateMark(sheet) {
  return sheet.private && h("span", { class: "tag veil", title: "Only the GMs and its player see it" }, "Private");
}

/**
 * @param {Table} table
 * @param {Sheets} sheets
 * @param {Sheet} sheet
 */
export function askToReveal(table, sheets, sheet) {
  const body = [
    h("p", {}, "Everyone at the table will see every version since it became private, with its notes."),
    h("p", {}, "The sheet is then public, and anyone can check its rolls against it. This cannot be undone."),
  ];
  confirm({ title: `Reveal ${sheet.name}’s sheet?`, body, verb: "Reveal the sheet", danger: true }, async () => {
    const { record } = await table.reveal(sheet.seq);
    await sheets.refresh();
    toast(record.public ? `${sheet.name} is now public` : `${sheet.name} has changed since, and is still private`);
  });
}

/**
 * Explains a sheet whose name means another sheet to this seat.
 * @param {Sheets} sheets
 * @param {Sheet} sheet
 */
export function drawShadowNotice(sheets, sheet) {
  const other = sheet.shadowed && sheets.named(sheet.name);
  if (!other) return undefined;
  const which = `the ${other.private ? "private" : "public"} one played by ${sheets.ownerName(other)}`;
  return h(
    "p",
    { class: "notice warn" },
    `Another sheet is also named ${sheet.name}. In your rolls that name means ${which}, so you cannot roll for this `,
    "one. To roll for both, make one of them again under another name.",
  );
}
