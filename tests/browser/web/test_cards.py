"""What a roll's card shows: its values, its seat's colour and its draws, at a phone's width too."""

import re

from playwright.sync_api import expect

from tests.browser.web.table_page import HADLEY, fair_roll, overflows, put_sheet
from tests.ledger.roll_table_logs import DECK, rows

BROKEN_WORDS = """(cards) => cards.flatMap((card) => {
  const [walker, broken] = [document.createTreeWalker(card, NodeFilter.SHOW_TEXT), []];
  card.style.contentVisibility = "visible";
  while (walker.nextNode()) {
    for (const { 0: word, index } of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  }
  return broken;
})"""
COLOURS = """(cards) => cards.map((card) =>
  [getComputedStyle(card.querySelector(".who")).color, getComputedStyle(card).backgroundColor])"""


def luminance(colour):
    shares = [int(number) / 255 for number in re.findall(r"\d+", colour)]
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_a_card_shows_the_values_that_it_used_and_breaks_no_name_on_a_phone(service, sit):
    gm = service.create_table(system="viscounts")
    player, name = service.add_seat(gm, "Wolfeschlegelsteinhausen"), "Featherstonehaugh-Cholmondeley"
    put_sheet(service, player, name, HADLEY)
    service.call(gm, "PUT", "/rolltables/Loot", {"rows": rows("gold")})
    many = {f"v{number}": number for number in range(10)}
    bite = "&{template:default} {{name=Bite}} {{Thunderstruckness=[[1d20+?{Bonus|0}]] 1t[Loot]}}"
    expected = {
        fair_roll(service, player, "1d20 + @{minus}", system="roll20", data={"minus": -2, "unused": 1}): "minus = −2",
        fair_roll(service, player, "resist Gambling", character=name): "Spirit = 0, Gambling (Vice) = 3",
        fair_roll(service, player, bite, system="roll20-macro", data={"Bonus": "7"}): "Bonus = 7",
        fair_roll(service, player, "1d4+@" + "+@".join(many), system="foundry", data=many): re.compile(
            "^v0 = 0, .* v7 = 7, and 2 more$"
        ),
    }
    sheetless = fair_roll(service, player, "resist Gambling", data={"Spirit": 0, "vice.Gambling": 9})
    ana = sit(gm, viewport={"width": 320, "height": 800})
    for seq, values in expected.items():
        expect(ana.card(seq).locator(".values")).to_have_text(values)
    expect(ana.card(sheetless)).to_contain_text(re.compile("Succumbed.*Not applied to any sheet"))
    assert ana.cards.evaluate_all(BROKEN_WORDS) == []
    assert not overflows(ana.page)
    ana.card(sheetless).locator(".check").click()
    expect(ana.dialog).to_contain_text("Values used")
    expect(ana.dialog).not_to_contain_text("vice.Gambling")


def test_eight_seats_have_eight_readable_colours_that_a_removal_does_not_shift(service, sit):
    gm = service.create_table()
    seats = [gm, *(service.add_seat(gm, f"Player {number}") for number in range(7))]
    for seat in seats:
        fair_roll(service, seat, "1d6")
    ana = sit(gm)
    expect(ana.cards).to_have_count(8)
    for theme in "dark", "light":
        ana.page.emulate_media(color_scheme=theme)
        colours = ana.cards.evaluate_all(COLOURS)
        assert len({name for name, _ in colours}) == 8
        for pair in colours:
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5
    service.call(gm, "DELETE", f"/seats/{seats[1]['seat']}")
    ana.page.reload()
    expect(ana.cards).to_have_count(8)
    assert ana.cards.evaluate_all(COLOURS) == colours


def test_nested_draws_have_single_punctuation_and_a_deck_shows_no_numbers(service, sit):
    gm = service.create_table()
    service.call(gm, "PUT", "/rolltables/Gems", {"rows": rows("A ruby.")})
    service.call(gm, "PUT", "/rolltables/Chest", {"rows": rows("It holds [[2t[Gems]]].")})
    service.call(gm, "PUT", "/rolltables/Cards", DECK)
    nested, two, last = (
        fair_roll(service, gm, text, system="roll20-macro") for text in ("Look: 1t[Chest].", "2t[Cards]", "1t[Cards]")
    )
    ana = sit(gm)
    expect(ana.card(nested).locator(".text")).to_have_text("Look: Chest: 1 It holds Gems: 1 A ruby, Gems: 1 A ruby.")
    expect(ana.card(two).locator(".draw")).to_have_text(["Cards", "Cards"])
    ana.click("Drawn from Cards", ana.card(last))
    expect(ana.card(last)).to_contain_text("only the rows still in the deck")
