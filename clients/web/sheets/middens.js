/** The sheet of Middens and Morals: Virtues, Traumas, their spell levels, skills, and Free Inspirations. */

import { h } from "../shared/dom.js";
import { middensBuilder } from "./builders/middens.js";
import { bonusChoice, choice, group, isWholeNumber, list, numberChoices, scores, trait } from "./controls.js";
import { drawFreeInspirations, editFreeInspirations, isFreeInspirations, spendChoices } from "./free-inspirations.js";

/** @import {Service, Sheet} from "../../js/rollbridge.js" */
/** @import {SheetLayout, Picker} from "./controls.js" */
/** @typedef {{name: string, code: string}} Named */
/** @typedef {{virtues: Named[][], traumas: {hardened: Named, failed: Named}[], ranges: Record<string, {}>}} Traits */

const MAX_INSPIRATIONS = 10;

/**
 * Draws the choice of how many Inspirations to declare, up to the most that the sheet's level allows.
 * @param {Sheet} sheet
 * @param {Pick<Picker, "options" | "click">} picker
 */
export function inspirationChoice({ derived }, picker) {
  const max = Math.min(derived.inspiration_cap ?? 0, MAX_INSPIRATIONS);
  const choices = numberChoices({ min: 0, max }, (number) => `${number || "None"}`);
  return choice(picker, { option: "inspire", label: "Inspirations", usual: "0" }, choices);
}

/**
 * @param {Service} service
 * @returns {Promise<SheetLayout>}
 */
export async function middens(service) {
  /** @type {[Traits, {difficulties: (Named & {dc: number})[]}]} */
  const [traits, { difficulties }] = await Promise.all([
    service.lookup("middens", "traits"),
    service.lookup("middens", "difficulties"),
  ]);
  const virtues = traits.virtues.flat().map(({ name }) => name);
  const traumaFields = traits.traumas.flatMap(({ hardened, failed }) => [
    { name: hardened.name, range: traits.ranges.hardened },
    { name: failed.name, range: traits.ranges.failed },
  ]);
  const traumas = traumaFields.map(({ name }) => name);
  const isSkill = (/** @type {string} */ name) =>
    name !== "level" && !virtues.includes(name) && !traumas.includes(name) && !isFreeInspirations(name);

  /**
   * @param {Sheet} sheet
   * @param {Picker} picker
   * @param {string[]} names
   */
  const scored = ({ values, derived }, picker, names) =>
    names.map((pick) => trait(picker, { pick, score: values[pick] ?? 0, note: spells(derived.spellcasting?.[pick]) }));

  /**
   * @param {Sheet} sheet
   * @param {Picker} picker
   */
  const rollOptions = (sheet, picker) => [
    bonusChoice(picker),
    choice(picker, { option: "dc", label: "Difficulty" }, [
      ["", "None"],
      ...difficulties.map(({ name, dc }) => [String(dc), `${name} ${dc}`]),
    ]),
    inspirationChoice(sheet, picker),
    choice(picker, { option: "keep", label: "Keep", usual: "highest" }, [
      ["highest", "Highest"],
      ["lowest", "Lowest"],
      ["choose", "My choice"],
    ]),
    ...spendChoices(sheet.values, picker),
  ];

  return {
    builder: middensBuilder({
      virtues: traits.virtues.flat(),
      traumas: traits.traumas.flatMap(({ hardened, failed }) => [hardened, failed]),
      difficulties,
    }),

    show(sheet, picker) {
      const { values, derived } = sheet;
      const isFilled = (/** @type {string} */ name) => name in values;
      const noVirtues = picker.canRoll && h("p", { class: "hint" }, "A roll needs a Virtue. Press Edit to give one.");
      return [
        "level" in values &&
          h("p", { class: "hint" }, `Level ${values.level} · Inspirations a roll: up to ${derived.inspiration_cap}`),
        drawFreeInspirations(values, picker),
        group("Virtues", scored(sheet, picker, virtues.filter(isFilled))) || noVirtues,
        // Every roll needs a Trauma, and one that a character has never suffered is left blank and counts as 0.
        group("Traumas", scored(sheet, picker, picker.canRoll ? traumas : traumas.filter(isFilled))),
        group(
          "Skills",
          Object.entries(values)
            .filter(([name]) => isSkill(name))
            .map(([pick, score]) => trait(picker, { pick, score, isRollable: isWholeNumber(score) })),
        ),
        picker.canRoll && h("div", { class: "row options" }, rollOptions(sheet, picker)),
      ];
    },

    edit: (values, _, role) => [
      scores("Experience", values, [{ name: "level", label: "Level", range: traits.ranges.level }]),
      scores(
        "Virtues",
        values,
        virtues.map((name) => ({ name, range: traits.ranges.virtue })),
      ),
      scores("Traumas", values, traumaFields),
      list(
        { title: "Skills", noun: "skill" },
        values.filter(([name]) => isSkill(name)),
      ),
      editFreeInspirations(values, role),
    ],
  };
}

/** @param {{can_cast: boolean, max_level?: number, bonus_levels: number[]} | undefined} casting */
function spells(casting) {
  if (!casting?.can_cast) return undefined;
  const bonus = casting.bonus_levels.join(", ");
  return `Spells to level ${casting.max_level}${bonus && `; bonus ${bonus}`}`;
}
