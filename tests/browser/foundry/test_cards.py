"""What a card shows comes from the viewer's own check."""

import copy
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.liar import change_face

MARA = {"Cruel": 7, "Failed Isolation": 1, "Intimidate": 14}


def test_a_forged_card_is_marked(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    entry = mara.roll("1d20")
    [true] = game.world.messages
    claim, [ref] = true["flags"]["rollbridge"], true["flags"]["rollbridge"]["records"]
    other_face = copy.deepcopy(true["rolls"])
    other_face[0]["terms"][0]["results"][0]["result"] = entry["total"] % 20 + 1
    lookalike = gm.card(0).locator(".message-content").inner_html()

    def claiming(**changes):
        return {"flags": {"rollbridge": claim | changes}}

    forgeries = [
        ({"content": f"<p>1d20 → 21 (#{entry['seq']})</p>"}, f"The log has: 1d20 → {entry['total']}"),
        ({"rolls": [true["rolls"][0] | {"total": 21}]}, "Forged"),
        ({"rolls": other_face}, "Forged"),
        (claiming(records=[ref | {"seq": 999}]), "Forged"),
        (claiming(records=[ref | {"hash": "0" * 16}]), "Forged"),
        (claiming(records=[{"seq": 0, "hash": game.entries("table")[0]["record"]["hash"][:16]}]), "Forged"),
        (claiming(records=[]), "Forged"),
        (claiming(records=[None]), "Forged"),
        ({"flags": {"rollbridge": "verified"}}, "Forged"),
        ({"flags": {}, "content": lookalike}, "Forged"),
        ({"flavor": lookalike}, "Forged"),
        ({"flavor": '<div class="message-content"></div>', "content": "21"}, "Forged"),
        (claiming(table="f" * 32), "another table"),
        ({"timestamp": 1}, "A copy"),
    ]
    for changes, _ in forgeries:
        mara.macro("await ChatMessage.create(data)", data=true | changes)
    for _ in range(2):
        for index, (_, mark) in enumerate(forgeries, 1):
            expect(gm.card(index).locator("> .message-content")).to_contain_text(mark)
            expect(gm.card(index)).not_to_contain_text("Verified")
        expect(gm.card(0)).to_contain_text("Verified")
        gm.page.reload()


@pytest.mark.parametrize("reading", ["inner", "ignored"])
def test_a_stored_card_that_lists_its_dice_twice_is_verified(new_game, reading):
    """The first release of the module put a roll's dice in both its `terms` and its `dice`."""
    game = new_game()
    game.dice_reading = reading
    gm = game.sit("gm")
    gm.roll("2d20 + 1d6 + 3")
    expect(gm.last).to_contain_text("Verified")
    [roll] = game.world.messages[0]["rolls"]
    assert roll["dice"] == []

    dice = [term for term in roll["terms"] if "results" in term]
    update = "await game.messages.contents[0].update({rolls: [roll]})"
    gm.macro(update, roll=roll | {"terms": roll["terms"] + dice})
    expect(gm.last).to_contain_text("Forged")
    gm.macro(update, roll=roll | {"dice": dice})
    expect(gm.last).to_contain_text("Verified")
    gm.macro(update, roll=roll | {"dice": [dice[0] | {"results": [{"result": 21, "active": True}]}]})
    expect(gm.last).to_contain_text("Forged" if reading == "inner" else "Verified")


def test_an_old_roll_cannot_pass_for_a_new_one(new_game):
    game = new_game()
    gm = game.sit("gm")
    gm.roll("1d20")
    [message] = game.world.messages
    expect(gm.last).not_to_contain_text("Rolled earlier")
    game.world.announce(message=message | {"_stats": {"createdTime": message["timestamp"] + 3_600_000}})
    expect(gm.last).to_contain_text("Rolled earlier")


def test_a_hosts_false_dice_fail_on_every_card(new_game, service, liar):
    game = new_game(service=service)
    game.go_through(liar, "Mara")
    gm, mara = game.sit("gm"), game.sit("Mara")
    liar.cheat(change_face)
    assert mara.failure("rollbridge.roll('1d20')") == "check_failed"
    for user in gm, mara:
        expect(user.last.locator("summary")).to_contain_text("Failed its check")
        expect(user.marks).to_have_count(0)


def test_a_long_log_is_checked_with_few_requests(new_game):
    game = new_game()
    gm = game.sit("gm")
    gm.macro("await rollbridge.rollMany(Array(30).fill('1d20'))")
    gm.leave()
    for index in range(60):
        game.call("gm", "PUT", "/sheets/Troll", {"values": {"hp": index}})
    mara = game.open("Mara")
    asked = []
    mara.page.on("request", lambda request: "/records" in request.url and asked.append(request.url))
    expect(mara.paste(mara.grant["link"]).last.locator(".rollbridge-foot")).to_have_text("30 rolls · GM✓ Verified")
    assert 0 < len(asked) < 5


def test_a_hidden_roll_is_revealed_from_its_card(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    entry = gm.roll("1d1000000", visibility="gm", purpose="the troll's attack")
    expect(mara.last).to_contain_text("the troll's attack")
    expect(mara.last.get_by_role("button", name="Reveal")).to_have_count(0)
    gm.last.get_by_role("button", name="Reveal").click()

    for text in "the troll's attack", str(entry["total"]), f"Roll #{entry['seq']}, revealed by GM", "Verified":
        expect(mara.card(1)).to_contain_text(text)
    expect(gm.card(0)).to_contain_text(f"Revealed in #{entry['seq'] + 1}")
    mara.card(1).locator("summary").click()
    with mara.page.context.expect_page() as opened:
        mara.card(1).get_by_role("button", name="Open the receipt").click()
    assert opened.value.url.startswith(f"{game.service.url}/verify#p1.")
    assert game.world.cards == [[entry["seq"]], [entry["seq"] + 1]]


def test_a_hidden_roll_and_its_reveal_name_the_roller_and_claim_no_change_to_the_sheet(new_game):
    game = new_game(system="viscounts")
    game.call("Mara", "PUT", "/sheets/Hadley", {"values": {"Spirit": 0, "vice.Gambling": 9}})
    gm, mara = game.sit("gm"), game.sit("Mara")
    mara.roll("resist Gambling", visibility="gm", character="Hadley")
    gm.last.get_by_role("button", name="Reveal").click()
    for card in gm.card(0), gm.card(1):
        expect(card.locator(".rollbridge-result")).to_have_text("Succumbed")
        expect(card).to_contain_text("Counts only once a GM applies it: Gambling +1")
        expect(card.locator(".rollbridge-formula")).to_contain_text("Gambling (Vice) = 9")
        expect(card.locator("summary")).to_contain_text("Mara as Hadley")


def test_middens_dice_are_chosen_on_the_card(new_game):
    game = new_game(system="middens")
    game.call("Mara", "PUT", "/sheets/Mara", {"values": MARA})
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    mara.type("/rb CrFI+Intimidate 60 keep choose")
    expect(tom.last).to_contain_text("Choosing dice")
    expect(tom.last.locator(".rollbridge-pick")).to_have_count(0)
    expect(gm.last.locator(".rollbridge-pick")).to_have_count(7)

    dice = game.entries("roll")[0]["record"]["roll"]["result"]["dice"]
    total = dice[1]["face"] + dice[4]["face"] + 14
    picks = mara.card(0).locator(".rollbridge-pick")
    for index in 0, 1, 4:
        picks.nth(index).click()
    expect(mara.last.get_by_role("button", name="Pick 2 (3 so far)")).to_be_disabled()
    picks.nth(0).click()
    game.call("gm", "PUT", "/sheets/Troll", {"values": {}})  # has every card drawn again
    mara.last.get_by_role("button", name=f"Keep these, for {total}").click()

    expect(tom.card(1).locator(".rollbridge-result")).to_have_text(f"{total}Failure")
    [keep] = game.entries("keep")
    assert keep["record"]["dice"] == [1, 4]
    expect(gm.card(0)).to_contain_text(f"Chosen in #{keep['record']['seq']}")
    expect(gm.card(0).locator(".rollbridge-pick")).to_have_count(0)
    assert len(tom.macro("return standin.thrown")) == 1
    assert len(game.world.cards) == 2


def test_a_viscounts_card_shows_the_pool_the_taint_and_the_outcome(new_game):
    game = new_game(system="viscounts")
    for name, physique in ("Sir Hadley", 4), ("Lord Snide", 6):
        game.call("gm", "PUT", f"/sheets/{quote(name)}", {"values": {"Physique": physique}})
    gm = game.sit("gm")
    gm.select("lord snide")
    entry = gm.macro("return rollbridge.roll('Phys 6X2 taint 2', {actor})")
    expect(gm.last.locator(".rollbridge-group .rollbridge-name")).to_have_text(["Pool", "Taint"])
    expect(gm.last.locator(".rollbridge-die")).to_have_text(
        [str(die["face"]) for die in entry["roll"]["result"]["dice"]]
    )
    expect(gm.last.locator(".rollbridge-die")).to_have_count(8)
    expect(gm.last.locator(".rollbridge-result")).to_contain_text(entry["outcome"], ignore_case=True)
    expect(gm.last.locator("summary")).to_contain_text("GM as Lord Snide")
    assert gm.roll("1d20")["roll"]["system"] == "foundry"
