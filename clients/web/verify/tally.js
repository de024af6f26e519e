/** Counts what the records of a file hold, as they pass their checks. */

import { rowsDrawn } from "../../js/draws.js";
import { gradeOf } from "../../js/witnesses.js";

/** @import {Grade, LogRecord} from "../../js/types.js" */
/** @typedef {{seat: string, name: string} & Record<Grade, number>} SeatGrades A seat's rolls of each grade. */
/**
 * Says that a seat's link was replaced at `seq`. `by` and `by_name` are absent if the host did it.
 * @typedef {{seq: number, seat: string, name: string, by?: string, by_name?: string}} RelinkNote
 */

export class Tally {
  /** Rolls that are not counted as `witnessed`, `partlyWitnessed` or `serverSeeded` are not witnessed. */
  counts = {
    records: 0,
    rolls: 0,
    sealed: 0,
    revealed: 0,
    void: 0,
    pending: 0,
    serverSeeded: 0,
    reseeds: 0,
    witnessed: 0,
    partlyWitnessed: 0,
    draws: 0,
    shown: 0,
    sealedSheetRolls: 0,
    calls: 0,
    sealedTargets: 0,
    openedTargets: 0,
  };
  /** @type {SeatGrades[]} Every GM and player, in the order that they were seated. */
  seats = [];
  /** @type {RelinkNote[]} */
  relinks = [];
  /** @type {Map<string | undefined, string>} Each seat's name, by its id. */
  names = new Map();
  /** @type {Map<string | undefined, SeatGrades>} */
  #seatsById = new Map();
  /** @type {Set<number | undefined>} The sealed rolls that show a total. */
  #shown = new Set();

  /**
   * Counts a record in everything but `counts.records`, since a receipt has records that are not about its roll, and
   * `counts.sealedSheetRolls`, which the rules of private sheets work out.
   * @param {LogRecord} record
   * @param {LogRecord} [intent] The intent that the record completes.
   */
  add(record, intent) {
    const { counts } = this;
    const { kind, roll } = record;
    if (kind === "seat") this.#addSeat(record);
    if (kind === "roll") this.#addRoll(record, gradeOf(record, intent));
    if (kind === "relink") this.#addRelink(record);
    if (kind === "reveal") [counts.sealed, counts.revealed] = [counts.sealed - 1, counts.revealed + 1];
    if (record.shown) this.#shown.add(record.seq);
    if (kind === "reveal") this.#shown.delete(record.of);
    counts.shown = this.#shown.size;
    if (kind === "call") counts.calls++;
    if (kind === "call" && record.sealed) counts.sealedTargets++;
    if (record.contents?.type === "target")
      [counts.sealedTargets, counts.openedTargets] = [counts.sealedTargets - 1, counts.openedTargets + 1];
    if (kind === "keep") counts.pending--;
    if (kind === "reseed") counts.reseeds++;
    if ([...rowsDrawn(roll).values()].some((rows) => rows.length)) counts.draws++;
    if (roll?.result.outcome === "pending") counts.pending++;
    if (roll?.result.outcome === "void") counts.void++;
  }

  /** @param {LogRecord} record */
  #addSeat({ seat = "", name = "", role }) {
    if (role === "spectator") return;
    const grades = { seat, name, witnessed: 0, partly_witnessed: 0, not_witnessed: 0, server_seeded: 0 };
    this.seats.push(grades);
    this.#seatsById.set(seat, grades);
  }

  /**
   * @param {LogRecord} record
   * @param {Grade} grade
   */
  #addRoll({ seat, sealed }, grade) {
    const { counts } = this;
    counts.rolls++;
    if (sealed) counts.sealed++;
    if (grade === "witnessed") counts.witnessed++;
    if (grade === "partly_witnessed") counts.partlyWitnessed++;
    if (grade === "server_seeded") counts.serverSeeded++;
    /** @type {SeatGrades} */ (this.#seatsById.get(seat))[grade]++;
  }

  /** @param {LogRecord} record */
  #addRelink({ seq, seat = "", by }) {
    const name = this.names.get(seat) ?? "";
    this.relinks.push({ seq, seat, name, ...(by !== undefined && { by, by_name: this.names.get(by) }) });
  }
}

/**
 * The number of rolls that have none of the other three grades.
 * @param {Tally["counts"]} counts
 */
export function countNotWitnessed({ rolls, witnessed, partlyWitnessed, serverSeeded }) {
  return rolls - witnessed - partlyWitnessed - serverSeeded;
}
