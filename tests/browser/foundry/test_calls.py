"""Called rolls: the prompt, the live card, the verdicts, and what stays out of the chat."""

import re

from playwright.sync_api import expect

VERDICT = ".rollbridge-verdict"
SECRET = 987654


def expect_rows(card, rows):
    expect(card.locator(".rollbridge-seat")).to_have_text(rows)


def test_each_seat_answers_with_its_own_character(new_game, version):
    game = new_game(version)
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    game.call("Tom", "PUT", "/sheets/Brand", {"values": {"dex": 2}})
    mara.select("Vex", {"dex": 30})
    gm.select("Lurker")
    gm.type("/rb call target:15 1d1 + @dex # Stealth")
    expect(mara.prompts).to_contain_text("calls for StealthAgainst 15.")
    mara.page.reload()
    mara.seated().select("Vex", {"dex": 30})
    mara.answer()
    expect_rows(gm.card(0), ["Mara31Passed", "TomWaiting"])
    tom.answer("2d1 + @dex")

    for user in gm, mara, tom:
        expect_rows(user.card(0), ["Mara31Passed", "TomChanged formula4Failed"])
        expect(user.messages.locator(f".rollbridge-answer {VERDICT}")).to_have_text(["Passed", "Failed"])
        expect(user.card(1)).to_contain_text(re.compile(r"Stealth.*Answers call #\d+, against 15"))
        expect(user.card(1)).not_to_contain_text("Changed")
        expect(user.card(2)).to_contain_text("Changed formula. The call asked for 1d1 + @dex")
        expect(user.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 3)
        expect(user.prompts).to_have_count(0)
    assert [entry["record"]["roll"].get("character") for entry in game.entries("roll")] == [None, "Brand"]
    assert "Lurker" not in game.traffic


def test_a_prompt_goes_when_answered_elsewhere_or_closed_and_stays_after_a_refusal(new_game):
    game = new_game()
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    seq = game.call_for()
    tom.prompts.get_by_label("Formula").fill("1d20 +")
    tom.prompts.get_by_label("Formula").press("Enter")
    expect(tom.notices.locator(".error")).to_contain_text("ends too soon")
    expect(mara.prompts).to_have_count(1)
    game.roll_elsewhere("Mara", call=seq)
    expect(mara.prompts).to_have_count(0)
    expect(tom.prompts.get_by_label("Formula")).to_have_value("1d20 +")
    expect(tom.card(0).get_by_role("button")).to_have_count(0)
    gm.card(0).get_by_role("button", name="Close the call").click()

    expect(tom.prompts).to_have_count(0)
    expect(tom.card(0)).to_contain_text("TomNo answerClosed")
    assert tom.failure(f"rollbridge.roll('1d20', {{call: {seq}}})") == "call_closed"
    gm.settled(gm.roll("1d4")["seq"])
    assert len(game.world.messages) == 3


def test_a_sealed_target_and_hidden_answers_stay_out_of_the_chat(new_game):
    game = new_game()
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    gm.type(f"/rb call sealed under target:{SECRET} 1d1 # Listen")
    expect(mara.prompts).to_contain_text("Against a sealed target.")
    mara.answer()
    tom.set_mode("gmroll")
    tom.answer()
    expect_rows(gm.card(0), ["Mara1Passed", "Tom1Passed"])
    expect(gm.card(0)).to_contain_text(f"{SECRET} or less")
    expect_rows(mara.card(0), ["Mara1", "TomAnswered"])
    for user in gm, mara, tom:
        expect(user.messages.locator(".rollbridge-answer")).to_have_text([re.compile("against a sealed target$")] * 2)
    assert not re.search(f"{SECRET}|passed", game.traffic + mara.page.content(), re.I)

    gm.card(0).get_by_role("button", name="Reveal the target").click()
    for user in gm, mara, tom:
        expect(user.card(3)).to_contain_text(f"{SECRET} or less")
        expect_rows(user.card(3), ["Mara1Passed", "TomAnswered"])
        expect(user.card(1).locator(VERDICT)).to_have_text("Passed")
    expect(tom.card(2).locator(VERDICT)).to_have_text("Passed")
    assert game.world.messages[3]["content"].endswith(f"was {SECRET} or less</p><p>Mara passed</p>")

    tom.card(2).get_by_role("button", name="Reveal").click()
    expect(mara.card(4).locator(VERDICT)).to_have_text("Passed")
    mara.page.reload()
    expect_rows(mara.card(3), ["Mara1Passed", "Tom1Passed"])
    expect(mara.card(3)).to_contain_text("Verified")


def test_a_blind_calls_answer_is_blind(new_game):
    game = new_game()
    gm, mara, tom = game.sit("gm"), game.sit("Mara"), game.sit("Tom")
    gm.macro("await rollbridge.call('1d1', {purpose: 'Insight', seats: ['mara'], target: 1, blind: true})")
    expect(mara.prompts).to_contain_text("Only the GMs will see your roll.")
    mara.answer("/publicroll 1d1")

    expect(gm.card(1).locator(VERDICT)).to_have_text("Passed")
    expect(mara.card(1)).to_contain_text("A blind roll")
    expect(mara.messages.locator(VERDICT)).to_have_count(0)
    expect(tom.card(1)).to_contain_text("A blind roll")
    expect(tom.prompts).to_have_count(0)
    assert [entry["record"]["visibility"] for entry in game.entries("roll")] == ["blind"]


