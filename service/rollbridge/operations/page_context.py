"""What a page of records needs from outside its own rows: each roll's follow-ups, and the names of its rollers."""

from collections.abc import AsyncIterator
from typing import Any

from rollbridge.protocol.replies import FollowUps
from rollbridge.store import Store
from rollbridge.tables import facts
from rollbridge.tables.rows import Row, Viewer

from .log_scan import read_facts, read_row


class PageContext:
    """Reads the facts about each chunk of rows at once, and answers for the rows of the latest chunk."""

    def __init__(self, store: Store, table: str, *, with_names: bool) -> None:
        self._store, self._table, self._with_names = store, table, with_names
        self._open_rolls: dict[int, int] = {}
        self._rollers: dict[int, str] = {}
        self._facts: dict[str, Any] = {}

    async def along(self, chunks: AsyncIterator[list[Row]]) -> AsyncIterator[list[Row]]:
        """Yield each chunk once its facts are read."""
        async for rows in chunks:
            self._open_rolls = {row.seq: of for row in rows if (of := row.open_roll()) is not None}
            if self._with_names:
                self._rollers = {row.seq: await self._roller(row) for row in rows if row.kind in ("roll", "reveal")}
            follow_ups = (
                key(of) for of in self._open_rolls.values() for key in (facts.follow_up_key, facts.applied_key)
            )
            self._facts = await read_facts(
                self._store, self._table, {*follow_ups, *map(facts.seat_key, self._rollers.values())}
            )
            yield rows

    async def _roller(self, row: Row) -> str:
        if row.kind == "reveal":
            row = await read_row(self._store, self._table, self._open_rolls[row.seq])
        return row.seat or ""

    def roller_of(self, row: Row) -> str:
        """Return the name of the seat that made this roll, or the roll that this row reveals."""
        seat = self._facts.get(facts.seat_key(self._rollers[row.seq]))
        return str(seat.name) if seat else ""

    def follow_ups_of(self, row: Row, viewer: Viewer) -> FollowUps | None:
        """Return the follow-ups of this roll, or of the roll that this row reveals, if it has any."""
        if (of := self._open_rolls.get(row.seq)) is None:
            return None
        settled, applied = (self._facts.get(key(of)) for key in (facts.follow_up_key, facts.applied_key))
        if applied and applied.digest == facts.PRIVATELY and viewer.role != "gm":
            applied = None
        if row.visibility == "public":
            return FollowUps(keep=settled.seq) if settled else None
        return FollowUps(reveal=settled and settled.seq, apply=applied and applied.seq) if settled or applied else None
