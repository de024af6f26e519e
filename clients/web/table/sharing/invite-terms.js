/** The choices that a GM has for an invite, and the words for an invite that exists. */

import { field, setOptions } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";

/** @import {Invite, InviteRequest} from "../../../js/rollbridge.js" */

const HOUR_MS = 3_600_000;

export class InviteOptions {
  #uses = h("input", { type: "number", min: 1, max: 1_000_000, inputmode: "numeric", placeholder: "Any number" });
  #role = setOptions(h("select"), [
    ["player", "Players"],
    ["spectator", "Spectators"],
  ]);
  // The service's own default is a day, which does not depend on this computer's clock.
  #hours = setOptions(h("select"), [
    ["1", "An hour"],
    ["6", "Six hours"],
    ["", "A day"],
    ["168", "A week"],
    ["720", "30 days"],
  ]);
  element = h(
    "details",
    {},
    h("summary", { class: "caption" }, "Invite options"),
    h(
      "div",
      { class: "row fields" },
      field("People admitted", this.#uses),
      field("They join as", this.#role),
      field("It lasts", this.#hours),
    ),
  );

  constructor() {
    this.reset();
    // The browser can point at a bad number only if that is in view.
    this.#uses.addEventListener("invalid", () => (this.element.open = true));
  }

  reset() {
    [this.#uses.value, this.#role.value, this.#hours.value] = ["", "player", ""];
  }

  /** @returns {InviteRequest} */
  get request() {
    return {
      uses: this.#uses.valueAsNumber || undefined,
      role: this.#role.value === "spectator" ? "spectator" : "player",
      expires: this.#hours.value ? Date.now() + Number(this.#hours.value) * HOUR_MS : undefined,
    };
  }
}

/**
 * Returns words such as "2 of 5 joined · until Fri, 1 Jan, 20:00".
 * @param {Invite} invite
 */
export function describeInvite({ used, uses, expires }) {
  return `${uses ? `${used} of ${uses}` : used || "Nobody has"} joined · until ${dayAndTime(expires)}`;
}

/** @param {number} time */
export function dayAndTime(time) {
  const parts = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "short" });
  return new Date(time).toLocaleString([], { ...parts, hour: "numeric", minute: "2-digit" });
}
