"""`tacitlint mcp`."""

import click

from tacitlint.core.errors import UserError
from tacitlint.memory.models import NEEDS_EXTRA


@click.command()
def mcp() -> None:
    """Serve the memory and the lessons over MCP, on stdio."""
    try:
        from tacitlint.servers.mcp import server  # noqa: PLC0415 (needs the `memory` extra)
    except ImportError as error:
        raise UserError(f"{NEEDS_EXTRA}.") from error
    server.run()
