"""Turns the msgspec types into JSON Schema.

msgspec describes what it would decode, which is right for a request. A reply's schema must say what is sent: a field
without a value is left out and never null, some fields with defaults are always there, and newer releases may add more.
"""

import inspect
from collections.abc import Iterable
from typing import Any, get_args

import msgspec

from rollbridge.ledger.records import Contents, Hex64, Record
from rollbridge.protocol.errors import Code
from rollbridge.protocol.frames import ClientFrame, ServerFrame
from rollbridge.systems import SYSTEMS

Json = dict[str, Any]

_REF = "#/components/schemas/{name}"
_UNIONS: dict[str, tuple[Any, str]] = {
    "SignedRecord": (Record, "One signed event in a table's log. Pass over a `kind` that you don't know."),
    "Contents": (Contents, "What a record that is no roll has sealed. Pass over a `type` that you don't know."),
    "ClientFrame": (ClientFrame, "What a client may send on the WebSocket."),
    "ServerFrame": (ServerFrame, "What the service sends on the WebSocket. Pass over a `type` that you don't know."),
}
_SIGNED = {
    "hash": msgspec.json.schema(Hex64),
    "sig": {"type": "string", "pattern": "^[0-9a-f]{128}$"},
}


def ref(kind: type | str) -> Json:
    """Return a reference to a struct's schema, or to a union's by its name."""
    return {"$ref": _REF.format(name=kind if isinstance(kind, str) else kind.__name__)}


def components(requests: Iterable[type], replies: Iterable[type]) -> dict[str, Json]:
    """Return the schemas, by name, of these structs, of the frames, and of all that they hold."""
    received, sent = (
        _structs([*requests, ClientFrame], nullable=True),
        _structs([*replies, ServerFrame], nullable=False),
    )
    if both := received.keys() & sent.keys():
        raise TypeError(f"A struct cannot be both a request and a reply: {', '.join(both)}.")
    for schema in received.values():
        if system := schema["properties"].get("system"):
            system["enum"] = [*SYSTEMS, None] if "null" in system["type"] else list(SYSTEMS)
    for schema in sent.values():
        schema.pop("additionalProperties", None)
        for field in schema["properties"].values():
            if "default" in field:  # Client generators take a default to mean that the field is always there.
                field["description"] = f"Left out when it is `{msgspec.json.encode(field.pop('default')).decode()}`."
        if {"record", "text"} <= schema["properties"].keys() and "text" not in schema["required"]:
            schema["required"].append("text")
    for record in get_args(Record):
        sent[record.__name__]["properties"] |= _SIGNED
        sent[record.__name__]["required"] += list(_SIGNED)
    sent["Problem"]["properties"]["code"]["enum"] = list(get_args(Code))
    unions = {name: _union(kind, about) for name, (kind, about) in _UNIONS.items()}
    return dict(sorted((received | sent | unions).items()))


def query_parameters(query: type) -> list[Json]:
    """Return a query struct's fields as OpenAPI parameters."""
    schema = _structs([query], nullable=False)[query.__name__]
    parameters = []
    for name, field in schema["properties"].items():
        about = {"description": field.pop("description")} if "description" in field else {}
        need = {"required": True}
        if name not in schema.get("required", ()):
            need = {"required": False, "allowEmptyValue": True}  # An empty parameter counts as absent.
            field.pop("minLength", None)
        parameters.append({"name": name, "in": "query", **need, **about, "schema": field})
    return parameters


def prose(docstring: str) -> str:
    """Return a docstring with each paragraph on one line."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in inspect.cleandoc(docstring).split("\n\n"))


def _union(kind: Any, about: str) -> Json:
    (schema,), _ = msgspec.json.schema_components([kind], ref_template=_REF)
    return {"description": about, "oneOf": schema["anyOf"], "discriminator": schema["discriminator"]}


def _structs(kinds: list[Any], *, nullable: bool) -> dict[str, Json]:
    _, schemas = msgspec.json.schema_components(kinds, ref_template=_REF)
    for schema in schemas.values():
        del schema["title"]
        schema["description"] = prose(schema.get("description", ""))
        fields = schema["properties"] = {
            name: _plain(field, nullable=nullable) for name, field in schema["properties"].items()
        }
        # Some releases of msgspec leave the tag out of `required`.
        tags = [name for name in ("type", "kind") if len(fields.get(name, {}).get("enum", ())) == 1]
        if required := list(dict.fromkeys([*tags, *schema.pop("required", ())])):
            schema["required"] = required
    return schemas


def _plain(schema: Json, *, nullable: bool) -> Json:
    """Rewrite one field's schema in the forms that client generators read best."""
    if "discriminator" in schema:
        return ref("SignedRecord" if schema["discriminator"]["propertyName"] == "kind" else "Contents")
    schema = {key: value for key, value in schema.items() if (key, value) != ("default", None)}
    if options := schema.pop("anyOf", None):
        return _merged(options, nullable=nullable) | schema
    for key in "items", "additionalProperties":
        if isinstance(schema.get(key), dict):
            schema[key] = _plain(schema[key], nullable=nullable)
    if "enum" in schema:
        schema = {"type": "string"} | schema
    if "pattern" in schema:
        schema["pattern"] = schema["pattern"].removesuffix("(?!\\n)")  # Only Python's `$` needs this.
    if schema.get("type") == "integer":
        schema["format"] = "int64"  # Without this, generators use 32 bits, which a time overflows.
    return schema


def _merged(options: list[Json], *, nullable: bool) -> Json:
    null = {"type": "null"}
    redundant = [null, {"type": "integer"}] if {"type": "number"} in options else [null]
    kept = [_plain(option, nullable=nullable) for option in options if option not in redundant]
    if not (nullable and null in options):
        return kept[0] if len(kept) == 1 else {"anyOf": kept}
    if len(kept) == 1 and "type" in kept[0] and "enum" not in kept[0]:
        return kept[0] | {"type": [kept[0]["type"], "null"]}
    return {"anyOf": [*kept, null]}
