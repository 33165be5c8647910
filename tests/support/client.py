"""The real Claude Code client: the project's copy from npm, never one from PATH."""

import json

from support.scripted_model import drive


def write(repo, name, content):
    return {"name": "Write", "input": {"file_path": str(repo.root / name), "content": content}}


def read(repo, name):
    return {"name": "Read", "input": {"file_path": str(repo.root / name)}}


def edit(repo, name, old, new, **more):
    call = {"file_path": str(repo.root / name), "old_string": old, "new_string": new}
    return {"name": "Edit", "input": call | more}


def bash(command):
    return {"name": "Bash", "input": {"command": command}}


def session(claude, repo, script, *args, cwd=".", prompt="go", **env):
    """Run one session, and return all that the model was told by its end."""
    permissions = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
    run = drive(
        claude,
        repo.root / cwd,
        script,
        args=[*permissions, *args],
        env=repo.env | env,
        prompt=prompt,
        home=repo.home,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return json.dumps(
        [request for request in run.requests if request.get("tools")][-1]["messages"], ensure_ascii=False
    )
