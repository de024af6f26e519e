"""The fast path, with and without workers, gives the very report that the plain checks give."""

import copy
import json
import multiprocessing
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from rollbridge.ledger.verifier import chain, precheck, verify
from tests.ledger import bad_rolls
from tests.ledger.game_forgeries import FORGERIES, NEWER, VALUE_FORGERIES
from tests.ledger.game_logs import COUNTS, played
from tests.ledger.host import CRUEL, Host
from tests.ledger.odd_logs import odd_files

GOLDEN_LOGS = sorted(Path(__file__).parents[2].glob("golden/logs/*/*.jsonl"))
OPENING = b" " * 70_000  # What comes with the first record is never prechecked.
LINES_A_PIECE = 5


class AtOnce(Executor):
    """Does the work as it is handed in, so that the workers' way is taken from a known line on."""

    def __init__(self):
        self.batches = 0

    def submit(self, fn, *args):
        self.batches += 1
        future = Future()
        future.set_result(fn(*args))
        return future


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(precheck, "_ALONE", 0)
    monkeypatch.setattr(precheck, "_BATCH", 5_000)
    monkeypatch.setattr(precheck, "_BATCHES_AHEAD", 2)


def lines_of(records):
    return [json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n" for record in records]


def pieces_of(lines, size=LINES_A_PIECE):
    return [lines[0] + OPENING + b"\n", *(b"".join(lines[at : at + size]) for at in range(1, len(lines), size))]


def plain_report(pieces, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(precheck.Prechecker, "check_pieces", lambda self, pieces: pieces)
        return verify(pieces, **options)


def same_report(pieces, **options):
    report = plain_report(pieces, **options)
    assert verify(pieces, **options) == report
    assert verify(pieces, **options, executor=AtOnce()) == report
    return report


@cache
def _long_host():
    host = Host()
    host.sheet("ann", "Mara", {"dex": 3})
    for _ in range(9):
        host.roll("ann", "1d20+@{dex}", of="Mara")
        host.roll("bob", "CrFI 12", system="middens", data=CRUEL, witnesses=["ann"])
        host.reveal("gm", host.roll("gm", "3d6", "gm"))
        host.roll("bob", fields={"purpose": "Zoë’s 🎲"})
    return host


def long_host():
    return copy.deepcopy(_long_host())


def bad_signature(host, seq):
    host.records[seq]["sig"] = host.records[seq - 1]["sig"]


def signed_again(change):
    def fault(host, seq):
        change(host.records[seq])
        host.records[seq] = host.sign(host.records[seq])

    return fault


FAULTS = {
    "signature": bad_signature,
    "signature in capitals": lambda host, seq: host.records[seq].update(sig=host.records[seq]["sig"].upper()),
    "edit": lambda host, seq: host.records[seq].update(time=1),
    "hash": lambda host, seq: host.records[seq].update(hash=host.records[seq - 1]["hash"]),
    "not a record": lambda host, seq: host.records.__setitem__(seq, {}),
    "repeat": lambda host, seq: host.records.__setitem__(seq, host.records[seq - 2]),
    "first record": lambda host, seq: host.records.__setitem__(seq, host.records[0]),
    "prev": signed_again(lambda record: record.update(prev="1" * 64)),
    "seq": signed_again(lambda record: record.update(seq=record["seq"] + 1)),
    "table": signed_again(lambda record: record.update(table="1" * 32)),
    "newer format": signed_again(lambda record: record.update(v=2)),
    "no format": signed_again(lambda record: record.update(v=0)),
    "new field": signed_again(lambda record: record.update(mood="grim")),
    "seat": signed_again(lambda record: record.update(seat="nobody")),
}


@pytest.mark.parametrize("executor", [None, AtOnce()], ids=["alone", "workers"])
def test_an_exported_log_takes_the_fast_path(monkeypatch, executor):
    plainly = []
    check_next = chain.ChainVerifier.check_next
    monkeypatch.setattr(
        chain.ChainVerifier,
        "check_next",
        lambda self, fields, gaps: plainly.append(fields["seq"]) or check_next(self, fields, gaps=gaps),
    )
    for end in b"\n", b"\r\n":
        assert verify(pieces_of([line[:-1] + end for line in lines_of(long_host().records)]), executor=executor).sound
    assert plainly == [0, 0]
    assert executor is None or executor.batches > 10


@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_at_every_place(fault):
    for seq in range(2, 60) if fault == "signature" else (2, 6, 7, 8, 9, 10, 11, 30, 31, 59):
        FAULTS[fault](host := long_host(), seq)
        assert not same_report(pieces_of(lines_of(host.records))).sound, seq


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_signature_before_or_after_another_fault(fault):
    for seq, distance in product((25, 26), (-12, -1, 1, 12)):
        FAULTS[fault](host := long_host(), seq)
        if "sig" in host.records[seq + distance - 1]:
            bad_signature(host, seq + distance)
        report = same_report(pieces_of(lines_of(host.records)))
        assert ("not signed" in report.problem) == (distance < 0 or "signature" in fault)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("roll.result.dice.0.face", 21),
        ("roll.result.total", 99),
        ("roll.result.total", 2.5),
        ("roll.result.total", 1e21),
        ("roll.result.detail", json.loads('{"a":' * 400 + "1" + "}" * 400)),
        ("roll.result.dice.0.term", 0),
        ("roll.seed", "1" * 64),
        ("roll.formula", "1d"),
        ("roll.system", "chess"),
        ("roll.rules", 99),
        ("roll.rules", 0),
        ("roll.overrides", ["dex"]),
        ("roll.private", {"Mara": 5}),
        ("roll.data", {"dex": 1e21}),
        ("purpose", None),
        ("nonce", "é"),
        ("sealed", "1" * 64),
        ("visibility", "gm"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_roll_that_the_host_forged(path, value):
    host = long_host()
    host.forge(path, value)
    assert same_report(pieces_of(lines_of(host.records))).seq == 59


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (b'"v":1', b'"v":1,"v":1', "unsound"),
        (b'"v":1', b'"v":1.0', "sound"),
        (b'"v":1', b'"v": 1', "sound"),
        (b'"kind"', b'"\\u006bind"', "sound"),
        (b"}\n", b"}", "sound"),
        (b"}\n", b"}\n\n\n", "sound"),
        (b"}\n", b"}x\n", "unreadable"),
        (b"}\n", b"\n", "unreadable"),
        (b'"seat":"', b'"seat":"\xff', "unreadable"),
    ],
)
def test_a_line_that_is_written_in_another_way(old, new, verdict):
    lines = lines_of(long_host().records)
    lines[33] = lines[33].replace(old, new)
    assert same_report(pieces_of(lines)).verdict == verdict


def test_a_plan_that_was_read_for_other_values_is_not_used():
    host = long_host()
    host.roll("ann", "1d20+@{dex}", data={"dex": 4})
    host.roll("ann", "1d20+@{dex}", data={"dex": 5})
    assert same_report(pieces_of(lines_of(host.records))).sound
    host.forge("roll.data.dex", 4)
    assert "total" in same_report(pieces_of(lines_of(host.records))).problem


def test_pieces_that_end_anywhere_and_the_options():
    host = long_host()
    first, rest = pieces_of(lines_of(host.records), 100)
    for size in 1, 700, 4_099:
        pieces = [first, *(rest[at : at + size] for at in range(0, len(rest), size))]
        assert same_report(pieces, explain=42, head=f"50:{host.records[50]['hash']}").sound
        assert same_report(pieces, head=f"50:{'1' * 64}").seq == 50
        assert same_report([*pieces, b'{"v'], table=host.key.table).verdict == "unreadable"


def test_the_shared_logs_whether_honest_or_forged():
    forgeries = [forge for forge, _ in (FORGERIES | VALUE_FORGERIES).values()]
    logs = [played(play).records for play in (*COUNTS, *forgeries, *NEWER.values())]
    logs += [json.loads(text) for name, text in odd_files().items() if name[0] == "log"][::5]
    for forge, *_ in bad_rolls.FORGERIES.values():
        forge(host := Host())
        logs.append(host.records)
    verdicts = {same_report(pieces_of(lines_of(records), 2)).verdict for records in logs}
    assert verdicts >= {"sound", "unsound", "newer"}


@pytest.mark.parametrize("path", GOLDEN_LOGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_what_each_release_exported(path):
    assert same_report(pieces_of(path.read_bytes().splitlines(keepends=True))).sound


def test_an_error_in_reading_waits_for_its_turn():
    def failing(host):
        yield from pieces_of(lines_of(host.records))
        raise OSError("The disk is gone.")

    with pytest.raises(OSError, match="disk"):
        verify(failing(host := long_host()), executor=AtOnce())
    bad_signature(host, 58)
    assert verify(failing(host), executor=AtOnce()).seq == 58


def test_it_reads_only_a_little_ahead():
    bad_signature(host := long_host(), 12)
    pieces = iter(pieces_of(lines_of(host.records) * 10))
    assert verify(pieces, executor=AtOnce()).seq == 12
    assert len(list(pieces)) > 100


@pytest.mark.parametrize("how", ["refused", "lost"])
def test_what_workers_fail_to_check_is_still_checked(how):
    class Failing(AtOnce):
        def submit(self, fn, *args):
            if self.batches < 3:
                return super().submit(fn, *args)
            if how == "refused":
                raise BrokenExecutor
            future = Future()
            future.set_exception(BrokenExecutor())
            return future

    host = long_host()
    assert verify(pieces_of(lines_of(host.records)), executor=Failing()).counts.records == 60
    bad_signature(host, 55)
    pieces = pieces_of(lines_of(host.records))
    assert verify(pieces, executor=Failing()) == plain_report(pieces)


def test_real_processes():
    class Started(ProcessPoolExecutor):
        def submit(self, fn, *args):
            answers.append((future := super().submit(fn, *args)).result())
            return future

    answers = []
    with Started(1, multiprocessing.get_context("spawn")) as pool:
        bad_signature(host := long_host(), 55)
        pieces = pieces_of(lines_of(host.records))
        assert verify(pieces, executor=pool) == plain_report(pieces)
    assert sum(len(piece) for batch in answers for piece in batch) == 60 - 1 - LINES_A_PIECE - 1
