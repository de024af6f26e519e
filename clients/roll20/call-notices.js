/**
 * Keeps the notices of calls current: a prompt for each call that waits for this seat, and for a GM, how each stands.
 * They are stored like any other notice, so they outlast a reload.
 */

import { isSealed } from "../js/public-verdicts.js";
import { describeTarget, describeVerdict } from "../js/rollbridge.js";
import { shortened } from "./chat-text.js";

/** @import {CalledSeat, CallStatus, Table} from "../js/rollbridge.js" */
/** @import {Campaign} from "./campaign.js" */
/** @import {Action, Notice} from "./types.js" */

const KEY = /^(?:call|prompt)\.(\d+)$/;

/** @param {string} key */
export function isCallNotice(key) {
  return KEY.test(key);
}

/**
 * @param {Campaign} campaign
 * @param {Table} table
 */
export function followCalls(campaign, table) {
  const calls = table.watchCalls();
  const has = (/** @type {string} */ key) => campaign.saved.notices.some((notice) => notice.key === key);

  /** @param {CallStatus} status */
  function update(status) {
    if (campaign.table !== table) return;
    // A GM's notice of a finished call stays current until it is dismissed.
    const key = `call.${status.seq}`;
    if (table.role === "gm" && (status.open || has(key))) campaign.notify(progressNotice(status));
    if (status.waitingForYou) campaign.notify(promptNotice(status, table));
    else campaign.dismiss([`prompt.${status.seq}`]);
    campaign.save();
  }

  calls.on("change", update);
  // The calls of stored notices may have been settled while the game was closed. A failure is tried again next time.
  table.on("state", (state) => {
    if (state !== "live") return;
    for (const seq of new Set(campaign.saved.notices.flatMap(({ key }) => KEY.exec(key)?.[1] ?? [])))
      calls.load(Number(seq)).then(update, () => {});
  });
}

/**
 * @param {CallStatus} status
 * @param {Table} table
 * @returns {Notice}
 */
function promptNotice(status, table) {
  const { seq, record, seats, target } = status;
  const caller = table.seats.find(({ seat }) => seat === record.seat)?.name ?? "The GM";
  const isOpponent = typeof target === "object" && target.seat === table.seat;
  const against = isOpponent ? "The others roll against you." : describeTarget(status)?.replace(/.*/s, "Against $&.");
  const formula = seats.find(({ seat }) => seat === table.seat)?.formula ?? "";
  return {
    key: `prompt.${seq}`,
    tone: "plain",
    title: `${caller} calls for ${shortened(record.purpose ?? "")}`,
    lines: [against ?? "", record.blind ? "Only the GMs will see your roll." : ""].filter(Boolean),
    actions: [{ label: "Roll", does: "answer-call", seq, formula }],
    stays: true,
  };
}

/**
 * @param {CallStatus} status
 * @returns {Notice}
 */
function progressNotice(status) {
  const { seq, record, seats, open, closed, problem } = status;
  const target = describeTarget(status);
  const terms = [shortened(record.formula ?? ""), target && `against ${target}`, record.blind && "rolled blind"];
  /** @type {Action[]} */
  const actions = [];
  if (open) actions.push({ label: "Close the call", does: "close", seq });
  if (isSealed(status)) actions.push({ label: "Reveal the target", does: "unseal", seq });
  const state = open ? "" : closed === undefined ? " (finished)" : " (closed)";
  return {
    key: `call.${seq}`,
    tone: problem ? "bad" : isSealed(status) || record.blind ? "hidden" : "plain",
    title: `Call #${seq} · ${shortened(record.purpose ?? "")}${state}`,
    lines: [
      terms.filter(Boolean).join(", "),
      ...seats.map((seat) => `${seat.name}: ${progressOf(seat, status)}`),
      ...(isSealed(status) ? ["Only GMs see the target, and who passed."] : []),
      ...(problem ? [problem] : []),
    ],
    actions,
    stays: open,
  };
}

/**
 * @param {CalledSeat} seat
 * @param {CallStatus} status
 */
function progressOf({ roll, total, outcome, verdict, changed, failed }, { open, record }) {
  if (roll === undefined) return open ? "Waiting" : "No answer";
  if (failed) return "Failed its check";
  const score = outcome === "botch" ? "Botch" : record.system !== "viscounts" && total?.toString();
  return [score, describeVerdict(verdict), changed && "changed formula"].filter(Boolean).join(", ") || "Answered";
}
