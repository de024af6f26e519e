/**
 * Builds the DOM elements of cards and marks. Every string becomes a text node, and is added after Foundry has expanded
 * links and inline rolls, so users' text stays text.
 */

import { isAnnouncement } from "../js/announcements.js";
import { describeCheck, describeEntry, describeMacro, describeRoll, parseProofLink } from "../js/rollbridge.js";
import { drawAnnouncement } from "./announcement-elements.js";
import { announcementText } from "./announcements.js";
import { drawDie, drawGroup } from "./dice-elements.js";
import { el, withTone } from "./elements.js";
import * as foundryApi from "./foundry-api.js";
import { askForLink } from "./link-dialog.js";
import { drawMacro } from "./macro-elements.js";
import { isHidden, linesFor } from "./message-data.js";
import { describeResult, drawAnswer, drawResult } from "./result-elements.js";
import { seat } from "./seat.js";
import { button } from "./table-button.js";
import { toLines } from "./text.js";
import { witnessMark } from "./witness-mark.js";

/** @import {Entry, Roll, Table} from "../js/rollbridge.js" */
/** @import {Child} from "./elements.js" */
/** @import {MessageCheck} from "./message-check.js" */
/** @import {ShownDie} from "./dice-elements.js" */

/** A browser refuses an address much longer than this, so a receipt with large roll tables is saved as a file. */
const MAX_LINK = 500_000;
const MAX_RECEIPT = 4_000_000;
const MAX_DICE_PER_ROW = 4;
const OLD_ROLL_AGE = 5 * 60_000;
const SIGNS = { good: "✓", plain: "•", warn: "!", bad: "✕" };
const FINDINGS = /** @type {const} */ ({ ok: "good", unchecked: "plain", failed: "bad" });
const WORST_FIRST = ["bad", "warn", "plain", "good"];

/** @type {Record<Exclude<MessageCheck["kind"], "genuine">, [keyof SIGNS, string, string]>} */
const WARNINGS = {
  forged: ["bad", "Forged.", "This message does not match the table's log."],
  copy: ["warn", "A copy.", "This was posted before."],
  local: ["warn", "Rolled locally.", "Not all of these dice came from the table."],
  unjoined: ["plain", "Not checked.", "You are not at the table."],
  elsewhere: ["warn", "Not checked.", "It says that it is from another table."],
  away: ["plain", "Not checked.", "The service is away."],
  loading: ["plain", "Checking…", ""],
};

/**
 * Draw the card that replaces a message's own content.
 * @param {foundryApi.Message} message
 * @param {MessageCheck} result
 */
export function drawCard(message, { kind, entries }) {
  if (kind === "genuine" && isAnnouncement(entries[0])) {
    const [entry] = entries;
    return el("div.card", drawAnnouncement(entry), el("div", drawFoot(`#${entry.seq} · ${entry.who}`, entries)));
  }
  if (kind === "genuine") {
    return el(
      "div.card",
      entries.length > 1 ? drawMany(entries) : drawOne(entries[0]),
      drawAgeWarning(message, entries),
    );
  }
  const claimed = toLines(message.content).map((line) => el(kind === "forged" ? "s" : "div", line));
  const expected = (kind === "forged" ? entries : []).map((entry) => {
    const lines = isAnnouncement(entry) ? announcementText(entry).lines : linesFor(entry);
    return el("div.note", `The log has: ${lines.join(". ")}`);
  });
  return el("div.card", el("div.said", claimed), drawWarning(kind), expected);
}

/**
 * Draw the line that goes under a roll that Foundry made with the table's faces.
 * @param {foundryApi.Message} message
 * @param {MessageCheck} result
 */
export function drawMark(message, { kind, entries }) {
  if (kind !== "genuine") return el("div.card", drawWarning(kind));
  const worst = worstOf(entries);
  const numbers = entries.length > 3 ? `#${entries[0].seq} and ${entries.length - 1} more` : numbersOf(entries);
  const summary = el("summary", drawFoot(`${numbers} · ${worst.who}`, entries, "Dice checked"));
  const scope = el("div.note", "Only these faces are from the table. Foundry did the rest.");
  // The mark shows the true faces, because the message's own text could show different ones.
  const dice = entries.flatMap(({ roll }) => (roll ? describeRoll(roll).groups : [])).flatMap(({ dice }) => dice);
  const check = el("details.check", summary, scope, drawFindings(worst, entries));
  return el(
    "div.card",
    dice.length > 0 && el("div.small", drawGroup({ name: "", dice }, false)),
    message.isReroll && el("div.note", "This is a reroll. Only the dice that were kept are checked."),
    check,
    drawAgeWarning(message, entries),
  );
}

/** @param {Entry[]} entries */
const numbersOf = (entries) => entries.map(({ seq }) => `#${seq}`).join(", ");

/** @param {Entry[]} entries */
function worstOf(entries) {
  const rank = (/** @type {Entry} */ { check }) => WORST_FIRST.indexOf(describeCheck(check).tone);
  return entries.reduce((worst, entry) => (rank(entry) < rank(worst) ? entry : worst));
}

