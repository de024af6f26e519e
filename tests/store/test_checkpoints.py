"""When the embedded store copies its write-ahead log into its file, and what may happen meanwhile."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from rollbridge.store import DATABASE
from tests.store.test_store import change

pytestmark = [pytest.mark.both_loops, pytest.mark.parametrize("store_place", ["sqlite"], indirect=True)]


async def test_the_write_ahead_log_stays_short(store, tmp_path):
    for seq in range(500):
        await store.append(change(seq))
    assert (tmp_path / "store" / f"{DATABASE}-wal").stat().st_size < 60 * 4096  # an append writes three pages


@pytest.mark.parametrize(("batch", "checkpoints"), [(1, 8), (2, 8), (3, 2), (50, 2)])
async def test_checkpoints_come_often_only_while_batches_are_small(store, batch, checkpoints):
    statements = []
    await store._writer.run(lambda db: db.set_trace_callback(statements.append))
    for seq in range(65):
        appends = [change(seq, table=str(number)) for number in range(batch)]
        assert await store.append_batch(appends) == [None] * batch
    assert sum("wal_checkpoint" in sql for sql in statements) == checkpoints


async def test_a_checkpoint_keeps_other_writers_out_and_waits_for_no_reader(store, tmp_path):
    connect = partial(sqlite3.connect, tmp_path / "store" / DATABASE, timeout=0, isolation_level=None)
    met = []

    def try_to_write(sql):
        if "wal_checkpoint" in sql:
            with closing(connect()) as other, pytest.raises(sqlite3.OperationalError, match="locked"):
                other.execute("BEGIN IMMEDIATE")
            met.append(sql)

    await store._writer.run(lambda db: db.set_trace_callback(try_to_write))
    with closing(connect()) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM tables").fetchall()
        for seq in range(20):
            assert await store.append(change(seq)) is None
    assert met == ["PRAGMA wal_checkpoint(PASSIVE)"] * 2
    assert await store._writer.query("PRAGMA wal_autocheckpoint") == [(0,)]  # and SQLite makes none of its own
