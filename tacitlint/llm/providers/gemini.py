"""Ask through `gemini`, with no tools, hooks, extensions, MCP servers or attachments."""

import itertools
import json
from typing import Any

from tacitlint.llm.providers import process, prompting

PROGRAM = "gemini"

_SETTINGS = {
    "context": {"includeDirectoryTree": False},
    "hooksConfig": {"enabled": False},
    "ide": {"enabled": False},  # or the files that are open in an editor are sent
    "skills": {"enabled": False},
}
_FILES = {
    ".gemini/settings.json": json.dumps(_SETTINGS),
    "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
    "role.md": prompting.ROLE,
}
_ENV = {
    "GEMINI_SYSTEM_MD": "role.md",
    "GEMINI_CLI_TRUST_WORKSPACE": "true",  # for this run, or the settings in our folder are not loaded
}
_LOOKALIKES = "\N{FULLWIDTH COMMERCIAL AT}\N{SMALL COMMERCIAL AT}"
_PRIVATE_USE_START = 0xE000  # the first of Unicode's characters with no assigned meaning


def ask(prompt: str, schema: dict[str, Any], model: str | None) -> Any:
    """Return the JSON in the model's reply. Raise BadAnswer if there is none, UserError if `gemini` failed.

    Gemini reads and sends the file of any `@path` in a prompt, so each `@` is replaced by a stand-in character,
    and changed back in the answer. Escaping `@` with a backslash does not work: the model sees that backslash
    and takes it for part of the text.
    """
    request = prompting.with_schema(prompt, schema)
    stand_in = _stand_in_for_at_sign(request)
    note = f"In this request {stand_in} stands for the ASCII at sign. Write the ASCII one in your answer.\n"
    reply = _reply(request.replace("@", stand_in) + note, model)
    # Parse and dump the reply first: that turns a JSON escape such as `\uff20` into the stand-in itself.
    answer_json = json.dumps(prompting.parse_reply(reply), ensure_ascii=False)
    return json.loads(answer_json.replace(stand_in, "@"))


def _stand_in_for_at_sign(text: str) -> str:
    """Return a character that the text does not have: one that looks like `@`, if possible."""
    candidates = itertools.chain(_LOOKALIKES, map(chr, itertools.count(_PRIVATE_USE_START)))
    return next(character for character in candidates if character not in text)


def _reply(prompt: str, model: str | None) -> str:
    """Run `gemini` on a prompt, and return the text of the model's reply. Raise UserError if it failed."""
    arguments = ["--output-format", "json", "--policy", "no-tools.toml"]
    arguments += ["--extensions", "none", "--allowed-mcp-server-names", "none"]
    if model:
        arguments += ["--model", model]
    finished = process.run(PROGRAM, arguments, prompt, _ENV, _FILES)
    for printed in process.json_objects(f"{finished.stdout}\n{finished.stderr}"):
        match printed:
            case {"error": {"message": cause}}:
                raise finished.failure(cause)
            case {"response": str(reply)}:
                return reply
    raise finished.failure()
