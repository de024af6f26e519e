/** Defines `Table`, the library's main class, which represents one seat's connection to a table. */

import { CallWatcher } from "./call-watcher.js";
import { Calls } from "./calls.js";
import { RollbridgeError } from "./errors.js";
import { HttpClient } from "./http.js";
import { InitiativeWatcher } from "./initiative-watcher.js";
import { Fight } from "./initiative.js";
import { normalizeUrl, parseLink } from "./links.js";
import { Listeners } from "./listeners.js";
import { encodeReceiptLink } from "./receipt-links.js";
import { recordFetcher } from "./record-fetcher.js";
import { isDelivered } from "./records.js";
import { Roller } from "./roller.js";
import { SharingRoutes } from "./sharing-routes.js";
import { storageUpdater } from "./storage.js";
import { Stream } from "./stream.js";
import { namedPath, RouteCaller } from "./table-routes.js";
import { TextRoller } from "./text-roller.js";
import { WitnessDevice } from "./witness-device.js";
import { WitnessMemory } from "./witness-memory.js";
import { WitnessMonitor } from "./witness-monitor.js";
import { describeWitnessing, withoutOwnSecret } from "./witnesses.js";

/** @import {RawEntry, Entry, Grant, Head, HistoryQuery, Options, Role, RollOptions} from "./types.js" */
/** @import {LogRecord, RollTableInfo, SeatLink, State, TextOptions, Warning} from "./types.js" */
/** @import {AnswerOptions, CallRequest, Entrant, Initiative, InitiativeChange} from "./types.js" */
/** @typedef {{entry: Entry, unasked: Entry, warning: Warning, state: State}} Events */

const MAX_HELD = 100;
const REPLAY_TIMEOUT_MS = 3000;
const encodeSegment = encodeURIComponent;

/**
 * Joins a table, and waits until it is live. It rejects if the first try fails.
 * @param {string | SeatLink} link
 * @param {Options} [options]
 */
export async function connect(link, options) {
  const table = join(link, options);
  try {
    await new Promise((resolve, reject) => {
      const stop = table.on("state", () => (stop(), table.error ? reject(table.error) : resolve(undefined)));
    });
  } catch (error) {
    table.close();
    throw error;
  }
  return table;
}

/**
 * Joins a table, and returns at once. The table keeps trying while the service is unreachable.
 * @param {string | SeatLink} link
 * @param {Options} [options]
 */
export function join(link, options) {
  return new Table(link, options);
}

