import pytest

from tacitlint.lint.syntax import languages


@pytest.mark.parametrize("interpreter", ["sh", "bash", "dash", "zsh", "ksh93"])
def test_a_script_of_a_posix_shell_is_read_as_bash(interpreter):
    assert languages.script_suffix(f"#!/usr/bin/env {interpreter}\n") == ".sh"


@pytest.mark.parametrize(
    "interpreter", ["fish", "tcsh", "pwsh", "tclsh", "tclsh8.6", "wish", "xonsh", "elvish"]
)
def test_a_script_of_another_program_that_ends_in_sh_is_not_read_as_bash(interpreter):
    assert languages.script_suffix(f"#!/usr/bin/env {interpreter}\n") == ""
