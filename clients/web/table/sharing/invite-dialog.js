/** Shows an invite as a QR code and a link, and who joins while it is open. */

import { button, copy, field, problem, setOptions, showDialog } from "../../shared/dialogs.js";
import { fill, h, refill } from "../../shared/dom.js";
import { isLocal } from "../../shared/saved-seats.js";
import { isOnPrivateNetwork, shareAddresses } from "../../shared/share-address.js";
import { describeInvite } from "./invite-terms.js";
import { drawQrCode } from "./qr-code.js";

/** @import {Invite, Table} from "../../../js/rollbridge.js" */

export class InviteDialog {
  #advice = h("div");
  #code = h("div", { class: "qr-code" });
  #link = h("input", { class: "grow", readonly: true, "aria-label": "Invite link" });
  #address = h("select", { onchange: () => this.#drawLink() });
  #addressField = field("If phones cannot open it, try another address", this.#address, "");
  #offer = h("div", { class: "stack" });
  #terms = h("p", { class: "hint" });
  #joined = h("p", { class: "notice good", role: "status" });
  /** The link that the code shows, or is about to. */
  #encoded = "";
  #table;
  #token;
  #dialog;

  /**
   * @param {Table} table
   * @param {Invite} invite
   * @param {string} token
   */
  constructor(table, invite, token) {
    this.#table = table;
    this.#token = token;
    this.id = invite.invite;
    this.#addressField.hidden = true;
    this.#link.addEventListener("focus", () => this.#link.select());
    const copyLink = button("Copy link", () => this.#link.value && copy(this.#link.value, "Invite"), "primary");
    const share = "share" in navigator && button("Share", () => this.#share(), "");
    const linkRow = h("div", { class: "row" }, this.#link, copyLink, share);
    fill(this.#offer, this.#advice, this.#code, linkRow, this.#addressField, this.#terms);
    this.#dialog = showDialog(`Invite ${invite.role}s`, this.#offer, this.#joined);
    this.#dialog.classList.add("invite");
    copyLink.focus({ preventScroll: true });

    const before = new Set(table.seats.map(({ seat }) => seat));
    const stops = [
      table.on("entry", () => this.#drawJoined(before)),
      // The service may have been started again, on a network.
      table.on("state", (state) => state === "live" && this.#findAddresses()),
    ];
    this.#dialog.addEventListener("close", () => stops.forEach((stop) => stop()));
    this.update(invite);
    this.#findAddresses();
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {Invite | undefined} invite The invite as it now is, or undefined if it admits nobody more. */
  update(invite) {
    if (invite) return fill(this.#terms, describeInvite(invite));
    if (!this.#link.isConnected) return;
    const why = "This invite admits nobody more. It is used up, has expired or was withdrawn.";
    fill(this.#offer, h("p", { class: "notice", role: "status" }, why));
    this.#dialog.querySelector("button")?.focus();
  }

  /** @param {Set<string>} before The seats that the table had when the dialog opened. */
  #drawJoined(before) {
    const names = this.#table.seats.filter(({ seat }) => !before.has(seat)).map(({ name }) => name);
    const text = names.length ? `Just joined: ${names.join(", ")}` : "";
    if (text !== this.#joined.textContent) fill(this.#joined, text || undefined);
  }

  async #findAddresses() {
    const addresses = await shareAddresses(this.#table);
    setOptions(
      this.#address,
      addresses.map((address) => [address, address]),
    );
    this.#addressField.hidden = addresses.length < 2;
    await this.#drawLink();
  }

  async #drawLink() {
    const address = this.#address.value;
    const link = `${address}/join#${this.#table.id}.${this.#token}`;
    if (link === this.#encoded) return;
    this.#link.value = this.#encoded = link;
    this.#dialog.classList.toggle("local", isLocal(address));
    fill(this.#advice, adviceFor(address));
    fill(this.#code);
    try {
      const rows = await this.#table.qrCode(link);
      if (link === this.#encoded) fill(this.#code, drawQrCode(rows, "The invite as a QR code"));
    } catch (error) {
      if (link !== this.#encoded) return;
      this.#encoded = "";
      const retry = button("Try again", () => this.#drawLink());
      refill(this.#code, problem(error), retry);
    }
  }

  async #share() {
    try {
      await navigator.share({ title: `Join ${this.#table.name}`, url: this.#link.value });
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) await copy(this.#link.value, "Invite");
    }
  }
}

/** @param {string} address */
function adviceFor(address) {
  if (!isLocal(address)) {
    const where = isOnPrivateNetwork(address) ? " They must be on the same Wi-Fi or network." : "";
    return h("p", {}, `Everyone scans this or opens the link, and types a name.${where}`);
  }
  return h(
    "div",
    { class: "notice warn stack" },
    h("p", {}, h("strong", {}, "Phones cannot open this yet."), " It works only on this computer."),
    h("p", {}, "For people on your Wi-Fi, press Ctrl-C where the service runs, and start it again with one of these:"),
    h("pre", {}, 'make run ARGS="--host 0.0.0.0"\nrollbridge serve --host 0.0.0.0'),
    h(
      "p",
      {},
      "Leave this open, and the code will change by itself. For people elsewhere, give the address of a tunnel as ",
      h("code", {}, "--public-url"),
      ".",
    ),
  );
}
