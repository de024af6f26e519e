"""Checking a table's log as one seat reads it.

Every record passes `check` before it reaches the user. The seat's commit comes from the chain of signed records and not
from what the service says, because otherwise a host could avoid a nonce that it dislikes by offering another commit.

A signed record from a newer release is never a failure. It may have replaced commits in a way that this release cannot
see, so those commits are forgotten, and the user is told that the record is unchecked.
"""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import structs

from rollbridge.ledger.record_reader import commit_spent_by, commits_in, is_follow_up, roll_in
from rollbridge.ledger.records import (
    EndRecord,
    IntentRecord,
    Record,
    ReseedRecord,
    ReshuffleRecord,
    RevealRecord,
    Roll,
    RollRecord,
    RollTableRecord,
    SeatRecord,
    UnsealRecord,
)
from rollbridge.ledger.signing import table_id
from rollbridge.protocol.replies import Entry, Head, TableInfo
from rollbridge.systems import Plan, Sources

from .earlier_records import EarlierRecords, RawPage
from .echo_check import first_mismatch
from .errors import Diverged, Notice, NoticeKind, TryAgain, Unavailable, Unsound
from .game.seals import check_unseal, with_checked_contents
from .macros.roll_table_cache import RollTableCache
from .macros.roll_table_versions import RollTableVersions
from .memory import LogPosition, Memory, SeatMemory
from .record_checks import (
    SeedUse,
    SignedEntry,
    check_completes,
    check_contents,
    check_signature,
    plan_of,
    seed_use_in,
    unsound,
)
from .serialization import read_reply
from .transport import Transport, path_of
from .witness_warnings import lock_reused

_WRONG_COMMIT = "It does not use its seat's pending commit."
_NOT_FROM_HERE = "If it was not you in a browser or on another device, get a new link."


