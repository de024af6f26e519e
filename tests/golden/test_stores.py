"""Databases and backups that earlier releases made. If one fails, so would users': mend the code, never the file."""

import json
import secrets
import shutil
from pathlib import Path

import pytest

from rollbridge.ledger.verifier import verify
from tests.cli.running import run
from tests.golden.stores import fingerprint
from tests.harness.convention import assert_organiser_goes_on, assert_table_goes_on
from tests.harness.game_night import assert_plays_on, game_state
from tests.harness.redis import RedisServer
from tests.harness.service import Service
from tests.harness.stores import StorePlace

RELEASES = sorted(Path(__file__).parent.glob("databases/*"))

#: Each of a release's files, and the stores that it is opened in or copied to.
WAYS = {
    "rollbridge.db": ("embedded", "postgres"),
    "embedded.backup": ("embedded", "redis", "postgres"),
    "dump.rdb": ("redis", "postgres"),
    "postgres.sql": ("postgres",),
}
CASES = [
    (folder / name, goal) for folder in RELEASES for name in WAYS if (folder / name).exists() for goal in WAYS[name]
]


@pytest.fixture
def opened(request, file, goal, tmp_path, start_child, start_redis):
    """A service on a copy of one of the files, and the notes that were kept beside it."""
    data, redis = tmp_path / "data", None
    data.mkdir()
    postgres = request.getfixturevalue("postgres_url") if goal == "postgres" else None
    shutil.copy(file, data)
    if file.name == "dump.rdb":
        redis = start_child(RedisServer(data, "--appendonly", "no")).url  # or it ignores the file
    flags = StorePlace(redis or (start_redis().url if goal == "redis" else None), postgres).flags
    if file.name == "embedded.backup":
        run("restore", file, "--data-dir", data, *flags)
    elif file.name == "postgres.sql":
        request.getfixturevalue("_session_postgres").restore_dump(file.read_text("utf-8"))
    elif postgres:
        run("migrate", "--to", "postgres", "--data-dir", data, *flags)
    notes = file.with_name({"dump.rdb": "redis.json", "postgres.sql": "postgres.json"}.get(file.name, "embedded.json"))
    return start_child(Service(tmp_path, *flags, host_key=None)), json.loads(notes.read_bytes())


@pytest.mark.parametrize(
    ("file", "goal"), CASES, ids=[f"{file.parent.name}/{file.name}-{goal}" for file, goal in CASES]
)
def test_it_opens_whole_and_plays_on(opened):
    service, notes = opened
    seats = notes["seats"]
    gm, player = seats["open gm"], seats["open player"]
    conventions = [notes["convention"]] if "convention" in notes else []
    _, listed = service.request("GET", "/v1/tables", notes["host_key"])
    assert {(table["table"], table.get("ended", False)) for table in listed["tables"]} == {
        (gm["table"], False),
        (seats["ended gm"]["table"], True),
        *((kept["gm"]["table"], False) for kept in conventions),
    }
    for seat in seats.values():
        assert fingerprint(service, seat, seat["last"]) == seat["entries"]
    for name, state in notes.get("game", {}).items():
        assert game_state(service, seats[name]) == state

    resent = service.request("POST", f"/v1/tables/{gm['table']}/rolls", gm["token"], notes["request"])
    assert (resent[0], resent[1]["record"], resent[1]["roll"]) == (200, *map(notes["answer"].get, ("record", "roll")))

    fair = {"commit": service.call(player, "GET", "")["you"]["commit"], "nonce": secrets.token_hex(16)}
    rolled = service.call(player, "POST", "/rolls", {"formula": "CrFI+Intimidate 60", "character": "Mara", **fair})
    assert rolled["record"]["seq"] == gm["last"] + 2  # after a reseed
    service.call(gm, "POST", f"/records/{gm['last']}/reveal")
    service.call(player, "POST", f"/records/{gm['last'] - 2}/keep", {"dice": [0, 1, 2, 3]})
    if "game" in notes:
        assert_plays_on(service, gm, player)
    service.host_key = notes["host_key"]
    for kept in conventions:
        assert_organiser_goes_on(service, kept)
        assert_table_goes_on(service, kept)
    for seat in gm, seats["ended gm"], *(kept["gm"] for kept in conventions):
        report = verify(service.call(seat, "GET", "/log"), table=seat["table"])
        assert report.sound, report.problem
