"""The relay, run as its deployment files would run it, without their engines."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from rollbridge.cli.relay import statuses
from tests.cli.relay.stand_in import Discord
from tests.harness.processes import Child

DEPLOY = Path(__file__).parents[2] / "deploy"
UNIT = (DEPLOY / "rollbridge-relay@.service").read_text("utf-8")


def setting(name):
    return re.search(rf"^{name}=(.*)", UNIT, re.MULTILINE)[1]


def from_unit(link, url):
    """The arguments, the environment and the folder that lasts. The secrets have the names that its comment gives."""
    secrets = dict(zip(re.findall(r"ROLLBRIDGE_\w+", UNIT.partition("[Unit]")[0]), (link, url), strict=True))
    env = dict(pair.split("=") for pair in setting("Environment").split())
    return setting("ExecStart").split()[1:], env | secrets, f"/var/lib/{setting('StateDirectory')}"


def from_compose(link, url):
    relay = yaml.safe_load((DEPLOY / "compose.relay.yaml").read_text("utf-8"))["services"]["relay"]
    given = {"RELAY_LINK": link, "RELAY_DISCORD": url}
    env = {
        name: re.sub(r"\$\{(\w+):\?.*\}", lambda found: given[found[1]], value)
        for name, value in relay["environment"].items()
    }
    return relay["command"], env, relay["volumes"][0].partition(":")[2]


class Relay(Child):
    def answers(self):
        return "Relaying" in self.output


@pytest.mark.parametrize("read", [from_unit, from_compose])
def test_it_posts_and_keeps_its_cursor_in_the_folder_that_lasts(read, service, start_child, tmp_path):
    gm, discord = service.create_table(), Discord().start()
    try:
        arguments, env, lasting = read(gm["link"], discord.url)
        env = {name: str(tmp_path / "lasting") if value == lasting else value for name, value in env.items()}
        command = [sys.executable, "-m", "rollbridge", *arguments]
        relay = start_child(Relay(command, tmp_path / "relay.log", env=os.environ | env))
        discord.card(service.call(gm, "POST", "/rolls", {"formula": "1d20"})["record"]["seq"])
        assert relay.stop() == 0
    finally:
        discord.stop()
    assert list(tmp_path.glob("lasting/relay/*.json"))


def test_systemd_does_not_restart_what_needs_a_person():
    final = statuses.WRONG_ARGUMENTS, statuses.LOG_UNSOUND, statuses.WEBHOOK_UNUSABLE, statuses.LINK_UNUSABLE
    assert setting("RestartPreventExitStatus").split() == [str(status) for status in final]
