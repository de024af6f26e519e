/**
 * Follows one table, and delivers its entries in order, once each and with no gap, across lost sockets and restarts.
 *
 * Checks are asynchronous, so every socket event goes through one queue. A rejoin waits in that queue too, so it starts
 * from the last record that was fully handled.
 */

import { DrawChecker } from "./draw-checker.js";
import { LastSeen, chainConnects } from "./last-seen.js";
import { errorFromService, RollbridgeError, unreachable } from "./errors.js";
import { mixedContentError, isRetryable, notRollbridge } from "./http.js";
import { IntentChecker } from "./intent-checker.js";
import { isSeatLost, lostSeatError } from "./lost-seat.js";
import { rateLimitedFetcher } from "./record-fetcher.js";
import { tableIdOf } from "./crypto.js";
import { attach } from "./socket.js";
import { backOff, Signal, onWake, SerialQueue, sleep } from "./retry.js";
import { RecordChecker, runCheck, summarize, withCheck } from "./record-checker.js";
import { isDelivered, isIntent, isReadable, spendsSeed } from "./records.js";

/** @import {RawEntry, Entry, Head, LogRecord, Options, State, TableInfo, Witnessing} from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(entry: Entry) => Promise<void>} onUnseenEntry
 *   Called first for an entry that this browser has not seen before. It may add to the entry's check.
 * @property {() => Promise<void>} onHistoryAccepted Called when the user accepts a history that has diverged.
 * @property {(record: LogRecord, intent?: LogRecord) => Promise<Witnessing>} describeWitnessing Words a roll's grade.
 * @property {(entry: Entry) => void} entry
 * @property {() => void} state
 */

const PAGE_SIZE = 500;
const MAX_REMEMBERED = 100;
const STREAM_LAG_MS = 5000;

export class Stream {
  /** @type {State} */
  state = "connecting";
  /** @type {RollbridgeError | undefined} */
  error;
  /** @type {TableInfo | undefined} */
  info;
  /** @type {Head} */
  head = { seq: -1, hash: "" };
  /** Notified after each record and each change of state. */
  changed = new Signal();
  /** The seq of the last reseed. */
  reseeded = -1;
  /** @type {LastSeen | undefined} */
  lastSeen;
  /** The seq of the last record that the socket has brought, which may still be waiting to be checked. */
  lastReceived = -1;
  /** @type {import("./witness-monitor.js").WitnessMonitor | undefined} It is set if this table is a witness. */
  witness;

  #http;
  #update;
  #listener;
  /** @type {Map<string | undefined, string>} */
  #names = new Map();
  /** @type {Map<number, Entry>} */
  #entries = new Map();
  /** @type {RecordChecker | undefined} */
  #checker;
  /** @type {import("./socket.js").Socket | undefined} */
  #socket;
  /**
   * Identifies the current call of `start`. Work that began under an earlier call is dropped.
   * @type {object | undefined}
   */
  #attempt;
  /** @type {{head: Head, commit?: string} | undefined} */
  #joined;
  /** @type {{commit: string, seq: number} | undefined} What `fetchCommit` was told, and the head's seq at that time. */
  #offered;
  #queue = new SerialQueue();
  #tries = 0;
  #fetcher;
  /** @type {Map<number, LogRecord>} The records of the roll tables that were seen or drawn from lately. */
  #rollTables = new Map();
  #linkedToLastSeen = false;
  /**
   * Three seqs that are fixed when the stream starts: the table's head, the last record that is not passed to
   * listeners, and the last record that this browser saw on an earlier visit.
   */
  #startedAt = { head: -1, emitAfter: -1, seen: -1 };

  /**
   * @param {import("./http.js").HttpClient} http
   * @param {string} table
   * @param {import("./storage.js").UpdateStored} update
   * @param {Listener} listener
   */
  constructor(http, table, update, listener) {
    this.#http = http;
    this.#update = update;
    this.#listener = listener;
    this.table = table;
    this.path = `/v1/tables/${encodeURIComponent(table)}`;
    this.#fetcher = rateLimitedFetcher(http, this.path);
  }

