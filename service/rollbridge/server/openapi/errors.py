"""What each error means, and which ones a route can give."""

from typing import get_args

from rollbridge.protocol.errors import Code
from rollbridge.server.routing import Route

MEANINGS: dict[Code, str] = {
    "bad_request": "The request is malformed, has an unknown field, or breaks a rule. The message says which.",
    "visibility_needed": "The roll reads a private sheet, and the request gives no `visibility`.",
    "unauthorized": "The token or host key is missing, wrong or revoked. A table that does not exist gets it too.",
    "forbidden": "This seat may not do that, or `--allow-origin` leaves out the page's origin.",
    "not_found": "What the request names is not there.",
    "commit_spent": "That is not the seat's pending commit; `commit` is. Never roll again without asking the user.",
    "id_reused": "The caller used this id for a different request, or for a link that cannot be shown again.",
    "table_full": "The table is at its limit of seats, sheets, roll tables, macros, combatants, invites or log size.",
    "table_ended": "The table has ended, and is read-only.",
    "table_limit": "The organiser has as many tables as the host allows, or the service as many organisers as it may.",
    "name_taken": "A seat at the table has that name already.",
    "last_gm": "A table's last GM cannot be removed.",
    "not_hidden": "The record is not a hidden roll, a call with a sealed target, or a private sheet.",
    "not_pending": "The record is not a roll that waits for a choice of dice.",
    "already_kept": "Other dice were kept for this roll.",
    "cannot_apply": "The record is not a hidden roll with effects, or they no longer fit its character's sheet.",
    "already_answered": "This seat has answered that call, and may do so only once.",
    "call_closed": "The call was closed before this seat answered it.",
    "no_fight": "No fight is under way.",
    "sheet_exists": "The name is taken, by a sheet that differs in case or by one that `new` would replace.",
    "sheet_changed": "The sheet has changed since the `seq` that was sent.",
    "rolltable_exists": "The name is taken, by a different roll table that `new` would replace.",
    "rolltable_changed": "The roll table has changed since the `seq` that was sent.",
    "macro_exists": "The name is taken, by a different macro that `new` would replace.",
    "already_joined": "This socket is at that table already.",
    "too_many_tables": "This socket is at as many tables as it may be.",
    "diverged": "The table's history is not the one that the client saw. Tell the user.",
    "too_large": "The body is over 64 KiB, or over the larger limit that its route states.",
    "bad_formula": "The formula cannot be rolled. `position` says where. A `misread` may have a `suggestion`.",
    "rate_limited": "Too many requests. Nothing was done: wait, and send it again.",
    "internal": "A fault in Rollbridge, which the host's log shows.",
    "store_unavailable": "The store is away, or the service is stopping. The outcome is unknown: do as it advises.",
}


def codes_of(route: Route) -> list[Code]:
    """Return a route's own error codes, and those of the checks that its requests go through."""
    codes: set[Code] = {*route.errors, "forbidden", "internal"}
    if route.access != "operator":
        codes.add("rate_limited")
    if route.access not in ("operator", "anyone"):
        codes |= {"unauthorized", "store_unavailable"}
    if route.body or route.query or route.upload:
        codes.add("bad_request")
    if route.body or route.upload:
        codes.add("too_large")
    return [code for code in get_args(Code) if code in codes]
