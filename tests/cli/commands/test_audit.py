import re

import pytest
import yaml

from support.repo import CHECKOUT

# One hit on the lesson `read`, and then a line that a kill cut short.
LOG = '{"id": "1", "lesson": "read", "event": "hit"}\n{"id": "2", "les'


def listed(repo, field):
    """Return one field of each lesson, most hit first."""
    return [papercut[field] for papercut in repo.json("list")["papercuts"]]


def write_store(repo, lessons):
    repo.write({"tacitlint.toml": "cap = 2\n", "papercuts/a.md": lessons, "papercuts/log/a.jsonl": LOG})


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        pytest.param("- Read the error. [hits: 5, id: read, advice]\n", "claims 5 hits", id="counter ahead"),
        pytest.param("- Something else.\n", "read is in the log, and the lesson is gone", id="lesson gone"),
        pytest.param(
            "- Read the error. [hits: 1, id: read, promoted]\n", "checks/read.toml is gone", id="check gone"
        ),
        pytest.param(
            "- Read the error. [hits: 1, id: read]\n- One.\n- Two.\n- Three.\n", "the cap is 2", id="over cap"
        ),
    ],
)
def test_an_error_that_is_fixed_without_losing_a_lesson(repo, lessons, message):
    write_store(repo, lessons)
    texts = sorted(listed(repo, "text"))
    assert message in repo.cli("audit", code=1).stdout
    repo.cli("audit", "--fix", code=0)
    assert sorted(listed(repo, "text")) == texts


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        pytest.param("- Read the error. [hits: 1, id: read]\n- Read the error!\n", "is split", id="split"),
        pytest.param("- Read the error. [hits: 2, id: read]\n", "neither promoted nor advice", id="due"),
        pytest.param(
            "- Read the error. [hits: 1, id: read]\n- Name things well. [hits: 1, id: read]\n",
            "read is also the id of papercuts/a.md:2",
            id="one id twice",
        ),
    ],
)
def test_an_error_that_is_left_to_a_person(repo, lessons, message):
    write_store(repo, lessons)
    texts = sorted(listed(repo, "text"))
    assert message in repo.cli("audit", "--fix", code=1).stdout
    assert sorted(listed(repo, "text")) == texts


def test_a_flaw_comes_with_its_remedy(repo):
    write_store(repo, "- Something else.\n- Read the error. [hits: 5, id: read, advice]\n")
    assert repo.cli("audit", code=1).stdout.splitlines() == [
        "error: read claims 5 hits, and the log has 1.",
        "  fix it: tacitlint audit --fix",
        "Audited 2 lessons: 1 error, 0 warnings.",
    ]


def test_a_flaw_as_json(repo):
    write_store(repo, "- Read the error. [hits: 5, id: read, advice]\n")
    assert repo.json("audit", code=1)["flaws"] == [
        {
            "lesson": "read",
            "text": "claims 5 hits, and the log has 1",
            "remedy": "tacitlint audit --fix",
            "error": True,
        }
    ]


def test_a_store_that_only_capture_and_promote_wrote_passes(repo):
    repo.cli("capture", "Never use `os.system`.", "--source", "7")
    repo.cli("capture", "Never use `os.system` in `src/`.", "--same-as", *listed(repo, "id"), "--source", "8")
    repo.cli("promote")
    assert repo.cli("audit").stdout == "Audited 1 lesson: 0 errors, 0 warnings.\n"


def test_the_global_tier_is_audited_unless_local(repo):
    repo.cli("capture", "Read the error.", "--global")
    repo.cli("capture", "--same-as", "read-error")
    assert "tacitlint capture --from-global read-error TEXT" in repo.cli("audit", code=1).stdout
    repo.cli("audit", "--local", code=0)


def test_a_lock_that_cannot_be_verified_is_an_error(repo):
    repo.commit({"AGENTS.md": "- Be brief.\n"})
    repo.cli("sync")
    repo.write({"AGENTS.md": "<<<<<<< ours\n- Be brief.\n"})
    assert "tacitlint.lock cannot be verified" in repo.cli("audit", code=1).stdout


def test_a_rule_that_is_not_yet_synced_is_a_warning(repo):
    repo.commit({"AGENTS.md": "- Be brief.\n"})
    repo.cli("sync")
    repo.write({"AGENTS.md": "- Be brief.\n- Always ask first.\n"})
    assert "warning: AGENTS.md:2 is a new rule." in repo.cli("audit", code=0).stdout


def test_a_lesson_moved_to_the_backlog_keeps_its_headings_scope(repo):
    lessons = (
        "## In `src/api/`\n- Never use `print()`. [hits: 1, id: quiet]\n- Be brief. [hits: 2, id: brief]\n"
    )
    repo.write({"tacitlint.toml": "cap = 1\n", "papercuts/a.md": lessons})
    repo.cli("promote")
    repo.cli("audit", "--fix")
    assert listed(repo, "state") == ["advice", "backlog"]
    assert "scope: src/api/**" in repo.cli("promote", "quiet", "--dry-run").stdout


