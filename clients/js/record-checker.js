/**
 * Checks a table's records, one after another.
 *
 * Nothing that the host sends is trusted to have the right shape, so a check that throws counts as failed.
 */

import { CommitTracker } from "./commit-tracker.js";
import { canonical, commitOf, digest, facesOf, hashOf, signatureVerifier } from "./crypto.js";
import { isFollowUp, isReadable, rollIn, shownOf, spendsSeed } from "./records.js";
import { SealChecker } from "./seal-checker.js";
import { UNCHECKED_WITNESSING } from "./witnesses.js";

/** @import {Check, Entry, Finding, Findings, FollowUps, Head, LogRecord, Part, RawEntry, Roll} from "./types.js" */
/**
 * Fetches the records of a roll's receipt, or gives undefined if they are not available.
 * @typedef {(seq: number) => Promise<LogRecord[] | undefined>} FetchReceipt
 */

/** @type {Record<Part, string>} */
export const PROBLEMS = {
  hash: "The record was changed after it was written.",
  signature: "The record is not signed by this table.",
  chain: "The record does not follow the one before it.",
  published: "The seed is not the one that was promised to this seat.",
  seal: "This is not the roll that was sealed.",
  commit: "The seed does not match its commit.",
  faces: "The dice do not follow from the seed.",
  draws: "A drawn row does not follow from the dice and its roll table.",
  witnesses: "The record is not the roll that its witnesses were asked about, or their part in it was changed.",
  shown: "What the table was shown is not what the roll came to.",
  contents: "This is not the sheet, the target or the order that was sealed.",
  echo: "The record is not the roll that you asked for.",
};

/** @type {Findings} */
const UNCHECKED_ROLL = { published: "unchecked", commit: "unchecked", faces: "unchecked" };

/**
 * @param {() => boolean | Promise<boolean>} test
 * @returns {Promise<Finding>}
 */
export async function runCheck(test) {
  try {
    return (await test()) ? "ok" : "failed";
  } catch {
    return "failed";
  }
}

/**
 * Adds an overall status to the findings of the single checks.
 * @param {Omit<Check, "status">} findings
 * @returns {Check}
 */
export function summarize(findings) {
  const parts = /** @type {Part[]} */ (Object.keys(PROBLEMS));
  const failed = parts.find((part) => findings[part] === "failed");
  if (failed) return { ...findings, status: "failed", problem: PROBLEMS[failed] };
  if (findings.serverSeeded) return { ...findings, status: "server-seeded" };
  if (findings.seal === "unchecked" && !findings.faces) return { ...findings, status: "sealed" };
  const partial = findings.newer || parts.some((part) => part !== "chain" && findings[part] === "unchecked");
  return { ...findings, status: partial ? "partial" : "verified" };
}

/**
 * Gives an entry a new check. A roll that failed loses its grade, which would vouch for it.
 * @template {Entry} E
 * @param {E} entry
 * @param {Check} check
 */
export function withCheck(entry, check) {
  entry.check = check;
  if (entry.witnessing && check.status === "failed") entry.witnessing = UNCHECKED_WITNESSING;
  return entry;
}

/**
 * Whether a value has the shape of a roll, so that a display can use it without throwing.
 * @param {any} roll
 * @returns {roll is Roll}
 */
export function isWellFormedRoll(roll) {
  const { dice, total, outcome, reason, detail, effects } = roll?.result ?? {};
  if (typeof roll?.formula !== "string" || !Array.isArray(dice)) return false;
  if (!dice.every((die) => Number.isInteger(die?.sides) && Number.isInteger(die.face))) return false;
  const lists = [roll.overrides, detail?.fate, detail?.coins, ...dice.map((die) => die.marks)].map(
    (list) => list ?? [],
  );
  const leaves = [
    [total, outcome, reason, roll.label, roll.character],
    Object.values(roll.data ?? {}),
    Object.values(effects ?? {}),
    ...dice.map((die) => [die.term, die.value]),
    ...lists,
  ];
  return lists.every(Array.isArray) && leaves.flat().every((leaf) => typeof leaf !== "object");
}

