/** The choice of who sees a roll. */

import { setOptions } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";

/** The visibilities, from the least hidden to the most. */
export const VISIBILITIES = [
  { value: "public", text: "Everyone", verb: "Roll" },
  { value: "gm", text: "GM and me", verb: "Roll hidden" },
  { value: "blind", text: "GM only", verb: "Roll blind" },
];

// A line may start with a command, and with a repeat such as `6x` on either side of it.
const LINE = /^\s*(?:\d+[x×]\s+)?(?:\/([a-z]+)\s*)?(?:\d+[x×]\s+)?(.*)/is;
const GM_COMMAND = /^(gr|gmr|gmroll|sr|selfroll)$/i;
const BLIND_COMMAND = /^(br|blindroll)$/i;
const WHISPER = /^w(hisper)?$/i;

export function visibilitySelect(chosen = "public") {
  const options = VISIBILITIES.map(({ value, text }) => [value, text]);
  return Object.assign(setOptions(h("select"), options), { value: chosen });
}

/**
 * Returns what a button that makes such a roll says.
 * @param {string} visibility
 */
export function verbOf(visibility) {
  return VISIBILITIES.find(({ value }) => value === visibility)?.verb;
}

/**
 * Returns the most hidden of these visibilities.
 * @param {...(string | undefined)} values
 */
export function mostHidden(...values) {
  const { value = "public" } = VISIBILITIES.filter((one) => values.includes(one.value)).at(-1) ?? {};
  return /** @type {import("../../js/rollbridge.js").Visibility} */ (value);
}

/**
 * Returns how hidden a text makes its roll, by its chat commands and by the saved macros that start its lines. Only the
 * service can tell what a sheet's values and abilities add to that.
 * @param {string} text
 * @param {(name: string) => {formula: string, visibility?: string} | undefined} savedMacro
 */
export function visibilityOfText(text, savedMacro) {
  /** @type {(string | undefined)[]} */
  const found = [];
  const texts = new Set([text]);
  for (const line of linesOf(texts)) {
    const [, command = "", rest] = LINE.exec(line) ?? [];
    if (BLIND_COMMAND.test(command)) found.push("blind");
    else if (GM_COMMAND.test(command) || (WHISPER.test(command) && /^(gm\s|gm$|"gm")/i.test(rest))) found.push("gm");
    const macro = rest?.startsWith("#") && (savedMacro(rest.slice(1)) ?? savedMacro(rest.slice(1).split(/\s/)[0]));
    if (!macro) continue;
    found.push(macro.visibility);
    texts.add(macro.formula);
  }
  return mostHidden(...found);
}

/**
 * Yields the lines of each text, even of one that is added meanwhile.
 * @param {Set<string>} texts
 */
function* linesOf(texts) {
  for (const text of texts) yield* text.split("\n");
}
