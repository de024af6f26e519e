"""Structs to and from JSON values. Replies are read leniently, since the service may be of a newer release."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rollbridge.protocol.requests import RollTableRequest
from rollbridge.systems import BadValue, Value
from rollbridge.systems.values import flatten

from .errors import Refused, Unavailable

MAX_REQUEST = 64 * 1024
MAX_ROLL_TABLE_REQUEST = 1024 * 1024

T = TypeVar("T")

_shape_of: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def convert_leniently(value: Any, kind: type[T]) -> T:
    """Convert the value to `kind`, dropping unknown fields and marks. Raises `msgspec.ValidationError`."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return msgspec.convert(_known(value, _shape_of(kind)), kind)


def _known(value: Any, shape: inspect.Type) -> Any:
    match shape, value:
        case inspect.UnionType(types=members), _:
            for member in members:
                value = _known(value, member)
        case inspect.StructType(tag_field=tag_field), dict() if not tag_field or value.get(tag_field) == shape.tag:
            fields = {field.name: field.type for field in shape.fields} | {tag_field or "": inspect.AnyType()}
            return {name: _known(inner, fields[name]) for name, inner in value.items() if name in fields}
        case inspect.VarTupleType(item_type=inspect.LiteralType(values=allowed)), list():
            return [item for item in value if item in allowed]
        case inspect.VarTupleType(item_type=item_shape) | inspect.ListType(item_type=item_shape), list():
            return [_known(item, item_shape) for item in value]
    return value


def read_reply(value: Any, kind: type[T]) -> T:
    """Convert a reply to `kind`, or raise `Unavailable`."""
    try:
        return convert_leniently(value, kind)
    except msgspec.ValidationError as error:
        raise Unavailable(f"The service's answer cannot be read ({error}). Is Rollbridge up to date here?") from None


def encode(request: msgspec.Struct) -> bytes:
    """Return a request's JSON. Raise `Refused` for one that the service would refuse without even reading its id."""
    try:
        body = msgspec.json.encode(request)
        msgspec.json.decode(body, type=type(request))
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise Refused("bad_request", f"That cannot be sent: {error}.") from None
    if len(body) > (limit := MAX_ROLL_TABLE_REQUEST if isinstance(request, RollTableRequest) else MAX_REQUEST):
        raise Refused("too_large", f"A request may have {limit:,} bytes, and this has {len(body):,}. Send less.")
    return body


def flatten_values(data: dict[str, Any] | None) -> dict[str, Value]:
    """Flatten values as the service does. Raise `Refused` for a bad one, such as a NaN, which JSON would lose."""
    try:
        return flatten(data or {})
    except BadValue as error:
        raise Refused("bad_request", str(error)) from None


def milliseconds(moment: datetime | None) -> int | None:
    """Return a time as requests take it."""
    return None if moment is None else max(round(moment.timestamp() * 1000), 0)
