"""Drafting reminders, and checks on messages and branches, with scripted answers."""

import pytest

from support.drafting import MIGRATION, answer_all, check, drafts, triage, verdicts

RULE = {"AGENTS.md": "- Think about migrations.\n"}
TRIGGER = [("S1", "trigger", ["file:*.sql"])]
EVERY_FILE = MIGRATION.replace('["migrations/"]', '["*.sql"]')


def on_folder(name):
    return f'message = "Mind {name}."\npaths = ["{name}/"]\nbad = ["{name}/a"]\ngood = ["b"]\n[path]\n'


def with_history(repo, files_of_commit):
    """Make 24 commits at once. `files_of_commit` gives the paths that each changes, from its number."""
    stream = ""
    for number in range(24):
        stream += f"commit refs/heads/work\ncommitter T <t@example.com> {number + 1} +0000\ndata 2\nx\n"
        for path in files_of_commit(number):
            stream += f"M 644 inline {path}\ndata 3\n{number:02}\n"
    repo.git("fast-import", "--quiet", stdin=stream)
    repo.git("checkout", "-q", "work")


def test_a_rule_that_takes_judgement_gets_a_reminder(bare_repo):
    bare_repo.commit(RULE | {"migrations/0.sql": ""})
    result, asked = answer_all(bare_repo, {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=[MIGRATION])]})
    assert (result["rules"][0]["outcome"], result["rules"][0]["checks"]) == (
        "reminder",
        ["think-migrations"],
    )
    assert "migrations/0.sql" in dict(asked)["remind"]
    assert "reminder[think-migrations]" in bare_repo.try_write("migrations/1.sql", "x").context
    table = bare_repo.cli("sync").stdout
    assert "1 rule in AGENTS.md, 0 with a check, 1 with a reminder.\n\nReminds the agent (1)" in table


def test_a_reminders_draft_cannot_block(bare_repo):
    bare_repo.write(RULE)
    answer_all(
        bare_repo, {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=['severity = "error"\n' + MIGRATION])]}
    )
    assert check(bare_repo, "think-migrations")["severity"] == "reminder"


def test_a_requirements_triggers_share_one_message(bare_repo):
    bare_repo.write(RULE)
    answer_all(bare_repo, {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=[MIGRATION, on_folder("db")])]})
    assert "Think about migrations." in bare_repo.try_write("db/a", "x").context
    assert bare_repo.try_write("migrations/1.sql", "x").context == ""


def test_two_rules_with_one_trigger_each_keep_their_reminder(bare_repo):
    bare_repo.write({"AGENTS.md": "- Think about migrations.\n- Think about locks.\n"})
    locks = MIGRATION.replace("about migrations", "about locks")
    answers = {
        "triage": [triage(*TRIGGER, ("S2", "trigger", []))],
        "remind": [drafts(R1=[MIGRATION], R2=[locks])],
    }
    answer_all(bare_repo, answers)
    assert bare_repo.try_write("migrations/1.sql", "x").context.count("reminder[") == 2


def test_a_rule_with_no_trigger_is_general(bare_repo):
    bare_repo.write(RULE)
    declined = {"requirements": [{"id": "R1", "checks": [], "reason": "It is about every edit."}]}
    (rule,) = answer_all(bare_repo, {"triage": [triage(*TRIGGER)], "remind": [declined]})[0]["rules"]
    assert (rule["outcome"], rule["reason"]) == ("general", "It is about every edit.")


def test_a_reminder_must_fire_on_its_examples(bare_repo):
    bare_repo.write(RULE)
    misses = MIGRATION.replace("migrations/1.sql", "db/1.sql")
    (rule,) = answer_all(bare_repo, {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=[misses])] * 2})[0][
        "rules"
    ]
    assert rule["reason"] == "the check from a model misses its bad example `db/1.sql`"


@pytest.mark.parametrize(
    ("second_draft", "outcome"),
    [(MIGRATION, "reminder"), (EVERY_FILE, "general")],
    ids=["narrowed", "dropped"],
)
def test_a_reminder_may_fire_on_a_third_of_the_commits(bare_repo, second_draft, outcome):
    with_history(
        bare_repo, lambda number: ["migrations/a.sql" if number < 8 else "a.sql" if number == 8 else "a.py"]
    )
    bare_repo.write(RULE)
    answers = {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=[EVERY_FILE]), drafts(R1=[second_draft])]}
    result, asked = answer_all(bare_repo, answers)
    assert "fires on 9 of the last 24 commits (as in migrations/a.sql, a.sql)" in asked[-1][1]
    assert result["rules"][0]["outcome"] == outcome


def test_reminders_together_leave_an_ordinary_commit_with_two_at_most(bare_repo):
    with_history(bare_repo, lambda number: [f"{name}/a" for name in ("abc", "def", "ghi")[number % 3]])
    bare_repo.write({"AGENTS.md": "".join(f"- Mind {name}.\n" for name in "abcdefghi")})
    answers = {
        "triage": [triage(*[(f"S{number}", "trigger", []) for number in range(1, 10)])],
        "remind": [
            drafts(**{f"R{number}": [on_folder(name)] for number, name in enumerate("abcdefghi", 1)}),
            drafts(R6=[], R9=[]),
        ],
    }
    rules = answer_all(bare_repo, answers)[0]["rules"]
    assert [rule["line"] for rule in rules if rule["outcome"] == "general"] == [6, 9]
    assert "an ordinary commit would trigger more than 2" in rules[-1]["reason"]


