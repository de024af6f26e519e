"""Reads a log or a receipt, in any form that people keep one in, while holding little of it in memory."""

import base64
import codecs
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from rollbridge.dice import tidy

from .precheck import Prechecked, Prechecker
from .report import Form, UnreadableFile, UnsoundLog, quoted

_OPENING = 1 << 16  # The records must start within this many characters.
_MAX_RECORD_CHARS = 1 << 22  # A record of 2,000 dice, pretty-printed, takes a tenth of this.
_MAX_PRECHECKED_CHARS = 1 << 15

_OTHER_FILE_TYPES = {
    b"\x1f\x8b": "compressed with gzip. Unpack it",
    b"PK\x03\x04": "a zip archive or an office document. Take the log out of it",
    b"SQLite format 3": "a database. Make a log from the running service with `rollbridge export`",
    b"%PDF": "a PDF. Ask for the log itself",
    b"{\\rtf": "rich text. Save it as plain text",
}
_BLANK = re.compile(r"[\s\ufeff]*")
_RECEIPT = re.compile(r'\{\s*"receipt"\s*:\s*\[')
_RECORDS = r'(?=(?:\[\s*)?\{\s*")'
_BARE = re.compile(_BLANK.pattern + _RECORDS)
_IN_CHAT = re.compile(rf"(?:`|~~~)\w*\s*{_RECORDS}|(?={_RECEIPT.pattern})")
_LINK = re.compile(r"/verify#r1\.([A-Za-z0-9_-]*)")
_FENCE = ("`", "~")
_LAST_TOKEN = re.compile(r"[\w.+\\-]*\s*(?:(?:`|~~~).*)?", re.DOTALL)
_MORE_RECORDS = re.compile(rf'"(?:sig|hash)"\s*:|{_LINK.pattern}')
_SEVERAL = "There are more records outside the log or receipt. Verify one at a time."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise UnsoundLog(f"It has the key {quoted(name)} twice, so two programs could read it in two ways.")
    return fields


# 3.0 is 3 in JSON, and some tools write it so.
_decode = json.JSONDecoder(object_pairs_hook=_object, parse_float=lambda text: tidy(float(text))).raw_decode


def as_json(value: Any) -> Any:
    """Return what a `FileReader` gave as plain JSON, even if it was prechecked."""
    return _decode(value.line)[0] if isinstance(value, Prechecked) else value


def _as_text(chunks: Iterable[bytes]) -> Iterator[str]:
    chunks = iter(chunks)
    first = b""
    while len(first) < 16 and (chunk := next(chunks, None)) is not None:
        first += chunk
    for magic, what in _OTHER_FILE_TYPES.items():
        if first.startswith(magic):
            raise UnreadableFile(f"This file is {what}, and verify that.")
    # A byte that cannot be read spoils the hash of the record that holds it, and is reported there.
    yield from codecs.iterdecode(chain([first], chunks), json.detect_encoding(first), errors="replace")


def _inflate(packed: str) -> str:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), _MAX_RECORD_CHARS)
    except (ValueError, zlib.error):
        text = b""
    if not inflater.eof:
        raise UnreadableFile("The receipt's link is cut off or damaged. Copy all of it.")
    return text.decode(errors="replace")


def _what_it_is(opening: str) -> str:
    if re.fullmatch(r"[\s\ufeff]*(?:\[\s*\]\s*)?", opening):
        return "The file is empty. Export the log again."
    if opening.lstrip().startswith("<"):
        return "This is a web page, not a log or a receipt. Download the log itself."
    if "{“" in opening:
        return "The quotation marks have been made curly, as by a word processor. Use the original file."
    if _MORE_RECORDS.search(opening):
        return "The file does not start with a record: its start is cut off, or other text comes first."
    return "This is not a log or a receipt: it does not start with a JSON record, and has none in a code fence."


