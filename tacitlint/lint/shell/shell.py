"""Find the commands that a line of shell will run, and the folder that each runs in.

A "line" is the whole text given to the shell, and may hold newlines. A command has one "layer" for each program
that it passes through: `sudo git push` has the layers `sudo git push` and `git push`. A "runner" is a program that
runs another, as `sudo` does there. A "gap" is a part of the line whose commands cannot be worked out.

In a word or a folder, `UNKNOWN` stands for a value that is known only when the shell runs, such as `$HOME`.
"""

import os
import posixpath
import re
from collections import ChainMap
from typing import NamedTuple

from tacitlint.core import roots
from tacitlint.lint.shell import bash, expansions, printed, runners, shell_state
from tacitlint.lint.shell import shell_tree as tree
from tacitlint.lint.shell.scanner import LimitExceeded, ParseError
from tacitlint.lint.shell.shell_state import State
from tacitlint.lint.shell.shell_tree import UNKNOWN as UNKNOWN

# Each inner command copies what is around it, so without limits the cost would be quadratic.
_MAX_LAYERS = 20
_MAX_SCRIPT_DEPTH = 10
_MAX_ASSIGNMENTS = 200
# A function is read at each call, so functions that call each other could take exponential time.
_MAX_SIZE_IN_FUNCTIONS = 200_000  # in nodes, and in characters of their words
_TOO_DEEP = "it is nested too deeply"

# The start of `A=1`, `A+=1` or `A[i]=1`. The parser puts `UNKNOWN` in place of an index.
_ASSIGNMENT = re.compile(rf"[A-Za-z_]\w*(?:\[{UNKNOWN}\])?\+?=")
_PROGRAM_SUFFIX = re.compile(r"(?<=\w)(?:@[\w.^~-]+|\.exe|\.cmd|\.bat)$")  # as in `npx vitest@latest`
# These rarely fail. If they could, the folder after `mkdir a && cd a; make` would be either `a` or `.`: unknown.
_ASSUMED_TO_SUCCEED = ("cd", "pushd", "popd", "mkdir", "export")


class Layer(NamedTuple):
    """A program and its arguments, which may be another command for it to run."""

    program: str  # without its folder
    arguments: list[str]


class Command(NamedTuple):
    layers: list[Layer]  # from the outside in: `sudo npx vitest`, `npx vitest`, `vitest`
    assignments: list[str]  # the `NAME=value` words in front of any layer
    directory: str  # after any `cd`, relative to where the line starts; it holds `UNKNOWN` if it is not known
    outputs: list[str]  # the files that it is redirected into
    is_piped: bool  # whether it reads what the command before it wrote
    # Its offsets in the line.
    start: int
    end: int
    exported: tuple[str, ...] = ()  # the `NAME=value` words of the `export`s before it
    parent_index: int | None = None  # in `Line.commands`, of the `sh -c` or `eval` whose script holds it
    loop: int | None = None  # a number that it shares with the other commands of its outermost loop
    input_text: str = ""  # its standard input, or "" if the line does not show it

    @property
    def program(self) -> str:
        """The innermost program: `vitest` for `sudo npx vitest`."""
        return self.layers[-1].program

    @property
    def arguments(self) -> list[str]:
        """The arguments of `program`."""
        return self.layers[-1].arguments

    @property
    def runner_layers(self) -> list[Layer]:
        """The layers around the command itself, such as that of `sudo` in `sudo rm a`."""
        return self.layers[:-1]

    @property
    def environment(self) -> list[str]:
        """The `NAME=value` words that apply to the command: those in front of it, and earlier `export`s."""
        return shell_state.with_variables(self.exported, self.assignments)

    def working_directory(self) -> str:
        """Return the folder that the program works in: `a/b` for the `git` in `cd a && git -C b status`.

        `UNKNOWN` becomes `?`, since a path must not contain a NUL.
        """
        return _working_directory(self).replace(UNKNOWN, "?")

    def knows_directory(self) -> bool:
        """True if the folder that the program works in is known. After `cd $DIR`, for example, it is not."""
        return UNKNOWN not in _working_directory(self)


class Line(NamedTuple):
    """What could be read in a line."""

    commands: list[Command]  # in the order that they run, including those inside `$(...)` and `sh -c`
    comments: list[range]  # their offsets
    problems: list[str]  # what could not be read, as sentences for the user
    exceeds_limit: bool = False  # whether it was too long or too deep to read


