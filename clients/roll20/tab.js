/**
 * The content script that carries messages between page.js and the service worker. Roll20's scripts cannot reach it.
 *
 * The browser may stop the worker at any moment. Connecting starts it again, and each line is sent again until the
 * worker acknowledges it.
 */

/* global showNotices */

(() => {
  const FROM_PAGE = ["game", "used", "player", "line", "posted", "attributes"];
  /** @type {Map<string, import("./types.js").FromPage>} */
  const unacknowledged = new Map();
  /** @type {Extract<import("./types.js").FromPage, {type: "game"}> | undefined} */
  let game;
  /** @type {import("./types.js").FromPage | undefined} */
  let player;
  /** @type {chrome.runtime.Port | undefined} */
  let port;

  /** @param {import("./types.js").FromPage | import("./types.js").FromNotice} message */
  function send(message) {
    try {
      port?.postMessage(message);
    } catch {
      // The port has just closed. Its `onDisconnect` listener will reconnect.
    }
  }

  function connect() {
    if (!chrome.runtime?.id) return showReloadNotice();
    port = chrome.runtime.connect();
    port.onMessage.addListener(handleMessage);
    port.onDisconnect.addListener(() => {
      void chrome.runtime?.lastError; // Reading it keeps it out of the browser's list of errors.
      port = undefined;
      setTimeout(connect, 250);
    });
    for (const message of [game, player, ...unacknowledged.values()]) if (message) send(message);
  }

  /** @param {import("./types.js").ToTab} message */
  function handleMessage(message) {
    if (message.type === "taken") unacknowledged.delete(message.id);
    if (message.type === "notices") showNotices(message.notices, send);
    if (message.type === "post") {
      dispatchEvent(new CustomEvent("rollbridge-post", { detail: JSON.stringify(message.card) }));
    }
    if (message.type === "ask") dispatchEvent(new CustomEvent("rollbridge-ask", { detail: JSON.stringify(message) }));
  }

  function showReloadNotice() {
    const lines = ["The extension was updated or turned off. Reload this page, and then roll."];
    showNotices([{ key: "orphaned", tone: "warn", title: "Rollbridge has stopped", lines }], () =>
      showNotices([], send),
    );
  }

  addEventListener("rollbridge-page", (event) => {
    event.preventDefault(); // This tells page.js that it was heard.
    /** @type {import("./types.js").FromPage} */
    const message = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    // Any of Roll20's scripts can send this event, so what only a notice may send is dropped.
    if (!FROM_PAGE.includes(message.type)) return;
    if (message.type === "game") {
      if (game) return;
      game = message;
      return connect();
    }
    if (message.type === "used" && game) game.lastUsed = message.lastUsed;
    if (message.type === "player") player = message;
    if (message.type === "line") {
      if (!chrome.runtime?.id) return showReloadNotice();
      unacknowledged.set(message.line.id, message);
    }
    send(message);
  });
})();
