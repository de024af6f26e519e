"""What a roll costs in a PostgreSQL that holds 100,000 tables and 5 million records.

Filling it takes a while, and about 8 GB. LARGE_STORE names a folder in which to keep it for later runs.
"""

import asyncio
import json
import os
import random
import secrets
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from rollbridge.operations.host import create_table
from rollbridge.operations.service import TableService
from rollbridge.protocol.requests import NewSeat, NewTable, RollRequest
from rollbridge.server.runtime.process import new_loop
from rollbridge.store import StoreUnavailable, open_store
from rollbridge.tables import rolls, seats
from rollbridge.tables.access import Caller, admit
from rollbridge.tables.transaction import Limits
from tests.harness.postgres import server_folder

from .figures import cpu, ratio
from .subjects import Load, Subject, start_postgres

TABLES, SEATS, RECORDS = 100_000, 5, 50

_AT_ONCE, _ROLLS_AT_ONCE = 200, 11


async def _decide(service, table, decision):
    while True:
        try:
            return await service.write_queues.decide(table, decision)
        except StoreUnavailable:  # A busy machine may miss a time-out, which at worst adds a few records.
            await asyncio.sleep(1)


async def _play_table(service):
    """Make a table and its records with the service's own decisions, and return each seat's `table` and `token`."""
    gm = await create_table(service, NewTable("Friday night"))
    add = partial(seats.add_seat, caller=Caller.from_token(gm.table, gm.token), request=NewSeat("Mara", "player"))
    issued = [gm, *await _decide(service, gm.table, lambda transaction: [add(transaction) for _ in range(SEATS - 1)])]
    callers = [Caller.from_token(gm.table, seat.token) for seat in issued]

    def roll(transaction):
        for number in range(_ROLLS_AT_ONCE):
            caller = callers[number % SEATS]
            commit = seats.describe_seat(*admit(transaction, caller)).commit
            rolls.roll(transaction, caller, RollRequest("1d20+5", commit=commit, nonce=secrets.token_hex(16)))

    for _ in range((RECORDS - SEATS - 1) // _ROLLS_AT_ONCE):
        await _decide(service, gm.table, roll)
    return [{"table": gm.table, "token": seat.token} for seat in issued]


async def _fill(url, seats_file):
    """Add tables until the file lists enough of them."""
    store = await open_store(url)
    try:
        service = TableService(store, Limits())
        with seats_file.open("a+") as file:
            file.seek(0)
            for _ in range(sum(1 for _ in file), TABLES, _AT_ONCE):
                for table in await asyncio.gather(*(_play_table(service) for _ in range(_AT_ONCE))):
                    print(json.dumps(table), file=file, flush=True)
    finally:
        await store.close()


def fill(folder):
    """Return the seats of each table, and the store's size in words."""
    with ExitStack() as stack, asyncio.Runner(loop_factory=new_loop) as runner:
        server = start_postgres(stack, folder / "data")
        runner.run(_fill(server.url, folder / "seats.jsonl"))
        sql = "SELECT count(*), sum(seq + 1), pg_size_pretty(pg_database_size('dice')) FROM rollbridge.tables"
        tables, records, size = server.call("VACUUM ANALYZE", sql).split("|")
    everyone = [json.loads(line) for line in (folder / "seats.jsonl").read_text().splitlines()]
    return everyone, f"{int(tables):,} tables, {int(records):,} records, {size}"


def large_store(rounds):
    """PostgreSQL with 100,000 tables and 5 million records, against one with 100 tables; 100 rolls in flight"""
    folder = Path(os.environ.get("LARGE_STORE") or server_folder())
    everyone, size = fill(folder)
    choose = random.Random(0).sample
    yield f"in play, of {size}", "100 tables: CPU µs a roll, with the store's", "large", "large ÷ small"
    with ExitStack() as stack:
        small, large = Subject(stack, "postgres"), Subject(stack, "postgres", data=folder / "data")
        large.rolls = int(large.postgres.call("SELECT sum(seq) FROM rollbridge.tables"))  # past every earlier run's ids
        few = small.tables(100, SEATS)

        def turn(subject, tables, clients, warm):
            load = Load(subject, [table[:clients] for table in tables], rollers=clients)
            if warm:
                load.turn(10_000, 100)
            figures = load.turn(10_000, 100)
            load.close()
            return figures

        for words, count, clients, warm in (
            ("100 tables of 5 clients, others each round", 100, SEATS, False),
            ("10,000 tables of 1 client, others each round", 10_000, 1, True),
            ("the same, at each table's first roll of the day", 10_000, 1, False),
        ):
            turns = [
                (turn(small, few, clients, False), turn(large, choose(everyone, count), clients, warm))
                for _ in range(rounds + 1)
            ]
            before, after = ([*map(cpu, side)] for side in zip(*turns[1:], strict=True))
            yield words, f"{median(before):.0f}", f"{median(after):.0f}", ratio(float, after, before)
