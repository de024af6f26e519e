"""Checks of a single record. There is no I/O here."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from rollbridge.dice import MAX_FACES, MAX_SIDES, SeededFaces
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.record_reader import roll_in
from rollbridge.ledger.records import FORMAT, Hex64, IntentRecord, KeepRecord, RevealRecord, Roll, RollRecord
from rollbridge.ledger.signing import hash_of, is_signed
from rollbridge.ledger.verifier import intents, report, rolls, seals
from rollbridge.protocol.replies import Entry, Head
from rollbridge.systems import SYSTEMS, Plan, ReadOptions, Sources, Values
from rollbridge.systems.macros import table_seqs

from .errors import RollbridgeError, Unsound
from .serialization import convert_leniently

NO_ROLL_TABLES = Sources()


class SeedUse(msgspec.Struct, frozen=True):
    """The fields that any record has at its top level if it spends a seed, whatever its kind or format.

    `id` is the request's id, which such a record need not have.
    """

    seat: str
    commit: Hex64
    next: Hex64
    id: object = None


class SignedEntry(Head, frozen=True):
    """An entry whose record the table's key signed.

    `entry` is None if the record comes from a newer release and cannot be read. Then `seat` is the seat that it names,
    and `seed_use` is set if it spends a seed. `original` is the entry of the roll that this record follows up.
    `roll_tables` are those that the entry's roll is replayed from, or None if one of them is from a newer release.
    """

    prev: str
    entry: Entry | None = None
    original: Entry | None = None
    seat: str | None = None
    seed_use: SeedUse | None = None
    roll_tables: Sources | None = NO_ROLL_TABLES


class _Envelope(msgspec.Struct):
    v: int
    table: str
    seq: int
    prev: str
    hash: str
    sig: str


def unsound(seq: int, problem: str) -> Unsound:
    return Unsound(f"Record {seq} is not sound. {problem}")


def unreadable_answer(seq: int) -> RollbridgeError:
    """Return the error for a request that the service answered with a signed record from a newer release."""
    return RollbridgeError(
        f"The service answered with record {seq}, which is in a form that is unknown here. "
        "Upgrade Rollbridge to read it, and look at it before you ask again."
    )


def check_signature(entry: Any, table: str, key: bytes) -> SignedEntry:
    """Check an entry's record, as plain JSON, so that fields unknown here count too."""
    try:
        record = msgspec.convert(entry["record"], _Envelope)
        hash_ = hash_of(entry["record"])
    except (LookupError, TypeError, ValueError, msgspec.ValidationError):
        raise Unsound("The service sent something that is not a record.") from None
    if record.table != table:
        raise unsound(record.seq, "It is of another table.")
    if record.hash != hash_:
        raise unsound(record.seq, "It does not match its hash.")
    if not is_signed(key, hash_, record.sig):
        raise unsound(record.seq, "The table's key did not sign it.")
    seat = seat if isinstance(seat := entry["record"].get("seat"), str) else None
    if record.v == FORMAT:
        with suppress(msgspec.ValidationError):
            # An intent that the service put beside the record has not been checked, so it is left off.
            readable = convert_leniently(entry | {"intent": None}, Entry)
            return SignedEntry(record.seq, hash_, record.prev, readable, seat=seat)
    return SignedEntry(record.seq, hash_, record.prev, seat=seat, seed_use=seed_use_in(entry))


def seed_use_in(raw_entry: Any) -> SeedUse | None:
    """Return the seed that an entry's record spends, if it spends one."""
    try:
        return msgspec.convert(raw_entry["record"], SeedUse)
    except msgspec.ValidationError:
        return None


