"""Ask a model through `claude -p`, with no tools, hooks or attachments. Never called from a hook."""

import json
import os
import shutil
import subprocess
import tempfile
from typing import Any

from tacitlint.core.errors import Problem
from tacitlint.core.home import OWN_CALL

_TIMEOUT = 120


class Model:
    def __init__(self, name: str, max_calls: int) -> None:
        self._name, self._calls_left = name, max_calls

    def ask(self, role: str, prompt: str, schema: dict[str, Any]) -> dict[str, Any]:
        program = shutil.which("claude")
        if program is None:
            raise Problem("`claude` is not on PATH, so no model could be asked. Install Claude Code.")
        if self._calls_left <= 0:
            raise Problem("the cap on calls to the model is reached.")
        self._calls_left -= 1
        argv = [
            program,
            "-p",
            "--safe-mode",
            "--tools",
            "",
            "--no-session-persistence",
            "--output-format",
            "json",
        ]
        argv += ["--json-schema", json.dumps(schema), "--system-prompt", role, "--model", self._name]
        env = os.environ | {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", OWN_CALL: "1"}
        try:
            with tempfile.TemporaryDirectory() as empty:
                done = subprocess.run(
                    argv,
                    input=prompt,
                    cwd=empty,
                    env=env,
                    timeout=_TIMEOUT,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                )
            reply = dict(json.loads(done.stdout))
        except subprocess.TimeoutExpired as error:
            raise Problem(f"`claude` gave no answer within {_TIMEOUT} s.") from error
        except (ValueError, TypeError) as error:
            raise Problem(f"`claude` failed: {(done.stderr or done.stdout).strip()[:300]}") from error
        answer = reply.get("structured_output")
        if reply.get("is_error") or not isinstance(answer, dict):
            raise Problem(
                f"`claude` gave no usable answer: {str(reply.get('result') or reply.get('errors'))[:300]}"
            )
        return answer
