/** Formats a roll for display: as a card for Roll20's chat if it is public, and as a private notice if it is hidden. */

import { describeCheck, describeEntry, describeMacro, describeRoll } from "../js/rollbridge.js";
import { GRADE_NAMES, HOSTS_WORD } from "../js/rollbridge.js";
import { escapeForChat, inlineTotal, shortened } from "./chat-text.js";
import { headingOf, noticeLines, templateRows } from "./macro-rows.js";
import { describeResult, resultRows } from "./result-rows.js";

/** @import {Entry, LogRecord, Roll, Warning} from "../js/rollbridge.js" */
/** @import {Answered} from "./call-answers.js" */
/** @import {Card, Notice} from "./types.js" */

const BOLD_ROWS = ["Natural", "Verdict"];
const NAME_LIST = new Intl.ListFormat("en-GB");

/**
 * Whether the whole table may see an entry's roll.
 * @param {Entry} entry
 */
export function isPublic({ record }) {
  return record.kind !== "roll" || record.visibility === "public";
}

/**
 * Build the chat message for an entry, as a Roll20 roll template. A hidden roll gives only what its record shows
 * to everyone, or else undefined, so it can never be posted to Roll20.
 * @param {Entry} entry
 * @param {object} [more]
 * @param {string} [more.tracker] Roll20's flag that puts the total on the turn tracker.
 * @param {boolean} [more.isOwn] The user has just asked for this roll, so the selected token is the one that rolled.
 * @param {Entry} [more.origin] For a reveal or a keep, the roll that it follows up.
 * @param {Answered} [more.answered]
 * @returns {Card | undefined}
 */
export function cardFor(entry, { tracker, isOwn = false, origin = entry, answered } = {}) {
  const { roll, record, seq, who, check } = entry;
  if (!isPublic(entry)) return record.shown && shownCard({ record, seq, who, check }, answered);
  if (!roll) return undefined;
  const { headline, total = "", outcome } = describeResult(entry, answered);
  const tracked = tracker && inlineTotal(total, { tracker });
  const macro = describeMacro(roll);
  const result = [tracked, outcome && escapeForChat(outcome)].filter(Boolean).join(" ");
  const rows = macro
    ? [...templateRows(macro, roll.character ?? origin.who ?? "", isOwn), ...(tracked ? [["Turn order", tracked]] : [])]
    : [["Result", tracked ? result : `**${escapeForChat(headline)}**`]];
  const facts = [...resultRows(roll, answered), ...rowsOf(entry, roll, publicMark(entry, origin.record))];
  return template([entry], titleOf(roll, origin.who), [...rows, ...facts.map(forChat)]);
}

/**
 * Build the card for what a hidden roll shows to everyone. It is not given the roll.
 * @param {Pick<Entry, "record" | "seq" | "who" | "check">} entry
 * @param {Answered} [answered]
 */
function shownCard(entry, answered) {
  const { record, who = "", check } = entry;
  const facts = [...resultRows(undefined, answered), ["Fairness", `A hidden roll, so this is ${HOSTS_WORD}`]];
  if (check.status === "failed") facts.push(["Warning", describeCheck(check).label]);
  const result = ["Result", `**${escapeForChat(describeResult({ record }, answered).headline)}**`];
  return template([entry], [who, record.purpose].filter(Boolean).join(": "), [result, ...facts.map(forChat)]);
}

/** @param {string[]} row */
function forChat([name, text]) {
  return [name, BOLD_ROWS.includes(name) ? `**${escapeForChat(text)}**` : escapeForChat(text)];
}

/**
 * Build one chat message for the public rolls of a game's repeat, such as `6x 5 6X2`, with a row for each.
 * @param {Entry[]} entries
 */
