/** The roll box's text field. It grows with its text, rolls on Enter, and recalls rolls with the arrow keys. */

import { submitOnEnter } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { indexOfPosition } from "./formula-notices.js";

const SHORT_TEXT = 60;

export class FormulaField {
  element = h("textarea", {
    id: "formula",
    rows: 1,
    "aria-describedby": "verdict",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  /**
   * How many rolls the Up key has gone back, and what the box held before it was first pressed.
   * @type {{steps: number, before: import("./pending-roll.js").Source} | undefined}
   */
  #recalled;
  #drawn = "";
  #width = 0;
  #pending;

  /** @param {import("./pending-roll.js").PendingRoll} pending */
  constructor(pending) {
    this.#pending = pending;
    submitOnEnter(this.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("input", () => pending.type(this.element.value));
    // The text wraps anew when the phone is turned, or when the box comes back into view.
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== this.#width) requestAnimationFrame(() => this.#resize());
      this.#width = contentRect.width;
    }).observe(this.element);
  }

  /** Shows the pending roll's text, and says whether it has changed. */
  draw() {
    const { text } = this.#pending;
    if (text === this.#drawn) return false;
    this.#drawn = text;
    if (text !== this.element.value) this.element.value = text;
    this.#recalled = undefined;
    this.#resize();
    return true;
  }

  /** @param {number} position Where the text has a mistake, in code points. */
  pointAt(position) {
    const index = indexOfPosition(this.element.value, position);
    this.element.setAttribute("aria-invalid", "true");
    this.element.focus();
    this.element.setSelectionRange(index, index);
  }

  /** Makes the text box as tall as its text. The stylesheet limits that. */
  #resize() {
    const box = this.element;
    box.classList.toggle("long", box.value.length > SHORT_TEXT || box.value.includes("\n"));
    box.style.height = "";
    if (box.value && box.scrollHeight > box.clientHeight)
      box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const box = this.element;
    if (event.isComposing || event.shiftKey) return;
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    // In a text of several lines the arrows move the caret, until it is at the text's start or end.
    const isAtEdge = box.selectionStart === (step === 1 ? 0 : box.value.length);
    if (!step || (box.style.height && !isAtEdge)) return;
    event.preventDefault();
    const { recent, source } = this.#pending;
    const { steps: taken, before } = this.#recalled ?? { steps: 0, before: source };
    const steps = taken + step;
    if (steps < 0 || steps > recent.length) return;
    this.#pending.recall(steps ? recent[steps - 1] : before);
    this.#recalled = steps ? { steps, before } : undefined;
  }
}
