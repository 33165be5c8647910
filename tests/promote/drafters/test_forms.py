"""The offline statement forms, held to the examples that stand beside them."""

import pytest

from tacitlint.core.project import Project
from tacitlint.lint import examples
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording import clauses, forms
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline
from tacitlint.promote.repository import Repository

EVERY_FORM = [*forms.FORMS, *forms.OPENERS, *forms.ENDINGS]


@pytest.mark.parametrize(
    ("form", "text"), [pytest.param(form, text, id=text) for form in EVERY_FORM for text in form.examples]
)
def test_an_example_gives_a_check_by_way_of_its_form(compile_rule, tmp_path, form, text):
    result = compile_rule(text, has_hit_counter=form.meaning == forms.Meaning.AVOID)
    assert result.outcome == "check", result.reason
    context = LessonContext(result.lesson, Repository(Project(str(tmp_path))))
    assert form in [used for clause in clauses.read(context) for used in clause.forms]


@pytest.mark.parametrize("text", [text for form in EVERY_FORM for text in form.counter_examples])
def test_a_counter_example_gives_no_check(compile_rule, text):
    assert compile_rule(text).proposals == []


@pytest.mark.parametrize(
    ("text", "context", "bad", "good"),
    [
        ("No `console.*`.", {}, {"a.ts": "console.warn(1)"}, {"a.ts": "myconsole.warn(1)"}),
        ("Never use `current_user`.", {}, {"a.rb": "current_user.id"}, {"a.rb": "@current_user.id"}),
        ("Only `uv`, never `pip`.", {}, "python -m pip install a", "uv pip list"),
        ("Use `python3`, not `python`.", {}, "python a.py", "python3 a.py"),
        ("Never use `python`.", {}, "sudo python a.py", "uv run python a.py"),
        ("Use `uv run`, not `python`.", {}, "python a.py", "uv run --with rich python a.py"),
        ("Use `uv`, not `python`.", {}, "poetry run python a.py", "uv run python3 a.py"),
        ("Use `uv run a.py`, not `python a.py`.", {}, "python a.py", "uv run python a.py"),
        ("Use `poetry run`, not `pytest`.", {}, "pytest -q", "poetry run pytest -q"),
        ("Never run bare `pytest`.", {}, "pytest -q", "uv run pytest -q"),
        ("Use `uv run ruff`, not `pip`.", {}, "uv run pip list", "uv run ruff format"),
        ("Never run `python setup.py`.", {}, "uv run python setup.py install", "python a.py"),
        ("Never use `--no-verify`.", {}, "git push --no-verify", "git push"),
        ("Never commit `.env`.", {}, {"web/.env": "A=1"}, {".env.example": "A="}),
        ("Never import `luxon`.", {}, {"a.ts": "import a from 'luxon'"}, {"a.ts": "let luxon = 1"}),
        ("Use `datetime.now(UTC)`, not `datetime.now()`.", {}, {"a.py": "datetime.now()"}, {"a.py": "datetime.now(tz)"}),
        ("`# noqa` must name its rule, like `# noqa: E501`.", {}, {"a.py": "a  # noqa"}, {"a.py": "a  # noqa:F4"}),
        ("Files in `bin/` must contain `set -e`.", {}, {"bin/a.sh": "ls"}, {"bin/README.md": "Scripts."}),
        ("`os.system`", {"headings": ("Do not",)}, {"a.py": "os.system(a)"}, {"a.py": "os.getcwd()"}),
        ("Never use `os.system`.", {"headings": ("For Python files",)}, {"a.py": "os.system(a)"}, {"a.py": "os.getcwd()"}),
        ("Run `npm install`", {"headings": ("Don'ts",)}, "npm i", "pnpm i"),
        ("`git stash`", {"lead_ins": ("**Never run:**",)}, "git stash", "git status"),
        ("Never use `time.sleep`.", {"headings": ("Testing",)}, {"tests/a.py": "time.sleep(1)"}, {"a.py": "time.sleep(1)"}),
        ("No `print()`.", {"headings": ("In `src/`",)}, {"src/a.py": "print(1)"}, {"a.py": "print(1)"}),
        ("No `print()` in `src/`.", {"folder": "api/"}, {"api/src/a.py": "print(1)"}, {"src/a.py": "print(1)"}),
        ("No `print()`.", {"paths": ("lib/**/*.py",)}, {"lib/a.py": "print(1)"}, {"a.py": "print(1)"}),
        ("No `print()` in `src/`.", {"paths": ("*.py",)}, {"src/a.py": "print(1)"}, {"src/a.js": "print(1)"}),
        ("Never edit `gen/`.", {"paths": ("*.py",)}, {"gen/a.py": "a"}, {"gen/a.js": "a"}),
        ("Files in `bin/` must contain `set -e`.", {"paths": ("*.sh",)}, {"bin/a.sh": "ls"}, {"bin/a.py": "ls"}),
        ("Never edit `gen/`.", {"folder": "api/"}, {"api/gen/a": "a"}, {"gen/a": "a"}),
    ],
)  # fmt: skip
def test_a_check_means_what_its_rule_says(compile_rule, text, context, bad, good):
    (proposal,) = compile_rule(text, **context).proposals
    assert examples.catches(proposal.check, bad)
    assert examples.passes(proposal.check, good)


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("Never use `os.system`.", {"headings": ("When the input is not ours",)}),
        ("Never use `os.system`.", {"lead_ins": ("Request handlers:",)}),
        ("Never use `os.system`. The installer is different.", {}),
        ("Never run `pytest`.", {"paths": ("docs/**",)}),
        ("Never use `luxon`.", {}),
        ("`git stash -u` lost nothing, it is the safe way.", {"has_hit_counter": True}),
    ],
)
def test_what_cannot_be_read_is_pending(compile_rule, text, context):
    assert compile_rule(text, **context).outcome == "pending"


