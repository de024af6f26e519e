"""Adds and removes organisers, checks their keys, and keeps each within their limit of tables."""

import hmac
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager

from msgspec.structs import replace

from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.organisers import NewOrganiser, OrganiserEdit, OrganiserList
from rollbridge.protocol.replies import OrganiserInfo
from rollbridge.store import Store
from rollbridge.tables.access import hash_secret
from rollbridge.tables.validation import check_name

from .state import OrganiserState, change_ids, change_organiser, delete_organiser, organiser_ids, read_organiser

MAX_ORGANISERS = 1_000

_ID_DIGITS = 16
_CREATION_MS = 60_000  # A table that is not there after this long was not made.
_HEADS_AT_ONCE = 200

_is_id = re.compile(f"[0-9a-f]{{{_ID_DIGITS}}}").fullmatch


def _no_such_organiser() -> RequestError:
    return RequestError("not_found", "There is no organiser with that id. List the organisers to find it.")


def wall_token(organiser: OrganiserState, key: str) -> str:
    """Derive the wall's token, so that the organiser can see it again although only its hash is stored."""
    return organiser.id + hmac.digest(key.encode(), f"wall:{organiser.wall_salt}".encode(), "sha256")[:20].hex()


def _with_new_wall(organiser: OrganiserState, key: str) -> OrganiserState:
    organiser = replace(organiser, key=hash_secret(key), wall_salt=secrets.token_hex(16))
    return replace(organiser, wall=hash_secret(wall_token(organiser, key)))


def _new_key(id_: str) -> str:
    """Return a key of the same form as a host key: the organiser's id, and 128 random bits."""
    return id_ + secrets.token_hex(16)


async def _holder(store: Store, secret: str, hash_of: Callable[[OrganiserState], str]) -> OrganiserState | None:
    organiser = await read_organiser(store, secret[:_ID_DIGITS]) if _is_id(secret[:_ID_DIGITS]) else None
    return organiser if organiser and hmac.compare_digest(hash_of(organiser), hash_secret(secret)) else None


async def organiser_of_key(store: Store, key: str) -> OrganiserState | None:
    """Return the organiser who has this key. It is read each time, so that a removal holds everywhere at once."""
    return await _holder(store, key, lambda organiser: organiser.key) if len(key) == _ID_DIGITS + 32 else None


async def organiser_of_wall(store: Store, token: str) -> OrganiserState | None:
    """Return the organiser whose wall has this token."""
    return await _holder(store, token, lambda organiser: organiser.wall)


async def _change(store: Store, id_: str, change: Callable[[OrganiserState], OrganiserState]) -> OrganiserState:
    changed = await change_organiser(store, id_, lambda old: old and change(old)) if _is_id(id_) else None
    if not changed:
        raise _no_such_organiser()
    return changed


async def present_tables(store: Store, organiser: OrganiserState) -> dict[str, int]:
    """Return the seq of the last record of each of an organiser's tables that exists, in the order of their ids."""
    ids, found = sorted(organiser.tables), dict[str, int]()
    for start in range(0, len(ids), _HEADS_AT_ONCE):
        some = ids[start : start + _HEADS_AT_ONCE]
        found |= {table: head.seq for table, head in zip(some, await store.heads(some), strict=True) if head}
    return found


async def describe(store: Store, organiser: OrganiserState) -> OrganiserInfo:
    """Return what the host and the organiser are told of an organiser."""
    return OrganiserInfo(organiser.id, organiser.name, organiser.limit, list(await present_tables(store, organiser)))


async def add_organiser(store: Store, request: NewOrganiser) -> tuple[OrganiserState, str]:
    """Return a new organiser, and their key."""
    id_ = secrets.token_hex(_ID_DIGITS // 2)
    key = _new_key(id_)
    organiser = _with_new_wall(OrganiserState(id_, check_name(request.name), request.limit, "", "", ""), key)

    def with_new_id(ids: list[str]) -> list[str]:
        if len(ids) >= MAX_ORGANISERS:
            raise RequestError("table_limit", f"The service has its {MAX_ORGANISERS:,} organisers. Remove one first.")
        return [*ids, id_]

    await change_ids(store, with_new_id)
    await change_organiser(store, id_, lambda _: organiser)
    return organiser, key


async def list_organisers(store: Store) -> OrganiserList:
    """Return every organiser."""
    found = [await read_organiser(store, id_) for id_ in await organiser_ids(store)]
    return OrganiserList([await describe(store, organiser) for organiser in found if organiser])


async def edit_organiser(store: Store, id_: str, edit: OrganiserEdit) -> OrganiserState:
    """Change an organiser's name or limit."""
    name = edit.name and check_name(edit.name)
    return await _change(
        store,
        id_,
        lambda old: replace(old, name=name or old.name, limit=old.limit if edit.limit is None else edit.limit),
    )


async def replace_key(store: Store, id_: str) -> tuple[OrganiserState, str]:
    """Give an organiser a new key. Their wall gets a new token too, since the old key could derive the old one."""
    key = _new_key(id_)
    return await _change(store, id_, lambda old: _with_new_wall(old, key)), key


async def replace_wall(store: Store, organiser: OrganiserState, key: str) -> OrganiserState:
    """Give an organiser's wall a new token, unless their key has been replaced since it was checked."""

    def renewed(now: OrganiserState) -> OrganiserState:
        if now.key != organiser.key:
            raise RequestError("unauthorized", "This key has just been replaced. Ask the host for the new one.")
        return _with_new_wall(now, key)

    return await _change(store, organiser.id, renewed)


async def remove_organiser(store: Store, id_: str) -> None:
    """Stop an organiser's key and wall at once. Their tables go on, and are now only the host's."""
    if id_ not in await organiser_ids(store):
        raise _no_such_organiser()
    await delete_organiser(store, id_)
    await change_ids(store, lambda ids: [other for other in ids if other != id_])


@asynccontextmanager
async def place_for_table(store: Store, organiser: OrganiserState, table: str) -> AsyncIterator[None]:
    """Hold one of an organiser's places while the block makes this table. Refuse if they have no place left."""
    now = time.time_ns() // 1_000_000

    async def take_place(gone: Container[str]) -> OrganiserState:
        def with_place(old: OrganiserState) -> OrganiserState:
            tables = {one: began for one, began in old.tables.items() if one not in gone}
            return replace(old, tables={table: now} | tables if len(tables) < old.limit else tables)

        if not (changed := await change_organiser(store, organiser.id, lambda old: old and with_place(old))):
            raise RequestError("unauthorized", "The host has just removed this organiser. Ask the host for a new key.")
        return changed

    if table not in (held := await take_place(())).tables:
        present = await present_tables(store, held)
        gone = {one for one, began in held.tables.items() if one not in present and now - began > _CREATION_MS}
        if table not in (held := await take_place(gone)).tables:
            limit = f"{held.limit:,} table{'s' * (held.limit != 1)}"
            raise RequestError("table_limit", f"You may have {limit}. Delete one, or ask the host to allow more.")
    yield
    await change_organiser(store, organiser.id, lambda old: old and replace(old, tables=old.tables | {table: 0}))
