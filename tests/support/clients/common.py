"""What the modules of all the clients share."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pytest

from support.repo import CHECKOUT
from support.scripted_model import history, offers_tools

TIMEOUT_SECONDS = 180


@dataclass
class Session:
    """What the client printed, and every request that the model received."""

    stdout: str
    stderr: str
    requests: list

    @property
    def told(self):
        """The whole conversation as the model last saw it, in JSON."""
        last = [request for request in self.requests if offers_tools(request)][-1]
        return json.dumps(history(last), ensure_ascii=False)


def node_modules():
    """Return the folder of the pinned packages. Without it the test is skipped, or fails in CI."""
    folder = CHECKOUT / ".ci/node_modules"
    if not folder.exists():
        reason = "Needs `npm ci --ignore-scripts --prefix .ci`"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return folder


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@contextmanager
def started(argv, repo, cwd, env):
    """Yield the running client, which inherits nothing from this process. Its process group ends with the block."""
    scratch = repo.home / "tmp"
    scratch.mkdir(exist_ok=True)
    with subprocess.Popen(
        argv,
        cwd=repo.root / cwd,
        env=repo.env | {"TMPDIR": str(scratch)} | env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    ) as client:
        try:
            yield client
        finally:
            if client.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(client.pid, signal.SIGKILL)


def run(argv, repo, model, cwd, prompt, env):
    """Run the client to its end, with the prompt on stdin."""
    with started(argv, repo, cwd, env) as client:
        stdout, stderr = client.communicate(prompt, TIMEOUT_SECONDS)
    assert client.returncode == 0, stdout + stderr
    return Session(stdout, stderr, model.requests)
