"""What a table adds to a typed text: its system, a character's sheet, saved macros, other sheets and roll tables."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from rollbridge.cli.input.formula import FormulaInput
from rollbridge.cli.input.reading import ReadingContext
from rollbridge.client import Refused, RollTable, RollTableRow, SavedMacro, Seat, SheetInfo
from rollbridge.client.macros.typed_text import names_saved_macro
from rollbridge.systems import Sources, Values
from rollbridge.systems.roll_tables import StoredRollTable
from rollbridge.systems.values import did_you_mean

from .connect import open_seat
from .errors import run
from .lookup import find_sheet, roll_table_of
from .output.terminal import fail

T = TypeVar("T")

_ANY_ROLL_TABLE = RollTable("1d1", [RollTableRow(1, 1, "1")])


class FetchedSources(Sources):
    """Fetches each thing when a macro first names it. No connection stays open, so the user can be asked meanwhile.

    A roll needs no rows here, since the service draws them and refuses what cannot be drawn. So unless `with_rows` is
    set, every name passes for a roll table.
    """

    def __init__(self, link: str, *, with_rows: bool) -> None:
        self._link = link
        self._with_rows = with_rows
        self._roll_tables: dict[str, StoredRollTable | None] = {}

    def _fetch(self, call: Callable[[Seat], Awaitable[T]]) -> T | None:
        """Return None for what does not exist, which at a service of an older release is every macro and roll table."""

        async def fetch() -> T | None:
            async with open_seat(self._link, catch_up=False) as seat:
                try:
                    return await call(seat)
                except Refused as refusal:
                    if refusal.code != "not_found":
                        raise
                    return None

        return run(fetch())

    @cached_property
    def macros(self) -> list[SavedMacro]:
        return self._fetch(Seat.macros) or []

    @cached_property
    def _sheets(self) -> dict[str, Values]:
        sheets = self._fetch(Seat.sheets) or ()
        return {sheet.name.strip().casefold(): sheet.values for sheet in sheets if not sheet.shadowed}

    def macro_named_by(self, text: str) -> SavedMacro | None:
        """Return the saved macro, if the text is just its `#name`."""
        macros = self.macros if text.lstrip().startswith("#") else ()
        return next((macro for macro in macros if names_saved_macro(text, macro.name)), None)

    def sheet(self, character: str) -> Values | None:
        return self._sheets.get(character.strip().casefold())

    def saved_macro(self, name: str) -> str | None:
        return macro.formula if (macro := self.macro_named_by(f"#{name}")) else None

    def roll_table(self, name: str) -> StoredRollTable | None:
        if not self._with_rows:
            return StoredRollTable(name, 0, _ANY_ROLL_TABLE)
        if (key := name.casefold()) not in self._roll_tables:
            info = self._fetch(lambda seat: seat.roll_table(name))
            self._roll_tables[key] = (
                StoredRollTable(info.name, info.seq, roll_table_of(info), info.drawn) if info else None
            )
        return self._roll_tables[key]


def context_at_table(
    link: str, typed: FormulaInput, character: str | None, *, with_rows: bool
) -> tuple[FormulaInput, ReadingContext, SavedMacro | None]:
    """Return the text to read and its context. Just `#name` becomes that saved macro, which is returned too."""
    sources = FetchedSources(link, with_rows=with_rows)
    if saved := sources.macro_named_by(typed.formula):
        data = (saved.data or {}) | typed.data
        typed = replace(typed, formula=saved.formula, system=saved.system or typed.system, data=data)
        character = character or saved.character
    elif typed.formula.startswith("#") and len(typed.formula.split()) == 1 and typed.formula not in typed.data:
        near = did_you_mean(name := typed.formula[1:], (macro.name for macro in sources.macros))
        message = f'No saved macro is named "{name}".{near or " To see them: rollbridge macro list"}'
        fail(message, code="bad_formula", position=0)

    async def fetch() -> tuple[str, SheetInfo | None]:
        async with open_seat(link, catch_up=False) as seat:
            return seat.info.system, await find_sheet(character, seat) if character else None

    system, sheet = run(fetch())
    owner, values = (sheet.name, sheet.values) if sheet else (typed.file.name, None)
    return typed, ReadingContext(system, owner, values, sources), saved
