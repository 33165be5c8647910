"""The whole pipeline with scripted answers, through `--requests` and through the real client."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from support.clients import claude_code
from support.drafting import (
    MIGRATION,
    NAP,
    NAP_PROBE,
    RELEASE,
    RELEASE_PROBE,
    RIGHT,
    RULES,
    TREE,
    WIDE,
    answer_all,
    check,
    drafts,
    script,
    triage,
    verdicts,
)
from support.repo import SCRIPTS
from support.scripted_model import serve
from tacitlint.papercuts import markdown
from tacitlint.papercuts.marker import Marker
from tacitlint.promote.drafters import mined_block
from tacitlint.promote.drafters.model import prompt


@pytest.fixture
def shop(bare_repo):
    bare_repo.write(TREE)
    return bare_repo


def test_requests_lead_to_checks(shop):
    result, asked = answer_all(shop, script())
    assert [step for step, _ in asked] == ["triage", "draft", "probe", "judge", "draft", "remind"]
    assert [rule["outcome"] for rule in result["rules"]] == [
        "description",
        "check",
        "check",
        "reminder",
        "general",
    ]
    assert "error[wait-event]: Wait on an event." in shop.try_write("handlers/b.py", "nap(3)\n").reason
    assert shop.try_bash("make release").decision == "ask"
    assert {"handlers/a.py": "nap(2)"} in check(shop)["bad"]
    assert "The judge read 1 of its real matches" in shop.cli("explain", "wait-event").stdout


def test_what_each_request_shows(shop):
    _, (_, (_, draft), (_, probes), _, (_, redraft), _) = answer_all(shop, script())
    assert "handlers/pay.py: nap(1, token=[redacted])" in draft
    assert "kidnap()" not in draft
    assert "[python]" not in probes
    assert "flags correct code at handlers/clock.py:2 (the helper): nap(9)" in redraft


def test_nothing_is_written_while_requests_wait(shop):
    assert "requests/triage-" in shop.cli("sync", "--requests", "requests").stdout
    assert not (shop.root / "checks").exists()


def test_another_clone_asks_nothing(shop, tmp_path):
    answer_all(shop, script())
    shop.commit()
    assert (
        shop.json("sync", "--requests", tmp_path / "more", TACITLINT_HOME=str(tmp_path / "other"))["waiting"]
        == []
    )
    shop.cli("sync")
    assert shop.git("status", "--porcelain") == ""


def test_a_dry_run_is_the_preview_of_the_real_run(shop, tmp_path):
    preview, _ = answer_all(shop, script(), "sync", "--dry-run")
    assert shop.json("sync", "--requests", tmp_path / "empty") == preview


def test_only_a_changed_rule_is_asked_about_and_keeps_its_check_meanwhile(shop):
    answer_all(shop, script())
    shop.write({"AGENTS.md": RULES.replace("Handlers wait", "Handlers may wait")})
    (path,) = shop.json("sync", "--requests", "requests")["waiting"]
    assert "[S1] Handlers may wait on an event and do not `nap`.\n- Skip release" in shop.read(path)
    assert check(shop)["message"] == "Wait on an event."


def test_a_reworded_rule_keeps_a_models_check_offline(shop):
    answer_all(shop, script())
    shop.write({"AGENTS.md": RULES.replace("Handlers wait", "Our handlers wait")})
    assert "Kept wait-event until" in shop.cli("sync").stdout
    shop.cli("sync", "--check", code=1)


@pytest.mark.parametrize(
    "draft",
    ["not toml [", NAP.format('"{a,b,c,d}/' + "{a,b,c,d}" * 3 + '"')],
    ids=["invalid", "too many globs"],
)
def test_unusable_drafts_do_not_cost_a_working_check(bare_repo, draft):
    bare_repo.write({"AGENTS.md": "- Never use `os.system`.\n"})
    bare_repo.cli("sync")
    answers = {"triage": [triage(("S1", "block", []))], "draft": [drafts(R1=[draft])] * 2}
    answers |= {"probe": [{"requirements": [NAP_PROBE]}], "remind": [drafts(R1=[MIGRATION])]}
    result, _ = answer_all(bare_repo, answers)
    assert result["rules"][0]["checks"] == ["never-use-os-system"]


def test_a_deleted_check_leaves_the_lock_though_no_new_draft_is_usable(bare_repo):
    bare_repo.write({"AGENTS.md": "- Never use `os.system`.\n"})
    bare_repo.cli("sync")
    (bare_repo.root / "checks/never-use-os-system.toml").unlink()
    answers = {"triage": [triage(("S1", "block", []))], "draft": [drafts(R1=["not toml ["])] * 2}
    answers |= {"probe": [{"requirements": [NAP_PROBE]}], "remind": [drafts(R1=[])]}
    result, _ = answer_all(bare_repo, answers)
    assert result["rules"][0]["checks"] == []
    bare_repo.cli("sync", "--check", code=0)


def test_a_rule_keeps_its_other_check_when_one_is_deleted_and_no_new_draft_is_usable(bare_repo):
    bare_repo.write({"AGENTS.md": "- Never use `os.system`. Never run `git stash`.\n"})
    kept, deleted = bare_repo.json("sync")["rules"][0]["checks"]
    (bare_repo.root / f"checks/{deleted}.toml").unlink()
    answers = {"triage": [triage(("S1", "block", []))], "draft": [drafts(R1=["not toml ["])] * 2}
    answers |= {"probe": [{"requirements": [NAP_PROBE]}], "remind": [drafts(R1=[])]}
    result, _ = answer_all(bare_repo, answers)
    assert result["rules"][0]["checks"] == [kept]
    bare_repo.cli("sync", "--check", code=0)


def test_a_model_overrules_a_guess_from_wording(bare_repo):
    bare_repo.write({"AGENTS.md": "- Never use `os.system`.\n"})
    bare_repo.cli("sync")
    result, _ = answer_all(bare_repo, {"triage": [triage(("S1", "general", []))]})
    assert result["removed"] == ["checks/never-use-os-system.toml"]


@pytest.mark.parametrize(
    ("changes", "severity", "reason"),
    [
        pytest.param({"draft": [drafts(R1=[WIDE], R2=[RELEASE]), drafts(R1=[WIDE])]}, "reminder", "It flags correct code at handlers/clock.py:2", id="the judge"),
        pytest.param({"draft": [drafts(R1=[NAP.format('"*.py"')], R2=[RELEASE]), drafts(R1=[NAP.format('"*.py"')])]}, "reminder", "It refuses correct work", id="a clean probe"),
        pytest.param({"draft": [drafts(R1=[NAP.format('"pay.py"')], R2=[RELEASE]), drafts(R1=[NAP.format('"pay.py"')])]}, "warning", "It catches none of the violations", id="the violations"),
    ],
)  # fmt: skip
def test_a_draft_that_keeps_failing_does_not_block(shop, changes, severity, reason):
    answer_all(shop, script(**changes))
    assert check(shop)["severity"] == severity
    assert check(shop)["demoted"].startswith(reason)


def test_the_prober_can_say_that_it_takes_judgement(shop):
    probes = {"requirements": [NAP_PROBE | {"verdict": "judgement"}, RELEASE_PROBE]}
    answers = script(probe=[probes], remind=[drafts(R1=[WIDE], R3=[MIGRATION])])
    assert answer_all(shop, answers)[0]["rules"][1]["outcome"] == "reminder"
    assert check(shop)["severity"] == "reminder"


@pytest.mark.parametrize(("verdict", "severity"), [("breach", "error"), ("unclear", "warning")])
def test_stopped_commits_need_the_judges_word(shop, verdict, severity):
    shop.commit()
    for name in "ab":
        shop.commit({f"handlers/{name}.py": "nap(5)\n"})
    answers = script(draft=[drafts(R1=[RIGHT], R2=[RELEASE])], judge=[verdicts(verdict, "breach", verdict)])
    answer_all(shop, answers)
    assert check(shop).get("severity", "error") == severity


def test_the_judge_sees_commands_in_scripts(shop):
    shop.write({".github/workflows/ci.yml": "steps:\n  - run: make release\n"})
    answers = script(draft=[drafts(R1=[RIGHT], R2=[RELEASE])], judge=[verdicts("breach", "breach")])
    _, asked = answer_all(shop, answers)
    assert "[M2] .github/workflows/ci.yml:2\n> make release" in dict(asked)["judge"]


def test_an_answer_chooses_no_file_and_writes_no_evidence(shop):
    forged = RIGHT.replace("Wait on an event", "../../.git/hooks/x")
    forged = f'evidence = ["Forged."]\nsource = "handlers/b.py"\n{forged}fix = "evil"\n'
    answer_all(shop, script(draft=[drafts(R1=[forged], R2=[RELEASE])], judge=[verdicts("breach")]))
    written = check(shop, "git-hooks-x")
    assert (written["source"], written["python"]) == ("AGENTS.md", {"call": "nap"})
    assert "Forged." not in written["evidence"]


def test_a_nested_files_check_cannot_leave_its_folder(bare_repo):
    bare_repo.commit({"handlers/AGENTS.md": "- Do not nap.\n"})
    answers = {"triage": [triage(("S1", "block", []))], "draft": [drafts(R1=[NAP.format('"*.py"')])]}
    answer_all(bare_repo, answers | {"probe": [{"requirements": [NAP_PROBE]}]})
    assert check(bare_repo)["paths"] == ["handlers/**/*.py"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sure!", "it is not valid JSON"),
        ("[]", "is not of type 'object'"),
        (json.dumps(triage(("S1", "maybe", []))), "at $.requirements[0].class: 'maybe' is not one of"),
        (json.dumps(triage(descriptions=["S1", "S2", "S3"])), "it leaves out S4, S5"),
    ],
)
def test_a_bad_answer_is_named_kept_and_asked_again(shop, text, cause):
    (path,) = shop.json("sync", "--requests", "requests")["waiting"]
    shop.write({path.replace("request.md", "answer.json"): text})
    done = shop.cli("sync", "--requests", "requests", "--format", "json", code=2)
    assert cause in done.stderr
    assert json.loads(done.stdout)["waiting"] == [path]
    assert cause in shop.read(path)
    assert shop.read(path.replace("request.md", "rejected.json")) == text


def test_two_hundred_lines_keep_to_the_budget_when_every_draft_fails(bare_repo):
    rules = [f"- Rule {n}: in the handlers of this service, wait on an event and do not call `nap{n}` at all.\n" for n in range(200)]  # fmt: skip
    tree = {f"handlers/{name}{n}.py": f"nap{n}(1)\n" * 9 for n in range(40) for name in "abc"}
    bare_repo.commit({"AGENTS.md": "".join(rules)} | tree)
    ids = range(1, 41)
    blocking = [(f"S{n}", "block", [f"nap{n}"]) for n in ids]
    sent = []
    while waiting := bare_repo.json("sync", "--requests", "requests", code=0)["waiting"]:
        for path in waiting:
            text = bare_repo.read(path)
            sent.append(text)
            assert len(sent) <= 8
            source = WIDE.replace('call = "nap"', f'call = "nap*"  # {len(sent)}')
            answer = {
                "triage": triage(*blocking, descriptions=[f"S{n}" for n in range(41, 201)]),
                "draft": drafts(**{f"R{n}": [source] for n in ids if f"\nR{n} (of" in text}),
                "probe": {"requirements": [NAP_PROBE | {"id": f"R{n}"} for n in ids]},
                "judge": verdicts(*["correct"] * text.count("\n[M")),
            }[Path(path).name.partition("-")[0]]
            bare_repo.write({path.replace("request.md", "answer.json"): json.dumps(answer)})
    assert sum(map(len, sent)) <= 150_000


def test_a_large_file_is_split(bare_repo):
    bare_repo.write({"AGENTS.md": "".join(f"- Rule {n}: {'think hard ' * 9}\n" for n in range(500))})
    assert len(bare_repo.json("sync", "--requests", "requests")["waiting"]) == 3


@pytest.mark.parametrize(("step", "count"), [("draft", 11), ("remind", 3)])
def test_the_worked_examples_are_proven(repo, step, count):
    examples = [part.partition("```")[0] for part in prompt.instructions(step).split("```toml\n")[1:]]
    repo.write({f"checks/example-{number}.toml": text for number, text in enumerate(examples)})
    assert f"{count} checks proven, 0 failed" in repo.cli("test").stdout


def test_promote_shares_the_pipeline(repo):
    repo.write({"papercuts/a.md": "- Do not nap, nor release. [hits: 2, id: naps]\n- Be kind. [hits: 2]\n"})
    answers = {
        "triage": [triage(("S1", "block", []), ("S1", "block", []), ("S2", "general", []))],
        "draft": [drafts(R1=[NAP.format('"*.py", "!tools/"')], R2=[RELEASE])],
        "probe": [{"requirements": [NAP_PROBE, RELEASE_PROBE]}],
    }
    promoted, advice = answer_all(repo, answers, "promote")[0]["lessons"]
    assert promoted["checks"] == ["checks/naps.toml", "checks/naps-2.toml"]
    assert (advice["state"], advice["outcome"]) == ("advice", "general")
    assert repo.json("promote", "--requests", "requests") == {"lessons": [], "waiting": []}


def test_a_models_check_for_a_mined_wording_only_warns(repo):
    lesson = mined_block.with_wording_marked("Do not nap.")
    repo.write({"papercuts/a.md": markdown.as_item(lesson, Marker(hits=2, id="naps"))})
    answers = {
        "triage": [triage(("S1", "block", []))],
        "draft": [drafts(R1=[NAP.format('"*.py", "!tools/"')])],
        "probe": [{"requirements": [NAP_PROBE]}],
    }
    answer_all(repo, answers, "promote")
    assert check(repo, "naps")["severity"] == "warning"


TITLES = {
    "triage": "# Sort a team",
    "draft": "# Write checks",
    "probe": "# Write test cases",
    "judge": "# Judge real",
    "remind": "# Write reminders",
}


def lanes(answers):
    def turn(answer):
        return answer if "status" in answer else {"name": "StructuredOutput", "input": answer}

    return {TITLES[step]: list(map(turn, listed)) for step, listed in answers.items()}


def with_client(repo, claude, env):
    return env | {"PATH": f"{claude.parent}:{SCRIPTS}:{repo.system}"}


@pytest.mark.parametrize("settings", [{}, {"verbose": True}], ids=["plain", "verbose"])
def test_through_the_real_client(shop, claude, settings):
    with serve(lanes(script())) as model:
        env = claude_code.configure(shop.home, model)
        (shop.home / ".claude/settings.json").write_text(json.dumps(settings))
        shop.cli("sync", "--draft", **with_client(shop, claude, env))
    assert len(model.requests) == 6
    assert "HIDDEN" not in json.dumps(model.requests)
    assert shop.try_write("handlers/b.py", "nap(3)\n").decision == "deny"


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        (["--max-calls", "3"], {}, "the cap on calls to the model is reached"),
        ([], {"judge": [{"status": 400}] * 50}, "`claude` failed: API Error: 400"),
    ],
    ids=["capped", "failed"],
)
def test_a_run_that_ends_early_loses_no_answer(shop, claude, options, changes, cause):
    with serve(lanes(script(**changes))) as model:
        env = claude_code.configure(shop.home, model)
        assert cause in shop.cli("sync", "--draft", *options, code=2, **with_client(shop, claude, env)).stderr
    with serve(lanes(script(draft=[drafts(R1=[RIGHT])]))) as model:
        env = claude_code.configure(shop.home, model)
        shop.cli("sync", "--draft", **with_client(shop, claude, env))
    assert len(model.requests) == 3
    assert "severity" not in check(shop)


def test_a_terminal_is_offered_the_model(shop, claude):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    with serve(lanes(script())) as model:
        env = claude_code.configure(shop.home, model)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        subprocess.run(["tacitlint", "sync"], cwd=shop.root, env=shop.env | with_client(shop, claude, env), timeout=100, check=True, **streams)  # fmt: skip
    shown = os.read(keyboard, 4096).decode()
    os.close(keyboard)
    os.close(terminal)
    assert "`claude` can read them now, in 1 to 8 calls and at most 220,000 characters." in shown
    assert check(shop)["message"] == "Wait on an event."


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "None of `claude`, `codex`, `gemini`, `copilot` is on PATH"),
        ('provider = "codex"', "`codex` is not on PATH"),
        ('provider = "oracle"', "must be one of claude, codex, gemini, copilot, not 'oracle'"),
    ],
)
def test_a_missing_provider_is_named(shop, tmp_path, settings, cause):
    (tmp_path / "settings.toml").write_text(settings)
    assert cause in shop.cli("sync", "--draft", code=2, TACITLINT_HOME=str(tmp_path)).stderr
