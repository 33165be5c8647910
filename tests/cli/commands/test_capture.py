import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

READ_THE_ERROR = "- Read the error. [hits: 1, id: read]\n"


def capture(repo, *args, **options):
    return repo.json("capture", *args, code=0, **options)


def listed(repo, field, *args):
    """Return one field of each lesson, most hit first."""
    return [papercut[field] for papercut in repo.json("list", *args)["papercuts"]]


@pytest.fixture
def lesson_id(repo):
    """A lesson with one hit, from pull request 7."""
    return capture(repo, "Never use `os.system`.", "--why", "I copied a snippet.", "--source", "PR #7")["id"]


def test_a_new_lesson_has_one_hit_and_a_separate_file(repo):
    assert capture(repo, "Read the error.") == {
        "id": "read-error",
        "hits": 1,
        "state": "open",
        "file": "papercuts/read-error.md",
        "counted": True,
        "due": False,
        "nearest": [],
    }


def test_the_first_capture_opts_the_repository_in(bare_repo):
    capture(bare_repo, "Read the error.")
    assert (bare_repo.root / "tacitlint.toml").exists()


def test_a_source_counts_once_under_any_name(repo, lesson_id):
    done = repo.cli("capture", "--same-as", lesson_id, "--source", "https://host/o/r/pull/7#r1")
    assert done.stdout == f"{lesson_id}: 1 hit (papercuts/{lesson_id}.md) This source was counted before.\n"


def test_the_second_hit_is_due(repo, lesson_id):
    done = repo.cli("capture", "--same-as", lesson_id, "--source", "8")
    assert done.stdout.splitlines() == [
        f"{lesson_id}: 2 hits (papercuts/{lesson_id}.md)",
        f"It is due. Run `tacitlint promote {lesson_id}`.",
    ]


def test_the_agents_session_is_the_default_source(repo, lesson_id):
    capture(repo, "--same-as", lesson_id, CLAUDE_CODE_SESSION_ID="s")
    assert capture(repo, "Again!", "--same-as", lesson_id, CLAUDE_CODE_SESSION_ID="s")["hits"] == 2


def test_a_hit_adds_to_those_counted_by_hand(repo):
    repo.write({"papercuts/a.md": "- Read the error. [hits: 4, id: read]\n"})
    assert capture(repo, "--same-as", "read")["hits"] == 5


def test_a_hit_reopens_advice(repo):
    repo.write({"papercuts/a.md": "- Read the error. [hits: 2, id: read, advice]\n"})
    assert capture(repo, "--same-as", "read")["state"] == "open"


def test_a_repeat_is_refused(repo, lesson_id):
    assert f"--same-as {lesson_id}" in repo.cli("capture", "never use `os.system`", code=2).stderr


def test_a_repeat_that_is_kept_on_purpose_passes_the_audit(repo, lesson_id):
    capture(repo, "Never use `os.system`.", "--new")
    assert repo.cli("audit").stdout == "Audited 2 lessons: 0 errors, 0 warnings.\n"


def test_a_similar_lesson_is_only_shortlisted(repo, lesson_id):
    assert capture(repo, "Never use `os.popen`.")["nearest"] == [lesson_id]


def test_a_sharper_wording_replaces_the_old_one(repo, lesson_id):
    capture(repo, "Never use `os.system` in `src/`.", "--same-as", lesson_id, "--source", "8")
    assert listed(repo, "text") == ["Never use `os.system` in `src/`.\nWhy: I copied a snippet."]


def test_a_sharper_wording_keeps_the_rest_of_the_lesson(repo):
    rest = ["  **Why:** an incident.", "  - Exception: the exporter."]
    repo.write({"papercuts/a.md": "\n".join(["- Close cursors. [hits: 1, id: cursors]", *rest])})
    repo.cli("capture", "--same-as", "cursors", "Close cursors promptly.")
    first_line, *other_lines = repo.read("papercuts/a.md").splitlines()
    assert first_line.startswith("- Close cursors promptly. [hits: 2")
    assert other_lines == rest


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        pytest.param([], "Read the error.", id="ignored by default"),
        pytest.param(["--reword"], "Slow down.", id="taken with --reword"),
    ],
)
def test_a_wording_that_is_no_sharper(repo, flags, text):
    repo.write({"papercuts/a.md": READ_THE_ERROR})
    capture(repo, "Slow down.", "--same-as", "read", *flags)
    assert listed(repo, "text") == [text]


def test_examples_become_the_check(repo):
    examples = ["--bad", "yaml.load(a)", "--good", "yaml.safe_load(a)"]
    repo.cli("promote", capture(repo, "Load safely.", *examples, "--paths", "src/*.py")["id"])
    assert repo.try_write("src/a.py", "from yaml import load\nload(f)").decision == "deny"


def test_no_access_token_is_kept(repo):
    capture(repo, f"Do not hardcode ghp_{'a1' * 18}")
    paths = list((repo.root / "papercuts").rglob("*.*"))
    names_and_contents = "\n".join(f"{path.name} {path.read_text()}" for path in paths)
    assert "Do not hardcode" in names_and_contents
    assert "a1a1" not in names_and_contents


