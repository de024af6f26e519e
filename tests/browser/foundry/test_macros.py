"""Whole macros, saved macros and roll tables, from the chat command and from scripts."""

import re
from base64 import b64encode
from random import Random

from playwright.sync_api import expect

from tests.ledger.roll_table_logs import DECK, rows

ROLL20_MACRO = """&{template:default} {{name=@{selected|token_name} bites}} \
{{Hit=[[?{Mode|Normal,1d20|[Adv] <b>,2d20kh1} + @{abilities.str.mod}]] vs @{target|attributes.ac}}}
/em has @{attributes.hp|max} hit points, and says **?{Word|@[a] "b"}**"""
FOUNDRY_MACRO = """/r 1d20 + @abilities.str.mod # Attack
Damage #2: [[ [[1d4]]d6 - @target.dr ]]{slashing}, then [[/r 1d8 + @abilities.str.mod]]{Save}"""
TROLL = {"abilities": {"str": {"mod": 4}}, "attributes": {"hp": {"value": 7, "max": 84}}, "secret": 1}
TARGET = (
    "game.user.targets.add({ actor: standin.actor('Elf', { attributes: { ac: { value: 15 } }, dr: 2, secret: 1 }) })"
)


def last_roll(game):
    entry = game.entries("roll")[-1]
    return entry.get("roll") or entry["record"]["roll"]


def test_a_pasted_roll20_macro_asks_its_queries_and_is_one_verified_card(new_game, version):
    game = new_game(version)
    gm, mara = game.sit("gm"), game.sit("Mara")
    mara.select("Troll", TROLL)
    mara.macro(TARGET)
    mara.type(f"/rb {ROLL20_MACRO}")
    mara.dialog.get_by_role("button", name="Cancel").click()
    mara.type(f"/rb\n{ROLL20_MACRO}")
    expect(mara.dialog.get_by_label("Word")).to_have_value('@[a] "b"')
    mara.dialog.get_by_label("Mode").select_option(index=1)
    mara.dialog.get_by_role("button", name="Roll").click()

    card = gm.card(0)
    expect(card).to_contain_text("✓ Verified")
    [roll] = [entry["record"]["roll"] for entry in game.entries("roll")]
    assert (roll["system"], roll["formula"]) == ("roll20-macro", ROLL20_MACRO)
    assert "secret" not in str(roll["data"])
    expect(card.locator(".rollbridge-heading")).to_have_text("Troll bites")
    expect(card.locator(".rollbridge-field")).to_have_text(f"Hit{roll['result']['total']} vs 15")
    expect(card.locator(".rollbridge-macro > :last-child")).to_have_text('Mara has 84 hit points, and says @[a] "b"')
    expect(card.locator(".rollbridge-die")).to_have_count(0)
    card.locator(".rollbridge-inline").click()
    expect(card.locator(".rollbridge-die")).to_have_text([str(die["face"]) for die in roll["result"]["dice"]])
    assert (len(roll["result"]["dice"]), gm.macro("return standin.enriched")) == (2, [])


def test_a_chat_macro_rolls_whole_and_its_button_rolls_for_whoever_presses(new_game, version):
    game = new_game(version, "middens")
    gm = game.sit("gm")
    gm.select("Troll", TROLL)
    gm.macro(TARGET)
    gm.macro("await standin.runChatMacro(text)", text=f"/rb {FOUNDRY_MACRO}")
    gm.card(0)
    gm.macro("await standin.type(text, '<br>')", text=f"/rb {FOUNDRY_MACRO}")
    gm.card(1)

    for entry in game.entries("roll"):
        roll = entry["record"]["roll"]
        assert (roll["system"], roll["formula"]) == ("foundry-macro", FOUNDRY_MACRO)
        assert roll["data"] == {"abilities.str.mod": 4, "target.dr": 2}
    attack, _, damage = roll["result"]["detail"]["totals"]
    expect(gm.card(1).locator(".rollbridge-macro > *")).to_have_text(
        [f"Attack{attack}", f"Damage #2: {damage} slashing, then Save"]
    )
    gm.select("Imp", {"abilities": {"str": {"mod": -2}}})
    gm.card(0).get_by_role("button", name="Save").click()
    expect(gm.card(2)).to_contain_text("Verified")
    assert last_roll(game)["data"] == {"abilities.str.mod": -2}

    for changed in "content.replace(/macro: -?\\d+/, 'macro: 99')", "content.replace('Attack', 'Parry')":
        gm.macro(f"const message = game.messages.contents[0]; await message.update({{ content: message.{changed} }})")
        expect(gm.card(0)).to_contain_text("Forged")
        expect(gm.card(0).locator(".rollbridge-macro")).to_have_count(0)


