"""Everything that the commands print.

Results go to `out`; warnings, questions and progress go to `err`. Neither reads markup, so style text with `styled`.
Whatever a user or a service wrote passes through `styled`, `say`, `warn` or `fail`, which take out control characters.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, NoReturn

import click
import msgspec
from rich.console import Console
from rich.text import Text

from rollbridge.ledger.text import one_line

Printable = str | Text

_SECRET = re.compile(r"(/(?:table|host|join|wall|wall-overlay|verify)/?#)[\w.%~-]+")
_PASSWORD = re.compile(r"(\w://[^\s/:@\[]*:)(?!password@)\S+(?=@)")  # Advice that spells out a URL's form is spared.


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise  # `main` handles a closed pipe for every command.


out = _Console(markup=False, emoji=False, highlight=False)
err = _Console(markup=False, emoji=False, highlight=False, stderr=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def styled(text: Printable, style: str = "") -> Text:
    """Turn any text into one safe line, in a rich style such as "bold red"."""
    return text if isinstance(text, Text) else Text(one_line(text), style)


def say(*parts: Printable, to: Console = out) -> None:
    """Print the parts as one line. It is never broken, so a link in it can be copied."""
    to.print(Text.assemble(*map(styled, parts)), soft_wrap=True)


def note(*parts: Printable) -> None:
    """Print a hint on standard error, so that it stays out of a pipe."""
    say(*(styled(part, "dim") for part in parts), to=err)


def warn(message: str, *lines: Printable) -> None:
    """Print a warning, and any further lines, on standard error."""
    say(styled("Warning: ", "bold yellow"), message, to=err)
    for line in lines:
        say(line, to=err)


def can_ask() -> bool:
    """Say whether someone is there to answer a question."""
    return sys.stdin is not None and sys.stdin.isatty() and err.is_terminal


def ask(question: str) -> str:
    """Ask a question, and return the line that the user types."""
    err.print(styled(question + " ", "bold"), end="", soft_wrap=True)
    if not (answer := sys.stdin.readline()):
        raise click.Abort
    return answer.strip()


def confirm(consequence: str) -> None:
    """End the command unless the user agrees. Skip it for `--yes`."""
    if not can_ask():
        fail(f"{consequence} Add --yes to go ahead.", status=2)
    if ask(f"{consequence} Go ahead? [y/N]").lower() not in ("y", "yes"):
        fail("Nothing was changed.")


def print_json(value: object) -> None:
    """Print a value or struct as one line of JSON, in ASCII so that every code page and shell passes it whole."""
    import json

    sys.stdout.write(json.dumps(msgspec.to_builtins(value), separators=(",", ":")) + "\n")
    sys.stdout.flush()


def print_columns(headings: Sequence[str], rows: Iterable[Sequence[Printable]]) -> None:
    """Print rows under their headings, if any. No cell is cut short, and only the last may run past the edge."""
    lines = [[styled(heading, "dim") for heading in headings]] if headings else []
    lines += [[styled(cell) for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*lines, strict=True)]
    for line in lines:
        text = Text("  ").join(cell + " " * (width - cell.cell_len) for cell, width in zip(line, widths, strict=True))
        text.rstrip()
        say(text)


def without_secrets(message: str) -> str:
    """Remove the token or key from any link that a message quotes, and the password from any store's URL."""
    return _PASSWORD.sub(r"\1...", _SECRET.sub(r"\1...", message))


class CommandError(click.ClickException):
    """Ends the command with a message on standard error, any further lines under it, and no traceback.

    `details` are further fields for the error that `--json` prints.
    """

    def __init__(self, message: str, *lines: Printable, status: int = 1, **details: object) -> None:
        super().__init__(without_secrets(message))
        self.lines = lines
        self.details = details
        self.exit_code = status  # type: ignore[misc]

    def show(self, file: IO[Any] | None = None) -> None:
        say(styled("Error: ", "bold red"), self.message, to=err)
        for line in self.lines:
            say(line, to=err)


def fail(message: str, *lines: Printable, status: int = 1, **details: object) -> NoReturn:
    """Raise `CommandError`."""
    raise CommandError(message, *lines, status=status, **details)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar on standard error, if that is a terminal. Yield a function to call with each amount done."""
    if not err.is_terminal:
        yield lambda _amount: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=err, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(one_line(title), total=total)
        yield lambda amount: bar.advance(task, amount)
