"""Checks that the few records of a receipt prove their roll."""

from rollbridge.ledger.canonical import digest
from rollbridge.ledger.record_reader import commit_spent_by, commits_in
from rollbridge.ledger.records import (
    CallRecord,
    IntentRecord,
    KeepRecord,
    Record,
    RevealRecord,
    Roll,
    RollRecord,
    RollTableRecord,
    SeatRecord,
    UnsealRecord,
)
from rollbridge.ledger.witnesses import grade_of
from rollbridge.systems import SYSTEMS, Sources
from rollbridge.systems.macros import recorded_sources, table_seqs

from .game.calls import SECOND_ANSWER, TrackedCall
from .intents import check_completes, check_request, check_witness_count
from .report import Counts, Findings, UnreadableFile, UnsoundLog, quoted
from .roll_tables import check_roll_table_record
from .rolls import FALSE_REVEAL, check_keep, check_roll, check_seed, plan_of
from .seals import BLIND_SHOWN, check_shown
from .seats import REUSED_SEED, check_seat

#: The table, the seat, the record that published the commit, the intent, the roll, its reveal or keep, its call with
#: the opening of its target, and the 100 roll tables that a macro may reach.
MAX_RECEIPT_RECORDS = 108


def roll_of_receipt(records: list[Record]) -> RollRecord:
    """Return the roll that a receipt is for. An earlier roll is there only for the commit that it published."""
    for record in reversed(records):
        if isinstance(record, RollRecord):
            return record
    raise UnreadableFile("This receipt holds no roll.")


def _table_seqs(roll: Roll | None) -> dict[str, int]:
    return table_seqs(roll.data or {}) if roll and SYSTEMS[roll.system].reads_macros else {}


def roll_tables_of_receipt(records: list[Record]) -> Sources:
    """Return the roll tables that a receipt's roll names. It must hold the record of each of them, and of no other."""
    record = roll_of_receipt(records)
    roll = record.roll or next((one.roll for one in reversed(records) if isinstance(one, RevealRecord)), None)
    named, tables = _table_seqs(roll), {}
    for one in records:
        if isinstance(one, RollTableRecord):
            if not (one.rolltable and one.seq < record.seq and named.get(one.name) == one.seq):
                raise UnsoundLog("It does not belong in this roll's receipt.", seq=one.seq)
            try:
                check_roll_table_record(one)
            except UnsoundLog as error:
                error.seq = one.seq
                raise
            tables[one.name] = one.rolltable
    if missing := [name for name in named if name not in tables]:
        raise UnsoundLog(
            f"The record of the roll table {quoted(missing[0])} is missing from the receipt.", seq=record.seq
        )
    return recorded_sources(roll.data or {}, tables) if roll and tables else Sources()


def check_receipt(records: list[Record], findings: Findings) -> None:
    """Check records that `ChainVerifier` has passed, and count their one roll. Raises a `VerificationError`."""
    roll = roll_of_receipt(records)
    called = [record for record in records if isinstance(record, CallRecord | UnsealRecord)]
    records = [record for record in records if not isinstance(record, CallRecord | UnsealRecord)]
    before = [record for record in records[1:] if record.seq < roll.seq and not isinstance(record, RollTableRecord)]
    after = [record for record in records if record.seq > roll.seq]
    intent = None
    if before and isinstance(previous := before[-1], IntentRecord) and previous.seq == roll.seq - 1:
        intent = previous
        before.pop()
    if not (before and isinstance(seat := before[0], SeatRecord) and seat.seat == roll.seat):
        raise UnsoundLog("The record that seated its roller is missing from the receipt.", seq=roll.seq)
    if extra := before[2:] + after[1:]:
        raise UnsoundLog("It does not belong in this roll's receipt.", seq=extra[0].seq)
    roll_tables = roll_tables_of_receipt(records)
    current: Record = seat
    try:
        check_seat(seat)
        if isinstance(current := before[-1], RollRecord) and current.roll:
            _check_earlier_roll(current, current.roll)
        if intent:
            current = intent
            _check_witnesses(seat, intent)
        current = roll
        check_completes(roll, intent)
        _check_commit(seat, before[-1], roll)
        if isinstance(earlier := before[-1], RollRecord) and roll.call is not None and earlier.call == roll.call:
            raise UnsoundLog(SECOND_ANSWER.format(roll.call))
        if roll.roll:
            _check_open(roll, roll.roll, intent, roll_tables)
        if roll.shown and roll.visibility == "blind" and seat.role != "gm":
            raise UnsoundLog(BLIND_SHOWN)
        findings.add_seat(seat)
        findings.add_roll(roll, grade_of(roll, intent))
        if after:
            _check_follow_up(seat, roll, intent, current := after[0], findings.counts, roll_tables=roll_tables)
    except UnsoundLog as error:
        error.seq = current.seq
        raise
    _check_call(seat, roll, called, findings.counts)
    opened = after[0].roll if after and isinstance(after[0], RevealRecord) else roll.roll
    findings.counts.sealed_sheet_rolls = int(bool(opened and opened.private))


