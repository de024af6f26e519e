/** Draws the body of a macro's card: its titles, fields and text, with a button for each roll that shows its dice. */

import { withOneMark } from "../../js/punctuation.js";
import { loneRoll, naturalOf } from "../../js/rollbridge.js";
import { decksIn } from "./decks.js";
import { drawDice, NATURAL_MARKS } from "./dice.js";
import { fill, h } from "./dom.js";

/** @import {CardDraw, CardMessage, CardPart, CardRoll, DiceGroup, MacroCard, Roll} from "../../js/rollbridge.js" */
/** @import {Leaf} from "./dom.js" */

/**
 * @typedef {object} MacroOptions
 * @property {string} [who] The name that goes before an emote.
 * @property {number} [maxLines] About how many lines to draw before the card is cut.
 * @property {boolean} [isStatic] Whether nothing can be pressed, as on a stream.
 * @property {(formula: string) => unknown} [onButton] Rolls a button of the macro. Without it, a button is only text.
 */

const MAX_LINES = 10;
const LINE_LENGTH = 50;
const ROLL_LENGTH = 6;
const TRACKER = { set: "for the turn order", add: "added to the turn order", subtract: "taken from the turn order" };

/**
 * Draws a macro. Of a long one only the start is drawn, until someone asks for all of it.
 * @param {MacroCard} card
 * @param {Roll} roll
 * @param {MacroOptions} options
 */
export function drawMacro(card, roll, { maxLines = MAX_LINES, ...options }) {
  const start = new MacroWriter(roll, options, maxLines);
  const body = h("div", { class: "messages" }, start.messages(card.messages));
  const more = h("button", { class: "show-all", type: "button", "aria-expanded": "false" }, "Show all");
  more.addEventListener("click", () => {
    const isOpen = more.getAttribute("aria-expanded") === "false";
    more.setAttribute("aria-expanded", String(isOpen));
    fill(more, isOpen ? "Show less" : "Show all");
    fill(body, new MacroWriter(roll, options, isOpen ? Infinity : maxLines).messages(card.messages));
    if (!isOpen) more.scrollIntoView({ block: "nearest" });
  });
  return h(
    "div",
    { class: "macro" },
    body,
    start.isCut && (options.isStatic ? h("p", { class: "hint" }, "… and more") : more),
    card.isCut && h("p", { class: "hint" }, "The rest is too large to show."),
  );
}

class MacroWriter {
  isCut = false;
  /** How many more characters fit. A line takes at least a line's length. */
  #room;
  /** @type {Text | undefined} The text that was drawn last, unless something else has followed it. */
  #lastText;
  /** Whether that text is the end of a drawn row. */
  #endsRow = false;
  #result;
  #decks;
  #options;

  /**
   * @param {Roll} roll
   * @param {MacroOptions} options
   * @param {number} maxLines
   */
  constructor(roll, options, maxLines) {
    this.#result = roll.result;
    this.#decks = decksIn(roll);
    this.#options = options;
    this.#room = maxLines * LINE_LENGTH;
  }

  /** @param {CardMessage[]} messages */
  messages(messages) {
    /** @type {(CardMessage | CardRoll[])[]} Rolls of one formula that each have a line of their own share a line. */
    const blocks = [];
    for (const message of messages) {
      const [roll, last] = [loneRoll(message), blocks.at(-1)];
      if (!roll || roll.onlyDraws) blocks.push(message);
      else if (Array.isArray(last) && last[0].formula === roll.formula && last[0].label === roll.label) last.push(roll);
      else blocks.push([roll]);
    }
    return this.#each(blocks, (block) => (Array.isArray(block) ? this.#repeats(block) : this.#message(block)));
  }

  /**
   * Draws each item for as long as there is room.
   * @template T
   * @param {T[]} items
   * @param {(item: T, index: number) => Leaf} draw
   */
  #each(items, draw) {
    /** @type {Leaf[]} */
    const drawn = [];
    for (const item of items) {
      if ((this.isCut ||= this.#room <= 0)) break;
      drawn.push(draw(item, drawn.length));
    }
    return drawn;
  }

  /**
   * Draws a line. The dice of its rolls open at its end.
   * @param {HTMLElement} line
   * @param {(line: HTMLElement) => (Leaf | Leaf[])[]} content
   */
  #line(line, content) {
    const before = this.#room;
    this.#lastText = undefined;
    fill(line, content(line));
    this.#room = Math.min(this.#room, before - LINE_LENGTH);
    return line;
  }

