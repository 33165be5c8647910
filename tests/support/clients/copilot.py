"""GitHub Copilot CLI, offline and with no login.

With `**PATCH_MODEL` as a session's environment, its edits are patches: `codex.patch` makes those calls.
"""

from support.clients.common import node_modules, run
from support.repo import CHECKOUT
from support.scripted_model import serve

NAME = "copilot"
PATCH_MODEL = {"COPILOT_MODEL": "gpt-5.5", "COPILOT_PROVIDER_WIRE_API": "responses"}


def program():
    return min(node_modules().glob("@github/copilot-*/copilot"))


def read(repo, name):
    return {"name": "view", "input": {"path": str(repo.root / name)}}


def write(repo, name, content):
    return {"name": "create", "input": {"path": str(repo.root / name), "file_text": content}}


def edit(repo, name, old, new):
    return {"name": "edit", "input": {"path": str(repo.root / name), "old_str": old, "new_str": new}}


def shell(command):
    return {"name": "bash", "input": {"command": command, "description": "Run."}}


def configure(home, model):
    return {
        "HOME": str(home),
        "XDG_CACHE_HOME": str(CHECKOUT / ".pytest_cache/d/copilot"),  # or it unpacks itself into each home
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_WIRE_API": "completions",
        "COPILOT_MODEL": "claude-sonnet-4.5",
    }


def session(repo, script, *args, cwd=".", prompt="go", **env):
    argv = [program(), "--disable-client-telemetry", "--trust-folder", "--allow-all-tools", *args]
    with serve(script) as model:
        return run([*argv, "--prompt", prompt], repo, model, cwd, "", configure(repo.home, model) | env)
