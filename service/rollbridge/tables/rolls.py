"""The decision to roll. Everything that can refuse a roll comes before its intent, and before any face is drawn."""

import hashlib
import secrets

from msgspec import Raw, Struct
from msgspec.structs import asdict, replace

from rollbridge.dice import SeededFaces, commit_of, new_seed
from rollbridge.ledger.canonical import canonical
from rollbridge.ledger.record_reader import shown_of
from rollbridge.ledger.records import IntentRecord, Roll, RollRecord, Show
from rollbridge.ledger.text import one_line
from rollbridge.ledger.witnesses import RollInputs, request_hash, witnessed_nonce
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.requests import RollRequest
from rollbridge.systems import SYSTEMS, Plan, ReadOptions, Values, Visibility
from rollbridge.systems.macros import recorded_sources, table_seqs
from rollbridge.systems.values import apply_effects

from . import facts
from .access import Caller, admit_player
from .calls import answered, check_answer
from .chat_text import grade_note, roll_line, sealed_line
from .facts import CompletedRequest, OpenIntent, SeatState, SheetState
from .formulas import check_options, read_roll
from .macros.roll_tables import take_from_decks
from .resends import earlier_request, request_digest
from .rows import Hidden, Row, Viewer, WriteResult
from .sheets.change_text import describe_changes
from .sheets.lookup import FoundSheet, find_sheet
from .sheets.writing import write_sheet
from .transaction import Transaction
from .validation import flat_values
from .witnesses import choose_witnesses, spend_locks


class IntentStored(Struct, frozen=True, gc=False):
    """The request made the intent at `seq`, and the record after that will be its roll."""

    viewer: Viewer
    seq: int
    hash: str
    id: str


def _digest(request: RollRequest, data: Values) -> str:
    """Return a hash of the request that is the same for a resend, whether by HTTP or by socket."""
    r, visibility = request, request.visibility or "public"
    later: tuple[object, ...] = ("witnessed",) if r.witnessed else ()
    if r.show or r.call is not None or r.target is not None:
        later += (r.call, r.show, r.target)
    return request_digest(
        r.formula, r.system, r.label, r.purpose, r.character, data, visibility, r.commit, r.nonce, *later
    )


def roll(
    transaction: Transaction, caller: Caller, request: RollRequest, device: str | None = None
) -> WriteResult | IntentStored:
    """Spend the seat's pending seed on a roll, or find the roll that this request made before.

    If the request asks for witnesses and the table has some, this only appends the intent, and `finish_roll` draws the
    faces later. `device` is the witness that sent the request, if it is one.
    """
    seat_id, seat = admit_player(transaction, caller, "roll")
    viewer = Viewer(seat_id, seat.role)
    if (request.commit is None) != (request.nonce is None):
        raise RequestError("bad_request", 'Send "commit" and "nonce" together, or neither for a server-seeded roll.')
    data = flat_values(request.data)
    client_id = request.id or request.nonce
    id_, digest = client_id or secrets.token_hex(16), _digest(request, data)
    if client_id and (earlier := earlier_request(transaction, facts.request_key(seat_id, id_), digest, "roll")):
        return WriteResult(viewer, earlier.seq, id=id_, new=False)

    transaction.require_open(room=True)
    call = None if request.call is None else check_answer(transaction, seat_id, request.call)
    assert seat.seed
    commit = commit_of(bytes.fromhex(seat.seed))
    if request.commit not in (None, commit):
        raise RequestError(
            "commit_spent",
            f"That commit was spent, by another roll of this seat or by a reseed. Check the latest records, "
            f"then roll again with the commit {commit}.",
            commit=commit,
        )
    read = read_roll(transaction, viewer, request, data)
    check_options(viewer, request, read, call)
    plan = read.plan
    used = dict(plan.used) if plan.used else None
    inputs = RollInputs(
        read.system.name,
        plan.rules,
        request.formula,
        seat.seed,
        request.label,
        request.character,
        used,
        read.overrides,
        read.private,
        request.target,
    )

    header = _RollHeader(
        seat_id, id_, commit, request.nonce or "", read.visibility, request.purpose, request.call, request.show
    )
    if request.witnessed and (witnesses := choose_witnesses(transaction, seat_id, device)):
        intent = IntentRecord(
            **asdict(header), request=request_hash(inputs), witnesses=witnesses, **transaction.envelope()
        )
        transaction.append(intent, "")
        transaction.changes[facts.OPEN_INTENT] = OpenIntent(intent, inputs, digest)
        return IntentStored(viewer, intent.seq, transaction.hash, id_)
    row = _draw(transaction, header, inputs, digest, plan, seat, read.sheet)
    return WriteResult(viewer, row.seq, row, id_)


