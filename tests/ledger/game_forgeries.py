"""Forged logs with shown totals, private sheets, calls and fights, for both verifiers.

Each forgery has a function that writes it to a new `GameHost`, and words that the problem must have. The last record
is always the first bad one.
"""

from tests.ledger.game_host import TROLL, fighter
from tests.ledger.game_logs import BOTH, HURT
from tests.ledger.host import CRUEL, HADLEY
from tests.ledger.roll_table_logs import DECK, put
from tests.ledger.witnessed_logs import ALL

STRONG = {"owner": "gm", "values": TROLL | {"claw": 12}}


def _steps(first, *steps):
    """Return a forgery that takes each step in turn, and hands it the host and the first step's record."""

    def forge(host):
        record = first(host)
        for step in steps:
            step(host, record)

    return forge


def _call(*steps, **fields):
    return _steps(lambda host: host.call(**fields), *steps)


def _sheet(*steps, **fields):
    return _steps(lambda host: host.private(**fields), *steps)


def _answer(seat="ann", visibility="public", **request):
    return lambda host, call: host.answer(call, seat, visibility, **request)


def _unseal(**changes):
    return lambda host, record: host.unseal(record, **changes)


def _roll_for(**request):
    return lambda host, version: host.roll_for(version, **request)


def _replace(**fields):
    return lambda host, version: host.private(replaces=version, **{"values": HURT} | fields)


def _close(host, call):
    host.close(call)


def _reveal(host, _):
    host.reveal("gm", host.last_roll())


def _unseal_last(host, _):
    host.unseal(max(host.contents))


def _shown(shown, formula="1d20", **request):
    return lambda host: host.reveal("gm", host.roll("ann", formula, "gm", fields={"shown": shown}, **request))


def _seals(type_, kind, **contents):
    """Return a forgery in which a record of this kind sealed something else than it should, and it is opened."""

    def forge(host):
        record = host.call(secret=1) if kind == "call" else host.private()
        del host.records[-1]
        host.write(
            **{name: record[name] for name in record.keys() - {"hash"}} | {"sealed": host.seal(type_, **contents)}
        )
        if kind == "call":
            host.answer(record)
        host.unseal(record)

    return forge


def _retarget(roll):
    roll["target"] = 1


def _score(visibility="public", formula="1d20", *, off=0, reveal=(), **fields):
    """Return a forgery of a score that is `off` from its roll's. `reveal` has "before" or "after" the order."""

    def forge(host):
        rolled = host.macro(formula, visibility=visibility) if "[[" in formula else host.roll("gm", formula, visibility)
        result = host.result_of(rolled)
        score = result["detail"]["totals"][0] if "[[" in formula else result.get("total", 0)
        if "before" in reveal:
            host.reveal("gm", rolled)
        host.fight(fighter("troll", score + off, **{"roll": rolled["seq"]} | fields))
        if "after" in reveal:
            host.fight(round=0)
            host.reveal("gm", rolled)

    return forge


def _raise_a_score(host):
    _score()(host)
    [troll] = host.records[-1]["order"]
    host.fight(troll | {"score": troll["score"] + 1})


def _two_sheets(*, sheets=(), inputs=(), order=("Ogre", "Troll"), **request):
    def forge(host):
        host.sheet("gm", "Mara", {"dex": 3})
        versions = {"Troll": host.private(), "Ogre": host.private("Ogre", {"club": 4})}
        host.macro(BOTH, *versions.values(), sheets=sheets, inputs=inputs, **request)
        for name in order:
            host.unseal(versions[name])

    return forge


def _draw_with(host, version):
    deck = put(host, "Deck", DECK)
    host.macro("[[1t[Deck]]] [[@{claw}]]", version, tables=[deck], of="Troll", values=STRONG["values"])


def _keep_an_inspiration(host):
    host.sheet("gm", "Mud", values := CRUEL | {"Free Inspirations": 1}, "ann")
    for _ in range(2):
        host.roll("ann", "CrFI 12 free 1", system="middens", of="Mud", values=values, inputs={"rules": 2})


def _names(private, formula="1d20", **request):
    """Return a forgery of a roll whose `private` is this, given the seq of one private sheet."""
    return _sheet(lambda host, one: host.roll("gm", formula, inputs={"private": private(one["seq"])}, **request))