def read(text: str, is_powershell: bool = False, cwd: str | None = None) -> Line:
    """Read a line of bash or PowerShell. If it cannot be parsed, the result has no commands, and `problems` says why.

    `cwd` is the folder that the line starts in. It is only needed to expand `$(git rev-parse --show-toplevel)`.
    """
    collector = _CommandCollector(cwd)
    try:
        script = _parse(text, is_powershell)
        collector.visit(script.body, State())
    except ParseError as error:
        return _unread_line(str(error), exceeds_limit=False)
    except LimitExceeded as error:
        return _unread_line(str(error), exceeds_limit=True)
    except RecursionError:  # the parser limits each script's depth, but nested `sh -c` scripts add up
        return _unread_line(_TOO_DEEP, exceeds_limit=True)
    problems = [f"a part of the command was not checked: {reason}." for reason in collector.gaps()]
    return Line(collector.commands, script.comments, problems)


def commands(text: str) -> list[Command]:
    """Return the commands of a line of bash, or none if it cannot be parsed."""
    return read(text).commands


def runners_of(command: Command, commands: list[Command]) -> set[str]:
    """Return the programs that start a command: `uv` and `sh` for the `make` of `uv run sh -c make`.

    `commands` is the `Line.commands` that `command` came from.
    """
    programs = {layer.program for layer in command.runner_layers}
    while command.parent_index is not None:
        command = commands[command.parent_index]
        programs.update(layer.program for layer in command.layers)
    return programs


def program_name(path: str) -> str:
    """Return a program's name without its folder, its version or Windows' suffix: `git` for `bin/git.exe`."""
    return _PROGRAM_SUFFIX.sub("", posixpath.basename(path))


def _unread_line(reason: str, exceeds_limit: bool) -> Line:
    problem = f"the command was not checked: {reason}."
    return Line(commands=[], comments=[], problems=[problem], exceeds_limit=exceeds_limit)


def _parse(text: str, is_powershell: bool) -> tree.Script:
    if not is_powershell:
        return bash.parse(text)
    from tacitlint.lint.shell import powershell  # noqa: PLC0415 (most hooks never need it)

    return powershell.parse(text)


class _Outcome(NamedTuple):
    """The shell's state after some commands, if they succeed and if they fail.

    None means that the case cannot happen: after `exit`, both are None. Commands that cannot be reached are
    still collected, in the last known state. That is what each `or state` below is for.
    """

    on_success: State | None
    on_failure: State | None

    def either(self) -> State | None:
        """Return what is known of the state, whether the commands succeeded or failed."""
        return shell_state.merge(self.on_success, self.on_failure)


