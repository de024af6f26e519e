/** The dialog that saves an evening, or the whole campaign, as a transcript. */

import { codeOf, confirm, download, field, setOptions } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { readBack } from "../../shared/read-back.js";
import { isLocal } from "../../shared/saved-seats.js";
import { fileNameOf } from "../../shared/share-link.js";
import { dayAndTime } from "./invite-terms.js";

/** @import {Table, TranscriptQuery} from "../../../js/rollbridge.js" */

/** The hour at which one day's play ends and the next one's begins, so that an evening may run past midnight. */
const DAY_STARTS = 6;
/** @type {Record<string, string>} */
const SUFFIXES = { html: "html", markdown: "md", csv: "csv" };
/** @type {Record<string, {option: string, warning: string}>} The views that hold more than the whole table saw. */
const OWN_VIEWS = {
  gm: {
    option: "GMs: hidden rolls too",
    warning: "This file will show hidden rolls, sealed targets and private sheets. Do not give it to your players.",
  },
  player: {
    option: "Me: my hidden rolls too",
    warning: "This file will show what only you and the GMs have seen. Keep it to yourself.",
  },
};

/**
 * Returns the day of play that a time belongs to, as a date input writes it.
 * @param {number} time
 */
function dayOf(time) {
  const date = new Date(time);
  if (date.getHours() < DAY_STARTS) date.setDate(date.getDate() - 1);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((n) => String(n).padStart(2, "0")).join("-");
}

/** @param {string} day */
function timesOf(day) {
  const date = new Date(`${day}T00:00`);
  const since = date.setHours(DAY_STARTS);
  return { since, until: date.setDate(date.getDate() + 1) };
}

/**
 * @param {Table} table
 * @param {TranscriptQuery} query
 */
async function fetchInLocalTime(table, query) {
  try {
    return await table.transcript({ ...query, zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  } catch (error) {
    if (codeOf(error) !== "bad_request") throw error;
    // The service does not know this browser's time zone. The file says that its times are in UTC.
    return table.transcript(query);
  }
}

/** @param {Table} table */
export async function showTranscriptDialog(table) {
  const [lastRoll] = (await readBack(table, { kind: "roll" }, 1, () => true)).entries;
  const today = dayOf(Date.now());
  const lastPlayed = lastRoll ? dayOf(lastRoll.record.time) : today;
  const ownView = OWN_VIEWS[table.role];

  const period = setOptions(h("select"), [
    ["tonight", "Tonight"],
    ["day", "A chosen day"],
    ["all", "Everything"],
  ]);
  // On the morning after, what is wanted is the last evening that had a roll.
  period.value = lastPlayed === today ? "tonight" : "day";
  const day = h("input", { type: "date", required: true, min: "1971-01-01", max: "9999-12-30", value: lastPlayed });
  const dayField = field("Day", day);
  const format = setOptions(h("select"), [
    ["html", "A web page (HTML)"],
    ["markdown", "Markdown"],
    ["csv", "A spreadsheet (CSV)"],
  ]);
  const reader = setOptions(h("select"), [
    ["spectator", "Everyone: nothing hidden"],
    ...(ownView ? [[table.role, ownView.option]] : []),
  ]);
  const [span, warning] = [h("p", { class: "hint" }), h("p", { class: "notice warn", role: "alert" })];
  const chosenDay = () => ({ tonight: today, day: day.value })[period.value];

  const update = () => {
    const chosen = chosenDay();
    const times = chosen ? timesOf(chosen) : undefined;
    dayField.hidden = day.disabled = period.value !== "day";
    fill(span, times && `From ${dayAndTime(times.since)} to ${dayAndTime(times.until)}.`);
    fill(warning, reader.value !== "spectator" && ownView.warning);
  };
  const save = async () => {
    const chosen = chosenDay();
    const query = { format: format.value, role: reader.value, ...(chosen && timesOf(chosen)) };
    const name = [fileNameOf(table.name), chosen, reader.value !== "spectator" && "private"].filter(Boolean).join("-");
    const file = await fetchInLocalTime(table, /** @type {TranscriptQuery} */ (query));
    download(`${name}.${SUFFIXES[query.format]}`, file);
  };
  const body = [
    h("div", { class: "row fields" }, field("What to save", period), dayField),
    span,
    h("div", { class: "row fields" }, field("Who will read it", reader, "grow wide"), field("Format", format)),
    warning,
    isLocal(table.publicUrl) && h("p", { class: "hint" }, "Its proof links will work only on this computer."),
  ];
  confirm({ title: "Save a transcript", body, verb: "Save" }, save).addEventListener("input", update);
  update();
}
