"""Find the code that a sentence asks for or rejects, as opposed to the code that it merely talks about."""

import re
from typing import NamedTuple

from tacitlint.core import negation
from tacitlint.learn.code_changes.line_tokens import NAME
from tacitlint.papercuts import fields

# Without backticks, a word is code if it has the shape of `a_b`, `aB`, `a.b`, `a::b` or `a()`.
_BARE_CODE = (
    r"\b(?=[\w./]*(?:[A-Za-z]_\w|[a-z][A-Z]|\w\w\.[A-Za-z]{2}|\w::\w|\w\(\)))\w+(?:(?:[./]|::)\w+)*(?:\(\))?"
)
_CODE = re.compile(rf"{fields.CODE_SPAN.pattern}|{_BARE_CODE}")
_PLACEHOLDER = "§"  # stands for a piece of code in the words around it
_CALL = re.compile(rf"\.?(?P<name>{NAME.pattern})!?(?:\(.*\))?;?")
_FILE_PATH = re.compile(r"[\w./-]+/(?P<name>[\w-]+\.\w+)")
_VALUES = {"true", "false", "none", "null", "nil", "undefined"}
_MIN_NAME_LENGTH = 3

# These patterns are for the words that come directly before the code, in lower case.
_QUALIFIERS = r"""
    (?: (?: a | an | the | our | just | simply | only | also | existing | new | plain | built-?in | file | function
          | helper | method | macro | something[ ]like | e\.g\.,? )[ ] )*
"""
_MODAL = r"""
    \b(?: please | pls | can | could | should | must | let'?s | maybe | perhaps | why[ ]not | i'd | i[ ]would
        | (?:need|have|better|want|prefer|best|good|nice|sense)[ ]to )[ ]
    (?: (?:you|we|i|this|it|these|there|probably|instead|just|also|always|rather|simply)[ ] )*
"""
_PROPOSAL = rf"(?: (?:^|[,:;-][ ]|\() (?:(?:just|also|always)[ ])? | {_MODAL} )"  # what comes before its verb
_OBJECT = r"(?:[\w§'-]+[ ]){1,4}?"
_WANTED = re.compile(
    rf"""
    (?: {_PROPOSAL}
        (?: use | reuse | call | add | put | introduce | switch[ ]to
          | (?:add|put|move|wrap|change|define)[ ]{_OBJECT}(?:to|in|into|under)
          | (?:make|mark|declare)[ ](?:it|this|them|these|§)(?:[ ]\w+)? )
      | {_MODAL} (?:be|go|live)(?:[ ](?:changed[ ]to|moved[ ]to|in|under))?
      | (?:consider|about|suggest|recommend|prefer|worth|mind|should[ ]be)[ ](?:using|adding|calling)
      | (?:how|what)[ ]about | why[ ]not | prefer | missing | needs
      | replaced?[ ](?:§[ ]|this[ ]|it[ ])?(?:with|by)
    )[ ]{_QUALIFIERS}$
    | \bshould[ ]$                  # the code as a verb
    """,
    re.VERBOSE,
)
_REJECTED = re.compile(
    rf"""
    (?: (?:don'?t|do[ ]not|never|shouldn'?t|should[ ]not|no[ ]need[ ]to)[ ](?:use|call|add)
      | {_PROPOSAL} (?:remove|drop|replace|(?:avoid|stop)(?:[ ](?:using|calling))?)
      | (?:instead[ ]of|rather[ ]than)(?:[ ](?:using|calling))?
      | no[ ]need[ ]for | §,?[ ](?:not|over)
    )[ ]{_QUALIFIERS}$
    """,
    re.VERBOSE,
)
_NEGATIVE_QUESTION = re.compile(r"\b(should|could|can)(?:n't|'t)(?= (?:it|this|these|there|we|you)\b)")
_NEGATED_OR_SUPPOSED = re.compile(rf"(?:(?<!why ){negation.ANY}|n't\b|\bif\b)[^,:;]*$")
_ARROW = re.compile(r"`(?P<old>[^`]+)` ?(?:[-=]>|→) ?`(?P<new>[^`]+)`[.?]?")
_WHOLE_SENTENCE = re.compile(rf"{fields.CODE_SPAN.pattern}\?")  # as in "`const`?"
_SUBSTITUTION = re.compile(r"`?\bs/(?P<old>[^/`]+)/(?P<new>[^/`]+)/?g?`?")
_WORDS_BEFORE_LENGTH = 80


class Request(NamedTuple):
    """The code that a sentence asks for, and the code that it rejects, both as they are written."""

    wanted: list[str]
    rejected: list[str]


def requested(sentence: str) -> Request:
    """Return the code that a sentence asks for, and the code that it rejects.

    "Use `b` instead of `a`", "s/a/b/" and "`a` -> `b`" all want `b` and reject `a`. "`b`?" wants `b`.
    """
    if substitution := _SUBSTITUTION.search(sentence) or _ARROW.fullmatch(sentence):
        return Request(wanted=[substitution["new"]], rejected=[substitution["old"]])
    if question := _WHOLE_SENTENCE.fullmatch(sentence):
        return Request(wanted=[question["code"]], rejected=[])
    request = Request(wanted=[], rejected=[])
    for match in _CODE.finditer(sentence):
        before = _words_before(sentence, match.start())
        if rejection := _REJECTED.search(before):
            # "No need to remove `a`" does not reject `a`. Only the words ahead of the rejecting phrase are
            # searched, since that phrase may itself be negative, as "don't use" is.
            if not _NEGATED_OR_SUPPOSED.search(before[: rejection.start()]):
                request.rejected.append(_code_of(match))
        elif _WANTED.search(before) and not _NEGATED_OR_SUPPOSED.search(before):
            request.wanted.append(_code_of(match))
    return request


def mentioned(text: str) -> set[str]:
    """Return the identifiers of all the code in a text."""
    return {identifier(_code_of(match)) for match in _CODE.finditer(text)} - {""}


def without_code(text: str) -> str:
    return _CODE.sub(" ", text)


def identifier(code: str) -> str:
    """Return the name by which a piece of code is compared across comments.

    `load(path)` gives "load", `src/app.py` gives "app.py", and other code is returned whole. Return "" for a
    value such as `None`, a very short name such as `i`, or code with no two letters in a row, such as `404`: two
    comments that share one need not be related.
    """
    match = _FILE_PATH.fullmatch(code) or _CALL.fullmatch(code)
    name = match["name"] if match else code
    if len(name) < _MIN_NAME_LENGTH or name.lower() in _VALUES or not re.search("[A-Za-z]{2}", name):
        return ""
    return name


def _words_before(sentence: str, position: int) -> str:
    """Return the last words before a position, as `_WANTED` and `_REJECTED` expect them.

    They are in lower case, with `_PLACEHOLDER` for each piece of code: "Use `b` instead of " gives "use § instead of ".
    """
    before = _CODE.sub(_PLACEHOLDER, sentence[:position])[-_WORDS_BEFORE_LENGTH:]
    before = before.lower().replace("’", "'")
    return _NEGATIVE_QUESTION.sub(r"\1", before)  # "Shouldn't this be" means "This should be"


def _code_of(match: re.Match[str]) -> str:
    """Return the code in a match of `_CODE`, without its backticks if it has any."""
    return (match["code"] or match.group()).strip()
