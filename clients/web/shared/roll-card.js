/**
 * Draws a roll as a card, for the table and the overlay. All of it is signed data, except the service's count of other
 * hidden rolls at the end of a reveal.
 */

import { describeCheck, describeEntry, describeMacro, HOSTS_WORD, loneRoll, partsText } from "../../js/rollbridge.js";
import { drawDice } from "./dice.js";
import { h } from "./dom.js";
import { drawMacro } from "./macro-card.js";
import { describeOwnRoll, drawJudgement, drawNatural, drawVerdict, verdictOf, verdictText } from "./roll-verdict.js";

/** @import {describeRoll, Entry, Roll} from "../../js/rollbridge.js" */
/** @import {RollStatus} from "./follow-ups.js" */
/** @import {MacroOptions} from "./macro-card.js" */

const HUES = 8;
const MAX_VALUES = 8;
const MAX_VALUE_LENGTH = 30;
const OTHER_HIDDEN_ROLLS = / made (?:at least )?(?:no|\d+) other hidden rolls? within \d+ minutes of it\.$/;
/** @type {Record<string, string>} */
const HIDDEN = { gm: "Hidden roll", blind: "Blind roll" };
/** @type {Record<string, string>} */
const CHECK_SIGNS = { verified: "✓", partial: "✓", sealed: "◆", "server-seeded": "!", failed: "✕" };

/**
 * Returns the CSS class that gives a seat's name its colour. That depends only on the seat's id, so it never changes.
 * @param {string | undefined} id
 */
export function seatColourClass(id) {
  const digit = parseInt(id?.[0] ?? "", 16);
  return Number.isNaN(digit) ? "" : `hue-${digit % HUES}`;
}

/**
 * Whether an entry is drawn as a roll's card.
 * @param {Entry} entry
 */
export function isRoll(entry) {
  return describeEntry(entry).display === "roll";
}

/**
 * Whether an entry is drawn as a call's card. One that failed its check is not, since nobody should answer it.
 * @param {Entry} entry
 */
export function isCall(entry) {
  return entry.record.kind === "call" && isListed(entry) && entry.check.status !== "failed";
}

/**
 * Whether an entry belongs in a list of entries. One that failed its check always does, so that the failure is seen.
 * @param {Entry} entry
 */
export function isListed(entry) {
  return describeEntry(entry).display !== "none" || entry.check.status === "failed";
}

/**
 * Draws an entry's marks: who witnessed its roll, and what this browser has checked. If `onclick` is given, they are
 * buttons.
 * @param {Entry} entry
 * @param {() => void} [onclick]
 * @param {RollStatus} [status]
 */
export function drawMarks(entry, onclick, status) {
  return h("span", { class: "marks" }, gradeMark(entry, onclick), checkMark(entry, onclick, status));
}

/**
 * Gives a roll's grade, unless the roll failed its check or is server-seeded. The check's own label says those.
 * @param {Entry} entry
 */
export function shownGrade({ witnessing, check }) {
  return check.status === "failed" || check.status === "server-seeded" ? undefined : witnessing;
}

/**
 * @param {Entry} entry
 * @param {() => void} [onclick]
 */
function gradeMark(entry, onclick) {
  const witnessing = shownGrade(entry);
  if (!witnessing) return undefined;
  const { grade, mark, tone } = witnessing;
  const attributes = { class: `grade ${tone}`, "data-grade": grade };
  const content = h("bdi", { dir: "ltr" }, mark);
  if (!onclick) return h("span", attributes, content);
  const name = `${mark}: what this means for #${entry.seq}`;
  return h("button", { ...attributes, type: "button", "aria-label": name, "data-focus": "grade", onclick }, content);
}

/**
 * Draws a short label for what this browser has checked. If `onclick` is given, the label is a button.
 * @param {Entry} entry
 * @param {() => void} [onclick]
 * @param {RollStatus} [status]
 */
export function checkMark({ check, seq }, onclick, status) {
  const isOpened = check.status === "sealed" && status?.reveal !== undefined;
  const { label, tone } = isOpened ? { label: "Revealed", tone: "plain" } : describeCheck(check);
  const attributes = { class: `check ${tone}`, "data-status": isOpened ? "revealed" : check.status };
  const content = [h("span", { "aria-hidden": "true" }, isOpened ? "◇" : CHECK_SIGNS[check.status]), label];
  if (!onclick) return h("span", attributes, content);
  const name = `${label}: checks and receipt of #${seq}`;
  return h("button", { ...attributes, type: "button", "aria-label": name, "data-focus": "check", onclick }, content);
}

