/**
 * Wraps Foundry's API, for both v13 and v14. No other file uses Foundry's globals. Every string that is passed in is
 * escaped, so Foundry shows it as plain text.
 */

import { queryFields, queryHtml } from "./query-fields.js";
import { paragraphs, toHtml } from "./text.js";

/** @import {Query, Visibility, Warning} from "../js/rollbridge.js" */
/** @typedef {Warning & {key?: string}} SavedWarning A witness's warning, with the public key of its table. */
/** @typedef {Actor.Implementation} Character */
/** @typedef {Partial<ChatMessage.SpeakerData>} Speaker */
/** @typedef {{formula: string, total: number, terms: object[]}} RollData A roll, as Foundry stores it. */

/**
 * A chat message. Any client can write one, so nothing in `claim` or a term's `tag` is to be trusted.
 * @typedef {object} Message
 * @property {string} id
 * @property {unknown} claim The message's flag, under either of our keys. Only a card has one.
 * @property {string} content
 * @property {string} flavor
 * @property {{total?: number, terms: RolledTerm[]}[]} rolls
 * @property {boolean} isPublic
 * @property {boolean} isMine
 * @property {boolean} isReroll The game system says that it made this message in place of one that it deleted.
 * @property {number} time
 */

/**
 * A dice term in a message.
 * @typedef {object} RolledTerm
 * @property {number} [sides]
 * @property {number[]} results
 * @property {unknown} tag The term's `rollbridge` option, which names the records that supplied its faces.
 * @property {boolean} isSecret The game system hides these dice from players, even in a public message.
 */

/**
 * A dice term that Foundry is rolling.
 * @typedef {object} Term
 * @property {object} key An object that is the same for every die of the term.
 * @property {number} left How many of its base dice are still to roll.
 * @property {string} die The part of the formula after the "d", such as "20" or "F".
 * @property {(tag: object) => void} label Stores a tag in the term, so that any message with the term has the tag.
 */

/** @type {Map<unknown, Visibility>} */
const MODES = new Map([
  ["publicroll", "public"],
  ["public", "public"],
  ["ic", "public"],
  ["blindroll", "blind"],
  ["blind", "blind"],
]);
/** The first release takes any `rollbridge` flag for a roll's, and would mark an announcement with one as forged. */
const ANNOUNCEMENT_FLAG = "rollbridge-announcement";
const REPEAT_NOTICE = 3000;
/** Foundry keeps a client setting in localStorage, under its module and name. */
export const WARNINGS_STORAGE_KEY = "rollbridge.warnings";

const readyGame = () => /** @type {foundry.Game & ReadyGame} */ (game);
const userKey = () => `${readyGame().world.id}/${readyGame().user.id}`;
const isV13 = () => readyGame().release.generation < 14;

/**
 * Register the module's settings and its dice method, and call these functions from Foundry's hooks.
 * @param {object} on
 * @param {() => void} on.ready
 * @param {(message: Message) => void} on.created A message was created, perhaps in place of one with the same id.
 * @param {(message: Message) => void} on.updated
 * @param {(message: Message, messageElement: HTMLElement) => void} on.drawn
 * @param {(text: string) => boolean} on.typed Returning true keeps the text out of the chat.
 * @param {(term: Term) => Promise<number | undefined>} on.fulfil
 * @param {() => void} on.configure
 */
