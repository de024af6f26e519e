"""The browser's verdicts are the service's, and so are the words around them."""

import random
from collections import Counter

import msgspec
import pytest

from rollbridge.dice import SeededFaces
from rollbridge.ledger.calls import opposed_verdict, verdict_of
from rollbridge.ledger.records import Roll
from rollbridge.systems import SYSTEMS
from rollbridge.systems.middens.traits import DCS

CALLS = 45
MIDDENS = {"Valorous": 4, "Hardened Violence": 2, "level": 9, "Inspire": 1, "Ease": 2, "Put at ease 2": 1}
VISCOUNTS = {"Physique": 4, "Spirit": 3, "Joined": 2, "relationship.Joined Twin": -3, "vice.Gambling": 2}
#: For each system: the values, the formula to call for, its targets, and other formulas to answer with.
GAMES = {
    "roll20": (
        {},
        "1d4 + 1 [Wits]",
        [3, "4"],
        ["/r 1D4+1 [wits]", "/gr\t1d4 +1 [Wits]", "1d4+2", "1d4/2", "4/(1d2-1)"],
    ),
    "foundry": ({"dex": 1}, "1d4 + @dex", [3, 4], ["/gmr 1d4+@dex", "2d4kh", "3d6cs>3", "1d4\u00a0+ @dex"]),
    "middens": (
        MIDDENS,
        "VaHV",
        [22, "Heroic", "vs 27"],
        [
            *("vahv", "VaHV 18 inspire 1", "VaHV vs 18 EASE 2", "VaHV 5 inspire1 ease 2 free 1", "VaHV + Inspire 25"),
            *("VaHV+ease 20 ease 1", "VaHV − Put  at ease 2 vs 9", "Inspire/HV + inspire 3 inspire 1"),
            *("VaHV 20 keep choose inspire 1", "VaHV keep lowest"),
        ],
    ),
    "viscounts": (
        VISCOUNTS,
        "7 taint 3",
        ["4X2", "X3 TN 2", 7, "5×2"],
        [
            *("7  TAINT 3", "4 taint 5 joined", "Phys + Joined taint 5", "Phys + joined taint 4 JOINED 9X4"),
            *("5 with Joined Twin taint 3", "3 with joined twin joined", "resist Gambling", "2", "12 3X2 taint 2"),
        ],
    ),
}
COMPARED = ("seat", "name", "roll", "total", "outcome", "changed", "verdict")


def brief(status):
    seats = [{name: seat[name] for name in COMPARED if seat.get(name, False) is not False} for seat in status["seats"]]
    return [seats, status["open"], *(status.get(name) for name in ("target", "closed", "unsealed"))]


def play_call(rng, service, gm, players, system):
    """Make a call of a random sort, with random answers and what may follow them, and return its seq."""
    data, formula, targets, others = GAMES[system]

    def roll(seat, text, **more):
        if "choose" in text and more.get("visibility", "public") != "public":
            text = formula
        body = {"formula": text, "system": system, "data": data} | more
        record = service.call(seat, "POST", "/rolls", body)["record"]
        if record["visibility"] != "public" and rng.random() < 0.5:
            service.call(gm, "POST", f"/records/{record['seq']}/reveal")
        elif "choose" in text and rng.random() < 0.7:
            service.call(seat, "POST", f"/records/{record['seq']}/keep", {"dice": [0, 1, 3]})
        return record["seq"]

    sort = rng.choice(["none", "open", "open", "sealed", "sealed", "seat", "roll"])
    call = {"purpose": "Test", "formula": formula, "system": system, "blind": rng.random() < 0.15}
    call |= {"sealed": sort == "sealed", "under": system in ("roll20", "foundry") and rng.random() < 0.3}
    if sort == "seat":
        call["target"] = {"seat": gm["seat"], "formula": others[1]}
    elif sort == "roll":
        call["target"] = {"roll": roll(gm, formula, visibility=rng.choice(["public", "gm"]))}
    elif sort != "none":
        call["target"] = rng.choice(targets)
    entry = service.call(gm, "POST", "/calls", call)["record"]
    for seat in rng.sample([*players, gm], len(players) + 1):
        if seat["seat"] in entry["seats"] and rng.random() < 0.9:
            visibility = "blind" if call["blind"] else rng.choice(["public", "public", "gm"])
            show = {"show": "total"} if visibility == "gm" and rng.random() < 0.5 else {}
            roll(seat, rng.choice([entry["formula"], *others]), call=entry["seq"], visibility=visibility, **show)
    if rng.random() < 0.3:
        service.call(gm, "POST", f"/calls/{entry['seq']}/close")
    if sort == "sealed" and rng.random() < 0.6:
        service.call(gm, "POST", f"/records/{entry['seq']}/reveal")
    return entry["seq"]


@pytest.mark.parametrize("system", GAMES)
def test_a_watcher_and_a_reader_agree_with_the_service(open_tab, service, gm, system):
    players = [service.add_seat(gm, name) for name in ("Ann", "Bo", "Cy", "Di", "Ed")]
    tabs = [(seat, open_tab().sit(seat)) for seat in (gm, players[0])]
    for _, tab in tabs:
        tab.run("table.watchCalls()")
    rng = random.Random(system)
    seqs = [play_call(rng, service, gm, players, system) for _ in range(CALLS)]
    seen = Counter()
    for seat, tab in tabs:
        tab.until(f"table.head.seq === {service.call(gm, 'GET', '')['head']['seq']}")
        expected = [brief(service.call(seat, "GET", f"/calls/{seq}")) for seq in seqs]
        for read in ("table.watchCalls().load(seq)", "table.readCall(seq)"):
            statuses = tab.get(f"Promise.all(seqs.map((seq) => {read}))", seqs=seqs)
            assert [brief(status) for status in statuses] == expected
        assert tab.get("table.entries.filter(({ check }) => check.status === 'failed')") == []
        seen.update((one.get("verdict"), "changed" in one) for seats, *_ in expected for one in seats if "roll" in one)
    assert {verdict for verdict, _ in seen} >= {"pass", "fail", None}
    assert {changed for _, changed in seen} == {True, False}


