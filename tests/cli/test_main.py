import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import click
import click.testing
import pytest

from rollbridge import __version__
from rollbridge.cli import main
from tests.cli.running import run, started

TOKEN = "s3cret-s3cret-s3cret"
LINK = f"http://127.0.0.1:PORT/table#{'a' * 32}.{TOKEN}"


def test_version_and_help():
    assert run("--version").stdout == f"rollbridge {__version__}\n"
    assert re.search(r"\n  roll +Roll dice", run("--help").stdout)
    assert "Usage" in run("roll", "-h").stdout
    assert "create" in run("table", status=2).stderr
    assert 'Did you mean "history"?' in run("histroy", status=2).stderr


def test_a_local_roll_loads_no_network_code():
    script = "import sys, rollbridge.cli as c; c.main(['roll', '1d20'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"rollbridge.cli.commands.roll"} == {
        "rollbridge.cli.commands.roll",
        "aiohttp",
        "asyncio",
        "redis",
        "icepool",
    } & set(loaded)


@pytest.mark.parametrize(
    "args",
    [
        [LINK],
        ["table", LINK],
        ["roll", LINK, LINK, "1d20"],
        ["roll", f"1d20 {LINK}"],
        ["roll", "1d20", LINK.replace("http://", "")],
        ["roll", "1d20", LINK.partition("#")[2]],
        ["roll", "1d20", "--system", LINK],
        ["roll", "1d20", "--sheet", LINK],
        ["roll", "1d20", "--faces", "3", LINK],
        ["roll", "1d20", f"--lnk={LINK}"],
        ["history", "--limit", LINK],
        ["watch", LINK, LINK[:-1] + "!"],
        ["table", "list", LINK],
        ["table", "list", "--url", LINK],
        ["join", LINK, "--name", "Mara"],
        ["roll", "1d20", "--system", LINK.replace("/table#", "/join#")],
        ["history", "--limit", f"http://127.0.0.1:PORT/wall#{TOKEN}"],
        ["invite", "withdraw", LINK.replace("/table#", "/join#")],
        ["stats", f"http://127.0.0.1:PORT/host#{TOKEN}"],
    ],
)
def test_no_error_repeats_a_link(args, monkeypatch):
    monkeypatch.setenv("ROLLBRIDGE_HOST_KEY", "key")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        args = [arg.replace("PORT", str(deaf.getsockname()[1])) for arg in args]
        result = click.testing.CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code
    assert "Error" in result.stderr
    assert "s3cret" not in result.output


def test_a_narrow_code_page_crashes_nothing():
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    with started("odds", "1d4 [Žofie 🎲]", env=environment, encoding="cp437") as process:
        out, err = process.communicate()
    assert (process.returncode, err) == (0, "")
    assert "[?ofie ?]" in out
    assert "####" in out


@pytest.mark.parametrize("extra", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(extra):
    reader, writer = os.pipe()
    os.close(reader)
    with started("roll", "1d20", *extra, stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_the_manual_names_every_command_and_option():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    context, missing = click.Context(main), []
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        words = [name]
        if command and name != "verify" and ".host." not in command.callback.__module__:
            for inner in getattr(command, "commands", {"": command}).items():
                words += [f"{name} {inner[0]}".strip()]
                words += [option.opts[0] for option in inner[1].params if isinstance(option, click.Option)]
        missing += [word for word in words if not re.search(rf"[` ]{word}\b", manual)]
    assert missing == []
