"""Private sheets and their rolls, and changes to one value."""

import pytest

from tests.browser.lost_replies import lose_replies

BITE = "1d20 + @{str}"


@pytest.fixture
def tab(open_tab, service, liar, gm):
    service.call(gm, "PUT", "/sheets/Troll", {"values": {"hp": 84, "str": 4}, "private": True})
    return open_tab().sit(liar.adopt(gm), timeout=3_000)


def test_a_roll_without_a_visibility_goes_again_as_gm_with_the_same_nonce(tab, liar):
    entry = tab.roll(BITE, character="Troll", show="total")
    assert (entry["record"]["visibility"], entry["check"]["status"]) == ("gm", "verified")
    first, second = liar.rolls
    assert ("visibility" in first, second) == (False, first | {"visibility": "gm"})
    assert (tab.entry(entry["seq"])["check"]["echo"], tab.get("table.unasked")) == ("ok", [])
    assert tab.roll(BITE, character="Troll", visibility="public")["record"]["visibility"] == "public"
    assert tab.roll()["record"]["visibility"] == "public"


def test_after_a_lost_reply_another_tab_resends_it_as_gm(open_tab, tab, liar, gm):
    liar.fail(None, *["lose_reply"] * 50)
    error = tab.get("failure(table.roll(formula, { character: 'Troll' }))", formula=BITE)
    assert error["code"] == "timeout"
    liar.mend()
    entry = open_tab(beside=tab).sit(liar.adopt(gm)).roll(BITE, character="Troll", id=error["id"])
    assert (entry["record"]["visibility"], entry["check"]["echo"], entry["seq"]) == ("gm", "ok", 3)


@pytest.mark.parametrize("text", [BITE, "Bite: [[1d20 + @{Troll|str}]]", "#bite", "1d20 + @{str} advantage"])
def test_no_default_of_a_preview_or_a_saved_macro_makes_the_roll_public(tab, text):
    tab.run("await table.putMacro('bite', { formula, character: 'Troll' })", formula=BITE)
    roll = "(await table.rollText(text, { character: 'Troll', onMisread: () => 'suggestion', ...more }))[0].record"
    assert tab.get(roll, text=text, more={})["visibility"] == "gm"
    assert tab.get(roll, text=text, more={"visibility": "public"})["visibility"] == "public"


def test_a_shadowed_sheet_is_reached_by_its_owner(tab, service, gm):
    tom = service.add_seat(gm, "Tom")
    service.call(tom, "PUT", "/sheets/Troll", {"values": {"hp": 1}})
    seen = tab.run(
        """
        await table.putSheet("Troll", { values: { hp: 2 } }, which);
        await table.changeValue("Troll", { value: "hp", by: 3 }, which);
        const toms = await table.sheet("Troll", which);
        await table.deleteSheet("Troll", which);
        return [toms, ...(await table.sheets())].map((sheet) => [sheet.values.hp, sheet.private]);
        """,
        which={"owner": tom["seat"]},
    )
    assert seen == [[5, None], [84, True]]


def test_each_change_counts_once_though_replies_are_lost(tab):
    statuses = lose_replies(tab.page, lambda number: number < 2)
    tab.run("await Promise.all([1, 2].map(() => table.changeValue('Troll', rb.parseValueChange('HP -7'))))")
    assert (len(statuses), tab.get("table.sheet('Troll')")["values"]["hp"]) == (4, 70)
    change = {"value": "hp", "roll": tab.roll("1d1+8")["seq"], "times": -0.5}
    assert tab.get("table.changeValue('Troll', change)", change=change)["values"]["hp"] == 66


def test_a_typed_change(open_tab):
    changes = {
        "hp -7": {"value": "hp", "by": -7},
        " hp+3 ": {"value": "hp", "by": 3},
        "hp −= 1.5": {"value": "hp", "by": -1.5},
        "Free Inspirations =12": {"value": "Free Inspirations", "to": 12},
        "hp = -2": {"value": "hp", "to": -2},
        "slot-2 -1": {"value": "slot-2", "by": -1},
        "x=0": {"value": "x", "to": 0},
    } | dict.fromkeys(["", "hp", "hp 7", "-7", "hp -", "hp --7", "hp -1d6", "1d20+5", "h" * 300 + " -1"])
    assert open_tab().get("texts.map(rb.parseValueChange)", texts=list(changes)) == list(changes.values())
