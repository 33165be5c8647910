import re
import subprocess

import pytest

from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters.grep import translate

SAMPLES = "foo(x)\nfoo\nfoobar\nFOO\na+b\naab\na|b\nb\nx{2}\nxx\n*a\na\\b\n  7\nfoo.bar\n-v\na^b$c\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "'foo('", r"'foo\|b$'", "a+b", r"'a\+b'", "-E 'a+b'", r"-E 'foo\(|^b'", "-F foo.", "-iw foo", "-x foo",
        "'x{2}'", r"'x\{2\}'", "'*a'", r"'[\]'", "'[[:space:]][[:digit:]]'", r"'\<bar\>'", "-e -v -e FOO",
        r"-P '\d'", "'a^b$c'", "-w 'foo('", r"'\(x\)\1'",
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
    ],
)
def test_a_grep_keeps_its_scope(command, paths):
    assert translate.to_table(command, "/nowhere")["paths"] == paths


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
    ],
)
def test_a_grep_that_cannot_be_kept_is_refused(command, reason):
    with pytest.raises(Decline, match=reason):
        translate.to_table(command, ".")
