"""A host that lies about a sealed target, a private sheet, a fight, a shown total or a call is caught."""

import pytest

from tests.browser.liar import change_face

FALSE_CONTENTS = "This is not the sheet, the target or the order that was sealed."
FALSE_SHOWN = "What the table was shown is not what the roll came to."
CALL = {"purpose": "Stealth", "formula": "1d20", "target": 15}
TROLL = {"values": {"hp": 84}, "private": True}
FIGHT = {"add": [{"name": "Tom", "score": 9}, {"name": "Troll", "score": 12, "character": "Troll"}]}
FIGHT["add"].append({"name": "Lurker", "score": 5, "hidden": True})


@pytest.fixture
def tom(service, liar, gm):
    liar.adopt(gm)
    return service.add_seat(gm, "Tom")


@pytest.fixture
def master(open_tab, liar, gm, tom):
    return open_tab().sit(liar.adopt(gm))


@pytest.fixture
def player(open_tab, liar, tom):
    return open_tab().sit(liar.adopt(tom))


def setting(**fields):
    return lambda record: record.update(fields)


def test_honest_contents_reach_only_those_who_may_see_them(service, gm, master, player):
    sheet = service.call(gm, "PUT", "/sheets/Troll", TROLL)["seq"]
    call = master.get("table.call(asked)", asked=CALL | {"sealed": True})["seq"]
    fight = service.call(gm, "POST", "/initiative", FIGHT)["seq"]
    for seq, sort in {sheet: "sheet", call: "target", fight: "order"}.items():
        seen, sealed = master.entry(seq), player.entry(seq)
        assert (seen["contents"]["type"], seen["check"]["contents"]) == (sort, "ok")
        assert ("contents" in sealed, sealed["check"]["status"]) == (False, "verified")
    for seq in (sheet, call):
        opened = player.entry(master.get("table.reveal(seq)", seq=seq)["seq"])
        assert (opened["contents"], opened["check"]["status"]) == (master.entry(seq)["contents"], "verified")
    master.run("await table.passTurn(); await table.closeCall(call)", call=call)
    assert master.get("table.entries.map((entry) => rb.describeEntry(entry).display)") == ["line"] * 7


@pytest.mark.parametrize(
    ("kind", "lie"),
    [
        ("privatesheet", setting(sealed="ab" * 32)),
        ("call", setting(sealed="ab" * 32)),
        ("initiative", setting(sealed="ab" * 32)),
        ("initiative", lambda record: record["order"].pop()),
        ("initiative", lambda record: record["order"][0].update(score=13)),
    ],
)
def test_contents_that_are_not_the_records_fail(service, liar, gm, master, kind, lie):
    liar.cheat(lie, kind)
    seqs = {
        "privatesheet": service.call(gm, "PUT", "/sheets/Troll", TROLL)["seq"],
        "call": service.call(gm, "POST", "/calls", CALL | {"sealed": True})["record"]["seq"],
        "initiative": service.call(gm, "POST", "/initiative", FIGHT)["seq"],
    }
    entry = master.entry(seqs[kind])
    assert (entry["check"]["problem"], "contents" in entry) == (FALSE_CONTENTS, False)


@pytest.mark.parametrize("saw_the_call", [True, False])
@pytest.mark.parametrize(
    "lie", [None, lambda record: record["contents"].update(target=1), setting(opens=1), setting(contents=[])]
)
def test_a_moved_target_fails_and_gives_no_verdict(open_tab, service, liar, gm, tom, saw_the_call, lie):
    seq = service.call(gm, "POST", "/calls", CALL | {"sealed": True, "target": 21})["record"]["seq"]
    service.call(tom, "POST", "/rolls", {"formula": "1d20", "call": seq})
    tab = open_tab().sit(liar.adopt(tom), recent=5 * saw_the_call)
    if lie:
        liar.cheat(lie, "unseal")
    opened = service.call(gm, "POST", f"/records/{seq}/reveal")["record"]["seq"]
    for entry in (tab.entry(opened), tab.get("table.entry(opened)", opened=opened)):
        assert (entry["check"]["contents"], "contents" in entry) == (("failed", False) if lie else ("ok", True))
    status = tab.get("table.watchCalls().load(seq)", seq=seq)
    assert (status.get("target"), status["seats"][0].get("verdict")) == ((None, None) if lie else (21, "fail"))


