/**
 * The state of one Roll20 campaign, shared by all its tabs: its seat, and its waiting rolls, cards and notices.
 *
 * The state is stored as one value, and tabs are told of a change only after it is stored. So nothing is lost or
 * repeated if the browser stops the service worker at any point.
 */

import { visitTable } from "../js/guest.js";
import { join, RollbridgeError } from "../js/rollbridge.js";
import { AttributeReader } from "./attributes.js";
import { followCalls, isCallNotice } from "./call-notices.js";
import { warningNotice } from "./card.js";
import { followTable } from "./relay.js";
import { RollQueue } from "./roll-queue.js";

/** @import {Entry, SeatLink, Storage, Table} from "../js/rollbridge.js" */
/** @import {Card, FromNotice, FromPage, Notice, Saved, Summary, ToTab} from "./types.js" */
/** @typedef {{lastUsed: number, send: (message: ToTab) => void}} Tab */

export const KEY_PREFIX = "campaign.";
const MAX_NAME = 100;
const MAX_NOTICES = 50;
const MAX_WARNINGS = 20;
const MUTE_DURATION = 6 * 3_600_000;
/** The buttons that ask something of the table, and the title of the notice if that fails. */
const FAILURES = {
  keep: "The dice were not kept",
  reveal: "The roll was not revealed",
  close: "The call was not closed",
  unseal: "The target was not revealed",
};

/** @type {Storage} */
export const storage = {
  get: async (key) => (await chrome.storage.local.get(key))[key],
  set: (key, value) => chrome.storage.local.set({ [key]: value }),
};

/** @param {Notice[]} notices */
const keysOf = (notices) => notices.map(({ key }) => key);

export class Campaign {
  /** @type {Table | undefined} The connection, which is open while the campaign is paired and has a tab. */
  table;
  /** @type {Set<Tab>} */
  tabs = new Set();
  /** The user's name in Roll20, if its page has told it. */
  player = "";
  attributes = new AttributeReader(() => this.#latestTab);
  #id;
  #changed;
  #queue = new RollQueue(this);
  /** @type {Map<string, Tab>} The tab that each card was given to. */
  #posters = new Map();
  /** @type {Promise<void> | undefined} A write that has not started, which further changes can share. */
  #pendingWrite;
  #written = Promise.resolve();
  /** @type {Saved} What was last stored. */
  #stored;

  /**
   * @param {string} id
   * @param {() => void} changed
   * @param {Saved} [saved]
   */
  constructor(
    id,
    changed,
    saved = { title: "", relay: false, after: -1, seen: [], orders: [], cards: [], notices: [] },
  ) {
    this.#id = id;
    this.#changed = changed;
    this.saved = saved;
    this.#stored = structuredClone(saved);
  }

  /** Whether the table needs the user before it can go on. */
  get isStopped() {
    return this.table?.state === "closed" || this.table?.state === "diverged";
  }

  /** @returns {Tab | undefined} The tab that was used last, which is where the user has selected a token. */
  get #latestTab() {
    return [...this.tabs].sort((one, other) => other.lastUsed - one.lastUsed)[0];
  }

  /** @returns {Summary} */
  get summary() {
    const { title, relay, pairing, invited } = this.saved;
    const seat = pairing && { url: pairing.url, name: pairing.name, who: pairing.who, role: pairing.role };
    const { state, error, lastSeen } = this.table ?? {};
    const kept = state === "diverged" ? lastSeen : undefined;
    return {
      id: this.#id,
      title,
      open: this.tabs.size > 0,
      relay,
      seat,
      hasLink: Boolean(pairing ?? invited?.seat),
      state,
      problem: error?.message,
      lastSeen: kept,
    };
  }

  /**
   * @param {Tab} tab
   * @param {string} title
   */
  addTab(tab, title) {
    this.tabs.add(tab);
    this.saved.title = title;
    if (!this.table) this.#rejoin();
    this.show();
  }

  /** @param {Tab} tab */
  removeTab(tab) {
    this.tabs.delete(tab);
    if (!this.tabs.size) this.#rejoin();
    this.show();
  }

