/**
 * The kinds of record in format 1, and how to read the parts of a record that depend on its kind.
 *
 * `KINDS` is the only list of kinds and their fields in JavaScript. The `LogRecord` type is derived from it, and a test
 * holds it to the service's `ledger/records.py`.
 */

/** @import {Combatant, Contents, LogRecord, Opponent, Result, Role, Roll, RollTable} from "./types.js" */
/** @import {Shown, Values, Visibility, Witness} from "./types.js" */

/**
 * A field of a record. `accepts` says whether a value has the field's type. `type` is never set: it only carries that
 * type for the type checker.
 * @template T
 * @typedef {{accepts: (value: any) => boolean, optional?: boolean, type?: T}} Field
 */
/** @typedef {Record<string, Field<unknown>>} Fields */

/**
 * @template T
 * @param {Field<T>} field
 * @returns {Field<T>}
 */
function optional(field) {
  return { ...field, optional: true };
}

/**
 * @param {RegExp} pattern
 * @returns {Field<string>}
 */
function matching(pattern) {
  return { accepts: (value) => typeof value === "string" && pattern.test(value) };
}

/** @param {unknown} value */
function isObject(value) {
  return value instanceof Object && !Array.isArray(value);
}

/** @type {Field<string>} */
const text = { accepts: (value) => typeof value === "string" };
/** @type {Field<number>} */
const integer = { accepts: Number.isSafeInteger };
/** @type {Field<number>} */
const number = { accepts: Number.isFinite };
/** @type {Field<boolean>} It is left out when it is false. */
const flag = optional({ accepts: (value) => typeof value === "boolean" });
/** @type {Field<number[]>} */
const integers = { accepts: (value) => Array.isArray(value) && value.every(integer.accepts) };
/** @type {Field<string[]>} */
const texts = { accepts: (value) => Array.isArray(value) && value.every(text.accepts) };
const hex64 = matching(/^[0-9a-f]{64}$/);
const nonce = matching(/^[ -~]{0,128}$/);
const role = /** @type {Field<Role>} */ (matching(/^(gm|player|spectator)$/));
const visibility = /** @type {Field<Visibility>} */ (matching(/^(public|gm|blind)$/));
/** @type {Field<Record<string, string>>} */
const commitsBySeat = { accepts: (value) => isObject(value) && Object.values(value).every(hex64.accepts) };
/** @type {Field<Roll>} */
const roll = { accepts: isObject };
/** @type {Field<Result>} What a result holds is up to its game system, so only the service's verifier checks that. */
const result = { accepts: isObject };
/** @type {Field<{owner: string, values: Values, notes?: string}>} */
const sheet = { accepts: isObject };
/** @type {Field<RollTable>} */
const rolltable = { accepts: isObject };

/** @type {Fields} The fields of each of an intent's `witnesses`. */
export const WITNESS_FIELDS = { seat: text, name: text, lock: hex64 };
/** @type {Field<Witness[]>} */
const witnesses = {
  accepts: (value) => Array.isArray(value) && value.every((witness) => hasFields(witness, WITNESS_FIELDS)),
};

/** @type {Fields} The fields of a hidden roll's `shown`. */
export const SHOWN_FIELDS = { total: optional(number), outcome: optional(text) };
/** @type {Field<Shown>} */
const shown = { accepts: (value) => hasFields(value, SHOWN_FIELDS) };
const show = /** @type {Field<"total">} */ (matching(/^total$/));

/** @type {Fields} The fields of a call's `target`, if that is another roll. */
export const OPPONENT_FIELDS = { seat: optional(text), formula: optional(text), roll: optional(integer) };
/** @type {Field<number | string>} */
const target = { accepts: (value) => integer.accepts(value) || text.accepts(value) };
/** @type {Field<number | string | Opponent>} */
const targetOrOpponent = { accepts: (value) => target.accepts(value) || hasFields(value, OPPONENT_FIELDS) };

/** @type {Fields} The fields of each combatant in an `order`. */
export const COMBATANT_FIELDS = {
  id: text,
  name: text,
  score: number,
  roll: optional(integer),
  part: optional(integer),
  seat: optional(text),
  character: optional(text),
  hidden: flag,
  private: flag,
};
/** @type {Field<Combatant[]>} */
const order = { accepts: (value) => Array.isArray(value) && value.every((one) => hasFields(one, COMBATANT_FIELDS)) };

/** @type {Record<string, Fields>} The fields of sealed contents, by their `type`. */
export const CONTENTS_FIELDS = {
  sheet: { type: text, salt: hex64, name: text, sheet: optional(sheet), applies: optional(integer) },
  target: { type: text, salt: hex64, target },
  order: { type: text, salt: hex64, order },
};
const SEALED_TYPES = new Map([
  ["privatesheet", "sheet"],
  ["call", "target"],
  ["initiative", "order"],
]);
/** @type {Field<Contents>} `isContents` checks its fields. */
const contents = { accepts: isObject };

/** @type {Fields} The fields that every record has. */
export const ENVELOPE = {
  v: { accepts: (v) => v === 1 },
  table: text,
  seq: integer,
  prev: hex64,
  time: integer,
  kind: text,
  hash: hex64,
  sig: text,
};

