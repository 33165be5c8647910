import re
import subprocess
import tomllib

import pytest

from support.repo import KAFKA_LESSON
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters.grep import translate


def test_the_kafka_lesson_in_a_repository_with_no_commits(bare_repo):
    repo = bare_repo
    repo.write({"papercuts/kafka.md": KAFKA_LESSON, "src/Messages/A.cs": "IList a;\n"})
    shown = repo.cli("promote").stdout
    assert "1 match" in shown and "TACITLINT_BASE" in shown and "--waive-existing kafka-lists" in shown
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


SAMPLES = "foo(x)\nfoo\nfoobar\nFOO\na+b\naab\na|b\nb\nx{2}\nxx\n*a\na\\b\n  7\nfoo.bar\n-v\na^b$c\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "'foo('", r"'foo\|b$'", "a+b", r"'a\+b'", "-E 'a+b'", r"-E 'foo\(|^b'", "-F foo.", "-iw foo", "-x foo",
        "'x{2}'", r"'x\{2\}'", "'*a'", r"'[\]'", "'[[:space:]][[:digit:]]'", r"'\<bar\>'", "-e -v -e FOO",
        r"-P '\d'", "'a^b$c'", "-w 'foo('", r"'\(x\)\1'",
    ],
)  # fmt: skip
def test_a_grep_keeps_its_meaning(arguments):
    table = translate.to_table(f"grep {arguments}", ".")["grep"]
    theirs = subprocess.run(f"grep {arguments}", shell=True, input=SAMPLES, capture_output=True, text=True)
    flags = re.IGNORECASE if table.get("ignore_case") else 0
    assert [
        line for line in SAMPLES.splitlines() if re.search(table["regex"], line, flags)
    ] == theirs.stdout.splitlines()


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("grep -rn x .", []),
        ("grep -rn x --include='*.py' src lib/ --exclude-dir=gen", ["src/**/*.py", "lib/**/*.py", "!gen/"]),
        ("rg x -g '*.py' -g '!scratch/**'", ["*.py", "!scratch/**"]),
        ("rg -t go x ./cmd/", ["cmd/**/*.go"]),
        ("git grep -n x -- 'src/*.ts' ':!src/gen/'", ["src/**/*.ts", "!src/gen/**"]),
        ("grep x setup.py", ["/setup.py"]),
    ],
)
def test_a_grep_keeps_its_scope(command, paths):
    assert translate.to_table(command, "/nowhere")["paths"] == paths


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("grep x . | wc -l", "pipeline"),
        ("grep x .; touch y", "pipeline"),
        ('grep "$(touch y)" .', "substitution"),
        ("grep -v x .", "`-v`"),
        ("grep x ../other", "outside"),
        ("grep --nope x", "cannot be translated"),
    ],
)
def test_a_grep_that_cannot_be_kept_is_refused(command, reason):
    with pytest.raises(Decline, match=reason):
        translate.to_table(command, ".")
