"""The command with which agents run the hook, in each real shell."""

import json
import shutil

import pytest

from tacitlint.install.hook_command import NOTICE, HookCommand

REPLY = {"output": {"message": NOTICE, "event": "start"}}
COMMAND = HookCommand("--agent x --answer", REPLY)
PAYLOAD = '{"text": "é $(echo no) `x`"}'
ECHOING_HOOK = '#!/bin/sh\necho "$@" ${GIT_DIR-}; cat\n'
PWSH = ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]

# The shell, and the text that an agent gives it.
WAYS = {
    "sh": (["sh", "-c"], COMMAND.for_sh()),
    "sh, with a root": (["sh", "-c"], COMMAND.for_sh(root=".")),
    "sh, with a here-document": (["bash", "-c"], f"exec </dev/null; {COMMAND.for_sh()} <<'E'\n{PAYLOAD}\nE"),
    "both, in bash": (["bash", "-c"], COMMAND.for_sh_or_powershell(root=".")),
    "one call, in sh": (["sh", "-c"], COMMAND.as_one_call()),
    "PowerShell": (PWSH, COMMAND.for_powershell()),
    "both, in PowerShell": (PWSH, f"{COMMAND.for_sh_or_powershell()}; if ($LASTEXITCODE) {{ exit 1 }}"),
    "one call, in a PowerShell pipeline": (PWSH, f"'{PAYLOAD}' | & {{ $input | {COMMAND.as_one_call()} }}"),
}


@pytest.fixture(params=WAYS)
def run_hook(request):
    """Return a function that runs the command in a repository, requires exit code 0, and returns stdout."""
    (shell, *flags), text = WAYS[request.param]
    executable = shutil.which(shell) or pytest.skip(f"Needs {shell}")

    def run(repo, cwd=".", path=""):
        return repo.run(executable, *flags, text, stdin=PAYLOAD, cwd=cwd, PATH=path or repo.system).stdout

    return run


@pytest.fixture
def project(bare_repo):
    repo = bare_repo.beside("it's [a] project")
    repo.git("init", "-q")
    repo.commit({"src/deep/a.py": ""})
    return repo


def put_hook(repo, script, folder=".git/tacitlint"):
    repo.write({f"{folder}/tacitlint-hook": script})
    (repo.root / folder / "tacitlint-hook").chmod(0o755)


def test_the_hook_gets_its_arguments_and_the_payload_from_a_subfolder(project, run_hook):
    put_hook(project, ECHOING_HOOK)
    assert run_hook(project, cwd="src/deep").splitlines() == [COMMAND.arguments, PAYLOAD]


def test_a_linked_worktree_uses_the_link_of_the_main_one(project, run_hook):
    put_hook(project, ECHOING_HOOK)
    project.git("worktree", "add", "-q", "../linked")
    assert run_hook(project, cwd="../linked").splitlines() == [COMMAND.arguments, PAYLOAD]


def test_with_no_link_the_hook_comes_from_path(project, run_hook):
    put_hook(project, ECHOING_HOOK, folder="bin")
    path = f"{project.root}/bin:{project.system}"
    assert run_hook(project, path=path).splitlines() == [COMMAND.arguments, PAYLOAD]


def test_a_missing_hook_gives_the_notice(project, run_hook):
    assert json.loads(run_hook(project)) == REPLY


@pytest.mark.parametrize(
    "script", ["#!/bin/sh\nexit 2\n", "#!/gone/python\n"], ids=["fails", "no interpreter"]
)
def test_a_broken_hook_gives_the_notice(project, run_hook, script):
    put_hook(project, script)
    assert json.loads(run_hook(project)) == REPLY


def test_the_usual_link_is_found_without_git(project):
    put_hook(project, '#!/bin/sh\necho "$@"\n')
    done = project.run("/bin/sh", "-c", COMMAND.for_sh(), cwd="src/deep", PATH="/nowhere")
    assert done.output == f"{COMMAND.arguments}\n"
