import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from support.repo import CHECKOUT
from tacitlint.papercuts import markdown, marker, papercut
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file


def capture(repo, *args, **options):
    return repo.json("capture", *args, code=0, **options)


def test_a_source_counts_once_and_the_second_hit_is_due(bare_repo):
    repo = bare_repo
    name = capture(repo, "Never use `os.system`.", "--why", "I copied a snippet.", "--source", "PR #7")["id"]
    assert capture(repo, "--same-as", name, "--source", "https://host/o/r/pull/7#r1")["hits"] == 1
    assert (
        f"tacitlint promote {name}"
        in repo.cli("capture", "--same-as", name, CLAUDE_CODE_SESSION_ID="s").stdout
    )
    assert capture(repo, "Again!", "--same-as", name, CLAUDE_CODE_SESSION_ID="s")["hits"] == 2
    assert f"--same-as {name}" in repo.cli("capture", "never use `os.system`", code=2).stderr
    assert capture(repo, "Never use `os.popen`.")["nearest"] == [name]
    capture(repo, "Never use `os.system` in `src/`.", "--same-as", name, "--source", "8")
    assert (
        repo.json("list")["papercuts"][0]["text"]
        == "Never use `os.system` in `src/`.\nWhy: I copied a snippet."
    )
    capture(repo, "Never use `os.popen`.", "--new")
    repo.cli("promote")
    repo.cli("audit")


def test_examples_become_the_check(repo):
    name = capture(
        repo, "Load safely.", "--bad", "yaml.load(a)", "--good", "yaml.safe_load(a)", "--paths", "src/*.py"
    )["id"]
    repo.cli("promote", name)
    assert repo.try_write("src/a.py", "from yaml import load\nload(f)").decision == "deny"


def test_a_global_lesson_gets_a_local_form(repo):
    general = capture(repo, "Serialized types must be concrete.", "--global", "--source", "1")["id"]
    assert "--from-global" in repo.cli("capture", "--same-as", general, "--source", "2").stdout
    repo.cli("audit", code=1)
    repo.cli("audit", "--local")
    local = capture(repo, "Use `List`, not `IList`.", "--from-global", general)
    assert local["due"] and general in repo.cli("explain", local["id"]).stdout
    assert repo.json("list", "--global")["papercuts"][0]["state"] == "promoted"


def test_at_the_cap_a_lesson_goes_to_the_backlog(repo):
    repo.write({"tacitlint.toml": "cap = 1\n"})
    first = capture(repo, "Read the error.")["id"]
    done = repo.cli("capture", "Name things well.")
    assert "papercuts/backlog/" in done.stdout and first in done.stderr


@pytest.mark.parametrize(
    ("lessons", "said", "is_fixable"),
    [
        ("- Read the error. [hits: 5, id: read, advice]\n", "claims 5 hits", True),
        ("- Something else.\n", "read is in the log, and the lesson is gone", True),
        ("- Read the error. [hits: 1, id: read]\n- Read the error!\n", "is split", False),
        ("- Read the error. [hits: 2, id: read]\n", "neither promoted nor advice", False),
        ("- Read the error. [hits: 1, id: read, promoted]\n", "checks/read.toml is gone", True),
        ("- Read the error. [hits: 1, id: read]\n- One.\n- Two.\n- Three.\n", "the cap is 2", True),
    ],
)
def test_audit(repo, lessons, said, is_fixable):
    repo.write({"tacitlint.toml": "cap = 2\n", "papercuts/a.md": lessons})
    repo.write({"papercuts/log/a.jsonl": '{"id": "1", "lesson": "read", "event": "hit"}\n{"id": "2", "les'})
    texts = sorted(own["text"] for own in repo.json("list")["papercuts"])
    assert said in repo.cli("audit", code=1).stdout
    repo.cli("audit", "--fix", code=0 if is_fixable else 1)
    assert sorted(own["text"] for own in repo.json("list")["papercuts"]) == texts


def test_the_audit_hook_runs_only_when_lessons_change(repo):
    (hook,) = [
        own
        for own in yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
        if "audit" in own["id"]
    ]
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    repo.commit({".pre-commit-config.yaml": yaml.safe_dump(config), "papercuts/a.md": "- A. [hits: 3]\n"})
    repo.stage({"a.py": ""})
    repo.run("pre-commit", "run")
    repo.stage({"papercuts/a.md": "- A. [hits: 4]\n"})
    repo.run("pre-commit", "run", code=1)


