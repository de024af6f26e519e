import pytest

from rollbridge.client import Seat


@pytest.fixture
def table(shared_service):
    return shared_service.create_table()


@pytest.fixture
async def gm(table, notices):
    async with Seat(table["link"], on_notice=notices.append) as seat:
        yield seat


@pytest.fixture
async def mara(gm, notices):
    async with Seat((await gm.add_seat("Mara")).link, on_notice=notices.append) as seat:
        yield seat


@pytest.fixture
async def tom(gm, mara, notices):
    async with Seat((await gm.add_seat("Tom")).link, on_notice=notices.append) as seat:
        yield seat
