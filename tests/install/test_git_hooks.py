"""How `init` and `uninstall` treat the git hooks that a repository already has."""

import os
import re

import pytest

from support.repo import SCRIPTS

SHELL_HOOK = "#!/bin/sh\ntouch ran\nexit 0\n"
PYTHON_HOOK = f"#!{SCRIPTS}/python\nopen('ran', 'w')\n"
EXISTING_HOOKS = [
    pytest.param(SHELL_HOOK, id="shell"),
    pytest.param("touch ran\n", id="no shebang"),
    pytest.param(PYTHON_HOOK, id="python"),
]


def write_executable(repo, name, text):
    repo.write({name: text})
    (repo.root / name).chmod(0o755)


def commit_nothing(repo):
    repo.git("commit", "--allow-empty", "-m", "Good")


def commit_bad_file(repo):
    """Return the output of a commit that must fail. It runs without tacitlint on PATH, as from a GUI."""
    repo.stage({"bad.py": "print(1)\n"})
    return repo.run("git", "commit", "-m", "Bad", code=1, PATH=repo.system).output


@pytest.mark.parametrize("hook", EXISTING_HOOKS)
def test_an_existing_hook_runs_beside_ours(no_print, hook):
    write_executable(no_print, ".git/hooks/pre-commit", hook)
    no_print.cli("init")
    commit_nothing(no_print)
    assert (no_print.root / "ran").exists()
    assert "error[no-print]" in commit_bad_file(no_print)


@pytest.mark.parametrize("hook", EXISTING_HOOKS)
def test_uninstall_restores_an_existing_hook(repo, hook):
    write_executable(repo, ".git/hooks/pre-commit", hook)
    repo.cli("init")
    repo.cli("uninstall")
    assert repo.read(".git/hooks/pre-commit") == hook


def test_an_existing_push_hook_still_reads_the_refs(pushed):
    write_executable(pushed, ".git/hooks/pre-push", "#!/bin/sh\ncat >../refs\n")
    pushed.cli("init")
    commit = pushed.commit()
    pushed.git("push")
    assert pushed.read("../refs").startswith(f"refs/heads/main {commit} refs/heads/main ")


def test_a_hook_that_is_not_executable_stays_off(no_print):
    no_print.write({".git/hooks/pre-commit": SHELL_HOOK})
    no_print.cli("init")
    commit_nothing(no_print)
    assert not (no_print.root / "ran").exists()


def test_init_makes_our_hook_executable_again(no_print):
    no_print.cli("init")
    (no_print.root / ".git/hooks/pre-commit").chmod(0o644)
    no_print.cli("init")
    assert "error[no-print]" in commit_bad_file(no_print)


@pytest.fixture
def with_linked_hook(no_print):
    """The commit hook is a link to a script that depends on its name and on a file beside the link."""
    script = '#!/bin/sh\n. "${0%/*}/common.sh"\ntouch "$(dirname "$0")/../../ran-$(basename "$0")"\n'
    write_executable(no_print, "hooks.sh", script)
    no_print.write({".git/hooks/common.sh": ""})
    (no_print.root / ".git/hooks/pre-commit").symlink_to("../../hooks.sh")
    no_print.cli("init")
    return no_print


def test_a_linked_hook_keeps_its_name_and_its_neighbours(with_linked_hook):
    commit_nothing(with_linked_hook)
    assert (with_linked_hook.root / "ran-pre-commit").exists()
    assert "error[no-print]" in commit_bad_file(with_linked_hook)


def test_uninstall_restores_a_linked_hook(with_linked_hook):
    with_linked_hook.cli("uninstall")
    assert os.readlink(with_linked_hook.root / ".git/hooks/pre-commit") == "../../hooks.sh"
    assert list(with_linked_hook.root.rglob("*before-tacitlint")) == []


def test_a_tracked_hook_that_is_set_aside_is_among_the_files_to_stage(no_print):
    write_executable(no_print, ".githooks/pre-commit", f"#!{SCRIPTS}/python\nopen('../ran', 'w')\n")
    no_print.commit()
    no_print.git("config", "core.hooksPath", ".githooks")
    suggested_command = re.search("git add .*", no_print.cli("init").stdout).group()
    no_print.run("sh", "-c", suggested_command)
    no_print.git("commit", "-m", "Install tacitlint")
    assert no_print.git("status", "--porcelain") == ""
    assert (no_print.root / "../ran").exists()


def test_a_hook_that_was_set_aside_still_runs_after_the_framework_moves_ours(no_print):
    write_executable(no_print, ".git/hooks/pre-commit", PYTHON_HOOK)
    no_print.cli("init")
    no_print.run("pre-commit", "install", "--allow-missing-config")
    commit_nothing(no_print)
    assert (no_print.root / "ran").exists()


def test_a_hook_that_was_set_aside_is_never_overwritten(repo):
    write_executable(repo, ".git/hooks/pre-commit", PYTHON_HOOK)
    repo.write({".git/hooks/pre-commit.before-tacitlint": "earlier"})
    assert "which exists. Remove one." in repo.cli("init", code=2).stderr
    assert repo.read(".git/hooks/pre-commit.before-tacitlint") == "earlier"


def test_without_the_right_to_make_links_every_hook_works(no_print):
    refuse_links = (
        "import os\ndef symlink(*paths):\n    raise OSError(1314, 'No privilege')\nos.symlink = symlink\n"
    )
    no_print.write({"../site/sitecustomize.py": refuse_links})
    site = str(no_print.root.parent / "site")
    write_executable(no_print, ".git/hooks/pre-commit", PYTHON_HOOK)
    no_print.cli("init", PYTHONPATH=site)
    assert not (no_print.root / ".git/tacitlint/tacitlint").is_symlink()
    assert no_print.cli("doctor", PYTHONPATH=site).stdout.count("refused a probe") == 3
    commit_nothing(no_print)
    assert (no_print.root / "ran").exists()
    assert "error[no-print]" in commit_bad_file(no_print)


def test_a_broken_link_in_place_of_a_hook_does_not_block_commits(no_print):
    (no_print.root / ".git/hooks/pre-commit").symlink_to("../../deleted.sh")
    no_print.cli("init")
    commit_nothing(no_print)
    assert "error[no-print]" in commit_bad_file(no_print)


def test_a_link_to_a_script_that_has_our_block_is_left_alone(repo):
    repo.cli("init")
    (repo.root / ".git/hooks/pre-commit").rename(repo.root / "hook.sh")
    (repo.root / ".git/hooks/pre-commit").symlink_to("../../hook.sh")
    assert repo.cli("init").stdout == "Everything was already installed.\n"