/**
 * Checks each record against the commits and rolls of the records before it. When it has not seen the earlier record
 * that a check needs, it fetches a receipt.
 */
export class RecordChecker {
  /** @type {Head | undefined} */
  last;
  commits = new CommitTracker();
  /** @type {Map<number | undefined, {record: LogRecord, published: Finding}>} Rolls that await a reveal or a keep. */
  #openRolls = new Map();
  #table;
  #isSigned;
  #names;
  #fetchReceipt;
  #maxOpenRolls;
  #intents;
  #draws;
  #seals;
  /** @type {Map<number, LogRecord[] | undefined>} The receipts that were fetched for the record being checked. */
  #receipts = new Map();

  /**
   * @param {object} options
   * @param {string} options.table The table's id.
   * @param {unknown} options.key The table's public key.
   * @param {Map<string | undefined, string>} options.names Each seat's name by its id. The checker adds those it finds.
   * @param {FetchReceipt} options.fetchReceipt
   * @param {number} [options.maxOpenRolls] How many rolls to remember while they await a reveal or a keep.
   * @param {import("./intent-checker.js").IntentChecker} [options.intents]
   *   Checks witnesses, and grades each roll. The verifier has stricter rules of its own, and leaves it out.
   * @param {import("./draw-checker.js").DrawChecker} [options.draws] Proves draws. The verifier leaves it out too.
   * @param {import("./draw-checker.js").FetchRecord} [options.fetchRecord] Fetches the record that an `unseal` opens.
   */
  constructor({ table, key, names, fetchReceipt, maxOpenRolls = 5000, intents, draws, fetchRecord }) {
    const isSigned = async (/** @type {LogRecord} */ record) => isAuthentic(await this.authenticate(record));
    this.#seals = new SealChecker(maxOpenRolls, isSigned, fetchRecord);
    this.#draws = draws;
    this.#intents = intents;
    this.#table = table;
    this.#isSigned = signatureVerifier(key);
    this.#names = names;
    this.#fetchReceipt = fetchReceipt;
    this.#maxOpenRolls = maxOpenRolls;
  }

