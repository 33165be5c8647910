"""Ask through GitHub's `copilot`, with no tools, hooks, rules files or MCP servers."""

import json
from typing import Any

from tacitlint.llm.providers import process, prompting

PROGRAM = "copilot"

_ARGUMENTS = (
    "--silent",
    "--available-tools=none",  # with no name at all, every tool is available
    "--disable-builtin-mcps",
    "--no-custom-instructions",
    "--no-remote-export",
    "--trust-folder",  # for this run, or the settings in our folder are not loaded
)


def ask(prompt: str, schema: dict[str, Any], model: str | None) -> Any:
    """Return the JSON in the model's reply. Raise BadAnswer if there is none, UserError if `copilot` failed."""
    arguments = list(_ARGUMENTS)
    if model:
        arguments += ["--model", model]
    settings = {"disableAllHooks": True, "disabledMcpServers": _mcp_server_names()}
    finished = process.run(
        PROGRAM,
        arguments,
        prompting.with_schema(prompt, schema),
        settings_files={".github/copilot/settings.json": json.dumps(settings)},
    )
    if finished.exit_code:
        raise finished.failure()
    return prompting.parse_reply(finished.stdout)


def _mcp_server_names() -> list[str]:
    """Return the names of the user's MCP servers. Raise UserError if `copilot` does not list them.

    Copilot starts every server that is not disabled by name, even when no tools are available to the model.
    """
    finished = process.run(PROGRAM, ["mcp", "list", "--json"])
    match process.json_objects(finished.stdout):
        case [{"mcpServers": dict(servers)}]:
            return sorted(servers)
    raise finished._replace(stdout="").failure()  # don't quote stdout: it may hold access tokens
