/** Dialogs, toasts, forms and buttons, and ways to copy text and save files. */

import { fill, h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

const TOAST_MS = 3500;
const toastBox = document.body.appendChild(h("div", { class: "toast", role: "status" }));
/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

/**
 * Shows a short message that disappears by itself.
 * @param {string} text
 */
export function toast(text) {
  topLayer().append(toastBox);
  toastBox.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toastBox), TOAST_MS);
}

/** Returns the dialog on top, or else the page. An open dialog covers the rest, and hides it from screen readers. */
function topLayer() {
  return [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
}

/** Keeps the toast in sight as dialogs open and close. */
function moveToast() {
  if (toastBox.parentElement === topLayer()) return;
  const text = toastBox.textContent;
  fill(toastBox);
  topLayer().append(toastBox);
  // A screen reader speaks only text that is added once the box is in place.
  fill(toastBox, text || undefined);
}

/** Closes every dialog, as when what they would act on is gone. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function codeOf(error) {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** @param {unknown} error */
export function problem(error) {
  return h("p", { class: "notice bad", role: "alert" }, messageOf(error));
}

/**
 * Draws sentences that someone should read before they go on, or nothing if there are none.
 * @param {string[] | undefined} notes
 * @param {string} [title]
 */
export function noteList(notes, title) {
  if (!notes?.length) return undefined;
  const items = notes.map((note) => h("li", {}, note));
  return h("div", { class: "notice warn note-list" }, title && h("strong", {}, title), h("ul", {}, items));
}

/**
 * Builds a section that folds out. Its content is drawn only when it is first opened.
 * @param {string} title
 * @param {() => HTMLElement} draw
 */
export function foldout(title, draw, open = false) {
  const details = h("details", { open }, h("summary", { class: "caption" }, title));
  details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}

/**
 * Builds a button that lets the user choose files. An error of `action` is shown in a dialog.
 * @param {string} text
 * @param {(files: File[]) => Promise<unknown>} action
 */
export function filePicker(text, action, { multiple = false } = {}) {
  const input = h("input", { type: "file", multiple, hidden: true });
  const picker = button(text, () => input.click(), "");
  input.addEventListener("change", async () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again, once it is corrected, would do nothing.
    input.value = "";
    picker.setAttribute("aria-disabled", "true");
    if (files.length) await action(files).catch((error) => showDialog("That file was not loaded", problem(error)));
    picker.removeAttribute("aria-disabled");
  });
  return h("span", {}, picker, input);
}

/**
 * @param {string} title
 * @param {Child} content
 */
export function openDialog(title, content) {
  const heading = h("h2", {}, title);
  const dialog = h("dialog", { "aria-label": title }, h("div", { class: "stack" }, heading, content));
  dialog.addEventListener("close", () => {
    moveToast();
    dialog.remove();
  });
  document.body.appendChild(dialog).showModal();
  moveToast();
  return dialog;
}

/**
 * Shows a dialog with a Close button.
 * @param {string} title
 * @param {...import("./dom.js").Leaf} content
 */
export function showDialog(title, ...content) {
  const close = h("button", { class: "button", type: "button", onclick: () => dialog.close() }, "Close");
  const dialog = openDialog(title, [...content, h("div", { class: "row buttons" }, close)]);
  return dialog;
}

/**
 * Asks for confirmation, and then runs the action. If the action fails, the dialog stays open and shows why.
 * @param {{title: string, body: Child, verb: string, danger?: boolean}} question
 * @param {() => Promise<unknown> | void} action
 */
export function confirm({ title, body, verb, danger }, action) {
  const buttons = h(
    "div",
    { class: "row buttons" },
    h("button", { class: "button", type: "button", onclick: () => dialog.close() }, "Cancel"),
    h("button", { class: `button ${danger ? "danger" : "primary"}` }, verb),
  );
  const act = async () => {
    await action();
    dialog.close();
  };
  const dialog = openDialog(title, form(act, typeof body === "string" ? h("p", {}, body) : body, buttons));
  return dialog;
}

/**
 * Builds a form that runs `action` on submit, unless it is still running. An error is shown above the last child.
 * @param {() => Promise<unknown> | void} action
 * @param {...Child} children
 */
export function form(action, ...children) {
  const element = h("form", { class: "stack" }, ...children);
  const failure = h("div");
  element.lastElementChild?.before(failure);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    fill(failure);
    try {
      await action();
    } catch (error) {
      // The user may have closed the form's dialog while the action ran.
      if (element.closest("dialog")?.open === false) showDialog("That did not work", problem(error));
      else fill(failure, problem(error));
      failure.scrollIntoView({ block: "nearest" });
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  return element;
}

/**
 * Builds a button that runs `action` on click, unless it is still running. An error is shown in a dialog.
 * @param {string} text
 * @param {() => unknown} action
 * @param {string} [classes] CSS classes to add to `button`.
 * @param {string} [name] A fuller name for screen readers, where many buttons have the same text.
 */
export function button(text, action, classes = "small", name) {
  const element = h(
    "button",
    { class: `button ${classes}`, type: "button", "aria-label": name, "data-focus": name ?? text },
    text,
  );
  element.addEventListener("click", async () => {
    // This uses `aria-disabled`, because `disabled` would make the button lose the keyboard's focus.
    if (element.hasAttribute("aria-disabled")) return;
    element.setAttribute("aria-disabled", "true");
    try {
      await action();
    } catch (error) {
      showDialog("That did not work", problem(error));
    } finally {
      element.removeAttribute("aria-disabled");
    }
  });
  return element;
}

/**
 * Wraps a control in a label, whose text shows above it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [classes]
 */
export function field(label, control, classes = "grow") {
  // A label that wraps a select would otherwise be read with all of its options.
  control.setAttribute("aria-label", label);
  return h("label", { class: `field ${classes}` }, h("span", {}, label), control);
}

/**
 * Wraps a checkbox in a label, whose text shows beside it.
 * @param {string} label
 * @param {HTMLInputElement} box
 * @param {string} [hint]
 */
export function tick(label, box, hint) {
  return h("label", { class: "tick" }, box, h("span", {}, h("bdi", {}, label), hint && h("small", {}, " ", hint)));
}

/**
 * Makes Enter submit a text box's form. Shift+Enter still adds a line.
 * @param {HTMLTextAreaElement} box
 */
export function submitOnEnter(box) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) box.form?.requestSubmit();
  });
}

/**
 * Set a select's options, keeping its choice if that is still among them.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Pairs of a value and its text.
 */
export function setOptions(select, options) {
  const present = [...select.options].map((option) => [option.value, option.textContent]);
  // Rebuilding a select closes its list while someone is choosing, so it is left alone if nothing has changed.
  if (JSON.stringify(present) === JSON.stringify(options)) return select;
  const chosen = select.value;
  fill(select, ...options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  return select;
}

/**
 * @param {string} text
 * @param {string} what What the text is, such as "Link".
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on plain HTTP has no navigator.clipboard.
    const focused = document.activeElement;
    const box = h("textarea", { class: "unseen", readonly: true }, text);
    (focused?.closest("dialog") ?? topLayer()).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied)
      return void showDialog("Copy this by hand", h("textarea", { readonly: true, rows: 5, "aria-label": what }, text));
  }
  toast(`${what} copied`);
}

/**
 * Hand the browser a file to save.
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
