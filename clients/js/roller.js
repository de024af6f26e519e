/**
 * Makes a seat's rolls, one at a time across all its tabs, with one nonce for each commit. No request is rolled twice.
 *
 * Once the host has seen a nonce, it knows the faces. So whatever it answers, that commit is always sent with the same
 * nonce, and that request is never sent with another commit. Otherwise a host could discard the rolls that it dislikes.
 */

import { matchesRequest, mayHaveNonce } from "./request-match.js";
import { isTransient, RollbridgeError, unreachable } from "./errors.js";
import { notRollbridge } from "./http.js";
import { randomHex } from "./crypto.js";
import { backOff, SerialQueue, sleep } from "./retry.js";
import { summarize, withCheck } from "./record-checker.js";

/** @import {RawEntry, Entry, LogRecord, Rolled, RollOptions, RollRequest, TableInfo} from "./types.js" */

/**
 * A claim reserves a commit for one roll request. Claims are stored, so that all of a seat's tabs share them.
 * @typedef {object} Claim
 * @property {string} id
 *   The request's id. It is emptied if the request is refused, and the claim then only keeps the nonce.
 * @property {string} commit
 * @property {string} nonce
 * @property {true} [witnessed] Whether the request asks for witnesses. A resend must say the same.
 * @property {true} [hidden] Whether the request went as `gm` because it reads a private sheet. So must a resend.
 * @property {number} after The head's seq when the claim was made.
 * @property {number} until
 *   Until this time other requests may not use the commit, in case the claim's tab is still sending.
 * @property {number} [seq] The seq of the roll's record, once a caller has been given it.
 */

/**
 * A seat's stored claims. Those of rolls up to seq `forgotten` may have been dropped to save space.
 * @typedef {{claims: Claim[], forgotten: number}} Claims
 */

const MAX_CLAIMS = 256;
const ATTEMPT_MS = 8000;
const LEASE_MS = ATTEMPT_MS + 4000;
// How long a resend waits for this device's lock. Another roll can hold that for two seconds.
const RESEND_WAIT_MS = 3000;

export class Roller {
  #http;
  #stream;
  #update;
  #timeout;
  #witness;
  #queue = new SerialQueue();
  /**
   * The requests that this tab has sent, by id. Each stays until the stream shows its roll or the service refuses it.
   * @type {Map<string | undefined, RollRequest>}
   */
  #sent = new Map();
  /**
   * When one of the seat's rolls last went through. Time-outs count from then, so that a long queue does not cause one.
   */
  #lastProgress = 0;

  /**
   * @param {import("./http.js").HttpClient} http
   * @param {import("./stream.js").Stream} stream
   * @param {import("./storage.js").UpdateStored} update
   * @param {number} timeout
   * @param {import("./witness-device.js").WitnessDevice} [witness] With it, rolls ask for witnesses.
   */
  constructor(http, stream, update, timeout, witness) {
    this.#witness = witness;
    this.#http = http;
    this.#stream = stream;
    this.#update = update;
    this.#timeout = timeout;
  }

