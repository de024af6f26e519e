"""The first release's own commands, client and service, beside today's service and data."""

import json
import os
import subprocess
import sys

import pytest

from tests.harness.convention import ask
from tests.harness.game_night import TROLL, GameNight
from tests.harness.processes import PATIENCE
from tests.harness.service import Service
from tests.harness.witness import play_witnessed_rolls

FOLLOWER = """
import asyncio, sys
import rollbridge.client as client

async def main(link):
    notices, rolls = [], 0
    async with client.Seat(link, on_notice=notices.append) as seat, client.Feed() as feed:
        await feed.join(seat)
        print(client.__file__, flush=True)
        async for _, entry in feed:
            kind = type(entry.record).__name__
            rolls += kind == "RollRecord"
            if kind == "RevealRecord":
                break
        await seat.roll("1d20")
        print(rolls, notices)

asyncio.run(main(sys.argv[1]))
"""

# It follows the table until the seat that its second argument names is added, and then rolls in both notations.
PATIENT_FOLLOWER = """
import asyncio, sys
import rollbridge.client as client

async def main(link, last_seat):
    notices, seqs = [], []
    async with client.Seat(link, on_notice=notices.append) as seat, client.Feed() as feed:
        await feed.join(seat)
        print(client.__file__, flush=True)
        async for _, entry in feed:
            seqs.append(entry.record.seq)
            if getattr(entry.record, "name", None) == last_seat:
                break
        for formula, system in ("1d20", "roll20"), ("VaHV 12", "middens"):
            await seat.roll(formula, system=system, data={"Valorous": 3, "Hardened Violence": 1})
        print(seqs[-1], [notice.kind for notice in notices])

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def released_python(released_code):
    def start(*arguments):
        env = os.environ | {"PYTHONPATH": str(released_code / "service")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([sys.executable, *map(str, arguments)], env=env, **pipes)

    return start


@pytest.fixture
def released_command(released_python):
    def run(*arguments):
        process = released_python("-m", "rollbridge", *arguments)
        output = process.communicate(timeout=PATIENCE)[0]
        return process.returncode, output

    return run


def test_the_released_client_plays_at_a_witnessed_table_and_accuses_nobody(service, released_code, released_python):
    gm = service.create_table()
    mara, tom = service.add_seat(gm), service.add_seat(gm, "Tom")
    follower = released_python("-c", FOLLOWER, tom["link"])
    assert follower.stdout.readline().startswith(str(released_code))
    play_witnessed_rolls(service.url, gm, mara)
    assert follower.communicate(timeout=PATIENCE)[0] == "5 []\n"


def test_the_released_commands_read_a_witnessed_table_and_call_its_log_newer(service, released_command, tmp_path):
    gm = service.create_table()
    mara, file = service.add_seat(gm), tmp_path / "file"
    assert released_command("roll", "1d20", "--link", mara["link"])[0] == 0
    file.write_bytes(service.call(gm, "GET", "/log"))
    assert released_command("verify", file)[0] == 0

    records = play_witnessed_rolls(service.url, gm, mara)
    for link in gm["link"], mara["link"]:
        for command in ("roll", "1d20"), ("history",), ("stats",):
            status, output = released_command(*command, "--link", link)
            assert status == 0, output
            assert "intent" not in output
    receipt = json.dumps(service.call(gm, "GET", f"/records/{records[1]['seq']}/receipt")).encode()
    for content in service.call(gm, "GET", "/log"), receipt:
        file.write_bytes(content)
        status, output = released_command("verify", file)
        assert status == 3, output


@pytest.mark.parametrize("store_place", ["sqlite", "redis"], indirect=True)
def test_the_released_service_refuses_a_store_that_this_one_has_served(
    store_place, released_code, released_command, start_child, tmp_path
):
    flags = store_place.flags
    released = start_child(Service(tmp_path, *flags, code=released_code))
    gm = released.create_table()
    mara = released.add_seat(gm)
    released.stop()
    upgraded = start_child(Service(tmp_path, *flags))
    play_witnessed_rolls(upgraded.url, gm, mara)
    upgraded.stop()
    status, output = released_command("serve", "--port", released.port, "--data-dir", released.data_dir, *flags)
    assert status == 1
    assert "Upgrade Rollbridge" in output


def test_the_released_commands_play_on_after_an_applied_roll_and_call_the_log_newer(
    service, released_command, tmp_path
):
    gm, file = service.create_table("Friday", "viscounts"), tmp_path / "file"
    service.call(gm, "PUT", "/sheets/Hadley", {"values": {"Spirit": 0, "vice.Gambling": 2}})
    assert released_command("roll", "/gmroll resist Gambling", "--character", "Hadley", "--link", gm["link"])[0] == 0
    for deed in "apply", "reveal":
        service.call(gm, "POST", f"/records/3/{deed}")
    for command in ("roll", "resist Gambling", "--character", "Hadley"), ("history",):
        status, output = released_command(*command, "--link", gm["link"])
        assert status == 0, output
        assert "box 4 of 10" in output
    assert "#4  GM applied roll #3 to the sheet of Hadley" in output
    receipt = json.dumps(service.call(gm, "GET", "/records/3/receipt")).encode()
    for content, verdict in (service.call(gm, "GET", "/log"), 3), (receipt, 0):
        file.write_bytes(content)
        assert released_command("verify", file)[0] == verdict


@pytest.mark.parametrize("role", ["gm", "player"])
def test_the_released_client_follows_a_game_night_and_accuses_nobody(service, released_code, released_python, role):
    gm = service.create_table("Friday", "middens")
    mara, tom = service.add_seat(gm), service.add_seat(gm, "Tom", role)
    follower = released_python("-c", PATIENT_FOLLOWER, tom["link"], "Latecomer")
    assert follower.stdout.readline().startswith(str(released_code))
    GameNight(service, gm, mara).play()
    last = service.call(gm, "GET", "")["head"]["seq"] + 1
    service.add_seat(gm, "Latecomer")
    assert follower.communicate(timeout=PATIENCE)[0] == f"{last} ['unchecked']\n"  # It lacks Middens rules 2.


def test_the_released_commands_play_after_a_game_night_and_call_its_log_newer(service, released_command, tmp_path):
    gm, file = service.create_table("Friday", "middens"), tmp_path / "file"
    mara = service.add_seat(gm)
    answer = GameNight(service, gm, mara).play()
    for link in gm["link"], mara["link"]:
        for command in ("roll", "VaHV 12", "--character", "Wren"), ("history",), ("stats",), ("sheet", "list"):
            status, output = released_command(*command, "--link", link)
            assert status == 0, output
    receipt = json.dumps(service.call(gm, "GET", f"/records/{answer}/receipt")).encode()
    for content in service.call(gm, "GET", "/log"), receipt:
        file.write_bytes(content)
        status, output = released_command("verify", file)
        assert status == 3, output


def test_the_released_commands_neither_publish_a_private_sheet_nor_roll_it_in_the_open(
    service, released_command, tmp_path
):
    gm = service.create_table()
    mara, link = service.add_seat(gm), ("--link", gm["link"])
    service.call(gm, "PUT", "/sheets/Gnarlbeard", TROLL)
    status, output = released_command("sheet", "show", "Gnarlbeard", "--json", *link)
    assert status == 0, output
    (tmp_path / "Gnarlbeard.json").write_text(output.replace("84017", "12"))
    status, output = released_command("sheet", "load", tmp_path / "Gnarlbeard.json", *link)
    assert status == 0, output
    sheet = service.call(gm, "GET", "/sheets/Gnarlbeard")
    assert (sheet["values"]["hp"], sheet["private"]) == (12, True)

    roll = "roll", "1d20 + @{claw}", "--character", "Gnarlbeard", *link
    status, output = released_command(*roll)
    assert (status, "reads a private sheet" in output) == (1, True), output
    status, output = released_command(*roll, "--visibility", "gm")
    assert (status, "7731" in output) == (0, True), output
    assert "Gnarlbeard" not in json.dumps([service.call(mara, "GET", path) for path in ("/records", "/sheets")])


def test_the_released_commands_take_an_organisers_link_for_their_own_tables(service, released_command):
    others = service.create_table("Elsewhere")
    link = "--link", ask(service, "POST", "/organisers", service.host_key, {"name": "Saturday", "limit": 1})["link"]
    status, output = released_command("table", "create", "Hall A", "--json", *link)
    assert status == 0, output
    gm = json.loads(output)
    status, output = released_command("table", "create", "Hall B", *link)
    assert (status, "You may have 1 table" in output) == (1, True), output

    invite = service.call(gm, "POST", "/invites", {})
    guest = ask(service, "POST", f"/tables/{gm['table']}/seats", invite["token"], {"name": "Mara"})
    assert released_command("roll", "1d20", "--link", guest["link"])[0] == 0
    status, output = released_command("table", "list", *link)
    assert (status, "Hall A" in output, "Elsewhere" in output) == (0, True, False), output
    deletions = [released_command("table", "delete", one["table"], "--yes", *link)[0] for one in (others, gm)]
    assert deletions == [1, 0]
    assert [one["table"] for one in ask(service, "GET", "/tables", service.host_key)["tables"]] == [others["table"]]
