"""These tests run the module in real Chromium, on a stand-in for Foundry, from the zip that the service serves.

The tests share one service, and each has its own table and world. One that stops a service starts its own.
"""

import json
from urllib.parse import urlencode

import pytest

from tests.browser.foundry.world import User, World


@pytest.fixture
def world(shared_service):
    world = World(shared_service)
    yield world
    world.close()


@pytest.fixture(params=[13, 14], ids=["v13", "v14"])
def version(request):
    return request.param


@pytest.fixture
def new_game(world, open_page, shared_service):
    """`new_game(version, system, service)` makes a table for the world."""
    return lambda version=13, system="roll20", service=shared_service: Game(world, open_page, version, system, service)


class Game:
    def __init__(self, world, open_page, version, system, service):
        self.world, self.open_page, self.version, self.service = world, open_page, version, service
        # The game system in standin/systems.js, and what standin/dice.js makes of the `dice` in a roll's data.
        self.game_system, self.dice_reading = "plain", "inner"
        self.grants = {"gm": service.create_table("Friday", system)}

    def grant(self, name, role="player"):
        if name not in self.grants:
            self.grants[name] = self.service.add_seat(self.grants["gm"], name, role)
        return self.grants[name]

    def open(self, name, *, beside=None, world="keep", module="rollbridge", **options):
        """Log in to Foundry, in a browser of one's own or `beside` another tab."""
        grant = self.grant(name)
        self.world.set_online(name, True)
        query = {"user": name, "version": self.version, "world": world, "module": module}
        url = f"{self.world.url}/game.html?{urlencode(query | {'system': self.game_system, 'dice': self.dice_reading})}"
        page = self.open_page(url, beside=beside and beside.page, **options)
        return User(self.world, page, name, grant).until("globalThis.game?.ready")

    def sit(self, name, **options):
        """Log in, and answer the first-run prompt."""
        return self.open(name, **options).paste(self.grant(name)["link"]).seated()

    def go_through(self, liar, *names):
        """Make the GM's link, and those of these players, lead to a dishonest host."""
        for name in names:
            self.grant(name)
        self.grants = {name: liar.adopt(grant) for name, grant in self.grants.items()}

    def call(self, name, method, path, body=None):
        return self.service.call(self.grant(name), method, path, body)

    def roll_elsewhere(self, name, formula="1d20", **request):
        return self.call(name, "POST", "/rolls", {"formula": formula, **request})["record"]

    def call_for(self, formula="1d20", purpose="Stealth", **request):
        """Make a call as the table's page does, and give its seq."""
        return self.call("gm", "POST", "/calls", {"purpose": purpose, "formula": formula, **request})["record"]["seq"]

    def entries(self, *kinds):
        entries = self.call("gm", "GET", "/records")["entries"]
        return [entry for entry in entries if entry["record"]["kind"] in kinds]

    @property
    def traffic(self):
        """All that Foundry's server was given, and so all that any player can read."""
        return json.dumps(self.world.events, ensure_ascii=False)
