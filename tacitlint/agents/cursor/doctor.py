"""What `doctor` verifies for Cursor: that our hooks refuse a bad Write."""

from collections.abc import Iterator

from tacitlint.agents.cursor.settings import ANSWER, HOOKS
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.probe import BAD_TEXT, Probe


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report whether our hooks are installed and work."""
    # Cursor skips a file that has no version.
    if not HOOKS.is_current(project) or "version" not in HOOKS.read(project).value:
        yield HOOKS.out_of_date()
        return
    yield _send_bad_write(probe)


def _send_bad_write(probe: Probe) -> Diagnosis:
    """Send our hook a Write that breaks a check, and report whether the hook refused it."""
    # The subject of the sentence that the user is shown. It also serves as a session id for this hook alone.
    hook_name = "Cursor's hook, which runs only in a workspace that you trust,"
    payload = {
        "hook_event_name": "preToolUse",
        "conversation_id": hook_name,
        "workspace_roots": [probe.root],
        "tool_name": "Write",
        "tool_input": {"file_path": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(hook_name, ANSWER.as_one_call(), payload)
