/**
 * Takes the host's key or an organiser's from a link or a field, remembers it, and forgets it.
 *
 * A browser remembers one key. While that one works, any other is used only in its own tab, unless the user says so.
 */

import { Host, parseHostLink } from "../../js/rollbridge.js";
import { button, codeOf, confirm, field, form } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { keepSecretInHistory, leavePage } from "../shared/history-entry.js";
import { linkIn } from "../shared/open-link.js";
import { forgetHost, knownSeats, onSavedChange, SERVICE } from "../shared/saved-seats.js";
import { HISTORY_ADVICE } from "../shared/seat-list.js";
import { isSaved, loadStored, saveStored } from "../shared/storage.js";

/** @import {Organiser} from "../../js/rollbridge.js" */

const MAX_TRIMMED = 4;
const MAX_NAMED = 8;
const ENDS_IN_PUNCTUATION = /.[>"'`)\]”’».,;:!?…。]$/;

/**
 * Opens the service with a key, and remembers it. A key that the host chose may itself end in punctuation, so a
 * sentence's full stop or bracket is taken off only after the service has refused the key with it.
 * @param {string} given
 * @param {boolean} [isStored] Whether the key came from this browser's storage, where it is already exact.
 */
export async function signIn(given, isStored = false) {
  for (let key = given, trimmed = 0; ; key = key.slice(0, -1), trimmed++) {
    try {
      const host = new Host({ url: SERVICE, key });
      const [tables, organiser] = await Promise.all([host.tables(), host.organiser()]);
      const other = isStored ? undefined : await otherKeyName(key);
      // Another tab may have forgotten a stored key since it was read, so that one is not written again.
      if (!isStored && !other) saveStored("host", key);
      keepSecretInHistory(isSaved("host") && !other ? "" : encodeURIComponent(key));
      const leaveIfForgotten = () => {
        const stored = loadStored("host", "");
        if (other ? !stored || stored === key : stored !== key) leavePage("host");
      };
      leaveIfForgotten();
      const tabOnlyNotice = other && drawTabOnlyNotice(key, keyName(organiser), other);
      return { host, tables, organiser, tabOnlyNotice, stopWatching: onSavedChange(leaveIfForgotten) };
    } catch (error) {
      if (!isRefusal(error) || isStored || trimmed === MAX_TRIMMED || !ENDS_IN_PUNCTUATION.test(key)) throw error;
    }
  }
}

/** @param {unknown} error */
function isRefusal(error) {
  return ["unauthorized", "bad_link"].includes(String(codeOf(error)));
}

/** @param {Organiser} [organiser] */
function keyName(organiser) {
  return organiser ? `the key of the organiser “${organiser.name}”` : "the host’s key";
}

/**
 * Names the key that this browser remembers, unless that is this one, or no longer works.
 * @param {string} key
 */
async function otherKeyName(key) {
  const stored = loadStored("host", "");
  if (!stored || stored === key) return undefined;
  try {
    return keyName(await new Host({ url: SERVICE, key: stored }).organiser());
  } catch (error) {
    return isRefusal(error) ? undefined : "another key";
  }
}

/**
 * @param {string} key The key that this tab uses.
 * @param {string} name Its name.
 * @param {string} other The name of the key that the browser remembers.
 */
function drawTabOnlyNotice(key, name, other) {
  const replace = () => {
    const body = `In every tab, this browser forgets ${other}, and uses ${name}. To go back, you will need the link.`;
    confirm({ title: "Remember this key instead?", body, verb: "Remember this key", danger: true }, () => {
      saveStored("host", key);
      if (!isSaved("host")) throw new Error("This browser’s storage is full. Free some space, and try again.");
      leavePage("host");
    });
  };
  return h(
    "div",
    { class: "notice warn stack" },
    h("p", {}, `Only this tab uses ${name}, because this browser already remembers ${other}.`),
    h(
      "div",
      { class: "row" },
      button("Go back to the remembered key", () => leavePage("host")),
      button("Remember this key instead", replace),
    ),
  );
}

/** @param {(key: string) => Promise<void>} open */
export function keyForm(open) {
  const input = h("input", { class: "secret", required: true, autocomplete: "off", spellcheck: "false" });
  const submit = () => {
    const link = linkIn(input.value);
    return open(link ? parseHostLink(link).key : input.value.trim());
  };
  return form(
    submit,
    h(
      "div",
      { class: "row fields" },
      field("The host’s link or key", input),
      h("button", { class: "button primary" }, "Open"),
    ),
    h(
      "p",
      { class: "hint" },
      h("code", {}, "rollbridge serve"),
      " prints the link. If it is lost, ",
      h("code", {}, "rollbridge host-key --reset"),
      " makes another. An organiser pastes the link that the host sent them.",
    ),
  );
}

/** @param {Organiser} [organiser] */
export function confirmForgettingKey(organiser) {
  const seats = knownSeats().filter(({ role }) => role === "gm");
  const named = seats.slice(0, MAX_NAMED).map(({ tableName, name }) => `${tableName} as ${name}`);
  if (seats.length > MAX_NAMED) named.push(`and ${(seats.length - MAX_NAMED).toLocaleString()} more`);
  const body = [
    h(
      "p",
      {},
      `In every tab, this browser forgets ${keyName(organiser)}, its links of overlays and walls, and every GM’s seat `,
      `that it holds, with their recent formulas and unsaved drafts${named.length ? ":" : "."}`,
    ),
    named.length > 0 && h("ul", { class: "names" }, ...named.map((name) => h("li", {}, h("bdi", {}, name)))),
    h("p", {}, "The tables stay, and every link goes on working. Players’ and spectators’ seats stay in this browser."),
    h("p", { class: "notice warn" }, HISTORY_ADVICE),
  ];
  confirm({ title: "Forget the key in this browser?", body, verb: "Forget it" }, forgetHost);
}