def test_a_lesson_in_the_backlog_can_be_left_as_advice(repo):
    repo.write({"papercuts/backlog/b.md": "- Check the wiring. [hits: 2, id: wiring]\n"})
    repo.cli("promote")
    assert repo.cli("audit").stdout == "Audited 1 lesson: 0 errors, 0 warnings.\n"


def test_two_branches_merge_without_loss_or_conflict(repo):
    def capture_on(branch, sources, new_lesson):
        repo.git("checkout", "-qb", branch, "main")
        for source in sources:
            repo.cli("capture", "--same-as", "read-error", "--source", source)
        repo.cli("capture", new_lesson, "--source", "9")
        repo.commit()

    repo.commit({"papercuts/a.md": "- Read the error.\n  Why: haste.\n- Name things well.\n"})
    capture_on("one", ["1"], "Test first.")
    capture_on("two", ["2", "3"], "Ask early.")
    repo.git("merge", "one", "-m", "Merge")

    # It exits with 1 both times, since the lesson is also due.
    assert "warning: read-error has 3 hits, and the log has 4" in repo.cli("audit", code=1).stdout
    repo.cli("audit", "--fix", code=1)
    assert listed(repo, "hits") == [4, 1, 1, 1]
    assert repo.read("papercuts/a.md").count("Read the error.") == 1


@pytest.mark.parametrize(
    ("staged", "exit_code"),
    [
        pytest.param({"a.py": ""}, 0, id="skipped for code"),
        pytest.param({"papercuts/a.md": "- A. [hits: 4]\n"}, 1, id="run for a lesson"),
    ],
)
def test_the_pre_commit_hook_runs_only_when_lessons_change(repo, staged, exit_code):
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    (audit_hook,) = [hook for hook in hooks if "audit" in hook["id"]]
    config = {"repos": [{"repo": "local", "hooks": [audit_hook | {"language": "system"}]}]}
    repo.commit({".pre-commit-config.yaml": yaml.safe_dump(config), "papercuts/a.md": "- A. [hits: 3]\n"})
    repo.stage(staged)
    repo.run("pre-commit", "run", code=exit_code)


class TestRewordedOnOneBranchAndHitOnAnother:
    LESSON = "- Keep functions small. [hits: 1, id: small]\n  Why: readers.\n"
    REWORD = ("--source", "2", "--reword", "Keep functions under 40 lines.")
    HIT = ("--source", "3")

    def merge(self, repo, ours, theirs):
        repo.commit({"tacitlint.toml": "promote_at = 9\n", "papercuts/a.md": self.LESSON})
        repo.git("branch", "theirs")
        for branch, arguments in [("theirs", theirs), ("main", ours)]:
            repo.git("checkout", "-q", branch)
            repo.cli("capture", "--same-as", "small", *arguments)
            repo.commit()
        repo.git("merge", "theirs", "-m", "Merge")

    @pytest.mark.parametrize(("ours", "theirs"), [(REWORD, HIT), (HIT, REWORD)], ids=["ours", "theirs"])
    def test_it_stays_one_lesson_with_the_new_wording(self, repo, ours, theirs):
        self.merge(repo, ours, theirs)
        assert listed(repo, "text") == ["Keep functions under 40 lines.\nWhy: readers."]
        repo.cli("audit", "--fix", code=0)
        assert re.sub(r"last: [\d-]+, ", "", repo.read("papercuts/a.md")) == (
            "- Keep functions under 40 lines. [hits: 3, id: small]\n  Why: readers.\n"
        )

    def test_two_new_wordings_are_left_to_a_person(self, repo):
        self.merge(repo, self.REWORD, ("--source", "3", "--reword", "Split long functions."))
        assert "small is also the id of papercuts/a.md:2" in repo.cli("audit", "--fix", code=1).stdout
        assert repo.run("grep", "-r", "small-2", "papercuts", code=1).stdout == ""


def test_many_lessons_of_one_file_are_fixed_at_once(repo):
    lessons = "".join(f"- Rule {n}. [hits: {n + 2}, id: r{n}, advice]\n" * 2 for n in range(4))
    repo.write({"tacitlint.toml": "cap = 2\npromote_at = 9\n", "papercuts/a.md": lessons})
    repo.cli("audit", "--fix", code=0)
    assert repo.read("papercuts/a.md") == (
        "- Rule 2. [hits: 4, id: r2, advice]\n- Rule 3. [hits: 5, id: r3, advice]\n"
    )
    assert listed(repo, "id") == ["r3", "r2", "r1", "r0"]


def test_a_lesson_in_a_refused_file_is_not_taken_for_gone(repo):
    write_store(repo, "- Lis l'énoncé. [hits: 1, id: read]\n".encode("cp1252"))
    audit = repo.cli("audit", code=2)
    assert audit.stdout == "Audited 0 lessons: 0 errors, 0 warnings.\n"
    assert audit.stderr == "error: papercuts/a.md: line 1 is not UTF-8. Save the file as UTF-8.\n"


def test_a_file_that_is_not_read_is_a_warning(repo):
    repo.write({"papercuts/team/b.md": "- Ask early.\n"})
    assert "warning: papercuts/team/b.md is not read." in repo.cli("audit", code=0).stdout
