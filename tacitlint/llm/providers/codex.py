"""Ask through `codex exec`, with no shell, hooks or MCP servers. Its patch tool stays, and the sandbox refuses it."""

import os
import re
import tomllib
from typing import Any

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.llm.providers import process, prompting

PROGRAM = "codex"

_FEATURES_OFF = (
    "apps",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "plugins",
    "shell_tool",
    "skill_mcp_dependency_install",
    "sleep_tool",
    "view_image",
)
_SETTINGS = (
    *(f"features.{name}=false" for name in _FEATURES_OFF),
    "agents.enabled=false",
    "approval_policy=never",  # or an automatic reviewer could let a patch out of the sandbox
    "notify=[]",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "web_search=disabled",
)
_SERVER_NAME = re.compile(r"[\w:@/. -]+")  # nothing that TOML or `cmd.exe` would interpret


def ask(prompt: str, schema: dict[str, Any], model: str | None) -> Any:
    """Return the JSON in the model's reply. Raise BadAnswer if there is none, UserError if `codex` failed.

    The schema goes in the prompt: `--output-schema` is strict, so it allows no optional property.
    """
    arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
    for setting in [*_SETTINGS, _mcp_servers_off()]:
        arguments += ["--config", setting]
    if model:
        arguments += ["--model", model]
    arguments.append("-")  # read the prompt from stdin
    finished = process.run(PROGRAM, arguments, prompting.with_schema(prompt, schema))
    return prompting.parse_reply(_last_message(finished))


def _last_message(finished: process.Finished) -> str:
    """Return the model's last message in the events that `codex` printed. Raise UserError unless the turn completed."""
    message = ""
    for event in process.json_objects(finished.stdout):
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                message = text
            case {"type": "turn.completed"}:
                return message
            case {"type": "turn.failed", "error": {"message": cause}}:
                raise finished.failure(cause)
    raise finished.failure()


def _mcp_servers_off() -> str:
    """Return a setting that disables the MCP servers in the user's `config.toml`.

    Codex has no switch for all servers, so each is named: `mcp_servers={'a'={enabled=false},'b'={enabled=false}}`.
    A server whose name cannot be quoted safely stays enabled. Raise UserError if the file is not valid TOML.
    """
    folder = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    path = os.path.join(folder, "config.toml")
    _bom, text = files.split_bom(files.read_text(path))
    try:
        servers = tomllib.loads(text).get("mcp_servers", {})
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from error
    entries = [f"'{name}'={{enabled=false}}" for name in servers if _SERVER_NAME.fullmatch(name)]
    return f"mcp_servers={{{','.join(entries)}}}"