/**
 * @typedef {object} CardOptions
 * @property {RollStatus} [status] What has become of the roll.
 * @property {HTMLElement} [dice] Replaces the usual drawing of the dice.
 * @property {number} [maxDice] The most dice that the usual drawing shows.
 * @property {import("./dom.js").Child} [footer]
 * @property {MacroOptions} [macro]
 */

/**
 * @param {Entry} entry
 * @param {{seat: string, name: string}[]} seats
 * @param {CardOptions} [options]
 */
export function drawRoll(entry, seats, { status = {}, dice, maxDice, footer, macro } = {}) {
  const { record, check, seq } = entry;
  const { roll, followsUp, rollSeq, wasHidden } = describeEntry(entry);
  const [described, verdict] = [describeOwnRoll(entry, status), verdictOf(entry, status)];
  const hidden = HIDDEN[record.visibility ?? ""];
  const total = verdict?.total;
  const whole = describeMacro(roll);
  // A macro that comes to one formula, as `1d20+?{Bonus}` does, looks like any other roll.
  const lone = whole?.messages.length === 1 ? loneRoll(whole.messages[0]) : undefined;
  const single = total && lone && !roll?.result.detail?.draws ? lone : undefined;
  const card = single ? undefined : whole;
  const titles = card?.messages.slice(0, 1).map(({ title }) => partsText(title)) ?? [];
  // A shown total has only its purpose to say what it is.
  const caption = record.shown && record.purpose;
  const labels = [...new Set([caption, roll?.label, single?.label])].filter((one) => one && !titles.includes(one));
  const looks = [hidden && "veiled", card ? "has-macro" : !total && "worded", check.status === "failed" && "failed"];
  const told = wasHidden && followsUp !== undefined ? splitRevealText(entry, seats) : undefined;
  const roller = entry.roller ?? told?.roller;
  const who = roll?.character ?? roller?.name ?? "Someone";
  const deed = followsUp !== undefined && `#${followsUp}, ${wasHidden ? "revealed" : "dice chosen"} by `;
  const values = roll && described && drawValues(roll, described);
  const isSettled = entry.outcome === "pending" && status.keep !== undefined;
  return h(
    "article",
    {
      class: ["roll", seatColourClass(roller?.seat), ...looks].filter(Boolean).join(" "),
      "data-seq": seq,
      "data-roll": rollSeq,
      "aria-label": `Roll #${seq}`,
    },
    h(
      "header",
      {},
      h("bdi", { class: "who" }, who),
      roller && roller.name !== who && h("small", {}, h("bdi", {}, roller.name)),
      labels.map((label) => h("bdi", { class: "label" }, label)),
      hidden && h("span", { class: "tag veil" }, hidden),
      roll && !card && drawNatural(roll),
      deed && h("small", { class: "deed" }, deed, h("bdi", {}, entry.who)),
    ),
    roll && card && [drawMacro(card, roll, { who, ...macro }), values],
    roll &&
      !card && [
        h("div", { class: "inputs" }, h("code", { class: "formula" }, single?.formula ?? roll.formula), values),
        dice ?? drawDice(roll.result, maxDice),
      ],
    verdict?.isHostsWord && h("p", { class: "inputs hint hosts-word" }, HOSTS_WORD),
    verdict && !card && !isSettled && drawVerdict(verdict),
    drawNotes(entry, described, status, drawTargetNotes(entry, verdict, status, Boolean(card))),
    told && h("p", { class: "told hint" }, h("bdi", {}, roller?.name ?? "The roller"), told.count),
    check.problem && h("p", { class: "problem" }, check.problem),
    h("footer", {}, h("span", { class: "seq" }, `#${seq}`), footer),
  );
}

/**
 * Gives the reveal or the keep that a roll has had since, and words for it.
 * @param {Entry} entry
 * @param {RollStatus} status
 */
export function laterRecord({ record }, { reveal, keep }) {
  const seq = reveal ?? keep;
  if (record.kind !== "roll" || seq === undefined) return undefined;
  return { seq, text: `${reveal === undefined ? "Chosen" : "Revealed"} in #${seq}` };
}

/**
 * Draws the first few values that a roll used. Those that were given in place of the sheet's are among the notes.
 * @param {Roll} roll
 * @param {ReturnType<typeof describeRoll>} described
 */
