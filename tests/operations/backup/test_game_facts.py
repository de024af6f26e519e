"""Private sheets, calls and fights go whole through a backup, a restore and a migration, and their damage is found."""

from pathlib import Path

import pytest

from rollbridge.ledger.verifier import verify
from tests.cli.host.test_store_commands import altered
from tests.cli.running import run
from tests.golden.stores import fingerprint
from tests.harness.game_night import GameNight, assert_plays_on, game_state
from tests.operations.backup.test_integrity import fact, refusal, replaced

BACKUP = Path(__file__).parents[2] / "golden/databases/0.3.0/embedded.backup"


def test_every_seat_sees_the_same_after_each_copy_and_play_goes_on(service, start_service, redis_server, tmp_path):
    gm = service.create_table("Friday", "middens")
    seats = gm, service.add_seat(gm), service.add_seat(gm, "Stream", "spectator")
    GameNight(service, *seats[:2]).play()
    last = service.call(gm, "GET", "")["head"]["seq"]

    def shown(by):
        return [(fingerprint(by, seat, last), game_state(by, seat)) for seat in seats]

    before, redis = shown(service), ("--redis", redis_server.url)
    service.stop()
    run("migrate", "--to", "redis", "--data-dir", service.data_dir, *redis)
    migrated = start_service(*redis)
    assert shown(migrated) == before
    run("backup", tmp_path / "backup", *redis)
    restored = start_service()
    run("restore", tmp_path / "backup", "--data-dir", restored.data_dir)
    assert shown(restored) == before
    for copy in migrated, restored:
        assert_plays_on(copy, *seats[:2])
        assert verify(copy.call(gm, "GET", "/log")).problem is None


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        (fact("privatesheet:%", "$.sheet.values.hp", 1), 'in "sheet.values.hp"'),
        (fact("privatesheet:%", "$.sheet.notes", "'Tame.'"), 'in "sheet.notes"'),
        (fact("privatesheet:%", "$.sheet.owner", "'nobody'"), 'in "sheet.owner"'),
        (fact("privatesheet:%", "$.seq", 1), 'in "seq"'),
        (fact("privatesheets", "$[0][0]", "'Nobody'"), '"privatesheets" is not what its log says'),
        (fact("privateowners:%", "$[0]", "'nobody'"), "is not what its log says"),
        (fact("call:%", "$.answers", "json('{}')"), 'in "answers'),
        (fact("call:%", "$.closed", "NULL"), 'in "closed"'),
        (fact("call:%", "$.call.blind", "json('false')"), 'in "call.blind"'),
        (fact("calls", "$[0]", 1), '"calls" is not what its log says'),
        (fact("initiative", "$.round", 9), 'in "round"'),
        (fact("initiative", "$.order[2].hidden", "json('false')"), 'in "order"'),
        (fact("table", "$.rules.middens", 1), 'in "rules.middens"'),
        (fact("change:%", "$.seq", 1), "is not what its log says"),
        (fact("change:%", "$.digest", "'short'"), "is not what its log says"),
        (fact("applied:%", "$.digest", "''"), "is not what its log says"),
        (fact("hiddenturn", "$.round", "'two'"), "cannot be read"),
        (fact("hiddenturn", "$.round", 9), "does not match its checksum"),
        ("DELETE FROM facts WHERE key LIKE 'change:%'", "does not match its checksum"),
        *((f"DELETE FROM facts WHERE key LIKE '{keys}'", "is missing") for keys in ("private%", "call:%", "init%")),
        ("DELETE FROM facts WHERE key LIKE 'request:%:a resent call'", "is missing"),
        ("INSERT INTO facts SELECT no, key || '!', value FROM facts WHERE key LIKE 'privatesheet:%'", "not in its log"),
        ("INSERT INTO facts SELECT no, key || '0', value FROM facts WHERE key LIKE 'call:%'", "is not in its log"),
        *((replaced("log", "row", secret, "9" * len(secret)), "was sealed") for secret in ("embers", "Skulker")),
        (replaced("log", "row", '"target":60913', '"target":10913'), "is not the one that was sealed"),
        (replaced("log", "row", '"reader":"', '"reader":"0'), "would be shown to the wrong seat"),
    ],
)
def test_damage_is_named(tmp_path, sql, why):
    said = refusal(altered(BACKUP, tmp_path / "b", sql), tmp_path)
    assert why in said
    assert "Fears" not in said and "84010" not in said
