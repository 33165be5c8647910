"""The choice of a provider, and what each does with odd output, with shell scripts for their programs."""

import json
import sys

import pytest

from support.clients.common import write_file
from tacitlint.core.errors import UserError
from tacitlint.llm.providers.registry import PROVIDERS, choose_provider


@pytest.fixture
def install(tmp_path, system, monkeypatch):
    """Return a function that puts a script on PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{system}")
    monkeypatch.setenv("TACITLINT_HOME", str(tmp_path))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))

    def add(name, script=""):
        write_file(tmp_path / "bin" / name, f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    return add


def test_the_first_provider_that_is_installed_is_chosen(install):
    install("copilot")
    install("gemini")
    assert choose_provider().PROGRAM == "gemini"


def test_the_settings_come_before_the_default(install, tmp_path):
    install("claude")
    install("copilot")
    write_file(tmp_path / "settings.toml", 'provider = "copilot"')
    assert choose_provider(default="claude").PROGRAM == "copilot"


def test_no_other_provider_stands_in_for_the_default(install):
    install("codex")
    with pytest.raises(UserError, match="`claude` is not on PATH"):
        choose_provider(default="claude")


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_program_that_rejects_its_arguments_is_quoted(install, name):
    install(name, "echo 'Warning: no colours' >&2; echo 'unknown option' >&2; exit 2")
    with pytest.raises(UserError, match=f"^`{name}` failed with exit code 2: unknown option$"):
        choose_provider().ask("Add 1 and 1.", {}, None)


def test_claude_uses_sonnet_by_default(install):
    install("claude", """for last; do :; done; echo '{"structured_output": "'$last'"}'""")
    assert choose_provider().ask("Which model?", {}, None) == "sonnet"


def test_on_windows_the_script_from_npm_is_started(install, monkeypatch):
    install("gemini", "exit 1")  # npm writes this one too, for Git Bash
    install("gemini.cmd", """echo '{"response": "{}"}'""")
    monkeypatch.setattr(sys, "platform", "win32")
    assert choose_provider().ask("Add 1 and 1.", {}, None) == {}


def test_a_lookalike_of_the_at_sign_in_a_lesson_comes_back_from_gemini_as_it_was(install):
    answer = {"check": "\N{FULLWIDTH COMMERCIAL AT}"}
    install("gemini", f"printf %s '{json.dumps({'response': json.dumps(answer)})}'")
    assert choose_provider().ask(f"Write @, not {answer['check']}.", {}, None) == answer


def test_a_broken_configuration_of_codex_is_named(install, tmp_path):
    install("codex")
    write_file(tmp_path / "config.toml", "model = ")
    with pytest.raises(UserError, match=r"config\.toml is not valid TOML"):
        choose_provider().ask("Add 1 and 1.", {}, None)
