"""What a shell command would do to some given files. Only the common programs for handling files are known.

Among a command's operands, `FOUND` is a placeholder for the paths that `find` selects or `xargs` adds.
"""

import fnmatch
import os
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tacitlint.core.git import Git
from tacitlint.core.roots import find_root, relative_to
from tacitlint.gates import command_text
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.tamper import path_words
from tacitlint.gates.tamper.file_set import FileSet, location
from tacitlint.lint.shell import arguments, shell

# `-i`, alone or after other switches as in `perl -pi`. The `i` of `perl -Mstrict` is part of a value.
_IN_PLACE_FLAG = re.compile(r"-[0-9aEclnprsuwz]*i|--in-place")
# A mode of `chmod` that leaves the owner no right to execute: `644`, `-x`, `a-x` or `u=rw`.
_MODE_WITHOUT_EXECUTE = re.compile(
    r"[0-7]?[0246][0-7]{2}|(.*,)?([ugo]*[ua][ugo]*)?(-[rw]*x[rw]*|=[rw]*)(,.*)?"
)
# The flags whose value is no file to work on.
_VALUE_FLAGS = {
    "install": ("-m", "-o", "-g", "--mode", "--owner", "--group"),
    "rsync": (
        *("--exclude", "--include", "--exclude-from", "--include-from", "--files-from", "-f", "--filter"),
        *("-e", "--rsh", "--chmod", "--link-dest", "--compare-dest", "--log-file"),
    ),
    "truncate": ("-r", "--reference"),
}


class Action(Enum):
    REMOVE = auto()
    OVERWRITE = auto()
    EDIT = auto()
    APPEND = auto()
    MAKE_NOT_EXECUTABLE = auto()


class Effect(NamedTuple):
    action: Action
    file: str
    moved_to: str | None = None  # for a file that is removed by being moved


def effects_on(files: FileSet, command: shell.Command, line: CommandLine) -> Iterator[Effect]:
    """Yield what one command of a line would do to any of `files`."""
    return _CommandEffects(files, command, line).all()


