"""Service processes that share a store, die, and are stopped."""

import asyncio
import os
import re
import signal
import socket
import subprocess

import aiohttp
import psutil
import pytest

from rollbridge.ledger.verifier import verify
from tests.harness.api import Api
from tests.harness.processes import eventually


async def test_the_roller_on_one_process_and_the_watchers_on_the_other(redis_server, pair, session):
    one, other = (Api(session, service.url) for service in pair)
    gm = await one.table()
    player, spectator = await gm.seat(), await gm.seat("Stream", "spectator")
    roller, watchers = await player.join(), [await seat.through(other).join() for seat in (gm, spectator)]
    commit = roller.joined["commit"]
    for number, command in enumerate(["/r", "/gr"] * 5):
        formula = f"{command} 2d20kh1 + 5 [Stealth]"
        await roller.send("roll", table=gm.table, formula=formula, commit=commit, nonce=f"{number:032}")
        commit = (await roller.until("rolled"))["record"]["next"]
    for watcher, seat in zip(watchers, (gm, spectator), strict=True):
        await watcher.up_to(13)
        assert watcher.entries == [
            {"type": "entry", "table": gm.table, **entry} for entry in await seat.entries(after=3)
        ]
    log = (await gm.through(other).call("GET", "/log")).body
    assert verify(log).sound
    assert not verify(log.replace(b"+ 5", b"+ 9", 1)).sound

    await gm.call("DELETE", f"/seats/{spectator.id}")
    assert (await spectator.through(other).call("GET")).status == 401
    assert (await watchers[1].until("left"))["reason"] == "removed"
    await one.host("DELETE", f"/{gm.table}")
    assert (await watchers[0].until("left"))["reason"] == "deleted"
    marker = f"rollbridge:{{{gm.table}}}:deleted".encode()
    if "--postgres" in pair[0].command:
        assert redis_server.call("KEYS", "*") == []
    else:
        assert set(redis_server.call("KEYS", "*")) == {b"rollbridge:settings", marker}
        assert redis_server.call("TTL", marker) > 0
    await eventually(lambda: not redis_server.call("PUBSUB", "CHANNELS"))


async def test_killing_a_service_process(pair, start_game):
    game = await start_game(*pair)
    for service in pair:
        service.kill()
        await game.goes_on()
        await asyncio.to_thread(service.start)
    await game.check()
    assert all(watcher.closes for watcher in game.watchers)


async def test_killing_the_embedded_service(service, start_game):
    game = await start_game(service)
    for _ in range(2):
        service.kill()
        await asyncio.to_thread(service.start)
        await game.goes_on()
    assert [record["kind"] for record in await game.check()].count("reseed") == 2


async def test_sigterm_finishes_the_rolls_in_flight_and_closes_with_1001(redis_server, start_pair, start_game):
    staying, leaving = await start_pair(redis_server.url)
    game = await start_game(staying, leaving)
    quiet = await game.apis[1].table()
    roller = await quiet.join()
    redis_server.call("CLIENT", "PAUSE", 60_000, "WRITE")  # holds the rolls in flight
    for number in range(10):
        await roller.send("roll", table=quiet.table, formula="1d6", id=str(number))
    await roller.settled()
    leaving.process.terminate()
    await eventually(lambda: refuses_connections(leaving))
    redis_server.call("CLIENT", "UNPAUSE")
    assert [(await roller.until("rolled"))["id"] for _ in range(10)] == list("0123456789")
    assert await roller.until("closed") == {"type": "closed", "code": 1001}
    assert await asyncio.to_thread(leaving.process.wait) == 0
    await asyncio.to_thread(leaving.start)
    await game.check()
    assert game.watchers[1].closes == [1001]


def refuses_connections(service):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", service.port)) != 0


def workers_of(service):
    listed = subprocess.run(
        ["pgrep", "-P", str(service.process.pid), "-f", "spawn_main"], capture_output=True, check=False
    )
    return set(map(int, listed.stdout.split()))


def metric(service, name):
    return float(re.search(rf"^rollbridge_{name} (\S+)", service.request("GET", "/metrics")[1].decode(), re.M)[1])


async def test_workers_share_the_port_and_the_metrics_and_are_replaced(redis_server, start_service, start_game):
    service = start_service("--redis", redis_server.url, "--workers", 2)
    game = await start_game(service)
    await game.rest()
    first, second = workers_of(service)
    held = []
    fresh = Api(aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)), service.url)
    for stopped in first, second:  # the other must take the connection, so that each has a socket and a roll
        os.kill(stopped, signal.SIGSTOP)
        try:
            held.append(await game.gm.through(fresh).join())
            await held[-1].send("roll", table=game.gm.table, formula="1d6")
            game.acknowledged.append((await held[-1].until("rolled"))["record"])
        finally:
            os.kill(stopped, signal.SIGCONT)
    for _ in range(5):
        assert metric(service, "rolls_total") == metric(service, "roll_seconds_count") == len(game.acknowledged)
        assert metric(service, "sockets") == 3
    assert game.gm.table.encode() not in service.request("GET", "/metrics")[1]

    game.resume()
    os.kill(first, signal.SIGKILL)
    await eventually(lambda: len(workers_of(service) - {first}) == 2)
    await game.check()
    await eventually(lambda: metric(service, "sockets") == 2)
    service.process.terminate()
    assert await held[0].until("closed") == {"type": "closed", "code": 1001}
    assert await asyncio.to_thread(service.process.wait) == 0
    await fresh.session.close()


async def test_the_process_that_works_out_odds_does_not_hold_the_port(redis_server, start_service):
    service = start_service("--redis", redis_server.url, "--workers", 2)
    assert service.request("POST", "/v1/odds", body={"system": "roll20", "formula": "2d6"})[0] == 200
    (odds,) = (child for pid in workers_of(service) for child in psutil.Process(pid).children())
    assert (odds.net_connections("inet"), odds.num_fds()) == ([], 3)


@pytest.mark.parametrize("end", ["kill", "stop"])
async def test_workers_do_not_outlive_their_parent(redis_server, start_service, end):
    service = start_service("--redis", redis_server.url, "--workers", 2)
    getattr(service, end)()
    await eventually(lambda: refuses_connections(service))
    assert "Traceback" not in service.output
