"""Guess what a code span is (a path, a command, a flag, a name) from its spelling and from well-known names."""

import builtins
import re
import sys

from tacitlint.lint.syntax import languages


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


JAVASCRIPT_LANGUAGES = ["javascript", "typescript"]
JAVASCRIPT_GRAMMARS = [*JAVASCRIPT_LANGUAGES, "tsx"]
JSX_LANGUAGES = ["javascript", "tsx"]
JSX_TAG = re.compile(r"<(?P<name>[\w.]+) ?/?>")

_PROGRAMS = _words(
    "apt apt-get aws brew bun bundle cargo cat cd chmod composer conda cp curl deno docker docker-compose dotnet "
    "eslint find gcloud gem gh git go gradle grep helm jest kill killall kubectl make mv mvn mypy node npm npx pip "
    "pip3 pkill pnpm poetry prettier pytest python python3 rails rg rm ruff sed ssh sudo terraform tsc uv vitest "
    "wget yarn"
)
PACKAGE_MANAGERS = {"npm", "npx", "pnpm", "yarn", "bun", "bunx", "pip", "pip3", "uv", "poetry", "pdm"}
_POPULAR_PACKAGES = _words("django flask httpx numpy pandas pydantic pytest requests sqlalchemy torch yaml")
_MODULES_NAMED_LIKE_VARIABLES = _words("this code test token types select parser")
PYTHON_MODULES = (frozenset(sys.stdlib_module_names) - _MODULES_NAMED_LIKE_VARIABLES) | _POPULAR_PACKAGES
PYTHON_ALIASES = {"np": "numpy", "pd": "pandas"}
PYTHON_BUILTINS = frozenset(dir(builtins))
PYTHON_TYPES = frozenset(name for name, value in vars(builtins).items() if isinstance(value, type))
JAVASCRIPT_GLOBALS = _words("alert confirm eval fetch isNaN parseInt prompt require setInterval setTimeout")
_JAVASCRIPT_NAMESPACES = _words(
    "console crypto document fs localStorage os path process sessionStorage window yaml "
    "describe expect it jest test vi"  # its test frameworks
)
# Well-known modules and objects. Unlike a variable before a dot, they mean the same in every project.
NAMESPACES_BY_LANGUAGE = {
    "python": PYTHON_MODULES.union(PYTHON_ALIASES),
    "go": _words(
        "context errors exec filepath fmt http io ioutil json log math os path rand strconv strings sync time yaml"
    ),
    "javascript": _JAVASCRIPT_NAMESPACES,
    "typescript": _JAVASCRIPT_NAMESPACES,
}
NAMESPACES = frozenset().union(*NAMESPACES_BY_LANGUAGE.values())
# Methods that are too common to ban without their receiver.
COMMON_METHODS = _words(
    "add all append apply call close create delete dump dumps error exec execute filter find first format get info "
    "join json list load loads log map open parse pop post push put query read remove render replace run save select "
    "send set sort split start then update warn write"
)
# Code that its own language or library deprecates or warns against, whatever the project.
_DISCOURAGED_BY_LANGUAGE = {
    "python": _words(
        "yaml.load yaml.load_all tempfile.mktemp os.system logging.warn eval except: shell=True verify=False "
        "datetime.utcnow datetime.datetime.utcnow datetime.utcfromtimestamp datetime.datetime.utcfromtimestamp"
    ),
    "go": _words(
        "ioutil.ReadAll ioutil.ReadDir ioutil.ReadFile ioutil.WriteFile ioutil.TempDir ioutil.TempFile "
        "ioutil.NopCloser ioutil.Discard strings.Title rand.Seed"
    ),
    "javascript": _words("eval var"),
    "typescript": _words("eval var"),
}

_OTHER_SUFFIXES = _words(
    ".csproj .csv .env .example .gradle .graphql .ini .key .lock .log .pem .prisma .proto .snap "
    ".svelte .toml .txt .vue .xml"
)
_PLACEHOLDER = re.compile(r"[a-zA-Z]|ex|exc|err|df|obj|arr|str|foo|bar|el|elem|element|value|data|\.\.\.|…")

