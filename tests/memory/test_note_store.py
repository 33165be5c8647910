import os
import re
import time
from pathlib import Path

from support import client


def names(repo, query, *options):
    return [own["name"] for own in repo.json("recall", query, *options, code=0)["results"]]


def remember(repo, *args):
    return Path(repo.json("remember", *args, code=0)["path"])


def test_a_note_is_a_file_in_the_hosts_format(repo):
    path = remember(
        repo,
        "Deploys: never on Friday",
        "--type",
        "feedback",
        "--why",
        "No one is on call.",
        "--how",
        "Wait.",
    )
    assert path.read_text() == (
        "---\nname: deploys-never-friday\ndescription: 'Deploys: never on Friday'\nmetadata:\n  type: feedback\n"
        "  version: 1\n---\n\n**Why:** No one is on call.\n\n**How to apply:** Wait.\n"
    )
    assert "(deploys-never-friday.md)" in (path.parent / "MEMORY.md").read_text()
    assert repo.json("recall", "deploy")["results"][0]["why"] == "No one is on call."


def test_no_note_is_lost_to_another_of_its_name_or_to_forgetting(repo):
    first, second = (remember(repo, f"The staging cluster runs version {n}") for n in (1, 2))
    assert first != second
    remember(repo, "It runs version 3", "--name", first.stem)
    repo.cli("memory", "forget", second.stem)
    assert len(list((first.parent / "archive").iterdir())) == 2 and names(repo, "version") == [first.stem]
    assert remember(repo, "Odd", "--name", "../../x").parent == first.parent


def test_worktrees_share_notes_and_projects_do_not(repo):
    repo.commit()
    repo.git("worktree", "add", "-q", "../tree")
    remember(repo, "Local cache fact")
    remember(repo, "Global cache fact", "--global")
    assert len(names(repo.beside("tree"), "cache")) == 2
    assert names(repo.beside("other"), "cache") == ["global-cache-fact"]


def test_the_hosts_own_notes_are_indexed_and_only_read(repo):
    folder = repo.home / ".claude/projects" / re.sub(r"\W|_", "-", str(repo.root)) / "memory"
    repo.write(
        {
            folder / "a.md": "\ufeff---\r\nname: Who\r\ndescription: Likes: tea\r\ntype: user\r\n---\r\n",
            folder / "MEMORY.md": "tea",
        }
    )
    assert [(own["name"], own["type"]) for own in repo.json("recall", "tea")["results"]] == [("Who", "user")]
    assert "only read" in repo.cli("memory", "forget", "Who", code=2).stderr
    assert sorted(os.listdir(folder)) == ["MEMORY.md", "a.md"]


def test_unused_notes_expire_by_type_unless_pinned(repo):
    notes = {"old": [], "used": [], "pinned": ["--pin"], "person": ["--type", "user"]}
    for name, options in notes.items():
        os.utime(remember(repo, f"{name} note", "--name", name, *options), (0, time.time() - 70 * 86400))
    repo.cli("memory", "show", "used")
    assert repo.json("memory", "compact")["archived"] == ["old"]


def test_import_twice_adds_nothing_and_the_contents_stay_short(repo):
    repo.write({f"../in/n{n}.md": f"Fact {n}" for n in range(200)})
    assert [repo.json("memory", "import", "../in")["imported"] for _ in range(2)] == [200, 0]
    lines = (remember(repo, "Pinned", "--pin").parent / "MEMORY.md").read_text().splitlines()
    assert len(lines) == 160 and "Pinned" in lines[0]


def test_without_a_model_it_says_so_and_any_query_is_text(repo):
    remember(repo, "上传文件要校验真实类型", "--name", "upload")
    report = repo.json("recall", 'fix: "校验" AND (NEAR* -^')
    assert report["embedder"] == "bm25" and [(own["name"], own["cosine"]) for own in report["results"]] == [
        ("upload", None)
    ]
    assert (
        "BM25 alone" in repo.cli("recall", "?!").stdout
        and "BM25 alone" in repo.cli("doctor", code=None).stdout
    )
    assert "store is empty" in repo.cli("classify", "Anything").stdout


def test_edits_are_picked_up_and_a_corrupt_index_is_rebuilt(repo):
    path = remember(repo, "About cats", "--name", "pets")
    assert names(repo, "cats") == ["pets"]
    stamp = path.stat()
    path.write_text(path.read_text().replace("cats", "dogs"))
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert names(repo, "cats") == []
    (index,) = path.parents[1].glob("*.sqlite")
    for damage in (b"junk" * 999, index.read_bytes()[:5000]):
        index.write_bytes(damage)
        assert names(repo, "dogs") == ["pets"]


def test_a_session_starts_with_the_five_nearest_notes(bare_repo, claude):
    for number in range(7):
        remember(bare_repo, f"Filler {number}", "--global")
    remember(bare_repo, "Invoices are immutable", "--why", "Auditors ask.", "--type", "reference")
    assert bare_repo.beside("plain").hook("SessionStart").context.count("\n- [project] Filler") == 5
    bare_repo.cli("init")
    bare_repo.commit(message="Fix the invoice total")
    told = client.session(claude, bare_repo, ["done"])
    assert "- [reference] Invoices are immutable Why: Auditors ask." in told and told.count("Filler") == 4
