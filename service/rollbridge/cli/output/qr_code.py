"""Draws a link as a QR code in the terminal."""

import segno
from rich.text import Text

from .terminal import note, out, say

# A theme changes the first 16 colours of a terminal, but not these. So the code is black on white in any theme.
_COLOURS = "color(231)", "color(16)"
_HALF_BLOCK = "▄"
_BORDER = 4


def _half_height_lines(rows: list[tuple[int, ...]]) -> list[Text]:
    """Put two rows on each line. Backgrounds draw all that they can, since a font's blocks may leave gaps."""

    def cell(top: int, bottom: int) -> tuple[str, str]:
        return " " if top == bottom else _HALF_BLOCK, f"{_COLOURS[bottom]} on {_COLOURS[top]}"

    # The number of rows is odd, and the last is part of the border.
    return [
        Text.assemble(*map(cell, top, bottom)) for top, bottom in zip(rows[::2], rows[1::2] + rows[-1:], strict=True)
    ]


def _full_height_lines(rows: list[tuple[int, ...]]) -> list[Text]:
    return [Text.assemble(*(("  ", f"on {_COLOURS[dark]}") for dark in row)) for row in rows]


def print_qr_code(link: str) -> None:
    """Draw the link if the output is a terminal. Where the code would not scan, say why in its place."""
    if not out.is_terminal:
        return
    rows = [tuple(row) for row in segno.make_qr(link, error="l").matrix_iter(border=_BORDER)]
    has_blocks = _HALF_BLOCK.encode(out.encoding, "ignore")
    lines = _half_height_lines(rows) if has_blocks else _full_height_lines(rows)
    if out.no_color or not out.color_system:
        note("The QR code is left out, since it needs a terminal with colours. The table's page can show one.")
    elif (width := lines[0].cell_len) > out.width:
        note(f"The QR code is left out, since it needs a window {width} columns wide.")
    else:
        for line in lines:
            say(line)
