"""Gives a macro the sheets, saved macros and roll tables of the table that it is rolled at."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import SavedMacro
from rollbridge.systems import Sources, Values, Visibility
from rollbridge.systems.chat_commands import more_hidden
from rollbridge.systems.roll_tables import StoredRollTable
from rollbridge.tables import facts
from rollbridge.tables.rows import Viewer
from rollbridge.tables.sheets.lookup import FoundSheet, keys_of_name, private_sheets_named, public_sheet, sheet_meant
from rollbridge.tables.transaction import FactsNotLoaded, Transaction

from .saved_macros import macros_by_name

MAX_SHEETS = 32


class TableSources(Sources):
    """The sources for one reading of a text by one seat. `visibility` is that of the most hidden saved macro it used.

    `private` has the private sheets that it read, as in a roll's record. That may include its own `character`.

    Use it in a `with` block. A roll table that is not loaded yet is reported as missing, and the block then ends with
    `FactsNotLoaded`, even if the text was refused. So one read of the store fetches a whole level of nested tables.
    """

    def __init__(
        self, transaction: Transaction, viewer: Viewer, text: str, character: FoundSheet | None = None
    ) -> None:
        self._transaction, self._viewer, self._texts = transaction, viewer, [text]
        # The roll's own character comes before any other sheet of that name, since its record can name only one.
        self._own = {character.name.strip().casefold(): character} if character else {}
        self._sheets_read: dict[str, FoundSheet] = {}
        self._complete = True
        self.visibility: Visibility = "public"

    @cached_property
    def _sheet_names(self) -> dict[str, str]:
        return {name.strip().casefold(): name for name in self._transaction.names(facts.SHEETS)}

    @cached_property
    def _find_macro(self) -> Callable[[str], SavedMacro | None]:
        return macros_by_name(self._transaction, self._viewer.seat)

    @property
    def private(self) -> dict[str, int]:
        return {found.name: found.seq for found in (self._own | self._sheets_read).values() if found.private}

    def sheet(self, character: str) -> Values | None:
        folded = character.strip().casefold()
        if not (found := self._sheets_read.get(folded) or self.find_sheet(folded)):
            return None
        self._sheets_read[folded] = found
        if len(self._sheets_read) > MAX_SHEETS:
            raise RequestError("bad_formula", f"A macro may read {MAX_SHEETS} sheets. Split it in two.", position=0)
        return found.sheet.values

    def find_sheet(self, character: str) -> FoundSheet | None:
        """Return the sheet that a macro means by this name, which may be in any case."""
        if own := self._own.get(folded := character.strip().casefold()):
            return own
        transaction, name = self._transaction, self._sheet_names.get(folded)
        transaction.need(keys_of_name(self._viewer, name or folded))
        public = [found] if name and (found := public_sheet(transaction, name)) else []
        return sheet_meant(transaction, self._viewer, private_sheets_named(transaction, self._viewer, folded) + public)

    def saved_macro(self, name: str) -> str | None:
        if (macro := self._find_macro(name)) is None:
            return None
        self.visibility = more_hidden(self.visibility, macro.visibility)
        if macro.formula not in self._texts:
            self._texts.append(macro.formula)
        return macro.formula

    def roll_table(self, name: str) -> StoredRollTable | None:
        try:
            return self._transaction.roll_table(name)
        except FactsNotLoaded:
            self._complete = False
            return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._complete:
            return
        # A text is refused at the first table that it lacks, so the others that it seems to name are fetched too.
        text = "\n".join(self._texts).casefold()
        named = [one.name for one in self._transaction.roll_tables() if f"t[{one.name.casefold()}" in text]
        self._transaction.reads.update(
            key(name) for name in named[:100] for key in (facts.roll_table_key, facts.deck_key)
        )
        raise FactsNotLoaded
