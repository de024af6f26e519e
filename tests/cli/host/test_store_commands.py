"""reseed, backup, restore and migrate, beside real services on every store."""

import asyncio
import json
import os
import re
import secrets
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager
from functools import partial

import pytest

from rollbridge.cli.host.copy_progress import TableCopier
from rollbridge.ledger.signing import TableKey
from rollbridge.ledger.verifier import verify
from tests.cli.running import run, run_json, started
from tests.faults.test_topologies import Cluster
from tests.harness.processes import wait_for
from tests.harness.service import Service
from tests.harness.stores import StorePlace

KINDS = "embedded", "redis", "postgres"


@pytest.fixture
def place(start_redis, tmp_path_factory, request):
    """Makes a service that is not started yet, on an empty store. `.store` names that store to a command."""
    made = []

    def make(kind, **more):
        redis = start_redis() if kind == "redis" else None
        postgres = request.getfixturevalue("_session_postgres").new_database() if kind == "postgres" else None
        flags = StorePlace(redis and redis.url, postgres).flags
        service = Service(tmp_path_factory.mktemp("service"), *flags, **more)
        service.redis, service.urls, service.store = redis, flags, ("--data-dir", str(service.data_dir), *flags)
        made.append(service)
        return service

    yield make
    for service in made:
        service.kill()


def fair(service, seat, formula="1d20", **fields):
    commit = service.call(seat, "GET", "")["you"]["commit"]
    return {"formula": formula, "commit": commit, "nonce": secrets.token_hex(16), **fields}


def entries(service, seat):
    found = []
    while more := service.call(seat, "GET", f"/records?after={len(found) - 1}")["entries"]:
        found += more
    return found


def kinds(service, seat):
    return [entry["record"]["kind"] for entry in entries(service, seat)]


def assert_rolls_on(service, seat):
    service.call(seat, "POST", "/rolls", fair(service, seat))
    report = verify(service.call(seat, "GET", "/log"), table=seat["table"])
    assert report.sound, report.problem


@contextmanager
def rolling(service, *seats):
    """Keeps the seats rolling, in the open and in secret. Gives each request with its seat and its answer."""
    done, stop, faults = [], threading.Event(), []

    def roll():
        try:
            while not stop.is_set():
                for seat in seats:
                    request = fair(service, seat, visibility="gm" if len(done) % 3 else "public")
                    done.append((seat, request, service.call(seat, "POST", "/rolls", request)))
        except Exception as fault:
            faults.append(fault)

    thread = threading.Thread(target=roll)
    thread.start()
    try:
        wait_for(lambda: len(done) > 10 or faults)
        yield done
    finally:
        stop.set()
        thread.join()
    assert faults == []


@pytest.mark.parametrize(("origin", "goal"), [("embedded", "redis"), ("redis", "postgres"), ("postgres", "embedded")])
def test_a_backup_made_while_seats_roll_restores_beside_a_service_where_others_roll(place, origin, goal, tmp_path):
    old, new, file = place(origin).start(), place(goal).start(), tmp_path / "kept" / "Friday's #1?.backup"
    file.parent.mkdir()
    gm = old.create_table()
    with rolling(old, gm, old.add_seat(gm)) as done:
        before = len(done)
        assert run_json("backup", file, *old.store)["copied"] == 1
    assert (list(file.parent.iterdir()), file.stat().st_mode & 0o777) == ([file], 0o600)

    file.chmod(0o400)
    file.parent.chmod(0o500)
    contents, touched = file.read_bytes(), file.parent.stat().st_mtime_ns
    with rolling(new, new.create_table()):
        assert run_json("restore", file, *new.store)["copied"] == 1
    assert (file.read_bytes(), file.parent.stat().st_mtime_ns) == (contents, touched)

    *restored, reseed = entries(new, gm)
    assert restored == entries(old, gm)[: len(restored)]
    assert reseed["record"]["kind"] == "reseed"
    assert len(restored) >= 3 + before
    for seat, request, answer in done:
        status, again = new.request("POST", f"/v1/tables/{gm['table']}/rolls", seat["token"], request)
        if answer["record"]["seq"] < len(restored):
            assert (status, again) == (200, answer)
        else:
            assert again["error"]["code"] == "commit_spent"
    assert_rolls_on(new, gm)


