"""Evidence 3: the check can fire on real work. A check that never fires would give false assurance."""

import re

from tacitlint.lint import examples, kinds, workers
from tacitlint.lint.check import COMMAND, MESSAGE, Check, Example
from tacitlint.lint.shell import shell
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, trees
from tacitlint.promote import scope
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository


def test(proposal: Proposal, repository: Repository) -> None:
    """Reject the proposal if its check could never fire, and otherwise record a pass.

    A check is rejected if none of its bad examples is real code or a real command, if no file can be in its scope,
    or if its folders seem invented. Nothing is recorded for a check on commit messages.
    """
    check = proposal.check
    if check.judges == MESSAGE:  # any text can be a commit's message
        return
    if check.judges == COMMAND:
        commands = [bad for bad in check.bad if isinstance(bad, str)]
        if run_in_worker(lambda: any(map(_is_command, commands)), subject="its bad example"):
            proposal.passed.append("Its bad example is a real command.")
        else:
            proposal.reject("cannot fire: no bad example of it is a real command")
    elif check.reads_text and not any(_example_is_code(check, bad) for bad in check.bad):
        proposal.reject("cannot fire: no bad example of it parses as code of its language")
    elif not _scope_can_hold_a_file(check, repository):
        proposal.reject("cannot fire: no file can be both in its `paths` and in its language")
    elif folder := _unknown_folder(proposal, repository):
        proposal.reject(f"cannot fire: {folder} is not in the repository, and the lesson does not name it")
    else:
        proposal.passed.append("Its bad example is well formed, and its scope can hold it.")


def _is_command(line: str) -> bool:
    """True if a line parses as shell, and each of its programs has a plain name, such as `git` or `g++`."""
    # A command has a layer for each wrapper around its program. Take the outermost: `sudo` in `sudo npx vitest`.
    programs = [command.layers[0].program for command in shell.commands(line)]
    return bool(programs) and all(re.fullmatch(r"[\w.+-]+", program) for program in programs)


@workers.batched
def _example_is_code(check: Check, bad: Example) -> bool:
    """True if the bad example, written as a file, is flagged by the check and also parses.

    An example may stand for several files, such as one for each of the check's languages. One such file is enough.
    """
    sources = [Source(path, text) for path, text in examples.flagged_files(check, bad)]
    return run_in_worker(lambda: any(map(_is_code, sources)), subject="its bad example")


def _is_code(source: Source) -> bool:
    """True if the text parses, or if its language has no built-in grammar."""
    if source.grammar is None or source.grammar not in languages.BUILT_IN:
        return True
    return trees.is_code(source.text, source.grammar)


def _scope_can_hold_a_file(check: Check, repository: Repository) -> bool:
    """True if the check covers any path: one made up from its globs, one in its bad examples, or a real file."""
    file_names = [f"example{suffix}" for suffix in check.suffixes] or ["example.txt"]
    globs = scope.included(check.paths) or ["**"]
    example_paths = [scope.example_path(glob, name) for glob in globs for name in file_names]
    for bad in check.bad:
        if isinstance(bad, dict):  # such an example maps paths to texts
            example_paths += bad.keys()
    # Unlike the check alone, a check set leaves out the files that no check looks at, such as excluded ones.
    check_set = repository.check_set([check])
    return any(check_set.covering(path) for path in example_paths + repository.paths)


def _unknown_folder(proposal: Proposal, repository: Repository) -> str | None:
    """Return the first folder in the check's `paths` if all of its folders seem invented, or else None.

    A folder seems invented if the repository does not have it and the lesson does not name it.
    """
    check, lesson = proposal.check, proposal.lesson
    # `src/api/*.py` gives "src/api/". `*.py` gives "", which is in every text and so never seems invented.
    folders = [scope.fixed_folder(glob) for glob in scope.included(check.paths)]
    if not folders:
        return None
    if kinds.get(check.kind).may_forbid_paths:  # such a check may name a folder that should not exist
        return None
    whole_lesson = " ".join([lesson.text, *lesson.titles, *lesson.paths])
    for folder in folders:
        # A lesson in `web/AGENTS.md` would call "web/src/" just "src".
        name_in_lesson = folder.removeprefix(lesson.folder).rstrip("/")
        is_named = name_in_lesson in whole_lesson
        if is_named or any(path.startswith(folder) for path in repository.paths):
            return None
    return folders[0]
