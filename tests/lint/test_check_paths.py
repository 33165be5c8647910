import pytest

from support.repo import NO_PRINT


@pytest.fixture
def nested(repo):
    repo.add_check("python/style/no-print", NO_PRINT)
    repo.commit()
    return repo


def test_a_check_in_a_subfolder_blocks(nested):
    assert "error[no-print]" in nested.try_write("a.py", "print(1)\n").reason


def test_a_check_in_a_subfolder_is_known_by_its_id(nested):
    assert "checks/python/style/no-print.toml" in nested.cli("explain", "no-print").stdout


def test_a_check_in_a_subfolder_is_guarded(nested):
    assert nested.try_write("checks/python/style/no-print.toml", "").decision == "ask"
    assert nested.try_bash("rm -r checks/python").decision == "ask"


@pytest.mark.parametrize("command", ["check", "test"])
def test_two_checks_with_one_id_are_named(nested, command):
    nested.add_check("no-print", NO_PRINT)
    error = nested.cli(command, code=2).stderr
    assert "checks/python/style/no-print.toml does not run: checks/no-print.toml has the same id" in error
