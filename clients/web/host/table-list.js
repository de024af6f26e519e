/** The host's list of tables, which it keeps up to date, and the buttons of each table. */

import { button, codeOf, confirm, download, field, setOptions, toast } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { LiveList } from "../shared/live-list.js";
import { Poller } from "../shared/poller.js";
import { forgetSeat, knownSeats, onSavedChange, openSeat, rememberSeat } from "../shared/saved-seats.js";
import { checkLinks } from "../shared/seat-checks.js";
import { logFileName, showLink } from "../shared/share-link.js";

/** @import {Grant, Host, Organiser, SystemInfo, TableSummary} from "../../js/rollbridge.js" */
/** @import {KnownSeat} from "../shared/saved-seats.js" */

const MAX_LISTED = 50;
const TABLES_A_REQUEST = 100;

/** @extends {LiveList<TableSummary>} */
export class TableList extends LiveList {
  #list = h("ul", { class: "plain stack", "aria-label": "Tables" });
  #stale = h("p", { class: "notice warn", role: "status" });
  #only = h("div");
  element = h("div", { class: "stack" }, this.#stale, this.#only, this.#list);
  filter = h("input", {
    type: "search",
    placeholder: "Find a table",
    "aria-label": "Find a table",
    oninput: () => this.#draw(),
  });
  /** @type {Map<string, HTMLElement>} The rows that are drawn, by all that their buttons depend on. */
  #rows = new Map();
  /** @type {Map<string, number | undefined>} The head of each token's table when that token was last checked. */
  #checkedAt = new Map();
  /** @type {Organiser[]} */
  #organisers = [];
  /** @type {Organiser | undefined} The organiser whose tables alone are listed. */
  #chosen;
  #poller = new Poller(() => this.#poll());
  #host;
  #systems;

  /**
   * @param {Host} host
   * @param {SystemInfo[]} systems
   * @param {TableSummary[]} tables
   */
  constructor(host, systems, tables) {
    super(() => host.tables());
    this.all = tables;
    this.#host = host;
    this.#systems = systems;
    this.onChange(() => (this.isKeyRefused ? this.#poller.stop() : this.#draw()));
    let seats = JSON.stringify(knownSeats());
    onSavedChange(() => {
      if (seats === (seats = JSON.stringify(knownSeats()))) return;
      this.#draw();
      this.#poller.readSoon();
    });
    this.#draw();
    if (knownSeats().length) this.#poller.readSoon();
  }

  get isKeyRefused() {
    return codeOf(this.error) === "unauthorized";
  }

  /** The tables in the order of their names. */
  get sorted() {
    return [...this.all].sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  }

  /** @param {Organiser[]} organisers */
  setOrganisers(organisers) {
    this.#organisers = organisers;
    this.showOnly(this.#chosen?.organiser);
  }

  /** @param {string} [id] The organiser whose tables are to be listed. Without one, all are. */
  showOnly(id) {
    const [before, chosen] = [this.#chosen, this.#organisers.find(({ organiser }) => organiser === id)];
    this.#chosen = chosen;
    if (before?.organiser !== chosen?.organiser || before?.name !== chosen?.name) {
      this.filter.value = "";
      const whose = h("p", { class: "grow" }, "These are the tables of ", h("b", {}, h("bdi", {}, chosen?.name)), ".");
      const all = button("Show all tables", () => this.showOnly());
      fill(this.#only, chosen && h("div", { class: "notice row" }, whose, all));
    }
    this.#draw();
  }

  /** Reads the tables, and checks this browser's links at those that have changed, since a list shows no new link. */
  async #poll() {
    await this.refresh();
    const heads = new Map(this.all.map(({ table, head }) => [table, head.seq]));
    const due = knownSeats().filter(({ table, token }) => this.#checkedAt.get(token) !== (heads.get(table) ?? -1));
    await checkLinks(due);
    for (const { table, token } of due) this.#checkedAt.set(token, heads.get(table) ?? -1);
    return 1 + Math.floor(this.all.length / TABLES_A_REQUEST) + due.length;
  }

  #draw() {
    const wanted = this.filter.value.trim().toLowerCase();
    const organiserOf = new Map(this.#organisers.flatMap((one) => one.tables.map((table) => [table, one])));
    const found = this.sorted
      .filter(({ table }) => !this.#chosen || organiserOf.get(table) === this.#chosen)
      .filter(({ name, table }) => name.toLowerCase().includes(wanted) || table === wanted);
    const rest = found.length - MAX_LISTED;
    const seats = knownSeats();
    this.filter.hidden = this.all.length < 6 && !wanted;
    const stale = this.error ? "The service is not answering, so this list may be out of date." : "";
    if (stale !== this.#stale.textContent) this.#stale.textContent = stale;

    // Rows are kept where they can be, because a button that is replaced while it is being pressed does nothing.
    const rows = new Map();
    for (const summary of found.slice(0, MAX_LISTED)) {
      const mine = seats.find(({ table, seat }) => table === summary.table && hasSeat(summary, seat));
      const key = JSON.stringify([summary.table, summary.ended, mine]);
      const row = this.#rows.get(key) ?? this.#drawRow(summary, mine);
      const about = this.#describe(summary, organiserOf.get(summary.table));
      fill(/** @type {HTMLElement} */ (row.querySelector("small")), about);
      rows.set(key, row);
    }
    const noneYet = this.#chosen ? "They have no tables." : "No tables yet. Create the first above.";
    const none = wanted ? "No table has that name." : noneYet;
    const hint = rest > 0 ? `And ${rest.toLocaleString()} more. Find one by its name.` : !found.length && none;
    if (hint) rows.set(hint, this.#rows.get(hint) ?? h("li", { class: "hint" }, hint));
    if ([...rows.keys()].join() !== [...this.#rows.keys()].join()) refill(this.#list, [...rows.values()]);
    this.#rows = rows;
  }

  /**
   * @param {TableSummary} summary
   * @param {Organiser} [organiser]
   */
  #describe({ system, seats, head }, organiser) {
    const gms = seats.filter((seat) => seat.role === "gm").map((seat) => seat.name);
    const title = this.#systems.find((info) => info.system === system)?.title ?? system;
    const size = `${seats.length} seat${seats.length === 1 ? "" : "s"} · ${(head.seq + 1).toLocaleString()} records`;
    const organised = organiser ? [" · organised by ", h("bdi", {}, organiser.name)] : [];
    return [`${title} · ${size} · run by `, h("bdi", {}, gms.join(", ")), ...organised];
  }

  /**
   * @param {TableSummary} summary
   * @param {KnownSeat} [mine]
   */
  #drawRow({ table, name, ended }, mine) {
    const act = (/** @type {string} */ text, /** @type {() => unknown} */ action, classes = "small") =>
      button(text, action, classes, `${text}: ${name}`);
    return h(
      "li",
      { class: "card row" },
      h(
        "div",
        { class: "grow wide" },
        h("h3", {}, h("bdi", {}, name), " ", ended && h("span", { class: "tag" }, "Ended")),
        h("small"),
      ),
      h(
        "div",
        { class: "row" },
        mine && act("Open", () => openSeat(mine)),
        act("New GM link", () => this.#relink(table)),
        act("Export", () => this.#export(table, name)),
        act("Delete", () => this.#delete(table, name), "small danger"),
      ),
    );
  }

  /**
   * Remembers a GM's new link, and shows it.
   * @param {Grant} grant
   * @param {string} tableName
   * @param {string} name
   */
  showNewLink(grant, tableName, name) {
    rememberSeat({ table: grant.table, seat: grant.seat, token: grant.token, role: "gm", name, tableName });
    const advice = `Whoever has this link is the GM of ${tableName}. Open it if that is you, or send it to them alone.`;
    const open = button("Open the table", () => openSeat(grant), "");
    showLink("The GM’s link", grant.link, advice, h("div", {}, open));
  }

  /**
   * @param {string} table
   * @param {string} name
   */
  async #export(table, name) {
    download(logFileName(name), await this.#host.log(table));
  }

  /** @param {string} table */
  async #relink(table) {
    await this.refresh();
    const { name, seats } = this.all.find((summary) => summary.table === table) ?? {};
    if (name === undefined || !seats) return toast("That table has been deleted");
    const gms = seats.filter((seat) => seat.role === "gm");
    const isChoice = gms.length > 1;
    const gm = setOptions(h("select", { required: true }), [
      ...(isChoice ? [["", "Choose one"]] : []),
      ...gms.map((seat) => [seat.seat, seat.name]),
    ]);
    const whose = isChoice ? "The GM whom you choose" : gms[0].name;
    const body = [
      h("p", {}, `${whose} is shut out of ${name} at once, on every device, until you send them the new link.`),
      h("p", { class: "hint" }, "Do this only if their link was lost or leaked. Their rolls and sheets stay."),
      isChoice && field("GM", gm, ""),
    ];
    confirm({ title: "Replace a GM’s link?", body, verb: "Issue the link", danger: true }, async () => {
      this.showNewLink(await this.#host.relink(table, gm.value), name, gm.selectedOptions[0].text);
    });
  }

  /**
   * @param {string} table
   * @param {string} name
   */
  #delete(table, name) {
    const exportFirst = button("Export the log first", () => this.#export(table, name));
    const understood = h("input", { type: "checkbox", required: true });
    const body = [
      h("p", {}, `${name} will be deleted for good, with its seats, its sheets and its log.`),
      h("div", {}, exportFirst),
      h("label", { class: "tick" }, understood, "I know that this cannot be undone"),
    ];
    confirm({ title: "Delete this table?", body, verb: "Delete the table", danger: true }, async () => {
      await this.#host.deleteTable(table).catch((error) => {
        if (codeOf(error) !== "not_found") throw error;
      });
      await this.refresh();
      forgetSeat({ table });
      toast("Table deleted");
    });
  }
}

/**
 * @param {TableSummary} summary
 * @param {string} id
 */
function hasSeat({ seats }, id) {
  return seats.some(({ seat }) => seat === id);
}
