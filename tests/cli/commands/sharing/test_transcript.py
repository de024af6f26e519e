import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from rollbridge.client import Seat, Unavailable
from tests.cli.running import run, run_json, started


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "start"),
    [(["a.HTML"], "<!doctype"), (["a.md"], "# friday"), (["a.csv"], "seq,"), (["a.txt", "--format", "markdown"], "# ")],
)
def test_the_format_follows_the_suffix_or_the_option(gm, tmp_path, words, start):
    run("transcript", *words, gm["link"])
    assert (tmp_path / words[0]).read_text("utf-8-sig").lower().startswith(start)


def test_where_it_goes(gm, tmp_path):
    assert "--format" in run("transcript", "a.txt", gm["link"], status=2).stderr
    assert run("transcript", "--format", "markdown", gm["link"]).stdout.startswith("# Friday")
    name = run_json("transcript", gm["link"])["file"]
    assert [path.name for path in tmp_path.iterdir()] == [name] == [f"friday-{gm['table'][:8]}.html"]
    assert "--force" in run("transcript", name, gm["link"], status=1).stderr


def test_roles_and_times_choose_what_is_in_it(gm, mara):
    run("roll", "1d6", "--label", "open", gm["link"])
    hidden = run_json("roll", "/gr 1d6", "--label", "secret", gm["link"])["record"]

    def labels(*words):
        text = run("transcript", "--format", "csv", *words).stdout
        return [label for label in ("open", "secret") if f",{label}," in text]

    assert labels(gm["link"]) == labels(mara["link"], "--role", "player") == ["open"]
    assert labels(gm["link"], "--role", "gm", "--since", "1h") == ["open", "secret"]
    assert labels(gm["link"], "--role", "gm", "--since", hidden["time"] + 1) == []
    assert labels(gm["link"], "--role", "gm", "--until", "1h") == []
    assert labels(gm["link"], "--role", "gm", "--after", hidden["seq"] - 1) == ["secret"]
    assert "--role player" in run("transcript", mara["link"], "--role", "gm", status=1).stderr
    assert "must come before" in run("transcript", gm["link"], "--since", "1h", "--until", "2h", status=2).stderr


@pytest.mark.parametrize("setting", ["Asia/Kolkata", "IST-5:30"])
def test_times_are_in_this_computers_zone_even_if_it_has_no_name(gm, setting):
    made = run_json("roll", "1d6", gm["link"])["record"]["time"] / 1000
    with started("transcript", "--format", "markdown", gm["link"], env=os.environ | {"TZ": setting}) as process:
        text = process.communicate()[0]
    assert f"**{datetime.fromtimestamp(made, ZoneInfo('Asia/Kolkata')):%H:%M}** GM: 1d6" in text
    assert "/" not in setting or f"Times are in {setting}" in text


def test_a_failure_leaves_the_old_file_and_no_other(gm, tmp_path, monkeypatch):
    async def half(*_, **__):
        yield b"half"
        raise Unavailable("The transcript broke off.")

    (tmp_path / "a.md").write_text("old")
    assert "Europe/Oslo" in run("transcript", "b.md", "--zone", "Mars", gm["link"], status=1).stderr
    monkeypatch.setattr(Seat, "transcript", half)
    run("transcript", "a.md", "--force", gm["link"], status=3)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.md": "old"}
