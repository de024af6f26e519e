/**
 * The chat command: `/rb [20x] [gm] [middens] [target:15] FORMULA [# label]`, where the formula may be a whole macro,
 * and a GM's `/rb call [WORDS] FORMULA # purpose`.
 */

import { call } from "./call.js";
import { readWords } from "./command-words.js";
import * as foundryApi from "./foundry-api.js";
import { askForLink } from "./link-dialog.js";
import { MAX_ROLLS_PER_CARD } from "./message-data.js";
import { rollTyped } from "./roll.js";
import { toLines } from "./text.js";

const COMMAND = /^\/rb(?:\s+|$)/i;
// Only lower case makes a call, so that a macro may still begin "Call Lightning".
const CALL = /^call(?:\s+|$)/;
// A "#" in a [label] or a query, in one of Roll20's entities, or at the start as in "#attack", belongs to the formula.
const LABELLED =
  /^((?:(?:\/[a-z]+\s+)?(?:\d+[x×]\s+)?#(?=\S))?(?:\[[^[\]]*\]|\?\{[^}]*\}|&#|\?(?!\{)|[^#[?])+)(?<!&)#(.*)$/is;
const ONLY_COMMAND = /^(?:\/[a-z]+)?\s*(?:\d+[x×])?$/i;
const PROSE = /\n|\[\[|\{\{|^\/(?![a-z]*r(?:oll)?\s)/i;
const ROLLS = /\[\[|\dt\[|^\s*[/#]\w/m;
const FORMULA = /(?<!\p{L})d[\d%f]/iu;
const DRAW = /^\d+t\[[^\]]*\]$/;
const HELP = [
  "/rb 1d20 + @abilities.dex.mod # Stealth rolls for the selected token, with a label.",
  "/rb before a whole macro, from Foundry or Roll20, rolls it on one card.",
  "/rb #attack rolls a macro that is saved at the table, and /rb 1t[Loot] draws from a roll table.",
  "/rb 20x 1d20+2 puts twenty rolls on one card.",
  "/rb gm 1d20 hides a roll from the other players, and /rb blind 1d20 from you too.",
  "/rb roll20 3d6! names the system: foundry, roll20, middens or viscounts.",
  "/rb target:15 1d20+5 says hit or miss, and /rb show:total 1d20+7 shows a hidden roll's total.",
  "/rb call target:15 1d20 + @dex # Stealth calls for a roll. Add sealed, blind, under, seats:Mara,Tom or against:Tom.",
  "/rb call:12 1d20+5 answers call #12.",
  "/rb join changes your seat, or copies its link.",
];

/**
 * Run what the user typed if it is an `/rb` command, and return whether it was.
 * @param {string} typed This is plain text on v13, and HTML from the chat box of v14.
 */
export function handleCommand(typed) {
  const text = typed.trimStart().startsWith("<") ? toLines(typed).join("\n") : typed.trim();
  if (!COMMAND.test(text)) return false;
  void run(text.split(/\n\s*(?=\/rb\b)/i).map((line) => line.replace(COMMAND, "").trim()));
  return true;
}

/** @param {string[]} commands */
async function run(commands) {
  for (const command of commands) {
    // A link must never go out as a formula or a label, wherever it was pasted.
    const link = /https?:\/\/\S+\/(table|join|host)\/?#\S+/.exec(command)?.[0];
    if (link || /^join\b/i.test(command)) return askForLink(link ?? command.slice(4).trim());
    const isCall = CALL.test(command);
    const { times, rest, options, problem } = readWords(command.replace(CALL, ""), isCall);
    if (problem) return foundryApi.notify("error", problem);
    const { formula, label } = splitLabel(rest);
    if (isCall) {
      const purpose = options.purpose ?? label;
      const advice = "Give a formula and what it is for, as in /rb call target:15 1d20 + @dex # Stealth.";
      if (!formula || !purpose) return foundryApi.notify("error", advice);
      if (await call(formula, { ...options, purpose }).catch(() => false)) continue;
      return;
    }
    if (/^(help|\?)$/i.test(formula) || (!formula && options.call === undefined))
      return void foundryApi.showDialog({ title: "Rollbridge", lines: HELP, buttons: { ok: "Close" } });
    if (times < 1 || times > MAX_ROLLS_PER_CARD)
      return foundryApi.notify("error", `Roll from 1x to ${MAX_ROLLS_PER_CARD}x at once.`);
    // Repeated draws are made as one roll, whose card lists their rows.
    const [text, count] = times > 1 && DRAW.test(formula) ? [`${times}x ${formula}`, 1] : [formula, times];
    if (!(await rollTyped(text, { ...options, label, times: count }))) return;
  }
}

/**
 * Split `1d20 # Stealth` into its formula and its label. In a macro, a "#" is left for the service to read.
 * @param {string} text
 * @returns {{formula: string, label?: string}}
 */
function splitLabel(text) {
  const [, before = "", label = ""] = LABELLED.exec(text) ?? [];
  const formula = before.trim();
  // The label of a formula may hold anything on its own line, but "Attack #2: [[1d20]]" is a macro.
  const mayRoll = FORMULA.test(formula) ? label.replace(/.*/, "") : label;
  if (ONLY_COMMAND.test(formula) || PROSE.test(before) || ROLLS.test(mayRoll)) return { formula: text.trim() };
  return { formula, label: label.trim() || undefined };
}
