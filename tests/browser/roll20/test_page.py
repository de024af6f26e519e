"""Markers and /rb: what is rolled, what is posted, and what stays out of Roll20."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.roll20.browser_profile import formulas, number, rolls

DOCS = Path(__file__).parents[3] / "docs"


def test_a_marker_is_rolled_and_posted_as_a_template(game, service, gm, mara):
    game.macro("rollbridge 2d20kh1+@{selected|dex} --label Stealth", {"selected|dex": "3"})

    [card] = game.settled()
    [record] = rolls(service, gm)
    result = record["roll"]["result"]
    dice = [f"{die['face']}{' (dropped)' * ('marks' in die)}" for die in result["dice"]]
    assert card.pop("Natural", None) == {23: "★ 20", 4: "✕ 1"}.get(result["total"])
    assert card == {
        "name": "Mara: Stealth",
        "Result": str(result["total"]),
        "Roll": "2d20kh1+3",
        "Dice": f"2d20: {dice[0]}, {dice[1]}",
        "Fairness": "Not witnessed",
        "Rollbridge": f"#{record['seq']} · {record['hash'][:8]}",
    }
    assert (record["seat"], len(record["secrets"])) == (mara["seat"], 1)
    assert record["id"] == f"roll20:{game.read('messages()')[0]['id']}"
    assert not game.notices()


def test_rb_is_taken_from_the_chat_box_and_other_lines_go_on(game, service, gm):
    game.type("/rb 1d4")
    game.box.fill("I attack!\n/RB 1d6\n/rb 1d8")
    game.page.get_by_role("button", name="Send").click()
    game.box.fill("/rb 1d10")
    game.box.press("Shift+Enter")
    expect(game.box).to_have_value("/rb 1d10\n")

    assert [card["Roll"] for card in game.settled()] == formulas(service, gm) == ["1d4", "1d6", "1d8"]
    assert [text for text in game.read("inputs") if not text.startswith("&{template")] == ["I attack!"]


def test_a_marker_from_a_sheet_in_a_frame_is_rolled(game):
    game.page.evaluate("game.macro = 'rollbridge 1d12'")
    game.page.frame_locator("iframe").get_by_role("button").click()

    assert game.cards(1)[0]["Roll"] == "1d12"


def test_what_chat_does_to_a_formula_is_undone(game, service, gm):
    written = ["2*1d6*3", "1d6**2 + 1d4**2", "4d6r<2", "1d20 --1", "{1d8!, 1d6!}kh"]
    game.macro("\n".join(f"rollbridge {formula}" for formula in [*written, "1d20+[[4]]"]))
    game.receive("Twice:<br>rollbridge 1d2<br>rollbridge 1d3")

    game.settled()
    assert formulas(service, gm) == [*written, "1d20+4", "1d2", "1d3"]


def test_posting_leaves_what_the_user_was_doing(game, service):
    service.stop()
    game.type("/rb 1d6")
    game.box.fill("half a thought")
    game.box.evaluate("(box) => box.setSelectionRange(2, 4)")
    game.page.locator("#macro").focus()
    service.start()

    game.cards(1)
    assert game.box.evaluate("(box) => [box.value, box.selectionStart, box.selectionEnd]") == ["half a thought", 2, 4]
    expect(game.page.locator("#macro")).to_be_focused()


def test_only_ones_own_markers_are_rolled(game, service, gm):
    game.box.click()  # a tab that was never used rolls nothing at all
    game.receive("rollbridge 1d4", by="Bob")
    game.receive("rollbridge 1d6", by="Bob")  # a follow-on, with no name
    game.receive("rollbridge 1d8", by="(From Bob)", type="private whisper")
    game.type("Rollbridge is fun, try rollbridge 1d10\nrollbridges 1d12")

    assert game.settled() == formulas(service, gm) == []
    assert not game.notices()


def test_a_card_is_never_read_as_a_marker(profile, campaign, service, gm):
    game = profile.open(campaign).pair(service.add_seat(gm, "rollbridge 1d4"))
    game.type("/rb 1d6 --label rollbridge 1d8")
    game.cards(1)

    assert [card["name"] for card in game.settled()] == ["rollbridge 1d4: rollbridge 1d8"]
    assert formulas(service, gm) == ["1d6"]
    assert not game.notices()


def test_a_label_stays_text(game):
    label = "[[1d20]] @{x} %{y} ?{z} #m }} {{Result=20}} *a* ``b`` [c](!d) <b> &amp; é 🎲 ;; \\n"
    game.type(f"/rb 1d20 --label {label}")

    [card] = game.settled()
    assert card["name"] == f"Mara: {label}"
    assert game.read("acts") == []


def test_the_tracker_gets_the_total(game, service, gm):
    game.macro("rollbridge 1d20+2 &{tracker}")
    game.type("/rb 1d4-9 --system foundry --label Init &{tracker:+}")
    game.type("/rb 1d6/2 --tracker -")
    game.type("/rb 1d8")

    cards = game.settled()
    totals = [record["roll"]["result"]["total"] for record in rolls(service, gm)]
    flags = ["&{tracker}", "&{tracker:+}", "&{tracker:-}"]
    assert game.read("tracker") == [[total, flag] for total, flag in zip(totals[:3], flags, strict=True)]
    assert [float(card["Result"]) for card in cards] == totals


def test_a_void_roll_says_why_and_skips_the_tracker(game):
    game.type("/rb 6/(1d1*0+floor(1d2/3)) --tracker")

    [card] = game.cards(1)
    assert (card["Result"], card["Notes"], game.read("tracker")) == ("Void", "It divided by zero", [])


def test_a_huge_roll_makes_a_small_card(game):
    game.type("/rb 2000d1000")

    assert len(game.cards(1)[0]["Dice"]) == 301


def test_a_bad_line_is_explained_in_private(game, service, gm):
    advice = {
        "": "Give a formula",
        "1d20 --hidden": "There is no option --hidden",
        "1d20 --visibility": "write public, gm or blind",
        "1d20 --visibility gm --visibility public": "only once",
        "1d20 --data dex=": "has no value",
        "1d20 --tracker up": "with + or -",
        "1d20 --system midens": 'Did you mean "middens"',
        "1d20 --character Nobody": "Nobody",
        "/gmrol 1d20": "is not a roll command",
        "!token-mod --set x": "Only Roll20 can run this",
        "1d20+": "“1d20+”",
    }
    for line, words in advice.items():
        game.type(f"/rb {line}")
        game.press(words, "Dismiss")
        game.await_no_notice()
    game.macro("/w gm rollbridge 1d20")
    game.notice("A whisper is not rolled")

    assert game.settled() == formulas(service, gm) == []


def test_hidden_rolls_never_reach_roll20(game, service, gm):
    game.type("/rb /gmroll 7d1000 --label Pickpocket --tracker")
    game.type("/rb 7d1000 --visibility blind --label Pickpocket")
    game.macro("rollbridge /gmroll 1d1000\nrollbridge /blindroll 1d1000 --visibility public &{tracker}")

    assert game.settled() == game.read("tracker") == []
    records = rolls(service, gm)
    assert [record["visibility"] for record in records] == ["gm", "blind", "gm", "blind"]
    typed, blind, marked, _ = [game.notice(f"roll #{record['seq']}").inner_text() for record in records]
    assert f"\n{records[0]['roll']['result']['total']}\n" in typed
    assert "does not go on the turn tracker" in typed
    assert "only a GM can see it" in blind
    assert "Everyone saw the formula" in marked
    everything = game.page.content() + game.page.evaluate("JSON.stringify([game.inputs, { ...localStorage }])")
    assert not re.search("Pickpocket|7d1000", everything)
    assert game.page.evaluate("document.querySelector('rollbridge-notices').shadowRoot") is None


def test_a_hidden_roll_outlasts_a_reload_and_can_be_revealed(game, service, gm):
    game.type("/rb /gmroll 1d1000 --label Bluff")
    game.notice("Bluff")
    game.reload()
    game.press("Bluff", "Reveal to everyone")

    game.cards(1)
    [card] = game.settled()
    [record] = rolls(service, gm)
    assert (card["name"], card["Result"]) == ("Mara: Bluff", str(record["roll"]["result"]["total"]))
    assert card["Revealed"] == f"by Mara, from roll #{record['seq']}; no other hidden rolls within 5 minutes"
    game.await_no_notice()


def test_dice_are_chosen_in_a_notice(game, service, gm):
    game.macro("rollbridge VaHV 12 keep choose --system middens --data Valorous=3 --data Hardened Violence=1")
    *dice, keep, _ = game.notice("Choose 2 to keep").query_selector_all("button")
    faces = [die["face"] for die in rolls(service, gm)[0]["roll"]["result"]["dice"]]
    assert [int(die.inner_text()) for die in dice] == faces
    for die, ready in zip([*dice, dice[1]], [False, True, False, True], strict=True):
        die.click()
        assert keep.is_enabled() == ready
    keep.click()

    game.cards(2)
    pending, final = game.settled()
    total = faces[0] + faces[2]
    assert pending["Result"] == "Choosing dice"
    assert final["Result"] == f"{total}, {'Success' if total >= 12 else 'Failure'}"
    assert final["Chosen"] == f"by Mara, for roll #{number(pending)}"
    game.await_no_notice()


@pytest.mark.parametrize("system", ["roll20", "foundry", "middens", "viscounts"])
def test_the_documented_macros_roll(game, service, gm, mara, system):
    [section] = re.findall(rf"^### `{system}`\n(.*?)^##", (DOCS / "roll20.md").read_text("utf-8"), re.S | re.M)
    macros = re.findall(r"^rollbridge .*", section, re.M)
    name = {"viscounts": "Sir Hadley"}.get(system, "Mara")
    if system in ("middens", "viscounts"):
        sheet = re.search(r"```json\n(.*?)```", (DOCS / f"{system}.md").read_text("utf-8"), re.S)[1]
        service.call(mara, "PUT", f"/sheets/{name.replace(' ', '%20')}", {"values": json.loads(sheet)})
    values = dict.fromkeys(re.findall(r"@\{(.*?)\}", section), "3")
    game.macro("\n".join(macros), values | {"selected|character_name": name, "selected|token_name": name})

    cards, records = game.settled(), rolls(service, gm)
    assert len(records) == len(macros) > 1, [notice.inner_text() for notice in game.notices()]
    assert {record["roll"]["system"] for record in records} == {system}
    assert [number(card) for card in cards] == [record["seq"] for record in records if record["visibility"] == "public"]
    assert all(card["Result"] and card["Dice"] for card in cards)
