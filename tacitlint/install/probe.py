"""Send a real mistake through each installed gate, and see it refused.

The mistake is made in a scratch repository. Only commands that are word for word ours are run:
what a repository's settings say is never executed.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import files, host
from tacitlint.core.git import Git
from tacitlint.core.project import SETTINGS_FILE, Project
from tacitlint.install import claude_settings, git_hooks, installation, pre_commit_config

OK, WARNING, FAILED = "ok", "warning", "failed"

_INIT = "tacitlint init"
_CHECK = 'message = "A probe."\nbad = ["PROBE"]\ngood = ["x"]\n[grep]\nregex = "PROBE"\n'


class Result(NamedTuple):
    status: str
    text: str
    remedy: str = ""


def send(project: Project) -> Iterator[Result]:
    if project.git_dir is None:
        yield Result(FAILED, "This is not a git repository, so no gate is wired.", f"git init && {_INIT}")
        return
    with tempfile.TemporaryDirectory() as folder:
        probe, git = _Probe(project, folder), Git(project.root)
        yield from _claude_code(project, probe)
        if installation.runs_pre_commit(project, git) and pre_commit_config.is_wired(project):
            yield probe.run(
                "The commit gate (through pre-commit)", f"set -- a.txt; {pre_commit_config.COMMAND}"
            )
        else:
            yield _git_hook(project, git, probe, "pre-commit", "The commit gate")
        yield _git_hook(project, git, probe, "pre-push", "The push gate")


class _Probe:
    def __init__(self, project: Project, folder: str) -> None:
        self.root = os.path.join(folder, "probe")
        for name, text in {SETTINGS_FILE: "", "checks/probe.toml": _CHECK, "a.txt": "PROBE\n"}.items():
            files.write_text(os.path.join(self.root, name), text)
        own = {key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "TACITLINT_"))}
        self._env = own | {"TACITLINT_HOME": os.path.join(folder, "home"), "CLAUDE_PROJECT_DIR": project.root}
        git = Git(self.root)
        git.env = self._env
        git.init()
        git.add(self.root, "--force", ".")
        self.commit = git.commit_index([], "probe")
        os.symlink(
            os.path.join(project.git_dir or "", "tacitlint"), os.path.join(self.root, ".git", "tacitlint")
        )

    def run(self, gate: str, script: str, stdin: str = "", **env: str) -> Result:
        done = subprocess.run(
            ["sh", "-c", script],
            cwd=self.root,
            env=self._env | env,
            input=stdin,
            capture_output=True,
            text=True,
        )
        if "error[probe]" in done.stdout:
            return Result(OK, f"{gate} refused a probe.")
        return Result(
            FAILED, f"{gate} let a probe through. {(done.stderr or done.stdout).strip()[-300:]}", _INIT
        )

    def write(self, gate: str, script: str, **env: str) -> Result:
        call = {"file_path": os.path.join(self.root, "b.txt"), "content": "PROBE"}
        payload = {
            "hook_event_name": "PreToolUse",
            "session_id": gate,
            "tool_name": "Write",
            "tool_input": call,
        }
        return self.run(gate, script, json.dumps(payload), **env)


def _claude_code(project: Project, probe: _Probe) -> Iterator[Result]:
    config = host.config()
    names = (claude_settings.SHARED, claude_settings.PERSONAL)
    settings = {"~/.claude/settings.json": claude_settings.read_file(os.path.join(config, "settings.json"))}
    settings |= {name: claude_settings.read(project, name) for name in names}
    for name, own in settings.items():
        if own.get("disableAllHooks"):
            yield Result(FAILED, f"{name} switches every hook off.", f"remove `disableAllHooks` from {name}")
    plugin = _plugin(
        config, {key: on for own in settings.values() for key, on in own.get("enabledPlugins", {}).items()}
    )
    if plugin:
        yield probe.write("Claude Code's plugin", 'sh "$CLAUDE_PLUGIN_ROOT/hooks/launch.sh"', **plugin)
    wired = [name for name in names if claude_settings.is_current(settings[name])]
    if wired:
        yield probe.write("Claude Code's hook", claude_settings.command(claude_settings.WRITES))
    elif not plugin:
        yield Result(FAILED, f"Claude Code's hooks in {names[0]} are missing or out of date.", _INIT)
    if wired == [claude_settings.SHARED] and not plugin:
        yield Result(
            WARNING, f"A launch from a subfolder skips {names[0]}, and {names[1]} has no hooks.", _INIT
        )


def _plugin(config: str, enabled: dict[str, object]) -> dict[str, str] | None:
    """The environment that the host gives our plugin, if it is installed and enabled."""
    installed = claude_settings.read_file(os.path.join(config, "plugins", "installed_plugins.json"))
    for name, copies in installed.get("plugins", {}).items():
        if name.startswith("tacitlint@") and enabled.get(name) and copies:
            data = os.path.join(config, "plugins", "data", name.replace("@", "-"))
            return {"CLAUDE_PLUGIN_ROOT": copies[0]["installPath"], "CLAUDE_PLUGIN_DATA": data}
    return None


def _git_hook(project: Project, git: Git, probe: _Probe, name: str, gate: str) -> Result:
    hooks = git_hooks.folder(project, git)
    if hooks is None:
        remedy = f"git config core.hooksPath .git/hooks && {_INIT}"
        return Result(
            FAILED, f"{gate} is not wired: core.hooksPath is shared with other repositories.", remedy
        )
    if not git_hooks.runs_ours_first(hooks, name):
        return Result(FAILED, f"{gate} is missing from the {name} hook, or is not first in it.", _INIT)
    if not os.access(os.path.join(git.path("hooks"), name), os.X_OK):
        return Result(FAILED, f"{gate} does not run: the {name} hook is not executable.", _INIT)
    return probe.run(gate, git_hooks.script(name), f"refs/heads/a {probe.commit} refs/heads/a {'0' * 40}\n")