def test_a_rule_that_the_lock_only_calls_a_reminder_is_drafted(bare_repo, tmp_path):
    bare_repo.write(RULE)
    answer_all(bare_repo, {"triage": [triage(("S1", "general", []))]})
    bare_repo.write({"tacitlint.lock": bare_repo.read("tacitlint.lock").replace('"general"', '"reminder"')})
    assert bare_repo.json("sync", "--requests", tmp_path / "more", TACITLINT_HOME=str(tmp_path / "other"))[
        "waiting"
    ]


def test_a_check_block_may_be_a_reminder_that_fires_on_what_its_rule_recommends(bare_repo):
    block = 'severity = "reminder"\nbad = ["lock()"]\ngood = ["x"]\n[grep]\nregex = "lock"\n'
    bare_repo.write({"AGENTS.md": f"Use `lock()` with care.\n```check\n{block}```\n"})
    assert bare_repo.json("sync", code=0)["rules"][0]["outcome"] == "reminder"


def test_a_promoted_reminder_is_told_in_place_of_the_advice_and_its_later_hit_is_shown(repo):
    repo.write({"papercuts/a.md": "- Be careful with old readers. [hits: 2, id: readers]\n"})
    answers = {"triage": [triage(*TRIGGER)], "remind": [drafts(R1=[MIGRATION])]}
    (lesson,) = answer_all(repo, answers, "promote")[0]["lessons"]
    assert (lesson["state"], lesson["outcome"]) == ("promoted", "reminder")
    repo.cli("capture", "--same-as", "readers", "--source", "PR 1")
    assert repo.cli("explain", "readers").stdout.endswith("readers has not fired on this machine.\n")

    for session in ("one", "two"):
        assert "old readers" not in repo.try_write("migrations/1.sql", "x", session_id=session).context
    (score,) = repo.json("report")["reminders"]
    assert (score["fired"], score["hits_after_shown"]) == (2, [])

    repo.cli("capture", "--same-as", "readers", "--source", "PR <2>")
    fired, hit = repo.cli("explain", "readers").stdout.splitlines()[-2:]
    assert fired.startswith("readers fired 2 times on this machine")
    assert hit.endswith("PR <2>")
    assert "readers had 1 hit after it was shown: `tacitlint explain readers`" in repo.cli("report").stdout
    assert "PR &lt;2&gt;" in repo.cli("report", "--html", "-").stdout


def test_a_reminder_cannot_be_demoted(bare_repo):
    bare_repo.write({"tacitlint.toml": "", "checks/a.toml": 'severity = "reminder"\n' + MIGRATION})
    assert (
        "is a reminder, and blocks nothing"
        in bare_repo.cli("demote", "a", "--reason", "Noisy", code=2).stderr
    )


def cases(violation, correct):
    entry = {
        "id": "R1",
        "verdict": "checkable",
        "reason": "",
        "violations": [violation],
        "correct": [correct],
    }
    return {"requirements": [entry]}


def test_a_form_of_messages_is_probed_replayed_and_judged(bare_repo):
    bare_repo.commit({"AGENTS.md": "- Start with the ticket.\n"}, message="A-1 Start")
    bare_repo.commit(message="No ticket")
    draft = 'message = "Name the ticket."\nbad = ["x"]\ngood = ["A-1 x"]\n[commit]\nsubject = "^A-[0-9]+ "\n'
    answers = {
        "triage": [triage(("S1", "block", []))],
        "draft": [drafts(R1=[draft])],
        "probe": [cases({"message": "Fix it"}, {"message": "A-2 Fix it"})],
        "judge": [verdicts("breach")],
    }
    _, asked = answer_all(bare_repo, answers)
    assert "> No ticket" in dict(asked)["judge"]
    assert bare_repo.try_bash("git add -A && git commit -m 'Fix it'").decision == "deny"


@pytest.mark.parametrize(
    ("scope", "severity"), [('branches = ["main"]\n', "error"), ("", "reminder")], ids=["its branch", "all"]
)
def test_a_probe_may_be_on_another_branch(bare_repo, scope, severity):
    bare_repo.write({"AGENTS.md": "- Do not push to main.\n"})
    draft = (
        scope
        + 'message = "Open a request."\nbad = ["git push"]\ngood = ["ls"]\n[command]\nmatch = "git push"\n'
    )
    answers = {
        "triage": [triage(("S1", "block", []))],
        "draft": [drafts(R1=[draft])] * 2,
        "probe": [cases({"command": "git push", "branch": "main"}, {"command": "git push", "branch": "fix"})],
    }
    answer_all(bare_repo, answers)
    assert check(bare_repo, "open-request").get("severity", "error") == severity
