"""Fixtures that every test may use. Processes that they start are ended with the test."""

import asyncio
import os
import subprocess

import aiohttp
import pytest
from hypothesis import HealthCheck, settings

from rollbridge.server.app import create_app
from rollbridge.server.config import Config
from rollbridge.server.context import CONTEXT
from rollbridge.server.runtime.process import new_loop
from rollbridge.store import open_store
from tests.harness.api import Api
from tests.harness.postgres import PostgresServer
from tests.harness.redis import RedisServer
from tests.harness.release import extract_release
from tests.harness.service import HOST_KEY, Service
from tests.harness.stores import KINDS, StorePlace

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

for _name in [name for name in os.environ if name.startswith("ROLLBRIDGE_")]:
    del os.environ[_name]  # a developer's own settings must not reach the tests


def pytest_asyncio_loop_factories(item):
    """The service's own loop; and for tests that are marked for it, the one that it has on Windows too."""
    return {"own": new_loop} | ({"asyncio": asyncio.new_event_loop} if item.get_closest_marker("both_loops") else {})


@pytest.fixture(autouse=True)
def _own_folders(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ROLLBRIDGE_STATE_DIR", str(folder / "state"))
    monkeypatch.setenv("ROLLBRIDGE_DATA_DIR", str(folder / "data"))


@pytest.fixture
def start_child():
    """Starts a `Child`, and kills it after the test."""
    children = []

    def start(child):
        children.append(child)
        return child.start()

    yield start
    for child in reversed(children):
        child.kill()


@pytest.fixture
def start_redis(start_child, tmp_path_factory):
    return lambda *options, **more: start_child(
        RedisServer(tmp_path_factory.mktemp("redis") / "data", *options, **more)
    )


@pytest.fixture
def redis_server(start_redis):
    return start_redis()


@pytest.fixture
def start_service(start_child, tmp_path_factory):
    return lambda *flags, **more: start_child(Service(tmp_path_factory.mktemp("service"), *flags, **more))


@pytest.fixture
def service(start_service):
    return start_service()


@pytest.fixture(scope="module")
def shared_service(tmp_path_factory):
    """One process for a whole module."""
    running = Service(tmp_path_factory.mktemp("service"))
    yield running.start()
    running.kill()


@pytest.fixture(scope="module")
def _module_redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis") / "data")
    yield server.start()
    server.kill()


@pytest.fixture(scope="session")
def _session_postgres():
    server = PostgresServer()
    yield server.start()
    server.discard()


@pytest.fixture
def postgres_url(_session_postgres):
    """An empty database, on a server that other tests use too."""
    _session_postgres.call("DROP SCHEMA IF EXISTS rollbridge CASCADE")
    return _session_postgres.url


@pytest.fixture
def start_postgres():
    """Starts a `PostgresServer` of the test's own."""
    servers = []

    def start(*settings, **more):
        servers.append(PostgresServer(*settings, **more))
        return servers[-1].start()

    yield start
    for server in servers:
        server.discard()


@pytest.fixture
def postgres_server(start_postgres):
    return start_postgres()


@pytest.fixture(params=KINDS)
def store_place(request):
    """Runs the test on every store, each of them empty."""
    if request.param == "sqlite":
        return StorePlace()
    redis = request.getfixturevalue("_module_redis")
    redis.call("FLUSHALL")
    return StorePlace(redis.url, request.getfixturevalue("postgres_url") if request.param == "postgres" else None)


@pytest.fixture
async def store(store_place, tmp_path):
    opened = await open_store(store_place.location(tmp_path / "store"))
    yield opened
    await opened.close()


@pytest.fixture
async def session():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as opened:
        yield opened


@pytest.fixture
async def start_api(store, aiohttp_server, session, tmp_path):
    """Serves `store` in this process, on a real socket. It takes `Config`'s fields."""
    apis = []

    async def start(store=store, **settings):
        app = create_app(Config(**{"data_dir": tmp_path, "host_key": HOST_KEY, "rate_limit": 0} | settings), store)
        server = await aiohttp_server(app)
        started = Api(session, f"http://127.0.0.1:{server.port}")
        started.context = app[CONTEXT]
        apis.append(started)
        return started

    yield start
    for api in apis:
        await api.close()


@pytest.fixture
async def api(start_api):
    return await start_api()


@pytest.fixture
async def narrow(api):
    return await api.narrow_socket()


@pytest.fixture
async def gm(api):
    return await api.table()


@pytest.fixture(scope="session")
def released_code(tmp_path_factory):
    """The folder of the first release's code."""
    try:
        return extract_release(tmp_path_factory.mktemp("release"))
    except subprocess.CalledProcessError:
        pytest.skip("needs the project's whole git history")
