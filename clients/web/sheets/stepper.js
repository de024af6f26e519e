/** Minus and plus, with an amount between them. It is sized for a thumb. */

import { problem } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";

const MAX_AMOUNT = 1_000_000;

export class Stepper {
  #amount = h("input", { inputmode: "decimal", placeholder: "1", maxlength: 10, "aria-label": "Amount" });
  #minus = h("button", { class: "button", type: "button", onclick: () => this.#step(-1) }, "−");
  #plus = h("button", { class: "button", type: "button", onclick: () => this.#step(1) }, "+");
  element = h("div", { class: "stepper" }, this.#minus, this.#amount, this.#plus);
  /** It shows why a change failed. The owner puts it where there is room for a sentence. */
  failure = h("div", { class: "stepper-failure" });
  /** Taps are sent in turn, so that each one counts however fast they come. */
  #queue = Promise.resolve();
  /** @type {((by: number) => Promise<unknown>) | undefined} */
  #change;

  /**
   * @param {string} what What it changes, for screen readers.
   * @param {(by: number) => Promise<unknown>} change
   */
  aim(what, change) {
    this.#minus.setAttribute("aria-label", `Take from ${what}`);
    this.#plus.setAttribute("aria-label", `Add to ${what}`);
    this.#change = change;
  }

  focus() {
    this.#amount.focus();
  }

  /** @param {1 | -1} sign */
  #step(sign) {
    const [typed, change] = [this.#amount.value.trim(), this.#change];
    const amount = Number(typed.replace(",", ".") || 1);
    if (!/^\d*([.,]\d{1,2})?$/.test(typed) || amount > MAX_AMOUNT)
      return fill(this.failure, problem(`Type an amount up to ${MAX_AMOUNT.toLocaleString()}, then press − or +.`));
    fill(this.failure);
    this.#amount.value = "";
    this.#queue = this.#queue.then(async () => {
      try {
        await change?.(sign * amount);
      } catch (error) {
        this.#amount.value ||= typed;
        fill(this.failure, problem(error));
      }
    });
  }
}
