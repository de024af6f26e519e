"""The links that people are given. A link's secret comes after the `#`, which browsers never send.

- A seat's link looks like https://dice.example/table#TABLE.TOKEN.
- An invite looks like https://dice.example/join#TABLE.TOKEN.
- The host's link, and an organiser's, look like https://dice.example/host#KEY.
- A wall's link looks like https://dice.example/wall#TOKEN.
- A roll's short proof link looks like https://dice.example/verify#p1.TOKEN.
"""

import base64
import re
from urllib.parse import quote, unquote

from msgspec import Struct

# A link is often copied out of a sentence, with its punctuation.
_OPENING, _CLOSING = r"[\s<\"'`(\[“‘«]*", r"[\s<>\"'`)\]”’».,;:!?…。]*"
_SEAT, _INVITE = (
    re.compile(rf"{_OPENING}(https?://[^\s#]+?)/{page}/?#([0-9a-f]{{32}})\.([A-Za-z0-9_-]+){_CLOSING}")
    for page in ("table", "join")
)
_PROOF = re.compile(rf"{_OPENING}(https?://[^\s#]+?)/verify/?#p1\.([A-Za-z0-9]+){_CLOSING}")
# A key that the host chose may itself end in a full stop, so only a key that the service made loses punctuation.
_HOST = re.compile(rf"{_OPENING}(https?://[^\s#]+?)/host/?#(?:([0-9a-f]{{48}}){_CLOSING}|([^\s<>\"'`]+)[\s<>\"'`]*)")
_is_token = re.compile("[0-9a-f]{64}").fullmatch

# These are the bytes of a proof token's parts. Their sum is a multiple of 5, so Base32 adds no padding.
_TABLE, _SEQ, _MAC = 16, 4, 15

SEAT_ID_DIGITS = 16
PROOF_TOKEN_LENGTH = (_TABLE + _SEQ + _MAC) * 8 // 5


def seat_of_token(token: str) -> str:
    """Return the seat id that a token starts with, or "" if the token is malformed. It does not check the token."""
    return token[:SEAT_ID_DIGITS] if _is_token(token) else ""


def join_proof_token(table: str, seq: int, mac: bytes) -> str:
    """Return a proof's token. It has only letters and digits, which no chat takes for markup or cuts off."""
    return base64.b32encode(bytes.fromhex(table) + seq.to_bytes(_SEQ) + mac[:_MAC]).decode().lower()


def roll_of_proof_token(token: str) -> tuple[str, int] | None:
    """Return the table and the seq that a proof's token claims, or None if it is malformed. It checks nothing else."""
    try:
        raw = base64.b32decode(token, casefold=True)
    except ValueError:
        return None
    return (raw[:_TABLE].hex(), int.from_bytes(raw[_TABLE:-_MAC])) if len(raw) == _TABLE + _SEQ + _MAC else None


class SeatLink(Struct, frozen=True):
    """The service's address, a table's id and a seat's token, which are all that a client needs to use the seat."""

    url: str
    table: str
    token: str

    def __str__(self) -> str:
        return f"{self.url}/table#{self.table}.{self.token}"

    def __repr__(self) -> str:
        return f"SeatLink({self.url!r}, {self.table!r}, token=…)"

    @classmethod
    def parse(cls, link: str) -> "SeatLink":
        """Read a seat's link. Raises `ValueError`, whose message never repeats the link."""
        if _INVITE.fullmatch(link):
            raise ValueError("That is an invite, and not yet a seat's link. Join with it first.")
        if not (parts := _SEAT.fullmatch(link)):
            raise ValueError("That is not a seat's link. Copy all of it; it looks like http://HOST/table#TABLE.TOKEN.")
        return cls(*parts.groups())


class InviteLink(Struct, frozen=True):
    """The service's address, a table's id and an invite's token, with which anyone can take a seat."""

    url: str
    table: str
    token: str

    def __str__(self) -> str:
        return f"{self.url}/join#{self.table}.{self.token}"

    def __repr__(self) -> str:
        return f"InviteLink({self.url!r}, {self.table!r}, token=…)"

    @classmethod
    def parse(cls, link: str) -> "InviteLink":
        """Read an invite. Raises `ValueError`, whose message never repeats the link."""
        if not (parts := _INVITE.fullmatch(link)):
            raise ValueError("That is not an invite. Copy all of it; it looks like http://HOST/join#TABLE.TOKEN.")
        return cls(*parts.groups())


class ProofLink(Struct, frozen=True):
    """The service's address, and the token that opens one roll's receipt."""

    url: str
    token: str

    def __str__(self) -> str:
        return f"{self.url}/verify#p1.{self.token}"

    def __repr__(self) -> str:
        return f"ProofLink({self.url!r}, token=…)"

    @classmethod
    def parse(cls, link: str) -> "ProofLink":
        """Read a short proof link. Raises `ValueError`."""
        if not (parts := _PROOF.fullmatch(link)):
            raise ValueError("That is not a proof link. Copy all of it; it looks like http://HOST/verify#p1.TOKEN.")
        return cls(*parts.groups())


class HostLink(Struct, frozen=True):
    """The service's address and its host key."""

    url: str
    key: str

    def __str__(self) -> str:
        return f"{self.url}/host#{quote(self.key, safe='')}"

    def __repr__(self) -> str:
        return f"HostLink({self.url!r}, key=…)"

    @classmethod
    def parse(cls, link: str) -> "HostLink":
        """Read the host's link. Raises `ValueError`, whose message never repeats the link."""
        if not (parts := _HOST.fullmatch(link)):
            raise ValueError("That is not the host's link. Copy all of it; it looks like http://HOST/host#KEY.")
        return cls(parts[1], parts[2] or unquote(parts[3]))
