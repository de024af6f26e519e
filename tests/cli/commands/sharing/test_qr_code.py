"""The QR code of an invite, painted as a terminal would paint it and read by a real decoder."""

import os
import re
from contextlib import suppress

import pytest
import zxingcpp
from rich.console import Console
from rich.text import Text

from tests.cli.running import run, started

DARK, LIGHT = {"ink": 220, "paper": 20}, {"ink": 20, "paper": 250}
SCALE = 4


@pytest.fixture
def link(start_service):
    service = start_service("--public-url", "https://dice.example")
    return service.create_table()["link"].replace("https://dice.example", service.url)


def shown(*args, **settings):
    """All that the command writes to a terminal."""
    ours, theirs = pytest.importorskip("pty").openpty()
    plain = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLORTERM")}
    settings = {"TERM": "xterm-256color", "COLUMNS": "80", "PYTHONIOENCODING": "utf-8"} | settings
    output = b""
    with (
        started(*args, stdout=theirs, stderr=theirs, env=plain | settings) as process,
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        with suppress(OSError):
            while piece := screen.read(65536):
                output += piece
        assert process.wait() == 0
    return output.decode(settings["PYTHONIOENCODING"]).replace("\r\n", "\n")


def scanned(output, ink, paper):
    """The texts of the codes in a picture of the terminal, whose cells are twice as high as they are wide."""

    def grey(colour, default):
        return default if colour is None else sum(colour.get_truecolor()) // 3

    lines, console = Text.from_ansi(f"\n{output}\n").split("\n"), Console()
    width, pixels = (max(map(len, lines)) + 4) * SCALE, bytearray()
    for line in lines:
        top, bottom = [paper] * 2, [paper] * 2
        for offset, character in enumerate(line.plain):
            style = line.get_style_at_offset(console, offset)
            top.append(grey(style.bgcolor, paper))
            bottom.append(top[-1] if character == " " else grey(style.color, ink))
        for half in top, bottom:
            pixels += bytes(value for value in half for _ in range(SCALE)).ljust(width, bytes([paper])) * SCALE
    image = memoryview(pixels).cast("B", (len(pixels) // width, width))
    return [code.text for code in zxingcpp.read_barcodes(image, zxingcpp.BarcodeFormat.QRCode, try_invert=False)]


@pytest.mark.parametrize(
    "settings", [{}, {"TERM": "xterm"}, {"PYTHONIOENCODING": "cp1252", "COLUMNS": "120"}], ids=["256", "16", "cp1252"]
)
def test_it_scans_on_dark_and_light_terminals(link, settings):
    output = shown("invite", link, **settings)
    invite = re.search(r"https://dice\.example/join#\w+\.\w+", output)[0]
    assert scanned(output, **DARK) == scanned(output, **LIGHT) == [invite]


@pytest.mark.parametrize(("settings", "why"), [({"COLUMNS": "40"}, "columns wide"), ({"NO_COLOR": "1"}, "colours")])
def test_a_terminal_that_cannot_show_it_is_told_why(link, settings, why):
    output = shown("invite", link, **settings)
    assert why in output
    assert "▄" not in output


def test_it_is_left_out_of_pipes_and_json_and_when_asked(link):
    assert len(run("invite", link).stdout.splitlines()) == 2
    for option in "--json", "--no-qr":
        assert "▄" not in shown("invite", link, option)
