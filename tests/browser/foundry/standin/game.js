/**
 * A stand-in for a Foundry client, v13 or v14, written from its published types and documentation.
 *
 * It keeps the traps: every message reaches every client, a roll with no mode of its own takes the user's, enrichers
 * read parsed text, notices are HTML, a dialog's HTML is cleaned, a message is drawn in two places, a message that is
 * created twice is drawn twice, and v14 has another mode setting and passes its chat box's HTML.
 */

import { Roll, terms } from "./dice.js";
import { systems } from "./systems.js";

const query = new URLSearchParams(location.search);
const me = query.get("user");
const isV13 = query.get("version") === "13";
const MODE = isV13 ? "rollMode" : "messageMode";
const GMS = ["gm", "assistant"];
const CONFIGURABLE_DICE = Object.fromEntries([4, 6, 8, 10, 12, 20, 100].map((n) => [`d${n}`, { label: `d${n}` }]));
const LOGS = [...document.querySelectorAll("#chat, #chat-notifications")];

const send = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body) });
const html = (tag, className, innerHTML = "") => Object.assign(document.createElement(tag), { className, innerHTML });
const escaped = (text) => Object.assign(html("p"), { textContent: text }).innerHTML;

/** Change a document, and wait until this client has heard of the change. */
async function write(path, data) {
  const reply = await send(path, data);
  if (!reply.ok) throw new Error(`The id ${data._id} is taken.`);
  const count = await reply.json();
  while (standin.seen < count) await new Promise((resolve) => addEventListener("heard", resolve, { once: true }));
}

/** Foundry parses HTML, drops the attributes that it does not allow, and writes the rest out again. */
function cleanHtml(markup) {
  const template = html("template", "", markup);
  for (const element of template.content.querySelectorAll("*"))
    for (const name of element.getAttributeNames()) if (/^(on|autocomplete$)/.test(name)) element.removeAttribute(name);
  return template.innerHTML;
}

const hooks = {};
const Hooks = {
  on: (name, listener) => (hooks[name] ??= []).push(listener),
  once(name, listener) {
    const once = (...values) => ((hooks[name] = hooks[name].filter((other) => other !== once)), listener(...values));
    Hooks.on(name, once);
  },
  callAll: (name, ...values) => (hooks[name] ?? []).forEach((listener) => listener(...values)),
  call: (name, ...values) => (hooks[name] ?? []).every((listener) => listener(...values) !== false),
};

const registered = new Map([
  [`core.${MODE}`, { scope: "client", default: isV13 ? "publicroll" : "public" }],
  ["core.diceConfiguration", { scope: "client", default: {} }],
]);
const settings = {
  menus: [],
  register: (module, key, setting) => registered.set(`${module}.${key}`, setting),
  registerMenu(_module, _key, menu) {
    if (!(menu.type.prototype instanceof ApplicationV2)) throw new Error("A menu's type must be an application.");
    settings.menus.push(menu);
  },
  get(module, key) {
    // On v14 the old setting no longer follows the user's choice.
    if (key === "rollMode" && !isV13) return "publicroll";
    const fallback = registered.get(`${module}.${key}`).default;
    return JSON.parse(localStorage.getItem(`${module}.${key}`)) ?? fallback;
  },
  async set(module, key, value) {
    localStorage.setItem(`${module}.${key}`, JSON.stringify(value));
    if (registered.get(`${module}.${key}`).scope !== "client") await send("/shared", value);
  },
};

function enrich(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (/\[\[.*\]\]|[@&]\w+\[.*\]|https?:\/\/|www\./.test(walker.currentNode.data)) element.classList.add("enriched");
  }
  return element;
}

/** A roll that cannot be loaded is left out of its message. */
function loadRoll(data) {
  try {
    return [Roll.fromData(data)];
  } catch {
    return [];
  }
}

class ChatMessage {
  static implementation = ChatMessage;

  constructor(data) {
    Object.assign(this, data, { id: data._id, type: data.type ?? "base", rolls: data.rolls.flatMap(loadRoll) });
  }

  static getSpeaker({ actor = standin.selected } = {}) {
    return { actor: actor?.name, alias: actor?.name ?? me };
  }

