"""What `doctor` verifies for Gemini CLI: that our hooks refuse a bad write, and that it will not skip them."""

import os
import sys
from collections.abc import Iterator

from tacitlint.agents.gemini import folders, switches, tool_calls, trust
from tacitlint.agents.gemini.settings import HOOKS, hook_command
from tacitlint.core.project import Project
from tacitlint.install import json_file
from tacitlint.install.diagnosis import Diagnosis, Status
from tacitlint.install.json_text import JsonText, Path
from tacitlint.install.probe import BAD_TEXT, Probe

_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/GeminiCli", "win32": r"C:\ProgramData\gemini-cli"}
_REQUIRES_TRUST = ("security", "folderTrust", "enabled")


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report whether our hooks are installed and work, and each thing that makes Gemini CLI skip them."""
    yield _send_bad_write(probe) if HOOKS.is_current(project) else HOOKS.out_of_date()
    yield from reasons_to_skip(project)


def reasons_to_skip(project: Project) -> Iterator[Diagnosis]:
    """Report the settings that switch our hooks off, and a project that Gemini CLI does not trust."""
    settings_by_file = {file: json_file.read(file) for file in _settings_files(project)}
    if file := _file_that_turns_off(switches.ENABLED, settings_by_file):
        remedy = f"remove `hooksConfig.enabled` from {file}"
        yield Diagnosis(Status.FAILED, f"{file} switches every hook of Gemini CLI off.", remedy)
    for file, settings in settings_by_file.items():  # a hook is disabled if any of the files lists it
        if switches.disables_ours(settings):
            remedy = f"remove `{switches.HOOK_NAME}` from `hooksConfig.disabled` in {file}"
            yield Diagnosis(Status.FAILED, f"{file} switches our hooks for Gemini CLI off.", remedy)
    yield from _diagnose_trust(project, settings_by_file)


def _diagnose_trust(project: Project, settings_by_file: dict[str, JsonText]) -> Iterator[Diagnosis]:
    """Report a project that Gemini CLI does not trust, or has not been told to trust."""
    # The project's settings are left out, since a project cannot switch off the need to be trusted.
    project_file = project.path(folders.SETTINGS_FILE)
    other_settings = {file: settings for file, settings in settings_by_file.items() if file != project_file}
    is_trust_required = _file_that_turns_off(_REQUIRES_TRUST, other_settings) is None
    is_trusted = trust.is_trusted(project.root, is_trust_required)
    if is_trusted is None:  # only a warning, since this user may not be among those who use Gemini CLI
        text = "Gemini CLI has not been told to trust this folder, and runs no hooks in it until then."
        yield Diagnosis(Status.WARNING, text, "start `gemini` here, and trust the folder")
    elif not is_trusted:
        text = "Gemini CLI is told not to trust this folder, so it runs no hooks in it."
        yield Diagnosis(Status.FAILED, text, "start `gemini` here, and run `/permissions trust`")


def _send_bad_write(probe: Probe) -> Diagnosis:
    """Send our hook a write that breaks a check, and report whether the hook refused it."""
    hook_name = "Gemini CLI's hook"  # shown to the user, and a session id for this hook alone
    payload = {
        "hook_event_name": "BeforeTool",
        "session_id": hook_name,
        "tool_name": tool_calls.WRITE,
        "tool_input": {"file_path": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(hook_name, hook_command("BeforeTool"), payload)


def _settings_files(project: Project) -> list[str]:
    """Return the paths of the settings that apply to the project. Later ones take precedence."""
    system_folder = _SYSTEM_FOLDERS.get(sys.platform, "/etc/gemini-cli")
    system = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or os.path.join(system_folder, "settings.json")
    usual_defaults = os.path.join(os.path.dirname(system), "system-defaults.json")
    defaults = os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or usual_defaults
    return [defaults, folders.config_path("settings.json"), project.path(folders.SETTINGS_FILE), system]


def _file_that_turns_off(setting: Path, settings_by_file: dict[str, JsonText]) -> str | None:
    """Return the file that turns a setting off, or None if it is on or unset. The last file to set it wins."""
    for file, settings in reversed(settings_by_file.items()):
        value = settings.get(setting)
        if value is not None:
            return None if value else file
    return None
