"""Binds the service's port."""

import errno
import socket

from .process import BACKLOG


class CannotListen(Exception):
    """Raised when the port cannot be bound. The message says what to do."""


def listen(host: str, port: int) -> list[socket.socket]:
    """Return a listening socket for each of the host's addresses that can be bound. Port 0 picks a free port."""
    try:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        found = []
    listeners: list[socket.socket] = []
    for family, address in dict.fromkeys((family, str(address[0])) for family, _, _, _, address in found):
        try:
            both = address == "::" and len(found) == 1 and socket.has_dualstack_ipv6()
            listeners.append(socket.create_server((address, port), family=family, backlog=BACKLOG, dualstack_ipv6=both))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CannotListen(f"Port {port} is in use. Stop what uses it, or pick another with --port.") from None
            if error.errno == errno.EACCES:
                raise CannotListen(f"You may not use port {port}. Pick one above 1023 with --port.") from None
        else:
            port = listeners[0].getsockname()[1]
    if not listeners:
        raise CannotListen(f'"{host}" is no address of this computer. Use --host 127.0.0.1, or 0.0.0.0 for all.')
    return listeners
