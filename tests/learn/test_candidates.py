import json
import os
import time

import pytest

from support import client
from tacitlint.learn import fixes


@pytest.mark.parametrize(
    ("path", "old", "new", "text"),
    [
        ("a.py", "c = yaml.load(f)", "c = yaml.safe_load(f)", "Use `yaml.safe_load()`, not `yaml.load()`."),
        ("a.py", "requests.get(u(1))", "requests.get(u(1), timeout=5)", "`requests.get()` needs `timeout`."),
        (
            "a.py",
            "subprocess.run(c, shell=True)",
            "subprocess.run(c)",
            "Never use `subprocess.run(shell=True)`.",
        ),
        ("a.py", "if a == None:", "if a is None:", "Use `is None`, not `== None`."),
        ("a.py", "except:", "except OSError:", "Use `except Exception:`, not `except:`."),
        ("a.cs", "IList<int> a;", "List<int> a;", "Use `List`, not `IList`."),
        ("a.js", "s.substr(1)", "s.substring(1)", "Use `.substring()`, not `.substr()`."),
        ("a.py", "json.loads(f.read())", "json.load(f)", None),
        ("a.py", "f('a')", 'f("a")', None),
        ("a.py", "def old(a):", "def new(a):", None),
        ("vendor/a.py", "print(a)", "log(a)", None),
    ],
)
def test_a_fix_is_stated_without_its_surroundings(path, old, new, text):
    fix = fixes.in_line(path, old, new)
    assert (fix and fix.text) == text


def mend(repo, session, argument="a"):
    call = {
        "file_path": "a.py",
        "old_string": f"yaml.load({argument})",
        "new_string": f"yaml.safe_load({argument})",
    }
    repo.tool("Edit", call, event="PostToolUse", session_id=session)


def waiting(repo, *options, **more):
    return repo.json("mine", *options, code=0, **more)["candidates"]


def test_two_sessions_make_one_candidate_that_waits_outside_git(repo):
    repo.commit()
    for argument in "abcde":
        mend(repo, "one", argument)
    assert waiting(repo) == []
    mend(repo, "two")
    (own,) = waiting(repo)
    assert waiting(repo) == [own] and list(own["evidence"]) == ["session one", "session two"]
    assert repo.git("status", "-s") == "" and "Nothing is due" in repo.cli("promote").stdout
    assert "review: 1" in (told := repo.hook("SessionStart").context) and "yaml" not in told
    assert repo.json("accept", own["id"])["hits"] == 2 and waiting(repo) == []
    repo.cli("promote")
    assert repo.cli("audit") and repo.try_write("b.py", "import yaml\nyaml.load(open(p))").decision == "deny"


def test_a_dismissal_is_remembered(repo):
    for session in "ab":
        mend(repo, session)
    repo.cli("dismiss", waiting(repo)[0]["id"])
    mend(repo, "c")
    assert waiting(repo) == []


def test_a_candidate_close_to_a_lesson_is_a_hit_on_it(repo):
    repo.cli("capture", "Configs: `yaml.safe_load`, never `yaml.load`.")
    for session in "ab":
        mend(repo, session)
    (own,) = waiting(repo)
    assert repo.json("accept", own["id"]) | {"file": ""} == {
        "id": own["same_as"],
        "hits": 3,
        "state": "open",
        "file": "",
        "counted": True,
        "due": True,
    }


def test_feedback_notes_count_when_they_recur_or_name_a_mined_fix(repo):
    mend(repo, "one")
    for text in (
        "Use `yaml.safe_load` for `yaml.load`",
        "Keep commit subjects short",
        "Commit subjects must be short",
    ):
        repo.cli("remember", text, "--type", "feedback")
    assert [own["hits"] for own in waiting(repo)] == [2, 2]


def inline(number, body, **more):
    url = f"https://api.github.com/repos/o/r/pulls/{number}"
    hunk = "@@ -1 +1,2 @@\n import yaml\n+c = yaml.load(f)"
    return {
        "body": body,
        "pull_request_url": url,
        "user": {"login": "reviewer"},
        "path": "a.py",
        "diff_hunk": hunk,
        "line": None,
    } | more


