"""What the mixins of a `Seat` have in common."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from rollbridge.client.entry_text import EntryDescriber
from rollbridge.client.errors import Unavailable
from rollbridge.client.log_checker import LogChecker
from rollbridge.client.record_checks import unreadable_answer, unsound
from rollbridge.client.roller import Roller
from rollbridge.client.service import Service
from rollbridge.client.transport import path_of
from rollbridge.protocol.calls import CallRequest
from rollbridge.protocol.invites import NewInvite
from rollbridge.protocol.replies import Entry, TableInfo
from rollbridge.protocol.requests import ValueChange


def new_request_id() -> str:
    """Return a random id, which makes a request safe to resend."""
    return secrets.token_hex(16)


class SeatRoutes(Service, ABC):
    """The parts of an open seat that its calls use."""

    #: The table's id.
    table: str
    #: The table, its seats and who this is, as of the start or the last `refresh`.
    info: TableInfo
    _checker: LogChecker
    _roller: Roller
    _describer: EntryDescriber

    @abstractmethod
    async def refresh(self) -> TableInfo:
        """Read `info` again."""

    def _path(self, *parts: str | int) -> str:
        return path_of("tables", self.table, *parts)

    async def _entry(self, reply: Any, fits: Callable[[object], bool]) -> Entry:
        """Check a reply that is an entry. `fits` says whether its record is the one that was asked for."""
        signed = await self._checker.check(reply)
        if signed.entry and not fits(signed.entry.record):
            raise unsound(signed.seq, "It is not what was asked for.")
        self._checker.note_seen(signed)
        if not signed.entry:
            raise unreadable_answer(signed.seq)
        return signed.entry

    async def _post_with_id(
        self, path: str, request: CallRequest | ValueChange | NewInvite, owner: str | None = None
    ) -> Any:
        """Send a request that has an id. If no answer comes, the error has that id, for a later resend."""
        try:
            return await self._transport.call("POST", path, request, query={"owner": owner})
        except Unavailable as error:
            error.request_id = request.id
            raise
