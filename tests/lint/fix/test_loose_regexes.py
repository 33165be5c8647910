import pytest


@pytest.mark.parametrize(
    ("path", "regex", "replacement", "text"),
    [
        pytest.param(
            "a.py",
            "(\\w+)\\.has_key\\((.*?)\\)",
            "\\2 in \\1",
            "self.d.has_key(a)\n",
            id="the end of a receiver",
        ),
        pytest.param("a.js", "isNil\\((.*?)\\)", "\\1 == null", "_.isNil(a)", id="a method"),
        pytest.param(
            "a.py", "(\\w+)\\.has_key\\((.*?)\\)", "\\2 in \\1", "d.has_key(f(a))\n", id="half an argument"
        ),
        pytest.param("a.js", "console\\.log\\(.*\\);?", "", "console.log(1); save();\n", id="a later call"),
        pytest.param("a.js", "console\\.log\\(.*\\);?", "", "console.log(1) // see f(x)\n", id="a comment"),
        pytest.param("a.c", "dbg\\(.*\\);", "", "#define M(a) if (a) dbg(a);\n", id="a macro's body"),
    ],
)
def test_an_accidental_match_is_not_fixed(fix, path, regex, replacement, text):
    assert fix({"grep": {"regex": regex, "fix": replacement}}, path, text) == text


@pytest.mark.parametrize(
    ("path", "regex", "replacement", "before", "after"),
    [
        pytest.param(
            "a.py",
            "(\\w+) == None",
            "\\1 is None",
            "self.d == None\n",
            "self.d is None\n",
            id="the receiver stays first",
        ),
        pytest.param(
            "a.py",
            "print\\((.*?)\\)",
            "log(\\1)",
            "print(f(a))\n",
            "log(f(a))\n",
            id="half an argument stays in place",
        ),
        pytest.param(
            "a.js",
            "console\\.log\\(.*\\);?",
            "",
            'console.log(":)", f(a));\nb\n',
            "b\n",
            id="brackets in the arguments",
        ),
        pytest.param(
            "a.js", "a\\(\\); b\\(\\);", "", "a(); b();\nc\n", "c\n", id="two calls that the regex spells out"
        ),
    ],
)
def test_a_loose_match_is_fixed_where_it_does_no_harm(fix, path, regex, replacement, before, after):
    assert fix({"grep": {"regex": regex, "fix": replacement}}, path, before) == after
