"""Reads a character from a file or from standard input, and ends the command if that fails."""

import json
from pathlib import Path

from msgspec.structs import asdict

from rollbridge.cli.output.terminal import fail
from rollbridge.importers import (
    CharacterImport,
    UnreadableImport,
    read_character,
    typed_value,
    values_for,
)
from rollbridge.systems import System, Value

from .files import read_file

__all__ = ["SheetFile", "read_sheet", "typed_value"]


class SheetFile(CharacterImport, frozen=True):
    """A character that a command was given in a file. It is `private` if `sheet show --json` printed it so."""

    private: bool = False

    def values_for(self, system: System) -> dict[str, Value]:
        """Return the values under the names that the system reads. Two names for one value end the command."""
        try:
            return values_for(self, system)
        except UnreadableImport as error:
            fail(str(error), code="bad_sheet")


def _is_marked_private(content: bytes) -> bool:
    try:
        shown = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(shown, dict) and shown.get("private") is True


def read_sheet(path: Path) -> SheetFile:
    """Read a file, or standard input for `-`. Anything wrong with it ends the command."""
    try:
        content = read_file(path, "the sheet")
        return SheetFile(**asdict(read_character(content, path.name)), private=_is_marked_private(content))
    except UnreadableImport as error:
        fail(f"{path}: {error}", code="bad_sheet")
