"""Decodes what clients send, with errors that say what would be right."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec

from rollbridge.ledger.text import one_line
from rollbridge.protocol.errors import RequestError
from rollbridge.systems.values import did_you_mean

T = TypeVar("T")

MAX_BYTES = 64 * 1024
MAX_NESTING = 32

_BRACKET, _COLON = b"[:"
_TOO_DEEP = f"The JSON may be nested {MAX_NESTING} deep. Flatten it, with dotted keys."
_read_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*)`", re.DOTALL)
_BAD_CHOICE = re.compile(r"Invalid (?:enum )?value .* - at `\$\.(\w+)`", re.DOTALL)
_PATTERNS = {
    "[0-9a-f]{64}": "64 lower-case hex digits",
    "[0-9a-f]*": "a table's id",
    "[ -~]": "printable ASCII characters",
}


def _nesting(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
    return depth


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise RequestError(
            "bad_request", f'The JSON gives "{one_line(name[:40])}" twice in one object. Give each key once.'
        )
    return fields


# msgspec silently keeps the last of a repeated key. Only the shape is needed here, so numbers stay text.
_read_shape = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=str, parse_float=str).decode


def _explain(error: msgspec.ValidationError, kind: Any) -> RequestError:
    structs = get_args(kind) or (kind,)
    fields = {field.name: field.type for struct in structs for field in msgspec.structs.fields(struct)}
    message = str(error)
    if unknown := _UNKNOWN_FIELD.fullmatch(message):
        hint = did_you_mean(unknown[1], fields.keys() - {unknown[1]})
        message = f'"{unknown[1][:40]}" is not a field of this request.{hint or " Leave it out."}'
    elif choice := _BAD_CHOICE.fullmatch(message):
        options = (
            [struct.__struct_config__.tag for struct in structs]
            if choice[1] == "type"
            else _choices(fields.get(choice[1]))
        )
        message = f'"{choice[1]}" must be one of: {", ".join(options)}.'
    else:
        for pattern, words in _PATTERNS.items():
            if pattern in message:
                message = f"Expected {words} - at {message.rpartition(' - at ')[2]}"
        description = _field_description(fields.get(message.rpartition(" - at ")[2].strip("`$.")))
        message = message.replace("$.", "").replace("`", '"').replace(" - at ", " for ") + f"{description}. See /docs."
    return RequestError("bad_request", one_line(message))


def _field_description(kind: Any) -> str:
    """Return a field's description in brackets, or "" if it has none."""
    if isinstance(kind, msgspec.Meta):
        return f" ({text[0].lower()}{text[1:].rstrip('.')})" if (text := kind.description) else ""
    return "".join(map(_field_description, get_args(kind)))


def _choices(kind: Any) -> list[str]:
    return [kind] if isinstance(kind, str) else [choice for inner in get_args(kind) for choice in _choices(inner)]


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def _may_repeat_or_nest(text: bytes) -> bool:
    """Return False for most frames, cheaply. Every key has a colon, so with as many fields as colons none repeats."""
    return _BRACKET in text or len(_read_fields(text)) != text.count(_COLON)


def decode_json(text: bytes, kind: Any) -> Any:
    """Decode a body or a frame as a struct of this type or union."""
    text = text.removeprefix(codecs.BOM_UTF8)
    try:
        value = _decoder(kind).decode(text)
        if _may_repeat_or_nest(text):
            shape = _read_shape(text.decode())
            if text.count(b"{") + text.count(b"[") > MAX_NESTING and _nesting(shape) > MAX_NESTING:
                raise RequestError("bad_request", _TOO_DEEP)
    except msgspec.ValidationError as error:
        raise _explain(error, kind) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        why = error if isinstance(error, msgspec.DecodeError) else "It is not UTF-8"
        raise RequestError("bad_request", f"Send a JSON object, in UTF-8, with whole characters. {why}.") from None
    except RecursionError:
        raise RequestError("bad_request", _TOO_DEEP) from None
    return value


def decode_query(query: Mapping[str, str], kind: type[T]) -> T:
    """Decode a query string as a struct. An empty parameter counts as absent."""
    if len(set(query)) != len(query):
        raise RequestError("bad_request", "A parameter is given twice. Give each once.")
    given = {name: value for name, value in query.items() if value}
    try:
        decoded = msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(error, kind) from None
    except UnicodeError:
        raise RequestError("bad_request", "The query is not UTF-8. Percent-encode it as UTF-8.") from None
    for name in given:
        # msgspec reads "null" as None, so a client's mistake would silently drop the filter.
        if getattr(decoded, name, "") is None:
            raise RequestError("bad_request", f'"{name}" cannot be null. Give it a value, or leave it out.')
    return decoded
