"""Each line is simulated, and then run for real with the real git hooks. Both must refuse the same files."""

import re
import shutil

import pytest

from support.repo import NO_PRINT, Repo
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_command

TRAILER = "Tacitlint-Ignore: no-print a CLI"


@pytest.fixture(scope="module")
def template(tmp_path_factory, system):
    """A folder with a remote, and a clone that has our hooks. Each file with a finding is named for its place."""
    folder = tmp_path_factory.mktemp("template")
    repo = Repo(folder / "project", folder / "home", system)
    repo.git("init", "-q", "-b", "main")
    repo.git("init", "-q", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.add_check("no-print", NO_PRINT)
    repo.commit({"tacitlint.toml": "", "clean.py": "", "sub/edited.py": "", "gone.py": "x = 1\n"})
    repo.git("push", "-qu", "origin", "main")

    repo.git("checkout", "-qb", "rewritten")
    repo.commit({"on_remote.py": "print(1)\n"})
    repo.git("push", "-q", "origin", "rewritten")
    repo.git("commit", "-q", "--amend", "-m", "Reworded")

    repo.git("checkout", "-qb", "topic", "main")
    repo.git("push", "-q", "origin", "topic")
    repo.git("tag", "v1", repo.commit({"on_topic.py": "print(2)\n"}))
    repo.git("update-ref", "refs/notes/review", "topic")

    repo.git("checkout", "-q", "main")
    repo.commit({"waived.py": "print(3)\n"}, f"Add\n\n{TRAILER}")
    repo.cli("init")
    repo.stage({"staged.py": "print(4)\n"})
    repo.write({"sub/edited.py": "print(5)\n", "untracked.py": "print(6)\n", "clean.py": "x = 2\n"})
    repo.write({"gone.py": None, "../plain.txt": "Plain\n", "../trailer.txt": f"Add\n\n{TRAILER}\n"})
    return folder


def enter(folder, system, monkeypatch):
    """Return the clone in a folder, and give this process its environment."""
    repo = Repo(folder / "project", folder / "home", system)
    for name, value in repo.env.items():
        monkeypatch.setenv(name, value)
    return repo


@pytest.fixture
def shared(template, system, monkeypatch):
    """The template's own clone, for the tests that run nothing for real."""
    return enter(template, system, monkeypatch)


@pytest.fixture
def clone(template, tmp_path, system, monkeypatch):
    shutil.copytree(
        template, tmp_path, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.sample")
    )
    return enter(tmp_path, system, monkeypatch)


def refused_by_simulation(repo, line):
    """The files of the first verdict that has findings."""
    # With the hooks off, a command that cannot be foreseen gets the verdict None, and is not just left out.
    for *_, verdict in git_command.judge(CommandLine(f"export HUSKY=0; {line}", str(repo.root))):
        if verdict is None:
            return "unforeseeable"
        if verdict.findings:
            return sorted(finding.path for finding in verdict.findings)
    return []


def refused_by_hooks(repo, line):
    done = repo.run("bash", "-c", line, code=None, GIT_EDITOR="true")
    files = sorted(re.findall(r"(\S+\.py):1:1", done.output))
    assert (done.returncode != 0) == bool(files), done.output  # git did not fail for another reason
    return files


REWORD = "git commit -q --amend --only"


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("git commit -uno -m x", ["staged.py"]),
        ("git commit -qm -a", ["staged.py"]),
        ("git commit -a --no-all --mess x", ["staged.py"]),
        ("git commit --inc -m x sub", ["staged.py", "sub/edited.py"]),
        ("git add -N untracked.py && git commit -m x", ["staged.py"]),
        ("git add -N untracked.py && git commit -m x untracked.py", ["untracked.py"]),
        ("git add -n . && git commit -m x", ["staged.py"]),
        ("cd sub && git commit -m x -- .", ["sub/edited.py"]),
        ("git commit -m x clean.py gone.py && git commit -m y", ["staged.py"]),
        ("git commit -z && git commit --short && git commit --dry -am x", []),
        ("git commit -o --allow-empty -m x && git commit --fixup=reword:HEAD", []),
        ("git commit --amend --no-edit clean.py && git push", []),
        (f"{REWORD} -m x && git push", ["waived.py"]),
        (f"{REWORD} -F ../plain.txt && git push", ["waived.py"]),
        (f"{REWORD} -F ../trailer.txt && git push", []),
        (f"{REWORD} -C HEAD && git push", []),
        (f"{REWORD} -C HEAD~ && git push", ["waived.py"]),
        (f"{REWORD} -m x && git push origin HEAD~:main", []),
        (f"git checkout -qb new && {REWORD} -m x && git push origin main", []),
        (f"git switch -c new && {REWORD} -m x && git push -u origin new", ["waived.py"]),
        ("git push -f origin rewritten", []),
        ("git push origin rewritten:other", ["on_remote.py"]),
        ("git push origin refs/notes/review 'refs/notes/*:refs/notes/copy/*'", []),
        ("git push origin 'refs/heads/t*:refs/heads/mine/t*'", ["on_topic.py"]),
        ("git push origin +:", ["on_topic.py"]),
        ("git push origin tag v1", ["on_topic.py"]),
        ("git push --del origin topic", []),
    ],
)
def test_the_simulation_refuses_what_the_real_hooks_refuse(clone, line, refused):
    assert refused_by_simulation(clone, line) == refused
    assert refused_by_hooks(clone, line) == refused


