"""Private sheets on the table's page."""

import json

from playwright.sync_api import expect

from tests.browser.web.sheet_page import character, field
from tests.browser.web.table_page import fair_roll, get_sheet, put_sheet


def sheet(person):
    return person.page.locator(".sheet")


def test_a_private_sheet_reaches_a_player_only_when_the_gm_reveals_it(service, sit):
    seat = service.create_table()
    player, gm = sit(service.add_seat(seat)), sit(seat)
    gm.click("New sheet")
    field(gm, "Character’s name").fill("Troll")
    field(gm, "Private").check()
    field(gm, "Notes").fill("Fears fire")
    gm.page.reload()
    expect(field(gm, "Private")).to_be_checked()
    gm.click("Save sheet")
    expect(sheet(gm).locator(".tag")).to_have_text("Private")

    gm.click("Edit")
    field(gm, "Notes").fill("Fears acid")
    gm.click("Save sheet")
    expect(sheet(gm)).to_contain_text("Fears acid")
    expect(player.card(fair_roll(service, seat, "1d6"))).to_be_visible()
    assert "Troll" not in player.page.content()

    gm.click("Reveal the sheet")
    expect(gm.dialog).to_contain_text("every version")
    gm.confirm("Reveal the sheet")
    expect(sheet(player)).to_contain_text("Fears acid")
    expect(sheet(gm).locator(".tag")).to_have_count(0)
    gm.click("New sheet")
    expect(field(gm, "Private")).to_be_checked()


def test_a_private_sheet_comes_changes_and_goes_live(service, sit):
    gm = service.create_table()
    seat = service.add_seat(gm)
    player = sit(seat)
    put_sheet(service, gm, "Spy", {"hp": 5}, private=True, owner=seat["seat"])
    expect(sheet(player)).to_contain_text("hp 5")
    expect(player.page.get_by_role("button", name="Reveal the sheet")).to_have_count(0)
    put_sheet(service, gm, "Spy", {"hp": 4})
    expect(sheet(player)).to_contain_text("hp 4")
    put_sheet(service, gm, "Spy", {"hp": 4}, owner=gm["seat"])
    expect(sheet(player)).to_have_count(0)


def test_an_edit_keeps_a_sheet_private_that_became_so_meanwhile_and_asks_before_it_goes_public(service, sit):
    gm = service.create_table()
    seat = service.add_seat(gm)
    put_sheet(service, seat, "Spy", {"hp": 5})
    player = sit(seat)
    player.click("Edit")
    field(player, "Notes").fill("A double agent")
    put_sheet(service, gm, "Spy", {"hp": 5}, private=True)
    player.click("Save sheet")
    expect(sheet(player)).to_contain_text("A double agent")
    assert get_sheet(service, gm, "Spy")["private"]

    player.click("Edit")
    field(player, "Private").uncheck()
    player.click("Save sheet")
    player.confirm("Make it public")
    expect(sheet(player)).to_be_visible()
    assert "private" not in get_sheet(service, gm, "Spy")


def test_a_file_loads_as_private_and_replacing_it_keeps_it_so(service, sit):
    seat = service.create_table()
    service.add_seat(seat)
    put_sheet(service, seat, "Ogre", {"hp": 1}, private=True)
    gm = sit(seat)

    def load(name):
        text = json.dumps({"name": name, "values": {"hp": 84}})
        file = {"name": "monster.json", "mimeType": "application/json", "buffer": text.encode()}
        gm.page.get_by_role("region", name="Sheets").locator("[type=file]").set_input_files(file)

    load("Ogre")
    gm.page.get_by_label("Replace all the values").check()
    expect(field(gm, "Private")).to_be_checked()
    gm.click("Save sheet")
    expect(sheet(gm)).to_contain_text("hp 84")
    load("Troll")
    field(gm, "Private").check()
    gm.click("Save sheet")
    expect(sheet(gm).locator("h2")).to_have_text("Troll")
    assert [one.get("private") for one in service.call(seat, "GET", "/sheets")["sheets"]] == [True, True]


def test_a_shadowed_sheet_is_explained_and_edited_apart_from_its_namesake(service, sit):
    seat = service.create_table()
    tom = service.add_seat(seat, "Tom")
    put_sheet(service, seat, "Wolf", {"hp": 50}, private=True)
    put_sheet(service, tom, "Wolf", {"hp": 11})
    gm = sit(seat)
    expect(character(gm).locator("option", has_text="Wolf")).to_have_count(1)
    gm.page.get_by_label("Sheet to show").select_option(label="Wolf (played by Tom)")
    expect(sheet(gm)).to_contain_text("Another sheet is also named Wolf")
    expect(sheet(gm).locator("button.trait")).to_have_count(0)
    gm.click("Take from hp")
    expect(sheet(gm)).to_contain_text("hp 10")
    gm.click("Edit")
    field(gm, "Notes").fill("Tame")
    gm.click("Save sheet")
    expect(sheet(gm)).to_contain_text("Tame")
    assert get_sheet(service, tom, "Wolf")["notes"] == "Tame"

    gm.click("Edit")
    gm.click("Delete")
    gm.confirm("Delete the sheet")
    expect(sheet(gm)).to_contain_text("hp 50")
    assert service.call(tom, "GET", "/sheets")["sheets"] == []
