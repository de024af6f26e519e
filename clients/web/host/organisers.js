/** The host's list of organisers, and what the host can do with each. */

import { button, codeOf, confirm, field, toast } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { LiveList } from "../shared/live-list.js";
import { showLink } from "../shared/share-link.js";
import { countTables, MAX_TABLES } from "./table-count.js";

/** @import {Host, Organiser, OrganiserGrant} from "../../js/rollbridge.js" */

/** @extends {LiveList<Organiser>} */
export class OrganiserList extends LiveList {
  #list = h("ul", { class: "plain lines", "aria-label": "Organisers" });
  #stale = h("p", { class: "notice warn", role: "status" });
  element = h(
    "section",
    { class: "card stack" },
    h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, "Organisers"),
      button("Add an organiser", () => this.#add(), ""),
    ),
    h("p", { class: "hint" }, "An organiser makes tables of their own, as at a convention, and sees nobody else’s."),
    this.#stale,
    this.#list,
  );
  /** @type {Map<string, HTMLElement>} The rows that are drawn, by all that their buttons depend on. */
  #rows = new Map();
  #host;
  #showTables;

  /**
   * @param {Host} host
   * @param {(organiser: string) => void} showTables
   */
  constructor(host, showTables) {
    super(() => host.organisers());
    this.#host = host;
    this.#showTables = showTables;
    this.onChange(() => this.#draw());
  }

  #draw() {
    const stale = this.error ? "The service is not answering, so the organisers may be out of date." : "";
    if (stale !== this.#stale.textContent) this.#stale.textContent = stale;
    // Rows are kept where they can be, because a button that is replaced while it is being pressed does nothing.
    const rows = new Map();
    for (const organiser of this.all) {
      const { tables, limit } = organiser;
      const key = JSON.stringify([organiser.organiser, organiser.name, limit]);
      const row = this.#rows.get(key) ?? this.#drawRow(organiser);
      const allowed = limit < MAX_TABLES && ` of ${limit.toLocaleString()} allowed`;
      fill(/** @type {HTMLElement} */ (row.querySelector("small")), countTables(tables.length), allowed);
      rows.set(key, row);
    }
    if ([...rows.keys()].join() !== [...this.#rows.keys()].join()) refill(this.#list, [...rows.values()]);
    this.#rows = rows;
  }

  /** @param {Organiser} organiser */
  #drawRow(organiser) {
    const act = (/** @type {string} */ text, /** @type {() => unknown} */ action, classes = "small") =>
      button(text, action, classes, `${text}: ${organiser.name}`);
    return h(
      "li",
      { class: "row" },
      h("div", { class: "grow wide" }, h("h3", {}, h("bdi", {}, organiser.name)), h("small")),
      h(
        "div",
        { class: "row" },
        act("See tables", () => this.#showTables(organiser.organiser)),
        act("Edit", () => this.#edit(organiser)),
        act("New link", () => this.#replaceKey(organiser)),
        act("Remove", () => this.#remove(organiser), "small danger"),
      ),
    );
  }

  #add() {
    const { body, read } = organiserFields();
    confirm({ title: "Add an organiser", body, verb: "Add and get their link" }, async () => {
      const { name, limit } = read();
      // This also catches a second try after a lost reply, which would add the same person twice.
      await this.#refuseTakenName(name, "Choose another name; or if they need a link, press New link beside them.");
      await this.#change(async () => showGrant(await this.#host.addOrganiser(name, { limit })));
    });
  }

  /** @param {Organiser} organiser */
  #edit(organiser) {
    const { body, read } = organiserFields(organiser);
    const note = h("p", { class: "hint" }, "A lower limit deletes no table. It only stops them from making more.");
    confirm({ title: "Edit this organiser", body: [...body, note], verb: "Save" }, async () => {
      const { name, limit } = read();
      if (name.toLowerCase() !== organiser.name.toLowerCase()) await this.#refuseTakenName(name, "Choose another.");
      await this.#change(() => this.#host.editOrganiser(organiser.organiser, { name, limit }));
    });
  }

  /** @param {Organiser} organiser */
  #replaceKey({ organiser, name }) {
    const body = [
      h("p", {}, h("bdi", {}, name), " is shut out at once, on every device, until you send them the new link."),
      h("p", {}, "The links of their wall and its overlay stop too, and their page will have new ones."),
      h("p", { class: "hint" }, "Do this only if their link was lost or leaked. Their tables go on, and stay theirs."),
    ];
    confirm({ title: "Replace an organiser’s link?", body, verb: "Issue the link", danger: true }, () =>
      this.#change(async () => showGrant(await this.#host.replaceOrganiserKey(organiser))),
    );
  }

  /** @param {Organiser} organiser */
  #remove({ organiser, name }) {
    const body = [
      h("p", {}, "The link of ", h("bdi", {}, name), " stops working at once, and so does their wall."),
      h("p", {}, "Their tables go on, and stay in your list. They cannot be given to another organiser."),
    ];
    confirm({ title: "Remove this organiser?", body, verb: "Remove the organiser", danger: true }, async () => {
      await this.#change(() => this.#host.removeOrganiser(organiser)).catch((error) => {
        if (codeOf(error) !== "not_found") throw error;
      });
      toast("Organiser removed");
    });
  }

  /**
   * @param {string} name
   * @param {string} advice
   */
  async #refuseTakenName(name, advice) {
    await this.refresh();
    const other = this.all.find((one) => one.name.toLowerCase() === name.toLowerCase());
    if (other) throw new Error(`There is already an organiser named “${other.name}”. ${advice}`);
  }

  /**
   * Reads the list again even after a failure, since a request whose reply was lost may have been carried out.
   * @param {() => Promise<unknown>} request
   */
  #change(request) {
    return request().finally(() => void this.refresh());
  }
}

/** @param {Organiser} [organiser] */
function organiserFields(organiser) {
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off", value: organiser?.name });
  const value = organiser && organiser.limit < MAX_TABLES && organiser.limit;
  const placeholder = MAX_TABLES.toLocaleString();
  const limit = h("input", { type: "number", min: 0, max: MAX_TABLES, value, placeholder });
  const body = [
    h("div", { class: "row fields" }, field("Organiser’s name", name, "grow wide"), field("Most tables", limit)),
    h("p", { class: "hint" }, "The name is also the title of their wall, so it may be the name of their event."),
  ];
  const read = () => {
    if (!name.value.trim()) throw new Error("Give the organiser a name.");
    return { name: name.value.trim(), limit: limit.value === "" ? MAX_TABLES : Number(limit.value) };
  };
  return { body, read };
}

/** @param {OrganiserGrant} grant */
function showGrant({ name, link }) {
  const advice = `Whoever has this link can make, export and delete the tables of ${name}. Send it to them alone.`;
  const once = h("p", { class: "hint" }, "It is shown only now. If it is lost, press New link beside their name.");
  showLink("The organiser’s link", link, advice, once);
}
