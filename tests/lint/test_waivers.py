import pytest

from support.checks import lines
from support.repo import NO_PRINT

ILIST = {"grep": {"regex": "IList"}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("print(1)  # tacitlint: ignore[rule] a CLI\nprint(2)\n", [2]),
        ("# tacitlint: ignore[rule] a CLI\nprint(1)\nprint(2)\n", [3]),
        ("# tacitlint: ignore[rule] a CLI\n# tacitlint: ignore[other] too\nprint(1)\n", []),
        ("print(\n    1\n)  # tacitlint: ignore[other, rule] a CLI\n", []),
        ("print(1)  # tacitlint: ignore[rule]\n", [1]),
        ("print(1)  # tacitlint: ignore[other] a CLI\n", [1]),
        ("print(1)  # see tacitlint: ignore[rule] a CLI\n", [1]),
        ("print('# tacitlint: ignore[rule] a CLI')\n", [1]),
    ],
)
def test_waivers(text, expected):
    assert lines(NO_PRINT, "a.py", text) == expected


def test_a_waiver_may_name_what_it_waives():
    assert lines(ILIST, "a.cs", "// tacitlint: ignore[rule] the SDK wants an IList\nIList a;\n") == []