export function start(on) {
  Hooks.once("init", () => {
    // These must be client settings, because Foundry sends settings of every other scope to every player.
    for (const name of /** @type {const} */ (["seats", "warnings"]))
      readyGame().settings.register("rollbridge", name, { scope: "client", config: false, type: Object, default: {} });
    readyGame().settings.registerMenu("rollbridge", "link", {
      name: "Your seat",
      label: "Join a table",
      hint: "Paste the invite or link that your GM sent you. It stays in this browser.",
      icon: "fa-solid fa-dice-d20",
      restricted: false,
      type: class extends foundry.applications.api.ApplicationV2 {
        /** @override */
        async render() {
          on.configure();
          return this;
        }
      },
    });
    /** @type {Omit<CONFIG.Dice.FulfillmentMethod, "resolver">} Only an interactive method has a resolver. */
    const method = { label: "Rollbridge", interactive: false, handler: (term) => on.fulfil(readTerm(term)) };
    Object.assign(CONFIG.Dice.fulfillment.methods, { rollbridge: method });
  });
  Hooks.once("ready", on.ready);
  Hooks.on("createChatMessage", (message) => on.created(readMessage(message)));
  Hooks.on("updateChatMessage", (message) => on.updated(readMessage(message)));
  Hooks.on("renderChatMessageHTML", (message, html) => {
    if (message.isContentVisible) on.drawn(readMessage(message), html);
  });
  Hooks.on("chatMessage", (_log, text) => (on.typed(text) ? false : undefined));
}

/**
 * @param {foundry.dice.terms.DiceTerm} term
 * @returns {Term}
 */
function readTerm(term) {
  const { Coin, FateDie } = foundry.dice.terms;
  return {
    key: term,
    left: Math.abs(term.number ?? 1) - term.results.length,
    die: term instanceof FateDie ? "F" : term instanceof Coin ? "c" : String(term.faces),
    // The options are copied, because game systems share one options object among several terms.
    label: (tag) => void (term.options = { ...term.options, ...{ rollbridge: tag } }),
  };
}

/**
 * @param {ChatMessage.Implementation} message
 * @returns {Message}
 */
function readMessage(message) {
  const { pf2e } = /** @type {{pf2e?: {context?: {isReroll?: unknown}}}} */ (message.flags);
  const isReroll = pf2e?.context?.isReroll === true;
  const isAnnouncement = message.flags.rollbridge === undefined;
  return {
    id: message.id ?? "",
    // A reroll may inherit the flags of a card, but it has rolls and text of its own.
    claim: isReroll ? undefined : Object(message.flags)[isAnnouncement ? ANNOUNCEMENT_FLAG : "rollbridge"],
    content: message.content,
    flavor: message.flavor ?? "",
    rolls: message.rolls.map((roll) => ({ total: roll.total, terms: readDice(roll) })),
    isPublic: !message.blind && !message.whisper.length,
    isMine: message.isAuthor,
    isReroll,
    time: message._stats?.createdTime ?? message.timestamp,
  };
}

/**
 * List a roll's dice terms, each of them once. `Roll#dice` joins the dice of `terms` to a separate list of inner dice,
 * and that list may repeat them: it does so in the cards that the module's first release posted.
 * @param {Roll} roll
 * @returns {RolledTerm[]}
 */
function readDice(roll) {
  const isSecret = /** @type {{showBreakdown?: unknown}} */ (roll.options).showBreakdown === false;
  /** @param {foundry.dice.terms.DiceTerm} term */
  const read = ({ faces, results, options }) => ({
    sides: faces,
    results: results.map(({ result }) => result),
    tag: "rollbridge" in options ? options.rollbridge : undefined,
    isSecret,
  });
  const inner = new Set(roll["_dice"]);
  const outer = roll.dice.filter((term) => !inner.has(term)).map(read);
  const known = new Set(outer.map((term) => JSON.stringify(term)));
  return [...[...inner].map(read).filter((term) => !known.has(JSON.stringify(term))), ...outer];
}

/** @param {string} id */
export function hasMessage(id) {
  return readyGame().messages.has(id);
}

/**
 * The part of a drawn message that holds its content.
 * @param {HTMLElement} messageElement
 */
export function bodyOf(messageElement) {
  // The direct child is preferred, because a forger could put an element of the same class in the flavor text above it.
  return (
    messageElement.querySelector(":scope > .message-content") ??
    messageElement.querySelector(".message-content") ??
    messageElement
  );
}

/**
 * A chat log may draw a message that replaced another as a second one. Remove the older drawing if that happens.
 * @param {string} id
 */
