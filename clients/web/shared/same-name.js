/** Warns before a seat or a table takes a name that people could not tell from another's. */

import { confirm } from "./dialogs.js";

/** @param {string} name */
function comparable(name) {
  const visible = name.normalize("NFKC").replace(/[\s\p{Cf}]/gu, "");
  return visible.toLowerCase().toUpperCase();
}

/**
 * @param {string} one
 * @param {string} other
 */
export function isSameName(one, other) {
  return comparable(one) === comparable(other);
}

/**
 * Runs `add` at once if the name is free, and otherwise only once the user has confirmed it.
 * @param {"seat" | "table"} kind
 * @param {string} name
 * @param {{name: string}[]} present
 * @param {() => Promise<void>} add
 */
export async function addUnlessNameTaken(kind, name, present, add) {
  const other = present.find((one) => isSameName(one.name, name));
  if (!other) return add();
  const advice = {
    seat: "Their rolls would be hard to tell apart. If this is the same person, cancel, and press New link beside their seat.",
    table: "The two would be hard to tell apart, here and in everyone’s list of tables.",
  };
  const body = `There is already a ${kind} named “${other.name}”. ${advice[kind]}`;
  confirm({ title: "Use this name twice?", body, verb: `Add a second ${kind}` }, add);
}