class FileReader:
    """Iterates over a file's records, as plain JSON. `line` is where the latest starts, or where reading failed.

    With a `prechecker`, a line that passes it is given as `Prechecked` instead.
    """

    def __init__(self, chunks: Iterable[bytes], prechecker: Prechecker | None = None) -> None:
        self.form: Form = "log"
        self.line = 1
        self._prechecker = prechecker
        self._pieces = prechecker.check_pieces(_as_text(chunks)) if prechecker else _as_text(chunks)
        self._text = ""
        self._at = 0
        self._passed = 0  # The number of lines in the latest value. The next move adds it to `line`.

    def __iter__(self) -> Iterator[Any]:
        in_chat = self._open()
        if receipt := _RECEIPT.match(self._text, self._at):
            self.form = "receipt"
            self._move(receipt.end())
            yield from self._array()
            if self._peek() == ",":
                raise UnreadableFile('There is something beside "receipt", which no signature covers. Take it out.')
            self._expect("}")
        elif self._peek() == "[":
            self._expect("[")
            yield from self._array()
        else:
            while (first := self._peek()) and not (in_chat and first in _FENCE):
                start = self._at
                yield from self._prechecked()
                if self._at == start:
                    yield self._value()
        self._close(in_chat or self.form == "receipt")

    def _open(self) -> bool:
        """Move to the start of the JSON, and say whether chat surrounds it."""
        self._fill(_OPENING)
        if bare := _BARE.match(self._text):
            self._move(bare.end())
            return False
        if not (start := _IN_CHAT.search(self._text, 0, _OPENING) or _LINK.search(self._text)):
            raise UnreadableFile(_what_it_is(self._text))
        if _MORE_RECORDS.search(self._text, 0, start.start()):
            raise UnreadableFile(_SEVERAL)
        if start.re is _LINK:
            self._text = _inflate(start[1]) + self._text[start.end() :]
        else:
            self._move(start.end())
        return True

    def _close(self, in_chat: bool) -> None:
        if not self._peek():
            return
        self._fill(_MAX_RECORD_CHARS)
        if _MORE_RECORDS.search(self._text, self._at):
            raise UnreadableFile(_SEVERAL)
        if not in_chat or len(self._text) - self._at >= _MAX_RECORD_CHARS:
            raise UnreadableFile("Something follows the last record. Take it out.")

    def _array(self) -> Iterator[Any]:
        if self._peek() != "]":
            yield self._value()
        while self._peek() == ",":
            self._expect(",")
            yield self._value()
        self._expect("]")

    def _prechecked(self) -> Iterator[Prechecked]:
        """Yield the lines from here on, for as long as they are ones that have passed."""
        passed = self._prechecker.passed if self._prechecker else None
        while passed and (end := self._text.find("\n", self._at, self._at + _MAX_PRECHECKED_CHARS)) >= 0:
            if not (one := passed.get(self._text[self._at : end])):
                return
            self.line += self._passed
            self._passed, self._at = 1, end + 1
            yield one

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                held = len(self._text) - self._at
                if held < _MAX_RECORD_CHARS and self._fill(2 * held + 1):
                    continue
                cut = error.msg.startswith("Unterminated")
                if held >= _MAX_RECORD_CHARS and (cut or error.pos > len(self._text) - 16):
                    raise UnreadableFile("This is not a log or a receipt: no record is so long.") from None
                self._move(error.pos)
                raise self._damage(cut=cut) from None
            except (RecursionError, ValueError):
                raise UnreadableFile("This is not a record: it is nested too deep, or has a huge number.") from None
            self._passed, self._at = self._text.count("\n", self._at, end), end
            return value

    def _damage(self, *, cut: bool = False) -> UnreadableFile:
        if cut or _LAST_TOKEN.fullmatch(self._text, self._at):
            return UnreadableFile("The file is cut off in the middle. Download or copy all of it again.")
        if self._text[self._at] in "\r\n":
            return UnreadableFile(
                "A line is cut off, or was broken in two by an editor or a mail. Use the original file."
            )
        found = self._text[self._at : self._at + 20].partition("\n")[0]
        return UnreadableFile(f"The file is damaged: {found!a} is not JSON. Use the original file.")

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._damage()
        self._at += 1

    def _peek(self) -> str:
        """Skip what is blank, and give the next character, or "" at the end."""
        while True:
            blank = _BLANK.match(self._text, self._at)
            assert blank
            self._move(blank.end())
            if self._at < len(self._text) or not self._fill(1):
                return self._text[self._at : self._at + 1]

    def _move(self, to: int) -> None:
        self.line += self._passed + self._text.count("\n", self._at, to)
        self._passed, self._at = 0, to

    def _fill(self, wanted: int) -> bool:
        """Read until `wanted` characters are unread, or the file ends. Say whether anything was read."""
        pieces = [self._text[self._at :]]
        size = len(pieces[0])
        while size < wanted and (piece := next(self._pieces, None)) is not None:
            pieces.append(piece)
            size += len(piece)
        if grew := size > len(pieces[0]):
            self._text, self._at = "".join(pieces), 0
        return grew
