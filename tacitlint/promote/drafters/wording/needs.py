"""Checks for "`X` needs `Z`": a flag, a keyword, an attribute, a longer form, or a text in each file.

`X` is the clause's "subject", and `Z` is its "requirement". A check is returned as a table: the keys of its file.
"""

import re

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import comments, languages
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import banned_command, text_regex, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording.clauses import Clause

_KEYWORD = re.compile(r"(?P<name>[a-z_]+)(?: ?= ?(?P<value>.*))?")
_ATTRIBUTE = re.compile(r'(?P<name>[a-z][\w-]*)(?:="(?P<value>[\w -]*)")?')
_COMMENT = re.compile(rf"(?P<opener>{comments.HASH_OR_SLASHES}) ?(?!\[)(?P<text>.+)")
# What follows a directive in its longer form, such as the colon of `noqa: E501`. It is empty before a word.
_SEPARATOR = re.compile(r"\s*(?P<separator>[:=(\[]|--|(?=\w))")
_LOWER_CASE_CALLEE = re.compile(r"[a-z_]+(\.\w+)*")
_DOCUMENT_SUFFIXES = (".md", ".rst", ".txt")
_NO_DOCUMENTS_OR_DOTFILES = ["!*.{md,rst,txt}", "!.*"]


def required_argument(clause: Clause, context: LessonContext) -> Table:
    """Return a check that a command has a flag, a JSX tag has an attribute, or a call has a keyword argument.

    Examples are "`uv run` needs `--frozen`", "`<img>` needs `alt`" and "`requests.get` needs `timeout`". With
    the verb "run", a command may need any argument, and not only a flag. Raises Decline if there are several
    requirements, or if the clause looks like none of these three cases.
    """
    if len(clause.requirements) > 1:
        raise Decline("it names several companions, and not whether one is enough")
    requirement = clause.requirements[0]
    runs_commands = clause.verb == "run" and all(map(vocabulary.is_command, clause.subjects))
    if vocabulary.is_flag(requirement) or runs_commands:
        return _command_table(clause.subjects, requirement)
    table = _attribute_table(clause.subjects, requirement)
    if table is None:
        table = _keyword_table(clause.subjects, requirement, context)
    if table is None:
        raise Decline(f"where `{requirement}` must stand cannot be told from its spelling")
    return table


def _command_table(subjects: list[str], requirement: str) -> Table:
    """Return a check that finds each command in `subjects` when it is run without `requirement`."""
    commands = [banned_command.without_placeholders(subject) for subject in subjects]
    return {
        "bad": commands,
        "good": [f"{commands[0]} {requirement}"],
        "command": {"match": commands, "require": requirement},
    }


def _keyword_table(subjects: list[str], requirement: str, context: LessonContext) -> Table | None:
    """Return a check for Python calls that lack a keyword argument, such as `timeout` or `check=True`.

    Return None unless `requirement` looks like a keyword argument and all of `subjects` are clearly Python.
    """
    keyword = _KEYWORD.fullmatch(requirement)
    if not keyword or not context.may_be_python:
        return None
    name, value = keyword["name"], keyword["value"]
    has_equals_sign = value is not None
    calls = []
    for subject in subjects:
        callee = re.sub(r"\(.*\)$", "", subject)  # without its arguments
        if full_names := context.python_names(callee):  # a builtin, or a member of a well-known module
            calls += full_names
        elif has_equals_sign and _LOWER_CASE_CALLEE.fullmatch(callee):
            # The callee is not well known, but an argument such as `timeout=` is Python's syntax.
            # `*.fetch` matches a function or method called `fetch` in any module or object.
            calls.append(callee if "." in callee else f"*.{callee}")
        else:
            return None
    # Only a boolean must have the exact value. Others have equivalent spellings, such as "utf8" for "utf-8".
    required = f"{name}={value}" if value in ("True", "False") else name
    example_callee = calls[0].replace("*", "value")  # `*.fetch` gives `value.fetch`
    return {
        "bad": [f"{example_callee}(value)"],
        "good": [f"{example_callee}(value, {name}={value or '...'})"],
        "python": {"call": calls, "require_keyword": required},
    }


