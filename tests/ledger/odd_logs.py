"""Logs in which one field of a private sheet, a call, a fight or a shown total is odd, and yet all is signed."""

import copy
import json
from functools import cache

from rollbridge.ledger.canonical import digest
from tests.ledger.game_host import GameHost, fighter, receipt_in

ODD_VALUES = [..., None, True, False, 0, -1, 7, 2**53 - 1, 1.5, "", "ann", "7X3", "__proto__", [], [{}], {}, {"a": []}]
NEW_KINDS = {"privatesheet", "call", "close", "unseal", "initiative", "turn"}
NEW_FIELDS = {"shown", "show", "call", "private", "target"}
ENVELOPE = {"v", "table", "seq", "prev", "time", "kind", "hash", "sig"}


def _sheet(host):
    first = host.private(values={"hp": 1})
    second = host.private(values={"hp": 2}, replaces=first, applies=host.roll("gm", visibility="gm"))
    host.roll_for(second, "@{hp}")
    host.unseal(first)
    host.unseal(second, public=True)


def _call(host):
    call = host.call(["ann"], secret="7X3", blind=True, system="viscounts")
    host.reveal("gm", host.answer(call, "ann", "blind", "5", system="viscounts"))
    host.unseal(call)
    host.close(call)


def _duel(host):
    call = host.call(["ann", "gm"], target={"seat": "gm", "formula": "1d4"}, under=True)
    host.reveal("gm", host.answer(call, "ann", "gm", show=True, witnesses=["bob"], inputs={"target": 9}))


def _fight(host):
    rolled = host.macro("[[7]] [[1]]")
    host.fight(fighter("orc", 7, roll=rolled["seq"], part=0, seat="ann", character="Orc"))
    host.turn("orc")


def _paths(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from _paths(inner, (*path, key))


def _with_value(host, seq, path, value):
    """Return the host's records with one value changed. What it is in is sealed again, and all is signed again."""
    records = copy.deepcopy(host.records)
    part = record = records[seq]
    for step in path[:-1]:
        part = part[step]
    if value is ...:
        del part[path[-1]]
    else:
        part[path[-1]] = value
    for field, of in ("contents", "opens"), ("roll", "of"):
        if path[0] == field and field in record and of in record:
            records[seq := record[of]]["sealed"] = digest(record[field])
    for later in range(seq, len(records)):
        records[later] = host.sign(records[later] | {"prev": records[later - 1]["hash"]})
    return records


@cache
def odd_files():
    """Return each log, and its last roll's receipt if that holds the odd record, by a name that says what is odd."""
    files = {}
    for play in _sheet, _call, _duel, _fight:
        play(host := GameHost())
        in_receipt = [one["seq"] for one in receipt_in(host.records, host.last_roll())["receipt"]]
        for seq, record in enumerate(host.records):
            for path in _paths(record):
                if path[0] in ENVELOPE or not (record["kind"] in NEW_KINDS or NEW_FIELDS & set(path)):
                    continue
                for value in ODD_VALUES:
                    records, name = _with_value(host, seq, path, value), (play.__name__, seq, path, repr(value))
                    files["log", *name] = json.dumps(records)
                    if seq in in_receipt:
                        files["receipt", *name] = json.dumps({"receipt": [records[one] for one in in_receipt]})
    return files