class _CommandEffects:
    """Works out the effects of one command. Each `_of_...` method yields those of one kind of command."""

    def __init__(self, files: FileSet, command: shell.Command, line: CommandLine) -> None:
        self._files = files
        self._command = command
        self._line = line
        self._directory = line.resolve(command.working_directory())
        self._arguments = arguments.parse(command.program, command.arguments)
        value_flags = _VALUE_FLAGS.get(command.program, ())
        operands = [word.text for word in self._arguments.operands if word.after_flag not in value_flags]
        self._operands = path_words.with_found(command, operands)

    def all(self) -> Iterator[Effect]:
        """Yield the effects of the redirects, which the shell makes even for a dry run, and those of the program."""
        yield from self._of_redirects()
        if not self._has_flag("--help", "--dry-run"):
            yield from (effect for effect in self._of_program() if not self._is_filtered_out(effect.file))

    def _is_filtered_out(self, file: str) -> bool:
        """Tell whether `--exclude` or `--include` makes the command skip a file, in bash or in PowerShell."""
        is_excluded = self._matches_flag(file, "--exclude")
        is_included = self._matches_flag(file, "--include")
        if self._command.program == "rsync":  # for rsync, `--include` only makes an exception to `--exclude`
            return is_excluded and not is_included
        return is_excluded or (self._has_flag("--include") and not is_included)

    def _matches_flag(self, file: str, flag: str) -> bool:
        """Tell whether a glob that is a value of `flag` matches a file, or a folder on the way to it."""
        from pathlib import PurePath  # noqa: PLC0415 (slow to import, and few commands have such a flag)

        # Make the path relative to the nearest folder that holds both the file and the command's directory, so
        # that the names of the folders above cannot match. On Windows, there may be no such folder.
        directory = PurePath(os.path.realpath(self._directory))
        relative_paths = (relative_to(str(folder), file) for folder in [directory, *directory.parents])
        path = next(filter(None, relative_paths), file)
        patterns = [pattern for word in self._flag_values(flag) for pattern in path_words.expand_braces(word)]
        # The slashes make a pattern match whole names, anywhere in the path.
        return any(fnmatch.fnmatchcase(f"/{path}/", f"*/{pattern.strip('/')}/*") for pattern in patterns)

    def _of_program(self) -> Iterator[Effect]:
        match self._command.program:
            case "rm" | "unlink" | "shred":
                yield from self._on(Action.REMOVE, self._operands, self._has_flag("-r", "-R", "--recursive"))
            case "find" if "-delete" in self._command.arguments:
                yield from self._on(Action.REMOVE, [path_words.FOUND])
            case "mv":
                yield from self._of_move(self._operands)
            case "cp" | "rsync" | "install" | "ln":
                yield from self._of_copy(self._operands)
            case "chmod" if any(map(_MODE_WITHOUT_EXECUTE.fullmatch, self._command.arguments)):
                yield from self._on(Action.MAKE_NOT_EXECUTABLE, self._operands, self._has_flag("-R"))
            case "git":
                yield from self._of_git()
            case _:
                yield from self._of_writing_program()

    def _of_writing_program(self) -> Iterator[Effect]:
        words = self._command.arguments
        match self._command.program:
            case "sed" | "gsed" | "perl" if any(map(_IN_PLACE_FLAG.match, words)):
                yield from self._on(Action.EDIT, self._operands)
            case "tee" | "sponge" if self._has_flag("-a", "--append"):
                yield from self._on(Action.APPEND, self._operands)
            case "tee" | "sponge" | "truncate":
                yield from self._on(Action.OVERWRITE, self._operands)
            case "dd":
                outputs = [word.removeprefix("of=") for word in words if word.startswith("of=")]
                yield from self._on(Action.OVERWRITE, outputs)

    def _of_redirects(self) -> Iterator[Effect]:
        # A redirect starts from the shell's folder, even if a flag such as `git -C sub` names another.
        # After `cd $DIR`, that folder's path holds `UNKNOWN`. It is a NUL character, which `os.path` rejects.
        directory = self._line.resolve(self._command.directory.replace(shell.UNKNOWN, "?"))
        text = command_text.unquoted(self._line.text)
        for target in self._command.outputs:
            # The parser does not keep the operator, so look for `>> target` in the text.
            operators = set(re.findall(rf"(>>?)\s*{re.escape(target)}", text))
            action = Action.APPEND if operators == {">>"} else Action.OVERWRITE
            for path in path_words.expand(target, directory):
                for file in self._files.at(os.path.realpath(path)):
                    yield Effect(action, file)

    def _of_git(self) -> Iterator[Effect]:
        if self._has_flag("-n"):  # a dry run
            return
        match self._operands:
            case ["rm", *paths]:
                yield from self._on(Action.REMOVE, paths, recursive=self._has_flag("-r"))
            case ["mv", *paths]:
                yield from self._of_move(paths)
            case ["checkout", revision, *paths]:
                yield from self._of_restore(revision, paths)
            case ["restore", *paths]:
                for revision in self._flag_values("-s", "--source"):
                    yield from self._of_restore(revision, paths)

    def _of_restore(self, revision: str, words: list[str]) -> Iterator[Effect]:
        """Yield the effects of restoring files from `revision`, but only for files that differ there from HEAD.

        A file that `revision` lacks is left out. A revision that is not known, such as `$REV`, yields nothing.
        """
        if shell.UNKNOWN in revision:
            return
        for effect in self._on(Action.OVERWRITE, words, recursive=True):
            root = find_root(effect.file)
            path = relative_to(root, effect.file)
            restored, current = f"{revision}:{path}", f"HEAD:{path}"
            blob_ids = Git(root).blob_ids([restored, current])
            if restored in blob_ids and blob_ids[restored] != blob_ids.get(current):
                yield effect

    def _of_move(self, operands: list[str]) -> Iterator[Effect]:
        for source, destination in self._transfers(operands):
            for file in self._files.at(source):
                yield Effect(Action.REMOVE, file, moved_to=destination)
            for file in self._files.below(source):
                yield Effect(Action.REMOVE, file, moved_to=_with_folder_replaced(file, source, destination))
        yield from self._of_copy(operands)

    def _of_copy(self, operands: list[str]) -> Iterator[Effect]:
        """Yield the effects of a copy on its destination: files are overwritten, or removed by `rsync --delete`."""
        # With `-n` nothing is replaced, except by `ln`, for which it means `--no-dereference`.
        if self._command.program != "ln" and self._has_flag("-n", "--no-clobber"):
            return
        deletes_others = any(flag == "--del" or flag.startswith("--delete") for flag in self._arguments.flags)
        writes_through_link = self._command.program == "cp"  # the other programs replace the link itself
        for source, destination in self._transfers(operands):
            for file in self._files.at(os.path.realpath(destination) if writes_through_link else destination):
                yield Effect(Action.OVERWRITE, file)
            for file in self._files.below(destination):
                file_in_source = _with_folder_replaced(file, destination, source)
                if os.path.lexists(file_in_source):
                    yield Effect(Action.OVERWRITE, file)
                elif deletes_others:
                    yield Effect(Action.REMOVE, file)

    def _transfers(self, operands: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each source of a program such as `cp` or `mv`, with the path that it will have."""
        is_rsync = self._command.program == "rsync"
        # Rewrite `cp -t dir a b` as `cp a b dir/`. The `-t` of rsync is another flag, which keeps the times.
        if not is_rsync:
            for folder in self._flag_values("-t", "--target-directory"):
                operands = [*(word for word in operands if word != folder), f"{folder}/"]
        # `_paths` drops a word with an unknown part. Give it a dummy name, so that the last path is still the target.
        paths = self._paths([word.replace(shell.UNKNOWN, "$variable") for word in operands])
        if not paths:
            return
        *sources, target = paths
        is_folder = os.path.isdir(target) or target.endswith("/")
        for source in sources:
            # `rsync a/ b` copies what is in `a`, while `cp -r a/ b` copies `a` itself.
            name = os.path.basename(source if is_rsync else source.rstrip("/"))
            yield location(source), location(os.path.join(target, name) if is_folder else target)

    def _on(self, action: Action, words: list[str], recursive: bool = False) -> Iterator[Effect]:
        """Yield `action` on each file that `words` name; if `recursive`, also on those in folders that they name."""
        for path in self._paths(words):
            # Removing a link leaves the file behind it alone, while writing to a link changes that file.
            target = location(path) if action is Action.REMOVE else os.path.realpath(path)
            for file in self._files.at(target):
                yield Effect(action, file)
            if recursive:
                for file in self._files.below(target):
                    yield Effect(action, file)

    def _paths(self, words: list[str]) -> list[str]:
        """Return the absolute paths that some operands stand for."""
        paths = []
        for word in words:
            if word == path_words.FOUND:
                paths += path_words.found_paths(self._command, self._line, self._files)
            else:
                paths += path_words.expand(word, self._directory)
        return paths

    def _has_flag(self, *flags: str) -> bool:
        return any(flag in self._arguments.flags for flag in flags)

    def _flag_values(self, *flags: str) -> list[str]:
        """Return the values of the flags, whether written as `--flag=value` or as `--flag value`."""
        attached = [value for flag, value in self._arguments.values if flag in flags]
        separate = [operand.text for operand in self._arguments.operands if operand.after_flag in flags]
        return attached + separate


def _with_folder_replaced(file: str, old_folder: str, new_folder: str) -> str:
    """Return the path of `file` with `new_folder` in place of `old_folder`: `/old/a/b` becomes `/new/a/b`."""
    return os.path.join(new_folder, os.path.relpath(file, old_folder))
