"""A `Host` that also writes private sheets, calls and fights."""

import copy

from rollbridge.ledger.canonical import digest
from tests.ledger.host import Host, present
from tests.ledger.roll_table_logs import Claimed

TROLL = {"hp": 84, "claw": 7}


class ClaimedSheets(Claimed):
    """What a macro reads: these values by their sheet's name, and the roll tables of these records."""

    def __init__(self, sheets, tables, drawn):
        super().__init__(tables, drawn)
        self.sheets = {name.casefold(): values for name, values in sheets.items()}

    def sheet(self, character):
        return self.sheets.get(character.casefold())


def seq_of(record):
    return record["seq"] if isinstance(record, dict) else record


def fighter(id_, score, **fields):
    return {"id": id_, "name": id_.title(), "score": score} | fields


class GameHost(Host):
    """Wherever a method takes an earlier record, it also takes a bare seq."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        #: What each record sealed, by its seq.
        self.contents = {}

    def seal(self, type_, **fields):
        contents = self.contents[len(self.records)] = present({"type": type_, "salt": self.random().hex()} | fields)
        return digest(contents)

    def private(self, name="Troll", values=TROLL, *, seat="gm", owner=None, replaces=None, applies=None):
        sheet = None if values is None else {"owner": owner or seat, "values": values}
        sealed = self.seal("sheet", name=name, sheet=sheet, applies=seq_of(applies))
        return self.write("privatesheet", seat=seat, sealed=sealed, replaces=seq_of(replaces))

    def unseal(self, record, seat="gm", public=None, **changes):
        contents = copy.deepcopy(self.contents[seq_of(record)]) | changes
        return self.write("unseal", seat=seat, opens=seq_of(record), contents=contents, public=public)

    def roll_for(self, version, formula="1d20+@{claw}", visibility="public", *, seat="gm", **request):
        """Roll for a private sheet. `of` and `values` claim another name or other values for it."""
        contents = self.contents[seq_of(version)]
        request = {"of": contents["name"], "values": contents.get("sheet", {}).get("values")} | request
        return self.roll(seat, formula, visibility, inputs={"private": {request["of"]: seq_of(version)}}, **request)

    def macro(self, formula, *versions, sheets=(), tables=(), drawn=(), inputs=(), seat="gm", **request):
        """Roll a macro that reads these private sheets, and any public ones. `sheets` claims other values for some."""
        private = {self.contents[one["seq"]]["name"]: one["seq"] for one in versions}
        values = {name: self.contents[seq]["sheet"]["values"] for name, seq in private.items()}
        sources = ClaimedSheets(self.sheets | values | dict(sheets), tables, sorted(drawn))
        inputs = present({"private": private or None}) | dict(inputs)
        return self.roll(seat, formula, system="roll20-macro", sources=sources, inputs=inputs, **request)

    def call(self, seats=("ann", "bob"), *, secret=None, **fields):
        """Call for a roll. `secret` is a target to seal."""
        sealed = None if secret is None else self.seal("target", target=secret)
        call = {"seat": "gm", "id": self.random().hex()[:8], "purpose": "Stealth", "formula": "1d20", "sealed": sealed}
        return self.write("call", **call | {"system": self.system, "seats": list(seats)} | fields)

    def answer(self, call, seat="ann", visibility="public", formula="1d20", **request):
        return self.roll(seat, formula, visibility, call=seq_of(call), **request)

    def close(self, call, seat="gm"):
        return self.write("close", seat=seat, call=seq_of(call))

    def fight(self, *order, **fields):
        start = {"seat": "gm", "id": self.random().hex()[:8], "round": 1, "turn": order[0]["id"] if order else None}
        return self.write("initiative", order=list(order), sealed=self.seal("order", order=order), **start | fields)

    def turn(self, id_, round_=1, seat="gm"):
        return self.write("turn", seat=seat, round=round_, turn=id_)

    def result_of(self, record):
        return (record.get("roll") or self.hidden[record["seq"]])["result"]

    def last_roll(self):
        return next(record for record in reversed(self.records) if record["kind"] == "roll")


def receipt_in(records, roll):
    """Return the receipt that a service with this log would give for the record `roll`."""
    seq, seat, call = roll["seq"], roll["seat"], roll.get("call")
    publishers = [one["seq"] for one in records[:seq] if one.get("seat") == seat and "next" in one]
    seqs = {0, publishers[0], publishers[-1], seq, call, seq - ("secrets" in roll)}
    seqs |= {one["seq"] for one in records if one.get("of") == seq or ("opens" in one and one["opens"] == call)}
    for one in records:
        data = one.get("roll", {}).get("data", {}) if seq in (one["seq"], one.get("of")) else {}
        seqs |= {value for key, value in data.items() if key.startswith("t[")}
    return {"receipt": [one for one in records if one["seq"] in seqs]}