def test_an_answer_with_false_dice_has_no_verdict(service, liar, gm, tom, master):
    seq = master.get("table.call(asked)", asked=CALL)["seq"]
    liar.cheat(change_face)
    answer = service.call(tom, "POST", "/rolls", {"formula": "1d20", "call": seq})["record"]["seq"]
    status = master.get("table.readCall(seq)", seq=seq)
    assert (status["seats"][0]["failed"], "verdict" in status["seats"][0]) == (True, False)
    assert status["problem"] == f"Record #{answer} failed its check. The dice do not follow from the seed."


@pytest.mark.parametrize("is_false", [False, True])
def test_a_shown_total_is_checked_by_whoever_sees_the_roll(service, liar, gm, master, player, is_false):
    if is_false:
        liar.cheat(setting(shown={"total": 21}))
    seq = service.call(gm, "POST", "/rolls", {"formula": "1d20", "visibility": "gm", "show": "total"})["record"]["seq"]
    assert player.entry(seq)["check"]["shown"] == "unchecked"
    reveal = service.call(gm, "POST", f"/records/{seq}/reveal")["record"]["seq"]
    for entry in (master.entry(seq), player.entry(reveal)):
        expected = ("failed", FALSE_SHOWN) if is_false else ("ok", None)
        assert (entry["check"]["shown"], entry["check"].get("problem")) == expected


@pytest.mark.parametrize("lie", [setting(call=2), setting(show="total")])
def test_a_witnessed_roll_must_have_its_intents_call_and_show(open_tab, service, liar, gm, tom, lie):
    tab = open_tab().witness(liar.adopt(tom))
    liar.cheat(lie, "intent")
    seq = service.call(gm, "POST", "/rolls", {"formula": "1d20", "visibility": "gm", "witnessed": True})["record"][
        "seq"
    ]
    assert tab.entry(seq)["check"]["witnesses"] == "failed"


def test_a_roll_must_echo_its_call_show_and_target(liar, gm, master):
    seq = master.get("table.call(asked)", asked=CALL | {"seats": [gm["seat"]]})["seq"]
    assert master.roll(visibility="gm", show="total", target=0)["check"]["echo"] == "ok"
    for options, lie in [
        ({"call": seq}, lambda record: record.pop("call")),
        ({}, setting(call=seq)),
        ({"visibility": "gm", "show": "total"}, lambda record: record.pop("shown")),
        ({"visibility": "gm"}, setting(shown={"total": 1})),
        ({"target": 15}, lambda record: record["roll"].update(target=14)),
        ({}, lambda record: record["roll"].update(target=0)),
    ]:
        liar.cheat(lie)
        error = master.get("failure(table.roll('1d1', options))", options=options)
        assert (error["code"], error["entry"]["check"]["echo"]) == ("check_failed", "failed"), options


def test_a_call_must_echo_its_request(liar, gm, tom, master):
    game = {"system": "middens", "formula": "VaHV", "target": "Heroic"}
    for more, lie in [
        *(({}, setting(**{name: value})) for name, value in {"purpose": "Swim", "formula": "1d20 15"}.items()),
        *(({}, setting(**{name: True})) for name in ("blind", "under")),
        ({}, setting(target=16)),
        ({}, setting(system="foundry")),
        ({"seats": [tom["seat"]]}, setting(seats=[gm["seat"]])),
        ({"target": None}, setting(target=20)),
        ({"target": {"seat": gm["seat"]}}, setting(target={"seat": gm["seat"], "formula": "1d4"})),
        ({"sealed": True}, setting(target=15)),
        (game, setting(formula="VaHV vs 43")),
        (game, setting(formula="VaHV vs 43", target=43)),
    ]:
        liar.cheat(lie, "call")
        error = master.get("failure(table.call(asked))", asked=CALL | more)
        assert (error["code"], error["entry"]["check"]["echo"]) == ("check_failed", "failed"), error["entry"]["record"]
