"""Heuristics on a statement's words, with no model: whether it only describes, and which titles affect its meaning."""

import re
from collections.abc import Sequence

from tacitlint.core import negation
from tacitlint.papercuts import fields

# The languages that a rule means by each name. A rule about JavaScript holds for TypeScript too.
LANGUAGE_NAMES = {
    "Python": ["python"],
    "TypeScript": ["typescript"],
    "JavaScript": ["javascript", "typescript"],
    "Go": ["go"],
    "Rust": ["rust"],
    "Java": ["java"],
    "Kotlin": ["kotlin"],
    "Ruby": ["ruby"],
    "PHP": ["php"],
    "Swift": ["swift"],
    "C#": ["csharp"],
}
LANGUAGE = rf"(?<!\w)(?:{'|'.join(LANGUAGE_NAMES)})(?!\w)"

_INSTRUCTS = re.compile(
    rf"{negation.RULE_HINT}"
    r"|\b(?:always|must|should|shall|prefer\w*|only|ensure|make sure|needs?|require[sd]?)\b"
    r"|必[须須]|务必|应该|请|統一|统一|一律",
    re.IGNORECASE,
)
# A clause that opens with the verb of an order, as in "Run the tests" or "For dates, use UTC".
_IMPERATIVE = re.compile(
    r"(?:^|[.:;,—–] |\n)[\W_]*(?:use|run|keep|add|write|put|follow|update|call|pass|read|import|name|set|check)\s",
    re.IGNORECASE,
)
_TITLE_OF_RULES = re.compile(
    r"\b(?:rules?|conventions?|guidelines?|style|standards?|practices|lessons?|gotchas?|pitfalls?|do)\b|规[则范]|约定",
    re.IGNORECASE,
)
_TITLE_OF_FACTS = re.compile(
    r"\b(?:overview|architecture|structure|layout|map|stack|about|commands?|scripts|dependencies|components"
    r"|modules|packages|directories|files|features|flow|resources|links|references?)\b|架构|结构|概[述览]|简介|命令",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(
    r"\b(?:is|are|has|have|uses|contains|provides|lives?|holds|handles|includes|defines|supports|consists)\b"
    r"|^\W*(?:(?:the|this|our) |`[^`]+` \w+s )"  # starts with a subject, whereas an order starts with a verb
    r"|是|位于|包含|提供"
    r"|^\W*`[^`]+`\W*[-—–:：(]"  # a name and its explanation, as in "`src/`: the code"
    r"|^\| |^\W*(?:see )?@\S+$",  # a table's row; an import
    re.IGNORECASE,
)
# A title that limits where its rules apply: it opens with a condition, or names code or the tests.
_NARROWS = re.compile(r"^\W*(?:in|when|if|for|inside|under|while|before|after)\b|`|\btest", re.IGNORECASE)
_QUALIFIES_PREVIOUS = re.compile(
    r"\W*(?:except\w*|unless|but|however|the (?:only|one) exception|th(?:is|at) (?:rule|does))\b",
    re.IGNORECASE,
)
_QUALIFIES_FOLLOWING = re.compile(
    r"\b(?:these|the following|this (?:section|file|list))\b.*\b(?:only|instead|fine|allowed|appl(?:y|ies))\b",
    re.IGNORECASE,
)


def is_description(text: str, titles: Sequence[str]) -> bool:
    """True if a statement clearly only describes how things are.

    `titles` are the headings and lead-ins above it, outermost first. A doubtful statement, such as one in a
    language that the regexes do not cover, counts as a rule.
    """
    # Code blocks are dropped and inline code is masked, so that words in code are not read as prose.
    prose = fields.CODE_SPAN.sub("`code`", fields.FENCE.sub("", text)).strip()
    nearest_title = titles[-1] if titles else ""
    if _INSTRUCTS.search(prose) or _IMPERATIVE.search(prose) or _INSTRUCTS.search(nearest_title):
        return False
    has_code = "`" in text
    if ends_with_colon(prose) and not has_code:  # it only introduces what follows
        return True
    is_under_rules_title = _TITLE_OF_RULES.search(nearest_title) is not None  # such as "Conventions"
    if _DESCRIBES.search(prose):
        # A sole title, such as "Project guidelines", heads the whole file and says little about one statement.
        if len(titles) == 1:
            return True
        # In a section of rules, even "Ids are UUIDs" is a rule.
        return not is_under_rules_title
    # From here on, the prose neither instructs nor describes.
    if is_under_rules_title:
        return False
    is_only_code_block = not prose
    is_under_facts_title = any(_TITLE_OF_FACTS.search(title) for title in titles)  # such as "Layout"
    return is_only_code_block or is_under_facts_title


def ends_with_colon(text: str) -> bool:
    """True for a text such as "Never use:", in bold or not."""
    return text.rstrip("*_").endswith((":", "："))


def bears_on_meaning(title: str) -> bool:
    """True for a heading or lead-in, such as "Do not" or "In `src/`", that changes what the rules under it mean."""
    return bool(_INSTRUCTS.search(title) or _NARROWS.search(title) or re.search(LANGUAGE, title))


def qualifies_previous(text: str) -> bool:
    """True for a statement such as "Exception: …", which restricts the statement before it."""
    return _QUALIFIES_PREVIOUS.match(text) is not None


def qualifies_following(text: str) -> bool:
    """True for a statement such as "These apply only to …", which changes what the next ones mean."""
    return _QUALIFIES_FOLLOWING.search(" ".join(text.split())) is not None
