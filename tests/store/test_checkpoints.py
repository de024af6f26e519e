"""When the embedded store copies its write-ahead log into its file, and what may happen meanwhile."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from msgspec.structs import replace

from rollbridge.store import DATABASE
from rollbridge.store.sqlite import checkpoints
from tests.harness.processes import PATIENCE, eventually
from tests.store.test_store import TABLE, change, head

pytestmark = [pytest.mark.both_loops, pytest.mark.parametrize("store_place", ["sqlite"], indirect=True)]

NEVER = 2**62


@pytest.fixture
def database(tmp_path):
    return tmp_path / "store" / DATABASE


@pytest.fixture
def set_limits(monkeypatch):
    """Put every reason for a checkpoint out of reach, but for those that are named."""

    def set_limits(**limits):
        out_of_reach = {"APPENDS": NEVER, "ROW_BYTES": NEVER, "SECONDS": NEVER, "ROOMY_BYTES": 0}
        for name, value in (out_of_reach | limits).items():
            monkeypatch.setattr(checkpoints, f"_{name}", value)

    return set_limits


def connect(database):
    return closing(sqlite3.connect(database, timeout=0, isolation_level=None))


def log_of(database):
    return database.with_name(f"{database.name}-wal")


def starts_of_log(database):
    """How often the log has started again from its front. Nothing locks this file, so it is safe to open."""
    with log_of(database).open("rb") as log:
        return int.from_bytes(log.read(16)[12:])


async def append_each(store, seqs, row=b'"row"'):
    """Append one at a time, and let any checkpoint end before the next."""
    for seq in seqs:
        assert await store.append(replace(change(seq), rows=[row])) is None
        await eventually(lambda: not store._checkpoints._copying)


@contextmanager
def held_copier(store):
    """Stop the copier just before it copies, until the block ends. Yields a function that says if it has stopped."""
    reached, released = threading.Event(), threading.Event()

    def hold(_sql):
        reached.set()
        released.wait(PATIENCE)

    store._checkpoints._copier._db.set_trace_callback(hold)
    try:
        yield reached.is_set
    finally:
        released.set()


@pytest.mark.parametrize("reason", [{"APPENDS": 40}, {"ROW_BYTES": 4_000}, {"SECONDS": 0}, {"ROOMY_BYTES": NEVER}])
async def test_each_reason_for_a_checkpoint_keeps_the_log_short(store, database, set_limits, reason):
    set_limits(**reason)
    await append_each(store, range(300), row=b"1" * 100)
    assert log_of(database).stat().st_size < 200 * 4096  # an append writes three pages
    assert starts_of_log(database) < 12


async def test_a_checkpoint_of_the_writer_keeps_other_writers_out_and_waits_for_no_reader(store, database, set_limits):
    set_limits(ROOMY_BYTES=NEVER)
    met = []

    def try_to_write(sql):
        if "wal_checkpoint" in sql:
            with connect(database) as other, pytest.raises(sqlite3.OperationalError, match="locked"):
                other.execute("BEGIN IMMEDIATE")
            met.append(sql)

    await store._writer.run(lambda db: db.set_trace_callback(try_to_write))
    with connect(database) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM tables").fetchall()
        await append_each(store, range(70))
    assert met == ["PRAGMA wal_checkpoint(PASSIVE)"] * 2
    assert await store._writer.query("PRAGMA wal_autocheckpoint") == [(0,)]  # and SQLite makes none of its own


async def test_a_checkpoint_that_a_reader_cut_short_is_soon_made_again(store, database, set_limits):
    set_limits()
    await append_each(store, [0])
    starts = starts_of_log(database)
    with connect(database) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM tables").fetchall()
        await append_each(store, range(1, 40))
    assert starts_of_log(database) == starts
    await append_each(store, range(40, 150))
    assert starts_of_log(database) == starts + 1


async def test_appends_go_on_beside_the_copier_and_cannot_start_the_log_again_under_it(store, database, set_limits):
    set_limits(APPENDS=40)
    await append_each(store, range(71))  # The first checkpoint is the writer's, after 32.
    starts = starts_of_log(database)
    with held_copier(store) as is_held:
        await store.append(change(71))
        await eventually(is_held)
        with connect(database) as other:
            _, frames, copied = other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        assert frames == copied  # So only the copier's read keeps the next commit from the front of the log.
        for seq in range(72, 80):
            assert await store.append(change(seq)) is None
        assert starts_of_log(database) == starts
    await eventually(lambda: not store._checkpoints._copying)
    await append_each(store, [80])
    assert starts_of_log(database) == starts + 1


async def test_beside_large_batches_the_writer_makes_the_whole_checkpoint(store, database, set_limits):
    set_limits(APPENDS=100)
    await append_each(store, range(33))
    starts = starts_of_log(database)
    with held_copier(store) as is_held:
        assert await store.append_batch([change(0, table=str(number)) for number in range(100)]) == [None] * 100
        assert await store.append(change(33)) is None
        assert (is_held(), starts_of_log(database)) == (False, starts + 1)


async def test_a_deletion_waits_for_the_copier_and_leaves_nothing_in_the_log(store, database, set_limits):
    set_limits(APPENDS=40)
    await append_each(store, range(71))
    with held_copier(store) as is_held:
        await store.append(change(71))
        await eventually(is_held)
        deleting = asyncio.create_task(store.delete(TABLE))
        assert await store.heads([TABLE]) == [head(71)]
    assert await deleting
    assert log_of(database).stat().st_size == 0


async def test_the_file_has_every_row_after_many_checkpoints_beside_commits(store, database, set_limits, tmp_path):
    set_limits(APPENDS=5)
    for seq in range(1_000):
        assert await store.append(change(seq, {f"fact {seq}": b"1" * 500})) is None
    await store.close()
    with connect(shutil.copy(database, tmp_path / "alone.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("SELECT (SELECT count(*) FROM log), count(*) FROM facts").fetchone() == (1_000, 1_000)
