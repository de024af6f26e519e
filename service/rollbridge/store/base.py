"""The interface of a store. For each table it keeps a log of rows and a map of facts, and it interprets neither.

Invariants:
- An append is all or nothing, and is durable before it returns or is published. It succeeds only if the table is still
  at the head that it names. Otherwise it conflicts, and changes nothing.
- A store has an epoch, which changes whenever it may have gone back in time. A table that was last written in another
  epoch is `stale`, and accepts only an append which says that it has renewed the seeds.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from .callbacks import await_callback, run_with_callback
from .group_commit import GroupCommit

#: Format 2 added witnessed rolls, and format 3 private sheets, calls, fights, invites and organisers. Data of an older
#: format is valid as it stands.
FORMAT = 3

#: A copy is built under the table's id plus this suffix. No request can name such an id, and `tables` leaves it out.
COPY = ".copy"


class StoreError(Exception):
    """Raised when the store cannot be used. The message says why and what to do, and holds no secret."""


class StoreUnavailable(StoreError):
    """Raised when the store did not reply, or could not write. The outcome of an append is then unknown."""


def check_format(found: int, where: str) -> None:
    """Refuse data that a newer release wrote."""
    if found > FORMAT:
        raise StoreError(
            f"{where} is in store format {found}, and this release reads up to {FORMAT}. Upgrade Rollbridge."
        )


class TableHead(Struct, frozen=True, gc=False):
    """The seq and hash of a table's last record, the size of its log in bytes, and whether it is stale."""

    seq: int
    hash: str
    size: int
    stale: bool


class Snapshot(Struct, frozen=True):
    """A table's head and some of its facts at one instant. A missing table's head, or a missing fact, is None."""

    head: TableHead | None
    facts: dict[str, bytes | None]


class Append(Struct, frozen=True, gc=False):
    """A write that adds `rows` after the record whose hash is `prev` (64 zeros for a new table), ending at `head`.

    It happens only if each fact in `expected` has that value, where empty bytes mean that the fact is absent. It may
    have no rows, and so change only facts. A fact that is None is deleted. With `renew`, it brings a stale table into
    this epoch. If it conflicts, the snapshot has the facts in `reads`, so that the caller can try again at once.
    """

    table: str
    prev: str
    head: TableHead
    rows: Sequence[bytes]
    facts: dict[str, bytes | None]
    expected: dict[str, bytes] = {}
    reads: Sequence[str] = ()
    renew: bool = False


def split_by_table(appends: Sequence[Append]) -> Iterator[list[Append]]:
    """Split the appends, in order, into groups that name no table twice."""
    group: dict[str, Append] = {}
    for append in appends:
        if append.table in group:
            yield list(group.values())
            group = {}
        group[append.table] = append
    yield list(group.values())


#: None if the append is durable, the table as it is now if it conflicted, or an error if its outcome is unknown.
AppendResult = Snapshot | Exception | None
#: Takes a result for each append of a batch, or the error that failed them all.
BatchCallback = Callable[[Sequence[AppendResult] | Exception], None]


class StoreListener(Protocol):
    """Is told what other processes do to a table. Any message may be lost."""

    def appended(self, table: str, rows: list[bytes]) -> None:
        """Receive the rows that another process has appended."""

    def deleted(self, table: str) -> None:
        """Handle the table's deletion."""

    def on_possible_gap(self, table: str) -> None:
        """Recover any messages that were missed, such as those sent before a subscription started."""


