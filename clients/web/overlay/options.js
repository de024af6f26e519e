/** The options in an overlay's address. */

export const MAX_ROLLS = 20;
const MAX_FADE_SECONDS = 24 * 3600;

const options = new URLSearchParams(location.search);

/** The most rolls to show for each table. */
export const rolls = Math.min(MAX_ROLLS, Math.max(1, Math.floor(Number(options.get("rolls"))) || 4));
/** Seconds until a roll disappears, or 0 for never. */
export const fade = Math.min(MAX_FADE_SECONDS, Math.max(0, Number(options.get("fade")) || 0));
export const hasInitiative = !["0", "false", "no", "off", null].includes(options.get("initiative"));
