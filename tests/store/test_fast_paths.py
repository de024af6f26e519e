"""What the stores' fast paths must do beyond the contract in test_store.py."""

import asyncio
from functools import partial

import pytest
from redis.asyncio import Redis
from redis.exceptions import ConnectionError, ResponseError

from rollbridge.store import StoreUnavailable, open_store
from rollbridge.store.callbacks import await_callback
from rollbridge.store.group_commit import GroupCommit
from rollbridge.store.redis import append_connection
from tests.harness.processes import eventually
from tests.store.test_store import TABLE, change, head

pytestmark = pytest.mark.both_loops

only_sqlite = pytest.mark.parametrize("store_place", ["sqlite"], indirect=True)


async def test_a_lone_change_goes_at_once_and_those_that_come_meanwhile_go_together():
    batches, results = [], []
    batcher = GroupCommit(lambda changes, written: batches.append((changes, written)))
    for name in "abc":
        batcher.submit(name, results.append)
        batcher.flush()
    assert [changes for changes, _ in batches] == [["a"]]
    batches.pop()[1](["of a"])
    ((changes, written),) = await eventually(lambda: batches)
    written([f"of {name}" for name in changes])
    assert results == ["of a", "of b", "of c"]


async def test_a_batch_that_cannot_start_fails_those_behind_it_and_not_the_next():
    fault, results = ValueError(), []

    def write(changes, written):
        if changes == ["bad"]:
            raise fault
        asyncio.get_running_loop().call_soon(written, changes)

    batcher = GroupCommit(write)
    for names in ("bad", "behind"), ("next",):
        for name in names:
            batcher.submit(name, results.append)
            batcher.flush()
        await asyncio.sleep(0)
    assert results == [fault, fault, "next"]


@pytest.fixture
async def call(redis_server):
    async with Redis.from_url(redis_server.url, protocol=2) as client:
        line = append_connection.AppendConnection(client)
        yield lambda *command: await_callback(partial(line.call, command))
        await line.close()


async def test_the_append_connection_gives_replies_as_redis_py_does(call, redis_server):
    long = bytes(range(256)) * 20_000  # it comes in many pieces
    for script in "return 0", "return false", "return {0, {false, 'é'}, ARGV[1]}":
        assert await call("EVAL", script, 0, long) == redis_server.call("EVAL", script, 0, long)
    with pytest.raises(ResponseError, match="unknown command"):
        await call("NONSENSE")
    assert await call("PING") == b"PONG"


async def test_redis_py_still_keeps_its_stream_under_the_private_name_that_the_reply_reader_uses(redis_server):
    async with Redis.from_url(redis_server.url) as client:
        connection = client.connection_pool.make_connection()
        await connection.connect()
        assert isinstance(connection._writer, asyncio.StreamWriter)
        await connection.disconnect()


async def test_a_call_that_is_cut_off_fails_and_is_not_sent_again(call, redis_server):
    waiting = asyncio.create_task(call("BLPOP", "list", 0))
    await eventually(lambda: redis_server.call("INFO")["blocked_clients"])
    redis_server.call("CLIENT", "KILL", "TYPE", "normal")
    with pytest.raises(ConnectionError):
        await waiting
    assert await call("RPUSH", "list", "x") == await call("LLEN", "list") == 1


async def test_each_call_has_its_own_time_and_a_late_reply_answers_no_other(call, redis_server, monkeypatch):
    await call("PING")
    monkeypatch.setattr(append_connection, "TIMEOUT", 2.2)
    await asyncio.sleep(0.3)
    started = asyncio.get_running_loop().time()
    with pytest.raises(TimeoutError):
        await call("BLPOP", "list", 0)
    assert asyncio.get_running_loop().time() - started > 2.1
    redis_server.call("RPUSH", "list", "late")
    assert await call("ECHO", "mine") == b"mine"


@pytest.mark.parametrize("upset", [("SCRIPT", "FLUSH"), ("CLIENT", "KILL", "TYPE", "normal")])
async def test_an_idle_store_appends_after_redis_forgot_its_script_or_its_connection(redis_server, tmp_path, upset):
    store = await open_store(redis_server.url)
    for seq in range(2):
        await store.append(change(seq))
    redis_server.call(*upset)
    await eventually(lambda: upset[0] == "SCRIPT" or store._append_connection._reply_reader is None)
    assert await store.append(change(2)) is None
    assert await store.heads([TABLE]) == [head(2)]
    await store.close()


@only_sqlite
async def test_an_append_does_the_same_work_however_many_facts_its_table_has(store):
    steps, counts = [], []
    await store.append(change(0))
    await store._writer.run(lambda db: db.set_progress_handler(lambda: steps.append(1), 1))
    for seq, facts in (1, 10), (3, 1_000):
        await store.append(change(seq, {f"{seq}:{number}": b"1" for number in range(facts)}))
        steps.clear()
        await store.append(change(seq + 1, {f"{seq}:5": None, "new": b"1"}, expected={f"{seq}:6": b"1", "absent": b""}))
        counts.append(len(steps))
    assert counts[1] < 1.5 * counts[0]


@only_sqlite
async def test_a_fault_rolls_its_whole_batch_back(store):
    await store.append(change(0))
    await store._writer.query("INSERT INTO log VALUES (1, 1, 'in the way')")
    outcomes = asyncio.gather(
        *(store.append(one) for one in (change(0, table="b"), change(0, table="c"), change(1))), return_exceptions=True
    )
    assert [type(outcome) for outcome in await outcomes] == [type(None), StoreUnavailable, StoreUnavailable]
    assert await store.heads(["b", "c", TABLE]) == [head(0), None, head(0)]


@only_sqlite
async def test_a_closed_store_refuses_and_does_not_hang(store):
    await store.close()
    for work in partial(store.append, change(0)), partial(store.read, TABLE, []):
        with pytest.raises(StoreUnavailable):
            await work()
