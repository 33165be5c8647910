import pytest

from tacitlint.core.project import Project
from tacitlint.lint import check_format, examples
from tacitlint.promote.importers import hookify, hookify_file, run

HEADERS = {
    "rm": "event: bash\naction: block\npattern: rm\\s+-rf",
    "cast": (
        "event: file\nconditions:\n"
        "  - field: file_path\n    pattern: \\.tsx?$\n"
        "  - field: new_text\n    operator: contains\n    pattern: as any"
    ),
    "stop": "event: stop\npattern: .*",
}


@pytest.fixture
def with_rules(repo):
    for name, header in HEADERS.items():
        repo.write({f".claude/hookify.{name}.local.md": f"---\nname: {name}\n{header}\n---\nNo: {name}.\n"})
    return repo


@pytest.fixture
def imported(with_rules):
    with_rules.cli("import", ".claude")
    return with_rules


def test_a_rule_that_no_check_can_hold_is_named(with_rules):
    shown = with_rules.cli("import", ".claude").stdout
    assert "2 check, 1 left out" in shown
    assert "`stop` event" in shown


def test_a_pattern_matches_anywhere_in_a_command_and_in_any_case(imported):
    assert imported.try_bash("echo RM  -rf").decision == "deny"


def test_a_refusal_does_not_recommend_the_made_up_good_example(imported):
    assert "passes:" not in imported.try_bash("rm -rf build").reason


def test_a_rule_with_no_action_warns(imported):
    assert "warning[cast]" in imported.try_write("src/a.tsx", "a as any").context


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param("src/a.js", "a as any", id="another path"),
        pytest.param("a.ts", "a AS ANY", id="another case"),
    ],
)
def test_every_condition_must_hold(imported, path, text):
    assert imported.try_write(path, text).answer == {}


def test_nameless_rules_in_files_without_latin_names_get_different_ids(repo):
    for name, pattern in [("删除", "rm"), ("推送", "push")]:
        repo.write({f".claude/hookify.{name}.local.md": f"---\nevent: bash\npattern: {pattern}\n---\nNo.\n"})
    repo.cli("import", ".claude")
    assert len(list(repo.root.glob("checks/*.toml"))) == 2


def rule(*conditions, header="event: all"):
    """A rule file. Each condition is its field, operator and pattern, with spaces between."""
    items = [
        "  - field: {}\n    operator: {}\n    pattern: {}\n".format(*condition.split(" ", 2))
        for condition in conditions
    ]
    return f"---\nname: rule\n{header}\nconditions:\n{''.join(items)}---\nNo.\n"


@pytest.fixture
def import_rule(tmp_path):
    def import_text(text):
        source = tmp_path / "hookify.rule.local.md"
        source.write_text(text)
        (result,) = run.import_paths(Project(str(tmp_path)), [str(source)])
        return result

    return import_text


@pytest.fixture
def check_of(import_rule, tmp_path):
    def load(*conditions):
        result = import_rule(rule(*conditions))
        assert result.outcome == run.CHECK, result.note
        return check_format.load(result.note, (tmp_path / result.note).read_bytes())

    return load


@pytest.mark.parametrize(
    ("conditions", "bad", "good"),
    [
        pytest.param(["command contains push", "command contains --force"], "git --force push", "git push", id="two texts in any order"),
        pytest.param(["command starts_with rm", "command not_contains -i"], "rm a", "rm -i a", id="a command that lacks a text"),
        pytest.param(["file_path ends_with .lock"], {"web/a.lock": "a"}, {"a.lock.md": "a"}, id="the end of a path"),
        pytest.param(["file_path contains /gen/"], {"src/gen/a/b.py": "a"}, {"src/regen/b.py": "a"}, id="a folder"),
        pytest.param(["file_path contains app/[id]/"], {"app/[id]/page.tsx": "a"}, {"app/i/page.tsx": "a"}, id="brackets in a path"),
        pytest.param(["file_path contains {{name}}"], {"{{name}}/a.py": "a"}, {"{a}/a.py": "a"}, id="braces in a path"),
        pytest.param(["file_path ends_with a?.md"], {"a?.md": "a"}, {"ab.md": "a"}, id="a question mark in a path"),
        pytest.param([r"file_path regex_match /src/.*\.py$"], {"src/a/b.py": "a"}, {"lib/b.py": "a"}, id="any text in a path"),
        pytest.param(["new_text contains nap", "file_path not_contains /tests/"], {"a.py": "nap"}, {"tests/a/b.py": "nap"}, id="an excluded folder"),
        pytest.param(["file_path ends_with .sh", "content not_contains set -e"], {"a.sh": "ls"}, {"a.sh": "set -e\nls"}, id="a required text"),
        pytest.param(["content contains open(", "content not_contains close("], {"a.py": "open(a)"}, {"a.py": "read(a)"}, id="a text that another requires"),
    ],
)  # fmt: skip
def test_a_check_means_what_its_conditions_say(check_of, conditions, bad, good):
    check = check_of(*conditions)
    assert examples.catches(check, bad)
    assert examples.passes(check, good)


def test_a_rule_on_a_path_alone_lets_a_generator_change_it():
    assert hookify.to_table(hookify_file.parse(rule("file_path ends_with .lock")))["path"] == {
        "by_hand": True
    }


def test_a_disabled_rule_is_off():
    disabled = hookify_file.parse(rule("command contains rm", header="enabled: false\naction: block"))
    assert hookify.to_table(disabled)["severity"] == "off"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        pytest.param("No.\n", "no `---` header", id="no header"),
        pytest.param(rule(), "no pattern", id="no pattern"),
        pytest.param(rule("content contains a", header="tool_matcher: Write"), "limited to the tool Write", id="one tool"),
        pytest.param(rule("command like rm"), "operator `like`", id="an unknown operator"),
        pytest.param(rule("command not_contains uv"), "no example", id="only a missing text"),
        pytest.param(rule("old_text contains a"), "tests `old_text`", id="the old text"),
        pytest.param(rule("content contains a", "content contains b"), "more conditions of one kind", id="two texts in a file"),
        pytest.param(rule("file_path contains *.env"), "literal `*`", id="a star in a path's text"),
        pytest.param(rule(r"file_path ends_with \.env"), "literal backslash", id="an escape in a path's text"),
        pytest.param(rule("file_path starts_with /home"), "absolute path", id="the start of a path"),
        pytest.param(rule(r"file_path regex_match v\d"), r"`\d`, which no glob can say", id="a class in a path"),
    ],
)  # fmt: skip
def test_a_rule_that_cannot_keep_its_meaning_is_left_out_with_the_reason(import_rule, text, reason):
    result = import_rule(text)
    assert result.outcome == run.LEFT_OUT
    assert reason in result.note


def test_importing_a_rule_twice_adds_nothing(import_rule):
    import_rule(rule("command contains rm"))
    assert import_rule(rule("command contains rm")).outcome == run.KNOWN


def test_a_changed_rule_does_not_overwrite_its_check(import_rule):
    import_rule(rule("command contains rm"))
    assert import_rule(rule("command contains mv")).note == "checks/rule.toml exists and says something else"
