"""The pieces of work. Rivals take turns, and each ratio is the median of the ratios of one round."""

import os
import timeit
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import d20

from rollbridge.dice import SeededFaces
from rollbridge.systems import SYSTEMS
from tests.harness.release import extract_release

from .busy_table import busy_table
from .drivers import drivers
from .figures import OURS, cpu, ratio
from .large_store import large_store
from .macros import macro_length, macros
from .neighbours import neighbours
from .plain_ways import PLAIN_WAYS
from .subjects import Load, Subject
from .verify_speed import verify
from .wall import wall

SHARES = "server", "generator", "stolen"  # each of one core


def micros(turns, part):
    return f"{median(turn[part] / turn['rolls'] for turn in turns) * 1e6:.0f}"


def busy(turns, part):
    return f"{median(turn[part] / turn['seconds'] for turn in turns):.0%}"


def take_turns(loads, rounds, turn):
    """Each load's turns, taken in rotation after one that warms it up."""
    return list(zip(*[[load.turn(*turn) for load in loads] for _ in range(rounds + 1)][1:], strict=True))


def against_rivals(rounds, figure, shown, *, tables, clients, rollers, lanes, warm_up, turn, also=()):
    """Rows that compare `figure` across the stores, the peer, the floor, and any rival in `also`."""
    with ExitStack() as stack:
        loads, size = {}, 0
        for name in *OURS, "peer", "floor", *also:
            subject = Subject(stack, name, size)
            loads[name] = Load(subject, subject.tables(tables, clients), rollers=rollers, lanes=lanes)
            warm = loads[name].turn(*warm_up)
            size = size or round(warm["size"])
        turns = {name: [] for name in loads}
        for _ in range(rounds):
            for name, load in loads.items():
                turns[name].append(load.turn(*turn))
    yield (
        "",
        shown,
        "× peer",
        *(f"× {name}" for name in ("floor", *also)),
        "p50, ms",
        "CPU µs a roll",
        "Redis µs",
        "PostgreSQL µs",
        "server busy",
        "generator busy",
        "stolen",
        "bytes",
    )
    for name, own in turns.items():
        ratios = (ratio(figure, own, turns[rival]) if rival != name else "" for rival in ("peer", "floor", *also))
        costs = *(micros(own, part) for part in ("server", "redis", "postgres")), *(busy(own, part) for part in SHARES)
        p50 = f"{median(turn['p50'] for turn in own):.1f}"
        yield name, f"{median(map(figure, own)):,.1f}", *ratios, p50, *costs, f"{own[-1]['size']:.0f}"


def tables(rounds):
    """100 tables of 6 clients, one roll in flight at each"""
    shape = {"tables": 100, "clients": 6, "rollers": 6, "lanes": 1, "warm_up": (10_000, 100), "turn": (5_000, 100)}
    return against_rivals(rounds, lambda turn: turn["rolls"] / turn["server"], "rolls a CPU second", **shape)


def crowd(rounds):
    """1 table of 1,000 clients, 16 rolls in flight"""
    shape = {"tables": 1, "clients": 1_000, "rollers": 16, "lanes": 16, "warm_up": (160, 16), "turn": (320, 16)}
    return against_rivals(rounds, lambda turn: turn["deliveries"] / turn["seconds"], "deliveries a second", **shape)


def latency(rounds):
    """500 rolls a second over 100 tables, from request to last delivery"""
    shape = {"tables": 100, "clients": 6, "rollers": 6, "lanes": 1, "warm_up": (10_000, 100), "turn": (5_000, 100, 500)}
    return against_rivals(rounds, lambda turn: turn["p99"], "p99, ms", also=["stored floor"], **shape)


def latency_short(rounds):
    """The same as `latency`, in turns of two seconds"""
    shape = {"tables": 100, "clients": 6, "rollers": 6, "lanes": 1, "warm_up": (10_000, 100), "turn": (1_000, 100, 500)}
    return against_rivals(rounds, lambda turn: turn["p99"], "p99, ms", also=["stored floor"], **shape)


def witnessed(rounds):
    """100 tables of 6 clients that all witness, against the same without witnesses"""
    yield (
        "",
        "load",
        "plain: p50, ms",
        "witnessed",
        "ratio",
        "plain: CPU µs a roll, with the store's",
        "witnessed",
        "ratio",
    )

    for name in OURS:
        with ExitStack() as stack:
            subject = Subject(stack, name)
            loads = [Load(subject, subject.tables(100, 6), rollers=6, witnessed=asks) for asks in (False, True)]
            for words, turn in ("200 rolls a second", (1_000, 100, 200)), ("a roll in flight at each", (3_000, 100)):
                plain, asked = take_turns(loads, rounds, turn)
                row = [name, words]
                for figure, digits in (itemgetter("p50"), 1), (cpu, 0):
                    row += [f"{median(map(figure, side)):.{digits}f}" for side in (plain, asked)]
                    row.append(ratio(figure, asked, plain))
                yield row


