import pytest

from support.checks import compiled
from support.repo import CONVENTIONAL
from tacitlint.core.errors import UserError
from tacitlint.lint import examples


@pytest.mark.parametrize(
    ("table", "message", "is_flagged"),
    [
        pytest.param({"subject": "^fix: "}, "Fix\n\nfix: it", True, id="only the first line is the subject"),
        pytest.param({"subject": "^fix: it$"}, "\ufeff\r\nfix: it \r\n", False, id="as Windows saves it"),
        pytest.param({"max_subject_length": 4}, "Café", False, id="at the limit"),
        pytest.param({"max_subject_length": 4}, "Cafés", True, id="over the limit"),
        pytest.param({"max_subject_length": 4}, "Café (#12)", False, id="with GitHub's number"),
        pytest.param({"require": ["^A$", "^B$"]}, "Fix\n\nA\nB", False, id="all that is required"),
        pytest.param({"require": ["^A$", "^B$"]}, "Fix\n\nA", True, id="one of two"),
        pytest.param({"forbid": "^By:"}, "Fix\n\nBy: me", True, id="forbidden"),
        pytest.param({"forbid": "^By:"}, "Fix By:", False, id="not at a line's start"),
        pytest.param(
            {"forbid": "By"}, "By # tacitlint: ignore[rule] why", True, id="a comment waives nothing"
        ),
        pytest.param({"one_line": True}, "Fix\n\nNote: it was broken.", True, id="a body"),
        pytest.param({"one_line": True}, "Fix\n\nSigned-off-by: me\nCloses #1\n", False, id="trailers"),
        pytest.param({"require": "x"}, "\n", False, id="empty"),
    ],
)
def test_a_message_is_held_to_each_key(table, message, is_flagged):
    assert examples.catches(compiled({"commit": table}), message) == is_flagged


@pytest.mark.parametrize(
    "subject",
    [
        "Merge branch 'a' into b",
        "Merge remote-tracking branch 'origin/main'",
        "Merge pull request #1 from a/b",
        f"Merge {'a' * 40} into {'b' * 40}",
        'Revert "fix: it"',
        'Reapply "fix: it"',
        "fixup! fix: it",
        "squash! fix: it",
        "amend! fix: it",
        "v1.2.3",
    ],
)
def test_a_generated_message_passes(subject):
    assert examples.passes(compiled(CONVENTIONAL), subject)


@pytest.mark.parametrize("subject", ["Merge the two parsers", "Revert to the old parser", "1.2.3 is out"])
def test_a_persons_message_that_starts_like_a_generated_one_is_judged(subject):
    assert examples.catches(compiled(CONVENTIONAL), subject)


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        pytest.param({"commit": {}}, "needs at least one of `subject`", id="no key"),
        pytest.param({"commit": {"forbid": ["a", "("]}}, "`forbid` is not a valid", id="a bad regex"),
        pytest.param(CONVENTIONAL | {"paths": ["src/"]}, "`paths` would do nothing", id="paths"),
    ],
)
def test_a_wrong_table_is_rejected(table, complaint):
    with pytest.raises(UserError, match=complaint):
        compiled(table)


def test_an_example_must_be_a_string():
    (failure,) = examples.failures(compiled(CONVENTIONAL | {"bad": [{"a.py": ""}]}))
    assert failure.endswith("is a message, so write it as a string")
