import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitlint.lint.syntax import scanner, shell

WORDS = st.lists(
    st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_categories=["C", "Z"]) | st.just(" ")),
    max_size=5,
)


@given(WORDS)
def test_quoted_words_come_back_as_they_went_in(words):
    (command,) = shell.commands("tool " + " ".join("'" + word.replace("'", "'\\''") + "'" for word in words))
    assert command.layers == [("tool", words)]


@given(WORDS)
def test_a_separator_in_quotes_starts_no_command(words):
    (command,) = shell.commands(f"echo {shlex.quote('a; ' + ' '.join(words))}")
    assert command.layers[0].program == "echo"


def programs(line):
    return [command.program for command in shell.commands(line)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        pytest.param("a | b | c\nd && e 2>&1", ["a", "b", "c", "d", "e"], id="lines after a long pipeline"),
        pytest.param("cat <<E\nEND\n E\nE\nb", ["cat", "b"], id="lines that resemble the delimiter"),
        pytest.param("cat <<E; a\nb\nE", ["cat", "a"], id="command after a here-document's start"),
        pytest.param("cat <<E\na\\\nE\nb\nE", ["cat"], id="delimiter on a continued line"),
        pytest.param("cat <<E\nb", ["cat"], id="here-document with no end"),
        pytest.param("cat <<E | (a\nb\nE\n)", ["cat", "a"], id="body inside a subshell"),
        pytest.param('a "$(cat <<E\nb)\nE)"; c', ["cat", "a", "c"], id="delimiter before the bracket"),
        pytest.param("a $((1 << 2)) $[1 << 2]\nb[1 << 2]=1\nc", ["a", "c"], id="shifts"),
        pytest.param("((a); b); c $((d) )", ["a", "b", "d", "c"], id="two brackets that are no arithmetic"),
        pytest.param("a=(b $(c)\n d); declare e=(f)", ["c", "declare"], id="arrays"),
        pytest.param("ls !(a|b); [[ a =~ (#|b) ]] && [ c ] && d", ["ls", "d"], id="patterns and tests"),
        pytest.param("time (a); time b; coproc c", ["a", "b", "c"], id="keywords in front"),
        pytest.param("f() { a; f; }; b; f", ["b", "f", "a", "f"], id="function, at its call"),
        pytest.param("bash <<E\na\nE", ["bash", "a"], id="here-document for a shell"),
        pytest.param(
            "cat <<'E' | sudo sh -s x\na\nE", ["cat", "sh", "a"], id="here-document piped to a shell"
        ),
        pytest.param("echo a | sh; sh <<<b", ["echo", "sh", "a", "sh", "b"], id="text for a shell"),
        pytest.param("bash run.sh <<E\na\nE", ["run.sh"], id="input of a script"),
        pytest.param("ssh host bash <<E\na\nE", ["ssh"], id="script for another machine"),
        pytest.param("bash -n run.sh; sh -nc a", ["bash", "sh"], id="syntax checks"),
        pytest.param("env -S 'a b'", ["env", "a"], id="command in one word"),
        pytest.param("trap 'a; b' EXIT; trap - INT", ["trap", "a", "b", "trap"], id="trap"),
        pytest.param(
            "flock -w 1 lock -c a; watch 'b | c'", ["flock", "a", "watch", "b", "c"], id="other scripts"
        ),
        pytest.param("flock lock a -c b; setsid -f c; uv tool run d", ["a", "c", "d"], id="runners"),
        pytest.param(
            r"find -exec a + {} + -ok sh -c b \; -print", ["find", "a", "sh", "b"], id="actions of find"
        ),
        pytest.param("pnpm -F a jest; yarn workspace a jest", ["jest", "jest"], id="programs of packages"),
        pytest.param("pnpm add jest; yarn why jest", ["pnpm", "yarn"], id="subcommands of package managers"),
        pytest.param(". a.sh; python -u b.py; node c.js", ["a.sh", "b.py", "c.js"], id="files of scripts"),
        pytest.param("python -c a.b; python - a.py", ["python", "python"], id="code for Python"),
        pytest.param("pwsh -c 'Git.exe a'; cmd //c b", ["pwsh", "git", "b"], id="shells of Windows"),
        pytest.param("git push <remote> <branch name>", ["git"], id="placeholders of an example"),
    ],
)
def test_the_programs_of_a_line(line, expected):
    assert programs(line) == expected


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        pytest.param("a <<E -b\nc\nE", ["-b"], id="flag after a here-document"),
        pytest.param("a src/{b,c}.py '{d,e}'", ["src/b.py", "src/c.py", "{d,e}"], id="braces"),
        pytest.param(r"a $'b\n\x41\z'", ["b\nA\\z"], id="ANSI-C quotes"),
        pytest.param('a "b$c" $ d$', [f"b{shell.UNKNOWN}", "$", "d$"], id="dollars"),
    ],
)
def test_the_arguments_of_a_command(line, arguments):
    assert shell.commands(line)[0].arguments == arguments


