"""The `tacitlint` command. Each subcommand's module is imported only when it runs."""

import gc
import importlib.util
import os
import sys

import click

from tacitlint import __version__
from tacitlint.core.errors import UserError
from tacitlint.render.terminal import safe

# The module that has each command, in the order of the help.
_MODULES = {
    "commands.sync": ["sync"],
    "setup": ["init", "doctor", "uninstall"],
    "commands.check": ["check"],
    "commands.gate": ["gate"],
    "proving": ["test", "try", "backtest", "schema"],
    "commands.promote": ["promote"],
    "commands.demote": ["demote"],
    "commands.import_files": ["import"],
    "ledger": ["capture", "audit"],
    "lessons": ["list", "explain", "report"],
    "learning": ["mine", "accept", "dismiss", "instincts"],
    "remembering": ["remember", "recall", "classify", "memory", "mcp"],
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = {"import": "import_files", "try": "try_check", "list": "list_lessons"}.get(cmd_name, cmd_name)
        if cmd_name in self.list_commands(ctx) and importlib.util.find_spec(f"{__name__}.commands.{name}"):
            members = vars(importlib.import_module(f"{__name__}.commands.{name}")).values()
            return next(own for own in members if isinstance(own, click.Command) and own.name == cmd_name)
        for module, names in _MODULES.items():
            if cmd_name in names:
                members = vars(importlib.import_module(f"{__name__}.{module}")).values()
                return next(own for own in members if isinstance(own, click.Command) and own.name == cmd_name)
        return None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, message="tacitlint %(version)s")
def tacitlint() -> None:
    """Turn lessons that keep coming back into proven checks.

    Exit 0: clean. 1: an error-level finding, or a failed proof or audit. 2: it could not do its job.
    """


def main() -> None:
    """The error boundary: nothing that a user can cause ends in a traceback."""
    gc.set_threshold(100_000)  # a scan makes many small objects and no cycles
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        tacitlint(prog_name="tacitlint")
    except (UserError, OSError) as error:
        click.echo(f"error: {safe(str(error))}", err=True)
        sys.exit(2)
    except Exception as error:
        if os.environ.get("TACITLINT_DEBUG"):
            raise
        click.echo(
            f"internal error: {error!r}. Run it again with TACITLINT_DEBUG=1 and report that.", err=True
        )
        sys.exit(2)
    finally:
        gc.freeze()  # spares the exit a collection