def finish_roll(transaction: Transaction, open_intent: OpenIntent) -> None:
    """Append the roll that the open intent fixed, with the secrets that were given. It cannot be refused."""
    intent, inputs = open_intent.intent, open_intent.inputs
    seat = transaction.seat(intent.seat)
    transaction.need([facts.TABLE, facts.WITNESSES])
    assert seat
    sheet = find_sheet(transaction, Viewer(intent.seat, seat.role), inputs.character) if inputs.character else None
    plan = _plan_of(transaction, inputs)
    given = spend_locks(transaction, intent)
    _draw(transaction, intent, inputs, open_intent.digest, plan, seat, sheet, given)
    transaction.changes[facts.OPEN_INTENT] = None


def _plan_of(transaction: Transaction, inputs: RollInputs) -> Plan:
    """Read an intent's formula again. Nothing has been appended since, so its roll tables stand as they did."""
    system, data = SYSTEMS[inputs.system], inputs.data or {}
    if not system.reads_macros:
        return system.prepare(inputs.formula, data, inputs.rules)
    names = table_seqs(data)
    transaction.need([key(name) for name in names for key in (facts.roll_table_key, facts.deck_key)])
    tables = {name: stored.rolltable for name in names if (stored := transaction.roll_table(name))}
    return system.read(inputs.formula, data, ReadOptions(inputs.rules, sources=recorded_sources(data, tables)))


class _RollHeader(Struct, frozen=True, gc=False):
    """The fields that a roll's record takes from its request. An intent has the same ones."""

    seat: str
    id: str
    commit: str
    nonce: str
    visibility: Visibility
    purpose: str | None
    call: int | None
    show: Show | None


def _draw(
    transaction: Transaction,
    header: _RollHeader | IntentRecord,
    inputs: RollInputs,
    digest: str,
    plan: Plan,
    seat: SeatState,
    sheet: FoundSheet | None,
    given: list[str] | None = None,
) -> Row:
    """Draw the faces and append the roll. `given` is the witnesses' secrets, if `header` is an intent."""
    call = None if header.call is None else transaction.call(header.call)
    nonce = header.nonce if given is None else witnessed_nonce(header.nonce, given)
    rolled = inputs.with_result(plan.roll(SeededFaces(bytes.fromhex(inputs.seed), nonce)))
    visibility, purpose, next_seed = header.visibility, header.purpose, new_seed()
    roll_json = None if visibility == "public" else canonical(rolled)
    record = RollRecord(
        header.seat,
        header.id,
        header.commit,
        nonce,
        commit_of(next_seed),
        visibility,
        purpose,
        None if roll_json else rolled,
        hashlib.sha256(roll_json).hexdigest() if roll_json else None,
        given,
        header.call,
        shown_of(rolled.result) if header.show else None,
        **transaction.envelope(),
    )
    intent = header if isinstance(header, IntentRecord) else None
    grade = grade_note(record, intent) if intent or not nonce else None
    borrowed = sheet is not None and sheet.sheet.owner != header.seat
    text, hidden = (
        roll_line(seat.name, record, plan, rolled, grade, call.call if call else None, borrowed=borrowed),
        None,
    )
    if roll_json:
        text, hidden = sealed_line(seat.name, record, grade), Hidden(Raw(roll_json), one_line(text))
    row = transaction.append(record, text, basis=seat.basis, hidden=hidden)

    transaction.changes[facts.seat_key(header.seat)] = replace(seat, seed=next_seed.hex(), basis=row.seq)
    transaction.changes[facts.request_key(header.seat, header.id)] = CompletedRequest(row.seq, digest)
    if inputs.rules > 1 and inputs.rules > (table := transaction.table()).rules.get(inputs.system, 1):
        transaction.changes[facts.TABLE] = replace(table, rules=table.rules | {inputs.system: inputs.rules})
    if rolled.result.detail and SYSTEMS[inputs.system].reads_macros:
        take_from_decks(transaction, rolled.result, row.seq)
    if call:
        transaction.changes[facts.call_key(call.call.seq)] = answered(call, record)
    if sheet and rolled.result.effects and not hidden:
        _apply_effects(transaction, header.seat, sheet, rolled)
    return row


def _apply_effects(transaction: Transaction, seat_id: str, old: FoundSheet, rolled: Roll) -> None:
    """Change a sheet by the public roll just appended. That needs no record, unless the new version must be sealed."""
    system = SYSTEMS[rolled.system]
    values = apply_effects(system, old.sheet.values, rolled.result.effects or {}, rolled.overrides or ())
    sheet = replace(old.sheet, values=values)
    if not old.private:
        transaction.changes[facts.sheet_key(old.name)] = SheetState(sheet, transaction.seq)
    elif sheet != old.sheet:
        changes = describe_changes(system, old.sheet, sheet, "")
        text = f"Roll #{transaction.seq} changed the sheet of {old.name}: {changes}."
        write_sheet(transaction, seat_id, old, old.name, sheet, text, private=True)