  static getSpeakerActor({ actor }) {
    return actor ? standin.selected : null;
  }

  static async create(data, options = {}) {
    const mode = options[MODE] ?? (data.rolls?.length ? settings.get("core", MODE) : "ic");
    const isPublic = [isV13 ? "publicroll" : "public", "ic"].includes(mode);
    await standin.lag;
    const _id = (options.keepId && data._id) || randomID();
    if (!/^[a-z0-9]{16}$/i.test(_id)) throw new Error("An id has 16 letters and digits.");
    const blank = { content: "", flavor: "", rolls: [], flags: {}, speaker: {}, timestamp: Date.now() };
    const privacy = { whisper: isPublic ? [] : mode.startsWith("self") ? [me] : GMS, blind: mode.startsWith("blind") };
    const source = { ...blank, ...privacy, ...data, _id, author: me };
    // A flag's scope must have the form of a package's id, though no such package need be installed.
    source.flags = Object.fromEntries(Object.entries(source.flags).filter(([scope]) => /^[\w-]+$/.test(scope)));
    await write("/create", { ...source, content: cleanHtml(source.content), flavor: cleanHtml(source.flavor) });
    return messages.get(_id);
  }

  update(changes) {
    return write("/update", { ...changes, _id: this.id });
  }

  delete() {
    return write("/delete", { _id: this.id });
  }

  get isAuthor() {
    return this.author === me;
  }

  get isContentVisible() {
    return !this.whisper.length || this.whisper.includes(me) || (this.isAuthor && !this.blind);
  }

  /** A whisper is left out of others' logs, unless it is a roll. */
  get visible() {
    return !this.whisper.length || this.rolls.length > 0 || this.isAuthor || this.whisper.includes(me);
  }

  async renderHTML() {
    const element = html("li", "chat-message");
    element.dataset.messageId = this.id;
    const [flavor, content] = this.isContentVisible ? [this.flavor, await this.#content()] : ["", "???"];
    const header = html("header", "message-header", `<b>${escaped(this.speaker.alias ?? this.author)}</b>`);
    header.append(enrich(html("div", "flavor-text", flavor)));
    element.append(header, enrich(html("div", "message-content", content)));
    if (element.querySelector(".enriched") && !standin.enriched.includes(this.id)) standin.enriched.push(this.id);
    Hooks.callAll("renderChatMessageHTML", this, element, {});
    await game.system.afterRender(this, element);
    return element;
  }

  /** A message whose content has no markup of its own shows its rolls. */
  async #content() {
    if (!this.rolls.length || this.content.includes("<")) return this.content;
    return (await Promise.all(this.rolls.map((roll) => roll.render()))).join("");
  }
}

const drawingsOf = (id, within = document) => within.querySelectorAll(`[data-message-id="${id}"]`);

async function draw(message, { isUpdate = false } = {}) {
  for (const log of message.visible ? LOGS : []) {
    const element = await message.renderHTML();
    const [old] = isUpdate ? drawingsOf(message.id, log) : [];
    if (old) old.replaceWith(element);
    else log.append(element);
  }
}

class ApplicationV2 {}

class DialogV2 {
  static wait({ window: { title }, content, buttons, render }) {
    const dialog = html("dialog", "", `<h1>${title}</h1><form method="dialog">${cleanHtml(content)}</form>`);
    return new Promise((resolve) => {
      dialog.onkeydown = ({ key }) => key === "Escape" && (resolve(null), dialog.remove());
      for (const { label, action, callback } of buttons) {
        const button = dialog.querySelector("form").appendChild(html("button", "", label));
        button.onclick = (event) => (resolve(callback?.(event, button) ?? action), dialog.remove());
      }
      document.body.appendChild(dialog).show();
      render?.(new Event("render"), { element: dialog });
    });
  }
}

const randomID = () => Array.from({ length: 16 }, () => "ghijklmnop"[Math.floor(Math.random() * 10)]).join("");
const messages = Object.defineProperty(new Map(), "contents", { get: () => [...messages.values()] });
let online = [];

