"""The bytes that a table and a roll take in each store: python -m tests.bench.stored_bytes

It makes 200 tables of five seats, and then 100 rolls at each, of which a tenth are hidden. It does so once
with plain rolls, and once with all five seats witnessing.
"""

import asyncio
import json
import secrets
import tempfile
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from rollbridge.ledger.witnesses import lock_of
from rollbridge.operations.host import create_table
from rollbridge.operations.service import TableService
from rollbridge.protocol.requests import NewSeat, NewTable, RollRequest
from rollbridge.store import open_store
from rollbridge.tables import rolls, seats
from rollbridge.tables.access import Caller
from rollbridge.tables.transaction import Limits
from rollbridge.tables.witnesses import LockChange, change_locks
from tests.harness.postgres import PostgresServer, deployed_settings
from tests.harness.processes import wait_for
from tests.harness.redis import RedisServer

TABLES, ROLLS = 200, 100
FORMULAS = "1d20+5", "2d20kh1+7", "2d6+3", "8d6"


async def open_table(service):
    gm = await create_table(service, NewTable("Friday night"))
    add = partial(seats.add_seat, caller=Caller.from_token(gm.table, gm.token), request=NewSeat("Mara", "player"))
    issued = [gm] + [await service.write_queues.decide(gm.table, add) for _ in range(4)]
    return [Caller.from_token(seat.table, seat.token) for seat in issued]


def witnessed_roll(transaction, callers, caller, request):
    given = {lock_of(secret): secret for secret in (secrets.token_hex(32) for _ in callers)}
    change_locks(transaction, [LockChange(one.seat, one, lock) for one, lock in zip(callers, given, strict=True)])
    seq = rolls.roll(transaction, caller, replace(request, witnessed=True)).seq
    answers = [
        LockChange(one.seat, one, None, seq, given[lock], lock) for one, lock in zip(callers, given, strict=True)
    ]
    change_locks(transaction, answers)
    rolls.finish_roll(transaction, transaction.open_intent())


async def play(service, callers, witnessed):
    def roll(transaction, number):
        caller = callers[number % len(callers)]
        fair = {"commit": seats.describe_table(transaction, caller).you.commit, "nonce": secrets.token_hex(16)}
        visibility = "public" if number % 10 else "gm"
        request = RollRequest(FORMULAS[number % 4], label="Longsword", visibility=visibility, **fair)
        if witnessed:
            witnessed_roll(transaction, callers, caller, request)
        else:
            rolls.roll(transaction, caller, request)

    for number in range(ROLLS):  # Each roll is an append of its own, as it is in play.
        await service.write_queues.decide(callers[0].table, partial(roll, number=number))


async def measure(folder, url, sizes, witnessed):
    async def step(work):
        store = await open_store(url or folder)
        try:
            return await work(TableService(store, Limits()))
        finally:
            await store.close()

    async def open_tables(service):
        return [await open_table(service) for _ in range(TABLES)]

    async def play_all(service):
        await asyncio.gather(*(play(service, callers, witnessed) for callers in tables))

    await step(open_table)
    empty = sizes()
    tables = await step(open_tables)
    seated = sizes()
    await step(play_all)
    for name, size in sizes().items():
        each = {"table": (seated[name] - empty[name]) // TABLES, "roll": (size - seated[name]) // (TABLES * ROLLS)}
        print(json.dumps({name: each, "witnessed": witnessed}))


def redis_sizes(redis):
    redis.call("BGREWRITEAOF")
    wait_for(lambda: not redis.call("INFO", "persistence")["aof_rewrite_in_progress"])
    on_disk = redis.call("INFO", "persistence")["aof_current_size"]
    return {"Redis memory": redis.call("INFO", "memory")["used_memory"], "Redis file, rewritten": on_disk}


def postgres_sizes(postgres):
    """What autovacuum would leave, and all that went to the write-ahead log."""
    sql = "SELECT pg_database_size('dice'), pg_current_wal_lsn() - '0/0'"
    return dict(
        zip(("PostgreSQL files", "PostgreSQL WAL"), map(int, postgres.call("VACUUM", sql).split("|")), strict=True)
    )


def main(folder, witnessed):
    asyncio.run(measure(folder, None, lambda: {"SQLite file": (folder / "rollbridge.db").stat().st_size}, witnessed))
    redis = RedisServer(folder / "redis")
    try:
        asyncio.run(measure(folder, redis.start().url, partial(redis_sizes, redis), witnessed))
    finally:
        redis.kill()
    postgres = PostgresServer(*deployed_settings())
    try:
        asyncio.run(measure(folder, postgres.start().url, partial(postgres_sizes, postgres), witnessed))
    finally:
        postgres.discard()


if __name__ == "__main__":
    for witnessed in False, True:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch), witnessed)
