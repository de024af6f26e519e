"""How the commands read their arguments. A link is a secret, so it is picked out before click could echo it."""

import os
import re
from collections.abc import Coroutine
from difflib import get_close_matches
from typing import Any

import click

from rollbridge.cli.output.terminal import CommandError, print_json

_LINK = re.compile(
    r"^[\s<\"'`]*https?://|/(table|host|join|wall|wall-overlay)/?(#|%23)|[0-9a-f]{32}\.[\w-]{16}", re.IGNORECASE
)
_OPTION = re.compile(r"--[a-z][a-z-]+(?==|$)")

LINK_VARIABLE = "ROLLBRIDGE_LINK"


class Command(click.Command):
    """Takes a link anywhere among its arguments, may be `async`, and with `--json` prints a failure as JSON too."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        params = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        options = {name: param for param in params for name in (*param.opts, *param.secondary_opts)}
        named: list[str] = []
        plain: list[str] = []
        words, dashed = iter(args), False
        for word in words:
            name = word.partition("=")[0]
            if word == "--" and not dashed:
                dashed = True
            elif name in options and not dashed:
                named.append(word)
                if word == name and not options[name].is_flag:
                    if (value := next(words, None)) is None:
                        raise click.BadOptionUsage(name, f"{name} needs a value.", ctx)
                    named.append(value)
            elif not dashed and (unknown := _OPTION.match(word)):
                raise click.NoSuchOption(unknown[0], possibilities=get_close_matches(unknown[0], options, 1), ctx=ctx)
            elif _LINK.search(word):
                named.append(f"--link={word}")
            else:
                plain.append(word)  # A word such as `-1d4` is a formula, not an option.
        links = sum(word.partition("=")[0] == "--link" for word in named)
        if links > 1 and "--link" in options and not options["--link"].multiple:
            ctx.fail("Give one link only.")
        return super().parse_args(ctx, [*named, "--", *plain])

    def invoke(self, ctx: click.Context) -> None:
        try:
            if isinstance(work := super().invoke(ctx), Coroutine):
                from rollbridge.cli.errors import run

                run(work)
        except CommandError as failure:
            if ctx.params.get("as_json"):
                print_json({"error": {"code": "failed", "message": failure.message, **failure.details}})
            raise


class CommandGroup(click.Group):
    command_class = Command


def link_in_environment() -> str | None:
    return os.environ.get(LINK_VARIABLE, "").strip() or None


def is_host_link(link: str) -> bool:
    return re.search("/host/?#", link) is not None


def is_invite_link(link: str) -> bool:
    return re.search("/join/?#", link) is not None


link_option = click.option(
    "--link", metavar="LINK", help=f"A seat's link, with or without --link; or ${LINK_VARIABLE}."
)
id_option = click.option(
    "--id", "request_id", metavar="ID", help="The id of a request that got no answer, to send it again safely."
)
visibility_option = click.option(
    "--visibility",
    type=click.Choice(["public", "gm", "blind"], case_sensitive=False),
    help="Who sees it: everyone, you and the GMs, or only the GMs.",
)
show_total_option = click.option("--show-total", is_flag=True, help="Hide the roll, but let everyone see its total.")
sheet_owner_option = click.option("--owner", metavar="SEAT", help="Whose sheet it is, if several have its name.")
yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


class _Seq(click.ParamType):  # type: ignore[type-arg]
    name = "seq"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if not re.fullmatch("#?[0-9]{1,15}", str(value)):
            self.fail("Give a record's number, as `rollbridge history` shows it.", param, ctx)
        return int(str(value).lstrip("#"))


SEQ = _Seq()
