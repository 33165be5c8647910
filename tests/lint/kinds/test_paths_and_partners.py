import pytest

from support.checks import places

STEMS = {"paths": ["{name}Handler.cs"], "cochange": {"with": ["{name}Validator.cs"]}}


SIBLING = {"paths": ["src/**/{name}.go", "!*_test.go"], "path": {"sibling": "{name}_test.go"}}


PAIR = {"a/XHandler.cs": "1", "b/XValidator.cs": "1", "b/YValidator.cs": "1"}


@pytest.mark.parametrize(
    ("table", "before", "after", "expected"),
    [
        (
            {"paths": ["gen/"], "path": {}},
            {"gen/a": "1", "gen/b": "1"},
            {"gen/a": "2"},
            ["gen/a:1", "gen/b:1"],
        ),
        ({"paths": ["db/"], "path": {"on": "modify"}}, {"db/1": "a"}, {"db/1": "b", "db/2": "a"}, ["db/1:1"]),
        (
            {"paths": ["*.pem"], "path": {"misplaced": True}},
            {"a.pem": "1"},
            {"a.pem": "2", "b.pem": "\0binary"},
            ["b.pem:1"],
        ),
        (
            {"paths": ["db/"], "path": {"name": r"\d+\.sql"}},
            {},
            {"db/1.sql": "", "db/a.sql": ""},
            ["db/a.sql:1"],
        ),
        (
            SIBLING,
            {"src/old.go": "1"},
            {"src/old.go": "2", "src/[a]/b.go": "", "src/b_test.go": ""},
            ["src/[a]/b.go:1"],
        ),
        (SIBLING, {}, {"src/[a]/b.go": "", "src/[a]/b_test.go": ""}, []),
        (SIBLING, {"src/a.go": "", "src/a_test.go": ""}, {"src/a.go": ""}, ["src/a.go:1"]),
        (STEMS, PAIR, PAIR | {"a/XHandler.cs": "2", "b/YValidator.cs": "2"}, ["a/XHandler.cs:1"]),
        (STEMS, PAIR, PAIR | {"a/XHandler.cs": "2", "b/XValidator.cs": "2"}, []),
        (STEMS, PAIR, PAIR | {"a/XHandler.cs": " 1\n"}, []),
        (STEMS, {"ZHandler.cs": "1"}, {}, []),
        ({"paths": ["*.po"], "cochange": {"with": "*.po"}}, {}, {"a.po": "1"}, ["a.po:1"]),
        ({"paths": ["*.po"], "cochange": {"with": "*.po"}}, {}, {"a.po": "1", "b.po": "1", "c.po": "1"}, []),
        ({"paths": ["a"], "cochange": {"with": "b", "if_exists": True}}, {}, {"a": "1"}, []),
        ({"paths": ["a"], "cochange": {"with": "b", "when": "env"}}, {"a": "env\n1"}, {"a": "env\n2"}, []),
        (
            {"paths": ["a", "b", "c"], "cochange": {"with": ["a", "b", "c"], "all": True}},
            {},
            {"a": "1", "b": "1"},
            ["a:1", "b:1"],
        ),
        (
            {"require": {"regex": "strict"}},
            {"a": "1", "gone": "1"},
            {"a": "2", "b": "1", "c": "strict"},
            ["b:1"],
        ),
        ({"require": {"regex": "strict"}}, {"a": "strict"}, {"a": "lax"}, ["a:1"]),
    ],
)
def test_paths_partners_and_requirements(table, before, after, expected):
    assert places(table, before, after) == expected


def test_a_whole_change_is_judged_at_the_commit_and_never_at_one_edit(repo):
    repo.add_check("pair", STEMS | {"bad": ["XHandler.cs"], "good": ["XValidator.cs"]})
    base = repo.commit(PAIR)
    assert repo.try_write("a/XHandler.cs", "2").answer == {}
    repo.stage({"a/XHandler.cs": "2"})
    assert "1 check did not run" in repo.cli("check").stdout
    repo.cli("check", "--staged", code=1)
    assert "Tacitlint-Ignore: pair" in repo.cli("check", "--staged", TACITLINT_SKIP="pair").stderr
    repo.commit(message="Change\n\nTacitlint-Ignore: pair")
    repo.cli("check", "--from-ref", base, code=1)
    repo.git("commit", "--amend", "-m", "Change\n\nTacitlint-Ignore: pair only logging")
    repo.cli("check", "--from-ref", base)
