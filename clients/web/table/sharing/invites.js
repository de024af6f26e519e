/**
 * The card with which a GM makes, shows and withdraws invites.
 *
 * The service keeps only a hash of an invite's token, so this browser stores the tokens of those that it made. They
 * are forgotten with the seat.
 */

import { button, codeOf, confirm, form, problem } from "../../shared/dialogs.js";
import { fill, h, refill } from "../../shared/dom.js";
import { ROLES } from "../../shared/labels.js";
import { Poller } from "../../shared/poller.js";
import { loadStored, saveStored } from "../../shared/storage.js";
import { InviteDialog } from "./invite-dialog.js";
import { describeInvite, InviteOptions } from "./invite-terms.js";

/** @import {Invite, Table} from "../../../js/rollbridge.js" */
/** @typedef {{invite: string, token: string, expires: number}} SavedInvite */

export class InvitesCard {
  #options = new InviteOptions();
  #make = h("button", { class: "button" });
  #list = h("ul", { class: "plain lines", "aria-label": "Invites" });
  #failure = h("div");
  element = h(
    "div",
    { class: "card stack invites" },
    h("h2", {}, "Invite"),
    h("p", { class: "hint" }, "One link and QR code for the whole group. Each person types a name, and gets a seat."),
    this.#list,
    this.#failure,
    form(() => this.#invite(), this.#make, this.#options.element),
  );
  /** @type {Invite[]} */
  #invites = [];
  /** Counts this page's own changes, so that a list which was read before one does not undo it. */
  #changes = 0;
  #drawn = "";
  /** @type {InviteDialog | undefined} */
  #dialog;
  // Withdrawing an invite makes no record, and nor does its expiry.
  #poller = new Poller(() => this.#read());
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    table.on("entry", ({ record: { kind } }) => ["seat", "unseat", "end"].includes(kind) && this.refresh());
    table.on("state", () => this.refresh());
    // The card also comes into view when its tab is chosen, or the window grows.
    new ResizeObserver(() => this.#poller.readSoon()).observe(this.element);
    this.refresh();
  }

  refresh() {
    if (!this.#mayInvite) this.#invites = [];
    this.#draw();
    this.#poller.readSoon();
  }

  get #mayInvite() {
    const { role, ended, state } = this.#table;
    return role === "gm" && !ended && state !== "closed";
  }

  get #storageKey() {
    return `invites.${this.#table.id}.${this.#table.seat}`;
  }

  get #saved() {
    return loadStored(this.#storageKey, /** @type {SavedInvite[]} */ ([]));
  }

  /** Reads the list if anyone can see it, and returns the number of requests that it made. */
  async #read() {
    const isInView = this.element.offsetParent || this.#dialog?.isOpen;
    if (!this.#mayInvite || !isInView || this.#table.state !== "live") return 0;
    const changes = this.#changes;
    try {
      const invites = await this.#table.invites();
      if (changes === this.#changes && this.#mayInvite) this.#invites = invites;
      fill(this.#failure);
      this.#draw();
    } catch (error) {
      if (!this.#failure.firstChild) fill(this.#failure, problem(error));
    }
    return 1;
  }

  async #invite() {
    const { token, link: _link, ...invite } = await this.#table.invite(this.#options.request);
    const current = this.#saved.filter(({ expires }) => expires > Date.now());
    saveStored(this.#storageKey, [...current, { invite: invite.invite, token, expires: invite.expires }]);
    this.#options.reset();
    this.#change([...this.#without(invite), invite]);
    this.#dialog = new InviteDialog(this.#table, invite, token);
  }

  /** @param {Invite} invite */
  #withdraw(invite) {
    const body = "Nobody more can join with it. Those who have joined keep their seats.";
    confirm({ title: "Withdraw this invite?", body, verb: "Withdraw the invite", danger: true }, async () => {
      try {
        await this.#table.withdrawInvite(invite.invite);
      } catch (error) {
        // Another GM, or a request whose reply was lost, has withdrawn it already.
        if (codeOf(error) !== "not_found") throw error;
      }
      saveStored(
        this.#storageKey,
        this.#saved.filter((saved) => saved.invite !== invite.invite),
      );
      this.#change(this.#without(invite));
    });
  }

  /** @param {Invite} invite */
  #without({ invite }) {
    return this.#invites.filter((other) => other.invite !== invite);
  }

  /** @param {Invite[]} invites */
  #change(invites) {
    this.#changes++;
    this.#invites = invites;
    this.refresh();
  }

  #draw() {
    this.element.hidden = !this.#mayInvite;
    const tokens = new Map(this.#saved.map(({ invite, token }) => [invite, token]));
    const canShowOne = this.#invites.some(({ invite }) => tokens.has(invite));
    this.#make.textContent = canShowOne ? "Make another invite" : "Make an invite";
    this.#make.classList.toggle("primary", !canShowOne);
    const rows = this.#invites.map((invite, index) => this.#row(invite, index + 1, tokens.get(invite.invite)));
    // A row that is drawn again under a finger would lose the tap.
    const drawn = JSON.stringify([this.#invites, [...tokens.keys()]]);
    if (drawn !== this.#drawn) refill(this.#list, rows);
    this.#drawn = drawn;
    if (this.#dialog?.isOpen) this.#dialog.update(this.#invites.find(({ invite }) => invite === this.#dialog?.id));
  }

  /**
   * @param {Invite} invite
   * @param {number} number Its place in the list.
   * @param {string} [token]
   */
  #row(invite, number, token) {
    const show = () => (this.#dialog = new InviteDialog(this.#table, invite, token ?? ""));
    return h(
      "li",
      { class: "row" },
      h(
        "div",
        { class: "grow" },
        h("strong", {}, `${ROLES[invite.role]}s`),
        h("p", { class: "hint" }, describeInvite(invite)),
        !token && h("p", { class: "hint" }, "It was made elsewhere, so this browser cannot show it."),
      ),
      token && button("Show", show, "small primary", `Show invite ${number}`),
      button("Withdraw", () => this.#withdraw(invite), "small quiet danger", `Withdraw invite ${number}`),
    );
  }
}
