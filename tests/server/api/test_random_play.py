"""Seats send requests at random about a few sheets whose names collide. Whatever they do, the table stays sound."""

import json
import random
from collections import Counter

import pytest

from rollbridge.ledger.verifier import verify
from rollbridge.operations.backup.copy_tables import check_table

STEPS = 1_500
NAMES = "Troll", "Troll", "troll", "Mara"
NUMBERS = 0, 1, -1, 2, -0.5, 0.1, 1e-320, 2**53 - 1, -(2**53 - 1)
SHEETS = {
    "roll20": [{"hp": 9, "init": 2}, {"hp": "12", "HP": 0.5, "init": "x"}, {}],
    "middens": [{"Valorous": 3, "Hardened Violence": 1, "hp": 3} | more for more in ({}, {"Free Inspirations": 2})],
    "viscounts": [{"Spirit": 0, "Physique": 1, "hp": 3, "vice.Gambling": boxes} for boxes in (1, 8)],
}
FORMULAS = {
    "roll20": ["1d20", "/gmroll 1d6+@{hp}", "1d6/3", "1/(1d1-1)", "3d6>4"],
    "roll20-macro": ["[[1d4+@{Troll|hp}]]", "[[@{troll|hp}]] [[1d6+@{Mara|hp}]]", "Hello", "[[?{Bonus|1}]]", "@{hp}"],
    "middens": ["VaHV", "VaHV 12 free 1", "VaHV 9 ease 1 keep choose", "VaHV keep choose"],
    "viscounts": ["3", "Phys 10X2 taint 3", "resist Gambling", "4 7X2"],
}
TARGETS = 0, 12, -3, "12", "\x1c5", "²", "Hard", "7X3", "X2", "9" * 99


