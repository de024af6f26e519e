/**
 * The Table tab: invites, seats and their links, the Foundry and Roll20 downloads, the overlay, transcripts, the log,
 * and ending the table.
 */

import { button, confirm, copy, download, field, form, setOptions } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { ROLES } from "../shared/labels.js";
import { knownSources, makeOverlayLink } from "../overlay/link.js";
import { seatColourClass } from "../shared/roll-card.js";
import { addUnlessNameTaken } from "../shared/same-name.js";
import { seatLink } from "../shared/saved-seats.js";
import { checkLink } from "../shared/seat-checks.js";
import { reachableLink } from "../shared/share-address.js";
import { checkShownLinks, localWarning, logFileName, showLink } from "../shared/share-link.js";
import { InvitesCard } from "./sharing/invites.js";
import { showTranscriptDialog } from "./sharing/transcript.js";
import { expectsUnaskedRolls, onUnaskedChange, unaskedRolls, warnOfUnaskedRolls } from "./unasked-rolls.js";

/** @import {Grant, Role, Seat, Table} from "../../js/rollbridge.js" */

export class SeatsPanel {
  #list = h("ul", { class: "plain lines", "aria-label": "Seats" });
  #warning = h("div");
  #adding = this.#newSeat();
  #parts = h("div", { class: "card lines parts" });
  #elsewhere = h("div");
  #ending = section(
    "End of the campaign",
    "Make the table read-only, for good.",
    button("End the table", () => this.#end(), "small danger"),
  );
  element = h(
    "section",
    { class: "stack", "aria-label": "Table" },
    h("div", { class: "card stack" }, h("h2", {}, "Seats"), this.#list, this.#adding, this.#warning),
    this.#parts,
  );
  /** @type {Map<string, Grant>} The links issued on this visit that still work. The page cannot ask for one again. */
  #links = new Map();
  /** @type {Set<string>} The seats whose link in `#links` may have been replaced since. */
  #unchecked = new Set();
  /** @type {{dialog: HTMLDialogElement, isPossible: () => boolean} | undefined} The question that was asked last. */
  #asking;
  #table;
  #own;

  /**
   * @param {Table} table
   * @param {import("./own-seat.js").OwnSeat} own
   */
  constructor(table, own) {
    this.#table = table;
    this.#own = own;
    if (table.role === "gm") this.element.prepend(new InvitesCard(table).element);
    fill(this.#parts, this.#drawParts());
    table.on("entry", ({ record: { kind, seat = "" } }) => {
      if (kind === "unseat") this.#links.delete(seat);
      if (kind === "relink") this.#unchecked.add(seat);
      if (["relink", "unseat"].includes(kind)) this.#checkLinks();
      if (["seat", "unseat", "end"].includes(kind)) this.#draw();
    });
    table.on("state", (state) => {
      if (state === "closed") fill(this.#parts, this.#drawClosed());
      if (state === "closed" || state === "live") this.#checkLinks();
      this.#draw();
    });
    onUnaskedChange(() => this.#drawElsewhere());
    this.#draw();
  }

  get #isClosed() {
    return this.#table.state === "closed";
  }

  #drawParts() {
    const table = this.#table;
    const manifest = `${table.publicUrl}/foundry/module.json`;
    const showOwn = async () => {
      const link = await reachableLink(table, seatLink(table.publicUrl, this.#own.key));
      showLink("Your link", link, "Keep it to yourself: it is your seat.");
    };
    return [
      section(
        "Your link",
        "For your phone, Foundry or Roll20. Whoever has it can act as you.",
        button("Get my link", showOwn),
        button("Replace it", () => this.#relink(table.seat, "your seat")),
        button("Forget it here", () => this.#own.confirmForgetting()),
      ),
      this.#elsewhere,
      section(
        "Foundry and Roll20",
        "Install the module from its manifest URL, or load the extension; then give it your link.",
        h("a", { class: "button small", href: manifest, target: "_blank" }, "Foundry manifest"),
        button("Copy its URL", () => copy(manifest, "Manifest URL")),
        h("a", { class: "button small", href: "roll20/extension.zip", download: true }, "Roll20 extension"),
      ),
      table.role !== "player" &&
        section(
          "Streaming",
          "Show public rolls in OBS, for this table or several.",
          button("Stream overlay", () => makeOverlayLink(knownSources(), table.id)),
        ),
      section(
        "Transcript",
        "An evening’s play, to read or to open in a spreadsheet.",
        button("Save a transcript", () => showTranscriptDialog(table)),
      ),
      section(
        "The log",
        "Every record, signed. Anyone can check it, offline too.",
        button("Download the log", async () => download(logFileName(table.name), await table.log())),
        h("a", { class: "button small", href: "verify", target: "_blank" }, "Verifier"),
      ),
      this.#ending,
    ];
  }

  #drawClosed() {
    return section(
      "Your link",
      "It no longer opens this table. The rolls on this page stay until you leave it.",
      button("Forget it here", () => this.#own.confirmForgetting()),
    );
  }

  #drawElsewhere() {
    const table = this.#table;
    const { length } = unaskedRolls(table);
    const count = `${length.toLocaleString()} roll${length === 1 ? "" : "s"} on your seat came from elsewhere.`;
    const about = `${count} You said that was you, so such rolls are marked on their cards, and raise no warning.`;
    this.#elsewhere.hidden = !expectsUnaskedRolls(table);
    const warnAgain = button("Warn me again", () => warnOfUnaskedRolls(table));
    if (this.#elsewhere.querySelector("p")?.textContent !== about)
      refill(this.#elsewhere, section("Your other devices", about, warnAgain));
  }

  #draw() {
    const { seats, role, ended } = this.#table;
    this.#adding.hidden = this.#ending.hidden = role !== "gm" || ended || this.#isClosed;
    refill(
      this.#list,
      seats.map((seat) => this.#row(seat)),
    );
    const latest = this.#isClosed ? undefined : [...this.#links.values()].at(-1);
    refill(this.#warning, latest && localWarning(latest.link));
    this.#drawElsewhere();
    if (this.#isClosed || !this.#asking?.isPossible()) this.#asking?.dialog.close();
  }

  /** Drops the links that were replaced. Only the service can tell, as a record does not say which link it issued. */
  async #checkLinks() {
    checkShownLinks();
    for (const seat of [...this.#unchecked]) {
      this.#unchecked.delete(seat);
      const grant = this.#links.get(seat);
      const lost = grant && (await checkLink(grant).catch(() => void this.#unchecked.add(seat)));
      if (!lost || this.#links.get(seat) !== grant) continue;
      this.#links.delete(seat);
      this.#draw();
    }
  }

  /**
   * Asks for confirmation, and withdraws the question if the action can no longer succeed.
   * @param {Parameters<typeof confirm>[0]} question
   * @param {() => boolean} isPossible
   * @param {() => Promise<unknown>} action
   */
  #confirm(question, isPossible, action) {
    this.#asking = { dialog: confirm(question, action), isPossible };
  }

  /** @param {string} id */
  #hasSeat(id) {
    return this.#table.seats.some(({ seat }) => seat === id);
  }

  /** @param {Seat} seat */
  #row({ seat, name, role }) {
    const table = this.#table;
    const link = this.#links.get(seat)?.link;
    const about = [name !== ROLES[role] && ROLES[role], seat === table.seat && "you"].filter(Boolean).join(", ");
    const act = (/** @type {string} */ text, /** @type {() => unknown} */ action, classes = "") =>
      button(text, action, `small quiet ${classes}`, `${text}: ${name}`);
    const mayManage = table.role === "gm" && seat !== table.seat && !this.#isClosed;
    return h(
      "li",
      { class: `row seat ${seatColourClass(seat)}` },
      h("span", { class: "grow" }, h("bdi", {}, name), " ", h("small", {}, about)),
      mayManage &&
        h(
          "span",
          { class: "row" },
          link && act("Copy link", () => copy(link, `${name}’s link`)),
          act("New link", () => this.#relink(seat, name)),
          !table.ended && act("Remove", () => this.#remove(seat, name), "danger"),
        ),
    );
  }

  #newSeat() {
    const name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
    const role = setOptions(
      h("select"),
      ["player", "spectator", "gm"].map((value) => [value, ROLES[value]]),
    );
    const add = () => {
      const who = name.value.trim();
      return addUnlessNameTaken("seat", who, this.#table.seats, async () => {
        const grant = await this.#table.addSeat(who, /** @type {Role} */ (role.value));
        name.value = "";
        role.value = "player";
        await this.#showNewLink(grant, who);
      });
    };
    return form(
      add,
      h(
        "div",
        { class: "row fields" },
        field("Name", name),
        field("Role", role, ""),
        h("button", { class: "button" }, "Add seat"),
      ),
    );
  }

  /**
   * @param {Grant} issued
   * @param {string} name
   */
  async #showNewLink(issued, name) {
    const grant = { ...issued, link: await reachableLink(this.#table, issued.link) };
    this.#links.set(grant.seat, grant);
    this.#draw();
    const advice = "Send it to them alone: whoever has it has the seat. If it gets lost, issue a new one.";
    showLink(`${name}’s link`, grant.link, advice);
    // If the reply was slow, someone may have replaced this link already.
    this.#unchecked.add(grant.seat);
    this.#checkLinks();
  }

  /**
   * @param {string} seat
   * @param {string} name
   */
  #relink(seat, name) {
    const body = `The present link of ${name} stops working at once, on every device. The rolls and sheets stay.`;
    const isPossible = () => this.#hasSeat(seat);
    this.#confirm({ title: "Issue a new link?", body, verb: "Issue the link" }, isPossible, async () => {
      const grant = await this.#table.relink(seat);
      if (seat !== this.#table.seat) return this.#showNewLink(grant, name);
      this.#own.saveToken(grant.token);
      const link = await reachableLink(this.#table, grant.link);
      showLink("Your new link", link, "This page has moved to it already. Keep a copy, for your other devices.");
    });
  }

  /**
   * @param {string} seat
   * @param {string} name
   */
  #remove(seat, name) {
    const body = `${name} leaves at once, and their link stops working. Their rolls stay in the log.`;
    const isPossible = () => this.#hasSeat(seat) && !this.#table.ended;
    this.#confirm({ title: "Remove this seat?", body, verb: "Remove the seat", danger: true }, isPossible, () =>
      this.#table.removeSeat(seat),
    );
  }

  #end() {
    const revealAll = h("input", { type: "checkbox" });
    const body = [
      h("p", {}, "Nobody can ever roll or edit a sheet here again. The log stays, and rolls can still be revealed."),
      h("label", { class: "tick" }, revealAll, "Reveal every hidden roll"),
    ];
    const isPossible = () => !this.#table.ended;
    this.#confirm({ title: "End this table?", body, verb: "End the table", danger: true }, isPossible, () =>
      this.#table.end({ revealAll: revealAll.checked }),
    );
  }
}

/**
 * @param {string} title
 * @param {string} about
 * @param {...HTMLElement} actions
 */
function section(title, about, ...actions) {
  return h("div", {}, h("h3", {}, title), h("p", { class: "hint" }, about), h("div", { class: "row" }, actions));
}
