/**
 * Gets the values of Roll20's attributes for a text that Roll20 has not filled in, because it was typed after `/rb` or
 * was escaped with a backtick. A tab whispers their names, and reads what Roll20 makes of that whisper.
 */

import { RollbridgeError } from "../js/rollbridge.js";

/** @import {Tab} from "./campaign.js" */
/** @import {Command} from "./command.js" */
/** @import {FromPage} from "./types.js" */
/** @typedef {Extract<FromPage, {type: "attributes"}>} Reply */

const ATTRIBUTE = /@\{([^{}[\]\\\n‹›]+)\}/g;
const OWN = /^(?:selected\||[^|]*(?:\|max)?$)/i;
const MAX_NAMES = 200;
/** Roll20 may first ask the user to choose a target, and it sends nothing at all if no token is selected. */
const GIVE_UP_AFTER = 60_000;
/** With a sheet to fall back on and no target to choose, a silence this long means that no token is selected. */
const FALL_BACK_AFTER = 3000;

/**
 * List the attributes of a command that only Roll20 can give. `--data` and `--character` take its place.
 * @param {Command} command
 */
export function attributesIn({ formula, options: { character, data = {} } }) {
  const given = new Set(Object.keys(data).map((name) => name.toLowerCase()));
  const isGiven = (/** @type {string} */ name) =>
    given.has(name.toLowerCase()) || given.has(name.toLowerCase().replace(/^selected\|/, ""));
  const names = new Set(Array.from(formula.matchAll(ATTRIBUTE), ([, name]) => name.trim()));
  return [...names].filter((name) => !isGiven(name) && (!character || /^target\|/i.test(name))).slice(0, MAX_NAMES);
}

export class AttributeReader {
  #tab;
  /** @type {{key: string, settle: (reply?: Reply) => void} | undefined} */
  #awaited;

  /** @param {() => Tab | undefined} tab Gives the tab to ask. */
  constructor(tab) {
    this.#tab = tab;
  }

  get isWaiting() {
    return this.#awaited !== undefined;
  }

  /**
   * Return the values that Roll20 has for these names. One that it lacks is left out, for the service to name.
   * @param {string[]} names
   * @param {boolean} [hasSheet] Whether a sheet can give the values instead.
   * @returns {Promise<Record<string, string | number>>}
   */
  async read(names, hasSheet = false) {
    // Outside a character's own ability, Roll20 needs to be told whose attribute is meant.
    const asked = names.map((name) => (OWN.test(name) ? name.replace(/^(selected\|)?/i, "selected|") : name));
    const key = crypto.randomUUID().slice(0, 8);
    const mayFallBack = hasSheet && names.every((name) => OWN.test(name));
    const timer = setTimeout(() => this.giveUp(), mayFallBack ? FALL_BACK_AFTER : GIVE_UP_AFTER);
    /** @type {Reply | undefined} */
    const reply = await new Promise((settle) => {
      this.#awaited = { key, settle };
      this.#tab()?.send({ type: "ask", key, names: asked });
    });
    clearTimeout(timer);
    this.#awaited = undefined;
    if (reply?.hasRoll20Dice) {
      const advice = "Write that roll in the macro, or load the character on the table's page and add --character.";
      throw new RollbridgeError("bad_line", `An attribute holds a roll that Roll20 would make itself. ${advice}`);
    }
    const values = reply?.values.length === names.length ? reply.values : [];
    // Roll20 puts the name in place of an attribute that it cannot find. A value such as "+3" must keep its sign.
    return Object.fromEntries(
      values.flatMap((value, index) =>
        value === asked[index] ? [] : [[names[index], /^(0|-?[1-9]\d{0,8})$/.test(value) ? Number(value) : value]],
      ),
    );
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (reply.key === this.#awaited?.key) this.#awaited.settle(reply);
  }

  giveUp() {
    this.#awaited?.settle();
  }
}
