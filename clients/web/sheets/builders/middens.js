/** Builds a formula of Middens and Morals: a Virtue and a Trauma, then skills and a bonus, then the DC and options. */

import { freeInspirationsOf } from "../free-inspirations.js";
import { spaced } from "./builder.js";
import { afterClick, anyName, readParts, writeSum } from "./game-parts.js";

/** @import {Builder, Values} from "./builder.js" */
/** @import {Parts} from "./game-parts.js" */
/** @typedef {{name: string, code: string}} Trait */

/**
 * @param {{virtues: Trait[], traumas: Trait[], difficulties: {name: string, dc: number}[]}} game
 * @returns {Builder}
 */
export function middensBuilder({ virtues, traumas, difficulties }) {
  const [virtue, trauma] = [virtues, traumas].map((traits) => ({
    names: anyName(traits.map(({ name }) => name)),
    codes: anyName(traits.map(({ name, code }) => [code, name])),
    has: (/** @type {string} */ name) => traits.some((trait) => trait.name === name),
  }));
  const dcs = anyName(difficulties.map(({ name, dc }) => [name, String(dc)]));
  const isSkill = (/** @type {string} */ name) => !virtue.has(name) && !trauma.has(name);
  const found = (/** @type {string[]} */ ...traits) => ({ traits, isInSum: true });

  /** @type {(formula: string, values: Values) => Parts} */
  const parse = (formula, values) => {
    const skills = anyName(Object.keys(values).filter(isSkill));
    return readParts(formula, [
      [
        `${virtue.codes.pattern}\\s*${trauma.codes.pattern}`,
        ([, first, second]) => found(virtue.codes.of(first), trauma.codes.of(second)),
      ],
      [virtue.names.pattern, ([, name]) => found(virtue.names.of(name))],
      [`${virtue.codes.pattern}(?=\\s*/)`, ([, code]) => found(virtue.codes.of(code))],
      [`(?:/\\s*)?${trauma.names.pattern}`, ([, name]) => found(trauma.names.of(name))],
      [`/\\s*${trauma.codes.pattern}`, ([, code]) => found(trauma.codes.of(code))],
      ["/", () => found()],
      // Any value may stand in for the Virtue.
      [`${skills.pattern}(?=\\s*/)`, ([, standIn]) => ({ options: { standIn }, isInSum: true })],
      [`(?:\\+\\s*)?${skills.pattern}`, ([, name]) => found(skills.of(name))],
      [
        `(?:vs\\.?\\s*)?(?:dc\\s*)?(?:(\\d+)|${dcs.pattern})`,
        ([, number, name]) => ({ options: { dc: number ?? dcs.of(name) } }),
      ],
      ["inspire\\s*(\\d+)", ([, inspire]) => ({ options: { inspire } })],
      ["keep\\s+(highest|lowest|choose)", ([, keep]) => ({ options: { keep: keep.toLowerCase() } })],
      ["(free|ease)\\s*(\\d+)", ([, option, count]) => ({ options: { [option.toLowerCase()]: count } })],
    ]);
  };

  const format = (/** @type {Parts} */ parts) => {
    const { traits, options, rest } = parts;
    const pair = [traits.find(virtue.has) ?? options.standIn, traits.find(trauma.has)];
    return spaced(
      writeSum([pair.filter(Boolean).join("/"), ...traits.filter(isSkill)], parts),
      options.dc && `vs ${options.dc}`,
      options.keep && `keep ${options.keep}`,
      ...["inspire", "free", "ease"].map((option) => options[option] && `${option} ${options[option]}`),
      ...rest,
    );
  };

  /** @type {(parts: Parts, values: Values) => string | undefined} */
  const adviceFor = ({ traits, options }, values) => {
    const needed = [!traits.some(virtue.has) && !options.standIn && "a Virtue", !traits.some(trauma.has) && "a Trauma"];
    if (needed.some(Boolean)) return `Now pick ${needed.filter(Boolean).join(" and ")} on the sheet.`;
    const spent = Number(options.free || 0) + Number(options.ease || 0);
    const { count = Infinity } = freeInspirationsOf(values);
    if (spent > count) return `Spend fewer Free Inspirations: the sheet has ${count || "none"}.`;
    return (options.inspire || spent) && !options.dc ? "Now choose a Difficulty, which Inspirations need." : undefined;
  };

  return {
    read(formula, values) {
      const parts = parse(formula, values);
      const { traits, options, hasUnknown, hasLateBonus } = parts;
      const blank = traits.find((name) => trauma.has(name) && !Object.hasOwn(values, name));
      const isOnePair = traits.filter((name) => !isSkill(name)).length <= 2;
      const advice = hasUnknown ? undefined : adviceFor(parts, values);
      return {
        traits,
        options,
        usesSheet: traits.length > 0,
        advice,
        blanks: blank ? { [blank]: 0 } : undefined,
        corrected: hasLateBonus && !hasUnknown && isOnePair && !advice ? format(parts) : undefined,
      };
    },

    write(formula, values, click) {
      const changed = afterClick(parse(formula, values), click, (trait, other) =>
        [virtue, trauma].some(({ has }) => has(trait) && has(other)),
      );
      return changed && format(changed);
    },
  };
}