class _CommandCollector:
    """Walks a syntax tree in the order that it runs, keeping track of pipes and of the shell's state."""

    def __init__(self, cwd: str | None) -> None:
        self.commands: list[Command] = []
        self._cwd = cwd
        self._gaps: set[str] = set()  # the reasons why parts of the line could not be read
        # The text that is piped into the next command: "" if the text is not known, and None if there is no pipe.
        self._piped_text: str | None = None
        self._printed_text = ""  # what the last command prints, or "" if that is not known
        # The indexes in `commands` of those whose scripts are being read, the innermost last.
        self._parent_indexes: list[int] = []
        self._functions: ChainMap[str, tree.Node] = ChainMap()  # a map for each open subshell
        self._uncalled_functions: set[str] = set()
        self._running_functions: set[str] = set()
        self._size_in_functions = 0
        self._loop: int | None = None  # the `Command.loop` of the commands being collected

    def gaps(self) -> list[str]:
        """Return why some parts of the line have no commands in `commands`."""
        if self._uncalled_functions:  # another program may call one, as `retry build` does
            return sorted({*self._gaps, "it is not known whether a function is called"})
        return sorted(self._gaps)

    def visit(self, node: tree.Node, state: State) -> _Outcome:
        """Collect the commands under a node, which starts to run in `state`."""
        self._count_size_in_functions(1)
        match node:
            case tree.Simple():
                return self._visit_simple(node, state)
            case tree.Steps():
                return self._visit_steps(node.steps, state)
            case tree.Chain():
                return self._visit_chain(node, state)
            case tree.Pipeline():
                return self._visit_pipeline(node, state)
            case tree.Branches():
                return _one_of([self.visit(branch, state) for branch in node.branches])
            case tree.If():
                return self._visit_if(node, state)
            case tree.Loop():
                return self._visit_loop(node, state)
            case tree.Subshell():
                self._visit_subshell(node.body, state)
            case tree.Function() | tree.Unreadable():
                self._record_function_or_gap(node)
        return _Outcome(state, state)

    def _record_function_or_gap(self, node: tree.Function | tree.Unreadable) -> None:
        """Save a function's body, to be visited when it is called, or the reason why a node cannot be read."""
        if isinstance(node, tree.Function):
            self._functions[node.name] = node.body
            self._uncalled_functions.add(node.name)
        else:
            self._gaps.add(node.reason)

    def _visit_loop(self, loop: tree.Loop, state: State) -> _Outcome:
        """Collect a loop's commands, and mark each with the number of the outermost loop around it."""
        outer_loop = self._loop
        if outer_loop is None:
            self._loop = len(self.commands)  # the index of its first command, which no other loop has
        outcome = self.visit(loop.body, state)
        self._loop = outer_loop
        return outcome

    def _visit_subshell(self, body: tree.Node, state: State) -> None:
        """Collect the commands of a shell of their own, whose state and functions end with it."""
        self._functions = self._functions.new_child()
        self.visit(body, state)
        self._functions = self._functions.parents

    def _visit_steps(self, steps: list[tree.Node], state: State) -> _Outcome:
        outcome = _Outcome(state, state)
        for step in steps:
            state = outcome.either() or state  # what follows an `exit` is still collected
            outcome = self.visit(step, state)
        return outcome

    def _visit_chain(self, chain: tree.Chain, state: State) -> _Outcome:
        """Collect the commands of a chain such as `a && b || c`."""
        on_success, on_failure = self.visit(chain.first, state)
        for link in chain.links:
            if link.operator == "&&":
                state = on_success or state
                outcome = self.visit(link.command, state)
                on_success = outcome.on_success
                on_failure = shell_state.merge(on_failure, outcome.on_failure)  # either side may have failed
            else:
                state = on_failure or state  # in `cd a || b`, `b` runs where the `cd` started
                outcome = self.visit(link.command, state)
                on_success = shell_state.merge(on_success, outcome.on_success)  # either may have succeeded
                on_failure = outcome.on_failure
        return _Outcome(on_success, on_failure)

    def _visit_if(self, node: tree.If, state: State) -> _Outcome:
        outcomes = []
        for condition, body in node.clauses:
            on_success, on_failure = self.visit(condition, state)
            outcomes.append(self.visit(body, on_success or state))
            state = on_failure or state
        return _one_of([*outcomes, self.visit(node.otherwise, state)])

    def _visit_pipeline(self, pipeline: tree.Pipeline, state: State) -> _Outcome:
        """Collect the commands of each stage, and pipe what one stage prints into the next."""
        for index, stage in enumerate(pipeline.stages):
            if index > 0:
                self._piped_text = self._printed_text
            self._printed_text = ""
            # Only in PowerShell can a stage change the state: bash's parser makes each a subshell.
            state = self.visit(stage, state).either() or state
        self._piped_text = None  # in case the last stage has no command
        return _Outcome(state, state)

    def _visit_simple(self, node: tree.Simple, state: State) -> _Outcome:
        """Collect the commands in a simple command's `$(...)` substitutions, and then the command itself.

        If it calls a function that the line defines, the function's commands are collected in its place.
        """
        piped_text = self._piped_text
        for substitution in node.substitutions:
            state = self.visit(substitution, state).either() or state
            self._piped_text = piped_text  # restore it: a substitution reads from the command's own pipe
        node = self._expanded(node, state)
        words = node.words
        if words[:1] == ["["]:  # a test, like `[[`, is not counted as a program
            words = []
        layers, assignments = _split_into_layers(words)
        if not layers and not node.outputs:  # it runs no program and writes no file, as with `A=1`
            return _Outcome(state, state)
        command = Command(
            layers=layers or [Layer(":", [])],  # `> file` does what `: > file` does
            assignments=assignments,
            directory=state.directory,
            outputs=node.outputs,
            is_piped=piped_text is not None,
            start=node.start,
            end=node.end,
            exported=state.exported,
            parent_index=self._parent_indexes[-1] if self._parent_indexes else None,
            loop=self._loop,
        )
        if call := self._function_call(layers):
            return self._visit_function(call, command, state)
        if layers:  # the program uses up the pipe, so in `a | { b; c; }` only `b` reads from it
            self._piped_text = None
        # A here-document or here-string takes the pipe's place, and the last of them wins.
        input_text = node.inputs[-1] if node.inputs else piped_text
        return self._visit_command(command, input_text or "", state)

    def _expanded(self, node: tree.Simple, state: State) -> tree.Simple:
        """Return the node with a function's arguments (`$1`, `"$@"`) and the repository's root filled in.

        Inside a function, the size of its words and inputs counts towards `_MAX_SIZE_IN_FUNCTIONS`.
        """
        values = expansions.Values(state.parameters, find_root=lambda: self._repository_root(state.directory))
        expanded = node._replace(
            words=[value for word in node.words for value in values.words(word)],
            outputs=[values.text(output) for output in node.outputs],
            inputs=[values.text(text) for text in node.inputs],
        )
        self._count_size_in_functions(sum(len(text) + 1 for text in expanded.words + expanded.inputs))
        return expanded

    def _repository_root(self, directory: str) -> str:
        """Return the root of the repository that holds a folder, or `UNKNOWN`."""
        if self._cwd is None or UNKNOWN in directory:
            return UNKNOWN
        root = roots.find_root(os.path.join(self._cwd, directory))
        # Outside git, `find_root` falls back on another folder.
        return root if os.path.exists(os.path.join(root, ".git")) else UNKNOWN

    def _visit_command(self, command: Command, input_text: str, state: State) -> _Outcome:
        """Collect a command, and any that it runs through `find -exec` or a script. Return its outcome.

        `input_text` is the command's standard input, or "" if that is not known.
        """
        self.commands.append(command._replace(input_text=input_text))
        program, arguments = command.program, command.arguments
        self._printed_text = "" if command.outputs else printed.text_of(program, arguments, input_text)
        for layer in command.layers:
            if reason := runners.why_unreadable(*layer):
                self._gaps.add(reason)
        # In `run() { cmd=$1; $cmd; }`, the program is an argument that was passed on through a variable.
        if program == UNKNOWN and self._running_functions:
            self._gaps.add("it is not known what a function runs")
        elif program == "find":
            self._visit_find_actions(command, state)
        elif script := runners.inner_script(program, arguments, input_text):
            return self._visit_script(script, command, state)
        elif _is_run_by_this_shell(command):  # the usual case
            return _outcome_in_this_shell(command, state)
        return _Outcome(state, state)

    def _function_call(self, layers: list[Layer]) -> Layer | None:
        """Return the layer that calls a function defined in the line, or None. A recursive call gives None too."""
        # `time build` calls the function `build`, but `sudo build` and `command build` look for a program.
        call = next((layer for layer in layers if layer.program != "time"), None)
        if call and call.program in self._functions and call.program not in self._running_functions:
            return call
        return None

    def _visit_function(self, call: Layer, command: Command, state: State) -> _Outcome:
        """Collect the commands in a function's body, in place of `command`, which calls the function.

        `call` holds the function's name and arguments. For `A=1 build`, each command in `build` gets the `A=1`.
        """
        if command.outputs:  # `build > log` still writes the file, as `: > log` does
            self.commands.append(command._replace(layers=[Layer(":", [])]))
        first_inner_index = len(self.commands)
        self._uncalled_functions.discard(call.program)
        self._running_functions.add(call.program)
        outcome = self.visit(self._functions[call.program], state._replace(parameters=tuple(call.arguments)))
        self._running_functions.remove(call.program)
        self.commands[first_inner_index:] = [
            inner._replace(assignments=command.assignments + inner.assignments)
            for inner in self.commands[first_inner_index:]
        ]
        # A `cd` or `export` outlasts the function, but the caller gets its own `$1`, `$2` and so on back.
        state_after = (outcome.either() or state)._replace(parameters=state.parameters)
        return _Outcome(state_after, state_after)

    def _count_size_in_functions(self, size: int) -> None:
        """Add to the size of what has been read inside functions, and give up if that is too much."""
        if self._running_functions:
            self._size_in_functions += size
        if self._size_in_functions > _MAX_SIZE_IN_FUNCTIONS:
            raise LimitExceeded("its functions are called too often")

    def _visit_find_actions(self, find: Command, state: State) -> None:
        """Collect the command of each `-exec` of `find`."""
        folder_of_match = state.with_unknown_directory().directory  # where `-execdir` runs its command
        for action in runners.find_actions(find.arguments):
            layers, assignments = _split_into_layers(action.words)
            if not layers:
                continue
            command = find._replace(
                layers=[*find.runner_layers, Layer("find", action.find_arguments), *layers],
                assignments=find.assignments + assignments,
                directory=folder_of_match if action.runs_in_folder_of_match else find.directory,
            )
            self._visit_command(command, input_text="", state=state)

    def _visit_script(self, script: str, outer: Command, state: State) -> _Outcome:
        """Collect the commands of the script given to `eval` or `sh -c`.

        They take the offsets of `outer`, the command that runs the script, and inherit its assignments. A
        script that does not parse is noted as a gap.
        """
        if len(self._parent_indexes) == _MAX_SCRIPT_DEPTH:
            raise LimitExceeded(_TOO_DEEP)
        try:
            body = _parse(script, is_powershell=outer.program in runners.POWERSHELLS).body
        except ParseError as error:
            self._gaps.add(f"in the script of `{outer.program}`, {error}")
            return _Outcome(state, state)

        first_inner_index = len(self.commands)
        self._parent_indexes.append(first_inner_index - 1)  # `outer` is the command collected last
        inner_state = state._replace(directory=_working_directory(outer))
        if outer.program in runners.EVALS:  # the script runs in this shell, so its `cd` outlasts it
            outcome = self.visit(body, inner_state)
        else:  # a new shell, which does not inherit `$1`, `$2` and so on
            self._visit_subshell(body, inner_state._replace(parameters=None))
            outcome = _Outcome(state, state)
        self._parent_indexes.pop()
        self.commands[first_inner_index:] = [
            inner._replace(
                assignments=outer.assignments + inner.assignments, start=outer.start, end=outer.end
            )
            for inner in self.commands[first_inner_index:]
        ]
        return outcome


