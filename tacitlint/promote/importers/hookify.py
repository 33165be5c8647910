"""hookify rule files as checks, with their meaning kept."""

import itertools
import re
from typing import NamedTuple

from tacitlint.core.schema import Table
from tacitlint.lint import regexes
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import text_regex
from tacitlint.promote.scope import example_path

_TEXT_FIELDS = ("new_text", "new_string", "content")
_AS_REGEX = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": r"\A{}\Z",
    "starts_with": r"\A{}",
    "ends_with": r"{}\Z",
}
_AS_GLOB = {"contains": "*{}*", "not_contains": "*{}*", "ends_with": "*{}"}


class _Condition(NamedTuple):
    field: str
    operator: str
    pattern: str

    @property
    def regex(self) -> str:
        if self.operator == "regex_match":
            regexes.validate(self.pattern, "pattern")
            return f"(?i:{self.pattern.removeprefix('(?i)')})"  # hookify's regexes never keep case
        if self.operator not in _AS_REGEX:
            raise Decline(f"the operator `{self.operator}` is not one of hookify's")
        return _AS_REGEX[self.operator].format(text_regex.escape(self.pattern))

    @property
    def is_negative(self) -> bool:
        return self.operator == "not_contains"


def is_rule_file(path: str) -> bool:
    return re.search(r"(?:^|[/\\])hookify\.[^/\\]*\.md$", path) is not None


def to_table(text: str) -> tuple[str, Table]:
    """The rule's name, and its check."""
    header, conditions, body = _parse(text)
    event = header.get("event", "all")
    if event not in ("bash", "file", "all"):
        raise Decline(f"a rule on the `{event}` event is about the conversation, which no check sees")
    if header.get("tool_matcher", "*") not in ("*", "Bash") and not {"Edit", "Write"} <= set(
        header["tool_matcher"].split("|")
    ):
        raise Decline(
            f"it is limited to the tool {header['tool_matcher']}, and a check judges every tool alike"
        )
    if not conditions and "pattern" in header:
        conditions = [
            _Condition("command" if event == "bash" else "content", "regex_match", header["pattern"])
        ]
    if not conditions:
        raise Decline("it has no pattern, so it never fired")
    message, _, why = body.strip().partition("\n\n")
    severity = (
        "off"
        if header.get("enabled", "").lower() == "false"
        else "error"
        if header.get("action") == "block"
        else "warning"
    )
    table = {"message": message.strip() or header.get("name"), "why": why.strip(), "severity": severity}
    are_commands = all(condition.field == "command" for condition in conditions)
    return header.get("name", ""), table | (_command(conditions) if are_commands else _file(conditions))


def _parse(text: str) -> tuple[dict[str, str], list[_Condition], str]:
    """The header is not YAML: a line splits at its first colon, and escapes are left alone."""
    parts = re.split(r"(?m)^---[ \t]*$", text.removeprefix("\ufeff").replace("\r\n", "\n"), maxsplit=2)
    if len(parts) < 3:
        raise Decline("it has no `---` header")
    header: dict[str, str] = {}
    listed: list[dict[str, str]] = []
    for line in parts[1].split("\n"):
        is_item = line.lstrip().startswith("-")
        if is_item:
            listed.append({})
        target = listed[-1] if listed and (is_item or line[:1].isspace()) else header
        for pair in re.split(r",\s*(?=(?:operator|pattern|field):)", line.strip().removeprefix("-")):
            key, colon, value = pair.partition(":")
            if colon and not key.startswith("#"):
                target[key.strip()] = re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip())
    conditions = [
        _Condition(c.get("field", ""), c.get("operator", "regex_match"), c.get("pattern", "")) for c in listed
    ]
    return header, conditions, parts[2]


def _sample(conditions: list[_Condition]) -> str:
    samples = [regexes.sample(condition.regex) for condition in conditions if not condition.is_negative]
    if not samples or not all(samples):
        raise Decline("no example of what it matches could be made")
    return " ".join(map(str, samples))


def _command(conditions: list[_Condition]) -> Table:
    regex = conditions[0].regex
    if conditions[1:] or conditions[0].is_negative:
        regex = (
            r"\A"
            + "".join(rf"(?{'!' if c.is_negative else '='}[\s\S]*?{c.regex})" for c in conditions)
            + ".*"
        )
    return {"bad": [_sample(conditions)], "good": ["true"], "command": {"regex": regex}}


def _file(conditions: list[_Condition]) -> Table:
    for condition in conditions:
        if condition.field not in (*_TEXT_FIELDS, "file_path"):
            raise Decline(f"it tests `{condition.field}`, which a check on a file cannot see")
    on_text = [condition for condition in conditions if condition.field != "file_path"]
    wanted = [condition for condition in on_text if not condition.is_negative]
    unwanted = [condition for condition in on_text if condition.is_negative]
    on_path = [condition for condition in conditions if condition.field == "file_path"]
    included = [condition for condition in on_path if not condition.is_negative]
    if len(wanted) > 1 or len(unwanted) > 1 or len(included) > 1:
        raise Decline("it joins more conditions of one kind than a check can")
    paths = [glob for condition in included for glob in _globs(condition)]
    paths += [f"!{glob}" for condition in on_path if condition.is_negative for glob in _globs(condition)]
    if unwanted:
        require = {"regex": unwanted[0].regex, "multiline": True} | (
            {"when": wanted[0].regex} if wanted else {}
        )
        bad = _sample(wanted) if wanted else "text"
        return {"paths": paths, "bad": [bad], "good": [f"{bad} {unwanted[0].pattern}"], "require": require}
    if wanted:
        return {
            "paths": paths,
            "bad": [_sample(wanted)],
            "good": ["_"],
            "grep": {"regex": wanted[0].regex, "multiline": True},
        }
    return {"paths": paths, "bad": [example_path(paths[0])], "good": ["_"], "path": {"by_hand": True}}


def _globs(condition: _Condition) -> list[str]:
    """hookify tests the absolute path, so a pattern may start anywhere."""
    if condition.operator in _AS_GLOB:
        forms = [_AS_GLOB[condition.operator].format(condition.pattern)]
    elif condition.operator == "regex_match":
        forms = [
            form for branch in re.split(r"\|(?![^(]*\))", condition.pattern) for form in _unrolled(branch)
        ]
    else:
        raise Decline("it compares the start of an absolute path, which differs from one machine to the next")
    globs = []
    for form in forms:
        glob = re.sub(r"\*+", "*", form).removeprefix("*/").replace("/*", "/**/*")
        globs.append("**/" + (glob.removesuffix("/*") if form.endswith("/*") else glob))
    return globs


def _unrolled(regex: str) -> list[str]:
    choices = [["*"]]
    for token in re.findall(r"\.[*+]|(?:\((?:\?:)?[^()]*\)|\\.|.)\??", regex.removesuffix("$")):
        body = token.removesuffix("?")
        options = re.sub(r"^\((?:\?:)?|\)$", "", body).split("|")
        if token not in (".*", ".+") and not all(
            re.fullmatch(r"(?:[\w/.-]|\\[./-])+", option) for option in options
        ):
            raise Decline(f"its path regex has `{token}`, which no glob can say")
        texts = ["*"] if token in (".*", ".+") else [option.replace("\\", "") for option in options]
        choices.append([*texts, ""] if token.endswith("?") else texts)
    if not regex.endswith("$"):
        choices.append(["*"])
    return ["".join(parts) for parts in itertools.product(*choices)]
