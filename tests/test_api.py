import pytest

from support.repo import NO_PRINT
from tacitlint import api
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project


def project_of(repo):
    return Project(str(repo.root))


def test_only_the_new_findings_of_an_unsaved_text_count(no_print):
    no_print.write({"a.py": "print(old)\n"})
    verdict = api.check_text(project_of(no_print), "a.py", "print(old)\nprint(new)\n")
    assert [finding.line for finding in verdict.findings] == [2]


def test_a_command_is_checked(repo):
    repo.add_check("no-npm", {"bad": ["npm i"], "good": ["pnpm i"], "command": {"match": "npm install"}})
    verdict = api.check_command(project_of(repo), "ls && npm install")
    assert [finding.check for finding in verdict.findings] == ["no-npm"]


def test_an_unsaved_text_is_fixed(repo):
    repo.add_check("no-print", NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log($$$A)"}})
    assert api.fix_text(project_of(repo), "a.py", "print(1, 2)\n") == "log(1, 2)\n"


def test_a_path_outside_the_project_is_an_error(no_print):
    with pytest.raises(UserError, match="is outside"):
        api.check_text(project_of(no_print), "../a.py", "")


def test_a_project_that_has_not_opted_in_is_an_error(bare_repo):
    with pytest.raises(UserError, match="has no checks"):
        api.check_text(project_of(bare_repo), "a.py", "")
