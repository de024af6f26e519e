"""Finding the earlier records that a record depends on: a roll's intent, and whatever is followed up or opened."""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import Struct, structs

from rollbridge.ledger.record_reader import FollowUp
from rollbridge.ledger.records import IntentRecord, Record, RollRecord, UnsealRecord
from rollbridge.ledger.verifier.intents import MISSING_INTENT
from rollbridge.protocol.replies import Entry, Head

from .record_checks import SignedEntry, check_signature, unsound

# Reveals tend to come in runs, so the rolls that they name are fetched this many records at a time.
_BLOCK_SIZE = 100
_RECENT_INTENTS = 64


class RawPage(Struct):
    """A page of entries that are still plain JSON, because they have not been checked yet."""

    entries: list[Any]
    head: Head
    next: int | None = None


class EarlierRecords:
    """Looks among the records that have come already, and asks the service only for the others.

    Whatever it returns is signed with the table's key. It returns None for a record from a newer release.
    """

    def __init__(self, table: str, key: bytes, fetch_page: Callable[..., Awaitable[RawPage]]) -> None:
        self._table = table
        self._key = key
        self._fetch_page = fetch_page
        self._block: dict[int, Any] = {}
        # Both are by hash, so that a record of another history is never taken for a roll's intent.
        self._checked_intents: dict[str, IntentRecord] = {}
        self._page_intents: dict[str, Any] = {}

    def add_intent(self, intent: IntentRecord) -> None:
        """Keep a checked intent at hand for its roll."""
        self._checked_intents[intent.hash] = intent
        if len(self._checked_intents) > _RECENT_INTENTS:
            del self._checked_intents[next(iter(self._checked_intents))]

    def add_page(self, page: RawPage) -> None:
        """Keep a page's intents at hand, since a roll comes before its intent if the newest records come first."""
        for raw_entry in page.entries:
            match raw_entry:
                case {"record": {"kind": "intent", "hash": str(hash_)}}:
                    self._page_intents[hash_] = raw_entry
        while len(self._page_intents) > len(page.entries) + _BLOCK_SIZE:
            del self._page_intents[next(iter(self._page_intents))]

    async def intent_of(self, roll: RollRecord, attached: Any = None) -> IntentRecord | None:
        """Return the intent of a roll that has secrets. `attached` is the one that the service sent beside the roll."""
        if (intent := self._checked_intents.get(roll.prev)) and intent.seq == roll.seq - 1:
            return intent
        raw_entry = {"record": attached} if attached else self._page_intents.get(roll.prev)
        signed = check_signature(raw_entry or await self._fetch_one(roll.seq - 1), self._table, self._key)
        if (signed.seq, signed.hash) == (roll.seq - 1, roll.prev):
            if not signed.entry:
                return None
            if isinstance(signed.entry.record, IntentRecord):
                return signed.entry.record
        raise unsound(roll.seq, MISSING_INTENT)

    async def original_of(self, record: FollowUp) -> Entry | None:
        """Return the entry of the roll that this record follows up, with its intent if it has one."""
        original = await self._signed_at(record.of)
        if original.seq == record.of < record.seq:
            if not original.entry:
                return None
            if isinstance(roll := original.entry.record, RollRecord):
                if roll.secrets is None:
                    return original.entry
                intent = await self.intent_of(roll)
                return structs.replace(original.entry, intent=intent) if intent else None
        raise unsound(record.seq, f"Record {record.of} is not an earlier roll.")

    async def opened_by(self, record: UnsealRecord) -> Record | None:
        """Return the record whose seal this one opens."""
        opened = await self._signed_at(record.opens) if 0 <= record.opens < record.seq else None
        if not opened or opened.seq != record.opens:
            raise unsound(record.seq, f"Record {record.opens} is not an earlier record.")
        return opened.entry.record if opened.entry else None

    async def _signed_at(self, seq: int) -> SignedEntry:
        """Return what the service gives as the record at `seq`."""
        if seq not in self._block:
            first = max(seq // _BLOCK_SIZE * _BLOCK_SIZE, 0)
            page = await self._fetch_page(after=first - 1, limit=_BLOCK_SIZE)
            self._block = dict(enumerate(page.entries, first))
        # The service cuts a page of long records short, so the block may lack the record.
        return check_signature(self._block.get(seq) or await self._fetch_one(seq), self._table, self._key)

    async def _fetch_one(self, seq: int) -> Any:
        return next(iter((await self._fetch_page(after=max(seq - 1, -1), limit=1)).entries), None)
