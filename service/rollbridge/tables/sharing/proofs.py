"""The token of a short proof link, which opens one roll's receipt.

Its MAC is of the roll's hash, under the table's secret. So nothing is stored, the token
lasts through a backup, and no record shows it or lets another be made.
"""

import hmac

from rollbridge.protocol.links import join_proof_token
from rollbridge.tables.rows import Row


def proof_token(table: str, secret: str, row: Row) -> str:
    """Return a roll's token."""
    mac = hmac.digest(bytes.fromhex(secret), f"rollbridge-proof:{row.hash}".encode(), "sha256")
    return join_proof_token(table, row.seq, mac)
