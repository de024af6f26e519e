"""Serves the browser's pages and the JavaScript library.

The files are read once, at start, and each gets its own route, so no path from a request ever reaches the disk.
"""

from hashlib import sha256

from aiohttp import web
from aiohttp.typedefs import Handler

from .offline_verifier import verifier_page
from .paths import CLIENTS

_OVERLAYS = ("overlay", "wall-overlay")
_PAGES = {"/": "index"} | {f"/{name}": name for name in ("host", "join", "table", "verify", "wall", *_OVERLAYS)}

# `mimetypes` is not used, because the Windows registry may call .js plain text, and then no module would load.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_UNFRAMED = f"{_POLICY}; frame-ancestors 'none'"


def add_pages(app: web.Application) -> None:
    """Serve the pages, with their parts under `/web/` and the library under `/js/`."""
    for route, name in _PAGES.items():
        # Only the overlays may be framed. Streaming tools need that, and nothing in them can roll.
        policy = _POLICY if name in _OVERLAYS else _UNFRAMED
        page = (CLIENTS / "web" / f"{name}.html").read_bytes()
        app.router.add_get(route, file_handler(page, ".html", {"Content-Security-Policy": policy}))
        if route != "/":
            app.router.add_get(f"{route}/", _redirect(f"..{route}"))
            app.router.add_get(f"{route}{{secret:#.+}}", _explain_encoded_hash)

    # The offline verifier has its security policy in a meta tag, so that the policy also applies to the saved file.
    saved = {"Content-Disposition": 'attachment; filename="rollbridge-verifier.html"'}
    app.router.add_get("/verify/offline.html", file_handler(verifier_page().encode(), ".html", saved))

    for folder in ("web", "js"):
        for path in sorted((CLIENTS / folder).rglob("*")):
            if path.suffix in _TYPES and path.suffix != ".html":
                route = f"/{path.relative_to(CLIENTS).as_posix()}"
                app.router.add_get(
                    route, file_handler(path.read_bytes(), path.suffix, {"Content-Security-Policy": _POLICY})
                )


def file_handler(body: bytes, suffix: str, extra: dict[str, str]) -> Handler:
    """Return a handler that serves these bytes, or 304 to a browser that already has them."""
    # The ETag is a hash of the content, so that every machine behind one address gives the same tag.
    tag = sha256(body).hexdigest()[:32]
    headers = {
        "ETag": f'"{tag}"',
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        **extra,
    }

    async def handle(request: web.Request) -> web.Response:
        if any(known.value == tag for known in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        return web.Response(body=body, content_type=_TYPES[suffix], charset="utf-8", headers=headers)

    return handle


async def _explain_encoded_hash(_request: web.Request) -> web.Response:
    """Answer a link whose `#` a chat app has encoded. Its secret was then in the path, which a proxy may log."""
    advice = (
        'This link was changed on its way to you. In the address, put "#" in place of "%23", and open it again.\n'
        "The changed link may have been logged, so have it replaced with a new one."
    )
    return web.Response(status=404, text=advice, headers={"Cache-Control": "no-store"})


def _redirect(location: str) -> Handler:
    """Return a handler that redirects. A final slash would break a page's URLs, which are relative to suit proxies."""

    async def handle(request: web.Request) -> web.Response:
        return web.Response(status=308, headers={"Location": location})

    return handle