  /**
   * @param {Tab} tab
   * @param {FromPage | FromNotice} message
   */
  async handleMessage(tab, message) {
    if (message.type === "used") return void (tab.lastUsed = message.lastUsed);
    if (message.type === "player") return void (this.player = String(message.name).slice(0, MAX_NAME));
    if (message.type === "attributes") return this.attributes.receive(message);
    if (message.type === "line") this.#queue.take(message.line);
    if (message.type === "posted") this.#posted(message.key, message.shown);
    if (message.type === "dismiss") this.dismiss(message.keys);
    if (message.type === "press") await this.#press(message);
    await this.save();
    if (message.type === "line") tab.send({ type: "taken", id: message.line.id });
    await this.#queue.run();
  }

  /** @param {SeatLink} link */
  async pair(link) {
    // If the table's history has changed, the user is asked about that afterwards.
    const { seat, role, name, seats, head } = await visitTable(link);
    if (role === "spectator") {
      throw new RollbridgeError(
        "forbidden",
        "That is a spectator's link, which cannot roll. Ask the GM for a player's.",
      );
    }
    const before = this.saved.pairing;
    if (before?.table !== link.table || before.seat !== seat) this.#reset(head.seq);
    this.saved.pairing = { ...link, seat, role, name, who: seats.find((other) => other.seat === seat)?.name ?? "" };
    this.#rejoin();
    await this.save();
  }

  async forget() {
    this.#reset(-1);
    this.#queue.cancel();
    delete this.saved.pairing;
    delete this.saved.invited;
    this.#rejoin();
    await this.save();
  }

  async acceptHistory() {
    const { table } = this;
    if (table?.state !== "diverged") return;
    await table.acceptHistory();
    // Notices about rolls and calls are dropped, because their numbers now belong to other records.
    this.dismiss(keysOf(this.saved.notices).filter((key) => key.startsWith("roll.") || isCallNotice(key)));
    this.saved.after = table.head.seq;
    await this.save();
  }

  /** @param {Card} [card] */
  post(card) {
    if (card) this.saved.cards.push(card);
  }

  /** @param {Notice} [notice] */
  notify(notice) {
    if (!notice) return;
    this.dismiss([notice.key]);
    const notices = [...this.saved.notices, notice];
    this.dismiss(keysOf(notices.filter(({ isWarning, stays }) => !isWarning && !stays).slice(0, -MAX_NOTICES)));
    this.saved.notices.push(notice);
  }

  /** @param {string[]} keys */
  dismiss(keys) {
    this.saved.notices = this.saved.notices.filter(({ key }) => !keys.includes(key));
  }

