"""The two asyncio drivers of PostgreSQL, on the statement that stores rolls."""

import asyncio
import itertools
import secrets
import time
from contextlib import ExitStack
from statistics import median

import asyncpg
import psycopg

from rollbridge.ledger.records import NO_HASH
from rollbridge.server.runtime.process import new_loop
from rollbridge.store import Append, TableHead, open_store
from rollbridge.store.postgres.batches import APPEND, append_arrays

from .figures import ratio
from .subjects import start_postgres

_TYPES = "text text bool int8 text int8 int4 bytea bytea int4 int8 bytea int4 bytea bytea int4 bytea"
_FOR_PSYCOPG = f"SELECT * FROM rollbridge.append({', '.join(f'%b::{name}[]' for name in _TYPES.split())})"


def _batches(size):
    """Batches of appends that are as large as a roll's."""
    heads = dict.fromkeys(sorted(secrets.token_hex(16) for _ in range(size)), NO_HASH)
    for seq in itertools.count():
        batch, request = [], f"request:12345678:{seq}"
        for table, prev in heads.items():
            heads[table], facts = secrets.token_hex(32), {"seat:12345678": bytes(200), request: bytes(60)}
            head, reads = TableHead(seq, heads[table], 0, False), [*facts, "table", "intent"]
            batch.append(Append(table, prev, head, [bytes(900)], facts, {request: b""}, reads))
        yield append_arrays(batch)


async def _compare(url, rounds):
    await (await open_store(url)).close()
    first, second = await asyncpg.connect(url), await psycopg.AsyncConnection.connect(url, autocommit=True)

    async def with_asyncpg(arrays):
        return await first.fetch(APPEND, *arrays)

    async def with_psycopg(arrays):
        return await (await second.execute(_FOR_PSYCOPG, arrays, prepare=True, binary=True)).fetchall()

    async def micros(store, batches, size):
        some, started = list(itertools.islice(batches, 200)), time.process_time()
        for arrays in some:
            assert not await store(arrays), "an append conflicted"
        return (time.process_time() - started) / len(some) / size * 1e6

    rows = []
    for size in 1, 50:
        batches = _batches(size)
        turns = [[await micros(way, batches, size) for way in (with_asyncpg, with_psycopg)] for _ in range(rounds + 1)]
        ours, theirs = zip(*turns[1:], strict=True)
        rows.append((str(size), f"{median(ours):.1f}", f"{median(theirs):.1f}", ratio(float, theirs, ours)))
    await first.close()
    await second.close()
    return rows


def drivers(rounds):
    """asyncpg against psycopg 3 in its binary build, each with a prepared statement and binary values"""
    yield "rolls in a batch", "asyncpg: CPU µs a roll", "psycopg", "psycopg ÷ asyncpg"
    with ExitStack() as stack, asyncio.Runner(loop_factory=new_loop) as runner:
        yield from runner.run(_compare(start_postgres(stack).url, rounds))
