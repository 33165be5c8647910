import pytest

from support.checks import lines, places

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


def test_require_when_ignores_comments_and_takes_a_waiver_anywhere():
    table = {"require": {"regex": "close", "when": r"open\("}}
    assert lines(table, "a.py", "open()\n") == [1]
    assert lines(table, "a.py", "# open()\n") == []
    assert lines(table, "a.py", "x\nopen()  # tacitlint: ignore[rule] lives as long as we do\n") == []


@pytest.mark.parametrize(
    ("suffix", "definition", "use"),
    [
        ("py", "def old_name(): pass", "old_name()"),
        ("py", "OLD_NAME = 1", "# see OLD_NAME"),
        ("py", "class A:\n  def old_name(self): pass", "a.old_name()"),
        ("py", "def old(): pass", "from lib import old"),
        ("ts", "export enum Mode { Old, Other }", "f(Mode.Old)"),
        ("ts", "export const oldName = () => 1", "oldName()"),
        ("go", "package a\nfunc (s *S) OldName() {}", "package a; func f() { s.OldName() }"),
        ("rs", "enum Mode { Old }", "fn f() { g(Mode::Old) }"),
        ("java", "class A { static final int OLD_NAME = 1; }", "class B { int b = A.OLD_NAME; }"),
        ("cs", "interface IOldName {}", "class B : IOldName {}"),
        ("c", "int old_name(void) { return 1; }", "int f() { return old_name(); }"),
        ("rb", "def old_name; end", "old_name"),
        ("kt", "fun oldName() {}", "val a = oldName()"),
        ("php", "<?php function old_name() {}", "<?php old_name();"),
        ("swift", "func oldName() {}", "let a = oldName()"),
        ("scala", "class OldName", "val a = new OldName"),
        ("sh", "old_name() { :; }", "old_name"),
    ],
)
def test_a_leftover_is_reported_where_it_stands(suffix, definition, use):
    before = {f"lib.{suffix}": definition, f"far/use.{suffix}": use}
    renamed = definition.replace("old", "new").replace("Old", "New").replace("OLD", "NEW")
    assert places({"leftover": {}}, before, before | {f"lib.{suffix}": renamed}) == [f"far/use.{suffix}:1"]


@pytest.mark.parametrize(
    "others",
    [
        {"b.py": "def old_name(): pass\nold_name()"},
        {"b.py": "def f(old_name): return old_name"},
        {"b.py": "x = 'old_name'\nold_names()"},
        {"b.py": "# the old way\nthing.old()"},
        {"CHANGELOG.md": "old_name", "README.md": "old_name", "vendor/b.py": "old_name()"},
    ],
)
def test_what_is_no_leftover(others):
    assert places({"leftover": {}}, {"a.py": "def old_name(): pass\ndef old(): pass"} | others, others) == []


def test_a_name_now_imported_is_no_leftover_and_docs_count_on_request():
    before = {"a.py": "def old_name(): pass\nold_name()", "README.md": "old_name"}
    assert (
        places({"leftover": {}}, before, before | {"a.py": "from dependency import old_name\nold_name()"})
        == []
    )
    assert places({"leftover": {"also": "docs"}}, before, before | {"a.py": ""}) == ["README.md:1"]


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


def test_a_leftover_is_found_in_a_script_with_no_suffix_and_in_any_case_of_suffix(repo):
    repo.add_check("old", {"leftover": {}})
    use = "#!/usr/bin/env python\nfrom a import compute_total\n"
    repo.commit({"a.py": "def compute_total(): pass\n", "v1.2/run": use, "B.PY": use, "c.txt": use})
    repo.stage({"a.py": "def compute_sum(): pass\n"})
    assert repo.found("--staged") == ["B.PY:2", "v1.2/run:2"]
