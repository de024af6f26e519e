"""The facts that a table must have, worked out from its log, so that stored facts can be checked against them."""

from array import array
from typing import Any

from msgspec.structs import replace

from rollbridge.ledger import records
from rollbridge.systems import SYSTEMS
from rollbridge.systems.macros import rows_drawn
from rollbridge.systems.values import apply_effects
from rollbridge.tables import facts
from rollbridge.tables.calls import answered, call_changes
from rollbridge.tables.follow_ups.unseal import unseal_changes
from rollbridge.tables.macros.roll_tables import changes_for, deck_after
from rollbridge.tables.sheets.writing import private_changes, public_changes


class ExpectedFacts:
    """Works out a table's facts from its records, which it must be given in order from the first.

    A log shows no secret. So here a seat's `seed` is its commit, its `token` only says whether it has one, and the
    table's `secret` is its public key. The open intent is only its record. `add` raises `KeyError` for a record that
    names an unknown seat, sheet or roll table.
    """

    def __init__(self) -> None:
        #: The facts that can change, by their keys.
        self.state: dict[str, Any] = {facts.SEATS: []}
        self.requests = ExpectedCompletedRequests()
        self._private_owners: dict[int, str] = {}  # These are keyed by the seq of each private sheet's last version.

    def add(self, record: records.Record, hidden: records.Roll | records.Contents | None = None) -> None:
        """Make the changes that the service made with this record. `hidden` is what it has sealed, if anything."""
        state = self.state
        self.requests.add(record, hidden)
        state.pop(facts.OPEN_INTENT, None)
        match record:
            case records.IntentRecord():
                state[facts.OPEN_INTENT] = replace(record, hash="", sig="")
            case records.TableRecord():
                state[facts.TABLE] = facts.TableState(record.name, record.system, record.key)
            case records.SeatRecord():
                seat = facts.SeatState(record.name, record.role, "present", record.seq, record.seq, record.next)
                state[facts.seat_key(record.seat)] = seat
                state[facts.SEATS].append(record.seat)
            case records.UnseatRecord():
                self._update(facts.seat_key(record.seat), token="", seed=None)
                state[facts.SEATS].remove(record.seat)
            case records.ReseedRecord():
                self._update(facts.TABLE, era=record.hash)
                for seat_id, commit in record.seats.items():
                    self._update(facts.seat_key(seat_id), seed=commit, basis=record.seq)
            case records.RollRecord():
                self._roll(record, hidden if isinstance(hidden, records.Roll) else record.roll)
            case records.RollTableRecord():
                self._change(changes_for(record, self._listed(facts.ROLL_TABLES)))
            case records.ReshuffleRecord():
                self._update(facts.deck_key(record.name), drawn=[], seq=record.seq, shuffled=record.seq)
            case records.SheetRecord():
                self._edit_sheet(record)
            case records.EndRecord():
                self._update(facts.TABLE, end=record.seq)
            case _:
                self._add_game_record(record, hidden)

    def _add_game_record(self, record: records.Record, hidden: records.Roll | records.Contents | None) -> None:
        """Make the changes of a record about a private sheet, a call or a fight."""
        match record, hidden:
            case records.PrivateSheetRecord() as version, records.SealedSheet(name=name, sheet=sheet):
                was = None if version.replaces is None else self._private_owners.pop(version.replaces)
                self._change(private_changes(self._listed, version.seq, name, was, sheet))
                if sheet:
                    self._private_owners[version.seq] = sheet.owner
            case records.UnsealRecord() as unseal, _:
                self._change(unseal_changes(unseal, self._listed))
            case records.CallRecord() as call, _:
                self._change(call_changes(call, self._listed(facts.CALLS)))
            case records.CloseRecord() as close, _:
                self._update(facts.call_key(close.call), seq=close.seq, closed=close.seq)
            case records.InitiativeRecord() as fight, records.SealedOrder(order=order):
                self.state[facts.INITIATIVE] = facts.InitiativeState(order, fight.round, fight.turn, fight.seq)
            case records.TurnRecord() as turn, _:
                self._update(facts.INITIATIVE, round=turn.round, turn=turn.turn, seq=turn.seq)

    def basis_of(self, record: records.Record) -> int | None:
        """Return the `basis` that the row of the next record must have."""
        return self.state[facts.seat_key(record.seat)].basis if isinstance(record, records.RollRecord) else None

    def reader_of(self, record: records.Record, hidden: records.Roll | records.Contents | None) -> str | None:
        """Return the seat that may read what the next record has sealed, besides the GMs."""
        if not (isinstance(record, records.PrivateSheetRecord) and isinstance(hidden, records.SealedSheet)):
            return None
        return hidden.sheet.owner if hidden.sheet else self._private_owners.get(record.replaces or -1)

    def _update(self, key: str, **fields: Any) -> None:
        self.state[key] = replace(self.state[key], **fields)

    def _listed(self, key: str) -> list[Any]:
        return self.state.get(key) or []

    def _change(self, changes: dict[str, Any]) -> None:
        for key, fact in changes.items():
            self.state[key] = fact
            if fact is None:
                del self.state[key]

    def _roll(self, record: records.RollRecord, roll: records.Roll | None) -> None:
        self._update(facts.seat_key(record.seat), seed=record.next, basis=record.seq)
        if roll and roll.rules > 1:
            self._update(facts.TABLE, rules=self.state[facts.TABLE].rules | {roll.system: roll.rules})
        if record.call is not None:
            self.state[facts.call_key(record.call)] = answered(self.state[facts.call_key(record.call)], record)
        if record.roll:
            self._apply_effects(record.seq, record.roll)

    def _apply_effects(self, seq: int, roll: records.Roll) -> None:
        if roll.system in SYSTEMS and SYSTEMS[roll.system].reads_macros:
            for name, rows in rows_drawn(roll.result).items():
                if rows and (deck := self.state.get(facts.deck_key(name))):
                    self.state[facts.deck_key(name)] = deck_after(deck, rows, seq)
        if roll.character and roll.result.effects and roll.character not in (roll.private or ()):
            key = facts.sheet_key(roll.character)
            sheet = self.state[key].sheet
            values = apply_effects(SYSTEMS[roll.system], sheet.values, roll.result.effects, roll.overrides or ())
            self.state[key] = facts.SheetState(replace(sheet, values=values), seq)

    def _edit_sheet(self, record: records.SheetRecord) -> None:
        key = facts.sheet_key(record.name)
        if not (record.sheet or key in self.state):
            raise KeyError(key)
        self._change(public_changes(self._listed, record.seq, record.name, record.sheet, new=key not in self.state))


