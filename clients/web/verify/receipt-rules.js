/** Checks that the records of a receipt belong together. Each of them has already passed its own checks. */

import { rollTableSeqs } from "../../js/draws.js";
import { isMacroSystem } from "../../js/macro-systems.js";
import { commitsIn } from "../../js/records.js";
import { secondAnswer, TrackedCall } from "./call-rules.js";
import { ensure, quoted, VerificationError } from "./errors.js";
import { MISSING_INTENT } from "./intent-rules.js";
import { BLIND_SHOWN, REUSED } from "./log-rules.js";
import { ensureDraws, ensureRollTable } from "./roll-table-rules.js";

/** @import {LogRecord} from "../../js/types.js" */

const ASIDE = ["rolltable", "call", "unseal"];
const STRAY = "It does not belong in this roll's receipt.";

/**
 * Checks a receipt, and returns the roll that it is for, with that roll's seat, intent, follow-up and call. It may
 * hold an earlier roll too, but only because that roll published the commit.
 * @param {LogRecord[]} receipt
 */
export function rollOfReceipt(receipt) {
  const roll = receipt.filter(({ kind }) => kind === "roll").at(-1);
  if (!roll) throw new VerificationError("unreadable", "This receipt holds no roll.");
  const intent = receipt.find(({ kind, seq }) => kind === "intent" && seq === roll.seq - 1);
  const records = receipt.filter((record) => record !== intent && !ASIDE.includes(record.kind));
  const at = records.indexOf(roll);
  const [seat, followUp] = [records[1], records.at(at + 1)];
  atRecord(roll, () => {
    ensure(!roll.secrets || intent, MISSING_INTENT);
    checkCommit(records, at);
    ensure(roll.call === undefined || records[at - 1].call !== roll.call, secondAnswer(roll.call));
    ensure(!roll.shown || roll.visibility !== "blind" || seat.role === "gm", BLIND_SHOWN);
  });
  if (followUp) atRecord(followUp, () => checkFollowUp(seat, roll, followUp));
  checkDraws(receipt, roll, followUp);
  return { seat, record: roll, intent, followUp, call: checkCall(receipt, seat, roll) };
}

/**
 * Checks the call that a roll answers, and any opening of its target. Only the log shows the other answers.
 * @param {LogRecord[]} receipt
 * @param {LogRecord} seat
 * @param {LogRecord} roll
 */
function checkCall(receipt, seat, roll) {
  const called = receipt.find(({ kind, seq }) => kind === "call" && seq === roll.call && seq < roll.seq);
  atRecord(roll, () =>
    ensure(called || roll.call === undefined, "The call that it answers is missing from the receipt."),
  );
  /** @type {TrackedCall | undefined} */
  let call;
  for (const record of receipt.filter(({ kind }) => kind === "call" || kind === "unseal")) {
    atRecord(record, () => {
      if (record === called) call = new TrackedCall(record);
      else {
        ensure(call && record.opens === roll.call, STRAY);
        call.unseal(record);
      }
      ensure(record.seat !== seat.seat || seat.role === "gm", "Only a GM may call for a roll, or reveal its target.");
    });
  }
  atRecord(roll, () => call?.answer(roll));
  return call;
}

/**
 * Checks that the records before a roll seat its roller and publish its commit, and that none is there for nothing.
 * @param {LogRecord[]} records The receipt, without its intent, its roll tables and its call.
 * @param {number} at The roll's index.
 */
function checkCommit(records, at) {
  const [seat, publisher, roll] = [records[1], records[at - 1], records[at]];
  ensure(
    seat.kind === "seat" && seat.seat === roll.seat,
    "The record that seated its roller is missing from the receipt.",
  );
  ensure(seat.role !== "spectator" && seat.next, "Its roller is a spectator, and may only read.");
  const publishes =
    publisher === seat || publisher.kind === "reseed" || (publisher.kind === "roll" && publisher.seat === roll.seat);
  ensure(
    at <= 3 && publishes && records.length <= at + 2,
    "The receipt holds a record that does not belong to its roll.",
  );

  const promised = new Map(commitsIn(publisher)).get(roll.seat ?? "");
  ensure(
    promised === roll.commit,
    "Nothing in the receipt shows that its commit was published for this seat before the roll.",
  );
  const earlier = publisher === seat ? [] : [seat.next, publisher.commit];
  ensure(roll.next !== promised && !earlier.includes(promised) && !earlier.includes(roll.next), REUSED);
}

/**
 * @param {LogRecord} seat
 * @param {LogRecord} roll
 * @param {LogRecord} followUp
 */
function checkFollowUp(seat, roll, followUp) {
  const awaited = roll.sealed ? "reveal" : roll.roll?.result.outcome === "pending" && "keep";
  ensure(followUp.kind === awaited && followUp.of === roll.seq, "It is neither this roll's reveal nor its keep.");
  ensure(
    roll.visibility !== "blind" || followUp.seat !== roll.seat || seat.role === "gm",
    "Only a GM may reveal a blind roll.",
  );
}

/**
 * Checks that a receipt holds just the roll tables that its roll names, and that the roll's rows follow from them.
 * @param {LogRecord[]} receipt
 * @param {LogRecord} rolled
 * @param {LogRecord} [followUp]
 */
function checkDraws(receipt, rolled, followUp) {
  const opened = followUp?.roll ? followUp : rolled;
  const named = rollTableSeqs(opened.roll);
  const tables = receipt.filter(({ kind }) => kind === "rolltable");
  for (const record of tables) {
    const { name = "", seq, rolltable } = record;
    atRecord(record, () => {
      ensure(rolltable && seq < rolled.seq && named.get(name) === seq, STRAY);
      ensureRollTable(record);
    });
  }
  for (const name of named.keys()) {
    const problem = `The record of the roll table ${quoted(name)} is missing from the receipt.`;
    if (!tables.some((record) => record.name === name)) throw new VerificationError("unsound", problem, rolled.seq);
  }
  const { roll } = opened;
  if (roll && isMacroSystem(roll.system)) atRecord(opened, () => ensureDraws(roll, tables, rolled.visibility));
}

/**
 * Runs a check, and names this record in its error.
 * @param {LogRecord} record
 * @param {() => void} check
 */
function atRecord({ seq }, check) {
  try {
    check();
  } catch (error) {
    throw error instanceof VerificationError ? Object.assign(error, { seq }) : error;
  }
}
