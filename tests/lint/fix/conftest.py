import pytest

from support.checks import compiled
from tacitlint.lint.fix import rewrite


@pytest.fixture
def fix():
    """A function that returns a text after one check's fix, and asserts that a second run changes nothing."""

    def run(table, path, text):
        check = compiled(table)
        fixed = rewrite.fix_text([check], path, text).text
        assert rewrite.fix_text([check], path, fixed).text == fixed
        return fixed

    return run
