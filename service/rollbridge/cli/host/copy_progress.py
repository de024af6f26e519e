"""Copies many tables for `backup`, `restore` and `migrate`, shows the progress, and reports the outcome."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import fail, note, print_json, progress, say, warn
from rollbridge.ledger.text import one_line
from rollbridge.operations.backup.copy_organisers import CopiedOrganisers, copy_organisers, organisers_damage
from rollbridge.operations.backup.copy_tables import (
    CopyOutcome,
    check_table,
    compare_destination,
    copy_host_key,
    copy_table,
    each_table,
    heads,
    host_key_damage,
)
from rollbridge.operations.backup.integrity import Damaged
from rollbridge.store import Store, TableHead
from rollbridge.store.sqlite.backup_file import Backup

_NAMED = 20


async def require_tables(store: Store, tables: Sequence[str]) -> None:
    """End the command unless the store has all of these."""
    for table in tables:
        if await store.heads([table]) == [None]:
            fail(f'{store.where} has no table {table}. "rollbridge table list" shows a service\'s ids.')


async def _count_records(store: Store, only: Sequence[str]) -> int:
    records = 0
    async for _, head in heads(store, only):
        records += head.seq + 1
    return records


def _name_lines(names: Sequence[str], count: int) -> list[str]:
    """Return a line for each of the first few names, and one for the rest of the `count`."""
    more = count - _NAMED
    return [f"  {one_line(name)}" for name in names[:_NAMED]] + [f"  and {more:,} more"] * (more > 0)


@dataclass(kw_only=True)
class _Report:
    """Counts the tables by outcome. Only the first few tables with each outcome are named."""

    host_key_kept: bool = False
    #: What is wrong with the source's settings or its list of tables. The host key and organisers are then left out.
    loose_damage: str | None = None
    organisers: CopiedOrganisers = field(default_factory=CopiedOrganisers)
    counts: Counter[str] = field(default_factory=Counter)
    named: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def _add(self, kind: str, line: str) -> None:
        self.counts[kind] += 1
        if len(self.named[kind]) < _NAMED:
            self.named[kind].append(line)

    def lines(self, kind: str) -> list[str]:
        """Return the lines that name the tables of one kind, to print under a message."""
        return _name_lines(self.named[kind], self.counts[kind])

    def damage(self) -> list[str]:
        """Return the lines that describe all the damage found, to print under a message."""
        return (
            self.lines("damaged") + self.lines("organiser") + ([f"  {self.loose_damage}"] if self.loose_damage else [])
        )

    async def _check_organisers(self, source: Store, only: Sequence[str]) -> None:
        for clause in [] if only else await organisers_damage(source):
            self._add("organiser", clause)

    def print_counts(self, where: str) -> None:
        """Print the report as JSON, for the destination at `where`."""
        counts = {kind: self.counts[kind] for kind in ("copied", "present", "ahead", "different", "damaged", "moved")}
        print_json({"to": where, **counts, "host_key_kept": self.host_key_kept})


@dataclass
class BackupCheck(_Report):
    """Checks a backup for damage, before a restore writes anything."""

    backup: Backup
    only: Sequence[str]

    async def run(self) -> None:
        """Check the tables."""
        await require_tables(self.backup, self.only)
        await self._check_organisers(self.backup, self.only)
        with progress("Checking", await _count_records(self.backup, self.only)) as advance:

            async def check(table: str, _head: TableHead) -> None:
                try:
                    await check_table(self.backup, table, advance)
                except Damaged as error:
                    self._add("damaged", f"{table}: {error}")

            await each_table(self.backup, self.only, check)


@dataclass
class TableCopier(_Report):
    """Copies all the tables, or `only` some, from one store to another."""

    source: Store
    destination: Store
    only: Sequence[str]

    async def run(
        self, title: str, *, replace: bool = False, replace_host_key: bool = False, is_backup: bool = False
    ) -> None:
        """Copy the tables. If only some were chosen, the host key is left out unless `replace_host_key` is set."""
        await require_tables(self.source, self.only)
        for warning in await self.destination.warnings():
            warn(warning)
        if replace_host_key or not self.only:
            self.loose_damage = self.loose_damage or await host_key_damage(self.source)
            if not self.loose_damage:
                self.host_key_kept = not await copy_host_key(self.source, self.destination, replace=replace_host_key)
        with progress(title, await _count_records(self.source, self.only)) as advance:

            async def copy(table: str, head: TableHead) -> None:
                try:
                    outcome = await copy_table(
                        self.source, self.destination, table, head, replace=replace, advance=advance
                    )
                except Damaged as error:
                    self._add("damaged", f"{table}: {error}")
                else:
                    self._add(outcome.name.lower(), table)

            await each_table(self.source, self.only, copy)
        await self._check_organisers(self.source, self.only)
        if not self.loose_damage:
            self.organisers = await copy_organisers(
                self.source, self.destination, self.only, overwrite=replace, is_backup=is_backup
            )

    async def check_source_unchanged(self) -> None:
        """Count the tables that have records at the source which the destination lacks."""

        async def compare(table: str, head: TableHead) -> None:
            if await compare_destination(self.destination, table, head) not in (CopyOutcome.PRESENT, CopyOutcome.AHEAD):
                self._add("moved", table)

        if not (self.counts["different"] or self.counts["damaged"]):
            await each_table(self.source, self.only, compare)

    def finish(self, *, as_json: bool) -> None:
        """Say what was done. Ends the command with status 1 unless the destination has every record."""
        counts, where = self.counts, self.destination.where
        if as_json:
            self.print_counts(where)
        else:
            say(f"Copied {counted(counts['copied'], 'table')} to {where}.")
            if counts["present"]:
                note(f"It had {counted(counts['present'], 'table')} already, just the same.")
        if not counts:
            warn(f"{self.source.where} holds no tables.")
        if counts["ahead"]:
            warn(
                f"{where} keeps {counted(counts['ahead'], 'table')} with later records. "
                "To go back, and lose those records, add --replace.",
                *self.lines("ahead"),
            )
        if added := self.organisers.added:
            warn(
                f"{where} now takes the keys of {counted(len(added), 'organiser')}. "
                "If you had removed any of them, or replaced a key, do so again.",
                *_name_lines(added, len(added)),
            )
        if kept := self.organisers.kept:
            warn(
                f"{where} keeps its own key, wall, name or limit for {counted(len(kept), 'organiser')}. "
                "To overwrite, add --replace.",
                *_name_lines(kept, len(kept)),
            )
        if self.host_key_kept:
            warn(f"{where} keeps its own host key. To take the other, run this again with --replace-host-key.")
        if lines := self._failure_lines():
            fail(lines[0], *lines[1:])

    def _failure_lines(self) -> list[str]:
        source, destination = self.source.where, self.destination.where
        damaged, different, moved = (counted(self.counts[kind], "table") for kind in ("damaged", "different", "moved"))
        messages = {
            "damaged": f"Left out {damaged} that cannot be read whole from {source}. "
            "Restore each from an earlier backup, with --table.",
            "organiser": f"Left out what cannot be read of the organisers in {source}. "
            "Restore an earlier backup, or remove each of them.",
            "different": f"{destination} keeps its own, different version of {different}. "
            "To overwrite, add --replace, and --table to choose which.",
            "moved": f"A service went on writing to {moved} in {source}. "
            "Stop it, and run this again with --replace before anyone plays at the destination.",
        }
        lines = [line for kind in messages if self.counts[kind] for line in (messages[kind], *self.lines(kind))]
        if self.loose_damage:
            lines.append(
                f"{source} is damaged: {self.loose_damage}. The host key was left out, and so were the organisers. "
                'A table may be missing. "rollbridge host-key --reset" makes a new key.'
            )
        return lines
