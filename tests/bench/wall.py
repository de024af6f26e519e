"""What an organiser's walls cost the rolls of their tables, and how soon a wall is answered."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from operator import itemgetter
from statistics import median
from threading import Event

import aiohttp

from tests.harness.api import Api
from tests.harness.convention import Wall, ask

from .figures import OURS, cpu, ratio
from .subjects import Load, Subject

WALLS = 1, 5
_TURN = 500, 100, 100  # rolls, in flight, a second


async def _watch(url, token, count, ready, stop):
    """Poll as this many walls do, and return the milliseconds of each answer but a wall's first."""
    times = []

    async def poll(wall, delay):
        await asyncio.sleep(delay)
        while not stop.is_set():
            started = time.perf_counter()
            assert (await wall.read()).status == 200
            times.append((taken := time.perf_counter() - started) * 1_000)
            await asyncio.sleep(1 - taken)

    try:
        async with aiohttp.ClientSession() as session:
            walls = [Wall(Api(session, url), token) for _ in range(count)]
            for one in walls:
                await one.read()
            ready.set()
            await asyncio.gather(*(poll(one, (number + 0.5) / count) for number, one in enumerate(walls)))
    finally:
        ready.set()
    return times


@contextmanager
def _walls(url, token, count, times):
    ready, stop = Event(), Event()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(asyncio.run, _watch(url, token, count, ready, stop))
        ready.wait()
        try:
            yield
        finally:
            stop.set()
        times += watching.result()


def wall(rounds):
    """An organiser's 100 tables of 6 clients, each with a roll a second, with and without walls that poll"""
    yield (
        *(
            "",
            "walls",
            "no wall: CPU µs a roll, with the store's",
            "with",
            "ratio",
            "no wall: p99, ms",
            "with",
            "ratio",
        ),
        *("a wall's answer: median, ms", "longest"),
    )
    for name in OURS:
        with ExitStack() as stack:
            subject = Subject(stack, name)
            service = subject.server
            key = ask(service, "POST", "/organisers", service.host_key, {"name": "Saturday"})["key"]
            load = Load(subject, subject.tables(100, 6, key=key), rollers=6)
            token = ask(service, "GET", "/wall", key)["token"]
            load.turn(1_000, 100)
            for count in WALLS:
                alone, watched, times = [], [], []
                for _ in range(rounds):
                    alone.append(load.turn(*_TURN))
                    with _walls(service.url, token, count, times):
                        watched.append(load.turn(*_TURN))
                row = [name, str(count)]
                for figure, digits in (cpu, 0), (itemgetter("p99"), 1):
                    row += [f"{median(map(figure, side)):.{digits}f}" for side in (alone, watched)]
                    row.append(ratio(figure, watched, alone))
                yield *row, f"{median(times):.0f}", f"{max(times):.0f}"
