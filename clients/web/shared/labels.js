/** The names that the pages show for values of the protocol. */

/** @type {Record<string, string>} */
export const ROLES = { gm: "GM", player: "Player", spectator: "Spectator" };

/** @type {Record<string, string>} */
const VALUE_GROUPS = { vice: "Vice", relationship: "relationship", taint: "taint" };

/**
 * Whether a system is a game, whose formulas have their own difficulty, and not a dice notation.
 * @param {string} system
 */
export function isGame(system) {
  return system === "middens" || system === "viscounts";
}

/**
 * Returns the name of a sheet's value as a player knows it: "Gambling (Vice)" for the key "vice.Gambling".
 * @param {string} key
 */
export function valueLabel(key) {
  const [, group, name] = /^([a-z]+)\.(.+)$/s.exec(key) ?? [];
  return Object.hasOwn(VALUE_GROUPS, group) ? `${name} (${VALUE_GROUPS[group]})` : key;
}

/**
 * Returns a message of the service with the values that it quotes named as a player knows them.
 * @param {string} message
 */
export function withValueLabels(message) {
  return message.replace(/"([a-z]+\.[^"]+)"/g, (quoted, key) => (valueLabel(key) === key ? quoted : valueLabel(key)));
}
