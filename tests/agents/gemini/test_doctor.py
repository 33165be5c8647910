"""`doctor` names each thing that makes Gemini CLI skip our hooks."""

import json

import pytest

from tacitlint.agents.gemini import doctor
from tacitlint.core.project import Project

OFF = {"hooksConfig": {"enabled": False}}
ON = {"hooksConfig": {"enabled": True}}
NO_TRUST_NEEDED = {"security": {"folderTrust": {"enabled": False}}}


@pytest.fixture
def diagnose(tmp_path, monkeypatch):
    """Return a function that saves settings and rules of trust, and returns the diagnoses of `team/project`."""
    root = tmp_path / "team/project"
    files = {
        "user": tmp_path / ".gemini/settings.json",
        "project": root / ".gemini/settings.json",
        "system": tmp_path / "etc/settings.json",
        "rules": tmp_path / ".gemini/trustedFolders.json",
    }
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(files["system"]))

    def run(trust, **contents):
        contents["rules"] = {str(tmp_path / path): level for path, level in trust.items()}
        for name, content in contents.items():
            files[name].parent.mkdir(parents=True, exist_ok=True)
            files[name].write_text(f"// A comment.\n{json.dumps(content)}")
        return list(doctor.reasons_to_skip(Project(str(root))))

    return run


@pytest.mark.parametrize(
    ("trust", "settings", "statuses"),
    [
        pytest.param({}, {}, ["warning"], id="undecided"),
        pytest.param({"team/project": "TRUST_FOLDER"}, {}, [], id="trusted"),
        pytest.param({"team/other": "TRUST_PARENT"}, {}, [], id="by a sibling's parent"),
        pytest.param({"team/pro": "TRUST_FOLDER"}, {}, ["warning"], id="part of the name"),
        pytest.param(
            {"team": "TRUST_FOLDER", "team/project": "DO_NOT_TRUST"}, {}, ["failed"], id="longest rule"
        ),
        pytest.param({}, {"user": NO_TRUST_NEEDED}, [], id="the user needs no trust"),
        pytest.param({}, {"project": NO_TRUST_NEEDED}, ["warning"], id="a project cannot trust itself"),
    ],
)
def test_trust(diagnose, trust, settings, statuses):
    assert [diagnosis.status for diagnosis in diagnose(trust, **settings)] == statuses


@pytest.mark.parametrize(
    ("settings", "file"),
    [
        pytest.param({"user": OFF}, ".gemini/settings.json", id="user"),
        pytest.param({"project": ON, "system": OFF}, "etc/settings.json", id="the system has the last word"),
        pytest.param(
            {"project": {"hooksConfig": {"disabled": ["tacitlint"]}}},
            "team/project/.gemini/settings.json",
            id="by name",
        ),
    ],
)
def test_the_file_that_switches_the_hooks_off_is_named(diagnose, tmp_path, settings, file):
    (diagnosis,) = diagnose({"team": "TRUST_FOLDER"}, **settings)
    assert diagnosis.text.startswith(f"{tmp_path / file} switches")


def test_a_project_may_switch_the_hooks_on_again(diagnose):
    assert diagnose({"team": "TRUST_FOLDER"}, user=OFF, project=ON) == []
