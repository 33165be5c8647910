"""Claude Code, as `claude -p`."""

from support.clients.common import node_modules, run
from support.scripted_model import serve

NAME = "claude"


def program():
    return min(node_modules().glob("@anthropic-ai/claude-code-*/claude"))


def read(repo, name):
    return {"name": "Read", "input": {"file_path": str(repo.root / name)}}


def write(repo, name, content):
    return {"name": "Write", "input": {"file_path": str(repo.root / name), "content": content}}


def edit(repo, name, old, new, **more):
    call = {"file_path": str(repo.root / name), "old_string": old, "new_string": new}
    return {"name": "Edit", "input": call | more}


def shell(command):
    return {"name": "Bash", "input": {"command": command}}


def configure(home, model):
    (home / ".claude").mkdir(parents=True, exist_ok=True)
    return {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def session(repo, script, *args, cwd=".", prompt="go", **env):
    argv = [program(), "-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash", *args]
    with serve(script) as model:
        return run(argv, repo, model, cwd, prompt, configure(repo.home, model) | env)
