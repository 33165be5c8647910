"""What surrounds a lesson, for the offline drafters: its titles, its language and its repository."""

import re
from functools import cached_property

from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import PROGRAMMING, Repository
from tacitlint.rules.wording import LANGUAGE, LANGUAGE_NAMES

SCRIPTS = ["javascript", "typescript"]
# Words that make a condition or an exception, which only a reader can apply.
HEDGE = re.compile(
    r"\b(?:if|when(?:ever)?|while|unless|until|except\w*|but|only|however|may|fine|ok(?:ay)?|allowed|acceptable|exempt"
    r"|appl(?:y|ies)|usually|generally|sometimes|ideally|consider|ask\w*|possible)\b|如果|除非|[尽盡]量|一般|通常|可以",
    re.IGNORECASE,
)

_FORBIDS = re.compile(
    r"(?:(?:things|what) (?:you must |to )?)?(?:(?:never|do not|don['’]?ts?|must not|not to)(?: do(?: this| these)?)?"
    r"(?P<verb> use| run| call| import| edit| modify| commit)?|forbidden|banned|prohibited|禁止(?:事项|使用)?)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"^(?:in|for|on|inside|within|under|during|before|after|with|without|to)\b", re.IGNORECASE
)
_GENERAL_LEAD_IN = re.compile(
    r"(?:(?:always|follow|these|the|following|our|some|key|general|project|code|coding|important|critical|hard"
    r"|rules?|conventions?|guidelines?|style|standards?|notes?|do|must|规则|规范|注意) ?)+",
    re.IGNORECASE,
)
_MANIFESTS = ["package.json", "pyproject.toml", "requirements*.txt", "go.mod", "Cargo.toml", "Gemfile"]


class LessonContext:
    """Raises Decline if a heading or lead-in narrows the lesson in a way that a check cannot see."""

    def __init__(self, lesson: Lesson, repository: Repository) -> None:
        self.lesson = lesson
        self.ban_prefix = ""  # such as "Never use", if the lesson stands under a title that says so
        self.places: list[str] = []  # globs that its titles name
        self.is_about_tests = False
        self._topics: list[str] = []  # its other headings
        self.named_languages: list[str] = []
        self._repository = repository
        for title in lesson.headings:
            self._read_title(title, is_lead_in=False)
        for title in lesson.lead_ins:
            self._read_title(title, is_lead_in=True)

    def _read_title(self, title: str, is_lead_in: bool) -> None:
        spans = fields.code_spans(title)
        words = " ".join(re.findall(r"[\w#'’]+", fields.CODE_SPAN.sub("", title)))
        if forbids := _FORBIDS.fullmatch(words):
            self.ban_prefix = f"Never{forbids['verb'] or ''}"
            return
        self.ban_prefix = ""  # a title further in, such as "Instead", may turn it round
        named = [language for name in re.findall(LANGUAGE, words) for language in LANGUAGE_NAMES[name]]
        is_about_tests = re.search(r"(?i)\btest|测试", words) is not None
        rest = re.sub(rf"{LANGUAGE}|(?i:\btest\w*)", "", words).strip()
        if spans or named or is_about_tests:  # a place, a language or the tests may follow an "in"
            rest = re.sub(r"(?i)^(?:in|for|inside|under)(?: the)?(?: (?:code|files))?$", "", rest)
        is_topic = not rest or _GENERAL_LEAD_IN.fullmatch(rest) or not (is_lead_in or _CONDITION.search(rest))
        if not is_topic or HEDGE.search(words) or not all(map(vocabulary.is_place, spans)):
            raise Decline(f'it stands under "{fields.one_line(title)[:60]}", which may narrow it')
        self.places = [self.glob(span) for span in spans] or self.places
        self.named_languages = named or self.named_languages
        self.is_about_tests |= is_about_tests and not re.search(r",|&|\band\b", title)
        if rest and not spans and not _GENERAL_LEAD_IN.fullmatch(rest):
            self._topics.append(rest)

    def require_no_narrowing_topic(self) -> None:
        """Raise Decline if a heading names a part of the code, as "Migrations" or "Production code" does."""
        paths = self._repository.paths
        for topic in self._topics:
            folder = f"/{topic.lower()}/"
            in_folder = sum(folder in f"/{path.lower()}" for path in paths)
            if 0 < in_folder < len(paths) / 2 or re.search(r"(?i)\w (?:code|files|components)$", topic):
                raise Decline(f'it stands under "{topic[:60]}", which may narrow it')

    @property
    def languages(self) -> list[str]:
        """Those that the lesson names, or else any: a rule outlasts the languages of today's tree."""
        return list(dict.fromkeys(self.named_languages)) or PROGRAMMING

    @cached_property
    def main_language(self) -> str | None:
        return self._repository.main_language(self.lesson.scope)

    @property
    def may_be_python(self) -> bool:
        """JavaScript has modules of the same names, so in its projects Python must be named."""
        if self.named_languages:
            return "python" in self.named_languages
        return self.main_language not in (*SCRIPTS, "tsx")

    def python_names(self, name: str) -> list[str]:
        """Return the full names that a dotted name may have in Python; none if it does not look like Python."""
        if not self.may_be_python or not re.fullmatch(r"\w+(\.\w+)*", name):
            return []
        root, _, member = name.partition(".")
        is_surely_python = self.named_languages == ["python"] or self.main_language == "python"
        if not member:  # `print` and `eval` are other languages' too
            is_shared = not is_surely_python and self.main_language is not None
            return [name] if name in vocabulary.PYTHON_BUILTINS and not is_shared else []
        root = vocabulary.PYTHON_ALIASES.get(root, root)
        if root not in vocabulary.PYTHON_MODULES or (member[0].isupper() and self.main_language == "go"):
            return []
        if root == "datetime" and "." not in member:  # the module, or its class of the same name
            return [f"datetime.datetime.{member}", name]
        return [f"{root}.{member}"]

    def is_dependency(self, name: str) -> bool:
        """True if one of the repository's manifests lists a package of this name."""
        listed = re.compile(rf"""(?m)(?:^\s*|["']){re.escape(name)}(?:["'\[<>=~ ]|$)""")
        return any(
            listed.search(self._repository.read(path)) for path in self._repository.covered_by(_MANIFESTS)
        )

    def glob(self, place: str) -> str:
        """Return a place that the lesson names as a glob. One that exists only further down means that."""
        glob = re.sub(r"[][]", r"\\\g<0>", re.sub(r"<[^>]*>", "*", place.removeprefix("./")))
        if glob in languages.GRAMMAR_OF_SUFFIX:
            return f"*{glob}"
        if glob.endswith("/"):
            glob += "**"
        folder, paths = scope.fixed_folder(glob), self._repository.paths
        is_there = any(path.startswith((self.lesson.folder + folder, folder)) for path in paths)
        if not is_there and any(f"/{folder}" in path for path in paths):
            return f"**/{glob}"
        return glob
