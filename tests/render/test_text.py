import pytest

from tacitlint.core.finding import Verdict
from tacitlint.core.severity import Severity
from tacitlint.render import text


def excerpt_and_underline(finding):
    *_, excerpt, underline = text.format_finding(finding).splitlines()
    return excerpt.removeprefix("3 | "), underline.removeprefix("  | ")


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        pytest.param({}, "a.py:3:1", id="file"),
        pytest.param({"path": "a.ipynb", "cell": (2, 5)}, "a.ipynb:cell 2:5:1", id="notebook"),
        pytest.param({"path": ""}, "the command", id="command"),
    ],
)
def test_place(finding, fields, place):
    assert text.place(finding._replace(**fields)) == place


def test_a_long_line_is_cut_around_the_match(finding):
    long = finding._replace(line_text="a" * 300 + "print(x)" + "b" * 300, column=301, end_column=309)
    excerpt, underline = excerpt_and_underline(long)
    assert excerpt == "…" + "a" * 100 + "print(x)" + "b" * 92 + "…"
    assert underline == " " * 101 + "^" * 8


def test_a_match_of_several_lines_is_underlined_to_the_end_of_its_first(finding):
    _, underline = excerpt_and_underline(finding._replace(line_text="print(", end_line=5, end_column=2))
    assert underline == "^^^^^^"


def test_a_combining_accent_takes_no_column(finding):
    _, underline = excerpt_and_underline(finding._replace(line_text="e\u0301 x", column=4, end_column=5))
    assert underline == "  ^"


def test_empty_notes_are_left_out(finding):
    shown = text.format_finding(finding, notes=[("passes", "log(x)"), ("empty", "")])
    assert shown.endswith("^\n  = passes: log(x)")


def test_the_summary_names_all_that_was_not_checked(finding):
    verdict = Verdict(
        waived=[finding], problems=["a"], file_count=4, check_count=1, checks_not_run=2, binary_files=3
    )
    assert text.summary(verdict, "new in the index") == (
        "No findings new in the index. Ran 1 check on 4 files. 1 finding waived. 3 binary files skipped. "
        "2 checks did not run, for lack of a change or command to judge. Incomplete: 1 problem."
    )


def test_the_summary_counts_errors_and_warnings_apart(finding):
    warning = finding._replace(severity=Severity.WARNING)
    assert text.summary(Verdict([finding, warning, warning]), "").startswith("Found 1 error and 2 warnings.")