@pytest.mark.parametrize("kind", KINDS)
def test_a_running_table_is_overwritten_only_if_asked_and_then_reseeds(place, kind, tmp_path):
    service, early, late = place(kind).start(), tmp_path / "early", tmp_path / "late"
    gm, bystander = service.create_table(), service.create_table("Monday")
    run("backup", early, *service.store)
    assert run_json("restore", early, *service.store)["present"] == 2
    request = fair(service, gm)
    for seat, body in (gm, request), (bystander, {"formula": "1d4"}):
        service.call(seat, "POST", "/rolls", body)
    run("backup", late, *service.store)
    assert "2 tables with later records" in run("restore", early, *service.store).stderr
    assert kinds(service, gm) == ["table", "seat", "roll"]

    run("restore", early, "--replace", "--table", gm["table"], *service.store)
    _, refusal = service.request("POST", f"/v1/tables/{gm['table']}/rolls", gm["token"], request)
    assert refusal["error"]["code"] == "commit_spent"  # its seed is known by now
    assert (kinds(service, gm), kinds(service, bystander)) == (["table", "seat", "reseed"], ["table", "seat", "roll"])
    refused = run("restore", late, *service.store, status=1).stderr
    assert "different version of 1 table" in refused and gm["table"] in refused
    assert_rolls_on(service, gm)


def test_migrating_there_and_back_keeps_the_host_key_and_every_entry(place):
    embedded, shared, back = (place(kind, host_key=None) for kind in ("embedded", "redis", "embedded"))
    redis = "--redis", shared.redis.url
    embedded.start()
    embedded.host_key = back.host_key = shared.host_key = run_json("host-key", *embedded.store)["key"]
    gm = embedded.create_table()
    embedded.call(gm, "POST", "/rolls", fair(embedded, gm, visibility="blind"))
    first = entries(embedded, gm)
    assert "Stop it" in run("migrate", "--to", "redis", *embedded.store, *redis, status=1).stderr
    embedded.stop()
    assert run_json("migrate", "--to", "redis", *embedded.store, *redis)["copied"] == 1

    assert entries(shared.start(), gm)[:-1] == first
    assert_rolls_on(shared, gm)
    shared.create_table("Monday")
    assert run_json("migrate", "--to", "embedded", *back.store, *redis)["copied"] == 2
    assert entries(back.start(), gm)[:-1] == entries(shared, gm)
    assert_rolls_on(back, gm)
    back.create_table("Sunday")


@pytest.mark.parametrize("route", [("embedded", "postgres", "redis"), ("redis", "postgres", "embedded")])
def test_migrating_through_postgres_keeps_the_host_key_and_every_entry(place, route):
    first, middle, last = (place(kind, host_key=None) for kind in route)
    first.start()
    first.host_key = middle.host_key = last.host_key = run_json("host-key", *first.store)["key"]
    gm = first.create_table()
    for old, new, to in (first, middle, route[1]), (middle, last, route[2]):
        old.call(gm, "POST", "/rolls", fair(old, gm, visibility="blind"))
        before, folder = entries(old, gm), (new if to == "embedded" else old).data_dir
        command = "migrate", "--to", to, "--data-dir", folder, *old.urls, *new.urls
        if not old.redis:
            assert "Stop it" in run(*command, status=1).stderr
        old.stop()
        assert run_json(*command)["copied"] == (1 if old is first else 2)
        assert entries(new.start(), gm)[:-1] == before
        assert_rolls_on(new, gm)
        new.create_table("Monday")


def test_a_migration_asks_where_the_tables_are_if_the_urls_leave_it_open(kept, place):
    goal = place("postgres")
    command = "migrate", "--to", "postgres", "--data-dir", kept.data_dir, *goal.urls, *place("redis").urls
    assert "with --from" in run(*command, status=1).stderr
    assert run_json(*command, "--from", "embedded")["copied"] == 2
    assert "the same store" in run(*command, "--from", "postgres", status=2).stderr
    assert "--postgres URL" in run("migrate", "--to", "postgres", status=2).stderr
    assert "--postgres URL, or the Redis" in run("migrate", "--to", "embedded", status=2).stderr


