"""The real Caddyfile, in front of two service processes on the real postgresql.conf and redis.conf."""

import asyncio
import json
import os
import shutil
import socket
import ssl
import subprocess
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from yarl import URL

from tests.harness.api import Api
from tests.harness.postgres import PostgresServer, server_folder
from tests.harness.processes import Child, eventually, free_port, wait_for
from tests.harness.redis import RedisServer
from tests.harness.service import Service

DEPLOY = Path(__file__).parents[2] / "deploy"

# Caddy's own authority signs the certificate, and only this test trusts it.
LOCAL_ONLY = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
    ocsp_stapling off
    servers {
        protocols h1 h2
    }
}
"""


class Caddy(Child):
    def __init__(self, folder, services):
        if not shutil.which("caddy"):
            pytest.fail('caddy is not installed. "make test" installs it, or says how.')
        self.port, self.root = free_port(), folder / "caddy/pki/authorities/local/root.crt"
        self.url = f"https://localhost:{self.port}"
        env = {"PATH": os.environ["PATH"], **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))}
        env |= {"DOMAIN": f"localhost:{self.port}", "UPSTREAMS": " ".join(f"127.0.0.1:{s.port}" for s in services)}
        (folder / "Caddyfile").write_text(LOCAL_ONLY + (DEPLOY / "Caddyfile").read_text())
        adapted = subprocess.run(["caddy", "adapt"], cwd=folder, env=env, stdout=subprocess.PIPE, check=True).stdout
        self.assert_local(json.loads(adapted))
        (folder / "caddy.json").write_bytes(adapted)
        super().__init__(["caddy", "run", "--config", folder / "caddy.json"], folder / "caddy.log", env=env)

    def assert_local(self, config):
        """Before it runs: whatever the Caddyfile comes to say, Caddy must not reach past this machine, or change it."""
        apps = config["apps"]
        assert config["admin"] == {"disabled": True}
        assert [server["listen"] for server in apps["http"]["servers"].values()] == [[f"127.0.0.1:{self.port}"]]
        issuers = {issuer["module"] for policy in apps["tls"]["automation"]["policies"] for issuer in policy["issuers"]}
        assert issuers == {"internal"}
        assert apps["pki"]["certificate_authorities"] == {"local": {"install_trust": False}}

    def trust(self):
        return ssl.create_default_context(cafile=self.root)

    def answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), 5) as probe:
                self.trust().wrap_socket(probe, server_hostname="localhost").close()
        except OSError:
            return False
        return True


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    redis = RedisServer(tmp_path_factory.mktemp("redis") / "data")
    place = "--bind", "127.0.0.1", "--port", str(redis.port), "--dir", str(redis.folder)
    redis.command = ["redis-server", str(DEPLOY / "redis.conf"), *place]  # durable only if the file says so
    settings = Path(shutil.copy(DEPLOY / "postgresql.conf", server_folder()))
    postgres = PostgresServer(f"config_file={settings}")  # as the containers do
    flags = "--postgres", postgres.url, "--redis", redis.url, "--trusted-proxy", "127.0.0.1"
    services = [Service(tmp_path_factory.mktemp("service"), *flags) for _ in range(2)]
    caddy = Caddy(tmp_path_factory.mktemp("caddy"), services)
    try:
        for child in postgres, redis, *services, caddy:
            child.start()
        yield SimpleNamespace(redis=redis, services=services, caddy=caddy)
    finally:
        for child in caddy, *services, redis:
            child.kill()
        postgres.discard()


@pytest.fixture
async def api(site):
    connector = aiohttp.TCPConnector(ssl=site.caddy.trust(), family=socket.AF_INET)
    async with aiohttp.ClientSession(connector=connector) as session:
        yield Api(session, site.caddy.url)


def test_the_settings_files_give_no_durability_warning(site, start_redis, start_postgres, start_service):
    careful = [*site.services, start_service("--redis", site.redis.url)]
    for words, flags in (
        ("This Redis", ("--redis", start_redis("--appendfsync", "everysec").url)),
        ("This PostgreSQL", ("--postgres", start_postgres("fsync=off").url)),
    ):
        careless = start_service(*flags)
        wait_for(lambda: words in careless.output)  # noqa: B023
        assert [service.output for service in careful if words in service.output] == []


async def delivered(seat, request):
    """Resends as the clients do. Until its next health check, Caddy 2.6 answers 502 for a body that it had to retry."""

    async def answer():
        reply = await seat.send(request)
        return reply.status != 502 and reply

    return await eventually(answer)


async def test_rolls_and_sockets_go_through_both_processes_and_outlive_one(site, gm):
    assert gm.grant["link"].startswith(f"{site.caddy.url}/")
    sockets = [await gm.join() for _ in range(2)]  # in turn, so one on each process
    await sockets[0].send("roll", table=gm.table, **await gm.fair())
    await sockets[0].until("rolled")
    await gm.send(await gm.fair())
    assert [await one.up_to(3) for one in sockets] == [[2, 3]] * 2

    hearing = asyncio.gather(*(one.next() for one in sockets))
    await asyncio.to_thread(site.services[1].stop)
    for seq in 4, 5:
        assert (await delivered(gm, await gm.fair()))["record"]["seq"] == seq
    assert {frame.get("code") or frame["record"]["seq"] for frame in await hearing} == {1001, 4}
    await gm.verified()


@pytest.mark.parametrize("path", ["/metrics", "/metrics?x", "/%6detrics", "//metrics", "/docs/../metrics"])
async def test_metrics_are_not_public(site, api, path):
    assert site.services[0].request("GET", "/metrics")[0] == 200
    async with api.session.get(URL(api.url + path, encoded=True)) as reply:
        assert reply.status == 404
