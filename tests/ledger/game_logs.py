"""Honest logs with shown totals, private sheets, calls and fights, for both verifiers. Each takes a new `GameHost`."""

import json

from tests.ledger.game_host import TROLL, GameHost, fighter, receipt_in
from tests.ledger.host import CRUEL, HADLEY
from tests.ledger.roll_table_logs import CROWNS, DECK, LOOT, drawn_by, put
from tests.ledger.witnessed_logs import ALL

HURT = TROLL | {"hp": 70, "claw": 5}
BOTH = "[[1d20+@{Troll|claw}]] [[1d20+@{ogre|club}]] [[1d20+@{Mara|dex}]]"


def shown_totals(host):
    host.roll("ann", "1d20+2", "gm", show=True)
    host.reveal("gm", host.roll("gm", "1d20/3", "blind", show=True, witnesses=ALL, inputs={"target": 4}))
    host.reveal("ann", host.roll("ann", "3 6X2", "gm", system="viscounts", show=True))
    host.reveal("gm", host.roll("gm", "1/(1d1-1)", "gm", show=True))
    host.reveal("gm", host.roll("gm", "1d1-1", "gm", show=True))
    host.roll("bob", inputs={"target": 15})


def calls(host):
    open_, sealed = host.call(target=0), host.call(secret=15)
    host.answer(sealed, witnesses=ALL)
    host.answer(open_, formula="1d20+5")
    host.answer(sealed, "bob", "gm", show=True)
    host.unseal(sealed)
    late = host.call(secret=45, under=True, blind=True)
    host.reveal("gm", host.answer(late, visibility="blind", witnesses=ALL))
    host.close(late)
    host.answer(host.call(["bob"], secret=9), "bob")
    host.answer(open_, "bob")
    host.unseat("bob")
    host.close(open_)
    host.write("end")
    host.unseal(late)


def opposed_calls(host):
    host.answer(host.call(target={"roll": host.roll("gm", visibility="gm")["seq"]}))
    duel = host.call(["ann", "gm"], target={"seat": "gm", "formula": "1d12"})
    host.answer(duel)
    host.answer(duel, "gm", formula="1d12")


def calls_in_the_games(host):
    test = host.call(secret="7X3", system="viscounts", formula="5")
    host.unseal(test)
    host.answer(test, formula="5", system="viscounts")
    host.answer(test, "bob", formula="1d6")
    check = host.call(target=12, system="middens", formula="CrFI 12")
    host.keep("ann", host.answer(check, formula="CrFI 12 keep choose", system="middens", data=CRUEL))


def free_inspirations(host):
    host.sheet("gm", "Mud", CRUEL | {"Free Inspirations": 2}, "ann")
    for _ in range(2):
        host.roll("ann", "CrFI 12 free 1", system="middens", of="Mud", inputs={"rules": 2})


def a_sheet_that_is_opened(host):
    """Its rolls are public, revealed before the opening and revealed after it. It is then a public sheet."""
    first = host.private()
    host.roll_for(first)
    early, late = (host.roll_for(first, visibility="gm", witnesses=ALL) for _ in range(2))
    second = host.private(values=HURT, replaces=first)
    host.reveal("gm", early)
    host.roll_for(second, data={"claw": 9})
    last = host.roll_for(second, visibility="blind")
    host.unseal(first)
    host.unseal(second, public=True)
    host.sheets["Troll"] = HURT
    host.roll("gm", "@{hp}", of="Troll")
    host.sheet("gm", "Troll", TROLL)
    host.reveal("gm", late)
    host.reveal("gm", last)


def sheets_of_one_name(host):
    host.sheet("bob", "Troll", {"claw": 1})
    ours, hers = host.private(), host.private(values={"claw": 2}, seat="ann")
    host.roll("bob", "@{claw}", of="Troll")
    host.roll_for(ours)
    host.roll_for(hers, seat="ann")
    host.macro("[[@{TROLL|claw}]]", ours)
    given = host.private(values={"claw": 3}, owner="bob", replaces=hers)
    gone = host.private(values=None, seat="bob", replaces=given)
    host.unseat("ann")
    host.unseat("bob")
    host.write("end")
    for version in hers, given, gone:
        host.unseal(version)