def test_two_branches_merge_without_loss_or_conflict(repo):
    repo.commit({"papercuts/a.md": "- Read the error.\n  Why: haste.\n- Name things well.\n"})
    for branch, sources, new in (("one", "1", "Test first."), ("two", "23", "Ask early.")):
        repo.git("checkout", "-qb", branch, "main")
        for source in sources:
            capture(repo, "--same-as", "read-error", "--source", source)
        capture(repo, new, "--source", "9")
        repo.commit()
    repo.git("merge", "one", "-m", "Merge")
    assert "warning: read-error has 3 hits, and the log has 4" in repo.cli("audit", code=None).stdout
    repo.cli("audit", "--fix", code=None)
    assert [own["hits"] for own in repo.json("list")["papercuts"]] == [4, 1, 1, 1]
    assert repo.read("papercuts/a.md").count("Read the error.") == 1


def test_sixteen_at_once_lose_no_hit(repo):
    name = capture(repo, "Read the error.")["id"]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda number: capture(repo, "--same-as", name, "--source", f"s{number}"), range(16)))
    assert repo.json("list")["papercuts"][0]["hits"] == 17


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_during_a_write_leaves_every_file_whole(repo, step):
    name = capture(repo, "Read the error.")["id"]
    program = (
        f"import os, tacitlint.cli; os.{step} = lambda *_: os.kill(os.getpid(), 9); tacitlint.cli.main()"
    )
    killed = subprocess.run(
        ["python", "-c", program, "capture", "--same-as", name], cwd=repo.root, env=repo.env
    )
    assert killed.returncode == -9 and repo.json("list")["papercuts"][0]["text"] == "Read the error."
    assert capture(repo, "--same-as", name)["hits"] >= 2


PIECES = [
    "word",
    " ",
    "\n",
    "\n\n",
    "`",
    "```",
    "[hits: 9]",
    '"',
    "'",
    "\\",
    "]",
    "中",
    "# ",
    "- ",
    "<!--",
    "|",
    "---",
    "*",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


@given(TEXTS)
def test_any_text_stays_one_lesson_with_its_own_marker(text):
    (own,) = papercut.read({"a.md": (markdown.as_item(text, marker.Marker(hits=2, id="x")), "open")})
    assert (own.id, own.hits, own.text.split()) == ("x", 2, text.split())
    assert tomllib.loads(check_file.render({"message": text}))["message"] == text


@given(
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.sampled_from(["-", "*", "1.", "•"]),
    st.binary(max_size=6),
    st.integers(0, 1),
)
def test_an_edit_keeps_every_other_byte(tmp_path_factory, newline, bom, bullet, junk, which):
    root = tmp_path_factory.mktemp("store")
    (root / "papercuts").mkdir()
    noise = bytes(byte for byte in junk if byte > 127)
    original = bom + f"{bullet} One @  \n\n{bullet}\tTwo\n  more".replace("\n", newline).encode().replace(
        b"@", b"x" + noise + b"x"
    )
    (root / "papercuts/a.md").write_bytes(original)
    store = Store(str(root), "papercuts")
    own = store.load()[which]
    store.mark(own, hits=7)
    assert (root / "papercuts/a.md").read_bytes().replace(
        f" [hits: 7, id: {own.id}]".encode(), b""
    ) == original
    assert store.get(own.id).hits == 7


def test_a_sharper_wording_keeps_the_rest_of_the_lesson(repo):
    rest = "  **Why:** an incident.\n  - Exception: the exporter.\n"
    repo.write({"papercuts/a.md": f"- Close cursors. [hits: 1, id: cursors]\n{rest}"})
    repo.cli("capture", "--same-as", "cursors", "Close cursors promptly.")
    assert repo.read("papercuts/a.md").startswith("- Close cursors promptly. [hits: 2")
    assert repo.read("papercuts/a.md").endswith(rest)


def test_one_pull_request_under_any_name_and_no_token_is_kept(repo):
    token = "ghp_" + "a1" * 18
    lesson = repo.json(
        "capture", f"Do not hardcode {token}", "--source", "https://example.com/o/r/pull/12#r1"
    )["id"]
    for source in ("o/r#12", "PR #12 review", "#12"):
        assert repo.json("capture", "--same-as", lesson, "--source", source)["hits"] == 1
    assert not any("a1a1" in f"{own} {own.read_text()}" for own in (repo.root / "papercuts").rglob("*.*"))


def test_the_backlog_keeps_a_headings_scope_and_takes_advice(repo):
    lessons = (
        "## In `src/api/`\n- Never use `print()`. [hits: 1, id: quiet]\n- Be brief. [hits: 2, id: brief]\n"
    )
    repo.write({"tacitlint.toml": "cap = 1\n", "papercuts/a.md": lessons})
    repo.write({"papercuts/backlog/b.md": "- Check the wiring. [hits: 2, id: wiring]\n"})
    repo.cli("promote")
    repo.cli("audit", "--fix")
    assert "scope: src/api/**" in repo.cli("promote", "quiet", "--dry-run").stdout
