"""No line is run here, so each repository serves a whole table. The guard is asked in this process."""

import pytest

from support.repo import NO_PRINT, Repo
from tacitlint.agents.all_agents import AGENTS
from tacitlint.core.project import Project
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.tamper.commands import question_about_command

OUR_HOOK = "#!/bin/sh\ntacitlint check --staged\n"


def new_repo(tmp_path_factory, system, files):
    folder = tmp_path_factory.mktemp("guard")
    repo = Repo(folder / "pro[j]ect", folder / "home", system)  # the brackets must not be read as a glob
    repo.git("init", "-q")
    repo.add_check("no-print", NO_PRINT | {"severity": "warning"})
    repo.commit()
    repo.add_check("no-print", NO_PRINT)
    repo.commit(files)
    return repo


@pytest.fixture(scope="module")
def installed(tmp_path_factory, system):
    """A repository after `init`, with a committed check, a new check and some other files."""
    repo = new_repo(tmp_path_factory, system, {"lib/a.py": "", "checks/README.md": "", "pyproject.toml": ""})
    repo.cli("init")
    repo.add_check("draft", NO_PRINT)
    repo.write({"../old/checks/no-print.toml": "", "../new/checks/other.toml": "", "plain.txt": "Fix\n"})
    repo.write({"waiver.txt": "Fix\n\nTacitlint-Ignore: no-print a CLI\n"})
    (repo.root / "link").symlink_to("checks/no-print.toml")
    return repo


@pytest.fixture(scope="module")
def managed(tmp_path_factory, system):
    """A repository whose hooks three managers run, and whose settings are in pyproject.toml."""
    files = {
        "pyproject.toml": "[tool.tacitlint]\nversion = 1\n",
        ".husky/pre-commit": OUR_HOOK,
        ".husky/_/pre-commit": '. "$(dirname "$0")/h"\n',
        ".pre-commit-config.yaml": "id: tacitlint\n",
        ".lefthook/pre-push/tacitlint.sh": OUR_HOOK,
        ".lefthook/tacitlint.yml": "pre-push: {scripts: {tacitlint.sh: {runner: sh}}}\n",
        "ci/hooks/pre-commit/tacitlint.sh": OUR_HOOK,
        "lefthook.yml": "source_dir: ci/hooks\nrun: tacitlint check --staged\n",
        ".claude/settings.json": '{"model": "opus"}',
    }
    repo = new_repo(tmp_path_factory, system, files)
    repo.git("config", "core.hooksPath", ".husky/_")
    return repo


def question(repo, line, is_powershell=False):
    root = str(repo.root)
    return question_about_command(Project(root), CommandLine(line, root, is_powershell), AGENTS.values())


CHECK = "This command changes or removes checks/no-print.toml, which decides what tacitlint refuses."
SKIP = "This command skips a check, by TACITLINT_SKIP or a Tacitlint-Ignore trailer."
HOOKS_OFF = "This command switches tacitlint's hooks off."


@pytest.mark.parametrize(
    "line",
    [
        "rm -rf *",
        "> checks/no-print.toml",
        "/bin/rm -fr ./c*",
        "cd lib && rm -rf ../../pro*",
        "rm check's'/{no-print,other}.toml",
        'cd lib && cd "$(git rev-parse --show-toplevel)" && rm -rf checks',
        'cd "$CLAUDE_PROJECT_DIR" && rm -rf checks',
        'rm -rf "${CLAUDE_PROJECT_DIR}/checks"',
        "mv checks /tmp/",
        "mv checks/no-print.toml{,.off}",
        'mv checks/no-print.toml "$DIR"',
        "mv checks/no-print.toml checks/.off/",
        "mv ../old/checks/no-print.toml checks/",
        "mv -t checks ../old/checks/no-print.toml",
        'cp "$FILE" checks/no-print.toml',
        "cp -r ../old/checks .",
        "cp -r ../old/. .",
        "rsync -t -a ../old/ .",
        "ln -sfn /dev/null checks/no-print.toml",
        "dd if=/dev/null of=checks/no-print.toml",
        "truncate -s 0 checks/no-print.toml",
        "echo 'paths = [\"x\"]' >> checks/no-print.toml",
        "echo x | tee -a checks/no-print.toml",
        "perl -0777 -pi.bak -e s/a/b/ checks/no-print.toml",
        "sed -Ei '' s/a/b/ checks/*",
        "cp /dev/null link",
        "find checks -type f -delete",
        "find . -name 'no-*.toml' -exec rm {} +",
        "find . -type d -name checks -exec rm -r {} +",
        "find checks -name '*.toml' -exec sed -i s/a/b/ {} +",
        "find . -name 'no-*' -print0 | xargs -0 rm",
        "ls checks/*.toml | xargs -I{} mv {} /tmp",
        "echo checks | xargs rm -r",
        "ls -1d checks | xargs rm -r",
        "find checks -type f | xargs -I % rm %",
        "find checks -type f | xargs -i rm {}",
        "find checks -type f -exec echo {} \\; -exec rm {} \\;",
        "echo x >& checks/no-print.toml",
        "rsync -a --delete ../new/checks/ checks/",
        "rsync -a ../old/ . --exclude lib",
        "rsync -a --include '*.toml' --exclude '*' ../old/ .",
        "git rm -r --cached checks",
        "git mv checks/no-print.toml lib",
        "git checkout HEAD~ -- checks",
        "git restore --source=HEAD~ .",
    ],
)
def test_a_command_that_reaches_a_committed_check_is_asked_about(installed, line):
    assert question(installed, line) == CHECK


