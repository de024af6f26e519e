/** The host's page: create, list, export and delete tables. An organiser gets the same page, for their own tables. */

import { parseHostLink, Service } from "../../js/rollbridge.js";
import { button, closeDialogs, codeOf, field, form, problem, setOptions } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { makeOverlayLink, sourceFor } from "../overlay/link.js";
import { addUnlessNameTaken } from "../shared/same-name.js";
import { SERVICE, takeSecret } from "../shared/saved-seats.js";
import { loadStored } from "../shared/storage.js";
import { confirmForgettingKey, keyForm, signIn } from "./key.js";
import { OrganiserView } from "./organiser-view.js";
import { OrganiserList } from "./organisers.js";
import { TableList } from "./table-list.js";

/** @import {Host, SystemInfo} from "../../js/rollbridge.js" */

const ORGANISER_SHUT_OUT = "The host has replaced or removed this organiser’s key. Ask the host for a new link.";

const page = byId("host");

/**
 * @param {string} key
 * @param {boolean} [isStored]
 */
async function openHostPage(key, isStored) {
  const systems = await new Service(SERVICE).systems();
  const { host, tables, organiser, tabOnlyNotice, stopWatching } = await signIn(key, isStored);
  const list = new TableList(host, systems, tables);
  const own = organiser && new OrganiserView(host, organiser);
  const organisers = own ? undefined : listOrganisers(host, list);
  const refreshRest = () => void (own ?? organisers)?.refresh();
  refreshRest();
  list.onChange(() => {
    if (!list.isKeyRefused) return refreshRest();
    stopWatching();
    closeDialogs();
    askForKey(organiser ? new Error(ORGANISER_SHUT_OUT) : list.error);
  });
  const overlay = async () => {
    await list.refresh();
    if (!list.isKeyRefused) makeOverlayLink(list.sorted.map(({ table, name }) => sourceFor(table, name)));
  };
  fill(
    page,
    h(
      "div",
      { class: "row" },
      own?.title ?? h("h1", { class: "grow" }, "Host"),
      organisers && button("Organisers", () => goTo(organisers.element), "small quiet"),
      !tabOnlyNotice && button("Forget the key", () => confirmForgettingKey(organiser), "small quiet"),
    ),
    tabOnlyNotice,
    h("section", { class: "card stack" }, h("h2", {}, "New table"), own?.allowance, newTableForm(host, systems, list)),
    own?.wall,
    h("div", { class: "row" }, h("h2", { class: "grow" }, "Tables"), list.filter, button("Stream overlay", overlay, "")),
    list.element,
    organisers?.element,
  );
}

/**
 * @param {Host} host
 * @param {TableList} tables
 */
function listOrganisers(host, tables) {
  const organisers = new OrganiserList(host, (organiser) => {
    tables.showOnly(organiser);
    goTo(tables.element);
  });
  organisers.onChange(() => tables.setOrganisers(organisers.all));
  return organisers;
}

/**
 * Scrolls to a part of the page, and gives the keyboard's focus to its first button.
 * @param {HTMLElement} part
 */
function goTo(part) {
  part.scrollIntoView();
  part.querySelector("button")?.focus({ preventScroll: true });
}

/**
 * @param {Host} host
 * @param {SystemInfo[]} systems
 * @param {TableList} list
 */
function newTableForm(host, systems, list) {
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
  const gm = h("input", { maxlength: 100, placeholder: "GM", autocomplete: "off" });
  const system = setOptions(
    h("select"),
    systems.filter((info) => !info.macros).map((info) => [info.system, info.title]),
  );
  const create = async () => {
    const asked = { name: name.value.trim(), system: system.value, gm: gm.value.trim() || "GM" };
    await list.refresh();
    await addUnlessNameTaken("table", asked.name, list.all, async () => {
      list.showNewLink(await host.createTable(asked), asked.name, asked.gm);
      name.value = "";
      list.refresh();
    });
  };
  return form(
    create,
    h("div", { class: "row fields" }, field("Name", name), field("System", system, "grow wide"), field("GM’s name", gm)),
    h("div", {}, h("button", { class: "button primary" }, "Create table")),
  );
}

/** @param {unknown} [error] */
function askForKey(error) {
  document.title = "Host · Rollbridge";
  const card = h("div", { class: "card" }, keyForm(openHostPage));
  fill(page, h("h1", {}, "Host"), error !== undefined && problem(error), card);
}

async function start() {
  const secret = takeSecret();
  try {
    const key = secret ? parseHostLink(`${SERVICE}/host#${secret}`).key : loadStored("host", "");
    await (key ? openHostPage(key, !secret) : askForKey());
  } catch (error) {
    if (codeOf(error) !== "unreachable") return askForKey(error);
    const again = button("Try again", () => location.reload(), "");
    fill(page, h("h1", {}, "Host"), problem(error), h("div", {}, again));
  }
}

await start();
