import json
from pathlib import Path

import msgspec
import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nacl.bindings import crypto_sign_seed_keypair
from nacl.signing import SigningKey

from rollbridge.dice import MAX_NUMBER
from rollbridge.ledger.canonical import canonical
from rollbridge.ledger.ed25519 import signature_of
from rollbridge.ledger.records import Record
from rollbridge.ledger.signing import TableKey, hash_of, is_signed

VECTORS = json.loads((Path(__file__).parents[1] / "vectors.json").read_text("utf-8"))
RECORD = VECTORS["record"]
KEY = TableKey(bytes.fromhex(VECTORS["signing_key_seed"]))

scalars = st.booleans() | st.integers(-MAX_NUMBER, MAX_NUMBER) | st.floats(-MAX_NUMBER, MAX_NUMBER) | st.text()
documents = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=3)


@given(st.binary(min_size=32, max_size=32), st.binary(max_size=300))
def test_the_direct_signature_is_the_one_that_pynacl_gives(seed, message):
    assert signature_of(message, crypto_sign_seed_keypair(seed)[1]) == SigningKey(seed).sign(message).signature


def test_a_secret_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="cannot sign"):
        signature_of(b"message", bytes(32))


def test_signing_matches_the_vector():
    unsigned = {name: value for name, value in RECORD.items() if name not in ("hash", "sig")}
    for record in unsigned, msgspec.convert(unsigned, Record):
        hash_, text = KEY.sign(record)
        assert (hash_, json.loads(text)) == (RECORD["hash"], RECORD)
    assert (KEY.table, KEY.public.hex(), hash_of(RECORD)) == (RECORD["table"], RECORD["key"], RECORD["hash"])


def test_only_the_exact_signature_passes():
    assert is_signed(KEY.public, RECORD["hash"], RECORD["sig"])
    for sig in RECORD["sig"].upper(), RECORD["sig"][:-2], RECORD["sig"][:-1] + "1", "zz" * 64:
        assert not is_signed(KEY.public, RECORD["hash"], sig)
    assert not is_signed(TableKey(bytes(32)).public, RECORD["hash"], RECORD["sig"])


@settings(max_examples=300)
@given(st.dictionaries(st.text(max_size=3), documents, max_size=3))
@example({"a": 3.0, "b": [1e-6, 1e-7], "c": -0.0, "d": 0.1})
@example({"\U0001f3b2": 1, "\uffff": 2})
@example({"a": "".join(map(chr, range(0xA1))) + "\u2028"})
def test_the_fast_path_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("number", [float("nan"), float("inf"), 2**53, -(2**53)])
def test_a_number_that_other_verifiers_would_misread_has_no_canonical_form(number):
    with pytest.raises(ValueError, match=r"not representable|exceeds"):
        canonical({"a": [1, number]})
