"""The relay's arguments, and what it says before it posts."""

import os
from pathlib import Path

import pytest

from rollbridge.cli.relay.reader import is_private_address
from rollbridge.cli.relay.webhook import Webhook
from tests.cli.relay.stand_in import PATH, TOKEN
from tests.cli.running import run
from tests.harness.processes import free_port

LINK = f"http://127.0.0.1:{free_port()}/table#{'a' * 32}.{'b' * 64}"
URL = f"http://127.0.0.1:{free_port()}{PATH}"


@pytest.mark.parametrize(
    "args",
    [
        [LINK],
        [URL, "--discord", LINK],
        [LINK, URL],
        [LINK, URL.removeprefix("http://")],
        [LINK, f"-d{URL}"],
        [LINK, f"--dicord={URL}"],
        [LINK, f"--reset={URL}"],
        [LINK, "--discord", URL.replace("http", "ftp")],
        [LINK, "--discord", f"http://127.0.0.1:99999{PATH}"],
        [LINK, "--discord", f"http://[{PATH}"],
        [LINK, "--discord", f"{URL}\nmore"],
        [LINK, "--discord", URL + "x" * 2000],
        [LINK, "--discord", URL, "--after", URL],
        [LINK, "--discord", URL, "--since", URL],
        [LINK, "--discord", URL, "--since", "7pm", "--after", "1"],
    ],
)
def test_wrong_arguments_are_refused_without_the_url(args):
    output = run("relay", *args, status=2).output
    assert "Error" in output
    assert TOKEN not in output


def test_help_does_not_show_the_url(monkeypatch):
    monkeypatch.setenv("ROLLBRIDGE_DISCORD", URL)
    output = run("relay", "--help").output
    assert "ROLLBRIDGE_DISCORD" in output
    assert TOKEN not in output


def test_a_first_run_does_not_wait_for_a_service_that_never_answered():
    assert "Nothing answers" in run("relay", LINK, "--discord", URL, status=3).stderr


def test_a_start_past_the_end_is_refused(gm):
    assert "no record 99" in run("relay", gm["link"], "--discord", URL, "--after", 99, status=2).stderr


def test_a_damaged_cursor_is_not_taken_for_a_first_run(start_relay):
    start_relay().stop()
    (cursor,) = Path(os.environ["ROLLBRIDGE_STATE_DIR"]).glob("relay/*.json")
    cursor.write_text("{")
    relay = start_relay(ready_text="")
    assert relay.ended() == 2
    assert "--reset" in relay.output
    assert start_relay("--reset").stop() == 0


def test_it_warns_only_of_proof_links_that_others_cannot_open(start_relay, start_service):
    assert "Proof links will point to http://127.0.0.1" in start_relay().output
    public = start_service("--public-url", "https://dice.example.org")
    link = public.create_table()["link"].replace("https://dice.example.org", public.url)
    assert "Warning" not in start_relay(link=link).output


def test_private_addresses():
    private = ["localhost:8765", "192.168.1.4", "10.0.0.1", "100.64.0.9", "[::1]", "[fd00::1]", "laptop", "pc.local."]
    hosts = [*private, "dice.example.org", "8.8.8.8"]
    assert [host for host in hosts if is_private_address(f"http://{host}")] == private


def test_each_spelling_of_a_webhook_has_one_cursor():
    same = [f"https://discord.com{PATH}", f"<https://ptb.discordapp.com{PATH.replace('api', 'api/v10')}/?wait=false>"]
    others = [f"{same[0]}?thread_id=1", f"{same[0]}x", URL]
    assert len({Webhook(url).identity for url in same}) == 1
    assert len({Webhook(url).identity for url in same + others}) == 4
