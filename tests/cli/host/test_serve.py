"""Starting the service as a host would, with everything that can be wrong."""

import json
import os
import re
import socket
import stat
import subprocess
import sys

import pytest

from rollbridge.protocol.links import HostLink
from tests.harness.processes import PATIENCE, free_port, wait_for


def rollbridge(*words, **env):
    command = [sys.executable, "-m", "rollbridge", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=os.environ | env, check=False)


def banner(service):
    return wait_for(lambda: "Ctrl-C" in service.output and service.output)


def test_the_first_start_prints_the_hosts_link_and_later_logs_do_not(start_service):
    service = start_service(host_key=None)
    link = HostLink.parse(re.search(r"http\S+/host#\w+", banner(service))[0])
    assert link.url == service.url
    assert str(service.data_dir) in service.output
    assert stat.S_IMODE((service.data_dir / "host-link").stat().st_mode) == 0o600
    assert service.stop() == 0
    assert "Links will work only on this computer" in service.output
    service.output_file.unlink()
    service.start()
    assert link.key not in banner(service)
    assert service.request("GET", "/v1/tables", link.key)[0] == 200
    assert rollbridge("host-key", "--data-dir", service.data_dir).stdout == f"{link}\n"

    new = json.loads(rollbridge("host-key", "--reset", "--json", "--data-dir", service.data_dir).stdout)["key"]
    assert [service.request("GET", "/v1/tables", key)[0] for key in (link.key, new)] == [401, 200]


def test_a_public_url_needs_no_warning_and_a_careless_redis_gets_one(start_service, start_redis):
    service = start_service("--public-url", "https://dice.example/", "--redis", start_redis("--appendonly", "no").url)
    assert service.create_table()["link"].startswith("https://dice.example/table#")
    service.stop()
    assert "only on this computer" not in service.output
    assert 'Set "appendonly yes"' in service.output


def test_the_embedded_store_keeps_everything_across_a_kill(service):
    gm = service.create_table()
    request = {"formula": "1d20", "visibility": "gm", "id": "once"}
    entry, commit = service.call(gm, "POST", "/rolls", request), service.call(gm, "GET", "")["you"]["commit"]
    service.kill()
    service.start()
    assert service.call(gm, "POST", "/rolls", request) == entry
    (reseed,) = service.call(gm, "GET", "/records?after=2")["entries"]
    assert reseed["record"]["seats"][gm["seat"]] != commit


def test_logs_can_be_json_and_hold_no_secret(start_service):
    service = start_service("--json")
    gm = service.create_table()
    with socket.create_connection(("127.0.0.1", service.port)) as broken:  # aiohttp would quote this header
        broken.sendall(f"GET / HTTP/1.1\r\nAuthorization Bearer {gm['token']}\r\n\r\n".encode())
        assert b" 400 " in broken.recv(1000)
    service.stop()
    first, *others = map(json.loads, service.output.splitlines())
    assert first["url"] == service.url
    assert [line["level"] for line in others] == ["warning", "info"]
    assert gm["token"] not in service.output
    assert service.host_key not in service.output


@pytest.mark.parametrize(
    ("flags", "env", "words"),
    [
        ("--port {taken}", {}, "is in use"),
        ("", {"ROLLBRIDGE_PORT": "{taken}"}, "is in use"),
        ("--host 192.0.2.1", {}, "no address of this computer"),
        ("--redis redis://:hunter2@127.0.0.1:{free}", {}, "Cannot reach Redis"),
        ("--data-dir {file}/data", {}, "Cannot write to"),
        ("--workers 2", {}, "Add --store"),
        ("postgresql://dice:hunter2@127.0.0.1/dice", {}, "extra argument (postgresql://dice:...@127.0.0.1/dice)"),
        ("--postgres 127.0.0.1", {}, "as postgresql://user:password@host"),
        ("--postgres postgresql://dice:hunter2@127.0.0.1:{free}/dice", {}, "Cannot reach PostgreSQL"),
        ("--postgres postgresql://dice:hunter2@127.0.0.1:{free}/dice --workers 2", {}, "Add --redis"),
        ("--public-url dice.example.org", {}, "https://dice.example.org"),
        ("--allow-origin example.org", {}, "a scheme and a host"),
        ("--trusted-proxy caddy", {}, "an address or a network"),
        ("", {"ROLLBRIDGE_HOST_KEY": "schlüssel"}, "printable ASCII"),
    ],
)
def test_a_start_that_cannot_work_says_what_to_do(tmp_path, flags, env, words):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        places = {"taken": taken.getsockname()[1], "free": free_port(), "file": tmp_path / "file"}
        env = {"ROLLBRIDGE_PORT": "0"} | {name: value.format(**places) for name, value in env.items()}
        done = rollbridge("serve", *flags.format(**places).split(), **env)
    assert done.returncode in (1, 2)
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert "hunter2" not in done.stderr
