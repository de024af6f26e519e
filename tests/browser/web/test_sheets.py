"""Sheets as forms, and rolls built from them. With no Spirit, Hadley always gives in to a Vice."""

import re

from playwright.sync_api import expect

from tests.browser.web.sheet_page import field, hadley, pick
from tests.browser.web.table_page import PHONE, fair_roll, get_sheet, overflows, put_sheet, record

MARA = {"level": 8, "Cruel": 7, "Valorous": 5, "Failed Isolation": 3, "Hardened Violence": 1, "Free Climbing": 4}


def test_a_new_viscount_is_made_on_a_phone(service, sit):
    gm = service.create_table(system="viscounts")
    mara = sit(service.add_seat(gm), viewport=PHONE)
    mara.click("Sheets")
    mara.click("New sheet")
    typed = {"Character’s name": "Wren", "Spirit": "3", "Luck": "2", "Wealth": "2", "Name of the Vice": "Drink"}
    for label, text in typed.items():
        field(mara, label).fill(text)
    for noun, name, label, score in [("relationship", "Snide", "New", "-3"), ("taint", "Luck", "Taint on New", "1")]:
        mara.click(f"Add a {noun}")
        field(mara, f"Name of the {noun}").fill(name)
        field(mara, f"{label} {noun}").fill(score)
    field(mara, "New Vice, box 3").check()
    expect(mara.page.get_by_text("3 of 4 so far")).to_be_visible()
    mara.click("Save sheet")
    expect(mara.page.get_by_role("alert")).to_contain_text("fills 4 Vice boxes")
    expect(mara.page.get_by_role("alert")).to_contain_text("You have filled 3.")
    assert not overflows(mara.page)

    field(mara, "New Vice, box 4").check()
    mara.click("Save sheet")
    expect(mara.page.locator(".boxes .filled")).to_have_count(4)
    expected = {"Spirit": 3, "Luck": 2, "Wealth": 2, "vice.Drink": 4, "relationship.Snide": -3, "taint.Luck": 1}
    assert get_sheet(service, gm, "Wren")["values"] == expected

    pick(mara, "Luck")
    expect(mara.card(mara.roll())).to_be_visible()


def test_a_new_character_without_a_vice_is_told_to_add_one(service, sit):
    gm = service.create_table(system="viscounts")
    mara = sit(service.add_seat(gm))
    mara.click("New sheet")
    for label, text in {"Character’s name": "Wren", "Spirit": "3", "Luck": "2", "Wealth": "2"}.items():
        field(mara, label).fill(text)
    mara.click("Save sheet")
    expect(mara.page.get_by_role("alert")).to_contain_text("Add at least one Vice.")

    mara.page.get_by_label("Check it against the rules for a new character").uncheck()
    mara.click("Save sheet")
    expect(mara.page.get_by_role("article", name="Wren")).to_be_visible()


def test_clicking_a_viscounts_traits_builds_the_roll(service, sit):
    _, player = hadley(service)
    mara = sit(player)
    expect(mara.page.locator(".sheet").get_by_label("Target").locator(":checked")).to_have_text("6 or more")
    pick(mara, "Horse", "Parley", "Arabella")
    expect(mara.formula).to_have_value("Parley + Horse 6X2 with Arabella")
    mara.formula.fill(mara.formula.input_value() + " feud 3")
    pick(mara, "Physique")
    mara.page.locator(".sheet").get_by_label("Target").select_option(label="7 or more")
    expect(mara.formula).to_have_value("Physique + Horse 7X2 with Arabella feud 3")
    card = mara.card(mara.roll())
    expect(card.locator(".die")).to_have_count(3 + 2 + 2 + 1 + 2)
    expect(mara.page.locator("[aria-pressed=true]")).to_have_count(0)

    pick(mara, "Gambling")
    expect(mara.card(mara.roll())).to_contain_text("Succumbed")
    expect(mara.page.locator(".boxes .filled")).to_have_count(4)


def test_an_edit_does_not_undo_what_a_roll_did_meanwhile(service, sit):
    gm, player = hadley(service)
    mara = sit(player)
    mara.click("Edit")
    field(mara, "Parley").fill("5")
    expect(mara.card(fair_roll(service, gm, "resist Gambling", character="Hadley"))).to_be_visible()
    mara.click("Save sheet")
    expect(mara.page.locator(".sheet")).to_be_visible()
    values = get_sheet(service, gm, "Hadley")["values"]
    assert (values["Parley"], values["vice.Gambling"]) == (5, 4)

    mara.click("Edit")
    field(mara, "Gambling, box 2").uncheck()
    fair_roll(service, gm, "resist Gambling", character="Hadley")
    mara.click("Save sheet")
    expect(mara.dialog).to_contain_text(re.compile(r"Gambling \(Vice\).*was: 4.*theirs: 5.*mine: 1.*both changes: 2"))
    mara.confirm("Cancel")
    mara.click("Save sheet")
    mara.confirm("Save with these")
    expect(mara.dialog.locator("input:invalid")).to_have_count(3)
    assert get_sheet(service, gm, "Hadley")["values"]["vice.Gambling"] == 5
    mara.dialog.get_by_label("Count both changes").check()
    mara.confirm("Save with these")
    expect(mara.page.locator(".boxes .filled")).to_have_count(2)


