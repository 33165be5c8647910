"""With our push hook in place, Git LFS still uploads."""

import pytest

from support.repo import DATA

pytestmark = pytest.mark.usefixtures("git_lfs")

PUSH_HOOK = ".git/hooks/pre-push"


@pytest.fixture
def repo_with_lfs(pushed):
    """LFS is set up for the user, and has not been used in the repository."""
    pushed.git("lfs", "install", "--skip-repo")
    pushed.git("remote", "set-url", "origin", (pushed.root.parent / "remote.git").as_uri())
    return pushed


def commit_large_file(repo):
    repo.git("lfs", "track", "*.bin")
    repo.commit({"model.bin": "weights"})


def uploaded(repo):
    objects = (repo.root.parent / "remote.git/lfs/objects").rglob("*")
    return [file.read_text() for file in objects if file.is_file()]


def test_lfs_before_init(repo_with_lfs):
    commit_large_file(repo_with_lfs)
    repo_with_lfs.cli("init")
    repo_with_lfs.git("push")
    assert uploaded(repo_with_lfs) == ["weights"]


@pytest.mark.parametrize("storage", [None, "large files"], ids=["usual storage", "moved storage"])
def test_lfs_after_init(repo_with_lfs, storage):
    if storage:
        repo_with_lfs.git("config", "lfs.storage", storage)
    repo_with_lfs.cli("init")
    commit_large_file(repo_with_lfs)
    repo_with_lfs.git("push")
    assert uploaded(repo_with_lfs) == ["weights"]


def test_a_refused_push_uploads_nothing(repo_with_lfs):
    repo_with_lfs.cli("init")
    repo_with_lfs.write({"bad.py": "print(1)\n"})
    commit_large_file(repo_with_lfs)
    repo_with_lfs.git("push", code=1)
    assert uploaded(repo_with_lfs) == []


def test_lfs_is_not_started_in_a_repository_that_does_not_use_it(repo_with_lfs):
    repo_with_lfs.cli("init")
    repo_with_lfs.commit()
    repo_with_lfs.git("push")
    assert not (repo_with_lfs.root / ".git/lfs").exists()


def test_uninstall_gives_lfs_its_hook_back(repo_with_lfs):
    repo_with_lfs.cli("init")
    commit_large_file(repo_with_lfs)
    repo_with_lfs.cli("uninstall")
    assert "git lfs pre-push" in repo_with_lfs.read(PUSH_HOOK)


def test_doctor_fails_the_released_hook_until_init_upgrades_it(repo_with_lfs):
    repo_with_lfs.cli("init")
    repo_with_lfs.write({PUSH_HOOK: (DATA / "installs/0.1.0/plain/dot-git/hooks/pre-push").read_text()})
    commit_large_file(repo_with_lfs)
    assert "failed  A push leaves the files of Git LFS behind" in repo_with_lfs.cli("doctor", code=1).stdout
    repo_with_lfs.cli("init")
    assert "LFS" not in repo_with_lfs.cli("doctor").stdout
