"""A fast path for a log as the service exports it. It checks lines ahead, and lets other processes share that work.

Nothing here reports a fault. A line that does not pass, for whatever reason, is left to the plain checks, in its turn.
"""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rollbridge.ledger.records import TableRecord

from .lines import Prechecked, check_piece, decode_line

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    # For each piece of a batch, the numbers of the lines that passed, and whether each was replayed.
    _Answer = Future[list[dict[int, bool]]]

__all__ = ["Prechecked", "Prechecker"]

_ALONE = 1 << 22  # On a log of fewer characters, starting the workers would cost more than it saves.
_BATCH = 1 << 18
_BATCHES_AHEAD = 8


def _check_batch(pieces: list[str], table: TableRecord) -> list[dict[int, bool]]:
    """Run in a worker. It sends no records back, since decoding a line again is quicker than unpickling."""
    return [{at: one.replayed for at, one in check_piece(piece, table).items()} for piece in pieces]


class Prechecker:
    """Prechecks one log's lines, once it has been given the log's first record as `table`."""

    def __init__(self, executor: "Executor | None") -> None:
        self.table: TableRecord | None = None
        #: The lines of the latest piece that passed. Each is filed by its text, so it cannot be taken for another.
        self.passed: dict[str, Prechecked] = {}
        self._executor = executor

    def check_pieces(self, pieces: Iterator[str]) -> Iterator[str]:
        """Pass the file's text on unchanged, and fill `passed` before each piece."""
        size = 0
        started: _Answer | None = None
        for piece in pieces:
            self._check_here(piece)
            yield piece
            size += len(piece)
            # Where no line passes, the file is in another form, and workers would be of no use.
            if size >= _ALONE and self.passed:
                # The work goes on here until a worker has answered, so nobody waits for one to start.
                started = started or self._submit([])
                if started and started.done():
                    yield from self._share(pieces)

    def _check_here(self, piece: str) -> None:
        if self.table:
            self.passed = {one.line: one for one in check_piece(piece, self.table).values()}

    def _share(self, pieces: Iterator[str]) -> Iterator[str]:
        """Read ahead, so that the workers have a few batches in hand."""
        ahead: deque[tuple[list[str], _Answer | None]] = deque()
        batch: list[str] = []
        size = 0
        failure: Exception | None = None
        while True:
            try:
                batch.append(next(pieces))
            except StopIteration:
                break
            except Exception as error:  # It waits for its turn, since a fault may come before it.
                failure = error
                break
            size += len(batch[-1])
            if size >= _BATCH:
                ahead.append((batch, self._submit(batch)))
                batch, size = [], 0
                if len(ahead) > _BATCHES_AHEAD:
                    yield from self._collect(*ahead.popleft())
        ahead.append((batch, self._submit(batch)))
        while ahead:
            yield from self._collect(*ahead.popleft())
        if failure:
            raise failure

    def _submit(self, batch: list[str]) -> "_Answer | None":
        if self._executor and self.table:
            try:
                return self._executor.submit(_check_batch, batch, self.table)
            except (OSError, RuntimeError):  # No worker can start, or one has died.
                self._executor = None
        return None

    def _collect(self, batch: list[str], answer: "_Answer | None") -> Iterator[str]:
        found = answer.result() if answer and not answer.cancelled() and not answer.exception() else None
        for number, piece in enumerate(batch):
            if found is None:
                self._check_here(piece)
            else:
                lines = piece.split("\n")
                passed = ((lines[at], replayed) for at, replayed in found[number].items())
                self.passed = {line: Prechecked(decode_line(line), line, replayed) for line, replayed in passed}
            yield piece