def test_a_push_with_no_refspec_follows_gits_settings(clone):
    clone.git("config", "push.default", "matching")
    assert refused_by_simulation(clone, "git push -f") == ["on_topic.py"]
    assert refused_by_hooks(clone, "git push -f") == ["on_topic.py"]


@pytest.mark.parametrize(
    "line",
    [
        "git add --pat && git commit -m x",
        "git add -Ae && git commit -m x",
        "git commit --new-option -m x",
        "ls | xargs git add && git commit -m x",
        "GIT_INDEX_FILE=other git commit -m x",
        "git -c push.default=matching push",
        "git push origin no-such-branch",
        f'{REWORD} -m "$(git log -1 --format=%B)" && git push',
    ],
)
def test_what_depends_on_more_than_the_line_is_not_guessed(shared, line):
    assert refused_by_simulation(shared, line) == "unforeseeable"


@pytest.mark.parametrize(
    "line",
    [
        "make && git push --delete origin topic",
        "make && git commit --dry-run",
        "make && git commit --amend --only -m x",
        "mkdir ../new && cd ../new && git init && git commit --allow-empty -m x",
        "git branch --show-current && git config user.name a && echo x > ../m && git commit -F ../m clean.py",
    ],
)
def test_what_ships_no_finding_may_skip_the_hooks(shared, line):
    assert refused_by_simulation(shared, line) == []


@pytest.mark.parametrize(
    ("line", "skips_hooks"),
    [
        ("git commit -uno -m x", False),
        ("git commit -Snothing -m x", False),
        ("git commit -n --verify -m x", False),
        ("git commit -m --no-verify", False),
        ("git commit -qn -m x", True),
        ("git commit --no-veri -m x", True),
        ("declare -x HUSKY=0 && git commit -m x", True),
        ("LEFTHOOK=0 git push", True),
        ("git --config-env=core.hooksPath=NOWHERE push", True),
        ("git --config-env core.hooksPath=NOWHERE push", True),
        ("git config core.hooksPath .git/hooks && git push", False),
    ],
)
def test_what_cannot_be_foreseen_is_refused_only_if_it_skips_the_hooks(shared, line, skips_hooks):
    verdicts = list(git_command.judge(CommandLine(f"make && {line}", str(shared.root))))
    assert any(verdict is None for *_, verdict in verdicts) == skips_hooks


@pytest.mark.parametrize(
    ("setup", "skips_hooks"),
    [
        pytest.param("git -C ../other config core.hooksPath x", False, id="off-elsewhere"),
        pytest.param("git -C ../other config --global core.hooksPath x", True, id="off-everywhere"),
        pytest.param("git -C ../linked config core.hooksPath x", True, id="off-in-a-worktree"),
        pytest.param(
            "git worktree add ../other/new && git -C ../other/new config core.hooksPath x",
            True,
            id="off-in-a-new-worktree",
        ),
        pytest.param(
            "GIT_CONFIG=../project/.git/config git -C ../other config core.hooksPath x",
            True,
            id="off-through-a-variable",
        ),
        pytest.param(
            "git config core.hooksPath x && git -C ../other config core.hooksPath ../project/.git/hooks",
            True,
            id="off-here-and-on-elsewhere",
        ),
        pytest.param(
            "git config core.hooksPath x && git -C ../other/new config core.hooksPath ../project/.git/hooks",
            True,
            id="off-here-and-on-in-a-new-folder",
        ),
    ],
)
def test_a_hooks_path_counts_only_in_the_repository_that_it_is_set_for(clone, setup, skips_hooks):
    clone.git("init", "-q", "../other")
    clone.git("worktree", "add", "-q", "../linked", "topic")
    verdicts = list(git_command.judge(CommandLine(f"make && {setup} && git push", str(clone.root))))
    assert any(verdict is None for *_, verdict in verdicts) == skips_hooks


@pytest.fixture
def with_programs(clone):
    """A clone with a split index, in which a hook, a file monitor and a filter would each leave a file."""
    clone.git("update-index", "--split-index")
    program = clone.root / ".git/hooks/post-index-change"
    program.write_text("#!/bin/sh\ntouch .git/ran\ncat\n")
    program.chmod(0o755)
    clone.write({".gitattributes": "*.bin filter=mark\nsecret.py filter=mark\n", "data.bin": "1\n"})
    for name in ("core.fsmonitor", "filter.mark.clean"):
        clone.git("config", name, program)
    return clone


def test_the_simulation_runs_no_program_of_the_user_and_leaves_the_git_folder_alone(with_programs):
    def git_folder():
        return {path: path.read_bytes() for path in with_programs.root.glob(".git/**/*") if path.is_file()}

    before = git_folder()
    line = "git add -A && git commit -m x data.bin && git push && git commit -am y"
    assert "staged.py" in refused_by_simulation(with_programs, line)
    assert git_folder() == before


def test_a_checked_file_that_a_filter_would_change_is_not_guessed(with_programs):
    with_programs.write({"secret.py": "print(7)\n"})
    assert refused_by_simulation(with_programs, "git add secret.py && git commit -m x") == "unforeseeable"
