"""The first release's module in one world with this one, and this module at the first release's service."""

import pytest
from playwright.sync_api import expect

from tests.ledger.roll_table_logs import LOOT


@pytest.fixture
def released_service(start_service, released_code):
    return start_service(code=released_code)


@pytest.mark.parametrize("reading", ["inner", "ignored"])
def test_each_module_accepts_the_others_cards(new_game, released_service, reading):
    game = new_game()
    game.dice_reading = reading
    game.world.install(released_service, "released")
    gm, mara = game.sit("gm").witnessing().opt_in("d20"), game.sit("Mara").witnessing()
    tom = game.sit("Tom", module="released").opt_in("d20")

    gm.roll("2d20kh + 1d4 + 3", label="Stealth")
    gm.macro("await rollbridge.rollMany(['1d6', '4dF'])")
    gm.roll("1d20", visibility="gm")
    gm.card(2).get_by_role("button", name="Reveal").click()
    gm.card(3)
    gm.press("1d20 + 2")
    badges = ["✓ Verified", "✓ Verified", "• Sealed", "✓ Verified", "✓ Dice checked"]
    expect(tom.messages.locator(".rollbridge-badge")).to_have_text(badges)
    tom.page.reload()
    expect(tom.messages.locator(".rollbridge-badge")).to_have_text(badges)

    tom.roll("2d20kh + 1d4 + 3", label="Stealth")
    tom.press("1d20 + 2")
    expect(mara.messages.locator(".rollbridge-badge")).to_have_text([*badges, "✓ Verified", "✓ Dice checked"])
    expect(mara.marks).to_have_text(["Witnessed by you"] * 5 + ["Not witnessed"] * 2)
    for user in gm, mara, tom:
        expect(user.messages).to_have_count(7)
        expect(user.alerts.or_(user.notices.locator(".error, .warning"))).to_have_count(0)


def test_the_released_module_accepts_a_macros_card_and_posts_one_that_is_accepted(new_game, released_service):
    game = new_game()
    game.world.install(released_service, "released")
    gm, mara = game.sit("gm", module="released"), game.sit("Mara")
    game.call("gm", "PUT", "/rolltables/Loot", LOOT)
    macro = "&{template:default} {{name=Bite}} {{Hit=[[2d20kh1]]}} {{Loot=[[1t[Loot]]]}}\n/r 4dF"
    for text in macro, "1t[Loot]", "[[2+3]] and [[1/2]]":
        mara.roll(text)
    expect(gm.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 3)
    request = {"system": "roll20-macro", "commit": game.call("Tom", "GET", "")["you"]["commit"], "nonce": "n"}
    game.roll_elsewhere("Tom", macro, **request)

    expect(mara.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 4)
    for user in gm, mara:
        expect(user.alerts.or_(user.notices.locator(".error, .warning"))).to_have_count(0)
    assert [message["author"] for message in game.world.messages] == ["Mara"] * 3 + ["gm"]
    expect(mara.last.locator(".rollbridge-heading")).to_have_text("Bite")


def test_the_released_module_shares_a_table_with_calls_private_sheets_and_a_fight(new_game, released_service):
    game = new_game()
    game.dice_reading = "ignored"  # Otherwise the released module counts its own cards' dice twice.
    game.world.install(released_service, "released")
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom", module="released")
    sheet = game.call("gm", "PUT", "/sheets/Troll", {"values": {"bite": 18}, "private": True})
    gm.roll("1d1 + @bite", character="Troll", show="total")
    gm.type("/rb call sealed target:15 1d1 + 20 # Stealth")
    mara.answer()
    gm.card(2)
    gm.card(1).get_by_role("button", name="Close the call").click()
    gm.card(1).get_by_role("button", name="Reveal the target").click()
    gm.card(3)
    game.call("gm", "POST", f"/records/{sheet['seq']}/reveal")
    game.call("gm", "POST", "/initiative", {"start": True, "add": [{"name": name, "score": 1} for name in "AB"]})
    game.call("gm", "POST", "/initiative/turn", {"step": "next"})
    gm.card(4)
    gm.card(0).get_by_role("button", name="Reveal").click()
    gm.card(5)
    gm.roll("1d20", target=10)
    tom.roll("1d20")

    for _ in range(2):
        expect(tom.messages.locator(".rollbridge-badge")).to_have_text(["• Sealed", *["✓ Verified"] * 4])
        expect(tom.card(1)).to_contain_text("for Stealth: 1d1 + 20Called: Mara, TomTarget: sealed")
        expect(tom.card(3)).to_contain_text("was 15Mara passed")
        expect(tom.card(4)).to_contain_text("A: 1B: 1")
        for user in gm, mara, tom:
            expect(user.messages).to_have_count(8)
            expect(user.messages.locator(".rollbridge-warning")).to_have_count(0)
            expect(user.alerts.or_(user.notices.locator(".error, .warning"))).to_have_count(0)
        tom.page.reload()
    expect(mara.last).to_contain_text("Verified")


def test_at_the_released_service_rolls_are_not_witnessed(new_game, released_service):
    game = new_game(service=released_service)
    gm, mara = game.sit("gm"), game.sit("Mara")
    mara.roll("1d20")
    for user in gm, mara:
        expect(user.last).to_contain_text("Verified")
        expect(user.marks).to_have_text(["Not witnessed"])
        expect(user.alerts.or_(user.notices.locator(".error, .warning"))).to_have_count(0)
    mara.type("/rb 2x 1d20 #Stealth\n/rb roll20 {1d4, 1d6}kh1")
    expect(gm.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 3)
