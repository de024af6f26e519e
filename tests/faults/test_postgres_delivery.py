"""The Redis beside a PostgreSQL only carries new rows. Whatever happens to it, no roll is refused or lost."""

import asyncio
import signal

import pytest

from rollbridge.store import PostgresLocation, StoreError, open_store
from tests.faults.game import reseeds
from tests.faults.test_topologies import Cluster
from tests.harness.api import Api
from tests.harness.processes import eventually
from tests.harness.witness import Witness
from tests.store.test_redis_rights import add_user
from tests.store.test_store import TABLE, change

AWAY, BACK = "Rolls go on", "Redis carries the rolls again"


@pytest.fixture
async def services(redis_server, postgres_url, start_pair):
    return await start_pair(redis_server.url, postgres_url)


@pytest.fixture
async def game(services, start_game):
    game = await start_game(*services)
    yield game
    assert (game.refusals["store_unavailable"], game.sockets_stayed_open) == (0, True)
    assert "Traceback" not in services[0].output + services[1].output


def all_say(services, words):
    return all(words in service.output for service in services)


async def test_redis_holds_nothing_and_flushing_it_loses_nothing(redis_server, game):
    await game.goes_on()
    assert redis_server.call("INFO", "keyspace") == {}
    redis_server.call("FLUSHALL")
    assert reseeds(await game.check()) == 0


@pytest.mark.parametrize("fate", ["is killed", "hangs"])
async def test_rolls_go_on_while_redis_is_away(redis_server, services, game, fate):
    redis_server.process.send_signal(signal.SIGSTOP if fate == "hangs" else signal.SIGKILL)
    await eventually(lambda: all_say(services, AWAY))
    assert await game.readiness() == [200, 200]
    await game.check()
    if fate == "hangs":
        redis_server.process.send_signal(signal.SIGCONT)
    else:
        await asyncio.to_thread(redis_server.start)
    game.resume()
    await eventually(lambda: all_say(services, BACK))
    assert reseeds(await game.check()) == 0


async def test_losing_the_subscriptions_in_full_play(redis_server, game):
    for _ in range(3):
        await eventually(lambda: redis_server.call("CLIENT", "KILL", "TYPE", "pubsub"))
        await game.goes_on()
    await game.check()


async def test_services_start_without_redis_and_a_witness_on_the_other_is_in_time(
    redis_server, postgres_url, start_pair, session
):
    redis_server.kill()
    services = await start_pair(redis_server.url, postgres_url)
    await eventually(lambda: all_say(services, AWAY))
    gm = await Api(session, services[0].url).table()
    witness = await Witness.ready((await gm.seat()).through(Api(session, services[1].url)))
    rolled, _ = await asyncio.gather(gm.roll(witnessed=True), witness.answer())
    assert [bool(secret) for secret in rolled["record"]["secrets"]] == [True]
    await asyncio.to_thread(redis_server.start)
    await eventually(lambda: redis_server.call("PUBSUB", "CHANNELS"))


class Heard:
    def __init__(self):
        self.rows, self.gaps = [], 0

    def appended(self, table, rows):
        self.rows += rows

    def on_possible_gap(self, table):
        self.gaps += 1


@pytest.fixture
async def listening():
    """Opens a store that listens to the table."""
    stores = []

    async def start(postgres_url, redis_url):
        stores.append(store := await open_store(PostgresLocation(postgres_url, redis_url)))
        store.listen(TABLE, heard := Heard())
        await eventually(lambda: heard.gaps)
        return store, heard

    yield start
    for store in stores:
        await store.close()


async def test_rows_reach_only_the_other_processes_of_the_same_database(redis_server, postgres_server, listening):
    urls = postgres_server.url, postgres_server.url, postgres_server.new_database()
    (writer, own), (other, heard), (copy, at_copy) = [await listening(url, redis_server.url) for url in urls]
    await copy.append(change(0, rows=1))
    await writer.append(change(1, rows=2))
    assert await writer.append(change(1)), "it should have conflicted"
    await other.append(change(2))
    await eventually(lambda: own.rows and heard.rows)
    assert (heard.rows, own.rows, at_copy.rows) == (change(1, rows=2).rows, change(2).rows, [])


async def test_rows_cross_a_cluster(start_redis, postgres_url, listening):
    cluster = Cluster(start_redis)
    await cluster.agreed()
    (writer, _), (_, heard) = [await listening(postgres_url, url) for url in (cluster.url, cluster.nodes[2].url)]
    await writer.append(change(0))
    assert await eventually(lambda: heard.rows) == change(0).rows


async def test_the_documented_rights_are_enough_and_their_lack_is_named(redis_server, postgres_url, listening):
    store, _ = await listening(postgres_url, add_user(redis_server))
    assert (await store.warnings(), redis_server.call("ACL", "LOG")) == ([], [])
    store, _ = await listening(postgres_url, add_user(redis_server, "resetchannels"))
    assert "ACL SETUSER" in (await store.warnings())[0]


async def test_a_wrong_redis_password_or_url_stops_the_start(start_redis, postgres_url):
    secured = start_redis("--requirepass", "right").url
    for url, words in (secured.replace("//", "//:hunter2@"), "another password"), ("localhost", "not a Redis URL"):
        with pytest.raises(StoreError, match=words):
            await open_store(PostgresLocation(postgres_url, url))


async def test_tables_that_were_left_in_redis_are_pointed_out(redis_server, postgres_url, listening):
    left = await open_store(redis_server.url)
    await left.append(change(0))
    await left.close()
    store, _ = await listening(postgres_url, redis_server.url)
    assert "migrate --to postgres" in (await store.warnings())[0]
    await store.append(change(0))
    assert await store.warnings() == []
