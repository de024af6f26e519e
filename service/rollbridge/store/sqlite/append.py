"""A fast path that appends a whole batch to SQLite in a few statements.

The sqlite3 module releases the interpreter's lock for each statement and each row that it returns, and getting it back
from a busy event loop costs more than the statement. So each statement here takes many rows as `VALUES`, and the check
returns only the tables that conflict. Blobs go as `bytearray`, since for `bytes` the module first looks for an adapter.
The same tests hold this store and Redis to one contract.
"""

import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import Any

from rollbridge.ledger.records import NO_HASH
from rollbridge.store.base import Append

_ROWS = 32  # A statement is compiled for each number of rows up to this, and stays in the connection's cache.
STATEMENTS = 256

_CONFLICTS = f"""SELECT column1 FROM (VALUES {{}}) LEFT JOIN tables ON id = column1
    WHERE coalesce(hash, '{NO_HASH}') != column2 OR epoch != coalesce(column3, epoch)
    OR coalesce((SELECT value FROM facts WHERE facts.no = tables.no AND key = column4), x'') != column5"""
_HEADS = """INSERT OR ROLLBACK INTO tables (id, seq, hash, size, epoch) VALUES {} ON CONFLICT (id)
    DO UPDATE SET seq = excluded.seq, hash = excluded.hash, size = excluded.size, epoch = excluded.epoch"""
_BY_NUMBER = "SELECT no, column2, column3 FROM (VALUES {}) CROSS JOIN tables ON id = column1"
_LOG = f"INSERT OR ROLLBACK INTO log {_BY_NUMBER}"
_FACTS = f"INSERT OR REPLACE INTO facts {_BY_NUMBER}"
_DELETE = "DELETE FROM facts WHERE no = (SELECT no FROM tables WHERE id = ?) AND key = ?"


@cache
def _statement(sql: str, width: int, count: int) -> str:
    return sql.format(",".join([f"({','.join('?' * width)})"] * count))


def _for_rows(db: sqlite3.Connection, sql: str, width: int, values: list[object]) -> list[Any]:
    """Run `sql` on rows of `width` values, which are given end to end."""
    found = []
    for start in range(0, len(values), _ROWS * width):
        some = values[start : start + _ROWS * width]
        found += db.execute(_statement(sql, width, len(some) // width), some).fetchall()
    return found


def append_group(db: sqlite3.Connection, group: Sequence[Append], epoch: str) -> set[str]:
    """Make each append that does not conflict, and return the tables of those that do. Call it within a transaction."""
    checks: list[object] = []
    for one in group:
        for key, expected in one.expected.items() or [("", b"")]:
            checks += one.table, one.prev, None if one.renew else epoch, key, bytearray(expected)
    conflicts = {table for (table,) in _for_rows(db, _CONFLICTS, 5, checks)}
    heads: list[object] = []
    rows: list[object] = []
    facts: list[object] = []
    for one in group:
        if (table := one.table) in conflicts:
            continue
        heads += table, one.head.seq, one.head.hash, one.head.size, epoch
        for seq, row in enumerate(one.rows, one.head.seq + 1 - len(one.rows)):
            rows += table, seq, bytearray(row)
        for key, value in one.facts.items():
            if value is None:
                db.execute(_DELETE, (table, key))
            else:
                facts += table, key, bytearray(value)
    _for_rows(db, _HEADS, 5, heads)
    _for_rows(db, _LOG, 3, rows)
    _for_rows(db, _FACTS, 3, facts)
    return conflicts
