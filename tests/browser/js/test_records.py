"""The JavaScript table of record kinds agrees with `ledger/records.py`, which defines them."""

from typing import get_args, get_origin

import msgspec
import pytest
from msgspec import structs

from rollbridge.ledger.records import BaseRecord, Combatant, Contents, Opponent, Record, Roll, Shown

HEX = "ab" * 32
SCALARS = ["", "words", HEX, HEX.upper(), HEX[1:], "gm", "player", "spectator", "public", "blind", 0, 7, 1.5, True]
WITNESSES = [[{"seat": "ann", "name": "Ann", "lock": lock}] for lock in (HEX, "words")] + [[{"seat": "ann"}]]
ORDERS = [[{"id": "a1", "name": "Ann", "score": score}] for score in (7, 1.5, "7")]
LISTS = [*WITNESSES, *ORDERS, [], [1, 2], [1.5], ["words"], [HEX]]
SAMPLES = [*SCALARS, "total", *LISTS, {"ann": HEX}, {"ann": "words"}]
READ_TABLES = """
    const records = await import("/js/records.js");
    const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([key, one]) => [key, map(one)]));
    const read = (fields) =>
      mapValues(fields, ({ accepts, optional }) => ({ optional: !!optional, accepts: samples.filter(accepts) }));
    return {
      envelope: read(records.ENVELOPE), kinds: mapValues(records.KINDS, read), roll: read(records.ROLL_FIELDS),
      contents: mapValues(records.CONTENTS_FIELDS, read), Combatant: read(records.COMBATANT_FIELDS),
      Opponent: read(records.OPPONENT_FIELDS), Shown: read(records.SHOWN_FIELDS),
    };
"""
ENVELOPE = {field.encode_name for field in structs.fields(BaseRecord)}


@pytest.fixture
def tables(open_tab):
    return open_tab().run(READ_TABLES, samples=SAMPLES)


def accepts(annotation, value):
    """Whether a field of this type takes the value. JavaScript checks only that a nested struct is an object."""
    parts = () if get_origin(annotation) is list else (annotation, *get_args(annotation))
    if isinstance(value, dict) and any(isinstance(part, type) and issubclass(part, msgspec.Struct) for part in parts):
        return True
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        return False
    return True


def fields_of(struct):
    return {
        field.encode_name: {
            "optional": not field.required,
            "accepts": [sample for sample in SAMPLES if accepts(field.type, sample)],
        }
        for field in structs.fields(struct)
        if not (issubclass(struct, BaseRecord) and field.encode_name in ENVELOPE)
    }


def test_each_kind_has_the_same_fields_with_the_same_types(tables):
    assert tables["kinds"] == {struct.__struct_config__.tag: fields_of(struct) for struct in get_args(Record)}


def test_so_has_each_part_of_a_record(tables):
    for struct in (Combatant, Opponent, Shown):
        assert tables[struct.__name__] == fields_of(struct)
    for fields in tables["contents"].values():
        del fields["type"]
    assert tables["contents"] == {struct.__struct_config__.tag: fields_of(struct) for struct in get_args(Contents)}


def test_the_envelope_and_the_roll_have_the_same_fields(tables):
    assert set(tables["envelope"]) == ENVELOPE | {"kind"}
    optional = {name: field["optional"] for name, field in tables["roll"].items()}
    assert optional == {field.encode_name: not field.required for field in structs.fields(Roll)}
