"""Decisions that create, reseed and end a table, and that manage its seats."""

import os

from msgspec.structs import asdict, replace

from rollbridge.dice import commit_of, new_seed
from rollbridge.ledger.records import EndRecord, RelinkRecord, ReseedRecord, Role, SeatRecord, TableRecord, UnseatRecord
from rollbridge.ledger.signing import TableKey
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import Head, SeatInfo, TableInfo, TableSummary, You
from rollbridge.protocol.requests import NewSeat, NewTable
from rollbridge.systems import System

from . import facts
from .access import Caller, admit, admit_gm, hash_secret, new_seat_id
from .facts import RevokedToken, SeatState, TableState
from .grants import MIN_SECRET_ID, Issued, RequestId, TokenRequest
from .transaction import Transaction
from .validation import check_name, system_named
from .witnesses import drop_locks

_ROLES: dict[Role, str] = {"gm": "a GM", "player": "a player", "spectator": "a spectator"}


def new_table_key() -> tuple[str, bytes]:
    """Return a new table's id and the secret of its signing key."""
    secret = os.urandom(32)
    return TableKey(secret).table, secret


def check_new_table(request: NewTable) -> tuple[System, str, str]:
    """Check a request for a table, and return its system, its name and its GM's name."""
    if (system := system_named(request.system)).reads_macros:
        raise RequestError(
            "bad_request", 'Macros run at any table. For its system, name "roll20", "foundry" or a game.'
        )
    return system, check_name(request.name), check_name(request.gm)


def create_table(
    transaction: Transaction, secret: bytes | None, request: NewTable, request_id: RequestId | None = None
) -> Issued:
    """Start a table's log, and add its first GM. `secret` is None if this request's id has created a table before."""
    system, name, gm = check_new_table(request)
    token_request = TokenRequest(
        transaction, Caller(transaction.state.table), request_id, "table", name, system.name, gm
    )
    if earlier := token_request.already_issued():
        return earlier
    token_request.check_unused()
    if secret is None or transaction.seq >= 0:
        raise RequestError(
            "id_reused", "That id created a table that has since been deleted or replaced. Use a new id."
        )
    transaction.changes |= {facts.TABLE: TableState(name, system.name, secret.hex()), facts.SEATS: []}
    record = TableRecord(name, system.name, transaction.key().public.hex(), **transaction.envelope())
    transaction.append(record, f'The table "{name}" was opened, for {system.title}.')
    return append_seat(transaction, gm, "gm", token_request)


def add_seat(transaction: Transaction, caller: Caller, request: NewSeat, request_id: RequestId | None = None) -> Issued:
    """Add a seat, or find the seat that this request added before."""
    admit_gm(transaction, caller, "add a seat")
    role = request.role or "player"
    token_request = TokenRequest(transaction, caller, request_id, "seat", request.name, role)
    if earlier := token_request.already_issued():
        return earlier
    token_request.check_unused()
    check_room_for_seat(transaction)
    return append_seat(transaction, check_name(request.name), role, token_request)


def check_room_for_seat(transaction: Transaction) -> None:
    """Refuse one more seat if the table has ended or is full."""
    transaction.require_open(room=True)
    if len(transaction.names(facts.SEATS)) >= transaction.limits.seats:
        raise RequestError("table_full", f"This table has its {transaction.limits.seats:,} seats. Remove one first.")


def append_seat(
    transaction: Transaction, name: str, role: Role, token_request: TokenRequest, how: str = "was seated as"
) -> Issued:
    """Add a seat that has passed every check, and issue its token. `how` is for its line of chat."""
    seat_id = new_seat_id(role, transaction.names(facts.SEATS))
    seed = None if role == "spectator" else new_seed()
    record = SeatRecord(seat_id, name, role, commit_of(seed) if seed else None, **transaction.envelope())
    seq = transaction.append(record, f"{name} {how} {_ROLES[role]}.").seq
    issued = token_request.issue(seat_id)
    transaction.changes[facts.SEATS] = [*transaction.names(facts.SEATS), seat_id]
    transaction.changes[facts.seat_key(seat_id)] = SeatState(
        name, role, hash_secret(issued.token), seq, seq, seed.hex() if seed else None
    )
    return issued


def present_seat(transaction: Transaction, seat_id: str) -> SeatState:
    """Return the seat with this id, or refuse the request if there is none or it was removed."""
    seat = transaction.seat(seat_id)
    if not (seat and seat.token):
        raise RequestError("not_found", "No seat at this table has that id. Read the table to see its seats' ids.")
    return seat


def present_seats(transaction: Transaction) -> dict[str, SeatState]:
    """Return the seats that are at the table, by their ids, oldest first."""
    ids = transaction.names(facts.SEATS)
    transaction.need([facts.seat_key(seat_id) for seat_id in ids])
    return {seat_id: present_seat(transaction, seat_id) for seat_id in ids}


