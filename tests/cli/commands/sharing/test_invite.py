import sys
import time

import pytest

from rollbridge.cli.addresses import network_hosts
from rollbridge.cli.commands import table
from rollbridge.client import Unavailable
from tests.cli.running import on_terminal, run, run_json
from tests.harness.service import Service

needs_second_loopback = pytest.mark.skipif(sys.platform != "linux", reason="needs the address 127.0.0.2")


def test_an_invite_from_making_to_withdrawal(gm):
    before = time.time()
    link = run("invite", gm["link"], "--uses", 2, "--expires", "2h").stdout.split()[-1]
    (listed,) = run_json("invite", "list", gm["link"])["invites"]
    assert before - 1 <= listed["expires"] / 1000 - 7200 <= time.time()

    joined = run("join", link, "--name", "Old Tom")
    assert "You joined Friday as Old Tom (player)" in joined.stdout
    own = joined.stdout.split()[-1]
    assert f"export ROLLBRIDGE_LINK='{own}'" in joined.stderr
    assert "Old Tom:" in run("roll", "1d20", env={"ROLLBRIDGE_LINK": own}).stdout
    assert run_json("join", link, "old", "tom", status=1)["error"]["code"] == "name_taken"

    row = run("invite", gm["link"], "list").stdout.splitlines()[1].split()
    assert row[1:5] == ["player", "1", "of", "2"]
    run("invite", "withdraw", row[0], gm["link"])
    assert "withdrawn" in run("join", link, "--name", "Mara", status=1).stderr


def test_spectators_and_withdrawing_all(gm):
    links = [run_json("invite", "make", "--spectator", gm["link"])["link"] for _ in range(2)]
    assert "(spectator)" in run("join", links[0], "--name", "Stream").stdout
    run("invite", "withdraw", gm["link"], status=2)
    run("invite", "withdraw", "", gm["link"], status=1)
    assert len(run_json("invite", "withdraw", "--all", gm["link"])["withdrawn"]) == 2
    assert "No invite is open" in run("invite", "list", gm["link"]).stderr


@pytest.mark.parametrize(("typed", "said"), [("never", "3 days"), ("yesterday", "has passed"), ("2 years", "a year")])
def test_a_bad_expiry_says_what_to_write(typed, said):
    assert said in run("invite", "--expires", typed, status=2).stderr


def test_an_invite_and_a_seats_link_are_told_apart(gm):
    link = run_json("invite", gm["link"])["link"]
    for command in ("roll", "1d20"), ("watch",), ("invite",):
        assert "rollbridge join INVITE" in run(*command, link, status=2).stderr
    assert "That is a seat's link" in run("join", gm["link"], status=2).stderr
    assert "--name" in run("join", link, status=2).stderr
    assert "Give the invite" in run("join", "--name", "Mara", status=2).stderr


def test_joining_again_with_the_id_gets_the_same_seat(gm):
    words = "join", run_json("invite", gm["link"], "--uses", 1)["link"], "--name", "Mara", "--id", "c" * 32
    assert run_json(*words) == run_json(*words)


def test_join_asks_for_a_name_until_one_is_free(gm):
    with on_terminal("join", run_json("invite", gm["link"])["link"]) as screen:
        screen.read_past("table see?")
        screen.type("GM")
        assert "has that name" in screen.read_past("table see?")
        screen.type("Mara")
        screen.read_past("You joined Friday as Mara")


def test_a_new_table_with_its_invite(host_link):
    shown = run("table", "create", "Friday", "--invite", host_link).stdout
    gm, invite = (word for word in shown.split() if word.startswith("http"))
    run("join", invite, "--name", "Mara")
    assert "Mara" in run("seat", "list", gm).stdout
    made = run_json("table", "create", "Saturday", "--invite", host_link)
    assert run_json("join", made["invite"]["link"], "--name", "Tom")["table"] == made["table"]
    assert "invite" not in run_json("table", "create", "Sunday", host_link)


def test_a_new_tables_link_is_not_lost_with_its_invite(host_link, monkeypatch):
    async def unanswered(_gm):
        raise Unavailable("No answer came.")

    monkeypatch.setattr(table, "make_invite", unanswered)
    run("seat", "list", run("table", "create", "Friday", "--invite", host_link, status=3).stdout.split()[-1])
    run(
        "seat",
        "list",
        run_json("table", "create", "Friday", "--invite", host_link, status=3)["error"]["created"]["link"],
    )


def test_a_released_service_says_that_it_cannot(start_service, released_code):
    gm = start_service(code=released_code).create_table()
    assert "older release" in run("invite", gm["link"], status=1).stderr


def test_a_loopback_invite_says_what_to_do(gm):
    assert "serve --host 0.0.0.0" in run("invite", gm["link"]).stderr


def test_links_get_the_network_address_where_the_service_listens_there(start_service, network):
    network += network_hosts()
    if not network:
        pytest.skip("needs a network address")
    service = start_service("--host", "0.0.0.0")
    gm, there = service.create_table(), f"http://{network[0]}:{service.port}/"
    made = run("invite", gm["link"], "--uses", 1)
    assert made.stdout.split()[-1].startswith(there)
    assert "only on this computer" not in made.stderr
    assert len(run_json("seat", "list", run_json("join", made.stdout.split()[-1], "Mara")["link"])["seats"]) == 2
    seq = run_json("roll", "1d6", gm["link"])["record"]["seq"]
    assert run("receipt", seq, "--short", gm["link"]).stdout.startswith(there)


@needs_second_loopback
def test_another_service_on_the_same_port_is_not_taken_for_this_one(service, gm, network, start_child, tmp_path):
    other = Service(tmp_path / "other", "--host", "127.0.0.2", "--port", service.port)
    other.url = f"http://127.0.0.2:{service.port}"
    start_child(other)
    network.append("127.0.0.2")
    assert run_json("invite", gm["link"])["link"].startswith(service.url)


def test_a_public_address_is_kept(start_service):
    service = start_service("--public-url", "https://dice.example")
    made = run("table", "create", "Friday", "--invite", f"{service.url}/host#{service.host_key}")
    assert made.stdout.split()[-1].startswith("https://dice.example/join#")
    assert "only on this computer" not in made.stderr