def a_macro_of_several_sheets(host):
    """Its public sheet, its roll table and its deck all change before its private sheets are opened."""
    host.sheet("gm", "Mara", {"dex": 3})
    troll, ogre = host.private(), host.private("Ogre", {"club": 4})
    loot, deck = put(host, "Loot", LOOT), put(host, "Deck", DECK)
    drawing = BOTH + " [[1t[Loot]]] [[1t[Deck]]] [[@{dex}]]"
    first = host.macro(drawing, troll, ogre, tables=[loot, deck], of="Mara")
    gone = drawn_by(first)[1:]
    host.macro("[[1t[Deck]]] [[@{claw}]]", troll, tables=[deck], drawn=gone, of="Troll", values=TROLL)
    host.macro(BOTH, troll, ogre, data={"Troll|claw": 9}, inputs={"overrides": ["Troll|claw"]})
    hidden = host.macro(BOTH + " [[1t[Loot]]]", troll, ogre, tables=[loot], visibility="gm", of="Mara")
    host.sheet("gm", "Mara", {"dex": 5})
    put(host, "Loot", CROWNS)
    host.write("reshuffle", seat="gm", name="Deck")
    host.unseal(ogre)
    host.reveal("gm", hidden)
    host.sheet("gm", "Mara", None)
    host.unseal(troll)


def effects_on_a_private_sheet(host):
    resist = {"formula": "resist Gambling", "system": "viscounts", "outcome": "succumbed", "seat": "ann"}
    first = host.private("Hadley", HADLEY, seat="ann")
    host.roll_for(first, **resist)
    second = host.private("Hadley", HADLEY | {"vice.Gambling": 3}, seat="ann", replaces=first)
    hidden = host.roll_for(second, visibility="gm", **resist)
    third = host.private("Hadley", HADLEY | {"vice.Gambling": 4}, owner="ann", replaces=second, applies=hidden)
    host.reveal("gm", hidden)
    for version in first, second, third:
        host.unseal(version)


def a_fight(host):
    party, monsters = host.macro("[[1d4+30]] [[1d4+20]]"), host.roll("gm", "1d4+10", "gm")
    first, second = host.result_of(party)["detail"]["totals"]
    ann = fighter("ann", first, roll=party["seq"], part=0, seat="ann", character="Mara")
    bob = fighter("bob", second, roll=party["seq"], part=1)
    troll = fighter("troll", host.result_of(monsters)["total"], roll=monsters["seq"])
    host.fight()
    host.fight(ann, bob, troll, fighter("rat", 2.5), fighter("bat", 2.5))
    host.turn("troll")
    host.unseat("ann")
    host.reveal("gm", monsters)
    host.fight(ann, troll, troll | {"id": "twin"}, round=2, turn="twin")
    host.turn("ann", 3)
    host.fight(round=0)


#: Each log's counts of `shown`, `sealed_sheet_rolls`, `calls`, `sealed_targets` and `opened_targets`.
COUNTS = {
    shown_totals: (1, 0, 0, 0, 0),
    calls: (1, 0, 4, 1, 2),
    opposed_calls: (0, 0, 2, 0, 0),
    calls_in_the_games: (0, 0, 2, 0, 1),
    free_inspirations: (0, 0, 0, 0, 0),
    a_sheet_that_is_opened: (0, 0, 0, 0, 0),
    sheets_of_one_name: (0, 2, 0, 0, 0),
    a_macro_of_several_sheets: (0, 0, 0, 0, 0),
    effects_on_a_private_sheet: (0, 0, 0, 0, 0),
    a_fight: (0, 0, 0, 0, 0),
}


def played(play):
    play(host := GameHost())
    return host


def honest_files():
    """Return every start of every honest log, and every roll's receipt, each under a name."""
    files = {}
    for play in COUNTS:
        host = played(play)
        lines = host.text().splitlines(keepends=True)
        for record in host.records[5:]:
            files[play.__name__, "log", record["seq"]] = "".join(lines[: record["seq"] + 1])
            if record["kind"] == "roll":
                files[play.__name__, "receipt", record["seq"]] = json.dumps(receipt_in(host.records, record))
    return files
