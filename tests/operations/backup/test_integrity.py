"""Backups with something changed. "released" is a backup of release 0.1.0, and "new" has its tables and checksums."""

import asyncio
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollbridge.cli import main
from tests.cli.host.test_store_commands import altered
from tests.cli.running import run, run_json
from tests.harness.witness import Witness, witnessed_roll

RELEASED = Path(__file__).parents[2] / "golden/databases/0.1.0/embedded.backup"


@pytest.fixture(scope="module")
def backups(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backups")
    run("restore", RELEASED, "--data-dir", folder)
    run("backup", folder / "new", "--data-dir", folder)
    return {"released": RELEASED, "new": folder / "new"}


def fact(keys, path, value):
    """SQL that sets a field in the facts whose keys are like these, where it is present."""
    return (
        f"UPDATE facts SET value = CAST(json_set(CAST(value AS TEXT), '{path}', {value}) AS BLOB) "
        f"WHERE key LIKE '{keys}' AND json_type(CAST(value AS TEXT), '{path}') IS NOT NULL"
    )


def replaced(table, column, old, new):
    return f"UPDATE {table} SET {column} = CAST(replace({column}, '{old}', '{new}') AS BLOB)"


def contents(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as db:
        queries = (
            "SELECT * FROM settings",
            "SELECT id, seq, hash, size FROM tables",
            "SELECT id, log.seq, row FROM log JOIN tables USING (no)",
            "SELECT id, key, value FROM facts JOIN tables USING (no)",
        )
        return [set(db.execute(sql)) for sql in queries]


def refusal(file, tmp_path):
    """What a restore says of this file, which must leave no trace."""
    said = run("restore", file, "--data-dir", tmp_path / "new", status=1).stderr
    assert not (tmp_path / "new").exists()
    return said


OTHER_HASH = f"'{'0' * 64}'"
AGAINST_THE_LOG = [
    (fact("sheet:%", "$.sheet.values.Cruel", 9), 'in "sheet.values.Cruel"'),
    (fact("sheet:%", "$.sheet.owner", "'nobody'"), 'in "sheet.owner"'),
    (fact("sheet:%", "$.seq", 1), 'in "seq"'),
    (fact("seat:%", "$.role", "'gm'"), 'in "role"'),
    (fact("seat:%", "$.name", "'Eve'"), 'in "name"'),
    (fact("seat:%", "$.basis", 0), 'in "basis"'),
    (fact("seat:%", "$.seed", OTHER_HASH), 'in "seed"'),
    (fact("seat:%", "$.seed", "'not hex'"), 'in "seed"'),
    (fact("seat:%", "$.token", OTHER_HASH), 'in "token"'),  # which lets a removed seat back in
    (fact("seat:%", "$.token", "''"), 'in "token"'),
    (fact("table", "$.secret", OTHER_HASH), "signing key is another table's"),
    (fact("table", "$.system", "'roll20'"), 'in "system"'),
    (fact("table", "$.era", OTHER_HASH), 'in "era"'),
    (fact("table", "$.end", "NULL"), 'in "end"'),
    (fact("seats", "$[0]", "'nobody'"), '"seats" is not what its log says'),
    (fact("sheets", "$[0]", "'Nobody'"), '"sheets" is not what its log says'),
    (fact("request:%", "$.seq", 1), "is not what its log says"),
    (fact("request:%", "$.seq", -1), "is not what its log says"),
    (fact("request:%", "$.seq", 9_999), "is missing"),
    (fact("sequel:%", "$.digest", "'9'"), "is not what its log says"),
    ("DELETE FROM facts WHERE key LIKE 'sequel:%'", "is missing"),
    ("DELETE FROM facts WHERE key = 'sheets'", '"sheets" is missing'),
    ("INSERT INTO facts SELECT no, key || '!', value FROM facts WHERE key LIKE 'sheet:%'", "is not in its log"),
    ("INSERT INTO facts SELECT no, key || '0', value FROM facts WHERE key LIKE 'sequel:%'", "is not what its log"),
    (replaced("log", "row", '"basis":', '"basis":1'), "wrong record for its commit"),
    ("UPDATE tables SET size = size + 1", "size that its head states"),
    ("UPDATE tables SET seq = 'seven'", "its head cannot be read"),
    ("UPDATE tables SET seq = 2.5", "its head cannot be read"),
    ("UPDATE tables SET size = 'large'", "its head cannot be read"),
    ("UPDATE tables SET hash = x'ff'", "its head cannot be read"),
    ("UPDATE tables SET id = CAST(id AS BLOB)", "a table's id cannot be read"),
    ("DELETE FROM tables WHERE no = 1", "a table that it does not list"),
    ("UPDATE log SET seq = 'three' WHERE seq = 3", "#3 does not follow"),
    ("UPDATE log SET row = CAST(row AS TEXT)", "#0 cannot be read"),
    ("UPDATE log SET row = 7 WHERE seq = 3", "#3 cannot be read"),
    ("UPDATE facts SET value = CAST(value AS TEXT) WHERE key LIKE 'request:%'", "cannot be read"),
    ("INSERT INTO facts SELECT no, x'ff', x'31' FROM tables", "cannot be read"),
    (fact("request:%", "$.seq", "'two'"), "cannot be read"),
    ("UPDATE settings SET value = x'00'", "the host key's hash cannot be read"),
    ("ALTER TABLE log RENAME COLUMN row TO rot", "damaged or cut short"),
]


@pytest.mark.parametrize(("sql", "why"), AGAINST_THE_LOG)
def test_damage_is_named_even_in_a_backup_without_checksums(tmp_path, sql, why):
    assert why in refusal(altered(RELEASED, tmp_path / "b", sql), tmp_path)


@pytest.mark.parametrize(
    "sql",
    [
        fact("seat:%", "$.token", OTHER_HASH) + " AND instr(value, 'seed')",
        fact("request:%", "$.digest", f"'{'0' * 32}'"),
        replaced("log", "row", "was seated", "was heated"),
        f"UPDATE settings SET value = {OTHER_HASH}",
        "DELETE FROM settings",
        "DELETE FROM checksums WHERE name != ''",
    ],
)
def test_checksums_find_what_the_log_cannot_vouch_for(backups, tmp_path, sql):
    assert "does not match its checksum" in refusal(altered(backups["new"], tmp_path / "b", sql), tmp_path)


@pytest.mark.parametrize("victim", ["min", "max"])
async def test_one_damaged_table_keeps_all_out_unless_it_is_skipped(backups, store, store_place, tmp_path, victim):
    sql = fact("seat:%", "$.name", "'Eve'") + f" AND no = (SELECT {victim}(no) FROM tables)"
    file = altered(backups["new"], tmp_path / "b", sql)
    command = "restore", file, "--data-dir", tmp_path / "store", *store_place.flags
    report = await asyncio.to_thread(run_json, *command, status=1)
    assert (report["to"], report["copied"], report["damaged"]) == (store.where, 0, 1)
    assert (await store.tables("", 9), await store.setting("host_key")) == ([], None)
    report = await asyncio.to_thread(run_json, *command, "--skip-damaged", status=1)
    assert (report["copied"], report["damaged"], len(await store.tables("", 9))) == (1, 1, 1)


def test_a_damaged_host_key_is_skipped_too(backups, tmp_path):
    file = altered(backups["new"], tmp_path / "b", f"UPDATE settings SET value = {OTHER_HASH}")
    assert "host key was left out" in run("restore", file, "--skip-damaged", "--data-dir", tmp_path, status=1).stderr
    settings, tables, *_ = contents(tmp_path / "rollbridge.db")
    assert (settings, len(tables)) == (set(), 2)


def test_text_in_a_head_in_redis_is_named_by_backup(redis_server, tmp_path):
    run("restore", RELEASED, "--redis", redis_server.url)
    redis_server.call("HSET", redis_server.call("KEYS", "*:state")[0], "@seq", "seven")
    assert "its head cannot be read" in run("backup", tmp_path / "b", "--redis", redis_server.url, status=1).stderr


@pytest.mark.parametrize(("age", "seed"), [("new", 1), ("released", 2)])
def test_a_changed_byte_is_refused_or_changes_nothing_that_could_be_checked(backups, tmp_path, age, seed):
    sound, choose, file = backups[age].read_bytes(), random.Random(seed), tmp_path / "b"
    in_use = [place for place, byte in enumerate(sound) if byte]
    before, refused = contents(backups[age]), 0
    for place in choose.sample(in_use, 120) + choose.sample(range(100), 10):
        file.write_bytes(sound[:place] + bytes([sound[place] ^ 1 << choose.randrange(8)]) + sound[place + 1 :])
        command = ["restore", str(file), "--data-dir", str(tmp_path / "new")]
        if CliRunner().invoke(main, command, catch_exceptions=False).exit_code:
            refused += 1
            assert not (tmp_path / "new").exists(), place
            continue
        shutil.rmtree(tmp_path / "new")
        assert contents(file) == before if age == "new" else provable(file) == provable(backups[age]), place
    assert refused > 90


def provable(file):
    """A backup's tables, without the values that its logs cannot vouch for."""
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as db:
        rows = "SELECT no, seq, json_remove(CAST(row AS TEXT), '$.text', '$.hidden.text') FROM log"
        facts = "SELECT no, key, json_remove(CAST(value AS TEXT), '$.token', '$.seed', '$.digest') FROM facts"
        return [set(db.execute(sql)) for sql in ("SELECT id, seq, hash, size FROM tables", rows, facts)]


def test_a_backup_that_was_repacked_or_served_as_a_database_is_still_sound(backups, tmp_path):
    assert run_json("restore", altered(backups["new"], tmp_path / "b", "VACUUM"))["copied"] == 2
    shutil.copy(backups["new"], tmp_path / "rollbridge.db")
    run("host-key", "--reset", "--data-dir", tmp_path)
    assert run_json("restore", tmp_path / "rollbridge.db")["present"] == 2


async def test_a_table_with_every_kind_of_change_is_never_refused(api, store_place, tmp_path):
    gm = await api.table("viscounts")
    guest, stream = await gm.seat(), await gm.seat("Stream", "spectator")
    values = {"phys": 1, "horse": 1}
    for name in "A", "B", "A":
        await gm.call("DELETE", f"/sheets/{name}")
        assert (await gm.call("PUT", f"/sheets/{name}", {"values": values, "owner": guest.id})).status < 300
    for _ in range(30):
        await gm.roll("Phys + Horse 10X2 taint 2", character="A")
    await gm.call("POST", f"/records/{(await guest.roll('3 7X2', visibility='gm'))['record']['seq']}/reveal")
    for name in "Deck", "Gone":
        await gm.call("PUT", f"/rolltables/{name}", {"rows": [{"text": "a"}, {"text": "b"}], "deck": True})
        assert (await gm.roll(f"1t[{name}]", system="roll20-macro")).status == 201
        await gm.call("POST", f"/rolltables/{name}/reshuffle", {})
        await gm.roll(f"1t[{name}]", system="roll20-macro")
    await gm.call("DELETE", "/rolltables/Gone")
    assert (await gm.roll("/gr 1d20adv", system="foundry"))["roll"]["rules"] == 2
    for seat, shared in (gm, True), (gm, False), (guest, False):
        await seat.call("PUT", "/macros/Bite", {"formula": "1d4", "shared": shared})
    await witnessed_roll(guest, [await Witness.ready(gm)], "5 10X2 taint 2", character="A")
    assert (await gm.call("POST", "/seats", {"name": "Tom", "role": "gm", "id": "a" * 32})).status == 201
    assert (await gm.call("POST", f"/seats/{stream.id}/token", {"id": "b" * 32})).status == 201
    assert (await gm.call("DELETE", f"/seats/{guest.id}")).status == 204
    store = "--data-dir", tmp_path / "store", *store_place.flags
    for stage in "open", "ended":
        await asyncio.to_thread(run, "backup", tmp_path / stage, *store)
        await asyncio.to_thread(run, "restore", tmp_path / stage, "--replace", *store)
        assert len((await gm.call("GET", "/macros"))["macros"]) == 2
        assert (await gm.call("GET", "/rolltables"))["rolltables"][0]["left"] == 1
        assert (await gm.call("POST", "/end", {})).status < 300
    assert (await gm.call("POST", "/seats", {"name": "Tom", "role": "gm", "id": "a" * 32})).status < 300
