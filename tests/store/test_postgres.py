"""What the PostgreSQL store does at its start, what it says when it cannot be used, and what is particular to it."""

import asyncio
import re
import shutil

import pytest
import trustme

from rollbridge.store import PostgresLocation, Snapshot, StoreError, open_store
from rollbridge.store.base import FORMAT
from rollbridge.store.postgres.schema import VERSION
from tests.cli.running import run, run_json
from tests.faults.game import Game
from tests.faults.relay import Relay
from tests.harness.pgbouncer import PgBouncer
from tests.harness.postgres import PASSWORD, as_server_user, deployed_settings, server_folder
from tests.harness.processes import eventually, free_port
from tests.store.test_store import TABLE, change, head


@pytest.fixture
async def opened():
    """Opens a store, and closes it after the test."""
    stores = []

    async def open_one(location, **options):
        stores.append(store := await open_store(location, **options))
        return store

    yield open_one
    for store in stores:
        await store.close()


@pytest.fixture
def server(_session_postgres, postgres_url):
    return _session_postgres


async def refusal(location, **options):
    with pytest.raises(StoreError) as caught:
        await open_store(location, **options)
    assert "hunter2" not in str(caught.value) and PASSWORD not in str(caught.value)
    return str(caught.value)


async def test_many_processes_may_make_the_schema_at_once(server, opened):
    stores = await asyncio.gather(*(opened(server.url, exclusive=False) for _ in range(8)))
    assert server.call("SELECT version FROM rollbridge.schema_version") == str(VERSION)
    assert {await store.setting("format") for store in stores} == {str(FORMAT)}


async def test_processes_that_write_many_tables_in_any_order_lose_nothing_and_never_deadlock(server, opened):
    stores, tables = [await opened(server.url, exclusive=False) for _ in range(3)], [f"{n:032}" for n in range(40)]
    for seq in range(10):
        batches = [[change(seq, {"who": b"%d" % n}, table=t) for t in tables[:: (-1) ** n]] for n in range(3)]
        results = await asyncio.gather(*(one.append_batch(batch) for one, batch in zip(stores, batches, strict=True)))
        won = [
            (append.table, append.facts)
            for batch, its_results in zip(batches, results, strict=True)
            for append, result in zip(batch, its_results, strict=True)
            if result is None
        ]
        assert sorted(won, key=str) == [(table, (await stores[0].read(table, ["who"])).facts) for table in tables]


async def test_of_processes_that_expect_one_value_and_add_no_row_one_wins(server, opened):
    stores = [await opened(server.url, exclusive=False) for _ in range(4)]
    await stores[0].append(change(0, {"turn": b"0"}))
    for turn in range(30):
        step = change(0, {"turn": b"%d" % (turn + 1)}, rows=0, expected={"turn": b"%d" % turn})
        assert (await asyncio.gather(*(store.append(step) for store in stores))).count(None) == 1


async def test_a_batch_with_conflicts_is_one_round_trip(server, opened):
    async with Relay(server.port) as relay:
        store = await opened(server.url.replace(f":{server.port}/", f":{relay.own_port}/"), exclusive=False)
        await store.append_batch([change(0, {"a": b"1", "b": b"2"}, table=table) for table in "ab"])
        replies = []
        relay.lose = lambda sent, data: replies.append(data)
        batch = [change(0, table="b", reads=["b", "c"]), change(0, table="c"), change(5, table="a", reads=["a"])]
        assert await store.append_batch(batch) == [
            Snapshot(head(0), {"b": b"2", "c": None}),
            None,
            Snapshot(head(0), {"a": b"1"}),
        ]
        assert len(replies) == 1


async def test_a_crowd_of_reads_shares_round_trips_and_each_gets_its_own_facts(server, opened):
    async with Relay(server.port) as relay:
        store = await opened(server.url.replace(f":{server.port}/", f":{relay.own_port}/"), exclusive=False)
        await store.append_batch([change(n, {"a": b"%d" % n}, table=str(n), rows=n + 1) for n in range(0, 10, 2)])
        asked = [(str(n % 10), ["b", "a"][: n % 3]) for n in range(3_000)]
        singly = {(table, len(keys)): await store.read(table, keys) for table, keys in asked[:30]}
        replies = []
        relay.lose = lambda sent, data: replies.append(data)
        together = await asyncio.gather(*(store.read(*one) for one in asked))
    assert together == [singly[table, len(keys)] for table, keys in asked]
    assert (singly["4", 2], singly["5", 1]) == (Snapshot(head(4), {"b": None, "a": b"4"}), Snapshot(None, {"b": None}))
    assert len(replies) < 100


