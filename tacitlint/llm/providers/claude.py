"""Ask through `claude -p`, with no tools, hooks or attachments."""

import json
from typing import Any

from tacitlint.llm.providers import process, prompting
from tacitlint.llm.request import BadAnswer

PROGRAM = "claude"

_DEFAULT_MODEL = "sonnet"
_ENV = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}  # or an `@path` in the prompt has that file read and sent


def ask(prompt: str, schema: dict[str, Any], model: str | None) -> Any:
    """Return the model's structured output. Raise BadAnswer if it gave none, UserError if `claude` failed."""
    arguments = ["-p", "--safe-mode", "--tools", "", "--no-session-persistence"]
    arguments += ["--output-format", "json", "--json-schema", json.dumps(schema)]
    arguments += ["--system-prompt", prompting.ROLE, "--model", model or _DEFAULT_MODEL]
    finished = process.run(PROGRAM, arguments, prompt, _ENV)
    result = _result_message(finished.stdout)
    if result is None:
        raise finished.failure()
    if result.get("is_error"):
        raise finished.failure(result.get("result") or result.get("errors"))
    if "structured_output" not in result:
        raise BadAnswer("it is prose, not the JSON that was asked for")
    return result["structured_output"]


def _result_message(stdout: str) -> dict[str, Any] | None:
    """Return the result message in the output of `claude`, or None if there is none.

    The output is usually just that message. With `verbose` in the user's settings, it is a list of all
    messages. With ANTHROPIC_LOG, which those settings can set too, lines of a log come before it.
    """
    # The other messages have a type such as "system". One that names no type is taken for the result.
    results = [
        message for message in process.json_objects(stdout) if message.get("type", "result") == "result"
    ]
    return results[-1] if results else None
