import tomllib

import pytest

from support.repo import KAFKA_LESSON


def test_the_kafka_lesson_in_a_repository_with_no_commits(bare_repo):
    repo = bare_repo
    repo.write({"papercuts/kafka.md": KAFKA_LESSON, "src/Messages/A.cs": "IList a;\n"})
    shown = repo.cli("promote").stdout
    assert "1 match" in shown
    assert "TACITLINT_BASE" in shown
    assert "--waive-existing kafka-lists" in shown
    assert tomllib.loads(repo.read("checks/kafka-lists.toml")) == {
        "message": "Kafka payloads: use `List`, not `IList`.",
        "why": "The consumer cannot deserialize an interface.",
        "paths": ["src/Messages/**"],
        "bad": ["IList"],
        "good": ["List"],
        "grep": {"regex": "IList"},
    }
    assert repo.read("papercuts/kafka.md") == KAFKA_LESSON.replace("kafka-lists]", "kafka-lists, promoted]")
    assert '"event": "adopted", "source": "", "hits": 3' in repo.run("sh", "-c", "cat papercuts/log/*").stdout
    repo.commit()
    repo.cli("promote")
    repo.cli("promote", "kafka-lists")
    assert repo.git("status", "--porcelain") == ""


def test_a_check_that_a_person_edited_is_kept(repo):
    repo.write({"papercuts/kafka.md": KAFKA_LESSON})
    repo.cli("promote")
    edited = repo.read("checks/kafka-lists.toml").replace("Kafka payloads", "Events")
    repo.write({"checks/kafka-lists.toml": edited})
    repo.cli("promote", "kafka-lists")
    assert repo.read("checks/kafka-lists.toml") == edited


def test_one_hit_is_not_due_and_a_foreign_checks_folder_is_left_alone(bare_repo):
    bare_repo.write({"papercuts/a.md": "- No. `grep -r XXX .`\n", "checks/health.py": ""})
    assert "Nothing is due" in bare_repo.cli("promote").stdout
    bare_repo.cli("promote", "--all")
    assert 'checks = ".tacitlint/checks"' in bare_repo.read("tacitlint.toml")
    assert "generated from the regex" in next((bare_repo.root / ".tacitlint/checks").iterdir()).read_text()


@pytest.mark.parametrize(("good", "code", "state"), [("log(x)", 0, "promoted"), ("print()", 1, "open")])
def test_a_check_block_is_proven(repo, good, code, state):
    block = f'bad = ["print(x)"]\n  good = ["{good}"]\n  [python]\n  call = "print"'
    repo.write({"papercuts/a.md": f"- Do not print. [hits: 2]\n  ```check\n  {block}\n  ```\n"})
    repo.cli("promote", code=code)
    assert repo.json("list")["papercuts"][0]["state"] == state


RULES = "# Rules\n\n- Never use `os.system`.\n- Think before you write.\n"


def test_from_a_file_leaves_it_unchanged_and_a_dry_run_writes_nothing(bare_repo):
    bare_repo.commit({"RULES.md": RULES, "a.py": "import os\nos.system('a')\n"})
    shown = bare_repo.cli("promote", "--dry-run", "--from", "RULES.md").stdout
    assert "1 match in 1 file\n    a.py:2:1" in shown
    assert "It is pending: `tacitlint promote --draft` would ask a model." in shown
    assert bare_repo.git("status", "--porcelain") == ""
    bare_repo.cli("promote", "--from", "RULES.md")
    assert bare_repo.git("status", "--porcelain") == "?? checks/\n?? tacitlint.toml"
    assert bare_repo.found() == ["a.py:2"]


def test_advice_keeps_its_reason_until_an_edit_reopens_it(repo):
    repo.write({"papercuts/a.md": "- Avoid `useMemo` for cheap values. [hits: 2, id: memo]\n"})
    repo.cli("promote")
    assert "advice" in repo.read("papercuts/a.md")
    assert "its wording takes a model to read" in repo.cli("explain", "memo").stdout
    assert "Nothing is due" in repo.cli("promote").stdout
    repo.write({"papercuts/a.md": repo.read("papercuts/a.md").replace(" for cheap values", "")})
    assert "promoted memo" in repo.cli("promote").stdout
    assert "[grep]" in repo.cli("explain", "memo").stdout


def test_a_check_that_would_have_stopped_many_commits_starts_as_a_warning(repo):
    for number in range(20):
        repo.commit({f"{number}.py": "os.system(a)" if number < 3 else ""})
    repo.write({"papercuts/a.md": "- Never use `os.system`. [hits: 2, id: shell]\n"})
    assert "would have stopped 3 of the last 20 commits" in repo.cli("promote").stdout
    assert tomllib.loads(repo.read("checks/shell.toml"))["severity"] == "warning"


def test_draft_without_claude_says_so_and_loses_nothing(repo):
    repo.commit({"papercuts/a.md": "- Think. [hits: 2]\n"})
    assert "`copilot` is on PATH, so no model" in repo.cli("promote", "--draft", code=2).stderr
    assert repo.git("status", "--porcelain") == ""
