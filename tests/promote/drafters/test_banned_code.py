"""Bans on a span of code: a module, a Python name, a comment, a tag or a snippet."""

import pytest

from tacitlint.lint import examples

TYPESCRIPT = {"main.ts": "let a = 1\n"}
PYTHON = {"main.py": "a = 1\n"}


@pytest.mark.parametrize(
    ("text", "tree", "bad", "good"),
    [
        pytest.param("Never use `# type: ignore`.", {}, {"a.py": "a = 1  # type: ignore"}, {"a.py": "a = '# type: ignore'"}, id="a hash comment"),
        pytest.param("Never use `// eslint-disable`.", {}, {"a.js": "// eslint-disable\nf()"}, {"a.js": "f('// eslint-disable')"}, id="a slash comment"),
        pytest.param("Never use `@ts-ignore`.", {}, {"a.ts": "// @ts-ignore\nf()"}, {"a.ts": "// @ts-expect-error\nf()"}, id="a directive"),
        pytest.param("Never use `<img>`.", {}, {"a.tsx": "a = <img src='a' />"}, {"a.tsx": "a = <img-zoom src='a' />"}, id="a tag"),
        pytest.param("Never use `except:`.", {}, {"a.py": "try: a()\nexcept: b()"}, {"a.py": "try: a()\nexcept E: b()"}, id="a Python clause"),
        pytest.param("Never use `new Date()`.", TYPESCRIPT, {"a.ts": "a = new  Date( )"}, {"a.ts": "a = new Date(0)"}, id="a snippet"),
        pytest.param("Never use `== None`.", PYTHON, {"a.py": "a = b==None"}, {"a.py": "a = b is None"}, id="half an expression"),
        pytest.param("Never use `== null`.", TYPESCRIPT, {"a.ts": "a = b == null"}, {"A.java": "class A { boolean a = b == null; }"}, id="only in the project's language"),
        pytest.param("Never use `lodash/fp`.", {}, {"a.ts": "import a from 'lodash/fp'"}, {"a.ts": "import a from 'lodash'"}, id="a part of a package"),
        pytest.param("Never use `pickle`.", {}, {"a.py": "from pickle import loads"}, {"a.py": "pickle = 1"}, id="a standard module"),
        pytest.param("Never use `Optional[X]`.", {}, {"a.py": "import typing as t\na: t.Optional[str]"}, {"a.py": "a: str | None"}, id="a generic type"),
        pytest.param("Never use `subprocess.run(cmd, shell=True)`.", {}, {"a.py": "subprocess.run(a, shell=True)"}, {"a.py": "spawn(a, shell=True)"}, id="an argument of one function"),
    ],
)  # fmt: skip
def test_a_ban_finds_its_code_and_not_what_resembles_it(compile_rule, text, tree, bad, good):
    result = compile_rule(text, tree)
    assert result.outcome == "check", result.reason
    assert examples.catches(result.proposals[0].check, bad)
    assert examples.passes(result.proposals[0].check, good)


@pytest.mark.parametrize(
    ("text", "tree", "reason"),
    [
        pytest.param("Never use `var`.", PYTHON, "in which language `var` is wrong", id="another language's keyword"),
        pytest.param("Never call `.get()`.", {}, "`get` is too common a name", id="a common method"),
        pytest.param("Never use `open(path)`.", {}, "takes a model", id="a stand-in"),
        pytest.param("Never use `total = = (`.", {}, "does not parse as code", id="no code"),
        pytest.param("Never use `@ts-ignore` or `as any`.", {}, "different sorts", id="a comment and code"),
    ],
)  # fmt: skip
def test_a_span_that_may_stand_for_too_much_is_pending(compile_rule, text, tree, reason):
    result = compile_rule(text, tree)
    assert result.outcome == "pending"
    assert reason in result.reason
