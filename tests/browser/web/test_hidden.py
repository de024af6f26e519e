"""Hidden rolls, and finding and opening one weeks later."""

import re
from datetime import date, timedelta

from playwright.sync_api import expect

from rollbridge.ledger.verifier import verify
from tests.browser.web.table_page import call_for, fair_roll, put_sheet


def test_a_hidden_roll_shows_only_its_purpose_until_it_is_revealed(service, sit):
    grant = service.create_table()
    gm, ben = sit(grant), sit(service.add_seat(grant, "Ben"))
    gm.roll("/gmroll 1d4")
    gm.page.get_by_label("Seen by").select_option("gm")
    gm.page.get_by_label("Purpose").fill("the troll")
    gm.page.get_by_label("Label").fill("Ambush")
    seq = gm.roll("7d13")

    expect(ben.card(seq)).to_contain_text(re.compile("Hidden roll.*For: the troll.*Sealed"))
    expect(ben.page.get_by_role("log")).to_contain_text("GM rolled in secret")
    assert not re.search(r"\b7?d13\b|Ambush|Reveal #", ben.page.content())

    gm.click(f"Reveal #{seq}")
    gm.confirm("Reveal")
    opened = ben.card(seq + 1)
    expect(opened.locator(".die")).to_have_count(7)
    expect(opened).to_contain_text(re.compile("GM made 1 other hidden roll within 5 minutes.*Verified"))
    for person in (gm, ben):
        expect(person.card(seq)).to_contain_text(f"Revealed in #{seq + 1}")


def test_a_sealed_target_and_a_private_sheet_never_reach_a_players_browser(service, sit):
    grant = service.create_table()
    player = service.add_seat(grant, "Ben")
    ben = sit(player)
    replies, frames = [], []
    ben.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    ben.page.reload()
    ben.page.on("response", lambda reply: "/v1/" in reply.url and replies.append(reply))
    expect(ben.state).to_have_text("Live")

    put_sheet(service, grant, "Grendel", {"ferocity": 7}, notes="Fears mistletoe", private=True)
    fair_roll(service, grant, "1d20+@{ferocity}", character="Grendel", visibility="gm", show="total", purpose="a claw")
    service.call(grant, "POST", "/sheets/Grendel/changes", {"value": "ferocity", "by": 1})
    fighters = [{"name": "Beast", "character": "Grendel", "score": 9}, {"name": "Lurker", "score": 3, "hidden": True}]
    service.call(grant, "POST", "/initiative", {"add": fighters})
    call = call_for(service, grant, "Stealth", "1d20", target=-918273, sealed=True)
    ben.click("Roll", ben.page.get_by_role("form", name="Call for Stealth"))
    expect(ben.card(call)).to_contain_text("1 of 1 rolled")
    ben.click("History")
    expect(ben.page.locator(".history")).to_contain_text("GM added a private sheet")

    stored = ben.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    seen = "\n".join([ben.page.content(), stored, *(reply.text() for reply in list(replies)), *frames])
    assert any("a claw" in frame for frame in frames)
    assert not re.findall(r'Grendel|ferocity|mistletoe|Lurker|-918273|Passed|"verdict":', seen)

    service.call(grant, "POST", f"/records/{call}/reveal")
    expect(ben.card(call)).to_contain_text(re.compile("against -918273.*Passed"))
    assert any("-918273" in frame for frame in frames)


def test_a_blind_roll_is_hidden_from_its_roller(service, sit):
    grant = service.create_table()
    gm, ben = sit(grant), sit(service.add_seat(grant, "Ben"))
    ben.page.get_by_label("Seen by").select_option("blind")
    seq = ben.roll("2d6")
    expect(gm.card(seq).locator(".die")).to_have_count(2)
    expect(ben.card(seq)).to_contain_text("Blind roll")
    expect(ben.card(seq).locator(".die, .total, .button")).to_have_count(0)


def test_a_search_finds_an_old_hidden_roll_its_reveal_and_a_sound_receipt(service, sit):
    gm = service.create_table()
    player = service.add_seat(gm, "Ben")
    seq = fair_roll(service, gm, "1d20", visibility="gm", purpose="the troll's attack")
    mine = fair_roll(service, player, "1d6", label="Troll bait")
    reveal = service.call(gm, "POST", f"/records/{seq}/reveal")["record"]["seq"]
    for _ in range(105):
        service.call(gm, "POST", "/rolls", {"formula": "1d4"})
    ben = sit(player, permissions=["clipboard-read", "clipboard-write"])
    history = ben.page.get_by_label("History", exact=True)

    def finds(*seqs):
        ben.click("Search")
        expect(history.locator(".seq")).to_have_text([f"#{seq}" for seq in seqs])

    ben.click("History")
    history.get_by_label("Words or number").fill(f"#{mine}")
    finds(mine)
    history.get_by_label("Words or number").fill("TROLL")
    finds(mine, seq)
    history.get_by_text("Filters").click()
    history.get_by_label("To", exact=True).fill(str(date.today() - timedelta(days=2)))
    finds()
    history.get_by_label("To", exact=True).fill(str(date.today()))
    history.get_by_label("Seat").select_option(label="GM")
    finds(seq)

    ben.click(f"Revealed in #{reveal}")
    ben.confirm("Copy long link")
    expect(ben.page.get_by_text("Long link copied")).to_be_visible()
    link = ben.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{service.url}/verify#r1.")
    report = verify(link.encode(), table=gm["table"])
    assert report.sound, report.problem