class LogChecker:
    """Checks one table's records for one seat, and tracks the commit that each seat must use next.

    `position` is the last record of an unbroken chain that starts at the first record this seat's client ever saw.
    `witness` says whether the user is to get a witness's warnings.
    """

    def __init__(
        self,
        transport: Transport,
        table: str,
        info: TableInfo,
        memory: Memory,
        on_notice: Callable[[Notice], None],
        *,
        witness: bool,
    ) -> None:
        try:
            self._key = bytes.fromhex(info.key)
        except ValueError:
            self._key = b""
        if not table_id(self._key) == info.table == table:
            raise Unsound("The service's key for this table does not match the table's id in the link.")
        self.table = table
        self.you = info.you
        self.system = info.system
        self.ended = info.ended
        self.memory = SeatMemory(memory, table, info.you.seat)
        self._transport = transport
        self.on_notice = on_notice
        self._is_witness = witness
        # This holds the reasons and the hashes of intents that the user has been told of, so that each is told once.
        self._reported: set[str] = set()
        self.start(info)

    def start(self, info: TableInfo) -> None:
        """Continue from the remembered position, or from the table's head if there is none."""
        self.position = self.memory.position() or LogPosition(info.head.seq, info.head.hash, info.you.commit)
        self.memory.save_position(self.position)
        commit = self.position.commit
        # Only the commits that are known for certain are here, by seat id.
        self._commits = {self.you.seat: commit} if commit and not self.memory.is_uncertain(commit) else {}
        self._names = {seat.seat: seat.name for seat in info.seats}
        self._earlier = EarlierRecords(self.table, self._key, self.page)
        self._roll_tables = RollTableCache(self.table, self._key, self._fetch_page)
        self._versions = RollTableVersions()
        #: The record at `position`, if it is an intent. Its roll must come next.
        self.open_intent: IntentRecord | None = None

    def name_of(self, seat: str) -> str:
        """Return a seat's name, for a message."""
        return self._names.get(seat, "another seat")

    def notify(self, kind: NoticeKind, message: str, seq: int | None = None) -> None:
        self.on_notice(Notice(kind, self.table, message, seq))

    @property
    def furthest(self) -> Head:
        """The latest record that any process sharing the memory has seen."""
        furthest = self.memory.furthest() or self.position
        return Head(furthest.seq, furthest.hash)

    async def _fetch_page(self, **query: Any) -> RawPage:
        path = path_of("tables", self.table, "records")
        return read_reply(await self._transport.call("GET", path, query=query), RawPage)

    async def page(self, **query: Any) -> RawPage:
        page = await self._fetch_page(**query)
        self._earlier.add_page(page)
        return page

    async def fetch_head(self) -> Head:
        """Ask the service once for the table's last record. The answer is only the service's word."""
        path = f"{path_of('tables', self.table, 'records')}?after={self.position.seq}&limit=1"
        try:
            return read_reply(await self._transport.attempt("GET", path), RawPage).head
        except TryAgain as failure:
            raise Unavailable(str(failure)) from None

    async def catch_up(self) -> None:
        """Read and check every record from `position` to the table's head."""
        while True:
            # These are read before the request, so that an honest answer cannot be older than they are.
            start, furthest = self.position, self.furthest
            page = await self.page(after=start.seq)
            if page.head.seq < furthest.seq:
                raise Diverged(furthest)
            for entry in page.entries:
                self.advance(await self.check(entry))
            self._check_not_diverged(page.head)
            if self.position.seq >= page.head.seq:
                return
            if self.position == start:
                raise Unsound(f"The service withholds the records after {start.seq}.")

    async def check(self, raw_entry: Any) -> SignedEntry:
        """Make every check on an entry that does not need the chain. A witnessed roll's entry gains its `intent`."""
        signed = check_signature(raw_entry, self.table, self._key)
        if signed.entry and signed.entry.contents:
            signed = structs.replace(signed, entry=with_checked_contents(signed.entry, raw_entry))
        record = signed.entry.record if signed.entry else None
        if isinstance(record, IntentRecord):
            self._earlier.add_intent(record)
            if self._is_witness:
                self._report_reused_lock(record)
        elif signed.entry and isinstance(record, RollRecord) and record.secrets is not None:
            if intent := await self._earlier.intent_of(record, raw_entry.get("intent")):
                signed = structs.replace(signed, entry=structs.replace(signed.entry, intent=intent))
            else:  # Without its intent, the roll's nonce cannot be checked.
                signed = structs.replace(signed, entry=None, seed_use=seed_use_in(raw_entry))
        elif is_follow_up(record):
            original = await self._earlier.original_of(record)
            # A follow-up of a record that cannot be read cannot be checked or shown either.
            signed = structs.replace(signed, original=original, entry=signed.entry if original else None)
        elif signed.entry and isinstance(record, UnsealRecord):
            if opened := await self._earlier.opened_by(record):
                check_unseal(record, raw_entry["record"]["contents"], opened)
            checked = structs.replace(signed.entry, contents=record.contents)
            signed = structs.replace(signed, entry=checked if opened else None)
        elif isinstance(record, RollTableRecord):
            self._roll_tables.add(signed, raw_entry)
        if not (entry := signed.entry):
            self._report_unchecked(signed.seq, "in a form that is unknown here, and is left out")
            return signed
        rolled_at = signed.original.record.seq if signed.original else signed.seq
        roll_tables = await self._roll_tables.sources_for(rolled_at, roll_in(entry.record, unsealed=entry.roll))
        if not check_contents(entry, raw_entry, signed.original, roll_tables):
            self._report_unchecked(signed.seq, "under rules that are unknown here, so only its dice were checked")
        return structs.replace(signed, roll_tables=roll_tables)

    async def plan_of(self, record: Record, roll: Roll) -> Plan | None:
        """Read a checked roll's formula again, or return None if that needs a newer release."""
        return plan_of(roll, await self._roll_tables.sources_for(record.seq, roll))

    def _report_unchecked(self, seq: int, reason: str) -> None:
        """Tell the user of the first record that is unchecked for this reason."""
        if reason not in self._reported:
            self._reported.add(reason)
            message = f"Record {seq} is {reason}. Upgrade Rollbridge to check it, and any more like it."
            self.notify("unchecked", message, seq)

    def has_own_secret(self, record: RollRecord, intent: IntentRecord | None) -> bool:
        """Say whether this device knows that it gave one of the roll's secrets, for this very intent."""
        return intent is not None and any(
            secret
            and witness.seat == self.you.seat
            and (named := self.memory.named_lock(witness.lock))
            and named.hash == intent.hash
            for witness, secret in zip(intent.witnesses, record.secrets or (), strict=False)
        )

    def _report_reused_lock(self, intent: IntentRecord) -> None:
        """Warn if another intent has named one of the locks of this device that this intent names."""
        for witness in intent.witnesses:
            named = self.memory.named_lock(witness.lock) if witness.seat == self.you.seat else None
            if named and named.seq is not None and named.hash != intent.hash and intent.hash not in self._reported:
                self._reported.add(intent.hash)
                first = msgspec.json.decode(named.intent, type=IntentRecord) if named.intent else None
                self.on_notice(lock_reused(named.seq, first, intent))

    def _check_not_diverged(self, head: Head) -> None:
        """Raise `Diverged` if a different record was seen at the same seq."""
        if head.seq == self.position.seq and head.hash != self.position.hash:
            raise Diverged(self.position)
        if conflict := self.memory.conflict_with(head):
            raise Diverged(conflict)

    def note_seen(self, signed: SignedEntry) -> None:
        """Remember a record that was seen out of order. The chain must later pass through that same record."""
        self._check_not_diverged(signed)
        if signed.seq > self.position.seq:
            self.memory.save_seen(signed)

    def advance(self, signed: SignedEntry) -> None:
        """Add the next record to the chain. A record that the chain has passed already is only compared."""
        self._check_not_diverged(signed)
        if signed.seq <= self.position.seq:
            return
        if signed.seq != self.position.seq + 1:
            raise Unsound(f"The service left out record {self.position.seq + 1}.")
        if signed.prev != self.position.hash:
            raise Diverged(self.position)
        record = signed.entry.record if signed.entry else None
        if signed.entry:
            self._check_intent_order(signed.entry.record)
            self._track_roll_tables(signed.entry, signed.roll_tables)
            self._apply(signed.entry, signed.original, signed.roll_tables)
        else:
            self._versions.forget()
            self._apply_unreadable(signed)
        self.open_intent = record if isinstance(record, IntentRecord) else None
        # A forgotten commit is probably still pending, so this seat's next roll tries it.
        commit = self._commits.get(self.you.seat, self.position.commit)
        self.position = LogPosition(signed.seq, signed.hash, commit)
        if self.open_intent:  # The next run reads the intent again, so that it too can tell if the intent is abandoned.
            self.memory.save_seen(signed)
        else:
            self.memory.save_position(self.position)

    def _check_intent_order(self, record: Record) -> None:
        """Raise `Unsound` if the chain ends in an intent, and this record is not its roll."""
        if not self.open_intent:
            return
        if not isinstance(record, RollRecord):
            raise unsound(record.seq, f"The intent at seq {self.open_intent.seq} was abandoned: this is not its roll.")
        if record.secrets is None:
            check_completes(record, self.open_intent)

    def _check_intent(self, intent: IntentRecord) -> None:
        """Check an intent against the commits and the names that are known here."""
        if self._commits.get(intent.seat) not in (None, intent.commit):
            raise unsound(intent.seq, _WRONG_COMMIT)
        if any(self._names.get(witness.seat, witness.name) != witness.name for witness in intent.witnesses):
            raise unsound(intent.seq, "It gives a witness a name that is not its seat's.")

    def _track_roll_tables(self, entry: Entry, roll_tables: Sources | None) -> None:
        match record := entry.record:
            case RollTableRecord():
                self._versions.edit(record)
            case ReshuffleRecord():
                self._versions.reshuffle(record)
            case RollRecord() if roll := roll_in(record, unsealed=entry.roll):
                self._versions.draw(record, roll, roll_tables)

    def _apply(self, entry: Entry, original: Entry | None, roll_tables: Sources | None) -> None:
        """Track the commits that a record publishes, and tell the user of anything odd that it does to their seat."""
        record = entry.record
        if (spent := commit_spent_by(record)) and self._commits.get(spent[0]) not in (None, spent[1]):
            raise unsound(record.seq, _WRONG_COMMIT)
        match record:
            case SeatRecord() if record.seat in self._commits:
                return  # Seating someone a second time must not replace their commit.
            case SeatRecord():
                self._names.setdefault(record.seat, record.name)
            case IntentRecord():
                self._check_intent(record)
            case RollRecord() if record.seat == self.you.seat:
                self._match_own_roll(entry, record, roll_tables)
            case RevealRecord() if original and isinstance(hidden := original.record, RollRecord):
                # Only now can the roller of a blind roll see whether its formula was the one sent.
                sent = self.memory.request(hidden.id) if hidden.seat == self.you.seat else None
                if sent and (part := first_mismatch(sent.request, original, record.roll, self.system, roll_tables)):
                    self._report_unasked(record.of, f"Its {part} is not what was sent.")
            case ReseedRecord() if self.you.seat in record.seats and self.memory.nonce_for(self.position.commit):
                self.notify(
                    "retired",
                    f"Record {record.seq} replaced your seed after your nonce for it had been sent. "
                    "A restart does that; if it happens often, the host may be dodging rolls.",
                    record.seq,
                )
            case EndRecord():
                self.ended = True
        self._commits |= commits_in(record)

    def _apply_unreadable(self, signed: SignedEntry) -> None:
        """Forget the commit of the record's seat, or of every seat if it names none, unless it shows the next one."""
        if use := signed.seed_use:
            self._commits[use.seat] = use.next
            if use.seat == self.you.seat:
                self._match_own_seed_use(signed, use)
            return
        if signed.seat is None:
            self._commits.clear()
        else:
            self._commits.pop(signed.seat, None)
        if self.you.seat not in self._commits and self.position.commit:
            self.memory.mark_uncertain(self.position.commit)

    async def replace_spent_commit(self, commit: str) -> None:
        """Find the seat's new commit, after the service said that this one is spent. Raises `Unsound` if it is not."""
        await self.catch_up()  # This also tells the user of the roll or the reseed that spent it.
        if self.position.commit != commit:
            return
        if not self.memory.is_uncertain(commit):
            raise Unsound("The service said that your seed was spent, but its own log says that it is not.")
        # A record that cannot be read may have replaced it, so only the service can say what the commit is now.
        info = read_reply(await self._transport.call("GET", path_of("tables", self.table)), TableInfo)
        if self.position.commit == commit and info.you.commit:
            self._commits.pop(self.you.seat, None)
            self.memory.mark_uncertain(info.you.commit)
            self.memory.replace_commit(commit, info.you.commit)
            self.position = structs.replace(self.position, commit=info.you.commit)
            self.notify(
                "unchecked",
                "The service says that your seed was replaced after your nonce for it had been sent. "
                "A record that is unknown here may have done that. Upgrade Rollbridge to check it.",
            )

    def _match_own_roll(self, entry: Entry, record: RollRecord, roll_tables: Sources | None) -> None:
        """Match a roll on this seat to the request that was sent for it, or tell the user that there is none."""
        if not (sent := self.memory.request(record.id)):
            self._report_unasked(record.seq, _NOT_FROM_HERE)
        elif part := first_mismatch(
            sent.request, entry, roll_in(record, unsealed=entry.roll), self.system, roll_tables
        ):
            self._report_unasked(record.seq, f"Its {part} is not what was sent.")
        elif sent.state == "refused":
            self._report_unasked(record.seq, "The service had said that it refused that request.")
        elif not sent.logged_at:
            self.memory.save_record_of(sent.request, Head(record.seq, record.hash))

    def _match_own_seed_use(self, signed: SignedEntry, use: SeedUse) -> None:
        """Do the same for a record that spent this seat's seed, but cannot be read."""
        sent = self.memory.request(use.id) if isinstance(use.id, str) else None
        if not sent or sent.request.commit != use.commit or sent.state == "refused":
            self._report_unasked(signed.seq, _NOT_FROM_HERE)
        elif not sent.logged_at:
            self.memory.save_record_of(sent.request, Head(signed.seq, signed.hash))

    def _report_unasked(self, seq: int, reason: str) -> None:
        self.notify("unasked", f"Record {seq} is a roll on your seat that was not asked for from here. {reason}", seq)
