"""What `doctor` verifies for Copilot: that our hooks refuse a bad write, and that Copilot will not skip them."""

import os
from collections.abc import Iterator

from tacitlint.agents.copilot import settings, trust
from tacitlint.agents.copilot.folders import GENERAL_SETTINGS_FILES, HOOKS_FILE
from tacitlint.agents.copilot.settings import COMMAND, GITHUB_MCP, HOOKS, ROOT_MCP
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.probe import BAD_TEXT, Probe


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report whether our hooks are installed and work, and each thing that makes Copilot skip them or our server."""
    if not HOOKS.is_current(project):
        yield HOOKS.out_of_date()
        return
    yield _send_bad_write(probe)
    yield from reasons_to_skip(project)
    if _is_mcp_server_hidden(project):
        text = f"Copilot CLI skips {GITHUB_MCP.file}, and so our MCP server, since {ROOT_MCP.file} exists."
        yield Diagnosis(Status.WARNING, text, RUN_INIT)


def reasons_to_skip(project: Project) -> Iterator[Diagnosis]:
    """Report the settings that switch our hooks off, and a project that the CLI does not trust."""
    for name in (HOOKS_FILE, *GENERAL_SETTINGS_FILES):
        if settings.read_or_empty(os.path.join(project.root, name)).get("disableAllHooks") is True:
            text = f"Copilot's hooks are switched off by `disableAllHooks` in {name}."
            yield Diagnosis(Status.FAILED, text, "Remove that setting.")
    if trust.is_untrusted(project):
        text = "Copilot CLI does not trust this folder, so it skips the hooks in silence."
        yield Diagnosis(Status.FAILED, text, "Run `copilot` here, and have it remember the folder.")


def _send_bad_write(probe: Probe) -> Diagnosis:
    """Send our hook's command a Write that it must refuse."""
    hook_name = "Copilot's hook"
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": hook_name,
        "cwd": probe.root,
        "tool_name": "Write",
        "tool_input": {"path": probe.new_file, "file_text": BAD_TEXT},
    }
    return probe.send_payload(hook_name, COMMAND.for_sh(), payload)


def _is_mcp_server_hidden(project: Project) -> bool:
    """Return True if our server is only in `GITHUB_MCP`, which Copilot CLI skips because `ROOT_MCP` exists."""
    github_text = files.read_text(os.path.join(project.root, GITHUB_MCP.file))
    root_text = files.read_text(os.path.join(project.root, ROOT_MCP.file))
    return "tacitlint" in github_text and bool(root_text) and "tacitlint" not in root_text
