"""What every card of a roll says once the roll is applied, revealed or settled, and once the seat is gone."""

import json
import re

from playwright.sync_api import expect

from tests.browser.web.table_page import HADLEY, PHONE, fair_roll, get_sheet, put_sheet, record

WAITS = "Waits for the GM to apply it: Gambling +1"


def seat_hadley(service, boxes):
    """With no Spirit, Hadley succumbs every time."""
    gm = service.create_table(system="viscounts")
    player = service.add_seat(gm)
    put_sheet(service, player, "Hadley", HADLEY | {"vice": {"Gambling": boxes}})
    return gm, player


def resist(service, player):
    return fair_roll(service, player, "resist Gambling", character="Hadley", visibility="gm")


def follow_up(service, seat, seq, what, body=None):
    return service.call(seat, "POST", f"/records/{seq}/{what}", body)["record"]["seq"]


def open_overlay(service, gm, open_page):
    cam = service.add_seat(gm, "Cam", "spectator")
    return open_page(f"{service.url}/overlay#{cam['table']}.{cam['token']}")


def colour(card):
    return card.locator(".who").evaluate("name => getComputedStyle(name).color")


def test_a_hidden_roll_waits_for_the_gm_on_every_card_and_is_applied_once(service, sit, open_page):
    grant, player = seat_hadley(service, 9)
    overlay = open_overlay(service, grant, open_page)
    seq = resist(service, player)
    reveal = follow_up(service, grant, seq, "reveal")
    gm, phone, mara = sit(grant), sit(grant, viewport=PHONE), sit(player)
    mara.click("History")
    mara.card(seq).locator(".check").click()
    cards = [
        *(person.card(one) for person in (gm, phone, mara) for one in (seq, reveal)),
        mara.page.locator(f'.history [data-seq="{seq}"]'),
        mara.dialog.locator(".roll"),
        overlay.locator(".roll"),
    ]
    for card in cards:
        expect(card).to_contain_text(WAITS)
        expect(card.locator(".outcome")).to_have_text("Succumbed")
    expect(mara.page.get_by_text("Apply to the sheet")).to_have_count(0)

    gm.click("Apply to the sheet", gm.card(seq))
    phone.click("Apply to the sheet", phone.card(reveal))
    for person in (gm, phone):
        expect(person.dialog).to_contain_text(re.compile(r"Gambling \(Vice\): 9 → 10.*Hadley becomes Dissolute"))
    gm.confirm("Apply")
    expect(phone.page.get_by_text(f"Roll #{seq} was applied in #{reveal + 1}")).to_be_visible()
    expect(phone.page.get_by_role("dialog")).to_have_count(0)
    gm.page.reload()
    for card in cards:
        expect(card).to_contain_text(f"Applied to the sheet in #{reveal + 1}: Gambling +1")
        expect(card.locator(".outcome")).to_have_text("Dissolute")
        expect(card).not_to_contain_text(re.compile("Waits|Apply"))
    assert get_sheet(service, grant, "Hadley")["values"]["vice.Gambling"] == 10


def test_a_roll_that_was_applied_long_ago_or_by_an_older_page_is_not_offered_again(service, sit, open_page):
    grant, player = seat_hadley(service, 1)
    old, by_hand, waiting = (resist(service, player) for _ in range(3))
    applied = follow_up(service, grant, old, "apply")
    for number in range(100):
        put_sheet(service, grant, "Extra", {"Luck": number})
    reveals = [follow_up(service, grant, seq, "reveal") for seq in (old, by_hand, waiting)]
    overlay, gm = open_overlay(service, grant, open_page), sit(grant)
    marks = json.dumps([record(service, grant, reveals[1])["roll"]["seed"][:8]])
    gm.page.evaluate(
        "([key, marks]) => localStorage.setItem(key, marks)", [f"rollbridge.pages/applied.{grant['table']}", marks]
    )
    gm.page.reload()

    expect(overlay.locator(".roll").last).to_contain_text(f"Applied to the sheet in #{applied}")
    expect(overlay.locator(".roll").first).to_contain_text(WAITS)
    for seq, reveal, words in zip(
        (old, by_hand, waiting), reveals, (f"sheet in #{applied}", "Applied to the sheet: ", WAITS), strict=True
    ):
        for card in gm.card(seq), gm.card(reveal):
            expect(card).to_contain_text(words)
            expect(card.get_by_role("button", name="Apply")).to_have_count(int(seq == waiting))
    gm.click("Apply to the sheet", gm.card(waiting))
    expect(gm.dialog).to_contain_text(re.compile("2 → 3.*It was 1 when the roll was made"))
    expect(gm.dialog).not_to_contain_text("Dissolute")


def test_a_reveal_and_a_keep_are_the_rollers_and_nothing_stays_sealed(service, sit):
    gm = service.create_table(system="middens")
    mara = service.add_seat(gm)
    ben = sit(service.add_seat(gm, "Ben"))
    data = {"Cruel": 3, "Failed Isolation": 1}
    hidden = fair_roll(service, mara, "CrFI", data=data, visibility="gm")
    pending = fair_roll(service, mara, "CrFI keep choose", data=data)
    gms = fair_roll(service, gm, "CrFI", data=data)
    ben.card(hidden).locator(".check").click()
    expect(ben.dialog).to_contain_text(re.compile("Sealed.*Until this roll is revealed"))

    reveal, keep = follow_up(service, gm, hidden, "reveal"), follow_up(service, gm, pending, "keep", {"dice": [0, 1]})
    expect(ben.dialog.locator(".die")).to_have_count(3)
    expect(ben.dialog).to_contain_text(re.compile("Verified.*Anyone with the link can check this roll"))
    expect(ben.dialog).not_to_contain_text("Sealed")
    ben.confirm("Close")
    expect(ben.card(hidden).locator(".check")).to_contain_text("Revealed")
    expect(ben.card(pending)).not_to_contain_text("Choosing dice")
    for seq, deed in (reveal, f"#{hidden}, revealed by GM"), (keep, f"#{pending}, dice chosen by GM"):
        expect(ben.card(seq).locator("header > *")).to_have_text(["Mara", deed])
        assert colour(ben.card(seq)) == colour(ben.card(pending)) != colour(ben.card(gms))
    expect(ben.page.get_by_role("log")).to_contain_text("GM revealed that Mara rolled CrFI")


def test_a_removed_seat_is_offered_nothing_that_would_fail(service, sit):
    grant, player = seat_hadley(service, 1)
    other = service.add_seat(grant, "Ines", "gm")
    for _ in range(100):
        service.call(grant, "POST", "/rolls", {"formula": "3"})
    follow_up(service, grant, resist(service, player), "reveal")
    fair_roll(service, grant, "CrFI keep choose", system="middens", data={"Cruel": 3, "Failed Isolation": 1})
    fair_roll(service, grant, "Darts [[1d6]] [[/r 1d20]]{Dodge}", system="foundry-macro")
    seq = resist(service, player)
    ines = sit(other)
    ines.click("Stats")
    ines.click("History")
    names = re.compile("^(Reveal|Apply|Choose|Roll Dodge|Older|Search|Refresh|Try again)")
    offered = ines.page.locator("#feed, .history, [aria-label=Statistics]").get_by_role("button", name=names)
    expect(offered).to_have_count(2 * 7 + 3)

    service.call(grant, "DELETE", f"/seats/{other['seat']}")
    expect(offered).to_have_count(0)
    ines.card(seq).locator(".check").click()
    expect(ines.dialog).to_contain_text(re.compile("Every face follows.*Ask someone who has a seat"))
    expect(ines.dialog.get_by_role("button")).to_have_text(["Close"])
