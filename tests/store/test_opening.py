"""What each store says when it cannot, or should not, be used."""

import sqlite3
import stat
from contextlib import closing

import pytest

from rollbridge.store import DATABASE, StoreError, open_store
from rollbridge.store.base import FORMAT
from tests.harness.processes import free_port
from tests.store.test_store import TABLE, change

NEWER = FORMAT + 1


async def test_the_embedded_store_is_private_durable_and_for_one_process(tmp_path):
    store = await open_store(tmp_path / "new")
    await store.append(change(0))
    assert {stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "new").iterdir()} == {0o600}
    assert [await store._writer.query(f"PRAGMA {name}") for name in ("journal_mode", "synchronous")] == [
        [("wal",)],
        [(2,)],
    ]
    with pytest.raises(StoreError, match="Another Rollbridge is using"):
        await open_store(tmp_path / "new")
    await store.close()


async def test_every_opening_of_the_embedded_store_makes_its_tables_stale(tmp_path):
    store = await open_store(tmp_path)
    await store.append(change(0))
    await store.close()
    store = await open_store(tmp_path)
    assert (await store.read(TABLE, [])).head.stale
    await store.close()


async def test_a_deleted_table_leaves_no_trace_in_the_files(tmp_path):
    store = await open_store(tmp_path)
    await store.append(change(0, {"secret": b"an old secret" * 50}))
    await store.append(change(1, {"secret": b"a new secret"}))
    await store.delete(TABLE)
    await store.close()
    assert not any(b" secret" in file.read_bytes() or b"row 1" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        (f"PRAGMA user_version = {NEWER}", f"format {NEWER}.*Upgrade"),
        ("PRAGMA application_id = 7", "another program's"),
    ],
)
async def test_a_file_that_is_newer_or_not_ours_is_refused(tmp_path, sql, words):
    await (await open_store(tmp_path)).close()
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.execute(sql)
    with pytest.raises(StoreError, match=words):
        await open_store(tmp_path)


async def test_a_damaged_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / DATABASE).write_text("not a database " * 100)
    with pytest.raises(StoreError, match="restore a backup"):
        await open_store(tmp_path)
    assert (tmp_path / DATABASE).read_text() == "not a database " * 100


async def test_a_newer_redis_format_is_refused(redis_server, tmp_path):
    redis_server.call("HSET", "rollbridge:settings", "format", NEWER)
    with pytest.raises(StoreError, match=f"format {NEWER}.*Upgrade"):
        await open_store(redis_server.url)


@pytest.mark.parametrize(
    ("options", "warned"),
    [
        ((), []),
        (("--appendonly", "no"), ['Set "appendonly yes"']),
        (("--appendfsync", "everysec", "--maxmemory-policy", "allkeys-lru"), ["appendfsync always", "noeviction"]),
        (("--rename-command", "CONFIG", ""), ["does not show its settings"]),
    ],
)
async def test_a_redis_that_could_lose_data_is_warned_of(start_redis, tmp_path, options, warned):
    store = await open_store(start_redis(*options).url)
    warnings = await store.warnings()
    await store.close()
    assert all(words in warning for words, warning in zip(warned, warnings, strict=True))


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("localhost:6379", "not a Redis URL"),
        ("http://:hunter2@127.0.0.1", "not a Redis URL"),
        ("redis://:hunter2@127.0.0.1:port", "not a Redis URL"),
        ("redis+sentinel://:hunter2@127.0.0.1:{port}", "not a Redis URL"),
        ("redis://:hunter2@127.0.0.1:{port}", "Cannot reach Redis"),
        ("redis://127.0.0.1:{port}?password=hunter2", "Cannot reach Redis"),
        ("redis://:hunter2@127.0.0.1:{port}?colour=red", "not known"),
        ("redis+sentinel://:hunter2@127.0.0.1:{port}/main?sentinel_password=hunter2", "Cannot reach Redis"),
    ],
)
async def test_a_bad_redis_url_gets_advice_without_its_password(tmp_path, url, words):
    with pytest.raises(StoreError, match=words) as caught:
        await open_store(url.format(port=free_port()))
    assert "hunter2" not in str(caught.value)


async def test_an_erasure_that_was_cut_short_is_unseen_and_is_finished_at_the_next_opening(tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("interrupted")

    store = await open_store(tmp_path)
    await store.append(change(0, {"secret": b"an old secret"}))
    with monkeypatch.context() as patch:
        patch.setattr("rollbridge.store.sqlite.store.erase_some", fail)
        with pytest.raises(StoreError):
            await store.delete(TABLE)
    assert (await store.tables("", 9), await store.heads([TABLE])) == ([], [None])
    await store.close()
    assert b"an old secret" in (tmp_path / DATABASE).read_bytes()
    await (await open_store(tmp_path)).close()
    assert not any(b"an old secret" in file.read_bytes() for file in tmp_path.iterdir())