def test_a_package_is_known_by_the_manifest(compile_rule):
    (proposal,) = compile_rule(
        "Never use `luxon`.", {"package.json": '{"dependencies": {"luxon": "3"}}'}
    ).proposals
    assert examples.catches(proposal.check, {"a.js": "require('luxon')"})


def test_a_python_rule_is_about_python_in_any_tree(compile_rule):
    (proposal,) = compile_rule("Use `yaml.safe_load`, not `yaml.load`.", {"A.cs": "class A {}"}).proposals
    assert examples.catches(proposal.check, {"a.py": "from yaml import load\nload(f)"})


def test_a_lesson_may_give_several_checks(compile_rule):
    result = compile_rule("Never use `os.system`. Never run `pip install`.")
    assert [proposal.check.kind for proposal in result.proposals] == ["python", "command"]


def test_an_item_under_do_not_gets_a_whole_sentence(compile_rule):
    (proposal,) = compile_rule("`os.system`", headings=("Do not",)).proposals
    assert proposal.check.message == "Never use `os.system`."


@pytest.mark.parametrize(
    ("text", "allows_a_generator"),
    [
        ("Never edit `vendor/` by hand.", True),
        ("Never edit `uv.lock`.", True),
        ("Never edit `handlers/`.", False),
        ("Never edit `blocks/`.", False),
        ("Never edit `products/`.", False),
    ],
)
def test_only_a_generated_file_may_still_change(compile_rule, text, allows_a_generator):
    (proposal,) = compile_rule(text).proposals
    assert proposal.table["path"].get("by_hand", False) == allows_a_generator


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Never use `os.system`.\nScope: request handlers", id="a scope field"),
        pytest.param("Never use `os.system`.\nWhy: it is unsafe, unless the input is ours.", id="an exception in the reason"),
        pytest.param("Never use `os.system`. In tests.", id="a place that may belong to either side"),
        pytest.param("Never use `os.system`. " * 50, id="too long"),
        pytest.param("No " + ", ".join(["`a_b`"] * 101) + ".", id="too many spans"),
    ],
)  # fmt: skip
def test_a_ban_that_the_forms_cannot_account_for_is_pending(compile_rule, text):
    assert compile_rule(text).outcome == "pending"


@pytest.mark.parametrize(
    ("text", "spared"),
    [
        pytest.param("Never use `os.system`. Except in tests.", "tests/a.py", id="an exception of its own"),
        pytest.param("Never use `os.system` in `src/`. It hides errors.", "a.py", id="a reason of its own"),
    ],
)
def test_a_second_sentence_is_read_with_the_first(compile_rule, text, spared):
    (proposal,) = compile_rule(text).proposals
    assert examples.catches(proposal.check, {"src/a.py": "os.system(a)"})
    assert examples.passes(proposal.check, {spared: "os.system(a)"})


def test_a_required_text_may_be_a_lone_semicolon(compile_rule):
    (proposal,) = compile_rule("Files in `src/` must contain `;`.").proposals
    assert examples.passes(proposal.check, {"src/a.js": "a;"})


def test_a_lone_grep_under_a_ban_title_stays_in_the_message(compile_rule):
    (proposal,) = compile_rule("`grep -r foo src`", headings=("Never run",)).proposals
    assert proposal.check.message == "Never run `grep -r foo src`."


def test_an_exception_at_the_top_of_a_file_does_not_qualify_the_file_before(tmp_path):
    lessons = [Lesson("Never use `os.system`.", "a.md", 1, 1), Lesson("Except in tests.", "b.md", 1, 1)]
    first, _ = Pipeline(Project(str(tmp_path)), None).run(lessons, lessons)
    assert first.outcome == "check"


@pytest.mark.parametrize("file", ["a.ts", "a.tsx"])
def test_a_python_keyword_is_pending_in_a_typescript_project(compile_rule, file):
    assert compile_rule("Never use `assert`.", {file: "let a"}).outcome == "pending"


@pytest.mark.parametrize("heading", ["Manual edits", "Direct edits"])
def test_a_heading_can_limit_a_protected_path_to_edits_by_hand(compile_rule, heading):
    (proposal,) = compile_rule("Never edit `vendor/`.", headings=(heading,)).proposals
    assert proposal.table["path"] == {"by_hand": True}