  /** This seat's pending commit, if it is known. */
  get commit() {
    const commits = this.#checker?.commits;
    const seat = this.info?.you.seat;
    if (!commits?.isForgotten(seat)) return commits?.get(seat);
    return this.#offered && this.#offered.seq >= commits.lastUnreadable ? this.#offered.commit : undefined;
  }

  /** Whether a record from a newer release may have replaced this seat's commit, and `fetchCommit` is needed. */
  get needsCommit() {
    return (
      !this.commit &&
      this.info?.you.role !== "spectator" &&
      Boolean(this.#checker?.commits.isForgotten(this.info?.you.seat))
    );
  }

  /**
   * Ask the service for this seat's commit, when the log no longer tells. The answer is not signed, so it is good only
   * for making the next roll, whose `published` check stays unchecked.
   */
  async fetchCommit() {
    const checker = this.#checker;
    /** @type {TableInfo | undefined} */
    const info = await this.#http.callOnce("GET", this.path, { timeout: STREAM_LAG_MS }).catch(() => undefined);
    if (checker === this.#checker && info?.you?.commit)
      this.#offered = { commit: info.you.commit, seq: info.head?.seq };
  }

  /**
   * Whether a record is a roll on this seat, or a record of a newer kind that spends this seat's seed.
   * @param {LogRecord} record
   */
  usesOwnSeed(record) {
    return record.seat === this.info?.you.seat && (record.kind === "roll" || spendsSeed(record));
  }

  get endsWithIntent() {
    const last = this.#entries.get(this.head.seq);
    return Boolean(last && isIntent(last.record));
  }

  get isStopped() {
    return this.state === "closed" || this.state === "diverged";
  }

  /**
   * Opens the table, and retries until that succeeds or fails for good.
   * @param {Options} options
   */
  async start(options) {
    const attempt = (this.#attempt = {});
    this.#setState("connecting");
    const stopWaking = onWake(() => this.changed.notify());
    for (let tries = 0; attempt === this.#attempt; tries++) {
      try {
        await this.#openTable(options, attempt);
        break;
      } catch (error) {
        if (attempt !== this.#attempt) break;
        const problem = error instanceof RollbridgeError ? error : notRollbridge(this.#http.url);
        if (!isRetryable(problem)) this.close(problem);
        else this.#setState("connecting", problem);
        if (attempt === this.#attempt) await this.changed.wait(backOff(tries));
      }
    }
    stopWaking();
  }

  /**
   * @param {Options} options
   * @param {object} attempt
   */
  async #openTable({ after, recent = 0, acceptHistory = false }, attempt) {
    const blocked = mixedContentError(this.#http.url);
    if (blocked) throw blocked;
    /** @type {TableInfo} */
    let info = await this.#http.call("GET", this.path, { timeout: 10_000 });
    if ((await tableIdOf(info.key)) !== this.table) {
      throw new RollbridgeError(
        "check_failed",
        "The service's key is not this table's. Do not roll here, and tell the rest of the table.",
      );
    }
    const lastSeen = new LastSeen(this.#update, `rollbridge.seen.${this.table}.${info.you.seat}`);
    await lastSeen.load();
    this.info ??= info;
    if (acceptHistory) await Promise.all([lastSeen.clear(), this.#listener.onHistoryAccepted()]);
    const known = Math.max(lastSeen.record?.seq ?? -1, acceptHistory ? -1 : (after ?? -1));
    // Another tab may have stored a later record since the head was read, so read the head again.
    if (known > info.head.seq) info = await this.#http.call("GET", this.path);
    if (attempt !== this.#attempt) return;

    this.info = info;
    this.lastSeen = lastSeen;
    for (const { seat, name } of info.seats) this.#names.set(seat, name);
    if (lastSeen.diverged || known > info.head.seq) return this.#diverge();

    const emitAfter = Math.max(-1, Math.min(info.head.seq, after ?? info.head.seq - recent));
    this.#startedAt = { head: info.head.seq, emitAfter, seen: lastSeen.record?.seq ?? info.head.seq };
    // The head itself is always read, so that there is a signed record to remember.
    this.head = { seq: Math.min(emitAfter, info.head.seq - 1), hash: "" };
    this.#rollTables = new Map();
    this.#checker = this.newChecker();
    this.#offered = undefined;
    this.#entries.clear();
    this.#linkedToLastSeen = false;
    this.resume();
  }

  /** Attaches to the socket, and joins from the last record that was handled. */
  resume() {
    if (this.isStopped || this.#socket) return;
    const queued =
      (/** @type {(frame: any) => unknown} */ job) =>
      (/** @type {any} */ frame = undefined) => {
        // A malformed frame makes the job throw, and the stream then rejoins.
        this.#queue
          .run(() => this.#socket === socket && attempt === this.#attempt && job(frame))
          .catch(() => this.#retry());
      };
    const attempt = this.#attempt;
    const onFrame = queued((frame) => this.#onFrame(frame));
    const socket = attach(this.#http.url, this.table, {
      onOpen: queued(() => this.#join()),
      onFrame: (frame) => {
        if (frame.type === "entry") this.lastReceived = frame.record?.seq;
        onFrame(frame);
      },
      onClose: queued(() => this.#onConnectionLost(unreachable(this.#http.url))),
    });
    this.#socket = socket;
  }

  /** Detaches from the socket. */
  pause() {
    this.#socket?.remove(this.table);
    this.#socket = this.#joined = undefined;
    this.witness?.onDisconnected();
  }

  /** @param {object} frame A frame about this table. It is dropped if the socket is not open. */
  send(frame) {
    this.#socket?.send({ ...frame, table: this.table });
  }

  /**
   * Asks the service for the seq of its last record, which the socket may not have brought yet.
   * @returns {Promise<number | undefined>} It is undefined if the service gave no answer.
   */
  async readHead() {
    const seq = (await this.#readRecords(this.head.seq))?.head?.seq;
    return Number.isSafeInteger(seq) ? seq : undefined;
  }

  /**
   * Gives a recent record from memory, or an older one from the service, unchecked.
   * @param {number} seq
   * @returns {Promise<LogRecord | undefined>}
   */
  async readRecord(seq) {
    return (this.#entries.get(seq) ?? (await this.#readRecords(seq - 1))?.entries?.[0])?.record;
  }

  /** @param {number} after */
  #readRecords(after) {
    const options = { query: { after, limit: 1 }, timeout: STREAM_LAG_MS };
    return this.#http.call("GET", `${this.path}/records`, options).catch(() => undefined);
  }

  /** @param {number} seq */
  recentEntry(seq) {
    return this.#entries.get(seq);
  }

  /** @param {string | undefined} seat */
  nameOf(seat, otherwise = "a former seat") {
    return this.#names.get(seat) ?? otherwise;
  }

  /** Reconnects now if the socket is down, or pings the service if it seems to be up. */
  wake() {
    this.#socket?.wake();
  }

  /** @param {RollbridgeError} error */
  close(error) {
    if (this.state === "closed") return;
    this.#attempt = undefined;
    this.pause();
    this.#setState("closed", isSeatLost(error) ? lostSeatError(error, this.info?.you.role) : error);
  }

  #join() {
    const { seq, hash } = this.head;
    this.#joined = undefined;
    this.#socket?.send({
      type: "join",
      table: this.table,
      token: this.#http.token,
      after: seq,
      hash: hash || undefined,
    });
  }

  /** @param {any} frame */
  async #onFrame(frame) {
    if (this.witness?.onFrame(frame)) return;
    if (frame.type === "error") return this.#onError(errorFromService(frame.error));
    if (frame.type === "joined") this.#joined = frame;
    // Frames that come before `joined` are left over from an earlier join.
    if (!this.#joined) return;
    if (frame.type === "entry") await this.#onEntry(frame);
    if (frame.type === "live") await this.#goLive(this.#joined);
    if (frame.type === "left") await this.#onError(new RollbridgeError(frame.reason, "The service ended the stream."));
  }

  /** @param {RollbridgeError} error */
  async #onError(error) {
    if (error.code === "diverged") await this.#diverge();
    else if (isSeatLost(error)) this.close(error);
    else if (error.code !== "already_joined") this.#retry(error);
  }

  /** @param {{head: Head, commit?: string}} joined */
  async #goLive({ head, commit }) {
    if (this.head.seq < this.#startedAt.head || (this.head.seq === head.seq && this.head.hash !== head.hash))
      return this.#diverge();
    if (commit) this.#checker?.commits.assume(this.info?.you.seat, commit);
    this.#tries = 0;
    this.witness?.onLive();
    this.#setState("live");
  }

  /** @param {RawEntry} raw */
  async #onEntry(raw) {
    const { record } = raw;
    const [attempt, lastSeenRecord] = [this.#attempt, this.lastSeen?.record];
    if (record.seq !== this.head.seq + 1) return this.#retry();
    const isFirst = !this.head.hash;
    if (!isFirst && record.prev !== this.head.hash) return this.#diverge();
    if (record.seq === lastSeenRecord?.seq && record.hash !== lastSeenRecord.hash) return this.#diverge();
    if (isFirst) {
      const linking = this.#linkToLastSeen(lastSeenRecord, record);
      // After a long absence, the table opens while the chain is still being followed.
      if (!lastSeenRecord || record.seq - lastSeenRecord.seq <= PAGE_SIZE) await linking;
    }

    const entry = await /** @type {RecordChecker} */ (this.#checker).check(raw);
    entry.live = this.state === "live";
    const isUnseen = record.seq > this.#startedAt.seen;
    if (attempt === this.#attempt && isUnseen) await this.#listener.onUnseenEntry(entry);
    if (attempt !== this.#attempt) return;
    this.head = { seq: record.seq, hash: record.hash };
    this.#entries.set(record.seq, entry);
    this.#entries.delete(record.seq - MAX_REMEMBERED);
    this.#saveLastSeen(entry);
    if (record.seq > this.#startedAt.head && isReadable(record)) this.#updateInfo(record);
    this.witness?.onRecord(entry, isUnseen);
    if (record.seq > this.#startedAt.emitAfter && isDelivered(record)) this.#listener.entry(entry);
    this.changed.notify();
  }

  /** @param {Entry | undefined} entry */
  #saveLastSeen(entry) {
    if (this.#linkedToLastSeen && entry?.check.hash === "ok" && entry.check.signature !== "failed")
      this.lastSeen?.advance(entry.record);
  }

  /** @param {LogRecord} record */
  #updateInfo({ kind, seq, seat = "", name = "", role = "spectator" }) {
    const info = /** @type {TableInfo} */ (this.info);
    if (kind === "seat") info.seats = [...info.seats, { seat, name, role }];
    if (kind === "unseat") info.seats = info.seats.filter((other) => other.seat !== seat);
    if (kind === "end") info.ended = true;
    if (kind === "reseed") this.reseeded = seq;
  }

  /**
   * Checks that the chain leads from the last visit's record to the stream's first record. This seat's rolls between
   * the two are passed to the listener, which reports any that were not requested here.
   * @param {LogRecord | undefined} lastSeenRecord
   * @param {LogRecord} first
   */
  async #linkToLastSeen(lastSeenRecord, first) {
    const [attempt, checker] = [this.#attempt, this.newChecker()];
    const read = async (/** @type {number} */ after) => {
      for (let tries = 0; attempt === this.#attempt; tries++) {
        const page = await this.#http
          .call("GET", `${this.path}/records`, { query: { after, before: first.seq } })
          .catch(() => {});
        if (Array.isArray(page?.entries)) return page.entries;
        await sleep(backOff(tries));
      }
      return [];
    };
    const onUnseenEntry = async (/** @type {RawEntry} */ raw) => {
      if (isIntent(raw.record) && raw.record.seat === this.info?.you.seat) await checker.check(raw);
      if (this.usesOwnSeed(raw.record)) await this.#listener.onUnseenEntry(await checker.check(raw));
    };
    const holds =
      !lastSeenRecord ||
      lastSeenRecord.seq >= first.seq ||
      (await runCheck(() => chainConnects(lastSeenRecord, first, read, onUnseenEntry))) === "ok";
    if (attempt !== this.#attempt) return;
    if (!holds) return this.#diverge();
    this.#linkedToLastSeen = true;
    this.#saveLastSeen(this.#entries.get(this.head.seq));
  }

  /** Returns a new checker for this table. Records that are read outside the stream's order need one of their own. */
  newChecker(fetcher = this.#fetcher) {
    const names = this.#names;
    const intents = new IntentChecker({
      // Of the seats that left before this visit, not even the names are known.
      hasName: (seat, name, seq) =>
        names.has(seat) ? names.get(seat) === name : seq <= this.#startedAt.head || seq > this.head.seq + 1,
      describe: (record, intent) => this.#listener.describeWitnessing(record, intent),
    });
    const { receipt: fetchReceipt, record: fetchRecord } = fetcher;
    const draws = new DrawChecker(this.#rollTables, fetchRecord);
    const { table, info } = this;
    return new RecordChecker({ table, key: info?.key, names, fetchReceipt, fetchRecord, intents, draws });
  }

  /**
   * Waits a few seconds at most for the stream to show something that the service has just reported over HTTP.
   * @param {() => boolean} isShown
   */
  async catchUp(isShown) {
    const deadline = Date.now() + STREAM_LAG_MS;
    while (!isShown() && !this.isStopped && Date.now() < deadline) await this.changed.wait(deadline - Date.now());
    if (!isShown()) this.wake();
  }

  /**
   * Checks an entry that came in an HTTP reply. If the stream delivers the same record in time, the stream's entry is
   * used, because its place in the chain has been checked too.
   * @param {RawEntry} raw
   */
  async checkReply(raw) {
    const { seq, hash } = raw.record;
    await this.catchUp(() => this.head.seq >= seq);
    const streamed = this.#entries.get(seq);
    return streamed?.record.hash === hash ? streamed : this.compareWithStream(await this.newChecker().check(raw));
  }

  /**
   * Marks an entry as failed if the stream had a different record at the same seq.
   * @param {Entry} entry
   */
  compareWithStream(entry) {
    const streamed = this.#entries.get(entry.seq);
    if (streamed && streamed.record.hash !== entry.record.hash)
      withCheck(entry, summarize({ ...entry.check, chain: "failed" }));
    return entry;
  }

  /** @param {RollbridgeError} [error] */
  #retry(error = unreachable(this.#http.url)) {
    const attempt = this.#attempt;
    this.pause();
    this.#onConnectionLost(error);
    setTimeout(
      () => attempt === this.#attempt && this.resume(),
      Math.max(backOff(this.#tries++), 1000 * (error.retryAfter ?? 0)),
    );
  }

  /** @param {RollbridgeError} error */
  #onConnectionLost(error) {
    this.witness?.onDisconnected();
    if (!this.isStopped) this.#setState(this.state === "connecting" ? "connecting" : "reconnecting", error);
  }

  async #diverge() {
    this.#attempt = undefined;
    this.pause();
    await this.lastSeen?.markDiverged();
    if (this.isStopped) return;
    const message =
      "This table's history is not the one that this browser saw: rolls were lost or changed. Ask the host why, and then accept the new history to go on.";
    this.#setState("diverged", new RollbridgeError("diverged", message));
  }

  /**
   * @param {State} state
   * @param {RollbridgeError} [error]
   */
  #setState(state, error) {
    if (state === this.state && error?.code === this.error?.code) return;
    this.state = state;
    this.error = error;
    this.#listener.state();
    this.changed.notify();
  }
}
