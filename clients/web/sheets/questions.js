/** The questions before a sheet is saved: whose change to keep, and whether to take a character out of play. */

import { confirm } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { valueLabel } from "../shared/labels.js";

/** @import {Table} from "../../js/rollbridge.js" */
/** @import {Conflict, Value} from "./merge.js" */

/**
 * Gives what `read` returns once the user has agreed, or undefined if the dialog is cancelled.
 * @template T
 * @param {Parameters<typeof confirm>[0]} question
 * @param {() => T} read
 * @returns {Promise<T | undefined>}
 */
export function ask(question, read) {
  return new Promise((resolve) => {
    confirm(question, () => resolve(read())).addEventListener("close", () => resolve(undefined));
  });
}

/**
 * Says whether the user still wants to save, after a warning that the character will be out of play.
 * @param {string} warning
 */
export async function agreesToLeavePlay(warning) {
  const question = { title: "Take this character out of play?", body: warning, verb: "Save anyway", danger: true };
  return Boolean(await ask(question, () => true));
}

/**
 * Asks what to keep of each conflict. No answer is chosen beforehand, so none can be given unseen.
 * @param {Table} table
 * @param {Conflict[]} conflicts
 * @returns {Promise<Value[] | undefined>}
 */
export function askWhatToKeep(table, conflicts) {
  /** @type {Value[]} */
  const answers = [];
  const groups = conflicts.map(({ kind, name = "", was, mine, theirs, both }, index) => {
    const show = (/** @type {Value} */ value) => {
      if (kind === "owner") return table.seats.find(({ seat }) => seat === value)?.name ?? "a former seat";
      return value === undefined ? "(removed)" : String(value);
    };
    /** @type {[string, Value][]} */
    const choices = [[mine === theirs ? "Count it once" : "Keep theirs", theirs]];
    if (mine !== theirs) choices.push(["Keep mine", mine]);
    if (both !== undefined && both !== mine && both !== theirs)
      choices.push([kind === "notes" ? "Keep both" : "Count both changes", both]);
    const title = { value: valueLabel(name.replace(/^%/, "")), owner: "Played by", notes: "Notes" }[kind];
    const radios = choices.map(([text, value]) => {
      const onchange = () => (answers[index] = value);
      const radio = h("input", { type: "radio", name: `conflict-${index}`, required: true, onchange });
      const words = h("span", {}, h("strong", {}, `${text}: `), h("bdi", {}, show(value)));
      return h("label", { class: "tick" }, radio, words);
    });
    const before = was !== undefined && h("p", { class: "hint" }, "It was: ", h("bdi", {}, show(was)));
    return h("fieldset", { class: `conflict ${kind}` }, h("legend", {}, title), before, radios);
  });
  const words = "While you were editing, someone else or a roll changed the same things. All other changes are kept.";
  const body = [h("p", {}, words), ...groups];
  return ask({ title: "Which change should stay?", body, verb: "Save with these" }, () => answers);
}
