"""The `tacitlint` command: its list of subcommands, and the boundary that turns errors into messages."""

import gc
import importlib
import io
import os
import sys
from subprocess import TimeoutExpired

import click

from tacitlint import __version__
from tacitlint.core.errors import UserError
from tacitlint.render.terminal import safe

# In the order that `--help` lists them. The command `x` is the function `x` in `commands/x.py`.
_COMMANDS = [
    *["sync", "init", "doctor", "uninstall"],
    *["add", "update", "remove"],
    *["check", "gate", "test", "try", "backtest", "schema"],
    *["promote", "demote", "import", "capture", "merge", "retire", "audit", "list", "explain", "report"],
    *["mine", "accept", "dismiss", "instincts"],
    *["remember", "recall", "classify", "memory", "mcp", "lsp"],
]
# The module and function names of the commands that are named like a Python keyword or builtin.
_PYTHON_NAMES = {"import": "import_files", "try": "try_check", "list": "list_lessons"}

_EXIT_COULD_NOT_RUN = 2


class _LazyGroup(click.Group):
    """A group that imports a subcommand only when it runs, since all together take long to import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = _PYTHON_NAMES.get(cmd_name, cmd_name)
        module = importlib.import_module(f"tacitlint.cli.commands.{name}")
        command: click.Command = getattr(module, name)
        return command


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, message="tacitlint %(version)s")
def tacitlint() -> None:
    """Turn lessons that keep coming back into proven checks.

    Exit 0: clean. 1: an error-level finding, or a failed proof or audit. 2: it could not do its job.
    """


def main() -> None:
    """Run the command. An error ends it with a message and exit code 2.

    With TACITLINT_DEBUG set, an unexpected error is raised instead, to show its traceback.
    """
    gc.set_threshold(100_000)  # collect garbage seldom, since a scan makes many small objects and no cycles
    _use_utf8_in_pipes()
    try:
        # On Windows, click would expand globs and variables in every argument, also in a lesson's text or `--paths`.
        tacitlint(prog_name="tacitlint", windows_expand_args=False)
    except (UserError, OSError, TimeoutExpired) as error:
        click.echo(f"error: {safe(str(error))}", err=True)
        sys.exit(_EXIT_COULD_NOT_RUN)
    except Exception as error:
        if os.environ.get("TACITLINT_DEBUG"):
            raise
        click.echo(
            f"internal error: {error!r}. Run it again with TACITLINT_DEBUG=1 and report that.", err=True
        )
        sys.exit(_EXIT_COULD_NOT_RUN)
    finally:
        gc.freeze()  # saves the time of a last garbage collection when the interpreter exits


def _use_utf8_in_pipes() -> None:
    """Read and write UTF-8 in a pipe or a file, where Windows would use a code page that lacks most characters.

    A terminal keeps its encoding, and shows `?` for a character that it lacks.
    """
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a stream that was closed at the start is None
            encoding = stream.encoding if stream.isatty() else "utf-8"
            # Output may show `?` in place of a character, but input must not be altered.
            errors = stream.errors if stream is sys.stdin else "replace"
            stream.reconfigure(encoding=encoding, errors=errors)