export function repeatCard(entries) {
  const rolls = entries.map(({ roll }) => /** @type {Roll} */ (roll));
  const rows = rolls.map((roll, index) => {
    const { headline, total = "", groups, notes } = describeRoll(roll);
    const tooltip = [...groups.map(({ name, text }) => `${name}: ${text}`), ...notes].join("; ");
    const words = headline.replace(`${total}, `, "");
    const marks = resultRows(roll).map(([, text]) => escapeForChat(text));
    const result = [inlineTotal(total, { tooltip }), words !== total && escapeForChat(words), ...marks];
    return [escapeForChat(`#${entries[index].seq}`), result.filter(Boolean).join(" ")];
  });
  const facts = entries.flatMap((entry, index) => rowsOf(entry, rolls[index], publicMark(entry, entry.record)));
  const shared = ["Roll", "For", "Fairness", "Warning"].flatMap((name) => {
    const texts = new Set(facts.flatMap(([other, text]) => (other === name ? [text] : [])));
    return texts.size ? [[name, escapeForChat([...texts].join("; "))]] : [];
  });
  return template(entries, titleOf(rolls[0], entries[0].who), [...rows, ...shared]);
}

/**
 * @param {Pick<Entry, "seq" | "record">[]} entries The card's last row names the last of them.
 * @param {string} title
 * @param {string[][]} rows Their names and values must be safe for the chat.
 * @returns {Card}
 */
export function template(entries, title, rows) {
  const { seq, record } = entries[entries.length - 1];
  const proof = record.hash.slice(0, 8);
  const all = [["name", escapeForChat(title)], ...rows, ["Rollbridge", escapeForChat(`#${seq} · ${proof}`)]];
  const text = `&{template:default} ${all.map(([name, value]) => `{{${name}=${value}}}`).join(" ")}`;
  return { key: record.hash.slice(0, 16), seq, proof, text };
}

/**
 * Build the notice for a hidden roll, with as much of the roll as this seat may see.
 * @param {Entry} entry
 * @param {{reveals: boolean, remarks?: string[], answered?: Answered}} more
 * @returns {Notice}
 */
export function hiddenNotice(entry, { reveals, remarks = [], answered }) {
  const { roll, seq, who, record, witnessing } = entry;
  const key = `roll.${seq}`;
  const kind = `${record.visibility === "blind" ? "Blind" : "Hidden"} roll #${seq}`;
  if (!roll) {
    const lines = ["It was made, and only a GM can see it.", witnessing?.mark ?? "", ...remarks].filter(Boolean);
    return { key, tone: "hidden", title: kind, lines };
  }
  const rows = [...resultRows(roll, answered), ...rowsOf(entry, roll, witnessing?.mark)];
  const macro = describeMacro(roll);
  return {
    key,
    tone: "hidden",
    title: `${kind} · ${titleOf(roll, who)}`,
    result: macro ? undefined : describeResult(entry, answered).headline,
    lines: [
      ...(macro ? noticeLines(macro, roll.character ?? who ?? "") : []),
      ...rows.map(([name, text]) => `${name}: ${shortened(text)}`),
      ...remarks,
    ],
    actions: reveals ? [{ label: "Reveal to everyone", does: "reveal", seq }] : [],
  };
}

/**
 * Build the notice in which the user picks dice to keep, if the roll is waiting for that choice.
 * @param {Entry} entry
 * @returns {Notice | undefined}
 */
export function choiceNotice({ roll, seq }) {
  if (roll?.result.outcome !== "pending") return undefined;
  const [count, faces] = [Number(roll.result.detail?.keep), roll.result.dice.map(({ face }) => face)];
  return {
    key: `roll.${seq}`,
    tone: "plain",
    title: `Choose ${count} to keep for roll #${seq}`,
    lines: [[roll.label, roll.formula].filter(Boolean).join(": ")],
    actions: [{ label: "Keep", does: "keep", seq, faces, count }],
  };
}

