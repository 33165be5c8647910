import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitlint.lint.shell import scanner, shell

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
        pytest.param("f() { a; f; }; b; f", ["b", "a", "f"], id="function, at its call"),
        pytest.param('f() { "$@"; }; f a; time f sudo b', ["a", "b"], id="wrapper, at each call"),
        pytest.param(
            'f() { shift 2; eval "$*"; }; f 1 2 a b', ["shift", "eval", "a"], id="wrapper that shifts"
        ),
        pytest.param("f() { set -eo pipefail; $1; }; f a", ["set", "a"], id="set with options only"),
        pytest.param("f() { set -oe pipefail; $1; }; f a", ["set", "a"], id="set with -o inside a bundle"),
        pytest.param("bash +n -c a", ["bash", "a"], id="+n, which runs the script"),
        pytest.param("f() { set b; $1; }; f a", ["set", shell.UNKNOWN], id="set with new parameters"),
        pytest.param("f() { $2 ${1}; }; f c 'sudo a'", ["a"], id="argument that is split"),
        pytest.param('a() { b "$@"; }; a; command a', ["b", "a"], id="function with a program's name"),
        pytest.param("(a() { b; }); sh -c 'a() { b; }'; a", ["sh", "a"], id="function of another shell"),
        pytest.param("command -pv a; command -p b", ["command", "b"], id="look-up of a name"),
        pytest.param("env $(a) b-c=1 d; env $E", ["a", "d", "env"], id="variables of env"),
        pytest.param(
            "sudo -iu u a; xargs -rn 1 b; xargs -0I {} c; sudo -uu d", ["a", "b", "c", "d"], id="bundles"
        ),
        pytest.param("uv run --with-requirements r a; npx --registry r b", ["a", "b"], id="long flags"),
        pytest.param("node --a=1 -r ./b.js c.js; node -e d.e", ["c.js", "node"], id="flags of node"),
        pytest.param("aws-vault exec p -- a; aws-vault exec p b", ["a", "b"], id="operand of a runner"),
        pytest.param(
            "mise exec node@20 -- a; op run -- b; op read c", ["a", "b", "op"], id="after two dashes"
        ),
        pytest.param("dotenv -f e run a; dotenv -e e -- b", ["a", "b"], id="both dotenvs"),
        pytest.param("coverage run -m a; pixi run -e e b; noglob c", ["a", "b", "c"], id="more runners"),
        pytest.param("sh -c \"$(cat <<'E'\na\nE\n)\"", ["cat", "sh", "a"], id="here-document for -c"),
        pytest.param('eval "$(cat <<E\na\nE\n)"', ["cat", "eval", "a"], id="here-document for eval"),
        pytest.param(r"printf 'a\nb\n' | sh", ["printf", "sh", "a", "b"], id="printf"),
        pytest.param(r"printf -- '%s %s\n' a b c | sh", ["printf", "sh", "a", "c"], id="printf with values"),
        pytest.param("printf '%d' a | sh", ["printf", "sh"], id="printf with another directive"),
        pytest.param(r"echo -e 'a\nb' | sh /dev/stdin", ["echo", "sh", "a", "b"], id="echo with escapes"),
        pytest.param("diff =(a) b", ["a", "diff"], id="zsh's substitution"),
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
        pytest.param("python -Bc a.b; python -Wonce c.py", ["python", "c.py"], id="Python's capital flags"),
        pytest.param("python -Rc a.b; python -tc a.b", ["python", "python"], id="Python's rare flags"),
        pytest.param("bash -Enc a", ["bash"], id="a capital in a bundle with -n"),
        pytest.param("bash -Eeuo pipefail -c a", ["bash", "a"], id="a capital in a bundle with -o"),
        pytest.param("bash -Ec a", ["bash", "a"], id="a capital in a bundle with -c"),
        pytest.param("bash -Es x <<< a", ["bash", "a"], id="a capital in a bundle with -s"),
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
        pytest.param("f() { cd a; }; f; f; it", "a/a", id="second call"),
        pytest.param('f() { cd "$1"; }; f a; it', "a", id="argument of a function"),
        pytest.param('cd "$(git rev-parse --show-toplevel)"; it', "?", id="root, with no start"),
        pytest.param("cd -; it", "?", id="back to an earlier line's"),
        pytest.param("popd; it", "?", id="stack of an earlier line"),
        pytest.param(r"find . -execdir it \;", "?", id="execdir"),
    ],
)
def test_the_folder_that_a_command_runs_in(line, folder):
    [command] = [command for command in shell.commands(line) if command.program == "it"]
    assert command.working_directory() == folder


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        pytest.param("make -sC a", "a", id="bundle"),
        pytest.param("make -Ca -sCb", "a/b", id="attached"),
        pytest.param("make -fCustom", ".", id="value of another flag"),
        pytest.param("sudo -iD a env -iCb ls -Cc", "a/b", id="runners"),
    ],
)
def test_a_flag_that_names_the_folder_is_read_in_any_form(line, folder):
    assert shell.commands(line)[0].working_directory() == folder


@pytest.mark.parametrize(
    ("line", "loops"),
    [
        pytest.param("a; while b; do for c in d; do e; done; done; f", [None, 1, 1, None], id="nested"),
        pytest.param("for a in b; do c; done; until d; do e; done", [0, 1, 1], id="in turn"),
    ],
)
def test_the_commands_of_a_loop_share_a_number(line, loops):
    assert [command.loop for command in shell.commands(line)] == loops


@pytest.mark.parametrize(
    ("line", "environment"),
    [
        pytest.param("export A=1 B=2; A=3 it", ["A=3", "B=2"], id="last value"),
        pytest.param("(export A=1); B=2; it", [], id="not passed on"),
        pytest.param("declare -x A=1 B=2; unset A; it", ["B=2"], id="unset"),
        pytest.param('f() { "$@"; }; A=1 f it', ["A=1"], id="through a function"),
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
        pytest.param('f() { c=$1; "$c"; }; f a; it', "it is not known what a function runs", id="wrapper"),
        pytest.param("npx --new it a", "it is not known whether `--new` of `npx` takes a value", id="flag"),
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


@pytest.mark.parametrize(
    "line", ["uv run --frozen a b", "npx --new a -b", "npx --new=a b c", "npx --new -- a b"]
)
def test_a_flag_that_leaves_no_doubt_about_the_command_is_no_problem(line):
    assert shell.read(line).problems == []


@pytest.mark.parametrize("body", ["NEXT; NEXT", 'NEXT "$@" "$@"', 'NEXT "$1$1"'])
def test_functions_that_multiply_the_work_are_a_problem(body):
    functions = [f"f{level}() {{ {body.replace('NEXT', f'f{level + 1}')}; }}" for level in range(40)]
    line = "; ".join([*functions, "f0 a"])
    assert shell.read(line).problems == ["the command was not checked: its functions are called too often."]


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
