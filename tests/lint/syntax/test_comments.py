import re

import pytest

from tacitlint.lint.syntax import comments


@pytest.mark.parametrize(
    ("path", "comment"),
    [
        pytest.param("src/a.py", "# note", id="hash"),
        pytest.param("A.TS", "// note", id="upper-case suffix"),
        pytest.param("a.sql", "-- note", id="dashes"),
        pytest.param("a.css", "/* note */", id="block"),
        pytest.param("a.md", "<!-- note -->", id="markup"),
        pytest.param("docker/Dockerfile", "# note", id="known by its name"),
    ],
)
def test_a_comment_is_written_in_the_style_of_its_file(path, comment):
    assert comments.style_of(path).wrap("note") == comment


def test_a_script_takes_the_style_of_its_interpreter():
    assert comments.style_of("bin/serve", ".js") == comments.SLASHES


def test_json_has_no_comments():
    assert comments.style_of("a.json") is None


@pytest.mark.parametrize(
    "style",
    [comments.HASH, comments.SLASHES, comments.DASHES, comments.BLOCK, comments.MARKUP, comments.JSX],
    ids=lambda style: style.opener,
)
def test_the_regexes_know_every_style(style):
    comment = f"{comments.ANY_OPENER} note( {comments.ANY_CLOSER})?"
    assert re.fullmatch(comment, style.wrap("note"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        pytest.param("// note", True, id="line comment"),
        pytest.param("    # note", True, id="indented"),
        pytest.param("* note", True, id="inside a block comment"),
        pytest.param("run()  # note", False, id="trailing comment"),
    ],
)
def test_a_comment_line_is_told_by_its_start(line, expected):
    assert comments.is_comment_line(line) is expected


def test_closers_are_removed():
    assert comments.without_closers("a */ b --> c ?> d") == "a  b  c  d"


def test_removing_a_closer_leaves_no_new_one():
    assert comments.without_closers("a **// b") == "a  b"
