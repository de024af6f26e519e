"""The HTTP routes. A handler calls one operation and encodes its result."""

from . import game, invites, macros, organisers, records, service, sharing, sheets, systems, tables

TOPICS = tuple(
    topic.routes for topic in (tables, invites, records, sheets, game, macros, sharing, organisers, systems, service)
)