def test_a_value_given_in_place_of_the_sheets_is_pointed_out(service, sit):
    gm, player = hadley(service)
    seq = fair_roll(service, player, "Parley 6X2", character="Hadley", data={"Parley": 9})
    expect(sit(gm).card(seq).locator(".override")).to_have_text("Parley taken as 9, not from the sheet")


def test_a_middens_sheet_shows_spells_builds_a_wager_and_lets_the_roller_keep(service, sit):
    gm = service.create_table(system="middens")
    player = service.add_seat(gm)
    put_sheet(service, player, "Mara", MARA)
    mara, ben = sit(player), sit(service.add_seat(gm, "Ben"))
    expect(mara.page.locator(".trait", has_text="Cruel")).to_contain_text("Spells to level 6; bonus 1, 2")
    expect(ben.page.locator(".sheet")).to_contain_text("Cruel")
    expect(ben.page.locator(".sheet button")).to_have_count(0)

    pick(mara, "Free Climbing", "Hardened Violence", "Cruel", "Valorous")
    for label, option in [("Inspirations", "1"), ("Keep", "My choice"), ("Difficulty", "Average 18")]:
        mara.page.get_by_label(label, exact=True).select_option(label=option)
    expect(mara.formula).to_have_value("Valorous/Hardened Violence + Free Climbing vs 18 keep choose inspire 1")
    expect(mara.page.get_by_label("Odds")).to_contain_text(re.compile(r"Inspirations · 0: .*% · 1: .*% · 2: .*%"))
    seq = mara.roll()
    expect(ben.card(seq)).to_contain_text("Choosing dice")
    expect(ben.card(seq).get_by_role("checkbox")).to_have_count(0)

    faces = [die["face"] for die in record(service, gm, seq)["roll"]["result"]["dice"]]
    total = faces[1] + faces[4] + 4
    mara.page.get_by_label("Keep die 2").press("Space")
    expect(mara.page.get_by_role("button", name="Choose 2 to keep")).to_be_disabled()
    mara.page.get_by_label("Keep die 5").check()
    mara.click(f"Keep these for {total}")
    expect(ben.card(seq + 1).locator(".total")).to_have_text(str(total))
    expect(mara.card(seq)).to_contain_text(f"Chosen in #{seq + 1}")
    assert record(service, gm, seq + 1)["dice"] == [1, 4]

    mara.click("Edit")
    field(mara, "Proud").fill("2")
    field(mara, "Cruel").fill("")
    mara.click("Save sheet")
    expect(ben.page.locator(".sheet")).to_contain_text("Proud")
    assert get_sheet(service, gm, "Mara")["values"] == {k: v for k, v in MARA.items() if k != "Cruel"} | {"Proud": 2}


def test_a_plain_sheet_keeps_what_an_edit_did_not_touch(service, sit):
    grant = service.create_table(system="foundry")
    player = service.add_seat(grant, "Ben")
    odd = {"code": "007", "blank": "", " padded ": 1.5, "lines": "a\nb"}
    put_sheet(service, grant, "Brann", {"abilities.dex": 3, "old": 1, **odd})
    gm = sit(grant)
    gm.click("Edit")
    gm.click("Remove old")
    gm.click("Add a value")
    field(gm, "Name of the value").last.fill("sword")
    gm.click("Save sheet")
    expect(gm.page.get_by_role("alert")).to_contain_text("sword has no value")
    field(gm, "New value").fill("1d8")
    field(gm, "Played by").select_option(label="Ben")
    gm.click("Save sheet")

    pick(gm, "abilities.dex")
    expect(gm.formula).to_have_value("1d20 + @abilities.dex")
    pick(gm, "sword")
    assert record(service, grant, gm.roll())["roll"]["data"] == {"abilities.dex": 3, "sword": "1d8"}
    sheet = get_sheet(service, grant, "Brann")
    assert (sheet["values"], sheet["owner"]) == ({"abilities.dex": 3, "sword": "1d8", **odd}, player["seat"])

    gm.click("New sheet")
    field(gm, "Character’s name").fill("Brann")
    gm.click("Save sheet")
    expect(gm.page.get_by_role("alert")).to_contain_text("has a sheet already")
    gm.click("Cancel")
    gm.click("Edit")
    gm.click("Delete")
    gm.confirm("Delete the sheet")
    expect(gm.page.get_by_text("No sheets yet")).to_be_visible()


def test_neither_the_odds_nor_the_roll_takes_ones_own_value_for_another_characters(service, sit):
    grant = service.create_table()
    put_sheet(service, grant, "Dax", {"dex": 2})
    gm = sit(grant)
    gm.page.get_by_label("Character").first.select_option("Dax")
    gm.formula.fill("1d1+@{Mara|dex}")
    expect(gm.page.get_by_role("group", name="Odds")).to_contain_text("no odds")
    gm.formula.press("Enter")
    expect(gm.page.get_by_role("alert")).to_contain_text('No value is named "Mara|dex"')
