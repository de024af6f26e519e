/** The form that shows what was read from a character's file, and what was left out, before it saves the sheet. */

import { button, field, foldout, form, messageOf, noteList, setOptions } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { valueLabel, withValueLabels } from "../shared/labels.js";
import { splitAbilities } from "./abilities.js";
import { PrivateSwitch } from "./privacy.js";
import { agreesToLeavePlay } from "./questions.js";

/**
 * Reads a file, and returns its form. It throws if the file cannot be a sheet at this table.
 * @param {import("./editor.js").FormContext} context
 * @param {File} file
 * @returns {Promise<import("./panel.js").SheetForm>}
 */
export async function loader({ table, sheets, layout, done }, file) {
  const character = await table.readCharacter(file);
  const { values, notes, system, exported } = character;
  if (!exported && system && system !== table.system)
    throw new Error(`This sheet is for the system “${system}”, and this table plays “${table.system}”.`);
  const { abilities, others } = splitAbilities(values);
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
  const replace = h("input", { type: "checkbox" });
  const replaced = `Replace all the values${notes ? " and the notes" : ""} on the sheet that has this name`;
  const replacing = h("label", { class: "tick" }, replace, replaced);
  const trouble = h("p", { class: "notice warn", role: "alert" });
  const submit = h("button", { class: "button primary" }, "Save sheet");
  const players = table.seats.filter(({ role }) => role !== "spectator").map((seat) => [seat.seat, seat.name]);
  const owner = setOptions(h("select"), players);
  const privacy = new PrivateSwitch(table);
  const existing = () => sheets.all.find((sheet) => sheet.name.toLowerCase() === name.value.trim().toLowerCase());
  const checkName = () => {
    const sheet = existing();
    replacing.hidden = !sheet || !sheets.mayUse(sheet);
    replace.checked = false;
    if (sheet) owner.value = sheet.owner;
    privacy.follow(replacing.hidden ? undefined : sheet);
  };
  name.value = character.name ?? file.name.replace(/\.[^.]*$/, "");
  owner.value = table.seat;
  name.addEventListener("input", checkName);
  checkName();

  const save = async () => {
    const old = await sheets.findTaken(name.value.trim());
    if (old && !replace.checked) {
      checkName();
      throw new Error(
        `${old.name} has a sheet already. Pick another name${replacing.hidden ? "" : ", or replace it"}.`,
      );
    }
    const wanted = old?.name ?? name.value.trim();
    const warning = layout.outOfPlayWarning?.(values, table.role);
    if (warning && !(await agreesToLeavePlay(warning))) return;
    privacy.follow(old);
    if (!(await privacy.isAgreed())) return;
    privacy.remember();
    const sheet = { values, notes: notes ?? old?.notes, owner: owner.value || undefined, seq: old?.seq };
    const saved = await table.putSheet(wanted, { ...sheet, private: privacy.isOn }).catch((error) => {
      throw new Error(withValueLabels(messageOf(error)), { cause: error });
    });
    await sheets.refresh();
    done(saved, !old);
  };

  const update = () => {
    const obstacle = sheets.obstacle();
    submit.hidden = submit.disabled = Boolean(obstacle);
    fill(trouble, obstacle && `${obstacle}, so this sheet cannot be saved.`);
  };

  const labelOf = (/** @type {string} */ key) => (layout.isFreeForm ? key : valueLabel(key));
  const drawPairs = (/** @type {string} */ title, /** @type {import("./controls.js").Pair[]} */ pairs) =>
    pairs.length > 0 &&
    foldout(
      `${title} (${pairs.length.toLocaleString()})`,
      () =>
        h(
          "ul",
          { class: "plain read-values", tabindex: 0 },
          pairs.map(([key, value]) => h("li", {}, h("bdi", {}, labelOf(key)), h("code", {}, value))),
        ),
      pairs.length <= 8,
    );
  const element = form(
    save,
    h("h2", { tabindex: -1 }, "Load a character"),
    h("p", { class: "hint" }, "Nothing is saved yet."),
    h("div", { class: "row" }, field("Character’s name", name), table.role === "gm" && field("Played by", owner)),
    replacing,
    privacy.element,
    drawPairs("Values", others),
    drawPairs("Abilities", abilities),
    notes && h("p", { class: "jottings" }, notes),
    noteList(character.left_out?.map(withValueLabels), "How it differs from the file"),
    trouble,
    h(
      "div",
      { class: "row" },
      submit,
      button("Cancel", () => done(), ""),
    ),
  );
  element.classList.add("card", "editor");
  update();
  return { element, update };
}