def test_a_misread_is_asked_about_only_if_the_caller_wants_dialogs(new_game):
    game = new_game()
    gm = game.sit("gm")
    for count, (button, dice) in enumerate([("Roll the suggestion", [2, 2]), ("Roll as typed", [1, 1])]):
        gm.type("/rb 2x roll20 1d20+5 adv")
        gm.dialog.get_by_role("button", name=button).click()
        gm.card(count)
        assert [len(entry["record"]["roll"]["result"]["dice"]) for entry in game.entries("roll")[-2:]] == dice

    assert gm.roll("1d20+5 adv", system="roll20")["roll"]["formula"] == "1d20+5 adv"
    assert gm.roll("Gain [[?{Bonus|3} + 1]]")["total"] == 4
    assert gm.roll("7d1 # and [[1d6]]")["total"] == 7
    assert gm.failure("rollbridge.roll('1d20+5 adv', {system: 'roll20', strict: true})") == "bad_formula"
    gm.macro("globalThis.asked = rollbridge.roll('[[?{Bonus}]]', { ask: true })")
    gm.dialog.press("Escape")
    assert gm.macro("return asked") is None
    assert len(game.entries("roll")) == 7


def test_saved_macros_draws_and_repeats(new_game):
    game = new_game()
    gm = game.sit("gm")
    gm.select("Troll", TROLL)
    game.call("gm", "PUT", "/macros/Big%20claw", {"formula": "Claw [[1d1 + @abilities.str.mod]]"})
    game.call("gm", "PUT", "/macros/two", {"formula": "2d1"})
    game.call("gm", "PUT", "/macros/boom", {"formula": "3d1000!"})
    game.call("gm", "PUT", "/sheets/Troll", {"values": {"%Roar": "Roar [[1d1+@{lungs}]]", "lungs": 9}})
    game.call("gm", "PUT", "/rolltables/Deck", DECK)
    game.call("gm", "PUT", "/rolltables/Loot", {"formula": "1d1", "rows": rows("<img src=x> [[3d1]] gold")})
    game.call("gm", "POST", "/rolltables/Deck/reshuffle", {})
    typed = {
        "#big-claw # Swipe": "SwipeClaw 5",
        "#boom": "3d1000!",
        "%{selected|Roar}": "Roar 10",
        "2x 1t[Loot]": "Loot<img src=x> 3 gold 1Loot<img src=x> 3 gold 1",
        "3t[Deck]": "Queen",
        "2x #big-claw": "2 rolls",
        "/gr 2x #two": "Only the roller and GMs see this",
        "#big-claw\n#big-claw": "Claw 5Claw 5",
        "/r 3x 4d1": "4d144d144d14",
    }
    for count, (text, words) in enumerate(typed.items()):
        gm.type(f"/rb {text}")
        expect(gm.card(count)).to_contain_text(words)
        expect(gm.card(count).locator(".rollbridge-foot")).to_contain_text("✓ Verified")
    assert len(gm.macro("return rollbridge.rollMany(['3x 5 6X2'], {system: 'viscounts'})")) == 3
    expect(gm.messages).to_have_count(len(typed) + 1)
    assert len(game.world.cards[-1]) == 3
    assert gm.page.locator("img").count() == 0


def test_a_hidden_macro_is_in_no_message_and_its_button_stays_hidden(new_game):
    game = new_game()
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    mara.type("/rb Ambush [[1d777]] [[/r 1d4]]{Flee}\n/gmroll 1d6")

    expect(gm.card(0)).to_contain_text("Ambush")
    mara.card(0).get_by_role("button", name="Flee").click()
    expect(tom.messages.locator(".rollbridge-badge")).to_have_text(["• Sealed"] * 2)
    assert not re.search(r"Ambush|Totals|\b1d777\b", game.traffic + tom.page.content())
    gm.card(0).get_by_role("button", name="Reveal").click()
    expect(tom.card(2)).to_contain_text("Ambush")


def test_a_large_receipt_has_a_short_link_and_is_saved_where_the_service_has_none(new_game):
    game = new_game()
    gm = game.sit("gm")
    for name in "ABC":
        texts = [b64encode(Random(f"{name}{row}").randbytes(7000)).decode() for row in range(25)]
        game.call("gm", "PUT", f"/rolltables/{name}", {"rows": rows(*texts)})
    gm.type("/rb 1t[A] 1t[B] 1t[C]")
    gm.card(0).locator(".rollbridge-check > summary").click()
    receipt = gm.card(0).get_by_role("button", name="Open the receipt")
    with gm.page.context.expect_page() as opened:
        receipt.click()
    token = game.call("gm", "GET", f"/records/{game.world.cards[0][0]}/proof")["token"]
    assert opened.value.url == f"{game.service.url}/verify#p1.{token}"

    gm.page.route("**/proof", lambda route: route.continue_(url=f"{route.request.url}-unknown"))
    receipt.click()

    expect(gm.notices).to_contain_text("too large for a link")
    [saved] = gm.macro("return standin.files")
    assert saved == game.call("gm", "GET", f"/records/{game.world.cards[0][0]}/receipt")