  /** Store the campaign's state, and then send it to the tabs. */
  save() {
    this.#pendingWrite ??= this.#written.then(async () => {
      this.#pendingWrite = undefined;
      const saved = structuredClone(this.saved);
      await storage.set(KEY_PREFIX + this.#id, saved);
      this.#stored = saved;
      this.show();
    });
    this.#written = this.#pendingWrite.catch(reportError);
    return this.#pendingWrite;
  }

  /**
   * Send the notices to every tab. Send each card to the tab that was used last, because the turn tracker needs the
   * token that is selected there.
   */
  show() {
    const waiting = this.#queue.notice;
    const notices = waiting
      ? [...this.#stored.notices.filter(({ key }) => key !== "stopped"), waiting]
      : this.#stored.notices;
    for (const tab of this.tabs) tab.send({ type: "notices", notices });
    const latest = this.#latestTab;
    const posters = new Map();
    for (const card of this.#stored.cards) {
      if (!latest) break;
      const poster = this.#posters.get(card.key);
      const isTaken = poster && this.tabs.has(poster);
      posters.set(card.key, isTaken ? poster : latest);
      if (!isTaken) latest.send({ type: "post", card });
    }
    this.#posters = posters;
    this.#changed();
  }

  /**
   * Clear the state that belongs to the seat that is being left.
   * @param {number} after
   */
  #reset(after) {
    const notices = this.saved.notices.filter(({ isWarning }) => isWarning);
    Object.assign(this.saved, { after, relay: false, hushed: 0, unsealing: [], notices });
    this.#queue.dropSent();
  }

  /** Leave the table, and join it afresh if there is a pairing and a tab. */
  #rejoin() {
    const [before, { pairing, after }] = [this.table, this.saved];
    const table = pairing && this.tabs.size ? join(pairing, { storage, after, witness: true }) : undefined;
    this.table = table;
    before?.close();
    if (!table) return;
    followTable(this, table);
    followCalls(this, table);
    table.on("unasked", (entry) => this.#warnOfRollElsewhere(entry));
    table.on("warning", (warning) => this.#warn(warningNotice(warning, table.key)));
    table.on("state", async () => {
      if (this.table !== table) return;
      if (table.state === "live") this.dismiss(["stopped"]);
      if (this.isStopped) {
        const lines = [table.error?.message ?? ""];
        const actions = [{ label: "Open Rollbridge", does: /** @type {const} */ ("open") }];
        this.notify({ key: "stopped", tone: "bad", title: "Rollbridge cannot roll here", lines, actions });
      }
      await this.save();
      await this.#queue.run();
    });
  }

  /**
   * Show a witness's warning. A full list gives up its last place, so that a flood cannot bury the first evidence.
   * @param {Notice} warning
   */
  #warn(warning) {
    this.dismiss(keysOf(this.saved.notices.filter(({ isWarning }) => isWarning).slice(MAX_WARNINGS - 1)));
    this.notify(warning);
    this.save();
  }

  /** @param {Entry} entry */
  #warnOfRollElsewhere({ seq }) {
    if (Date.now() < (this.saved.hushed ?? 0)) return;
    this.notify({
      key: "unasked",
      tone: "warn",
      title: `Roll #${seq} was made on your seat, but not here`,
      lines: ["If that was not you on another device, replace your link under Table on the table's page."],
      actions: [{ label: "It was me; stop for six hours", does: "hush" }],
    });
    this.save();
  }

  /**
   * @param {string} key
   * @param {boolean} shown
   */
  #posted(key, shown) {
    const card = this.saved.cards.find((other) => other.key === key);
    this.saved.cards = this.saved.cards.filter((other) => other !== card);
    if (!card?.proof || shown) return;
    // The card may only be late, so the user decides whether to post it again.
    this.notify({
      key: `card.${card.seq}`,
      tone: "warn",
      title: `${card.isAnnouncement ? "Record" : "Roll"} #${card.seq} has not appeared in chat`,
      lines: ["It was made, and is on the table's page. Check that Roll20 is connected."],
      actions: [{ label: "Post it again", does: "post", card: { ...card, key: crypto.randomUUID() } }],
    });
  }

  /** @param {Extract<FromNotice, {type: "press"}>} press */
  async #press({ key, action: index, dice = [], answers = [] }) {
    const action = [...this.saved.notices, this.#queue.notice].find((notice) => notice?.key === key)?.actions?.[index];
    if (action?.does === "open") await chrome.runtime.openOptionsPage();
    if (action?.does === "cancel") this.#queue.cancel();
    if (action && ["roll", "answer", "post", "hush"].includes(action.does)) this.dismiss([key]);
    if (action?.does === "hush") this.saved.hushed = Date.now() + MUTE_DURATION;
    if (action?.does === "roll") this.#queue.add(action.line);
    if (action?.does === "answer") {
      const given = action.queries.map(({ prompt }, index) => [prompt, answers[index]]);
      this.#queue.add({ ...action.line, answers: { ...action.line.answers, ...Object.fromEntries(given) } });
    }
    if (action?.does === "post") this.post(action.card);
    if (action?.does === "answer-call") return this.#queue.answerCall(action.seq, answers[0] ?? action.formula);
    if (!action || !("seq" in action)) return;
    const { does, seq } = action;
    if (does === "unseal") this.saved.unsealing = [...(this.saved.unsealing ?? []), seq];
    try {
      if (this.table?.error) throw this.table.error;
      // The card is posted when the new record arrives on the stream, just as if this were done on the table's page.
      if (does === "keep") await this.table?.keep(seq, dice);
      else await (does === "close" ? this.table?.closeCall(seq) : this.table?.reveal(seq));
      this.dismiss(isCallNotice(key) ? ["press"] : [key, "press"]);
    } catch (error) {
      this.notify({ key: "press", tone: "bad", title: FAILURES[does], lines: [/** @type {Error} */ (error).message] });
    }
  }
}
