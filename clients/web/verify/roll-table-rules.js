/**
 * Checks roll tables, and the draws from them. The rules are those of the service's `verifier/roll_tables.py`, but for
 * what takes a dice engine: that the draws are the ones that the macro asks for, and that the rows' own rolls add up.
 */

import { DRAW_RULES, drawProblem, parseTableFormula, rollTableSeqs, rowsDrawn } from "../../js/draws.js";
import { foldCase, isMacroSystem } from "../../js/macro-systems.js";
import { ensure, quoted, VerificationError } from "./errors.js";

/** @import {LogRecord, Roll, RollTable} from "../../js/types.js" */

const NAME = /^[^[\]|{}\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]{1,100}$/u;
const MAX_ROWS = 2000;
const LARGEST = 1e9;

/**
 * Throws unless a `rolltable` record has a name, a formula and ranges that the format allows.
 * @param {LogRecord} record
 */
export function ensureRollTable({ name = "", rolltable }) {
  const invalid = "Its roll table is not valid";
  ensure(NAME.test(name) && !/^\p{White_Space}|\p{White_Space}$/u.test(name), `${invalid}: look at its name.`);
  if (!rolltable) return;
  const { formula, rows } = rolltable;
  const terms = parseTableFormula(formula);
  ensure(
    terms && terms.map(termText).join("").replace(/^\+/, "") === formula,
    `${invalid}: the formula ${quoted(formula)} is not in the form that the format requires.`,
  );
  ensure(rows.length > 0 && rows.length <= MAX_ROWS, `${invalid}: it has ${rows.length} rows.`);
  const bad = rows.findIndex(({ low, high }) => !(-LARGEST <= low && low <= high && high <= LARGEST));
  ensure(bad < 0, `${invalid}: look at the range of row ${bad + 1}.`);
}

/**
 * Writes a term of a roll table's formula in its stored form. Dice that are always 0 have none.
 * @param {import("../../js/draws.js").Term} term
 */
function termText({ sign, count, sides, kept, lowest, factor }) {
  const start = `${sign < 0 ? "-" : "+"}${count}`;
  if (sides === undefined) return start;
  const keep = kept < count ? `k${lowest ? "l" : "h"}${kept}` : "";
  return count && sides && kept && factor ? `${start}d${sides}${keep}${factor === 1 ? "" : `*${factor}`}` : "";
}

/**
 * Throws unless each row of a macro follows from its faces and from these tables.
 * @param {Roll} roll
 * @param {LogRecord[]} records The `rolltable` records that the roll names.
 * @param {LogRecord["visibility"]} visibility
 */
export function ensureDraws(roll, records, visibility) {
  if (roll.rules > DRAW_RULES)
    throw new VerificationError("newer", `It is a macro under rules ${roll.rules}, which this page does not know.`);
  const deck = visibility !== "public" && records.find(({ rolltable }) => rolltable?.deck);
  if (deck) ensure(false, `It draws from the deck ${quoted(deck.name)}, which only a public roll may.`);
  const problem = drawProblem(roll, new Map(records.map(({ name = "", rolltable }) => [name, rolltable])));
  ensure(!problem, problem ?? "");
}

/** Takes a log's records in order, and holds each draw to its roll tables as they stood when the dice were rolled. */
export class RollTableRules {
  /**
   * The records of each name, oldest first. One that was replaced is kept only if a hidden roll may have drawn from it.
   * @type {Map<string, LogRecord[]>}
   */
  #versions = new Map();
  /** @type {Map<string, Set<number>>} The rows that each deck has given since it was stated or reshuffled. */
  #drawn = new Map();
  #lastHidden = -1;

  /** @param {LogRecord} record */
  add(record) {
    const { kind, seq, of = seq, roll, sealed } = record;
    if (kind === "rolltable") this.#edit(record);
    if (kind === "reshuffle") this.#reshuffle(record);
    if (kind === "roll" && sealed) this.#lastHidden = seq;
    if (roll && isMacroSystem(roll.system)) this.#checkMacro(roll, of, kind === "roll" ? "public" : "gm");
  }

  /**
   * Returns the record of the roll table that stood under a name at `seq`, if any did.
   * @param {string} name
   * @param {number} seq
   */
  #standing(name, seq) {
    const versions = this.#versions.get(foldCase(name)) ?? [];
    let [start, end] = [0, versions.length];
    while (start < end) {
      const middle = (start + end) >> 1;
      if (versions[middle].seq < seq) start = middle + 1;
      else end = middle;
    }
    return versions[start - 1]?.rolltable && versions[start - 1];
  }

  /** @param {LogRecord} record */
  #edit(record) {
    const { name = "", seq, rolltable } = record;
    ensureRollTable(record);
    ensure(rolltable || this.#standing(name, seq), `It deletes the roll table ${quoted(name)}, which does not exist.`);
    const versions = this.#versions.get(foldCase(name)) ?? [];
    if ((versions.at(-1)?.seq ?? -1) > this.#lastHidden) versions.pop();
    versions.push(record);
    this.#versions.set(foldCase(name), versions);
    this.#drawn.delete(foldCase(name));
  }

  /** @param {LogRecord} record */
  #reshuffle({ name = "", seq }) {
    ensure(this.#standing(name, seq)?.rolltable?.deck, `It reshuffles ${quoted(name)}, which is not a deck.`);
    this.#drawn.delete(foldCase(name));
  }

  /**
   * @param {Roll} roll
   * @param {number} seq The seq of the record in which the dice were rolled.
   * @param {LogRecord["visibility"]} visibility
   */
  #checkMacro(roll, seq, visibility) {
    const notAsItStood = (/** @type {string} */ name) =>
      `It does not draw from the roll table ${quoted(name)} as that stood at the time.`;
    const records = [...rollTableSeqs(roll)].map(([name, stated]) => {
      const record = this.#standing(name, seq);
      ensure(record?.seq === stated && record.name === name, notAsItStood(name));
      return record;
    });
    ensureDraws(roll, records, visibility);
    for (const { table, missing } of roll.result.detail?.draws ?? [])
      ensure(!missing || !this.#standing(table, seq), notAsItStood(table));

    const rows = rowsDrawn(roll);
    for (const { name = "", rolltable } of records) {
      const before = [...(this.#drawn.get(foldCase(name)) ?? [])].sort((one, other) => one - other);
      ensure(
        roll.data?.[`drawn[${name}]`] === (before.length ? before.join() : undefined),
        `It misstates which rows of the deck ${quoted(name)} had been drawn already.`,
      );
      if (rolltable?.deck) this.#drawn.set(foldCase(name), new Set([...before, ...(rows.get(name) ?? [])]));
    }
  }
}