/** @param {keyof WARNINGS} kind */
function drawWarning(kind) {
  const [tone, label, why] = WARNINGS[kind];
  const join = kind === "unjoined" && el("button", "Join");
  if (join) Object.assign(join, { type: "button", onclick: () => askForLink() });
  return withTone(tone, el("div.warning", el("span", el("strong", label), " ", why), join));
}

/**
 * Draw a warning if the roll is much older than its message, so that an old roll cannot pass for a new one.
 * @param {foundryApi.Message} message
 * @param {Entry[]} entries
 */
function drawAgeWarning(message, entries) {
  const time = Math.min(...entries.map(({ record }) => record.time));
  return (
    message.time - time > OLD_ROLL_AGE &&
    withTone("warn", el("div.warning", `Rolled earlier: ${new Date(time).toLocaleString()}`))
  );
}

/** @param {Entry} entry */
function drawOne(entry) {
  const names = new Set([speakerOf(entry), entry.roll?.character ?? speakerOf(entry)]);
  const summary = el("summary", drawFoot(`#${entry.seq} · ${[...names].join(" as ")}`, [entry]));
  return [...drawBody(entry), el("details.check", summary, drawFindings(entry))];
}

/** @param {Entry[]} entries */
function drawMany(entries) {
  const rollers = [...new Set(entries.map(speakerOf))].join(", ");
  const nameOf = (/** @type {Entry} */ entry) => [entry.roll?.character, titleOf(entry)].filter(Boolean).join(" · ");
  const titles = new Set(entries.map(nameOf));
  const formulas = new Set(entries.map(({ roll }) => roll?.formula));
  const [title] = titles.size === 1 ? titles : [];
  const [formula] = formulas.size === 1 ? formulas : [];
  const rows = entries.map((entry, index) => {
    const { roll, seq, check, witnessing } = entry;
    const { headline, tone } = describeResult(entry);
    const dice = (roll ? describeRoll(roll).groups : []).flatMap(({ dice }) => dice);
    const isMacro = describeMacro(roll) !== undefined;
    const checked = describeCheck(check);
    const isPoorlyWitnessed = witnessing?.tone === "warn" && checked.tone !== "bad";
    const mark = isPoorlyWitnessed ? { tone: witnessing.tone, label: witnessing.mark } : checked;
    const summary = el(
      "summary",
      el("span.name", (!title && nameOf(entry)) || (!formula && roll?.formula) || `${index + 1}.`),
      !isMacro && dice.length <= MAX_DICE_PER_ROW && el("span.dice", dice.map(drawDie)),
      !isMacro && withTone(tone, el("span.score", headline)),
      el("span.number", `#${seq}`),
      Object.assign(withTone(mark.tone, el("span.sign", SIGNS[mark.tone])), { title: mark.label }),
    );
    // A macro has no one result to put in its summary, so its card is always in view.
    if (isMacro) return el("div.row", el("details.row", summary, drawFindings(entry)), drawBody(entry));
    return Object.assign(el("details.row", summary, drawBody(entry), drawFindings(entry)), { open: mayChoose(entry) });
  });
  return [
    Boolean(title) && el("div.title", title),
    Boolean(formula) && el("div.formula", formula),
    el("div.rows", rows),
    el("div", drawFoot(`${entries.length} rolls · ${rollers}`, entries)),
  ];
}

/** @param {Entry} entry */
function titleOf({ roll, record }) {
  const { purpose } = seat.entry(record.of ?? record.seq)?.record ?? record;
  return [roll?.label, purpose].filter(Boolean).join(" · ");
}

/**
 * @param {Entry} entry
 * @returns {Child[]}
 */
function drawBody(entry) {
  const { roll, record, seq } = entry;
  const title = titleOf(entry);
  const followUp = seat.followUp(seq);
  const heading = title !== "" && el("div.title", title);
  const history = el("div.note", historyOf(entry, followUp));
  if (!roll) return [heading, ...drawResult(entry), drawAnswer(entry), history];

  const { groups, notes, values } = describeRoll(roll, describeEntry(entry));
  const hasResult = entry.outcome !== "pending" || !(followUp || mayChoose(entry));
  const used = values.map(({ label, text }) => `${label} = ${text}`).join(", ");
  const formula = el("div.formula", roll.formula, used !== "" && el("div", used));
  const mayReveal = isHidden(entry) && !followUp;
  const ending = [
    drawAnswer(entry),
    notes.length > 0 && el("div.note", notes.join(" · ")),
    el("div.actions", history, mayReveal && button("Reveal", async (table) => seat.addEntry(await table.reveal(seq)))),
  ];
  const macro = describeMacro(roll);
  if (macro) {
    const context = {
      roller: roll.character ?? speakerOf(entry),
      visibility: isHidden(entry) ? record.visibility : undefined,
    };
    const source = el("details.source", el("summary", "The macro"), formula);
    const hit = roll.target === undefined ? [] : drawResult(entry);
    return [heading, drawMacro(macro, context), ...hit, source, ...ending];
  }
  return [
    heading,
    formula,
    mayChoose(entry)
      ? drawChoice(seq, roll)
      : el(
          "div.groups",
          groups.map((group) => drawGroup(group, groups.length > 1)),
        ),
    ...(hasResult ? drawResult(entry) : []),
    ...ending,
  ];
}

