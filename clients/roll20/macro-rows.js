/** Lays a macro's card out as the rows of a roll template, or as the lines of a notice. */

import { loneRoll, partsText } from "../js/rollbridge.js";
import { escapeForChat, escapeLine, inlineTotal, shortened } from "./chat-text.js";

/** @import {CardDraw, CardPart, CardRoll, DiceGroup, MacroCard} from "../js/rollbridge.js" */
/** @typedef {{name: CardPart[], value: CardPart[]}} Row */

/** A message for Roll20's chat stops growing at about this many characters. */
const MAX_MESSAGE = 20_000;
const MAX_TEXT = 2000;
const MAX_NOTICE_LINES = 120;
const CUT = "The rest is on the table's page.";
const TRACKER_FLAGS = { set: "&{tracker}", add: "&{tracker:+}", subtract: "&{tracker:-}" };
/** A macro's row with one of these names is quoted, so that it cannot pass for a row that the extension adds. */
const OWN_ROW = /^(rollbridge|fairness|warning|revealed|verdict|answers|changed|natural)$/i;

/**
 * @param {string} text
 * @returns {CardPart[]}
 */
const plain = (text) => (text ? [{ kind: "text", text, bold: false, italic: false }] : []);

/**
 * The first message's title, which heads the whole card if it is only text.
 * @param {MacroCard} card
 */
export function headingOf({ messages: [first] }) {
  return first?.title.every(({ kind }) => kind === "text") ? partsText(first.title).trim() : "";
}

/**
 * @param {MacroCard} card
 * @param {string} roller The name that goes before an emote.
 * @returns {Row[]}
 */
function rowsOf(card, roller) {
  return card.messages.flatMap((message, index) => {
    const roll = loneRoll(message);
    if (roll) {
      const name = roll.label || (roll.onlyDraws ? roll.draws[0].table : roll.formula);
      return { name: plain(name), value: [{ kind: "roll", roll, again: true, bold: false, italic: false }] };
    }
    const title = index === 0 && headingOf(card) ? [] : message.title;
    const text = message.emote ? [...plain(`${roller} `), ...message.text] : message.text;
    const rows = [{ name: title, value: [] }, ...message.fields, { name: [], value: text }];
    return rows.filter(({ name, value }) => name.length + value.length > 0);
  });
}

/**
 * List each roll of a card once, with those inside other rolls and those in drawn rows.
 * @param {Row[]} rows
 */
function rollsIn(rows) {
  /** @type {Map<number, CardRoll>} */
  const found = new Map();
  const visit = (/** @type {CardRoll} */ roll) => {
    if (found.has(roll.index)) return;
    found.set(roll.index, roll);
    roll.inner.forEach(visit);
    for (const { rows } of roll.draws) for (const { text } of rows) visitParts(text);
  };
  const visitParts = (/** @type {CardPart[]} */ parts) =>
    parts.forEach((part) => part.kind === "roll" && visit(part.roll));
  for (const { name, value } of rows) visitParts([...name, ...value]);
  return [...found.values()];
}

/** @param {DiceGroup[]} groups */
const diceText = (groups) => groups.map(({ name, text }) => `${name}: ${text}`).join("; ");

/**
 * @param {CardRoll} roll
 * @returns {string}
 */
function explainRoll({ formula, groups, inner }) {
  return [formula, diceText(groups), ...inner.map((roll) => `(${explainRoll(roll)})`)].filter(Boolean).join(" · ");
}

/** @param {CardDraw} draw */
function explainDraw({ groups, modifier }) {
  return [diceText(groups), modifier && `modifier ${modifier}`].filter(Boolean).join(" · ");
}

/** Writes parts for the chat, until the message is full. */
class PartWriter {
  #room = MAX_MESSAGE;
  isCut = false;

