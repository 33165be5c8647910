import pytest

from support.checks import compiled
from tacitlint.core.errors import UserError


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"pattern": {"language": "python", "match": "print("}}, "would match nothing"),
        ({"pattern": {"language": "python", "match": "a()\nb()"}}, "ast-grep rejects"),
        ({"pattern": {"language": "pyhton", "match": "a"}}, "Did you mean `python`"),
        ({"pattern": {"language": "python", "rule": {"kind": "nope"}}}, "Kind `nope` is invalid"),
        ({"pattern": {"language": "go", "match": "a", "rule": {"has": {"stopby": "end"}}}}, "`stopBy`"),
        ({"query": {"language": "python", "match": '((identifier) @a (#eqq? @a "x"))'}}, "unknown predicate"),
        ({"query": {"language": "python", "match": "(identifier)"}}, "captures nothing"),
        ({"query": {"language": "python", "match": "(nope) @a"}}, "not a valid python query"),
        ({"query": {"language": "elm", "match": "(a) @a"}}, "pip install tree-sitter-elm"),
        ({"grep": {"regex": "[[:space:]]"}}, "POSIX class"),
        ({"python": {"call": "print()"}}, "not a dotted name"),
    ],
)
def test_what_would_silently_match_nothing_or_everything_is_an_error(table, said):
    with pytest.raises(UserError, match=said):
        compiled(table)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("checks/x.toml", 'message = "a"\nbad = [\n', "checks/x.toml: is not valid TOML"),
        ("checks/x.toml", 'mesage = "a"\n', "unknown key `mesage`. Did you mean `message`?"),
        ("checks/x.toml", 'message = "a"\n', "exactly one of [grep]"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "("\n', "`regex` is not a valid Python regex"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "a"\n', "`bad` is missing"),
        ("checks/x.toml", 'message = "a"\n[grep]\nregex = "a"\nbad = ["a"]\n', "Move it above"),
        ("checks/x.toml", 'message = "a"\nseverity = "fatal"\n', "must be one of error, warning, off"),
        ("checks/x.toml", "version = 2\nnew = 1\n", "needs a newer tacitlint"),
        ("tacitlint.toml", "exclude = 3\n", "tacitlint.toml: `exclude` must be a string or a list"),
        ("tacitlint.toml", 'requires = ">=99"\nnew = 1\n', "asks for tacitlint >=99"),
        ("tacitlint.toml", 'checks = "../x"\n', "inside the repository"),
    ],
)
def test_bad_input_names_the_file_the_key_and_the_remedy(repo, name, text, said):
    repo.write({name: text})
    assert said in repo.cli("check", code=2).stderr
    assert said in repo.try_write("a.py", "x").notice


GET = {"call": "requests.get"}
INVALID_TABLES = {
    "command: empty": ({"command": {}}, "needs either `match` or `regex`"),
    "command: match and regex": ({"command": {"match": "a", "regex": "a"}}, "either `match` or `regex`"),
    "command: paths": ({"paths": "src/**", "command": {"match": "a"}}, "Remove it, or use `within`"),
    "command: open quote": ({"command": {"match": "echo 'a"}}, "`echo 'a` is not a whole command"),
    "command: chain": ({"command": {"match": "a && b"}}, "`a && b` must be one command or one pipeline"),
    "command: no program": ({"command": {"match": "HUSKY=0"}}, "`HUSKY=0` must be one command"),
    "command: chain in unless": ({"command": {"match": "a", "unless": "b || c"}}, "must be one command"),
    "grep: unknown group": ({"grep": {"regex": "(a)", "fix": r"\2"}}, "`fix` is not a valid replacement"),
    "grep: unknown group name": (
        {"grep": {"regex": "a", "fix": r"\g<b>"}},
        "`fix` is not a valid replacement",
    ),
    "grep: unknown language": ({"grep": {"regex": "a", "language": "klingon"}}, "'klingon' is not known"),
    "path: two keys": ({"paths": "a", "path": {"misplaced": True, "name": "b"}}, "takes at most one of"),
    "path: no paths": ({"path": {"sibling": "a"}}, "needs `paths`"),
    "pattern: empty": ({"pattern": {"language": "python"}}, "needs `match` or `rule`"),
    "pattern: text for a rule": (
        {"pattern": {"language": "python", "rule": {"kind": "call", "has": "a"}}},
        "a rule must be a table, not 'a'",
    ),
    "python: empty": ({"python": {}}, "needs `call`, `name` or `import`"),
    "python: keyword without a call": ({"python": {"name": "a.b", "require_keyword": "c"}}, "need `call`"),
    "python: keyword fix without a value": (
        {"python": GET | {"require_keyword": "timeout", "fix": "timeout"}},
        "`fix` is a keyword such as `timeout=30`",
    ),
    "python: keyword fix of an import": (
        {"python": GET | {"import": "a", "require_keyword": "timeout", "fix": "timeout=1"}},
        "fixes only `call`",
    ),
    "python: arguments in a fix": ({"python": GET | {"fix": "httpx.get(url, 1)"}}, "must be a full name"),
    "query: unknown capture": (
        {"query": {"language": "python", "match": "(identifier) @name", "capture": "nmae"}},
        "`capture` 'nmae' is not in `match`. Did you mean `name`?",
    ),
    "query: no language's name": (
        {"query": {"language": "a b", "match": "(a) @a"}},
        "'a b' is not the name of a language",
    ),
    "require: unless without when": ({"require": {"regex": "a", "unless": "b"}}, "Add `when`"),
    "cochange: no paths": ({"cochange": {"with": "a"}}, "`[cochange]` needs `paths`"),
    "cochange: stem missing from a glob": (
        {"paths": ["{name}.c", "*.cc"], "cochange": {"with": "{name}.h"}},
        "`{name}.h` uses `{name}`. Put that in each glob of `paths` too.",
    ),
    "example: unknown side": (
        {"bad": [{"a.py": {"then": "a"}}], "grep": {"regex": "a"}},
        "`bad` must be a list of examples",
    ),
    "example: side that is no text": (
        {"good": [{"a.py": {"after": 1}}], "grep": {"regex": "a"}},
        "`good` must be a list of examples",
    ),
}


@pytest.mark.parametrize(("table", "said"), INVALID_TABLES.values(), ids=INVALID_TABLES)
def test_an_invalid_table_is_refused_with_its_reason(table, said):
    with pytest.raises(UserError) as refusal:
        compiled(table)
    assert said in str(refusal.value)
