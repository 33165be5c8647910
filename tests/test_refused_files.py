"""A stored file that is not UTF-8, or has a newer format, is named and left as it is. The others still count."""

import pytest

from tacitlint.core import home
from tacitlint.promote import check_file

NOT_UTF_8 = "line 1 is not UTF-8"
NEWER = "`version` is 2, which needs a newer tacitlint"
LEGACY_LESSONS = "- 函数要短小。 [hits: 1, id: short]\n".encode("gbk")


@pytest.fixture
def personal(repo):
    """The project's folder in the data folder."""
    return repo.home / f".local/share/tacitlint/projects/project-{home.checksum(str(repo.root.resolve()))}"


class TestLessons:
    @pytest.fixture(autouse=True)
    def _lessons(self, repo):
        repo.write({"papercuts/a.md": LEGACY_LESSONS, "papercuts/b.md": "- Ask early. [hits: 1, id: ask]\n"})

    @pytest.mark.parametrize("command", ["list", "recall early", "classify early"])
    def test_a_command_that_reads_shows_the_others(self, repo, command):
        result = repo.cli(*command.split(), code=2)
        assert "Ask early." in result.stdout
        assert f"papercuts/a.md: {NOT_UTF_8}" in result.stderr

    def test_the_agent_is_told_the_others_and_the_cause(self, repo):
        context = repo.try_write("a.py", "x = 1\n").context
        assert "Ask early." in context
        assert f"papercuts/a.md: {NOT_UTF_8}" in context

    @pytest.mark.parametrize("command", ["audit --fix", "capture --same-as short", "promote --all"])
    def test_a_command_that_writes_changes_nothing(self, repo, command):
        repo.commit()
        assert f"papercuts/a.md: {NOT_UTF_8}" in repo.cli(*command.split(), code=2).stderr
        assert repo.git("status", "--porcelain") == ""


def test_import_takes_the_other_files(repo):
    repo.write({"old/a.md": LEGACY_LESSONS, "old/b.MARKDOWN": "- Ask early.\n"})
    assert f"old/a.md: {NOT_UTF_8}" in repo.cli("import", "old", code=2).stderr
    assert (repo.root / "papercuts/ask-early.md").exists()


def test_promote_refuses_a_lessons_file_outside_the_store(repo):
    repo.write({"lessons.md": LEGACY_LESSONS})
    assert "it is not UTF-8" in repo.cli("promote", "--from", "lessons.md", code=2).stderr


@pytest.mark.parametrize("command", ["capture --same-as ask", "capture Read.", "audit --fix"])
def test_nothing_is_written_beside_a_newer_log(repo, command):
    lesson = "- Ask early. [hits: 1, id: ask]\n"
    repo.commit({"papercuts/a.md": lesson, "papercuts/log/a.jsonl": '{"v": 2, "about": "ask"}\n'})
    assert f"a.jsonl: {NEWER}" in repo.cli(*command.split(), code=2).stderr
    assert repo.git("status", "--porcelain") == ""


def test_sync_does_not_replace_a_newer_check(repo):
    table = {"version": 2, "message": "No.", "command": {"match": "make clean"}}
    repo.write({"AGENTS.md": "- Never run `make clean`.\n"})
    repo.cli("sync")
    newer_check = check_file.render(table, check_file.SYNC)
    repo.write(
        {"AGENTS.md": "- Never run `make clean -j`.\n", "checks/never-run-make-clean.toml": newer_check}
    )
    repo.cli("sync", code=None)
    assert repo.read("checks/never-run-make-clean.toml") == newer_check


def test_a_newer_last_block_is_kept_and_the_gate_still_refuses(no_print, personal):
    path = personal / "last-block/no-print"
    no_print.write({path: '{"v": 2}'})
    assert no_print.try_write("a.py", "print(1)\n").decision == "deny"
    assert path.read_text() == '{"v": 2}'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("Le café ferme.\n".encode("cp1252"), NOT_UTF_8, id="not UTF-8"),
        pytest.param(b"---\nname: bad\nid: bad\nversion: 2\n---\nText\n", NEWER, id="newer"),
    ],
)
class TestNotesAndInstincts:
    def test_the_other_notes_are_found(self, repo, personal, content, cause):
        repo.write({personal / "memory/bad.md": content, personal / "memory/good.md": "Use the VPN.\n"})
        result = repo.cli("recall", "VPN", code=2)
        assert "Use the VPN." in result.stdout
        assert f"bad.md: {cause}" in result.stderr

    def test_a_note_is_not_replaced(self, repo, personal, content, cause):
        repo.write({personal / "memory/bad.md": content})
        assert cause in repo.cli("remember", "New.", "--name", "bad", code=2).stderr
        assert (personal / "memory/bad.md").read_bytes() == content

    def test_an_instinct_is_not_rewritten(self, repo, personal, content, cause):
        repo.write({personal / "instincts/bad.md": content})
        assert f"bad.md: {cause}" in repo.cli("mine", code=2).stderr
        assert (personal / "instincts/bad.md").read_bytes() == content
