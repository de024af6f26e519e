"""Called rolls, shown totals, private sheets and fights: what is prompted, what is posted, and what stays out."""

import json
import re

import pytest

from tests.browser.roll20.browser_profile import number, rolls

SECRET = 987654


@pytest.fixture
def call_for(service, gm):
    """Makes a call as the table's page does, and gives its seq."""

    def call_for(formula="1d1", purpose="Stealth", **request):
        return service.call(gm, "POST", "/calls", {"purpose": purpose, "formula": formula, **request})["record"]["seq"]

    return call_for


@pytest.fixture
def screen(profile, campaign, gm):
    """The GM's tab, with the relay on."""
    return profile.open(campaign).pair(gm, relay=True)


def page_readable(game):
    """All that the page's scripts can read, but for the chats of other tests' campaigns."""
    stored = game.page.evaluate("({ ...localStorage })")
    ours = {key: text for key, text in stored.items() if not key.startswith("chat.")}
    return game.page.content() + json.dumps([game.read("inputs"), game.read("messages()"), ours])


def test_a_prompt_outlasts_a_reload_and_rolls_with_the_selected_token(game, service, gm, call_for):
    seq = call_for("1d1+@{dex}", target=15)
    assert "Against 15." in game.notice("calls for Stealth").inner_text()
    game.kill_worker()
    game.reload()
    game.page.evaluate("game.values = {'selected|dex': '20'}")
    game.press("calls for Stealth", "Roll")

    [card] = game.cards(1)
    assert (card["Result"], card["Verdict"], card["For"]) == ("21", "Passed", "Stealth")
    assert card["Answers"] == f"call #{seq}, against 15"
    assert "Changed" not in card
    game.await_no_notice()
    assert [record["call"] for record in rolls(service, gm)] == [seq]


@pytest.mark.parametrize("roll20", ["lacks the attribute", "has no token selected"])
def test_the_seats_one_sheet_stands_in_and_a_changed_formula_is_flagged(game, service, mara, call_for, roll20):
    service.call(mara, "PUT", "/sheets/Vex", {"values": {"dex": 3}})
    call_for("1d1+@{dex}", target=15)
    game.page.evaluate("(isSilent) => void (game.offline = isSilent)", roll20 == "has no token selected")
    field = game.notice("calls for Stealth").query_selector("input")
    field.fill("2d1+@{dex}")
    field.press("Enter")
    game.page.wait_for_function("() => game.inputs.length")
    game.page.evaluate("game.offline = false")

    [card] = game.cards(1)
    assert (card["name"], card["Result"], card["Verdict"]) == ("Vex (Mara)", "5", "Failed")
    assert card["Changed"] == "The call asked for 1d1+@{dex}"


def test_a_prompt_goes_when_answered_elsewhere_or_closed(game, profile, service, gm, mara, call_for):
    first, second, third = (call_for(purpose=purpose) for purpose in ("Climb", "Swim", "Jump"))
    game.notice("Jump")
    service.call(mara, "POST", "/rolls", {"formula": "1d1", "call": first})
    service.call(gm, "POST", f"/calls/{second}/close")
    game.press("was made on your seat", "Dismiss")
    game.page.close()
    service.call(gm, "POST", f"/calls/{third}/close")

    again = profile.open(game.campaign)
    assert again.settled() == []
    again.await_no_notice()


def test_a_refused_answer_leaves_the_prompt_and_a_blind_one_is_blind(game, service, gm, call_for):
    call_for(blind=True, target=1)
    field = game.notice("Only the GMs will see your roll").query_selector("input")
    field.fill("1d1+")
    field.press("Enter")
    game.notice("ends too soon")
    field.fill("1d1")
    field.press("Enter")

    assert "Passed" not in game.notice("only a GM can see it").inner_text()
    assert game.settled() == []
    assert [record["visibility"] for record in rolls(service, gm)] == ["blind"]