def _attribute_table(subjects: list[str], requirement: str) -> Table | None:
    """Return a check for JSX elements that lack an attribute; None unless there is one subject, and it is JSX.

    The subject picks the elements by their tag, as `<img>` does, or by another attribute, as
    `target="_blank"` does.
    """
    required = _ATTRIBUTE.fullmatch(requirement.rstrip("="))  # a lesson may write `alt=` for `alt`
    if not required or len(subjects) > 1:
        return None
    subject = subjects[0]
    tag = vocabulary.JSX_TAG.fullmatch(subject)
    attribute = _ATTRIBUTE.fullmatch(subject)
    # `identifying_child` is an ast-grep rule for the syntax node that `subject` names: the tag's name or an attribute.
    if tag:
        example_element = tag["name"]
        identifying_child = {"field": "name", "regex": f"^{re.escape(tag['name'])}$"}
    elif attribute and attribute["value"]:
        example_element = f"a {subject}"  # any tag would do, so the examples use `<a>`
        identifying_child = {"regex": f"^{attribute['name']}=.{attribute['value']}.$"}  # `.` is either quote
    else:
        return None
    rule = {
        "any": [{"kind": "jsx_opening_element"}, {"kind": "jsx_self_closing_element"}],
        "has": identifying_child,
        # The element has neither the required attribute nor a spread such as `{...props}`, which may supply it.
        "not": {"has": {"regex": rf"^{required['name']}(=|$)|^\{{\.\.\."}},
    }
    return {
        "bad": [f"<{example_element} />"],
        "good": [f'<{example_element} {required["name"]}="{required["value"] or "..."}" />'],
        "pattern": {"language": vocabulary.JSX_LANGUAGES, "rule": rule},
    }


def required_longer_form(clause: Clause, context: LessonContext) -> Table:
    """Return a check for a comment directive that lacks the lesson's longer form: `# noqa` for `# noqa: E501`.

    Raises Decline unless the banned form is a comment, and the longer form is that comment with more text after it.
    """
    bare, longer = clause.bad[0], clause.good[0]
    comment = _COMMENT.fullmatch(bare)
    continuation = _SEPARATOR.match(longer, pos=len(bare))
    if not comment or not longer.startswith(bare) or not continuation:
        raise Decline(f"`{longer}` is not a longer form of the comment `{bare}`")
    directive = text_regex.for_tokens(comment["text"])
    separator = text_regex.escape(continuation["separator"]) or r"\w"  # with no separator, a word must follow
    grep = {
        # The directive as a whole word, with no separator after it.
        "regex": rf"{comment['opener']}\s*{directive}(?![\w-])(?!\s*{separator})",
        "where": "comments",
        # A "#" comment is assumed to be in Python.
        "language": ["python"] if comment["opener"] == comments.HASH.opener else context.candidate_languages,
    }
    return {"bad": [bare], "good": [longer], "grep": grep}


def required_text(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "files in `dir/` must contain `Z`".

    Raises Decline if the clause requires several texts, if `Z` looks like a path, or if `dir/` does not.
    """
    requirement = clause.requirements[0]
    if (
        len(clause.requirements) > 1
        or vocabulary.looks_like_path(requirement)
        or not all(map(vocabulary.looks_like_path, clause.places))
    ):
        raise Decline("it does not name one text that each file must hold")
    paths = [context.glob(place) for place in clause.places]
    # A rule for "files in `scripts/`" does not mean the README there. A rule for `*.md` does.
    if not any(languages.suffix(place) in _DOCUMENT_SUFFIXES for place in clause.places):
        paths += _NO_DOCUMENTS_OR_DOTFILES
    # The bad example needs a path, from the repository's root, that both the check and the lesson cover.
    first_glob_from_root = context.lesson.folder + paths[0]
    covered = scope.intersect(context.lesson.scope, [first_glob_from_root])
    example_path = scope.example_path(covered[0], name="example")
    return {
        "paths": paths,
        "bad": [{example_path: "example"}],  # a file that lacks the text
        "good": [requirement],
        "require": {"regex": text_regex.for_tokens(requirement)},
    }
