"""Translate a hookify rule into a check that means the same.

A rule fires if all its conditions hold. A positive condition holds if its pattern occurs, and a negative one
(`not_contains`) if its pattern does not. A "table" is the content of a check's TOML file, or a part of it.
"""

from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.lint import placeholders, regexes
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import text_regex
from tacitlint.promote.importers import hookify_paths
from tacitlint.promote.importers.hookify_file import Condition, Rule

_PATH_FIELD = "file_path"
_TEXT_FIELDS = ("new_text", "new_string", "content")
# For each of hookify's operators on plain text, the regex in which `{}` stands for that text.
_REGEX_TEMPLATES = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": r"\A{}\Z",
    "starts_with": r"\A{}",
    "ends_with": r"{}\Z",
}


def to_table(rule: Rule) -> Table:
    """Return the check for a rule. Raises Decline if no check can do what the rule does."""
    _require_supported_trigger(rule)
    if not rule.conditions:
        raise Decline("it has no pattern, so it never fired")
    message, _, why = rule.body.strip().partition("\n\n")  # the first paragraph, and the rest
    table: Table = {
        "message": message.strip() or rule.name,
        "why": why.strip(),
        "severity": _severity(rule).value,
    }
    if all(condition.field == "command" for condition in rule.conditions):
        return table | _command_table(rule.conditions)
    return table | _file_table(rule.conditions)


def _require_supported_trigger(rule: Rule) -> None:
    """Raise Decline unless the rule is about commands or edits. Also decline a rule for only one editing tool."""
    event = rule.header.get("event", "all")
    if event not in ("bash", "file", "all"):
        raise Decline(f"a rule on the `{event}` event is about the conversation, which no check sees")
    matcher = rule.header.get("tool_matcher", "*")  # the agent's tools that it applies to, as in "Edit|Write"
    covers_every_edit = {"Edit", "Write"} <= set(matcher.split("|"))
    if matcher not in ("*", "Bash") and not covers_every_edit:
        raise Decline(f"it is limited to the tool {matcher}, and a check judges every tool alike")


def _severity(rule: Rule) -> Severity:
    if rule.header.get("enabled", "").lower() == "false":
        return Severity.OFF
    if rule.header.get("action") == "block":
        return Severity.ERROR
    return Severity.WARNING


def _regex(condition: Condition) -> str:
    """Return a regex that finds the condition's pattern. For a negative condition, the caller must negate it.

    Raise Decline for an unknown operator, and UserError for a pattern that is not a valid regex.
    """
    if condition.operator == "regex_match":
        regexes.validate(condition.pattern, key="pattern")
        return f"(?i:{condition.pattern.removeprefix('(?i)')})"  # hookify's regexes always ignore case
    if condition.operator not in _REGEX_TEMPLATES:
        raise Decline(f"the operator `{condition.operator}` is not one of hookify's")
    return _REGEX_TEMPLATES[condition.operator].format(text_regex.escape(condition.pattern))


def _bad_example(conditions: list[Condition]) -> str:
    """Return a text in which the pattern of each positive condition occurs, or else raise Decline."""
    positive, _ = _by_sign(conditions)
    # A sample is a short text that the regex matches, or "" if none could be made.
    samples = [regexes.sample(_regex(condition)) or "" for condition in positive]
    if not samples or "" in samples:
        raise Decline("no example of what it matches could be made")
    return " ".join(samples)


def _by_sign(conditions: list[Condition]) -> tuple[list[Condition], list[Condition]]:
    """Return the positive conditions, whose pattern must occur, and then the negative ones."""
    positive = [condition for condition in conditions if not condition.is_negative]
    negative = [condition for condition in conditions if condition.is_negative]
    return positive, negative


def _command_table(conditions: list[Condition]) -> Table:
    """Return the `[command]` check, whose one regex matches if all the conditions hold."""
    if len(conditions) == 1 and not conditions[0].is_negative:
        regex = _regex(conditions[0])
    else:
        regex = r"\A" + "".join(map(_lookahead, conditions)) + ".*"
    # A check needs a good example and hookify's rules have none, so it gets a dummy.
    return {"bad": [_bad_example(conditions)], "good": [placeholders.COMMAND], "command": {"regex": regex}}


def _lookahead(condition: Condition) -> str:
    """Return a lookahead that tests the condition on the whole text, so that several can be chained."""
    anywhere = rf"[\s\S]*?{_regex(condition)}"
    return f"(?!{anywhere})" if condition.is_negative else f"(?={anywhere})"


def _file_table(conditions: list[Condition]) -> Table:
    """Return the check for conditions on a file's path and text.

    It is a `[require]` if the rule fires on missing text, a `[grep]` if it fires on text that is there, and a
    `[path]` if it tests only the path. Raise Decline if none of these can hold the conditions.
    """
    for condition in conditions:
        if condition.field not in (*_TEXT_FIELDS, _PATH_FIELD):
            raise Decline(f"it tests `{condition.field}`, which a check on a file cannot see")
    on_text = [condition for condition in conditions if condition.field != _PATH_FIELD]
    on_path = [condition for condition in conditions if condition.field == _PATH_FIELD]
    text_has, text_lacks = _by_sign(on_text)
    path_has, path_lacks = _by_sign(on_path)
    if len(text_has) > 1 or len(text_lacks) > 1 or len(path_has) > 1:
        raise Decline("it joins more conditions of one kind than a check can")

    paths = hookify_paths.to_globs(path_has[0]) if path_has else []
    for condition in path_lacks:
        paths += [f"!{glob}" for glob in hookify_paths.to_globs(condition)]
    if text_lacks:
        return {"paths": paths} | _require_table(text_lacks[0], when=text_has[0] if text_has else None)
    if text_has:
        grep = {"regex": _regex(text_has[0]), "multiline": True}
        return {"paths": paths, "bad": [_bad_example(text_has)], "good": [placeholders.TEXT], "grep": grep}
    # Only the path is tested. `by_hand` forbids editing these files, but lets a generator change them. That
    # matches hookify, which sees only the agent's edits.
    bad = scope.example_path(paths[0])
    return {"paths": paths, "bad": [bad], "good": [placeholders.TEXT], "path": {"by_hand": True}}


def _require_table(required: Condition, when: Condition | None) -> Table:
    """Return a `[require]` check, which flags a file that lacks the pattern of `required`.

    With `when`, only a file that has the pattern of `when` is flagged.
    """
    require = {"regex": _regex(required), "multiline": True}
    bad = "text"  # without `when`, any text that lacks the pattern is a bad example
    if when:
        require["when"] = _regex(when)
        bad = _bad_example([when])
    good = f"{bad} {required.pattern}"  # a negative condition's pattern is plain text, and not a regex
    return {"bad": [bad], "good": [good], "require": require}
