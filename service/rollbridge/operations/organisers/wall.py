"""Reads what is new at an organiser's tables, for a wall that asks about once a second.

The wall says what it has seen, so the service keeps nothing for it, and any process can answer. An answer costs one
read of the tables' heads, and more only for those that have moved.
"""

import contextlib
from collections.abc import Mapping

from rollbridge.ledger.record_reader import is_follow_up
from rollbridge.ledger.records import IntentRecord, RollRecord
from rollbridge.ledger.signing import TableKey
from rollbridge.operations.log_scan import TableDeleted, read_facts, read_row, scan
from rollbridge.operations.long_reads import LongRead
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.organisers import WallPage, WallRoll, WallTable
from rollbridge.store import Store
from rollbridge.tables import facts
from rollbridge.tables.rows import Row

from .accounts import organiser_of_wall, present_tables

#: How many of a table's latest records are looked through: when the wall first sees the table, and after that.
_AT_FIRST, _AT_MOST = 8, 100
_PAGE_BYTES = 2 * 1024 * 1024


async def read_wall(store: Store, token: str, seen: Mapping[str, int], long_read: LongRead) -> WallPage:
    """Return the public rolls past those that were `seen`. Tables that do not fit are left for the next request."""
    if not (organiser := await organiser_of_wall(store, token)):
        raise RequestError("unauthorized", "This wall's link is incomplete, or was replaced. Ask the organiser for it.")
    heads = await present_tables(store, organiser)
    page, size = WallPage(organiser.name, [], [], {table: seen[table] for table in heads if table in seen}), 0
    for table, head in heads.items():
        if seen.get(table) == head or size > _PAGE_BYTES:
            continue
        first = max(seen[table], head - _AT_MOST) + 1 if table in seen else max(head - _AT_FIRST + 1, 0)
        with contextlib.suppress(TableDeleted):
            rows = [row async for chunk in scan(store, table, first, head) for row in chunk if _may_be_shown(row)]
            async with long_read.turn():
                page.rolls.extend(await _wall_rolls(store, table, rows))
                if table not in seen:
                    page.tables.append(await _wall_table(store, table))
            page.after[table], size = head, size + sum(len(row.json) for row in rows)
    page.rolls.sort(key=lambda roll: roll.record.time)
    return page


def _may_be_shown(row: Row) -> bool:
    return row.kind in ("reveal", "keep") or (row.kind == "roll" and not (row.hidden and _is_wholly_hidden(row)))


def _is_wholly_hidden(row: Row) -> bool:
    return isinstance(record := row.record(), RollRecord) and record.shown is None


async def _wall_table(store: Store, table: str) -> WallTable:
    state = (await read_facts(store, table, [facts.TABLE]))[facts.TABLE]
    return WallTable(table, state.name, state.system, TableKey(bytes.fromhex(state.secret)).public.hex())


async def _wall_rolls(store: Store, table: str, rows: list[Row]) -> list[WallRoll]:
    """Return these rows with their rollers' names, and with the earlier records that a card needs."""
    records = [row.record() for row in rows]
    rolled = [
        await read_row(store, table, one.of) if is_follow_up(one) else row
        for row, one in zip(rows, records, strict=True)
    ]
    seats = await read_facts(store, table, {facts.seat_key(row.seat or "") for row in rolled})
    found = []
    for row, record, roll in zip(rows, records, rolled, strict=True):
        original = None if roll is row else roll.record()
        intent = (await read_row(store, table, roll.seq - 1)).record() if roll.follows_intent() else None
        assert isinstance(original, RollRecord | None) and isinstance(intent, IntentRecord | None)
        found.append(WallRoll(record, row.text, seats[facts.seat_key(roll.seat or "")].name, original, intent))
    return found
