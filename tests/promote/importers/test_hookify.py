import pytest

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
