"""The service with one fast path replaced by the plain way: `python -m tests.bench.plain_ways NAME serve …`."""

import asyncio
import hmac
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import msgspec
import rfc8785
from nacl.bindings import crypto_sign

from rollbridge.cli import main
from rollbridge.dice import faces
from rollbridge.ledger import signing
from rollbridge.ledger.records import NO_HASH
from rollbridge.ledger.verifier.precheck import Prechecker
from rollbridge.operations.roll_job import RollJob
from rollbridge.server.websocket import connection, frame_writer
from rollbridge.store import Store, group_commit
from rollbridge.store.callbacks import await_callback, run_with_callback
from rollbridge.store.redis import RedisStore
from rollbridge.store.sqlite import store as sqlite_store
from rollbridge.store.sqlite.checkpoints import Checkpoints
from rollbridge.store.sqlite.thread import SqliteThread
from rollbridge.systems.notation import system as notation


def frame_reader():
    """`server/websocket/frame_reader.py`: the general parser reads every frame"""
    connection.FrameReader = lambda *_: SimpleNamespace()


def frame_writing():
    """`server/websocket/frame_writer.py`: each frame is written at once"""
    frame_writer.FrameWriter.send = lambda self, frames: self._transport.write(frames)


def callbacks():
    """`operations/roll_job.py`: a task for each roll"""
    start = RollJob.start
    RollJob.start = lambda self, done: run_with_callback(await_callback(partial(start, self)), done)


def canonical():
    """`ledger/canonical.py`: the rfc8785 package"""
    signing.canonical = lambda value: rfc8785.dumps(msgspec.to_builtins(value))


def crypto_wrappers():
    """`dice/hmac_sha256.py` and `ledger/ed25519.py`: the hmac module, and PyNaCl's own function"""
    faces.hmac_sha256 = lambda key, message: hmac.new(key, message, "sha256").digest()
    signing.signature_of = lambda message, secret: crypto_sign(message, secret)[:64]


def precheck():
    """`ledger/verifier/precheck/`: every record is read as plain JSON. It serves `verify`, and not `serve`."""
    Prechecker.check_pieces = lambda _, pieces: pieces


def simple_sum():
    """`systems/notation/simple_sum.py`: the evaluator"""
    notation.as_simple_sum = lambda _: None


def batches():
    """`store/group_commit.py`: each table's append goes alone"""
    group_commit._MAX_BATCH = 1


def append_connection():
    """`store/redis/append_connection.py` and `reply_reader.py`: redis-py's own calls"""
    RedisStore._start_batch = Store._start_batch


def sqlite_append():
    """`store/sqlite/append.py`: simple statements for each append"""

    def append_one(db, one, epoch):
        no, hash_, its_epoch = db.execute(
            "SELECT no, hash, epoch FROM tables WHERE id = ?", (one.table,)
        ).fetchone() or (None, NO_HASH, epoch)
        found = (
            db.execute("SELECT value FROM facts WHERE no = ? AND key = ?", (no, key)).fetchone() for key in one.expected
        )
        if (
            hash_ != one.prev
            or not (one.renew or its_epoch == epoch)
            or [(row or [b""])[0] for row in found] != list(one.expected.values())
        ):
            return False
        head = one.head.seq, one.head.hash, one.head.size, epoch
        if no is None:
            no = db.execute("INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?)", (one.table, *head)).lastrowid
        else:
            db.execute("UPDATE tables SET seq = ?, hash = ?, size = ?, epoch = ? WHERE no = ?", (*head, no))
        db.executemany(
            "INSERT INTO log VALUES (?, ?, ?)", [(no, *row) for row in enumerate(one.rows, head[0] + 1 - len(one.rows))]
        )
        db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", [(no, *fact) for fact in one.facts.items()])
        return True

    sqlite_store.append_group = lambda db, group, epoch: {one.table for one in group if not append_one(db, one, epoch)}


def sqlite_thread():
    """`store/sqlite/thread.py`: an executor"""
    executors = {}

    def transact(thread, work, transaction):
        with thread._db as db:
            if transaction:
                db.execute(thread._begin)
            return work(db)

    async def run(self, work, *, transaction=True):
        executor = executors.get(self) or executors.setdefault(self, ThreadPoolExecutor(1))
        return await asyncio.get_running_loop().run_in_executor(executor, transact, self, work, transaction)

    SqliteThread.run = run
    SqliteThread.start = lambda self, work, done, **options: run_with_callback(run(self, work, **options), done)


def checkpoints():
    """`store/sqlite/checkpoints.py`: SQLite's own, inside a commit"""

    def count_commit(self, _):
        self._writer.start(
            lambda db: db.execute("PRAGMA wal_autocheckpoint = 1000").fetchall(), lambda _: None, transaction=False
        )
        Checkpoints.count_commit = lambda *_: None

    Checkpoints.count_commit = count_commit


#: The store that each is measured on.
PLAIN_WAYS = dict.fromkeys(
    (batches, canonical, crypto_wrappers, frame_writing, frame_reader, callbacks, simple_sum, append_connection),
    "redis",
)
PLAIN_WAYS |= dict.fromkeys((sqlite_append, sqlite_thread, checkpoints), "embedded")

if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main(prog_name="rollbridge")
