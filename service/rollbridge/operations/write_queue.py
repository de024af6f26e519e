"""Runs decisions against the store. Each active table has a write queue, which takes its requests in order.

Invariants:
- A request gets no result, not even a refusal, until a read or a successful append has shown that the state behind that
  result was current after the request arrived. So the cached state may be out of date, and needs no invalidation.
- Requests that wait together are appended together. If the append conflicts, they all run again on the newer state.
- While a table has an open intent, only its witnesses' jobs run. The other jobs wait, in order.
- A stale table has its open intent finished and is then reseeded, in the same append, before any other decision.
"""

import asyncio
import contextlib
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from rollbridge.protocol.errors import RequestError
from rollbridge.store import Append, AppendResult, Snapshot, Store, StoreUnavailable, TableHead
from rollbridge.store.callbacks import await_callback, run_with_callback
from rollbridge.tables import facts
from rollbridge.tables.facts import OpenIntent
from rollbridge.tables.rows import Row
from rollbridge.tables.transaction import CachedTable, FactsNotLoaded, Limits, Transaction

T = TypeVar("T")
Decide = Callable[[Transaction], T]
#: A decision, and what to call with its value or its exception.
Job = tuple[Decide[Any], Callable[[Any], None]]

#: How long an intent waits for its witnesses' answers.
INTENT_SECONDS = 2.0

_BATCH_JOBS = 64
_BATCH_BYTES = 256 * 1024
_BATCH_SECONDS = 0.01  # One table may keep the event loop this long, plus one more decision.
_ATTEMPTS = 100
_CACHED_TABLES = 20_000
_CACHED_FACTS = 2_048
_CACHED_SECONDS = 60


class QueueOwner(Protocol):
    """What the write queues need from the service. None of these methods may block."""

    def on_appended(self, table: str, rows: Sequence[Row], open_intent: OpenIntent | None) -> None:
        """Receive an append's rows, now that they are durable."""

    def on_open_intent(self, table: str, open_intent: OpenIntent) -> None:
        """Make sure that this intent gets its roll, and then call `WriteQueues.resume`."""

    def renew(self, transaction: Transaction) -> None:
        """Make the decision that a stale table needs before any other."""


def seconds_left(open_intent: OpenIntent) -> float:
    """Return how much longer an intent should wait, if this machine's clock agrees with the one that dated it."""
    return open_intent.intent.time / 1000 + INTENT_SECONDS - time.time()


def _cached_table(table: str, snapshot: Snapshot, cached: CachedTable | None = None) -> CachedTable:
    found = {key: None if data is None else facts.decode_fact(key, data) for key, data in snapshot.facts.items()}
    if (head := snapshot.head) is None:
        return CachedTable(table, facts=found)
    if cached and cached.hash == head.hash and len(cached.facts) < _CACHED_FACTS:
        found = {key: fact for key, fact in cached.facts.items() if not facts.is_unlogged(key)} | found
    return CachedTable(table, head.seq, head.hash, head.size, head.stale, found, cached.key if cached else None)