  /** @param {CardRoll[]} rolls */
  #repeats(rolls) {
    const [{ formula, label }] = rolls;
    return this.#line(h("div", { class: "repeats" }), (line) => [
      h("span", {}, label && h("bdi", {}, this.#cut(label), " "), h("code", {}, this.#cut(formula))),
      this.#each(rolls, (roll) => this.#roll(roll, line)),
    ]);
  }

  /** @param {CardMessage} message */
  #message({ title, fields, text, emote }) {
    const lone = loneRoll({ title, fields, text, emote });
    const drawField = (/** @type {CardMessage["fields"][0]} */ { name, value }) =>
      this.#line(h("div", { class: name.length && value.length ? "entry pair" : "entry" }), (line) => [
        name.length > 0 && h("span", { class: "name", dir: "auto" }, this.#parts(name, line)),
        value.length > 0 && h("span", { dir: "auto" }, this.#parts(value, line)),
      ]);
    const drawText = () =>
      this.#line(h("div", { class: emote ? "text emote" : "text", dir: "auto" }), (line) =>
        lone
          ? [
              lone.label && h("bdi", { class: "name" }, this.#cut(lone.label)),
              this.#each(lone.draws, (draw) =>
                this.#line(h("div", { class: "drawn" }), (own) => this.#draw(draw, own)),
              ),
            ]
          : [emote && h("bdi", {}, this.#options.who, " "), this.#parts(text, line)],
      );
    return h(
      "div",
      { class: title.length || fields.length ? "message template" : "message" },
      title.length > 0 && this.#line(h("div", { class: "heading", dir: "auto" }), (line) => this.#parts(title, line)),
      this.#each(fields, drawField),
      this.#each(text.length ? [text] : [], drawText),
    );
  }

  /**
   * Returns as much of a text as there is room for.
   * @param {string} text
   */
  #cut(text) {
    let end = 0;
    for (const letter of text) {
      if ((this.isCut ||= this.#room <= 0)) return `${text.slice(0, end)}…`;
      this.#room -= letter === "\n" ? LINE_LENGTH : 1;
      end += letter.length;
    }
    return text;
  }

  /**
   * Draws a piece of text. If it follows a drawn row, their punctuation is not doubled.
   * @param {string} text
   */
  #text(text) {
    if (this.#lastText && this.#endsRow) [this.#lastText.data, text] = withOneMark(this.#lastText.data, text);
    this.#endsRow = false;
    return (this.#lastText = new Text(text));
  }

  /**
   * @param {CardPart[]} parts
   * @param {HTMLElement} line
   * @returns {Leaf[]}
   */
  #parts(parts, line) {
    return this.#each(parts, (part) => {
      const plain = this.#part(part, line);
      const slanted = part.italic ? h("em", {}, plain) : plain;
      return part.bold ? h("strong", {}, slanted) : slanted;
    });
  }

  /**
   * @param {CardPart} part
   * @param {HTMLElement} line
   */
  #part(part, line) {
    if (part.kind === "text") return this.#text(this.#cut(part.text));
    this.#lastText = undefined;
    if (part.kind === "roll") {
      const { label } = part.roll;
      return h("span", {}, this.#roll(part.roll, line), label && !part.again && h("small", {}, " ", this.#cut(label)));
    }
    const { onButton } = this.#options;
    const attributes = { class: "roll-button", title: part.formula };
    if (!onButton) return h("span", attributes, this.#cut(part.text));
    const name = `Roll ${part.text}${part.text === part.formula ? "" : `: ${part.formula}`}`;
    const onclick = () => onButton(part.formula);
    return h("button", { ...attributes, type: "button", "aria-label": name, onclick }, this.#cut(part.text));
  }

  /**
   * @param {CardRoll} roll
   * @param {HTMLElement} line
   */
  #roll(roll, line) {
    const drawRows = () =>
      this.#each(roll.draws, (draw, index) => h("span", {}, index > 0 && this.#text(", "), this.#draw(draw, line)));
    if (roll.onlyDraws) return h("span", {}, drawRows());
    const naturals = roll.groups.flatMap(({ dice }) => dice.map(naturalOf));
    const looks = Object.entries(NATURAL_MARKS).flatMap(([natural, mark]) =>
      naturals.some((one) => one === natural) ? mark : [],
    );
    // A number that no die went into must not pass for a roll.
    if (!usesDice(roll)) looks.push("constant");
    const name = `${roll.total}, from ${roll.formula}`;
    const total = this.#toggle([roll.total], name, ["inline-roll", ...looks], line, () => this.#breakdown(roll));
    return roll.draws.length ? h("span", {}, total, " (", drawRows(), this.#text(")")) : total;
  }

  /**
   * @param {CardDraw} draw
   * @param {HTMLElement} line
   * @returns {Leaf[]}
   */
  #draw(draw, line) {
    const { table, total, missing, rows } = draw;
    this.#lastText = undefined;
    if (missing) {
      const warning = h("span", { class: "missing" }, this.#text(`No roll table is named “${this.#cut(table)}”.`));
      this.#endsRow = true;
      return [warning];
    }
    // A deck's die counts among the rows that are left, so different rows may have the same number.
    const isDeck = this.#decks.has(table);
    const name = isDeck ? table : `${table}: ${total}`;
    const face = isDeck ? [table] : [table, h("span", { class: "unseen" }, ":"), " ", h("b", {}, total)];
    const drawRow = (/** @type {CardDraw["rows"][0]} */ { text }, /** @type {number} */ index) => {
      const row = h("span", {}, index > 0 && this.#text("; "), this.#parts(text, line));
      this.#endsRow = true;
      return row;
    };
    return [
      this.#toggle(face, `Drawn from ${name}`, ["draw"], line, () => this.#drawBreakdown(draw)),
      " ",
      h("span", { class: "rows" }, this.#each(rows, drawRow)),
    ];
  }

  /**
   * Draws a button that shows and hides some dice at the end of its line.
   * @param {Leaf[]} content
   * @param {string} name
   * @param {string[]} classes
   * @param {HTMLElement} line
   * @param {() => HTMLElement} drawDetail
   */
  #toggle(content, name, classes, line, drawDetail) {
    const plain = h("span", { class: classes.join(" ") }, content);
    this.#room -= Math.max(ROLL_LENGTH, plain.textContent?.length ?? 0);
    if (this.#options.isStatic) return plain;
    /** @type {HTMLElement | undefined} */
    let detail;
    const onclick = () => {
      detail?.remove();
      detail = detail ? undefined : line.appendChild(drawDetail());
      button.setAttribute("aria-expanded", String(Boolean(detail)));
    };
    const attributes = { type: "button", title: name, "aria-label": name, "aria-expanded": "false", onclick };
    const button = h("button", { class: classes.join(" "), ...attributes }, content);
    return button;
  }

  /**
   * @param {CardRoll} roll
   * @returns {HTMLElement}
   */
  #breakdown({ formula, total, groups, inner, draws, tracker }) {
    return h(
      "div",
      { class: "breakdown" },
      h("code", {}, `${formula} = ${total}`, tracker && `, ${TRACKER[tracker]}`),
      this.#dice(groups),
      inner.map((roll) => this.#breakdown(roll)),
      draws.filter(({ missing }) => !missing).map((draw) => this.#drawBreakdown(draw)),
    );
  }

  /** @param {CardDraw} draw */
  #drawBreakdown({ table, total, modifier, groups, rows }) {
    const signed = modifier ? ` with ${modifier < 0 ? "−" : "+"}${Math.abs(modifier)}` : "";
    const places = `row${rows.length === 1 ? "" : "s"} ${rows.map(({ row }) => row + 1).join(", ")}`;
    const words = this.#decks.has(table)
      ? `${table}: ${places}. The die counted only the rows still in the deck.`
      : `${table}${signed}: ${total}, ${places}`;
    return h("div", { class: "breakdown" }, h("code", {}, words), this.#dice(groups));
  }

  /** @param {DiceGroup[]} groups */
  #dice(groups) {
    return groups.length > 0 && drawDice({ dice: groups.flatMap(({ dice }) => dice), detail: this.#result.detail });
  }
}

/**
 * @param {CardRoll} roll
 * @returns {boolean}
 */
function usesDice({ groups, draws, inner }) {
  return groups.length > 0 || draws.length > 0 || inner.some(usesDice);
}
