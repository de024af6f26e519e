"""Shown totals, private sheets, calls and fights, in logs and in receipts."""

import pytest

from rollbridge.ledger.records import Combatant
from rollbridge.ledger.verifier import verify
from rollbridge.ledger.verifier.rolls import MAX_PRIVATE
from rollbridge.tables.macros.sources import MAX_SHEETS
from tests.ledger import game_logs
from tests.ledger.game_forgeries import CALL_FORGERIES, FORGERIES, NEWER, ROLL_FORGERIES, VALUE_FORGERIES
from tests.ledger.game_host import GameHost, fighter, receipt_in
from tests.ledger.game_logs import COUNTS, honest_files, played
from tests.ledger.odd_logs import odd_files


def last_receipt(host):
    return receipt_in(host.records, host.last_roll())


@pytest.mark.parametrize("play", COUNTS)
def test_an_honest_log_is_sound_and_counted(play):
    found = played(play).assert_sound().counts
    counts = found.shown, found.sealed_sheet_rolls, found.calls, found.sealed_targets, found.opened_targets
    assert counts == COUNTS[play]


def test_every_start_of_an_honest_log_and_every_receipt_is_sound_and_can_be_explained():
    for name, text in honest_files().items():
        report = verify(text, explain=name[-1])
        assert report.sound and report.explanation, (name, report.problem)


@pytest.mark.parametrize("name", FORGERIES | VALUE_FORGERIES)
def test_a_forgery_is_caught(name):
    forge, words = (FORGERIES | VALUE_FORGERIES)[name]
    played(forge).assert_caught(words)


@pytest.mark.parametrize("name", ROLL_FORGERIES)
def test_a_forgery_is_caught_in_its_rolls_receipt(name):
    forge, words = ROLL_FORGERIES[name]
    host = played(forge)
    report = verify(last_receipt(host))
    assert (report.verdict, report.seq) == ("unsound", len(host.records) - 1), report.problem
    assert words in report.problem


@pytest.mark.parametrize("name", CALL_FORGERIES)
def test_a_false_call_is_caught_in_its_answers_receipt(name):
    forge, words = CALL_FORGERIES[name]
    host = played(forge)
    host.answer(5)
    report = verify(last_receipt(host))
    assert (report.verdict, report.seq) == ("unsound", 5)
    assert words in report.problem


@pytest.mark.parametrize("name", NEWER)
def test_what_a_later_release_adds_is_newer(name):
    played(NEWER[name]).assert_caught("does not know", "newer")


def test_a_receipt_needs_its_own_call_and_no_other():
    host = GameHost()
    ours, other = host.call(secret=15), host.call(secret=5)
    host.answer(ours)
    host.unseal(other)
    host.close(ours)
    host.roll("bob")
    assert verify(host.receipt(0, 2, 5, 7)).sound
    for seqs, bad in (
        ((2, 7), 7),
        ((2, 6, 7), 7),
        ((2, 5, 6, 7), 6),
        ((2, 5, 7, 8), 8),
        ((2, 5, 7, 9), 9),
        ((3, 5, 10), 5),
    ):
        report = verify(host.receipt(0, *seqs))
        assert (report.verdict, report.seq) == ("unsound", bad), seqs


def test_a_signed_but_odd_record_gives_a_report():
    verdicts = {verify(text, explain=6).verdict for text in odd_files().values()}
    assert verdicts == {"sound", "unsound", "newer"}


def test_a_roll_is_proved_against_its_sheets_only_once_all_are_open():
    host = played(game_logs.a_macro_of_several_sheets)
    ogre_opened = next(record["seq"] for record in host.records if record["kind"] == "unseal")
    ends = ogre_opened, ogre_opened + 1, ogre_opened + 2, len(host.records)
    assert [verify(host.records[:end]).counts.sealed_sheet_rolls for end in ends] == [3, 3, 4, 0]


def test_a_receipt_says_how_its_answer_fared_and_what_is_still_sealed():
    host = GameHost()
    call = host.call(secret=15)
    answers = host.answer(call, formula="20"), host.answer(call, "bob", "gm", "3", show=True)
    before = [verify(receipt_in(host.records, answer)) for answer in answers]
    host.unseal(call)
    after = [verify(receipt_in(host.records, answer)) for answer in answers]
    assert before[0].roll.endswith("(answers call #5 with a changed formula, whose target was sealed)")
    assert after[0].roll.endswith("whose target was sealed and is 15: passed)")
    assert after[1].roll.endswith("until it is revealed) (answers call #5, whose target was sealed and is 15)")
    assert ["call's target" in str(report.not_proved) for report in (before[0], after[0])] == [True, False]
    host.roll_for(host.private())
    assert "private sheet" in str(verify(last_receipt(host)).not_proved)


def test_passing_a_turn_does_not_search_the_order(monkeypatch):
    host, reads = GameHost(), []
    host.fight(*(fighter(f"orc {number}", 1) for number in range(200)))
    for _ in range(200):
        host.turn("orc 199")
    field = Combatant.id
    monkeypatch.setattr(Combatant, "id", property(lambda one: reads.append(1) or field.__get__(one)))
    host.assert_sound()
    assert 200 <= len(reads) < 2000


def test_the_format_allows_as_many_private_sheets_as_a_macro_can_read():
    assert MAX_SHEETS + 1 <= MAX_PRIVATE  # Its own character is one more.