def _one_of(outcomes: list[_Outcome]) -> _Outcome:
    """Return what is known after one of several branches has run."""
    state = shell_state.merge(*(outcome.either() for outcome in outcomes))
    return _Outcome(state, state)


def _is_run_by_this_shell(command: Command) -> bool:
    """True if a command has no runner, or only such as `time`. Behind `sudo`, a `cd` cannot affect this shell."""
    return all(runners.stays_in_shell(layer.program) for layer in command.runner_layers)


def _outcome_in_this_shell(command: Command, state: State) -> _Outcome:
    """Return a command's outcome. Only builtins such as `cd` or `exit` change the shell's state."""
    if command.program == "exit":
        return _Outcome(on_success=None, on_failure=None)
    state = state.after(command.program, command.arguments)
    return _Outcome(on_success=state, on_failure=None if command.program in _ASSUMED_TO_SUCCEED else state)


def _split_into_layers(words: list[str]) -> tuple[list[Layer], list[str]]:
    """Return a command's layers and its assignments.

    `A=1 sudo git push` has the layers `sudo git push` and `git push`, and the assignment `A=1`.
    """
    layers: list[Layer] = []
    assignments: list[str] = []
    while words:
        is_after_env = bool(layers) and layers[-1].program in runners.ENVS
        leading_assignments = _leading_assignments(words, is_after_env)
        assignments += leading_assignments
        words = words[len(leading_assignments) :]
        if not words:
            break
        if len(layers) == _MAX_LAYERS:
            raise LimitExceeded(_TOO_DEEP)
        if len(assignments) > _MAX_ASSIGNMENTS:
            raise LimitExceeded("it sets too many variables")
        layer = Layer(program_name(words[0]), words[1:])
        layers.append(layer)
        words = runners.inner_command(*layer)  # [] unless the program runs another command
    return layers, assignments


def _leading_assignments(words: list[str], is_after_env: bool) -> list[str]:
    """Return the words that set variables in front of a program: `A=1 B=2` for `A=1 B=2 make C=3`."""
    for index, word in enumerate(words):
        is_assignment = _ASSIGNMENT.match(word) or (is_after_env and _is_variable_for_env(word))
        if not is_assignment:
            return words[:index]
    return words


def _is_variable_for_env(word: str) -> bool:
    """True for `a-b=1`, since `env` takes any name, and for an expansion, as in `env $(cat .env) make`."""
    return "=" in word or word == UNKNOWN


def _working_directory(command: Command) -> str:
    """Return the command's directory after the flags that change it, such as `-C`. It may hold `UNKNOWN`."""
    directory = command.directory
    for layer in command.layers:
        for target in runners.directory_flag_values(layer.program, layer.arguments):
            directory = shell_state.enter(directory, target)
    return directory
