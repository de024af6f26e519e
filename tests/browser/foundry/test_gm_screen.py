"""Private sheets, shown totals, targets, naturals and the start of a fight."""

import re

from playwright.sync_api import expect

TROLL = {"values": {"bite": 876543}, "notes": "Fears fire", "private": True}


def test_a_private_sheets_roll_is_hidden_unless_it_is_made_public(new_game, version):
    game = new_game(version)
    gm, mara = game.sit("gm"), game.sit("Mara")
    gm.select("Troll")
    gm.type("/rb 1d1 + @{bite}")
    expect(gm.notices.locator(".error")).to_have_count(1)
    game.call("gm", "PUT", "/sheets/Troll", TROLL)
    gm.until(f"rollbridge.table.head.seq >= {game.entries('privatesheet')[0]['record']['seq']}")
    gm.roll("1d1 + @bite", character="Troll")
    gm.type("/rb Bites for [[1d1 + @{bite}]]")

    expect(gm.messages).to_contain_text(["876544"] * 2)
    expect(mara.messages.locator(".rollbridge-sealed")).to_have_text(["A hidden roll"] * 2)
    assert not re.search("Troll|87654|Fears", game.traffic + mara.page.content())
    gm.roll("1d1 + @bite", character="Troll", visibility="public")
    expect(mara.card(2)).to_contain_text("876544")


def test_a_shown_total_is_the_hosts_word_until_it_is_revealed(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    gm.type('/rb show:total target:7654 purpose:"The troll bites" 1d1 + 8765 - 8747 # Venom')

    expect(mara.card(0).locator(".rollbridge-result")).to_have_text("19")
    expect(mara.card(0)).to_contain_text("The troll bites19This is the host's word until it is revealed.")
    expect(gm.card(0)).to_contain_text("Miss, against 7654")
    assert "The host says that it shows: 19" in game.traffic
    assert not re.search(r"Venom|\+ 8765|against 7654", game.traffic + mara.page.content())
    gm.card(0).get_by_role("button", name="Reveal").click()
    expect(mara.card(1)).to_contain_text("Miss, against 7654")
    expect(mara.card(0).locator(".rollbridge-note").filter(has_text="host's word")).to_have_count(0)


def test_hits_misses_and_naturals_stand_out(new_game):
    game = new_game()
    gm = game.sit("gm")
    gm.type("/rb target:6 1d1 + 5")
    expect(gm.card(0).locator(".rollbridge-result")).to_have_text("6Hit, against 6")
    gm.macro("await rollbridge.rollMany(['1d1', '2d1'], {target: 2})")
    expect(gm.card(1).locator(".rollbridge-score")).to_have_text(["1, Miss", "2, Hit"])

    faces = [die["face"] for die in gm.roll("60d20")["roll"]["result"]["dice"]]
    expect(gm.card(2).locator(".rollbridge-die")).to_have_count(60)
    marks = gm.card(2).locator(".rollbridge-die").evaluate_all("(dice) => dice.map((die) => die.dataset.natural)")
    assert marks == [{1: "low", 20: "high"}.get(face) for face in faces]
    gm.roll("[[1d1cs>1]] and [[2d6kh0]]", system="roll20-macro")
    expect(gm.card(3).locator("button[data-natural=high]")).to_have_text(["1"])


def test_only_the_start_of_a_fight_is_posted_and_without_the_hidden(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    sheet = game.call("gm", "PUT", "/sheets/Troll", TROLL)
    game.call("gm", "POST", f"/records/{sheet['seq']}/reveal")
    game.call("gm", "PUT", "/sheets/Dragon", TROLL)
    add = [
        {"name": "Mara", "score": 12},
        {"name": "Shape", "score": 17, "character": "Dragon"},
        {"name": "Assassin", "score": 20, "hidden": True},
    ]
    game.call("gm", "POST", "/initiative", {"start": True, "add": add})
    game.call("gm", "POST", "/initiative", {"add": [{"name": "Wolf", "score": 3}]})
    for _ in range(2):
        game.call("gm", "POST", "/initiative/turn", {"step": "next"})
    game.call("gm", "POST", "/initiative", {"start": True, "add": add[:1]})
    game.call("gm", "POST", "/initiative", {"end": True})
    gm.settled(gm.roll("1d4")["seq"])

    assert len(game.world.messages) == 3
    for user in gm, mara:
        expect(user.messages.locator(".rollbridge-rows")).to_have_text(["Shape17Mara12", "Mara12"])
        expect(user.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 3)
        expect(user.alerts.or_(user.notices.locator(".error, .warning"))).to_have_count(0)
    assert not re.search("Assassin|Dragon|Troll", game.traffic + gm.page.content())
