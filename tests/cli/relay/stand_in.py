"""Discord's Execute Webhook route on loopback, written from Discord's documentation. It uses none of the relay's code.

The pages are Webhook Resource, Rate Limits, Opcodes and Status Codes, and the embed limits of Message Resource.
"""

import json
import math
import re
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.harness.processes import PATIENCE, free_port, wait_for

TOKEN = "s3cret-" + "Wx_9" * 15
PATH = f"/api/webhooks/112233445566778899/{TOKEN}"


def _length(text):
    """The documentation says "characters". This is the strictest reading that is still a count of them."""
    return len(text.strip().encode("utf-16-le")) // 2


def is_valid(message):
    embeds, total = message.get("embeds", []), 0
    for embed in embeds:
        fields = embed.get("fields", [])
        required = [(field.get("name", ""), 256) for field in fields]
        required += [(field.get("value", ""), 1024) for field in fields]
        texts = [(embed.get("title", ""), 256), (embed.get("description", ""), 4096), *required]
        texts += [(embed.get("footer", {}).get("text", ""), 2048), (embed.get("author", {}).get("name", ""), 256)]
        if len(fields) > 25 or any(_length(text) > most for text, most in texts):
            return False
        if not all(text.strip() for text, _ in required) or not 0 <= embed.get("color", 0) <= 0xFFFFFF:
            return False
        datetime.fromisoformat(embed.get("timestamp", "2020-01-01"))
        total += sum(_length(text) for text, _ in texts)
    content = message.get("content", "")
    return bool(embeds or content) and len(embeds) <= 10 and total <= 6000 and _length(content) <= 2000


def texts_of(embed):
    """The parts of an embed in which Discord reads Markdown."""
    fields = [field[part] for field in embed.get("fields", ()) for part in ("name", "value")]
    return [embed.get("title", ""), embed.get("description", ""), *fields]


def markup_in(text):
    """Whatever Discord would act on. A backslash makes any following mark plain."""
    bare = re.sub(r"\\[^\w\s]|\\_", "x", text)
    return re.findall(r"\*\*|[*_~`|\[<@\\]|://|:\w+:|discord\.gg/|^ *(?:[->#]|\d+\. )", bare, re.MULTILINE)


def as_read(embed):
    """An embed's words, as a person would see them."""
    return re.sub(r"\\([^\w\s]|_)|\*\*", lambda found: found[1] or "", "\n".join(texts_of(embed)))


class Discord:
    """Allows `limit` requests in each `window` of seconds. Each of `faults` takes one request, in place of `accept`."""

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{PATH}"
        self.limit, self.window = 50, 1.0
        self.messages, self.queries, self.statuses = [], [], []
        self.faults = deque()
        self.blocked_words = []
        self.deleted = False
        self.holding, self.release = threading.Event(), threading.Event()
        self._used, self._resets, self._banned_until = 0, 0.0, 0.0

    def start(self):
        discord = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                with suppress(ConnectionError):
                    (discord.faults.popleft() if discord.faults else discord.accept)(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def accept(self, request):
        self._reply(request, *self._decide(request))

    def _reply(self, request, status, body, headers):
        self.statuses.append(status)
        content = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        request.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(content)

    def _decide(self, request):
        target, now = urlsplit(request.path), time.monotonic()
        if self.deleted:
            return 404, {"message": "Unknown Webhook", "code": 10015}, {}
        if target.path != PATH:
            return 401, {"message": "Invalid Webhook Token", "code": 50027}, {}
        if now < self._banned_until:
            return self._too_many(self._banned_until - now, {"X-RateLimit-Global": "true"}, "global")
        if now >= self._resets:
            self._used, self._resets = 0, now + self.window
        self._used += 1
        left = math.ceil((self._resets - now) * 1000) / 1000
        headers = {
            "X-RateLimit-Limit": self.limit,
            "X-RateLimit-Remaining": max(self.limit - self._used, 0),
            "X-RateLimit-Reset": time.time() + left,
            "X-RateLimit-Reset-After": left,
            "X-RateLimit-Bucket": "one",
        }
        if self._used > self.limit:
            return self._too_many(left, headers, "user")
        if request.headers.get_content_type() != "application/json" or not is_valid(request.message):
            return 400, {"message": "Invalid Form Body", "code": 50035}, headers
        if any(word in json.dumps(request.message) for word in self.blocked_words):
            return 400, {"message": "Message was blocked by automatic moderation", "code": 200000}, headers
        self.queries.append(query := parse_qs(target.query))
        self.messages.append(request.message)
        if query.get("wait") != ["true"]:
            return 204, None, headers
        return 200, {"id": str(len(self.messages)), **request.message}, headers

    def _too_many(self, wait, headers, scope):
        body = {"message": "You are being rate limited.", "retry_after": wait, "global": scope == "global"}
        return 429, body, headers | {"Retry-After": math.ceil(wait), "X-RateLimit-Scope": scope}

    def answer(self, status, body=None, **headers):
        """A fault that posts nothing."""
        return lambda request: self._reply(request, status, body, headers)

    def global_limit(self, seconds):
        """A fault after which every request gets 429 for a time."""

        def fault(request):
            self._banned_until = time.monotonic() + seconds
            self.accept(request)

        return fault

    def lose_reply(self, request):
        self._decide(request)

    def hold(self, *, posted):
        """A fault that keeps a request waiting for `release`, and has either posted it first or never does."""

        def fault(request):
            reply = self._decide(request) if posted else (503, None, {})
            self.holding.set()
            self.release.wait(PATIENCE)
            self._reply(request, *reply)

        return fault

    @property
    def embeds(self):
        return [embed for message in self.messages for embed in message["embeds"]]

    @property
    def seqs(self):
        """The number on each card, with a `?` if it is marked as a possible repeat."""
        footers = [embed["footer"]["text"] for embed in self.embeds]
        return [f"{text.split()[0][1:]}?" if "may repeat" in text else int(text[1:]) for text in footers]

    def card(self, seq):
        """Wait for a record's card."""
        return wait_for(
            lambda: next((one for one in self.embeds if one["footer"]["text"].split()[0] == f"#{seq}"), None),
            f"the card of record {seq}",
        )
