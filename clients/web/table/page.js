/** The table's page: finds the seat, and puts the parts together. */

import { join, Service } from "../../js/rollbridge.js";
import { CallForm } from "../calls/form.js";
import { Prompts } from "../calls/prompts.js";
import { FightPanel } from "../fight/panel.js";
import { FightStrip } from "../fight/strip.js";
import { button } from "../shared/dialogs.js";
import { SERVICE } from "../shared/saved-seats.js";
import { byId, fill, h } from "../shared/dom.js";
import { ROLES } from "../shared/labels.js";
import { RollTablesPanel } from "../roll-tables/panel.js";
import { SheetsPanel } from "../sheets/panel.js";
import { Sheets } from "../sheets/sheets.js";
import { Alerts } from "./alerts.js";
import { Cards } from "./cards.js";
import { Feed } from "./feed.js";
import { HistoryPanel } from "./history.js";
import { OwnSeat } from "./own-seat.js";
import { RollBox } from "./roll-box.js";
import { chooseSeat, showSeatChooser } from "./seat-chooser.js";
import { SeatsPanel } from "./seats.js";
import { StatsPanel } from "./stats.js";
import { witnessWhileAwake } from "./witnessing.js";

/** @import {Table} from "../../js/rollbridge.js" */
/** @import {SeatKey} from "../shared/saved-seats.js" */
/** @typedef {{element: HTMLElement, open?: () => unknown}} Panel */

// A witnessed roll takes two records, so this is at least 50 rolls at a busy table.
const RECENT = 100;
const STATES = {
  connecting: "Connecting",
  live: "Live",
  reconnecting: "Reconnecting",
  diverged: "Stopped",
  closed: "Closed",
};

/** @param {SeatKey} key */
function joinTable(key) {
  const table = join({ url: SERVICE, ...key }, { recent: RECENT, witness: true });
  const own = new OwnSeat(table, key);
  witnessWhileAwake(table);
  // Watched from the start, the calls that the stream brings need not be fetched.
  table.watchCalls();
  const sheets = new Sheets(table);
  const cards = new Cards(table, sheets);
  const feed = new Feed(table, cards);
  new Alerts(table, own, cards, () => feed.clear());
  let hasPanels = false;

  const showState = () => {
    byId("state").dataset.state = table.state;
    fill(byId("state"), STATES[table.state]);
    if (table.name) fill(byId("name"), table.name);
    if (table.state === "closed" && !hasPanels) showSeatChooser(key.table);
    if (table.state !== "live" || hasPanels) return;
    hasPanels = true;
    buildPanels(table, own, { sheets, cards, feed });
  };
  table.on("state", showState);
  showState();
}

/**
 * @param {Table} table
 * @param {OwnSeat} own
 * @param {{sheets: Sheets, cards: Cards, feed: Feed}} parts
 */
function buildPanels(table, own, { sheets, cards, feed }) {
  const service = new Service(SERVICE);
  const { name } = own;
  document.title = `${table.name} · Rollbridge`;
  fill(byId("seat"), h("bdi", {}, name), name !== ROLES[table.role] && ` · ${ROLES[table.role]}`);

  const onRolled = () => {
    show("rolls");
    feed.toTop();
  };
  const box = new RollBox(table, service, sheets, onRolled);
  new Prompts({ table, sheets, box, onRolled });
  if (table.role === "gm") {
    const callForm = new CallForm(table, service, sheets, onRolled);
    box.extras.append(button("Call for a roll", () => callForm.open()));
  }
  fill(byId("turn"), new FightStrip(table, () => show("fight")).element);
  cards.onButton = (formula) => box.rollShortcut({ formula, system: "foundry-macro" });
  const history = new HistoryPanel(table, cards, sheets);
  const sheetsPanel = new SheetsPanel(table, service, sheets, box);
  const rollTables = new RollTablesPanel(table, box);
  const show = tabs({
    sheets: ["Sheets", sheetsPanel],
    fight: ["Fight", new FightPanel(table, sheets)],
    rollTables: ["Roll tables", rollTables],
    history: ["History", history],
    stats: ["Stats", new StatsPanel(table)],
    table: ["Table", new SeatsPanel(table, own)],
  });
  feed.onOlder = (before) => {
    show("history");
    history.browse(before);
  };
  byId("room").hidden = false;
  if (table.role === "gm" && table.seats.length === 1) show("table");
  if (sheetsPanel.hasInterruptedDraft) show("sheets");
  if (rollTables.hasInterruptedDraft) show("rollTables");
  // Focus the formula only where there is a mouse. On a phone, the keyboard would cover the feed.
  if (matchMedia("(pointer: fine)").matches) box.focus();
}

/**
 * A narrow screen shows one view at a time. A wide one keeps the rolls beside the last other view.
 * @param {Record<string, [string, Panel]>} panels
 */
function tabs(panels) {
  const titles = [["rolls", "Rolls"], ...Object.entries(panels).map(([view, [title]]) => [view, title])];
  const buttons = titles.map(([view, title]) => h("button", { "data-view": view, onclick: () => show(view) }, title));
  const wide = matchMedia("(min-width: 56rem)");
  let beside = "sheets";

  const mark = () => {
    const current = wide.matches ? beside : document.body.dataset.view;
    for (const button of buttons) button.setAttribute("aria-current", String(button.dataset.view === current));
    for (const [view, [, { element }]] of Object.entries(panels)) element.hidden = view !== current;
  };
  const show = (/** @type {string} */ view) => {
    document.body.dataset.view = view;
    if (view !== "rolls") beside = view;
    mark();
    if (!wide.matches) scrollTo(0, 0);
    panels[view]?.[1].open?.();
  };
  fill(byId("tabs"), buttons);
  fill(
    byId("panels"),
    Object.values(panels).map(([, panel]) => panel.element),
  );
  wide.addEventListener("change", mark);
  mark();
  return show;
}

const key = chooseSeat();
if (key) joinTable(key);
