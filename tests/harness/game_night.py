"""Plays an evening with private sheets, shown totals, calls and a fight, at a `middens` table of a `Service`."""

import secrets

TRAITS = {"Valorous": 3, "Hardened Violence": 1}
INSPIRED = TRAITS | {"Free Inspirations": 3}
TROLL = {"values": {"hp": 84017, "claw": 7731, "init": 5519}, "notes": "Fears embers.", "private": True}
#: What only the GMs know at the end: of a private sheet, of a sealed target, and of a hidden combatant.
SECRETS = "Gnarlbeard", "84017", "7731", "5519", "embers", "60913", "Skulker"
CHANGE = {"value": "hp", "by": -7, "id": "a resent change"}
OPEN_CALL = {"purpose": "Nerve", "formula": "VaHV", "target": 60913, "sealed": True, "id": "a resent call"}


class GameNight:
    """`gm` and `player` are grants. After `play`, a sealed call is open, and it is a hidden combatant's turn."""

    def __init__(self, service, gm, player):
        self.service, self.gm, self.player = service, gm, player

    def post(self, seat, path, body=None):
        return self.service.call(seat, "POST", path, body)

    def put(self, seat, name, values, **fields):
        return self.service.call(seat, "PUT", f"/sheets/{name}", {"values": values, **fields})

    def roll(self, seat, formula, **fields):
        fair = {"commit": self.service.call(seat, "GET", "")["you"]["commit"], "nonce": secrets.token_hex(16)}
        return self.post(seat, "/rolls", {"formula": formula, **fair, **fields})["record"]["seq"]

    def call(self, purpose, formula, **fields):
        request = {"purpose": purpose, "formula": formula, "seats": [self.player["seat"]], **fields}
        return self.post(self.gm, "/calls", request)["record"]["seq"]

    def reveal(self, seq):
        self.post(self.gm, f"/records/{seq}/reveal")

    def play(self):
        """Return the seq of an answer to a call whose sealed target was then opened."""
        self._sheets()
        self._inspirations()
        answer = self._calls()
        self._fight()
        return answer

    def _sheets(self):
        gm, player = self.gm, self.player
        self.put(gm, "Gnarlbeard", **TROLL)
        self.roll(gm, "1d20 + @{claw}", system="roll20", character="Gnarlbeard", visibility="gm")
        self.post(gm, "/sheets/Gnarlbeard/changes", CHANGE)
        self.put(gm, "Ogre", {"hp": 59, "club": 6}, private=True)
        attack = {"system": "roll20", "character": "Ogre", "show": "total", "target": 15}
        self.reveal(self.roll(gm, "1d20 + @{club}", visibility="gm", **attack))
        self.roll(gm, "1d20 + @{club}", visibility="blind", **attack)
        damage = self.roll(player, "2d6", system="roll20", target=7)
        self.reveal(self.post(gm, "/sheets/Ogre/changes", {"value": "hp", "roll": damage, "times": -1})["seq"])
        self.put(gm, "Imp", {"hp": 3}, private=True)
        self.service.call(gm, "DELETE", "/sheets/Imp")

    def _inspirations(self):
        for name, private in ("Wren", False), ("Hermit", True):
            self.put(self.gm, name, INSPIRED, owner=self.player["seat"], private=private)
            self.roll(self.player, "VaHV 12 free 1", character=name, visibility="public")
        hidden = self.roll(self.player, "VaHV 12 ease 1", character="Hermit", visibility="gm", show="total")
        self.post(self.gm, f"/records/{hidden}/apply")

    def _calls(self):
        gm, player = self.gm, self.player
        sealed = self.call("Courage", "VaHV", target="Easy", sealed=True)
        answer = self.roll(player, "VaHV + 1", character="Wren", call=sealed)
        self.reveal(sealed)
        opposed = self.call("Wrestling", "1d20", system="roll20", target={"seat": gm["seat"], "formula": "1d20 + 2"})
        for seat, formula in (player, "1d20"), (gm, "1d20 + 2"):
            self.roll(seat, formula, system="roll20", call=opposed)
        blind = self.call("Sanity", "1d100", system="roll20", target=45, under=True, blind=True)
        self.roll(player, "1d100", system="roll20", visibility="blind", call=blind)
        self.post(gm, f"/calls/{self.call('Balance', '5', system='viscounts', target='7X3')}/close")
        self.post(gm, "/calls", OPEN_CALL)
        return answer

    def _fight(self):
        entrants = [
            {"character": "Wren", "seat": self.player["seat"], "bonus": 30},
            {"name": "A shape", "character": "Gnarlbeard", "bonus": 15},
            {"name": "Skulker", "hidden": True},
        ]
        added = []
        for planned in self.post(self.gm, "/initiative/preview", {"entrants": entrants})["rolls"]:
            combatants = planned.pop("combatants")
            seq = self.roll(self.gm, **planned)
            added += [combatant | {"roll": seq} for combatant in combatants]
        self.post(self.gm, "/initiative", {"add": added, "start": True})
        for _ in range(2):
            self.post(self.gm, "/initiative/turn", {})


def game_state(service, seat):
    """What a seat is told of the sheets, the calls and the fight."""
    return {path: service.call(seat, "GET", path) for path in ("/sheets", "/calls", "/initiative")}


def assert_plays_on(service, gm, player):
    """Assert that a table that was left by `GameNight.play` knows its resends, its open call and its hidden turn."""
    night, head = GameNight(service, gm, player), service.call(gm, "GET", "")["head"]
    assert night.post(gm, "/sheets/Gnarlbeard/changes", CHANGE)["values"]["hp"] == 84010
    call = night.post(gm, "/calls", OPEN_CALL)["record"]["seq"]
    assert service.call(gm, "GET", "")["head"] == head
    night.roll(player, "VaHV", character="Hermit", visibility="gm", call=call)
    assert [seat["verdict"] for seat in service.call(gm, "GET", f"/calls/{call}")["seats"]] == ["fail"]
    fight = night.post(gm, "/initiative/turn", {})
    assert (fight["round"], fight["turn"]) == (2, fight["order"][0]["id"])
    night.reveal(service.call(gm, "GET", "/sheets/Gnarlbeard")["seq"])
    assert service.call(player, "GET", "/sheets/Gnarlbeard")["notes"] == TROLL["notes"]
