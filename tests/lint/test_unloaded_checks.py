import json
import time

import pytest

from support.repo import NO_PRINT
from tacitlint.core.project import Project
from tacitlint.hook import dispatch, fast_path
from tacitlint.hook.options import Options
from tacitlint.lint import load_checks

YAML_CHECK = "message: No.\ngrep:\n  regex: foo\n"


def loaded(repo):
    return load_checks.load(Project(str(repo.root)))


def problem(repo):
    (only,) = loaded(repo).problems
    return only


def ids(repo):
    return [check.id for check in loaded(repo).checks]


def move_check(repo, path):
    repo.commit({path: repo.read("checks/no-print.toml"), "checks/no-print.toml": None})


def add_submodule(repo, path, check_file="team-rule.toml"):
    rules = repo.beside("rules")
    rules.git("init", "-q")
    rules.commit({check_file: repo.read("checks/no-print.toml")})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", rules.root, path)
    repo.commit()


def worktree_of(repo):
    repo.git("worktree", "add", "-q", "../worktree")
    return repo.beside("worktree")


@pytest.fixture
def misspelt(no_print):
    no_print.commit({"tacitlint.toml": 'checks = "chekcs"\n'})
    return no_print


@pytest.mark.parametrize(
    "command",
    [
        *("check", "check --staged", "check --from-ref HEAD", "gate pre-commit", "gate pre-push"),
        *("test", "backtest", "report", "sync", "promote", "explain no-print", "audit"),
    ],
)
def test_a_misspelt_folder_stops_each_command_that_needs_checks(misspelt, command):
    assert "checks/no-print.toml looks like one" in misspelt.cli(*command.split(), code=2).stderr


def test_a_misspelt_folder_is_a_notice_in_the_hook(misspelt):
    reply = misspelt.try_write("a.py", "print(1)")
    assert reply.decision is None
    assert "no check was loaded from chekcs/" in reply.notice


@pytest.mark.parametrize(
    "path", ["lint/a.toml", "check/a.toml", ".tacitlint/checks/a.toml", "checks/.x/a.toml"]
)
def test_checks_in_another_folder_are_named(no_print, path):
    move_check(no_print, path)
    assert f"{path} looks like one" in problem(no_print)


def test_untracked_checks_in_the_usual_folder_are_named(repo):
    repo.add_check("no-print", NO_PRINT)
    repo.write({"tacitlint.toml": 'checks = "chekcs"\n'})
    assert "checks/no-print.toml looks like one" in problem(repo)


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"tacitlint.toml": 'exclude = ["demo/"]\n'}, id="excluded"),
        pytest.param({"demo/tacitlint.toml": ""}, id="another project's"),
        pytest.param({"demo/a.toml": 'message = "Hello"\n[server]\n'}, id="other TOML"),
        pytest.param({"checks/b.toml": 'message = "No."\n[leftover]\n'}, id="some check loads"),
    ],
)
def test_a_file_elsewhere_that_is_not_meant_to_run_is_no_problem(no_print, files):
    move_check(no_print, "demo/a.toml")
    no_print.commit(files)
    assert loaded(no_print).problems == []


def test_a_fresh_project_with_no_checks_passes(bare_repo):
    bare_repo.cli("init")
    bare_repo.cli("check", "--staged", code=0)


def test_a_branch_from_before_the_first_check_is_no_problem(repo):
    before = repo.commit()
    repo.add_check("no-print", NO_PRINT)
    repo.commit()
    repo.git("checkout", "-q", before)
    assert loaded(repo).problems == []


def test_checks_that_are_all_switched_off_are_no_problem(repo):
    repo.add_check("no-print", NO_PRINT | {"severity": "off"})
    repo.commit()
    assert loaded(repo).problems == []


def test_deleting_every_check_is_named(no_print):
    no_print.write({"checks/no-print.toml": None})
    assert problem(no_print).startswith("checks/no-print.toml is not in the working tree. Run `git restore`")


def test_a_staged_deletion_of_every_check_is_no_problem(no_print):
    no_print.stage({"checks/no-print.toml": None})
    assert loaded(no_print).problems == []


