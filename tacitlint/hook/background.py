"""Work that no hook may wait for. It runs detached, one at a time, and for a limited time."""

import os
import sys
from collections.abc import Callable

from tacitlint.core import error_log, home
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project

_SECONDS = 600


def start(job: str, project: Project, *arguments: str) -> None:
    import subprocess

    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, job, project.root, *arguments],
        cwd=os.path.dirname(__file__),  # away from the repository, whose files must not be imported
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )


def _index(project: Project) -> None:
    from tacitlint.memory import maintenance

    maintenance.refresh(project)


def _mine(project: Project, transcript: str) -> None:
    from tacitlint.learn.mining import run
    from tacitlint.learn.observing import transcripts
    from tacitlint.memory.note_store import Shelf

    transcripts.backfill(project, [transcript])  # the host may have ended before the last observers did
    Shelf(project).expire()
    for problem in run.mine(project, may_write=project.opted_in).problems:
        raise UserError(problem)


_JOBS: dict[str, Callable[..., None]] = {"indexing": _index, "mining": _mine}


def _run(job: str, root: str, *arguments: str) -> None:
    import threading

    from filelock import Timeout

    where = f"Background {job} in {root}"

    def give_up() -> None:
        error_log.record(where, f"it was stopped after {_SECONDS} s, and goes on next time")
        os._exit(1)

    limit = threading.Timer(_SECONDS, give_up)
    limit.daemon = True
    limit.start()
    try:
        project = Project(root)
        with home.lock(f"background {job} {project.main_root}", timeout=0):
            _JOBS[job](project, *arguments)
    except Timeout:
        pass  # another run is at it
    except Exception as error:
        error_log.record(where, str(error) or repr(error))


if __name__ == "__main__":
    _run(*sys.argv[1:])
