"""Writing a file for the user, so that it is either whole or absent."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from rollbridge.protocol.replies import TableSummary

from .terminal import fail

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
OUTPUT_FILE = click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)


def default_file(table: TableSummary, suffix: str, as_json: bool) -> Path:
    """Return a file that is named after the table, or `-` if standard output is free to take it."""
    name = "-".join(re.findall(r"\w+", table.name.lower()))[:40]
    return Path(f"{name}-{table.table[:8]}{suffix}".lstrip("-") if as_json or sys.stdout.isatty() else "-")


def _check_free(path: Path, force: bool) -> None:
    if path.exists() and not path.is_file():
        fail(f"{path} is not an ordinary file. Give - for standard output.")
    if path.exists() and not force:
        fail(f"{path} exists already. Give another name, or add --force to replace it.", code="file_exists")


@contextmanager
def write_atomically(path: Path, force: bool) -> Iterator[IO[bytes]]:
    """Open a file whose contents reach `path`, or standard output for `-`, only once all of them are written."""
    if str(path) == "-":
        with tempfile.TemporaryFile() as file:
            yield file
            file.seek(0)
            shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.flush()
        return
    _check_free(path, force)
    target = path.resolve()
    partial = target.with_name(f".rollbridge-{os.urandom(6).hex()}.part")
    try:
        draft = partial.open("xb")
    except OSError as error:
        fail(f"{path} cannot be written: {error.strerror}.")
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        _check_free(path, force)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
