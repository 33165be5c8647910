import json
import os

import pytest

from support.repo import NO_PRINT


@pytest.fixture
def wired(no_print):
    no_print.write({"a.py": ""})
    no_print.cli("init")
    return no_print


def test_a_probe_goes_through_every_gate(wired):
    shown = wired.cli("doctor").stdout
    assert shown.count("refused a probe") == 3 and "fix it" not in shown


def test_each_kind_of_silence_is_reported_with_its_remedy(wired):
    wired.add_check("nowhere", NO_PRINT | {"paths": ["gone/"]})
    wired.add_check("unproven", NO_PRINT | {"bad": ["fine()"]})
    wired.write({"checks/broken.toml": "[", "a.py": "x = 1  # tacitlint: ignore[no-print] once\n"})
    wired.write({".claude/settings.local.json": None, "sub/a": ""})
    os.chmod(wired.root / ".git/hooks/pre-push", 0o644)
    wired.run("tacitlint-hook", stdin="{")
    results = [own for own in wired.json("doctor", cwd="sub", code=1)["results"] if own["status"] != "ok"]
    said = [
        "subfolder",
        "not executable",
        "broken.toml",
        "misses its bad",
        "covers no file",
        "unused",
        "failed lately",
    ]
    assert all(words in own["text"] and own["remedy"] for words, own in zip(said, results, strict=True))


def test_a_gate_that_answers_nothing_fails(wired):
    (wired.root / ".git/tacitlint/tacitlint-hook").unlink()
    (wired.root / ".git/tacitlint/tacitlint-hook").symlink_to("/bin/true")
    assert "Claude Code's hook let a probe through" in wired.cli("doctor", code=1).stdout


def test_a_command_from_the_repository_is_never_run(wired):
    wired.write(
        {
            name: wired.read(name).replace('"t=', f'"touch {wired.root}/ran; t=')
            for name in (".claude/settings.json", ".claude/settings.local.json")
        }
    )
    wired.cli("doctor", code=1)
    assert not (wired.root / "ran").exists()


def test_uninstall_removes_only_what_is_ours(no_print):
    theirs = {
        ".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}, indent=2)
        + "\n",
        ".pre-commit-config.yaml": "repos:\n  - repo: meta\n    hooks: []\n",
        ".git/hooks/pre-push": "#!/bin/sh\ntrue\n",
    }
    no_print.commit(theirs)
    os.chmod(no_print.root / ".git/hooks/pre-push", 0o755)
    no_print.cli("init")
    no_print.cli("uninstall")
    assert {name: no_print.read(name) for name in theirs} == theirs
    assert no_print.git("status", "--porcelain", "--ignored") == ""


def test_the_probe_goes_through_the_pre_commit_frameworks_entry(no_print):
    no_print.write({".pre-commit-config.yaml": "repos: []\n"})
    no_print.cli("init")
    assert "(through pre-commit) refused a probe" in no_print.cli("doctor").stdout
