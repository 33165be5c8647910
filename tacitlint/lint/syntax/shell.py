"""The commands that a line of shell will run, parsed with tree-sitter-bash."""

from __future__ import annotations

import os
import posixpath
import re
from typing import NamedTuple

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.lint.syntax import trees
from tacitlint.lint.syntax.arguments import GIT_OPTIONS

UNKNOWN = "\0"  # stands in a word for what only running the shell could tell

# Programs that run another, each with its options that take a value.
_RUNNERS = {
    "bundle exec": "",
    "bunx": "-p --package",
    "command": "",
    "corepack": "",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "nice": "-n",
    "nohup": "",
    "npm exec": "-p -w --package --workspace",
    "npx": "-p --package",
    "pipenv run": "",
    "pipx run": "--spec",
    "pnpm dlx": "-C -F --dir --filter",
    "pnpm exec": "-C -F --dir --filter",
    "poetry run": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u -g -h -p -C -D --user --group",
    "time": "-f -o",
    "timeout": "-s -k --signal --kill-after",
    "uv run": "-p --python --with --project --directory --group --extra --package --env-file",
    "uvx": "-p --python --from --with",
    "watch": "-n",
    "xargs": "-I -n -P -L -d -a -s -E",
    "yarn dlx": "",
    "yarn exec": "",
}
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_MOVING = ("git", "make", "pnpm")  # their `-C` names a directory
_COMMANDS = ("command", "declaration_command", "unset_command")
_OWN_SHELL = ("subshell", "command_substitution", "process_substitution")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_MAX_DEPTH = 100


class Command(NamedTuple):
    # From the outside in: `sudo npx vitest`, `npx vitest`, `vitest`. Each starts with a bare program name.
    layers: list[list[str]]
    assignments: list[str]
    directory: str  # after any `cd`, from where the line starts
    outputs: list[str]  # files that it is redirected into
    is_piped: bool  # it reads what the command before it wrote
    start: int
    end: int

    def works_in(self) -> str:
        """`directory`, after the program's own `-C`. What only the shell could tell becomes `?`."""
        program, *words = self.layers[-1]
        if program == "git":  # after its verb, `-C` means something else
            words = words[: len(words) - len(_after_options(words, GIT_OPTIONS.split()))]
        moves = [words[at + 1] for at, word in enumerate(words[:-1]) if word == "-C" and program in _MOVING]
        return os.path.join(
            *(os.path.expanduser(own.replace(UNKNOWN, "?")) for own in (self.directory, *moves))
        )


def commands(line: str) -> list[Command]:
    """In the order that they run."""
    reader = _Reader()
    reader.visit(trees.parse(line, "bash"))
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found: list[Command] = []
        self._directory = "."
        self._depth = 0
        self._is_piped = False

    def visit(self, node: SgNode, redirects: tuple[SgNode, ...] = ()) -> None:
        kind, directory = node.kind(), self._directory
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise UserError(f"nests more than {_MAX_DEPTH} levels deep")
        if kind == "redirected_statement":
            redirects += tuple(child for child in node.children() if child.kind() == "file_redirect")
        if kind in _COMMANDS:
            self._add(node, redirects)
        else:
            for child in _flattened(node):
                if child.kind() in ("|", "|&"):
                    self._is_piped = True
                elif child.is_named():
                    self.visit(child, () if child.kind().endswith("_redirect") else redirects)
        if kind in _OWN_SHELL:
            self._directory = directory
        self._depth -= 1

    def _add(self, node: SgNode, redirects: tuple[SgNode, ...]) -> None:
        is_piped, self._is_piped = self._is_piped, False
        parts = [child for child in node.children() if not child.kind().endswith(("_redirect", "comment"))]
        for part in node.named_children():
            self.visit(part)
        redirects += tuple(child for child in node.children() if child.kind() == "file_redirect")
        # The grammar hangs the words after a redirect on the redirect.
        parts += [word for redirect in redirects for word in redirect.field_children("destination")[1:]]
        outputs = [
            _word(r.field("destination") or r) for r in redirects if re.match(r"[\d&]*>[>|]?[^&]", r.text())
        ]
        layers, assignments = _peel([_word(part) for part in parts])
        start, end = trees.span(node)
        if not layers:
            return
        program, *arguments = layers[-1]
        self.found.append(Command(layers, assignments, self._directory, outputs, is_piped, start, end))
        if program in ("cd", "pushd", "popd"):
            target = next((word for word in arguments if not word.startswith("-")), UNKNOWN)
            self._directory = target if target[:1] == "~" else posixpath.join(self._directory, target)
        elif script := _script(program, arguments):
            first, directory = len(self.found), self._directory
            self.visit(trees.parse(script.replace(UNKNOWN, "${x}"), "bash"))
            self._directory = directory
            self.found[first:] = [
                inner._replace(assignments=assignments + inner.assignments, start=start, end=end)
                for inner in self.found[first:]
            ]