class ExpectedCompletedRequests:
    """Tracks which `CompletedRequest` or `RevokedToken` may point at each record.

    Every roll has one, so this keeps only 9 bytes for each record.
    """

    def __init__(self) -> None:
        self._fingerprints = array("q")  # For each seq, this has a hash of what the log says about its request.
        self._missing = bytearray()  # For each seq, this has 1 while a required request has not been found.

    def add(self, record: records.Record, hidden: records.Roll | records.Contents | None) -> None:
        """Note the next record, and what it has sealed."""
        fingerprint: object = None
        match record:
            case records.RollRecord() | records.CallRecord() | records.InitiativeRecord():
                fingerprint = facts.request_key(record.seat, record.id)
            case records.RevealRecord():
                fingerprint = facts.follow_up_key(record.of), ""
            case records.KeepRecord():
                fingerprint = facts.follow_up_key(record.of), ",".join(map(str, sorted(record.dice)))
            case records.SheetRecord(applies=int(of)):
                fingerprint = facts.applied_key(of), ""
            case records.PrivateSheetRecord() if isinstance(hidden, records.SealedSheet) and hidden.applies is not None:
                fingerprint = facts.applied_key(hidden.applies), facts.PRIVATELY
            case records.UnsealRecord():
                fingerprint = facts.follow_up_key(record.opens), ""
        self._missing.append(fingerprint is not None)
        # Only a request with an id leaves a grant, and the first release kept no revoked tokens.
        if isinstance(record, records.SeatRecord | records.RelinkRecord | records.UnseatRecord):
            fingerprint = record.seat, isinstance(record, records.UnseatRecord)
        elif isinstance(record, records.SheetRecord | records.PrivateSheetRecord) and fingerprint is None:
            fingerprint = facts.change_key(record.seat, "")  # A change's id is in no record.
        self._fingerprints.append(hash(fingerprint))

    def mark_found(self, key: str, request: facts.CompletedRequest | facts.RevokedToken) -> bool:
        """Mark a stored request as found, and return whether it matches its record, which must have been added."""
        fingerprint: object = key
        if isinstance(request, facts.CompletedGrant):
            fingerprint = request.seat, False
        elif isinstance(request, facts.RevokedToken):
            fingerprint = request.seat, request.reason == "removed"
        elif key.startswith("change:"):
            fingerprint = facts.change_key(key.split(":")[1], "")
        elif not key.startswith("request:"):
            fingerprint = key, request.digest
        if request.seq < 0 or self._fingerprints[request.seq] != hash(fingerprint):
            return False
        self._missing[request.seq] = False
        return True

    def first_missing(self) -> int | None:
        """Return the seq of the first record whose stored request has not been found."""
        return seq if (seq := self._missing.find(1)) >= 0 else None
