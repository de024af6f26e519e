"""The token of a short proof link, which opens one roll's receipt.

It holds the table's id, the roll's seq and a MAC of the roll's hash under the table's secret. So nothing is stored, the
token lasts through a backup, and no record shows it or lets another be made.
"""

import base64
import hmac

from rollbridge.tables.rows import Row

_TABLE, _SEQ, _MAC = 16, 4, 15  # These are numbers of bytes. Their sum is a multiple of 5, so Base32 adds no padding.


def proof_token(table: str, secret: str, row: Row) -> str:
    """Return a roll's token. It has only letters and digits, which no chat takes for markup or cuts off."""
    mac = hmac.digest(bytes.fromhex(secret), f"rollbridge-proof:{row.hash}".encode(), "sha256")[:_MAC]
    return base64.b32encode(bytes.fromhex(table) + row.seq.to_bytes(_SEQ) + mac).decode().lower()


def place_of(token: str) -> tuple[str, int] | None:
    """Return the table and the seq that a token claims, or None if it is malformed. It does not check the token."""
    try:
        raw = base64.b32decode(token, casefold=True)
    except ValueError:
        return None
    return (raw[:_TABLE].hex(), int.from_bytes(raw[_TABLE:-_MAC])) if len(raw) == _TABLE + _SEQ + _MAC else None