def test_a_verdict_against_a_hidden_roll_waits_for_its_reveal(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    hidden = gm.roll("1d1 + 5", visibility="gm")["seq"]
    gm.type(f"/rb call against:#{hidden} 1d1 # Grapple")
    expect(mara.prompts).to_have_count(1)
    mara.type(f"/rb call:{game.entries('call')[0]['record']['seq']}")

    expect_rows(gm.card(1), ["Mara1Failed"])
    expect(gm.card(2).locator(".rollbridge-answer")).to_have_text(re.compile(f"against roll #{hidden}$"))
    gm.card(0).get_by_role("button", name="Reveal").click()
    expect(mara.card(2).locator(VERDICT)).to_have_text("Failed")


def test_a_sealed_test_shows_no_outcome_but_a_botch(new_game):
    game = new_game(system="viscounts")
    gm, mara = game.sit("gm"), game.sit("Mara")
    seen = set()
    # A pool of one die botches on a 1, and otherwise fails.
    while len(seen) < 2:
        seq = game.call_for("1", target="2X2", sealed=True)
        outcome = game.roll_elsewhere("Mara", "1", call=seq)["roll"]["result"]["outcome"]
        seen.add(outcome)
        answer = mara.messages.filter(has_text=f"Answers call #{seq},")
        expect(answer.locator(".rollbridge-answer")).to_be_visible()
        expect(answer.locator(".rollbridge-outcome")).to_have_text(["Botch"] * (outcome == "botch"))
    assert seen == {"botch", "failure"}
    expect(gm.messages.locator(f".rollbridge-answer {VERDICT}")).to_have_count(0)


def test_a_bad_call_is_explained_and_stays_out_of_the_chat(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    advice = {
        "call 1d20": "what it is for",
        "call seats:Nobody 1d20 # Hide": "No seat is named Nobody",
        "call gm 1d20 # Hide": "can be blind",
        "call show:total 1d20 # Hide": "does not take",
        "call sealed 1d20 # Hide": "Only a number or a test can be sealed",
        "seats:Mara 1d20": "Only /rb call takes",
        "target:high 1d20": "Give a whole number",
        "show:dice 1d20": "Write show:total",
        "call:999 1d20": "no call with that number",
    }
    for command, words in advice.items():
        gm.type(f"/rb {command}")
        expect(gm.notices).to_contain_text(words)
    assert mara.failure("rollbridge.call('1d20', {purpose: 'Hide'})") == "forbidden"
    assert game.world.messages == game.entries("call", "roll") == []

    gm.type("/rb Call Lightning for [[3d10]]")
    expect(gm.card(0)).to_contain_text("Call Lightning for")


def test_a_calls_words_stay_text(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    purpose = "[[1d20]] @UUID[Actor.x] <b>x</b>"
    game.call_for(purpose=purpose)

    for element in mara.prompts, mara.card(0):
        expect(element).to_contain_text(purpose)
    expect(mara.card(0)).to_contain_text("Verified")
    assert gm.macro("return standin.enriched") == []


def test_a_forged_verdict_or_shown_total_is_marked(new_game):
    game = new_game()
    gm, mara = game.sit("gm"), game.sit("Mara")
    seq = game.call_for("1d1", target=15, sealed=True)
    mara.answer()
    gm.card(1)
    game.call("gm", "POST", f"/records/{seq}/reveal")
    gm.card(2)
    gm.roll("1d1 + 18", show="total")
    gm.roll("1d1", visibility="gm")
    call, answer, unseal, shown, hidden = game.world.messages

    def edited(message, old, new):
        assert old in message["content"]
        return message | {"content": message["content"].replace(old, new)}

    def extended(message, line):
        return message | {"content": f"{message['content']}<p>{line}</p>"}

    forgeries = [
        edited(call, "sealed", "5"),
        extended(call, "Mara passed"),
        extended(answer, "Passed"),
        answer | {"flavor": "Passed"},
        edited(answer, f"call #{seq}", "call #1"),
        edited(unseal, "failed", "passed"),
        edited(unseal, "was 15", "was 1"),
        unseal | {"flavor": "Mara passed"},
        edited(shown, "shows: 19", "shows: 2"),
        shown | {"flavor": "It rolls 2"},
        extended(hidden, "The host says that it shows: 20"),
    ]
    for forgery in forgeries:
        mara.macro("await ChatMessage.create(data)", data=forgery)
    for index in range(len(forgeries)):
        card = gm.card(5 + index)
        expect(card).to_contain_text("Forged")
        expect(card.locator(f"{VERDICT}, .rollbridge-total")).to_have_count(0)
    expect(gm.messages.locator(".rollbridge-badge")).to_have_text(["✓ Verified"] * 5)
