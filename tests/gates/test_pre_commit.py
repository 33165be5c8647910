import pytest

from support.repo import NO_PRINT


@pytest.fixture
def wired(no_print):
    no_print.write({".pre-commit-config.yaml": "repos: []\n", "old.py": "print(0)\n"})
    no_print.cli("init")
    no_print.commit()
    return no_print


def test_all_files_reads_whole_files_and_has_two_ways_out(wired):
    assert "old.py:1:1" in wired.run("pre-commit", "run", "--all-files", code=1).stdout
    wired.run("pre-commit", "run", "--all-files", TACITLINT_BASE="HEAD")
    wired.commit({"new.py": "print(1)\n"})
    shown = wired.run("pre-commit", "run", "--all-files", TACITLINT_BASE="HEAD~", code=1).stdout
    assert "new.py" in shown and "old.py" not in shown
    wired.cli("check", "--waive-existing", "no-print")
    wired.run("pre-commit", "run", "--all-files")


def test_the_index_decides_and_not_the_disk(wired):
    wired.stage({"a.py": "print(1)\n"})
    wired.write({"a.py": "log(1)\n"})
    wired.run("git", "commit", "-m", "Bad staged", code=1)
    wired.stage({"old.py": "print(0)\nx = 1\n"})
    wired.write({"a.py": "print(1)\n"})
    wired.run("pre-commit", "run")
    wired.run("git", "commit", "-am", "Bad on disk, with -a", code=1)
    wired.git("commit", "-m", "Bad on disk only")


def test_a_warning_shows_once_however_many_batches_there_are(wired):
    wired.add_check("no-print", NO_PRINT | {"severity": "warning"})
    wired.stage({f"{'folder' * 30}/{number}.txt": "" for number in range(900)} | {"a.py": "print(1)\n"})
    shown = wired.run("pre-commit", "run").stdout
    assert shown.count("Ran 1 check") > 1 and shown.count("warning[no-print]") == 1


def test_a_merge_commit_over_old_findings_passes(wired):
    wired.run("pre-commit", "install", "-t", "pre-merge-commit")
    wired.git("checkout", "-qb", "topic")
    wired.commit({"theirs.py": "print(1)\n"})
    wired.git("checkout", "-q", "main")
    wired.commit({"ours.py": ""})
    assert "No findings" in wired.run("git", "merge", "topic", "-m", "Merge").output


def test_what_the_frameworks_exclude_leaves_out_is_said(no_print):
    no_print.stage({"migrations/a.py": "print(1)\n", "b.py": "x = 1\n"})
    assert "findings in migrations/a.py" in no_print.cli("gate", "pre-commit", "b.py").stderr
