"""Which occurrences of a removed name `[leftover]` takes for uses of it."""

import pytest

from support.checks import places

DEFINITIONS = {
    "app/lib.py": "def load(): pass\ndef load_all(): pass\n",
    "web/lib.ts": "export function parse() {}\nexport function parseAll() {}\n",
    "store/lib.go": "package store\nfunc Open() {}\n",
}


def leftovers(others):
    return places({"leftover": {}}, DEFINITIONS | others, others)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param("b.py", "# Call lib.load first.", id="comment that names its module"),
        pytest.param("b.py", '"""Call lib.load first."""', id="docstring that names its module"),
        pytest.param("app/b.py", "from .lib import load", id="relative import"),
        pytest.param("app/sub/b.py", "from .. import load", id="import from the package above"),
        pytest.param("web/sub/b.ts", "import { parse } from '..'", id="import from the folder above"),
        pytest.param("store/b.go", "package store; func f() { Open() }", id="same Go package"),
    ],
)
def test_a_plain_word_is_a_use_where_it_is_tied_to_the_definition(path, text):
    assert leftovers({path: text}) == [f"{path}:1"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        pytest.param("b.js", "load_all()", id="code in another language"),
        pytest.param("b.py", "def f(load): return load", id="parameter"),
        pytest.param("b.py", "# Call json.load first.", id="comment that names another module"),
        pytest.param("b.ts", "log('parseAll')", id="string"),
        pytest.param("other/b.go", "package other; func f() { Open() }", id="another Go package"),
        pytest.param(
            "other/b.go",
            'package other; import x "a/restore"; func f() { x.Open() }',
            id="alias of a longer name",
        ),
    ],
)
def test_the_same_word_for_something_else_is_no_use(path, text):
    assert leftovers({path: text}) == []


def test_a_namesake_in_one_file_does_not_hide_a_use_in_another():
    assert leftovers({"a.py": "def f(load): pass", "b.py": "lib.load()"}) == ["b.py:1"]
