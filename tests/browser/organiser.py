"""An organiser of a running service, for the tests of their page and their wall."""


class Organiser:
    """Adds an organiser, and makes requests with their key."""

    def __init__(self, service, name="Dragonmeet", **fields):
        self.service = service
        status, grant = service.request("POST", "/v1/organisers", service.host_key, {"name": name, **fields})
        assert status == 201, grant
        self.id, self.key, self.link = grant["organiser"], grant["key"], grant["link"]

    def call(self, method, path, body=None):
        status, reply = self.service.request(method, path, self.key, body)
        assert status < 300, reply
        return reply

    def create_table(self, name="Friday", system="roll20", gm="GM"):
        return self.call("POST", "/v1/tables", {"name": name, "system": system, "gm": gm})

    def wall(self):
        return self.call("GET", "/v1/wall")
