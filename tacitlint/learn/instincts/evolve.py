"""Write the confident instincts out as rules: a short digest that the agent loads, and a file for each domain."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Sequence

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.instincts import digest, grouping
from tacitlint.learn.instincts.instinct import Instinct, plain_line
from tacitlint.papercuts.fields import CODE_SPAN

_MIN_CONFIDENCE = 0.7
_MAX_RULES_IN_DIGEST = 15
_MAX_RULE_LENGTH = 600
# Matches a `sign` that must be escaped, and also escapes and code spans, so that the signs in those are skipped.
# Outside code, `<` can open an HTML comment, which hides the next rules, and `@path` makes an agent load that file.
# A sign at the start can make the rule a heading, a quote or a fence.
_MARKUP = re.compile(rf"\\.|(?P<sign>[<@]|^[#>~]|^`(?=``))|{CODE_SPAN.pattern}")


def write(project: Project, instincts: Sequence[Instinct]) -> None:
    """Bring the digest and the domain files up to date with the instincts."""
    confident = [
        instinct
        for instinct in instincts
        if instinct.confidence >= _MIN_CONFIDENCE and not instinct.deprecated
    ]
    # Of instincts that say the same, only the most confident is kept. The result is sorted by confidence.
    distinct = grouping.representatives(confident)
    _write_domain_files(project, distinct)
    _write_digest(project, distinct[:_MAX_RULES_IN_DIGEST])


def _write_domain_files(project: Project, instincts: Sequence[Instinct]) -> None:
    """Write a file in tacitlint's data folder for each domain with several instincts, and remove outdated ones."""
    folder = project.personal_path("evolved")
    by_path = defaultdict(list)
    for instinct in instincts:
        by_path[os.path.join(folder, f"evolved-{instinct.domain}.md")].append(instinct)
    wanted = {path: members for path, members in by_path.items() if len(members) > 1}
    existing_paths = glob.glob(os.path.join(glob.escape(folder), "evolved-*.md"))

    for path, members in wanted.items():
        _update_file(path, members)
    for path in existing_paths:
        if path not in wanted:
            _update_file(path, instincts=[])  # removes it


def _write_digest(project: Project, instincts: Sequence[Instinct]) -> None:
    """Write the digest into the working tree, unless that would change `git status`.

    Nothing is written outside a git repository.
    """
    if not project.git_dir:
        return
    git = Git(project.root)
    if git.is_tracked(digest.PATH):
        return
    if instincts:
        git.exclude(digest.PATH)  # adds it to `.git/info/exclude`, so that this clone ignores it
        if not git.is_ignored(digest.PATH):  # a `!` pattern in a `.gitignore` overrides the exclusion
            return
    _update_file(project.path(digest.PATH), instincts)


def _update_file(path: str, instincts: Sequence[Instinct]) -> None:
    """Make a file list the instincts, or remove it if there are none. A file without our header is left alone."""
    old_text = files.read_text(path)
    if os.path.lexists(path) and not old_text.startswith(digest.HEADER):
        return
    if not instincts:
        files.remove(path)
        return
    rules = "".join(f"{_as_rule(instinct)}\n" for instinct in instincts)
    new_text = f"{digest.HEADER}# Learned from earlier sessions\n\n{rules}"
    if new_text != old_text:
        files.write_text(path, new_text)


def _as_rule(instinct: Instinct) -> str:
    """Return an instinct as an item of a markdown list: one line of prose and code, whatever its text holds."""
    rule = instinct.action
    if instinct.trigger:
        rule = f"{instinct.trigger[0].upper()}{instinct.trigger[1:]}: {rule}"
    rule = plain_line(rule)
    if len(rule) > _MAX_RULE_LENGTH:
        rule = f"{rule[: _MAX_RULE_LENGTH - 1]}…"
    return "- " + _MARKUP.sub(_escape_sign, rule)


def _escape_sign(match: re.Match[str]) -> str:
    """Escape the sign that `_MARKUP` matched. Code, and what is escaped already, stay as they are."""
    return f"\\{match['sign']}" if match["sign"] else match.group()
