"""`rollbridge verify` on a long log, against the first release's."""

import json
import os
import random
import resource
import subprocess
import sys
import time
from operator import itemgetter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.harness.release import extract_release
from tests.ledger.host import CRUEL, HADLEY, Host

from .figures import ratio

RECORDS = int(os.environ.get("VERIFY_RECORDS", 100_000))
MARA = {"dex": 3, "str": 1, "wis": 2, "prof": 2, "hp": 30}


def campaign(host, rng):
    """Take one step of play. Half the rolls read a sheet, the sheets change, and the numbers in formulas vary."""
    seat, bonus, count = rng.choice(["gm", "ann", "bob"]), rng.randint(0, 12), rng.randint(1, 10)
    match rng.choices(["plain", "sheet", "game", "hidden", "edit"], [40, 30, 15, 10, 5])[0]:
        case "plain":
            formulas = f"1d20+{bonus}", f"2d20kh1+{bonus}", f"{count}d6+{bonus}", "4d6kh3", f"{count}d10+1d4"
            host.roll(seat, rng.choice(formulas), system=rng.choice(["roll20", "foundry"]))
        case "sheet":
            score = rng.choice(["dex", "str", "wis"])
            host.roll("ann", rng.choice([f"1d20+@{{{score}}}+@{{prof}}", f"{count}d8+@{{{score}}}"]), of="Mara")
        case "game" if rng.random() < 0.5:
            host.roll("bob", f"Phys + Horse {rng.randint(5, 9)}X{rng.randint(2, 3)}", system="viscounts", of="Hadley")
            if host.sheets["Hadley"]["Physique"] < 1:
                host.sheet("gm", "Hadley", HADLEY, owner="bob")
        case "game":
            host.roll(seat, f"CrFI {8 + bonus}", system="middens", data=CRUEL)
        case "hidden":
            record = host.roll("gm", f"1d20+{bonus}", "gm")
            if rng.random() < 0.5:
                host.reveal("gm", record)
        case "edit":
            host.sheet("ann", "Mara", MARA | {"hp": rng.randint(1, 30), "dex": rng.randint(1, 5)})


def plain_rolls(host, rng):
    """The cheapest roll, of whose cost the signature is the largest share."""
    host.roll(rng.choice(["gm", "ann", "bob"]), "1d20+5")


def write_log(path, step):
    host, rng = Host(), random.Random(1)
    host.sheet("ann", "Mara", MARA)
    host.sheet("bob", "Hadley", HADLEY)
    while len(host.records) < RECORDS:
        step(host, rng)
    path.write_bytes(host.exported())


def run(code, log):
    """The wall-clock and CPU µs a record of the whole command, with its start and its workers, and its report."""
    command = sys.executable, "-m", "rollbridge", "verify", "--json", log
    # Both run from bytecode, as an installed package does.
    env = {"PYTHONPATH": str(code / "service"), "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(log.parent)}
    cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    report = json.loads(subprocess.check_output(command, env=os.environ | env))
    wall, cpu = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    records = report["counts"]["records"]
    return {"wall": wall / records * 1e6, "cpu": cpu / records * 1e6, "head": report["head"]}


def verify(rounds):
    """`rollbridge verify` on a long log, against the first release, which is taken from git"""
    yield "log", "the release: µs a record", "this version", "times as fast", "the release: CPU µs", "this", "ratio"
    with TemporaryDirectory() as folder:
        codes, log = (extract_release(Path(folder)), Path(__file__).parents[2]), Path(folder, "log.jsonl")
        for step in campaign, plain_rolls:
            write_log(log, step)
            old, new = zip(*[[run(code, log) for code in codes] for _ in range(rounds + 1)][1:], strict=True)
            assert len({turn["head"] for turn in old + new}) == 1
            row = [f"{step.__name__}, {RECORDS:,} records"]
            for figure in itemgetter("wall"), itemgetter("cpu"):
                row += [*(f"{median(map(figure, side)):.0f}" for side in (old, new)), ratio(figure, old, new)]
            yield row
