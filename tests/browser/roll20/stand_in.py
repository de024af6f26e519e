"""What a browser gets when it asks for Roll20's address: the stand-in for a game, from this folder."""

import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

HERE = Path(__file__).parent
ROLL20 = "https://app.roll20.net"
POLICY = "default-src 'self'"

READ_CARDS = """() => [...document.querySelectorAll("#textchat table")].map((card) => ({
  name: card.caption.textContent,
  ...Object.fromEntries([...card.rows].map((row) => [...row.cells].map((cell) => cell.textContent))),
}))"""


def stand_in_file(url, page_url):
    """The headers and the text at `url`, when the page at `page_url` asks for it."""
    path = urlsplit(url).path
    if path == "/editor/startjs":
        [campaign] = parse_qs(urlsplit(page_url).query)["campaign"]
        title = json.dumps(f"Game {campaign} | Roll20")
        player = json.dumps({"attributes": {"displayname": "Mara R."}})
        script = f"var campaign_id = {campaign}, currentPlayer = {player}; document.title = {title};"
        return {"Content-Type": "text/javascript"}, script
    if path == "/editor.js":
        return {"Content-Type": "text/javascript"}, (HERE / "editor.js").read_text("utf-8")
    if path == "/editor.css":
        return {"Content-Type": "text/css"}, (HERE / "editor.css").read_text("utf-8")
    return {"Content-Type": "text/html", "Content-Security-Policy": POLICY}, (HERE / "editor.html").read_text("utf-8")