export class Table extends SharingRoutes {
  #http;
  #routes;
  /** @type {Stream} */
  #stream;
  /** @type {Roller} */
  #roller;
  #textRoller = new TextRoller(this);
  /** @type {WitnessDevice | undefined} */
  #witness;
  /** @type {WitnessMemory} */
  #witnessMemory;
  /** @type {Calls} */
  #calls;
  /** @type {Fight} */
  #fight;
  /** @type {CallWatcher | undefined} */
  #callWatcher;
  /** @type {InitiativeWatcher | undefined} */
  #initiativeWatcher;
  /** @type {((entry: Entry) => void) | undefined} The call watcher gets each entry before the table's listeners. */
  #beforeEntry;
  #options;
  /** @type {Listeners<Events>} */
  #listeners = new Listeners(
    ["entry", "state", "unasked", "warning"],
    'A table\'s events are "entry", "state", "unasked" and "warning".',
  );
  /** @type {{unasked: Entry[], warning: Warning[]}} The events that must not be missed wait here for a listener. */
  #held = { unasked: [], warning: [] };

  /**
   * @param {string | SeatLink} link
   * @param {Options} [options]
   */
  constructor(link, options = {}) {
    const { url, table, token } = typeof link === "object" && link ? link : parseLink(link);
    const update = storageUpdater(options.storage);
    const http = new HttpClient(normalizeUrl(url), token);
    const routes = new RouteCaller(http, table, options.timeout);
    super(routes);
    this.id = table;
    this.url = http.url;
    this.#options = options;
    this.#http = http;
    this.#routes = routes;
    this.#stream = new Stream(this.#http, table, update, {
      onUnseenEntry: (entry) => this.#reportIfUnasked(entry),
      onHistoryAccepted: async () => {
        await Promise.all([this.#roller.resetAfterDivergence(), this.#witnessMemory.resetAfterDivergence()]);
      },
      describeWitnessing: (record, intent) => this.#describeWitnessing(record, intent),
      entry: (entry) => {
        this.#beforeEntry?.(entry);
        this.#listeners.emit("entry", entry);
      },
      state: () => this.#listeners.emit("state", this.state),
    });
    this.#witnessMemory = new WitnessMemory(update, this.#stream);
    if (options.witness) this.#becomeWitness();
    this.#roller = new Roller(this.#http, this.#stream, update, options.timeout ?? 30_000, this.#witness);
    this.#calls = new Calls(this, this.#stream, routes);
    this.#fight = new Fight(this, routes);
    /** Resolves when the table is first live. It rejects if the table closes or diverges before that. */
    this.ready = this.#untilLive();
    this.ready.catch(() => {});
    // The stream starts in a microtask, so that the caller can add listeners first.
    queueMicrotask(() => this.#stream.isStopped || this.#stream.start(options));
  }

  get state() {
    return this.#stream.state;
  }
  /** Why the table is not live. */
  get error() {
    return this.#stream.error;
  }
  get head() {
    return this.#stream.head;
  }
  /** The address for links that others will open: the one that the host has set, or else `url`. */
  get publicUrl() {
    return normalizeUrl(this.#stream.info?.public_url ?? this.url);
  }
  get name() {
    return this.#stream.info?.name ?? "";
  }
  get system() {
    return this.#stream.info?.system ?? "";
  }
  get key() {
    return this.#stream.info?.key ?? "";
  }
  get seat() {
    return this.#stream.info?.you.seat ?? "";
  }
  get role() {
    return this.#stream.info?.you.role ?? "spectator";
  }
  get seats() {
    return this.#stream.info?.seats ?? [];
  }
  get ended() {
    return this.#stream.info?.ended ?? false;
  }
  /** The last record that this browser saw here. */
  get lastSeen() {
    return this.#stream.lastSeen?.record;
  }
  /** Whether this device is ready to witness the table's next roll. */
  get isWitnessing() {
    return this.#witness?.isReady ?? false;
  }
  /** Whether someone's roll has begun, and is waiting for its witnesses' answers. */
  get isWaitingForWitnesses() {
    return this.#stream.endsWithIntent && this.state === "live";
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  on(event, listener) {
    const remove = this.#listeners.add(event, listener);
    if (event === "unasked" || event === "warning") queueMicrotask(() => this.#emitHeld(event));
    return remove;
  }

  close() {
    this.#stream.close(new RollbridgeError("closed", "You have left this table. Connect again."));
  }

  /** Stops witnessing for now, so that no roll waits for a page that is about to sleep. */
  pauseWitnessing() {
    this.#witness?.pause();
  }

  resumeWitnessing() {
    this.#witness?.resume();
  }

  /** After `diverged`, forget what this browser saw, and go on with the history that the service has now. */
  async acceptHistory() {
    if (this.state !== "diverged") return;
    await Promise.all([this.#stream.start({ recent: this.#options.recent, acceptHistory: true }), this.#untilLive()]);
  }

  /**
   * @param {string} formula
   * @param {RollOptions} [options]
   */
  roll(formula, options = {}) {
    return this.#roller.roll(formula, options);
  }

  /**
   * Rolls whatever a person typed or pasted. It gives the rolls that were made, which are none if they cancelled.
   * @param {string} text
   * @param {TextOptions} [options]
   */
  async rollText(text, options = {}) {
    await this.#untilKeyKnown();
    return this.#textRoller.roll(text, options);
  }

  /** @param {number} seq The seq of a hidden roll, of a call with a sealed target, or of a private sheet. */
  reveal(seq) {
    return this.#append(`/records/${encodeSegment(seq)}/reveal`);
  }

  /**
   * @param {number} seq The seq of a roll that is waiting for a choice of dice.
   * @param {number[]} dice The indexes of the dice to keep, counting from 0.
   */
  keep(seq, dice) {
    return this.#append(`/records/${encodeSegment(seq)}/keep`, { dice });
  }

  /**
   * Applies a hidden roll's effects to its character's sheet, unless a GM has done so. It gives the sheet's entry.
   * @param {number} seq The seq of the roll, or of its reveal.
   */
  apply(seq) {
    return this.#append(`/records/${encodeSegment(seq)}/apply`);
  }

  /**
   * Asks some seats for one roll each.
   * @param {CallRequest} request
   */
  async call(request) {
    await this.#untilKeyKnown();
    return this.#calls.make(request);
  }

  /**
   * Rolls what a call asks of this seat. It gives undefined if the user cancels one of the roll's questions.
   * @param {number} seq
   * @param {AnswerOptions} [options]
   */
  answer(seq, options = {}) {
    return this.#calls.answer(seq, options);
  }

  /** @param {number} seq */
  closeCall(seq) {
    return this.#append(`/calls/${encodeSegment(seq)}/close`);
  }

  openCalls() {
    return this.#calls.listOpen();
  }

  /** @param {number} seq */
  async readCall(seq) {
    return this.#calls.statusOf(seq, await this.#calls.fetch(seq));
  }

  watchCalls() {
    return (this.#callWatcher ??= new CallWatcher(this, this.#calls, (listener) => (this.#beforeEntry = listener)));
  }

  initiative() {
    return this.#fight.read();
  }

  /**
   * Rolls initiative for the entrants. Without `start`, they join the fight that is under way.
   * @param {Entrant[]} entrants
   */
  rollInitiative(entrants, { start = true } = {}) {
    return this.#fight.roll(entrants, start);
  }

  /** @param {InitiativeChange} change */
  changeInitiative(change) {
    return this.#fight.change(change);
  }

  /**
   * @param {"next" | "back"} [step]
   * @param {Pick<Initiative, "round" | "turn">} [seen] Nothing is done if the turn has moved on from this one.
   */
  passTurn(step = "next", seen = undefined) {
    return this.#fight.passTurn(step, seen);
  }

  watchInitiative() {
    return (this.#initiativeWatcher ??= new InitiativeWatcher(this, this.#fight));
  }

  /** Make the table read-only, for good. */
  end({ revealAll = false } = {}) {
    return this.#append("/end", { reveal_all: revealAll });
  }

  /**
   * Fetches a page of entries, and checks each.
   * @param {HistoryQuery} [query]
   * @returns {Promise<{entries: Entry[], head: Head, next?: number}>}
   */
  async history(query = {}) {
    await this.#untilKeyKnown();
    const page = await this.#routes.call("GET", "/records", { query });
    const checker = this.#stream.newChecker();
    /** @type {RawEntry[]} */
    const oldestFirst = query.order === "newest" ? page.entries.reverse() : page.entries;
    const authentic = oldestFirst.map(({ record }) => checker.authenticate(record));
    const entries = [];
    for (const [index, raw] of oldestFirst.entries()) entries.push(await checker.check(raw, authentic[index]));
    if (query.order === "newest") entries.reverse();
    return { ...page, entries: entries.filter(({ record }) => isDelivered(record)) };
  }

  /**
   * Fetches one entry, and checks it in full.
   * @param {number} seq
   */
  async entry(seq) {
    await this.#untilKeyKnown();
    const isSeq = Number.isSafeInteger(seq) && seq >= 0;
    const get = (/** @type {string} */ route, query = {}) => this.#routes.call("GET", route, { query });
    const page = isSeq && (await get("/records", { after: Math.max(-1, seq - 2), before: seq + 1 }));
    /** @type {RawEntry[]} */
    const [raw, before] = page ? page.entries.reverse() : [];
    if (!raw || raw.record.seq !== seq)
      throw new RollbridgeError("not_found", "This table has no record with that number.");
    const checker = this.#stream.newChecker(recordFetcher(get));
    checker.last = before?.record;
    return this.#stream.compareWithStream(await checker.check(raw));
  }

  /** @param {number} seq */
  async receiptLink(seq) {
    const [receipt, info] = await Promise.all([this.receipt(seq), this.#stream.info ?? this.info()]);
    return encodeReceiptLink(info.public_url ?? this.url, receipt);
  }

  /**
   * Gives a short link to a roll's receipt. An older service has none, and then this is the `receiptLink`.
   * @param {number} seq
   */
  async proofLink(seq) {
    try {
      const asked = this.#routes.call("GET", `/records/${encodeSegment(seq)}/proof`);
      const [{ token }, info] = await Promise.all([asked, this.#stream.info ?? this.info()]);
      return `${normalizeUrl(info.public_url ?? this.url)}/verify#p1.${token}`;
    } catch (error) {
      if (/** @type {RollbridgeError} */ (error).code !== "not_found") throw error;
      return this.receiptLink(seq);
    }
  }

  /**
   * @param {string} name
   * @param {Role} [role]
   * @param {{id?: string}} [options]
   * @returns {Promise<Grant>}
   */
  async addSeat(name, role = "player", { id } = {}) {
    const grant = await this.#routes.resend("/seats", { name, role, id });
    await this.#stream.catchUp(() => this.seats.some(({ seat }) => seat === grant.seat));
    return grant;
  }

  /**
   * Issues a new link for a seat, by default this one. If it is this seat, the table carries on with the new token.
   * @param {string} [seat]
   * @param {{id?: string}} [options]
   * @returns {Promise<Grant>}
   */
  async relink(seat, { id } = {}) {
    await this.#untilKeyKnown();
    const replace = () => this.#routes.resend(`/seats/${encodeSegment(seat ?? this.seat)}/token`, { id });
    if (seat !== undefined && seat !== this.seat) return replace();
    // Leave the socket first. Otherwise the service would report the old token as revoked, which closes the table.
    this.#stream.pause();
    try {
      const grant = await replace();
      this.#http.token = grant.token;
      return grant;
    } finally {
      this.#stream.resume();
    }
  }

  /** @param {string} seat */
  async removeSeat(seat) {
    await this.#routes.call("DELETE", `/seats/${encodeSegment(seat)}`);
    await this.#stream.catchUp(() => this.seats.every((other) => other.seat !== seat));
  }

  /**
   * Makes a deck whole again, unless someone has done so since the last record that this table saw.
   * @param {string} name
   * @returns {Promise<RollTableInfo>}
   */
  async reshuffle(name) {
    await this.ready.catch(() => {});
    return this.#routes.call("POST", `${namedPath("roll table", name)}/reshuffle`, { body: { after: this.head.seq } });
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async #append(path, body) {
    await this.#untilKeyKnown();
    return this.#stream.checkReply(await this.#routes.call("POST", path, { body }));
  }

  /** Waits until the table's public key is known, since no record can be checked without it. */
  async #untilKeyKnown() {
    if (!this.#stream.info) await this.ready;
  }

  /** @returns {Promise<void>} */
  #untilLive() {
    return new Promise((resolve, reject) => {
      const stop = this.on("state", (state) => {
        if (state === "live") resolve();
        else if (this.#stream.isStopped) reject(this.error);
        else return;
        stop();
      });
    });
  }

  #becomeWitness() {
    const [stream, memory] = [this.#stream, this.#witnessMemory];
    this.#witness = new WitnessDevice(stream, memory);
    stream.witness = new WitnessMonitor({
      stream,
      memory,
      device: this.#witness,
      replay: (body) => this.#http.callOnce("POST", "/v1/replay", { body, timeout: REPLAY_TIMEOUT_MS }),
      warn: (warning) => this.#hold("warning", warning),
    });
  }

  /**
   * @param {LogRecord} record
   * @param {LogRecord} [intent]
   */
  async #describeWitnessing(record, intent) {
    if (!intent) return describeWitnessing(record);
    const ownLocks = await this.#witnessMemory.ownLocks(intent);
    const witnessing = describeWitnessing(record, intent, (lock) => ownLocks.includes(lock), this.seat);
    const isOwnRoll = !witnessing.byYou && (await this.#roller.hasClaimFor({ record, intent }));
    return isOwnRoll ? withoutOwnSecret(witnessing) : witnessing;
  }

  /** @param {Entry} entry */
  async #reportIfUnasked(entry) {
    if (!(await this.#roller.wasRequestedHere(entry))) this.#hold("unasked", entry);
  }

  /**
   * Emits an event now if anyone listens for it, and otherwise once someone does.
   * @template {"unasked" | "warning"} Name
   * @param {Name} event
   * @param {Events[Name]} value
   */
  #hold(event, value) {
    const held = /** @type {Events[Name][]} */ (this.#held[event]);
    if (held.push(value) > MAX_HELD) held.shift();
    this.#emitHeld(event);
  }

  /** @param {"unasked" | "warning"} event */
  #emitHeld(event) {
    if (this.#listeners.has(event))
      for (const value of this.#held[event].splice(0)) this.#listeners.emit(event, value);
  }
}