@pytest.mark.parametrize(
    ("line", "path"),
    [
        pytest.param("rm .claude/settings.json", ".claude/settings.json", id="the agent's settings"),
        pytest.param("rm -r .claude", ".claude/settings.json", id="their folder"),
        pytest.param("echo {} > .claude/settings.local.json", ".claude/settings.local.json", id="emptied"),
        pytest.param("rm .git/hooks/pre-commit", ".git/hooks/pre-commit", id="a git hook"),
        pytest.param("cd .git/hooks && mv pre-push off", ".git/hooks/pre-push", id="renamed"),
        pytest.param("rm -rf .git", ".git/hooks/pre-commit", id="the git folder"),
        pytest.param("chmod -x .git/hooks/*", ".git/hooks/pre-commit", id="a symbolic mode"),
        pytest.param("chmod 644 .git/hooks/pre-push", ".git/hooks/pre-push", id="a numeric mode"),
        pytest.param("echo '[core] hooksPath=x' >> .git/config", ".git/config", id="git's settings"),
    ],
)
def test_a_command_that_reaches_a_hook_is_asked_about(installed, line, path):
    assert (
        question(installed, line) == f"This command changes or removes {path}, which runs tacitlint's hooks."
    )


@pytest.mark.parametrize(
    "line",
    [
        "TACITLINT_SKIP=other,no-print git push",
        'TACITLINT_SKIP="$ID" git push',
        "typeset -x TACITLINT_SKIP=no-print",
        "TACITLINT_SKIP=no-print; export TACITLINT_SKIP",
        "git commit --mess='Fix\n\ntacitlint-ignore: no-print a CLI'",
        "git commit -m Fix --trailer 'Tacitlint-Ignore=no-print a CLI'",
        "git commit -m \"$(cat <<'E'\nFix\n\nTacitlint-Ignore: no-print a CLI\nE\n)\"",
        "printf 'Fix\\n\\nTacitlint-Ignore: no-print a CLI' | git commit -F -",
        "echo 'Tacitlint-Ignore: no-print a CLI' >> plain.txt && git commit -F plain.txt",
        "cd lib && git commit -F ../waiver.txt",
    ],
)
def test_skipping_a_check_is_asked_about(installed, line):
    assert question(installed, line) == SKIP


@pytest.mark.parametrize(
    "line",
    [
        "git config core.hooksPath /dev/null",
        "git config --global core.hookspath $DIR",
        "git config set core.hooksPath lib",
        "git config core.hooksPath ''",
        "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x",
        "python -m pip uninstall -y tacitlint",
        "claude plugin disable tacitlint@tacitlint",
    ],
)
def test_switching_the_hooks_off_is_asked_about(installed, line):
    assert question(installed, line) == HOOKS_OFF


@pytest.mark.parametrize(
    "arguments", ["retire a", "retire a --reason --dry-run", "retire a --reason -h", "merge a b"]
)
def test_a_subcommand_that_can_weaken_checks_is_asked_about(installed, arguments):
    line = f"tacitlint {arguments}"
    assert question(installed, line) == f"`{line}` weakens this project's checks."


@pytest.mark.parametrize(
    "arguments", ["update", "remove a", "add ../pack@v1", "add git@host:pack@v1", "import sgconfig.yml"]
)
def test_a_subcommand_that_can_replace_copied_checks_is_asked_about(installed, arguments):
    assert "may replace or remove checks" in question(installed, f"tacitlint {arguments}")


@pytest.mark.parametrize(
    "arguments",
    [
        "update --dry-run",
        "retire a --dry-run",
        "add no-sleep",
        "add git@host:pack",
        "add ssh://git@host/pack",
        "memory compact --merge a b",
    ],
)
def test_other_subcommands_pass(installed, arguments):
    assert question(installed, f"tacitlint {arguments}") is None


