"""Making users' text safe for one line of a chat, a terminal or a Markdown file."""

import re

# Controls (a terminal's escapes among them), line breaks, and the marks that turn the text around them backwards.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
# These mean something within a line, to CommonMark, GitHub or Discord. So do the starts of links and of emoji.
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>&$@#]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def one_line(text: str) -> str:
    """Replace each run of control characters with a space."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def escape_markdown(text: str) -> str:
    """Return one line that Markdown shows as it is. It must not start a line, where `-` or `1.` would begin a list."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))
