import pytest

from tacitlint.core.errors import UserError
from tacitlint.core.git import Git, Hunk
from tacitlint.core.git.scratch import ScratchGit


@pytest.fixture
def git(bare_repo):
    return Git(str(bare_repo.root), bare_repo.env)


def test_a_failure_names_the_subcommand(git, bare_repo):
    with pytest.raises(UserError, match=r"^git add failed: .*missing"):
        git.add(str(bare_repo.root), "missing")


def test_a_missing_git_is_a_user_error(tmp_path):
    with pytest.raises(UserError, match="git is not on PATH"):
        Git(str(tmp_path), {"PATH": str(tmp_path)}).branch()


def test_a_repository_with_no_commits_has_no_history(git):
    assert git.history(5) == []


def test_history_is_newest_first_with_parents_and_subjects(git, bare_repo):
    first = bare_repo.commit(message="First")
    second = bare_repo.commit(message="Second\n\nBody")
    commits = [(commit.id, commit.parents, commit.subject) for commit in git.history(5)]
    assert commits == [(second, [first], "Second"), (first, [], "First")]


def test_patches_hold_the_hunks_of_modified_files(git, bare_repo):
    bare_repo.commit({"a b.py": "one\nsame\ntwo\n"})
    bare_repo.commit({"a b.py": "1\nsame\n", "added.py": "new\n"})
    ((_, hunks),) = git.patches(1)
    assert hunks == [Hunk("a b.py", ["one"], ["1"]), Hunk("a b.py", ["two"], [])]


def test_a_diff_follows_a_rename(git, bare_repo):
    bare_repo.commit({"old.py": "x = 1\n"})
    bare_repo.stage({"old.py": None, "new.py": "x = 1\n"})
    (entry,) = git.diff("HEAD", None)
    assert (entry.former_path, entry.path) == ("old.py", "new.py")


def test_a_link_in_a_diff_has_no_blob(git, bare_repo):
    (bare_repo.root / "link").symlink_to("target")
    bare_repo.stage()
    (entry,) = git.diff(git.empty_tree(), None)
    assert (entry.before, entry.after) == (None, "")


def test_versions_are_distinct_and_skip_commits_without_the_file(git, bare_repo):
    commits = [bare_repo.commit(files) for files in ({}, {"a": "1"}, {"b": ""}, {"a": "2"})]
    assert git.versions("a", commits) == ["1", "2"]


def test_a_missing_object_is_a_user_error(git):
    with pytest.raises(UserError, match="git lacks the object"):
        git.texts(["1" * 40])


@pytest.mark.parametrize("revision", ["HEAD", None], ids=["commit", "index"])
def test_grep_returns_the_texts_by_path(git, bare_repo, revision):
    bare_repo.commit({"a.py": "needle\n", "b.py": "hay\n", "c.md": "needle\n"})
    assert git.grep(revision, ["needle"], ["*.py"]) == {"a.py": "needle\n"}


def test_local_tips_are_those_of_branches_and_tags_but_not_of_remotes(git, bare_repo):
    commits = {}
    for ref in ("refs/heads/a/b", "refs/tags/v1", "refs/remotes/origin/main"):
        bare_repo.commit({"file": ref})
        commits[ref] = git.resolve_commit("HEAD")
        bare_repo.git("update-ref", ref, "HEAD")
    bare_repo.commit({"file": "last"})
    expected = [commits["refs/heads/a/b"], commits["refs/tags/v1"], git.resolve_commit("HEAD")]
    assert sorted(git.local_tips()) == sorted(expected)


def test_local_tips_include_the_untracked_files_of_a_stash(git, bare_repo):
    bare_repo.commit()
    bare_repo.write({"untracked": "text"})
    bare_repo.git("stash", "-u")
    assert git.versions("untracked", git.local_tips()) == ["text"]


@pytest.mark.parametrize(
    ("path", "is_ignored"), [("new.log", True), ("tracked.log", False), ("a.py", False), (":odd.log", True)]
)
def test_is_ignored(git, bare_repo, path, is_ignored):
    bare_repo.commit({"tracked.log": ""})
    bare_repo.write({".gitignore": "*.log\n"})
    assert git.is_ignored(path) == is_ignored


def test_a_scratch_index_leaves_the_repository_as_it_was(git, bare_repo, tmp_path):
    bare_repo.commit({"a": "1"})
    bare_repo.write({"a": "2", "b": "3"})
    objects_before = bare_repo.git("count-objects")
    scratch = ScratchGit(git.root, str(tmp_path / "scratch"))
    scratch.add(str(bare_repo.root), "--all")
    assert [entry.path for entry in scratch.diff("HEAD", None)] == ["a", "b"]
    assert git.diff("HEAD", None) == []
    assert bare_repo.git("count-objects") == objects_before


@pytest.mark.parametrize("absent_count", [1, 1000], ids=["a few paths", "too many for a command line"])
def test_the_blobs_of_some_paths_are_those_of_the_whole_tree(bare_repo, absent_count):
    bare_repo.commit({name: name for name in (":a", "*.py", "b.py", "was/folder", "é/-c")})
    git = Git(str(bare_repo.root))
    present = [":a", "*.py", "é/-c"]
    absent = ["was", "b.py/now-a-folder", *(f"new/{number}" for number in range(absent_count))]
    everything = git.blobs("HEAD")
    assert git.blobs_of("HEAD", present + absent) == {path: everything[path] for path in present}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        pytest.param({}, False, id="no setting"),
        pytest.param({"remote.origin.promisor": "yes"}, True, id="a promisor"),
        pytest.param({"remote.origin.promisor": "false"}, False, id="not a promisor"),
        pytest.param({"remote.a.promisor": "true", "remote.b.promisor": "no"}, True, id="one of two remotes"),
        pytest.param({"extensions.partialclone": "origin"}, True, id="the extension"),
        pytest.param(
            {"remote.origin.promisor": "false", "remote.origin.partialclonefilter": "blob:none"},
            True,
            id="a filter",
        ),
    ],
)
def test_a_partial_clone_is_told_by_its_settings(git, bare_repo, settings, expected):
    for name, value in settings.items():
        bare_repo.git("config", name, value)
    assert git.is_partial_clone is expected