_MACRO = {"formula": "[[1d20]]", "system": "roll20-macro"}
_ORC = fighter("orc", 9)

#: Forgeries that show in a log, and in the receipt of its last roll too.
ROLL_FORGERIES = {
    "a false shown total": (_shown({"total": 21}), "was shown"),
    "a false shown outcome": (_shown({"outcome": "success"}, "3", system="viscounts", outcome="failure"), "was shown"),
    "a total in place of an outcome": (_shown({"total": 0}, "3", system="viscounts", outcome="failure"), "was shown"),
    "an outcome in place of a total": (_shown({"outcome": "1"}, "1d1"), "was shown"),
    "a public roll that shows": (lambda host: host.roll("ann", show=True), "malformed"),
    "nothing shown": (lambda host: host.roll("ann", visibility="gm", fields={"shown": {}}), "malformed"),
    "both shown": (
        lambda host: host.roll("ann", visibility="gm", fields={"shown": {"total": 1, "outcome": "botch"}}),
        "malformed",
    ),
    "a player's blind roll that shows": (lambda host: host.roll("ann", visibility="blind", show=True), "Only a GM"),
    "a total shown against the intent": (
        lambda host: host.roll("ann", visibility="gm", witnesses=ALL, show=True, intent={"show": None}),
        "shows its total",
    ),
    "a total withheld against the intent": (
        lambda host: host.roll("ann", visibility="gm", witnesses=ALL, intent={"show": "total"}),
        "shows its total",
    ),
    "a roll's own target moved": (
        lambda host: (
            host.reveal("gm", host.roll("gm", "1d20", "gm", inputs={"target": 15})),
            host.forge("roll.target", 1),
        ),
        "not the roll that was sealed",
    ),
    "a target chosen after the faces": (lambda host: host.roll("ann", witnesses=ALL, lie=_retarget), "intent fixed"),
    "a target that is no whole number": (lambda host: host.roll("ann", inputs={"target": 1.5}), "malformed"),
    "an answer chosen after the faces": (_call(_answer(witnesses=ALL, intent={"call": None})), "call is not the one"),
    "an answer disowned after the faces": (
        _call(_answer(witnesses=ALL, fields={"call": None})),
        "call is not the one",
    ),
    "a second answer": (_call(_answer(), _answer()), "answered already"),
    "a second answer after a hidden one": (_call(_answer(visibility="gm"), _answer()), "answered already"),
    "an uncalled seat": (_call(_answer("gm")), "not called"),
    "an open answer to a blind call": (_call(_answer(), blind=True), "is blind"),
    "a gm answer to a blind call": (_call(_answer(visibility="gm"), blind=True), "is blind"),
    "a moved target": (_call(_answer(), _unseal(target=21), secret=15), "false reveal"),
    "a target with another salt": (_call(_answer(), _unseal(salt="0" * 64), secret=15), "false reveal"),
    "a target opened twice": (_call(_answer(), _unseal(), _unseal(), secret=15), "opened already"),
    "a target made public": (_call(_answer(), _unseal(public=True), secret=15), "Only a sheet"),
    "a target that a player opens": (_call(_answer(), _unseal(seat="ann"), secret=15), "Only a GM"),
    "a sealed target that is no test": (_call(_answer(), _unseal(), secret="9" * 5000 + "X2"), "such as 7X3"),
    "a call that sealed a sheet": (_seals("sheet", "call", name="Troll", sheet=STRONG), "not a target"),
    "an open target that is opened": (
        _call(_answer(), lambda host, call: (host.seal("target", target=1), host.unseal(7), host.forge("opens", 5))),
        "no sealed target",
    ),
    "no private sheets": (_names(lambda seq: {}, **_MACRO), "1 to 100"),
    "101 private sheets": (_names(lambda seq: {f"Orc {n}": seq for n in range(101)}, **_MACRO), "1 to 100"),
    "two private sheets of one name": (_names(lambda seq: {"Troll": seq, "troll": seq}, **_MACRO), "each of them once"),
    "a private sheet that a formula cannot read": (_names(lambda seq: {"Troll": seq}), "only a macro"),
}

