import itertools
import os

import pytest

from tests.cli.relay.stand_in import TOKEN, Discord
from tests.cli.running import COMMAND
from tests.harness.processes import PATIENCE, Child, heed_ctrl_c


class Relay(Child):
    """The command as a process, with its secrets in the environment."""

    def __init__(self, output, link, url, flags):
        env = os.environ | {"ROLLBRIDGE_LINK": link, "ROLLBRIDGE_DISCORD": url}
        super().__init__([*COMMAND, "relay", *flags], output, env=env, preexec_fn=heed_ctrl_c)
        self.ready_text = "Relaying"

    def answers(self):
        return self.ready_text in self.output

    def ended(self):
        return self.process.wait(PATIENCE)


@pytest.fixture
def discord():
    running = Discord().start()
    yield running
    running.stop()


@pytest.fixture
def start_relay(gm, discord, start_child, tmp_path):
    """Starts a relay with the GM's link. Whatever the test does, no secret may reach its output or its files."""
    numbers, relays = itertools.count(), []

    def start(*flags, link=gm["link"], url=discord.url, ready_text="Relaying"):
        relays.append(relay := Relay(tmp_path / f"relay-{next(numbers)}.log", link, url, flags))
        relay.ready_text = ready_text
        return start_child(relay)

    yield start
    written = [relay.output for relay in relays]
    for folder, _, names in os.walk(os.environ["ROLLBRIDGE_STATE_DIR"]):
        written += [name + (tmp_path / folder / name).read_text("latin-1") for name in names if ".part" not in name]
    for text in written:
        assert not any(secret in text for secret in (TOKEN, gm["token"], "Traceback")), text


@pytest.fixture
def roll(service, gm):
    """Rolls, by default as the GM, and returns the record's seq."""
    return lambda formula="1d20", by=gm, **fields: service.call(by, "POST", "/rolls", {"formula": formula, **fields})[
        "record"
    ]["seq"]
