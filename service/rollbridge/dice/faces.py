"""The sources of faces. Each roll has its own source, which enforces the limit on how many faces it may draw."""

import os
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import sha256

from .hmac_sha256 import hmac_sha256
from .result import Void

MAX_FACES = 2_000
MAX_SIDES = 1_000_000_000

_WORDS = struct.Struct(">8I")


def new_seed() -> bytes:
    """Return 32 random bytes from the operating system. A seed is never derived from another secret."""
    return os.urandom(32)


def commit_of(seed: bytes) -> str:
    """Return the seed's commit: the hash that is published before the seed is used."""
    return sha256(seed).hexdigest()


class BadFaces(ValueError):
    """Raised when a list of faces is too short for the formula, or has a face that its die cannot show."""


class Faces(ABC):
    """A source of faces. A draw that would take it past `MAX_FACES` raises `Void` and draws nothing."""

    __slots__ = ("drawn",)

    def __init__(self) -> None:
        self.drawn = 0

    def draw(self, sides: int) -> int:
        """Draw one face, from 1 to `sides`."""
        return self.draw_many(1, sides)[0]

    def draw_many(self, count: int, sides: int) -> list[int]:
        """Draw `count` faces, each from 1 to `sides`, and return them in draw order."""
        if self.drawn + count > MAX_FACES:
            raise Void("dice_budget")
        faces = self._next(count, sides)
        self.drawn += count
        return faces

    def draw_fate(self, count: int) -> list[int]:
        """Draw the faces of `count` Fate dice. Only a typed list tells them from other dice with three sides."""
        return self.draw_many(count, 3)

    @abstractmethod
    def _next(self, count: int, sides: int) -> list[int]: ...


class SeededFaces(Faces):
    """Faces derived from a seed and a nonce.

    Block n of the stream is the HMAC-SHA256 of "nonce:n", with the seed as its key. Blocks are read as 32-bit words.
    """

    __slots__ = ("_block", "_nonce", "_seed", "_words")

    def __init__(self, seed: bytes, nonce: str) -> None:
        self.drawn = 0  # Every roll makes one of these, and a call to the base class would add 2% to a small one.
        self._seed = seed
        self._nonce = nonce.encode()
        self._block = 0
        # These are the unread words of the current block, reversed so that `pop` gives the next one.
        self._words: list[int] = []

    def _next(self, count: int, sides: int) -> list[int]:
        # A word at or above this ceiling is skipped, because using it would favour the low faces.
        ceiling = 2**32 - 2**32 % sides
        faces: list[int] = []
        words = self._words
        while len(faces) < count:
            if not words:
                block = hmac_sha256(self._seed, b"%b:%d" % (self._nonce, self._block))
                words += _WORDS.unpack(block)[::-1]
                self._block += 1
            if (word := words.pop()) < ceiling:
                faces.append(word % sides + 1)
        return faces


class ListedFaces(Faces):
    """Faces taken from a list in draw order, such as those of physical dice. Any that are left over are ignored."""

    __slots__ = ("_faces",)

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__()
        self._faces = faces

    def _next(self, count: int, sides: int) -> list[int]:
        faces = list(self._faces[self.drawn : self.drawn + count])
        for number, face in enumerate(faces, self.drawn + 1):
            if not 1 <= face <= sides:
                raise BadFaces(f"Face number {number} is {face}, but that die shows 1 to {sides}.")
        if len(faces) < count:
            raise BadFaces(
                f"The formula needs at least {self.drawn + count} faces, and got {len(self._faces)}. "
                f"Add the next one, from a d{sides}."
            )
        return faces
