"""Reads a range of a table's rows in chunks, so that a long range neither blocks the loop nor takes much memory."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Iterable, Sequence
from itertools import accumulate
from typing import Any

from rollbridge.protocol.errors import RequestError
from rollbridge.store import Store, StoreUnavailable
from rollbridge.tables.facts import decode_fact
from rollbridge.tables.rows import Row

FIRST_CHUNK, CHUNK = 16, 100  # These are numbers of rows.

_CHUNK_BYTES = 256 * 1024


class TableDeleted(RequestError):
    """Raised when a table is deleted while it is being read. Its code is the one that its seats get from then on."""

    def __init__(self) -> None:
        super().__init__("unauthorized", "The host has just deleted this table. Ask the host for a new one.")


async def read_rows(store: Store, table: str, first: int, last: int) -> list[Row]:
    """Read the rows from `first` to `last`, which existed when the head was read. Raises `TableDeleted`."""
    rows = await store.rows(table, first, last)
    if len(rows) != last - first + 1:
        if await store.was_deleted(table):
            raise TableDeleted
        raise StoreUnavailable(f"The store no longer has all of records {first} to {last} of a table.")
    return [Row.decode(row) for row in rows]


async def read_row(store: Store, table: str, seq: int) -> Row:
    """Read one row, which must be at or before the head."""
    return (await read_rows(store, table, seq, seq))[0]


async def read_facts(store: Store, table: str, keys: Iterable[str]) -> dict[str, Any]:
    """Read those of these facts that exist. Raises `TableDeleted`."""
    if not (wanted := list(keys)):
        return {}
    snapshot = await store.read(table, wanted)
    if snapshot.head is None:
        raise TableDeleted
    return {key: decode_fact(key, data) for key, data in snapshot.facts.items() if data}


async def scan(store: Store, table: str, first: int, last: int, *, newest: bool = False) -> AsyncIterator[list[Row]]:
    """Yield the rows from `first` to `last` in chunks, or with `newest`, the same rows backwards.

    Where a chunk ends depends on the size of hidden rolls, so no reply may depend on it.
    """
    count = FIRST_CHUNK
    while first <= last:
        if newest:
            rows = _trim((await read_rows(store, table, max(first, last - count + 1), last))[::-1])
            last -= len(rows)
        else:
            rows = _trim(await read_rows(store, table, first, min(last, first + count - 1)))
            first += len(rows)
        count = next_chunk(rows)
        yield rows


def next_chunk(rows: Sequence[Row]) -> int:
    """Return how many rows to read after these, so that a run of large rows comes in small chunks."""
    return max(1, min(CHUNK, 4 * len(rows), _CHUNK_BYTES * len(rows) // sum(map(_size, rows))))


def _trim(rows: list[Row]) -> list[Row]:
    """Cut short a chunk that turned out far larger than expected, since a slow reader keeps it in memory."""
    return rows[: max(1, bisect_right(list(accumulate(map(_size, rows))), 2 * _CHUNK_BYTES))]


def _size(row: Row) -> int:
    return len(row.json) + (len(row.hidden.roll) if row.hidden else 0) + (len(row.contents.json) if row.contents else 0)