def test_deleting_one_check_of_two_is_no_problem(no_print):
    no_print.add_check("other", NO_PRINT)
    no_print.write({"checks/no-print.toml": None})
    assert loaded(no_print).problems == []


def test_a_sparse_linked_worktree_is_named(no_print):
    worktree = worktree_of(no_print)
    worktree.git("sparse-checkout", "set", "src")
    assert "Run `git sparse-checkout add checks`" in problem(worktree)


def test_a_partly_sparse_folder_is_named(no_print):
    no_print.add_check("web/a", NO_PRINT)
    no_print.add_check("api/b", NO_PRINT)
    no_print.commit()
    no_print.git("sparse-checkout", "set", "checks/web")
    assert ids(no_print) == ["no-print", "a"]
    assert problem(no_print).startswith("checks/api/b.toml is not in the working tree")


def test_settings_that_a_sparse_checkout_left_out_are_a_notice_in_the_hook(no_print):
    no_print.git("sparse-checkout", "set", "--no-cone", "/src/")
    assert "tacitlint.toml is not in the working tree" in no_print.try_write("src/a.py", "print(1)").notice


def test_a_sparse_checkout_that_holds_every_check_is_no_problem(no_print):
    no_print.git("sparse-checkout", "set", "checks")
    assert loaded(no_print).problems == []


def test_deleting_one_check_of_two_in_a_sparse_checkout_is_no_problem(no_print):
    no_print.git("sparse-checkout", "set", "checks")
    no_print.add_check("other", NO_PRINT)
    no_print.write({"checks/no-print.toml": None})
    assert loaded(no_print).problems == []


def test_the_checks_of_a_submodule_load(no_print):
    add_submodule(no_print, "checks/team")
    assert ids(no_print) == ["no-print", "team-rule"]


def test_a_submodule_that_is_not_checked_out_is_named(no_print):
    add_submodule(no_print, "checks/team")
    worktree = worktree_of(no_print)
    worktree.write({"checks/team/.DS_Store": ""})
    assert "Run `git submodule update --init checks/team`" in problem(worktree)


@pytest.mark.parametrize(
    ("folder", "check_file"),
    [
        pytest.param("vendor/rules", "a.toml", id="is the folder"),
        pytest.param("vendor/rules/lint", "lint/a.toml", id="holds the folder"),
    ],
)
def test_an_empty_submodule_around_the_checks_is_named(no_print, folder, check_file):
    add_submodule(no_print, "vendor/rules", check_file)
    no_print.commit({"tacitlint.toml": f'checks = "{folder}"\n'})
    assert "Run `git submodule update --init vendor/rules`" in problem(worktree_of(no_print))


def test_a_link_to_an_empty_submodule_is_named(no_print):
    add_submodule(no_print, "vendor/rules")
    (no_print.root / "checks/team").symlink_to("../vendor/rules")
    no_print.commit()
    assert "Run `git submodule update --init vendor/rules`" in problem(worktree_of(no_print))


def test_an_empty_subfolder_is_no_problem(no_print):
    (no_print.root / "checks/later").mkdir()
    assert loaded(no_print).problems == []


@pytest.fixture
def linked(no_print):
    """A repository whose one check is in `shared/`, to which `checks/team` links."""
    (no_print.root / "checks/team").symlink_to("../shared")
    move_check(no_print, "shared/no-print.toml")
    return no_print


def test_the_checks_of_a_linked_folder_load(linked):
    assert ids(linked) == ["no-print"]


def test_a_linked_check_is_exempt_under_its_real_path(linked):
    assert loaded(linked).exempts("shared/no-print.toml")


def test_an_edit_of_a_linked_check_is_put_to_the_user(linked):
    assert linked.try_write("shared/no-print.toml", "").decision == "ask"


