"""`check --fix` and `check --diff`."""

import json
import os

import pytest

from support.repo import NO_PRINT

LOG = NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log($$$A)"}}


@pytest.fixture
def two_findings(repo):
    repo.add_check("log", LOG)
    repo.commit({"a b/é.py": b"x = 1\r\nprint(1)\r\n# caf\xe9", "b.py": b"print(2)\n"})
    return repo


def test_check_says_how_many_findings_it_can_fix(two_findings):
    assert "`check --fix` can fix 2 findings." in two_findings.cli("check", code=1).stdout


def test_fix_rewrites_only_the_findings(two_findings):
    done = two_findings.cli("check", "--fix")
    assert "Fixed 2 findings in 2 files." in done.stderr
    assert "No findings." in done.stdout
    assert (two_findings.root / "a b/é.py").read_bytes() == b"x = 1\r\nlog(1)\r\n# caf\xe9"


def test_diff_writes_nothing(two_findings):
    two_findings.cli("check", "--diff", code=1)
    assert two_findings.git("status", "--porcelain") == ""


def test_diff_is_a_patch_for_what_fix_does(two_findings):
    two_findings.run("sh", "-c", "tacitlint check --diff > ../fixes.patch", code=1)
    two_findings.cli("check", "--fix")
    two_findings.git("apply", "--reverse", "../fixes.patch")
    assert two_findings.git("status", "--porcelain") == ""


def test_fix_does_not_work_on_the_index(two_findings):
    assert "whole files" in two_findings.cli("check", "--fix", "--staged", code=2).stderr


def test_a_fix_that_breaks_the_syntax_is_named_and_still_fails(repo):
    repo.add_check(
        "no-stop", {"bad": ["stop()"], "good": ["go()"], "grep": {"regex": r"stop\(\)", "fix": ""}}
    )
    repo.write({"a.py": "if x:\n    stop()\n"})
    stderr = repo.cli("check", "--fix", code=1).stderr
    assert "Not fixed in a.py: with `no-stop`, the file would no longer parse." in stderr


def test_a_finding_with_no_safe_edit_is_named(repo):
    repo.add_check("log", NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log()"}})
    repo.write({"a.py": "print(1,  # why\n    2)\n"})
    assert "Not fixed at a.py:1: `log` has no safe rewrite here." in repo.cli("check", "--fix", code=1).stderr


def test_a_notebook_is_not_rewritten(repo):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "print(1)"}]})
    repo.add_check("log", LOG)
    repo.write({"a.ipynb": notebook})
    assert "Not fixed in a.ipynb: notebooks are not rewritten." in repo.cli("check", "--fix", code=1).stderr
    assert repo.read("a.ipynb") == notebook


def test_diff_names_what_it_leaves_out(repo):
    repo.add_check("log", NO_PRINT | {"pattern": NO_PRINT["pattern"] | {"fix": "log()"}})
    repo.write({"a.py": "print(1,  # why\n    2)\n"})
    assert "Not fixed at a.py:1" in repo.cli("check", "--diff", code=1).stderr


def test_a_fix_that_would_join_statements_is_named(repo):
    pattern = {"language": "javascript", "match": "log($A)", "fix": ""}
    repo.add_check("no-log", {"bad": ["log(1)"], "good": ["go()"], "pattern": pattern})
    repo.write({"a.js": "a = b\nlog(1);\n[1].forEach(f)\n"})
    stderr = repo.cli("check", "--fix", code=1).stderr
    assert "Not fixed in a.js: with `no-log`, the code would change its meaning." in stderr


REWRITES = [pytest.param(["--fix"], id="fix"), pytest.param(["--waive-existing", "log"], id="waive")]


@pytest.mark.parametrize("flags", REWRITES)
def test_a_hard_link_follows_the_rewritten_file(two_findings, flags):
    link = two_findings.root.parent / "link.py"
    link.hardlink_to(two_findings.root / "b.py")
    two_findings.cli("check", *flags)
    assert link.samefile(two_findings.root / "b.py")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
@pytest.mark.parametrize("flags", REWRITES)
def test_a_rewritten_file_keeps_its_owner(two_findings, flags):
    file = two_findings.root / "b.py"
    os.chown(file, 1234, 5678)
    two_findings.cli("check", *flags)
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)
