"""A PostgreSQL that dies, hangs, refuses writes, loses replies or fails over, while the table plays on."""

import asyncio
import signal

import pytest

from tests.faults.game import reseeds
from tests.faults.relay import Relay
from tests.faults.test_open_intents import OpenIntent
from tests.harness.processes import eventually

SESSIONS = "FROM pg_stat_activity WHERE application_name LIKE 'rollbridge %'"


@pytest.fixture
async def services(redis_server, postgres_server, start_pair):
    return await start_pair(redis_server.url, postgres_server.url)


@pytest.fixture
async def game(services, start_game):
    yield await start_game(*services)
    assert "Traceback" not in services[0].output + services[1].output


async def test_killing_postgres(postgres_server, game):
    await asyncio.to_thread(postgres_server.kill)
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    await asyncio.to_thread(postgres_server.start)
    assert reseeds(await game.check()) == 1
    assert await game.readiness() == [200, 200]
    assert game.sockets_stayed_open


async def test_a_crash_loses_no_roll_even_if_commits_are_set_not_to_wait(start_postgres, start_service, start_game):
    server = start_postgres("synchronous_commit=off", "wal_writer_delay=10s")
    game = await start_game(start_service("--postgres", server.url))
    await asyncio.to_thread(server.kill)
    await asyncio.to_thread(server.start)
    await game.check()


async def test_a_postgres_that_hangs(postgres_server, game):
    postgres_server.signal_all(signal.SIGSTOP)
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    postgres_server.signal_all(signal.SIGCONT)
    assert reseeds(await game.check()) == 0
    assert game.sockets_stayed_open


async def test_sessions_that_are_ended_in_full_play(postgres_server, game):
    for _ in range(3):
        assert "t" in await asyncio.to_thread(postgres_server.call, f"SELECT pg_terminate_backend(pid) {SESSIONS}")
        await game.goes_on()
    assert reseeds(await game.check()) == 0
    assert game.sockets_stayed_open


async def test_a_postgres_that_takes_no_writes_can_still_be_read(postgres_server, game):
    """This is what a managed PostgreSQL does when its disk is nearly full."""
    postgres_server.call("ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
    await game.is_refused()
    assert await game.readiness() == [503, 503]
    await game.gm.verified()
    postgres_server.call("ALTER SYSTEM RESET default_transaction_read_only", "SELECT pg_reload_conf()")
    await eventually(game.is_ready)
    await game.check()


async def test_losing_the_reply_after_the_commit(redis_server, postgres_server, start_pair, start_game):
    async with Relay(postgres_server.port) as relay:
        url = postgres_server.url.replace(f":{postgres_server.port}/", f":{relay.own_port}/")
        game = await start_game(*await start_pair(redis_server.url, url))
        for lost in range(1, 4):
            relay.lose = lambda sent, data, lost=lost: (
                "cut" if b'"kind":"roll"' in sent and b"SELECT 0" in data and relay.lost < lost else None
            )
            await game.until(lambda lost=lost: relay.lost == lost)
            await game.goes_on()
        await game.check()
        assert game.refusals["store_unavailable"] >= 1
        assert game.sockets_stayed_open


async def test_killing_a_service_that_has_no_redis(postgres_url, start_service, start_game):
    service = start_service("--postgres", postgres_url)
    game = await start_game(service)
    for _ in range(2):
        service.kill()
        await asyncio.to_thread(service.start)
        await game.goes_on()
    assert reseeds(await game.check()) == 0


async def test_an_open_intent_gets_its_roll_before_the_reseed(postgres_server, services, session):
    table = await OpenIntent.start(session, *services)
    await asyncio.to_thread(postgres_server.kill)
    await asyncio.to_thread(postgres_server.start)
    await table.slow.next_record("reseed")
    await table.check(table.mara, answered=[True, False], kinds=("intent", "roll", "reseed"))


@pytest.fixture
def replicated(postgres_server, start_postgres):
    """A primary, its synchronous standby, and a URL that names the standby first."""
    primary, standby = postgres_server, start_postgres(standby_of=postgres_server)
    primary.call("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()")
    return primary, standby, primary.url.replace("@", f"@127.0.0.1:{standby.port},")


def is_synchronous(primary):
    return primary.call("SELECT sync_state FROM pg_stat_replication") == "sync"


@pytest.mark.parametrize("fate", ["is killed", "hangs"])
async def test_a_failover_to_a_synchronous_standby_loses_no_roll(
    replicated, redis_server, start_pair, start_game, fate
):
    primary, standby, url = replicated
    await eventually(lambda: is_synchronous(primary))
    game = await start_game(*await start_pair(redis_server.url, url))
    if fate == "hangs":  # as when its machine vanishes, and no connection is closed
        primary.signal_all(signal.SIGSTOP)
    else:
        await asyncio.to_thread(primary.kill)
    await game.is_refused()
    assert await asyncio.to_thread(standby.call, "SELECT pg_promote()") == "t"
    assert reseeds(await game.check()) == 1
    await eventually(game.is_ready)
    assert game.sockets_stayed_open


async def test_no_roll_is_shown_while_the_synchronous_standby_is_away(replicated, redis_server, start_pair, start_game):
    primary, standby, url = replicated
    await eventually(lambda: is_synchronous(primary))
    services = await start_pair(redis_server.url, url)
    game = await start_game(*services)
    await asyncio.to_thread(standby.kill)
    for _ in range(3):
        await game.is_refused()

    async def is_explained():
        replies = [await api.call("GET", "/readyz") for api in game.apis]
        assert {reply.status for reply in replies} == {503}
        return "synchronous standby" in services[0].output + services[1].output

    await eventually(is_explained)
    assert int(primary.call(f"SELECT count(*) {SESSIONS} AND wait_event = 'SyncRep'")) <= len(services)
    # The primary has commits that the standby lacks. If anyone had been shown one, it would now be lost.
    await asyncio.to_thread(primary.kill)
    await asyncio.to_thread(standby.start)
    await asyncio.to_thread(standby.call, "SELECT pg_promote()")
    await game.check()
    assert game.sockets_stayed_open
