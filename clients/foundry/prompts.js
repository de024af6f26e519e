/**
 * Shows a prompt over the game for each call that waits for this seat. The prompts follow the table's records, so they
 * are back after a reload, and go when the call is answered on any device, or closed.
 */

import { describeTarget } from "../js/rollbridge.js";
import { el } from "./elements.js";
import { rollTyped } from "./roll.js";
import { seat } from "./seat.js";

/** @import {CallStatus} from "../js/rollbridge.js" */

const list = Object.assign(el("section.prompts"), { ariaLabel: "Calls for a roll", ariaLive: "polite" });
/** @type {Map<string, HTMLFormElement>} Each prompt on screen, by its call's hash. A redraw keeps what was typed. */
const drawn = new Map();

export function showPrompts() {
  list.classList.add("rollbridge");
  document.body.append(list);
  for (const event of /** @type {const} */ (["call", "state", "reset"])) seat.on(event, draw);
}

function draw() {
  const { table } = seat;
  const isSeated = table && table.state !== "closed" && table.state !== "diverged";
  const waiting = isSeated ? table.watchCalls().open.filter(({ waitingForYou }) => waitingForYou) : [];
  const calls = new Map(waiting.map((status) => [status.record.hash, status]));
  for (const [hash, form] of drawn) {
    if (calls.has(hash)) continue;
    form.remove();
    drawn.delete(hash);
  }
  for (const [hash, status] of calls) {
    const form = drawn.get(hash) ?? list.appendChild(drawPrompt(status));
    drawn.set(hash, form);
    form.querySelector(".rollbridge-note")?.replaceChildren(termsOf(status));
  }
}

/** @param {CallStatus} status */
function termsOf(status) {
  const isOpponent = typeof status.target === "object" && status.target.seat === seat.table?.seat;
  const target = describeTarget(status);
  const against = isOpponent ? "The others roll against you." : target && `Against ${target}.`;
  return [against, status.record.blind && "Only the GMs will see your roll."].filter(Boolean).join(" ");
}

/** @param {CallStatus} status */
function drawPrompt({ seq, record, seats }) {
  const asked = seats.find((one) => one.seat === seat.table?.seat)?.formula ?? "";
  // A field of one line would drop a macro's line breaks.
  const field = document.createElement(asked.includes("\n") ? "textarea" : "input");
  Object.assign(field, { value: asked, required: true, ariaLabel: "Formula", autocomplete: "off", spellcheck: false });
  const roll = Object.assign(document.createElement("button"), { textContent: "Roll" });
  const caller = seat.table?.seats.find((one) => one.seat === record.seat)?.name ?? "The GM";
  const heading = `${caller} calls for ${record.purpose}`;
  const form = el("form.prompt", el("div.title", heading), el("div.note"), el("div.actions", field, roll));
  form.ariaLabel = heading;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    roll.disabled = true;
    await rollTyped(field.value, { call: seq });
    roll.disabled = false;
  });
  return /** @type {HTMLFormElement} */ (form);
}