function drawValues({ overrides = [] }, described) {
  const values = described.values.filter(({ name }) => !overrides.includes(name));
  const cut = (/** @type {string} */ text) => {
    const letters = [...text.slice(0, 2 * MAX_VALUE_LENGTH + 1)];
    return letters.length > MAX_VALUE_LENGTH ? `${letters.slice(0, MAX_VALUE_LENGTH - 1).join("")}…` : text || "blank";
  };
  const shown = values.slice(0, MAX_VALUES).flatMap(({ label, text }, index) => {
    const comma = index + 1 < values.length && ",";
    return [h("bdi", {}, cut(label), " = ", h("b", {}, cut(text)), comma), comma && " "];
  });
  const rest = values.length - MAX_VALUES;
  return values.length > 0 && h("p", { class: "values" }, shown, rest > 0 && `and ${rest.toLocaleString()} more`);
}

/**
 * Draws the notes on what a roll answers, and on what it had to reach.
 * @param {Entry} entry
 * @param {import("./roll-verdict.js").RollVerdict | undefined} verdict
 * @param {RollStatus} status
 * @param {boolean} isMacro A macro's card has no other place for its verdict.
 */
function drawTargetNotes({ record, roll }, verdict, { answer, reveal }, isMacro) {
  const note = (/** @type {string} */ text, kind = "") => h("li", { class: kind }, h("bdi", {}, text));
  const [{ shown }, purpose] = [record, answer?.call?.record.purpose];
  const hasOwnPurpose = record.purpose && !shown && record.purpose !== purpose;
  return [
    answer && note(`Answers #${answer.seq}${purpose ? `: ${purpose}` : ""}`),
    hasOwnPurpose && note(`For: ${record.purpose}`),
    verdict?.against && note(`Against ${verdict.against}`),
    isMacro && verdict?.against && verdict.words && h("li", {}, drawJudgement(verdict.words, verdict.tone)),
    answer?.place?.changed && note(`Changed formula: the call was for ${answer.place.formula}`, "changed"),
    shown && roll && reveal === undefined && note(`Everyone sees the ${shown.outcome ? "outcome" : "total"}`),
  ].filter(Boolean);
}

/**
 * @param {Entry} entry
 * @param {ReturnType<typeof describeRoll> | undefined} described
 * @param {RollStatus} status
 * @param {import("./dom.js").Leaf[]} first Notes that are drawn already.
 */
function drawNotes({ roll }, described, { applied }, first) {
  const notes = [
    // The edit is public, even to a seat that may not see the roll.
    !roll && typeof applied === "number" && `Applied to a sheet in #${applied}`,
    ...(described?.notes ?? []),
  ].filter(Boolean);
  // The last notes are the overrides: one for each value that was used in place of the sheet's.
  const firstOverride = notes.length - (roll?.overrides?.length ?? 0);
  const due = described?.effects?.state === "due" && described.effects.text;
  const items = notes.map((note, index) =>
    h("li", { class: index >= firstOverride ? "override" : note === due && "due" }, h("bdi", {}, note)),
  );
  return first.length + items.length > 0 && h("ul", { class: "notes plain" }, first, items);
}

/**
 * Takes from the service's line for a reveal how many other rolls the roller hid, which no record says. It also takes
 * the roller, for when the hidden roll's record could not be fetched.
 * @param {Entry} entry
 * @param {{seat: string, name: string}[]} seats
 */
function splitRevealText({ text }, seats) {
  const found = typeof text === "string" && OTHER_HIDDEN_ROLLS.exec(text);
  if (!found) return undefined;
  const named = seats.filter(({ name }) => text.endsWith(`. ${name}`, found.index));
  return { roller: named.sort((one, other) => other.name.length - one.name.length).at(0), count: found[0] };
}

/**
 * Describes a roll in a sentence or two, for a screen reader.
 * @param {Entry} entry
 * @param {RollStatus} [status]
 */
export function screenReaderText(entry, status = {}) {
  const { record, who, roller, check, witnessing } = entry;
  const { roll, wasHidden, followsUp } = describeEntry(entry);
  const [described, verdict] = [describeOwnRoll(entry, status), verdictOf(entry, status)];
  const name = roll?.label ?? (describeMacro(roll) ? "a macro" : (roll?.formula ?? record.purpose ?? "in secret"));
  const revealed = wasHidden && followsUp !== undefined ? `${who} revealed that ` : "";
  const isPlain = described && !status.answer && !verdict?.against;
  const what = verdict ? `${name}: ${isPlain ? described.headline : verdictText(verdict)}` : "in secret";
  const effects = described?.effects ? ` ${described.effects.text}.` : "";
  const doubt = witnessing?.tone === "warn" ? ` ${witnessing.mark}.` : "";
  const ending = check.problem ? ` Check failed. ${check.problem}` : doubt;
  return `${revealed}${roll?.character ?? roller?.name ?? "someone"} rolled ${what}.${effects}${ending}`;
}