COMMENTS = [
    inline(1, "Unsafe ][ here.\n```suggestion\nc = yaml.safe_load(f)\n```"),
    inline(2, "`yaml.load` again: `yaml.safe_load`"),
]
GITLAB = [
    {"id": "a", "notes": [{"body": "Unsafe", "noteable_id": n, "position": {"new_path": "a.py"},
        "suggestions": [{"from_content": "yaml.load(f)\n", "to_content": "yaml.safe_load(f)\n"}]}]}
    for n in (1, 2)
]  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(COMMENTS),
        "".join(json.dumps([own]) for own in COMMENTS),
        json.dumps([[own] for own in COMMENTS]),
        "\ufeff" + "\r\n".join(map(json.dumps, COMMENTS)),
        json.dumps(GITLAB),
    ],
)
def test_every_shape_of_review_json_gives_the_candidate_once(repo, text):
    for _ in range(2):
        (own,) = waiting(repo, "--reviews", "-", stdin=text)
        assert own["hits"] == 2 and own["text"].startswith("Use `yaml.safe_load()`, not `yaml.load()`.")


def test_replies_praise_and_the_authors_own_are_skipped_and_prose_is_clustered(repo):
    for number, wish in ((1, "Please add a changelog entry for this."), (2, "This needs a changelog entry.")):
        own = {"author": {"login": "writer"}, "body": "I will rebase the branch tomorrow"}
        view = {
            "number": number,
            "author": {"login": "writer"},
            "comments": [own, {"body": wish}],
            "reviews": [{"body": "LGTM, great work!"}],
        }
        reply = inline(number, "Moved the helper into utils", in_reply_to_id=7)
        repo.write(
            {f"../bin/{number}.json": json.dumps(view), f"../bin/inline{number}.json": json.dumps([reply])}
        )
    script = '#!/bin/sh\ncd "${0%/*}"\nif [ $1 = pr ]; then cat $3.json; else cat inline$(echo $3 | cut -d/ -f5).json; fi\n'
    repo.write({"../bin/gh": script})
    os.chmod(repo.root.parent / "bin/gh", 0o755)
    (own,) = waiting(repo, "--pr", "1", "2", PATH=f"{repo.root.parent / 'bin'}:{repo.env['PATH']}")
    assert "changelog entry" in own["text"] and list(own["evidence"]) == ["pr 1", "pr 2"]
    assert (
        repo.json("recall", "changelog")["results"] == []
        and "changelog" not in repo.try_write("a.py", "").context
    )


@pytest.mark.parametrize("text", ["[{", "[1]", '{"message": "Not Found"}'])
def test_other_input_is_named_as_such(repo, text):
    assert "JSON" in repo.cli("mine", "--reviews", "-", stdin=text, code=2).stderr


def test_history_needs_three_commits(repo):
    repo.commit({f"{n}.go": "x := path.Join(a, b)\n" for n in range(3)})
    for n in range(3):
        assert waiting(repo, "--history") == []
        repo.env["GIT_AUTHOR_DATE"] = f"2026-01-0{n + 1}T12:00:00"
        repo.commit({f"{n}.go": "x := filepath.Join(a, b)\n"})
    assert waiting(repo, "--history")[0]["text"].startswith("Use `filepath.Join()`, not `path.Join()`.")


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_a_failure_in_the_background_shows_in_doctor(repo):
    mend(repo, "one")
    repo.write({"papercuts/a.md": "- A. [hits: many]"})
    repo.hook("SessionEnd")
    assert eventually(lambda: list(repo.home.rglob("faults.jsonl"))) and not list(
        repo.home.rglob("cursor.jsonl")
    )
    assert "Background mining" in repo.cli("doctor", code=None).stdout


def test_the_loop_closes_with_the_real_client(repo, claude):
    repo.cli("init")
    for name, word in (("a.py", "ls"), ("b.py", "pwd")):
        mistake = f"os.system('{word}')"
        script = [
            client.write(repo, name, f"import os\n{mistake}\n"),
            client.edit(repo, name, mistake, f"subprocess.run(['{word}'])"),
        ]
        client.session(claude, repo, script)
        assert eventually(lambda: list(repo.home.rglob("cursor.jsonl")))
    assert eventually(lambda: repo.json("list")["papercuts"])
    (own,) = repo.json("list")["papercuts"]
    repo.cli("accept", own["id"])
    repo.cli("promote")
    told = client.session(claude, repo, [client.write(repo, "c.py", "import os\nos.system(command)\n")])
    assert f"error[{own['id']}]" in told and not (repo.root / "c.py").exists()
