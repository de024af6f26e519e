"""How organisers are stored. They belong to no table, so each is a setting, and one more setting lists their ids.

A change is made with `Store.swap_setting`, so that processes never undo one another's.
"""

from collections.abc import Callable
from typing import TypeVar

import msgspec
from msgspec import Struct

from rollbridge.store import Store, StoreUnavailable

T = TypeVar("T")

_LIST = "organisers"
_ATTEMPTS = 1_000


class OrganiserState(Struct, frozen=True):
    """An organiser. `key` and `wall` are hashes, and the wall's token is derived from the key and `wall_salt`.

    `tables` has the id of each table that they made. Its value is 0, or while the table is being made, the time when
    that began. A table that has been deleted may stay here until its place is needed.
    """

    id: str
    name: str
    limit: int
    key: str
    wall: str
    wall_salt: str
    tables: dict[str, int] = {}


def _setting(id_: str) -> str:
    return f"organiser:{id_}"


async def _change(
    store: Store, name: str, decode: Callable[[str | None], T], change: Callable[[T], T | None]
) -> T | None:
    for _ in range(_ATTEMPTS):
        before = decode(old := await store.setting(name))
        changed = change(before)
        new = None if changed is None else msgspec.json.encode(changed).decode()
        if changed == before or await store.swap_setting(name, old, new):
            return changed
    raise StoreUnavailable("Other requests kept changing an organiser first.")


def _decode_organiser(stored: str | None) -> OrganiserState | None:
    try:
        return None if stored is None else msgspec.json.decode(stored, type=OrganiserState)
    except msgspec.DecodeError:
        return None


def _decode_ids(stored: str | None) -> list[str]:
    return msgspec.json.decode(stored or "[]", type=list[str])


async def read_organiser(store: Store, id_: str) -> OrganiserState | None:
    """Return the organiser with this id. A damaged one counts as absent, so that a restore can replace them."""
    return _decode_organiser(await store.setting(_setting(id_)))


async def is_damaged(store: Store, id_: str) -> bool:
    """Whether something is stored for this organiser that cannot be read."""
    stored = await store.setting(_setting(id_))
    return stored is not None and _decode_organiser(stored) is None


async def change_organiser(
    store: Store, id_: str, change: Callable[[OrganiserState | None], OrganiserState | None]
) -> OrganiserState | None:
    """Store what `change` makes of an organiser, and return that. None stands for none. It may be called again."""
    return await _change(store, _setting(id_), _decode_organiser, change)


async def delete_organiser(store: Store, id_: str) -> None:
    """Delete an organiser, even a damaged one."""
    await _change(store, _setting(id_), lambda stored: stored, lambda _: None)


async def organiser_ids(store: Store) -> list[str]:
    """Return the listed ids, oldest first. An id is listed before its organiser is stored, and may outlast them."""
    return _decode_ids(await store.setting(_LIST))


async def change_ids(store: Store, change: Callable[[list[str]], list[str]]) -> None:
    """Store what `change` makes of the list of ids."""
    await _change(store, _LIST, _decode_ids, lambda ids: change(ids) or None)
