"""Builds the offline verifier: one HTML file, made from the sources of the served page.

A page opened from a disk may not import modules, so each module is wrapped in a function, and all go into one script.
The code is otherwise unchanged, so that anyone can read it. The file's security policy lets it load and send nothing.
"""

import posixpath
import re
from base64 import b64encode
from hashlib import sha256

from .paths import CLIENTS

_STYLE = re.compile(r' *<link rel="stylesheet" href="([^"]+)" />\n')
_SCRIPT = re.compile(r' *<script type="module"[^>]* src="([^"]+)"></script>\n')
_PICTURE = re.compile(r'"(web/[^"]+\.svg)"')
_ONLINE_ONLY = re.compile(r' *<p id="save".*?</p>\n| href="\./"', re.DOTALL)
_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*? |class |const )(\w+)", re.MULTILINE)
_UNSUPPORTED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE)


def verifier_page() -> str:
    """Return the whole verifier as HTML."""
    page = _ONLINE_ONLY.sub("", _read("web/verify.html"))
    style = "\n" + "\n".join(_read(path) for path in _STYLE.findall(page))
    modules: dict[str, str] = {}
    for path in _SCRIPT.findall(page):
        _inline_module(path, modules)
    script = "\nconst modules = {};\n\n" + "\n".join(modules.values())

    page = _STYLE.sub("", _SCRIPT.sub("", page))
    page = _PICTURE.sub(lambda path: f'"data:image/svg+xml;base64,{_base64(_read(path[1]).encode())}"', page)
    policy = (
        f"default-src 'none'; script-src {_csp_hash(script)}; style-src {_csp_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}" />\n'
        f'<style>{style}</style>\n<script type="module">{script}</script>\n'
    )
    return page.replace("</head>", f"{head}</head>")


def _inline_module(path: str, modules: dict[str, str], importers: tuple[str, ...] = ()) -> None:
    """Add a module's source to `modules`, after the modules that it imports."""
    if path in importers:
        circle = " -> ".join((*importers[importers.index(path) :], path))
        raise ValueError(f"These imports form a circle, and so cannot go into the offline verifier: {circle}")
    if path in modules:
        return

    def replace_import(statement: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(path), statement[2]))
        _inline_module(other, modules, (*importers, path))
        return f'const {{{statement[1].replace(" as ", ": ")}}} = modules["{other}"];'

    source = _IMPORT.sub(replace_import, _read(path))
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    source = _EXPORT.sub(r"\1\2", source)
    if unsupported := _UNSUPPORTED.search(source):
        raise ValueError(f"{path} cannot go into the offline verifier, because of: {unsupported[0]}")
    modules[path] = f'modules["{path}"] = (() => {{\n{source}return {{ {names} }};\n}})();\n'


def _read(path: str) -> str:
    return (CLIENTS / path).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _csp_hash(text: str) -> str:
    return f"'sha256-{_base64(sha256(text.encode()).digest())}'"