def test_a_url_names_its_store_whichever_way_it_is_given(kept, place, monkeypatch):
    (_, postgres), (_, redis), (_, other) = (place(kind).urls for kind in ("postgres", "redis", "redis"))

    def restored_to(*flags):
        return run_json("restore", kept.backup, "--table", kept.short["table"], *flags)["to"]

    shown = re.sub("//.*@", "//", postgres)
    assert restored_to("--store", postgres, "--redis", redis) == restored_to("--postgres", postgres) == shown
    monkeypatch.setenv("ROLLBRIDGE_REDIS", other)
    assert (restored_to(), restored_to("--store", redis)) == (other, redis)
    monkeypatch.setenv("ROLLBRIDGE_STORE", redis)
    assert (restored_to(), restored_to("--redis", other)) == (redis, other)
    monkeypatch.setenv("ROLLBRIDGE_POSTGRES", postgres)
    assert restored_to() == shown
    assert "with --postgres" in run("reseed", "--redis", postgres, status=1).stderr
    assert "not a PostgreSQL URL" in run("reseed", "--postgres", redis, status=1).stderr


def test_a_migration_fails_if_rolls_stay_behind(place, monkeypatch):
    source, goal, copy = place("redis").start(), place("embedded"), TableCopier.run
    gm = source.create_table()

    async def copy_and_then_roll(*args, **options):
        await copy(*args, **options)
        assert_rolls_on(source, gm)

    command = "migrate", "--to", "embedded", *goal.store, "--redis", source.redis.url
    with monkeypatch.context() as patch:
        patch.setattr(TableCopier, "run", copy_and_then_roll)
        assert "went on writing to 1 table" in run(*command, status=1).stderr
    run(*command, "--replace")
    assert entries(goal.start(), gm)[:-1] == entries(source, gm)


@pytest.mark.parametrize("kind", KINDS)
def test_reseed_retires_one_tables_seeds_or_all(place, kind):
    service = place(kind).start()
    gm, other = service.create_table(), service.create_table("Monday")
    request = fair(service, gm)
    assert "1 table." in run("reseed", "--table", gm["table"].upper(), *service.store).stdout
    _, refusal = service.request("POST", f"/v1/tables/{gm['table']}/rolls", gm["token"], request)
    assert refusal["error"]["code"] == "commit_spent"
    assert run_json("reseed", *service.store) == {"tables": 2}
    assert (kinds(service, gm).count("reseed"), kinds(service, other).count("reseed")) == (2, 1)
    assert_rolls_on(service, gm)
    assert "has no table" in run("reseed", "--table", "0" * 32, *service.store, status=1).stderr
    assert "32 hex digits" in run("reseed", "--table", "Friday", *service.store, status=2).stderr


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """A stopped service with a short table and a long one, and its backup."""
    service = Service(tmp_path_factory.mktemp("kept"), host_key=None).start()
    try:
        service.host_key = run_json("host-key", "--data-dir", service.data_dir)["key"]
        service.short, service.long = service.create_table(), service.create_table("Monday")
        service.call(service.short, "POST", "/rolls", {"formula": "1d20", "visibility": "gm", "label": "the troll"})
        service.call(service.short, "POST", "/rolls", {"formula": "1d20", "label": "the hedge"})
        for _ in range(60):
            service.call(service.long, "POST", "/rolls", {"formula": "2000d6"})
    finally:
        service.stop()
    service.backup = service.data_dir.with_name("backup")
    run("backup", service.backup, "--data-dir", service.data_dir)
    return service