  /**
   * Checks a record's hash and signature. These need no other record, so many calls may run at once.
   * @param {LogRecord} record
   * @returns {Promise<Findings>}
   */
  async authenticate(record) {
    const isSigned = await this.#isSigned;
    const [hash, signed] = await Promise.all([
      runCheck(async () => (await hashOf(record)) === record.hash),
      isSigned ? runCheck(() => isSigned(record)) : /** @type {const} */ ("unchecked"),
    ]);
    return { hash, signature: record.table === this.#table ? signed : "failed" };
  }

  /**
   * Check the next record. Calls must not overlap.
   * @param {RawEntry} raw
   * @param {Promise<Findings>} [authentic] The result of `authenticate`, if the caller has already started it.
   * @returns {Promise<Entry>}
   */
  async check(raw, authentic = this.authenticate(raw.record)) {
    const { record, text } = raw;
    const { seq, seat } = record;
    const envelope = { ...(await authentic), chain: this.#checkChain(record), serverSeeded: false };
    this.#receipts.clear();
    const contents = isReadable(record) ? await this.#checkContents(raw) : uncheckedContents(record);
    const { roll, findings } = contents;
    const { findings: ofWitnesses, ...graded } = (await this.#intents?.check(this, raw, envelope, contents)) ?? {};
    const ofDraws = await this.#draws?.check(this, record, envelope, contents);
    const { findings: ofSeal, ...opened } = await this.#seals.check(raw, isAuthentic(envelope));
    // Only a record that the table signed may make the checker forget a commit.
    if (isReadable(record) || isAuthentic(await authentic)) this.commits.update(record);

    const visible = isWellFormedRoll(roll) && { roll, total: roll.result.total, outcome: roll.result.outcome };
    const who = seat === undefined ? undefined : this.#nameOf(seat);
    const rolledBy = contents.rolled?.seat;
    const about = {
      ...(typeof rolledBy === "string" && { roller: { seat: rolledBy, name: this.#nameOf(rolledBy) } }),
      ...(raw.follow_ups && { followUps: followUpsIn(raw.follow_ups) }),
    };
    const check = summarize({ ...envelope, ...findings, ...ofWitnesses, ...ofDraws, ...ofSeal });
    return withCheck({ record, seq, who, text, ...about, ...visible, ...opened, ...graded, live: false, check }, check);
  }

  /** @param {string} seat */
  #nameOf(seat) {
    return this.#names.get(seat) ?? "A former seat";
  }

  /**
   * Find the roll in a record of a known kind, if it has one, and check it.
   * @param {RawEntry} raw
   * @returns {Promise<{roll?: Roll, rolled?: LogRecord, findings?: object}>}
   *   `rolled` is the record in which the dice were rolled.
   */
  async #checkContents({ record, roll: unsealed }) {
    this.#noteName(record);
    if (isFollowUp(record)) {
      const original = await this.#findOriginal(record);
      const roll = rollIn(record, { original: original?.record });
      return { roll, rolled: original?.record, findings: await checkFollowUp(record, original, roll) };
    }
    if (record.kind !== "roll") return {};
    const roll = rollIn(record, { unsealed });
    const published = await this.#checkPublished(record);
    if (record.visibility !== "public" || roll?.result?.outcome === "pending")
      this.#rememberOpenRoll(record, published);
    return { roll, rolled: record, findings: { published, ...(await checkRoll(record, roll)) } };
  }

  /** @param {LogRecord} record */
  #noteName(record) {
    if (isReadable(record) && record.kind === "seat") this.#names.set(record.seat, String(record.name));
  }

  /**
   * @param {LogRecord} record
   * @returns {Finding}
   */
  #checkChain({ seq, prev, hash }) {
    const last = seq === 0 ? { seq: -1, hash: "0".repeat(64) } : this.last;
    this.last = { seq, hash };
    if (last?.seq === seq - 1) return last.hash === prev ? "ok" : "failed";
    this.commits.reset();
    return "unchecked";
  }

  /**
   * @param {LogRecord} record
   * @param {Finding} published
   */
  #rememberOpenRoll(record, published) {
    this.#openRolls.set(record.seq, { record, published });
    if (this.#openRolls.size > this.#maxOpenRolls) this.#openRolls.delete(this.#openRolls.keys().next().value);
  }

  /**
   * Whether a roll used the commit that its seat had been promised.
   * @param {LogRecord} roll
   * @returns {Promise<Finding>}
   */
  async #checkPublished(roll) {
    const promised = this.commits.get(roll.seat);
    if (promised) return promised === roll.commit ? "ok" : "failed";
    if (this.commits.isForgotten(roll.seat)) return "unchecked";
    const receipt = await this.receipt(roll.seq);
    return receipt ? publishedIn(receipt, roll) : "unchecked";
  }

  /**
   * Finds the roll that a reveal or a keep follows up. It gives undefined if that roll cannot be fetched or read. If
   * the host's receipt lacks the roll, `record` is empty, and so the checks fail.
   * @param {LogRecord} followUp
   */
  async #findOriginal({ of }) {
    const held = this.#openRolls.get(of);
    if (this.#openRolls.delete(of)) return held;
    const receipt = await this.receipt(Number(of));
    if (!receipt || receipt.some((record) => record.seq === of && !isReadable(record))) return undefined;
    const record = receipt.find(({ seq, kind }) => seq === of && kind === "roll") ?? /** @type {LogRecord} */ ({});
    return { record, published: publishedIn(receipt, record) };
  }

  /**
   * Fetches a roll's receipt, and leaves out any record whose hash or signature is wrong.
   * @param {number} seq
   */
  async receipt(seq) {
    if (!this.#receipts.has(seq)) this.#receipts.set(seq, await this.#fetchReceipt(seq));
    const records = this.#receipts.get(seq);
    if (!records) return undefined;
    const findings = await Promise.all(records.map((record) => this.authenticate(record)));
    const authentic = records.filter((_, index) => isAuthentic(findings[index]));
    for (const record of authentic) this.#noteName(record);
    return authentic;
  }
}

/**
 * Keeps only the seqs from what the service says has become of a roll.
 * @param {FollowUps} said
 * @returns {FollowUps}
 */
function followUpsIn(said) {
  return Object.fromEntries(Object.entries(said).filter(([, seq]) => Number.isSafeInteger(seq)));
}

/** @param {Findings} findings The result of `authenticate`. */
export function isAuthentic({ hash, signature }) {
  return hash !== "failed" && signature !== "failed";
}

/**
 * Gives the findings for a record from a newer release: its contents are unchecked, which is not a failure.
 * @param {LogRecord} record
 * @returns {{roll?: Roll, rolled?: LogRecord, findings: object}}
 */
function uncheckedContents(record) {
  return { findings: { newer: true, ...(spendsSeed(record) && UNCHECKED_ROLL) } };
}

/**
 * Whether a receipt shows that the roll's commit was published for its seat before the roll.
 * @param {LogRecord[]} receipt
 * @param {LogRecord} roll
 * @returns {Finding}
 */
function publishedIn(receipt, { seq, seat, commit }) {
  const commits = new CommitTracker();
  for (const record of receipt) if (record.seq < seq) commits.update(record);
  if (commits.isForgotten(seat)) return "unchecked";
  return commit && commits.get(seat) === commit ? "ok" : "failed";
}

/**
 * Checks a roll against its record. `roll` is undefined for a hidden roll that this seat may not see.
 * @param {LogRecord} record
 * @param {any} roll
 */
async function checkRoll({ visibility, sealed, commit, nonce, shown }, roll) {
  /** @type {Findings & {serverSeeded: boolean}} */
  const findings = { serverSeeded: !nonce };
  if (visibility !== "public") {
    if (!roll) return { ...findings, seal: "unchecked", ...(shown !== undefined && { shown: "unchecked" }) };
    findings.seal = await runCheck(async () => (await digest(roll)) === sealed);
  }
  if (shown !== undefined)
    findings.shown = await runCheck(
      () => visibility !== "public" && canonical(shown) === canonical(shownOf(roll.result)),
    );
  findings.commit = await runCheck(async () => (await commitOf(roll.seed)) === commit);
  findings.faces = await runCheck(async () => {
    if (!isWellFormedRoll(roll) || typeof nonce !== "string") return false;
    const { dice } = roll.result;
    const faces = await facesOf(
      roll.seed,
      nonce,
      dice.map((die) => die.sides),
    );
    return dice.every((die, index) => die.face === faces[index]);
  });
  return findings;
}

/**
 * Checks a reveal or a keep against the roll that it follows up.
 * @param {LogRecord} followUp
 * @param {{record: LogRecord, published: Finding} | undefined} original
 * @param {any} roll
 */
async function checkFollowUp({ kind }, original, roll) {
  if (!original) return { ...UNCHECKED_ROLL, ...(kind === "reveal" && { seal: "unchecked" }) };
  const { record, published } = original;
  const findings = await checkRoll({ ...record, visibility: kind === "keep" ? "public" : "gm" }, roll ?? {});
  if (kind === "keep" && findings.faces === "ok") {
    const sidesOf = (/** @type {any} */ { result }) => result.dice.map((/** @type {any} */ die) => die.sides).join();
    findings.faces = await runCheck(() => sidesOf(roll) === sidesOf(record.roll));
  }
  return { ...findings, published };
}
