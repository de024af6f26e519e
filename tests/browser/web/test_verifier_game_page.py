"""What the verifier page shows of calls, targets, shown totals and private sheets."""

import json
import re

from playwright.sync_api import expect

from tests.browser.web.test_verifier_page import choose, expect_verdict, verifier  # noqa: F401
from tests.ledger.game_host import GameHost, receipt_in


def show_roll(page, record):
    page.get_by_label("Roll number").fill(str(record["seq"]))
    page.get_by_role("button", name="Show").click()
    return page.locator("#report [aria-live]")


def test_a_log_shows_each_rolls_call_target_and_verdict_and_what_is_only_the_hosts_word(verifier):  # noqa: F811
    page, host, purpose = verifier, GameHost(), "<b>Stealth</b> " + "W" * 100
    opened, sealed = host.call(secret=15, purpose=purpose, formula="1d4+20"), host.call(secret=5)
    duel = host.call(["ann", "gm"], target={"seat": "gm", "formula": "1d4+9"}, formula="1d4")
    passed, changed = host.answer(opened, formula="1d4+20"), host.answer(opened, "bob", formula="1d4")
    shown = {
        "against 15. Passed": passed,
        "Failed.*was revealed at #.*Changed formula The call asked for 1d4\\+20": changed,
        "against a sealed target\\. The target .* is not revealed in this file": host.answer(sealed),
        "against Gm's roll. Failed": host.answer(duel, formula="1d4"),
        "and is the roll to beat": host.answer(duel, "gm", formula="1d4+9"),
        "private sheet of Troll, as #13 sealed it": host.roll_for(host.private()),
        "Hit, against 2": host.roll("ann", "1d4+1", inputs={"target": 2}),
        "Miss, against 9": host.roll("ann", "1d4+1", inputs={"target": 9}),
        "the host's word until it is revealed\\.19": host.roll("gm", "19", "gm", show=True),
        "the table was shown 7, which matches": host.reveal("gm", host.roll("gm", "7", "gm", show=True)),
        "Record #5 is a call. Its answers: #8, #9.": opened,
    }
    host.unseal(opened)
    choose(page, host.text())
    expect_verdict(page, "This log checks out")
    tags = ["1 showing only a total", "1 from a sheet still private", "3 calls", "1 sealed target", "1 revealed target"]
    expect(page.locator(".verdict .tag")).to_contain_text(tags)
    expect(page.locator(".proved")).to_contain_text("The target was not moved.")
    expect(page.locator(".unproved")).to_contain_text("That the total shown for 1 hidden roll is true.")
    for words, record in shown.items():
        expect(show_roll(page, record)).to_contain_text(re.compile(words))
    expect(show_roll(page, passed)).to_contain_text(purpose)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    choose(page, json.dumps(receipt_in(host.records, changed)))
    expect_verdict(page, "These dice check out")
    expect(page.locator(".answered-call")).to_contain_text("against 15. Failed")
    host.unseal(sealed, target=30)
    choose(page, host.text())
    expect(page.locator(".verdict")).to_contain_text("It is a false reveal: this is not the target that #6 sealed.")
