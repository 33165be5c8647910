import pytest

from support.repo import NO_PRINT
from tacitlint.core.finding import Verdict
from tacitlint.core.severity import Severity
from tacitlint.render import github


def test_a_message_or_a_path_cannot_start_a_workflow_command(repo):
    repo.add_check("p", NO_PRINT | {"message": "100%\n::stop-commands::x"})
    repo.write({"a,b.py": "print(1)\n"})
    annotation, _summary = repo.cli("check", "--format", "github", code=1).stdout.splitlines()
    assert annotation == (
        "::error file=a%2Cb.py,line=1,col=1,endColumn=9,title=p::a,b.py:1:1: [p] 100%25%0A::stop-commands::x"
    )


@pytest.mark.parametrize(
    ("fields", "annotation"),
    [
        pytest.param(
            {"end_line": 4},
            "::error file=a.py,line=3,title=no-print::a.py:3:1: [no-print] Log it.",
            id="several lines",
        ),
        pytest.param(
            {"cell": (2, 5)},
            "::error file=a.py,line=1,title=no-print::a.py:cell 2:5:1: [no-print] Log it.%0ACell 2, line 5.",
            id="notebook",
        ),
    ],
)
def test_an_annotation_without_columns(finding, fields, annotation):
    assert github.report(Verdict([finding._replace(**fields)]), "").splitlines()[0] == annotation


def test_a_problem_is_an_error_annotation():
    report = github.report(Verdict(problems=["a.py is too large."]), "")
    assert report.splitlines()[0] == "::error title=tacitlint::a.py is too large."


def test_problems_come_before_findings(finding):
    report = github.report(Verdict([finding] * 10, problems=["b.py is too large."]), "")
    assert report.splitlines()[0] == "::error title=tacitlint::b.py is too large."


def test_the_log_names_every_place(finding):
    findings = [finding._replace(path=f"{number}.py") for number in range(12)]
    annotations = github.report(Verdict(findings), "").splitlines()[:12]
    logged = [annotation.split("::")[2] for annotation in annotations]
    assert logged == [f"{number}.py:3:1: [no-print] Log it." for number in range(12)]


@pytest.mark.parametrize(
    ("errors", "warnings", "problems", "has_notice"),
    [
        pytest.param(10, 10, 0, False, id="ten of each"),
        pytest.param(11, 0, 0, True, id="eleven errors"),
        pytest.param(0, 11, 0, True, id="eleven warnings"),
        pytest.param(10, 0, 1, True, id="a problem is an error"),
    ],
)
def test_a_notice_says_when_github_shows_only_some(finding, errors, warnings, problems, has_notice):
    findings = [finding] * errors + [finding._replace(severity=Severity.WARNING)] * warnings
    report = github.report(Verdict(findings, problems=["Too large."] * problems), "")
    assert ("::notice title=tacitlint::GitHub annotates only 10 errors" in report) == has_notice
