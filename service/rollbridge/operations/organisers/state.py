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


async def _change(store: Store, name: str, kind: type[T], change: Callable[[T | None], T | None]) -> T | None:
    for _ in range(_ATTEMPTS):
        old = await store.setting(name)
        changed = change(None if old is None else msgspec.json.decode(old, type=kind))
        new = None if changed is None else msgspec.json.encode(changed).decode()
        if new == old or await store.swap_setting(name, old, new):
            return changed
    raise StoreUnavailable("Other requests kept changing an organiser first.")


async def read_organiser(store: Store, id_: str) -> OrganiserState | None:
    """Return the organiser with this id."""
    found = await store.setting(_setting(id_))
    return None if found is None else msgspec.json.decode(found, type=OrganiserState)


async def change_organiser(
    store: Store, id_: str, change: Callable[[OrganiserState | None], OrganiserState | None]
) -> OrganiserState | None:
    """Store what `change` makes of an organiser, and return that. None stands for none. It may be called again."""
    return await _change(store, _setting(id_), OrganiserState, change)


async def organiser_ids(store: Store) -> list[str]:
    """Return the listed ids, oldest first. An id is listed before its organiser is stored, and may outlast them."""
    return msgspec.json.decode(await store.setting(_LIST) or "[]", type=list[str])


async def change_ids(store: Store, change: Callable[[list[str]], list[str]]) -> None:
    """Store what `change` makes of the list of ids."""
    await _change(store, _LIST, list[str], lambda ids: change(ids or []) or None)
