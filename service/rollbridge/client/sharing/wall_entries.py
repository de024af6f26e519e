"""Checks and words the rolls of a wall. Each comes with the few records that it needs, so there is no I/O here."""

from collections.abc import AsyncIterator
from typing import Any

import msgspec

from rollbridge.client.entry_text import EntryDescriber
from rollbridge.client.errors import Unsound
from rollbridge.client.record_checks import (
    NO_ROLL_TABLES,
    check_contents,
    check_signature,
    named_roll_tables,
    plan_of,
    unsound,
)
from rollbridge.ledger.record_reader import is_follow_up, roll_in
from rollbridge.ledger.records import IntentRecord, Roll, RollRecord
from rollbridge.ledger.roll_text import Span
from rollbridge.ledger.signing import table_id
from rollbridge.protocol.organisers import WallTable
from rollbridge.protocol.replies import Entry, SeatInfo
from rollbridge.systems import Plan, Sources


class WallEntry(msgspec.Struct, frozen=True):
    """A checked roll, reveal or keep at one `table` of a wall. A reveal or a keep has its roll as `original`.

    `who` is the roller's name, by the service's word. `live` is false for what was there when the wall was opened.
    """

    table: WallTable
    entry: Entry
    who: str
    live: bool
    original: Entry | None = None


class RawWallRoll(msgspec.Struct, frozen=True):
    """A `WallRoll` whose records are plain JSON, so that fields unknown here count towards their hashes."""

    record: dict[str, Any]
    text: str
    who: str
    original: dict[str, Any] | None = None
    intent: dict[str, Any] | None = None


def _key_of(table: WallTable) -> bytes:
    try:
        if table_id(key := bytes.fromhex(table.key)) == table.table:
            return key
    except ValueError:
        pass
    raise Unsound("The service's key for this table does not match the table's id.")


def _roll_tables(roll: Roll | None) -> Sources | None:
    """Return None for a draw. A wall cannot read roll tables, so only a draw's dice are checked."""
    return None if roll and named_roll_tables(roll) else NO_ROLL_TABLES


def check_wall_roll(table: WallTable, raw: RawWallRoll, *, live: bool) -> WallEntry | None:
    """Make every check that needs no other record. Return None if a record is of a newer release."""
    key = _key_of(table)
    given = {"record": raw.record, "original": raw.original, "intent": raw.intent}
    read = {
        name: check_signature({"record": record}, table.table, key).entry
        for name, record in given.items()
        if record is not None
    }
    if not (entry := read["record"]) or None in read.values():
        return None
    record, follows = entry.record, is_follow_up(entry.record)
    rolled = read.get("original") if follows else entry
    if not (rolled and isinstance(rolled.record, RollRecord)):
        raise unsound(record.seq, "It is neither a roll, nor comes with the roll that it follows up.")
    if is_follow_up(record) and record.of != rolled.record.seq:
        raise unsound(record.seq, "It comes with another roll than the one that it follows up.")
    if intent := read.get("intent"):
        if not (isinstance(intent.record, IntentRecord) and intent.record.hash == rolled.record.prev):
            raise unsound(rolled.record.seq, "It comes with an intent that is not its own.")
        check_contents(intent, {"record": raw.intent}, None, None)
        rolled = msgspec.structs.replace(rolled, intent=intent.record)
    check_contents(
        rolled, {"record": raw.original if follows else raw.record}, None, _roll_tables(roll_in(rolled.record))
    )
    if not follows:
        return WallEntry(table, msgspec.structs.replace(rolled, text=raw.text), raw.who, live)
    check_contents(entry, {"record": raw.record}, rolled, _roll_tables(roll_in(record)))
    return WallEntry(table, msgspec.structs.replace(entry, text=raw.text), raw.who, live, rolled)


async def wall_spans(seen: WallEntry) -> list[Span]:
    """Return a wall's entry as a seat would word it."""
    record, rolled = seen.entry.record, seen.original or seen.entry
    assert isinstance(rolled.record, RollRecord)

    async def records(**_: object) -> AsyncIterator[Entry]:
        yield rolled

    async def plan(_: RollRecord, roll: Roll) -> Plan | None:
        return plan_of(roll, _roll_tables(roll))

    # A wall is told only the roller's name, and nobody else but a GM can follow up a roll.
    seats = [SeatInfo(record.seat, "A GM", "gm")] if is_follow_up(record) else []
    seats.append(SeatInfo(rolled.record.seat, seen.who, "player"))
    return await EntryDescriber(seats, records, lambda *_: False, plan, "").spans(seen.entry)
