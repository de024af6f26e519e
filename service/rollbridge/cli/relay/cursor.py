"""How far one table has been posted to one webhook, kept on disk."""

import hashlib
import os
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from rollbridge.cli.output.files import write_atomically
from rollbridge.cli.output.terminal import fail
from rollbridge.cli.paths import state_dir

from .statuses import ALREADY_RUNNING, WRONG_ARGUMENTS


class RelayCursor(msgspec.Struct, frozen=True):
    """Everything up to the record `seq` is dealt with. `hash` is that record's, if it has been seen.

    Cards up to `unconfirmed` were sent with no reply, so they may be in Discord. `not_before` is the Unix time that
    Discord's rate limit asked to wait for.
    """

    seq: int
    hash: str | None = None
    unconfirmed: int = -1
    not_before: float = 0.0


class CursorFile:
    """Use it with `with`, which keeps any other relay of this table and webhook out. Its name gives neither away."""

    def __init__(self, table: str, webhook_identity: str) -> None:
        name = hashlib.sha256(f"{table}/{webhook_identity}".encode()).hexdigest()[:32]
        self.path = state_dir() / "relay" / f"{name}.json"
        self._lock = FileLock(self.path.with_suffix(".lock"), timeout=0)

    def __enter__(self) -> Self:
        for folder in (state_dir(), self.path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            fail("Another relay is posting this table to this webhook. Stop that one first.", status=ALREADY_RUNNING)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def load(self) -> RelayCursor | None:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=RelayCursor)
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.DecodeError):
            fail(
                f"{self.path} is damaged, so it is not known what has been posted.",
                "Run this once with --reset, and with --after and the number on the last card in Discord.",
                status=WRONG_ARGUMENTS,
            )

    def save(self, cursor: RelayCursor) -> None:
        """Return only once the cursor would outlast a power cut."""
        with write_atomically(self.path, force=True) as file:
            file.write(msgspec.json.encode(cursor))
        if os.name == "posix":
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