def relink(transaction: Transaction, caller: Caller, seat_id: str, request_id: RequestId | None = None) -> Issued:
    """Replace a seat's token. This works at an ended table too, because its log may still be wanted.

    A seat that replaced its own token can only resend with the old one, which `admit` refuses. Such a resend is
    accepted if it derives the current token, which takes both the old token and the secret id.
    """
    own = caller.seat == seat_id
    token_request = TokenRequest(transaction, caller, request_id, "relink", seat_id)
    if own and (earlier := token_request.already_issued()):
        return earlier
    by = admit(transaction, caller)[1].name if own else admit_gm(transaction, caller, "replace another's link")
    if earlier := token_request.already_issued():
        return earlier
    token_request.check_unused()
    if own and request_id and len(request_id.id) < MIN_SECRET_ID:
        raise RequestError(
            "bad_request",
            f'Whoever has your old link and this "id" can get the new link. Send at least {MIN_SECRET_ID} random '
            "characters, such as a new UUID, and keep them secret.",
        )
    seat = present_seat(transaction, seat_id)
    if own and seat.role != "gm" and transaction.size >= transaction.limits.log_bytes:
        raise RequestError(
            "forbidden", "This table's log is full, so only a GM or the host may replace a link. Ask one."
        )
    drop_locks(transaction, lambda waiting: waiting.seat == seat_id)
    record = RelinkRecord(seat_id, caller.seat, **transaction.envelope())
    seq = transaction.append(record, f"{by} issued a new link for {seat.name}.").seq
    transaction.changes[facts.revoked_key(seat.token)] = RevokedToken(seq, seat_id, "relinked")
    issued = token_request.issue(seat_id)
    transaction.changes[facts.seat_key(seat_id)] = replace(seat, token=hash_secret(issued.token))
    return issued


def remove_seat(transaction: Transaction, caller: Caller, seat_id: str) -> None:
    """Remove a seat. Its name is kept, because its old rolls still show it."""
    by = admit_gm(transaction, caller, "remove a seat")
    transaction.require_open()
    seat = present_seat(transaction, seat_id)
    others = [other for other in transaction.names(facts.SEATS) if other != seat_id]
    if seat.role == "gm" and sum(other.role == "gm" for other in present_seats(transaction).values()) == 1:
        raise RequestError("last_gm", "A table needs a GM. Add another before you remove this one.")
    drop_locks(transaction, lambda waiting: waiting.seat == seat_id)
    record = UnseatRecord(seat_id, caller.seat, **transaction.envelope())
    seq = transaction.append(record, f"{by} removed {seat.name} from the table.").seq
    transaction.changes[facts.revoked_key(seat.token)] = RevokedToken(seq, seat_id, "removed")
    transaction.changes |= {facts.SEATS: others, facts.seat_key(seat_id): replace(seat, token="", seed=None)}
    transaction.changes[facts.macros_key(seat_id)] = None


def end_table(transaction: Transaction, caller: Caller) -> tuple[int, bool]:
    """Make the table read-only. Return the seq of the end record, and whether that record is new."""
    by = admit_gm(transaction, caller, "end the table")
    table = transaction.table()
    if table.end is not None:
        return table.end, False
    record = EndRecord(caller.seat, **transaction.envelope())
    row = transaction.append(record, f"{by} ended the table. It is read-only from here.")
    transaction.changes[facts.TABLE] = replace(table, end=row.seq)
    return row.seq, True


def reseed(transaction: Transaction) -> None:
    """Replace every pending seed without revealing it. An ended table will use none of them, so it is left as it is."""
    transaction.need([facts.TABLE, facts.SEATS])
    table = transaction.table()
    if table.end is not None:
        return
    seats = present_seats(transaction)
    seeds = {seat_id: new_seed() for seat_id, seat in seats.items() if seat.seed}
    commits = {seat_id: commit_of(seed) for seat_id, seed in seeds.items()}
    record = ReseedRecord(commits, **transaction.envelope())
    row = transaction.append(record, "Every seat got a fresh seed, as after a restart or a restore.")
    transaction.changes[facts.TABLE] = replace(table, era=row.hash)
    for seat_id, seed in seeds.items():
        transaction.changes[facts.seat_key(seat_id)] = replace(seats[seat_id], seed=seed.hex(), basis=row.seq)


def describe_seat(seat_id: str, seat: SeatState) -> You:
    """Return what a seat is told about itself."""
    return You(seat_id, seat.role, seat.seed and commit_of(bytes.fromhex(seat.seed)))


def summary(transaction: Transaction) -> TableSummary:
    """Return a summary of the table and its present seats."""
    transaction.need([facts.TABLE, facts.SEATS])
    table = transaction.table()
    return TableSummary(
        table=transaction.state.table,
        name=table.name,
        system=table.system,
        key=transaction.key().public.hex(),
        head=Head(transaction.seq, transaction.hash),
        seats=[SeatInfo(seat_id, seat.name, seat.role) for seat_id, seat in present_seats(transaction).items()],
        ended=table.end is not None,
    )


def describe_table(transaction: Transaction, caller: Caller) -> TableInfo:
    """Return the table as the caller sees it."""
    me = describe_seat(*admit(transaction, caller))
    return TableInfo(you=me, **asdict(summary(transaction)))