class Store(ABC):
    """A place where tables are kept. Every async method may raise `StoreUnavailable`."""

    #: Where the data is, without any secret, so that it can be printed.
    where: str
    #: Whether several service processes may use the store at once.
    shared: bool = False

    def __init__(self, where: str) -> None:
        self.where = where
        self._group_commit = GroupCommit[Append, AppendResult](self._start_batch)

    @classmethod
    @abstractmethod
    async def open(cls, location: str, *, exclusive: bool = True) -> "Store":
        """Open the store, and create it if it is new. Raises `StoreError`.

        A store that is not `shared` can be held `exclusive`ly by only one process at a time.
        """

    @staticmethod
    def describe(location: str) -> str:
        """Return the `where` of the store at this location, without opening it. Raises `StoreError`."""
        return location

    @abstractmethod
    async def close(self) -> None:
        """Close the store's files and connections."""

    async def upgrade_format(self) -> None:
        """Mark older data as being in this release's format, so that a release that would misread it refuses it."""
        if int(await self.setting("format") or 0) < FORMAT:
            await self.put_setting("format", str(FORMAT))

    @abstractmethod
    async def ping(self) -> None:
        """Raise `StoreUnavailable` unless the store can take appends."""

    async def warnings(self) -> list[str]:
        """Return the ways in which this store could lose data or delay rolls, each with its remedy."""
        return []

    async def damage(self, table: str) -> str | None:
        """Return a clause that says what the store's checksums find wrong with a table. Only a backup has checksums."""
        return None

    @abstractmethod
    async def setting(self, name: str) -> str | None:
        """Return a setting, which is a value that belongs to no table."""

    @abstractmethod
    async def put_setting(self, name: str, value: str, *, replace: bool = True) -> bool:
        """Store a setting. Without `replace`, leave an existing one as it is, and return False."""

    @abstractmethod
    async def swap_setting(self, name: str, old: str | None, new: str | None) -> bool:
        """Change a setting only if it is `old`, and say whether it was. None stands for a setting that is absent."""

    @abstractmethod
    async def read(self, table: str, keys: Sequence[str]) -> Snapshot:
        """Read a table's head and these facts, all at one instant."""

    @abstractmethod
    async def heads(self, tables: Sequence[str]) -> list[TableHead | None]:
        """Read the heads of several tables."""

    @abstractmethod
    async def append_batch(self, appends: list[Append]) -> Sequence[AppendResult]:
        """Make these appends in order, with as few writes to the disk as the store allows, and return their results."""

    def submit(self, append: Append, done: Callable[[AppendResult], None]) -> None:
        """Queue an append until `flush`, and call `done` later with its result."""
        self._group_commit.submit(append, done)

    def flush(self) -> None:
        """Start the appends that are queued."""
        self._group_commit.flush()

    def _start_batch(self, appends: list[Append], done: BatchCallback) -> None:
        run_with_callback(self.append_batch(appends), done)

    async def append(self, append: Append) -> Snapshot | None:
        """Make one append. Return None once it is durable, or the table as it is now if it conflicted."""

        def start(done: Callable[[AppendResult], None]) -> None:
            self.submit(append, done)
            self.flush()

        return await await_callback(start)

    @abstractmethod
    async def rows(self, table: str, first: int, last: int) -> list[bytes]:
        """Read the rows from seq `first` to seq `last`, both included, as far as they exist."""

    @abstractmethod
    def facts(self, table: str) -> AsyncIterator[dict[str, bytes]]:
        """Yield all of a table's facts, a page at a time. They are not read at one instant, and may come twice."""

    @abstractmethod
    async def tables(self, after: str, limit: int) -> list[str]:
        """List the table ids past `after`, in order. A table that is half created or half deleted may have no head."""

    @abstractmethod
    async def delete(self, table: str) -> bool:
        """Remove all of a table's data, and any unfinished copy of it. Return False if there was none.

        It works in a store that is too full to take an append.
        """

    async def was_deleted(self, table: str) -> bool:
        """Whether a table that existed a short while ago, and is missing, was deleted and not lost."""
        return False

    @abstractmethod
    async def promote_copy(self, table: str, head: str, *, replace: bool) -> bool:
        """Turn the copy at `table + COPY` into the table, and mark it stale, all in one step.

        Return False, and change nothing, if the copy's head has another hash, or if the table exists without `replace`.
        """

    @abstractmethod
    async def mark_stale(self, table: str) -> None:
        """Mark a table as stale, so that it is reseeded at its next use."""

    def listen(self, table: str, listener: StoreListener) -> None:  # noqa: B027
        """Start telling the listener about a table. A store that only one process writes has nothing to tell."""

    def unlisten(self, table: str) -> None:  # noqa: B027
        """Stop telling the table's listener about it."""
