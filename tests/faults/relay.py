"""A relay in front of a server, such as Redis, that can lose what the server sends."""

import asyncio
import contextlib


class Relay:
    """`lose(sent, data)` is asked about each piece from the server, with what its client last sent.

    It answers "drop" to lose the piece in silence, "cut" to lose it with the connection, or None.
    """

    def __init__(self, port):
        self.port = port
        self.lose = lambda sent, data: None
        self.lost = 0
        self.writers = []

    async def __aenter__(self):
        self.server = await asyncio.start_server(self.relay, "127.0.0.1", 0)
        self.own_port = self.server.sockets[0].getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.own_port}/0"
        return self

    async def __aexit__(self, *_):
        self.server.close()
        for writer in self.writers:
            writer.transport.abort()

    async def relay(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers += to_client, to_server
        sent = b""

        async def carry(reader, writer):
            nonlocal sent
            with contextlib.suppress(ConnectionError):
                while data := await reader.read(2**20):
                    if reader is from_client:
                        sent = data
                    elif fate := self.lose(sent, data):
                        self.lost += 1
                        if fate == "cut":
                            break
                        continue
                    writer.write(data)
            to_client.close()
            to_server.close()

        await asyncio.gather(carry(from_client, to_server), carry(from_server, to_client))
