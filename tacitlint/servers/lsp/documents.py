"""An open document, and its review: the findings and problems in its present text.

A document is left out if tacitlint does not check it at all, as when git ignores it.
"""

import os
import traceback
from collections.abc import Callable
from subprocess import TimeoutExpired

from pygls import uris
from pygls.workspace import TextDocument

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates.editor import EditedFile, Review
from tacitlint.lint.engine import Engine
from tacitlint.servers.lsp.positions import Positions
from tacitlint.servers.lsp.stamps import Stamps

_MAX_FINDINGS = 1000  # more would slow down every keystroke, in the editor too


class Document:
    """A document that is open in the editor. Its review is made on demand, and cached until an input changes."""

    def __init__(self, engine: Engine, buffer: TextDocument, when_left_out: Callable[[str], None]) -> None:
        """`when_left_out` is called with the reason, if the document turns out to be left out."""
        self.buffer = buffer  # pygls keeps its text and version current
        self.file: EditedFile | None = None  # None if the document is left out, or is not loaded
        self.is_published = False  # whether the editor has the present review
        self._engine = engine
        self._when_left_out = when_left_out
        self._path = _path_of(buffer.uri)
        self._stamp: object = None  # the state of the disk when it was last looked at
        self._is_loaded = False  # whether `file` is up to date
        self._review: Review | None = None

    @property
    def is_reviewed(self) -> bool:
        return self._review is not None

    def positions(self) -> Positions:
        return Positions(self.buffer.source, encoding=self.buffer.position_codec.encoding or "utf-16")

    def forget_review(self) -> None:
        self._review = None
        self.is_published = False

    def forget_if_disk_changed(self, stamps: Stamps) -> None:
        """Forget the loaded checks and the review if the check files, the settings or git's state have changed."""
        stamp = stamps.of_file(self._path) if self._path else None
        if stamp != self._stamp:
            self._stamp = stamp
            self.file = None
            self._is_loaded = False
            self.forget_review()

    def review(self) -> Review:
        """Return the review of the present text, and load `file` first if need be.

        An exception becomes one of the review's problems, so that the server keeps running.
        """
        if self._review is None:
            try:
                self._review = self._make_review()
            except (UserError, OSError, TimeoutExpired) as error:
                self._review = Review(problems=[f"This file was not checked: {error}"])
            except Exception as error:
                traceback.print_exc()  # editors keep stderr in their log
                self._review = Review(problems=[f"This file was not checked: internal error: {error!r}"])
        return self._review

    def _make_review(self) -> Review:
        if not self._is_loaded:
            self.file = self._load()
            self._is_loaded = True
        return _shortened(self.file.review(self.buffer.source)) if self.file else Review()

    def _load(self) -> EditedFile | None:
        """Return the document as a file of its project, or None if it is left out."""
        if self._path is None:
            self._when_left_out("it is not the path of a file, which decides the checks that apply")
            return None
        project = Project.find(self._path)
        name = project.relative(self._path)
        if name is None or not project.opted_in:
            self._when_left_out("it is in no project that uses tacitlint")
            return None
        if project.git_dir and (name.startswith(".git/") or Git(project.root).is_ignored(name)):
            self._when_left_out("git ignores it")
            return None
        return EditedFile(self._engine, project, name, self.buffer.source)


def _shortened(review: Review) -> Review:
    """Cut a review down to `_MAX_FINDINGS`, dropping old findings first. If any are dropped, a problem says so."""
    total = len(review.new) + len(review.old)
    if total <= _MAX_FINDINGS:
        return review
    new = review.new[:_MAX_FINDINGS]
    problem = f"Only {_MAX_FINDINGS:,} of {total:,} findings are shown. `tacitlint check` lists them all."
    return Review(new, old=review.old[: _MAX_FINDINGS - len(new)], problems=[*review.problems, problem])


def _path_of(uri: str) -> str | None:
    """Return the path that a URI names, or None if the URI cannot be a file, as with an untitled buffer."""
    path = uris.to_fs_path(uri)
    if not path or "\0" in path or os.path.isdir(path):
        return None
    return path
