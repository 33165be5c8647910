"""The syntax tree that `bash` and `powershell` both produce. It keeps only which commands run, and where."""

from typing import NamedTuple

UNKNOWN = "\0"  # replaces any part of a word whose value is known only when the shell runs, such as `$HOME`


class Simple(NamedTuple):
    """One command with its redirects. It has no words if it is a test such as `[[ -f a ]]`, or only a redirect."""

    words: list[str]  # without their quotes; any `NAME=value` in front is included
    substitutions: list["Node"]  # such as `$(...)`, which run first to make its words and its input
    outputs: list[str]  # the files that it is redirected into
    inputs: list[str]  # the texts of its here-documents and here-strings
    start: int
    end: int


class Steps(NamedTuple):
    """Commands that run one after the other."""

    steps: list["Node"]


class Link(NamedTuple):
    operator: str  # "&&" or "||"
    command: "Node"


class Chain(NamedTuple):
    """Commands that are joined by `&&` and `||`."""

    first: "Node"
    links: list[Link]


class Pipeline(NamedTuple):
    stages: list["Node"]


class Branches(NamedTuple):
    """Alternatives, of which one runs."""

    branches: list["Node"]


class Clause(NamedTuple):
    condition: "Node"
    body: "Node"


class If(NamedTuple):
    clauses: list[Clause]  # the `if` and each `elif`
    otherwise: "Node"


class Loop(NamedTuple):
    """Commands that may run several times."""

    body: "Node"


class Subshell(NamedTuple):
    """Commands whose `cd` and `export` do not outlast them."""

    body: "Node"


class Function(NamedTuple):
    name: str
    body: "Node"


class Unreadable(NamedTuple):
    """A part whose commands cannot be worked out. The commands around it are still read."""

    reason: str


Node = Simple | Steps | Chain | Pipeline | Branches | If | Loop | Subshell | Function | Unreadable


class Script(NamedTuple):
    body: Node
    comments: list[range]  # their offsets


def optional(node: Node) -> Branches:
    """Return a node that may or may not run, such as the body of a loop."""
    return Branches([node, Steps([])])
