import re
import subprocess

import pytest

from tacitlint.lint import examples
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters.grep import translate

SAMPLES = "foo(x)\nfoo\nfoobar\nFOO\na+b\naab\na|b\nb\nx{2}\nxx\n*a\na\\b\n  7\nfoo.bar\n-v\na^b$c\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "'foo('", r"'foo\|b$'", "a+b", r"'a\+b'", "-E 'a+b'", r"-E 'foo\(|^b'", "-F foo.", "-iw foo", "-x foo",
        "'x{2}'", r"'x\{2\}'", "'*a'", r"'[\]'", "'[[:space:]][[:digit:]]'", r"'\<bar\>'", "-e -v -e FOO",
        r"-P '\d'", "'a^b$c'", "-w 'foo('", r"'\(x\)\1'", "'a^*b'", "'^*a'", "'b$*c'",
    ],
)  # fmt: skip
def test_a_grep_keeps_its_meaning(arguments):
    table = translate.to_table(f"grep {arguments}", ".")["grep"]
    theirs = subprocess.run(f"grep {arguments}", shell=True, input=SAMPLES, capture_output=True, text=True)
    flags = re.IGNORECASE if table.get("ignore_case") else 0
    assert [
        line for line in SAMPLES.splitlines() if re.search(table["regex"], line, flags)
    ] == theirs.stdout.splitlines()


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("grep -rn x .", []),
        ("grep -rn x --include='*.py' src lib/ --exclude-dir=gen", ["src/**/*.py", "lib/**/*.py", "!gen/"]),
        ("rg x -g '*.py' -g '!scratch/**'", ["*.py", "!scratch/**"]),
        ("rg -t go x ./cmd/", ["cmd/**/*.go"]),
        ("git grep -n x -- 'src/*.ts' ':!src/gen/'", ["src/**/*.ts", "!src/gen/**"]),
        ("grep x setup.py", ["/setup.py"]),
        pytest.param("grep x src/a.py", ["src/a.py"], id="a file in a folder"),
        pytest.param("rg x -g 'src/api/*.py' src", ["src/api/*.py"], id="a glob with folders"),
    ],
)
def test_a_grep_keeps_its_scope(command, paths):
    assert translate.to_table(command, "/nowhere")["paths"] == paths


@pytest.mark.parametrize(
    ("command", "regex"),
    [
        pytest.param("grep --color -rne '--color=always' src/", "--color=always", id="the colour option"),
        pytest.param("rg x src/ 2>/dev/null", "x", id="silenced errors"),
        pytest.param("rg 'x 2>/dev/null' src/", "x 2>/dev/null", id="a redirection in quotes"),
        pytest.param("rg 'x #y' src/ # a | b", "x #y", id="a hash in quotes"),
        pytest.param('rg x src/ # see "docs"', "x", id="quotes in a comment"),
        pytest.param("rg x src/ # don't", "x", id="an apostrophe in a comment"),
    ],
)
def test_a_comment_or_silenced_errors_are_dropped_only_outside_quotes(command, regex):
    assert translate.to_table(command, "/nowhere") == {"paths": ["src/**"], "grep": {"regex": regex}}


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("grep x . | wc -l", "pipeline"),
        ("grep x .; touch y", "pipeline"),
        ('grep "$(touch y)" .', "substitution"),
        (r"grep '\u0041' .", r"`\\u`"),
        ("grep -v x .", "`-v`"),
        ("grep x ../other", "outside"),
        ("grep --nope x", "cannot be translated"),
        pytest.param("grep '' .", "no pattern", id="an empty pattern"),
        pytest.param("grep 'x .", "not a whole command", id="an open quote"),
        pytest.param(r"grep '\d' .", "Add `-P`", id="a Perl class"),
        pytest.param("grep '[[:word:]]' .", "not a character class", id="an unknown class"),
        pytest.param("rg -t cobol x", "file type `cobol`", id="an unknown file type"),
    ],
)
def test_a_grep_that_cannot_be_kept_is_refused(command, reason):
    with pytest.raises(Decline, match=reason):
        translate.to_table(command, ".")


@pytest.mark.parametrize(
    ("command", "bad", "good"),
    [
        pytest.param("grep -ri fixme .", {"a.py": "FixMe"}, {"a.py": "fix me"}, id="any case"),
        pytest.param(r"rg -U 'try:\s+pass'", {"a.py": "try:\n  pass"}, {"a.py": "try:\n  a()"}, id="across lines"),
        pytest.param("rg -t yaml latest", {"a.yml": "latest"}, {"a.py": "latest"}, id="a type with two suffixes"),
    ],
)  # fmt: skip
def test_a_check_finds_what_its_grep_would(compile_rule, command, bad, good):
    (proposal,) = compile_rule(f"`{command}` must find nothing.").proposals
    assert examples.catches(proposal.check, bad)
    assert examples.passes(proposal.check, good)


def test_an_example_from_the_tree_leaves_out_the_rest_of_its_line(compile_rule):
    text = "`grep -rE 'nap[0-9]+' src/` must find nothing."
    (proposal,) = compile_rule(text, {"src/a.py": "nap42(token='hunter2')\n"}).proposals
    assert proposal.table["bad"] == ["nap42"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        pytest.param("`grep -r a src/` and `grep -r b lib/` must find nothing.", "differ in their paths", id="two scopes"),
        pytest.param("`grep -r . src/` must find nothing.", "matches everything", id="any character"),
        pytest.param("Handlers take a nap. `grep -r nap src/`", "for looking around", id="no ban next to it"),
        pytest.param("It is a long story. " * 25 + "Never nap. `grep -r nap src/`", "for looking around", id="a long lesson"),
    ],
)  # fmt: skip
def test_a_grep_that_is_no_check_leaves_its_rule_pending(compile_rule, text, reason):
    result = compile_rule(text)
    assert result.outcome == "pending"
    assert reason in result.reason
