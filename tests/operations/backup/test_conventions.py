"""Invites, organisers, walls and short proof links, through the commands `backup`, `restore` and `migrate`."""

import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import run
from tests.harness.convention import ask, assert_organiser_goes_on, assert_table_goes_on, open_convention
from tests.harness.service import Service


@pytest.fixture
def serve(start_child, start_redis, tmp_path_factory):
    """Starts a service on an empty store. `.store` names that store to a command."""

    def start(kind):
        redis = start_redis() if kind == "redis" else None
        flags = ("--redis", redis.url) if redis else ()
        service = Service(tmp_path_factory.mktemp("service"), *flags)
        service.redis, service.store = redis, ("--data-dir", service.data_dir, *flags)
        return start_child(service)

    return start


@pytest.fixture(params=["embedded", "redis"])
def service(request, serve):
    return serve(request.param)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "saturday.backup"


def path_of(kept):
    return f"/organisers/{kept['organiser']['organiser']}"


def works(service, key):
    return service.request("GET", "/v1/tables", key)[0] == 200


def damage(service, name):
    if service.redis:
        assert service.redis.call("HSET", "rollbridge:settings", name, '{"id":') == 0
    else:
        with closing(sqlite3.connect(service.data_dir / "rollbridge.db")) as db, db:
            assert db.execute("""UPDATE settings SET value = '{"id":' WHERE name = ?""", (name,)).rowcount == 1


def test_all_of_it_is_restored_into_the_other_store_and_no_secret_is_in_the_file(service, serve, file):
    kept, other = open_convention(service), serve("embedded" if service.redis else "redis")
    assert run("backup", file, *service.store).stderr == ""
    secrets = kept["organiser"]["key"], *(kept[name] for name in ("wall", "invite", "guest", "proof"))
    assert [secret for secret in secrets if secret[-24:].encode() in file.read_bytes()] == []
    assert "Saturday" in run("restore", file, *other.store).stderr
    assert "organiser" not in run("restore", file, *other.store).stderr
    assert_organiser_goes_on(other, kept)
    assert_table_goes_on(other, kept)


def test_all_of_it_is_migrated_to_the_other_store(service, serve):
    kept, other = open_convention(service), serve("embedded" if service.redis else "redis")
    embedded, shared = (other, service) if service.redis else (service, other)
    service.stop()
    to = "embedded" if service.redis else "redis"
    run("migrate", "--to", to, "--data-dir", embedded.data_dir, "--store", shared.redis.url)
    assert_organiser_goes_on(other, kept)
    assert_table_goes_on(other, kept)


def test_a_restore_keeps_later_changes_unless_it_replaces_and_says_which_keys_came_back(service, file):
    kept, removed = open_convention(service), open_convention(service, "Sunday")
    run("backup", file, *service.store)
    new_key = ask(service, "POST", f"{path_of(kept)}/key", service.host_key)["key"]
    later = ask(service, "POST", "/tables", new_key, {"name": "Later"})["table"]
    [invite] = service.call(kept["gm"], "GET", "/invites")["invites"]
    service.call(kept["gm"], "DELETE", f"/invites/{invite['invite']}")
    ask(service, "DELETE", path_of(removed), service.host_key)
    keys = kept["organiser"]["key"], new_key, removed["organiser"]["key"]

    came_back, _, was_kept = run("restore", file, *service.store).stderr.partition("keeps its own key")
    assert ("Sunday" in came_back, "Saturday" in came_back, "Saturday" in was_kept) == (True, False, True)
    assert [works(service, key) for key in keys] == [False, True, True]
    assert service.call(kept["gm"], "GET", "/invites")["invites"] == []

    assert "Saturday" in run("restore", file, "--replace", *service.store).stderr
    assert [works(service, key) for key in keys] == [True, False, True]
    ask(service, "DELETE", f"/tables/{later}", keys[0])  # A table that the backup lacks is still theirs.
    assert_organiser_goes_on(service, kept)
    assert_table_goes_on(service, kept)


@pytest.mark.parametrize("chosen_by", ["backup", "restore"])
def test_one_table_goes_back_to_its_organiser_and_brings_back_no_key(service, file, chosen_by):
    kept, removed = open_convention(service), open_convention(service, "Sunday")
    key, chosen = kept["organiser"]["key"], [f"--table={one['gm']['table']}" for one in (kept, removed)]
    run("backup", file, *service.store, *chosen * (chosen_by == "backup"))
    ask(service, "DELETE", path_of(removed), service.host_key)
    for one in kept, removed:
        ask(service, "DELETE", f"/tables/{one['gm']['table']}", service.host_key)
    # These take both places, so the store forgets whose the deleted table was.
    for later in [ask(service, "POST", "/tables", key, {"name": "Later"}) for _ in range(2)]:
        ask(service, "DELETE", f"/tables/{later['table']}", key)

    assert run("restore", file, "--replace", *service.store, *chosen * (chosen_by == "restore")).stderr == ""
    assert len(ask(service, "GET", "/organisers", service.host_key)["organisers"]) == 1
    assert not works(service, removed["organiser"]["key"])
    assert_organiser_goes_on(service, kept)
    assert_table_goes_on(service, removed)


def test_a_damaged_organiser_is_named_spares_the_others_and_can_be_restored_or_removed(service, serve, file, tmp_path):
    damaged, sound = open_convention(service), open_convention(service, "Sunday")
    id_ = damaged["organiser"]["organiser"]
    run("backup", file, *service.store)
    damage(service, name := f"organiser:{id_}")
    assert [works(service, one["organiser"]["key"]) for one in (damaged, sound)] == [False, True]

    rest = tmp_path / "rest.backup"
    assert f"organiser {id_} cannot be read" in run("backup", rest, *service.store, status=1).stderr
    assert not rest.exists()
    run("backup", rest, "--skip-damaged", *service.store, status=1)
    run("restore", rest, *(other := serve("embedded")).store)
    assert_organiser_goes_on(other, sound)
    assert_table_goes_on(other, damaged)

    run("restore", file, *service.store)
    assert_organiser_goes_on(service, damaged)
    damage(service, name)
    ask(service, "DELETE", path_of(damaged), service.host_key)
    run("backup", rest, "--replace", *service.store)


def test_a_backup_whose_organiser_was_altered_gives_its_tables_but_no_key(serve, file):
    service, other = serve("embedded"), serve("embedded")
    kept = open_convention(service)
    run("backup", file, *service.store)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("""UPDATE settings SET value = replace(value, '"limit":2', '"limit":3')""")
    assert "Nothing was restored" in run("restore", file, *other.store, status=1).stderr
    assert "so were the organisers" in run("restore", file, "--skip-damaged", *other.store, status=1).stderr
    assert not works(other, kept["organiser"]["key"])
    assert_table_goes_on(other, kept)
