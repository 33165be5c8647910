"""A small project with rules, and scripted answers to the requests about them."""

import json
import tomllib
from pathlib import Path

import pytest

RULES = """\
# Shop

The shop is a Python service. See @secret.txt for nothing.

- Handlers wait on an event and do not `nap`.
- Skip release builds unless asked.
- Think about migrations.
- Be kind.
"""
TREE = {
    "AGENTS.md": RULES,
    "secret.txt": "HIDDEN",
    "handlers/pay.py": "nap(1, token='hunter2hunter2')\n",
    "handlers/clock.py": "def wait():\n    nap(9)\n",
    "kidnap.py": "kidnap()\n",
}
NAP = 'message = "Wait on an event"\nbad = ["nap(1)"]\ngood = ["event.wait()"]\npaths = [{}]\n[python]\ncall = "nap"\n'
WIDE, RIGHT = NAP.format('"handlers/**"'), NAP.format('"handlers/**", "!clock.py"')
RELEASE = 'message = "Build for debug."\nbad = ["make release"]\ngood = ["make"]\n[command]\nmatch = "make release"\n'
MIGRATION = 'message = "Think about migrations."\npaths = ["migrations/"]\nbad = ["migrations/1.sql"]\ngood = ["a.py"]\n[path]\n'


def triage(*requirements, descriptions=()):
    keys = ("statement", "class", "searches")
    listed = [dict(zip(keys, row, strict=True), requirement="Keep to it.") for row in requirements]
    return {"descriptions": list(descriptions), "requirements": listed}


def drafts(**checks):
    return {"requirements": [{"id": name, "checks": texts, "reason": ""} for name, texts in checks.items()]}


def probe(name, violation, correct, verdict="checkable"):
    cases = [
        {"command": case} if isinstance(case, str) else {"files": [case]} for case in (violation, correct)
    ]
    return {
        "id": name,
        "verdict": verdict,
        "reason": "It takes taste.",
        "violations": cases[:1],
        "correct": cases[1:],
    }


def verdicts(*words):
    return {
        "verdicts": [
            {"id": f"M{n}", "verdict": word, "reason": "the helper"} for n, word in enumerate(words, 1)
        ]
    }


NAP_PROBE = probe("R1", {"path": "handlers/a.py", "text": "nap(2)"}, {"path": "tools/a.py", "text": "nap(2)"})
RELEASE_PROBE = probe("R2", "make -j2 release", "make test")


def script(**changes):
    """Return the answers to each step, in the order that they are asked."""
    rules = [("S2", "block", ["nap"]), ("S3", "ask", []), ("S4", "trigger", []), ("S5", "general", [])]
    return {
        "triage": [triage(*rules, descriptions=["S1"])],
        "draft": [drafts(R1=[WIDE], R2=[RELEASE]), drafts(R1=[RIGHT])],
        "probe": [{"requirements": [NAP_PROBE, RELEASE_PROBE]}],
        "judge": [verdicts("correct", "breach")],
        "remind": [drafts(R3=[MIGRATION])],
    } | changes


def answer_all(repo, answers, *command):
    """Answer requests until none waits. Return the last output, and each request's step and text."""
    asked = []
    for _ in range(9):
        result = repo.json(*command or ["sync"], "--requests", "requests", code=0)
        if not result["waiting"]:
            return result, asked
        for path in result["waiting"]:
            step = Path(path).name.partition("-")[0]
            asked.append((step, repo.read(path)))
            repo.write({path.replace("request.md", "answer.json"): json.dumps(answers[step].pop(0))})
    pytest.fail("The requests never end.")


def check(repo, name="wait-event"):
    return tomllib.loads(repo.read(f"checks/{name}.toml"))
