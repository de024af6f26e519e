"""Builds the OpenAPI 3.1 document from the routes, schemas and examples."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import get_args

import msgspec

from rollbridge import __version__
from rollbridge.dice import MAX_NUMBER
from rollbridge.ledger.records import Hex32
from rollbridge.protocol import frames
from rollbridge.protocol.errors import Code, Failure, status_of
from rollbridge.protocol.requests import Name
from rollbridge.server.routing import Access, Route, Routes
from rollbridge.systems import SYSTEMS

from .errors import MEANINGS, codes_of
from .example_table import URL
from .examples import WRONG_ORIGIN, Examples
from .schemas import Json, components, prose, query_parameters, ref

_JSON = "application/json"
_ABOUT = """Dice for virtual tabletops, with a signed record of every roll.

    The host creates a table, and its GM adds seats. A seat's link, `…/table#TABLE.TOKEN`, holds the table's id and the
    seat's token. Send the token, or the host key, as `Authorization: Bearer …`.

    The examples come from one made-up game. A program must use its own table's id, seats and seqs.

    In a request, an unknown field is an error. In a reply, a field without a value is left out and is never `null`;
    pass over fields, kinds and frames that you don't know. Every error is a `Failure`. Besides those listed with each
    route, an unknown path gets 404 `not_found`, and a wrong method 405 `method_not_allowed`.

    The browser's pages, the JavaScript library and the Foundry and Roll20 downloads are files, and are not listed here.
    """
_SECRETS = {
    "seatToken": "A seat's token: its link's part after the last dot.",
    "hostKey": "The host key: the host's link after the `#`.",
    "organiserKey": "An organiser's key: their link after the `#`. It reaches only the tables that it made.",
    "inviteToken": "An invite's token: its link's part after the last dot.",
    "wallToken": "A wall's token: its link after the `#`.",
    "proofToken": "A short proof link's token: its part after the last dot.",
}
_SCHEMES = {name: {"type": "http", "scheme": "bearer", "description": about} for name, about in _SECRETS.items()}
_SECURITY: dict[Access, list[str]] = {
    "seat": ["seatToken"],
    "seat or invite": ["seatToken", "inviteToken"],
    "host": ["hostKey", "organiserKey"],
    "seat or host": ["seatToken", "hostKey", "organiserKey"],
    "host alone": ["hostKey"],
    "organiser": ["organiserKey"],
    "wall": ["wallToken"],
    "proof": ["proofToken"],
}
_SEQ = {"type": "integer", "format": "int64", "minimum": 0, "maximum": MAX_NUMBER}
_PATH_PARAMETERS: dict[str, tuple[str, Json]] = {
    "table": ("The table's id: a seat's link between the `#` and the dot.", msgspec.json.schema(Hex32)),
    "seat": ("A seat's id, as in the table's `seats`.", {"type": "string", "minLength": 1}),
    "seq": ("A record's number, as in an entry's `record.seq`.", _SEQ),
    "call": ("The seq of a call's record.", _SEQ),
    "invite": ("An invite's id, as in the list of them.", {"type": "string", "minLength": 1}),
    "organiser": ("An organiser's id, as in the list of them.", {"type": "string", "minLength": 1}),
    "name": ("The sheet's exact name, percent-encoded.", msgspec.json.schema(Name)),
    "macro": ("The saved macro's name, in any case, percent-encoded.", msgspec.json.schema(Name)),
    "rolltable": ("The roll table's name, in any case, percent-encoded.", msgspec.json.schema(Name)),
    "system": ("A system's name.", {"type": "string", "enum": list(SYSTEMS)}),
}
_HEADERS = {
    "Retry-After": {
        "description": "How many seconds to wait. The error's `retry_after` has the fraction too.",
        "required": True,
        "schema": {"type": "integer", "minimum": 1},
    },
    "WWW-Authenticate": {"required": True, "schema": {"type": "string", "enum": ["Bearer"]}},
}
_HEADER_OF = {401: "WWW-Authenticate", 429: "Retry-After", 503: "Retry-After"}
_SUCCESSES = {101: "The socket is open.", 200: "The answer.", 201: "Stored.", 204: "Done."}
_CLOSE_CODES = {
    frames.CLOSE_SHUTDOWN: "The service is shutting down. Join again, with `after`.",
    frames.CLOSE_NOT_JOINED: "The socket was at no table for 10 seconds.",
    frames.CLOSE_TOO_LARGE: "A frame was over 64 KiB.",
    frames.CLOSE_TOO_SLOW: "The client read too slowly. Nothing was skipped: join again, with `after`.",
}
# What to say under an example whose request has one of these fields, which cannot be sent as they are.
_MADE_UP = {
    "commit": "The `commit` and `nonce` are made up. Send `you.commit` from reading the table, and a new random nonce.",
    "id": "The `id` is made up. Choose a random one for each new request, and keep it only to resend that request.",
}
_BY_ORIGIN = "forbidden_origin"
_SOCKET_CODES: tuple[Code, ...] = ("already_joined", "too_many_tables", "diverged")


def build_document(topics: Sequence[Routes]) -> Json:
    """Return the document for these routes. Its examples are structs, so encode it with msgspec."""
    routes, examples = [route for topic in topics for route in topic.all], Examples()
    paths: dict[str, Json] = {}
    for topic in topics:
        for route in topic.all:
            paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, topic.topic, examples)
    replies = [kind for route in routes for kind in route.replies.values() if isinstance(kind, type)]
    schemas = components([kind for route in routes if (kind := _body_type(route))], [*replies, Failure])
    for frame in examples.frames:
        schemas[type(frame).__name__]["examples"] = [frame]
    codes = [code for code in get_args(Code) if any(code in codes_of(route) for route in routes)]
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rollbridge",
            "version": __version__,
            "description": prose(_ABOUT),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [
            {"url": ".", "description": "The service that this document came from."},
            {"url": URL, "description": "A service on this computer."},
        ],
        "tags": [{"name": name} for name in dict.fromkeys(topic.topic for topic in topics)],
        "paths": paths,
        "components": {
            "securitySchemes": _SCHEMES,
            "parameters": {
                name: {"name": name, "in": "path", "required": True, "description": about, "schema": schema}
                | {"example": examples.path[name]}
                for name, (about, schema) in _PATH_PARAMETERS.items()
            },
            "headers": _HEADERS,
            "responses": {
                code: _failure([code]) for code in codes if status_of(code) != 409 and code != "visibility_needed"
            }
            | _origin_response(),
            "schemas": schemas,
            "examples": {code: {"value": Failure(examples.problems[code])} for code in codes}
            | {
                f"{operation}_{number}": {"summary": title, "value": reply}
                for operation, shown in examples.replies.items()
                for number, (title, reply) in enumerate(shown.items(), 1)
            },
        },
    }


def _component(kind: str, name: str) -> Json:
    return {"$ref": f"#/components/{kind}/{name}"}


def _operation(route: Route, topic: str, examples: Examples) -> Json:
    name = route.handler.__name__
    summary, _, description = prose(route.handler.__doc__ or "").partition("\n\n")
    operation: Json = {"operationId": name, "tags": [topic], "summary": summary.removesuffix(".")}
    if description:
        operation["description"] = description
    if 101 in route.replies:
        operation |= _socket(description)
    operation["security"] = [{scheme: []} for scheme in _SECURITY.get(route.access, ())]
    if parameters := _parameters(route, examples.queries.get(name)):
        operation["parameters"] = parameters
    if kind := _body_type(route):
        operation["requestBody"] = _body(kind, examples.requests.get(name, {}))
    elif route.upload:
        file = {"schema": {"type": "string", "format": "binary"}, "examples": {"1": {"value": examples.files[name]}}}
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    responses = {status: _success(route, status, len(examples.replies.get(name, ()))) for status in route.replies}
    for status, group in groupby(sorted(codes_of(route), key=status_of), status_of):
        codes = list(group)
        shared = _BY_ORIGIN if status == 403 and "forbidden" not in route.errors else codes[0]
        responses[status] = _failure(codes) if status == 409 or len(codes) > 1 else _component("responses", shared)
    return operation | {"responses": {str(status): response for status, response in responses.items()}}


def _parameters(route: Route, example: msgspec.Struct | None) -> list[Json]:
    in_path = [_component("parameters", name) for name in re.findall(r"{(\w+)}", route.path)]
    in_query = query_parameters(route.query) if route.query else []
    if example is not None:
        in_query = [parameter | {"example": getattr(example, parameter["name"])} for parameter in in_query]
    return in_path + in_query


def _body_type(route: Route) -> type | None:
    return route.upload.kind if route.upload else route.body


def _body(kind: type, requests: Mapping[str, msgspec.Struct]) -> Json:
    shown = {str(number): _example(title, body) for number, (title, body) in enumerate(requests.items(), 1)}
    return {
        "required": any(field.required for field in msgspec.structs.fields(kind)),  # A missing body counts as `{}`.
        "content": {_JSON: {"schema": ref(kind), "examples": shown}},
    }


def _example(title: str, body: msgspec.Struct) -> Json:
    notes = " ".join(note for field, note in _MADE_UP.items() if getattr(body, field, None))
    return {"summary": title, **({"description": notes} if notes else {}), "value": body}


def _success(route: Route, status: int, examples: int) -> Json:
    repeat = status == 200 and 201 in route.replies
    response: Json = {"description": "It was done before: this is the first answer." if repeat else _SUCCESSES[status]}
    if (kind := route.replies[status]) is None:
        return response
    if isinstance(kind, tuple):  # Its examples come in the order of its media types.
        name = route.handler.__name__
        return response | {
            "content": {
                media_type: {"schema": {"type": "string"}, "examples": {"1": _component("examples", f"{name}_{n}")}}
                for n, media_type in enumerate(kind, 1)
            }
        }
    content: Json
    if isinstance(kind, str):
        media_type, content = kind, {"schema": {"type": "object" if kind in (_JSON, "application/yaml") else "string"}}
    else:
        media_type, content = _JSON, {"schema": ref(kind)}
    if examples:
        name = route.handler.__name__
        content["examples"] = {str(n): _component("examples", f"{name}_{n}") for n in range(1, examples + 1)}
    return response | {"content": {media_type: content}}


def _failure(codes: Sequence[Code]) -> Json:
    """Return the response for errors of one status. Its examples are named by the codes that it can have."""
    response: Json = {"description": "\n\n".join(f"`{code}`: {MEANINGS[code]}" for code in codes)}
    if header := _HEADER_OF.get(status_of(codes[0])):
        response["headers"] = {header: _component("headers", header)}
    shown = {code: _component("examples", code) for code in codes}
    return response | {"content": {_JSON: {"schema": ref(Failure), "examples": shown}}}


def _origin_response() -> Json:
    """Return the 403 response of a route that refuses nobody because of their role."""
    shown = {"forbidden": {"value": Failure(WRONG_ORIGIN)}}
    about = "`forbidden`: `--allow-origin` leaves out the page's origin."
    return {_BY_ORIGIN: {"description": about, "content": {_JSON: {"schema": ref(Failure), "examples": shown}}}}


def _table(heading: str, rows: Iterable[tuple[object, str]]) -> str:
    return "\n".join([f"| {heading} | |", "| --- | --- |", *(f"| `{key}` | {text} |" for key, text in rows)])


def _socket(description: str) -> Json:
    """Describe the WebSocket, which OpenAPI cannot express, in tables for people and in an extension for programs."""
    tables = [
        _table(heading, ((kind.__struct_config__.tag, prose(kind.__doc__)) for kind in get_args(union)))
        for heading, union in (("The client sends", frames.ClientFrame), ("The service sends", frames.ServerFrame))
    ]
    tables.append(_table("Errors that only a socket gets", ((code, MEANINGS[code]) for code in _SOCKET_CODES)))
    tables.append(_table("Close code", _CLOSE_CODES.items()))
    return {
        "description": "\n\n".join([description, *tables]),
        "x-websocket": {"client": ref("ClientFrame"), "server": ref("ServerFrame"), "closeCodes": _CLOSE_CODES},
    }
