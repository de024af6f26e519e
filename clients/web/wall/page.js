/** The wall: the latest public rolls of all an organiser's tables, for a projector or a phone. */

import { byId, fill, h } from "../shared/dom.js";
import { keepSecretInHistory, takeSecret } from "../shared/saved-seats.js";
import { isSaved, loadStored, saveStored } from "../shared/storage.js";
import { Board } from "./board.js";
import { followWall, tokenIn } from "./follow.js";

// A token starts with its organiser's id, which is no secret.
const ID_DIGITS = 16;
const LEAST_OF_ONE_TABLE = 3;

const NO_TABLES = "There are no tables yet. New ones appear here by themselves.";
const NO_ROLLS = "Rolls appear here as they are made.";
const NO_LINK = "This page needs a wall’s whole link. Ask the organiser for it.";
const REPLACED = "This wall’s link has been replaced or withdrawn. Ask the organiser for the new one.";
const REFUSED = "This wall’s link has been replaced, or is not complete. Ask the organiser for the new one.";

/** @param {string} token */
function idOf(token) {
  return token.slice(0, ID_DIGITS);
}

/**
 * The address bar may be on a projector, so it keeps only the id, and a bookmark finds the token under this key. It is
 * among the overlays' keys, so that forgetting an organiser's key forgets it too.
 * @param {string} token
 */
function storageKey(token) {
  return `overlay.wall.${idOf(token)}`;
}

/** @param {string} text */
function showProblem(text) {
  fill(byId("message"), h("p", { class: "notice bad", role: "alert" }, text));
}

/** @param {string} token */
function show(token) {
  // A busy table must leave room for the others, but a few tables may fill the board between them.
  const mostOfOneTable = (/** @type {number} */ room) =>
    Math.max(LEAST_OF_ONE_TABLE, Math.ceil(room / wall.tables.size));
  /** @type {import("../../js/rollbridge.js").Wall} */
  const wall = followWall(token, new Board(byId("board"), { mostOfOneTable }));
  let wasLive = false;

  const draw = () => {
    const { name, state, tables, error } = wall;
    const isOpen = wasLive && state !== "closed";
    if (name) {
      fill(byId("name"), h("bdi", {}, name));
      document.title = `${name} · Wall · Rollbridge`;
    }
    fill(byId("count"), isOpen && `${tables.size.toLocaleString()} table${tables.size === 1 ? "" : "s"}`);
    fill(byId("state"), state === "connecting" ? "Connecting…" : state === "reconnecting" && "Reconnecting…");
    if (error?.code === "unauthorized") showProblem(wasLive ? REPLACED : REFUSED);
    else if (error && !isOpen) showProblem(error.message);
    else fill(byId("message"), isOpen && h("p", { class: "waiting" }, tables.size ? NO_ROLLS : NO_TABLES));
  };
  wall.on("tables", draw);
  wall.on("state", (state) => {
    if (state === "live" && !wasLive) {
      wasLive = true;
      saveStored(storageKey(token), token);
      keepSecretInHistory(isSaved(storageKey(token)) ? "" : token, idOf(token));
    }
    draw();
  });
  draw();
}

/** Offers the whole screen, and keeps the screen awake while the wall has it. */
function offerFullScreen() {
  const button = byId("full-screen");
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let lock;
  const keepAwake = () => {
    lock?.then((held) => held?.release());
    const isWanted = document.fullscreenElement && !document.hidden;
    lock = isWanted ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
  };
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", () => document.documentElement.requestFullscreen().catch(() => {}));
  for (const event of ["fullscreenchange", "visibilitychange"]) document.addEventListener(event, keepAwake);
}

const token = tokenIn(takeSecret(idOf)) || loadStored(storageKey(location.hash.slice(1)), "");
offerFullScreen();
if (token) show(token);
else showProblem(NO_LINK);