#: Calls that are false by themselves. A receipt of an answer to one is unsound at the call.
CALL_FORGERIES = {
    "a player's call": (_call(seat="ann"), "Only a GM"),
    "a call on nobody": (_call(seats=[]), "1 to 100"),
    "a seat called twice": (_call(seats=["ann", "ann"]), "each of them once"),
    "a call on 101 seats": (_call(seats=["ann", *map(str, range(100))]), "1 to 100"),
    "two targets": (_call(target=0, secret=15), "both an open target and a sealed one"),
    "a target that is no test": (_call(target="hard"), "such as 7X3"),
    "an opponent who is not called": (_call(target={"seat": "gm"}), "opponent is neither"),
    "an empty opponent": (_call(target={}), "opponent is neither"),
    "a seat and a roll to beat": (_call(target={"seat": "bob", "roll": 4}), "opponent is neither"),
    "a roll to beat with a formula": (_call(target={"roll": 4, "formula": "1"}), "opponent is neither"),
    "a later roll to beat": (_call(target={"roll": 6}), "not an earlier roll"),
    "a flag that is false": (_call(blind=False), "malformed"),
}

#: Forgeries that only a log shows.
LOG_FORGERIES = {
    "a called spectator": (_call(seats=["eve"]), "spectator"),
    "a called seat that was removed": (lambda host: (host.unseat("bob"), host.call()), "removed"),
    "a seat's record to beat": (_call(target={"roll": 2}), "not an earlier roll"),
    "an answer to no call": (lambda host: host.answer(2), "not an earlier call"),
    "an answer to a later call": (lambda host: host.answer(6), "not an earlier call"),
    "a second answer after another roll": (
        _call(_answer(), lambda host, _: host.roll("ann"), _answer()),
        "answered already",
    ),
    "an intent to answer again": (
        _call(_answer(), _answer(witnesses=ALL), lambda host, _: host.records.pop()),
        "answered already",
    ),
    "an answer after the close": (_call(_close, _answer()), "had been closed"),
    "a second close": (_call(_close, _close), "closed already"),
    "a player's close": (_call(lambda host, call: host.close(call, "ann")), "Only a GM"),
    "a close of no call": (lambda host: host.close(host.roll("ann")), "not an earlier call"),
    "a call after the end": (lambda host: (host.write("end"), host.call()), "had ended"),
    "a spectator's private sheet": (_sheet(seat="eve"), "spectator"),
    "a version that replaces a seat": (_sheet(replaces=2), "latest version"),
    "a version that replaces itself": (_sheet(replaces=5), "latest version"),
    "two versions that replace one": (_sheet(_replace(), _replace()), "latest version"),
    "a version of a sheet made public": (_sheet(_unseal(public=True), _replace()), "latest version"),
    "a sheet changed afterwards": (_sheet(_roll_for(), _unseal(sheet=STRONG)), "false reveal"),
    "a sheet renamed afterwards": (_sheet(_unseal(name="Ogre")), "false reveal"),
    "a sheet opened twice": (_sheet(_unseal(), _unseal()), "opened already"),
    "a sheet that a player opens": (_sheet(_unseal(seat="ann"), seat="ann"), "Only a GM"),
    "a private sheet that sealed a target": (_seals("target", "privatesheet", target=15), "not a sheet"),
    "an opened order": (lambda host: host.unseal(host.fight(_ORC)), "neither a call nor a private sheet"),
    "a version opened before the one that it replaced": (_sheet(_replace(), _unseal_last), "the same sheet"),
    "a version of another sheet": (_sheet(_replace(name="Ogre"), _unseal(), _unseal_last), "the same sheet"),
    "a version after a deletion": (
        _sheet(_replace(values=None), _unseal(), _unseal_last, lambda host, _: host.private(replaces=6), _unseal_last),
        "the same sheet",
    ),
    "a deletion of nothing": (_sheet(_unseal(), values=None), "does not exist"),
    "a player's edit of a GM's sheet": (_sheet(_replace(seat="ann"), _unseal(), _unseal_last), "does not own"),
    "a sheet that a player gives away": (_sheet(_unseal(), seat="ann", owner="bob"), "give a sheet"),
    "an old version made public": (_sheet(_replace(), _unseal(public=True)), "has changed or is deleted"),
    "a deletion made public": (
        _sheet(_replace(values=None), _unseal(), lambda host, _: host.unseal(6, public=True)),
        "has changed or is deleted",
    ),
    "a public sheet's place taken": (
        _sheet(lambda host, _: host.sheet("ann", "Troll", {}), _unseal(public=True)),
        "a public sheet has that name",
    ),
    "two sheets of one name made public": (
        _sheet(_unseal(public=True), lambda host, _: host.unseal(host.private(), public=True)),
        "a public sheet has that name",
    ),
    "a private edit that applies a public roll": (
        lambda host: host.unseal(host.private(applies=host.roll("gm"))),
        "not a hidden roll",
    ),
    "a private edit that applies a later roll": (
        _sheet(lambda host, _: host.roll("gm", visibility="gm"), _unseal(), applies=6),
        "not a hidden roll",
    ),
    "a roll applied in private and in public": (
        lambda host: (
            host.private(applies=host.roll("gm", visibility="gm")),
            host.sheet("gm", "Mara", {}, applies=5),
            host.unseal(6),
        ),
        "applied already",
    ),
    "a player's private edit that applies a roll": (
        lambda host: host.unseal(host.private(seat="ann", applies=host.roll("ann", visibility="gm"))),
        "apply a roll",
    ),
    "a roll on a replaced version": (_sheet(_replace(), _roll_for()), "as that stood"),
    "a hidden roll on a replaced version": (_sheet(_replace(), _roll_for(visibility="gm"), _reveal), "as that stood"),
    "a roll on a version made public": (_sheet(_unseal(public=True), _roll_for()), "as that stood"),
    "a roll on a seat's record": (_names(lambda seq: {"Troll": 2}, **_MACRO), "as that stood"),
    "a sheet written after its roll": (
        _steps(
            lambda host: host.roll("gm", visibility="gm", inputs={"private": {"Troll": 6}}, **_MACRO),
            lambda host, _: host.private(),
            _reveal,
        ),
        "as that stood",
    ),
    "a sheet swapped for another": (_sheet(_roll_for(of="Ogre"), _unseal()), "which it is not"),
    "a sheet swapped, and opened first": (_sheet(_unseal(), _roll_for(of="troll")), "which it is not"),
    "a roll on a deletion": (
        _sheet(_replace(values=None), lambda host, _: host.roll_for(6, values=TROLL), _unseal(), _unseal_last),
        "which it is not",
    ),
    "a player's roll on a GM's sheet": (_sheet(_roll_for(seat="ann"), _unseal()), "could not see"),
    "a player's macro on a GM's sheets": (_two_sheets(seat="ann", order=["Ogre"]), "could not see"),
    "a player's order": (lambda host: host.fight(_ORC, seat="ann"), "Only a GM"),
    "a combatant twice": (lambda host: host.fight(_ORC, _ORC), "twice"),
    "a hidden combatant in the open": (lambda host: host.fight(_ORC | {"hidden": True}), "hidden"),
    "a private sheet's name in the open": (lambda host: host.fight(_ORC | {"private": True}), "hidden"),
    "scores that rise": (lambda host: host.fight(_ORC, fighter("elf", 9.5)), "best score to the worst"),
    "a fight in round 0": (lambda host: host.fight(_ORC, round=0), "do not fit"),
    "a round below 0": (lambda host: host.fight(round=-1), "do not fit"),
    "an order without a turn": (lambda host: host.fight(_ORC, turn=None), "do not fit"),
    "a stranger's turn in an order": (lambda host: host.fight(_ORC, turn="elf"), "do not fit"),
    "a turn in an empty order": (lambda host: host.fight(turn="orc"), "do not fit"),
    "a false score": (_score(off=1), "did not come to that"),
    "a false score, revealed before": (_score("gm", off=1, reveal=["before"]), "did not come to that"),
    "a false score, revealed after the fight": (_score("gm", off=1, reveal=["after"]), "did not come to that"),
    "a score raised in a later order": (_raise_a_score, "did not come to that"),
    "another part's score": (_score(formula="[[9]] [[1]]", part=1), "did not come to that"),
    "a part past the last": (_score(formula="[[9]] [[9]]", part=2), "did not come to that"),
    "a part below 0": (_score(formula="[[9]] [[9]]", part=-1), "did not come to that"),
    "a part of a plain roll": (_score(part=0), "did not come to that"),
    "a score from a void roll": (_score(formula="1/(1d1-1)"), "did not come to that"),
    "a score from a seat's record": (_score(roll=2), "no earlier roll"),
    "a score from a later roll": (_score(roll=7), "no earlier roll"),
    "a part of no roll": (lambda host: host.fight(_ORC | {"part": 0}), "no earlier roll"),
    "a player's turn": (lambda host: (host.fight(_ORC), host.turn("orc", seat="ann")), "Only a GM"),
    "a stranger's turn": (lambda host: (host.fight(_ORC), host.turn("elf")), "not in the fight"),
    "a turn in round 0": (lambda host: (host.fight(_ORC), host.turn("orc", 0)), "counted from 1"),
    "a turn before any fight": (lambda host: host.turn("orc"), "not in the fight"),
    "a turn after the fight": (lambda host: (host.fight(_ORC), host.fight(round=0), host.turn("orc")), "not in the"),
}

