"""Called rolls: the GM's form, each seat's prompt, and the cards of a call and its answers."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.web.table_page import (
    HADLEY,
    SMALL_PHONE,
    call_for,
    fair_roll,
    get_sheet,
    overflows,
    put_sheet,
    record,
)


def prompt_of(person, purpose):
    return person.page.get_by_role("form", name=f"Call for {purpose}")


def answer(person, purpose, verb="Roll"):
    """Press the prompt's button, and give the answer's seq."""
    with person.page.expect_response(lambda reply: reply.url.endswith("/rolls") and reply.ok) as reply:
        person.click(verb, prompt_of(person, purpose))
    expect(prompt_of(person, purpose)).to_have_count(0)
    return reply.value.json()["record"]["seq"]


def send_call(gm):
    with gm.page.expect_response(lambda reply: reply.url.endswith("/calls") and reply.status == 201) as reply:
        gm.confirm("Call")
    expect(gm.page.get_by_role("dialog")).to_have_count(0)
    return reply.value.json()["record"]


def test_a_sealed_call_goes_from_the_form_to_the_prompts_the_cards_and_the_fight(service, sit):
    grant = service.create_table()
    seats = [service.add_seat(grant, name) for name in ("Ana", "Ben", "Cy")]
    put_sheet(service, seats[0], "Mara", {"dex": 30})
    put_sheet(service, seats[1], "Dax", {"dex": 1})
    gm, ana, ben = sit(grant, viewport=SMALL_PHONE), sit(seats[0], viewport=SMALL_PHONE), sit(seats[1])
    ana.click("Stats")
    expect(ana.page.get_by_role("button", name="Call for a roll", include_hidden=True)).to_have_count(0)

    gm.click("Call for a roll")
    gm.dialog.get_by_label("A d20 plus").select_option("dex")
    expect(gm.dialog.get_by_label("What to roll")).to_have_value("1d20 + @{dex}")
    gm.dialog.get_by_label("What it is for").fill("<b>Stealth")
    gm.click("25")
    gm.dialog.get_by_label("Seal the target").check()
    call = send_call(gm)["seq"]

    expect(prompt_of(ana, "<b>Stealth")).to_be_in_viewport(ratio=1)
    assert not overflows(ana.page)
    ana.page.reload()
    expect(prompt_of(ana, "<b>Stealth")).to_contain_text("1d20 + @{dex} against a sealed target, for Mara")
    expect(ana.page).to_have_title(re.compile("Your roll"))
    first = answer(ana, "<b>Stealth")
    expect(ana.page).not_to_have_title(re.compile("Your roll"))
    ben.click("Change")
    ben.page.get_by_label("What you roll").fill("1d1 + @{dex}")
    ben.page.reload()
    second = answer(ben, "<b>Stealth")

    rows = [r"^Ana\d+✓ Passed$", "^BenChanged formula2✕ Failed$", "^CyWaiting…$"]
    expect(gm.card(call).get_by_role("listitem")).to_have_text([re.compile(row) for row in rows])
    expect(gm.card(call)).to_contain_text("2 of 3 rolled · 1 passed")
    expect(gm.page.locator("#feed .entries > *").first).to_have_attribute("data-seq", str(call))
    expect(ana.card(call).get_by_role("listitem").nth(1)).to_have_text("BenChanged formula2")
    expect(ana.card(call).get_by_role("button")).to_have_count(0)
    expect(ana.card(second)).to_contain_text(f"Answers #{call}: <b>Stealth")
    expect(ana.card(second)).to_contain_text("Changed formula: the call was for 1d20 + @{dex}")
    expect(ana.card(second).locator(".verdict")).to_have_text("2")
    expect(gm.card(second).locator(".verdict")).to_have_text("2Failed")

    gm.click("Reveal target")
    gm.confirm("Reveal")
    expect(ana.card(first).locator(".outcome")).to_have_text("Passed")
    expect(ana.card(call)).to_contain_text(re.compile("against 25.*1 passed"))

    gm.click("Add to the fight")
    expect(gm.page.get_by_text("Added to the fight: Mara, Dax")).to_be_visible()
    gm.click("Add to the fight")
    expect(gm.page.get_by_text("in the fight already")).to_be_visible()
    order = service.call(grant, "GET", "/initiative")["order"]
    assert [(one["character"], one["roll"], one["seat"]) for one in order] == [
        ("Mara", first, seats[0]["seat"]),
        ("Dax", second, seats[1]["seat"]),
    ]
    expect(ana.page.get_by_role("region", name="Turn")).to_contain_text("Your turn")

    cy = sit(seats[2])
    expect(prompt_of(cy, "<b>Stealth")).to_be_visible()
    gm.click(f"Close call #{call}")
    expect(prompt_of(cy, "<b>Stealth")).to_have_count(0)
    expect(cy.card(call)).to_contain_text(re.compile("CyDid not roll.*Closed"))


def test_a_refused_call_loses_nothing_and_can_be_made_again(service, sit):
    grant = service.create_table()
    service.add_seat(grant, "Ana")
    ben = service.add_seat(grant, "Ben")
    gm = sit(grant)
    gm.click("Call for a roll")
    formula = gm.page.get_by_label("What to roll")
    gm.dialog.get_by_label("What it is for").fill("Sanity")
    formula.fill("1d100 +")
    gm.dialog.get_by_label("Seal the target").check()
    gm.dialog.get_by_label("Lower is better").check()
    gm.confirm("Call")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("nothing to seal")
    gm.dialog.get_by_label("Target", exact=True).fill("45")
    gm.confirm("Call")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("ends too soon")

    gm.page.reload()
    gm.click("Call for a roll")
    expect(formula).to_have_value("1d100 +")
    formula.fill("1d100")
    gm.dialog.get_by_label("Ana", exact=True).uncheck()
    call = send_call(gm)
    assert (call["purpose"], call["seats"], call["under"], "sealed" in call) == ("Sanity", [ben["seat"]], True, True)
    expect(gm.card(call["seq"])).to_contain_text("against 45 or less")

    gm.click("Call for a roll")
    expect(formula).to_have_value("")
    gm.confirm("Sanity")
    assert len(send_call(gm)["seats"]) == 2


def test_a_middens_call_takes_a_named_difficulty_and_its_prompt_asks_for_a_character(service, sit):
    grant = service.create_table(system="middens")
    player = service.add_seat(grant, "Ana")
    put_sheet(service, player, "Mara", {"Cruel": 3, "Intimidate": 40})
    put_sheet(service, player, "Tam", {"Cruel": 3})
    gm, ana = sit(grant), sit(player)
    ana.page.locator("#rollbox").get_by_label("Character", exact=True).select_option("")
    gm.click("Call for a roll")
    for title, trait in {"Virtue": "Cruel", "Trauma": "Failed Isolation", "Skill": "Intimidate"}.items():
        gm.dialog.get_by_label(title).select_option(trait)
    gm.confirm("Very Hard 34")
    assert send_call(gm)["formula"] == "Cruel/Failed Isolation + Intimidate vs 34"

    ana.click("Roll", prompt_of(ana, "Intimidate"))
    expect(prompt_of(ana, "Intimidate").get_by_role("alert")).to_contain_text("Choose a character")
    ana.page.get_by_label("Roll for", exact=True).select_option("Mara")
    expect(gm.card(answer(ana, "Intimidate")).locator(".outcome")).to_have_text("Passed")


def test_under_a_sealed_test_a_viscounts_card_shows_only_a_botch(service, sit):
    grant = service.create_table(system="viscounts")
    player = service.add_seat(grant, "Ana")
    put_sheet(service, player, "Hadley", HADLEY)
    answers = {}
    # One die botches one time in ten, and otherwise fails. Twenty nearly always have a pair.
    for formula, outcome in (("1", "botch"), ("1", "failure"), ("20", "success")):
        while outcome not in answers:
            call = call_for(service, grant, "Ride", formula, target="10X9", sealed=True)
            seq = fair_roll(service, player, formula, call=call)
            if record(service, grant, seq)["roll"]["result"]["outcome"] == outcome:
                answers[outcome] = call, seq
    ana = sit(player)
    ana.click("History")
    for outcome, (call, seq) in answers.items():
        for number in (call, seq):
            ana.page.get_by_label("Words or number").fill(f"#{number}")
            ana.click("Search")
            card = ana.page.locator(f'.history [data-seq="{number}"]')
            expect(card).to_contain_text(re.compile("gainst a sealed target"))
            words = re.findall("botch|success|fail|pass", card.text_content().lower())
            assert words == ["botch"] * (outcome == "botch")
    service.call(grant, "POST", f"/records/{call}/reveal")
    expect(card).to_contain_text("Against 10X9")
    verdict = service.call(grant, "GET", f"/calls/{call}")["seats"][0]["verdict"]
    expect(card.locator(".outcome")).to_have_text({"pass": "Passed", "fail": "Failed"}[verdict])


@pytest.mark.parametrize("opponent", ["seat", "roll"])
def test_a_blind_opposed_call_is_judged_for_the_gm_and_after_a_reveal(service, sit, opponent):
    grant = service.create_table()
    player = service.add_seat(grant, "Ana")
    earlier = fair_roll(service, grant, "1d1+4", label="Grip")
    gm, ana = sit(grant), sit(player)
    gm.click("Call for a roll")
    gm.dialog.get_by_label("What it is for").fill("Wrestle")
    gm.dialog.get_by_label("What to roll").fill("1d1+70")
    gm.dialog.get_by_label("Blind").check()
    gm.dialog.get_by_label("Against").select_option(
        label={"seat": "My roll", "roll": f"#{earlier} GM, Grip: 5"}[opponent]
    )
    if opponent == "seat":
        gm.dialog.get_by_label("They roll").fill("1d1+4")
    call = send_call(gm)["seq"]
    seq = answer(ana, "Wrestle", "Roll blind")
    if opponent == "seat":
        theirs = answer(gm, "Wrestle", "Roll blind")
        service.call(grant, "POST", f"/records/{theirs}/reveal")

    expect(gm.card(seq).locator(".verdict")).to_have_text("71Passed")
    expect(ana.card(call).get_by_role("listitem").first).to_have_text("AnaRolled, hidden")
    gm.click("Add to the fight")
    expect(gm.dialog).to_contain_text("everyone will see their totals")
    reveal = service.call(grant, "POST", f"/records/{seq}/reveal")["record"]["seq"]
    expect(ana.card(reveal)).to_contain_text(re.compile(f"71Passed.*Answers #{call}: Wrestle"))


def test_a_prompt_spends_inspirations_against_a_sealed_difficulty(service, sit):
    grant = service.create_table(system="middens")
    player = service.add_seat(grant, "Ana")
    values = {"Cruel": 3, "Failed Isolation": 1, "level": 4, "Free Inspirations": 1}
    put_sheet(service, grant, "Mara", values, owner=player["seat"])
    gm, ana = sit(grant), sit(player, viewport=SMALL_PHONE)

    call_for(service, grant, "Typed", "Cruel/Failed Isolation", target=90, sealed=True)
    ana.click("Change")
    ana.page.get_by_label("What you roll").fill("Cruel/Failed Isolation inspire 1")
    expect(prompt_of(ana, "Typed")).to_contain_text("as a stand-in")
    seq = answer(ana, "Typed")
    expect(gm.card(seq)).to_contain_text(re.compile("Failed.*Against 90, raised by “inspire 1”"))
    expect(ana.card(seq)).to_contain_text("Against a sealed target, raised by “inspire 1”")
    expect(ana.card(seq).locator(".outcome")).to_have_count(0)
    expect(ana.card(seq)).not_to_contain_text("DC 23")

    call_for(service, grant, "Picked", "Cruel/Failed Isolation", target=5, sealed=True)
    ana.click("Change")
    expect(prompt_of(ana, "Picked").get_by_label("Inspirations").locator("option")).to_have_text(["None", "1"])
    prompt_of(ana, "Picked").get_by_label("Free: easier").select_option("1")
    assert not overflows(ana.page)
    seq = answer(ana, "Picked")
    expect(gm.card(seq)).to_contain_text(re.compile("Passed.*Against 5, lowered by “ease 1”"))
    assert get_sheet(service, grant, "Mara")["values"]["Free Inspirations"] == 0


def test_a_private_monster_that_opposes_a_call_can_show_its_total(service, sit):
    grant = service.create_table()
    player = service.add_seat(grant, "Ana")
    put_sheet(service, grant, "Troll", {"grip": 4}, private=True)
    gm, ana = sit(grant), sit(player)
    gm.page.locator("#rollbox").get_by_label("Character", exact=True).select_option("Troll")
    call = call_for(service, grant, "Wrestle", "1d1+70", target={"seat": grant["seat"], "formula": "1d1+@{grip}"})
    expect(prompt_of(ana, "Wrestle")).to_be_visible()
    expect(prompt_of(ana, "Wrestle").get_by_label("Show the total")).to_be_hidden()
    answer(ana, "Wrestle")
    prompt_of(gm, "Wrestle").get_by_label("Show the total").check()
    answer(gm, "Wrestle", "Roll hidden")
    expect(ana.card(call).get_by_role("listitem")).to_have_text(["Ana71✓ Passed", re.compile("host's word.*5$")])
    assert "Troll" not in ana.page.content()


def test_a_revealed_target_brings_its_call_back_to_the_top_of_the_feed(service, sit):
    grant = service.create_table()
    player = service.add_seat(grant, "Ana")
    call = call_for(service, grant, "Listen", "1d20", target=12, sealed=True)
    later = fair_roll(service, grant, "1d6")
    top = sit(player).page.locator("#feed .entries > *").first
    expect(top).to_have_attribute("data-seq", str(later))
    service.call(grant, "POST", f"/records/{call}/reveal")
    expect(top).to_contain_text("1d20 against 12")


def test_plain_dice_at_a_games_table_add_to_the_fight_only_those_who_are_not_in_it(service, sit):
    grant = service.create_table(system="viscounts")
    ana, ben = service.add_seat(grant, "Ana"), service.add_seat(grant, "Ben")
    service.call(grant, "POST", "/initiative", {"add": [{"name": "Ben", "seat": ben["seat"], "score": 9}]})
    gm, player = sit(grant), sit(ana)
    gm.click("Call for a roll")
    expect(gm.dialog.get_by_label("Attribute")).to_be_visible()
    against, test = (gm.dialog.get_by_label(name, exact=True).bounding_box() for name in ("Against", "Test"))
    assert against["y"] == pytest.approx(test["y"], abs=4)
    gm.dialog.get_by_label("Plain dice").check()
    expect(gm.dialog.get_by_label("Attribute")).to_have_count(0)
    gm.dialog.get_by_label("What it is for").fill("Haste")
    gm.dialog.get_by_label("What to roll").fill("1d1+2")
    gm.dialog.get_by_label("Target", exact=True).fill("4")
    gm.dialog.get_by_label("Lower is better").check()
    call = send_call(gm)
    assert call["system"] == "roll20"
    expect(gm.card(answer(player, "Haste")).locator(".verdict")).to_have_text("3Passed")

    fair_roll(service, ben, "1d1+2", system="roll20", call=call["seq"])
    expect(gm.card(call["seq"])).to_contain_text("2 of 2 rolled")
    gm.click("Add to the fight")
    expect(gm.page.locator(".order .name")).to_have_text(["Ben", "Ana"])
