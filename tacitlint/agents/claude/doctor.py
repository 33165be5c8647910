"""What `doctor` verifies for Claude Code: that our hooks, from the settings or the plugin, refuse a bad Write."""

from collections.abc import Iterator

from tacitlint.agents.claude import plugin, settings
from tacitlint.agents.claude.hook_events import BEFORE_EDIT
from tacitlint.agents.claude.settings import LOCAL, SHARED
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.probe import BAD_TEXT, Probe

_PLUGIN_COMMAND = 'sh "$CLAUDE_PLUGIN_ROOT/hooks/launch.sh"'


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report the settings that switch hooks off, and whether our hooks are installed and refuse a bad Write.

    Warn if they are installed only in the file that a launch from a subfolder skips.
    """
    for file, file_settings in settings.read_all(project).items():
        if file_settings.get("disableAllHooks"):
            remedy = f"remove `disableAllHooks` from {file}"
            yield Diagnosis(Status.FAILED, f"{file} switches every hook off.", remedy)

    env = {"CLAUDE_PROJECT_DIR": project.root}  # the commands look for tacitlint in this project's git folder
    our_plugin = plugin.find_enabled(project)
    is_in_shared_file = settings.has_working_hooks(project, SHARED)
    is_in_local_file = settings.has_working_hooks(project, LOCAL)
    if our_plugin:
        plugin_env = {"CLAUDE_PLUGIN_ROOT": our_plugin.root, "CLAUDE_PLUGIN_DATA": our_plugin.data_folder}
        yield _send_bad_write(probe, "Claude Code's plugin", _PLUGIN_COMMAND, env | plugin_env)
    if is_in_shared_file or is_in_local_file:
        yield _send_bad_write(probe, "Claude Code's hook", settings.hook_command(BEFORE_EDIT), env)

    if our_plugin or is_in_local_file:  # each of these applies wherever Claude Code is launched
        return
    if is_in_shared_file:
        text = f"A launch from a subfolder skips {SHARED.file}, and {LOCAL.file} has no hooks."
        yield Diagnosis(Status.WARNING, text, RUN_INIT)
    else:
        yield SHARED.out_of_date()


def _send_bad_write(probe: Probe, hook_name: str, command: str, env: dict[str, str]) -> Diagnosis:
    """Send a hook's shell command a Write that it must refuse. `hook_name` is shown to the user."""
    payload = {
        "hook_event_name": BEFORE_EDIT.name,
        "session_id": hook_name,  # within one session, only the first hook would answer
        "tool_name": "Write",
        "tool_input": {"file_path": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(hook_name, command, payload, env)