/** The hook gets the whole trimmed message, before Foundry splits its lines or rolls anything in it. */
async function processMessage(message) {
  if (Hooks.call("chatMessage", {}, message.trim(), { user: me, speaker: ChatMessage.getSpeaker() }))
    await ChatMessage.create({ content: message.replace(/^<p>|<\/p>$/g, "") });
}

/** What the tests see and do. */
const standin = {
  thrown: [],
  enriched: [],
  files: [],
  selected: undefined,
  lag: undefined,
  seen: 0,
  /** Submit the Configure Dice form. Only v14's has a default method, for which this stand-in's key is `default`. */
  configureDice(choices) {
    const offered = [...Object.keys(globalThis.CONFIG.Dice.fulfillment.dice), ...(isV13 ? [] : ["default"])];
    for (const key of Object.keys(choices)) if (!offered.includes(key)) throw new Error(`The form has no ${key}.`);
    return settings.set("core", "diceConfiguration", choices);
  },
  actor: (name, values = {}) => ({ name, getRollData: () => values }),
  /** Send from the chat box. On v14, pasted lines are paragraphs, and those made with Shift+Enter end in `<br>`. */
  type(text, lineBreak = "</p><p>") {
    return processMessage(isV13 ? text : `<p>${text.split("\n").map(escaped).join(lineBreak)}</p>`);
  },
  /** Run a chat macro, which goes the way of a typed message, but as it was written. */
  runChatMacro: (command) => processMessage(command),
};

const game = {
  release: { generation: Number(query.get("version")) },
  world: { id: query.get("world") },
  system: { id: query.get("system"), ...systems[query.get("system")] },
  clipboard: { copyPlainText: async (text) => void (standin.copied = text) },
  user: { id: me, name: me, isGM: GMS.includes(me), targets: new Set() },
  users: {
    get activeGM() {
      const id = GMS.find((user) => online.includes(user));
      return id ? { id, isSelf: id === me } : null;
    },
  },
  settings,
  messages,
  dice3d: {
    showForRoll: (roll) => standin.thrown.push(roll.dice.flatMap((term) => term.results.map((die) => die.result))),
  },
};

Object.assign(globalThis, {
  standin,
  game,
  Hooks,
  Roll,
  ChatMessage,
  CONFIG: {
    Dice: { fulfillment: { dice: CONFIGURABLE_DICE, methods: {}, defaultMethod: "" } },
    sounds: { dice: "dice.wav" },
  },
  ui: {
    notifications: {
      notify: (text, level) => document.getElementById("notifications").append(html("li", level, text)),
    },
  },
  foundry: {
    applications: { api: { ApplicationV2, DialogV2 } },
    dice: { terms },
    utils: { randomID, saveDataToFile: (text) => standin.files.push(JSON.parse(text)) },
  },
});

async function hear({ message: source, action, deleted }, isLive) {
  if (deleted) {
    messages.delete(deleted);
    for (const element of drawingsOf(deleted)) element.remove();
  }
  if (!source) return;
  const message = new ChatMessage(source);
  messages.set(message.id, message);
  if (!isLive) return;
  const isUpdate = action !== "create";
  Hooks.callAll(isUpdate ? "updateChatMessage" : "createChatMessage", message, {}, message.author);
  if (!isUpdate && message.isContentVisible)
    message.rolls.filter(({ dice }) => dice.length).forEach(game.dice3d.showForRoll);
  await draw(message, { isUpdate });
}

async function listen(isLive) {
  for (const event of await (await fetch(`/events?after=${standin.seen}`)).json()) {
    online = event.online ?? online;
    await hear(event, isLive);
    standin.seen++;
    dispatchEvent(new Event("heard"));
  }
}

const folder = `/modules/${query.get("module") ?? "rollbridge"}`;
const manifest = await (await fetch(`${folder}/module.json`)).json();
for (const path of manifest.styles)
  document.head.append(Object.assign(html("link"), { rel: "stylesheet", href: `${folder}/${path}` }));
for (const path of manifest.esmodules) await import(`${folder}/${path}`);
Hooks.callAll("init");
await listen(false);
// The log is drawn before `ready`.
for (const message of messages.values()) await draw(message);
Hooks.callAll("ready");
game.ready = true;
(async () => {
  for (;;) await listen(true);
})().catch(() => {});
