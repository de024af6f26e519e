"""A fast path that calls libsodium's signing function without PyNaCl's wrapper.

The wrapper looks up two C types and makes three buffers for each signature. PyNaCl has no public name for the library
that it wraps, so a test checks that both ways give the same signature.
"""

from nacl._sodium import ffi, lib

_SIGNATURE_BYTES, _SECRET_BYTES = 64, 64
_BUFFER = ffi.typeof("unsigned char[]")


def signature_of(message: bytes, secret: bytes) -> bytearray:
    """Return a message's signature. `secret` is the key in the form that `crypto_sign_seed_keypair` gives."""
    signed = bytearray(_SIGNATURE_BYTES + len(message))
    if len(secret) != _SECRET_BYTES or lib.crypto_sign(
        ffi.from_buffer(_BUFFER, signed), ffi.NULL, message, len(message), secret
    ):
        raise ValueError("libsodium cannot sign with this key.")
    return signed[:_SIGNATURE_BYTES]
