"""Shown totals, targets and private sheets in the roll box, and what the feed makes of them and of a fight."""

import re

from playwright.sync_api import expect

from tests.browser.web.table_page import HADLEY, SMALL_PHONE, fair_roll, get_sheet, overflows, put_sheet, record


def test_a_shown_total_is_the_hosts_word_until_its_roll_is_revealed(service, sit):
    grant = service.create_table()
    gm, ben = sit(grant), sit(service.add_seat(grant, "Ben"))
    show = gm.page.get_by_label("Show the total")
    expect(show).to_be_hidden()
    gm.page.get_by_label("Seen by").select_option("gm")
    show.check()
    expect(gm.page.get_by_text("Add a purpose")).to_be_visible()
    gm.page.get_by_label("Purpose").fill("the troll's claw")
    gm.page.get_by_label("Target", exact=True).fill("17")
    seq = gm.roll("1d1+18")
    expect(gm.card(seq)).to_contain_text(re.compile("19Hit.*Against 17.*Everyone sees the total"))
    expect(ben.card(seq)).to_contain_text(re.compile("the troll's claw.*host's word"))
    expect(ben.card(seq).locator(".verdict")).to_have_text("19")
    expect(ben.card(seq)).not_to_contain_text("Against")
    expect(ben.page.get_by_role("log")).to_contain_text("GM rolled the troll's claw: 19")
    service.call(grant, "POST", f"/records/{seq}/reveal")
    expect(ben.card(seq)).not_to_contain_text("host's word")

    gm.send("[[1d20]] to hit, for [[1d6]]")
    expect(gm.page.locator("#verdict")).to_contain_text("Untick “Show the total”")
    gm.page.get_by_label("Seen by").select_option("public")
    gm.page.get_by_label("Target", exact=True).fill("20")
    expect(ben.card(gm.roll("1d1+18")).locator(".verdict")).to_have_text("19Miss")
    expect(gm.page.get_by_label("Target", exact=True)).to_have_value("")
    ben.page.get_by_label("Seen by").select_option("blind")
    expect(ben.page.get_by_label("Show the total")).to_be_hidden()


def test_natural_highs_and_lows_have_words_and_a_sign(service, sit):
    grant = service.create_table()
    high, low = (fair_roll(service, grant, f"500d20k{end}1") for end in "hl")
    gm = sit(grant)
    for seq, words in ((high, "★ Natural 20"), (low, "▼ Natural 1")):
        expect(gm.card(seq).locator(".natural")).to_have_text(words)
        gm.click("+460 more", gm.card(seq))
        expect(gm.card(seq).locator(".sign")).to_have_text([words[0]])


def test_a_private_sheets_rolls_are_hidden_unless_the_user_says_otherwise(service, sit):
    grant = service.create_table()
    put_sheet(service, grant, "Troll", {"claw": 7}, private=True)
    put_sheet(service, grant, "Ogre", {"claw": 5}, private=True)
    put_sheet(service, grant, "Guard", {"claw": 1})
    gm = sit(grant)
    box = gm.page.locator("#rollbox")
    character, seen_by = box.get_by_label("Character", exact=True), box.get_by_label("Seen by")

    def visibility(formula="1d20+@{claw}"):
        return record(service, grant, gm.roll(formula))["visibility"]

    character.select_option("Troll")
    expect(box).to_contain_text("Troll’s sheet is private, so the roll is hidden.")
    assert visibility() == "gm"
    seen_by.select_option("public")
    assert visibility() == "public"
    character.select_option("Ogre")
    expect(seen_by).to_have_value("gm")
    character.select_option("Guard")
    expect(seen_by).to_have_value("public")
    assert visibility() == "public"

    gm.formula.fill("[[1d20+@{Troll|claw}]]")
    expect(box).to_contain_text("This reads a private sheet, so the roll is hidden.")
    gm.formula.fill("")
    service.call(grant, "PUT", "/macros/Claw", {"formula": "1d20+@{claw}", "character": "Troll"})
    gm.page.reload()
    gm.click("Roll Claw")
    expect(gm.page.get_by_text("That roll was hidden, because it reads a private sheet")).to_be_visible()
    expect(gm.cards.first).to_contain_text(re.compile("Troll.*Hidden roll"))


def test_a_hidden_roll_is_applied_to_a_private_sheet(service, sit):
    grant = service.create_table(system="viscounts")
    put_sheet(service, grant, "Snide", HADLEY, private=True)
    seq = fair_roll(service, grant, "resist Gambling", character="Snide", visibility="gm")
    gm = sit(grant)
    gm.click("Apply to the sheet")
    gm.confirm("Apply")
    expect(gm.card(seq)).to_contain_text(f"Applied to the sheet in #{seq + 1}")
    assert get_sheet(service, grant, "Snide")["values"]["vice.Gambling"] == 4


def test_the_feed_leaves_to_history_what_tells_a_seat_nothing(service, sit):
    grant = service.create_table()
    player = service.add_seat(grant, "Ben")
    ben, gm = sit(player, viewport=SMALL_PHONE), sit(grant)
    start = service.call(grant, "GET", "")["head"]["seq"]
    put_sheet(service, grant, "Troll", {"hp": 9}, private=True)
    put_sheet(service, grant, "Troll", {"hp": 8})
    service.call(grant, "POST", "/initiative", {"add": [{"name": "Ben", "score": 9}, {"name": "Orc", "score": 5}]})
    service.call(grant, "POST", "/initiative/turn", {"step": "next"})
    service.call(grant, "POST", "/initiative", {"add": [{"name": "Spy", "score": 1, "hidden": True}]})
    service.call(grant, "POST", f"/records/{start + 2}/reveal")
    last = fair_roll(service, grant, "1d6")
    assert last == start + 8

    def listed(person, where):
        expect(person.page.locator(f'{where} [data-seq="{last}"]')).to_be_visible()
        seqs = person.page.locator(f"{where} [data-seq]").evaluate_all("(all) => all.map((one) => one.dataset.seq)")
        return [int(seq) - start for seq in seqs if int(seq) > start]

    assert listed(gm, "#feed") == [8, 7, 5, 3, 2, 1]
    assert listed(ben, "#feed") == [8, 7, 3]
    ben.page.reload()
    assert listed(ben, "#feed") == [8, 7, 3]
    for tab in ben.page.locator("#tabs button").all():
        expect(tab).to_be_in_viewport(ratio=0.99)
    assert not overflows(ben.page)
    ben.click("History")
    assert listed(ben, ".history") == [8, 7, 6, 5, 4, 3, 2, 1]
