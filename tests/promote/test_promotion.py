"""Lessons as people write them. The data files are model-written and model-labelled."""

import json

import pytest

from support.repo import DATA
from tacitlint.core.project import Project
from tacitlint.lint import examples
from tacitlint.papercuts import markdown, marker, papercut
from tacitlint.papercuts.store import Store
from tacitlint.promote import outside
from tacitlint.promote.promotion import Promoter


@pytest.fixture
def attempt(tmp_path):
    def run(text, lead=""):
        item = markdown.as_item(text, marker.Marker(hits=2, id="x"))
        lessons = papercut.read_files([papercut.LessonFile("a.md", lead + item)])
        (promotion,) = Promoter(Project(str(tmp_path))).attempt(lessons)
        promotion.check = promotion.checks[0].check if promotion.checks else None
        return promotion

    return run


@pytest.mark.parametrize("name", ["lessons", "more-lessons"])
def test_no_freely_worded_lesson_gives_a_wrong_check(attempt, name):
    cases = map(json.loads, (DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    checks = [(case, check) for case in cases if (check := attempt(case["lesson"]).check)]
    assert checks
    for case, check in checks:
        probes = [probe.get("files") or probe["command"] for probe in case["clean"]]
        fitting = [probe for probe in probes if isinstance(probe, str) == (check.kind == "command")]
        assert [probe for probe in fitting if examples.catches(check, probe)] == [], case["id"]


@pytest.mark.parametrize("lesson", (DATA / "not-checkable.txt").read_text(encoding="utf-8").splitlines())
def test_what_takes_judgement_stays_advice(attempt, lesson):
    assert attempt(lesson).state == "advice"


@pytest.mark.parametrize(
    ("lesson", "bad", "good"),
    [
        (
            "```python\nyaml.load(a)\n```\n```suggestion\nyaml.safe_load(a)\n```",
            "yaml.load(open(p))",
            "json.load(f)",
        ),
        (
            "```diff\n- {a.length && <A />}\n+ {a.length > 0 && <A />}\n```",
            "x = b.length && <B c={1} />",
            "b.length && b[0]",
        ),
        (
            "```diff\n- a = Array(9).fill([])\n+ a = Array.from({ length: 9 }, () => [])\n```",
            "Array(9).fill([])",
            "Array(9).fill(0)",
        ),
        (
            "```diff\n- n = parseInt(raw);\n+ n = parseInt(raw, 10);\n```",
            "f(parseInt(a.b))",
            "parseInt(a, 2)",
        ),
        ("```python\nif a == None:  # wrong\nif a is None:  # right\n```", "x = b.c == None", "x = b == 0"),
        (
            "Bad:\n```sh\ngit push -f\n```\nGood:\n```sh\ngit push --force-with-lease\n```",
            "git push o --force",
            "git push",
        ),
        ("Run `uv run pytest`, never bare `pytest`.", "pytest -q", "uv run pytest -q"),
        (
            "Never call `print()` in `src/`, except in `src/cli/`.",
            {"src/a.py": "print(1)"},
            {"src/cli/a.py": "print(1)"},
        ),
        ("No `console.log` outside tests.", {"a.ts": "console.log(1)"}, {"a.test.ts": "console.log(1)"}),
        ("**Mistake:** used `os.popen`.\n**Rule:** never `os.system`.", "os.system(a)", "os.popen(a)"),
        (
            "Never use `->constrained()`.",
            {"a.php": "<?php $t->constrained('a');"},
            {"a.php": "<?php // ->constrained()"},
        ),
        ("Every `<img>` needs an `alt`.", "<img src='a' />", "<img {...props} />"),
        ("不要执行 `npm install`。", "npm i a", "pnpm i a"),
    ],
)
def test_a_check_generalises(attempt, lesson, bad, good):
    check = attempt(lesson).check
    assert examples.catches(check, bad)
    assert examples.passes(check, good)


def test_a_lead_in_is_part_of_the_lesson(attempt):
    assert attempt("`os.system`", lead="## Never\n\n").check
    assert not attempt("Never use `os.system`.", lead="When the input is not ours:\n\n").check


@pytest.mark.parametrize(
    "lesson",
    [
        "Find config reads: `rg 'config\\(' src/`",
        "`load()` in `src/a.ts` does not call `syncState()`.",
        "Use `rg -n x`.",
        "There is no need to wrap it. For existing patterns, `grep -l 'tap' src/`.",
    ],
)
def test_descriptions_and_greps_for_looking_around_are_no_bans(attempt, lesson):
    assert attempt(lesson).state == "advice"


def test_the_recommended_form_is_never_banned_even_by_a_grep(attempt):
    outcome = attempt("Use `List`, not `IList`. `grep -r List .`")
    assert outcome.state == "failed"
    assert "`List`" in outcome.reason


def test_a_generated_file_may_be_committed_but_not_edited(repo):
    repo.write({"papercuts/a.md": "- Never edit `gen/` by hand. [hits: 2]\n"})
    repo.cli("promote")
    assert repo.try_write("gen/a.py", "x").decision == "deny"
    repo.stage({"gen/a.py": "x"})
    assert repo.found("--staged") == []


@pytest.mark.parametrize(
    ("language", "bad", "good", "innocent"),
    [
        ("python", "range(n + 1)", "range(n)", "count = count + 1"),
        ("js", "const n = count || 10", "const n = count ?? 10", "ok = isAdmin || isOwner"),
        ("python", "items.append(more)", "items.extend(more)", "items.append(3)"),
        ("python", "logger.info('it failed')", "logger.error('it failed')", "logger.info('started')"),
        ("python", "open(path)", "open(path, 'rb')", "open(settings)"),
        ("python", "float(price)", "Decimal(price)", "float(ratio)"),
        ("js", "await Promise.all(jobs)", "await Promise.allSettled(jobs)", "await Promise.all(pages)"),
    ],
)
def test_a_pair_that_is_wrong_only_in_its_place_bans_nothing_everyday(attempt, language, bad, good, innocent):
    check = attempt(f"Mind it.\nBad:\n```{language}\n{bad}\n```\nGood:\n```{language}\n{good}\n```").check
    assert check is None or examples.passes(check, innocent)


@pytest.fixture
def promote(repo):
    """Promote the papercuts, or else the lessons of one outside file, in this process."""

    def run(source=None):
        project = Project(str(repo.root))
        lessons = outside.read(project, [str(repo.root / source)]) if source else None
        promoter = Promoter(project, outside_folders=lessons.folders if lessons else None)
        (promotion,) = promoter.attempt(lessons.papercuts if lessons else Store.of(project).load())
        promoter.record(promotion)
        return promotion

    return run


def check_ids(repo):
    return sorted(path.stem for path in repo.root.glob("checks/*.toml"))


def test_a_lesson_that_loses_a_ban_loses_that_check(repo, promote):
    repo.write({"papercuts/a.md": "- Never use `os.system`. Never run `pip install`. [hits: 2, id: x]\n"})
    promote()
    assert check_ids(repo) == ["x", "x-2"]
    repo.write({"papercuts/a.md": repo.read("papercuts/a.md").replace(" Never run `pip install`.", "")})
    promote()
    assert check_ids(repo) == ["x"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("[python]", "[python", id="it does not load"),
        pytest.param('"os.system"', '"os.popen"', id="it fails its examples"),
    ],
)
def test_a_check_that_an_edit_broke_fails_its_promotion(repo, promote, old, new):
    repo.write({"papercuts/a.md": "- Never use `os.system`. [hits: 2, id: x]\n"})
    promote()
    repo.write({"checks/x.toml": repo.read("checks/x.toml").replace(old, new)})
    assert promote().state == "failed"


def test_advice_is_recorded_once(repo, promote):
    repo.write({"papercuts/a.md": "- Think before you write. [hits: 2, id: x]\n"})
    promote()
    repo.commit()
    promote()
    assert repo.git("status", "--porcelain") == ""


def test_an_outside_lesson_that_is_checked_already_gets_no_second_check(repo, promote):
    repo.write({"one.md": "- Never use `os.system`.\n", "two.md": "- No `os.system`.\n"})
    promote("one.md")
    assert promote("two.md").reason == "checks/never-use-os-system.toml checks this already"


def test_an_outside_lesson_that_is_only_partly_checked_gets_its_other_check(repo, promote):
    def block(word):
        return f'```check\nbad = ["{word}"]\ngood = ["fine"]\n[grep]\nregex = "{word}"\n```\n'

    def lesson(text):
        return markdown.as_item(text, marker.Marker(hits=2))

    repo.write(
        {
            "one.md": lesson("No alpha.\n" + block("alpha")),
            "two.md": lesson("Avoid both words.\n" + block("alpha") + block("beta")),
        }
    )
    assert promote("one.md").state == "promoted"
    [promoted] = promote("two.md").checks
    assert examples.catches(promoted.check, "beta")


def test_an_outside_lesson_does_not_take_the_check_of_a_namesake(repo, promote):
    repo.write(
        {"one.md": "- No `os.system`. [hits: 2, id: x]\n", "two.md": "- No `os.popen`. [hits: 2, id: x]\n"}
    )
    promote("one.md")
    first = repo.read("checks/x.toml")
    promote("two.md")
    assert repo.read("checks/x.toml") == first
    assert len(check_ids(repo)) == 2


def test_an_unchanged_lesson_keeps_its_check(repo, promote):
    repo.write({"papercuts/a.md": "- Never use `os.system`. [hits: 2, id: x]\n"})
    promote()
    assert promote().reason == "an earlier run"


def test_the_failure_of_an_edited_check_is_quoted_whole(repo):
    repo.write({"papercuts/a.md": "- Never use `os.system`. [hits: 2, id: x]\n"})
    repo.cli("promote")
    repo.write({"checks/x.toml": repo.read("checks/x.toml").replace('"os.system"', '"os.popen"')})
    assert "misses its bad example `os.system(value)`" in repo.cli("promote", "x", code=None).output