  /**
   * @param {CardPart[]} parts
   * @returns {string}
   */
  write(parts) {
    return parts.map((part) => this.#part(part)).join("");
  }

  /**
   * Return text that is already safe for the chat, or nothing if there is no room for it.
   * @param {string} written
   */
  spend(written) {
    this.isCut ||= (this.#room -= written.length + 10) < 0;
    return this.isCut ? "" : written;
  }

  /** @param {CardPart} part */
  #part(part) {
    if (part.kind === "roll") {
      const label = part.roll.label && !part.again ? this.spend(` ${escapeForChat(part.roll.label)}`) : "";
      return this.#roll(part.roll) + label;
    }
    if (part.kind === "button") return this.spend(escapeForChat(`${part.text} (${part.formula})`));
    const stars = "*".repeat(2 * Number(part.bold) + Number(part.italic));
    // The zero-width space keeps these stars apart from those of the next part.
    const styled = (/** @type {string} */ words) => (stars ? `${stars}${words}${stars}&#8203;` : words);
    const lines = shortened(part.text, MAX_TEXT).split("\n");
    return this.spend(lines.map((line) => escapeLine(line).replace(/\S(?:.*\S)?/, styled)).join("%NEWLINE%"));
  }

  /** @param {CardRoll} roll */
  #roll(roll) {
    const total = () => inlineTotal(roll.total, { tooltip: explainRoll(roll) }) ?? escapeForChat(roll.total);
    const shown = roll.onlyDraws ? "" : this.spend(total());
    const rows = roll.draws.flatMap(({ table, missing, rows }) =>
      missing ? this.write(plain(`(no roll table is named ${table})`)) : rows.map(({ text }) => this.write(text)),
    );
    const drawn = rows.filter(Boolean).join(", ");
    return shown && drawn ? `${shown} &#40;${drawn}&#41;` : shown + drawn;
  }
}

/**
 * Return the names and values of a macro's rows in a roll template, ready for the chat. Each total is an inline roll,
 * whose tooltip has its dice.
 * @param {MacroCard} card
 * @param {string} roller
 * @param {boolean} usesTracker Whether the rolls that are marked for the turn tracker go onto it.
 */
export function templateRows(card, roller, usesTracker) {
  const [rows, writer] = [rowsOf(card, roller), new PartWriter()];
  const written = rows.flatMap(({ name, value }) => {
    const isOwn = OWN_ROW.test(partsText(name).normalize("NFKC").replace(/\P{L}/gu, ""));
    const row = [isOwn ? [...plain("“"), ...name, ...plain("”")] : name, value].map((parts) => writer.write(parts));
    return row.some(Boolean) ? [row] : [];
  });
  const rolls = rollsIn(rows);
  const draws = rolls
    .flatMap(({ draws }) => draws)
    .map((draw) => {
      const total = inlineTotal(draw.total, { tooltip: explainDraw(draw) });
      return total && writer.spend(`${escapeForChat(draw.table)} ${total}`);
    });
  const tracked = rolls.map(
    ({ total, tracker }) => usesTracker && tracker && inlineTotal(total, { tracker: TRACKER_FLAGS[tracker] }),
  );
  const extras = {
    Drawn: draws.filter(Boolean).join(", "),
    "Turn order": tracked.filter(Boolean).join(" "),
    More: writer.isCut || card.isCut ? escapeForChat(CUT) : "",
  };
  return [...withUniqueNames(written), ...Object.entries(extras).filter(([, value]) => value)];
}

/**
 * End each row's name with invisible characters of its own. A template keeps only one field of each name, takes `name`
 * for its title, and puts the names that are numbers first.
 * @param {string[][]} rows
 */
function withUniqueNames(rows) {
  const suffix = (/** @type {number} */ index) => index.toString(2).replace(/./g, (bit) => `&#${8203 + Number(bit)};`);
  return rows.map(([name, value], index) => [name + suffix(index), value]);
}

/**
 * Return a macro's rows, and then its dice, as lines of plain text.
 * @param {MacroCard} card
 * @param {string} roller
 */
export function noticeLines(card, roller) {
  const rows = rowsOf(card, roller);
  const dice = rollsIn(rows).flatMap(({ groups, draws }) => [...draws.flatMap((draw) => draw.groups), ...groups]);
  const lines = rows.map(({ name, value }) => [partsText(name), partsText(value)].filter(Boolean).join(": "));
  return [
    ...lines.slice(0, MAX_NOTICE_LINES).map((line) => shortened(line, MAX_TEXT)),
    ...(lines.length > MAX_NOTICE_LINES || card.isCut ? [CUT] : []),
    ...(dice.length ? [`Dice: ${shortened(diceText(dice))}`] : []),
  ];
}
