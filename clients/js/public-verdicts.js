/** Works out what everyone may know of a call's answers, since a GM's own status of it holds more. */

/** @import {CalledSeat, CallStatus, Entry} from "./types.js" */
/** @import {Table} from "./table.js" */
/**
 * The entries that a client has loaded. A roll that is not among them counts as hidden.
 * @typedef {object} Loaded
 * @property {(seq: number) => Entry | null | undefined} entry
 * @property {(seq: number) => Entry | undefined} [followUp] Gives a roll's follow-up, if it came after its entry did.
 */

/**
 * Whether a game gave this outcome against its default test, which is not the one that a sealed call is judged by.
 * @param {string | null | undefined} outcome
 */
export function isTestOutcome(outcome) {
  return ["success", "tainted", "failure"].includes(outcome ?? "");
}

/** @param {Pick<CallStatus, "record" | "unsealed">} status */
export function isSealed({ record, unsealed }) {
  return Boolean(record.sealed) && unsealed === undefined;
}

/**
 * Lists the rolls whose entries `publicSeats` reads.
 * @param {CallStatus} status
 * @param {CalledSeat[]} [seats]
 */
export function rollsOf(status, seats = status.seats) {
  return [...new Set([...seats.map(({ roll }) => roll), opposedRoll(status)].flatMap((seq) => seq ?? []))];
}

/**
 * Gives a call's seats, with only what every seat may know of each answer.
 * @param {CallStatus} status
 * @param {Loaded} loaded
 * @param {CalledSeat[]} [seats]
 * @returns {CalledSeat[]}
 */
export function publicSeats(status, loaded, seats = status.seats) {
  const isOpposed = typeof status.target === "object";
  const isTargetKnown = !isSealed(status) && (!isOpposed || isOpen(opposedRoll(status), loaded));
  return seats.map(({ total, outcome, changed, verdict, ...asked }) => {
    if (isOpen(asked.roll, loaded))
      return { ...asked, total, outcome, changed, verdict: isTargetKnown ? verdict : undefined };
    const entry = asked.roll === undefined ? undefined : loaded.entry(asked.roll);
    const { shown } = entry?.record ?? {};
    // A Middens verdict depends on the Inspirations in the hidden formula too.
    const followsFromShown = shown?.total !== undefined && !isOpposed && entry?.roll?.system !== "middens";
    const known = isTargetKnown && followsFromShown ? verdict : undefined;
    return { ...asked, ...shown, changed: false, verdict: known, hostsWord: Boolean(shown) };
  });
}

/**
 * Gives these seats of a call, each with its verdict only if every seat may know it. It reads the entries itself.
 * @param {Table} table
 * @param {CallStatus} status
 * @param {CalledSeat[]} seats
 */
export async function withPublicVerdicts(table, status, seats) {
  const judged = isSealed(status) ? [] : seats.filter(({ verdict }) => verdict);
  /** @type {Map<number, Entry>} */
  const entries = new Map();
  for (const seq of judged.length ? rollsOf(status, judged) : []) entries.set(seq, await table.entry(seq));
  const known = publicSeats(status, { entry: (seq) => entries.get(seq) }, seats);
  return seats.map((seat, index) => ({ ...seat, verdict: known[index].verdict }));
}

/**
 * Gives the number of the roll to beat, if the call has one and it has been made.
 * @param {CallStatus} status
 */
function opposedRoll({ target, seats }) {
  return typeof target === "object" ? (target.roll ?? seats.find(({ seat }) => seat === target.seat)?.roll) : undefined;
}

/**
 * Whether everyone may see the roll at `seq`.
 * @param {number | undefined} seq
 * @param {Loaded} loaded
 */
function isOpen(seq, loaded) {
  if (seq === undefined) return false;
  const entry = loaded.entry(seq);
  return entry?.record.visibility === "public" || Boolean(loaded.followUp?.(seq) ?? entry?.followUps?.reveal);
}
