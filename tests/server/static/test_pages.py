"""Serving the pages and the library."""

import mimetypes
import re

import pytest
from aiohttp import web
from yarl import URL

from rollbridge.server.static.offline_verifier import verifier_page
from rollbridge.server.static.pages import add_pages

PAGES = ["/", "/host", "/join", "/table", "/overlay", "/verify", "/wall", "/wall-overlay"]
TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


@pytest.fixture
async def client(aiohttp_client, monkeypatch):
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")  # as some Windows registries have it
    app = web.Application()
    add_pages(app)
    return await aiohttp_client(app)


@pytest.mark.parametrize("path", PAGES)
async def test_a_page_has_a_strict_policy_and_only_relative_parts_that_are_served(client, path):
    reply = await client.get(path)
    page, policy = await reply.text(), reply.headers["Content-Security-Policy"]
    assert reply.content_type == "text/html"
    assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert ("frame-ancestors 'none'" in policy) == (path not in ("/overlay", "/wall-overlay"))
    assert not re.search(r'(src|href)="(/|\w+:)', page)

    parts = re.findall(r'(?:src|href)="(\S+\.(js|css|svg))"', page)
    assert parts
    for part, suffix in parts:
        served = await client.get(f"/{part}")
        assert (served.status, served.content_type) == (200, TYPES[suffix])


async def test_a_file_is_revalidated_by_its_content(client):
    first, other = await client.get("/js/rollbridge.js"), await client.get("/js/table.js")
    assert first.headers["Cache-Control"] == "no-cache"
    tag = first.headers["ETag"]
    # A proxy that compresses makes the tag weak.
    for known, status in [(tag, 304), (f"W/{tag}", 304), (other.headers["ETag"], 200)]:
        assert (await client.get("/js/rollbridge.js", headers={"If-None-Match": known})).status == status


@pytest.mark.parametrize(
    "path", ["/web/", "/web/table.html", "/js/../../pyproject.toml", "/js/%2e%2e/web/shared/dom.js"]
)
async def test_nothing_else_is_served(client, path):
    assert (await client.session.get(URL(f"{client.make_url('')}{path}", encoded=True))).status == 404


@pytest.mark.parametrize("path", ["/host", "/join", "/table", "/overlay", "/wall"])
async def test_a_link_whose_hash_was_encoded_gets_advice_without_its_secret(client, path):
    reply = await client.session.get(URL(f"{client.make_url('')}{path}%23abc.s3cret", encoded=True))
    text = await reply.text()
    assert (reply.status, reply.content_type) == (404, "text/plain")
    assert 'put "#" in place of "%23"' in text
    assert "s3cret" not in text


async def test_the_offline_verifier_is_a_download(client):
    reply = await client.get("/verify/offline.html")
    assert reply.headers["Content-Disposition"].startswith("attachment")
    assert await reply.text() == verifier_page()
