"""The first release's verifiers accuse no honest log or receipt that has what was added since."""

import json
import os
import subprocess
import sys

import pytest

from tests.ledger.game_logs import honest_files
from tests.ledger.test_honest_service import FORMULAS, RandomTable

PYTHON = """
import json, sys
import rollbridge.ledger.verifier as verifier

assert verifier.__file__.startswith(sys.argv[1])
for text in json.load(sys.stdin):
    report = verifier.verify(text)
    print(json.dumps([report.verdict, report.problem]))
"""
NODE = """
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { audit } = await import(pathToFileURL(`${process.argv[1]}/clients/web/verify/audit.js`));
for (const text of await json(process.stdin)) {
  const { verdict, problem } = await audit(new Blob([text]));
  console.log(JSON.stringify([verdict, problem ?? null]));
}
"""
COMMANDS = {
    "python": [sys.executable, "-c", PYTHON],
    "javascript": ["node", "--input-type=module", "--eval", NODE],
}


def assert_none_is_accused(released_code, files):
    env = os.environ | {"PYTHONPATH": str(released_code / "service")}
    given = json.dumps(list(files.values())).encode()
    for language, command in COMMANDS.items():
        printed = subprocess.check_output([*command, released_code], input=given, env=env)
        reports = dict(zip(files, map(json.loads, printed.splitlines()), strict=True))
        assert {name: one for name, one in reports.items() if one[0] not in ("sound", "newer")} == {}, language
        assert {verdict for verdict, _ in reports.values()} == {"sound", "newer"}, language


def test_the_shared_logs_and_their_receipts(released_code):
    assert_none_is_accused(released_code, honest_files())


@pytest.mark.parametrize("system", FORMULAS)
def test_what_the_service_writes_in_random_play(released_code, shared_service, system):
    table = RandomTable(shared_service, system, f"{system}, for the release")
    table.play(300)
    table.end()
    files = {seq: json.dumps(receipt) for seq, receipt in table.receipts().items()}
    assert_none_is_accused(released_code, files | {"log": table.log().decode()})
