"""Reads what is new at an organiser's tables, for a wall that asks about once a second.

The wall says what it has seen, so the service keeps nothing for it, and any process can answer. An answer costs one
read of the tables' heads, and more only for those that have moved. Records are passed on as they are stored.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping

import msgspec
from msgspec import Raw, Struct

from rollbridge.ledger.records import Shown
from rollbridge.ledger.signing import TableKey
from rollbridge.operations.log_scan import TableDeleted, read_facts, read_row, scan
from rollbridge.operations.long_reads import LongRead
from rollbridge.protocol.organisers import WallTable
from rollbridge.store import Store
from rollbridge.tables import facts
from rollbridge.tables.rows import Row

from .accounts import present_tables
from .state import OrganiserState

#: How many of a table's latest records are looked through: when the wall first sees the table, and after that.
_AT_FIRST, _AT_MOST = 8, 100
#: Once an answer, or one table's part of it, has this much, the rest is left for the next.
_PAGE_BYTES, _TABLE_BYTES = 2 * 1024 * 1024, 128 * 1024
_TABLES_AT_ONCE = 10


class _Fields(Struct, frozen=True, gc=False):
    of: int | None = None
    shown: Shown | None = None


class _Roll(Struct, frozen=True, omit_defaults=True):
    """A `WallRoll` whose records are JSON already."""

    record: Raw
    text: str
    who: str
    original: Raw | None = None
    intent: Raw | None = None


class _News(Struct, frozen=True):
    """One table's rolls with their times, up to the seq `last`. It is `described` if the wall did not know it."""

    table: str
    last: int
    rolls: list[tuple[int, bytes]]
    described: WallTable | None


_encode = msgspec.json.Encoder().encode
_read_fields = msgspec.json.Decoder(_Fields).decode


async def read_wall(
    store: Store, organiser: OrganiserState, seen: Mapping[str, int], long_read: LongRead
) -> AsyncIterator[bytes]:
    """Yield the JSON of the `WallPage` that has the public rolls past those that were `seen`, in parts."""
    async with long_read.turn():
        heads = await present_tables(store, organiser)
    moved = [table for table, head in heads.items() if seen.get(table) != head]
    found, size = list[_News](), 0
    while moved and size < _PAGE_BYTES:
        some, moved = moved[:_TABLES_AT_ONCE], moved[_TABLES_AT_ONCE:]
        async with long_read.turn():
            answers = await asyncio.gather(*(_news(store, table, seen.get(table), heads[table]) for table in some))
        for news in filter(None, answers):
            found.append(news)
            size += sum(len(roll) for _, roll in news.rolls)
    after = {table: seen[table] for table in heads if table in seen} | {news.table: news.last for news in found}
    tables = [news.described for news in found if news.described]
    yield b'{"name":%b,"tables":%b,"rolls":[' % (_encode(organiser.name), _encode(tables))
    yield b",".join(roll for _, roll in sorted((one for news in found for one in news.rolls), key=lambda one: one[0]))
    yield b'],"after":%b}' % _encode(after)


async def _news(store: Store, table: str, seen: int | None, head: int) -> _News | None:
    """Return what is new at a table, or None if it has just been deleted."""
    first = max(head - _AT_FIRST + 1, 0) if seen is None else max(seen, head - _AT_MOST) + 1
    try:
        found, last = await _shown_rows(store, table, first, head)
        keys = {facts.seat_key(roll.seat or "") for _, roll, _ in found} | ({facts.TABLE} if seen is None else set())
        known = await read_facts(store, table, keys)
    except TableDeleted:
        return None
    rolls = []
    for row, roll, intent in found:
        who = known[facts.seat_key(roll.seat or "")].name
        original = None if roll is row else roll.json
        rolls.append((row.time, _encode(_Roll(row.json, row.text, who, original, intent.json if intent else None))))
    state = known.get(facts.TABLE)
    described = state and WallTable(table, state.name, state.system, TableKey(bytes.fromhex(state.secret)).public.hex())
    return _News(table, last, rolls, described)


async def _shown_rows(store: Store, table: str, first: int, last: int) -> tuple[list[tuple[Row, Row, Row | None]], int]:
    """Return each row to show, with its roll and that roll's intent; and the seq of the last row that was looked at."""
    found, size, previous = [], 0, None

    async def row_at(seq: int) -> Row:
        return previous if previous and previous.seq == seq else await read_row(store, table, seq)

    async for chunk in scan(store, table, first, last):
        for row in chunk:
            if _is_shown(row):
                roll = row if row.kind == "roll" else await row_at(_read_fields(row.json).of or 0)
                intent = await row_at(roll.seq - 1) if roll.follows_intent() else None
                found.append((row, roll, intent))
                size += len(row.text) + sum(len(one.json) for one in (row, roll is not row and roll, intent) if one)
                if size >= _TABLE_BYTES:
                    return found, row.seq
            previous = row
    return found, last


def _is_shown(row: Row) -> bool:
    if row.kind == "roll":
        return not row.hidden or _read_fields(row.json).shown is not None
    return row.kind in ("reveal", "keep")
