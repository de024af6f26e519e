"""The document on its own: the file, its form, its routes and its examples."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from rollbridge.ledger.verifier import verify
from rollbridge.server.app import create_app
from rollbridge.server.config import Config
from rollbridge.store import open_store
from tests.server.openapi.contract import DOCUMENT, OPERATIONS, examples, named, read_yaml, resolved, validator

FILE = Path(__file__).parents[3] / "openapi.yaml"
SCHEMAS = DOCUMENT["components"]["schemas"]

# Files for browsers and VTTs, which no program calls as an API. Any other route belongs in the document.
NOT_API = re.compile(
    r"/|/(host|join|table|overlay|verify|wall|wall-overlay)(/|\{secret\})?|/verify/offline\.html"
    r"|/docs/|/(web|js|docs)/[\w/.-]+\.(js|css|svg)|/foundry/module\.(json|zip)|/roll20/extension\.zip"
)


def example(name):
    return DOCUMENT["components"]["examples"][name]["value"]


def test_the_file_is_what_the_command_writes(tmp_path):
    subprocess.run([sys.executable, "-m", "rollbridge.server.openapi", tmp_path / "new.yaml"], check=True)
    current = (tmp_path / "new.yaml").read_text("utf-8") == FILE.read_text("utf-8")
    assert current, "openapi.yaml is out of date. Run: make openapi"


async def test_the_service_gives_the_same_document_in_both_forms(api):
    as_yaml, as_json = [(await api.call("GET", f"/openapi.{form}")).body for form in ("yaml", "json")]
    assert read_yaml(as_yaml) == as_json == DOCUMENT


def test_it_is_valid_openapi_3_1():
    OpenAPIV31SpecValidator(DOCUMENT).validate()


def test_each_component_is_used_and_each_reference_leads_to_one():
    used = set(re.findall(r'"#/components/(\w+)/([\w-]+)"', json.dumps(DOCUMENT)))
    parts = DOCUMENT["components"]
    assert used == {(kind, name) for kind in parts.keys() - {"securitySchemes"} for name in parts[kind]}


async def test_it_lists_just_the_routes_that_are_served(tmp_path):
    store = await open_store(tmp_path)
    routes = create_app(Config(data_dir=tmp_path), store).router.routes()
    await store.close()
    served = {(route.method, route.resource.canonical) for route in routes if route.method != "HEAD"}
    files = {(method, path) for method, path in served if method == "GET" and NOT_API.fullmatch(path)}
    assert served - files == {(operation["method"], operation["path"]) for operation in OPERATIONS.values()}


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_examples_that_fit_its_schemas(name):
    operation = OPERATIONS[name]
    assert operation["summary"]
    for part in map(resolved, [operation.get("requestBody", {}), *operation["responses"].values()]):
        for content in part.get("content", {}).values():
            assert examples(content) or name in ("read_openapi_yaml", "read_openapi_json", "read_docs")
            for value in examples(content):
                validator(content["schema"]).validate(value)
    for parameter in map(resolved, operation.get("parameters", ())):
        if parameter["required"]:
            validator(parameter["schema"]).validate(parameter["example"])


@pytest.mark.parametrize("union", ["ClientFrame", "ServerFrame"])
def test_each_frame_has_an_example_that_fits(union):
    for tag, reference in SCHEMAS[union]["discriminator"]["mapping"].items():
        (frame,) = resolved({"$ref": reference})["examples"]
        assert frame["type"] == tag
        validator(named(union)).validate(frame)


def test_the_example_log_and_receipt_are_sound_and_hold_every_example_record():
    log = example("export_log_1")
    for proof in (
        log.encode(),
        *(json.dumps(example(f"{name}_1")).encode() for name in ("read_receipt", "open_proof_link")),
    ):
        report = verify(proof)
        assert report.sound, report.problem
    values = [shown["value"] for shown in DOCUMENT["components"]["examples"].values()]
    values += [frame for schema in SCHEMAS.values() for frame in schema.get("examples", ())]
    records = [value["record"] for value in values if isinstance(value, dict) and "record" in value]
    assert {record["kind"] for record in records} == {
        "roll",
        "reveal",
        "keep",
        "sheet",
        "call",
        "close",
        "unseal",
        "end",
    }
    assert all(record == json.loads(log.splitlines()[record["seq"]]) for record in records)


async def test_the_examples_that_need_no_table_are_what_the_service_answers(api):
    for name in "replay_roll", "work_out_odds":
        operation = OPERATIONS[name]
        asked = examples(operation["requestBody"]["content"]["application/json"])
        shown = examples(operation["responses"]["200"]["content"]["application/json"])
        answers = [(await api.call("POST", operation["path"], json=request)).body for request in asked]
        assert json.loads(json.dumps(answers), parse_float=lambda text: round(float(text), 9)) == shown


def test_the_first_roll_is_a_fair_one_and_what_is_made_up_is_marked():
    rolls = list(OPERATIONS["roll"]["requestBody"]["content"]["application/json"]["examples"].values())
    assert "commit" in rolls[0]["value"]
    for shown in rolls:
        assert "system" in shown["value"]
        assert "id" not in shown["value"]
        assert ("made up" in shown.get("description", "")) == ("commit" in shown["value"])


@pytest.mark.parametrize("field", ["kind", "hash", "sig"])
def test_a_record_needs_its_kind_hash_and_signature(field):
    record = example("roll_1")["record"]
    assert not validator(named("SignedRecord")).is_valid({key: record[key] for key in record.keys() - {field}})


def test_null_is_allowed_in_a_request_and_never_promised_in_a_reply():
    assert validator(named("RollRequest")).is_valid({"formula": "1d6", "label": None, "system": None})
    nullable = {name for name, schema in SCHEMAS.items() if '"null"' in json.dumps(schema)}
    bodies = {"NewTable", "NewSeat", "NewLink", "RollRequest", "SheetRequest", "OddsRequest", "ReplayRequest"}
    bodies |= {"PreviewRequest", "SavedMacroRequest", "RollTableRequest", "RowRequest", "ReshuffleRequest"}
    bodies |= {"ValueChange", "CallRequest", "OpponentRequest", "TurnRequest"}
    bodies |= {"Entrant", "InitiativeRequest", "NewCombatant", "CombatantEdit"}
    bodies |= {"NewInvite", "OrganiserEdit", "WallQuery"}
    assert nullable == bodies | {"JoinFrame", "RollFrame", "WitnessFrame", "AnswerFrame"}


def test_a_generated_client_survives_new_fields_and_large_numbers():
    assert "additionalProperties" not in SCHEMAS["RollRecord"]
    assert "default" not in SCHEMAS["Die"]["properties"]["term"]
    assert SCHEMAS["RollRequest"]["additionalProperties"] is False
    assert SCHEMAS["RollRecord"]["properties"]["time"]["format"] == "int64"
    assert "(?" not in json.dumps(SCHEMAS), "Go's and Rust's regular expressions cannot look ahead."


@pytest.mark.parametrize("system", ["roll20", "foundry", "middens", "viscounts"])
async def test_the_examples_of_rolls_and_what_they_use_work_at_a_table_of_any_system(api, system):
    gm = await api.table(system=system)

    def shown(name):
        return OPERATIONS[name]["requestBody"]["content"]["application/json"]["examples"].values()

    [sheet] = [one for one in shown("put_sheet") if system in one["summary"]]
    [macro], [deck] = shown("put_macro"), shown("put_roll_table")
    for path, one in [("/sheets/Mara", sheet), ("/macros/Bite", macro), ("/rolltables/Loot", deck)] * 2:
        reply = await gm.call("PUT", path, one["value"])
        assert reply.status == 200, reply.body
    for one in shown("roll"):
        request = one["value"]
        if "character" in request and system != "viscounts":
            continue
        if "commit" in request:
            request = request | {"commit": (await gm.call("GET", ""))["you"]["commit"]}
        reply = await gm.call("POST", "/rolls", request)
        assert reply.status == 201, reply.body


@pytest.mark.parametrize("system", ["roll20", "foundry", "middens", "viscounts"])
async def test_the_examples_of_running_a_game_work_at_a_table_of_any_system(api, system):
    gm = await api.table(system=system)
    await gm.seat()

    def shown(name):
        return OPERATIONS[name]["requestBody"]["content"]["application/json"]["examples"].values()

    for words in [system] if system == "viscounts" else [system, "private"]:  # That game has rules for a new sheet.
        await gm.call("DELETE", "/sheets/Mara")
        [sheet] = [one["value"] for one in shown("put_sheet") if words in one["summary"]]
        assert (await gm.call("PUT", "/sheets/Mara", sheet)).status == 200
        for name in "change_value", "make_call", "preview_initiative", "change_initiative", "pass_turn":
            path = OPERATIONS[name]["path"].format(table=gm.table, name="Mara")
            for one in shown(name):
                reply = await api.call("POST", path, gm.token, one["value"])
                assert reply.status < 300, (name, reply.body)