_PATH_CHARACTERS = re.compile(r"[\w.*/{},\[\]<>@-]+")
# The starts of an absolute path or a URL route, a path outside the repository, a package, a tag and a flag.
_NOT_A_PLACE = ("/", "..", "@", "<", "-")
_WELL_KNOWN_FILE = re.compile(r"[A-Z]\w+file|\.env[\w.*]*|\.\w+(?:rc|ignore)")
_FILE_IN_FOLDER = re.compile(r"[\w.*-]+/.*\.[a-z]+")
_GLOB_WITH_SUFFIX = re.compile(r".*\*\.[\w.{},]+")

_PROMPT_AND_VARIABLES = re.compile(r"^(?:\$ |\w+=\S+ )+")  # such as the `$ CI=1 ` of `$ CI=1 npm test`
_CODE_OR_CHAIN = re.compile(r"\w\(|[;{}]|&&|\s[<>=]+\s")  # such as `find(x)`, `go = 1` or `cd a && make`
# camelCase, HTTPClient, snake_case or base64.
_COMPOUND_SPELLING = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z]_[A-Za-z]|[a-z]\d")


def looks_like_path(span: str) -> bool:
    """True if the span looks like a folder, a file or a glob."""
    if not _PATH_CHARACTERS.fullmatch(span) or span.startswith(_NOT_A_PLACE):
        return False
    if span.endswith(("/", "/*", "/**")):
        return True
    if any(pattern.fullmatch(span) for pattern in (_WELL_KNOWN_FILE, _FILE_IN_FOLDER, _GLOB_WITH_SUFFIX)):
        return True
    before_dot, _, _ = span.partition(".")
    if before_dot in NAMESPACES:  # `console.log` and `process.env` only look like files
        return False
    suffix = languages.suffix(span)
    return suffix in languages.GRAMMAR_OF_SUFFIX or suffix in _OTHER_SUFFIXES


def is_command(span: str) -> bool:
    """True for one shell command or pipeline that starts with a known program, a script, or a name and a flag."""
    words = _PROMPT_AND_VARIABLES.sub("", span).split()
    if not words or _CODE_OR_CHAIN.search(span):
        return False
    program, *arguments = words
    is_script = program.startswith("./") and not program.endswith("/")  # `./build.sh`, but not `./src/`
    if program in _PROGRAMS or is_script:
        return True
    has_flag = any(re.match(r"--?[A-Za-z]", argument) for argument in arguments)
    is_named_like_program = re.fullmatch(r"[a-z][\w-]+", program) is not None
    return has_flag and is_named_like_program


def is_flag(span: str) -> bool:
    return re.fullmatch(r"--?[A-Za-z][\w.=-]*", span) is not None


def stands_for_any_value(name: str) -> bool:
    """True for a name such as `x` or `obj`, which stands for any value."""
    return _PLACEHOLDER.fullmatch(name) is not None


def is_distinctive(name: str) -> bool:
    """True if a name's spelling makes it unlikely to be an everyday word or a local variable."""
    return _COMPOUND_SPELLING.search(name) is not None


def is_library_name(name: str, language: str) -> bool:
    """True for a builtin of Python, or a member of a well-known module such as `os.name`."""
    module, dot, _ = name.partition(".")
    if dot:
        return module in NAMESPACES_BY_LANGUAGE.get(language, ())
    return language == "python" and name in PYTHON_BUILTINS


def is_discouraged(code: str, language: str) -> bool:
    """True for a name, an argument or a construct that is well known to be deprecated or unsafe."""
    return code in _DISCOURAGED_BY_LANGUAGE.get(language, ())


def python_member_names(name: str) -> list[str]:
    """Return the full names that a member of a well-known Python module may stand for, or else [].

    `np.array` gives `numpy.array`. `datetime.now` gives both `datetime.datetime.now` and `datetime.now`.
    """
    module, _, member = name.partition(".")
    module = PYTHON_ALIASES.get(module, module)
    if not member or module not in PYTHON_MODULES:
        return []
    if module == "datetime" and "." not in member:  # `datetime` may be the module or the class
        return [f"datetime.datetime.{member}", name]
    return [f"{module}.{member}"]
