"""Changing one value without the editor, applying a roll's total, and Free Inspirations."""

import pytest
from playwright.sync_api import expect

from tests.browser.web.sheet_page import field, option, pick
from tests.browser.web.table_page import fair_roll, get_sheet, overflows, put_sheet

SMALL_PHONE = {"width": 360, "height": 740}
MARA = {"level": 8, "Cruel": 7, "Failed Isolation": 3}


def reading(person):
    return person.page.locator(".changer .counter b")


def type_change(person, text):
    option(person, "Type a change").fill(text)
    option(person, "Type a change").press("Enter")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("hp", {"ac": 12, "hp": "30", "hp|max": 30}),
        ("hp", {"hp": "", "hp|max": "30"}),
        ("attributes.hp.value", {"attributes": {"hp": {"temp": 0, "max": 30, "value": 30}}}),
        ("Hit Points", {"Max Hit Points": 30, "Hit Points": 30}),
    ],
)
def test_hit_points_are_guessed_and_healing_stops_at_their_maximum(service, sit, name, values):
    seat = service.add_seat(service.create_table())
    put_sheet(service, seat, "Mara", values)
    player = sit(seat, viewport=SMALL_PHONE)
    player.click("Sheets")
    option(player, "Amount").fill("7")
    player.click(f"Take from {name}")
    expect(reading(player)).to_have_text("23 / 30")
    player.page.get_by_text("Change a value").click()
    type_change(player, "HP +20")
    expect(reading(player)).to_have_text("30 / 30")
    assert get_sheet(service, seat, "Mara")["values"][name] == 30
    assert not overflows(player.page)


def test_every_tap_counts_and_the_choices_outlast_a_reload(service, sit):
    gm = service.create_table()
    seat = service.add_seat(gm)
    put_sheet(service, seat, "Mara", {"hp": 5, "arrows": 2, "arrows_max": 20})
    player, other = sit(seat), sit(service.add_seat(gm, "Ann"))
    expect(other.page.locator(".sheet h2")).to_have_text("Mara")
    expect(other.page.locator(".changer")).to_be_hidden()
    player.page.get_by_role("button", name="Add to hp").evaluate("plus => [1, 2, 3].forEach(() => plus.click())")
    expect(reading(player)).to_have_text("8")

    player.page.get_by_text("Change a value").click()
    type_change(player, "seven")
    expect(player.page.locator(".changer")).to_contain_text("such as “hp -7”")
    type_change(player, "arows -1")
    expect(player.page.locator(".changer")).to_contain_text('Did you mean "arrows"')
    expect(option(player, "Type a change")).to_have_value("arows -1")
    type_change(player, "arrows -9")
    option(player, "Value for minus and plus").select_option("arrows")
    expect(reading(player)).to_have_text("0 / 20")
    option(player, "Stay between 0 and the maximum").uncheck()
    player.page.reload()
    option(player, "Amount").fill("lots")
    player.click("Take from arrows")
    expect(player.page.locator(".changer")).to_contain_text("Type an amount")
    option(player, "Amount").fill("")
    player.click("Take from arrows")
    expect(reading(player)).to_have_text("-1 / 20")


def test_one_of_a_macros_totals_is_applied_to_several_sheets_once_each(service, sit):
    seat = service.create_table()
    service.add_seat(seat)
    put_sheet(service, seat, "Ogre", {"hp": 30}, private=True)
    put_sheet(service, seat, "Door", {"planks": 10})
    macro = "&{template:default} {{name=Fireball}} {{Damage=[[1d1+14]]}} {{Range=[[150]]}}"
    seq = fair_roll(service, seat, macro, system="roll20-macro", visibility="gm")
    put_sheet(service, seat, "Wall", {"bricks": 99})
    gm = sit(seat)
    gm.click(f"Damage or heal by #{seq}")
    expect(gm.dialog.get_by_label("Which total").locator(":checked")).to_have_text("Damage: 15")
    for name in ("Half damage", "Ogre", "Door", "Wall"):
        gm.dialog.get_by_label(name, exact=True).check()
    expect(gm.dialog).to_contain_text("30 → 23")
    expect(gm.dialog).to_contain_text("everyone will see how much")
    gm.dialog.get_by_label("Value of Door").select_option("planks")
    gm.confirm("Apply")
    expect(gm.dialog).to_contain_text("Wall: Choose the value")
    gm.dialog.get_by_label("Value of Wall").select_option("bricks")
    gm.confirm("Apply")
    expect(gm.dialog).to_have_count(0)
    values = [get_sheet(service, seat, name)["values"] for name in ("Door", "Wall", "Ogre")]
    assert values == [{"planks": 3}, {"bricks": 92}, {"hp": 23}]


def test_a_player_heals_their_own_sheet_by_a_shown_total(service, sit):
    gm = service.create_table()
    seat = service.add_seat(gm)
    put_sheet(service, gm, "Ogre", {"hp": 30})
    shown = fair_roll(service, gm, "1d1+8", visibility="gm", show="total")
    hidden = fair_roll(service, gm, "1d1+8", visibility="gm")
    player = sit(seat)
    expect(player.page.locator(".sheet h2")).to_have_text("Ogre")
    expect(player.card(shown).locator(".apply-total")).to_be_hidden()
    put_sheet(service, seat, "Mara", {"hp": 25, "hp|max": 30})
    player.click(f"Damage or heal by #{shown}")
    expect(player.card(hidden).locator(".apply-total")).to_have_count(0)
    player.dialog.get_by_label("Healing").check()
    expect(player.dialog.get_by_role("listitem").locator("label")).to_have_text(["Mara 25 → 30 / 30"])
    player.confirm("Apply")
    expect(player.dialog).to_have_count(0)
    assert get_sheet(service, seat, "Mara")["values"]["hp"] == 30


def test_a_gm_grants_free_inspirations_and_a_player_can_only_spend_them(service, sit):
    table = service.create_table(system="middens")
    seat = service.add_seat(table)
    put_sheet(service, seat, "Mara", MARA)
    gm, player = sit(table), sit(seat)
    count = player.page.get_by_role("group", name="Free Inspirations").locator("b")
    player.click("Edit")
    expect(field(player, "Left to spend")).to_be_hidden()
    player.click("Cancel")
    for granted in ("1", "2", "3"):
        gm.click("Grant one")
        expect(count).to_have_text(granted)
    expect(player.page.get_by_role("button", name="Grant one")).to_have_count(0)

    pick(player, "Cruel", "Failed Isolation")
    option(player, "Difficulty").select_option("18")
    option(player, "Free: easier").select_option("2")
    expect(option(player, "Free: grander").locator("option")).to_have_text(["None", "1"])
    expect(player.formula).to_have_value("Cruel/Failed Isolation vs 18 ease 2")
    player.roll()
    expect(count).to_have_text("1")

    player.click("Edit")
    for refused in ("2", ""):
        field(player, "Left to spend").fill(refused)
        assert not field(player, "Left to spend").evaluate("input => input.checkValidity()")
    field(player, "Left to spend").fill("0")
    player.click("Save sheet")
    expect(count).to_have_text("0")
    expect(option(player, "Free: easier")).to_have_count(0)