def _check_call(seat: SeatRecord, roll: RollRecord, called: list[CallRecord | UnsealRecord], counts: Counts) -> None:
    """Check the call that a roll answers, and any opening of its target. Only the log shows the other answers."""
    call = next((one for one in called if isinstance(one, CallRecord) and one.seq == roll.call), None)
    if roll.call is not None and not (call and call.seq < roll.seq):
        raise UnsoundLog("The call that it answers is missing from the receipt.", seq=roll.seq)
    tracked = None
    for record in called:
        try:
            if record is call:
                tracked = TrackedCall.of(call)
                counts.add_call(call)
            elif tracked and isinstance(record, UnsealRecord) and record.opens == roll.call:
                tracked.unseal(record)
                counts.add_opened_target()
            else:
                raise UnsoundLog("It does not belong in this roll's receipt.")
            if record.seat == seat.seat and seat.role != "gm":
                raise UnsoundLog("Only a GM may call for a roll, or reveal its target.")
        except UnsoundLog as error:
            error.seq = record.seq
            raise
    try:
        if tracked:
            tracked.check_answer(roll)
    except UnsoundLog as error:
        error.seq = roll.seq
        raise


def _check_witnesses(roller: SeatRecord, intent: IntentRecord) -> None:
    """Check what a receipt can show of the witnesses. Only the log has the records that seated the others."""
    check_witness_count(intent)
    names = {roller.seat: roller.name}
    for witness in intent.witnesses:
        if (name := names.setdefault(witness.seat, witness.name)) != witness.name:
            raise UnsoundLog(f"It calls a witness {quoted(witness.name)}, but that seat's name is {quoted(name)}.")


def _check_commit(seat: SeatRecord, publisher: Record, roll: RollRecord) -> None:
    if seat.role == "spectator":
        raise UnsoundLog("Its roller is a spectator, and may only read.")
    commits = [seat.next]
    if publisher is not seat:
        if (spent := commit_spent_by(publisher)) and spent != (seat.seat, seat.next):
            commits.append(spent[1])
        # A seat is seated only once, so a second seat record cannot publish its commit.
        commits.append(None if isinstance(publisher, SeatRecord) else commits_in(publisher).get(seat.seat))
    if roll.commit != commits[-1]:
        raise UnsoundLog("Nothing in the receipt shows that its commit was published for this seat before the roll.")
    if len({*commits, roll.next}) <= len(commits):
        raise UnsoundLog(REUSED_SEED)


def _check_earlier_roll(record: RollRecord, roll: Roll) -> None:
    """Check the roll that published the commit. The receipt lacks any roll tables that it drew from."""
    if _table_seqs(roll):
        check_seed(roll, record.commit)
    else:
        _check_open(record, roll, None, Sources())


def _check_open(record: RollRecord, roll: Roll, intent: IntentRecord | None, roll_tables: Sources) -> None:
    if intent:
        check_request(roll, intent)
    check_seed(roll, record.commit)
    check_roll(roll, record.nonce, record.visibility, roll_tables)


def _check_follow_up(
    seat: SeatRecord,
    roll: RollRecord,
    intent: IntentRecord | None,
    follow_up: Record,
    counts: Counts,
    *,
    roll_tables: Sources,
) -> None:
    match follow_up:
        case RevealRecord(of=roll.seq) if roll.sealed:
            if roll.visibility == "blind" and follow_up.seat == seat.seat and seat.role != "gm":
                raise UnsoundLog("Only a GM may reveal a blind roll.")
            if digest(follow_up.roll) != roll.sealed:
                raise UnsoundLog(FALSE_REVEAL)
            _check_open(roll, follow_up.roll, intent, roll_tables)
            check_shown(roll.shown, follow_up.roll.result)
            counts.add_reveal(follow_up, was_shown=roll.shown is not None)
        case KeepRecord(of=roll.seq) if roll.roll and roll.roll.result.outcome == "pending":
            check_keep(follow_up, plan_of(roll.roll), roll.roll.result)
            counts.pending -= 1
        case _:
            raise UnsoundLog("It is neither this roll's reveal nor its keep.")