def test_the_pages_scripts_cannot_answer(game, service, gm, call_for):
    seq = call_for()
    game.notice("calls for Stealth")
    for message in [
        {"type": "press", "key": f"prompt.{seq}", "action": 0, "answers": ["1"]},
        {"type": "dismiss", "keys": [f"prompt.{seq}"]},
        {"type": "line", "line": {"id": "a", "text": "2", "from": "prompt", "call": seq}},
        {"type": "line", "line": {"id": "b", "text": f"3 --call {seq}", "from": "typed"}},
    ]:
        send = "(detail) => dispatchEvent(new CustomEvent('rollbridge-page', { detail }))"
        game.page.evaluate(send, json.dumps(message))
    # In Firefox a script can get hold of the notice's elements, as the test does here.
    game.notice("calls for Stealth").evaluate(
        "(notice) => { notice.querySelector('button').click(); notice.querySelector('form').requestSubmit(); }"
    )

    assert game.settled() == rolls(service, gm) == []
    game.notice("calls for Stealth")
    game.press(f"Answer call #{seq} with this?", "Roll")
    assert game.cards(2)[1]["Answers"] == f"call #{seq}"


def test_a_calls_formula_cannot_act_under_the_players_name(game, call_for):
    call_for("Roll [[1d1]] --label Mine", purpose="[[1d20]] @{x}\n/w gm hi")
    game.press("calls for", "Roll")

    [card] = game.cards(1)
    assert (card["name"], card["For"]) == ("Mara", "[[1d20]] @{x} /w gm hi")
    assert game.read("acts") == []


def test_a_sealed_call_is_run_from_the_gms_notice(profile, campaign, start_profile, service, gm, mara):
    tom = service.add_seat(gm, "Tom")
    service.add_seat(gm, "Ann")
    screen, player = profile.open(campaign).pair(gm), start_profile().open(campaign).pair(mara)
    screen.type(f"/rb call 1d1 --purpose Listen --target {SECRET} --under --sealed")
    [call] = screen.cards(1)
    assert (call["Called"], call["Against"]) == ("Mara, Tom, Ann", "a sealed target")
    player.press("Against a sealed target", "Roll")
    [answer] = player.cards(1)
    assert answer["Answers"] == f"call #{number(call)}, against a sealed target"
    service.call(tom, "POST", "/rolls", {"formula": "2d1", "call": number(call), "visibility": "gm"})
    progress = screen.notice("Tom: 2, Passed, changed formula").inner_text()
    assert f"against {SECRET} or less" in progress
    assert "Mara: 1, Passed" in progress
    assert not re.search(f"{SECRET}|Passed", page_readable(screen) + page_readable(player))

    screen.press("Ann: Waiting", "Close the call")
    screen.kill_worker()
    screen.reload()
    screen.press("Listen (closed)", "Reveal the target")
    screen.cards(2)
    _, revealed = screen.settled()
    assert revealed["Target"] == f"{SECRET} or less"
    assert revealed["Verdicts"] == "Mara: PassedTom: AnsweredAnn: No answer"
    assert len(player.settled()) == 1
    screen.press("Listen (closed)", "Dismiss")
    screen.await_no_notice()


def test_a_target_revealed_in_roll20_is_announced_without_the_relay(profile, campaign, gm, mara, call_for):
    screen = profile.open(campaign).pair(gm)
    call_for(target=15, sealed=True)
    screen.press("Stealth", "Reveal the target")

    screen.cards(1)
    assert [card.get("Target") for card in screen.settled()] == ["15"]


def test_the_relay_gives_only_verdicts_that_everyone_may_know(screen, service, gm, mara, call_for):
    def answer(grant, call, **request):
        return service.call(grant, "POST", "/rolls", {"formula": "1d1", "call": call, **request})["record"]["seq"]

    tom = service.add_seat(gm, "Tom")
    hidden = service.call(tom, "POST", "/rolls", {"formula": "5", "visibility": "gm"})["record"]["seq"]
    answer(mara, call_for(target=1, sealed=True))
    answer(mara, call_for(target={"roll": hidden}))
    answer(mara, call_for(target=1), visibility="gm", show="total")
    opposed = call_for(target={"seat": tom["seat"]})
    answer(mara, opposed)
    answer(tom, opposed, formula="2d1")

    screen.cards(9)
    verdicts = [card.get("Verdict") for card in screen.settled() if "Answers" in card]
    assert verdicts[:3] == [None, None, "Passed"]
    assert verdicts[4:] == ["Mara: Failed"]


