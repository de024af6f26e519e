/** Reads a change to one of a sheet's values, as a person types it. */

const MAX_LENGTH = 250;
const CHANGE = /^([\p{L}_](?:.*?[^\s=+-])??)\s*(?:([+-])=?|=\s*([+-]?))\s*(\d{1,15}(?:\.\d+)?)$/u;

/**
 * Reads "hp -7", "hp +3" or "hp =12". It gives undefined for any other text.
 * @param {string} text
 * @returns {{value: string, by?: number, to?: number} | undefined}
 */
export function parseValueChange(text) {
  const match = text.length <= MAX_LENGTH && CHANGE.exec(text.trim().replace(/[−–]/g, "-"));
  if (!match) return undefined;
  const [, value, step, sign, digits] = match;
  const number = Number((step ?? sign) + digits) || 0;
  return step ? { value, by: number } : { value, to: number };
}
