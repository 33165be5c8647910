import os

import pytest

from support.clients import claude_code
from support.repo import NO_PRINT


@pytest.fixture
def lessons(repo):
    repo.write(
        {
            "papercuts/db.md": '---\npaths: ["db/**"]\n---\n- Lock rows in id order.\n',
            "papercuts/all.md": "- Rare advice.\n- Common advice. [hits: 9, advice]\n- Enforced. [hits: 2, promoted]\n",
            "papercuts/backlog/b.md": "- Shelved.\n",
        }
    )
    return repo


def read(repo, name, **payload):
    return repo.tool("Read", {"file_path": str(repo.root / name)}, **payload).context


def after_command(repo, command):
    return repo.tool("Bash", {"command": command}, event="PostToolUse").context


def test_a_scoped_lesson_shows_at_the_first_file_in_its_scope(lessons):
    assert read(lessons, "README.md") == ""
    assert "Lock rows" in read(lessons, "db/a.md")
    assert read(lessons, "db/b.md") == ""


def test_a_subagent_is_shown_a_lesson_too(lessons):
    read(lessons, "db/a.md")
    assert "Lock rows" in read(lessons, "db/a.md", agent_id="sub")


def test_a_lesson_shows_again_after_a_compaction(lessons):
    read(lessons, "db/a.md")
    lessons.hook("SessionStart", source="compact")
    assert "Lock rows" in lessons.try_write("db/a.md", "").context


def test_a_refused_edit_uses_up_no_lesson(lessons):
    lessons.add_check("no-print", NO_PRINT)
    assert lessons.try_write("db/a.py", "print(1)").context == ""
    assert "Lock rows" in lessons.try_write("db/a.py", "log(1)").context


def test_the_checklist_has_the_active_unscoped_lessons_with_the_most_hits_first(lessons):
    lessons.cli("capture", "General advice.", "--global")
    lines = read(lessons, "a.py").splitlines()
    assert lines[0] == "tacitlint: Lessons from earlier reviews:"
    assert [line.split()[1] for line in lines[1:]] == ["Common", "Rare", "General"]


def test_the_checklist_shows_only_at_the_first_code(lessons):
    assert "Common" in read(lessons, "a.py")
    assert read(lessons, "b.py") == ""


def test_the_checklist_shows_only_after_the_first_commit(lessons):
    assert after_command(lessons, "echo git commit") == ""
    assert "Common" in after_command(lessons, "git commit -m a")
    assert after_command(lessons, "git commit -m b") == ""


def test_elsewhere_only_global_lessons_show_and_nothing_is_written(bare_repo):
    bare_repo.cli("capture", "General advice.", "--global")
    assert "General" in read(bare_repo, "a.py")
    assert bare_repo.hook("UserPromptSubmit", prompt="Hi").answer == {}
    assert bare_repo.git("status", "--porcelain", "--ignored") == ""


def test_advice_stays_within_the_agents_limit(repo):
    many = "".join(f"- Lesson {n} {'word ' * 100}[hits: {n}]\n" for n in range(1, 40))
    repo.write(
        {
            "papercuts/a.md": many,
            "papercuts/b.md": f"---\npaths: '*.py'\n---\n{many.replace('Lesson', 'Rule')}",
        }
    )
    shown = read(repo, "a.py")
    assert len(shown) < 10_000
    assert "Lesson 39" in shown
    assert "Rule 39" in shown
    assert "Lesson 1 " not in shown


def test_the_reminder_comes_at_the_first_prompt_and_every_tenth(repo):
    assert repo.hook("UserPromptSubmit", prompt="<task-notification>").context == ""
    assert [n for n in range(12) if repo.hook("UserPromptSubmit", prompt="Go").context] == [0, 10]
    repo.hook("SessionStart", source="compact")
    assert "capture" in repo.hook("UserPromptSubmit", prompt="Go").context


@pytest.mark.parametrize(
    "line",
    ["gh pr view 3 --comments", "gh api repos/o/r/pulls/3/comments | jq .", "glab mr view 3 --comments"],
)
def test_reading_review_comments_points_to_the_skill(repo, line):
    assert "why did I write it that way?" in after_command(repo, line)


@pytest.mark.parametrize("line", ["gh pr view 3", "gh api repos/o/r/issues/3/comments -f body=hi"])
def test_other_commands_about_a_review_do_not(repo, line):
    assert after_command(repo, line) == ""


def test_from_review_comments_to_a_refused_write_with_the_real_client(repo):
    repo.cli("init")
    repo.write({"../bin/gh": "#!/bin/sh\necho 'Please do not shell out here.'\n"})
    os.chmod(repo.root.parent / "bin/gh", 0o755)
    path = f"{repo.root.parent / 'bin'}:{repo.env['PATH']}"
    first = [
        claude_code.shell("gh pr view 1 --comments"),
        claude_code.shell("tacitlint capture 'Never use `os.system`.' --why Habit"),
    ]
    told = claude_code.session(repo, first, PATH=path).told
    assert "those are review comments" in told
    assert "never-use-os-system: 1 hit" in told
    second = [
        claude_code.shell("tacitlint capture --same-as never-use-os-system"),
        claude_code.shell("tacitlint promote"),
        claude_code.write(repo, "a.py", "import os\nos.system('ls')\n"),
    ]
    told = claude_code.session(repo, second, PATH=path).told
    assert "It is due" in told
    assert "error[never-use-os-system]" in told
    assert not (repo.root / "a.py").exists()