def test_a_sealed_test_shows_no_outcome_but_a_botch(screen, service, mara, call_for):
    results = {}
    # A pool of one die botches on a 1, and otherwise fails.
    while len(results) < 2:
        count = len(screen.cards())
        request = {"formula": "1", "system": "viscounts"}
        seq = call_for(target="2X2", sealed=True, **request)
        outcome = service.call(mara, "POST", "/rolls", request | {"call": seq})["record"]["roll"]["result"]["outcome"]
        results[outcome] = screen.cards(count + 2)[-1]["Result"]
    assert results == {"botch": "Botch", "failure": "Rolled"}


def test_a_bad_call_is_explained_in_private(screen, service, gm, mara):
    advice = {
        "call": "Give a formula",
        "call 1d20": "Say what the roll is for",
        "call 1d20 --purpose Hide --seats Nobody": "No seat is named Nobody",
        "call 1d20 --purpose Hide --sealed yes": "Write --sealed alone",
        "call 1d20 --purpose Hide --target 5 --against Mara": "not both",
        "call 1d20 --purpose Hide --label Mine": "There is no option --label",
        "1d20 --sealed": "There is no option --sealed",
        "1d20 --target high": "the whole number that hits",
        "1d20 --show dice": "Write --show total",
    }
    for line, words in advice.items():
        screen.type(f"/rb {line}")
        screen.press(words, "Dismiss")
        screen.await_no_notice()
    screen.macro("rollbridge call 1d20 --purpose Hide --target 15 --sealed")
    screen.notice("Everyone saw that target")

    assert screen.settled() == service.call(gm, "GET", "/calls")["calls"] == []


def test_a_private_sheets_roll_is_hidden_and_can_show_its_total(screen, service, gm):
    service.call(gm, "PUT", "/sheets/Troll", {"values": {"bite": SECRET}, "private": True})
    screen.type("/rb 1d1+@{bite} --character Troll --label Venom")
    screen.notice("Venom")
    screen.type(f"/rb 19+@{{bite}}-{SECRET} --character Troll --show total --target 20 --purpose It bites --tracker")
    screen.notice("Miss, against 20")

    [card] = screen.settled()
    assert card.pop("Fairness") == "A hidden roll, so this is the host's word until it is revealed"
    assert (card.pop("name").split(": ")[1], card.pop("Result"), list(card)) == ("It bites", "19", ["Rollbridge"])
    assert [record["visibility"] for record in rolls(service, gm)] == ["gm", "gm"]
    assert not re.search(f"Troll|Venom|{SECRET}", page_readable(screen))
    assert screen.read("tracker") == []


def test_hits_misses_and_naturals_stand_out(game):
    game.type("/rb 1d1cs>1+5 --target 6\n/rb 1d1cf<1 --target 2")

    assert [(card["Verdict"], card["Natural"]) for card in game.settled()] == [
        ("Hit, against 6", "★ 1"),
        ("Miss, against 2", "✕ 1"),
    ]


def test_only_the_start_of_a_fight_is_posted_and_without_the_hidden(screen, service, gm):
    sheet = service.call(gm, "PUT", "/sheets/Troll", {"values": {"bite": SECRET}, "private": True})
    add = [{"name": "Shape", "score": 17, "character": "Troll"}, {"name": "@{x}", "score": 12}]
    hidden = {"name": "Assassin", "score": 20, "hidden": True}
    service.call(gm, "POST", "/initiative", {"start": True, "add": [*add, hidden]})
    service.call(gm, "POST", "/initiative", {"add": [{"name": "Wolf", "score": 3}]})
    for _ in range(2):
        service.call(gm, "POST", "/initiative/turn", {"step": "next"})
    service.call(gm, "POST", "/initiative", {"end": True})
    service.call(gm, "POST", f"/records/{sheet['seq']}/reveal")
    service.call(gm, "POST", "/initiative", {"start": True, "add": add[1:]})

    screen.cards(2)
    assert [card["Order"] for card in screen.settled()] == ["Shape: 17@{x}: 12", "@{x}: 12"]
    assert not re.search("Troll|Assassin", page_readable(screen))
    assert screen.notices() == screen.read("acts") == []
