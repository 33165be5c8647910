import json

import jsonschema
import pytest

from tacitlint.core.finding import Verdict
from tacitlint.core.severity import Severity
from tacitlint.render import sarif


def report_on(repo, files):
    repo.write(files)
    return json.loads(repo.cli("check", "--format", "sarif", code=1).stdout)


def results(report):
    return report["runs"][0]["results"]


def fingerprints(report):
    return [result["partialFingerprints"] for result in results(report)]


def location(report):
    return results(report)[0]["locations"][0]["physicalLocation"]


def rule_of(finding):
    (rule,) = sarif.report(Verdict([finding]))["runs"][0]["tool"]["driver"]["rules"]
    return rule


def test_a_report_fits_the_official_schema(no_print, node_modules):
    schema_file = next(node_modules.glob("@microsoft/jest-sarif/**/sarif-2.1.0*.json"))
    schema = json.loads(schema_file.read_text(encoding="utf-8-sig"))
    jsonschema.validate(report_on(no_print, {"a b.py": "print(1)\nprint(1)\n"}), schema)


def test_fingerprints_outlast_moving_and_reformatting(no_print):
    before = report_on(no_print, {"a.py": "print(1)\nprint(1)\n"})
    after = report_on(no_print, {"a.py": "x = 1\nprint( 1 )\nprint(1)\n"})
    assert fingerprints(after) == fingerprints(before)


def test_identical_findings_have_different_fingerprints(finding):
    first, second = fingerprints(sarif.report(Verdict([finding, finding])))
    assert first != second


def test_a_path_is_escaped_as_a_uri(finding):
    report = sarif.report(Verdict([finding._replace(path="a b.py")]))
    assert location(report)["artifactLocation"]["uri"] == "a%20b.py"


@pytest.mark.parametrize(
    ("fields", "region"),
    [
        pytest.param({}, {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 9}, id="code"),
        pytest.param(
            {"line_text": ""},
            {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 1},
            id="whole file",
        ),
        pytest.param(
            {"cell": (2, 1)}, {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}, id="notebook"
        ),
    ],
)
def test_the_region(finding, fields, region):
    assert location(sarif.report(Verdict([finding._replace(**fields)])))["region"] == region


def test_code_in_a_message_is_not_a_link(finding):
    (result,) = results(sarif.report(Verdict([finding._replace(message="f[0](x)")])))
    assert result["message"] == {"text": r"f\[0\](x)"}


def test_the_fingerprint_is_also_under_the_key_that_github_reads(finding):
    (fingerprint,) = fingerprints(sarif.report(Verdict([finding])))
    assert fingerprint["primaryLocationLineHash"] == fingerprint["tacitlint/v1"]


@pytest.mark.parametrize(
    ("why", "text"),
    [
        pytest.param("", "Log it.", id="no reason"),
        pytest.param("x" * 2000, "Log it.\n\n" + "x" * 2000, id="a long reason"),
    ],
)
def test_the_help_is_the_whole_message_and_reason(finding, why, text):
    assert rule_of(finding._replace(why=why))["help"] == {"text": text}


@pytest.mark.parametrize("key", ["shortDescription", "fullDescription"])
def test_a_description_is_cut_after_it_is_escaped(finding, key):
    assert len(rule_of(finding._replace(message="f[0](x)" * 140))[key]["text"]) == 1024


def test_warnings_are_the_first_to_go_from_too_many_findings(finding):
    warnings = [finding._replace(severity=Severity.WARNING)] * 25_000
    levels = [result["level"] for result in results(sarif.report(Verdict([*warnings, finding])))]
    assert levels == ["error"] + ["warning"] * 24_999


@pytest.mark.parametrize(
    ("total", "notice"),
    [
        pytest.param(5000, "", id="all shown"),
        pytest.param(
            5001,
            "GitHub code scanning shows only 5,000 of these 5,001 findings. `--format json` has them all.",
            id="some not shown",
        ),
        pytest.param(
            25_002,
            "GitHub code scanning shows only 5,000 of these 25,002 findings. "
            "It accepts 25,000, so this SARIF leaves out 2. `--format json` has them all.",
            id="some left out",
        ),
    ],
)
def test_the_notice_on_size(finding, total, notice):
    assert sarif.size_notice(Verdict([finding] * total)) == notice


def test_the_report_holds_the_notice_on_size(finding):
    verdict = Verdict([finding] * 5001)
    (invocation,) = sarif.report(verdict)["runs"][0]["invocations"]
    notification = {"level": "warning", "message": {"text": sarif.size_notice(verdict)}}
    assert invocation["toolExecutionNotifications"] == [notification]


def test_the_notice_on_size_is_shown_to_the_user(no_print):
    no_print.write({"a.py": "print(1)\n" * 5001})
    assert "only 5,000 of these 5,001 findings" in no_print.cli("check", "--format", "sarif", code=1).stderr
