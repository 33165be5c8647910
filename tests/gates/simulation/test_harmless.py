import pytest

from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import harmless


@pytest.mark.parametrize(
    "text",
    [
        "sort -uo a.py a.py",
        "uniq a.py b.py",
        "sed -Ei s/a/b/ a.py",
        "sed -n 'w b.py' a.py",
        "awk '{print > $1}'",
        "find . -delete",
        "find . -exec rm {} +",
        "echo x | tee -a a.py",
        "bash < fix",
        "cat fix | bash",
        "bash <<X\nmake\nX",
        "git symbolic-ref HEAD refs/heads/other",
        "git config --unset push.default",
        "git config push.default matching",
        "git stash",
    ],
)
def test_a_line_that_may_change_a_file_or_a_ref_is_not_harmless(repo, text):
    line = CommandLine(text, str(repo.root))
    assert not all(harmless.is_harmless(command, line) for command in line.commands)
