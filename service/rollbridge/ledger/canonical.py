"""The RFC 8785 canonical form, by a fast path.

msgspec's sorted output is canonical but for floats (`3.0`, `1e-6`, `-0.0`) and for keys outside the BMP, which sort
differently in UTF-16. A wrong hash could never be corrected, so anything like those goes to the rfc8785 package. So
does what must be refused: huge integers, and NaN, which msgspec writes as null. A false match only costs time.
"""

import hashlib
import re

import msgspec
import rfc8785

_sorted_json = msgspec.json.Encoder(order="sorted").encode
# Whatever can start a number or a null becomes 0, and whatever can come before one becomes a colon. The search then
# has a fixed prefix, and stops only at the few numbers.
_SHAPE = bytes.maketrans(b"123456789-n,[", b"00000000000::")
_odd_number = re.compile(rb":0(?:0*+[.eE]|0{15}|ull)").search
_outside_bmp = re.compile(rb"[\xf0-\xf4]").search


def canonical(value: msgspec.Struct | dict[str, object]) -> bytes:
    """Return an object's canonical form. Raises ValueError for a number or string that RFC 8785 does not allow."""
    text = _sorted_json(value)
    if _odd_number(text.translate(_SHAPE)) or (not text.isascii() and _outside_bmp(text)):
        return rfc8785.dumps(msgspec.to_builtins(value))
    return text


def has_odd_number(text: bytes) -> bool:
    """Say whether compact JSON may hold a float, a huge integer or a null."""
    return _odd_number(text.translate(_SHAPE)) is not None


def digest(value: msgspec.Struct | dict[str, object]) -> str:
    """Return the hex SHA-256 of the canonical form."""
    return hashlib.sha256(canonical(value)).hexdigest()