class _TableQueue:
    """One table's waiting jobs and cached state. It works on one batch at a time, from `begin` to `_finish_batch`.

    A batch is all the `witness_jobs` and then the first `jobs`. They stay in those lists until they are answered.
    """

    __slots__ = (
        "_attempts",
        "_batch",
        "_outcomes",
        "_queues",
        "_reads",
        "_transaction",
        "_witness_count",
        "jobs",
        "last_used",
        "state",
        "witness_jobs",
    )

    def __init__(self, queues: "WriteQueues", table: str) -> None:
        self._queues = queues
        self.state = CachedTable(table)
        self.jobs: list[Job] = []
        self.witness_jobs: list[Job] = []
        self.last_used = 0.0

    def begin(self) -> None:
        self._batch = self.witness_jobs + self.jobs[:_BATCH_JOBS]
        self._witness_count = len(self.witness_jobs)
        self._attempts = 0  # After the first, each attempt runs on state that was read since the batch began.
        try:
            self._attempt()
        except Exception as error:
            self._fail(error)

    def _attempt(self) -> None:
        queues, state = self._queues, self.state
        transaction = Transaction(state, queues.limits, time.time_ns() // 1_000_000)
        outcomes = self._decide_batch(transaction)
        if self._attempts:
            transaction.reads |= self._reads
        self._reads: set[str] = transaction.reads
        if outcomes is not None and (transaction.changes or transaction.rows or state.stale):
            self._transaction, self._outcomes = transaction, outcomes
            queues.store.submit(_append_of(transaction), self._on_store_reply)
        elif outcomes is not None and self._attempts and not transaction.absent:
            self._finish_batch(outcomes)
        else:
            run_with_callback(queues.store.read(state.table, list(self._reads)), self._on_store_reply)

    def _decide_batch(self, transaction: Transaction) -> list[Any] | None:
        """Return the outcomes of as many jobs as can go in one append, or None if more facts must be read first."""
        outcomes: list[Any] = []
        loaded, deadline = True, time.monotonic() + _BATCH_SECONDS
        for decide, _ in self._batch[: self._witness_count]:
            loaded &= _run_decision(transaction, decide, outcomes)
        try:
            if transaction.state.stale:
                self._queues.owner.renew(transaction)
        except FactsNotLoaded:
            return None
        for decide, _ in self._batch[self._witness_count :]:
            try:
                if transaction.open_intent():
                    break
            except FactsNotLoaded:
                loaded = False
            loaded &= _run_decision(transaction, decide, outcomes)
            if transaction.size - transaction.state.size > _BATCH_BYTES or time.monotonic() > deadline:
                break
        return outcomes if loaded else None

    def _on_store_reply(self, reply: AppendResult) -> None:
        try:
            if reply is None:
                transaction, outcomes = self._transaction, self._outcomes
                del self._transaction, self._outcomes
                _advance(self.state, transaction)
                self._finish_batch(outcomes, transaction.rows)
            elif isinstance(reply, Exception):
                self._fail(reply)
            elif self._attempts == _ATTEMPTS:
                self._fail(StoreUnavailable("Other processes kept writing to a table first."))
            else:
                self.state = _cached_table(self.state.table, reply, self.state)
                self._attempts += 1
                self._attempt()
                self._queues.store.flush()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """Fail every job with this error, since those behind the batch would only wait and then get the same one."""
        self.state = CachedTable(self.state.table)
        self._batch, self._witness_count = self.witness_jobs + self.jobs, len(self.witness_jobs)
        self._finish_batch([error] * len(self._batch))

    def _finish_batch(self, outcomes: list[Any], rows: Sequence[Row] = ()) -> None:
        """Give the new rows to the owner, and call back each job that has an outcome."""
        if rows:
            self._queues.owner.on_appended(self.state.table, rows, self.state.facts.get(facts.OPEN_INTENT))
        batch, self._batch = self._batch, []
        del self.witness_jobs[: self._witness_count], self.jobs[: len(outcomes) - self._witness_count]
        self._queues.batch_finished(self)
        for index, outcome in enumerate(outcomes):
            batch[index][1](outcome)


class WriteQueues:
    """The queues of the active tables.

    A queue is busy while it has a batch to run, paused while its jobs wait for an open intent, and otherwise idle.
    """

    def __init__(self, store: Store, limits: Limits, owner: QueueOwner) -> None:
        self.store, self.limits, self.owner = store, limits, owner
        self._busy: dict[str, _TableQueue] = {}
        self._paused: dict[str, _TableQueue] = {}
        self._idle: OrderedDict[str, _TableQueue] = OrderedDict()  # The least recently used queue comes first.
        self._ready: list[_TableQueue] = []
        self._finishing: list[asyncio.Event] = []

    def submit(self, table: str, decide: Decide[T], done: Callable[[T | Exception], None]) -> None:
        """Queue a decision. `done` is called once, later, and must not raise."""
        (self._paused.get(table) or self._activate(table)).jobs.append((decide, done))

    def submit_witness_job(self, table: str, decide: Decide[T], done: Callable[[T | Exception], None]) -> None:
        """Queue a decision that may run while an intent is open. It must add no record but that intent's roll."""
        self._activate(table).witness_jobs.append((decide, done))

    def resume(self, table: str, intent_seq: int) -> None:
        """Let the table's jobs run again, now that this intent is no longer open."""
        if queue := self._busy.get(table) or self._paused.get(table) or self._idle.get(table):
            cached: OpenIntent | None = queue.state.facts.get(facts.OPEN_INTENT)
            if cached and cached.seq <= intent_seq:  # Another process finished it, so the fact must be read again.
                del queue.state.facts[facts.OPEN_INTENT]
                if table in self._paused:
                    self._activate(table)

    async def decide(self, table: str, decide: Decide[T]) -> T:
        """Return a decision's value, once whatever it wrote is durable."""
        return await await_callback(partial(self.submit, table, decide))

    async def read(self, table: str, decide: Decide[T], *, renew: bool = True, await_roll: bool = True) -> T:
        """Return the value of a decision that writes nothing. It skips the queue, so a full store can still be read.

        With `renew`, a stale table is reseeded first. Only a decision that shows no commit may do without that. With
        `await_roll` too, an intent whose roll is overdue, as after a crash, is finished first.
        """
        state, reads = CachedTable(table), {facts.OPEN_INTENT}
        while True:
            transaction = Transaction(state, self.limits, 0)
            try:
                return decide(transaction)
            except FactsNotLoaded:
                reads |= transaction.reads
            state = _cached_table(table, await self.store.read(table, list(reads)))
            if not renew:
                continue
            if open_intent := state.facts[facts.OPEN_INTENT]:
                self.owner.on_open_intent(table, open_intent)
            if state.stale:
                return await self.decide(table, decide)
            if await_roll and open_intent and seconds_left(open_intent) < 0:
                await_roll = False
                with contextlib.suppress(StoreUnavailable):  # A store that is too full for the roll can still be read.
                    return await self.decide(table, decide)

    def is_busy(self) -> bool:
        """Whether any decision is waiting for the store."""
        return bool(self._busy)

    async def finish(self) -> None:
        """Wait until no decision is waiting for the store. Jobs may still wait for an open intent."""
        if self._busy:
            self._finishing.append(finished := asyncio.Event())
            await finished.wait()

    def forget(self, table: str) -> None:
        """Drop a table's cached state."""
        self._idle.pop(table, None)

    def forget_idle(self) -> None:
        """Drop the cached state of tables that have not been used lately."""
        oldest = time.monotonic() - _CACHED_SECONDS
        while self._idle and next(iter(self._idle.values())).last_used < oldest:
            self._idle.popitem(last=False)

    def batch_finished(self, queue: _TableQueue) -> None:
        """Give a queue another turn, or pause it, or make it idle."""
        state = queue.state
        open_intent: OpenIntent | None = state.facts.get(facts.OPEN_INTENT)
        if queue.witness_jobs or (queue.jobs and not open_intent):
            self._schedule(queue)
        else:
            del self._busy[state.table]
            if queue.jobs or open_intent:
                self._paused[state.table] = queue
            elif state.seq >= 0 and len(state.facts) <= _CACHED_FACTS:
                queue.last_used, self._idle[state.table] = time.monotonic(), queue
                if len(self._idle) > _CACHED_TABLES:
                    self._idle.popitem(last=False)
        if open_intent:
            self.owner.on_open_intent(state.table, open_intent)
        while self._finishing and not self._busy:
            self._finishing.pop().set()

    def _activate(self, table: str) -> _TableQueue:
        """Mark the table's queue as busy, and return it."""
        if (queue := self._busy.get(table)) is None:
            queue = self._idle.pop(table, None) or self._paused.pop(table, None) or _TableQueue(self, table)
            self._busy[table] = queue
            self._schedule(queue)
        return queue

    def _schedule(self, queue: _TableQueue) -> None:
        if not self._ready:
            asyncio.get_running_loop().call_soon(self._begin_ready)
        self._ready.append(queue)

    def _begin_ready(self) -> None:
        ready, self._ready = self._ready, []
        for queue in ready:
            queue.begin()
        self.store.flush()


def _run_decision(transaction: Transaction, decide: Decide[Any], outcomes: list[Any]) -> bool:
    """Add a decision's value or exception to `outcomes`. Return False if it needs facts that were not read yet."""
    seq = transaction.seq
    try:
        outcomes.append(decide(transaction))
    except FactsNotLoaded:
        return False
    except Exception as error:
        if transaction.seq != seq:
            raise  # It stopped halfway, so the transaction cannot be stored.
        outcomes.append(error.with_traceback(None) if isinstance(error, RequestError) else error)
    return True


def _append_of(transaction: Transaction) -> Append:
    state = transaction.state
    written, expected = {}, {}
    for key, fact in transaction.changes.items():
        written[key] = None if fact is None else facts.encode_fact(fact)
    for key in transaction.absent:
        expected[key] = b""
    for key in transaction.unlogged:
        expected[key] = b"" if (fact := state.facts[key]) is None else facts.encode_fact(fact)
    head = TableHead(transaction.seq, transaction.hash, transaction.size, False)
    return Append(
        state.table, state.hash, head, transaction.lines, written, expected, [*transaction.reads], state.stale
    )


def _advance(state: CachedTable, transaction: Transaction) -> None:
    state.seq, state.hash, state.size, state.stale = transaction.seq, transaction.hash, transaction.size, False
    for key, fact in transaction.changes.items():
        if isinstance(fact, facts.CompletedRequest):
            state.facts.pop(key, None)  # There is one for every roll, and it is seldom wanted again.
        else:
            state.facts[key] = fact
