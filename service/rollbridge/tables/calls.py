"""Decisions about called rolls: making a call, closing it, and checking an answer."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from rollbridge.ledger.calls import MAX_CALLED, call_text
from rollbridge.ledger.records import CallRecord, CloseRecord, Opponent, RollRecord, SealedTarget
from rollbridge.protocol.calls import CallList, CallRequest, OpenCall, OpponentRequest
from rollbridge.protocol.errors import RequestError
from rollbridge.systems import BadFormula, BadValue, Plan, ReadOptions, System, Target, Values
from rollbridge.systems.games import Game, read_with_stand_ins
from rollbridge.systems.macros import choose_system, deck_names

from . import facts
from .access import Caller, admit, admit_gm, admit_viewer
from .facts import CallState, CompletedRequest
from .macros.sources import TableSources
from .resends import earlier_request, request_digest
from .rows import HiddenContents, Row, Viewer, WriteResult
from .seats import present_seats
from .transaction import Transaction
from .validation import formula_refusal, system_named

LISTED_CALLS = 100

_TryFormula = Callable[[str], Plan | None]


def make_call(
    transaction: Transaction, caller: Caller, request: CallRequest, opposed: Row | None = None
) -> WriteResult:
    """Ask some seats for one roll each. `opposed` is the row that the request's target names, if it names one."""
    admit_gm(transaction, caller, "call for a roll")
    viewer, digest = admit_viewer(transaction, caller), request_digest("call", request)
    id_ = request.id or transaction.random_hex(16)
    key = facts.request_key(viewer.seat, id_)
    if request.id and (earlier := earlier_request(transaction, key, digest)):
        return WriteResult(viewer, earlier.seq, new=False)
    transaction.require_open(room=True)
    if not request.purpose.strip():
        raise RequestError("bad_request", 'Say in "purpose" what the roll is for, such as "Stealth".')
    system = system_named(request.system or choose_system(request.formula, transaction.table().system))
    try_formula = partial(_try_formula, transaction, viewer, system, blind=request.blind)
    formula, target = _formula_and_target(system, request, try_formula)
    if isinstance(request.target, OpponentRequest):
        target = _opponent(request.target, opposed, try_formula)
    names = _called_seats(transaction, request.seats, target.seat if isinstance(target, Opponent) else None)
    latest = transaction.listed(facts.CALLS)

    name_of = (names | {viewer.seat: transaction.seat_name(viewer.seat)}).__getitem__
    record = CallRecord(
        viewer.seat,
        id_,
        request.purpose,
        formula,
        system.name,
        list(names),
        target,
        None,
        request.under,
        request.blind,
        **transaction.envelope(),
    )
    contents = None
    if request.sealed:
        assert isinstance(target, int | str)
        contents = HiddenContents.of(
            SealedTarget(target, salt=transaction.random_hex(32)), call_text(record, name_of, target)
        )
        record = replace(record, target=None, sealed=contents.seal())
    row = transaction.append(record, call_text(record, name_of), contents=contents)
    transaction.changes |= call_changes(record, latest) | {key: CompletedRequest(row.seq, digest)}
    return WriteResult(viewer, row.seq, row)


def call_changes(record: CallRecord, latest: list[int]) -> dict[str, object]:
    """Return the facts that a call changes, given the seqs of the latest calls before it."""
    state = CallState(replace(record, hash="", sig=""), record.seq)
    return {facts.call_key(record.seq): state, facts.CALLS: [*latest, record.seq][-LISTED_CALLS:]}


def _try_formula(transaction: Transaction, gm: Viewer, system: System, formula: str, *, blind: bool) -> Plan | None:
    """Refuse a formula that no character could roll. Return None if it cannot be read without a character's values."""

    def read(values: Values) -> Plan:
        with TableSources(transaction, gm, formula) as sources:
            return system.read(formula, values, ReadOptions(sources=sources))

    try:
        plan = read_with_stand_ins(system, read)
    except BadFormula as error:
        raise formula_refusal(error) from None
    if plan and blind and plan.chooses:
        raise RequestError("bad_formula", 'Dice cannot be chosen for a blind roll. Use "keep highest".', position=0)
    if plan and blind and system.reads_macros and deck_names(plan):
        raise RequestError("bad_formula", "A blind roll cannot draw from a deck. Call for an open one.", position=0)
    return plan


def _formula_and_target(
    system: System, request: CallRequest, try_formula: _TryFormula
) -> tuple[str, Target | Opponent | None]:
    """Return the formula to ask for, and the target. In a game, a formula has its own target unless that is sealed."""
    formula, plan = request.formula, try_formula(request.formula)
    stated = plan.stated_target() if plan else None
    if request.under and isinstance(system, Game):
        raise RequestError("bad_request", f'In {system.title} a higher roll is better. Leave out "under".')
    if not isinstance(request.target, int | str):
        if request.sealed:
            raise RequestError(
                "bad_request", 'Only a number or a test can be sealed. Give one as "target", and not in the formula.'
            )
        return formula, stated
    try:
        target = system.read_target(request.target)
    except BadValue as error:
        raise RequestError("bad_request", str(error)) from None
    if stated is not None and (request.sealed or stated != target):
        raise RequestError("bad_request", f"The formula has a target of its own, {stated}. Take that out of it.")
    if plan and not plan.has_one_result:
        raise RequestError("bad_request", "This macro has no one total for a target. Call for that roll by itself.")
    if stated is None:
        with_target = system.with_target(formula, target)
        try_formula(with_target)
        formula = formula if request.sealed else with_target
    return formula, target


