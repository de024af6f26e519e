"""What a macro costs: against its rolls sent one by one, and as it grows to its limits."""

import asyncio
import os
import time
import timeit
from contextlib import ExitStack
from statistics import median

import aiohttp

from rollbridge.dice import SeededFaces
from rollbridge.systems import SYSTEMS
from tests.harness.api import Api

from .figures import OURS, ratio
from .subjects import Subject, cpu_seconds

FORMULAS = [f"1d20+{bonus}" if bonus % 2 else f"2d6+{bonus}" for bonus in range(10)]
MACRO = "&{template:default} {{name=Volley}} " + " ".join(f"{{{{Roll=[[{formula}]]}}}}" for formula in FORMULAS)
SETS_A_TURN = 200


def macros(rounds):
    """A macro of ten rolls, against the same ten sent one after another over HTTP"""
    yield "", "ten singly: CPU µs, with the store's", "the macro", "ratio", "ten singly: ms", "the macro", "ratio"
    for name in OURS:
        with ExitStack() as stack:
            singly, whole = zip(*asyncio.run(_turns(Subject(stack, name), rounds)), strict=True)
        row = [name]
        for figure, digits in (lambda turn: turn["cpu"] * 1e6, 0), (lambda turn: turn["seconds"] * 1e3, 1):
            row += [f"{median(map(figure, side)):.{digits}f}" for side in (singly, whole)]
            row.append(ratio(figure, whole, singly))
        yield row


async def _turns(subject, rounds):
    """For each round, what one set of ten rolls costs singly and as a macro."""

    def cpu():
        return sum(map(cpu_seconds, (subject.server, subject.redis, subject.postgres)))

    async def turn(seat, formulas, system):
        start, cpu_before = time.perf_counter(), cpu()
        for formula in formulas * SETS_A_TURN:
            await seat.roll(formula, system=system)
        return {"cpu": (cpu() - cpu_before) / SETS_A_TURN, "seconds": (time.perf_counter() - start) / SETS_A_TURN}

    async with aiohttp.ClientSession() as session:
        seat = await Api(session, subject.server.url).table()
        sides = (FORMULAS, "roll20"), ([MACRO], "roll20-macro")
        return [[await turn(seat, *side) for side in sides] for _ in range(rounds + 1)][1:]  # the first warms up


#: Each shape gives a macro and its values for a size. At 500, each is at one of the limits.
SHAPES = {
    "inline rolls": lambda size: ("".join(f"Hit [[4d6+{n}]], " for n in range(size)), {}),
    "lines": lambda size: ("".join(f"/r 1d20+{n} to hit\n" for n in range(size)), {}),
    "template fields": lambda size: ("&{template:a}" + "".join(f"{{{{a=[[1d6+{n}]]}}}}" for n in range(size)), {}),
    "nested rolls": lambda size: ("".join(f"[[[[1d4]]d6+{n}]] " for n in range(size // 2)), {}),
    "queries": lambda size: ("[[1d6]]" + "".join(f"?{{Ask {n}|a,1|b,2}} " for n in range(size)), {}),
    "names": lambda size: ("[[1d6]]" + "@{line}" * size, {"line": "@{word} " * 9, "word": "broadsword"}),
}


def macro_length(rounds):
    """The engine, from a macro's text to its line for chat, as the macro grows to its limits"""
    sizes = 20, 100, 500
    yield "", *(f"µs a unit, at {size}" for size in sizes), f"at {sizes[-1]} ÷ at {sizes[0]}"
    system, seed = SYSTEMS["roll20-macro"], os.urandom(32)

    def cost(shape, size):
        text, values = shape(size)

        def run():
            plan = system.prepare(text, values)
            plan.describe(plan.roll(SeededFaces(seed, "nonce")))

        return timeit.timeit(run, timer=time.process_time, number=2_000 // size) / 2_000 * 1e6

    for name, shape in SHAPES.items():
        turns = [[cost(shape, size) for size in sizes] for _ in range(rounds + 1)][1:]  # the first warms up
        costs = list(zip(*turns, strict=True))
        yield name, *(f"{median(side):.1f}" for side in costs), ratio(float, costs[-1], costs[0])
