"""Schemathesis hooks that lead its requests past the door: to real tables, seats, records and sheets, with real tokens.

Which requests are steered depends only on what was generated, so a seed gives the same run.
"""

import os
import re
import zlib
from functools import cache
from pathlib import Path

import requests
import schemathesis

from rollbridge.systems import SYSTEMS
from tests.harness.service import HOST_KEY

CHOOSE = {"formula": "VaHV 12 keep choose", "system": "middens", "data": {"Valorous": 3, "Hardened Violence": 1}}
RESIST = {"formula": "resist Drink", "system": "viscounts", "character": "Mara", "visibility": "gm"}
FORMULAS = [(system.name, example) for system in SYSTEMS.values() for example in system.examples]
TABLE_SYSTEMS = [name for name, system in SYSTEMS.items() if not system.reads_macros]

_is_commit = re.compile("[0-9a-f]{64}").fullmatch
_session = requests.Session()


def _ask_service(method, path, token, body=None):
    headers = {"Authorization": f"Bearer {token}"}
    reply = _session.request(method, f"{os.environ['SERVICE_URL']}/v1{path}", json=body, headers=headers)
    reply.raise_for_status()
    return reply.json()


def _ask(method, path, token, body=None):
    return _ask_service(method, f"/tables{path}", token, body)


def _new_table(system):
    """The GM's token, and the path parameters. Record 4 is a hidden roll with effects, and 5 waits for a choice."""
    gm = _ask("POST", "", HOST_KEY, {"name": "Friday", "system": system})
    table, token = gm["table"], gm["token"]
    seat = _ask("POST", f"/{table}/seats", token, {"name": "Tom", "role": "player"})["seat"]
    _ask("PUT", f"/{table}/sheets/Mara", token, {"values": {"hp": 9, "Spirit": 0, "vice.Drink": 1}})
    for roll in RESIST, CHOOSE:
        _ask("POST", f"/{table}/rolls", token, roll)
    _ask("PUT", f"/{table}/macros/Bite", token, {"formula": "1d20"})
    _ask("PUT", f"/{table}/rolltables/Loot", token, {"rows": [{"text": "A ring"}], "deck": True})
    call = _ask("POST", f"/{table}/calls", token, {"purpose": "Luck", "formula": "1d20", "system": "roll20"})
    _ask("POST", f"/{table}/initiative", token, {"add": [{"name": "Imp", "score": 9}, {"name": "Tom", "score": 3}]})
    invite = _ask("POST", f"/{table}/invites", token, {})["invite"]
    names = {"name": "Mara", "macro": "Bite", "rolltable": "Loot", "invite": invite}
    return token, {"table": table, "seat": seat, "call": call["record"]["seq"], **names}


# Requests share a table, an organiser's wall and a proof until one of them changes something: see `after_call`.
_shared_table = cache(_new_table)


def _new_organiser():
    return _ask_service("POST", "/organisers", HOST_KEY, {"name": "Saturday"})


@cache
def _wall_token():
    key = _new_organiser()["key"]
    gm = _ask("POST", "", key, {"name": "Friday"})
    _ask("POST", f"/{gm['table']}/rolls", gm["token"], CHOOSE)
    return _ask_service("GET", "/wall", key)["token"]


@cache
def _proof_token():
    token, real = _new_table(TABLE_SYSTEMS[0])
    return _ask("GET", f"/{real['table']}/records/4/proof", token)["token"]


# What makes the secret of a route that takes neither a seat's token nor the host key.
SECRETS = {"organiserKey": lambda: _new_organiser()["key"], "wallToken": _wall_token, "proofToken": _proof_token}


@schemathesis.hook
def before_call(context, case, kwargs):
    operation = case.operation.definition.raw
    name, path, body = operation["operationId"], case.path_parameters, case.body
    pick = zlib.crc32(ascii((path, case.query, body)).encode())
    scheme = next((scheme for choice in operation["security"] for scheme in choice), None)
    token = SECRETS[scheme]() if scheme in SECRETS else HOST_KEY
    if "organiser" in path and pick % 3:
        case.path_parameters = {"organiser": _new_organiser()["organiser"]}
    if "table" in path:
        system = TABLE_SYSTEMS[pick % len(TABLE_SYSTEMS)]
        seat_token, real = _shared_table(system)
        real = real | {"seq": 5 if name == "keep" else 4}
        # Always the real table, but now and then whatever was made up for the rest.
        case.path_parameters = path | {key: real[key] for key in path if key == "table" or pick % 3}
        if {"seatToken": []} in operation["security"]:
            token = seat_token
        if name == "roll" and isinstance(body, dict) and _is_commit(str(body.get("commit"))) and pick % 7:
            body = case.body = body | {"commit": _ask("GET", f"/{real['table']}", token, None)["you"]["commit"]}
    if isinstance(body, dict) and isinstance(body.get("formula"), str) and pick % 5 < 2:
        system, example = FORMULAS[pick % len(FORMULAS)]
        data = {} if name == "make_call" else {"data": example.data or body.get("data")}
        case.body = body | {"system": system, "formula": example.formula, **data}
    case.headers["Authorization"] = f"Bearer {token}"


@schemathesis.hook
def after_call(context, case, response):
    # Any change may spoil what is shared, or end its token. Even a path that is not steered can name the real seat or
    # organiser, since Schemathesis takes ids from earlier answers. No route can change the host key.
    if response.request.method not in ("GET", "HEAD", "OPTIONS") and response.status_code < 400:
        for shared in _shared_table, _wall_token, _proof_token:
            shared.cache_clear()
    with Path("answers.txt").open("a") as answers:
        print(case.operation.definition.raw["operationId"], response.status_code, file=answers)
