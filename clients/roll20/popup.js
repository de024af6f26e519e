/** The popup, which is also the options page. It lists each game with the seat that the game is paired with. */

/** @import {FromPopup, Summary, ToPopup} from "./types.js" */

const STATES = {
  connecting: ["Connecting", ""],
  reconnecting: ["Reconnecting", ""],
  live: ["Connected", "good"],
  diverged: ["History changed", "bad"],
  closed: ["Needs a new link", "bad"],
};
const COPIED = "Copied. It opens your seat on the table's page. Whoever has it can roll as you, so keep it secret.";

/** @type {Map<string, Game>} */
const games = new Map();

/** One game's card. It is drawn once and then updated, so that a change of state does not undo typing. */
class Game {
  element = /** @type {HTMLElement} */ (document.querySelector("template")?.content.firstElementChild?.cloneNode(true));
  #summary;
  #changing = false;
  /** Whether the link's field holds an invite that waits for a name. */
  #naming = false;

  /** @param {Summary} summary */
  constructor(summary) {
    const { id } = summary;
    this.#summary = summary;
    const [link, relay] = [this.#part("link"), this.#part("relay")];
    this.#part("form").onsubmit = (event) => (event.preventDefault(), this.#pair());
    this.#part("naming").onsubmit = (event) => (event.preventDefault(), this.#pair(this.#part("name").value));
    link.oninput = () => ((this.#naming = false), this.show());
    link.onpaste = (event) => {
      event.preventDefault();
      link.value = event.clipboardData?.getData("text") ?? "";
      this.#pair();
    };
    relay.onchange = () => this.#request({ type: "relay", id, on: relay.checked });
    this.#part("accept").onclick = () => this.#request({ type: "accept", id });
    this.#part("forget").onclick = () => this.#request({ type: "forget", id });
    this.#part("copy").onclick = () => this.#copyLink();
    this.#part("change").onclick = () => {
      this.#changing = true;
      this.show();
      link.focus();
    };
  }

  show(summary = this.#summary) {
    this.#summary = summary;
    const { title, seat, hasLink, state, problem, relay, lastSeen } = summary;
    const [words, tone] = state ? STATES[state] : [seat ? "Not open" : "Not paired", ""];
    const asks = !seat || state === "closed" || this.#changing;
    const texts = {
      title,
      state: words,
      seat: seat && `${seat.who}${seat.role === "gm" && seat.who !== "GM" ? " (GM)" : ""} at ${seat.name}`,
      url: seat?.url,
      trouble: problem,
      prompt: seat ? "Paste the new link or invite" : "Paste your seat's link, or an invite",
    };
    const shown = {
      form: asks,
      pair: !this.#naming,
      naming: asks && this.#naming,
      change: !asks,
      forget: seat,
      paired: hasLink,
      relaying: seat?.role === "gm",
      diverged: state === "diverged",
      save: lastSeen,
    };
    for (const [name, text] of Object.entries(texts)) this.#part(name).textContent = text ?? "";
    for (const [name, isShown] of Object.entries(shown)) this.#part(name).hidden = !isShown;
    this.#part("state").className = `tag ${tone}`;
    this.#part("relay").checked = relay;
    this.#part("save").setAttribute("href", `data:application/json,${encodeURIComponent(JSON.stringify(lastSeen))}`);
  }

  focus() {
    this.#part("link").focus();
  }

  /** @param {string} [name] The name for an invite's seat. */
  async #pair(name) {
    const [link, field] = [this.#part("link"), this.#part("name")];
    const buttons = [this.#part("pair"), this.#part("join")];
    for (const button of buttons) button.disabled = true;
    const answer = await this.#request({ type: "pair", id: this.#summary.id, link: link.value, name });
    for (const button of buttons) button.disabled = false;
    this.#naming = answer.name !== undefined;
    if (!this.#naming && !answer.problem) [link.value, this.#changing] = ["", false];
    field.value = answer.name ?? "";
    this.show();
    if (this.#naming) (field.focus(), field.select());
  }

  async #copyLink() {
    const { link } = await this.#request({ type: "link", id: this.#summary.id });
    if (!link) return;
    try {
      await navigator.clipboard.writeText(link);
      this.#part("note").textContent = COPIED;
    } catch {
      this.#part("refusal").textContent = "The browser did not allow copying. Press Copy my link again.";
    }
  }

  /**
   * Send a request to the service worker, and show any problem or note in its answer.
   * @param {FromPopup} request
   */
  async #request(request) {
    this.#part("refusal").textContent = this.#part("note").textContent = "";
    /** @type {ToPopup} */
    const answer = await chrome.runtime
      .sendMessage(request)
      .catch(() => ({ problem: "The extension was restarting. Try again." }));
    this.#part("refusal").textContent = answer.problem ?? "";
    this.#part("note").textContent = answer.note ?? "";
    return answer;
  }

  /** @param {string} name */
  #part(name) {
    return /** @type {HTMLInputElement} */ (this.element.querySelector(`[data-part=${name}]`));
  }
}

/** @param {Summary[]} summaries */
function show(summaries) {
  for (const [id, game] of games) {
    if (summaries.some((summary) => summary.id === id)) continue;
    game.element.remove();
    games.delete(id);
  }
  for (const summary of summaries) {
    const game = games.get(summary.id) ?? new Game(summary);
    games.set(summary.id, game);
    game.show(summary);
    if (game.element.isConnected) continue;
    document.querySelector("main")?.[summary.open ? "prepend" : "append"](game.element);
    if (document.activeElement === document.body) game.focus();
  }
  document.getElementById("none")?.toggleAttribute(
    "hidden",
    summaries.some(({ open }) => open),
  );
}

function connect() {
  const port = chrome.runtime.connect();
  port.onMessage.addListener(show);
  port.onDisconnect.addListener(() => setTimeout(connect, 250));
}

connect();

export {};
