"""The Fight tab, and the line that says whose turn it is."""

import re

from playwright.sync_api import expect

from tests.browser.web.table_page import fair_roll, get_sheet, overflows, put_sheet


def at_fight(sit, seat, **options):
    person = sit(seat, **options)
    person.click("Fight", person.page.locator("#tabs"))
    return person


def names(person):
    return person.page.locator(".order .name")


def acting(person):
    return person.page.locator(".order [aria-current=true] .name")


def strip(person):
    return person.page.locator(".fight-strip")


def list_monster(gm, *, sheet=None, name="", count="", bonus=""):
    row = gm.page.get_by_role("group", name="Monster", exact=True).last
    row.get_by_label("Name").fill(name)
    if sheet:
        row.get_by_label("Sheet").select_option(sheet)
    row.get_by_label("How many").fill(str(count))
    row.get_by_label("Bonus").fill(str(bonus))
    return row


def start(service, gm, *combatants):
    service.call(gm, "POST", "/initiative", {"add": list(combatants)})


def test_one_button_rolls_for_everyone_and_players_see_nothing_that_is_secret(service, sit):
    table = service.create_table()
    seat = service.add_seat(table, "Tom")
    put_sheet(service, seat, "Mara", {"initiative_bonus": 100, "hp": 9})
    put_sheet(service, table, "Vampire", {"initiative_bonus": 200, "hp": 144}, private=True)
    put_sheet(service, table, "Werewolf", {"hp": 58}, private=True)
    gm, player = at_fight(sit, table), at_fight(sit, seat, viewport={"width": 360, "height": 740})
    expect(player.page.get_by_text("No fight is under way.")).to_be_visible()
    expect(strip(player)).to_be_hidden()
    expect(list_monster(gm, sheet="Vampire").get_by_label("Hidden")).to_be_checked()
    gm.click("Add a monster")
    list_monster(gm, name="Bat", bonus=-50)
    gm.click("Add a monster")
    list_monster(gm, sheet="Werewolf").get_by_label("Hidden").uncheck()
    gm.page.reload()
    gm.click("Fight", gm.page.locator("#tabs"))
    gm.click("Roll initiative")
    expect(gm.page.locator(".entrants")).to_contain_text("Werewolf is a private sheet")
    list_monster(gm, name="Farmer")
    gm.click("Roll initiative")
    expect(names(gm)).to_have_text(["Vampire", "Mara", "Farmer", "Bat"])
    expect(acting(gm)).to_have_text("Vampire")
    expect(names(player)).to_have_text(["Mara", "Farmer", "Bat"])

    gm.click("Next turn", strip(gm))
    expect(acting(gm)).to_have_text("Mara")
    expect(strip(player)).to_contain_text("Your turn")
    gm.click("Next turn", strip(gm))
    expect(acting(player)).to_have_text("Farmer")
    player.page.reload()
    expect(strip(player).get_by_role("button")).to_have_text(["Round 1 Farmer"])
    player.page.locator(".fight-strip .turn").click()
    expect(acting(player)).to_be_visible()
    assert not re.search("Vampire|Werewolf", player.page.content())
    assert not overflows(player.page)
    gm.click("Back one turn")
    expect(acting(player)).to_have_text("Mara")

    gm.click("Show Vampire")
    gm.dialog.get_by_label("Show it as").fill("A pale man")
    gm.confirm("Show it")
    expect(names(player)).to_have_text(["A pale man", "Mara", "Farmer", "Bat"])
    assert "Vampire" not in player.page.content()