def test_at_the_cap_a_lesson_goes_to_the_backlog(repo):
    repo.write({"tacitlint.toml": "cap = 1\n", "papercuts/a.md": READ_THE_ERROR})
    done = repo.cli("capture", "Name things well.")
    assert "papercuts/backlog/" in done.stdout
    assert "retire one of: read." in done.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        pytest.param([" "], "the lesson has no text", id="no text"),
        pytest.param(["--same-as", "read", "--new"], "Give only one of", id="two modes"),
        pytest.param(["A.", "--from-global", "a", "--global"], "Give only one of", id="global local form"),
        pytest.param(["--same-as", "red"], "there is no lesson `red`", id="unknown id"),
        pytest.param(["--same-as", "mined"], "`mined` is only a candidate", id="candidate"),
        pytest.param(["B.", "--same-as", "prose", "--reword"], "edit papercuts/b.md:1", id="no list item"),
    ],
)
def test_a_capture_that_is_refused(repo, args, message):
    repo.write(
        {
            "papercuts/a.md": READ_THE_ERROR,
            "papercuts/b.md": "## Name things well. [hits: 1, id: prose]\n",
            "papercuts/candidates/c.md": "- Ask early. [hits: 2, id: mined]\n",
        }
    )
    assert message in repo.cli("capture", *args, code=2).stderr


class TestGlobalLesson:
    @pytest.fixture
    def global_id(self, repo):
        """A global lesson with one hit, from pull request 1."""
        return capture(repo, "Serialized types must be concrete.", "--global", "--source", "1")["id"]

    @pytest.fixture
    def due_id(self, repo, global_id):
        return capture(repo, "--same-as", global_id, "--source", "2")["id"]

    def test_when_due_it_asks_for_a_local_form(self, repo, global_id):
        done = repo.cli("capture", "--same-as", global_id, "--source", "2")
        assert f"tacitlint capture --from-global {global_id} TEXT" in done.stdout

    def test_the_same_number_in_another_project_is_another_source(self, repo, global_id):
        other = repo.beside("other")
        other.git("init", "-q")
        assert capture(other, "--same-as", global_id, "--source", "1")["hits"] == 2

    def test_its_local_form_is_due_too(self, repo, due_id):
        assert capture(repo, "Use `List`, not `IList`.", "--from-global", due_id)["due"]

    def test_its_local_form_names_it(self, repo, due_id):
        local_id = capture(repo, "Use `List`, not `IList`.", "--from-global", due_id)["id"]
        assert f"2 earlier {due_id}" in repo.cli("explain", local_id).stdout

    def test_a_local_form_promotes_it(self, repo, global_id):
        capture(repo, "Use `List`, not `IList`.", "--from-global", global_id)
        assert listed(repo, "state", "--global") == ["promoted"]

    def test_a_local_form_needs_a_text(self, repo, global_id):
        assert "give the local form" in repo.cli("capture", "--from-global", global_id, code=2).stderr

    def test_a_second_local_form_is_refused(self, repo, global_id):
        local_id = capture(repo, "Use `List`, not `IList`.", "--from-global", global_id)["id"]
        done = repo.cli("capture", "Use `Set`.", "--from-global", global_id, code=2)
        assert f"already has the local form `{local_id}`" in done.stderr


def test_sixteen_at_once_lose_no_hit(repo, lesson_id):
    def hit(number):
        return capture(repo, "--same-as", lesson_id, "--source", f"s{number}")

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(hit, range(16)))
    assert listed(repo, "hits") == [17]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_during_a_write_leaves_every_file_whole(repo, step):
    lesson_id = capture(repo, "Read the error.")["id"]
    program = (
        f"import os, tacitlint.cli; os.{step} = lambda *_: os.kill(os.getpid(), 9); tacitlint.cli.main()"
    )
    repo.run("python", "-c", program, "capture", "--same-as", lesson_id, code=-signal.SIGKILL)
    assert listed(repo, "text") == ["Read the error."]
    # The killed run had logged its hit, so the next one catches the counter up.
    assert capture(repo, "--same-as", lesson_id)["hits"] == 3


class TestLessonInProse:
    @pytest.fixture(autouse=True)
    def _lesson(self, repo):
        repo.write({"papercuts/b.md": "## Name things well. [hits: 1, id: prose]\n"})

    def test_a_hit_with_a_reason_counts_and_says_that_the_text_stays(self, repo):
        output = repo.cli("capture", "--same-as", "prose", "--why", "haste", "--source", "1").stdout
        assert output.splitlines()[:2] == [
            "prose: 2 hits (papercuts/b.md)",
            "It is not a list item, so its text is unchanged. To add to it, edit papercuts/b.md:1.",
        ]

    def test_a_refused_rewording_counts_no_hit(self, repo):
        repo.cli("capture", "B.", "--same-as", "prose", "--reword", "--source", "1", code=2)
        assert repo.read("papercuts/b.md") == "## Name things well. [hits: 1, id: prose]\n"
        assert not (repo.root / "papercuts/log").exists()


@pytest.mark.parametrize("command", ["capture --same-as a-2", "promote"])
def test_nothing_is_recorded_for_the_second_lesson_with_an_id(repo, command):
    repo.write({"papercuts/a.md": "- Ask. [hits: 2, id: a]\n- Read. [hits: 2, id: a]\n"})
    assert "papercuts/a.md:2 has the id `a`" in repo.cli(*command.split(), code=2).stderr
    assert not (repo.root / "papercuts/log").exists()
