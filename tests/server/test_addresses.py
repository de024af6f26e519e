"""Who is told the service's addresses on its networks."""

from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest

from rollbridge.server.addresses import network_urls
from rollbridge.server.config import Config

EVERYWHERE = "0.0.0.0", 8765


@pytest.fixture(autouse=True)
def _adapters(monkeypatch):
    ips = [ifaddr.IP(ip, 8, "") for ip in ("127.0.0.1", "172.17.0.1", "169.254.1.1", "192.168.1.20")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])


def told(remote="127.0.0.1", headers=(), bound_to=EVERYWHERE, **config):
    transport = SimpleNamespace(get_extra_info={"sockname": ("127.0.0.1", 8765)}.get)
    request = SimpleNamespace(remote=remote, headers=headers, transport=transport)
    return network_urls(request, Config(data_dir=Path(), bound_to=bound_to, **config))


def test_this_computer_is_told_the_home_network_first():
    assert told() == ["http://192.168.1.20:8765", "http://172.17.0.1:8765"]


@pytest.mark.parametrize(
    "case",
    [
        {"remote": "192.168.1.77"},
        {"headers": {"X-Forwarded-For": "203.0.113.9"}},
        {"bound_to": ("127.0.0.1", 8765)},
        {"public_url": "https://dice.example"},
    ],
)
def test_nobody_else_is(case):
    assert told(**case) == []
