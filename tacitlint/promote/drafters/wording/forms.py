"""The statement forms that are understood without a model, in English and Chinese.

A form must match a whole clause, and every clause of a lesson must match a form. Any other words could be a
condition, so such a lesson is left to a model. The tests run each form's examples and counter-examples.

Before matching, each code span in a clause is replaced by one private-use character. In a pattern, each of
the ROLES stands for a list of code spans, and VERB for the verb of a ban:

    BAD, GOOD          what is banned, and what to use instead
    SUBJECT, REQUIRED  what needs something, and what it needs
    PLACE              files or folders
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from tacitlint.core.negation import BANNED, ORDER, ORDER_IN_CHINESE
from tacitlint.rules.wording import LANGUAGE

ROLES = ("BAD", "GOOD", "SUBJECT", "REQUIRED", "PLACE")
FIRST_SPAN = 0xE000  # the character that stands for a lesson's first code span
# Matches the character of any code span. Ignoring case in so wide a range would be slow to compile.
SPAN = "(?-i:[\ue000-\uefff])"

# One or more code spans, joined by commas, "or", "and" and the like.
_LIST = rf"{SPAN}(?: ?(?:,? ?(?:or|and|nor)|[,/、]|或者?|和) ?{SPAN})*"
_CHANGES = r"(?:changes?|is (?:changed|edited|modified))"


class Meaning(Enum):
    """What a form says. `drafter` maps each meaning that gives a check to the function that builds it."""

    BAN = auto()
    ARROW = auto()  # a ban only where it cannot mean "and then"
    AVOID = auto()  # a ban only in a lesson whose hits are counted
    RECOMMENDS = auto()  # no check by itself: it gives good examples to the lesson's other clauses
    NEEDS = auto()  # a flag, a keyword or an attribute
    FILES_NEED = auto()  # a text in each file
    NEEDS_MORE = auto()  # a longer form of the same comment
    FOLLOWS = auto()  # one file changes when another does
    TOGETHER = auto()  # each file changes when any does
    PROTECTS = auto()  # files that may not be edited
    SEARCH_AFTER_RENAME = auto()
    # These narrow a clause, at its start or its end.
    IN_PLACE = auto()
    EXCEPT_PLACE = auto()
    IN_TESTS = auto()
    EXCEPT_TESTS = auto()
    IN_LANGUAGE = auto()
    NOTHING = auto()  # emphasis, or a reason


class Form(NamedTuple):
    meaning: Meaning
    pattern: re.Pattern[str]
    examples: Sequence[str]  # whole lessons that use this form and give a check
    counter_examples: Sequence[str]  # similar lessons that must give no check


def _form(meaning: Meaning, pattern: str, examples: Sequence[str], counter_examples: Sequence[str]) -> Form:
    """Return a form, with a named group in its pattern for each role and for VERB.

    For example, the word BAD becomes a group named "BAD" that matches a list of code spans.
    """
    for role in ROLES:
        pattern = pattern.replace(role, f"(?P<{role}>{_LIST})")
    pattern = pattern.replace("VERB", "(?P<verb>use|call|run|import|write|commit)")
    return Form(meaning, re.compile(pattern, re.IGNORECASE), examples, counter_examples)


FORMS = [
    _form(
        Meaning.BAN,
        rf"(?:{ORDER}(?: VERB)?|no) (?:bare )?BAD(?:,? use GOOD(?: instead)?)?",
        [
            "Never use `os.system`.",
            "Do not run `git push --force`.",
            "No `console.*`.",
            "Don't import `luxon`.",
        ],
        [
            "Never use `os.system` on user input.",
            "Never call `lucide_icon` directly.",
            "No `tsconfig.json`.",
            "Never run `DROP TABLE`.",
        ],
    ),
    _form(
        Meaning.BAN,
        rf"BAD (?:is|are) (?:{BANNED}|not allowed)",
        ["`shell=True` is banned."],
        ["`shell=True` is banned in the worker.", "`os.system` is not allowed to fail."],
    ),
    _form(
        Meaning.BAN,
        rf"(?:{BANNED}|never|do not|don't)(?: VERB)?[:：] ?BAD",
        ["FORBIDDEN: `uv pip install`", "**Never run:** `npm install`, `yarn add`"],
        ["FORBIDDEN: `except Exception:` unless in top-level handlers", "FORBIDDEN: `@latest` syntax"],
    ),
    _form(
        Meaning.BAN,
        r"(?:(?:always |only )?VERB(?: only)?|only|always) GOOD,? (?:and )?"
        r"(?:not|never(?: use)?|instead of|rather than) (?:bare )?BAD",
        [
            "Use `yaml.safe_load`, not `yaml.load`.",
            "Only `uv`, never `pip`.",
            "Run `uv run pytest`, never bare `pytest`.",
        ],
        [
            "Use `logger.exception()` instead of `logger.error()` when catching.",
            "Dates: use `createdAt`, not `created_at`.",
        ],
    ),
    _form(
        Meaning.BAN,
        r"replace BAD with GOOD",
        ["Replace `datetime.utcnow()` with `datetime.now(UTC)`."],
        [
            "Replace `YOUR_KEY` with your key.",
            "Replace `snake_case` with `camelCase`.",
            "Replace `type` with `interface`.",
        ],
    ),
    _form(
        Meaning.AVOID, r"avoid(?: using)? BAD", ["Avoid `os.system`."], ["Avoid `useMemo` for cheap values."]
    ),
    _form(
        Meaning.ARROW,
        r"BAD ?(?:→|->|=>) ?GOOD",
        ["`yaml.load` → `yaml.safe_load`", "`npm install` → `bun install`", "`python` → `python3.12`"],
        [
            "`pending` → `active`",
            "`git add` → `git commit`",
            "`ruff` → `pytest`",
            "`mypy src` → `pytest src`",
            "`go` → `golangci-lint`",
            "`ChatMessage` → `ModelInput`",
        ],
    ),
    _form(
        Meaning.BAN,
        rf"{ORDER_IN_CHINESE}(?P<verb>使用|用|调用|执行|运行|引入|导入|提交)? ?BAD(?:，请?改?用 ?GOOD)?",
        ["禁止 `e.printStackTrace()`。", "不要执行 `npm install`，改用 `pnpm install`。"],
        ["不要以为 `List.of()` 是可变的。"],
    ),
    _form(
        Meaning.BAN, r"BAD ?已经?(?:废弃|弃用)", ["`os.system` 已废弃。"], ["`os.system` 已废弃的说法不对。"]
    ),
    _form(
        Meaning.BAN,
        r"使?用 ?GOOD ?(?:代替|替代) ?BAD",
        ["用 `yaml.safe_load` 代替 `yaml.load`。"],
        ["尽量用 `yaml.safe_load` 代替 `yaml.load`。"],
    ),
    _form(
        Meaning.RECOMMENDS,
        r"(?:always )?(?:use|run) GOOD(?: instead)?",
        ["Never run `npm install`. Use `pnpm install` instead."],
        ["Use `pnpm install`.", "Never run `npm ci`. Use `npm install` when offline."],
    ),
    _form(
        Meaning.RECOMMENDS,
        r"GOOD (?:is|are) fine",
        ["Never run `git push --force`; `git push --force-with-lease` is fine."],
        ["Never use `os.system`; it is fine in scripts."],
    ),
    _form(
        Meaning.NEEDS,
        r"(?:every )?SUBJECT(?: calls?)? (?:needs?|requires?|must have) (?:an? )?REQUIRED",
        ["`requests.get` needs `timeout`.", "`uv run` needs `--frozen`.", "Every `<img>` needs an `alt`."],
        ["`useEffect` needs `cleanup`.", "`requests.get` needs `timeout` for slow hosts."],
    ),
    _form(
        Meaning.NEEDS,
        rf"{ORDER}(?: VERB)? SUBJECT without (?:an? )?REQUIRED",
        ["Never call `open()` without `encoding=`.", "Never run `vitest` without `--run`."],
        ["Never run `terraform apply` without asking."],
    ),
    _form(
        Meaning.NEEDS,
        r"SUBJECT ?必须(?:加上?|带上?) ?REQUIRED",
        ["`json.dumps` 必须加 `ensure_ascii=False`。"],
        ["`json.dumps` 有时必须加 `ensure_ascii=False`。"],
    ),
    _form(
        Meaning.FILES_NEED,
        r"(?:(?:all |every )?files? (?:in|under)|every) PLACE(?: file)? must contain REQUIRED",
        ["Files in `scripts/` must contain `set -euo pipefail`.", "Every `*.sh` must contain `set -e`."],
        ["Files in `scripts/` that deploy must contain `set -e`."],
    ),
    _form(
        Meaning.FILES_NEED,
        r"PLACE ?下的文件都?必须包含 ?REQUIRED",
        ["`scripts/` 下的文件必须包含 `set -e`。"],
        ["`scripts/` 下的部分文件必须包含 `set -e`。"],
    ),
    _form(
        Meaning.NEEDS_MORE,
        r"(?:an? |every )?BAD must (?:name|give|state) (?:its|an?|the) \w+(?: \w+)?, (?:like|as in) GOOD",
        ["`# noqa` must name its rule, like `# noqa: E501`."],
        ["`# noqa` must name its rule, like `ruff check`."],
    ),
    _form(
        Meaning.FOLLOWS,
        rf"when(?:ever)? SUBJECT {_CHANGES}, (?:also )?update REQUIRED(?: too| as well)?",
        ["When `app/settings.py` changes, update `.env.example` too."],
        ["When the port in `compose.yml` changes, update `README.md`."],
    ),
    _form(
        Meaning.FOLLOWS,
        r"修?改了 ?SUBJECT ?，?(?:就|也)?(?:要|必须)同步(?:更新)? ?REQUIRED",
        ["改了 `api/routes/` 要同步 `docs/openapi.yaml`。"],
        ["改了 `api/routes/` 可能要同步 `docs/openapi.yaml`。"],
    ),
    _form(
        Meaning.TOGETHER,
        r"keep PLACE in sync",
        ["Keep `en.json` and `de.json` in sync."],
        ["Keep `en.json` in sync.", "Keep `state` and `props` in sync."],
    ),
    _form(
        Meaning.TOGETHER,
        r"PLACE (?:always |must )?change together",
        ["`en.json` and `de.json` change together."],
        ["`en.json` and `de.json` often change together."],
    ),
    _form(
        Meaning.PROTECTS,
        rf"{ORDER} (?:manually |hand-)?(?:edit|modify) (?:(?:files|anything) (?:in|under) )?"
        r"PLACE(?: files)?(?: by hand| manually| directly)?",
        ["Never edit `vendor/`.", "Do not edit files in `gen/` by hand."],
        [
            "Never edit `api/migrations/`.",
            "Never edit `package.json` without a reason.",
            "Never modify `state` directly.",
        ],
    ),
    _form(
        Meaning.PROTECTS,
        rf"{ORDER_IN_CHINESE}(?:手动|直接)?(?:修改|编辑) ?PLACE(?: ?下的文件)?",
        ["不要修改 `vendor/`。"],
        ["不要修改 `config.yml` 里的端口。"],
    ),
    _form(
        Meaning.SEARCH_AFTER_RENAME,
        r"after (?:a rename|renaming(?: \w+){0,2}), (?:search|grep) the "
        r"(?:whole )?(?:repo|repository|codebase)(?: for the old name)?"
        r"|重命名后，?(?:要|必须)?全局搜索",
        ["After a rename, search the repository.", "重命名后全局搜索。"],
        ["After a rename, search the logs."],
    ),
]

# Modifiers that may come before a form.
OPENERS = [
    _form(
        Meaning.NOTHING,
        r"(?:important|critical|note|rule|warning|重要|注意)[:：!] ?",
        ["**IMPORTANT:** Never use `os.system`."],
        ["Migrations: never use `os.system`."],
    ),
    _form(
        Meaning.IN_PLACE,
        r"(?:in|under|inside) PLACE[,:]? ",
        ["In `src/`, never call `print()`."],
        ["In `handlers`, never call `print()`."],
    ),
    _form(
        Meaning.IN_PLACE,
        r"在? ?PLACE ?[下里中]，?",
        ["`src/` 下禁止 `print()`。"],
        ["`main()` 里禁止 `print()`。"],
    ),
    _form(
        Meaning.EXCEPT_PLACE,
        r"除了 ?PLACE ?(?:之外|以外)?，?",
        ["除了 `scripts/`，禁止 `print()`。"],
        ["除了调试，禁止 `print()`。"],
    ),
    _form(
        Meaning.IN_TESTS,
        r"in tests[,:]? ",
        ["In tests, never use `time.sleep`."],
        ["In slow tests, never use `time.sleep`."],
    ),
    _form(
        Meaning.IN_LANGUAGE,
        rf"(?:in )?{LANGUAGE}[,:] ",
        ["Go: never use `ioutil.ReadAll`."],
        ["Go services: never use `ioutil.ReadAll`."],
    ),
]

# Modifiers that may come after a form. The exceptions are tried first, since "in `X`" would also match the
# end of "except in `X`".
ENDINGS = [
    _form(
        Meaning.NOTHING,
        r"(?:,? (?:because|since)|[,:]? (?:it|they) (?=\w+ \w)|，?因为).*"
        r"|,? (?:anywhere|in this (?:repo|repository|project|codebase))",
        ["Never use `os.system`, because it starts a shell.", "Never use `os.system` in this repository."],
        ["Never use `os.system`, because only the installer may."],
    ),
    _form(
        Meaning.EXCEPT_PLACE,
        r",? ?\(?(?:except(?: in| for| under)?|outside(?: of)?) PLACE\)?",
        ["Never call `print()` in `src/`, except in `src/cli/`."],
        ["Never call `print()`, except in `main()`."],
    ),
    _form(
        Meaning.EXCEPT_TESTS,
        r",? ?\(?(?:except in|outside(?: of)?) tests\)?",
        ["No `console.log` outside tests."],
        ["No `console.log` outside tests and scripts."],
    ),
    _form(
        Meaning.IN_PLACE,
        r",? (?:in|under|inside) PLACE(?: files)?",
        ["Never call `print()` in `src/`."],
        ["Never call `print()` in `__init__`."],
    ),
    _form(
        Meaning.IN_TESTS,
        r",? in tests",
        ["Never use `time.sleep` in tests."],
        ["Never use `time.sleep` in tests that poll."],
    ),
    _form(
        Meaning.IN_LANGUAGE,
        rf" in {LANGUAGE}(?: code| files)?",
        ["Never use `any` in TypeScript."],
        ["Never use `any` in TypeScript declarations."],
    ),
]

# A sentence that gives a reason. `clauses` skips it, unless it has a `HEDGE` word or a code span.
REASON = re.compile(r"(?:it|they|otherwise|because)\b.*|(?:因为|否则|它).*", re.IGNORECASE)
