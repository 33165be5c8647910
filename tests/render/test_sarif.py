import json

import jsonschema
import pytest

from tacitlint.core.finding import Verdict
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
        pytest.param({"line_text": ""}, {"startLine": 3}, id="whole file"),
        pytest.param({"cell": (2, 1)}, {"startLine": 1}, id="notebook"),
    ],
)
def test_the_region(finding, fields, region):
    assert location(sarif.report(Verdict([finding._replace(**fields)])))["region"] == region


def test_code_in_a_message_is_not_a_link(finding):
    (result,) = results(sarif.report(Verdict([finding._replace(message="f[0](x)")])))
    assert result["message"] == {"text": r"f\[0\](x)"}
