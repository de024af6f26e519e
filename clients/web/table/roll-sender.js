/** Sends the page's rolls. It asks their queries, shows what went wrong, and never makes one roll twice. */

import { codeOf, problem, toast } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { isRoll } from "../shared/roll-card.js";
import { askAboutMisread, formulaProblem } from "./formula-notices.js";
import { askQueries } from "./query-dialog.js";

/** @import {Misread, RollbridgeError, Rolled, RollOptions, Table, TextOptions} from "../../js/rollbridge.js" */
/** @typedef {RollOptions & {formula: string}} RollInput */
/** @typedef {(error: unknown) => string | undefined} Advise Says what to do about an error, if the page knows. */
/** @typedef {(formula: string, options: TextOptions) => Promise<Rolled[] | Rolled | undefined>} MakeRoll */

export const DOUBLE_TAP_MS = 500;

const WAIT_CHECK_MS = 300;
const ROLLED_ONCE = "That was rolled once, since it was still on its way when you asked again. Roll again for a second.";
const WAITING = "Waiting for a witness, two seconds at most…";
const HID_PRIVATE = "That roll was hidden, because it reads a private sheet. You can reveal it from its card.";
const NO_ANSWER = "No answer came. Roll the same again: if it was made, you get that roll, not a second.";

export class RollSender {
  /** @type {Map<string, {started: number, askedAgain: boolean}>} The inputs that are being sent. */
  #inFlight = new Map();
  /** @type {Map<string, {error: RollbridgeError, notices: HTMLElement}>} The inputs whose roll timed out. */
  #timedOut = new Map();
  #table;
  #button;
  #makeRoll;

  /**
   * @param {Table} table
   * @param {HTMLElement} button It is marked as busy while a roll is on its way.
   * @param {MakeRoll} [makeRoll]
   */
  constructor(table, button, makeRoll = (formula, options) => table.rollText(formula, options)) {
    this.#table = table;
    this.#button = button;
    this.#makeRoll = makeRoll;
  }

  /**
   * Rolls an input, unless the same one is still being sent. The result is empty if nothing was tried.
   * @param {RollInput} input
   * @param {HTMLElement} notices Where to show an error, or a question about a misread.
   * @param {Advise} advise
   * @returns {Promise<{rolled?: Rolled[], askedAgain?: boolean, error?: RollbridgeError}>}
   */
  async send(input, notices, advise) {
    const [key, token] = [JSON.stringify(input), { started: performance.now(), askedAgain: false }];
    const earlier = this.#inFlight.get(key);
    if (earlier) {
      earlier.askedAgain ||= token.started - earlier.started > DOUBLE_TAP_MS;
      return {};
    }
    const { formula, ...options } = input;
    const setBusy = (/** @type {boolean} */ isBusy) => {
      if (isBusy) this.#inFlight.set(key, token);
      else if (this.#inFlight.get(key) === token) this.#inFlight.delete(key);
      if (this.#inFlight.size) this.#button.setAttribute("aria-busy", "true");
      else this.#button.removeAttribute("aria-busy");
    };
    const onMisread = async (/** @type {Misread} */ misread) => {
      setBusy(false);
      const decision = await askAboutMisread(notices, misread, "Roll");
      if (decision) setBusy(true);
      return decision;
    };
    const offline = h("p", { class: "notice warn" }, "Waiting for the connection…");
    const waiting = h("p", { class: "hint waiting", role: "status" }, WAITING);
    const watching = setInterval(() => {
      if (!this.#table.isWaitingForWitnesses || this.#inFlight.get(key) !== token) waiting.remove();
      else if (!waiting.isConnected) fill(notices, waiting);
    }, WAIT_CHECK_MS);
    setBusy(true);
    fill(notices, this.#table.state !== "live" && offline);
    try {
      const resend = this.#timedOut.get(key)?.error.resend;
      const made = await (resend?.() ?? this.#makeRoll(formula, { ...options, ask: askQueries, onMisread }));
      const rolled = [made ?? []].flat();
      if (!input.visibility && rolled.some(({ record, roll }) => record.sealed && roll?.private)) toast(HID_PRIVATE);
      this.#timedOut.delete(key);
      if (rolled.length && token.askedAgain) fill(notices, h("p", { class: "hint", role: "status" }, ROLLED_ONCE));
      return rolled.length ? { rolled, askedAgain: token.askedAgain } : {};
    } catch (thrown) {
      const error = /** @type {RollbridgeError} */ (thrown);
      if (error.resend) this.#timedOut.set(key, { error, notices });
      else if (codeOf(error) !== "unreachable") this.#timedOut.delete(key);
      if (error.resend) this.#watchForTimedOut();
      const made = error.rolled && !error.resend && `${error.rolled.length} of the rolls were made before this.`;
      const notice = error.resend ? problem(NO_ANSWER) : formulaProblem(error, formula, advise(error));
      fill(notices, notice, made && h("small", {}, made));
      notices.scrollIntoView({ block: "nearest" });
      return { error };
    } finally {
      clearInterval(watching);
      waiting.remove();
      offline.remove();
      setBusy(false);
    }
  }

  /** Listens to the table only while a roll is missing, so that a sender that is done with can be freed. */
  #watchForTimedOut() {
    const stop = this.#table.on("entry", (entry) => {
      if (isRoll(entry)) this.#clearTimedOut(entry.record.id);
      if (!this.#timedOut.size) stop();
    });
  }

  /**
   * Forgets a timed-out roll once it shows up in the feed, so that the same input makes a new roll next time.
   * @param {string | undefined} id
   */
  #clearTimedOut(id) {
    for (const [key, { error, notices }] of this.#timedOut) {
      if (error.id !== id || error.rolled) continue;
      this.#timedOut.delete(key);
      fill(notices);
    }
  }
}