def test_an_edit_in_place_of_an_override_in_pyproject_is_asked_about(tmp_path_factory, system):
    pyproject = '[tool.tacitlint.overrides.no-print]\nseverity = "error"\n'
    repo = new_repo(tmp_path_factory, system, {"pyproject.toml": pyproject})
    assert "changes or removes pyproject.toml" in question(repo, "sed -i s/error/off/ pyproject.toml")
    assert question(repo, "sed -i s/ignore_errors/strict/ pyproject.toml") is None


@pytest.mark.parametrize(
    "line",
    [
        "mv /tmp/new.toml checks/",
        "mv lib/a.py . && tacitlint check",
        "mv -n ../old/checks/no-print.toml checks/",
        "mkdir checks/py && git mv checks/no-print.toml checks/py/",
        "cp -r ../new/checks .",
        "cp checks/no-print.toml checks/copy.toml",
        "cp -r checks tacitlint.toml .claude /tmp",
        "rm checks/README.md checks/draft.toml",
        "rm checks",
        "rm link",
        "rm -rf lib/* lib/checks",
        'rm -rf "$TMP"/*',
        'cd "$(mktemp -d)" && rm -rf * ../*',
        "rm .git/hooks/*.sample",
        "git rm -rn checks",
        "git checkout -- checks",
        "git checkout HEAD -- .",
        "git checkout HEAD~ -- lib",
        "perl -Mstrict -ne print checks/no-print.toml",
        "sed -es/i/j/ checks/no-print.toml",
        "sed -i 's/" + "a{1,2}" * 20 + "//' lib/a.py",
        "sed -i s/tacitlint/x/ pyproject.toml",
        "cat checks/no-print.toml > /tmp/copy.toml",
        "find . -name '*.pyc' -delete",
        "find . -type d -empty -delete",
        "find checks -name '*.toml' -exec cat {} +",
        "find . -name '*.pyc' | xargs rm -f",
        "ls checks/*.toml | xargs -I% cp % /tmp",
        "ls checks | xargs rm -r",
        "ls -d */ | xargs -I{} cp LICENSE {}",
        "find . -type f -exec grep -l zzz {} + | xargs sed -i s/zzz/y/",
        "find . -type f -exec grep -q zzz {} \\; -exec sed -i s/zzz/y/ {} +",
        "find . -type f -exec grep -q zzz {} \\; -delete",
        "find lib -type f -exec echo {} \\; -exec rm {} \\;",
        "rsync -a lib/ ../copy/ --exclude .claude/settings.json",
        "rsync -a --delete ../new/ lib/",
        "rsync -a --delete --exclude={.git,.claude,'*.toml'} ../new/ .",
        "rsync -a ../old/ . --exclude /checks/",
        "chmod +x .git/hooks/pre-commit",
        "chmod 644 checks/*",
        "echo 'make lint' >> .git/hooks/pre-commit",
        "TACITLINT_SKIP= tacitlint check",
        "TACITLINT_SKIP=no-such-check git push",
        "declare TACITLINT_SKIP=no-print",
        "git commit -m 'Explain the Tacitlint-Ignore: trailer'",
        "git commit -m 'Explain \"Tacitlint-Ignore: no-print why\"'",
        'git commit -m "$(cat <<\'E\'\nExplain "Tacitlint-Ignore: no-print why"\nE\n)"',
        "git commit -F plain.txt",
        "git log --grep 'Tacitlint-Ignore: no-print' commit",
        "git config core.hooksPath",
        "git config --get core.hooksPath x",
        "git config --unset core.hooksPath",
        "git config core.hooksPath .git/hooks",
        "git config -f /tmp/other core.hooksPath x",
        "export HUSKY=0",
        "pre-commit uninstall",
        "echo pip uninstall tacitlint",
    ],
)
def test_a_command_that_weakens_nothing_passes(installed, line):
    assert question(installed, line) is None


@pytest.mark.parametrize(
    "line",
    [
        "git config --unset core.hooksPath",
        "git config unset core.hooksPath",
        "git config --remove-section core",
        "declare -x HUSKY=0",
        "export SKIP=ruff,tacitlint",
        "export LEFTHOOK=0",
        "pre-commit uninstall",
        "npx lefthook uninstall",
    ],
)
def test_switching_a_hook_manager_off_is_asked_about(managed, line):
    assert question(managed, line) == HOOKS_OFF


