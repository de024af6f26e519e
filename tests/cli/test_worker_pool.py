"""`rollbridge verify` with its workers, as real processes."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest

from rollbridge.cli import worker_pool
from tests.cli.running import started
from tests.harness.processes import wait_for
from tests.ledger.host import Host

pytestmark = pytest.mark.skipif(os.name == "nt" or worker_pool._cores() == 1, reason="needs signals and two cores")

FIRST = 6_500  # These records take more than a verifier checks alone.


@pytest.fixture(scope="module")
def lines():
    host = Host()
    for _ in range(10_000):
        host.roll("ann")
    return host.exported().splitlines(keepends=True)


@contextmanager
def halfway(lines):
    """The command, while it waits for the rest of a log, and its workers."""
    with started("verify", "--json", stdin=subprocess.PIPE, text=False, start_new_session=True) as process:
        process.stdin.write(b"".join(lines[:FIRST]))
        process.stdin.flush()
        parent = psutil.Process(process.pid)
        yield process, wait_for(lambda: [one for one in parent.children() if "spawn_main" in " ".join(one.cmdline())])


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("kill_a_worker", [False, True])
def test_a_late_bad_signature_is_found(lines, kill_a_worker):
    forged = lines[-2][:-131] + lines[-3][-131:]
    with halfway(lines) as (process, workers):
        if kill_a_worker:
            workers[0].kill()
        printed, errors = process.communicate(b"".join([*lines[FIRST:-2], forged, lines[-1]]))
    report = json.loads(printed)
    assert (process.returncode, report["seq"], report["line"], errors) == (1, len(lines) - 2, len(lines) - 1, b"")
    assert "not signed" in report["problem"]
    assert all(map(has_ended, workers))


def test_ctrl_c_ends_every_process_quietly(lines):
    with halfway(lines) as (process, workers):
        wait_for(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    assert all(map(has_ended, workers))


def test_no_worker_outlives_a_command_that_is_killed(lines):
    with halfway(lines) as (process, workers):
        process.kill()
        assert wait_for(lambda: all(map(has_ended, workers)))
