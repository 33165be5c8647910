"""Checks from a bad and a good example."""

import pytest

from tacitlint.lint import examples


def pair(language, bad, good, words="Mind it."):
    return f"{words}\nBad:\n```{language}\n{bad}\n```\nGood:\n```{language}\n{good}\n```"


@pytest.mark.parametrize(
    ("text", "context", "bad", "good"),
    [
        pytest.param(pair("sh", "npm install left-pad", "pnpm add left-pad"), {}, "npm install a", "npm test", id="another program"),
        pytest.param(pair("sh", "git stash pop", "git stash apply"), {}, "git stash pop", "git stash list", id="another subcommand"),
        pytest.param(pair("yaml", "- uses: actions/checkout@master", "- uses: actions/checkout@v4"), {}, {"a.yml": "- name: a\n  uses: actions/checkout@master"}, {"a.yml": "# uses: actions/checkout@master"}, id="a line of YAML"),
        pytest.param(pair("", "yaml.load(a)", "yaml.safe_load(a)"), {"tree": {"main.go": "package a"}}, {"a.py": "yaml.load(b)"}, {"a.py": "json.load(b)"}, id="the language of a known name"),
        pytest.param(pair("", "parseInt(raw)", "parseInt(raw, 10)"), {"tree": {"main.ts": "f()"}}, {"a.ts": "parseInt(b)"}, {"a.py": "parseInt(b)"}, id="the language of the project"),
        pytest.param(pair("python", "yaml.load(a)", "yaml.safe_load(a)"), {"headings": ("Testing",)}, {"tests/a.py": "yaml.load(b)"}, {"a.py": "yaml.load(b)"}, id="under a heading about tests"),
    ],
)  # fmt: skip
def test_the_difference_becomes_the_check(compile_rule, text, context, bad, good):
    result = compile_rule(text, **context)
    assert result.outcome == "check", result.reason
    assert examples.catches(result.proposals[0].check, bad)
    assert examples.passes(result.proposals[0].check, good)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(pair("sh", "git add .", "git add src/a.py"), id="commands that differ in an argument"),
        pytest.param(pair("python", "f = open(p)\nyaml.load(f)", "f = open(p)\nyaml.safe_load(f)"), id="several lines"),
        pytest.param(pair("python", "yaml.load(a)", "yaml.safe_load(a)", "Mind it in handlers."), id="a place in words"),
    ],
)  # fmt: skip
def test_a_pair_that_may_show_only_a_style_is_pending(compile_rule, text):
    assert compile_rule(text).outcome == "pending"
