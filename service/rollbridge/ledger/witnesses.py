"""The derivations of a witnessed roll, and its grade. docs/format.md states them, and logs depend on them for good."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from rollbridge.dice import Result
from rollbridge.systems import Value

from .canonical import digest
from .records import IntentRecord, Roll, RollRecord

MAX_WITNESSES = 12

#: How far a roll was out of the host's hands, from the best to the worst.
Grade = Literal["witnessed", "partly_witnessed", "not_witnessed", "server_seeded"]


class RollInputs(msgspec.Struct, frozen=True, omit_defaults=True):
    """A `Roll` without its result: all that an intent fixes."""

    system: str
    rules: int
    formula: str
    seed: str
    label: str | None = None
    character: str | None = None
    data: dict[str, Value] | None = None
    overrides: list[str] | None = None
    private: dict[str, int] | None = None
    target: int | None = None

    def with_result(self, result: Result) -> Roll:
        """Return the whole roll."""
        return Roll(
            self.system,
            self.rules,
            self.formula,
            self.seed,
            result,
            self.label,
            self.character,
            self.data,
            self.overrides,
            self.private,
            self.target,
        )


def lock_of(secret: str) -> str:
    """Return the lock that a secret of 64 hex digits opens."""
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


def request_hash(roll: Roll | RollInputs) -> str:
    """Return the `request` of the intent that fixes this roll."""
    return digest(roll if isinstance(roll, RollInputs) else msgspec.convert(roll, RollInputs, from_attributes=True))


def witnessed_nonce(nonce: str, secrets: Sequence[str]) -> str:
    """Return a roll's nonce, from its intent's nonce and the witnesses' secrets."""
    return digest({"nonce": nonce, "secrets": secrets})


def grade_of(record: RollRecord, intent: IntentRecord | None) -> Grade:
    """Grade a roll. `intent` is the record before it, if the roll has `secrets`."""
    if intent is None:
        return "not_witnessed" if record.nonce else "server_seeded"
    secrets = record.secrets or ()
    if not (intent.nonce or any(secrets)):
        return "server_seeded"
    if not all(secrets):
        return "partly_witnessed"
    return "witnessed" if any(witness.seat != intent.seat for witness in intent.witnesses) else "not_witnessed"


def witness_names(intent: IntentRecord, secrets: Sequence[str], *, answered: bool) -> dict[str, str]:
    """Return the names, by seat id, of the other seats that answered, or of all seats with a device that did not."""
    return {
        witness.seat: witness.name
        for witness, secret in zip(intent.witnesses, secrets, strict=False)
        if bool(secret) == answered and not (answered and witness.seat == intent.seat)
    }


def listed(names: Iterable[str]) -> str:
    """Join names as a sentence does: "Mara, Dax and Tom"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def grade_text(record: RollRecord, intent: IntentRecord | None, *, you: str | None = None) -> str:
    """Word a roll's grade for people, as in "Witnessed by you and Tom".

    `you` is the reader's seat id. Give it only if the reader's own device knows that its secret is in this roll.
    """
    grade = grade_of(record, intent)
    if intent is None or grade in ("not_witnessed", "server_seeded"):
        return "Not witnessed" if grade == "not_witnessed" else "Server-seeded"
    secrets = record.secrets or ()
    if grade == "witnessed":
        others = [name for seat, name in witness_names(intent, secrets, answered=True).items() if seat != you]
        return f"Witnessed by {listed([*(['you'] if you else []), *map(_unlike_you, others)])}"
    silent = witness_names(intent, secrets, answered=False).values()
    return f"Partly witnessed: no answer from {listed(map(_unlike_you, silent))}"


def _unlike_you(name: str) -> str:
    """Set off a name that has the word "you", so that a seat cannot pass for the reader's own device."""
    visible = "".join(char for char in unicodedata.normalize("NFKC", name) if unicodedata.category(char) != "Cf")
    return f'a seat named "{name}"' if re.search(r"\byou\b", visible, re.IGNORECASE) else name
