/**
 * Draws the notices that float over a game. They may hold hidden rolls, so they are in a closed shadow root, which
 * Roll20's scripts cannot read in Chrome. Firefox lets a script that means to get in do so, through an event's
 * `originalTarget` or the selection, and docs/roll20.md tells users that.
 */

/* exported showNotices */

const showNotices = (() => {
  /** @typedef {import("./types.js").Notice} Notice */
  /** @typedef {(message: import("./types.js").FromNotice) => void} Send */

  const STYLE = `
    :host { all: initial !important; }
    section { position: fixed; z-index: 2147483647; top: 0; right: clamp(0px, 100vw - 380px, 350px); display: flex;
      flex-direction: column; gap: 8px; box-sizing: border-box; width: min(380px, 100vw); max-height: 100vh;
      padding: 12px; overflow-y: auto; scrollbar-width: thin; color: #25211a; overflow-wrap: anywhere;
      font: 13px / 1.4 system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif; }
    section:empty { padding: 0; }
    article { position: relative; padding: 10px 36px 12px 12px; border-left: 4px solid var(--tone);
      border-radius: 8px; background: #fcf9f2; box-shadow: 0 2px 8px #0007; --tone: #17695f; }
    .warn { --tone: #815406; }
    .bad { --tone: #ac2b1d; }
    [role="alert"] { order: -2; border: 2px solid var(--tone); border-left-width: 4px; }
    .bad[role="alert"] { background: #fbe9e5; }
    .hidden { --tone: #654597; background: #f3eefa; }
    h2 { margin: 0; color: var(--tone); font: inherit; font-weight: 700; }
    p { margin: 3px 0 0; white-space: pre-line; }
    form, label { display: grid; gap: 2px; width: 100%; }
    form { gap: 8px; justify-items: start; }
    input, select, textarea { box-sizing: border-box; width: 100%; min-height: 30px; padding: 0 6px; border: 1px solid #675f4f;
      border-radius: 6px; background: #fff; color: inherit; font: inherit; }
    .result { font-size: 22px; font-weight: 700; line-height: 1.2; }
    .row { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px; }
    button { min-height: 30px; padding: 0 12px; border: 1px solid var(--tone); border-radius: 6px;
      background: var(--tone); color: #fff; font: inherit; font-weight: 600; cursor: pointer; }
    button:disabled { opacity: 0.45; cursor: default; }
    button:focus-visible { outline: 2px solid #25211a; outline-offset: 1px; }
    button[aria-pressed] { width: 34px; height: 34px; padding: 0; }
    button[aria-pressed="false"] { background: #fff; color: inherit; }
    .close { position: absolute; top: 4px; right: 4px; width: 30px; padding: 0; border: 0; background: none;
      color: #675f4f; font-size: 20px; font-weight: 400; }
    .all { flex: none; align-self: end; order: -1; --tone: #25211a; border-color: #fff8; }
  `;

  const host = document.createElement("rollbridge-notices");
  const root = host.attachShadow({ mode: "closed" });
  const list = make("section", { ariaLabel: "Rollbridge", ariaLive: "polite" });
  // This is an element, because not every Firefox lets a content script set `adoptedStyleSheets`.
  root.append(make("style", { textContent: STYLE }), list);
  // In Firefox a script can reach the buttons, but it cannot make a click that counts as the user's.
  list.addEventListener("click", (event) => event.isTrusted || (event.preventDefault(), event.stopPropagation()), true);
  // Firefox starts an updated extension in the tabs that are open, where the old one's notices no longer work.
  document.querySelector(host.localName)?.remove();
  /**
   * The element of each notice on screen, by the notice's JSON. Elements are reused, so that a half-made choice of dice
   * is not lost.
   * @type {Map<string, HTMLElement>}
   */
  let drawn = new Map();

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @param {...(Node | string)} children
   */
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  /**
   * Draw the dice to pick from, and a button that is enabled when the right number of them is picked.
   * @param {{label: string, faces: number[], count: number}} action
   * @param {(dice: number[]) => void} press
   */
  function drawChoice({ label, faces, count }, press) {
    const picked = () => dice.flatMap((die, index) => (die.ariaPressed === "true" ? [index] : []));
    const keep = make("button", { disabled: true, onclick: () => press(picked()) }, label);
    const dice = faces.map((face) => make("button", { ariaPressed: "false" }, String(face)));
    for (const die of dice) {
      die.onclick = () => {
        die.ariaPressed = String(die.ariaPressed !== "true");
        keep.disabled = picked().length !== count;
      };
    }
    return [...dice, keep];
  }

  /**
   * Draw fields, and a button that sends their values. Enter in a field clicks it too. The form's own "submit" is not
   * used, because a script can cause that.
   * @param {[string, HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement][]} fields Each has its label.
   * @param {string} label
   * @param {(values: string[]) => void} press
   */
  function drawForm(fields, label, press) {
    const onclick = () => void (form.checkValidity() && press(fields.map(([, { value }]) => value)));
    const labels = fields.map(([name, field]) => make("label", {}, name, field));
    const form = make("form", { onsubmit: (event) => event.preventDefault() }, ...labels);
    form.append(make("button", { onclick }, label));
    // Roll20 cannot tell that a field in a shadow root has the focus, and would take these keys for its shortcuts.
    for (const type of ["keydown", "keypress", "keyup"])
      form.addEventListener(type, (event) => event.stopPropagation());
    return form;
  }

  /**
   * Draw a call's formula, which the user may change. It does not take the focus, since it comes unasked.
   * @param {{label: string, formula: string}} action
   * @param {(answers: string[]) => void} press
   */
  function drawPrompt({ label, formula }, press) {
    // A field of one line would drop a macro's line breaks.
    const field = document.createElement(formula.includes("\n") ? "textarea" : "input");
    Object.assign(field, { value: formula, required: true, autocomplete: "off", spellcheck: false });
    return drawForm([["Formula", field]], label, press);
  }

  /**
   * Draw a field for each of a macro's queries, and the button that sends the answers.
   * @param {Extract<import("./types.js").Action, {does: "answer"}>} action
   * @param {(answers: string[]) => void} press
   */
  function drawQueries({ label, queries }, press) {
    const fields = queries.map(({ choices, default: value }) => {
      const field = choices ? document.createElement("select") : document.createElement("input");
      if (choices) field.append(...choices.map((choice) => new Option(choice, choice)));
      else Object.assign(field, { value: value ?? "", required: value === undefined, autocomplete: "off" });
      return field;
    });
    const form = drawForm(
      queries.map(({ prompt }, index) => [prompt, fields[index]]),
      label,
      press,
    );
    queueMicrotask(() => {
      fields[0].focus();
      if (fields[0] instanceof HTMLInputElement) fields[0].select();
    });
    return form;
  }

  /**
   * The extension's storage may give a notice back with its keys in another order, and it is still the same notice.
   * @param {string} _key
   * @param {unknown} value
   */
  function withSortedKeys(_key, value) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
  }

  /** @param {{name: string, text: string}} file */
  function download({ name, text }) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * @param {Notice} notice
   * @param {Send} send
   */
  function draw({ key, tone, title, result, lines, actions = [], stays, isWarning }, send) {
    /** @type {HTMLElement[]} */
    const buttons = actions.flatMap((action, index) => {
      const submit = (/** @type {string[]} */ answers) => send({ type: "press", key, action: index, answers });
      if (action.does === "answer") return drawQueries(action, submit);
      if (action.does === "answer-call") return drawPrompt(action, submit);
      if (action.does === "save") return make("button", { onclick: () => download(action) }, action.label);
      const press = (/** @type {number[]} */ dice) => send({ type: "press", key, action: index, dice });
      return action.does === "keep"
        ? drawChoice(action, press)
        : make("button", { onclick: () => press([]) }, action.label);
    });
    const dismiss = () => send({ type: "dismiss", keys: [key] });
    const article = make("article", { className: tone }, make("h2", {}, title));
    if (isWarning) article.role = "alert";
    if (result) article.append(make("p", { className: "result" }, result));
    article.append(...lines.map((line) => make("p", {}, line)));
    if (buttons.length) article.append(make("div", { className: "row" }, ...buttons));
    if (!stays) article.append(make("button", { className: "close", ariaLabel: "Dismiss", onclick: dismiss }, "×"));
    return article;
  }

  /**
   * @param {Notice[]} notices They are given oldest first, and the newest is shown on top.
   * @param {Send} send
   */
  return function showNotices(notices, send) {
    const before = drawn;
    drawn = new Map();
    for (const notice of notices) {
      const json = JSON.stringify(notice, withSortedKeys);
      drawn.set(json, before.get(json) ?? draw(notice, send));
    }
    const kept = new Set(/** @type {Iterable<Element>} */ (drawn.values()));
    for (const child of [...list.children]) if (!kept.has(child)) child.remove();
    for (const article of kept) if (!article.parentNode) list.prepend(article);

    const keys = notices.filter(({ stays, isWarning }) => !stays && !isWarning).map(({ key }) => key);
    const onclick = () => send({ type: "dismiss", keys });
    if (keys.length > 2) list.append(make("button", { className: "all", onclick }, "Dismiss all"));
    if (!host.isConnected) document.documentElement.append(host);
  };
})();
