import shlex

import pytest


class FakeClaude:
    """A script named `claude`, which gives prepared replies in turn and keeps the prompts."""

    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "claude"

    def replies(self, *outputs, stderr="", code=0):
        for number, output in enumerate(outputs):
            (self.folder / f"reply{number}").write_text(output)
        self.program.write_text(
            f"#!/bin/sh\ncd {shlex.quote(str(self.folder))}\n"
            "n=0; while [ -e prompt$n ]; do n=$((n + 1)); done\n"
            f"cat > prompt$n; cat reply$n; printf %s {shlex.quote(stderr)} >&2; exit {code}\n"
        )
        self.program.chmod(0o755)

    @property
    def prompts(self):
        return [path.read_text() for path in sorted(self.folder.glob("prompt*"))]


@pytest.fixture
def fake_claude(tmp_path, system, monkeypatch):
    """The only `claude` that this process can find, and an empty cache of answers."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{system}")
    monkeypatch.setenv("TACITLINT_HOME", str(tmp_path / "home"))
    return FakeClaude(folder)
