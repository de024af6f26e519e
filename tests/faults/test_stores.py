"""A store that dies, hangs, fills up, loses messages or goes back in time, while the table plays on."""

import asyncio
import resource
import shutil
import signal

import pytest

from tests.faults.game import reseeds
from tests.faults.relay import Relay
from tests.harness.processes import eventually


async def test_killing_redis(redis_server, start_pair, start_game):
    services = await start_pair(redis_server.url)
    game = await start_game(*services)
    redis_server.kill()
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    refused = await game.gm.roll()
    assert (refused.refused, refused.headers["Retry-After"]) == ((503, "store_unavailable"), "1")
    assert (await game.apis[0].call("GET", "/healthz")).status == 200
    assert b"rollbridge_store_errors_total 0.0" not in (await game.apis[0].call("GET", "/metrics")).body
    await asyncio.to_thread(redis_server.start)
    assert reseeds(await game.check()) == 1
    assert await game.readiness() == [200, 200]
    assert game.sockets_stayed_open
    assert "The store is unavailable" in services[0].output
    assert "Traceback" not in services[0].output + services[1].output


async def test_a_redis_that_hangs(redis_server, start_pair, start_game):
    game = await start_game(*await start_pair(redis_server.url))
    redis_server.process.send_signal(signal.SIGSTOP)
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    redis_server.process.send_signal(signal.SIGCONT)
    assert reseeds(await game.check()) == 0
    assert game.sockets_stayed_open


async def test_redis_out_of_memory(redis_server, start_pair, start_game):
    game = await start_game(*await start_pair(redis_server.url))
    redis_server.call("CONFIG", "SET", "maxmemory", 1)
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    await game.gm.verified()  # reading still works
    seat = await game.gm.call("POST", "/seats", {"name": "Tom", "role": "player"})
    table = await game.apis[0].host("POST", json={"name": "Friday"})
    for reply, among in (seat, "seats"), (table, "tables"):  # which a resend could make twice
        assert reply.refused == (503, "store_unavailable")
        assert f"look for it among the {among}" in reply.message
    redis_server.call("CONFIG", "SET", "maxmemory", 0)
    await game.check()
    assert game.sockets_stayed_open


@pytest.mark.parametrize("fate", ["cut", "drop"])
async def test_losing_the_last_pub_sub_message(redis_server, start_pair, start_game, fate):
    async with Relay(redis_server.port) as relay:
        game = await start_game(*await start_pair(relay.url))
        await game.check()
        relay.lose = lambda sent, data: fate if b"the last word" in data and b"\r\nmessage\r\n" in data else None
        last = (await game.gm.roll(label="the last word"))["record"]
        game.acknowledged.append(last)
        await game.until(lambda: game.watchers[1].records[-1] == last)
        assert relay.lost
        game.resume()
        await game.check()
        assert game.sockets_stayed_open


async def test_losing_pub_sub_messages_in_full_play(redis_server, start_pair, start_game):
    game = await start_game(*await start_pair(redis_server.url))
    for _ in range(3):
        await eventually(lambda: redis_server.call("CLIENT", "KILL", "TYPE", "pubsub"))
        await game.goes_on()
    await game.check()
    assert game.sockets_stayed_open


async def test_losing_the_reply_after_the_script_ran(redis_server, start_pair, start_game):
    async with Relay(redis_server.port) as relay:
        game = await start_game(*await start_pair(relay.url))
        for lost in range(1, 4):
            relay.lose = lambda sent, data, lost=lost: "cut" if data == b"*1\r\n:0\r\n" and relay.lost < lost else None
            await game.until(lambda lost=lost: relay.lost == lost)
            await game.goes_on()
        await game.check()
        assert game.refusals["store_unavailable"] >= 3
        assert game.sockets_stayed_open


async def test_redis_restored_from_an_older_copy(redis_server, start_pair, start_game, tmp_path):
    game = await start_game(*await start_pair(redis_server.url))
    await game.rest()
    shutil.copytree(redis_server.folder, tmp_path / "copy")
    kept = len(game.acknowledged)
    game.resume()
    await game.goes_on()
    redis_server.kill()
    shutil.rmtree(redis_server.folder)
    shutil.copytree(tmp_path / "copy", redis_server.folder)
    await asyncio.to_thread(redis_server.start)
    await game.check_went_back(kept)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit another process's files")
async def test_a_full_disk_under_sqlite(service, start_game):
    """A limit on file size fails SQLite's writes as a full disk does, and needs no root."""
    game = await start_game(service)
    unlimited = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (16_384, unlimited[1]))
    await game.is_refused()
    assert await game.readiness() == [503]
    await game.gm.verified()
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await eventually(game.is_ready)
    await game.check()
    assert game.sockets_stayed_open


async def test_a_primary_that_becomes_a_replica_is_left_for_the_new_one(start_redis, start_pair, start_game):
    """As behind a DNS name or a load balancer, where nothing closes the connections to the old primary."""
    old = start_redis("--repl-diskless-sync-delay", 0)
    new = start_redis("--replicaof", "127.0.0.1", old.port, "--repl-diskless-sync-delay", 0)
    async with Relay(old.port) as relay:
        game = await start_game(*await start_pair(relay.url))
        await eventually(lambda: new.call("ROLE")[3] == b"connected")
        relay.port = new.port
        old.call("FAILOVER")  # waits for the replica to have everything
        await eventually(lambda: new.call("ROLE")[0] == b"master")
        assert reseeds(await game.check()) >= 1
        await eventually(game.is_ready)
