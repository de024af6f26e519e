"""The `rollbridge` command. A subcommand's module is loaded only when it runs, so that a local roll starts fast."""

import errno
import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from rollbridge import __version__

_SECTIONS = {
    "Rolling": ("roll", "odds", "keep", "apply", "watch", "witness", "sheet", "macro", "rolltable"),
    "Running a game": ("call", "answer", "initiative"),
    "Sharing": ("invite", "join", "transcript", "organiser", "wall"),
    "Looking back": ("history", "stats", "reveal", "receipt", "export", "verify"),
    "Hosting": ("serve", "table", "seat", "relay", "host-key", "reseed", "backup", "restore", "migrate"),
}
# The module that defines each command, as a click object of the command's name with `_` for `-`.
_MODULES = {name: f"commands.{name}" for section in _SECTIONS.values() for name in section} | {
    "reveal": "commands.hidden_rolls",
    "apply": "commands.hidden_rolls",
    **{name: f"commands.sharing.{name}" for name in _SECTIONS["Sharing"]},
    "call": "commands.game.call",
    "answer": "commands.game.answer",
    "initiative": "commands.game.initiative",
    "serve": "host.serve",
    "host-key": "host.host_key",
    "reseed": "host.reseed",
    "backup": "host.backup",
    "relay": "relay.command",
    "restore": "host.backup",
    "migrate": "host.backup",
}

# What a shell reports for SIGINT and SIGPIPE. Click's 1 would read as `verify`'s "not sound".
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def _load(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name.replace("-", "_"))
    return command


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # A Windows code page lacks most characters.
        # On Windows click would expand `2*3` as a file pattern, and `%x%` as a variable.
        return super().main(*args, **{"windows_expand_args": False, **options})

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except (KeyboardInterrupt, click.Abort):
            click.echo(err=True)
            ctx.exit(_INTERRUPTED)
        except click.UsageError as error:
            from rollbridge.cli.output.terminal import styled, without_secrets

            raise click.UsageError(styled(without_secrets(error.format_message())).plain, error.ctx) from None
        except OSError as error:
            # Windows reports a closed pipe as EINVAL.
            if error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Else the last flush fails too.
                ctx.exit(_PIPE_CLOSED)
            from rollbridge.cli.output.terminal import fail

            fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _MODULES else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing:
            # What was typed is not repeated, since it may be a link.
            near = get_close_matches(args[0], _MODULES, n=1)
            ctx.fail("There is no such command." + (f' Did you mean "{near[0]}"?' if near else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", _load(name).get_short_help_str(100)) for name in section])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="rollbridge", message="%(prog)s %(version)s")
def main() -> None:
    """Verifiable dice for virtual tabletops.

    \b
    rollbridge roll 2d20kh1+5          roll here, with no service
    rollbridge serve                   start the service
    rollbridge table create Friday     make a table, and get the GM's link
    rollbridge invite --link LINK      get one link with which every player joins
    rollbridge roll 1d20 --link LINK   roll where the whole table sees it
    """