_STRONGER = {"values": STRONG["values"]}
_UNTAINTED = {"Spirit": 2, "Horse": 2}
_DISSOLUTE = {"name": "Hadley", "values": HADLEY | {"vice.Gambling": 10}, "seat": "ann"}

#: Forgeries that show only once a formula is read with a sheet. The page leaves them to the command.
VALUE_FORGERIES = {
    "a public roll's value": (_sheet(_roll_for(**_STRONGER), _unseal()), 'took "12"'),
    "a value, revealed before the opening": (
        _sheet(_roll_for(visibility="gm", **_STRONGER), _reveal, _unseal()),
        "does not fit the roll at seq 6",
    ),
    "a value, revealed after the opening": (
        _sheet(_roll_for(visibility="gm", **_STRONGER), _unseal(public=True), _reveal),
        'took "12"',
    ),
    "a later version's value": (_sheet(_roll_for(values=HURT), _replace(), _unseal()), 'took "5"'),
    "a public namesake's value": (
        _sheet(lambda host, _: host.sheet("gm", "Troll", HURT), _roll_for(values=HURT), _unseal()),
        'took "5"',
    ),
    "a value left out": (
        _sheet(_roll_for(formula="Spirit + Horse", system="viscounts", values=_UNTAINTED), _unseal(), values=HADLEY),
        "took nothing",
    ),
    "a macro's value of the sheet opened last": (_two_sheets(sheets={"Troll": HURT}), "did not have"),
    "a macro's value while another sheet is sealed": (
        _two_sheets(sheets={"Troll": HURT}, order=["Troll"]),
        "did not have",
    ),
    "a macro's public value beside sealed ones": (_two_sheets(sheets={"Mara": {"dex": 9}}, order=[]), "did not have"),
    "a macro's override of nothing": (_two_sheets(inputs={"overrides": ["Troll|claw"]}), "replace no value"),
    "a value beside a draw from a deck": (_sheet(_draw_with, _unseal()), 'took "12"'),
    "a roll for a character out of play": (
        _sheet(_roll_for(formula="Spirit", system="viscounts", seat="ann"), _unseal(), **_DISSOLUTE),
        "Dissolute",
    ),
    "a Free Inspiration spent twice": (_keep_an_inspiration, "Free Inspirations"),
    "totals that are no list": (
        lambda host: host.roll("ann", lie=lambda roll: roll["result"].update(detail={"totals": 5})),
        "has detail",
    ),
}

#: What a later release might write. The log is newer at its last record.
NEWER = {
    "a new type of contents": _sheet(_unseal(type="map")),
    "a new field of contents": _sheet(_unseal(mood="grim")),
    "a new field of a sealed sheet": _sheet(_unseal(sheet=STRONG | {"mood": "grim"})),
    "a new field of a call": _call(mood="grim"),
    "a new field of an opponent": _call(target={"team": "red"}),
    "a new field of a combatant": lambda host: host.fight(_ORC | {"mood": "grim"}),
    "a new thing shown": lambda host: host.roll("ann", visibility="gm", fields={"shown": {"dice": 2}}),
    "a new thing to show": lambda host: (
        host.roll("ann", visibility="gm", witnesses=ALL, intent={"show": "dice"}),
        host.records.pop(),
    ),
}

FORGERIES = ROLL_FORGERIES | CALL_FORGERIES | LOG_FORGERIES
