import pytest

from tacitlint.lint.source import Source
from tacitlint.lint.syntax import definitions


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        pytest.param("a.py", "def f():\n  def g(): pass\n  LIMIT = 1", ["f"], id="not a function's locals"),
        pytest.param("a.js", "const f = () => { const g = 1 }", ["f"], id="not an arrow function's locals"),
        pytest.param("a.py", "Config.LIMIT = 1\nSIZE = 2", ["SIZE"], id="not an attribute"),
        pytest.param("a.cpp", "struct P { bool operator==(P p); };", ["P"], id="not an operator"),
        pytest.param("a.c", "struct point { int x; };", ["point"], id="a struct with a body"),
        pytest.param("a.c", "struct point origin;", [], id="not a struct that is only used"),
        pytest.param("a.c", "enum { RED, GREEN };", ["RED", "GREEN"], id="members of a nameless enum"),
    ],
)
def test_the_names_that_other_code_can_refer_to(path, text, names):
    source = Source(path, text)
    found = definitions.find(source.tree(source.grammar), source.grammar)
    assert [definition.name for definition in found] == names


@pytest.mark.parametrize(
    ("path", "text", "is_bound"),
    [
        pytest.param("a.js", "const { total } = cart", True, id="destructuring"),
        pytest.param("a.js", "const { total = 0 } = cart", True, id="destructuring with a default"),
        pytest.param("a.js", "send({ total })", False, id="shorthand property"),
        pytest.param("a.py", "self.total = 1", True, id="assigned attribute"),
        pytest.param("a.py", "total += 1", False, id="augmented assignment"),
        pytest.param("a.py", "from a import b as total", True, id="alias"),
        pytest.param("a.py", "from a import total as b", False, id="what an alias stands for"),
        pytest.param("a.ts", "import { b as total } from 'a'", True, id="alias in TypeScript"),
    ],
)
def test_whether_an_occurrence_gives_a_name_its_meaning(path, text, is_bound):
    assert definitions.binds(Source(path, text).node_at(text.index("total"))) is is_bound
