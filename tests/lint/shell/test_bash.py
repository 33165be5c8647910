"""The parser is held to an independent one, shfmt, on generated scripts."""

import json
import random
import re
import subprocess

import pytest

from tacitlint.lint.shell import bash
from tacitlint.lint.shell import shell_tree as tree
from tacitlint.lint.shell.scanner import ParseError

PROGRAMS = ["npm", "git", "ls", "./run.sh", "'git'", '"ls"', "n\\pm", "iffy", "done2", "$TOOL", "\\if"]
PLAIN_WORDS = [
    *("install", "-f", "--a=b", "a#b", "if", "done", "esac", "{}", "}", "!", "*.py", "2", "é", "a\\ b", "\\;", "\\#"),
    *("'a; b'", "'\"'", "'#'", "'$(a)'", "'a\nb'", "'<<E'", "''", '"a | b"', '"it\'s"', '"\\"\\$a\\`"', '")"', '"a\n#"'),
    *("$a", "$#", "${a}", "${#a}", "${a##*/}", "${a:-b c;}", '"${a[@]}"', '"${a:-"}"}"', "$((1 << 2))", "$'a\\'b'"),
]  # fmt: skip
REDIRECTS = ["> out", ">>log", "2>&1", "2>/dev/null", "&>all", "< in", "<<< 'a b'", ">&2", ">| out"]
COMMENTS = [" # it's", ' # "', " # a; b", " # $(a", " # <<E", " #"]
DELIMITERS = ["EOF", "E", "END_1"]
BODY_LINES = ["npm install", "it's", '"', "# a", ")", "", "fi", "a && b", "cat <<X", "{0}X", " {0}", "{0} ", "a {0}", "\\$(a)"]  # fmt: skip


class ScriptWriter:
    """Writes a random script. The bodies of here-documents wait for the next newline."""

    def __init__(self, generator, depth):
        self.random, self.depth, self.bodies = generator, depth, []

    def script(self):
        return self.commands() + self.newline()

    def newline(self):
        comment = self.random.choice(COMMENTS) if self.random.random() < 0.2 else ""
        bodies, self.bodies = self.bodies, []
        return f"{comment}\n{''.join(bodies)}"

    def separator(self):
        return self.random.choice([self.newline, self.newline, lambda: "; ", lambda: " & "])()

    def joined(self, write_part, write_joint, counts):
        text = write_part()
        for _ in range(self.random.choice(counts) - 1):
            text += write_joint() + write_part()
        return text

    def operator(self, *choices):
        return self.random.choice(choices) + (self.newline() if self.random.random() < 0.2 else " ")

    def commands(self):
        return self.joined(self.chain, self.separator, [1, 1, 2, 3])

    def chain(self):
        return self.joined(self.pipeline, lambda: self.operator(" &&", " ||"), [1, 1, 1, 2])

    def pipeline(self):
        negation = "! " if self.random.random() < 0.05 else ""
        return negation + self.joined(self.command, lambda: self.operator(" |", "|", " |&"), [1, 1, 1, 2, 4])

    def command(self):
        # Unlike bash, shfmt does not start a waiting body at a newline inside a compound command.
        if not self.depth or self.bodies or self.random.random() < 0.85:
            return self.simple()
        template = self.random.choice(
            [
                *("( BODY )", "{ BODY }", "{ BODY } 2>log", "{ f() { BODY }; }", "while BODY do BODY done < in"),
                *("if BODY then BODY fi", "if BODY then BODY elif BODY then BODY else BODY fi"),
                *("for a in WORD b; do BODY done", "for ((i = 0; i < 2; i++)); do BODY done"),
                *("case WORD in a|b) LINES ;; (*) BODY esac", "[[ -n $a && ( b < c || $a =~ ^(x|y)$ ) ]]", "((a << 1))"),
            ]
        )  # fmt: skip
        self.depth -= 1
        text = re.sub("BODY|LINES|WORD", self.fill, template)
        self.depth += 1
        return text

    def fill(self, hole):
        if hole[0] == "WORD":
            return self.word()
        if hole[0] == "LINES":  # shfmt also loses a waiting body at `;;`
            return self.script()
        return self.commands() + self.separator()

    def simple(self):
        parts = self.random.choice([[], [], [], ["A=1"], [f"B={self.word()}"]])
        parts.append(self.random.choice(PROGRAMS))
        for _ in range(self.random.randrange(4)):
            write = self.random.choice([self.word] * 5 + [self.redirect, self.here_document])
            parts.append(write())
        return self.random.choice([" ", " ", " ", "\t", " \\\n  "]).join(parts)

    def redirect(self):
        return self.random.choice(REDIRECTS)

    def word(self):
        if self.depth and self.random.random() < 0.1:
            return self.random.choice(["$( {})", '"a $( {})"', "<( {})", "${{a:-$( {})}}"]).format(
                self.inner()
            )
        if self.random.random() < 0.03:
            return self.random.choice(["`ls -l | wc`", '"`git a; ls`"', "`a \\`b\\``"])
        return self.random.choice(PLAIN_WORDS)

    def inner(self):
        return ScriptWriter(self.random, self.depth - 1).script()

    def here_document(self):
        delimiter = self.random.choice(DELIMITERS)
        lines = [
            line.format(delimiter) for line in self.random.choices(BODY_LINES, k=self.random.randrange(4))
        ]
        lines += self.random.choice([[], [], ["$(git log | head) `ls`"]])
        operator, indent = self.random.choice([("<<", ""), ("<< ", ""), ("<<-", "\t")])
        self.bodies.append("".join(f"{indent}{line}\n" for line in [*lines, delimiter]))
        return operator + self.random.choice(["{}", "'{}'", '"{}"', "\\{}"]).format(delimiter)


