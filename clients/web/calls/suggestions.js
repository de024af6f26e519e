/** Suggests what a GM might call for: the traits and the targets of the table's game. */

import { isRollable, mentionsOf } from "../sheets/builders/plain.js";
import { kindOf, VICE } from "../sheets/builders/viscounts.js";

/** @import {Service, Sheet} from "../../js/rollbridge.js" */
/** @typedef {Sheet["values"]} Values */
/**
 * @typedef {object} CallSuggestions
 * @property {string} example A formula.
 * @property {string} targetName What the game calls a target.
 * @property {string[][]} targets Pairs of a target and its text.
 * @property {(values: Values) => Record<string, string[]>} traits What can be picked, under each heading.
 * @property {(picks: Record<string, string>) => string} write Makes a formula of what was picked under each heading.
 */

const DICE_TARGETS = ["10", "12", "15", "18", "20", "25"];
const TESTS = ["6X2", "7X2", "8X2", "10X2", "6X3", "7X3"];

/**
 * @param {Service} service
 * @param {string} system
 * @returns {Promise<CallSuggestions>}
 */
export async function suggestionsFor(service, system) {
  if (system === "middens") return middens(service);
  return system === "viscounts" ? viscounts(service) : diceNotation(system);
}

/**
 * @param {string} system
 * @returns {CallSuggestions}
 */
export function diceNotation(system) {
  const mentions = mentionsOf(system);
  return {
    example: `1d20 + ${mentions.write("dex")}`,
    targetName: "Target",
    targets: DICE_TARGETS.map((target) => [target, target]),
    traits: (values) => ({
      "A d20 plus": sorted(values, (name) => isRollable(mentions, name, values[name]) && isFinite(+values[name])),
    }),
    write: (picks) => sum("1d20", picks["A d20 plus"] && mentions.write(picks["A d20 plus"])),
  };
}

/**
 * @param {Service} service
 * @returns {Promise<CallSuggestions>}
 */
async function middens(service) {
  /** @typedef {{name: string}} Named */
  /** @type {[{virtues: Named[][], traumas: Record<string, Named>[]}, {difficulties: (Named & {dc: number})[]}]} */
  const [traits, { difficulties }] = await Promise.all([
    service.lookup("middens", "traits"),
    service.lookup("middens", "difficulties"),
  ]);
  const Virtue = traits.virtues.flat().map(({ name }) => name);
  const Trauma = traits.traumas.flatMap(({ hardened, failed }) => [hardened.name, failed.name]);
  const others = ["level", "Free Inspirations", ...Virtue, ...Trauma];
  return {
    example: "Valorous/Hardened Violence + Melee",
    targetName: "Difficulty",
    targets: difficulties.map(({ name, dc }) => [name, `${name} ${dc}`]),
    traits: (values) => ({ Virtue, Trauma, Skill: sorted(values, (name) => !others.includes(name)) }),
    write: (picks) => sum([picks.Virtue, picks.Trauma].filter(Boolean).join("/"), picks.Skill),
  };
}

/**
 * @param {Service} service
 * @returns {Promise<CallSuggestions>}
 */
async function viscounts(service) {
  const { attributes } = await service.lookup("viscounts", "attributes");
  return {
    example: "Physique + Horse",
    targetName: "Test",
    targets: TESTS.map((test) => [test, test]),
    traits: (values) => ({
      Attribute: attributes,
      Skill: sorted(values, (name) => kindOf(name, attributes) === "skill"),
      Resist: sorted(values, (name) => name.startsWith(VICE)).map((name) => name.slice(VICE.length)),
    }),
    write: (picks) => (picks.Resist ? `resist ${picks.Resist}` : sum(picks.Attribute, picks.Skill)),
  };
}

/** @param {...(string | undefined)} terms */
function sum(...terms) {
  return terms.filter(Boolean).join(" + ");
}

/**
 * @param {Values} values
 * @param {(name: string) => boolean} isWanted
 */
function sorted(values, isWanted) {
  return Object.keys(values)
    .filter(isWanted)
    .sort((one, other) => one.localeCompare(other));
}
