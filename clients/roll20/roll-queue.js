/**
 * Rolls a campaign's commands in order, each exactly once.
 *
 * A command is stored in the queue before it is sent. One later write removes it and adds its card or notice. The
 * request carries the command's id, so a service worker that restarts in between gets the same roll back.
 */

import { isSeatLost } from "../js/rollbridge.js";
import { attributesIn } from "./attributes.js";
import { readAnswer } from "./call-answers.js";
import { makeCall, needsSheet, onlySheet } from "./calls.js";
import { cardFor, choiceNotice, hiddenNotice, isPublic, repeatCard } from "./card.js";
import { commandOf, holdsLink } from "./command.js";
import { callbacksFor, quoted } from "./questions.js";

/** @import {Entry, RollbridgeError, Table} from "../js/rollbridge.js" */
/** @import {Campaign} from "./campaign.js" */
/** @import {Line, Notice, QueuedRoll} from "./types.js" */
/** @typedef {Awaited<ReturnType<typeof readAnswer>> & {entries: Entry[]}} Made A line's rolls, and what they answer. */

/** The id of every roll made from Roll20 starts with this, so that a GM's relay knows that the roller will post it. */
export const ID_PREFIX = "roll20:";
/** After this many milliseconds the game has moved on, so a waiting roll is not made or relayed automatically. */
export const STALE_AFTER = 10 * 60_000;

const MAX_SEEN = 500;
const RECENT = 20;
const SLOW_AFTER = 3000;
// After one of these errors, or a lost seat, the same request is sent again when the table is next connected.
const RETRYABLE = ["unreachable", "timeout", "rate_limited", "not_rollbridge", "closed", "diverged"];

/** @param {RollbridgeError} error */
function isRetryable(error) {
  return RETRYABLE.includes(error.code) || isSeatLost(error);
}

/**
 * Add how a line's roll answers its call. The roll has been made, so it is posted even if the call can never be read.
 * @param {Table} table
 * @param {Entry[]} entries
 * @returns {Promise<Made>}
 */
async function withAnswer(table, entries) {
  try {
    return { entries, ...(entries[0] && (await readAnswer(table, entries[0]))) };
  } catch (error) {
    if (isRetryable(/** @type {RollbridgeError} */ (error))) throw error;
    return { entries };
  }
}

export class RollQueue {
  #campaign;
  #running = false;
  #slow = false;

  /** @param {Campaign} campaign */
  constructor(campaign) {
    this.#campaign = campaign;
  }

