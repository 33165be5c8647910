"""Gemini CLI, headless."""

import json

from support.clients.common import node_modules, run, write_file
from support.scripted_model import serve

NAME = "gemini"


def program():
    return node_modules() / "@google/gemini-cli/bundle/gemini.js"


def read(repo, name):
    return {"name": "read_file", "input": {"file_path": str(repo.root / name)}}


def write(repo, name, content):
    return {"name": "write_file", "input": {"file_path": str(repo.root / name), "content": content}}


def edit(repo, name, old, new, **more):
    call = {"file_path": str(repo.root / name), "instruction": "Edit.", "old_string": old, "new_string": new}
    return {"name": "replace", "input": call | more}


def shell(command):
    return {"name": "run_shell_command", "input": {"command": command}}


def configure(home, model, **more):
    settings = {
        "model": {"name": "gemini-3-flash-preview"},  # spares the request that would choose one
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    write_file(home / ".gemini/settings.json", json.dumps(settings | more))
    return {
        "HOME": str(home),
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": model.url,
        "GEMINI_CLI_NO_RELAUNCH": "true",  # or it starts Node a second time, with a larger heap
    }


def session(repo, script, *args, cwd=".", prompt="go", **env):
    # Headless, a tool that would need a prompt is not offered at all.
    argv = [program(), "--approval-mode", "yolo", *args]
    folders = {str(repo.root.resolve()): "TRUST_FOLDER"}
    write_file(repo.home / ".gemini/trustedFolders.json", json.dumps(folders))
    with serve(script) as model:
        return run(argv, repo, model, cwd, prompt, configure(repo.home, model) | env)
