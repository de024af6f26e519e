"""Takes one roll request from the table's write queue to its stored record, for HTTP and the WebSocket alike."""

import time
from collections.abc import Callable
from functools import partial

from rollbridge.protocol.requests import RollRequest
from rollbridge.store import StoreUnavailable
from rollbridge.store.callbacks import run_with_callback
from rollbridge.tables import rolls
from rollbridge.tables.access import Caller
from rollbridge.tables.rolls import IntentStored
from rollbridge.tables.rows import Row, WriteResult
from rollbridge.tables.transaction import Transaction

from .follow_ups import with_row
from .service import TableService


class RollJob:
    """A roll on its way to the store. `device` is the id of the witness that sent it, if a witness did.

    Once it is done, `work_seconds` is how long it kept the event loop busy, and `is_new` says that it made a record.
    """

    __slots__ = ("_device", "_done", "_service", "caller", "is_new", "request", "started", "work_seconds")

    def __init__(self, service: TableService, caller: Caller, request: RollRequest, device: str | None = None) -> None:
        self.caller, self.request = caller, request
        self.started, self.work_seconds, self.is_new = time.monotonic(), 0.0, False
        self._service, self._device = service, device

    def start(self, done: Callable[[WriteResult | Exception], None]) -> None:
        """Queue the roll. `done` is called later with the result, which has its row, or with an error."""
        self._done = done
        self._service.write_queues.submit(self.caller.table, self._decide, self._on_decided)

    def _decide(self, transaction: Transaction) -> WriteResult | IntentStored:
        started = time.perf_counter()
        try:
            return rolls.roll(transaction, self.caller, self.request, self._device)
        finally:
            self.work_seconds += time.perf_counter() - started

    def _on_decided(self, result: WriteResult | IntentStored | Exception) -> None:
        service, table = self._service, self.caller.table
        if isinstance(result, WriteResult):
            if result.row is None:  # The request is a resend, so its record must be read from the store.
                run_with_callback(with_row(service, table, result), self._on_decided)
                return
            self.is_new = result.new
        elif isinstance(result, IntentStored):
            service.witnesses.wait_for_roll(table, result.seq, partial(self._on_witnessed, result))
            return
        elif isinstance(result, StoreUnavailable) and self.request.witnessed:
            service.broadcasts.schedule_resync(table)  # The intent may be stored, and then its witnesses must get it.
        done = self._done
        del self._done  # It refers to this job, and a reference cycle for each roll would keep the collector busy.
        done(result)

    def _on_witnessed(self, intent: IntentStored, row: Row | Exception, work_seconds: float) -> None:
        self.work_seconds += work_seconds
        if isinstance(row, Exception):
            self._on_decided(row)
        elif row.prev == intent.hash:
            self._on_decided(WriteResult(intent.viewer, row.seq, row, intent.id))
        else:
            self._on_decided(StoreUnavailable("The store went back in time between an intent and its roll."))