@pytest.mark.parametrize("target", [".", "..", "../checks"])
def test_a_link_that_loops_is_not_followed(no_print, target):
    (no_print.root / "checks/loop").symlink_to(target)
    assert ids(no_print) == ["no-print"]
    assert loaded(no_print).problems == []


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        pytest.param("../../home", "leads outside", id="outside"),
        pytest.param("../gone", "is a link to nothing", id="broken"),
        pytest.param("team", "is a link to nothing", id="to itself"),
    ],
)
def test_a_link_that_cannot_be_followed_is_named_and_the_other_checks_run(no_print, target, cause):
    (no_print.root / "checks/team").symlink_to(target)
    assert ids(no_print) == ["no-print"]
    assert problem(no_print).startswith(f"checks/team {cause}")


@pytest.mark.parametrize("name", ["a.TOML", "a.tml", "a.toml.txt", "a", "team/a.toml "])
def test_a_check_with_another_suffix_is_named(no_print, name):
    no_print.write({f"checks/{name}": no_print.read("checks/no-print.toml")})
    assert problem(no_print).startswith(f"checks/{name} looks like a check")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param("a.yaml", YAML_CHECK, id="YAML"),
        pytest.param("a.json", '{"message": "No.", "grep": {"regex": "foo"}}', id="JSON"),
    ],
)
def test_a_check_in_another_format_is_named(no_print, name, text):
    no_print.write({f"checks/{name}": text})
    assert problem(no_print).startswith(f"checks/{name} looks like a check")


@pytest.mark.parametrize("name", ["README.md", "no-print.toml~", "no-print.toml.orig", "a.toml.disabled"])
def test_a_document_or_a_copy_that_was_set_aside_is_no_problem(no_print, name):
    no_print.write({f"checks/{name}": no_print.read("checks/no-print.toml")})
    assert loaded(no_print).problems == []


def test_a_script_beside_the_checks_is_no_problem(no_print):
    no_print.write({"checks/health.py": 'path = "/health"\nmessage = "OK"\n'})
    assert loaded(no_print).problems == []


def test_setting_the_only_check_aside_is_named(no_print):
    move_check(no_print, "checks/no-print.toml.disabled")
    assert problem(no_print).startswith("checks/no-print.toml.disabled looks like a check")


@pytest.fixture
def reply_after_warm_up(repo, monkeypatch):
    """A function that warms the fast path, makes a change, and returns the hook's next reply."""
    monkeypatch.chdir(repo.root)
    tool_input = {"file_path": str(repo.root / "a.txt"), "content": "x"}
    fields = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": tool_input}
    payload = json.dumps(fields | {"session_id": "one", "cwd": str(repo.root)})

    def reply(change):
        time.sleep(0.1)  # a stamp is reliable only after a tick of the clock
        dispatch.respond(Options([]), payload)
        assert fast_path.handle_silently(Options([]), payload)
        change()
        assert not fast_path.handle_silently(Options([]), payload)
        return dispatch.respond(Options([]), payload)

    return reply


def test_the_fast_path_sees_a_first_check_land_in_another_folder(repo, reply_after_warm_up):
    repo.commit({"lint/README.md": ""})
    check = 'message = "No."\n[leftover]\n'
    assert "lint/a.toml looks like one" in reply_after_warm_up(lambda: repo.commit({"lint/a.toml": check}))


def test_the_fast_path_sees_another_file_become_a_check(no_print, reply_after_warm_up):
    no_print.write({"checks/a.yaml": ""})
    assert "checks/a.yaml" in reply_after_warm_up(lambda: no_print.write({"checks/a.yaml": YAML_CHECK}))


def test_the_fast_path_sees_a_new_file_in_a_linked_folder(linked, reply_after_warm_up):
    assert "checks/team/b.toml" in reply_after_warm_up(lambda: linked.write({"shared/b.toml": "["}))


def test_the_fast_path_sees_a_check_arrive_outside_the_sparse_checkout(no_print, reply_after_warm_up):
    no_print.add_check("web/a", NO_PRINT)
    no_print.add_check("api/b", NO_PRINT)
    later = no_print.commit()
    no_print.git("rm", "-qr", "checks/api")
    no_print.commit()
    no_print.git("sparse-checkout", "set", "checks/web")
    assert "checks/api/b.toml" in reply_after_warm_up(lambda: no_print.git("checkout", "-q", later))
