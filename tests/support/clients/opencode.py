"""OpenCode, as `opencode serve`: under `opencode run` nothing can send the model back at the end of a turn."""

import json
import re
import socket
import sys
import time
import urllib.request

import pytest

from support.clients.common import TIMEOUT_SECONDS, Session, node_modules, started, write_file
from support.scripted_model import serve

NAME = "opencode"

_FEATURES_OFF = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
_SECONDS_FOR_A_PLUGIN = 30  # to start another turn


def program():
    if sys.platform != "linux":
        pytest.skip("OpenCode is pinned only for Linux")
    return min(node_modules().glob("opencode-linux-*/bin/opencode"))


def read(repo, name):
    return {"name": "read", "input": {"filePath": str(repo.root / name)}}


def write(repo, name, content):
    return {"name": "write", "input": {"filePath": str(repo.root / name), "content": content}}


def edit(repo, name, old, new, **more):
    call = {"filePath": str(repo.root / name), "oldString": old, "newString": new}
    return {"name": "edit", "input": call | more}


def shell(command):
    return {"name": "bash", "input": {"command": command}}


def configure(home, model, model_name="scripted"):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"},
        "models": {model_name: {}},
    }
    config = {
        "model": f"scripted/{model_name}",
        "provider": {"scripted": provider},
        "enabled_providers": ["scripted"],
        "share": "disabled",
        "snapshot": False,  # spares several runs of git at every step
    }
    write_file(home / ".config/opencode/opencode.json", json.dumps(config))
    return {
        "HOME": str(home),
        **{f"OPENCODE_DISABLE_{name}": "1" for name in _FEATURES_OFF},
        # At start it installs its plugin types from npm. Make that fail at once.
        "npm_config_offline": "true",
        "npm_config_registry": model.url,
    }


def session(repo, script, *args, cwd=".", prompt="go", model_name="scripted", **env):
    """With `model_name="gpt-5.5"` its edits are patches: `{"name": "apply_patch", "input": {"patchText": …}}`."""
    argv = [program(), "serve", "--hostname", "127.0.0.1", "--port", str(_free_port()), *args]
    with serve(script) as model:
        with started(argv, repo, cwd, configure(repo.home, model, model_name) | env) as server:
            url = _listening_url(server)
            session_id = _call(f"{url}/session", {"title": "Test"})["id"]
            _call(f"{url}/session/{session_id}/message", {"parts": [{"type": "text", "text": prompt}]})
            _wait_for_more_turns(url, model)
            server.terminate()
            stdout, stderr = server.communicate(timeout=TIMEOUT_SECONDS)
        return Session(stdout, stderr, model.requests)


def _free_port():
    """Return a port for the server, which would take 0 to mean its usual one."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _listening_url(server):
    for line in server.stdout:
        if found := re.search(r"http://127\.0\.0\.1:\d+", line):
            return found[0]
    raise AssertionError(f"The server did not start: {server.stderr.read()}")


def _call(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def _wait_for_more_turns(url, model):
    """Wait until the script is used up and no session is busy, or until no plugin has gone on with it in time."""
    deadline = time.monotonic() + _SECONDS_FOR_A_PLUGIN
    while time.monotonic() < deadline:
        if model.is_finished and not _call(f"{url}/session/status"):
            return
        time.sleep(0.05)