def our_commands(node):
    """Yield the words and the output files of each command that has words."""
    if isinstance(node, tree.Simple) and node.words:
        yield node.words, node.outputs
    assert not isinstance(node, tree.Unreadable)
    if isinstance(node, tuple | list):
        for child in node:
            yield from our_commands(child)


def shfmt_commands(node, output_operators):
    """Like `our_commands`, for the tree that `shfmt --to-json` prints."""
    if isinstance(node, dict):
        if node.get("Cmd", {}).get("Type") == "CallExpr":
            assignments, arguments = node["Cmd"].get("Assigns", []), node["Cmd"].get("Args", [])
            words = [f"{item['Name']['Value']}={shfmt_text(item.get('Value', {}))}" for item in assignments]
            outputs = [item["Word"] for item in node.get("Redirs", []) if item["Op"] in output_operators]
            yield words + [shfmt_text(word) for word in arguments], [shfmt_text(word) for word in outputs]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from shfmt_commands(child, output_operators)


def shfmt_text(word, escape=r"\\(.)"):
    text = ""
    for part in word.get("Parts", []):
        if part["Type"] == "Lit":
            text += re.sub(escape, r"\1", part["Value"])
        elif part["Type"] == "SglQuoted":
            text += part["Value"].replace("\\'", "'") if part.get("Dollar") else part.get("Value", "")
        elif part["Type"] == "DblQuoted":
            text += shfmt_text(part, escape=r'\\(["$`\\])')
        else:
            text += tree.UNKNOWN
    return text


def shfmt_tree(shfmt, script):
    return json.loads(subprocess.check_output([shfmt, "--to-json"], input=script.encode()))


@pytest.fixture(scope="module")
def output_operators(shfmt):
    """What this version of shfmt calls the redirects that write a file."""
    [statement] = shfmt_tree(shfmt, "a >b >>b &>b >|b")["Stmts"]
    return [redirect["Op"] for redirect in statement["Redirs"]]


@pytest.mark.parametrize("seed", range(150))
def test_a_generated_script_has_the_commands_that_shfmt_finds(shfmt, output_operators, seed):
    script = ScriptWriter(random.Random(seed), depth=2).script()
    expected = shfmt_commands(shfmt_tree(shfmt, script), output_operators)
    assert sorted(our_commands(bash.parse(script).body)) == sorted(expected), script


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        pytest.param("echo 'a", "a closing `'` is expected before `a`", id="open quote"),
        pytest.param('echo "a', 'a closing `"` is missing', id="open double quote"),
        pytest.param("echo $(a", "a `)` is missing", id="open substitution"),
        pytest.param("echo ${a", "a `}` is missing", id="open parameter"),
        pytest.param("if a; then b", "a `fi` is missing", id="open if"),
        pytest.param("a &&", "a command is missing", id="chain with no end"),
        pytest.param("a; ; b", "a command is expected before `;`", id="empty command"),
        pytest.param("a; done", "a new command is expected before `done`", id="stray keyword"),
        pytest.param("echo a (b)", "a new command is expected before `(`", id="bracket among words"),
        pytest.param("cat <<$E\na\n$E", "a here-document's delimiter has an expansion", id="odd delimiter"),
    ],
)
def test_what_does_not_fit_the_grammar_is_an_error(script, reason):
    with pytest.raises(ParseError) as error:
        bash.parse(script)
    assert str(error.value) == reason
