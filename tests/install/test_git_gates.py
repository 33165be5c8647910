"""Which git hooks carry the commit and push gates, and what `doctor` says about them."""

import pytest

from support.repo import SCRIPTS

EMPTY_FRAMEWORK_CONFIG = {".pre-commit-config.yaml": "repos: []\n"}


def hooks_that_run_tacitlint(repo):
    names = []
    for hook in sorted((repo.root / ".git/hooks").iterdir()):
        if "# >>> tacitlint" in hook.read_text():
            names.append(hook.name)
    return names


@pytest.fixture
def moved_to_framework(repo):
    """The project took up the pre-commit framework after `init`, which kept our hooks as `.legacy`."""
    repo.cli("init")
    repo.write(EMPTY_FRAMEWORK_CONFIG)
    repo.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    assert hooks_that_run_tacitlint(repo) == ["commit-msg", "pre-commit.legacy", "pre-push.legacy"]
    return repo


def test_uninstall_finds_our_hooks_where_the_framework_put_them(moved_to_framework):
    moved_to_framework.cli("uninstall")
    assert hooks_that_run_tacitlint(moved_to_framework) == []


def test_init_removes_a_legacy_hook_that_would_check_each_commit_twice(moved_to_framework):
    moved_to_framework.cli("init")
    assert "pre-commit.legacy" not in hooks_that_run_tacitlint(moved_to_framework)


def test_doctor_finds_our_push_hook_where_the_framework_put_it(moved_to_framework):
    assert "ok      The push gate refused a probe." in moved_to_framework.cli("doctor").stdout


def test_init_leaves_our_push_hook_where_the_framework_put_it(moved_to_framework):
    moved_to_framework.cli("init")
    assert hooks_that_run_tacitlint(moved_to_framework) == ["commit-msg", "pre-push.legacy"]


def test_doctor_reports_a_gate_that_runs_twice(moved_to_framework):
    legacy_script = moved_to_framework.read(".git/hooks/pre-push.legacy").removeprefix("#!/bin/sh\n")
    hook = moved_to_framework.read(".git/hooks/pre-push").replace("bash\n", f"bash\n{legacy_script}", 1)
    moved_to_framework.write({".git/hooks/pre-push": hook})
    assert "warning The push gate runs more than once." in moved_to_framework.cli("doctor").stdout


def test_without_the_frameworks_program_the_commit_gate_is_a_plain_hook(repo):
    repo.write(EMPTY_FRAMEWORK_CONFIG)
    repo.run(f"{SCRIPTS}/tacitlint", "init", PATH=str(only_git(repo)))
    assert hooks_that_run_tacitlint(repo) == ["commit-msg", "pre-commit", "pre-push"]


def only_git(repo):
    """Return a folder for PATH in which git is the only program."""
    folder = repo.home / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(f"{repo.system}/git")
    return folder


def test_with_a_hooks_path_the_commit_gate_is_a_plain_hook(repo):
    repo.write(EMPTY_FRAMEWORK_CONFIG)
    repo.git("config", "core.hooksPath", ".githooks")
    assert "Installed the git hook .githooks/pre-commit." in repo.cli("init").stdout


@pytest.fixture
def global_hooks_folder(repo, tmp_path):
    repo.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    return tmp_path / "hooks"


def test_init_never_writes_to_a_global_hooks_folder(repo, global_hooks_folder):
    assert "NOT installed" in repo.cli("init").stderr
    assert not global_hooks_folder.exists()


def test_uninstall_never_writes_to_a_global_hooks_folder(repo, global_hooks_folder):
    global_hooks_folder.mkdir()
    (global_hooks_folder / "pre-commit").write_text("#!/bin/sh\n# >>> tacitlint\n# <<< tacitlint\n")
    repo.cli("uninstall")
    assert (global_hooks_folder / "pre-commit").exists()


def test_doctor_reports_a_global_hooks_folder(repo, global_hooks_folder):
    assert "The commit gate is not installed: core.hooksPath is shared" in repo.cli("doctor", code=1).stdout


def test_doctor_sends_its_probe_through_the_frameworks_entry(repo):
    repo.write(EMPTY_FRAMEWORK_CONFIG)
    repo.cli("init")
    assert "(through pre-commit) refused a probe" in repo.cli("doctor").stdout


def test_doctor_reports_a_hook_that_is_not_executable(repo):
    repo.cli("init")
    (repo.root / ".git/hooks/pre-push").chmod(0o644)
    assert "the pre-push hook is not executable" in repo.cli("doctor", code=1).stdout


def test_doctor_reports_a_hook_that_may_exit_before_our_block(repo):
    repo.cli("init")
    hook = ".git/hooks/pre-push"
    repo.write({hook: repo.read(hook).replace("#!/bin/sh\n", "#!/bin/sh\nexit 0\n")})
    assert "missing from the pre-push hook, or is not first in it" in repo.cli("doctor", code=1).stdout


def test_init_moves_our_block_back_to_the_top(repo):
    repo.cli("init")
    hook = ".git/hooks/pre-push"
    original = repo.read(hook)
    repo.write({hook: original.replace("#!/bin/sh\n", "#!/bin/sh\nexit 0\n")})
    repo.cli("init")
    assert repo.read(hook) == f"{original}exit 0\n"


def test_doctor_never_runs_a_call_that_the_user_wrote(repo):
    repo.cli("init")
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\ntouch {repo.root}/ran; tacitlint check --staged\n"})
    assert "warning The commit gate is called by your own lines" in repo.cli("doctor").stdout
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize("config", [{}, EMPTY_FRAMEWORK_CONFIG], ids=["git hooks", "pre-commit"])
def test_a_branch_without_settings_can_be_committed_to_and_pushed(pushed, config):
    pushed.write(config)
    pushed.cli("init")
    pushed.commit()
    pushed.git("switch", "-q", "--orphan", "gh-pages")
    pushed.stage({"a.py": "print(1)\n"})
    pushed.git("commit", "-m", "Publish")
    push = pushed.run("git", "push", "origin", "gh-pages")
    assert "no checks ran, since the checked-out branch has no tacitlint.toml" in push.stderr


def test_the_frameworks_entry_passes_on_a_branch_without_settings(bare_repo):
    assert "no checks ran" in bare_repo.cli("gate", "pre-commit", "a.py").stderr


def test_settings_that_are_committed_but_not_on_disk_fail_the_commit(no_print):
    no_print.cli("init")
    no_print.write({"tacitlint.toml": None})
    assert "has no tacitlint.toml" in no_print.run("git", "commit", "--allow-empty", "-m", "A", code=1).stderr