def test_a_restore_that_is_killed_leaves_no_half_table_and_a_rerun_finishes(kept, place):
    service, gm = place("redis").start(), kept.long
    with started("restore", str(kept.backup), *service.store) as process:
        wait_for(lambda: service.redis.call("KEYS", f"*{gm['table']}*") or process.poll() is not None)
    status, reply = service.request("GET", f"/v1/tables/{gm['table']}", gm["token"])
    assert status == 401 or reply["head"]["seq"] == 62
    run("restore", kept.backup, *service.store)
    assert service.call(gm, "GET", "")["head"]["seq"] == 62
    assert service.redis.call("KEYS", "*copy*") == []


def test_a_backup_that_is_killed_leaves_the_old_file_and_a_rerun_tidies_up(kept, tmp_path):
    file, command = tmp_path / "nightly", ("backup", str(tmp_path / "nightly"), "--data-dir", str(kept.data_dir))
    file.write_text("last night's")
    assert "add --replace" in run(*command, status=1).stderr
    with started(*command, "--replace") as process:
        wait_for(lambda: (tmp_path / "nightly.partial" / "unfinished").exists() or process.poll() is not None)
    assert file.read_bytes() == b"last night's" or run_json("restore", file)["copied"] == 2
    assert run_json(*command, "--replace")["copied"] == 2
    assert list(tmp_path.iterdir()) == [file]


def test_a_host_key_is_overwritten_only_if_asked(kept, tmp_path):
    store = "--data-dir", tmp_path
    run("restore", kept.backup, "--table", kept.short["table"], *store)
    own = run_json("host-key", "--reset", *store)
    assert "keeps its own host key" in run("restore", kept.backup, "--replace", *store).stderr
    assert run_json("host-key", *store) == own
    run("restore", kept.backup, "--replace-host-key", *store)
    shutil.copy(kept.data_dir / "host-link", tmp_path)
    assert run_json("host-key", *store)["key"] == kept.host_key


def test_a_terminal_shows_progress(kept, tmp_path):
    terminal = os.environ | {"TTY_COMPATIBLE": "1", "FORCE_COLOR": "1", "TERM": "xterm"}
    with started("backup", str(tmp_path / "b"), "--data-dir", str(kept.data_dir), env=terminal) as process:
        assert re.search("Backing up.*100%", process.communicate()[1])


def altered(source, file, sql, *values):
    shutil.copy(source, file)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(sql, values)
    return file


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        ("UPDATE log SET row = CAST(replace(row, 'hedge', 'ledge') AS BLOB) WHERE {}", "#3 has changed since"),
        ("UPDATE log SET row = CAST(replace(row, 'troll', 'trull') AS BLOB) WHERE {}", "hidden roll of record #2"),
        ("""UPDATE log SET row = CAST(replace(row, '"sig":"', '"sig":"00') AS BLOB) WHERE {}""", "#0 has changed"),
        ("UPDATE log SET row = x'00ff' WHERE {} AND seq = 1", "#1 cannot be read"),
        ("DELETE FROM log WHERE {} AND seq = 2", "#2 does not follow"),
        ("DELETE FROM log WHERE {} AND seq = 3", "#3 is missing"),
        ("UPDATE tables SET hash = 'x' WHERE {}", "not its head"),
        ("DELETE FROM facts WHERE {} AND key LIKE 'seat:%'", "is missing"),
        ("UPDATE facts SET value = x'7b' WHERE {} AND key LIKE 'request:%'", "cannot be read"),
        ("INSERT INTO facts SELECT no, 'novel', x'31' FROM tables WHERE {}", "newer release"),
    ],
)
def test_a_damaged_table_is_named_and_replaces_nothing(kept, tmp_path, sql, why):
    table = kept.short["table"]
    file = altered(kept.backup, tmp_path / "b", sql.format("no = (SELECT no FROM tables WHERE id = ?)"), table)
    run("restore", kept.backup, "--table", table)
    refusal = run("restore", file, "--table", table, "--replace", status=1).stderr
    assert f"{table}: " in refusal and why in refusal
    assert run_json("backup", tmp_path / "again")["copied"] == 1


