import pytest

from tacitlint.render import patch


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        pytest.param("a.py", "a\nb", "a\nc", id="no final newline"),
        pytest.param("a.py", "a\r\nb\fc\r\n", "a\r\nb\fd\r\n", id="CRLF and a form feed"),
        pytest.param('a\t"é".py', "a\n", "b\n", id="a name that needs quotes"),
    ],
)
def test_git_applies_the_patch(bare_repo, name, before, after):
    bare_repo.write({name: before})
    bare_repo.git("apply", stdin=patch.unified_diff(name, before, after))
    assert bare_repo.read(name) == after
