/** Draws a call's card: what was asked, and how each seat has fared as far as this seat may know. */

import { isSealed } from "../../js/public-verdicts.js";
import { describeEntry, describeRoll, describeTarget, describeVerdict, HOSTS_WORD } from "../../js/rollbridge.js";
import { button, confirm, toast } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { seatColourClass } from "../shared/roll-card.js";
import { drawJudgement, VERDICT_TONES, withoutOwnTest } from "../shared/roll-verdict.js";

/** @import {CalledSeat, CallStatus, Entry, Table} from "../../js/rollbridge.js" */
/** @import {FollowUps} from "../shared/follow-ups.js" */
/** @typedef {{table: Table, sheets: import("../sheets/sheets.js").Sheets, followUps: FollowUps}} CallContext */

/**
 * @param {CallContext} context
 * @param {Entry} entry
 * @param {{mayAsk: boolean, footer: import("../shared/dom.js").Leaf}} options
 */
export function drawCall(context, entry, { mayAsk, footer }) {
  const { table, followUps } = context;
  const { record, seq, who } = entry;
  const call = followUps.answers.statusOfCall(seq);
  const target = call && describeTarget(call);
  const seats = call?.seats.map((seat) => drawSeat(table, call, seat));
  return h(
    "article",
    { class: "call", "data-seq": seq, "data-call": seq, "aria-label": `Call #${seq}` },
    h(
      "header",
      {},
      h("p", { class: "ask" }, h("small", {}, h("bdi", {}, who), " calls for "), h("bdi", {}, record.purpose)),
      record.blind && h("span", { class: "tag veil" }, "Blind"),
      call?.target !== undefined && isSealed(call) && h("span", { class: "tag veil" }, "Target sealed"),
    ),
    h("p", { class: "terms" }, h("code", {}, record.formula), target && h("bdi", {}, ` against ${target}`)),
    seats ? h("ul", { class: "plain answers" }, seats) : h("p", { class: "hint" }, "Reading the answers…"),
    call?.problem && h("p", { class: "notice bad" }, call.problem),
    h(
      "footer",
      {},
      h("span", { class: "seq" }, `#${seq}`),
      footer,
      call && h("span", { class: "tally" }, tally(call)),
      call && mayAsk && table.role === "gm" && h("span", { class: "row actions" }, drawActions(context, call)),
    ),
  );
}

/** @param {CallStatus} call */
function tally({ seats, closed, target }) {
  const rivals = seats.filter(({ seat }) => seat !== Object(target).seat);
  const answered = seats.filter(({ roll }) => roll !== undefined);
  const passed = rivals.filter(({ verdict }) => verdict === "pass" || verdict === "tainted");
  // A count of passes would mislead if some answers cannot be judged.
  const verdicts = rivals.filter(({ roll }) => roll !== undefined).map(({ verdict }) => verdict);
  const isJudged = verdicts.length > 0 && verdicts.every(Boolean);
  const words = [`${answered.length} of ${seats.length} rolled`, isJudged && `${passed.length} passed`];
  return [closed !== undefined && "Closed", ...words].filter(Boolean).join(" · ");
}

/**
 * @param {Table} table
 * @param {CallStatus} call
 * @param {CalledSeat} seat
 */
function drawSeat(table, call, { seat, name, formula, roll, total, outcome, changed, verdict, hostsWord, failed }) {
  const isOpponent = Object(call.target).seat === seat;
  const isJudged = call.target !== undefined || Boolean(call.record.sealed);
  // A Viscounts total is only the size of a set, and means little beside another test than the roll's own.
  const number = call.record.system === "viscounts" ? undefined : total;
  const own = describeRoll({ result: { dice: [], total: number, outcome: withoutOwnTest(outcome, isJudged) } });
  const isHidden = total === undefined && outcome === undefined;
  const hasNoResult = roll !== undefined && !failed && !own.headline && !verdict;
  const absent = call.open && !table.ended ? "Waiting…" : "Did not roll";
  return h(
    "li",
    { class: seatColourClass(seat) },
    h(
      "span",
      { class: "name" },
      h("bdi", { class: "who" }, name),
      isOpponent && h("small", {}, " to beat", formula !== call.record.formula && [": ", h("code", {}, formula)]),
      changed && h("span", { class: "tag warn" }, "Changed formula"),
      hostsWord && h("small", {}, HOSTS_WORD),
    ),
    roll === undefined && h("small", {}, absent),
    failed && drawJudgement("Failed its check", "bad"),
    hasNoResult && h("small", {}, isHidden ? "Rolled, hidden" : "Rolled"),
    own.total && h("strong", { class: "total" }, own.total),
    own.outcome && drawJudgement(own.outcome, own.tone),
    verdict && isJudged && drawJudgement(describeVerdict(verdict), VERDICT_TONES[verdict]),
  );
}

/**
 * @param {CallContext} context
 * @param {CallStatus} call
 */
function drawActions(context, call) {
  const { table } = context;
  const { seq, record } = call;
  const scored = record.system === "viscounts" ? [] : call.seats.filter(({ total }) => total !== undefined);
  const reveal = () => {
    const body = `Everyone will see that it was ${describeTarget(call)}, and who passed. This cannot be undone.`;
    const late = call.open && h("p", { class: "notice warn" }, "Those who have not rolled yet will see it too.");
    confirm({ title: "Reveal the target?", body: [h("p", {}, body), late], verb: "Reveal" }, () => table.reveal(seq));
  };
  const add = () => addToFight(context, scored);
  return [
    isSealed(call) && button("Reveal target", reveal),
    !table.ended && call.open && button("Close", () => table.closeCall(seq), "small", `Close call #${seq}`),
    !table.ended && scored.length > 0 && button("Add to the fight", add, "small quiet"),
  ];
}

/**
 * Gives each of these answers a place in the fight, unless it or its player's character has one.
 * @param {CallContext} context
 * @param {CalledSeat[]} answers
 */
async function addToFight({ table, sheets, followUps }, answers) {
  const entries = await Promise.all(answers.map(({ roll }) => table.entry(Number(roll))));
  const add = answers.map(({ seat, name }, index) => {
    const entry = entries[index];
    const sheet = sheets.named(describeEntry(entry).roll?.character);
    const isPlayer = table.seats.some((one) => one.seat === seat && one.role === "player");
    return {
      // Everyone sees a combatant's name, and a private sheet's is not theirs to know.
      name: sheet && !sheet.private ? sheet.name : name,
      roll: followUps.statusOf(entry).keep ?? entry.seq,
      seat: isPlayer ? seat : undefined,
      character: sheet?.name,
    };
  });
  const send = async () => {
    const { order } = await table.initiative();
    const missing = add.filter(
      ({ roll, seat, character }) =>
        !order.some((one) => one.roll === roll || (seat && one.seat === seat && one.character === character)),
    );
    if (!missing.length) return toast("Everyone who has rolled is in the fight already.");
    await table.changeInitiative({ add: missing });
    toast(`Added to the fight: ${missing.map(({ name }) => name).join(", ")}`);
  };
  if (!entries.some(({ record }) => record.sealed && !record.shown)) return send();
  const body = "Some of these rolls were hidden. In the fight, everyone will see their totals.";
  confirm({ title: "Add hidden rolls to the fight?", body, verb: "Add" }, send);
}
