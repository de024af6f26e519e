/** Makes, reads and answers a table's calls for rolls. */

import { matchesCall } from "./call-match.js";
import { bearsOnCall, summarizeCall } from "./call-status.js";
import { RollbridgeError } from "./errors.js";
import { isAuthentic, runCheck, summarize, withCheck } from "./record-checker.js";
import { recordFetcher } from "./record-fetcher.js";
import { hasFields, isReadable, KINDS } from "./records.js";
import { calledFormula, isOpponent } from "./verdicts.js";

/** @import {AnswerOptions, CallRequest, Entry, OpenCall, RawEntry, Rolled} from "./types.js" */
/**
 * A call's entry and all that bear on it, by their seqs. `names` has its seats' names, since some may have left.
 * @typedef {{entries: Map<number, Entry>, names: Map<string, string>}} KnownCall
 */

// A receipt for each answer would be a request for each. An answer's own entry is checked with one where it is shown.
const NO_FETCHES = recordFetcher(async () => undefined);

export class Calls {
  #table;
  #stream;
  #routes;

  /**
   * @param {import("./table.js").Table} table
   * @param {import("./stream.js").Stream} stream
   * @param {import("./table-routes.js").RouteCaller} routes
   */
  constructor(table, stream, routes) {
    this.#table = table;
    this.#stream = stream;
    this.#routes = routes;
  }

  /** @param {CallRequest} asked */
  async make(asked) {
    const request = structuredClone(asked);
    const entry = await this.#stream.checkReply(await this.#routes.resend("/calls", request));
    const echo = await runCheck(() => matchesCall(request, entry, this.#table));
    const { check } = withCheck(entry, summarize({ ...entry.check, echo }));
    if (check.status === "failed") throw failedCall(entry);
    return entry;
  }

  /** @returns {Promise<OpenCall[]>} */
  async listOpen() {
    return (await this.#routes.call("GET", "/calls")).calls;
  }

  /**
   * Fetches a call's entries, and checks them.
   * @param {number} seq
   * @returns {Promise<KnownCall>}
   */
  async fetch(seq) {
    if (!this.#stream.info) await this.#table.ready;
    const reply = await this.#routes.call("GET", `/calls/${encodeURIComponent(seq)}`);
    const checker = this.#stream.newChecker(NO_FETCHES);
    /** @type {Map<number, Entry>} */
    const entries = new Map();
    /** @type {RawEntry[]} */
    const raws = reply.entries;
    const target = raws.find(({ record }) => record.seq === seq)?.record.target;
    for (const raw of raws) {
      const { record } = raw;
      const isOpposed = isOpponent(target) && target.roll === record.seq;
      if (!(record.seq === seq || isOpposed || bearsOnCall(record, seq, entries))) continue;
      const streamed = this.#stream.recentEntry(record.seq);
      const entry = this.#stream.compareWithStream(await checker.check(raw));
      entries.set(record.seq, streamed?.check.status === "failed" ? streamed : entry);
    }
    assertCall(entries.get(seq));
    /** @type {{seat: string, name: unknown}[]} */
    const seats = reply.seats;
    return { entries, names: new Map(seats.map(({ seat, name }) => [seat, String(name)])) };
  }

  /**
   * @param {number} seq
   * @param {KnownCall} known
   */
  statusOf(seq, { entries, names }) {
    const { seat, seats, ended } = this.#table;
    const nameOf = (/** @type {string} */ id) => this.#stream.nameOf(id, names.get(id));
    return summarizeCall(seq, entries, { seat, seats, ended, nameOf });
  }

  /**
   * @param {number} seq
   * @param {AnswerOptions} options
   * @returns {Promise<Rolled | undefined>}
   */
  async answer(seq, { formula, ...options }) {
    const { record } = assertCall(this.#stream.recentEntry(seq) ?? (await this.#table.entry(seq)));
    const [rolled] = await this.#table.rollText(formula || calledFormula(record, this.#table.seat), {
      ...options,
      system: options.system ?? record.system,
      purpose: options.purpose || record.purpose,
      visibility: record.blind ? "blind" : options.visibility,
      call: seq,
    });
    return rolled;
  }
}

/**
 * Whether an entry is a well-formed call that the table signed.
 * @param {Entry} entry
 */
export function isSignedCall({ record, check }) {
  return isReadable(record) && record.kind === "call" && hasFields(record, KINDS.call) && isAuthentic(check);
}

/** @param {Entry | undefined} entry */
function assertCall(entry) {
  if (entry?.record.kind !== "call")
    throw new RollbridgeError("not_found", "There is no call with that number. List the calls to find it.");
  if (!isSignedCall(entry)) throw failedCall(entry);
  return entry;
}

/** @param {Entry} entry */
function failedCall(entry) {
  const problem = entry.check.problem ?? "The record is not well formed.";
  return new RollbridgeError("check_failed", `Call #${entry.seq} failed its check. ${problem} Tell the table.`, {
    entry,
  });
}
