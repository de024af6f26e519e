import pytest

from rollbridge.cli import addresses


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """The addresses that the commands take for this computer's network. By default it has none."""
    hosts = []
    monkeypatch.setattr(addresses, "network_hosts", lambda: hosts)
    return hosts


@pytest.fixture
def host_link(service):
    return f"{service.url}/host#{service.host_key}"
