from support.checks import lines


def test_require_when_ignores_comments_and_takes_a_waiver_anywhere():
    table = {"require": {"regex": "close", "when": r"open\("}}
    assert lines(table, "a.py", "open()\n") == [1]
    assert lines(table, "a.py", "# open()\n") == []
    assert lines(table, "a.py", "x\nopen()  # tacitlint: ignore[rule] lives as long as we do\n") == []
