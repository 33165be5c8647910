"""What surrounds a lesson, for the offline drafters: its titles, its language and its repository.

A "title" is a heading above the lesson, or a lead-in: a line that introduces a list, such as "Never use:". A
title's "topic" is what it says besides a path, a language or "tests": "Python migrations" has the topic
"migrations".
"""

import re
from functools import cached_property

from tacitlint.core import negation
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import PROGRAMMING, Repository
from tacitlint.rules.wording import LANGUAGE, LANGUAGE_NAMES

# Words that signal a condition or an exception, which takes a model or a person to interpret.
HEDGE = re.compile(
    r"\b(?:if|when(?:ever)?|while|unless|until|except\w*|but|only|however|may|fine|ok(?:ay)?|allowed|acceptable|exempt"
    r"|appl(?:y|ies)|usually|generally|sometimes|ideally|consider|ask\w*|possible)\b|如果|除非|[尽盡]量|一般|通常|可以",
    re.IGNORECASE,
)

# A whole title such as "Don'ts", "Never run" or "Things you must never do".
_BAN_TITLE = re.compile(
    r"(?:(?:things|what) (?:you must |to )?)?"
    rf"(?:{negation.BAN_TITLE}(?: do(?: this| these)?)?(?P<verb> use| run| call| import| edit| modify| commit)?"
    rf"|{negation.BANNED}|{negation.BAN_TITLE_IN_CHINESE})",
    re.IGNORECASE,
)
# A whole title such as "General coding rules", which does not limit where its rules apply.
_GENERAL_TITLE = re.compile(
    r"(?:(?:always|follow|these|the|following|our|some|key|general|project|code|coding|important|critical|hard"
    r"|rules?|conventions?|guidelines?|style|standards?|notes?|do|must|规则|规范|注意) ?)+",
    re.IGNORECASE,
)
# The start of a title such as "Before a release" or "In handlers".
_CONDITION = re.compile(
    r"(?:in|for|on|inside|within|under|during|before|after|with|without|to)\b", re.IGNORECASE
)
_TESTS = re.compile(r"\btest|测试", re.IGNORECASE)
_LANGUAGE_OR_TESTS = re.compile(rf"{LANGUAGE}|(?i:\btest\w*)")
# What is left of "In `src/`" or "For tests" once the path or the word "tests" is removed.
_ONLY_A_PREPOSITION = re.compile(r"(?:in|for|inside|under)(?: the)?(?: (?:code|files))?", re.IGNORECASE)
_SEVERAL_TOPICS = re.compile(r",|&|\band\b")
_PART_OF_THE_CODE = re.compile(r"\w (?:code|files|components)$", re.IGNORECASE)

_MANIFESTS = ["package.json", "pyproject.toml", "requirements*.txt", "go.mod", "Cargo.toml", "Gemfile"]
_MAX_QUOTED = 60  # characters of a title