def _flattened(node: SgNode) -> list[SgNode]:
    """`a && b && c` nests to the left, which is no reason to recurse."""
    children = node.children()
    while node.kind() == "list" and children and children[0].kind() == "list":
        children[:1] = children[0].children()
    return children


def _word(node: SgNode) -> str:
    kind, text = node.kind(), node.text()
    if kind == "raw_string":
        return text[1:-1]
    if kind == "ansi_c_string":
        return text[2:-1]
    if kind.endswith(("expansion", "substitution")):
        return UNKNOWN
    if kind == "string":
        for part in node.named_children():
            text = text if part.kind() == "string_content" else text.replace(part.text().strip(), UNKNOWN, 1)
        return re.sub(r'\\([\\"$`])', r"\1", text[1:-1])
    if kind in ("concatenation", "command_name", "variable_assignment"):
        return "".join(map(_word, node.children()))
    return re.sub(r"\\(.)", r"\1", text)


def _peel(own: list[str]) -> tuple[list[list[str]], list[str]]:
    layers, assignments = [], []
    while own:
        if _ASSIGNMENT.match(own[0]):
            assignments.append(own.pop(0))
            continue
        program = re.sub(r"(?<=\w)@[\w.^~-]+$", "", posixpath.basename(own[0]))
        layers.append([program, *own[1:]])
        own = _runs(program, own[1:])
    return layers, assignments


def _runs(program: str, arguments: list[str]) -> list[str]:
    """The command that this one runs in turn, if any."""
    if re.fullmatch(r"python[\d.]*|py", program):
        module = next(
            (i for i, word in enumerate(arguments) if word in ("-m", "-c") or word[:1] != "-"), None
        )
        return arguments[module + 1 :] if module is not None and arguments[module] == "-m" else []
    if program == "find":
        return next(
            (arguments[i + 1 :] for i, word in enumerate(arguments) if word in ("-exec", "-execdir")), []
        )
    if program == "command" and arguments[:1] in (["-v"], ["-V"]):
        return []
    for runner, options in _RUNNERS.items():
        name, _, verb = runner.partition(" ")
        rest = _after_options(arguments, options.split()) if name == program else []
        if rest and (not verb or rest[0] == verb):
            rest = _after_options(rest[1:], options.split()) if verb else rest
            return rest[1:] if program == "timeout" else rest
    return []


def _after_options(arguments: list[str], with_value: list[str]) -> list[str]:
    index = 0
    while index < len(arguments) and arguments[index].startswith("-"):
        index += 2 if arguments[index] in with_value else 1
    return arguments[index:]


def _script(program: str, arguments: list[str]) -> str:
    if program == "eval":
        return " ".join(arguments)
    flag = next((i for i, word in enumerate(arguments) if re.fullmatch(r"-[a-z]*c[a-z]*", word)), None)
    return (
        "".join(_after_options(arguments[flag:], [])[:1]) if program in _SHELLS and flag is not None else ""
    )
