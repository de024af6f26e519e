"""A stand-in for a Foundry server, and for a user at it. The page is in `standin/`."""

import io
import json
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


class World(ThreadingHTTPServer):
    """Installs the module from a service, as "Install Module" does, and passes every message to every client."""

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {f"/{path.name}": path.read_bytes() for path in (Path(__file__).parent / "standin").iterdir()}
        self.install(service, "rollbridge")
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.events, self.stored, self.online = [], {}, set()
        # Foundry may replace a message whose id is taken, or refuse the new one. `collisions` counts both.
        self.taken_id, self.collisions = "replace", 0
        self.changed = threading.Condition()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def install(self, service, folder):
        download = service.request("GET", "/foundry/module.json")[1]["download"]
        archive = zipfile.ZipFile(io.BytesIO(service.request("GET", download.removeprefix(service.url))[1]))
        self.files |= {f"/modules/{folder}/{name}": archive.read(name) for name in archive.namelist()}

    @property
    def messages(self):
        return list(self.stored.values())

    @property
    def cards(self):
        """The numbers on each card, in the order of posting."""
        claims = [message["flags"].get("rollbridge") for message in self.messages]
        return [[ref["seq"] for ref in claim["records"]] for claim in claims if claim]

    def announce(self, **event):
        with self.changed:
            self.events.append(event)
            self.changed.notify_all()

    def write(self, action, data):
        with self.changed:
            if action == "shared":
                self.announce(shared=data)
            elif action == "delete":
                del self.stored[data["_id"]]
                self.announce(deleted=data["_id"])
            else:
                if action == "create" and data["_id"] in self.stored:
                    self.collisions += 1
                    if self.taken_id == "refuse":
                        return False
                known = (
                    self.stored[data["_id"]] if action == "update" else {"_stats": {"createdTime": time.time() * 1000}}
                )
                self.stored[data["_id"]] = known | data | {"_stats": known["_stats"]}
                self.announce(message=self.stored[data["_id"]], action=action)
            return True

    def clear_chat(self):
        for id_ in list(self.stored):
            self.write("delete", {"_id": id_})

    def set_online(self, user, online):
        self.online = self.online | {user} if online else self.online - {user}
        self.announce(online=sorted(self.online))

    def close(self):
        self.announce()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A closed page leaves its long poll behind."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        world, (path, _, query) = self.server, self.path.partition("?")
        if path != "/events":
            return self.answer(200, world.files[path], TYPES.get(Path(path).suffix, "application/json"))
        after = int(query.removeprefix("after="))
        with world.changed:
            world.changed.wait_for(lambda: len(world.events) > after, 60)
        return self.answer(200, json.dumps(world.events[after:]).encode())

    def do_POST(self):
        data = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = 200 if self.server.write(self.path[1:], data) else 409
        self.answer(status, str(len(self.server.events)).encode())

    def answer(self, status, body=b"", content_type="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class User:
    """One user's tab. The users named `gm` and `assistant` are Foundry's GMs."""

    def __init__(self, world, page, name, grant):
        self.world, self.page, self.name, self.grant = world, page, name, grant
        self.dialog, self.notices = page.locator("dialog"), page.locator("#notifications")
        self.messages = page.locator("#chat .chat-message")
        self.last = self.messages.last
        self.marks, self.alerts = self.messages.locator(".rollbridge-witnesses"), page.get_by_role("alert")
        self.prompts = page.locator(".rollbridge-prompt")

    def paste(self, link):
        self.dialog.get_by_label("Your link").fill(link)
        self.dialog.get_by_role("button", name="Join").click()
        return self

    def until(self, condition):
        self.page.wait_for_function(f"() => {condition}", polling=20)
        return self

    def seated(self):
        return self.until("globalThis.rollbridge?.table?.state === 'live'")

    def witnessing(self):
        return self.until("globalThis.rollbridge?.table?.isWitnessing")

    def macro(self, script, **values):
        """Run a script macro, which has the selected token's actor in scope."""
        scope = f"const actor = standin.selected, {{{', '.join(values)}}} = given;"
        return self.page.evaluate(f"async (given) => {{ {scope}\n{script}\n}}", values)

    def roll(self, formula, **options):
        return self.macro("return rollbridge.roll(formula, options)", formula=formula, options=options)

    def failure(self, call):
        """The code with which a call rejects."""
        return self.macro(f"return {call}.then(() => 'no failure', (error) => error.code)")

    def type(self, text):
        self.macro("await standin.type(text)", text=text)

    def select(self, name, values=None):
        self.macro("standin.selected = standin.actor(name, data)", name=name, data=values or {})

    def set_mode(self, mode):
        self.macro(
            "game.settings.set('core', game.release.generation < 14 ? 'rollMode' : 'messageMode', mode)", mode=mode
        )

    def opt_in(self, *dice):
        """Choose Rollbridge in Configure Dice for these dice, such as "d20", or as v14's "default"."""
        self.macro("await standin.configureDice(choices)", choices=dict.fromkeys(dice, "rollbridge"))
        return self

    def press(self, formula, **options):
        """Press a sheet's button that makes a roll with these options, and return the results of its dice."""
        script = """
            const roll = await new Roll(formula, {}, options).evaluate();
            await roll.toMessage();
            return [...new Set(roll.dice)].flatMap((term) => term.results.map(({ result }) => result));
        """
        return self.macro(script, formula=formula, options=options)

    def answer(self, formula=None):
        """Press the one prompt's button, perhaps after changing its formula."""
        if formula:
            self.prompts.get_by_label("Formula").fill(formula)
        self.prompts.get_by_role("button").click()
        expect(self.prompts).to_have_count(0)

    def card(self, index):
        card = self.messages.nth(index)
        expect(card).to_be_visible()
        return card

    def settled(self, seq):
        """Wait until this browser has nothing left to post, up to this record."""
        seats = "Object.values(game.settings.get('rollbridge', 'seats'))"
        return self.until(f"{seats}.some((seat) => seat.settled?.seq >= {seq})")

    def skip_ahead(self, seq):
        """Once this record has come, let the time that the module waits go by. Needs `page.clock.install()`."""
        self.until(f"rollbridge.table.head.seq >= {seq}").page.clock.fast_forward(11_000)
        return self

    def leave(self):
        self.page.close()
        self.world.set_online(self.name, False)
