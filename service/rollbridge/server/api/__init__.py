"""The HTTP routes. A handler calls one operation and encodes its result."""

from . import game, macros, records, service, sheets, systems, tables

TOPICS = (tables.routes, records.routes, sheets.routes, game.routes, macros.routes, systems.routes, service.routes)
