import json

import jsonschema

from support.repo import NO_PRINT


def test_sarif_is_valid_and_its_fingerprints_outlast_edits(no_print, node_modules):
    def results():
        report = json.loads(no_print.cli("check", "--format", "sarif", code=1).stdout)
        schema = next(node_modules.glob("@microsoft/jest-sarif/**/sarif-2.1.0*.json"))
        jsonschema.validate(report, json.loads(schema.read_text(encoding="utf-8-sig")))
        return report["runs"][0]["results"]

    no_print.write({"a b.py": "print(1)\nprint(1)\n"})
    first = [result["partialFingerprints"] for result in results()]
    no_print.write({"a b.py": "x = 1\nprint( 1 )\nprint(1)\n"})
    assert [result["partialFingerprints"] for result in results()] == first and first[0] != first[1]
    assert results()[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.py"


def test_github_annotations_keep_text_as_text(repo):
    repo.add_check("p", NO_PRINT | {"message": "100%\n::stop-commands::x"})
    repo.write({"a,b.py": "print(1)\n"})
    assert repo.cli("check", "--format", "github", code=1).stdout.splitlines()[:-1] == [
        "::error file=a%2Cb.py,line=1,col=1,endColumn=9,title=p::100%25%0A::stop-commands::x"
    ]


def test_a_shallow_clone_is_told_how_to_fetch(pushed):
    pushed.git("checkout", "-qb", "topic")
    pushed.commit({"a.py": "print(1)\n"})
    pushed.git("push", "origin", "topic")
    ci = pushed.beside("ci")
    ci.git("clone", "-q", "--depth=1", "-b", "topic", (pushed.root.parent / "remote.git").as_uri(), ".")
    advice = ci.cli("check", "--from-ref", "origin/main", code=2).stderr
    ci.run("sh", "-c", advice.split("Run `")[1].split("`")[0])
    assert ci.found("--from-ref", "origin/main") == ["a.py:1"]


def test_backtest_replays_checks_of_any_severity(no_print):
    bad = no_print.commit({"a.py": "print(1)\n"})
    no_print.commit({"a.py": "x = 1\nprint(1)\n"})
    no_print.add_check("no-print", NO_PRINT | {"severity": "off"})
    report = no_print.json("backtest", "--commits", "2", code=0)
    assert (report["commits"], report["checks"]) == (2, [{"check": "no-print", "blocked": [bad]}])
    assert "no-print: 1 of 3 commits" in no_print.cli("backtest", "no-print").stdout