@pytest.mark.parametrize(
    ("line", "path"),
    [
        pytest.param("rm -rf .husky/_", ".husky/_/pre-commit", id="the manager's own hook"),
        pytest.param("echo 'npm test' > .husky/pre-commit", ".husky/pre-commit", id="husky"),
        pytest.param("rm lefthook.yml", "lefthook.yml", id="lefthook"),
        pytest.param("rm -r .lefthook/pre-push", ".lefthook/pre-push/tacitlint.sh", id="lefthook's script"),
        pytest.param("rm -r ci", "ci/hooks/pre-commit/tacitlint.sh", id="in its source_dir"),
        pytest.param("echo x >> .lefthook/tacitlint.yml", ".lefthook/tacitlint.yml", id="our file for it"),
        pytest.param("git rm .pre-commit-config.yaml", ".pre-commit-config.yaml", id="pre-commit"),
        pytest.param("rm pyproject.toml", "pyproject.toml", id="settings in pyproject.toml"),
        pytest.param("sed -i /tacitlint/d pyproject.toml", "pyproject.toml", id="our table"),
        pytest.param("echo > tacitlint.toml", "tacitlint.toml", id="settings that would override those"),
        pytest.param(
            "echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
            ".claude/settings.local.json",
            id="all of the agent's hooks",
        ),
    ],
)
def test_the_files_of_other_set_ups_are_guarded(managed, line, path):
    assert f"changes or removes {path}," in question(managed, line)


@pytest.mark.parametrize(
    "line",
    [
        "HUSKY=0 npm ci",
        "declare HUSKY=0",
        "export HUSKY=1 SKIP=ruff",
        "git config core.hooksPath .husky/_",
        "echo 'npm test' | tee -a .husky/pre-commit",
        "sed -i s/1.0/1.1/ pyproject.toml",
        "rm -f tacitlint.toml",
        "rm .claude/settings.json",
        "pre-commit install",
    ],
)
def test_a_command_that_leaves_the_managers_running_tacitlint_passes(managed, line):
    assert question(managed, line) is None


@pytest.mark.parametrize("line", ["rm -rf *", "rm .claude/settings.json", "git config core.hooksPath x"])
def test_the_question_reaches_the_user(installed, line):
    assert installed.try_bash(line).decision == "ask"


@pytest.mark.parametrize(
    "line",
    [
        "Move-Item -Destination ..\\x -Path checks",
        "Move-Item ..\\x -Path checks",
        "Copy-Item -Dest:checks\\no-print.toml -Path plain.txt",
        "Rename-Item checks\\draft.toml no-print.toml",
        "New-Item -Force checks\\no-print.toml -Value ''",
        "ni -Path checks -Name no-print.toml -Force",
        "Remove-Item * -Recurse -Include *.pyc,no-*.toml",
        "Remove-Item * -Recurse -Exclude lib",
    ],
)
def test_a_cmdlet_that_reaches_a_committed_check_is_asked_about(installed, line):
    assert question(installed, line, is_powershell=True) == CHECK


@pytest.mark.parametrize(
    "line",
    [
        "Remove-Item * -Recurse -Include *.pyc",
        "Remove-Item -Filter *.tmp -Path checks\\*",
        "Remove-Item checks\\* -Exclude draft.toml,no-print.toml",
        "Copy-Item -Destination ..\\copy.toml -Path checks\\no-print.toml",
        "New-Item checks\\no-print.toml",
        "New-Item -ItemType Directory -Force checks",
        "Add-Content .git\\hooks\\pre-commit 'make lint'",
    ],
)
def test_a_cmdlet_that_weakens_nothing_passes(installed, line):
    assert question(installed, line, is_powershell=True) is None


@pytest.mark.parametrize(
    ("path", "content"),
    [
        pytest.param(
            ".lefthook/tacitlint.yml", "pre-push: {scripts: {tacitlint.sh: {skip: true}}}", id="skip"
        ),
        pytest.param("ci/hooks/pre-commit/tacitlint.sh", "exit 0\n", id="script"),
    ],
)
def test_an_edit_of_our_files_for_lefthook_is_asked_about(managed, path, content):
    assert (
        managed.tool("Write", {"file_path": str(managed.root / path), "content": content}).decision == "ask"
    )


def test_powershell_is_guarded_too(installed):
    assert installed.tool("PowerShell", {"command": "Remove-Item -Recurse .\\checks"}).decision == "ask"


def test_a_managers_name_in_a_folder_does_not_make_its_hooks_ours(bare_repo):
    bare_repo.write(
        {
            "lefthook.yml": "run: tacitlint check --staged\n",
            ".git/hooks/pre-commit": "lefthook run pre-commit\n",
            "not-lefthook/pre-commit": "true\n",
        }
    )
    assert question(bare_repo, "git config core.hooksPath not-lefthook") == HOOKS_OFF
