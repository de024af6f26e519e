"""A table's Ed25519 key, its id, and the hash and signature of a record."""

import hashlib
from binascii import hexlify
from collections.abc import Mapping

from nacl import bindings
from nacl.exceptions import CryptoError

from .canonical import canonical, digest
from .ed25519 import signature_of
from .records import BaseRecord

_CONTEXT = b"rollbridge-record:"


def table_id(public_key: bytes) -> str:
    """Return the id of the table that has this key."""
    return hashlib.sha256(public_key).hexdigest()[:32]


class TableKey:
    """A table's signing key, from its 32 secret bytes."""

    __slots__ = ("_secret", "public", "table")

    def __init__(self, seed: bytes) -> None:
        self.public, self._secret = bindings.crypto_sign_seed_keypair(seed)
        self.table = table_id(self.public)

    def sign(self, record: BaseRecord | dict[str, object]) -> tuple[str, bytes]:
        """Sign a record that has no `hash` or `sig` yet. Return its hash, and its JSON with both fields."""
        body = canonical(record)
        hash_ = hashlib.sha256(body).hexdigest()
        written = hash_.encode()
        signature = hexlify(signature_of(_CONTEXT + written, self._secret))
        return hash_, b"".join((body[:-1], b',"hash":"', written, b'","sig":"', signature, b'"}'))


def hash_of(record: Mapping[str, object]) -> str:
    """Compute a record's `hash`. It takes plain JSON, so that fields of a newer release count too."""
    return digest({name: value for name, value in record.items() if name not in ("hash", "sig")})


def is_signed(public_key: bytes, hash_: str, sig: str) -> bool:
    """Say whether `sig` is this key's signature of the hash, in lower-case hex."""
    try:
        signature = bytes.fromhex(sig)
        if len(public_key) != 32 or len(signature) != 64 or signature.hex() != sig:
            return False
        bindings.crypto_sign_open(signature + _CONTEXT + hash_.encode(), public_key)
    except (CryptoError, ValueError):
        return False
    return True
