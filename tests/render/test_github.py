import pytest

from support.repo import NO_PRINT
from tacitlint.core.finding import Verdict
from tacitlint.render import github


def test_a_message_or_a_path_cannot_start_a_workflow_command(repo):
    repo.add_check("p", NO_PRINT | {"message": "100%\n::stop-commands::x"})
    repo.write({"a,b.py": "print(1)\n"})
    annotation, _summary = repo.cli("check", "--format", "github", code=1).stdout.splitlines()
    assert annotation == "::error file=a%2Cb.py,line=1,col=1,endColumn=9,title=p::100%25%0A::stop-commands::x"


@pytest.mark.parametrize(
    ("fields", "annotation"),
    [
        pytest.param({"end_line": 4}, "::error file=a.py,line=3,title=no-print::Log it.", id="several lines"),
        pytest.param(
            {"cell": (2, 5)},
            "::error file=a.py,line=1,title=no-print::Log it.%0ACell 2, line 5.",
            id="notebook",
        ),
    ],
)
def test_an_annotation_without_columns(finding, fields, annotation):
    assert github.report(Verdict([finding._replace(**fields)]), "").splitlines()[0] == annotation


def test_a_problem_is_an_error_annotation():
    report = github.report(Verdict(problems=["a.py is too large."]), "")
    assert report.splitlines()[0] == "::error title=tacitlint::a.py is too large."
