"""`init` and `uninstall` as a whole."""

import shutil

FIRST_INIT_OUTPUT = """\
Wrote tacitlint.toml.
Made papercuts/.
Made checks/.
Installed Claude Code's hooks in .claude/settings.json.
Installed the hooks for launches from a subfolder in .claude/settings.local.json.
Wrote the skill .claude/skills/tacitlint-capture/SKILL.md.
Wrote the skill .claude/skills/tacitlint-promote/SKILL.md.
Wrote the skill .claude/skills/tacitlint-sync/SKILL.md.
Installed the git hook .git/hooks/pre-commit.
Installed the git hook .git/hooks/pre-push.

To share this with your team: git add tacitlint.toml .claude/settings.json \
.claude/skills/tacitlint-capture/SKILL.md .claude/skills/tacitlint-promote/SKILL.md \
.claude/skills/tacitlint-sync/SKILL.md
"""


def test_init_says_what_it_did_and_what_to_stage(bare_repo):
    assert bare_repo.cli("init").stdout == FIRST_INIT_OUTPUT


def test_init_does_not_suggest_staging_ignored_files(bare_repo):
    bare_repo.write({".gitignore": ".claude/\n"})
    assert bare_repo.cli("init").stdout.endswith("git add tacitlint.toml\n")


def test_a_second_init_changes_nothing(repo):
    repo.cli("init")
    repo.commit()
    assert repo.cli("init").stdout == "Everything was already installed.\n"
    assert repo.git("status", "--porcelain") == ""


def test_init_warns_that_lefthook_would_replace_the_hooks(repo):
    repo.write({"lefthook.yml": ""})
    assert "`lefthook install` would replace these git hooks" in repo.cli("init").stdout


def test_init_needs_a_git_repository(repo):
    shutil.rmtree(repo.root / ".git")
    assert "is not a git repository" in repo.cli("init", code=2).stderr


def test_uninstall_leaves_no_file_of_ours(no_print):
    no_print.cli("init")
    no_print.cli("uninstall")
    assert no_print.git("status", "--porcelain", "--ignored") == ""
    assert not (no_print.root / ".git/hooks/pre-commit").exists()
    assert not (no_print.root / ".git/hooks/pre-push").exists()
    assert list((no_print.root / ".git/tacitlint").iterdir()) == []


def test_uninstall_outside_git_has_nothing_to_do(repo):
    shutil.rmtree(repo.root / ".git")
    assert repo.cli("uninstall").stdout == "Nothing was installed.\n"