  /**
   * @param {string} formula
   * @param {RollOptions} options
   * @returns {Promise<Rolled>}
   */
  async roll(formula, options) {
    let request;
    try {
      // The request is a deep copy, because the caller may change its data while the roll waits its turn.
      request = JSON.parse(JSON.stringify({ ...options, formula, id: options.id ?? randomHex() }));
    } catch {
      throw new RollbridgeError(
        "bad_request",
        "A roll's data must be plain numbers and text. Send only what the formula names.",
      );
    }
    if (typeof options !== "object" || "commit" in request || "nonce" in request || request.id === "") {
      throw new RollbridgeError(
        "bad_request",
        'Give options like {label: "Stealth"}, with no commit, nonce or empty id.',
      );
    }
    if ("witnessed" in request)
      throw new RollbridgeError("bad_request", "To ask for witnesses, join the table with {witness: true}.");
    const called = Date.now();
    return this.#queue.run(() =>
      this.#rollInTurn(request, () => Date.now() - Math.max(called, this.#lastProgress) >= this.#timeout),
    );
  }

  /**
   * Returns false for a roll on this seat that this browser did not request, and true for any other entry. If this tab
   * sent the request, it also adds the `echo` finding to the entry's check.
   * @param {Entry} entry
   */
  async wasRequestedHere(entry) {
    const { seq, id } = entry.record;
    if (!this.#stream.usesOwnSeed(entry.record)) return true;
    this.#lastProgress = Date.now();
    const request = this.#sent.get(id);
    if (request) {
      this.#sent.delete(id);
      withCheck(entry, this.#checkAgainstRequest(request, entry));
      return true;
    }
    const known = await this.#updateClaims(() => undefined).catch(() => undefined);
    if (!known) return false;
    return seq <= known.forgotten || known.claims.some((claim) => isRollOf(claim, entry));
  }

  /**
   * Whether this browser remembers asking for a roll.
   * @param {{record: LogRecord, intent?: LogRecord}} entry
   */
  async hasClaimFor(entry) {
    if (!this.#stream.usesOwnSeed(entry.record)) return false;
    const known = await this.#updateClaims(() => undefined).catch(() => undefined);
    return known?.claims.some((claim) => isRollOf(claim, entry)) ?? false;
  }

  /** Releases the claims that were made under a history that is gone. Their nonces are kept. */
  async resetAfterDivergence() {
    await this.#updateClaims(({ claims }) => ({
      claims: claims.map(({ seq, ...claim }) => ({ ...claim, after: -1, until: 0 })),
      forgotten: -1,
    }));
  }

  get #info() {
    return /** @type {TableInfo} */ (this.#stream.info);
  }

  /**
   * @param {RollOptions & {formula: string, id: string}} asked
   * @param {() => boolean} isTimedOut
   * @returns {Promise<Rolled>}
   */
  async #rollInTurn(asked, isTimedOut) {
    const { id } = asked;
    const { claim, isNew } = await this.#claim(id, isTimedOut);
    const request = { ...asked, commit: claim.commit, nonce: claim.nonce, witnessed: claim.witnessed };
    if (claim.hidden) request.visibility ??= "gm";
    if (isNew) this.#sent.set(id, request);
    if (isNew && claim.witnessed) this.#witness?.noteRequest(id);
    const progress = { mayHaveRolled: !isNew };
    let raw;
    try {
      raw = await this.#send(request, progress, isTimedOut);
    } catch (error) {
      const { code } = /** @type {RollbridgeError} */ (error);
      const refused = !progress.mayHaveRolled && code !== "commit_spent";
      if (!progress.mayHaveRolled) this.#sent.delete(id);
      this.#witness?.forgetRequest(id);
      await this.#updateClaim(id, () => ({ until: 0, ...(refused && { id: "" }) }));
      throw code === "commit_spent" ? await this.#commitSpentError(claim) : error;
    }

    const entry = await this.#stream.checkReply(raw);
    this.#witness?.forgetRequest(id);
    let repeat = false;
    await this.#updateClaim(id, ({ seq }) => ((repeat = seq !== undefined), { seq: entry.seq, until: 0 }));
    const rolled = withCheck({ ...entry, repeat }, this.#checkAgainstRequest(request, entry));
    if (rolled.check.status !== "failed") return rolled;
    throw new RollbridgeError(
      "check_failed",
      `Roll #${entry.seq} failed its check. ${rolled.check.problem} Tell the table.`,
      { entry: rolled },
    );
  }

  /**
   * Waits until the seat's commit is free, and claims it. If this id already has a claim, returns that one.
   * @param {string} id
   * @param {() => boolean} isTimedOut
   */
  async #claim(id, isTimedOut) {
    const stream = this.#stream;
    if (stream.state !== "live") stream.wake();
    for (let fetches = 0; ;) {
      if (stream.state === "live" && stream.needsCommit && !this.#info.ended) {
        if (fetches++) await sleep(backOff(fetches, 2000));
        await stream.fetchCommit();
      }
      // The host could invent every witness of a roll that lacks the roller's own lock, so only a ready device asks.
      const witnessed = stream.state === "live" && (await this.#witness?.untilReady(this.#timeout / 3));
      if (stream.isStopped) throw stream.error;
      if (stream.state === "live") {
        const { commit, head } = stream;
        const wanted = commit && { id, commit, after: head.seq, ...(witnessed && { witnessed }) };
        let isNew = false;
        const known = await this.#updateClaims((claims) => {
          const more = wanted && !this.#info.ended ? withClaim(claims, wanted) : undefined;
          isNew = Boolean(more);
          return more;
        });
        const claim = known?.claims.find((other) => other.id === id);
        if (claim) return { claim, isNew };
        if (this.#info.ended)
          throw new RollbridgeError("table_ended", "This table has ended, and takes no more rolls.");
        if (!commit && !stream.needsCommit && !stream.commit)
          throw new RollbridgeError("forbidden", "A spectator cannot roll. Ask the GM for a player's link.");
      }
      if (isTimedOut()) {
        const why =
          stream.error?.message ??
          (stream.needsCommit
            ? unreachable(this.#http.url).message
            : "Another tab is still waiting for this seat's last roll. Try again.");
        throw new RollbridgeError("unreachable", `Nothing was rolled. ${why}`);
      }
      await stream.changed.wait(100);
    }
  }

  /**
   * Sends the same request until it is answered or time runs out. One that needs a visibility becomes `gm`.
   * @param {RollRequest} request
   * @param {{mayHaveRolled: boolean}} progress
   *   Updated to say whether the service may have made the roll without answering.
   * @param {() => boolean} isTimedOut
   * @returns {Promise<RawEntry>}
   */
  async #send(request, progress, isTimedOut) {
    const timeout = Math.min(ATTEMPT_MS, this.#timeout / 3);
    for (let tries = 0; ; tries++) {
      try {
        const reply = await this.#http.callOnce("POST", `${this.#stream.path}/rolls`, { body: request, timeout });
        if (!Number.isInteger(reply?.record?.seq)) throw notRollbridge(this.#http.url);
        this.#lastProgress = Date.now();
        return reply;
      } catch (thrown) {
        const error = /** @type {RollbridgeError} */ (thrown);
        progress.mayHaveRolled ||= ["unreachable", "store_unavailable", "internal", "not_rollbridge"].includes(
          error.code,
        );
        if (error.code === "visibility_needed" && !request.visibility) {
          // The echo is checked against this same object.
          request.visibility = "gm";
          await this.#updateClaim(request.id, () => ({ hidden: true, until: Date.now() + LEASE_MS }));
          continue;
        }
        if (!isTransient(error) && error.code !== "not_rollbridge") throw error;
        const pause = Math.max(backOff(tries, 2000), 1000 * Math.min(error.retryAfter ?? 0, 5));
        if (isTimedOut() || this.#stream.isStopped) throw progress.mayHaveRolled ? timeoutError(request.id) : error;
        const renewLease = () => this.#updateClaim(request.id, () => ({ until: Date.now() + LEASE_MS }));
        await renewLease();
        await sleep(pause);
        if (!request.witnessed) continue;
        // If the first try was lost, this one makes the intent, which must find this device's lock waiting.
        await this.#witness?.untilReady(Math.min(timeout, RESEND_WAIT_MS));
        await renewLease();
      }
    }
  }

  /**
   * Builds the error for a commit that was already spent. It first waits for the stream to catch up, which shows the
   * cause and brings the next commit.
   * @param {Claim} claim
   */
  async #commitSpentError({ commit, after }) {
    await this.#stream.catchUp(() => this.#stream.commit !== commit);
    const why =
      this.#stream.reseeded > after
        ? "The service restarted, or changed its seeds,"
        : "This seat's seed was used by another roll";
    return new RollbridgeError("commit_spent", `${why} before this roll was made. Nothing was rolled; roll again.`);
  }

  /**
   * @param {RollRequest} request
   * @param {Entry} entry
   */
  #checkAgainstRequest(request, entry) {
    const { you, system } = this.#info;
    if (entry.check.newer) {
      // Only the seat and the commit can be compared, because every format keeps those in the same place.
      const isSame = entry.record.seat === you.seat && entry.record.commit === request.commit;
      return summarize({ ...entry.check, echo: isSame ? "unchecked" : "failed" });
    }
    if (!matchesRequest(request, entry, { ...you, system })) return summarize({ ...entry.check, echo: "failed" });
    return summarize({ ...entry.check, echo: entry.record.secrets && !entry.intent ? "unchecked" : "ok" });
  }

  /**
   * Updates a request's claim. A storage failure is ignored, because a roll that was made must still reach its caller.
   * @param {string} id
   * @param {(claim: Claim) => Partial<Claim>} changes
   */
  async #updateClaim(id, changes) {
    const amended = (/** @type {Claim} */ claim) => (claim.id === id ? { ...claim, ...changes(claim) } : claim);
    await this.#updateClaims((known) => ({ ...known, claims: known.claims.map(amended) })).catch(() => {});
  }

  /** @param {(claims: Claims) => Claims | undefined} change */
  #updateClaims(change) {
    const key = `rollbridge.rolls.${this.#stream.table}.${this.#info.you.seat}`;
    return this.#update(key, (/** @type {Claims | undefined} */ known) =>
      change(known ?? { claims: [], forgotten: -1 }),
    );
  }
}

