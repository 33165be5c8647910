import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import PathSpec

from tacitlint.core import globs
from tacitlint.core.errors import UserError

GITIGNORE_LINES = ["a/**", "!a/b/**", "/a/**/*.py", "**/*.py", "**", "a/b/", "!*b.py", "[ab]", "a?.py"]


@given(
    st.lists(st.sampled_from(GITIGNORE_LINES)).map(lambda lines: ["*.py", *lines]),
    st.lists(st.sampled_from(["a", "b", "ab.py", ".py"]), min_size=1).map("/".join),
)
def test_a_scope_covers_what_pathspec_matches(lines, path):
    expected = PathSpec.from_lines("gitignore", lines).match_file(path)
    assert globs.covers(globs.compile_scope(lines), path) == expected


@pytest.mark.parametrize(
    ("scope", "path", "is_covered"),
    [
        pytest.param([], "a.py", False, id="no globs"),
        pytest.param(["!tests/"], "src/a.py", True, id="only exclusions, other path"),
        pytest.param(["!tests/"], "tests/a.py", False, id="only exclusions, excluded path"),
        pytest.param(["./a.py"], "a.py", True, id="dot slash, at the root"),
        pytest.param(["./a.py"], "src/a.py", False, id="dot slash, deeper"),
        pytest.param(["*.{ts,tsx}"], "src/a.tsx", True, id="alternatives"),
        pytest.param(["*.py"], "odd\nfolder/a.py", True, id="newline in a folder's name"),
        pytest.param(["{name}/{name}.py"], "a/a.py", True, id="repeated stem, same text"),
        pytest.param(["{name}/{name}.py"], "a/b.py", False, id="repeated stem, other text"),
    ],
)
def test_covers(scope, path, is_covered):
    assert globs.covers(globs.compile_scope(scope), path) == is_covered


def test_match_returns_what_each_stem_stands_for():
    scope = globs.compile_scope(["src/{area}/{name}Handler.cs"])
    assert globs.match(scope, "src/Orders/PlaceHandler.cs") == {"area": "Orders", "name": "Place"}


def test_fill_leaves_a_stem_that_has_no_value():
    assert globs.fill("{area}/{name}.cs", {"name": "Place"}) == "{area}/Place.cs"


@pytest.mark.parametrize("path", ["app/[id]/page.tsx", "{a,b}.py", "{name}.py", "#a", "!a", "a*?"])
def test_an_escaped_path_matches_itself(path):
    assert globs.match(globs.compile_scope([globs.escape(path)]), path) == {}


@pytest.mark.parametrize(
    ("glob", "expanded"),
    [
        pytest.param("{a,b}{c,d}", {"ac", "ad", "bc", "bd"}, id="two groups"),
        pytest.param("{a,{b,c}}", {"a", "b", "c"}, id="nested"),
        pytest.param("a{,b}", {"a", "ab"}, id="empty alternative"),
        pytest.param("{name}.{c,h}", {"{name}.c", "{name}.h"}, id="stem"),
        pytest.param("${a,b}", {"$a", "$b"}, id="after a dollar sign"),
        pytest.param("{1..3}", {"{1..3}"}, id="no ranges"),
        pytest.param(r"\{a,b}", {r"\{a,b}"}, id="escaped"),
    ],
)
def test_expand_braces(glob, expanded):
    assert set(globs.expand_braces(glob)) == expanded


def test_too_many_alternatives_are_refused():
    with pytest.raises(UserError, match="more than 1000 alternatives"):
        globs.expand_braces("{a,b}" * 10)


@pytest.mark.parametrize("glob", ["", "# a comment", "a\\", "{1}.py"])
def test_an_invalid_glob_is_refused(glob):
    with pytest.raises(UserError, match="is not a valid glob"):
        globs.compile_scope([glob])
