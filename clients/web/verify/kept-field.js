/** The part of the page that takes a record which the user kept, to compare a log with. */

import { byId, fill, h } from "../shared/dom.js";
import { VerificationError } from "./errors.js";
import { readKeptRecord } from "./kept-record.js";

/** @import {KeptRecord} from "./kept-record.js" */

// A seat's link or the host's. Neither is of use here, and its secret must not stay on the screen.
const SECRET_LINK = /\/(table|host|join|overlay|wall|wall-overlay)\/?#/;

export class KeptField {
  element = byId("kept");
  /** @type {KeptRecord | undefined} */
  record;
  #input = /** @type {HTMLInputElement} */ (byId("kept-text"));
  #onChange;
  /** @type {Blob | undefined} What is being read. A later one takes its place. */
  #reading;

  /** @param {() => void} onChange Called when a record is given or removed. */
  constructor(onChange) {
    this.#onChange = onChange;
    const picker = /** @type {HTMLInputElement} */ (byId("kept-file"));
    byId("kept-choose").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const [file] = picker.files ?? [];
      if (file) this.read(file);
      picker.value = "";
    });
    byId("kept-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#input.value;
      if (SECRET_LINK.test(text)) this.#input.value = "";
      if (text.trim()) this.read(new Blob([text]));
      else this.#showProblem("Paste a receipt's link here, or choose the file that you kept.");
    });
  }

  /** @param {Blob} file */
  async read(file) {
    this.#reading = file;
    try {
      const record = await readKeptRecord(file);
      if (file === this.#reading) this.set(record, file instanceof File ? file.name : undefined);
    } catch (error) {
      if (!(error instanceof VerificationError)) throw error;
      if (file === this.#reading) this.#showProblem(error.message);
    }
  }

  /**
   * @param {KeptRecord | undefined} record
   * @param {string} [fileName]
   */
  set(record, fileName) {
    this.record = record;
    this.#input.value = "";
    this.#showProblem();
    const remove = () => {
      this.#input.focus();
      this.set(undefined);
    };
    const from = fileName && [", from ", h("bdi", {}, fileName)];
    fill(
      byId("kept-given"),
      record &&
        h(
          "p",
          { class: "notice row" },
          h("span", { class: "grow wide" }, `A log that you check here must hold record #${record.seq}`, from, "."),
          h("button", { class: "button small", type: "button", onclick: remove }, "Stop comparing"),
        ),
    );
    // This shows it, and has a screen reader say it. If a file is checked again, its verdict takes the focus next.
    if (record) byId("kept-given").focus();
    this.#onChange();
  }

  /** @param {string} [message] */
  #showProblem(message) {
    fill(byId("kept-problem"), message && h("p", { class: "notice bad", role: "alert" }, message));
  }
}
