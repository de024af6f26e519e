"""Declares routes as data, so that the app and the OpenAPI document come from one list, and checks each request."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import msgspec
from aiohttp import hdrs, web

from rollbridge.operations.host import is_host_key
from rollbridge.operations.long_reads import LongRead
from rollbridge.operations.organisers.accounts import organiser_of_key, organiser_of_wall
from rollbridge.operations.organisers.state import OrganiserState
from rollbridge.protocol.errors import Code, RequestError
from rollbridge.tables.access import Caller, admit_player, check_table_id, hash_secret, unauthorized
from rollbridge.tables.transaction import Transaction, no_such_table

from .context import CONTEXT, Context
from .proxy import client_address
from .rate_limit import seat_rate_key
from .request_body import read_body
from .request_parser import decode_json, decode_query
from .responses import SEAT

P = ParamSpec("P")
T = TypeVar("T")
#: `operator` routes are open to anyone, and not rate-limited. `host` includes organisers, for their own tables. A
#: `proof` token is checked by the route's operation.
Access = Literal[
    "operator", "anyone", "seat", "seat or invite", "host", "seat or host", "host alone", "organiser", "wall", "proof"
]
Handler = Callable[..., Awaitable[web.StreamResponse]]
#: For each successful status, the reply's struct, its media type, the media types that it may have, or None.
Replies = Mapping[int, type | str | tuple[str, ...] | None]

_TAKES_KEYS: tuple[Access, ...] = ("host", "seat or host", "host alone", "organiser")


def bearer_of(request: web.Request, what: str = "TOKEN") -> str:
    """Return the token or key that a request was sent with, or refuse the request. `what` is for the message."""
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise RequestError("unauthorized", f'Send the header "Authorization: Bearer {what}".')
    return token.strip()


def _organiser_rate_key(organiser: OrganiserState) -> Hashable:
    return "organiser", organiser.id


async def _admit_wall(request: web.Request, context: Context, address: str) -> tuple[OrganiserState, Hashable]:
    """Return the organiser whose wall's token a request has, and the allowance that it was charged to.

    A wall has one for each address. So those who watch it at a venue cannot use up what the venue's players need for
    joining, and those who watch from elsewhere cannot stop the venue's screens.
    """
    allowance = address, hash_secret(request.headers.get(hdrs.AUTHORIZATION, "").rpartition(" ")[2].strip())
    context.limiter.take(allowance)
    context.limiter.take(address)
    if not (organiser := await organiser_of_wall(context.service.store, bearer_of(request))):
        raise RequestError("unauthorized", "This wall's link is incomplete, or was replaced. Ask the organiser for it.")
    context.limiter.refund(address)
    return organiser, allowance


@dataclass(frozen=True)
class RequestContext:
    """A request that has passed the rate limit and any check of a key, or of a wall's token.

    A seat's token is checked later, by its operation. `rate_key` names the allowance that the request's work is charged
    to.
    """

    request: web.Request
    server: Context
    caller: Caller
    rate_key: Hashable
    long_read: LongRead
    organiser: OrganiserState | None = None

    def metered(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do work whose cost the request decides, and charge it to the rate limit."""
        return self.server.limiter.metered(self.rate_key, work, *args, **kwargs)

    async def decide(
        self, decision: Callable[Concatenate[Transaction, Caller, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a decision for the caller, at the caller's table."""
        run = self.server.service.write_queues.decide
        return await run(
            self.caller.table, lambda transaction: self.metered(decision, transaction, self.caller, *args, **kwargs)
        )

    async def read(
        self, decision: Callable[Concatenate[Transaction, Caller, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a decision that writes nothing, without waiting in the table's write queue."""
        run = self.server.service.write_queues.read
        return await run(
            self.caller.table, lambda transaction: self.metered(decision, transaction, self.caller, *args, **kwargs)
        )


@dataclass(frozen=True)
class Upload:
    """A body that may be larger than a request, and that its handler gets as bytes. Only a GM or a player may send one.

    `kind` is the struct that it holds as JSON, or None for a file.
    """

    kind: type | None
    max_bytes: int


@dataclass(frozen=True)
class Route:
    """One HTTP operation.

    `errors` lists only the codes that are particular to this route.
    """

    method: str
    path: str
    access: Access
    handler: Handler
    replies: Replies
    body: type | None = None
    query: type | None = None
    errors: tuple[Code, ...] = ()
    upload: Upload | None = None

    def add_to(self, app: web.Application) -> None:
        """Add the route to an app. The pattern lets a parameter hold braces, which aiohttp's own does not."""
        path = self.path.replace("}", ":[^/]+}")
        app.router.add_route(self.method, path, self._handle)
        if self.access == "operator":
            app.router.add_route(hdrs.METH_HEAD, path, self._handle)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        context = request.app[CONTEXT]
        limiter, address = context.limiter, client_address(request, context.config)
        caller = Caller("")
        unauthenticated, organiser = False, None
        allowance: Hashable = address
        if self.access in ("anyone", "proof"):
            limiter.take(address)
        elif self.access == "wall":
            organiser, allowance = await _admit_wall(request, context, address)
        elif self.access != "operator":
            caller, unauthenticated, organiser = await self._identify(request, context, address)
            allowance = _organiser_rate_key(organiser) if organiser else address
        if caller.seat:
            request[SEAT], allowance = caller, seat_rate_key(caller)
        inputs = (
            [decode_json(await read_body(request, context.config.stalled) or b"{}", self.body)] if self.body else []
        )
        inputs += [decode_query(request.query, self.query)] if self.query else []
        rate_key = address if unauthenticated else allowance
        long_read = context.service.long_reads.begin(caller.table or (organiser.id if organiser else ""))
        try:
            with limiter.forget_if_unauthorized(caller):
                ctx = RequestContext(request, context, caller, rate_key, long_read, organiser)
                response = await (self._upload(ctx, self.upload, inputs) if self.upload else self.handler(ctx, *inputs))
            if unauthenticated:
                limiter.mark_authenticated(address, caller)
        finally:  # A long read begins only once the token is accepted, so it is safe to charge the seat.
            limiter.charge(allowance, long_read.seconds)
        return response

    async def _upload(self, ctx: RequestContext, upload: Upload, inputs: list[Any]) -> web.StreamResponse:
        await ctx.read(admit_player, "load or change that")  # The token is checked before a large body is read.
        async with ctx.server.uploads.turn(ctx.caller.table):
            content = await read_body(ctx.request, ctx.server.config.stalled, upload.max_bytes)
            return await self.handler(ctx, content, *inputs)

    async def _identify(
        self, request: web.Request, context: Context, address: str
    ) -> tuple[Caller, bool, OrganiserState | None]:
        """Return the caller, whether its address was charged for a token yet to be checked, and any organiser."""
        table, takes_seats = request.match_info.get("table", ""), self.access.startswith("seat")
        try:
            token = bearer_of(request, "TOKEN" if takes_seats else "HOST_KEY")
        except RequestError:
            context.limiter.take(address)
            raise
        seat = Caller.from_token(table, token)
        unauthenticated = context.limiter.admit(address, seat)
        if self.access in _TAKES_KEYS:
            store = context.service.store
            is_host = await is_host_key(store, token, context.config.host_key)
            if (organiser := None if is_host else await organiser_of_key(store, token)) or is_host:
                context.limiter.refund(address)
                self._check_keyholder(context, table and check_table_id(table), organiser)
                return Caller(table), False, organiser
        if not takes_seats:
            raise RequestError(
                "unauthorized",
                'That is not the host key, nor the key of an organiser. "rollbridge host-key" shows or resets the '
                "host's, and the host can give an organiser a new one.",
            )
        if "." in token:
            raise RequestError(
                "unauthorized", "That looks like a link. Send only the token: the part after its last dot."
            )
        if not seat.table:
            raise unauthorized()
        return seat, unauthenticated, None

    def _check_keyholder(self, context: Context, table: str, organiser: OrganiserState | None) -> None:
        """Refuse the host, or an organiser, whom this route or this table is not for."""
        if not organiser:
            if self.access == "organiser":
                raise RequestError("forbidden", "Only an organiser has a wall. Add one, and use their key.")
            return
        context.limiter.take(_organiser_rate_key(organiser))
        if self.access == "host alone":
            raise RequestError("forbidden", "Only the host may manage organisers. Ask the host.")
        if table and table not in organiser.tables:
            raise no_such_table()


@dataclass(frozen=True)
class Routes:
    """The routes of one topic."""

    topic: str
    all: list[Route] = field(default_factory=list)

    def add(
        self, method: str, path: str, access: Access, replies: Replies, **options: Any
    ) -> Callable[[Handler], Handler]:
        """Declare the decorated function as a route. Its docstring describes it in the OpenAPI document."""

        def register(handler: Handler) -> Handler:
            self.all.append(Route(method, path, access, handler, replies, **options))
            return handler

        return register


def reply(value: msgspec.Struct | bytes, status: int = 200) -> web.Response:
    """Return a JSON response, given a struct or JSON that is already encoded."""
    body = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return web.Response(
        body=body, status=status, content_type="application/json", headers={"Cache-Control": "no-store"}
    )