/** The fields that each kind of record has besides the envelope. */
export const KINDS = {
  table: { name: text, system: text, key: hex64 },
  seat: { seat: text, name: text, role, next: optional(hex64) },
  intent: {
    seat: text,
    id: text,
    commit: hex64,
    nonce,
    visibility,
    purpose: optional(text),
    request: hex64,
    witnesses,
    call: optional(integer),
    show: optional(show),
  },
  roll: {
    seat: text,
    id: text,
    commit: hex64,
    nonce,
    next: hex64,
    visibility,
    purpose: optional(text),
    roll: optional(roll),
    sealed: optional(hex64),
    secrets: optional(texts),
    call: optional(integer),
    shown: optional(shown),
  },
  reveal: { seat: text, of: integer, roll },
  keep: { seat: text, of: integer, dice: integers, result },
  sheet: { seat: text, name: text, sheet: optional(sheet), applies: optional(integer) },
  privatesheet: { seat: text, sealed: hex64, replaces: optional(integer) },
  call: {
    seat: text,
    id: text,
    purpose: text,
    formula: text,
    system: text,
    seats: texts,
    target: optional(targetOrOpponent),
    sealed: optional(hex64),
    under: flag,
    blind: flag,
  },
  close: { seat: text, call: integer },
  unseal: { seat: text, opens: integer, contents, public: flag },
  initiative: { seat: text, id: text, order, round: integer, sealed: hex64, turn: optional(text) },
  turn: { seat: text, round: integer, turn: text },
  rolltable: { seat: text, name: text, rolltable: optional(rolltable) },
  reshuffle: { seat: text, name: text },
  reseed: { seats: commitsBySeat },
  relink: { seat: text, by: optional(text) },
  unseat: { seat: text, by: optional(text) },
  end: { by: optional(text) },
};

/** @type {Fields} The fields of the `roll` object inside a record. */
export const ROLL_FIELDS = {
  system: text,
  rules: integer,
  formula: text,
  seed: hex64,
  result,
  label: optional(text),
  character: optional(text),
  data: optional({ accepts: isObject }),
  overrides: optional({ accepts: Array.isArray }),
  private: optional({ accepts: (value) => isObject(value) && Object.values(value).every(integer.accepts) }),
  target: optional(integer),
};

/**
 * Whether a value is an object that has these fields, each with its type. It may have others too.
 * @param {any} value
 * @param {Fields} fields
 */
export function hasFields(value, fields) {
  return (
    isObject(value) &&
    Object.entries(fields).every(([name, field]) =>
      value[name] === undefined ? field.optional : field.accepts(value[name]),
    )
  );
}

/**
 * Whether this release knows the record's format and kind. A record that it cannot read is from a newer release.
 * @param {LogRecord} record
 */
export function isReadable({ v, kind }) {
  return v === 1 && typeof kind === "string" && Object.hasOwn(KINDS, kind);
}

/** @param {LogRecord} record */
export function isIntent(record) {
  return isReadable(record) && record.kind === "intent";
}

/**
 * Whether a record is passed on as an entry. An intent is not: its roll's entry carries it.
 * @param {LogRecord} record
 */
export function isDelivered(record) {
  return isReadable(record) && !isIntent(record);
}

/**
 * Whether a record spends its seat's seed. In every format, such a record has `seat`, `commit` and `next` at its top
 * level, so this is true of a record that cannot be read too.
 * @param {LogRecord} record
 */
export function spendsSeed({ seat, commit, next }) {
  return text.accepts(seat) && hex64.accepts(commit) && hex64.accepts(next);
}

/**
 * The commits that a record publishes, as pairs of a seat's id and its next commit.
 * @param {LogRecord} record
 * @returns {[string, string][]}
 */
export function commitsIn(record) {
  const { seat, next, seats } = record;
  if (!isReadable(record) && !spendsSeed(record)) return [];
  if (isReadable(record) && record.kind === "reseed") return Object.entries(seats ?? {});
  return seat && next ? [[seat, next]] : [];
}

/**
 * The seq of the roll that a reveal or a keep follows up, or undefined for any other record.
 * @param {LogRecord} record
 */
export function followsUp(record) {
  return isFollowUp(record) ? record.of : undefined;
}

/**
 * Whether a record is a reveal or a keep.
 * @param {LogRecord} record
 */
export function isFollowUp({ kind }) {
  return kind === "reveal" || kind === "keep";
}

/**
 * The roll that a record stands for, unchecked. It is undefined if the record has none, or if the roll is hidden.
 * @param {LogRecord} record
 * @param {object} [related]
 * @param {Roll} [related.unsealed] A hidden roll, which the service sends beside its record to seats that may see it.
 * @param {LogRecord} [related.original] The record that this one follows up. A keep has only the final result.
 * @returns {Roll | undefined}
 */
export function rollIn(record, { unsealed, original } = {}) {
  switch (record.kind) {
    case "roll":
      return record.visibility === "public" ? record.roll : unsealed;
    case "reveal":
      return record.roll;
    case "keep":
      return original?.roll && { ...original.roll, result: /** @type {Result} */ (record.result) };
  }
}

/**
 * What a hidden roll with this result shows, if it asks to show its total.
 * @param {Result} result
 * @returns {Shown}
 */
export function shownOf({ total, outcome }) {
  if (outcome !== undefined) return { outcome };
  return total === undefined ? {} : { total };
}

/**
 * The `type` of the contents that a record of this kind seals, if it can seal any.
 * @param {Pick<LogRecord, "kind">} record
 */
export function sealedTypeOf({ kind }) {
  return SEALED_TYPES.get(kind);
}

/**
 * Whether a value has the fields of one type of sealed contents.
 * @param {any} value
 * @returns {value is Contents}
 */
export function isContents(value) {
  const type = value?.type;
  return text.accepts(type) && Object.hasOwn(CONTENTS_FIELDS, type) && hasFields(value, CONTENTS_FIELDS[type]);
}

/**
 * What everyone sees of a fight's order: no hidden combatant, and no name of a private sheet.
 * @param {Combatant[]} whole
 * @returns {Combatant[]}
 */
export function publicOrder(whole) {
  return whole
    .filter(({ hidden }) => !hidden)
    .map((combatant) => {
      const { character, private: isPrivate, ...rest } = combatant;
      return isPrivate ? rest : combatant;
    });
}
