"""Add an item to a top-level list in a YAML file. The file is edited as text, to keep its comments and layout."""

import re
import textwrap

import yaml

from tacitlint.core import files

_DEFAULT_INDENT = "  "


def append(text: str, key: str, item: str) -> str:
    """Return the text with the lines of `item` at the end of the list `key`, which is added if it is missing.

    A list in flow style (`[…]`) that is not empty is left unchanged. YAML allows many layouts, so the caller
    must verify the result.
    """
    bom, content = files.split_bom(text)
    normalized = content.replace("\r\n", "\n").rstrip("\n") + "\n"
    updated = _with_item(normalized, key, item)
    if "\r\n" in text:
        updated = updated.replace("\n", "\r\n")
    return bom + updated


def _with_item(text: str, key: str, item: str) -> str:
    """Do the work of `append`, on a text with no byte order mark and with LF at the end of each line."""
    # Drop a `[]` or `null`, so that items can follow.
    text = re.sub(rf"^{key}:[ ]*(?:\[\s*\]|null\b|~)", f"{key}:", text, flags=re.MULTILINE)
    nodes = _find_key(text, key)
    if nodes is None:
        existing_text = text.lstrip()  # an empty file arrives here as one line break
        return f"{existing_text}{key}:\n{textwrap.indent(item, _DEFAULT_INDENT)}"

    key_node, items = nodes
    if not isinstance(items, yaml.SequenceNode):  # the key has no value, so ours is the first item
        return _insert(text, item, line_index=key_node.end_mark.line + 1, indent=_DEFAULT_INDENT)
    if items.flow_style:
        return text
    line_after_list = items.end_mark.line  # a block list ends where the next key starts, or with the text
    return _insert(text, item, line_index=line_after_list, indent=" " * items.start_mark.column)


def _find_key(text: str, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Return the nodes of a top-level key and of its value, with their positions, or None if it is missing."""
    document = yaml.compose(text)
    if isinstance(document, yaml.MappingNode):
        for key_node, value_node in document.value:
            if key_node.value == key:
                return key_node, value_node
    return None


def _insert(text: str, item: str, line_index: int, indent: str) -> str:
    """Return the text with `item` inserted before the line `line_index`.

    If comments or blank lines come just before that line, the item goes above them, so they stay with the line.
    """
    lines = text.split("\n")
    while _is_blank_or_comment(lines[line_index - 1]):
        line_index -= 1
    lines.insert(line_index, textwrap.indent(item, indent).rstrip("\n"))
    return "\n".join(lines)


def _is_blank_or_comment(line: str) -> bool:
    content = line.strip()
    return not content or content.startswith("#")