def test_seeded_rolls_get_the_services_verdict_against_every_target(open_tab):
    rng, tab, seen = random.Random(19), open_tab(), set()
    targets = [None, *range(0, 45, 3), "2X2", "6X2", "4X3", "9X1"]
    for system, (data, formula, _, others) in GAMES.items():
        rolls = []
        for text in [formula, *others] * 20:
            plan, seed = SYSTEMS[system].prepare(text, data), rng.randbytes(32)
            result = plan.roll(SeededFaces(seed, ""))
            rolls.append(Roll(system, plan.rules, text, seed.hex(), result, data=dict(plan.used) or None))
        expected = [
            [verdict_of(roll, target) for target in targets]
            + [opposed_verdict(roll, rolls[index - 1], under=under) for under in (False, True)]
            for index, roll in enumerate(rolls)
        ]
        judged = tab.run(
            """
            const { opposedVerdict, verdictOf } = await import("/js/verdicts.js");
            return JSON.stringify(JSON.parse(json).map((roll, index, rolls) => [
              ...targets.map((target) => verdictOf(roll, target ?? undefined)),
              ...[false, true].map((under) => opposedVerdict(roll, rolls.at(index - 1), under)),
            ]));
            """,
            json=msgspec.json.encode(rolls).decode(),
            targets=targets,
        )
        for roll, ours, theirs in zip(rolls, msgspec.json.decode(judged), expected, strict=True):
            assert ours == theirs, roll
            seen.update(ours)
    assert seen == {"pass", "tainted", "fail", "tie", None}


def test_every_way_to_give_a_games_target_passes_the_echo_check(open_tab, gm):
    middens = [("VaHV ", target) for target in (*DCS, " DC  18", "vs dc Heroic", 0)]
    middens += [("VaHV vs 18", None), ("VaHV heroic", None), ("VaHV 18", 18), ("VaHV", None)]
    viscounts = [("5", target) for target in ("7X3", "x3", "8 x", "X3 TN 7", "tn9", 7, "7", "7×3")]
    viscounts += [("Phys + Boxing 7x3", None), ("5 TN 8", None), ("5 X3 taint 1", None), ("5", None)]
    games = {"middens": middens, "viscounts": viscounts, "roll20": [("1d20", " +15"), ("1d20", -2), ("[[1d6]]", 3)]}
    asked = [
        {"purpose": "Test", "formula": formula, "seats": [gm["seat"]], "target": target, "sealed": sealed}
        | ({} if system == "roll20" else {"system": system})
        for system, pairs in games.items()
        for formula, target in pairs
        for sealed in {False, target is not None and "18" not in formula}
    ]
    tab = open_tab().sit(gm)
    echoes = tab.get("Promise.all(asked.map(async (one) => (await table.call(one)).check.echo))", asked=asked)
    assert echoes == ["ok"] * len(asked)


def test_hits_and_naturals(open_tab):
    tab = open_tab()
    rolls = [{"target": 15, "result": {"total": total}} for total in (15, 14.5)]
    rolls += [{"target": 0, "result": {"total": 0}}, {"result": {"total": 3}}, {"target": 1, "result": {}}]
    assert tab.get("rolls.map(rb.targetResult)", rolls=rolls) == ["hit", "miss", "hit", None, None]
    dice = {
        "high": [(20, 20), (20, 19, "critical"), (6, 6, "critical")],
        "low": [(20, 1), (20, 2, "fumble")],
        None: [(20, 19), (6, 1), (100, 20), (20, 20, "dropped"), (20, 1, "rerolled"), (20, 20, "critical", "dropped")],
    }
    for natural, some in dice.items():
        given = [{"sides": sides, "face": face, "marks": marks} for sides, face, *marks in some]
        assert tab.get("given.map(rb.naturalOf)", given=given) == [natural] * len(some)


def test_the_words_for_targets_verdicts_and_shown_totals(open_tab):
    tab, seats = open_tab(), [{"seat": "t", "name": "Tom"}]
    targets = [
        ({}, {"target": 0}, "0"),
        ({"sealed": "ab"}, {"target": "7X3"}, "7X3"),
        ({"under": True}, {"target": 45}, "45 or less"),
        ({}, {"target": {"seat": "t"}}, "Tom's roll"),
        ({}, {"target": {"roll": 9}}, "roll #9"),
        ({"sealed": "ab"}, {}, "a sealed target"),
        ({}, {}, None),
    ]
    statuses = [{"record": record, "seats": seats} | more for record, more, _ in targets]
    assert tab.get("statuses.map(rb.describeTarget)", statuses=statuses) == [words for *_, words in targets]
    verdicts = tab.get('["pass", "tainted", "fail", "tie"].map(rb.describeVerdict)')
    assert verdicts == ["Passed", "Passed, tainted", "Failed", "Tied"]
    records = [{"shown": shown} for shown in ({"total": 0}, {"outcome": "tainted"}, {"total": {}})] + [{}]
    assert tab.get("records.map(rb.describeShown)", records=records) == ["0", "Tainted success", None, None]