export function removeOlderDrawings(id) {
  const selector = `.chat-message[data-message-id="${CSS.escape(id)}"]`;
  for (const drawing of document.querySelectorAll(selector)) {
    const removeIfFollowed = () => {
      if (drawing.matches(`:has(~ ${selector})`)) drawing.remove();
      if (!drawing.isConnected) observer.disconnect();
    };
    const observer = new MutationObserver(removeIfFollowed);
    observer.observe(/** @type {Node} */ (drawing.parentNode), { childList: true });
    removeIfFollowed();
  }
}

/** List the chat log's messages, oldest first. */
export function messages() {
  const all = /** @type {ChatMessage.Implementation[]} */ (/** @type {unknown} */ (readyGame().messages.contents));
  return all.map(readMessage).sort((one, other) => one.time - other.time);
}

/**
 * Build a Foundry roll from these three fields alone. Foundry would take a `dice` list for the dice of inner rolls, and
 * count them beside those in `terms`.
 * @param {RollData} data
 */
function nativeRoll({ formula, terms, total }) {
  return Roll.fromData(/** @type {any} */ ({ class: "Roll", formula, terms, total, evaluated: true }));
}

/**
 * Post a card to everyone, whatever this user's roll mode. If two clients post with the same id at once, Foundry keeps
 * one message: it either refuses the second or lets it replace the first.
 * @param {{id: string, claim: object, lines: string[], rolls: RollData[], speaker?: Speaker, flavor?: string}} card
 * @param {boolean} isAnnouncement
 */
export async function post({ id, claim, lines, rolls, speaker, flavor = "" }, isAnnouncement) {
  const mode = isV13() ? { rollMode: /** @type {const} */ ("publicroll") } : { messageMode: "public" };
  const data = {
    _id: hasMessage(id) ? foundry.utils.randomID() : id,
    content: paragraphs(lines),
    flavor: toHtml(flavor),
    speaker,
    rolls: rolls.map(nativeRoll),
    sound: rolls.length ? CONFIG.sounds.dice : undefined,
    flags: { [isAnnouncement ? ANNOUNCEMENT_FLAG : "rollbridge"]: claim },
  };
  return Boolean(await ChatMessage.implementation.create(data, { keepId: true, ...mode }));
}

/**
 * Let Dice So Nice throw a roll on this screen alone.
 * @param {RollData} roll
 */
export function animate(roll) {
  const { dice3d } = /** @type {{dice3d?: {showForRoll: Function}}} */ (game);
  dice3d?.showForRoll(nativeRoll(roll), readyGame().user, false);
}

/**
 * Keep the chat log at its end, if it is there, while cards change their height.
 * @param {() => void} change
 */
export function keepScroll(change) {
  // The v13 types leave the log's members out.
  const log = /** @type {{isAtBottom?: boolean, scrollBottom?: () => unknown} | undefined} */ (ui.chat);
  const wasAtEnd = log?.isAtBottom;
  change();
  if (wasAtEnd) log?.scrollBottom?.();
}

/**
 * Return the visibility for the roll mode in the chat box. An unknown mode gives a hidden roll, to be safe. The public
 * mode gives none, because it is Foundry's default: nobody chose it, so it must not show a private sheet's values.
 */
export function chosenVisibility() {
  const setting = /** @type {"rollMode"} */ (isV13() ? "rollMode" : "messageMode");
  const visibility = MODES.get(readyGame().settings.get("core", setting)) ?? "gm";
  return visibility === "public" ? undefined : visibility;
}

/**
 * Return a message's speaker: the given actor, or else the selected token or the user's character.
 * @param {Character} [actor]
 * @returns {Speaker}
 */
export function speakerFor(actor) {
  return ChatMessage.implementation.getSpeaker(actor && { actor });
}

export function speakingActor() {
  return ChatMessage.implementation.getSpeakerActor(ChatMessage.implementation.getSpeaker()) ?? undefined;
}

/** @param {Character} actor */
export function readActor(actor) {
  return { name: actor.name, values: /** @type {object} */ (actor.getRollData()) };
}

/** Return the actor of the token that this user has targeted. With several targets, it is the first. */
export function targetedActor() {
  const [token] = readyGame().user.targets;
  return token?.actor ?? undefined;
}

export function userName() {
  return readyGame().user.name;
}