  get #saved() {
    return this.#campaign.saved;
  }

  /**
   * Queue a line from a tab, or tell the user why it is not rolled. A line that has come before is ignored.
   * @param {Line} given Any of Roll20's scripts could have sent it.
   */
  take({ id, text, from, hasRoll20Dice }) {
    if (from === "prompt") return;
    const line = { id, text, from, hasRoll20Dice };
    if (this.#saved.seen.includes(line.id)) return;
    this.#saved.seen = [...this.#saved.seen, line.id].slice(-MAX_SEEN);
    if (holdsLink(line.text)) {
      const sent = line.from === "typed" ? "" : " This one is in chat now, so ask for a new one.";
      const lines = [`A link is a secret: paste it into the extension, and never into chat.${sent}`];
      const actions = [{ label: "Open Rollbridge", does: /** @type {const} */ ("open") }];
      this.#campaign.notify({ key: "link", tone: "bad", title: "That is not a formula", lines, actions });
    } else if (line.from === "whisper") {
      this.#refuse(line, "A whisper is not rolled. For a hidden roll, type /rb /gmroll and the formula.");
    } else if (line.from === "past") {
      this.#refuse(line, "It seems older than this page. If it is new, this computer's clock is fast.", "Roll it");
    } else if (line.hasRoll20Dice) {
      const advice = "To have them rolled at the table, put a backtick before the line: `rollbridge …";
      this.#refuse(line, `Roll20 has already rolled the dice in [[ ]]. ${advice}`, "Use Roll20's numbers");
    } else {
      this.add(line, false);
    }
  }

  /**
   * Queue the answer to a call's prompt, unless one is on its way.
   * @param {number} call
   * @param {string} text
   */
  answerCall(call, text) {
    if (this.#saved.orders.some(({ line }) => line.call === call)) return;
    if (holdsLink(text)) return this.take({ id: crypto.randomUUID(), text, from: "typed" });
    this.add({ id: crypto.randomUUID(), text, from: "prompt", call });
  }

  /**
   * @param {Line} line
   * @param {boolean} [wasPressed] Whether it comes from a notice's button, which only the user can press.
   */
  add(line, wasPressed = true) {
    try {
      const { options, asks } = commandOf(line);
      if (asks?.sealed && line.from !== "typed")
        return this.#refuse(line, "Everyone saw that target in chat. Type a sealed call after /rb, with a new target.");
      if (options.call !== undefined && !wasPressed)
        return this.#refuse(line, "You get only one try.", "Roll", `Answer call #${options.call} with this?`);
      this.#saved.orders.push({ line, asked: Date.now() });
      // A user who has moved on to another roll is no longer choosing a token for the last.
      if (this.#slow) this.#campaign.attributes.giveUp();
    } catch (error) {
      this.#refuse(line, /** @type {Error} */ (error).message);
    }
  }

  /** Drop the waiting rolls that have not been sent to the service. */
  cancel() {
    this.#saved.orders = this.#saved.orders.filter(({ sent }) => sent);
    this.#campaign.attributes.giveUp();
  }

  /** When the user leaves a seat, drop the rolls that were already sent, so that they are not made again at another. */
  dropSent() {
    for (const { line } of this.#saved.orders.filter(({ sent }) => sent)) {
      const lines = [quoted(line), "Look for it on the page of the table that you left."];
      this.#campaign.notify({ key: `line.${line.id}`, tone: "warn", title: "This may have been rolled", lines });
    }
    this.#saved.orders = this.#saved.orders.filter(({ sent }) => !sent);
  }

  /**
   * The notice that says why rolls are waiting, if any are.
   * @returns {Notice | undefined}
   */
  get notice() {
    const { orders, pairing } = this.#saved;
    const { table } = this.#campaign;
    const delay = this.#campaign.attributes.isWaiting
      ? "Roll20 has not given the macro's attributes. It needs a selected token, and any target that it asks for."
      : "The service is slow to answer.";
    const why = pairing
      ? (table?.error?.message ?? (this.#slow && delay))
      : "This game is not paired with a table. Open Rollbridge, and paste your invite or link.";
    if (!orders.length || !why) return undefined;
    const needsUser = !pairing || this.#campaign.isStopped;
    const count = orders.length === 1 ? "1 roll is waiting" : `${orders.length} rolls are waiting`;
    /** @type {Notice["actions"]} */
    const actions = needsUser ? [{ label: "Open Rollbridge", does: "open" }] : [];
    if (orders.some(({ sent }) => !sent)) actions.push({ label: "Cancel", does: "cancel" });
    const lines = needsUser || this.#campaign.attributes.isWaiting ? [why] : [why, "There is no need to roll again."];
    return { key: "waiting", tone: "warn", title: count, lines, actions, stays: true };
  }

  /** Make the queued rolls in order, for as long as the table is connected. */
  async run() {
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#saved.orders.length && this.#campaign.table?.state === "live") {
        await this.#attempt(this.#saved.orders[0], this.#campaign.table);
        await this.#campaign.save();
      }
    } finally {
      this.#running = false;
    }
  }

  /**
   * @param {QueuedRoll} queuedRoll
   * @param {Table} table
   */
  async #attempt(queuedRoll, table) {
    const { line } = queuedRoll;
    if (!queuedRoll.sent && Date.now() - queuedRoll.asked > STALE_AFTER) {
      this.#saved.orders.shift();
      return this.#refuse(line, "It waited for over ten minutes, so the game may have moved on.", "Roll it now");
    }
    const slow = setTimeout(() => ((this.#slow = true), this.#campaign.show()), SLOW_AFTER);
    /** @type {Made | RollbridgeError} */
    const answer = await this.#roll(queuedRoll, table)
      .then((entries) => withAnswer(table, entries))
      .catch((error) => error);
    clearTimeout(slow);
    if (answer instanceof Error && isRetryable(answer)) {
      return new Promise((resolve) => setTimeout(resolve, 1000));
    }
    this.#slow = false;
    if (this.#saved.orders[0] !== queuedRoll) return;
    this.#saved.orders.shift();
    const made = answer instanceof Error ? { entries: answer.rolled ?? [] } : answer;
    if (made.entries.length) this.#rolled(line, made);
    if (answer instanceof Error) this.#failed(line, answer);
  }

  /**
   * Make a line's rolls. There are none if it was cancelled, or if the user has been asked a question. Nor are there
   * for a call, which is announced when its record arrives on the stream.
   * @param {QueuedRoll} queuedRoll
   * @param {Table} table
   * @returns {Promise<Entry[]>}
   */
  async #roll(queuedRoll, table) {
    const { line, sent: mayBeRolled } = queuedRoll;
    const command = commandOf(line);
    if (!mayBeRolled && !command.asks) await this.#findValues(line, command, table);
    if (this.#saved.orders[0] !== queuedRoll) return [];
    queuedRoll.sent = true;
    await this.#campaign.save();

    const id = ID_PREFIX + line.id;
    if (command.asks) return makeCall(table, { ...command.asks, id }).then(() => []);
    const data = line.attributes ? { ...line.attributes, ...command.options.data } : command.options.data;
    const callbacks = callbacksFor(line, (notice) => this.#campaign.notify(notice));
    const options = { character: line.character, ...command.options, data, id, ...callbacks };
    const rolling =
      options.call === undefined
        ? table.rollText(command.formula, options)
        : table.answer(options.call, { ...options, formula: command.formula }).then((entry) => (entry ? [entry] : []));
    return rolling.catch(async (error) => {
      if (!mayBeRolled || error.code !== "bad_formula") throw error;
      // A macro may be refused just because it was rolled already, as when it drew a deck's last row.
      const { entries } = await table.history({ seat: table.seat, order: "newest", limit: RECENT });
      const made = entries.find(({ record }) => record.id === id);
      if (!made) throw error;
      return [await table.entry(made.seq)];
    });
  }

  /**
   * Add to a line the attributes that Roll20 has for it. An answer takes any others from the seat's only sheet.
   * @param {Line} line
   * @param {import("./command.js").Command} command
   * @param {Table} table
   */
  async #findValues(line, command, table) {
    const { call, character, system, data } = command.options;
    const sheet = call !== undefined && !character ? await onlySheet(table) : undefined;
    const names = attributesIn(command);
    if (names.length && !line.attributes && !line.character) {
      const attributes = await this.#campaign.attributes.read(names, sheet !== undefined);
      if (Object.keys(attributes).length) line.attributes = attributes;
    }
    if (call === undefined || !sheet) return;
    const { record } = await table.watchCalls().load(call);
    if (needsSheet(command.formula, system ?? record.system ?? "", { ...line.attributes, ...data }))
      line.character = sheet;
  }

  /**
   * Post or show a line's rolls, between the lines of its macro that are left to Roll20.
   * @param {Line} line
   * @param {Made} made
   */
  #rolled(line, { entries, forChat, forNotice }) {
    const { tracker, before, after } = commandOf(line);
    const [{ seq, record }] = entries;
    const forRoll20 = [...before, ...after].map((text, index) => {
      return { key: `${record.hash.slice(0, 16)}.${index}`, seq, proof: "", text };
    });
    const isOpen = isPublic(entries[0]);
    const cards =
      isOpen && entries.length > 1
        ? [repeatCard(entries)]
        : entries.flatMap((entry) => cardFor(entry, { tracker, isOwn: true, answered: forChat }) ?? []);
    for (const one of forRoll20.toSpliced(before.length, 0, ...cards)) this.#campaign.post(one);
    const isInChat = line.from !== "typed" && line.from !== "prompt";
    const remarks = [
      isInChat ? "Everyone saw the formula in chat. Type it after /rb to hide that too." : "",
      tracker || line.text.includes("&{tracker") ? "A hidden roll does not go on the turn tracker." : "",
    ].filter(Boolean);
    const more = { reveals: true, remarks, answered: forNotice };
    for (const entry of entries) this.#campaign.notify(isOpen ? choiceNotice(entry) : hiddenNotice(entry, more));
  }

  /**
   * @param {Line} line
   * @param {RollbridgeError} error
   */
  #failed(line, { code, message }) {
    // Another browser on the same Roll20 account saw the macro's line and rolled it first. That browser posts it.
    if (code === "id_reused") return;
    // Retrying with a new id would roll new dice, so only the user may ask for that. Retrying with the same id, as
    // below, returns the first roll if it was made.
    if (code === "commit_spent") return this.#refuse({ ...line, id: crypto.randomUUID() }, message, "Roll again");
    if (code === "internal" || code === "storage")
      return this.#refuse(line, message, "Try again", "Something went wrong");
    this.#refuse(line, message, "", code === "check_failed" ? "This roll cannot be trusted" : undefined);
  }

  /**
   * Tell the user why a line was not rolled.
   * @param {Line} line
   * @param {string} why
   * @param {string} [again] The label of a button that queues the line again.
   */
  #refuse(line, why, again = "", title = "Rollbridge did not roll this") {
    this.#campaign.notify({
      key: again ? `line.${line.id}` : `text.${line.text}`,
      tone: again ? "warn" : "bad",
      title,
      lines: [quoted(line), why].filter(Boolean),
      actions: again ? [{ label: again, does: "roll", line }] : [],
    });
  }
}
