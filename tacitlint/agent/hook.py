"""`tacitlint-hook`: one payload on stdin, one JSON answer or nothing on stdout, and always exit 0.

It starts on every tool call, so each step is imported only for its own event.
"""

from __future__ import annotations

import gc
import json
import os
import sys

from tacitlint.agent.answer import Answer
from tacitlint.agent.event import Event
from tacitlint.core.errors import Problem

_EDITS = ("Write", "Edit", "NotebookEdit")

# The event, the tools (or none, for any), and the `module.function` to call.
_STEPS = [
    ("PreToolUse", _EDITS, "edits.guard"),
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
    if arguments:
        raise Problem(f"tacitlint-hook does not take {' '.join(arguments)}. Run `tacitlint init` again.")
    try:
        event = Event(json.loads(sys.stdin.buffer.read()))
    except (ValueError, LookupError, TypeError) as error:
        raise Problem(f"tacitlint-hook expects a Claude Code hook payload on stdin ({error!r}).") from error
    answer.event = event.name
    for name, tools, step in _STEPS:
        if name == event.name and (not tools or event.tool in tools):
            module, function = step.split(".")
            try:
                getattr(__import__(f"tacitlint.agent.{module}", fromlist=[function]), function)(event, answer)
            except Exception as error:  # one step's fault must not cost another's refusal
                answer.fault(error)
