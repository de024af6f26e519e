/**
 * Builds an overlay's link, for one table or many. Only spectators' tokens ever go into it, and nobody's link is
 * replaced to make it.
 */

import { knownSeats, seatKeysIn, SERVICE } from "../shared/saved-seats.js";
import { codeOf, confirm, field, messageOf } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { withSeat } from "../shared/seat-checks.js";
import { showLink } from "../shared/share-link.js";
import { loadStored, saveStored } from "../shared/storage.js";

/** @import {SeatKey} from "../shared/saved-seats.js" */
/**
 * A table that the dialog offers. `key` gets the key of a GM's or a spectator's seat there.
 * @typedef {{table: string, name: string, note?: string, key?: () => Promise<SeatKey>}} Source
 */

const SEAT_NAME = "Stream overlay";

/**
 * Lists the tables at which this browser has a GM's or a spectator's seat.
 * @returns {Source[]}
 */
export function knownSources() {
  const seats = knownSeats().filter((seat) => seat.role !== "player");
  return [...new Map(seats.map((seat) => [seat.table, seat.tableName]))].map(([table, name]) => sourceFor(table, name));
}

/**
 * Says how this browser can show a table, if it can.
 * @param {string} table
 * @param {string} name
 * @returns {Source}
 */
export function sourceFor(table, name) {
  const [gm, spectator] = ["gm", "spectator"].map((role) =>
    knownSeats().find((seat) => seat.table === table && seat.role === role),
  );
  const token = loadStored(`overlay.${table}`, "");
  if (gm) return { table, name, key: async () => gm };
  if (spectator) return { table, name, key: async () => spectator, note: `shares your link as ${spectator.name}` };
  if (token) return { table, name, key: async () => ({ table, token }) };
  return { table, name, note: "needs a spectator’s link from that table, pasted below" };
}

/**
 * @param {Source[]} sources
 * @param {string} [ticked] The id of a table to tick at the start.
 */
export function makeOverlayLink(sources, ticked) {
  const boxes = sources.map(({ table, key }) =>
    h("input", { type: "checkbox", checked: key && (table === ticked || sources.length === 1), disabled: !key }),
  );
  const pasted = h("textarea", { class: "secret", rows: 2, spellcheck: "false" });
  const initiative = h("input", { type: "checkbox" });
  const body = [
    h(
      "p",
      {},
      `An overlay watches each table from a spectator’s seat. Where you are a GM, one is added as “${SEAT_NAME}”. `,
      "Nobody’s link is replaced.",
    ),
    ...sources.map(({ name, note }, index) =>
      h("label", { class: "tick" }, boxes[index], h("span", {}, h("bdi", {}, name), " ", note && h("small", {}, note))),
    ),
    field("Other tables: paste their spectator or overlay links", pasted, ""),
    h("label", { class: "tick" }, initiative, "Show the order of initiative during a fight"),
  ];
  confirm({ title: "Stream overlay", body, verb: "Make the link" }, async () => {
    const keys = seatKeysIn(pasted.value);
    if (pasted.value.trim() && !keys.length) throw new Error("That text holds no link. Copy all of each link.");
    /** @type {Map<string, string>} */
    const tokens = new Map();
    const add = async (/** @type {string} */ name, /** @type {() => Promise<SeatKey>} */ find) => {
      try {
        const { table, token } = await find();
        tokens.set(table, token);
      } catch (error) {
        throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
      }
    };
    for (const [index, { table, name, key }] of sources.entries()) {
      if (key && boxes[index].checked)
        await add(name, async () => (await savedOverlayKey(table)) ?? spectatorKey(await key()));
    }
    for (const [index, key] of keys.entries()) await add(`Pasted link ${index + 1}`, () => spectatorKey(key));
    if (!tokens.size) throw new Error("Tick a table, or paste a link.");
    const [[table, token]] = tokens;
    const url = await withSeat({ table, token }, async (_, info) => info.public_url ?? SERVICE);
    const query = initiative.checked ? "?initiative=1" : "";
    const link = `${url}/overlay${query}#${[...tokens].map((pair) => pair.join(".")).join(",")}`;
    const advice = "In OBS, add a Browser source with this as its URL. The background is transparent.";
    showLink("Your overlay’s link", link, advice);
  });
}

/**
 * Returns the key of the seat that was added for an earlier overlay, if it still works. Reusing it keeps that overlay
 * working. An older page also stored the links of people who watch, and those are never reused.
 * @param {string} table
 */
async function savedOverlayKey(table) {
  const token = loadStored(`overlay.${table}`, "");
  if (!token) return undefined;
  try {
    if (await withSeat({ table, token }, async (_, info) => isOverlaySeat(info))) return { table, token };
  } catch (error) {
    if (codeOf(error) !== "unauthorized") throw error;
  }
  saveStored(`overlay.${table}`, null);
  return undefined;
}

/** @param {{seats: {seat: string, name: string}[], you: {seat: string}}} info */
function isOverlaySeat({ seats, you }) {
  return seats.some(({ seat, name }) => seat === you.seat && name === SEAT_NAME);
}

/**
 * @param {SeatKey} key
 * @returns {Promise<SeatKey>}
 */
function spectatorKey(key) {
  return withSeat(key, async (table, info) => {
    const { role } = info.you;
    if (role === "player") throw new Error("That is a player’s link. An overlay needs a spectator’s, from that table.");
    const found =
      role === "gm" ? ((await savedOverlayKey(key.table)) ?? (await table.addSeat(SEAT_NAME, "spectator"))) : key;
    if (role === "gm" || isOverlaySeat(info)) saveStored(`overlay.${key.table}`, found.token);
    return found;
  });
}
