"""What counts as old, in the gates that read git."""

import os

import pytest

from support.repo import HAS_HEADER, NO_PRINT, PROTECTED, WITH_VALIDATOR

BAD = {"bad.py": "print(1)\n"}
HAS_COLUMNS = {"paths": ["*.csv"], "bad": ["1,2"], "good": ["id,name"], "require": {"regex": "^id,"}}


def push(repo, *args, code):
    """Push with the gate installed, and return what was printed."""
    repo.cli("init")
    return repo.run("git", "push", *args, code=code).output


@pytest.fixture
def adopted(bare_repo):
    """A repository with a finding from before its check, and a remote that has nothing yet."""
    bare_repo.commit({"old.py": "print(0)\n"})
    bare_repo.git("branch", "release")
    bare_repo.add_check("no-print", NO_PRINT)
    bare_repo.commit({"tacitlint.toml": ""})
    bare_repo.git("init", "-q", "--bare", "../remote.git")
    bare_repo.git("remote", "add", "origin", "../remote.git")
    return bare_repo


@pytest.mark.parametrize("remote", ["origin", "../remote.git"], ids=["by name", "by URL"])
@pytest.mark.parametrize("branch", ["main", "release"])
def test_a_first_push_passes_code_older_than_its_check(adopted, remote, branch):
    push(adopted, remote, branch, code=0)


def test_a_first_push_is_refused_for_code_newer_than_its_check(adopted):
    adopted.commit(BAD)
    output = push(adopted, "origin", "main", code=1)
    assert "bad.py:1:1" in output
    assert "old.py" not in output


def test_a_first_push_passes_code_older_than_a_check_that_is_not_committed(adopted):
    adopted.add_check("header", HAS_HEADER)
    push(adopted, "origin", "main", code=0)


def test_each_check_has_a_separate_age(adopted):
    adopted.commit(BAD)
    adopted.add_check("header", HAS_HEADER)
    adopted.commit({"new.py": "x\n"})
    assert adopted.found("--from-ref", "release") == ["bad.py:1", "new.py:1"]


def test_a_check_that_is_removed_and_added_again_keeps_its_age(adopted):
    adopted.commit(BAD | {"checks/no-print.toml": None})
    adopted.add_check("no-print", NO_PRINT)
    adopted.commit()
    assert adopted.found("--from-ref", "release") == ["bad.py:1"]


@pytest.mark.parametrize("update", ["status", "merge --no-edit main", "rebase main"])
def test_a_branch_that_was_written_before_a_check_passes_it(repo, update):
    repo.stage()
    repo.git("commit", "-qm", "Start", "--date", "2020-01-01T00:00:00")
    repo.git("checkout", "-qb", "topic")
    repo.stage({"old.py": "print(0)\n"})
    repo.git("commit", "-qm", "Old", "--date", "2020-01-02T00:00:00")
    repo.git("checkout", "-q", "main")
    repo.add_check("no-print", NO_PRINT)
    repo.commit()
    repo.git("checkout", "-q", "topic")
    repo.git(*update.split())
    repo.stage(BAD)
    repo.git("commit", "-qm", "New", "--date", "2040-01-01T00:00:00")
    repo.git("checkout", "-q", "main")
    assert repo.found("--from-ref", "main", "--to-ref", "topic") == ["bad.py:1"]


def test_a_check_that_is_moved_keeps_its_age(no_print):
    base = no_print.git("rev-parse", "HEAD")
    no_print.commit(BAD)
    no_print.git("mv", "checks/no-print.toml", "checks/renamed.toml")
    no_print.commit()
    assert no_print.found("--from-ref", base) == ["bad.py:1"]


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("git merge --squash topic", id="squash"),
        pytest.param("git cherry-pick topic; echo resolved > notes", id="cherry-pick with a conflict"),
        pytest.param(
            "git checkout -q topic; git rebase main; echo resolved > notes", id="rebase with a conflict"
        ),
        pytest.param(
            "git checkout -q topic; git rm -q a.py; git commit -qm Drop; git revert -n HEAD", id="revert"
        ),
    ],
)
def test_what_a_replayed_commit_has_is_old_at_commit(no_print, line):
    no_print.git("checkout", "-qb", "topic")
    no_print.commit({"a.py": "print(0)\n", "notes": "theirs"})
    no_print.git("checkout", "-q", "main")
    no_print.commit({"notes": "ours"})
    no_print.run("sh", "-c", line, code=None)
    no_print.stage(BAD)
    assert no_print.found("--staged") == ["bad.py:1"]


def test_a_new_branch_at_the_tip_of_another_has_nothing_new(pushed):
    pushed.git("push", "origin", "main:release")
    assert pushed.found("--from-ref", "0" * 40) == []


def test_a_new_branch_in_ci_is_compared_with_the_other_branches(pushed):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit(BAD)
    pushed.git("push", "origin", "topic")
    assert pushed.found("--from-ref", "0" * 40) == ["bad.py:1"]


def test_a_first_push_from_a_shallow_clone_says_that_it_lacks_the_history(pushed):
    clone = pushed.beside("shallow")
    clone.git("clone", "-q", "--depth=1", (pushed.root.parent / "remote.git").as_uri(), ".")
    clone.git("remote", "remove", "origin")
    clone.git("init", "-q", "--bare", "../new.git")
    assert "this clone is shallow" in push(clone, "../new.git", "main", code=1)


