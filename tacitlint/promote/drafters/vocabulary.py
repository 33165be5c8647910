"""What a code span is, as far as its spelling and common knowledge tell."""

import builtins
import re
import sys

from tacitlint.lint.syntax import languages


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PROGRAMS = _words(
    "apt apt-get aws brew bun bundle cargo cat cd chmod composer conda cp curl deno docker docker-compose dotnet "
    "eslint find gcloud gem gh git go gradle grep helm jest kill killall kubectl make mv mvn mypy node npm npx pip "
    "pip3 pkill pnpm poetry prettier pytest python python3 rails rg rm ruff sed ssh sudo terraform tsc uv vitest "
    "wget yarn"
)
PYTHON_MODULES = (
    frozenset(sys.stdlib_module_names) - _words("this code test token types select parser")
) | _words("django flask httpx numpy pandas pydantic pytest requests sqlalchemy torch yaml")
PYTHON_ALIASES = {"np": "numpy", "pd": "pandas"}
PYTHON_BUILTINS = frozenset(dir(builtins))
PYTHON_TYPES = frozenset(name for name, value in vars(builtins).items() if isinstance(value, type))
SCRIPT_GLOBALS = _words("alert confirm eval fetch isNaN parseInt prompt require setInterval setTimeout")
NAMESPACES = (
    PYTHON_MODULES
    | PYTHON_ALIASES.keys()
    | _words("context errors filepath fmt ioutil log rand strconv strings sync")  # Go
    | _words("console crypto document fs localStorage process sessionStorage window")
    | _words("describe expect it jest test vi")
)
# Receivers that stand for any value, and methods too common to ban without their receiver.
PLACEHOLDERS = re.compile(r"[a-zA-Z]|ex|exc|err|df|obj|arr|str|foo|bar|el|elem|element|value|data|\.\.\.|…")
COMMON_METHODS = _words(
    "add all append apply call close create delete dump dumps error exec execute filter find first format get info "
    "join json list load loads log map open parse pop post push put query read remove render replace run save select "
    "send set sort split start then update warn write"
)

_OTHER_SUFFIXES = _words(
    ".csproj .csv .env .example .gradle .graphql .ini .key .lock .log .pem .prisma .proto .snap "
    ".svelte .toml .txt .vue .xml"
)


def is_place(span: str) -> bool:
    """True for a folder, a file or a glob."""
    if not re.fullmatch(r"[\w.*/{},\[\]<>@-]+", span) or span.startswith(("/", "..", "@", "<", "-")):
        return False
    if span.endswith(("/", "/*", "/**")) or re.fullmatch(
        r"[A-Z]\w+file|\.env[\w.*]*|\.\w+(?:rc|ignore)", span
    ):
        return True
    if re.fullmatch(r"[\w.*-]+/.*\.[a-z]+|.*\*\.[\w.{},]+", span):
        return True
    suffix = languages.suffix(span)
    is_member = span.partition(".")[0] in NAMESPACES  # `console.log`, `process.env`
    return not is_member and (suffix in languages.GRAMMAR_OF_SUFFIX or suffix in _OTHER_SUFFIXES)


def is_command(span: str) -> bool:
    words = re.sub(r"^(?:\$ |\w+=\S+ )+", "", span).split()
    if not words or re.search(r"\w\(|[;{}]|&&|\s[<>=]+\s", span):
        return False
    has_flag = any(re.match(r"--?[A-Za-z]", word) for word in words[1:])
    if has_flag and re.fullmatch(r"[a-z][\w-]+", words[0]):
        return True
    return words[0] in PROGRAMS or (words[0].startswith("./") and not words[0].endswith("/"))


def is_flag(span: str) -> bool:
    return re.fullmatch(r"--?[A-Za-z][\w.=-]*", span) is not None


def is_distinctive(name: str) -> bool:
    """True if a name's spelling makes it unlikely to be an everyday word or a local variable."""
    return re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z]_[A-Za-z]|[a-z]\d", name) is not None