def test_a_gm_adds_edits_hides_removes_and_ends(service, sit):
    table = service.create_table()
    start(service, table, {"name": "Rat 1", "score": 50}, {"name": "Rat 2", "score": 40})
    player, gm = at_fight(sit, service.add_seat(table, "Tom")), at_fight(sit, table)
    gm.click("Add late arrivals")
    gm.click("Roll and add them")
    expect(gm.page.locator(".entrants")).to_contain_text("Nobody would roll")
    list_monster(gm, name="Rat", bonus=-50)
    gm.page.locator(".party").get_by_label("Tom", exact=True).check()
    gm.click("Roll and add them")
    expect(names(player)).to_have_text(["Rat 1", "Rat 2", "Tom", "Rat 3"])

    gm.click("Edit Rat 3")
    gm.dialog.get_by_label("Score").fill("45.5")
    gm.confirm("Save")
    gm.click("Edit Rat 2")
    gm.dialog.get_by_label("Hidden").check()
    gm.confirm("Save")
    gm.click("Edit Rat 1")
    gm.confirm("Remove")
    expect(names(player)).to_have_text(["Rat 3", "Tom"])
    gm.click("Show Rat 2")
    expect(names(player)).to_have_text(["Rat 3", "Rat 2", "Tom"])
    gm.click("End the fight")
    gm.confirm("End the fight")
    expect(strip(player)).to_be_hidden()
    expect(gm.page.get_by_role("button", name="Roll initiative")).to_be_visible()


def test_monsters_of_a_kind_each_have_their_own_hit_points(service, sit):
    table = service.create_table()
    put_sheet(service, table, "Goblin", {"hp": 7, "hp|max": 7})
    goblins = ({"name": f"Goblin {number}", "character": "Goblin", "score": 9} for number in (1, 2, 3))
    start(service, table, *goblins)
    seq = fair_roll(service, table, "1d1+4")
    gm = at_fight(sit, table)
    hit_points = gm.page.locator(".order .amount")
    gm.click("Hit points of Goblin 2: 7 / 7")
    gm.page.locator(".order").get_by_label("Amount").fill("3")
    service.call(table, "POST", "/initiative/turn", {})
    expect(acting(gm)).to_have_text("Goblin 2")
    gm.click("Take from Goblin 2")
    gm.click("Take from Goblin 2")
    expect(hit_points).to_have_text(["7 / 7", "3 / 7", "7 / 7"])

    gm.click(f"Damage or heal by #{seq}")
    for name in ("Goblin 2", "Goblin 3"):
        gm.dialog.get_by_label(name, exact=True).check()
    gm.confirm("Apply")
    expect(hit_points).to_have_text(["7 / 7", "0 / 7", "2 / 7"])
    assert get_sheet(service, table, "Goblin 3")["private"]

    gm.click("End the fight")
    gm.confirm("End the fight")
    expect(gm.dialog).to_have_count(0)
    left = service.call(table, "GET", "/sheets")["sheets"]
    assert [(sheet["name"], sheet["values"]["hp"]) for sheet in left] == [("Goblin", 7)]


def test_a_gms_page_learns_of_a_hidden_turn_when_it_regains_focus(service, sit):
    table = service.create_table()
    start(service, table, {"name": "Guard", "score": 9}, {"name": "Ghost", "score": 5, "hidden": True})
    gm = at_fight(sit, table)
    expect(acting(gm)).to_have_text("Guard")
    service.call(table, "POST", "/initiative/turn", {})
    gm.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(strip(gm)).to_contain_text("Ghost Hidden")


def test_a_player_whose_sheet_is_private_has_its_hit_points_in_the_order(service, sit):
    table = service.create_table()
    seat = service.add_seat(table, "Ann")
    put_sheet(service, seat, "Brin", {"hp": 9, "hp|max": 9}, private=True)
    start(service, table, {"name": "Ann", "seat": seat["seat"], "character": "Brin", "score": 9})
    ann = at_fight(sit, seat)
    ann.click("Hit points of Ann: 9 / 9")
    ann.click("Take from Ann")
    expect(ann.page.locator(".order .amount")).to_have_text("8 / 9")

    # With a second private sheet, the page cannot tell which one is fighting.
    put_sheet(service, seat, "Owl", {"hp": 1}, private=True)
    expect(ann.page.locator(".order .amount")).to_have_count(0)