def check_contents(entry: Entry, raw_entry: Any, original: Entry | None, roll_tables: Sources | None) -> bool:
    """Check any intent or roll in an entry. Return False if replaying its formula needs a newer release.

    `raw_entry` is the same entry as plain JSON, and `original` is the entry of the roll that its record follows up.
    """
    match entry.record, original:
        case IntentRecord() as record, _:
            with reporting_as_unsound(record.seq):
                intents.check_witness_count(record)
        case RollRecord() as record, _:
            if (record.visibility == "public") != bool(record.roll) or bool(record.roll) == bool(record.sealed):
                raise unsound(record.seq, "It must hold either a public roll or a sealed one.")
            if record.roll and record.shown:
                raise unsound(record.seq, "Only a hidden roll shows its total apart from its dice.")
            check_completes(record, entry.intent)
            if entry.roll:
                check_seal(record, raw_entry["roll"])
            if roll := roll_in(record, unsealed=entry.roll):
                _check_request(record.seq, raw_entry["record"].get("roll") or raw_entry["roll"], entry.intent)
                return check_roll(record, roll, roll_tables)
        case RevealRecord() as reveal, Entry(record=RollRecord() as hidden, intent=intent):
            check_seal(hidden, raw_entry["record"]["roll"])
            check_completes(hidden, intent)
            _check_request(hidden.seq, raw_entry["record"]["roll"], intent)
            return check_roll(hidden, reveal.roll, roll_tables)
        case KeepRecord() as keep, Entry(record=RollRecord() as pending, intent=intent):
            if not pending.roll:
                raise unsound(keep.seq, "It keeps dice of a hidden roll.")
            check_completes(pending, intent)
            return check_keep(keep, pending.roll)
    return True


def check_completes(record: RollRecord, intent: IntentRecord | None) -> None:
    """Check that the roll completes the intent just before it, or has neither an intent nor secrets."""
    with reporting_as_unsound(record.seq):
        intents.check_completes(record, intent)


def _check_request(seq: int, roll: dict[str, object], intent: IntentRecord | None) -> None:
    """Check that the roll is the one its intent fixed. It is plain JSON, so that a newer release's fields count too."""
    if intent and digest({name: value for name, value in roll.items() if name != "result"}) != intent.request:
        raise unsound(seq, intents.WRONG_REQUEST)


def has_digest(raw: Any, sealed: str | None) -> bool:
    """Say whether a value, as plain JSON, has this seal."""
    try:
        return digest(raw) == sealed
    except ValueError:
        return False


def check_seal(record: RollRecord, roll: dict[str, object]) -> None:
    """Check that an opened roll, as plain JSON, is the one that was sealed."""
    if not has_digest(roll, record.sealed):
        raise unsound(record.seq, "The roll shown for it is not the one that was sealed.")


def plan_of(roll: Roll, roll_tables: Sources | None = NO_ROLL_TABLES, values: Values | None = None) -> Plan | None:
    """Read the roll's formula under its own rules. Raises `BadFormula`.

    Return None if those rules, or the roll tables that it draws from, are from a newer release.
    """
    if roll_tables is None or not is_replayable(roll):
        return None
    values = (roll.data or {}) if values is None else values
    return SYSTEMS[roll.system].read(roll.formula, values, ReadOptions(roll.rules, sources=roll_tables))


def named_roll_tables(roll: Roll) -> dict[str, int]:
    """Return the roll tables that a replay of this roll needs, each with the seq of its record."""
    return table_seqs(roll.data or {}) if is_replayable(roll) and SYSTEMS[roll.system].reads_macros else {}


def is_replayable(roll: Roll) -> bool:
    """Say whether this release knows the roll's system and its version of the rules."""
    return roll.system in SYSTEMS and roll.rules <= SYSTEMS[roll.system].rules


@contextmanager
def reporting_as_unsound(seq: int) -> Iterator[None]:
    """Turn the verifier's complaint about the record at `seq` into the client's error."""
    try:
        yield
    except report.UnsoundLog as problem:
        raise unsound(seq, str(problem)) from None


def check_roll(record: RollRecord, roll: Roll, roll_tables: Sources | None) -> bool:
    """Check the seed, each face, the result and any total shown. Return False if the result needs a newer release."""
    with reporting_as_unsound(record.seq):
        seals.check_shown(record.shown, roll.result)
        rolls.check_seed(roll, record.commit)
        if roll_tables and is_replayable(roll):
            rolls.check_roll(roll, record.nonce, record.visibility, roll_tables)
            return True
    faces, dice = SeededFaces(bytes.fromhex(roll.seed), record.nonce), roll.result.dice
    if len(dice) > MAX_FACES or not all(
        0 < die.sides <= MAX_SIDES and faces.draw(die.sides) == die.face for die in dice
    ):
        raise unsound(record.seq, "Its dice do not follow from its seed and nonce.")
    return False


def check_keep(record: KeepRecord, pending: Roll) -> bool:
    """Check that the result follows from the dice kept. Return False if that needs a newer release."""
    if named_roll_tables(pending):
        raise unsound(record.seq, "It keeps dice of a macro, which leaves none to choose.")
    if is_replayable(pending):
        with reporting_as_unsound(record.seq):
            rolls.check_keep(record, rolls.plan_of(pending), pending.result)
    return is_replayable(pending)
