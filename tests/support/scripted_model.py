"""Run the real Claude Code client against a scripted model on loopback.

A script is a list of assistant turns, or a mapping from a marker to such a list.
A turn is final text, one tool call, or a list of tool calls made together::

    [{"name": "Bash", "input": {"command": "git status"}}, "done"]

With a mapping, a request is answered from the first list whose marker occurs in its
first user message (put a marker in a subagent's prompt); "" is the fallback.
``{"status": 400}`` as a turn answers with that HTTP error. Requests that offer no
tools (titles, for one) get filler text unless a non-empty marker claims them.
"""

import json
import os
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Turn = str | Json | list[Json]
Script = Sequence[Turn] | Mapping[str, Sequence[Turn]]


@dataclass
class Run:
    """What the client printed, and every request body the model received."""

    returncode: int
    stdout: str
    stderr: str
    seconds: float
    requests: list[Json]


def _events(turn: Turn, model: str) -> Iterator[Json]:
    """Yield the Messages API stream events for one assistant turn."""
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    yield {
        "type": "message_start",
        "message": {**message, "model": model, "content": [], "usage": usage},
    }
    for index, part in enumerate(turn if isinstance(turn, list) else [turn]):
        block: Json
        if isinstance(part, str):
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": part}
        else:
            call_id = f"toolu_{uuid.uuid4().hex[:24]}"
            block = {"type": "tool_use", "id": call_id, "name": part["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(part["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "end_turn" if isinstance(turn, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


class _Model(ThreadingHTTPServer):
    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        lanes = script if isinstance(script, Mapping) else {"": script}
        self.lanes = {marker: list(turns) for marker, turns in lanes.items()}
        self.requests: list[Json] = []
        self.lock = threading.Lock()

    def next_turn(self, request: Json) -> Turn:
        opening = json.dumps(request["messages"][0], ensure_ascii=False)
        marker = next((m for m in self.lanes if m and m in opening), "")
        with self.lock:
            self.requests.append(request)
            turns = self.lanes.get(marker) if marker or request.get("tools") else None
            return turns.pop(0) if turns else "done"


class _Handler(BaseHTTPRequestHandler):
    server: _Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != "/v1/messages":
            self._fail(404)
            return
        request = json.loads(body)
        turn = self.server.next_turn(request)
        if isinstance(turn, dict) and "status" in turn:
            self._fail(turn["status"])
            return
        events = _events(turn, request["model"])
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self._send(200, "text/event-stream", stream)

    def _fail(self, status: int) -> None:
        error = {"type": "error", "error": {"type": "api_error", "message": "scripted error"}}
        self._send(status, "application/json", json.dumps(error))

    def _send(self, status: int, content_type: str, text: str) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log off stderr."""


@contextmanager
def serve(script: Script, home: Path) -> Iterator[tuple[_Model, dict[str, str]]]:
    """The running model, and the environment that points a client at it."""
    (home / ".claude").mkdir(parents=True, exist_ok=True)
    with _Model(script) as model:
        env = {
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield model, env
        finally:
            model.shutdown()


def drive(
    claude: str | Path,
    project: str | Path,
    script: Script,
    *,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    prompt: str = "go",
    home: str | Path | None = None,
    timeout: float = 120,
) -> Run:
    """Run ``claude -p`` in ``project``, inheriting nothing from the caller's environment.

    Pass ``home`` to keep plugins and transcripts between runs, and a ``PATH`` in
    ``env`` when hooks need programs outside the system folders.
    """
    with tempfile.TemporaryDirectory() as scratch, serve(script, Path(home or scratch)) as (model, model_env):
        started = time.monotonic()
        done = subprocess.run(
            [str(Path(claude).absolute()), "-p", *args],
            input=prompt,
            cwd=project,
            env={"PATH": os.defpath, "TMPDIR": scratch, **model_env, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            check=False,
        )
        return Run(done.returncode, done.stdout, done.stderr, time.monotonic() - started, model.requests)
