"""What a code span is, as far as its spelling and common knowledge tell."""

import builtins
import re
import sys


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PROGRAMS = _words(
    "alembic ansible apt apt-get aws az black brew bun bundle bunx cargo cat cd chmod chown cmake "
    "composer conda cp curl "
    "dd deno docker docker-compose dotnet eslint firebase flutter flyctl gcloud gem gh git glab go gradle grep helm "
    "heroku jest kill killall kubectl make mv mvn mypy mysql nano node npm npx php pip pip3 pipenv pkill playwright "
    "pnpm pod podman poetry prettier prisma psql pulumi pytest python python3 rails rake redis-cli rg rm rsync ruff "
    "rustup scp sed ssh sudo supabase swift systemctl terraform ts-node tsc uv vercel vi vim vite vitest wget wrangler "
    "xcodebuild yarn ansible-playbook cdk flake8 isort less mocha mongosh pylint serverless tofu top tox twine dbt"
)
PYTHON_MODULES = (
    frozenset(sys.stdlib_module_names) - _words("this code test token types select parser")
) | _words(
    "aiohttp boto3 celery django fastapi flask httpx numpy pandas pydantic pytest pytz requests sqlalchemy torch yaml "
    "jinja2 jwt matplotlib mock nose pkg_resources psycopg2 scipy setuptools six sklearn tensorflow urllib3"
)
PYTHON_ALIASES = {"np": "numpy", "pd": "pandas"}
PYTHON_BUILTINS = frozenset(dir(builtins))
OTHER_LIBRARIES = _words(
    "axios dayjs enzyme jquery lodash moment node-fetch ramda request styled-components underscore"
)
GO_PACKAGES = _words(
    "context errors filepath fmt http io ioutil json log math os path rand strconv strings sync time"
)
SCRIPT_GLOBALS = _words("alert confirm eval fetch isNaN parseInt prompt require setInterval setTimeout")
NAMESPACES = PYTHON_MODULES | GO_PACKAGES | OTHER_LIBRARIES | _words(
    "np pd console document window process fs crypto localStorage sessionStorage it test describe "
    "expect jest vi cy page"
)  # fmt: skip
# Receivers that stand for any value, and methods too common to ban without their receiver.
PLACEHOLDERS = re.compile(r"[a-zA-Z]|ex|exc|err|df|obj|arr|str|foo|bar|el|elem|element|value|data|\.\.\.|…")
COMMON_METHODS = _words(
    "add all append apply call close create delete dump dumps error exec execute filter find first "
    "format get info join "
    "json list load loads log map open parse pop post push put query read remove render replace run save select send "
    "set sort split start then update warn write"
)
# Keywords that are safe to ban by name: the languages, a regex and an example.
KEYWORDS = {
    "any": (["typescript"], r"(?:[:<,|&=]|\bas)\s*any\b(?![\w$(:.])", "let a: any"),
    "assert": (["python"], r"^[ \t]*assert\b", "assert a"),
    "debugger": (["javascript", "typescript"], r"(?<![\w$.])debugger\b(?!\s*[:.(=])", "debugger;"),
    "enum": (["typescript"], r"(?<![\w$.])enum\s+\w", "enum A { B }"),
    "global": (["python"], r"^[ \t]*global\s", "global a"),
    "var": (["javascript", "typescript"], r"(?<![\w$.])var\s+[\w$\[{]", "var a = 1"),
}

_FILE_SUFFIX = (
    r"\.(?:py|pyi|[cm]?[jt]sx?|go|rs|java|kt|cs|csproj|rb|php|swift|sh|sql|ya?ml|toml|jsonc?|md|txt|lock|prisma|proto"
    r"|graphql|html|s?css|vue|svelte|xml|gradle|ini|cfg|conf|properties|tf|mod|sum|env|example|pem|key|log|snap|po|ipynb|tfstate|sqlite3?|csv|xlsx|pyc|h|hpp)"
)


def is_place(span: str) -> bool:
    """A folder, a file or a glob."""
    if not re.fullmatch(r"[\w.*/{},\[\]<>@-]+", span) or span.startswith(("/", "..", "@", "<", "-")):
        return False
    if span.endswith(("/", "/*", "/**")) or re.fullmatch(
        r"Dockerfile|Makefile|Gemfile|Podfile|Pipfile|\.DS_Store|\.env[\w.*]*|\.\w+(?:rc|ignore)", span
    ):
        return True
    if re.fullmatch(r"\.?[\w*-]+/.*\.[a-z]+|\*\.[\w.]+", span):
        return True
    is_member = (
        span.partition(".")[0] in (*NAMESPACES, "res", "response", "import", "Math") and "/" not in span
    )
    return bool(re.search(rf"(?:{_FILE_SUFFIX}|\*\.[\w{{}},]+)$", span)) and not (
        is_member and span.endswith((".log", ".env", ".json", ".key"))
    )


def is_command(span: str) -> bool:
    words = re.sub(r"^(?:\$ |\w+=\S+ )+", "", span).split()
    if not words or re.search(r"\w\(|[;{}]|&&|\s[<>=]+\s", span):
        return False
    has_flag = re.fullmatch(r"[a-z][\w-]+", words[0]) and any(
        re.match(r"--?[A-Za-z]", word) for word in words[1:]
    )
    return (
        words[0] in PROGRAMS or bool(has_flag) or (words[0].startswith("./") and not words[0].endswith("/"))
    )


def are_commands(spans: list[str], is_run: bool) -> bool:
    """A lone word that we do not know is a program if it is run, or is listed with one."""
    known = [is_command(span) or is_flag(span) for span in spans]
    words = [span for span, is_known in zip(spans, known, strict=True) if not is_known]
    is_wordlike = all(re.fullmatch(r"[a-z][a-z-]+(?: [a-z][a-z:-]*)*", span) for span in words)
    return not words or (is_wordlike and (is_run or any(known)))


def is_flag(span: str) -> bool:
    return re.fullmatch(r"--?[A-Za-z][\w.=-]*", span) is not None


def is_distinctive(name: str) -> bool:
    """Spelt so that it is unlikely to be an everyday word or a local variable."""
    return re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z]_[A-Za-z]|[a-z]\d", name) is not None
