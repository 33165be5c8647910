"""A scratch repository with a real mistake in it, which `doctor` expects every gate to refuse."""

import json
import os
import subprocess
from collections.abc import Mapping

from tacitlint.core import files, programs
from tacitlint.core.git import Git
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.install import locate
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status

BAD_FILE = "a.txt"
BAD_TEXT = "PROBE"

_CHECK = f"""\
message = "A probe."
bad = ["{BAD_TEXT}"]
good = ["x"]
[grep]
regex = "{BAD_TEXT}"
"""
_MESSAGE_CHECK = f"""\
message = "A probe."
bad = ["{BAD_TEXT}"]
good = ["x"]
[commit]
forbid = "{BAD_TEXT}"
"""
_REFUSAL = "error[probe"  # how a gate's output starts the label of a finding of either check
_TIMEOUT_SECONDS = 60
_MAX_OUTPUT_CHARACTERS = 300


class Probe:
    """A repository whose checks forbid `BAD_TEXT`, in a file and in a commit's message.

    `BAD_FILE` holds `BAD_TEXT`. It is staged, and also part of `bad_commit`, which is on no branch.
    """

    def __init__(self, scratch_folder: str, project_git_dir: str) -> None:
        """Create the repository in `scratch_folder`. `project_git_dir` belongs to the project under diagnosis."""
        self.root = os.path.join(scratch_folder, "probe")
        # Where an agent's payload should write `BAD_TEXT`. The file must not exist yet, since hooks refuse
        # only new findings.
        self.new_file = os.path.join(self.root, "b.txt")
        self._env = _isolated_environment(home=os.path.join(scratch_folder, "home"))

        # An empty settings file is enough to switch tacitlint on in a repository.
        contents = {
            SETTINGS_FILE: "",
            "checks/probe.toml": _CHECK,
            "checks/probe-message.toml": _MESSAGE_CHECK,
            BAD_FILE: f"{BAD_TEXT}\n",
        }
        for name, text in contents.items():
            files.write_text(os.path.join(self.root, name), text)
        git = Git(self.root)
        git.env = self._env
        git.init()
        git.add(self.root, "--force", ".")  # forced, in case the user's global gitignore covers a file
        self.bad_commit = git.commit_index(parents=[], message="probe")

        # A hook finds tacitlint's executables through links that `init` puts in the repository's git folder.
        # Give this repository the project's links, so that a hook runs the same tacitlint here as there.
        locate.copy_links(project_git_dir, os.path.join(self.root, ".git"))

    def send_payload(
        self, gate: str, command: str, payload: Mapping[str, object], env: dict[str, str] | None = None
    ) -> Diagnosis:
        """Give an agent's hook `command` a payload that writes `BAD_TEXT` to `new_file`, and diagnose the reply.

        `gate` names the hook for the user. Callers should also use it as the payload's session id, so that each
        hook gets its own session: when several hooks get the same event of one session, only the first answers.
        """
        return self.send(gate, command, json.dumps(payload), env)

    def send(self, gate: str, script: str, stdin: str = "", env: dict[str, str] | None = None) -> Diagnosis:
        """Run a hook's shell script in this repository, and diagnose whether it refused the mistake.

        `gate` names the hook for the user. `script` must be built by tacitlint, never read from the
        project's files, since `doctor` must be safe to run in an untrusted repository.
        Raise TimeoutExpired if the script hangs.
        """
        sh = programs.find_sh()
        if sh is None:
            return Diagnosis(Status.WARNING, f"{gate} was not probed, since no `sh` was found.")
        process = subprocess.run(
            [sh, "-c", script],
            cwd=self.root,
            env=self._env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
        if _REFUSAL in process.stdout:
            return Diagnosis(Status.OK, f"{gate} refused a probe.")
        output = (process.stderr or process.stdout).strip()[-_MAX_OUTPUT_CHARACTERS:]
        return Diagnosis(Status.FAILED, f"{gate} let a probe through. {output}", RUN_INIT)


def _isolated_environment(home: str) -> dict[str, str]:
    """Return an environment in which a probe touches neither the real repository nor the user's records."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "TACITLINT_"))}
    env["TACITLINT_HOME"] = home  # the folder in which tacitlint keeps its logs and caches
    return env
