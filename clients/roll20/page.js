/**
 * The only code that depends on Roll20's page. It identifies the game, finds the lines that ask for a roll, has Roll20
 * fill in attributes, and posts cards to chat.
 *
 * It runs among Roll20's own scripts, because the campaign's id can be read only there. Those scripts can see all that
 * it sees, so it is given nothing but public cards and text that the user wrote there. It talks to tab.js through DOM
 * events.
 */

(() => {
  const LOG = "#textchat > div.content";
  const BOX = "#textchat-input textarea";
  const SEND = "#textchat-input button";
  const WHISPER = ".private, .whisper";
  const NOT_MESSAGE_TEXT = ".by, .tstamp, .avatar, .flyout, table, [class*=rolltemplate]";
  const MARKER = /^\s*`?rollbridge(?:\s+|$)(.*)/s;
  const TYPED = /^\s*\/rb(?![a-z])(.*)/is;
  const STARTS_MACRO = /^\s*(?:$|!|\/(?:w|em|me|desc|as|emas|ooc|fx)\s)|\[\[|\{\{|&\{template|\?\{[^}]*$/i;
  const LINE_ROLLS = /\[\[|\dt\[|^\s*(?:\/[a-z]*r(?:oll)?\s|#\S|%\{)/im;
  const STARTS_FORMULA = /^\s*[^\s/].*?(?<![a-z])d[\d%f]|^\s*d[\d%]/i;
  // Roll20 renders the stars in `2*1d6*3` as Markdown. They are put back, or a different formula would be rolled.
  /** @type {Record<string, string>} */
  const MARKDOWN = { EM: "*", I: "*", STRONG: "**", B: "**", CODE: "``" };
  const ID_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
  const POSTED = "rollbridge.posted";
  const [LOADS_WITHIN, SHOWS_WITHIN, MINUTE, DAY] = [2000, 10_000, 60_000, 86_400_000];
  const STOPPED = "Rollbridge is turned off, so this was not rolled. Turn it on, and send this again.";

  const opened = Date.now();
  const [seen, sent] = [new Set(), new Set()];
  let firstMessageAt = 0;
  let lastUsed = 0;
  let announced = false;
  let player = "";
  /** @type {Set<string>} The keys of the whispers in which Roll20 has yet to fill in attributes. */
  const awaitedWhispers = new Set();

  /**
   * Return whether tab.js heard the message. Firefox ends tab.js when the extension is turned off, but not this script.
   * @param {import("./types.js").FromPage} message
   */
  function sendToExtension(message) {
    return !dispatchEvent(new CustomEvent("rollbridge-page", { detail: JSON.stringify(message), cancelable: true }));
  }

  /**
   * Whether Roll20's chat seems ready for a message: its log shows something, or the user has begun to use the page.
   */
  function isChatReady() {
    return lastUsed > 0 || document.querySelector(`${LOG} .message`) !== null;
  }

  /** Tell the extension which game this is, once the page has a chat box and either a campaign id or a message. */
  function announce() {
    const id = Reflect.get(window, "campaign_id");
    if (announced || !document.querySelector(BOX)) return;
    if (!id && !document.querySelector(`${LOG} .message`)) return;
    const title = document.title.replace(/\s*\|\s*Roll20$/, "");
    announced = sendToExtension({ type: "game", id: String(id ?? title), title, lastUsed });
  }

  /** Tell the extension the user's name in this game, which Roll20 loads late. It is offered as the name for a seat. */
  function announcePlayer() {
    const name = Reflect.get(window, "currentPlayer")?.attributes?.displayname;
    if (announced && typeof name === "string" && name !== player && sendToExtension({ type: "player", name }))
      player = name;
  }

  /**
   * Record that the user has just used this tab.
   * @param {Event} event
   */
  function noteUse(event) {
    // A click inside a character sheet's iframe is not seen here. It shows only as the focus moving there.
    if (!event.isTrusted || (event.type === "blur" && document.activeElement?.tagName !== "IFRAME")) return;
    lastUsed = Date.now();
    announce();
    announcePlayer();
    sendToExtension({ type: "used", lastUsed });
  }

  /**
   * Read the time at which a message was sent from its id. Roll20's ids start with the time, in base 64.
   * @param {string} id
   */
  function timeOf(id) {
    if (!/^-[\w-]{19}$/.test(id)) return undefined;
    return [...id.slice(0, 8)].reduce((time, digit) => time * 64 + ID_DIGITS.indexOf(digit), 0);
  }

  /**
   * Classify one of the user's own messages that has just appeared. Return undefined if it is old chat history, which
   * Roll20 adds to the log in the same way as new messages.
   * @param {Element} message
   * @param {string} id
   */
  function sourceOf(message, id) {
    const [now, time] = [Date.now(), timeOf(id)];
    // The first messages to appear are history, unless they were sent just now, as happens in a game with no history.
    const isJustSent = time !== undefined && time >= opened && Math.abs(now - time) < MINUTE;
    if (!lastUsed || (now - firstMessageAt < LOADS_WITHIN && !isJustSent)) return undefined;
    const isWhisper = message.matches(WHISPER);
    // A later message with an old time may be new, if this computer's clock is fast. The user is asked about it.
    if (time !== undefined && time < opened) return time < opened - DAY || isWhisper ? undefined : "past";
    return isWhisper ? "whisper" : "marker";
  }

  /**
   * Recover the text that the user sent from the elements that Roll20 drew for it.
   * @param {Node} node
   * @returns {string}
   */
  function textOf(node) {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    if (node.matches(NOT_MESSAGE_TEXT)) return "";
    if (node.tagName === "BR") return "\n";
    const inside = [...node.childNodes].map(textOf).join("");
    const href = node.getAttribute("href");
    if (href && href !== inside) return `[${inside}](${href})`;
    const mark = MARKDOWN[node.tagName] ?? "";
    return mark + inside + mark;
  }

  /**
   * Whether this user sent a message. Their own whisper may lack the class `you`, but its heading names the recipient.
   * @param {Element} message
   */
  function isOwn(message) {
    if (message.classList.contains("you")) return true;
    return message.matches(WHISPER) && /^\s*\(To /.test(message.querySelector(".by")?.textContent ?? "");
  }

  /**
   * Whether Roll20 threw dice of its own in a message's inline rolls. Their tooltips show the faces.
   * @param {Element} message
   */
  function hasRoll20Dice(message) {
    return message.querySelector('[title*="basicdiceroll"], [original-title*="basicdiceroll"]') !== null;
  }

  /**
   * Have Roll20 fill in attributes, by whispering their names to the GM. The braces keep a value with several lines in
   * the whisper, where Roll20 would otherwise send its later lines to everyone.
   * @param {{key: string, names: string[]}} request
   */
  function askForAttributes({ key, names }) {
    awaitedWhispers.add(key);
    send(`/w gm Rollbridge attributes ${key}: ${names.map((name) => `‹{{@{${name}}}}›`).join(" ")}`);
  }

  /**
   * Pass on the attributes in one of the user's own messages, if it is a whisper that is awaited.
   * @param {Element} message
   */
  function readAttributes(message) {
    const text = textOf(message);
    const [, key = ""] = /^\s*Rollbridge attributes (\w+):/.exec(text) ?? [];
    if (!awaitedWhispers.delete(key)) return;
    const values = [...text.matchAll(/‹\{\{(.*?)\}\}›/gs)].map(([, value]) => value);
    sendToExtension({ type: "attributes", key, values, hasRoll20Dice: hasRoll20Dice(message) });
  }

  /** Pass on the `rollbridge` lines of the user's own new messages. */
  function readLog() {
    announce();
    announcePlayer();
    for (const message of document.querySelectorAll(`${LOG} div.message[data-messageid]`)) {
      const id = message.getAttribute("data-messageid") ?? "";
      if (seen.has(id)) continue;
      seen.add(id);
      firstMessageAt ||= Date.now();
      if (awaitedWhispers.size && isOwn(message)) readAttributes(message);
      const from = isOwn(message) && sourceOf(message, id);
      if (!from) continue;
      const texts = textOf(message)
        .split("\n")
        .flatMap((line) => MARKER.exec(line)?.[1] ?? []);
      for (const [index, text] of texts.entries()) {
        /** @type {import("./types.js").Line} */
        const line = { id: index ? `${id}/${index}` : id, text, from, hasRoll20Dice: hasRoll20Dice(message) };
        sendToExtension({ type: "line", line });
      }
    }
  }

  /**
   * Whether the lines after an `/rb` line are the rest of its macro. After a plain formula, they are ordinary chat.
   * @param {string} first The text after `/rb`.
   * @param {string} rest
   */
  function continuesMacro(first, rest) {
    const [start] = first.split(/\s--[a-z]/i);
    return STARTS_MACRO.test(start) || (LINE_ROLLS.test(rest) && !STARTS_FORMULA.test(start));
  }

  /**
   * Take the `/rb` lines and their macros out of the chat box before Roll20 reads it. Any others go on as usual.
   * @param {Event} event
   */
  function interceptTyped(event) {
    const box = document.querySelector(BOX);
    const sends =
      event instanceof KeyboardEvent
        ? event.target === box && event.key === "Enter" && !event.shiftKey && !event.isComposing
        : event.target instanceof Element && event.target.closest(SEND);
    if (!sends || !(box instanceof HTMLTextAreaElement)) return;
    const [texts, chat] = /** @type {string[][]} */ ([[], []]);
    for (const block of box.value.split(/\n(?=[^\S\n]*\/rb(?![a-z]))/i)) {
      const [, text] = TYPED.exec(block) ?? [];
      const [first, ...rest] = (text ?? "").split("\n");
      if (text === undefined) chat.push(...block.split("\n"));
      else if (continuesMacro(first, rest.join("\n"))) texts.push(text);
      else (texts.push(first), chat.push(...rest));
    }
    if (!texts.length) return;
    const isHeard = texts.every((text) =>
      sendToExtension({ type: "line", line: { id: crypto.randomUUID(), text, from: "typed" } }),
    );
    if (isHeard) box.value = chat.filter((line) => line.trim()).join("\n");
    else showStopped(box);
    if (isHeard && box.value) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /**
   * Say that the extension is off. No notice can be drawn without it, so this uses the browser's bubble for a field.
   * @param {HTMLTextAreaElement} box
   */
  function showStopped(box) {
    box.setCustomValidity(STOPPED);
    box.reportValidity();
    addEventListener("keydown", () => box.setCustomValidity(""), { capture: true, once: true });
  }

  /**
   * Send a chat message without disturbing what the user was typing. Return false if the chat box is missing just now.
   * @param {string} text
   */
  function send(text) {
    const [box, button, focused] = [document.querySelector(BOX), document.querySelector(SEND), document.activeElement];
    if (!(box instanceof HTMLTextAreaElement && button instanceof HTMLElement)) return false;
    const { value, selectionStart, selectionEnd } = box;
    box.value = text;
    button.click();
    box.value = value;
    box.setSelectionRange(selectionStart, selectionEnd);
    if (focused !== box) box.blur();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return true;
  }

  /**
   * Send a card, unless some tab has already sent it. All tabs share localStorage, and it is written synchronously
   * after the click, so neither a reload nor a restart of the service worker can come between the two.
   * @param {import("./types.js").Card} card
   */
  function sendOnce({ key, text }) {
    try {
      for (const other of localStorage.getItem(POSTED)?.split(" ") ?? []) sent.add(other);
    } catch {
      // If localStorage is blocked or full, only this tab's memory and the chat log prevent a second post.
    }
    if (sent.has(key) || !send(text)) return;
    sent.add(key);
    try {
      localStorage.setItem(POSTED, [...sent].slice(-500).join(" "));
    } catch {
      // The card is still remembered in `sent`.
    }
  }

  /**
   * Post a card once the chat is ready, and report whether it then appeared in the chat log.
   * @param {import("./types.js").Card} card
   */
  async function post(card) {
    const { key, proof } = card;
    const ownMessages = () => [...document.querySelectorAll(`${LOG} div.message.you`)];
    // A line that is left to Roll20 has no proof, since it may show nothing.
    const isShown = () =>
      proof ? ownMessages().some(({ textContent }) => textContent?.includes(proof)) : sent.has(key);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 100));
    while (!isChatReady()) await pause();
    for (const deadline = Date.now() + SHOWS_WITHIN; !isShown() && Date.now() < deadline;) {
      sendOnce(card);
      await pause();
    }
    sendToExtension({ type: "posted", key, shown: isShown() });
  }

  // Firefox runs this script again in an open tab when the extension is updated or turned on. The older copy then stops.
  const running = new AbortController();
  const { signal } = running;
  dispatchEvent(new Event("rollbridge-started"));
  addEventListener("rollbridge-started", () => running.abort(), { signal });

  for (const type of ["pointerdown", "keydown", "blur"]) addEventListener(type, noteUse, { capture: true, signal });
  document.addEventListener("visibilitychange", (event) => lastUsed && !document.hidden && noteUse(event), { signal });
  for (const type of ["keydown", "click"]) addEventListener(type, interceptTyped, { capture: true, signal });
  for (const [type, handle] of Object.entries({ "rollbridge-post": post, "rollbridge-ask": askForAttributes }))
    addEventListener(type, (event) => handle(JSON.parse(/** @type {CustomEvent} */ (event).detail)), { signal });

  /** @type {Element | null} */
  let log = null;
  const observer = new MutationObserver((changes) => {
    const before = log;
    log = document.querySelector(LOG);
    if (log !== before || !announced || changes.some(({ target }) => log?.contains(target))) readLog();
  });
  observer.observe(document, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  readLog();
})();
