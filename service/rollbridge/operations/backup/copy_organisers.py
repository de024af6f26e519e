"""Copies organisers from one store to another, with the lists of their tables."""

from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec.structs import replace

from rollbridge.operations.organisers.state import (
    OrganiserState,
    change_ids,
    change_organiser,
    organiser_ids,
    read_organiser,
)
from rollbridge.store import Store


async def organisers_damage(store: Store) -> str | None:
    """Return a clause that describes the damage, if any organiser cannot be read."""
    try:
        for id_ in await organiser_ids(store):
            await read_organiser(store, id_)
    except (msgspec.DecodeError, TypeError):
        return "an organiser cannot be read"
    return None


async def copy_organisers(source: Store, destination: Store, only: Sequence[str], *, overwrite: bool) -> None:
    """Give the destination each organiser that it lacks, and give every organiser there the tables that are theirs.

    One that is there keeps their key, name and limit, unless `overwrite` is set. If `only` some tables were copied, no
    organiser is added or overwritten, so that restoring one table cannot bring back a key that was stopped.
    """

    def merged(ours: OrganiserState, theirs: OrganiserState | None) -> OrganiserState | None:
        base = theirs if only or (theirs and not overwrite) else ours
        tables = {table: 0 for table in ours.tables if not only or table in only}
        return base and replace(base, tables=(theirs.tables if theirs else {}) | tables)

    ids = await organiser_ids(source)
    if not only:
        await change_ids(destination, lambda listed: list(dict.fromkeys([*listed, *ids])))
    for id_ in ids:
        if organiser := await read_organiser(source, id_):
            await change_organiser(destination, id_, partial(merged, organiser))
