import pytest
from aiohttp import web

from rollbridge.client import Host, Seat


@pytest.fixture
async def host(service):
    async with Host(service.url, service.host_key) as opened:
        yield opened


@pytest.fixture
async def ines(host):
    async with Host((await host.add_organiser("Ines")).link) as opened:
        yield opened


@pytest.fixture
async def gm(ines):
    async with Seat((await ines.create_table("Friday")).link) as seat:
        yield seat


@pytest.fixture
def answering(aiohttp_server):
    """Starts a service that gives one answer to every request, and returns its address."""

    async def start(answer):
        async def handle(_request):
            return web.json_response(answer)

        app = web.Application()
        app.router.add_route("*", "/{path:.*}", handle)
        return f"http://127.0.0.1:{(await aiohttp_server(app)).port}"

    return start
