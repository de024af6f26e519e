"""A fast path: HMAC-SHA256 as the two hashes that RFC 2104 defines it by.

Each roll has a new key, and OpenSSL takes longer to set a key up than to hash with it.
"""

from hashlib import sha256

_BLOCK = 64
_INNER = bytes(byte ^ 0x36 for byte in range(256))
_OUTER = bytes(byte ^ 0x5C for byte in range(256))


def hmac_sha256(key: bytes, message: bytes) -> bytes:
    """Return what `hmac.digest(key, message, "sha256")` returns."""
    key = (key if len(key) <= _BLOCK else sha256(key).digest()).ljust(_BLOCK, b"\0")
    return sha256(key.translate(_OUTER) + sha256(key.translate(_INNER) + message).digest()).digest()
