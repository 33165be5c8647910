"""The notes and lessons that a prompt brings."""

from pathlib import Path

import pytest

from support.clients import claude_code

LESSON = "- Rebuild the thumbnail cache after a resize.\n"
ABOUT_NOTE = "Why does the staging deploy hang?"
ABOUT_LESSON = "The thumbnail is stale after a resize"
HISTORY = (
    "It was first seen in the spring, and cost an afternoon. " * 12
)  # too long to be a guess at the start


def add_note(repo, name, description, body, note_type="project"):
    header = f"---\nname: {name}\ndescription: {description}\ntype: {note_type}\n---\n"
    repo.write({repo.home / f".local/share/tacitlint/memory/{name}.md": header + body})


def ask(repo, prompt):
    """Return what a prompt brings, without the reminder to capture corrections."""
    reply = repo.hook("UserPromptSubmit", prompt=prompt)
    assert reply.notice == ""
    return reply.context.partition("tacitlint: when the user corrects you")[0].strip()


@pytest.fixture
def notes(repo):
    add_note(repo, "staging-vpn", "Staging deploys need the VPN", f"A deploy hangs without it.\n{HISTORY}")
    add_note(repo, "invoices", "Invoices are immutable", f"Issue a credit note.\n{HISTORY}")
    return repo


def test_a_prompt_brings_the_name_and_body_of_the_note_that_applies(notes):
    assert ask(notes, ABOUT_NOTE) == (
        "tacitlint: notes and lessons that may apply to this request:\n"
        "- [project] staging-vpn: Staging deploys need the VPN\n"
        f"  A deploy hangs without it.\n  {HISTORY.strip()}"
    )


@pytest.mark.parametrize(
    "prompt",
    [
        pytest.param("yes, continue", id="assent"),
        pytest.param("", id="empty"),
        pytest.param("Add a dark theme to the settings page, with a note on contrast", id="one shared word"),
        pytest.param("/staging-deploy", id="name of a slash command"),
        pytest.param('NEAR(a "b) OR * ^c:d \0 \ud800', id="query syntax and broken text"),
        pytest.param("好的，继续", id="Chinese assent"),
    ],
)
def test_an_unrelated_prompt_brings_nothing(notes, prompt):
    assert ask(notes, prompt) == ""


@pytest.mark.parametrize(
    "prompt",
    [
        pytest.param("/debug the staging deploy", id="argument of a slash command"),
        pytest.param("stagingDeploy hangs", id="camel case"),
        pytest.param("".join(f"at frame{n}\n" for n in range(20_000)) + ABOUT_NOTE, id="under a long paste"),
    ],
)
def test_a_request_is_found_in_any_form(notes, prompt):
    assert "staging-vpn" in ask(notes, prompt)


def test_a_prompt_in_chinese_brings_a_note_in_chinese(notes):
    add_note(notes, "vpn", "预发环境部署需要连接内网", "否则会超时。")
    assert "否则会超时" in ask(notes, "帮我把这个部署到预发环境")


def test_a_note_comes_once_and_again_after_a_compaction(notes):
    ask(notes, ABOUT_NOTE)
    assert ask(notes, ABOUT_NOTE) == ""
    notes.hook("SessionStart", source="compact")
    assert "staging-vpn" in ask(notes, ABOUT_NOTE)


def test_a_note_that_came_at_the_start_does_not_come_at_a_prompt(notes):
    notes.commit(message="Let the staging deploy wait for the VPN")
    assert "staging-vpn" in notes.hook("SessionStart").context
    assert ask(notes, ABOUT_NOTE) == ""


def test_every_note_about_the_user_comes_at_the_start(notes):
    for number in range(12):
        add_note(notes, f"habit{number}", "A habit", HISTORY * 3, note_type="user")
    assert notes.hook("SessionStart").context.count("- [user] habit") == 12


def test_a_long_note_is_cut_and_says_where_the_rest_is(repo):
    add_note(repo, "staging", "Staging deploys", "A staging deploy may hang.\n" * 500)
    context = ask(repo, ABOUT_NOTE)
    assert len(context) < 2_500
    assert Path(context.rpartition("The rest is in ")[2]).name == "staging.md"


def test_a_damaged_index_is_built_again(notes):
    ask(notes, "Hello")
    (index,) = notes.home.rglob("prompt-index-1.sqlite")
    index.write_bytes(b"junk" * 500)
    assert "staging-vpn" in ask(notes, ABOUT_NOTE)


def test_a_prompt_brings_a_lesson_from_the_backlog(repo):
    repo.write({"papercuts/backlog/a.md": LESSON})
    assert "after a resize. (rebuild-thumbnail-cache-resize, 1×)" in ask(repo, ABOUT_LESSON)


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"papercuts/candidates/a.md": LESSON}, id="candidate"),
        pytest.param({"papercuts/a.md": f"{LESSON.strip()} [hits: 2, promoted]\n"}, id="promoted"),
    ],
)
def test_a_prompt_never_brings(repo, files):
    repo.write(files | {"papercuts/other.md": "- Keep functions short.\n"})
    assert ask(repo, ABOUT_LESSON) == ""


def test_a_lesson_from_a_prompt_comes_neither_at_a_file_nor_after_a_commit(repo):
    repo.write({"papercuts/a.md": LESSON, "papercuts/b.md": "- Thumbnails go stale.\n  Scope: *.py\n"})
    assert ask(repo, ABOUT_LESSON).count("\n- ") == 2
    assert repo.try_write("a.py", "").context == ""
    assert repo.tool("Bash", {"command": "git commit -m a"}, event="PostToolUse").context == ""


def test_the_real_client_gives_the_model_a_recalled_note_once(notes):
    notes.cli("init")
    first = claude_code.session(notes, ["done"], prompt=ABOUT_NOTE).told
    assert first.count("A deploy hangs without it.") == 1
    assert "credit note" not in first
    resumed = claude_code.session(notes, ["done"], "--continue", prompt=f"Again: {ABOUT_NOTE}").told
    assert "Again: " in resumed
    assert resumed.count("A deploy hangs without it.") == 1
