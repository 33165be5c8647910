import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.checks import compiled
from support.repo import NO_PRINT
from tacitlint.lint.fix import rewrite


def no_print_with_fix(fix):
    return NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": fix}}


def test_a_waived_finding_is_not_fixed(fix):
    waived = "old; // tacitlint: ignore[rule] kept\n"
    assert fix({"grep": {"regex": "old", "fix": "neu"}}, "a.cs", waived + "old;") == waived + "neu;"


def test_a_fix_that_grows_without_end_changes_nothing(fix):
    assert fix({"grep": {"regex": "a", "fix": "aa"}}, "a.cs", "a") == "a"


def test_an_edit_that_passes_in_the_last_allowed_trial_is_made(fix, monkeypatch):
    monkeypatch.setattr(rewrite, "_MAX_STRICT_TRIALS", 1)
    assert fix({"grep": {"regex": "old", "fix": "neu"}}, "a.py", "old\n") == "neu\n"


def test_two_fixes_that_undo_each_other_change_nothing(repo):
    for old, new in [("a", "b"), ("b", "a")]:
        repo.add_check(
            old, {"bad": [old], "good": [new], "paths": "*.txt", "grep": {"regex": old, "fix": new}}
        )
    repo.write({"x.txt": "a\n"})
    assert "without end" in repo.cli("check", "--fix", code=1).stderr
    assert repo.read("x.txt") == "a\n"


@pytest.mark.parametrize(
    ("template", "exit_code", "cause"),
    [
        pytest.param("log($$$A", 1, "would no longer parse", id="broken code"),
        pytest.param("print(1, $$$A)", 1, "without end", id="still a finding"),
        pytest.param("log($B)", 2, "does not capture", id="unknown metavariable"),
    ],
)
def test_a_fix_must_be_proven(repo, template, exit_code, cause):
    repo.add_check("log", no_print_with_fix(template))
    assert cause in repo.cli("test", code=exit_code).output


def test_a_check_with_an_unproven_fix_blocks_and_fixes_nothing(repo):
    repo.add_check("log", no_print_with_fix("log("))
    reply = repo.try_write("a.py", "print(1)\n")
    assert reply.decision == "deny"
    assert "= fix" not in reply.reason
    assert "without its fix" in reply.notice


def test_the_hook_shows_the_corrected_line_and_rewrites_nothing(repo):
    python = {"call": "time.time", "fix": "django.utils.timezone.now"}
    repo.add_check("now", {"bad": ["time.time()"], "good": ["now()"], "python": python})
    reply = repo.try_write("a.py", "import time\nif x:\n    at = time.time() + 1\n")
    assert reply.decision == "deny"
    assert "= fix: at = timezone.now() + 1  (with `from django.utils import timezone`)" in reply.reason
    assert "updatedInput" not in reply.answer["hookSpecificOutput"]


text = st.text("ab \n\t\"'\\$&é🙂", max_size=12)


@given(
    st.lists(st.sampled_from(["old", "é", "🙂", "\udce9", " ", "\n", "\r\n", "\r", "\t", "\x0c", "\u2028"]))
)
def test_a_fix_changes_only_its_matches(pieces):
    check, before = compiled({"grep": {"regex": "old", "fix": "newer"}}), "".join(pieces)
    assert rewrite.fix_text([check], "a.txt", before).text == before.replace("old", "newer")
