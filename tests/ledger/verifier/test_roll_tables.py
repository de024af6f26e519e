"""Roll tables, and macros' values, in logs and receipts. Ann's seat record is seq 2, and the next record is seq 5."""

import pytest

from rollbridge.ledger.verifier import verify
from tests.ledger.host import Host
from tests.ledger.roll_table_logs import DRAW_FORGERIES, LOOT, TABLE_FORGERIES, draw, play_every_kind_of_draw, put


@pytest.fixture
def host():
    return Host()


def test_an_honest_log_and_its_explanation(host):
    play_every_kind_of_draw(host)
    report = host.assert_sound(explain=14)
    assert report.counts.draws == 6
    assert '   with the roll table "Loot" of seq 5 (formula 1d2)' in report.explanation
    assert any("No deck gave a row twice" in line for line in report.proved)


@pytest.mark.parametrize("name", TABLE_FORGERIES)
def test_a_forgery_in_a_log(host, name):
    forge, words = TABLE_FORGERIES[name]
    forge(host)
    host.assert_caught(words)


@pytest.mark.parametrize("name", DRAW_FORGERIES)
def test_a_forgery_in_a_receipt(host, name):
    forge, words = DRAW_FORGERIES[name]
    forge(host)
    report = verify(host.receipt(0, 2, 5, 6))
    assert (report.verdict, report.seq) == ("unsound", 6)
    assert words in report.problem


def test_a_receipt_holds_just_the_tables_that_its_roll_names(host):
    loot = put(host, "Loot", LOOT)
    put(host, "Other", LOOT)
    draw(host, "1t[Loot]", loot)
    assert verify(host.receipt(0, 2, 5, 7)).sound
    assert "missing from the receipt" in verify(host.receipt(0, 2, 7)).problem
    assert "does not belong" in verify(host.receipt(0, 2, 5, 6, 7)).problem


def test_a_receipt_has_a_limit_on_its_records(host):
    for number in range(107):
        put(host, str(number), LOOT)
    assert "at most 108" in verify(host.receipt(*range(109))).problem


def test_a_value_from_another_sheet_must_be_that_sheets_or_be_listed(host):
    host.sheet("bob", "Mara", {"dex": 1})
    for dex, listed in (1, {}), (9, {"overrides": ["Mara|dex"]}), (9, {}):
        host.assert_sound()
        host.roll(
            "ann",
            "[[@{Mara|dex}]]",
            system="roll20-macro",
            data={"Mara|dex": dex},
            lie=lambda roll, more=listed: roll.update(more),
        )
    host.assert_caught("which that sheet did not have")