/** @param {string} text */
export function copyText(text) {
  return readyGame().clipboard.copyPlainText(text);
}

/** Say who the active GM is. That user posts the rolls that were made outside Foundry. */
export function activeGM() {
  const { activeGM } = readyGame().users;
  return activeGM ? (activeGM.isSelf ? "me" : "another") : "nobody";
}

/**
 * Return what this browser has saved for this world and user: the seat's `link`, what became of the last invite
 * (`invited`), the id of the user's main `tab`, and `settled`, the record up to which nothing is left to post.
 */
export function saved() {
  return readyGame().settings.get("rollbridge", "seats")[userKey()] ?? {};
}

/** @param {ReturnType<typeof saved>} changes */
export function save(changes) {
  const mine = { [userKey()]: { ...saved(), ...changes } };
  return readyGame().settings.set("rollbridge", "seats", {
    ...readyGame().settings.get("rollbridge", "seats"),
    ...mine,
  });
}

/**
 * Return the warnings that this user has not dismissed, oldest first.
 * @returns {SavedWarning[]}
 */
export function savedWarnings() {
  return readyGame().settings.get("rollbridge", "warnings")[userKey()] ?? [];
}

/** @param {SavedWarning[]} warnings */
export function saveWarnings(warnings) {
  const everyones = readyGame().settings.get("rollbridge", "warnings");
  return readyGame().settings.set("rollbridge", "warnings", { ...everyones, [userKey()]: warnings });
}

let lastNotice = { text: "", time: 0 };

/**
 * Show a notification, unless the same one was shown a moment ago.
 * @param {"info" | "warning" | "error"} level
 * @param {string} text
 */
export function notify(level, text, { permanent = false } = {}) {
  if (text === lastNotice.text && Date.now() - lastNotice.time < REPEAT_NOTICE) return;
  lastNotice = { text, time: Date.now() };
  ui.notifications?.notify(toHtml(`Rollbridge: ${text}`), level, { permanent });
}

/**
 * Show a dialog. Return the button that was pressed, the field's text and the answers to the queries, or undefined if
 * the dialog was closed.
 * @param {object} question
 * @param {string} question.title
 * @param {string[]} question.lines
 * @param {Record<string, string>} question.buttons The first is the default.
 * @param {string} [question.field] The label of a password field.
 * @param {Query[]} [question.queries]
 * @returns {Promise<{button: string, text: string, answers: string[]} | undefined>}
 */
export async function showDialog({ title, lines, buttons, field, queries = [] }) {
  const input = field ? `<label>${toHtml(field)} <input type="password" autofocus></label>` : "";
  const fields = queries.map((query, index) => queryHtml(query, index, foundry.utils.randomID()));
  /** @type {{button: string, text: string, answers: string[]} | undefined} */
  let answer;
  await foundry.applications.api.DialogV2.wait({
    window: { title },
    position: { width: 440 },
    content: paragraphs(lines) + input + fields.join(""),
    rejectClose: false,
    render(_event, { element }) {
      // Foundry removes this attribute from a dialog's content.
      for (const one of element.querySelectorAll("input")) one.setAttribute("autocomplete", "off");
      // A default is set here, because escaping it for Foundry's HTML would change it.
      queryFields(element).forEach((one, index) => {
        if (one instanceof HTMLInputElement) one.value = queries[index].default ?? "";
        if (index > 0) return;
        one.focus();
        if (one instanceof HTMLInputElement) one.select();
      });
    },
    buttons: Object.entries(buttons).map(([action, label], index) => ({
      action,
      label,
      default: index === 0,
      callback: (/** @type {Event} */ _event, /** @type {HTMLButtonElement} */ pressed) => {
        const answers = queryFields(pressed.form).map(({ value }, at) => queries[at].choices?.[Number(value)] ?? value);
        answer = { button: action, text: pressed.form?.querySelector("input")?.value ?? "", answers };
      },
    })),
  });
  return answer;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function saveJson(name, value) {
  foundry.utils.saveDataToFile(JSON.stringify(value), "application/json", name);
}
