"""Read Codex's `config.toml`, and keep our MCP server in a project's."""

from functools import partial

import tomlkit
from tomlkit.exceptions import TOMLKitError

from tacitlint.agents.codex.folders import CONFIG_FILE
from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import mcp_server
from tacitlint.install.plan import Plan, Verb, remove_file

_SERVERS = "mcp_servers"


def read(path: str) -> tomlkit.TOMLDocument:
    """Return the settings in a file, which are empty if it is missing. Raise UserError if it is invalid."""
    _, text = files.split_bom(files.decode(files.read_bytes(path) or b"", path))
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Correct it and run this again.") from error


def lookup(config: object, *keys: str) -> object:
    """Return the value under some nested keys, or None if there is none."""
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config


def add_server(project: Project, plan: Plan) -> None:
    """Plan to add our server, or to update it. An entry that the user wrote under our name stays."""
    if not mcp_server.can_install(plan):
        return
    path = project.path(CONFIG_FILE)
    config = read(path)
    old_text = config.as_string()
    servers = config.setdefault(_SERVERS, tomlkit.table(is_super_table=True))
    if not isinstance(servers, dict):
        raise UserError(f"{path}: `{_SERVERS}` must be a table. Correct it and run this again.")
    if mcp_server.NAME not in servers:
        servers[mcp_server.NAME] = mcp_server.ENTRY
    elif mcp_server.is_ours(entry := servers[mcp_server.NAME]):
        entry.update({key: value for key, value in mcp_server.ENTRY.items() if entry.get(key) != value})
    if config.as_string() != old_text:
        write = partial(_write, path, config.as_string())
        plan.add(Verb.ADD, f"the MCP server to {CONFIG_FILE}", write, file_to_stage=CONFIG_FILE)


def remove_server(project: Project, plan: Plan) -> None:
    """Plan to remove our server, and the file if it holds nothing else."""
    if not mcp_server.is_ours(files.read_text(f"{project.root}/{CONFIG_FILE}")):
        return
    path = project.path(CONFIG_FILE)
    config = read(path)
    servers = config.get(_SERVERS, {})
    if mcp_server.is_ours(lookup(servers, mcp_server.NAME)):
        del servers[mcp_server.NAME]
        plan.add(Verb.REMOVE, f"the MCP server from {CONFIG_FILE}", partial(_write, path, config.as_string()))


def _write(path: str, text: str) -> None:
    """Save settings with the file's own byte order mark and line ends. A file with nothing in it is removed."""
    if not text.strip():
        remove_file(path)
        return
    bom, old_text = files.split_bom(files.decode(files.read_bytes(path) or b"", path))
    if "\r\n" in old_text:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    files.write_text(path, bom + text)