class LessonContext:
    """What a lesson's titles and repository say about its scope and language.

    Making one raises Decline if a heading or lead-in narrows the lesson in a way that a check cannot see.
    """

    def __init__(self, lesson: Lesson, repository: Repository) -> None:
        self.lesson = lesson
        self.ban_prefix = ""  # such as "Never use", if the lesson stands under a title that says so
        self.places: list[str] = []  # globs that its titles name
        self.is_about_tests = False
        self.named_languages: list[str] = []
        self._topics: list[str] = []  # headings that name a subject, such as "Migrations"
        self._repository = repository
        for title in lesson.headings:
            self._read_title(title, is_lead_in=False)
        for title in lesson.lead_ins:
            self._read_title(title, is_lead_in=True)

    def _read_title(self, title: str, is_lead_in: bool) -> None:
        """Record what one title says: a ban, places, a topic, a language, or that it is about tests.

        Titles are read outermost first, so that an inner one overrides an outer one. Raises Decline for a title
        that may state a condition.
        """
        without_code = fields.CODE_SPAN.sub("", title)
        # Punctuation is dropped, except that of words such as "C#" and "Don't".
        words = " ".join(re.findall(r"[\w#'’]+", without_code))
        if ban := _BAN_TITLE.fullmatch(words):
            self.ban_prefix = "Never" + (ban["verb"] or "")
            return
        self.ban_prefix = ""  # an inner title, such as "Instead", may reverse an outer title's ban

        spans = fields.code_spans(title)
        named_languages = _languages_in(words)
        names_tests = _TESTS.search(words) is not None
        topic = _topic(words, names_scope=bool(spans or named_languages or names_tests))
        # A heading such as "Logging" may only group rules. A lead-in such as "For public APIs:" is part of each
        # rule's sentence, so its topic always limits the rule.
        is_condition = topic and (is_lead_in or _CONDITION.match(topic))
        names_code_other_than_paths = not all(map(vocabulary.looks_like_path, spans))  # as `UserService` does
        if is_condition or HEDGE.search(words) or names_code_other_than_paths:
            raise _narrowed_by(fields.one_line(title))

        if spans:
            self.places = [self.glob(span) for span in spans]
        elif topic:
            self._topics.append(topic)
        if named_languages:
            self.named_languages = named_languages
        if names_tests and not _SEVERAL_TOPICS.search(title):  # "Build and test" is not only about tests
            self.is_about_tests = True

    def require_no_narrowing_topic(self) -> None:
        """Raise Decline if a heading names a part of the code, as "Migrations" or "Production code" does."""
        for topic in self._topics:
            if self._is_minor_folder(topic) or _PART_OF_THE_CODE.search(topic):
                raise _narrowed_by(topic)

    def _is_minor_folder(self, name: str) -> bool:
        """True if folders of this name hold some of the repository's files, but less than half."""
        paths = self._repository.paths
        inside = [path for path in paths if f"/{name.lower()}/" in f"/{path.lower()}"]
        return 0 < len(inside) < len(paths) / 2

    @property
    def candidate_languages(self) -> list[str]:
        """The languages that the lesson names, or else every programming language: the project may add one later."""
        return list(dict.fromkeys(self.named_languages)) or PROGRAMMING

    @cached_property
    def main_grammar(self) -> str | None:
        """The grammar of most of the files in the lesson's scope: a language's name, "tsx", or None for no code."""
        return self._repository.main_grammar(self.lesson.scope)

    @property
    def may_be_python(self) -> bool:
        """True if the lesson names Python, or if it names no language and its files are not mainly JS or TS.

        JavaScript has modules with the same names as Python's, such as `os`.
        """
        if self.named_languages:
            return "python" in self.named_languages
        return self.main_grammar not in vocabulary.JAVASCRIPT_GRAMMARS

    def python_names(self, name: str) -> list[str]:
        """Return the qualified Python names that `name` may stand for, such as `numpy.array` for `np.array`.

        The list is empty if `name` does not look like Python.
        """
        if not self.may_be_python or not re.fullmatch(r"\w+(\.\w+)*", name):
            return []
        _, _, member = name.partition(".")
        if not member:  # a name with no dot, such as `eval`
            return [name] if self._is_python_builtin(name) else []
        if self.main_grammar == "go" and member[0].isupper():  # `time.Sleep` is Go's `time`, and not Python's
            return []
        return vocabulary.python_member_names(name)

    def _is_python_builtin(self, name: str) -> bool:
        """True for a Python builtin, if the lesson seems to be about Python: other languages have `print` too."""
        is_about_python = self.named_languages == ["python"] or self.main_grammar in ("python", None)
        return is_about_python and name in vocabulary.PYTHON_BUILTINS

    def is_dependency(self, name: str) -> bool:
        """True if one of the repository's manifests lists a package of this name."""
        # The name starts a line or a string, as in `name>=2`, `name = "1"`, `"name": "1"` or `"name[extra]"`.
        entry = re.compile(rf"""(?:^\s*|["']){re.escape(name)}(?:["'\[<>=~ ]|$)""", re.MULTILINE)
        manifests = self._repository.covered_by(_MANIFESTS)
        return any(entry.search(self._repository.read(path)) for path in manifests)

    def glob(self, place: str) -> str:
        """Return the glob for a folder, file or suffix that the lesson names: `src/**` for `src/`."""
        glob = re.sub(r"<[^>]*>", "*", place.removeprefix("./"))  # a placeholder, as in `apps/<name>/`
        glob = re.sub(r"[][]", r"\\\g<0>", glob)  # escapes the brackets of `pages/[id].tsx`
        if glob in languages.GRAMMAR_OF_SUFFIX:  # a bare suffix, such as `.py`
            return f"*{glob}"
        if glob.endswith("/"):
            glob += "**"
        # A lesson may write `models/` for `src/app/models/`.
        leading_folders = scope.fixed_folder(glob)  # "a/b/" for `a/b/*.py`
        if self._exists_only_further_down(leading_folders):
            return f"**/{glob}"
        return glob

    def _exists_only_further_down(self, folder: str) -> bool:
        """True if `folder` exists only below other folders, and not in the root or in the lesson's folder."""
        paths = self._repository.paths
        if any(path.startswith((self.lesson.folder + folder, folder)) for path in paths):
            return False
        return any(f"/{folder}" in path for path in paths)


def _languages_in(words: str) -> list[str]:
    """Return the languages that a title names. One name may give several: "JavaScript" covers TypeScript."""
    return [language for name in re.findall(LANGUAGE, words) for language in LANGUAGE_NAMES[name]]


def _topic(words: str, names_scope: bool) -> str:
    """Return a title's words without any language or "tests"; "" if the rest is generic, like "Rules".

    `names_scope` says that the title names a path, a language or the tests. Then a leftover preposition,
    such as the "In" of "In `src/`", is generic too.
    """
    topic = " ".join(_LANGUAGE_OR_TESTS.sub("", words).split())
    if _GENERAL_TITLE.fullmatch(topic) or (names_scope and _ONLY_A_PREPOSITION.fullmatch(topic)):
        return ""
    return topic


def _narrowed_by(title: str) -> Decline:
    return Decline(f'it stands under "{title[:_MAX_QUOTED]}", which may narrow it')
