/**
 * Adds a card or a mark to each chat message that refers to the table's records, and redraws it as records arrive.
 *
 * A card replaces the whole content of a message that this module posted. A mark is a line under a game system's own
 * roll.
 */

import { drawCard, drawMark } from "./card-elements.js";
import * as foundryApi from "./foundry-api.js";
import { checkMessage } from "./message-check.js";
import { claimsOf } from "./message-data.js";
import { seat } from "./seat.js";

const RETRY_DELAY = 5000;
const OUR_CLASSES = '[class*="rollbridge"]';

/**
 * The elements that hold our cards and marks. The references are weak, because Foundry does not say when it discards a
 * drawn message.
 * @type {Set<WeakRef<HTMLElement>>}
 */
const containers = new Set();
/**
 * What each container shows.
 * @type {WeakMap<HTMLElement, {message: foundryApi.Message, isCard: boolean, drawn?: Node}>}
 */
const shown = new WeakMap();
/** @type {WeakMap<HTMLElement, HTMLElement | undefined>} The container in each drawn message, if it needs one. */
const containerIn = new WeakMap();
/** @type {Set<string>} The records and calls that are being fetched. */
const loading = new Set();
let isRedrawDue = false;

/**
 * Add a card or a mark to a message that Foundry has just drawn, if it needs one.
 * @param {foundryApi.Message} message
 * @param {HTMLElement} messageElement
 */
export function showCard(message, messageElement) {
  // Game systems such as dnd5e rewrite a message after Foundry's hook, and do not always call a hook of their own.
  if (!containerIn.has(messageElement))
    new MutationObserver(() => place(messageElement)).observe(messageElement, { childList: true, subtree: true });
  containerIn.get(messageElement)?.remove();
  containerIn.set(messageElement, undefined);
  // We have drawn nothing here yet, so any element with one of our classes was written to imitate a card.
  const isImitation = messageElement.querySelector(OUR_CLASSES) !== null;
  if (!isImitation && !claimsOf(message).length) return;

  const container = document.createElement("div");
  container.className = "rollbridge";
  const isCard = message.claim !== undefined || isImitation;
  shown.set(container, { message: isImitation ? { ...message, claim: null, content: "" } : message, isCard });
  containers.add(new WeakRef(container));
  containerIn.set(messageElement, container);
  place(messageElement);
  draw(container);
}

/**
 * Put a message's card or mark in its body unless it is there, and remove anything else that looks like one.
 * @param {HTMLElement} messageElement
 */
function place(messageElement) {
  const container = containerIn.get(messageElement);
  for (const element of messageElement.querySelectorAll(OUR_CLASSES))
    if (!container?.contains(element)) element.remove();
  const body = foundryApi.bodyOf(messageElement);
  if (!container || body.contains(container)) return;
  if (shown.get(container)?.isCard) body.replaceChildren(container);
  else body.append(container);
}

/** @param {HTMLElement} container */
function draw(container) {
  const state = shown.get(container);
  if (!state) return;
  const result = checkMessage(state.message);
  for (const seq of result.missing ?? []) load(`record ${seq}`, () => seat.load(seq));
  for (const seq of result.missingCalls ?? []) load(`call ${seq}`, () => seat.loadCall(seq));
  const card = (state.isCard ? drawCard : drawMark)(state.message, result);
  // An unchanged card is not replaced, so that picked dice stay picked and open details stay open.
  if (state.drawn?.isEqualNode(card)) return;
  state.drawn = card.cloneNode(true);
  container.replaceChildren(card);
}

/**
 * Fetch something that a card needs, and redraw. After a failure, a delayed redraw asks for it again.
 * @param {string} key
 * @param {() => Promise<unknown>} read
 */
async function load(key, read) {
  if (loading.has(key)) return;
  loading.add(key);
  await read().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_DELAY)));
  loading.delete(key);
  redraw();
}

/** Redraw every card and mark soon. Several calls in a row share one redraw. */
function redraw() {
  if (isRedrawDue) return;
  isRedrawDue = true;
  setTimeout(() => {
    isRedrawDue = false;
    foundryApi.keepScroll(() => {
      for (const ref of containers) {
        const container = ref.deref();
        if (container) draw(container);
        else containers.delete(ref);
      }
    });
  });
}

seat.on("state", redraw);
seat.on("call", redraw);
seat.on("entry", ({ record }) => record.kind !== "roll" && redraw());
