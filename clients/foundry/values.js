/** Picks the values that a text names out of actors' roll data, which is too large and private to send whole. */

/** @typedef {{name?: string, values: object}} Owner An actor's name and roll data. */
/** @typedef {number | string | boolean} Value */

// This matches Foundry's `@a.b-c` and Roll20's `@{selected|dex}`.
const NAME = /@([\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*)|@\{([^{}]+)\}/gu;

/**
 * Return the values that a text names, by dotted name. If a value is itself a formula, its names are included too.
 * @param {string} text
 * @param {{actor?: Owner, target?: Owner, given?: object}} sources
 *   `given` has the caller's own values. They override the actors', and are not returned.
 */
export function namedValues(text, { actor, target, given = {} }) {
  /** @type {Map<string, Value>} */
  const found = new Map();
  const texts = new Set([text]);
  for (const one of texts) {
    for (const [, dotted, braced] of one.matchAll(NAME)) {
      const names = dotted === undefined ? undefined : readingsOf(dotted);
      for (const name of names ?? [braced.trim().replace(/^selected\|/i, "")]) {
        const own = valueAt(given, name);
        const value = own ?? (names ? foundryValue : roll20Value)(name, actor, target);
        if (own === undefined && value !== undefined) found.set(name, value);
        if (typeof value === "string") texts.add(value);
      }
    }
  }
  return Object.fromEntries(found);
}

/**
 * Whether a text calls an ability, or names a Roll20 attribute of the roller's that is not among these values.
 * @param {string} text
 * @param {object} values
 */
export function lacksRoll20Names(text, values) {
  const names = text.matchAll(/([@%])\{(?:selected\|)?([^{}|]+(?:\|max)?)\}/gi);
  return [...names].some(([, sign, name]) => sign === "%" || valueAt(values, name.trim()) === undefined);
}

/**
 * Whether a text has a name such as `@dex` that is not among these values.
 * @param {string} text
 * @param {object} values
 */
export function lacksFoundryNames(text, values) {
  const lacks = (/** @type {string} */ name) => valueAt(values, name) === undefined;
  return [...text.matchAll(NAME)].some(([, dotted]) => dotted !== undefined && readingsOf(dotted).every(lacks));
}

/**
 * A hyphen may be part of a name or a minus sign. Every possible name is sent, and the service uses the longest.
 * @param {string} dotted
 */
function readingsOf(dotted) {
  return dotted.split("-").map((_, index, parts) => parts.slice(0, index + 1).join("-"));
}

/**
 * @param {string} name
 * @param {Owner} [actor]
 * @param {Owner} [target]
 */
function foundryValue(name, actor, target) {
  return valueAt(actor?.values, name) ?? valueAt({ target: target?.values }, name);
}

/**
 * Find a value by a name such as `dex`, `attributes.hp|max`, `target|ac` or `target|Foe|ac`.
 * @param {string} name
 * @param {Owner} [actor]
 * @param {Owner} [target]
 */
function roll20Value(name, actor, target) {
  const [, ofTarget, path, max] = /^(target\|(?:[^|]*\|(?!max$))?)?(.*?)(\|max)?$/is.exec(name) ?? [];
  const owner = ofTarget ? target : actor;
  const at = (/** @type {string} */ key) => valueAt(owner?.values, key) ?? valueAt(owner?.values, key.toLowerCase());
  if (max) return at(path + max) ?? at(`${path}.max`);
  return at(path) ?? at(`${path}.value`) ?? (/^(character|token)_name$/i.test(path) ? owner?.name : undefined);
}

/**
 * @param {any} values
 * @param {string} name
 * @returns {Value | undefined}
 */
function valueAt(values, name) {
  const value = values?.[name] ?? name.split(".").reduce((inner, key) => inner?.[key], values);
  if (["number", "string", "boolean"].includes(typeof value)) return value;
  // Game systems store some values, such as a proficiency, as objects whose `toString` gives a formula.
  const hasOwnToString = typeof value === "object" && value?.toString && value.toString !== Object.prototype.toString;
  return hasOwnToString && !Array.isArray(value) ? String(value) : undefined;
}
