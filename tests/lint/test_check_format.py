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
