"""Our hooks and our MCP server among other people's, in an agent's settings."""

import json
from dataclasses import replace

import pytest

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import mcp_server
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.mcp_server import McpFile
from tacitlint.install.plan import Plan

FILE = ".agent/settings.json"
OLD, NEW, THEIRS = {"command": "tacitlint-hook --old"}, {"command": "tacitlint-hook"}, {"command": "true"}
GROUPED = HookFile(FILE, "the hooks", [Hook("Before", NEW, "edit")], allows_comments=True)
FLAT = HookFile(FILE, "the hooks", [Hook("Before", NEW)], has_groups=False, required_keys={"version": 1})
SERVER = McpFile(FILE)


def apply(repo, *steps):
    """Make one plan of `steps`, apply it, and return it."""
    plan = Plan()
    for step in steps:
        step(Project.find(str(repo.root)), plan)
    plan.apply()
    return plan


def group(*hooks, matcher="edit"):
    return {"matcher": matcher, "hooks": list(hooks)}


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        pytest.param(GROUPED, [group(THEIRS)], [group(THEIRS), group(NEW)], id="a new hook goes last"),
        pytest.param(GROUPED, [group(OLD), group(THEIRS)], [group(NEW), group(THEIRS)], id="an old command"),
        pytest.param(GROUPED, [group(OLD, matcher="x"), group(THEIRS)], [group(NEW), group(THEIRS)], id="an old matcher"),
        pytest.param(GROUPED, [group(OLD, THEIRS)], [group(NEW, THEIRS)], id="in their group"),
        pytest.param(GROUPED, [group(OLD, THEIRS, matcher="x")], [group(THEIRS, matcher="x"), group(NEW)], id="in their group for other tools"),
        pytest.param(GROUPED, [group(OLD, OLD), group(THEIRS), group(NEW)], [group(THEIRS), group(NEW)], id="repeated"),
        pytest.param(FLAT, [OLD, THEIRS], [NEW, THEIRS], id="flat"),
    ],
)  # fmt: skip
def test_each_hook_keeps_its_place(repo, file, before, after):
    repo.write({FILE: json.dumps({"hooks": {"Before": before}})})
    apply(repo, file.install)
    assert json.loads(repo.read(FILE))["hooks"] == {"Before": after}


def test_a_second_install_has_nothing_to_do(repo):
    apply(repo, GROUPED.install, SERVER.install)
    assert apply(repo, GROUPED.install, SERVER.install).steps == []


def test_a_hook_for_an_event_that_is_no_longer_wanted_goes(repo):
    apply(repo, replace(GROUPED, hooks=[Hook("Gone", OLD)]).install)
    apply(repo, GROUPED.install)
    assert json.loads(repo.read(FILE)) == {"hooks": {"Before": [group(NEW)]}}


@pytest.mark.parametrize("file", [GROUPED, FLAT], ids=["grouped", "flat"])
def test_a_file_that_held_only_ours_goes_with_its_folder(repo, file):
    apply(repo, file.install, SERVER.install)
    apply(repo, SERVER.uninstall, file.uninstall)
    assert not (repo.root / ".agent").exists()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        pytest.param(GROUPED, '\ufeff{\r\n  // ours\r\n  "mcpServers": {"a": {},},\r\n}', id="comments"),
        pytest.param(
            GROUPED, '{"hooks": {"enabled": true, "disabled": ["x"]}}', id="options among the events"
        ),
        pytest.param(FLAT, "{}\n", id="an empty object"),
        pytest.param(FLAT, '{\n  "version": 1,\n  "hooks": {}\n}\n', id="no hooks yet"),
    ],
)
def test_uninstall_gives_the_original_bytes_back(repo, file, text):
    repo.write({FILE: text})
    apply(repo, file.install, SERVER.install)
    assert file.is_current(Project.find(str(repo.root)))
    apply(repo, SERVER.uninstall, file.uninstall)
    assert repo.read(FILE) == text


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        pytest.param(FLAT, "{\n// note\n}", "not valid JSON.*line 2", id="a comment that the agent rejects"),
        pytest.param(GROUPED, "{}".encode("utf-16"), "not UTF-8", id="UTF-16"),
        pytest.param(SERVER, '{"mcpServers": []}', "`mcpServers` must be an object", id="a list of servers"),
    ],
)
def test_a_bad_file_is_refused_while_planning(repo, file, content, message):
    repo.write({FILE: content})
    with pytest.raises(UserError, match=message):
        file.install(Project.find(str(repo.root)), Plan())


def test_uninstall_passes_over_a_bad_file_with_nothing_of_ours(repo):
    repo.write({FILE: "{oops"})
    assert apply(repo, GROUPED.uninstall, SERVER.uninstall).steps == []


@pytest.mark.parametrize("step", [SERVER.install, SERVER.uninstall], ids=["install", "uninstall"])
def test_a_server_entry_that_the_user_wrote_stays(repo, step):
    repo.write({FILE: json.dumps({"mcpServers": {"tacitlint": {"command": "tacitlint", "args": ["mcp"]}}})})
    assert apply(repo, step).steps == []


def test_the_servers_command_finds_the_link_from_a_subfolder(repo):
    repo.write({".git/tacitlint/tacitlint": '#!/bin/sh\necho "$@"; cat\n', "src/a.py": ""})
    (repo.root / ".git/tacitlint/tacitlint").chmod(0o755)
    assert repo.run(*mcp_server.COMMAND_LINE, stdin="request", cwd="src").stdout == "mcp\nrequest"