def _opponent(asked: OpponentRequest, opposed: Row | None, try_formula: _TryFormula) -> Opponent:
    if (asked.seat is None) == (asked.roll is None) or (asked.formula and not asked.seat):
        raise RequestError("bad_request", 'An opposed "target" has "roll", or else "seat" and perhaps its "formula".')
    if opposed and opposed.kind != "roll":
        raise RequestError("bad_request", f"Record #{opposed.seq} is not a roll, so nothing can be rolled against it.")
    if asked.formula:
        try_formula(asked.formula)
    return Opponent(asked.seat, asked.formula or None, asked.roll)


def _called_seats(transaction: Transaction, asked: list[str] | None, opponent: str | None) -> dict[str, str]:
    """Return the names of the seats to call, by their ids."""
    if asked is None:
        asked = [seat_id for seat_id, seat in present_seats(transaction).items() if seat.role == "player"]
    ids = list(dict.fromkeys([*asked, *filter(None, [opponent])]))
    if ids in ([], [opponent]) or len(ids) > MAX_CALLED:
        raise RequestError("bad_request", f'Name 1 to {MAX_CALLED} seats in "seats", and one besides any opponent.')
    transaction.need([facts.seat_key(seat_id) for seat_id in ids])
    names = {}
    for seat_id in ids:
        if not ((seat := transaction.seat(seat_id)) and seat.seed):
            raise RequestError(
                "bad_request", "A call takes the ids of players' or GMs' seats at this table, not names."
            )
        names[seat_id] = seat.name
    return names


def find_call(transaction: Transaction, seq: int) -> CallState:
    """Return the call at `seq`, or refuse the request if that record is none."""
    if call := transaction.call(seq):
        return call
    raise RequestError("not_found", "There is no call with that number. List the calls to find it.")


def check_answer(transaction: Transaction, seat_id: str, seq: int) -> CallState:
    """Return the call at `seq`, if this seat may answer it now."""
    call = find_call(transaction, seq)
    if seat_id not in call.call.seats:
        raise RequestError("forbidden", f"Call #{seq} is not for your seat. Roll without answering it.")
    if answer := call.answers.get(seat_id):
        raise RequestError("already_answered", f"You answered call #{seq} already, with roll #{answer}. That stands.")
    if call.closed:
        raise RequestError("call_closed", f"Call #{seq} was closed. Ask the GM if you should still roll.")
    return call


def answered(call: CallState, record: RollRecord) -> CallState:
    """Return a call's state after this answer."""
    return replace(call, seq=record.seq, answers=call.answers | {record.seat: record.seq})


def close_call(transaction: Transaction, caller: Caller, seq: int) -> WriteResult:
    """Stop a call from taking more answers. Any later request gets the first entry."""
    name, viewer = admit_gm(transaction, caller, "close a call"), admit_viewer(transaction, caller)
    call = find_call(transaction, seq)
    if call.closed:
        return WriteResult(viewer, call.closed, new=False)
    transaction.require_open()
    record = CloseRecord(viewer.seat, seq, **transaction.envelope())
    row = transaction.append(record, f"{name} closed call #{seq}, for {call.call.purpose}.")
    transaction.changes[facts.call_key(seq)] = replace(call, seq=row.seq, closed=row.seq)
    return WriteResult(viewer, row.seq, row)


def list_calls(transaction: Transaction, caller: Caller) -> CallList:
    """Return those of the latest calls that a seat can still answer."""
    transaction.reads.update((facts.CALLS, facts.SEATS))
    admit(transaction, caller)
    seqs = [] if transaction.table().end is not None else transaction.listed(facts.CALLS)
    transaction.need([facts.call_key(seq) for seq in seqs])
    present, calls = set(transaction.names(facts.SEATS)), []
    for call in (find_call(transaction, seq) for seq in seqs):
        waiting = [seat for seat in call.call.seats if seat in present and seat not in call.answers]
        if waiting and not call.closed:
            calls.append(OpenCall(call.call.seq, call.call.purpose, waiting))
    return CallList(calls)


def related_records(transaction: Transaction, caller: Caller, seq: int) -> tuple[list[int], dict[str, str]]:
    """Return the seqs of a call and of all that bears on it, in order, and the names of its seats."""
    transaction.reads.add(facts.call_key(seq))
    admit(transaction, caller)
    call = find_call(transaction, seq)
    target = call.call.target
    opposed = [target.roll] if isinstance(target, Opponent) and target.roll is not None else []
    seqs = [seq, *opposed, *call.answers.values()]
    transaction.need([*map(facts.follow_up_key, seqs), *map(facts.seat_key, call.call.seats)])
    later = [done.seq for one in seqs if (done := transaction.completed_request(facts.follow_up_key(one)))]
    names = {seat: transaction.seat_name(seat) for seat in call.call.seats}
    return sorted([*seqs, *later, *filter(None, [call.closed])]), names
