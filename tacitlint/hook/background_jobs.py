"""The program that `background.start` runs: one job, for a limited time, and never twice at once."""

import os
import sys
import threading
from collections.abc import Callable

from tacitlint.agents.all_agents import AGENTS, notes_folders
from tacitlint.core import error_log, locks
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.mining import run
from tacitlint.learn.observing.backfill import backfill
from tacitlint.memory import maintenance
from tacitlint.memory.note_store import NoteStore

_TIME_LIMIT_SECONDS = 600


def _index_notes(project: Project) -> None:
    maintenance.update_index(NoteStore(project, notes_folders(project)))


def _mine_session(project: Project, agent_name: str, transcript_path: str) -> None:
    """Archive the project's expired notes, and mine the project for lessons. Raise mining's first problem, if any."""
    # Read the transcript too: the agent may have exited before the hooks had recorded its last tool calls.
    if transcripts := AGENTS[agent_name].transcripts():
        backfill(project, transcripts, [transcript_path])
    note_store = NoteStore(project, notes_folders(project))
    note_store.archive_expired()
    # Candidates are proposed lessons. Without `may_write`, their files are left to the user's next `mine`.
    problems = run.mine(project, note_store, may_write=_are_candidates_hidden_from_git(project)).problems
    if problems:
        raise UserError(problems[0])


def _are_candidates_hidden_from_git(project: Project) -> bool:
    """True if writing the files of proposed lessons would not change the output of `git status`."""
    if not project.settings.file:  # writing the first candidate would also create a settings file
        return False
    if not project.git_dir:
        return True
    # A `.gitignore` in the folder hides the candidates, except for any that were added with `git add --force`.
    folder = f"{project.papercuts_folder}/candidates/"
    return not any(path.startswith(folder) for path in Git(project.root).tracked_files())


_JOBS: dict[str, Callable[..., None]] = {"indexing": _index_notes, "mining": _mine_session}


def main(job: str, root: str, *arguments: str) -> None:
    """Run a job. Nobody sees its output, so an error goes to the log."""
    where = f"Background {job} in {root}"

    def give_up() -> None:
        error_log.record(where, f"it was stopped after {_TIME_LIMIT_SECONDS} s, and goes on next time")
        os._exit(1)  # `sys.exit` would end only the timer's thread

    timer = threading.Timer(_TIME_LIMIT_SECONDS, give_up)
    timer.daemon = True
    timer.start()
    try:
        project = Project(root)
        with locks.named(f"background {job} {project.main_root}", timeout=0):
            _JOBS[job](project, *arguments)
    except locks.LockTimeout:
        pass  # another process is running this job
    except Exception as error:
        error_log.record(where, str(error) or repr(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