def test_a_record_of_a_newer_release_is_not_called_damage(kept, tmp_path):
    of_table, table = "no = (SELECT no FROM tables WHERE id = ?)", kept.short["table"]
    with closing(sqlite3.connect(kept.backup)) as db:
        (about,) = db.execute(f"SELECT value FROM facts WHERE {of_table} AND key = 'table'", (table,)).fetchone()
        (row,) = db.execute(f"SELECT row FROM log WHERE {of_table} AND seq = 3", (table,)).fetchone()
    record = {name: value for name, value in json.loads(row)["record"].items() if name not in ("hash", "sig")}
    _, signed = TableKey(bytes.fromhex(json.loads(about)["secret"])).sign(record | {"kind": "omen"})
    sql, row = f"UPDATE log SET row = ? WHERE {of_table} AND seq = 3", b'{"record":%b,"text":""}' % signed
    file = altered(kept.backup, tmp_path / "b", sql, row, table)
    assert "#3 was made by a newer release" in run("restore", file, "--table", table, status=1).stderr


def test_a_damaged_store_is_backed_up_only_if_asked(kept, tmp_path):
    altered(kept.backup, tmp_path / "rollbridge.db", "DELETE FROM log WHERE seq = 30")
    command = "backup", tmp_path / "b", "--data-dir", tmp_path
    assert kept.long["table"] in run(*command, status=1).stderr
    assert list(tmp_path.glob("b*")) == []
    run(*command, "--skip-damaged", status=1)
    assert run_json("restore", tmp_path / "b")["copied"] == 1


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b'{"v":1,"kind":"table"}\n', "not a Rollbridge backup"),
        (lambda data: data[:68] + b"Else" + data[72:], "not a Rollbridge backup"),
        (lambda data: data[:63] + b"\x7f" + data[64:], "Upgrade Rollbridge"),
        (lambda data: data[: len(data) // 2], "damaged or cut short"),
        (lambda data: data[:8192] + bytes(4096) + data[12288:], "damaged or cut short"),
        (lambda data: data.replace(b"\n", b"\r\n"), "damaged or cut short"),
    ],
)
def test_a_file_that_is_no_whole_backup_is_refused_before_any_change(kept, tmp_path, change, why):
    (tmp_path / "b").write_bytes(change(kept.backup.read_bytes()))
    assert why in run("restore", tmp_path / "b", "--data-dir", tmp_path / "new", status=1).stderr
    assert not (tmp_path / "new").exists()


def test_a_services_own_database_is_neither_overwritten_nor_half_read(service, gm):
    database, store = service.data_dir / "rollbridge.db", ("--data-dir", service.data_dir)
    assert "own database" in run("restore", database, status=1).stderr
    assert "own database" in run("backup", database, "--replace", *store, status=1).stderr
    service.stop()
    assert "own database" in run("backup", database, "--replace", *store, status=1).stderr


def test_mistakes_in_a_command_say_what_to_do(kept, tmp_path):
    store = "--data-dir", kept.data_dir
    assert "There is no folder" in run("backup", tmp_path / "no" / "b", *store, status=1).stderr
    assert "standard output" in run("backup", "-", *store, status=2).stderr
    assert "holds no tables" in run("backup", tmp_path / "b", status=1).stderr
    assert "--store URL" in run("migrate", "--to", "redis", *store, status=2).stderr
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "b.partial").touch()
    assert "Cannot make" in run("backup", tmp_path / "b", *store, status=1).stderr


async def test_tables_go_into_a_redis_cluster_and_out_again(kept, start_redis, start_service, tmp_path):
    cluster = Cluster(start_redis)
    await cluster.agreed()
    for command in ("restore", kept.backup), ("restore", kept.backup, "--replace"), ("backup", tmp_path / "b"):
        assert (await asyncio.to_thread(run_json, *command, "--redis", cluster.url))["copied"] == 2
    assert_rolls_on(start_service("--redis", cluster.url), kept.short)


def test_a_backup_that_finds_no_room_leaves_nothing(kept, tmp_path):
    resource = pytest.importorskip("resource")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200_000, 200_000))
    with started("backup", str(tmp_path / "b"), "--data-dir", str(kept.data_dir), preexec_fn=limit) as process:
        (message,) = process.communicate()[1].splitlines()
    assert (process.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "free space" in message