async def test_upkeep_and_a_new_process_make_no_table_stale(server, opened):
    store = await opened(server.url, exclusive=False)
    await store.append(change(0))
    server.call("VACUUM FREEZE ANALYZE", "REINDEX SCHEMA rollbridge", "CHECKPOINT")
    assert await (await opened(server.url)).heads([TABLE]) == [head(0)]


def count_rows(server):
    return server.call(*(f"SELECT count(*) FROM rollbridge.{name}" for name in ("log", "facts", "erasures"))).split()


async def test_an_erasure_that_was_cut_short_is_finished_at_the_next_start(server, opened):
    store = await opened(server.url, exclusive=False)
    await store.append(change(1_200, {f"fact {n}": b"1" for n in range(1_200)}, rows=1_201))
    await store.append(change(0, {"a": b"1"}, table="other"))
    server.call(f"SELECT rollbridge.delete_table('{TABLE}', '')", "SELECT rollbridge.erase_some()")
    assert (await store.tables("", 9), count_rows(server)) == (["other"], ["702", "1201", "1"])
    await opened(server.url)
    await eventually(lambda: count_rows(server) == ["1", "1", "0"])


async def test_a_table_that_was_lost_is_not_called_deleted(server, opened):
    store = await opened(server.url)
    await store.append(change(0))
    server.call("DELETE FROM rollbridge.tables")
    assert not await store.was_deleted(TABLE)


async def test_a_service_without_redis_shares_the_database_only_with_commands(server, redis_server, opened):
    with_redis = PostgresLocation(server.url, redis_server.url)
    alone = await opened(server.url)
    await opened(server.url, exclusive=False)
    for message in await asyncio.gather(refusal(server.url), refusal(with_redis)):
        assert "Another Rollbridge is using" in message
    await alone.close()
    assert [(await opened(with_redis)).shared for _ in range(2)] == [True, True]
    assert "Another Rollbridge is using" in await refusal(server.url)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("UPDATE rollbridge.schema_version SET version = version + 1", f"version {VERSION + 1} of.*Upgrade Rollbridge"),
        (f"UPDATE rollbridge.settings SET value = '{FORMAT + 1}'", f"format {FORMAT + 1}.*Upgrade Rollbridge"),
        ("DROP TABLE rollbridge.schema_version", "another program's"),
    ],
)
async def test_a_schema_that_is_newer_or_not_ours_is_refused(server, sql, words):
    await (await open_store(server.url)).close()
    server.call(sql)
    assert re.search(words, await refusal(server.url))


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postgresql://dice:hunter2@127.0.0.1:{port}/dice", "password authentication failed.*Put the right user"),
        ("postgresql://dice@127.0.0.1:{port}/dice?password=hunter2", "Put the right user and password"),
        ("postgresql://dice@127.0.0.1:{port}/dice", "user and password"),
        ("postgresql://nobody:hunter2@127.0.0.1:{port}/dice", "Put the right user"),
        ("postgresql://dice:{password}@127.0.0.1:{port}/dyce", '"dyce" does not exist.*CREATE DATABASE'),
        ("postgresql://dice:{password}@127.0.0.1:{port}/dice?colour=red", '"colour".*Take that option out'),
        ("postgresql://dice:hunter2@127.0.0.1:{port}/dice?sslmode=always", "sslmode.*Correct the URL"),
        ("postgresql://dice:hunter2@127.0.0.1:{port}/dice?sslmode=require", "Cannot reach.*SSL"),
        ("postgresql://dice:hunter2@127.0.0.1:{closed}/dice", "Cannot reach PostgreSQL.*Start it"),
        ("postgresql://dice:hunter2@127.0.0.1:{closed},127.0.0.1:{port}/dice", "Put the right user"),
        ("postgresql://dice:hunter2@127.0.0.1:port/dice", "not a PostgreSQL URL"),
        ("postgresql://dice:12/hunter2@127.0.0.1:{port}/dice", "percent-encode"),
        ("postgresql://dice:hunter2#1@127.0.0.1:{port}/dice", "percent-encode"),
        ("postgresql://dice:hunter2?1@127.0.0.1:{port}/dice", "percent-encode"),
        ("postgresql://dice:12?hunter2=@127.0.0.1:{port}/dice", "percent-encode"),
    ],
)
async def test_a_bad_url_gets_advice_without_its_password(server, url, words):
    assert re.search(words, await refusal(url.format(port=server.port, closed=free_port(), password=PASSWORD)))


