"""`tacitlint-hook`: one payload on stdin, one JSON answer or nothing on stdout, and always exit 0.

It starts on every tool call, so each step is imported only for its own event. `--answer` and `--observe` each
do one half of the work.
"""

from __future__ import annotations

import gc
import json
import os
import sys

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event
from tacitlint.core.errors import UserError

_EDITS = ("Write", "Edit", "NotebookEdit")
_SHELLS = ("Bash", "Monitor")

# The event, the tools (or none, for any), and the `module.function` to call.
_STEPS = [
    ("PreToolUse", _EDITS, "on_edit.before_edit"),
    ("PreToolUse", _SHELLS, "on_command.before_command"),
    ("PreToolUse", (*_EDITS, "Read"), "lessons.at_file"),
    ("PostToolUse", ("Bash",), "lessons.after_command"),
    ("SessionStart", (), "on_stop.at_start"),
    ("SessionStart", (), "lessons.at_start"),
    ("SessionStart", (), "on_session.at_start"),
    ("UserPromptSubmit", (), "lessons.at_prompt"),
    ("UserPromptSubmit", (), "on_stop.at_prompt"),
    ("SessionStart", (), "observe.at_start"),
    ("Stop", (), "on_stop.at_stop"),
    ("SessionEnd", (), "observe.at_end"),
]
# These are wired apart, as `async`, so that the agent does not wait for them.
_OBSERVING = [
    ("PreToolUse", ("Bash",), "observe.observe"),
    ("PostToolUse", (), "observe.observe"),
    ("PostToolUseFailure", (), "observe.observe"),
]


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from it
    answer = Answer()
    try:
        _respond(sys.argv[1:], answer)
    except BaseException as error:  # a Rust panic is no Exception
        answer.fault(error)
    if reply := answer.reply():
        sys.stdout.write(json.dumps(reply) + "\n")
    try:
        sys.stdout.flush()
    finally:
        os._exit(0)  # skips the interpreter's teardown, a tenth of the whole run


def _respond(arguments: list[str], answer: Answer) -> None:
    if set(arguments) - {"--plugin", "--observe", "--answer"}:
        raise UserError(f"tacitlint-hook does not take {' '.join(arguments)}. Run `tacitlint init` again.")
    payload = sys.stdin.buffer.read().decode("utf-8", "replace")
    try:
        event = Event(json.loads(payload))
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"tacitlint-hook expects a Claude Code hook payload on stdin ({error!r}).") from error
    answer.event, event.is_from_plugin = event.name, "--plugin" in arguments
    origin, steps = "plugin" if event.is_from_plugin else "settings", []
    for table, other_role in ((_STEPS, "--observe"), (_OBSERVING, "--answer")):
        own = [
            step for name, tools, step in table if name == event.name and (not tools or event.tool in tools)
        ]
        if own and other_role not in arguments and event.session.claim(other_role + payload, origin):
            steps += own
    for module, function in (step.split(".") for step in steps):
        if answer.refusals and module == "lessons":  # the call will not happen, so it needs no advice
            continue
        try:
            getattr(__import__(f"tacitlint.hook.{module}", fromlist=[function]), function)(event, answer)
        except Exception as error:  # one step's fault must not cost another's refusal
            answer.fault(error)
