"""Whatever its seats ask for, the real service never writes what the verifier would call a forgery."""

import json
import random

import pytest

from rollbridge.ledger.verifier import verify

# Values under several spellings, values that name others, and ones that a roll picks up without naming them.
VALUES = {
    **dict.fromkeys(
        ["Physique", "phys", "Horse", "HORSE ", "Horse Racing", "Spirit", "Cruel", "cr", "FI"], (1, 3, "2")
    ),
    **dict.fromkeys(["taint.Horse", "Taints.horse", "taint.phys", "relationship.Ash"], (0, 1, 2)),
    **dict.fromkeys(["dex", "DEX", "Mara|dex", "selected|dex", "dex|max", "Dex"], (1, 2.5, "3", "1d4", "@{Horse}")),
    "vice.Drink": (0, 9, 10),
    "Free Inspirations": (0, 1, 3),
}
FORMULAS = {
    "viscounts": ["Phys + Horse 9X2", "physique + Horse Racing with Ash", "resist Drink", "/gr Phys", "2"],
    "middens": ["CrFI+Horse 9", "CrFI keep choose", "/br CrFI", "CrFI 12 free 1", "CrFI 9 ease 1 keep choose"],
    "roll20": ["1d20+@{dex}", "@{selected|dex}+@{DEX}", "/gr 1d6+@{Mara|dex}+@{dex|max}", "1/(1d2-1)"],
    "foundry": ["1d20+@dex", "@Dex + @phys", "/br 1d4+@missing"],
}
MACROS = [
    "[[1d20+@{Mara|dex}]] [[1d20+@{ash|dex}]]",
    "[[@{MARA|dex}+@{dex}]]",
    "[[1t[Deck]]] [[@{Ash|Horse}]]",
    "[[1t[Loot]]] [[@{Ash|Horse}]] [[@{Mara|Spirit}]]",
    "[[1t[Loot]]]",
    "[[1d6/4]]",
]
NAMES = ["Mara", "Mara", "mara", "Ash", "Ash"]
SHEET = {"Physique": 3, "Horse": 2, "Spirit": 1, "Cruel": 3, "FI": 1, "dex": 1, "vice.Drink": 8}
TARGETS = [None, 0, 12, "7X3", "Hard"]
#: How often each method of `RandomTable` is taken.
DEEDS = {
    "roll": 30,
    "answer": 10,
    "put_sheet": 12,
    "change_value": 3,
    "delete_sheet": 1,
    "reveal": 8,
    "reveal_sheet": 1,
    "keep": 4,
    "apply": 3,
    "call": 5,
    "close": 1,
    "change_fight": 4,
    "pass_turn": 2,
    "put_roll_table": 2,
}


