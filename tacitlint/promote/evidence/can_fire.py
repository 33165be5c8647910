"""Evidence 3: the check can fire on real work. One that never can is a silent all-clear."""

import re

from tacitlint.lint import examples
from tacitlint.lint.check import COMMAND, Check, Example
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages, shell, trees
from tacitlint.promote import scope
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository


def test(proposal: Proposal, repository: Repository) -> None:
    check = proposal.check
    if check.judges == COMMAND:
        if any(isinstance(bad, str) and _is_command(bad) for bad in check.bad):
            proposal.passed.append("Its bad example is a real command.")
        else:
            proposal.reject("cannot fire: no bad example of it is a real command")
    elif check.reads_text and not any(_is_code(check, bad) for bad in check.bad):
        proposal.reject("cannot fire: no bad example of it parses as code of its language")
    elif not _scope_can_hold_a_file(check, repository):
        proposal.reject("cannot fire: no file can be both in its `paths` and in its language")
    elif folder := _unknown_folder(proposal, repository):
        proposal.reject(f"cannot fire: {folder} is not in the repository, and the lesson does not name it")
    else:
        proposal.passed.append("Its bad example is well formed, and its scope can hold it.")


def _is_command(line: str) -> bool:
    programs = [command.layers[0][0] for command in shell.commands(line)]
    is_whole = not trees.faults(trees.parse(line, "bash"))
    return is_whole and bool(programs) and all(re.fullmatch(r"[\w.+-]+", program) for program in programs)


def _is_code(check: Check, bad: Example) -> bool:
    """True if the example parses, or is in a language that there is no grammar for."""
    for path, text in examples.flagged_files(check, bad):
        grammar = Source(path, text).grammar
        if grammar not in languages.BUILT_IN or trees.is_code(text, grammar or ""):
            return True
    return False


def _scope_can_hold_a_file(check: Check, repository: Repository) -> bool:
    names = [f"example{suffix}" for suffix in check.grammars] or ["example.txt"]
    samples = [
        scope.example_path(glob, name) for glob in scope.included(check.paths) or ["**"] for name in names
    ]
    samples += [path for bad in check.bad if isinstance(bad, dict) for path in bad]
    return any(map(repository.check_set([check]).covering, (*samples, *repository.paths)))


def _unknown_folder(proposal: Proposal, repository: Repository) -> str | None:
    """Return a folder of the check's scope, if the drafter made all of them up."""
    check, lesson = proposal.check, proposal.lesson
    folders = [scope.fixed_folder(glob) for glob in scope.included(check.paths)]
    if check.kind == "path" or not folders:  # a rule may well forbid a folder that is not there
        return None
    said = " ".join([lesson.text, *lesson.titles, *lesson.paths])
    for folder in folders:
        is_named = folder.removeprefix(lesson.folder).rstrip("/") in said
        if is_named or any(path.startswith(folder) for path in repository.paths):
            return None
    return folders[0]
