"""The aiohttp application."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from rollbridge.protocol.errors import Failure, RequestError, status_of
from rollbridge.server.static.downloads import add_downloads
from rollbridge.server.static.pages import add_pages
from rollbridge.server.websocket.connection import SOCKETS, Sockets
from rollbridge.store import Store

from .api import TOPICS
from .config import Config
from .context import CONTEXT, Context
from .openapi import add_docs
from .proxy import origin_allowed
from .request_parser import MAX_BYTES
from .responses import send
from .routing import reply

_FINISH_SECONDS = 5
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "86400",
}


def _error_response(refusal: RequestError) -> web.Response:
    response = reply(Failure(refusal.problem), status_of(refusal.code))
    if refusal.problem.retry_after is not None:
        response.headers[hdrs.RETRY_AFTER] = str(math.ceil(refusal.problem.retry_after))
    if refusal.code == "unauthorized":
        response.headers[hdrs.WWW_AUTHENTICATE] = "Bearer"
    return response


@web.middleware
async def _send_in_time(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    if response.status != 101:  # A socket's answer has been sent, and its connection is no longer aiohttp's.
        await send(request, response)
    return response


@web.middleware
async def _handle_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    context = request.app[CONTEXT]
    try:
        if not origin_allowed(request, context.config):
            raise RequestError(
                "forbidden", "Pages of this origin may not use the service. The host can add --allow-origin."
            )
        if request.method == hdrs.METH_OPTIONS and hdrs.ACCESS_CONTROL_REQUEST_METHOD in request.headers:
            return web.Response(status=204, headers=_PREFLIGHT)
        return await handler(request)
    except web.HTTPMethodNotAllowed as error:
        allowed = ", ".join(sorted(error.allowed_methods))
        response = _error_response(
            context.refusal(RequestError("method_not_allowed", f"This route takes only {allowed}."))
        )
        response.headers[hdrs.ALLOW] = allowed
        return response
    except (web.HTTPNotFound, web.HTTPForbidden):
        return _error_response(context.refusal(RequestError("not_found", "There is no such route. /docs lists them.")))
    except web.HTTPException:
        raise
    except Exception as error:
        return _error_response(context.refusal(error))


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if response.status == 101:
        return
    config, headers = request.app[CONTEXT].config, response.headers
    headers["X-Content-Type-Options"] = "nosniff"
    headers[hdrs.ACCESS_CONTROL_EXPOSE_HEADERS] = "Retry-After"
    if not config.allow_origins:
        headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = "*"  # There are no cookies, so another site cannot act as the user.
        return
    headers.add(hdrs.VARY, hdrs.ORIGIN)
    if hdrs.ORIGIN in request.headers and origin_allowed(request, config):
        headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = request.headers[hdrs.ORIGIN]


async def _finish_writes(context: Context) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(context.service.finish_writes(), _FINISH_SECONDS)


async def _background(app: web.Application) -> AsyncIterator[None]:
    context = app[CONTEXT]
    maintenance = asyncio.create_task(context.service.run_maintenance(context.config.head_check, context.store_failed))
    yield
    maintenance.cancel()
    await asyncio.wait([maintenance])
    await _finish_writes(context)
    await context.service.close()
    await context.odds.close()
    await context.uploads.close()


async def wind_down(app: web.Application) -> None:
    """Stop taking rolls by socket, finish those in flight, and then close the sockets."""
    context = app[CONTEXT]
    context.stopping = True
    await _finish_writes(context)
    await app[SOCKETS].close()


def create_app(config: Config, store: Store) -> web.Application:
    """Create the application, over a store that the caller opens and closes."""
    app = web.Application(
        middlewares=[_send_in_time, _handle_errors],
        client_max_size=MAX_BYTES,
        handler_args={"auto_decompress": False},  # `read_body` decompresses, within the size limit.
    )
    app[CONTEXT] = Context(config, store)
    app[SOCKETS] = Sockets(app[CONTEXT])
    for topic in TOPICS:
        for route in topic.all:
            route.add_to(app)
    add_docs(app)
    add_pages(app)
    add_downloads(app)
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(wind_down)
    app.cleanup_ctx.append(_background)
    return app
