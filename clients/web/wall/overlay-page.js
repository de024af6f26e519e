/** The wall's stream overlay. Viewers see it and nobody operates it, so its errors are short. */

import { fade, rolls } from "../overlay/options.js";
import { byId, fill } from "../shared/dom.js";
import { takeSecret } from "../shared/saved-seats.js";
import { Board } from "./board.js";
import { followWall, tokenIn } from "./follow.js";

const STATES = {
  live: "",
  connecting: "Connecting…",
  reconnecting: "Reconnecting…",
  closed: "This link no longer works.",
};

const token = tokenIn(takeSecret());
if (token) {
  const wall = followWall(token, new Board(byId("board"), { mostOfOneTable: () => rolls, fade }));
  wall.on("state", (state) => fill(byId("state"), STATES[state] || undefined));
  fill(byId("state"), STATES.connecting);
} else {
  fill(byId("state"), "This overlay has no wall. Copy its link from the organiser’s page.");
}