def fast_paths(rounds):
    """The service with one fast path replaced by the plain way, ÷ the service as it is; 100 tables of 6 clients"""
    yield "without", "CPU, a roll in flight at each table", "CPU, 500 rolls a second", "p99, 500 rolls a second"
    chosen = os.environ.get("FAST_PATHS", "").split()
    for plain_way, name in PLAIN_WAYS.items():
        if chosen and plain_way.__name__ not in chosen:
            continue
        with ExitStack() as stack:
            subjects = Subject(stack, name, plain_way=plain_way), Subject(stack, name)
            loads = [Load(subject, subject.tables(100, 6), rollers=6) for subject in subjects]
            batched, alone = (take_turns(loads, rounds, turn) for turn in ((2_000, 100), (750, 100, 500)))
        yield plain_way.__doc__, ratio(cpu, *batched), ratio(cpu, *alone), ratio(itemgetter("p99"), *alone)


def release(rounds):
    """The `tables` work, against the same on the first release, which is taken from git"""
    yield "", "the release: CPU µs a roll, with the store's", "this version", "this ÷ release"
    for name in sorted(set(OURS) - {"postgres"}, reverse=True):
        with ExitStack() as stack:
            code = extract_release(Path(stack.enter_context(TemporaryDirectory())))
            subjects = Subject(stack, name, code=code), Subject(stack, name)
            loads = [Load(subject, subject.tables(100, 6), rollers=6) for subject in subjects]
            old, new = ([*map(cpu, side)] for side in take_turns(loads, rounds, (3_000, 100)))
        yield name, f"{median(old):.0f}", f"{median(new):.0f}", ratio(float, new, old)


def memory(rounds):
    """5,000 idle sockets, five at each of 1,000 tables: growth of the resident memory"""
    yield "", "KB a socket"
    for name in *OURS, "peer", "floor":
        growth = []
        for _ in range(rounds):
            with ExitStack() as stack:
                subject = Subject(stack, name, 1_000)
                seats = [table * 5 for table in subject.tables(1_000, 1)]
                before = subject.memory()
                Load(subject, seats, rollers=1)
                growth.append((subject.memory() - before) / 5_000 / 1_000)
        yield name, f"{median(growth):.1f}"


def engine(rounds):
    """The engine, from the formula's text and a seed to the result"""
    yield "", "µs", "d20's µs", "× d20"
    system, seed, nonce = SYSTEMS["roll20"], os.urandom(32), os.urandom(16).hex()
    for formula in "1d20+5", "4d6kh3", "8d6+2d8+5":
        rivals = (
            lambda formula=formula: system.prepare(formula, {}).roll(SeededFaces(seed, nonce)).total,
            lambda formula=formula: d20.roll(formula).total,
        )
        turns = [[timeit.timeit(rival, number=10_000) * 100 for rival in rivals] for _ in range(rounds)]
        ours, theirs = zip(*turns, strict=True)
        yield formula, f"{median(ours):.1f}", f"{median(theirs):.1f}", ratio(float, theirs, ours)


def scaling(rounds, small, large, turn):
    """Rows that compare the CPU cost of a roll, the store's included. Each side has a store of its own.

    `small` and `large` take a subject, and give a function that gives the load for the next turn.
    """
    yield "", "small: CPU µs a roll", "large", "large ÷ small"
    for name in OURS:
        with ExitStack() as stack:
            sides = [side(Subject(stack, name)) for side in (small, large)]
            turns = [[load().turn(*turn) for load in sides] for _ in range(rounds + 1)][1:]  # the first warms up
        costs = [[*map(cpu, side)] for side in zip(*turns, strict=True)]
        yield name, f"{median(costs[0]):.0f}", f"{median(costs[1]):.0f}", ratio(float, costs[1], costs[0])


def steady(tables, seats, clients, sheets=0):
    def prepare(subject):
        everyone = [table[:clients] for table in subject.tables(tables, seats, sheets)]
        load = Load(subject, everyone, rollers=clients)
        return lambda: load

    return prepare


def history(rounds):
    """A table whose log starts at 1,000 records, against 1,000,000"""

    def with_log(subject, records):
        (table,) = subject.tables(1, 32)
        filling = Load(subject, [table], rollers=32, lanes=32)
        filling.turn(records, 32)
        filling.close()
        return Load(subject, [table[:6]], rollers=6)

    def long(subject):
        load = with_log(subject, 1_000_000)
        return lambda: load

    return scaling(rounds, lambda subject: lambda: with_log(subject, 1_000), long, (2_000, 1))


def seats(rounds):
    """A table of 6 seats and sheets, against 1,000; six clients"""
    return scaling(rounds, steady(1, 6, 6, 6), steady(1, 1_000, 6, 1_000), (2_000, 1))


def hosted(rounds):
    """100 tables against 10,000, each with one client and all in play, 100 rolls in flight"""
    return scaling(rounds, steady(100, 1, 1), steady(10_000, 1, 1), (10_000, 100))


_ALL = tables, crowd, latency, latency_short, witnessed, neighbours, memory, engine, macros, macro_length
_ALL += history, seats, busy_table, hosted, large_store, drivers, wall, fast_paths, release, verify
WORKS = {work.__name__: work for work in _ALL}
