import asyncio

import pytest

from tests.faults.game import Game
from tests.harness.stores import StorePlace


@pytest.fixture
def start_pair(start_service):
    """Two processes over one Redis, and perhaps PostgreSQL. They start off the loop, which may be running a relay."""

    async def start(redis_url, postgres_url=None):
        flags = StorePlace(redis_url, postgres_url).flags
        return await asyncio.gather(*(asyncio.to_thread(start_service, *flags) for _ in range(2)))

    return start


@pytest.fixture(params=["redis", "postgres"])
async def pair(request, redis_server, start_pair):
    """Runs the test on two processes over each store that they can share."""
    postgres_url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return await start_pair(redis_server.url, postgres_url)


@pytest.fixture
async def start_game(session):
    games = []

    async def start(*services):
        games.append(Game(session, services))
        return await games[-1].start()

    yield start
    for game in games:
        await game.close()
