"""Read Codex's `config.toml`, and add or remove our MCP server in a project's `config.toml`."""

import re
from functools import partial

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tacitlint.agents.codex.folders import CONFIG_FILE
from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import mcp_server
from tacitlint.install.plan import Plan, Verb, remove_file

_SERVERS = "mcp_servers"
# Matches the table `[mcp_servers.tacitlint]` or a subtable such as `[mcp_servers.tacitlint.env]`. The match
# includes one blank line above the header, but not the blank lines and comments after the table's last key.
_OUR_TABLE = rf"""(?mx)
    (^\r?\n)? ^\[ {_SERVERS} \. {mcp_server.NAME} [.\]] .* \n?
    ( (^[ \t\r]* (\#.*)? \n)* ^[ \t]* [^\[\#\s] .* \n? )*
"""


def read(path: str) -> tomlkit.TOMLDocument:
    """Return the settings in a file, which are empty if it is missing. Raise UserError if it is invalid."""
    _, text = _read_bom_and_text(path)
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
    """Plan to add or update our server, if it can run here. An entry that the user wrote under our name stays."""
    if not mcp_server.can_install(plan):
        return
    path = project.path(CONFIG_FILE)
    config = read(path)
    if not isinstance(config.get(_SERVERS, {}), dict):
        raise UserError(f"{path}: `{_SERVERS}` must be a table. Correct it and run this again.")
    old_text = config.as_string()
    text = _text_with_server(config)
    if text != old_text:
        write = partial(_write, path, text)
        plan.add(Verb.ADD, f"the MCP server to {CONFIG_FILE}", write, file_to_stage=CONFIG_FILE)


def remove_server(project: Project, plan: Plan) -> None:
    """Plan to remove our server, and the file if it holds nothing else."""
    # Look at the raw text first, so that an invalid file raises no error unless it mentions our server.
    if not mcp_server.is_ours(files.read_text(f"{project.root}/{CONFIG_FILE}")):
        return
    path = project.path(CONFIG_FILE)
    config = read(path)
    if mcp_server.is_ours(lookup(config, _SERVERS, mcp_server.NAME)):
        write = partial(_write, path, _text_without_server(config))
        plan.add(Verb.REMOVE, f"the MCP server from {CONFIG_FILE}", write)


def _text_with_server(config: tomlkit.TOMLDocument) -> str:
    """Return the file's text with our server added or updated. This may modify `config`."""
    servers = config.get(_SERVERS, {})
    if mcp_server.NAME in servers:
        entry = servers[mcp_server.NAME]
        if mcp_server.is_ours(entry):
            changed = {key: value for key, value in mcp_server.ENTRY.items() if entry.get(key) != value}
            entry.update(changed)  # the other keys keep their formatting
        return config.as_string()
    if isinstance(servers, InlineTable):  # TOML forbids extending `mcp_servers = {...}` with a later table
        servers[mcp_server.NAME] = mcp_server.ENTRY
        return config.as_string()
    # Append our table as text. tomlkit would insert it right after the other servers, and if those are dotted
    # keys (`mcp_servers.x.command = ...`), the top-level keys below them would end up in our table.
    table = tomlkit.dumps({_SERVERS: {mcp_server.NAME: mcp_server.ENTRY}})
    return _appended(config.as_string(), table)


def _appended(text: str, table: str) -> str:
    """Return `text`, a blank line and `table`.

    The result uses the line ending of `text`, and lacks a final newline if `text` does.
    """
    if not text:
        return table
    newline = "\r\n" if "\r\n" in text else "\n"
    addition = f"\n{table}" if text.endswith("\n") else f"\n\n{table.rstrip()}"
    return text + addition.replace("\n", newline)


def _text_without_server(config: tomlkit.TOMLDocument) -> str:
    """Return the file's text without our server. This may modify `config`."""
    old_text = config.as_string()
    if not re.search(_OUR_TABLE, old_text):  # our server is written in another way, such as an inline table
        servers = config.get(_SERVERS, {})
        del servers[mcp_server.NAME]
        return config.as_string()
    # Cut our table out of the text, since tomlkit would also delete the comments above the next table.
    new_text = re.sub(_OUR_TABLE, "", old_text)
    if old_text.endswith("\n"):
        return new_text
    return re.sub(r"\r?\n\Z", "", new_text)  # the file had no final newline, so leave none


def _read_bom_and_text(path: str) -> tuple[str, str]:
    return files.split_bom(files.decode(files.read_bytes(path) or b"", path))


def _write(path: str, text: str) -> None:
    """Save settings with the byte order mark that the file had. If `text` is blank, remove the file."""
    if not text.strip():
        remove_file(path)
        return
    bom, _ = _read_bom_and_text(path)
    files.write_text(path, bom + text)
