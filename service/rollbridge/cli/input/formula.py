"""Reading the formula, system and values that `roll` and `odds` take, and showing where a formula is wrong."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from rollbridge.cli.output.terminal import CommandError, err, fail, styled
from rollbridge.ledger.text import one_line
from rollbridge.systems import SYSTEMS, BadFormula, BadValue, System, Value
from rollbridge.systems.values import did_you_mean, flatten

from .arguments import is_host_link, link_in_environment, link_option
from .macro_file import file_option, text_to_roll
from .sheet_file import SheetFile, read_sheet, typed_value

DEFAULT_SYSTEM = "roll20"
#: The systems that people choose from.
NAMED_SYSTEMS = [name for name, system in SYSTEMS.items() if not system.reads_macros]
SYSTEM = click.Choice(NAMED_SYSTEMS, case_sensitive=False)


def _read_system(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """Take any system, since the replay of a record may name a macro's, but offer only those that people choose."""
    return name if name is None or name in SYSTEMS else str(SYSTEM.convert(name, option, context))


def _read_data(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Value]:
    return read_data(pairs, '--data dex=3 or --data "Failed Isolation=2"')


def read_data(pairs: tuple[str, ...], examples: str) -> dict[str, Value]:
    """Read words such as `dex=3`. The values stay as they were typed, and an error shows the `examples`."""
    data: dict[str, Value] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"Give a name and a value, as in {examples}.")
        if name in data:
            raise click.BadParameter(f'"{one_line(name)}" is given twice. Keep one.')
        data[name] = value
    try:
        return flatten(data)
    except BadValue as error:
        raise click.BadParameter(one_line(str(error))) from None


data_option = click.option(
    "--data", multiple=True, callback=_read_data, metavar="NAME=VALUE", help="A value, or a query's answer; may repeat."
)


def formula_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the formula and its options. The command gets a `formula_input`, and `link`, `character` and `local`."""

    @wraps(command)
    def wrapper(
        words: tuple[str, ...],
        file: Path | None,
        system: str | None,
        data: dict[str, Value],
        sheet: Path | None,
        **rest: Any,
    ) -> Any:
        text, values = text_to_roll(words, file), read_sheet(sheet) if sheet else SheetFile({})
        return command(formula_input=FormulaInput(text, system or values.system, data, values), **rest)

    decorators = [
        click.argument("words", metavar="FORMULA", nargs=-1),
        file_option,
        click.option(
            "--system",
            callback=_read_system,
            metavar=f"[{'|'.join(NAMED_SYSTEMS)}]",
            help=f"How to read it. By default the table's, or {DEFAULT_SYSTEM}.",
        ),
        data_option,
        click.option(
            "--sheet",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Take values from a sheet file, a Roll20 VTTES export or a Foundry actor.",
        ),
        link_option,
        click.option("--character", metavar="NAME", help="Take values from this sheet of the table's."),
        click.option("--local", is_flag=True, help="Use no table, though $ROLLBRIDGE_LINK is set."),
    ]
    return reduce(lambda inner, decorator: decorator(inner), reversed(decorators), wrapper)


def table_link(link: str | None, local: bool, **for_tables: object) -> str | None:
    """Return the link to use, if any. Without one, an option in `for_tables` that was given is an error."""
    if local and link is not None:
        fail("--local, --faces and --seed use no table, so leave out the link.", status=2)
    if link is None and not local and (ambient := link_in_environment()) and not is_host_link(ambient):
        link = ambient
    if link is None and (given := next((name for name, value in for_tables.items() if value), None)):
        fail(f"--{given} needs a table. Give your seat's link.", status=2)
    return link


def system_named(name: str) -> System:
    if name not in SYSTEMS:
        fail(f'There is no system "{name}".{did_you_mean(name, SYSTEMS)} The systems are {", ".join(NAMED_SYSTEMS)}.')
    return SYSTEMS[name]


class FormulaInput(Struct, frozen=True):
    """A formula or a macro, the system if one was named, and `data` to lay over the values of a sheet `file`.

    The values in `data` are still as they were typed.
    """

    formula: str
    system: str | None
    data: dict[str, Value]
    file: SheetFile

    def data_for(self, system: System) -> dict[str, Value]:
        """Return `data` with its numbers read. A macro puts its values in as text, so there "+2" keeps its sign."""
        numbers = {name: typed_value(value) for name, value in self.data.items()}
        if not system.reads_macros:
            return numbers
        return {name: numbers[name] if str(numbers[name]) == value else value for name, value in self.data.items()}

    def other_readings(self, default_system: str) -> list[str]:
        """Return a hint if no system was named, and another one than the default can read the formula."""
        for other in (SYSTEMS[name] for name in NAMED_SYSTEMS if not self.system and name != default_system):
            with suppress(BadFormula):
                other.prepare(self.formula, self.data_for(other))
                return [f"It can be read as {other.title}: add --system {other.name}."]
        return []

    def error_at(self, message: str, position: int, *hints: str) -> CommandError:
        """Return an error that shows as much of the position's line as fits the screen, with a caret under it."""
        *earlier, before = self.formula[:position].split("\n")
        after = self.formula[position:].partition("\n")[0]
        margin = f"  line {len(earlier) + 1}: " if "\n" in self.formula else "  "
        half = max((err.width - len(margin)) // 2 - 3, 10)
        if len(before) + len(after) > 2 * half:
            before = before if len(before) <= half else "..." + before[3 - half :]
            after = after if len(after) <= half else after[: half - 3] + "..."
        start = styled(margin + before)
        caret = styled(" " * start.cell_len) + styled("^", "bold red")
        return CommandError(message, start + styled(after), caret, *hints, code="bad_formula", position=position)
