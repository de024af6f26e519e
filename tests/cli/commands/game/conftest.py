import pytest


@pytest.fixture
def gm(shared_service, monkeypatch):
    """The GM, whose link the commands use unless they are given another."""
    gm = shared_service.create_table("Friday", "roll20")
    monkeypatch.setenv("ROLLBRIDGE_LINK", gm["link"])
    return gm


@pytest.fixture
def mara(shared_service, gm):
    return shared_service.add_seat(gm, "Mara")["link"]


@pytest.fixture
def tom(shared_service, gm, mara):
    return shared_service.add_seat(gm, "Tom")["link"]