async def test_a_standby_is_refused(postgres_server, start_postgres):
    assert "it is a standby" in await refusal(start_postgres(standby_of=postgres_server).url)


async def test_each_missing_right_is_named_with_a_grant_that_ends_it(postgres_server, opened):
    server = postgres_server
    server.call("CREATE ROLE \"A guest\" LOGIN PASSWORD 'p@ss/word'")
    url = server.url_of("dice", "A%20guest", "p@ss%2Fword")

    async def grant_what_is_asked(words):
        message = await refusal(url)
        assert words in message
        server.call(re.search(r'run "(.*)"\.$', message)[1])
        await (await open_store(url)).close()

    await grant_what_is_asked("set up the schema")
    server.call("DROP SCHEMA rollbridge CASCADE")
    await (await open_store(server.url)).close()
    await grant_what_is_asked("read the schema")
    server.call('REVOKE INSERT ON rollbridge.log FROM "A guest"')
    await grant_what_is_asked("no INSERT right on rollbridge.log")
    store = await opened(url)
    assert await store.append(change(0)) is None
    assert await store.delete(TABLE)


async def test_a_backup_needs_only_the_right_to_read(postgres_server, start_service, tmp_path):
    start_service("--postgres", postgres_server.url).create_table()
    grants = "GRANT USAGE ON SCHEMA rollbridge TO reader", "GRANT SELECT ON ALL TABLES IN SCHEMA rollbridge TO reader"
    postgres_server.call("CREATE ROLE reader LOGIN PASSWORD 'secret'", *grants)
    store = "--postgres", postgres_server.url_of("dice", "reader", "secret")
    assert (await asyncio.to_thread(run_json, "backup", tmp_path / "backup", *store))["copied"] == 1
    assert "permission denied" in (await asyncio.to_thread(run, "reseed", *store, status=1)).stderr


async def test_a_local_socket(start_postgres, opened):
    server = start_postgres(f"unix_socket_directories={(folder := server_folder())}")
    store = await opened(f"postgresql:///dice?host={folder}&port={server.port}&user=dice&password={PASSWORD}")
    assert await store.append(change(0)) is None
    assert store.where == "postgresql:///dice"


@pytest.mark.parametrize(
    ("settings", "warned"),
    [
        (deployed_settings(), []),
        (["synchronous_commit=local"], []),
        (["fsync=off", "full_page_writes=off"], ['Set "fsync = on"', 'Set "full_page_writes = on"']),
        (["autovacuum=off", "synchronous_commit=off"], ['"autovacuum = on"', 'Set "synchronous_commit = on"']),
        (["synchronous_commit=local", "synchronous_standby_names=*"], ["a failover can lose"]),
        (["default_transaction_isolation=serializable"], ["= read committed"]),
    ],
)
async def test_a_postgres_that_could_lose_data_is_warned_of(start_postgres, opened, settings, warned):
    warnings = await (await opened(start_postgres(*settings).url)).warnings()
    assert all(words in warning for words, warning in zip(warned, warnings, strict=True))


async def test_tls_and_a_database_in_another_encoding(start_postgres, opened, tmp_path):
    authority, pem = trustme.CA(), server_folder() / "server.pem"
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    pem.chmod(0o600)
    if user := as_server_user():
        shutil.chown(pem, user["user"])
    server = start_postgres("ssl=on", f"ssl_cert_file={pem}", f"ssl_key_file={pem}")
    server.call("CREATE DATABASE old OWNER dice TEMPLATE template0 ENCODING 'LATIN1'")
    url = f"{server.url_of('old')}?sslmode=verify-full&sslrootcert="
    store = await opened(f"{url}{ca}")
    await store.append(change(0, {"sheet:🎲": "🎲".encode()}))
    assert (await store.read(TABLE, ["sheet:🎲"])).facts == {"sheet:🎲": "🎲".encode()}
    trustme.CA().cert_pem.write_to_path(ca)
    assert "certificate verify failed" in await refusal(f"{url}{ca}")


@pytest.mark.parametrize(("mode", "option"), [("session", ""), ("transaction", "?pgbouncer=true")])
async def test_a_game_through_pgbouncer(
    postgres_server, redis_server, start_child, start_service, session, mode, option
):
    url = start_child(PgBouncer(postgres_server, mode)).url + option
    game = Game(session, [start_service("--postgres", url, "--redis", redis_server.url) for _ in range(2)])
    try:
        await (await game.start()).check()
    finally:
        await game.close()
    assert game.refusals["store_unavailable"] == 0
