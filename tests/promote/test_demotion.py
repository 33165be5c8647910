import tomllib

import pytest

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.promote import demotion

ALIASED = "import os as o\n\na = 1\no.system(a)\n"
IN_A_FUNCTION = "def run():\n    import os as o\n    o.system(1)\n"
SYSTEM = {"bad": ["os.system(a)"], "good": ["run(a)"], "python": {"call": "os.system"}}
PIP = {"bad": ["pip install a"], "good": ["uv add a"], "command": {"match": "pip install"}}
GENERATED = {"paths": ["gen/**"], "bad": ["gen/a.py"], "good": ["a.py"], "path": {}}


def demote(repo, example=None):
    """Return the check's table after it is demoted."""
    demotion.demote(Project(str(repo.root)), "rule", "Too wide.", example)
    return tomllib.loads(repo.read("checks/rule.toml"))


def must_spare(repo):
    """Demote with the real command, which shares its home with the hook."""
    repo.cli("demote", "rule")
    return tomllib.loads(repo.read("checks/rule.toml"))["must_spare"]


def test_an_example_that_the_check_passes_is_refused(repo):
    repo.add_check("rule", SYSTEM)
    with pytest.raises(UserError, match="does not flag that example"):
        demote(repo, "run(a)")


def test_a_check_that_never_blocked_becomes_a_warning_with_no_example(repo):
    repo.add_check("rule", SYSTEM)
    assert demote(repo) == SYSTEM | {"message": "Do not.", "severity": "warning", "demoted": "Too wide."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(ALIASED, "import os as o\no.system(a)", id="the line with its imports"),
        pytest.param(IN_A_FUNCTION, {"a.py": IN_A_FUNCTION}, id="the whole file"),
    ],
)
def test_as_much_code_is_kept_as_it_takes_to_be_flagged(repo, text, expected):
    repo.add_check("rule", SYSTEM)
    repo.try_write("a.py", text)
    assert must_spare(repo) == [expected]


def test_a_blocked_command_is_kept(repo):
    repo.add_check("rule", PIP)
    repo.try_bash("pip install -e .")
    assert must_spare(repo) == ["pip install -e ."]


def test_a_blocked_path_is_kept_without_its_text(repo):
    repo.add_check("rule", GENERATED)
    repo.try_write("gen/b.py", "token = 1\n")
    assert must_spare(repo) == [{"gen/b.py": "changed"}]