class RandomTable:
    """A table whose seats ask for things at random. Many of their requests are refused."""

    def __init__(self, service, system, seed):
        self.service, self.system, self.rng = service, system, random.Random(seed)
        self.gm = service.create_table(system=system)
        roles = "gm", "player", "player", "player", "spectator"
        self.seats = [self.gm, *(service.add_seat(self.gm, role, role) for role in roles)]
        self.rolls, self.calls, self.sheets, self.versions, self.order = [], [], [], [], []

    def ask(self, method, path, body=None, *, seat=None):
        seat = seat or self.rng.choice([self.gm, *self.seats])
        status, reply = self.service.request(method, f"/v1/tables/{self.gm['table']}{path}", seat["token"], body)
        assert status < 500, reply
        return reply if status < 300 else None

    def pick(self, *options):
        return self.rng.choice(options)

    def sometimes(self, **fields):
        return {name: value for name, value in fields.items() if self.rng.random() < 0.25}

    def recent(self, seqs, most=9):
        return self.pick(*seqs[-most:] or [0])

    def seat_id(self):
        return self.pick(*self.seats)["seat"]

    def values(self, most):
        return {name: self.pick(*VALUES[name]) for name in self.rng.sample(list(VALUES), self.rng.randint(0, most))}

    def formula(self):
        system = self.pick(self.system, *FORMULAS, "roll20-macro", "roll20-macro")
        return {"formula": self.pick(*FORMULAS.get(system, MACROS)), "system": system}

    def sheet_path(self, rest=""):
        return f"/sheets/{self.pick(*NAMES)}{rest}" + self.pick("", "", "", f"?owner={self.seat_id()}")

    def roll(self, **fields):
        """Most rolls are for a sheet that was written lately, by its owner or a GM, so that many are made."""
        name, owner = self.recent(self.sheets or [(None, None)], 4)
        seat = self.pick(None, self.gm, *[one for one in self.seats if one["seat"] == owner] * 2)
        request = self.formula() | {"character": self.pick(name, name, name, None, self.pick(*NAMES))}
        request |= {"data": self.values(self.pick(0, 2, 5)), "visibility": self.pick("public", "public", "gm", "blind")}
        if request["visibility"] != "public":
            request |= self.sometimes(show="total")
        if request["system"] in ("roll20", "foundry"):
            request |= self.sometimes(target=10)
        if entry := self.ask("POST", "/rolls", request | fields, seat=seat):
            self.rolls.append(entry["record"]["seq"])

    def answer(self):
        self.roll(call=self.recent(self.calls, 4), **self.pick({}, {"character": None, "formula": "4", "system": None}))

    def put_sheet(self):
        values = SHEET | self.sometimes(**{"Free Inspirations": 5}) | self.values(self.pick(0, 3))
        request = {"values": values, "private": self.pick(None, True, True, False)}
        if sheet := self.ask("PUT", self.sheet_path(), request | self.sometimes(owner=self.seat_id(), notes="Limps.")):
            self.sheets.append((sheet["name"], sheet["owner"]))
            self.versions += [sheet["seq"]] if sheet.get("private") else []

    def change_value(self):
        change = self.pick({"by": 1}, {"to": 2}, {"roll": self.recent(self.rolls), "times": -0.5, "limit": 0})
        self.ask("POST", self.sheet_path("/changes"), {"value": self.pick(*SHEET, "Free Inspirations"), **change})

    def delete_sheet(self):
        self.ask("DELETE", self.sheet_path())

    def reveal(self):
        self.ask("POST", f"/records/{self.recent(self.pick(self.rolls, self.rolls, self.calls), 40)}/reveal")

    def reveal_sheet(self):
        self.ask("POST", f"/records/{self.recent(self.versions)}/reveal", seat=self.gm)

    def keep(self):
        self.ask("POST", f"/records/{self.recent(self.rolls)}/keep", {"dice": [1, 0]})

    def apply(self):
        self.roll(formula="resist Drink", system="viscounts", visibility="gm", data={})
        self.ask("POST", f"/records/{self.recent(self.rolls, 1)}/apply")

    def call(self):
        target = self.pick(*TARGETS * 2, {"roll": self.recent(self.rolls)}, {"seat": self.seat_id(), "formula": "3"})
        request = self.pick(self.formula(), {"formula": "4", "system": "roll20"}) | {"sealed": self.pick(True, False)}
        request |= self.sometimes(blind=True, under=True, seats=[self.seat_id(), self.gm["seat"]])
        if entry := self.ask("POST", "/calls", request | {"purpose": "Luck", "target": target}, seat=self.gm):
            self.calls.append(entry["record"]["seq"])

    def close(self):
        self.ask("POST", f"/calls/{self.recent(self.calls)}/close", seat=self.gm)

    def change_fight(self):
        score = self.pick(
            {"score": 2.5}, *[{"roll": self.recent(self.rolls), **self.sometimes(part=self.pick(0, 1))}] * 3
        )
        new = {"name": "Imp", **score, **self.sometimes(hidden=True, character=self.pick(*NAMES), seat=self.seat_id())}
        old = self.recent([one["id"] for one in self.order] or ["nobody"])
        edit = {"id": old, "hidden": self.pick(True, False), **self.sometimes(score=7)}
        change = self.pick(*[{"add": [new]}] * 5, {"edit": [edit]}, {"remove": [old]}, {"start": True}, {"end": True})
        if fight := self.ask("POST", "/initiative", change, seat=self.gm):
            self.order = fight["order"]

    def pass_turn(self):
        self.ask("POST", "/initiative/turn", {"step": self.pick("next", "next", "back")}, seat=self.gm)

    def put_roll_table(self):
        name = self.pick("Loot", "Deck")
        rows = [{"text": f"[[1d{sides}]] rats"} for sides in range(2, self.rng.randint(4, 9))]
        assert self.ask("PUT", f"/rolltables/{name}", {"rows": rows, "deck": name == "Deck"}, seat=self.gm)

    def play(self, steps):
        for step, deed in enumerate(self.rng.choices(list(DEEDS), DEEDS.values(), k=steps)):
            getattr(self, deed)()
            if step in (steps // 2, steps * 3 // 4):  # A GM and a player are removed, and their sheets stay.
                self.service.call(self.gm, "DELETE", f"/seats/{self.seats.pop(1)['seat']}")

    def end(self):
        """End the table, and open everything. A sheet cannot be made public beside another of its name."""
        names = set()
        for sheet in reversed(self.service.call(self.gm, "GET", "/sheets")["sheets"]):
            if sheet["name"].casefold() in names:
                self.service.call(self.gm, "DELETE", f"/sheets/{sheet['name']}?owner={sheet['owner']}")
            names.add(sheet["name"].casefold())
        self.service.call(self.gm, "POST", "/end", {"reveal_all": True})
        for record in map(json.loads, self.log().splitlines()):
            if record["kind"] == "privatesheet":
                self.service.call(self.gm, "POST", f"/records/{record['seq']}/reveal")

    def log(self):
        return self.service.call(self.gm, "GET", "/log")

    def receipts(self):
        return {seq: self.service.call(self.gm, "GET", f"/records/{seq}/receipt") for seq in self.rolls}


@pytest.mark.parametrize("system", FORMULAS)
def test_random_play_verifies_as_a_log_and_as_receipts(service, system):
    table = RandomTable(service, system, system)
    table.play(1200)
    during, early_receipts = verify(table.log()), table.receipts()
    table.end()
    report = verify(table.log(), table=table.gm["table"])
    for one in during, report:
        assert one.sound, (one.seq, one.problem)
    counts = report.counts
    assert (counts.rolls, counts.sealed, counts.sealed_targets, counts.odd_sheets) == (len(table.rolls), 0, 0, 0)
    assert min(counts.revealed, counts.overridden, counts.draws, counts.opened_targets, during.counts.shown) > 0
    assert during.counts.sealed_sheet_rolls > counts.sealed_sheet_rolls == 0
    kinds = {json.loads(line)["kind"] for line in table.log().splitlines()}
    assert kinds >= {"privatesheet", "unseal", "call", "close", "initiative", "turn", "unseat"}
    for receipt in *early_receipts.values(), *table.receipts().values():
        assert verify(receipt).sound, json.dumps(receipt)
