import os

import pytest

from support import client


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


def ran(repo, command):
    return repo.tool("Bash", {"command": command}, event="PostToolUse").context


def test_a_scoped_lesson_shows_once_per_agent_and_again_after_compaction(lessons):
    assert read(lessons, "README.md") == ""
    assert "Lock rows" in read(lessons, "db/a.md") and read(lessons, "db/b.md") == ""
    assert "Lock rows" in read(lessons, "db/a.md", agent_id="sub")
    lessons.hook("SessionStart", source="compact")
    assert "Lock rows" in lessons.try_write("db/a.md", "").context


def test_the_checklist_shows_at_the_first_code_and_after_the_first_commit(lessons):
    lessons.cli("capture", "General advice.", "--global")
    shown = read(lessons, "a.py")
    assert shown.index("Common") < shown.index("Rare") and "General" in shown
    assert not any(word in shown for word in ("Enforced", "Shelved", "Lock"))
    assert read(lessons, "b.py") == ran(lessons, "echo git commit") == ""
    assert "Common" in ran(lessons, "git commit -m a") and ran(lessons, "git commit -m b") == ""


def test_elsewhere_only_global_lessons_show_and_nothing_is_written(bare_repo):
    bare_repo.cli("capture", "General advice.", "--global")
    assert "General" in read(bare_repo, "a.py")
    assert bare_repo.hook("UserPromptSubmit", prompt="Hi").answer == {}
    assert bare_repo.git("status", "--porcelain", "--ignored") == ""


def test_it_stays_within_the_hosts_limit(repo):
    many = "".join(f"- Lesson {n} {'word ' * 100}[hits: {n}]\n" for n in range(1, 40))
    repo.write(
        {
            "papercuts/a.md": many,
            "papercuts/b.md": f"---\npaths: '*.py'\n---\n{many.replace('Lesson', 'Rule')}",
        }
    )
    shown = read(repo, "a.py")
    assert len(shown) < 10_000 and "Lesson 39" in shown and "Rule 39" in shown and "Lesson 1 " not in shown


def test_the_reminder_comes_at_the_first_prompt_and_every_tenth(repo):
    assert repo.hook("UserPromptSubmit", prompt="<task-notification>").context == ""
    assert [n for n in range(12) if repo.hook("UserPromptSubmit", prompt="Go").context] == [0, 10]
    repo.hook("SessionStart", source="compact")
    assert "capture" in repo.hook("UserPromptSubmit", prompt="Go").context


def test_reading_review_comments_points_to_the_skill(repo):
    for line in (
        "gh pr view 3 --comments",
        "gh api repos/o/r/pulls/3/comments | jq .",
        "glab mr view 3 --comments",
    ):
        assert "why did I write it that way?" in ran(repo, line)
    assert ran(repo, "gh pr view 3") == ran(repo, "gh api repos/o/r/issues/3/comments -f body=hi") == ""


def test_from_review_comments_to_a_refused_write_with_the_real_client(repo, claude):
    repo.cli("init")
    repo.write({"../bin/gh": "#!/bin/sh\necho 'Please do not shell out here.'\n"})
    os.chmod(repo.root.parent / "bin/gh", 0o755)
    path = f"{repo.root.parent / 'bin'}:{repo.env['PATH']}"
    first = [
        client.bash("gh pr view 1 --comments"),
        client.bash("tacitlint capture 'Never use `os.system`.' --why Habit"),
    ]
    told = client.session(claude, repo, first, PATH=path)
    assert "those are review comments" in told and "never-use-os-system: 1 hit" in told
    second = [
        client.bash("tacitlint capture --same-as never-use-os-system"),
        client.bash("tacitlint promote"),
        client.write(repo, "a.py", "import os\nos.system('ls')\n"),
    ]
    told = client.session(claude, repo, second, PATH=path)
    assert "It is due" in told and "error[never-use-os-system]" in told and not (repo.root / "a.py").exists()