/**
 * Build the notice for a witness's warning. Its file of evidence is downloaded within Roll20's page and is meant to be
 * passed around, so it leaves out what may tell of a hidden roll.
 * @param {Warning} warning
 * @param {string} key The table's public key.
 * @returns {Notice}
 */
export function warningNotice({ kind, seq, tone, title, message, records, secret }, key) {
  const text = JSON.stringify({ key, warnings: [{ kind, seq, records, secret }] });
  return {
    key: `warning.${kind}.${records.at(-1)?.hash}`,
    tone,
    title,
    lines: [message],
    actions: [{ label: "Save the signed records", does: "save", name: `rollbridge-warning-${seq}.json`, text }],
    isWarning: true,
  };
}

/**
 * @param {Roll} roll
 * @param {string} [roller]
 */
function titleOf(roll, roller = "") {
  const { character } = roll;
  const macro = describeMacro(roll);
  const label = [...new Set([roll.label, macro && headingOf(macro)])].filter(Boolean).join(" · ");
  const who = character && character !== roller ? `${character} (${roller})` : roller;
  return label ? `${who}: ${label}` : who;
}

/**
 * Word a roll's grade for the chat. Everyone reads the same card, so it never says "you", and it names every witness.
 * @param {Entry} entry
 * @param {LogRecord} rolled The record in which the dice were rolled.
 */
function publicMark({ witnessing, intent }, { seat: roller, secrets = [] }) {
  if (!witnessing || witnessing.grade === "unchecked") return witnessing?.mark;
  const { grade } = witnessing;
  const witnesses = intent?.witnesses ?? [];
  const others = witnesses.filter(({ seat }) => seat !== roller);
  if (grade === "witnessed") return `${GRADE_NAMES[grade]} by ${listNames(others)}`;
  const silent = witnesses.filter((_, index) => !secrets[index]);
  return GRADE_NAMES[grade] + (grade === "partly_witnessed" ? `: no answer from ${listNames(silent)}` : "");
}

/**
 * Name each seat once. A name that holds the word "you" is put in quotes, so that no reader takes it for themselves.
 * @param {{seat: string, name: string}[]} witnesses
 */
function listNames(witnesses) {
  const names = [...new Map(witnesses.map(({ seat, name }) => [seat, name])).values()];
  const plain = (/** @type {string} */ name) => name.normalize("NFKC").replace(/\p{Cf}/gu, "");
  return NAME_LIST.format(names.map((name) => (/\byou\b/i.test(plain(name)) ? `a seat named “${name}”` : name)));
}

/**
 * @param {Entry} entry
 * @param {Roll} roll
 * @param {string} [mark] Who witnessed the roll. It is left out if the check gives a warning, which says more.
 */
function rowsOf({ record, check, who, text = "" }, roll, mark) {
  const { groups, notes, values } = describeRoll(roll, describeEntry({ record }));
  const { label, tone } = describeCheck(check);
  const warning = ["warn", "bad"].includes(tone) && [label, check.problem].filter(Boolean).join(". ");
  // A reveal should say how many other hidden rolls were made around it, and only the service's text has that count.
  const others = /(?:at least )?(?:\d+|no) other hidden rolls? within \d+ minutes(?= of it\.$)/.exec(text)?.[0];
  // A macro's card shows its rolls and dice in place.
  const isCard = describeMacro(roll) !== undefined;
  const rows = {
    Roll: !isCard && roll.formula,
    Dice: !isCard && groups.map((group) => `${group.name}: ${group.text}`).join("; "),
    Values: values.map(({ label, text }) => `${label} ${text}`).join(", "),
    Notes: notes.join("; "),
    For: record.purpose,
    Chosen: record.kind === "keep" && `by ${who}, for roll #${record.of}`,
    Revealed: record.kind === "reveal" && [`by ${who}, from roll #${record.of}`, others].filter(Boolean).join("; "),
    Fairness: !warning && mark,
    Warning: warning,
  };
  return Object.entries(rows).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
}