/**
 * Returns the claims with a new one added, or undefined if the id already has one or the commit is spent or in use.
 * @param {Claims} known
 * @param {Omit<Claim, "nonce" | "until">} wanted
 * @returns {Claims | undefined}
 */
function withClaim({ claims, forgotten }, wanted) {
  const { id, commit } = wanted;
  const now = Date.now();
  const earlier = claims.filter((claim) => claim.commit === commit);
  // A lease that ends too far in the future was taken before the clock was put back, and is ignored.
  const isHeld = (/** @type {Claim} */ { seq, until }) => seq !== undefined || (now < until && until <= now + LEASE_MS);
  if (claims.some((claim) => claim.id === id) || earlier.some(isHeld)) return undefined;

  const all = claims.filter((claim) => claim.id || claim.commit !== commit);
  all.push({ ...wanted, nonce: earlier[0]?.nonce ?? randomHex(), until: now + LEASE_MS });
  const dropped = all.splice(0, all.length - MAX_CLAIMS);
  return { claims: all, forgotten: Math.max(forgotten, ...dropped.map((claim) => claim.seq ?? claim.after)) };
}

/**
 * @param {Claim} claim
 * @param {{record: LogRecord, intent?: LogRecord}} entry
 */
function isRollOf({ id, commit, nonce }, entry) {
  return id === entry.record.id && commit === entry.record.commit && mayHaveNonce(entry, nonce);
}

/** @param {string} id */
function timeoutError(id) {
  return new RollbridgeError(
    "timeout",
    "The service did not answer, so this roll may have been made. Look at the table before you roll again.",
    { id },
  );
}