class RandomPlay:
    """`done` counts the requests of each method that succeeded."""

    def __init__(self, seed, system, seats):
        self.random, self.system, self.seats = random.Random(seed), system, seats
        self.done, self.fight, self.seqs = Counter(), [], {"roll": [0], "call": [0], "sheet": [0]}

    def pick(self, *options):
        return self.random.choice(options)

    def some(self, **fields):
        """Each field with one of its options, or more often not at all."""
        return {name: self.pick(*options) for name, options in fields.items() if self.random.random() < 0.3}

    def recent(self, *kinds):
        return self.pick(*self.seqs[self.pick(*kinds)][-4:])

    def ids(self):
        return [seat.id for seat in self.seats]

    def formula(self):
        system = self.pick(self.system, self.system, *FORMULAS)
        return {"system": system, "formula": self.pick(*FORMULAS[system])}

    def sheet_path(self, rest=""):
        return f"/sheets/{self.pick(*NAMES)}{rest}" + self.pick("", "", "", f"?owner={self.pick(*self.ids())}")

    def put_sheet(self):
        options = self.some(owner=self.ids(), notes=["Limps."]) | {"private": self.pick(None, True, True, False)}
        return "PUT", self.sheet_path(), {"values": self.pick(*SHEETS[self.system]), **options}

    def delete_sheet(self):
        return "DELETE", self.sheet_path()

    def change_value(self):
        number = self.pick(*NUMBERS)
        how = self.pick({"by": number}, {"to": number}, {"roll": self.recent("roll"), "times": number})
        value = self.pick("hp", "hp", "Hp", "free inspirations", "vice.gambling", "a..\n")
        return "POST", self.sheet_path("/changes"), {"value": value, **how, **self.some(limit=NUMBERS, id="abcdefg")}

    def roll(self):
        options = self.some(show=["total"], target=[9], call=[self.recent("call")], data=[{"hp": 1, "Troll|hp": 2}])
        options |= {"character": self.pick(None, *NAMES), "visibility": self.pick(None, "public", "gm", "gm", "blind")}
        return "POST", "/rolls", self.formula() | options

    def answer(self):
        plain = {"formula": self.pick(*FORMULAS["roll20"]), "system": "roll20", "visibility": self.pick("gm", "blind")}
        return "POST", "/rolls", self.pick(plain, self.roll()[2]) | {"call": self.recent("call")}

    def follow_up(self):
        deed = self.pick("reveal", "reveal", "apply", "keep")
        body = {"dice": [0, 1]} if deed == "keep" else None
        return "POST", f"/records/{self.recent('roll', 'roll', 'call', 'sheet')}/{deed}", body

    def call(self):
        target = self.pick(None, self.pick(*TARGETS), {"roll": self.recent("roll")}, {"seat": self.pick(*self.ids())})
        options = self.some(sealed=[True], blind=[True], under=[False, True], seats=[self.ids()[:3]])
        return "POST", "/calls", {"purpose": "Luck", "target": target, **self.formula(), **options}

    def close(self):
        return "POST", f"/calls/{self.recent('call')}/close"

    def read(self):
        return "GET", self.pick(f"/calls/{self.recent('call')}", "/calls", "/sheets", "/stats", "/records?q=troll")

    def preview_fight(self):
        entrant = self.some(name=NAMES, seat=self.ids(), value=["hp"], dice=["2d6", "1d"], hidden=[True, False])
        return "POST", "/initiative/preview", {"entrants": [{"character": self.pick(*NAMES), **entrant}]}

    def change_fight(self):
        score = self.pick({"score": self.pick(*NUMBERS)}, {"roll": self.recent("roll"), **self.some(part=[0, 1])})
        new = {"name": "Imp", **score, **self.some(hidden=[True], character=NAMES, seat=self.ids())}
        old = self.pick(*self.fight or ["nobody"])
        edit = {"id": old, **self.some(hidden=[True, False], score=NUMBERS)}
        changes = {"add": [new]}, {"add": [new] * 2, "remove": [old]}, {"edit": [edit]}, {"remove": [old]}
        return "POST", "/initiative", self.pick(*changes * 3, {"start": True}, {"end": True})

    def pass_turn(self):
        return "POST", "/initiative/turn", {"step": self.pick("next", "next", "back")}

    DEEDS = delete_sheet, call, call, close, read, preview_fight, change_fight, pass_turn
    DEEDS += (put_sheet, change_value, roll, answer, follow_up) * 3

    async def step(self):
        deed, seat = self.pick(*self.DEEDS), self.pick(self.seats[0], *self.seats)
        request = deed(self)
        reply = await seat.call(*request)
        assert reply.status < 500, request
        if reply.status >= 300:
            return
        self.done[deed.__name__] += 1
        body = reply.body or {}
        if (kind := body.get("record", {}).get("kind")) in self.seqs:
            self.seqs[kind].append(body["record"]["seq"])
        elif "values" in body:
            self.seqs["sheet"].append(body["seq"])
        elif "order" in body:
            self.fight = [combatant["id"] for combatant in body["order"]]


@pytest.mark.parametrize("system", SHEETS)
async def test_no_request_fails_and_the_log_receipts_and_facts_hold(api, store, store_place, system):
    gm = await api.table(system)
    seats = [gm, await gm.seat(), await gm.seat("Tom"), await gm.seat("Ines", "gm")]
    play = RandomPlay(f"{system} {store_place.shared}", system, seats)
    for step in range(STEPS):
        await play.step()
        if step == STEPS * 3 // 4:
            await gm.call("DELETE", f"/seats/{seats[2].id}")
    assert play.done.keys() == {deed.__name__ for deed in play.DEEDS}

    await gm.verified()
    await gm.call("POST", "/end", {"reveal_all": True})
    for entry in await gm.entries(kind="privatesheet"):
        assert (await gm.call("POST", f"/records/{entry['record']['seq']}/reveal")).status in (200, 201, 409)
    await gm.verified()
    for seq in play.seqs["roll"][1:]:
        report = verify(json.dumps((await gm.call("GET", f"/records/{seq}/receipt")).body).encode())
        assert report.sound, (seq, report.problem)
    await check_table(store, gm.table, lambda _: None)