/**
 * Name the seat that rolled. For a reveal, that may not be the entry's own.
 * @param {Entry} entry
 */
function speakerOf(entry) {
  return entry.roller?.name ?? (seat.entry(entry.record.of ?? entry.seq) ?? entry).who ?? "";
}

/**
 * @param {Entry} entry
 * @param {Entry | undefined} followUp
 */
function historyOf({ record: { kind, of, visibility, shown }, roll, who }, followUp) {
  if (followUp) return `${followUp.record.kind === "keep" ? "Chosen" : "Revealed"} in #${followUp.seq}`;
  if (of !== undefined) return `Roll #${of}, ${kind === "keep" ? "dice chosen" : "revealed"} by ${who}`;
  if (visibility === "public" || !roll) return undefined;
  const viewers = visibility === "blind" ? "Only GMs see this" : "Only the roller and GMs see this";
  return shown ? `${viewers}. Everyone sees its ${shown.outcome ? "outcome" : "total"}` : viewers;
}

/** @param {Entry} entry */
function mayChoose({ outcome, record, seq }) {
  const { table } = seat;
  return (
    outcome === "pending" &&
    !seat.followUp(seq) &&
    !table?.ended &&
    (table?.role === "gm" || table?.seat === record.seat)
  );
}

/**
 * Draw the dice for the user to pick from. The button shows the total first, because a choice cannot be taken back.
 * @param {number} seq
 * @param {Roll} roll
 */
function drawChoice(seq, roll) {
  const { keep, modifier = 0 } = roll.result.detail ?? {};
  const dice = describeRoll(roll).groups.flatMap(({ dice }) => dice);
  /** @type {Set<ShownDie>} */
  const picked = new Set();
  const confirm = button("", async (table) =>
    seat.addEntry(
      await table.keep(
        seq,
        [...picked].map(({ index }) => index),
      ),
    ),
  );
  const update = () => {
    const total = [...picked].reduce((sum, { face }) => sum + face, modifier);
    confirm.disabled = picked.size !== keep;
    confirm.textContent = confirm.disabled ? `Pick ${keep} (${picked.size} so far)` : `Keep these, for ${total}`;
  };
  const picks = dice.map((die) => {
    const pick = Object.assign(el("button.pick", drawDie(die)), { type: "button", ariaPressed: "false" });
    pick.addEventListener("click", () => {
      if (!picked.delete(die)) picked.add(die);
      pick.ariaPressed = String(picked.has(die));
      update();
    });
    return pick;
  });
  update();
  return el("div.choice", el("span.dice", picks), confirm);
}

/**
 * Draw a card's last lines: which rolls it shows, the result of their worst check, and who witnessed them.
 * @param {string} caption
 * @param {Entry[]} entries
 * @param {string} [weakerLabel] A weaker label to show in place of "Verified".
 */
function drawFoot(caption, entries, weakerLabel) {
  const { label, tone } = describeCheck(worstOf(entries).check);
  const badge = withTone(tone, el("span.badge", `${SIGNS[tone]} ${(tone === "good" && weakerLabel) || label}`));
  const mark = witnessMark(entries);
  return [
    el("span.foot", el("span.number", caption), badge),
    mark && withTone(mark.tone, el("span.witnesses", mark.text)),
  ];
}

/**
 * Draw what was checked of an entry, after what its witnesses' grade means.
 * @param {Entry} entry
 * @param {Entry[]} [graded] The entries whose grades are explained, if they are more than this one.
 */
function drawFindings(entry, graded = [entry]) {
  const { check, seq } = entry;
  const line = (/** @type {keyof SIGNS} */ tone, /** @type {string} */ text) =>
    el("div", withTone(tone, el("span.sign", SIGNS[tone])), text);
  const grades = new Map(graded.flatMap((one) => (witnessMark([one]) ? [[one.witnessing?.mark, one.witnessing]] : [])));
  const lines = [
    ...[...grades.values()].map((grade) => grade && line(grade.tone, `${grade.mark}. ${grade.explanation}`)),
    ...describeCheck(check).lines.map(({ state, text }) => line(FINDINGS[state], text)),
  ];
  const receipt = button("Open the receipt", (table) => openReceipt(table, seq));
  return el("div.findings", lines, receipt);
}

/**
 * Open a roll's proof link. An older service has only the long one, so there a large receipt is saved as a file.
 * @param {Table} table
 * @param {number} seq
 */
async function openReceipt(table, seq) {
  const link = await table.proofLink(seq);
  const receipt = parseProofLink(link) ? undefined : await table.receipt(seq);
  const fits = !receipt || (link.length <= MAX_LINK && new Blob([JSON.stringify(receipt)]).size <= MAX_RECEIPT);
  if (fits) return void open(link, "_blank", "noopener");
  foundryApi.saveJson(`rollbridge-receipt-${seq}.json`, receipt);
  const advice = `Check it at ${table.publicUrl}/verify.`;
  foundryApi.notify("info", `This receipt is too large for a link, so it was saved as a file. ${advice}`);
}
