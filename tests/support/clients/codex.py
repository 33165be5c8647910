"""Codex, as `codex exec`, with a model that calls tools directly and not from JavaScript."""

import tomlkit

from support.clients.common import node_modules, run, write_file
from support.scripted_model import serve

NAME = "codex"

_FEATURES_OFF = ("apps", "plugins", "daemon_auto_start", "daemon_updates", "unbounded_connection_retries")


def program():
    return min(node_modules().glob("@openai/codex-*/vendor/*/bin/codex"))


def patch(*lines):
    return {"name": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


def _marked(mark, text):
    return [mark + line for line in text.splitlines()]


def read(repo, name):
    return shell(f"cat '{repo.root / name}'")


def write(repo, name, content):
    return patch(f"*** Add File: {repo.root / name}", *_marked("+", content))


def edit(repo, name, old, new):
    return patch(f"*** Update File: {repo.root / name}", "@@", *_marked("-", old), *_marked("+", new))


def shell(command):
    # A login shell would replace the test's PATH with the machine's.
    return {"name": "exec_command", "input": {"cmd": command, "login": False}}


def configure(home, model, **more):
    provider = {
        "name": "scripted",
        "base_url": f"{model.url}/v1",
        "env_key": "SCRIPTED_API_KEY",
        "wire_api": "responses",
        "request_max_retries": 0,
        "stream_max_retries": 0,
    }
    config = {
        "model": "gpt-5.5",
        "model_provider": "scripted",
        "check_for_update_on_startup": False,
        "web_search": "disabled",
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
        # Or the sandbox keeps an empty /tmp/.git while it runs, and other tests take /tmp for a repository.
        "sandbox_workspace_write": {"exclude_slash_tmp": True},
        "model_providers": {"scripted": provider},
        "features": dict.fromkeys(_FEATURES_OFF, False),
    }
    write_file(home / ".codex/config.toml", tomlkit.dumps(config | more))
    return {"HOME": str(home), "SCRIPTED_API_KEY": "dummy"}


def session(repo, script, *args, cwd=".", prompt="go", **env):
    # The first flag stands in for the user's review of the project's hooks in `/hooks`.
    argv = [program(), "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", *args, "-"]
    projects = {str(repo.root.resolve()): {"trust_level": "trusted"}}
    with serve(script) as model:
        return run(argv, repo, model, cwd, prompt, configure(repo.home, model, projects=projects) | env)
