"""Decisions about invites. An invite is no record, but the seat that it makes is one.

An invite's token has the form of a seat's, with the invite's id in place of a seat's. No seat has that id, so every
other decision refuses the token.
"""

import hmac
import re
import unicodedata

from msgspec.structs import replace

from rollbridge.protocol.errors import InviteEnd, RequestError
from rollbridge.protocol.invites import InviteInfo, InviteList, NewInvite
from rollbridge.protocol.links import SEAT_ID_DIGITS
from rollbridge.protocol.requests import NewSeat

from . import facts
from .access import Caller, admit_gm, hash_secret, unauthorized
from .facts import InviteState
from .grants import MIN_SECRET_ID, Issued, RequestId, TokenRequest
from .resends import request_digest
from .seats import add_seat, append_seat, check_room_for_seat, present_seats
from .transaction import Transaction
from .validation import check_name

MAX_INVITES = 100

_DAY = 24 * 3_600_000
_LONGEST = 366 * _DAY
# These are Unicode's default ignorable code points, its annotation marks, and the blank Braille pattern.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_ENDED: dict[InviteEnd, str] = {
    "expired": "This invite has expired. Ask the GM for a new one.",
    "used_up": "This invite has admitted all the people that it was for. Ask the GM for a new one.",
}


def _end_of(info: InviteInfo, now: int) -> InviteEnd | None:
    return "used_up" if info.used == info.uses else "expired" if now >= info.expires else None


def _usable(transaction: Transaction, now: int) -> list[InviteState]:
    """Return the invites that can still admit someone. Those of a GM who has been removed cannot."""
    transaction.need([facts.INVITES, facts.SEATS])
    seats = set(transaction.names(facts.SEATS))
    return [one for one in transaction.invites() if one.info.by in seats and not _end_of(one.info, now)]


def make_invite(
    transaction: Transaction, caller: Caller, request: NewInvite, request_id: RequestId | None = None
) -> tuple[InviteInfo, str, bool]:
    """Return an invite, its token, and whether it is new. A resend gets the one that it made, while that is kept."""
    admit_gm(transaction, caller, "invite people")
    assert caller.seat
    transaction.require_open()
    now, digest = transaction.now, request_digest(request)
    usable, kept = _usable(transaction, now), transaction.invites()
    for one in kept if request_id else ():
        if request_id and one.token == hash_secret(token := request_id.token(one.info.invite, one.salt)):
            if one.digest != digest:
                raise RequestError("id_reused", "That id was used for another invite. Give this one a new id.")
            return one.info, token, False
    expires = now + _DAY if request.expires is None else request.expires
    if not now < expires <= now + _LONGEST:
        raise RequestError("bad_request", f'"expires" is in Unix milliseconds, and must be within a year after {now}.')
    if len(usable) >= MAX_INVITES:
        raise RequestError("table_full", f"This table has its {MAX_INVITES} invites. Withdraw one first.")

    # The first digit is one that no new seat's id has.
    id_, salt = "e" + transaction.random_hex(SEAT_ID_DIGITS // 2)[1:], transaction.random_hex(16)
    token = request_id.token(id_, salt) if request_id else id_ + transaction.random_hex(24)
    invite = InviteState(
        InviteInfo(id_, request.role, caller.seat, expires, 0, request.uses), hash_secret(token), salt, digest
    )
    # Ended ones are kept while there is room, so that a latecomer is told why.
    transaction.changes[facts.INVITES] = [*(kept if len(kept) < MAX_INVITES else usable), invite]
    return invite.info, token, True


def list_invites(transaction: Transaction, caller: Caller, now: int) -> InviteList:
    """Return the invites that can still admit someone."""
    admit_gm(transaction, caller, "list the invites")
    return InviteList([one.info for one in _usable(transaction, now) if transaction.table().end is None])


def withdraw_invite(transaction: Transaction, caller: Caller, invite: str) -> None:
    """Stop an invite at once. Those who have joined with it keep their seats."""
    admit_gm(transaction, caller, "withdraw an invite")
    kept = transaction.invites()
    if len(others := [one for one in kept if one.info.invite != invite]) == len(kept):
        raise RequestError("not_found", "This table has no invite with that id. List the invites to see their ids.")
    transaction.changes[facts.INVITES] = others or None


def take_seat(
    transaction: Transaction, caller: Caller, request: NewSeat, request_id: RequestId | None = None
) -> Issued:
    """Add a seat, for a GM or for whoever holds an invite."""
    assert caller.seat
    transaction.need([facts.seat_key(caller.seat), facts.INVITES, facts.SEATS, facts.TABLE])
    if transaction.seat(caller.seat):
        return add_seat(transaction, caller, request, request_id)
    # A resend proves itself by deriving the seat's token, so it works even once the invite has ended.
    token_request = TokenRequest(transaction, caller, request_id, "join", request.name, request.role or "")
    if earlier := token_request.already_issued():
        return earlier
    invite = _admit_invite(transaction, caller)
    token_request.check_unused()
    if request.role not in (None, role := invite.info.role):
        raise RequestError("forbidden", f'This invite seats a {role}. Leave out "role", or ask the GM for a seat.')
    if request_id and len(request_id.id) < MIN_SECRET_ID:
        raise RequestError(
            "bad_request",
            f'Whoever has this invite and your "id" can get your link. Send at least {MIN_SECRET_ID} random '
            "characters, such as a new UUID, and keep them secret.",
        )
    check_room_for_seat(transaction)
    name = check_name(request.name).strip()
    if not (wanted := _name_key(name)):
        raise RequestError("bad_request", "A name needs at least one character that can be seen.")
    if any(_name_key(seat.name) == wanted for seat in present_seats(transaction).values()):
        raise RequestError(
            "name_taken",
            "Someone at this table has that name. Choose another; or if it is your seat, ask the GM for its link.",
        )
    used = replace(invite, info=replace(invite.info, used=invite.info.used + 1))
    transaction.changes[facts.INVITES] = [used if one is invite else one for one in transaction.invites()]
    return append_seat(transaction, name, role, token_request, "joined with an invite, as")


def _admit_invite(transaction: Transaction, caller: Caller) -> InviteState:
    invite = next((one for one in transaction.invites() if hmac.compare_digest(one.token, caller.token)), None)
    if not (invite and invite.info.by in transaction.names(facts.SEATS)):
        raise unauthorized()
    if end := _end_of(invite.info, transaction.now):
        raise RequestError("unauthorized", _ENDED[end], reason=end)
    return invite


def _name_key(name: str) -> str:
    """Return a name without the differences that a reader would miss: case, spacing and invisible characters."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold().split())
