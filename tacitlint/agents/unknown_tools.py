"""Tell whether a tool that tacitlint does not know may be an edit. Agents gain and rename tools with each release."""

import re

_EDIT_VERB = r"write|edit|replace|patch|insert|create_?file|delete|move|rename"
_PATH_KEY = r"(path|file|file_?name|uri)s?$"
_TEXT_KEY = r"^(new|old)_?(str|text|source|code)|^(content|contents|file_?text|code|edits|patch|diff)$"


def looks_like_edit(tool: str, tool_input: object) -> bool:
    """Return True if a call of an unknown tool probably edits a file.

    That is so if the input holds a patch. It is also so if the input has a key for a path, and either the
    tool's name has a verb such as "write" or the input has a key for text, such as `content`.
    """
    if "tacitlint" in tool:  # our MCP tools take a path and a text to check, and write neither
        return False
    if "*** Begin Patch" in str(tool_input):
        return True
    keys = [str(key).lower() for key in tool_input] if isinstance(tool_input, dict) else []
    if not any(re.search(_PATH_KEY, key) for key in keys):
        return False
    return bool(re.search(_EDIT_VERB, tool.lower())) or any(re.search(_TEXT_KEY, key) for key in keys)
