/** What only an organiser sees on the host's page: who they are, how many tables they may make, and their wall. */

import { button, confirm, problem, toast } from "../shared/dialogs.js";
import { fill, h, refill } from "../shared/dom.js";
import { SERVICE } from "../shared/saved-seats.js";
import { localWarning, maskedLink } from "../shared/share-link.js";
import { countTables } from "./table-count.js";

/** @import {Host, Organiser, WallLinks} from "../../js/rollbridge.js" */

export class OrganiserView {
  title = h("h1", { class: "grow" });
  allowance = h("p", { role: "status" });
  #links = h("div", { class: "stack" });
  wall = h(
    "section",
    { class: "card stack" },
    h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, "Your wall"),
      button("Open the wall", () => this.#open()),
      button("Replace", () => this.#replace(), "small danger", "Replace the wall’s links"),
    ),
    h("p", {}, "The wall shows the public rolls of all your tables as they are made. Its links can only watch."),
    this.#links,
  );
  /** @type {WallLinks | undefined} */
  #shown;
  /** Counts the requests for the wall's links, so that a late answer cannot bring back links that were replaced. */
  #asked = 0;
  #host;

  /**
   * @param {Host} host
   * @param {Organiser} organiser
   */
  constructor(host, organiser) {
    this.#host = host;
    this.#drawOrganiser(organiser);
  }

  /** Reads the organiser and their wall again. The list of tables says when the service is not answering. */
  async refresh() {
    const asked = ++this.#asked;
    try {
      const [organiser, links] = await Promise.all([this.#host.organiser(), this.#host.wall()]);
      if (asked !== this.#asked) return;
      if (organiser) this.#drawOrganiser(organiser);
      this.#drawLinks(links);
    } catch (error) {
      if (!this.#shown) fill(this.#links, problem(error));
    }
  }

  /** @param {Organiser} organiser */
  #drawOrganiser({ name, limit, tables }) {
    fill(this.title, h("bdi", {}, name), " ", h("span", { class: "tag" }, "Organiser"));
    document.title = `${name} · Organiser · Rollbridge`;
    const left = limit - tables.length;
    const advice = limit && !left ? "Delete one, or ask the host to allow more." : "Ask the host to allow more.";
    const text =
      left > 0
        ? `You have ${countTables(tables.length)}, and may make ${left.toLocaleString()} more.`
        : `You have ${countTables(tables.length)}, and the host allows you ${limit.toLocaleString()}. ${advice}`;
    this.allowance.className = left > 0 ? "hint" : "notice warn";
    if (text !== this.allowance.textContent) this.allowance.textContent = text;
  }

  /** @param {WallLinks} links */
  #drawLinks(links) {
    if (links.token === this.#shown?.token) return;
    this.#shown = links;
    refill(
      this.#links,
      drawLink("The page", "for a projector or a phone", links.link),
      drawLink("The overlay", "for a Browser source in OBS", links.overlay),
      localWarning(links.link),
    );
  }

  async #open() {
    const { token } = this.#shown ?? (await this.#host.wall());
    open(`${SERVICE}/wall#${token}`, "_blank", "noopener");
  }

  #replace() {
    const body = "Every screen and stream that shows your wall stops at once, until you give it the new link.";
    confirm({ title: "Replace the wall’s links?", body, verb: "Replace both links", danger: true }, async () => {
      const links = await this.#host.replaceWall().catch((error) => {
        // The links may have been replaced, and only the reply lost.
        this.refresh();
        throw error;
      });
      this.#asked++;
      this.#drawLinks(links);
      toast("The wall has new links");
    });
  }
}

/**
 * @param {string} name
 * @param {string} use
 * @param {string} link
 */
function drawLink(name, use, link) {
  const caption = h("span", {}, `${name}, ${use}`);
  return h("div", { class: "field", role: "group", "aria-label": name }, caption, maskedLink(link));
}
