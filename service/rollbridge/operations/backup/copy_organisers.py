"""Copies organisers from one store to another, with the lists of their tables.

A backup of only some tables has their organisers without keys. Such an organiser is never added to a store, and only
gives the tables back to one who is there. So restoring one table cannot bring back a key that was stopped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec
from msgspec.structs import replace

from rollbridge.operations.organisers.state import (
    OrganiserState,
    change_ids,
    change_organiser,
    is_damaged,
    organiser_ids,
    read_organiser,
)
from rollbridge.store import Store


@dataclass
class CopiedOrganisers:
    """The names of the organisers whose keys a copy `added` to the destination, or who `kept` other terms there."""

    added: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


async def _listed(store: Store) -> list[str] | None:
    try:
        return await organiser_ids(store)
    except (msgspec.DecodeError, TypeError):
        return None


async def organisers_damage(store: Store) -> list[str]:
    """Return a clause for each organiser that cannot be read."""
    if (ids := await _listed(store)) is None:
        return ["the list of organisers cannot be read"]
    return [f"organiser {id_} cannot be read" for id_ in ids if await is_damaged(store, id_)]


async def _sound_organisers(store: Store, only: Sequence[str]) -> list[OrganiserState]:
    """Return the organisers that can be read. If `only` some tables are wanted, return their owners without keys."""
    found = [one for id_ in await _listed(store) or () if (one := await read_organiser(store, id_))]
    if not only:
        return found
    return [
        replace(one, key="", wall="", wall_salt="", tables=tables)
        for one in found
        if (tables := {table: 0 for table in only if table in one.tables})
    ]


def _merged(ours: OrganiserState, theirs: OrganiserState | None, *, take_ours: bool) -> OrganiserState | None:
    base = ours if take_ours else theirs
    return base and replace(base, tables=(theirs.tables if theirs else {}) | dict.fromkeys(ours.tables, 0))


async def copy_organisers(
    source: Store, destination: Store, only: Sequence[str], *, overwrite: bool, is_backup: bool
) -> CopiedOrganisers:
    """Give the destination each organiser that it lacks, and give every organiser there the tables that are theirs.

    One that is there keeps their key, name and limit, unless `overwrite` is set.
    """
    copied, organisers = CopiedOrganisers(), await _sound_organisers(source, only)
    if ids := [one.id for one in organisers if one.key or is_backup]:
        await change_ids(destination, lambda listed: list(dict.fromkeys([*listed, *ids])))
    for ours in organisers:
        theirs = await read_organiser(destination, ours.id)
        take_ours = is_backup or bool(ours.key and (overwrite or not theirs))
        await change_organiser(destination, ours.id, partial(_merged, ours, take_ours=take_ours))
        if take_ours and not is_backup and not (theirs and theirs.key == ours.key):
            copied.added.append(ours.name)
        elif not take_ours and ours.key and theirs and replace(theirs, tables=ours.tables) != ours:
            copied.kept.append(theirs.name)
    return copied
