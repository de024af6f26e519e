import json

import pytest

from tests.cli.running import run, run_json, started


@pytest.fixture
def ines(host_link):
    return run("organiser", "add", "Ines", "Berg", "--limit", 1, host_link).stdout.split()[-1]


def test_the_host_manages_an_organiser(host_link, ines):
    run("table", "create", "Hall", ines)
    assert run_json("table", "create", "Annex", ines, status=1)["error"]["code"] == "table_limit"
    assert "limit Ines 5" in run("organiser", "limit", "Ines Berg", host_link, status=2).stderr
    run("organiser", "limit", "Ines Berg", 1001, host_link, status=2)
    run("organiser", "limit", "ines", "berg", 2, host_link)
    run("organiser", "rename", "Ines Berg", "--to", "Ines", host_link)
    assert run("organiser", "list", host_link).stdout.splitlines()[1].split()[1:] == ["1", "of", "2", "Ines"]
    assert "Only the host" in run("organiser", "add", "Tom", ines, status=1).stderr

    assert "--yes" in run("organiser", "key", "Ines", host_link, status=2).stderr
    new = run_json("organiser", "key", "Ines", host_link, "--yes")["link"]
    run("table", "list", ines, status=1)
    run("organiser", "remove", "Ines", host_link, status=2)
    assert "Hall" in run("table", "list", new).stdout
    run("organiser", "remove", "Ines", host_link, "--yes")
    run("table", "list", new, status=1)
    assert "Hall" in run("table", "list", host_link).stdout


@pytest.mark.parametrize("given", ["link", "key"])
def test_the_table_commands_reach_only_an_organisers_own(service, gm, ines, given, monkeypatch):
    if given == "link":
        monkeypatch.setenv("ROLLBRIDGE_LINK", ines)
    else:
        monkeypatch.setenv("ROLLBRIDGE_URL", service.url)
        monkeypatch.setenv("ROLLBRIDGE_HOST_KEY", ines.partition("#")[2])
    run("join", run_json("table", "create", "Hall", "--invite")["invite"]["link"], "Mara")
    listed = run("table", "list")
    assert ("Hall" in listed.stdout, "Friday" in listed.stdout) == (True, False)
    assert "may have 1 table" in listed.stderr
    for *command, table in (
        ("table", "show", "Hall"),
        ("seat", "relink", "GM", "--table", "Hall"),
        ("seat", "remove", "Mara", "--yes", "--table", "Hall"),
        ("export", "-", "--table", "Hall"),
        ("table", "end", "--yes", "Hall"),
        ("table", "delete", "--yes", "Hall"),
    ):
        assert "There is no table" in run(*command, gm["table"], status=1).stderr
        run(*command, table)
    assert run_json("table", "list")["tables"] == []


def test_a_walls_links_stay_until_they_are_replaced(host_link, ines):
    links = run_json("wall", ines)
    assert [word for word in run("wall", ines).stdout.split() if "#" in word] == [links["link"], links["overlay"]]
    run("wall", "--replace", ines, status=2)
    assert run_json("wall", ines) == links
    assert run_json("wall", "--replace", "--yes", ines) == run_json("wall", ines) != links
    assert "was replaced" in run("wall", "--watch", links["link"], status=1).stderr
    assert "--watch" in run("wall", links["link"], status=2).stderr
    assert "Only an organiser" in run("wall", host_link, status=1).stderr


def test_watching_a_wall(ines):
    link = run_json("wall", ines)["link"]
    with started("wall", "--watch", ines) as text, started("wall", "--watch", link, "--json") as lines:
        for process in text, lines:
            assert "Watching the wall of Ines Berg" in process.stderr.readline()
        gm = run_json("table", "create", "Hall", ines)["link"]
        run("roll", "/gr 1d4", gm)
        rolled = run("roll", "1d6", gm).stdout
        line = text.stdout.readline()
        assert line.startswith("[Hall] ")
        assert line.endswith(rolled)
        seen = json.loads(lines.stdout.readline())
        assert (seen["table"]["name"], seen["who"], seen["entry"]["record"]["roll"]["formula"]) == ("Hall", "GM", "1d6")
        run("wall", "--replace", "--yes", ines)
        assert (text.wait(), lines.wait()) == (1, 1)
