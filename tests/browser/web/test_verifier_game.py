"""The verifier page's checks of shown totals, private sheets, calls and fights, held to `rollbridge verify`."""

import json
import re

from rollbridge.ledger.verifier import verify
from tests.browser.web.test_verifier import assert_same_findings, run_verifier
from tests.ledger.game_forgeries import CALL_FORGERIES, FORGERIES, NEWER, ROLL_FORGERIES, VALUE_FORGERIES
from tests.ledger.game_host import GameHost, receipt_in
from tests.ledger.game_logs import honest_files, played
from tests.ledger.odd_logs import odd_files
from tests.ledger.test_honest_service import RandomTable

# The page has its own words for these faults.
OWN_WORDS = {
    "a call on 101 seats": "not at the table",
    "an opened order": "that was sealed",
}


def test_honest_logs_and_receipts_get_the_commands_counts_and_claims(tmp_path):
    files = honest_files()
    proved = ["each once at most", "answers the call", "call sealed", "score that names"]
    not_proved = ["total shown", "GM typed", "private sheet"]
    for name, report in run_verifier(tmp_path, files).items():
        assert_same_findings(report, files[name])
        wanted = verify(files[name])
        sides = (proved, report["proved"], wanted.proved), (not_proved, report["notProved"], wanted.not_proved)
        for claims, ours, theirs in sides:
            assert [one for one in claims if one in str(ours)] == [one for one in claims if one in str(theirs)], name


def test_what_the_service_writes_in_random_play_gets_the_commands_counts(tmp_path, service):
    table = RandomTable(service, "roll20", "for the page")
    table.play(800)
    files = {"during": table.log()}
    table.end()
    files |= {"after": table.log()} | {seq: json.dumps(receipt) for seq, receipt in table.receipts().items()}
    for name, report in run_verifier(tmp_path, files).items():
        assert_same_findings(report, files[name])


def test_each_forgery_is_unsound_at_the_commands_record(tmp_path):
    files = {}
    for name, (forge, _) in FORGERIES.items():
        host = played(forge)
        files[name, "log"] = host.text()
        if name in CALL_FORGERIES:
            host.answer(5)
        if name in ROLL_FORGERIES | CALL_FORGERIES:
            files[name, "receipt"] = json.dumps(receipt_in(host.records, host.last_roll()))
    wrong = {}
    for (name, form), report in run_verifier(tmp_path, files).items():
        assert (report["verdict"], report.get("seq")) == ("unsound", verify(files[name, form]).seq), (name, form)
        words = FORGERIES[name][1]
        if words not in report["problem"] and OWN_WORDS.get(name, words) not in report["problem"]:
            wrong[name, form] = report["problem"]
    assert wrong == {}


def test_the_page_says_that_it_leaves_a_sheets_values_to_the_command(tmp_path):
    files = {name: played(forge).text() for name, (forge, _) in VALUE_FORGERIES.items()}
    for name, report in run_verifier(tmp_path, files).items():
        assert report["verdict"] == "sound", name
        assert "even a revealed one" in str(report["notProved"])


def test_what_a_later_release_adds_is_newer(tmp_path):
    hosts = {name: played(write) for name, write in NEWER.items()}
    for name, report in run_verifier(tmp_path, {name: host.text() for name, host in hosts.items()}).items():
        assert (report["verdict"], report["seq"]) == ("newer", len(hosts[name].records) - 1), name


def test_a_signed_but_odd_record_gets_the_commands_verdict(tmp_path):
    """Only the command can tell when a roll does not agree with its character's sheet."""
    files, differing = odd_files(), {}
    for name, report in run_verifier(tmp_path, files).items():
        wanted = verify(files[name])
        is_left = report["verdict"] == "sound" and re.search(
            "had no sheet|cannot be rolled with|took", str(wanted.problem)
        )
        # An object that both lacks a field and has an unknown one may be called either.
        is_either = name[4] == "{'a': []}" and {report["verdict"], wanted.verdict} == {"unsound", "newer"}
        if report["verdict"] != wanted.verdict and not (is_left or is_either):
            differing[name] = report.get("problem"), wanted.problem
    assert differing == {}


def test_every_choice_of_called_records_for_a_receipt_gets_the_commands_verdict(tmp_path):
    host = GameHost()
    first, second = host.call(secret=15), host.call(secret=5)
    host.answer(first)
    host.unseal(second)
    host.reveal("gm", host.answer(second, visibility="gm", show=True))
    host.unseal(first)
    host.close(first)
    seqs = range(5, len(host.records))
    choices = [(0, 2, *(seq for bit, seq in enumerate(seqs) if mask >> bit & 1)) for mask in range(2 ** len(seqs))]
    files = {choice: json.dumps(host.receipt(*choice)) for choice in choices}
    verdicts = {choice: report["verdict"] for choice, report in run_verifier(tmp_path, files).items()}
    assert verdicts == {choice: verify(text).verdict for choice, text in files.items()}
    assert list(verdicts.values()).count("sound") == 6
