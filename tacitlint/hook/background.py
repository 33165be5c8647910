"""Start a job that is too slow for a hook to wait for, in a detached process. `background_jobs` has the jobs."""

import os
import subprocess
import sys
from typing import Literal

from tacitlint.core.project import Project

if sys.platform == "win32":
    _WINDOWS_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    _WINDOWS_FLAGS = 0


def start(job: Literal["indexing", "mining"], project: Project, *arguments: str) -> None:
    """Start a job and return at once. `arguments` go to the job's function, after the project."""
    # `-P` keeps Python from importing modules from the working directory.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "tacitlint.hook.background_jobs", job, project.root, *arguments],
        cwd=os.path.dirname(__file__),  # away from the repository, whose files must not be imported
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # detaches the process, except on Windows
        # On Windows, these flags detach it, and keep each git command from opening a console window.
        creationflags=_WINDOWS_FLAGS,
    )