def test_a_forced_push_passes_what_the_remotes_branch_has(pushed):
    pushed.git("commit", "-q", "--amend", "-m", "Reworded")
    push(pushed, "--force", code=0)


def test_a_forced_push_is_refused_for_what_is_new(pushed):
    pushed.stage(BAD)
    pushed.git("commit", "-q", "--amend", "-m", "Reworded")
    output = push(pushed, "--force", code=1)
    assert "bad.py:1:1" in output
    assert "old.py" not in output


def test_notes_are_not_source(pushed):
    pushed.add_check("no-todo", {"bad": ["TODO"], "good": ["done"], "grep": {"regex": "TODO"}})
    pushed.commit()
    pushed.git("notes", "add", "-m", "TODO", GIT_COMMITTER_DATE="2040-01-01T00:00:00")
    push(pushed, "origin", "refs/notes/commits", code=0)


def test_moved_files_keep_their_findings_past_the_limit_on_renames(repo):
    repo.add_check("header", HAS_HEADER)
    texts = [f"x = {number}\ny = {number}\nz = {number}\n" for number in range(1100)]
    repo.commit({f"a/f{number}.py": text for number, text in enumerate(texts)})
    repo.git("rm", "-qr", "a")
    repo.stage(
        {f"b/g{number}.py": text + "q = 1\n" for number, text in enumerate(texts)} | {"new.py": "q = 1\n"}
    )
    assert repo.found("--staged") == ["new.py:1"]


@pytest.mark.parametrize(
    ("check", "path"),
    [(PROTECTED, "vendor/a.c"), (WITH_VALIDATOR, "PayHandler.cs")],
    ids=["path", "cochange"],
)
@pytest.mark.parametrize("is_changed_on_both_sides", [True, False], ids=["merged", "edited in the merge"])
def test_a_merge_may_change_only_what_both_sides_changed(repo, check, path, is_changed_on_both_sides):
    repo.add_check("check", check)
    middle = "".join(f"{number}\n" for number in range(9))
    repo.commit({path: middle})
    repo.git("checkout", "-qb", "topic")
    repo.commit({path: f"first\n{middle}"})
    repo.git("checkout", "-q", "main")
    repo.commit({path: f"{middle}last\n"} if is_changed_on_both_sides else {})
    repo.git("merge", "-q", "--no-commit", "topic")
    repo.stage({path: f"first\n{middle}last\n"})
    assert repo.found("--staged") == ([] if is_changed_on_both_sides else [f"{path}:1"])


def test_a_file_that_is_only_intended_to_be_added_is_not_in_the_commit(repo):
    repo.add_check("protected", PROTECTED)
    repo.commit()
    repo.write({"vendor/a.c": "a"})
    repo.git("add", "--intent-to-add", "vendor/a.c")
    assert repo.found("--staged") == []


def test_findings_in_a_file_whose_earlier_text_is_unusable_are_named_and_not_blamed(no_print):
    no_print.commit({"a.py": "print(0)\n".encode("utf-16")})
    no_print.stage({"a.py": "print(0)\n"})
    report = no_print.json("check", "--staged", code=2)
    assert report["findings"] == []
    assert "its earlier text could not be checked" in report["problems"][0]
    no_print.cli("check", "--staged", TACITLINT_SKIP="no-print")


@pytest.fixture
def in_lfs(repo, git_lfs):
    repo.git("lfs", "install")
    repo.git("lfs", "track", "*.csv", "*.png")
    repo.add_check("columns", HAS_COLUMNS | {"paths": ["*.csv", "*.png"]})
    repo.commit()
    repo.stage({"good.csv": "id,name\n", "bad.csv": "1,2\n", "logo.png": "\0"})
    return repo


def test_a_file_in_lfs_is_judged_by_its_content(in_lfs):
    assert in_lfs.found("--staged") == ["bad.csv:1"]


def test_a_text_file_that_lfs_has_not_fetched_is_named(in_lfs):
    in_lfs.run("rm", "-r", ".git/lfs/objects")
    problems = in_lfs.json("check", "--staged", code=2)["problems"]
    assert [problem.partition(": it is in Git LFS")[0] for problem in problems] == [
        "bad.csv was not checked",
        "good.csv was not checked",
    ]


def test_a_partial_clone_fetches_a_ranges_files_at_once(pushed, tmp_path):
    pushed.commit({f"{number}.py": f"x = {number}\n" for number in range(8)})
    pushed.commit({f"{number}.py": f"y = {number}\n" for number in range(8)} | BAD)
    pushed.git("push")
    pushed.git("-C", "../remote.git", "config", "uploadpack.allowFilter", "true")
    clone = pushed.beside("blobless")
    clone.git("clone", "-q", "--filter=blob:none", (tmp_path / "remote.git").as_uri(), ".")
    packs = set(os.listdir(clone.root / ".git/objects/pack"))
    assert clone.found("--from-ref", "HEAD~1") == ["bad.py:1"]
    new_packs = set(os.listdir(clone.root / ".git/objects/pack")) - packs
    assert sum(name.endswith(".pack") for name in new_packs) == 1
