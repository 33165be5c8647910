"""What `doctor` verifies for OpenCode: that our hook refuses a bad write, and that the plugin will load."""

import os
from collections.abc import Iterator

from tacitlint.agents.opencode import plugin
from tacitlint.agents.opencode.folders import PLUGIN_FILE
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.hook_command import HookCommand
from tacitlint.install.probe import BAD_TEXT, Probe

_VARIABLES_THAT_SKIP_PLUGINS = ("OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG")
_RUN_INIT = f"{RUN_INIT} --agent opencode"


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report each thing that makes OpenCode skip plugins, and whether ours is installed and its hook works."""
    for variable in _VARIABLES_THAT_SKIP_PLUGINS:
        if os.environ.get(variable, "").lower() in ("1", "true"):
            text = f"{variable} is set, so OpenCode skips the project's plugins."
            yield Diagnosis(Status.FAILED, text, f"unset {variable}")
    if not has_any(project, PLUGIN_FILE):
        yield Diagnosis(Status.FAILED, f"OpenCode's plugin {PLUGIN_FILE} is missing.", _RUN_INIT)
    elif not plugin.is_current(project):
        text = f"OpenCode's plugin {PLUGIN_FILE} was edited or is out of date."
        yield Diagnosis(Status.FAILED, text, _RUN_INIT)
    else:
        yield _send_bad_write(probe)


def _send_bad_write(probe: Probe) -> Diagnosis:
    """Send our hook a `write` that breaks a check, as the plugin would, and diagnose whether the hook refuses."""
    hook_name = "OpenCode's hook"
    payload = {
        "event": "tool.execute.before",
        "sessionID": hook_name,  # each hook that is probed needs a session of its own
        "cwd": probe.root,
        "tool": "write",
        "args": {"filePath": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(hook_name, HookCommand("--agent opencode --answer").for_sh(), payload)
