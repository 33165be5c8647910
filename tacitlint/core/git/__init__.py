"""Every call to git."""

from tacitlint.core.git.output import Commit, DiffEntry, Hunk, LoggedMessage
from tacitlint.core.git.repository import Git

__all__ = ["Commit", "DiffEntry", "Git", "Hunk", "LoggedMessage"]
