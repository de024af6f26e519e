/** Asks for a link or an invite, joins its table, and tells the user when the connection fails or returns. */

import { seatLinkText } from "../js/guest.js";
import { connect, isInviteLink, parseLink } from "../js/rollbridge.js";
import * as foundryApi from "./foundry-api.js";
import { askForName } from "./invite-dialog.js";
import { seat } from "./seat.js";

/** @import {Table} from "../js/rollbridge.js" */

const ROLES = { gm: "a GM", player: "a player", spectator: "a spectator" };
// The user is not told of an outage that is shorter than this many milliseconds.
const OUTAGE_NOTICE_DELAY = 3000;
const PROMPT =
  "Paste the link or invite that your GM sent you. It stays in this browser. To come back here, type /rb join.";
const KEEP_LINK = "Your own link opens this seat on the table's page. Copy it before you leave or change tables.";

let isAsking = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let outage;
let isOutageShown = false;

/** Join with the saved link, or ask for one on the first visit. A user who declined has an empty link saved. */
export function resume() {
  const { link } = foundryApi.saved();
  if (link === undefined) return void askForLink();
  try {
    joinTable(link);
  } catch (error) {
    foundryApi.notify("error", `${errorMessage(error)} Type /rb join.`);
  }
}

/** @param {string} [pasted] A link to try before asking. */
export async function askForLink(pasted) {
  const problem = pasted ? await tryLink(pasted) : "";
  if (problem === undefined) return;
  if (isAsking) return void (problem && foundryApi.notify("error", problem));
  isAsking = true;
  try {
    await (!problem && seat.table?.state === "diverged" ? offerNewHistory(seat.table) : askUntilValid(problem));
  } finally {
    isAsking = false;
  }
}

/** @param {string} problem What was wrong with the last link. */
async function askUntilValid(problem) {
  const { table } = seat;
  const answer = await foundryApi.showDialog({
    title: "Join a Rollbridge table",
    lines: [problem, table?.state === "live" ? `${describeSeat(table)} ${KEEP_LINK}` : "", PROMPT].filter(Boolean),
    field: "Your link",
    buttons: { join: "Join", ...(table && { copy: "Copy my link", leave: "Leave the table" }), later: "Not now" },
  });
  if (answer?.button === "join") {
    const next = await tryLink(answer.text);
    if (next !== undefined) await askUntilValid(next);
  } else if (answer?.button === "copy") {
    await foundryApi.copyText(seatLinkText(parseLink(foundryApi.saved().link ?? "")));
    foundryApi.notify("info", "Your link is copied. Whoever has it can roll as you, so never paste it into chat.");
  } else if (answer?.button === "leave") {
    await foundryApi.save({ link: "", invited: undefined });
    joinTable("");
  } else if (foundryApi.saved().link === undefined) {
    await foundryApi.save({ link: "" });
  }
}

/**
 * @param {string} invite
 * @returns {Promise<string | undefined>} What went wrong. It is empty if the user wants to paste another link.
 */
async function tryInvite(invite) {
  try {
    const { link, button } = await askForName(invite);
    if (!link) return button === "back" ? "" : undefined;
    const problem = await tryLink(link);
    return problem && `${problem} Your seat is kept: paste the invite again to reach it.`;
  } catch (error) {
    return errorMessage(error);
  }
}

/**
 * Test a link, and save it and join only if it works. A bad paste therefore leaves the current seat as it is.
 * @param {string} link
 * @returns {Promise<string | undefined>} What is wrong with the link, or undefined if it worked.
 */
async function tryLink(link) {
  if (isInviteLink(link)) return tryInvite(link);
  try {
    const trial = await connect(link);
    trial.close();
    foundryApi.notify("info", `${describeSeat(trial)} Try /rb 1d20.`);
  } catch (error) {
    // A changed history does not mean that the link is wrong. The user is asked about it after joining.
    if (/** @type {{code?: string}} */ (error).code !== "diverged") return errorMessage(error);
  }
  await foundryApi.save({ link });
  joinTable(link);
}

/** @param {string} link */
function joinTable(link) {
  seat.switchTo(link)?.on("unasked", ({ seq }) => {
    foundryApi.notify(
      "warning",
      `Roll #${seq} was made on your seat from elsewhere. If that was not you, replace your link on the table's page.`,
    );
  });
}

/** @param {Table} table */
function describeSeat({ name, role, seat, seats }) {
  return `You sit at ${name} as ${seats.find((other) => other.seat === seat)?.name}, ${ROLES[role]}.`;
}

/** @param {Table} table */
async function offerNewHistory(table) {
  const answer = await foundryApi.showDialog({
    title: "The table's history has changed",
    lines: [errorMessage(table.error), "Going on saves a file with the last record that this browser saw, as proof."],
    buttons: { later: "Not now", accept: "Accept the new history" },
  });
  if (answer?.button !== "accept") return;
  if (table.lastSeen) foundryApi.saveJson(`rollbridge-record-${table.lastSeen.seq}.json`, table.lastSeen);
  await foundryApi.save({ settled: undefined });
  await seat.acceptHistory().catch(() => {});
}

/** @param {unknown} error */
export function errorMessage(error) {
  return error instanceof Error ? error.message : String(error);
}

seat.on("state", (table) => {
  clearTimeout(outage);
  if (!table?.error) {
    if (table?.state === "live" && isOutageShown) foundryApi.notify("info", "The service is back.");
    isOutageShown = false;
    return;
  }
  const { message } = table.error;
  if (table.state === "closed" || table.state === "diverged") {
    foundryApi.notify("error", `${message} Then type /rb join.`, { permanent: true });
  } else if (!isOutageShown) {
    outage = setTimeout(() => ((isOutageShown = true), foundryApi.notify("warning", message)), OUTAGE_NOTICE_DELAY);
  }
});
