import pytest

from tacitlint.learn.instincts import command_fixes

STATED = {
    "runner": (
        "cd a && pytest -q x",
        "No module",
        "uv run pytest -q x",
        "Run `uv run pytest`, not `pytest`.",
    ),
    "missing program": ("python a.py", "python: not found", "python3 a.py", "Run `python3`, not `python`."),
    "package manager": ("npm add a", "", "yarn add a", "Run `yarn add`, not `npm add`."),
    "named by the error": ("make -j", "use just", "just -j", "Run `just`, not `make`."),
    "added flag": ("pip install a", "try --user", "pip install --user a", "`pip install` needs `--user`."),
    "removed flag": ("npm ci --fast", "unknown: --fast", "npm ci 2>&1 | tail", "Never run `npm ci --fast`."),
}

NOT_FIXES = {
    "the same command": ("make", "timeout", "make"),
    "an unrelated program": ("mkdir a", "mkdir: File exists", "rmdir a"),
    "a look at the program": ("jq", "which one?", "which"),
    "a forcing flag": ("git push", "use --force", "git push --force"),
    "a flag that the error does not name": ("pytest", "1 failed", "pytest -x"),
    "a pipeline": ("npm install | wc", "", "pnpm install | wc"),
    "a secret": ("npm install [redacted]", "", "pnpm install [redacted]"),
}


@pytest.mark.parametrize(("failed", "error", "worked", "text"), STATED.values(), ids=STATED)
def test_a_fix_is_stated_without_its_arguments(failed, error, worked, text):
    assert command_fixes.from_retry(failed, error, worked).text == text


@pytest.mark.parametrize(("failed", "error", "worked"), NOT_FIXES.values(), ids=NOT_FIXES)
def test_other_commands_are_no_fix(failed, error, worked):
    assert command_fixes.from_retry(failed, error, worked) is None