@pytest.mark.parametrize(
    ("line", "outputs"),
    [
        pytest.param("a && b >f 2>&1", [[], ["f"]], id="last of a chain"),
        pytest.param("> f", [["f"]], id="no program"),
        pytest.param("{ a; } >& f", [["f"], []], id="group"),
    ],
)
def test_the_outputs_of_each_command(line, outputs):
    assert [command.outputs for command in shell.commands(line)] == outputs


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        pytest.param("cd a; cd b/../c && it", "a/c", id="in turn"),
        pytest.param("cd a | true; it", ".", id="first in a pipeline"),
        pytest.param("true | cd a; it", ".", id="last in a pipeline"),
        pytest.param("cd a | it", ".", id="beside it in a pipeline"),
        pytest.param("cd a && b | it", "a", id="before a pipeline"),
        pytest.param("(cd a); echo $(cd b) `cd c`; it", ".", id="subshells"),
        pytest.param("cd a && b & it", ".", id="background job"),
        pytest.param("{ cd a; }; it", "a", id="group"),
        pytest.param("eval 'cd a'; it", "a", id="eval"),
        pytest.param("sh -c 'cd a'; it", ".", id="after sh -c"),
        pytest.param("cd a; env -C b sh -c 'cd c; it; cd d'", "a/b/c", id="inside sh -c"),
        pytest.param("sudo cd a; command cd b; it", "b", id="through a runner"),
        pytest.param("cd a || it", ".", id="after it failed"),
        pytest.param("cd a || { echo no; exit 1; }; it", "a", id="or exit"),
        pytest.param("mkdir a && cd a && make\nit", "a", id="new folder"),
        pytest.param("if cd a; then b; else it; fi", ".", id="other branch"),
        pytest.param("if cd a && b; then c; else it; fi", "a", id="after a condition that entered"),
        pytest.param("cd a; cd b; cd -; it", "a", id="back"),
        pytest.param("pushd a; pushd b; popd; it", "a", id="stack"),
        pytest.param("f() { it; }; cd a; f", "a", id="function"),
        pytest.param("f() { cd a; }; it", ".", id="function that is not called"),
        pytest.param("cd $A; cd /b; it", "/b", id="absolute"),
        pytest.param("uv run --directory=a it -C b", "a", id="flag of a runner"),
        pytest.param("cd a/$B/..; it", "a/?", id="variable"),
        pytest.param("cd a*; it", "?", id="glob"),
        pytest.param("test -d a && cd a; it", "?", id="after a condition"),
        pytest.param("cd a || cd b; it", "?", id="either of two"),
        pytest.param("cd a; if b; then cd c; fi; it", "a/?", id="after if"),
        pytest.param("for a in b; do cd c; break; done; it", "?", id="after a loop"),
        pytest.param("f() { cd a; }; f; f; it", "a/?", id="second call"),
        pytest.param("cd -; it", "?", id="back to an earlier line's"),
        pytest.param("popd; it", "?", id="stack of an earlier line"),
        pytest.param(r"find . -execdir it \;", "?", id="execdir"),
    ],
)
def test_the_folder_that_a_command_runs_in(line, folder):
    [command] = [command for command in shell.commands(line) if command.program == "it"]
    assert command.working_directory() == folder


@pytest.mark.parametrize(
    ("line", "environment"),
    [
        pytest.param("export A=1 B=2; A=3 it", ["A=3", "B=2"], id="last value"),
        pytest.param("(export A=1); B=2; it", [], id="not passed on"),
        pytest.param("declare -x A=1 B=2; unset A; it", ["B=2"], id="unset"),
    ],
)
def test_the_variables_that_a_command_gets(line, environment):
    assert shell.commands(line)[-1].environment == environment


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        pytest.param("sh -c 'if'; it", "in the script of `sh`, a `then` is missing", id="script"),
        pytest.param("a `(`; it", "in backticks, a `)` is missing", id="backticks"),
        pytest.param("a <<E\n$(\nE\nit", "in a here-document, a `)` is missing", id="here-document"),
        pytest.param("f() { a; }; it f", "it is not known whether a function is called", id="function"),
    ],
)
def test_an_unreadable_part_is_named_and_the_rest_is_read(line, reason):
    read = shell.read(line)
    assert read.problems == [f"a part of the command was not checked: {reason}."]
    assert read.commands[-1].program == "it"


@pytest.mark.parametrize("opening", ["( ", "((", "$(", '"$(', "${a:-", "{ ", "if ", "eval ", "sudo "])
def test_deep_nesting_is_a_problem_and_no_crash(opening):
    [problem] = shell.read(opening * 2000 + "a").problems
    assert re.fullmatch(r"the command was not checked: it .*deep(ly)?\.", problem)


@pytest.mark.parametrize("operator", ["; ", " && ", " || ", " | ", "\n"])
def test_a_long_line_is_not_deep(operator):
    assert len(shell.commands(operator.join(["a"] * 2000))) == 2000


def test_a_line_that_takes_too_many_steps_is_a_problem(monkeypatch):
    monkeypatch.setattr(scanner, "_MAX_TRIES", 100)
    assert shell.read("a; " * 100).problems == ["the command was not checked: it is too long."]


TOKENS = [
    *"\n\t '\"`\\$(){}[]<>|&;#=@,",
    "$(",
    "<<E",
    "E",
    "a",
    "if",
    "case",
    "in",
    "for",
    "eval",
    "cd",
    "@'",
    "sh -c",
]


@given(st.lists(st.sampled_from(TOKENS), max_size=12).map("".join), st.booleans())
def test_any_text_is_read_without_an_error(text, is_powershell):
    read = shell.read(text, is_powershell)
    assert all(0 <= command.start <= command.end <= len(text) for command in read.commands)
