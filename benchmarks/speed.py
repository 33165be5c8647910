"""Time the hook and the scan against a bare interpreter and other linters, on Django's source.

python benchmarks/speed.py [--django FOLDER] [hook] [scan] [scale] [peers]
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import rules
from installed import CHECKOUT, INSTALLERS, awaited_commands, install
from measure import Run, compare, program, run

DJANGO = "django==6.1.4"
CLEAN_FILE = "django/core/paginator.py"  # real code with no finding
OLD_LINE = "import collections.abc"  # of CLEAN_FILE
CALL_NUMBERS = itertools.count()


class Bench:
    """A built wheel in a fresh environment, and Django as a repository that uses it."""

    def __init__(self, folder: Path, django: Path | None) -> None:
        self.folder = folder
        self.root = folder / "django"
        os.environ |= {"TACITLINT_HOME": str(folder / "home"), "CLAUDE_PROJECT_DIR": str(self.root)}
        source = django or download_django(folder / "sdist")
        shutil.copytree(source, self.root, ignore=shutil.ignore_patterns(".git"))
        commit_everything(self.root)
        self.use_installer("uv")

    def use_installer(self, installer: str) -> None:
        """Point the repository's hooks, and `bin`, at the tacitlint that one of `INSTALLERS` installs."""
        self.bin = install(installer, self.folder)
        self.tacitlint("init")

    def tacitlint(self, *arguments: str, root: Path | None = None) -> Run:
        return run([self.bin / "tacitlint", *arguments], root or self.root)

    def bare_interpreter(self) -> Run:
        return run([self.bin / "python", "-c", "pass"], self.root)

    def time_hook(
        self,
        label: str,
        tool: str,
        tool_input: dict,
        is_denied: bool = False,
        command: str = "",
        event: str = "PreToolUse",
    ) -> None:
        """Print a row that compares one call of the hook with a bare interpreter.

        By default the shell's `command` is the one that `init` has written for Claude Code.
        """
        if not command:
            [command] = awaited_commands(self.root / ".claude/settings.json", event, tool)

        def call_hook() -> Run:
            payload = {
                "hook_event_name": event,
                "session_id": "s",
                "tool_use_id": f"t{next(CALL_NUMBERS)}",
                "cwd": str(self.root),
                "tool_name": tool,
                "tool_input": tool_input,
            }
            result = run(["sh", "-c", command], self.root, json.dumps(payload))
            assert (b'"deny"' in result.output) == is_denied, result.output
            assert b"systemMessage" not in result.output, result.output
            return result

        compare(label, call_hook, self.bare_interpreter, 60)


def download_django(folder: Path) -> Path:
    """Download and unpack Django's source distribution, and return its folder."""
    options = ["-q", "--no-deps", "--ignore-requires-python", "--no-binary", "django", "-d", folder]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, DJANGO], check=True)
    subprocess.run(["tar", "xf", next(folder.iterdir())], cwd=folder, check=True)
    return next(path for path in folder.iterdir() if path.is_dir())


def commit_everything(root: Path) -> None:
    settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qn", "--allow-empty", "-m", "Add"]):
        subprocess.run(["git", *settings, *arguments], cwd=root, check=True)


def hook(bench: Bench) -> None:
    """Time each kind of call to the hook, with 30 checks and 30 reminders."""
    rules.write_checks(bench.root, rules.load())
    reminders = write_reminders(bench.root, 30)
    (bench.root / "papercuts/a.md").write_text("- Keep functions short.\n")
    (bench.root / "papercuts/b.md").write_text('---\npaths: ["django/**"]\n---\n- Keep imports sorted.\n')
    file = bench.root / CLEAN_FILE
    text = "".join(file.read_text().splitlines(keepends=True)[:300])
    clean_write = {"file_path": str(file.with_name("new.py")), "content": text}
    clean_edit = {"file_path": str(file), "old_string": OLD_LINE, "new_string": "import collections"}
    bad_write = clean_write | {"content": f"print(1)\n{text}"}
    command = {"command": "ls -la"}
    for installer in INSTALLERS:
        bench.use_installer(installer)
        bench.time_hook(f"{installer}: a clean Edit of one line", "Edit", clean_edit)
        bench.time_hook(f"{installer}: a clean Write of 300 lines", "Write", clean_write)
        bench.time_hook(f"{installer}: a Read", "Read", {"file_path": str(file)})
        bench.time_hook(f"{installer}: a plain command", "Bash", command)
        bench.time_hook(f"{installer}: a structural check refuses", "Write", bad_write, is_denied=True)

    observer = ".git/tacitlint/tacitlint-hook --observe"
    bench.time_hook("Observing (nobody waits)", "Bash", command, command=observer, event="PostToolUse")

    [plugin] = awaited_commands(CHECKOUT / "hooks/hooks.json", "PreToolUse", "Write")
    os.environ |= {"CLAUDE_PLUGIN_ROOT": str(CHECKOUT), "CLAUDE_PLUGIN_DATA": str(bench.folder / "data")}
    bench.time_hook("A clean Write, through the plugin", "Write", clean_write, command=plugin)

    shutil.rmtree(reminders)
    more_rules = [
        {"id": f"r{n}", "message": "No.", "language": "python", "rule": {"pattern": f"legacy.call{n}($$$A)"}}
        for n in range(270)
    ]
    rules.write_checks(bench.root, rules.load() + more_rules)
    bench.time_hook("A clean Write, with 300 checks", "Write", clean_write)


def write_reminders(root: Path, count: int) -> Path:
    """Write reminders about Python files, and return their folder."""
    folder = root / "checks/reminders"
    folder.mkdir()
    for n in range(count):
        keys = f'message = "Mind {n}."\nseverity = "reminder"\nbad = ["risky{n}()"]\ngood = ["x"]\n'
        (folder / f"m{n}.toml").write_text(f'{keys}[grep]\nregex = "risky{n}"\nlanguage = "python"\n')
    return folder


def scan(bench: Bench) -> None:
    """Time scans of the `django` package alone, where the start weighs more, and of the whole source."""
    package = bench.folder / "package"
    shutil.copytree(bench.root / "django", package / "django")
    commit_everything(package)
    time_scan(bench, "The package, 30 rules", package, rules.load())
    time_scan(bench, "The whole source, 20 structural rules", bench.root, rules.load(structural_only=True))
    time_scan(bench, "The whole source, 30 rules", bench.root, rules.load())
    time_scan(bench, "The whole source, 30 rules", bench.root, rules.load(), is_cached=True)


def time_scan(bench: Bench, label: str, root: Path, rule_set: list[dict], is_cached: bool = False) -> None:
    """Print a row that compares a scan with ast-grep's, once both are seen to find the same places."""
    rules.write_checks(root, rule_set)
    rules_file = bench.folder / "rules.yml"
    rules_file.write_text("\n---\n".join(json.dumps(rule) for rule in rule_set))
    ast_grep = [program("ast-grep"), "scan", "--rule", rules_file, "--json=compact"]
    tacitlint = [bench.bin / "tacitlint", "check", "--format", "json"]
    if is_cached:
        run(tacitlint, root)  # fills the cache
    else:
        tacitlint.append("--no-cache")
    places = rules.their_places(root, ast_grep)
    assert places
    assert rules.our_places(root, tacitlint) == places
    label += ", nothing changed" if is_cached else f", `--no-cache` ({len(places):,} findings)"
    compare(label, partial(run, tacitlint, root), partial(run, ast_grep, root), 7)


def scale(bench: Bench) -> None:
    """Time a scan and a commit in a repository of ten times the size."""
    rules.write_checks(bench.root, rules.load())
    large = make_tenfold_repository(bench)
    large_scan = partial(bench.tacitlint, "check", "--no-cache", root=large)
    small_scan = partial(bench.tacitlint, "check", "--no-cache")
    compare("Ten times the files, against once", large_scan, small_scan, 2)

    (large / "copy0/totals.py").write_text("def compute_sum():\n    pass\n")
    for path in sorted(large.glob("copy0/django/core/*.py"))[:4]:
        path.write_text(path.read_text() + "LIMIT = 1\n")
    subprocess.run(["git", "add", "-u"], cwd=large, check=True)
    check_staged = partial(bench.tacitlint, "check", "--staged", root=large)
    assert b"compute_total" in check_staged().output
    file_count = subprocess.check_output(["git", "ls-files"], cwd=large).count(b"\n")
    compare(f"`--staged`, 5 files of {file_count:,}, with a rename", check_staged, bench.bare_interpreter, 7)


def make_tenfold_repository(bench: Bench) -> Path:
    """Return a repository with ten copies of Django, and a function whose rename would leave a mention."""
    large = bench.folder / "large"
    for copy in range(10):
        shutil.copytree(bench.root, large / f"copy{copy}", ignore=shutil.ignore_patterns(".git", "checks"))
    rules.write_checks(large, rules.load())
    (large / "checks/old-names.toml").write_text('message = "An old name."\n[leftover]\n')
    for path in large.glob("copy*/**/*.py"):  # git would store and search equal files only once
        path.write_bytes(path.read_bytes() + f"# {path.relative_to(large)}\n".encode())
    (large / "copy0/totals.py").write_text("def compute_total():\n    pass\n")
    (large / "copy1/totals.py").write_text("# See compute_total.\n")
    commit_everything(large)
    subprocess.run(["git", "gc", "-q"], cwd=large, check=True)
    return large


def peers(bench: Bench) -> None:
    """Time a scan against semgrep, and its regex rules against pre-commit's pygrep."""
    rules.write_checks(bench.root, rules.load())
    cold_scan = partial(bench.tacitlint, "check", "--no-cache")
    if program("semgrep"):
        semgrep = [
            program("semgrep"),
            "scan",
            "--config",
            CHECKOUT / "benchmarks/semgrep-rules.yml",
            "--json",
        ]
        semgrep += ["--metrics", "off", "--disable-version-check", "--x-ignore-semgrepignore-files"]
        compare("30 rules, against semgrep", cold_scan, partial(run, semgrep, bench.root), 1)
    else:
        print("semgrep is not on PATH, so it was left out.")

    regex_rules = [rule for rule in rules.load() if "regex" in rule["rule"]]
    rules.write_checks(bench.root, regex_rules)
    hooks = [pygrep_hook(rule["id"], rule["rule"]["regex"]) for rule in regex_rules]
    config = bench.folder / "pygrep.yml"
    config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    os.environ["PRE_COMMIT_HOME"] = str(bench.folder / "pre-commit")
    pygrep = partial(run, [program("pre-commit"), "run", "-a", "-c", config], bench.root)
    compare("The 10 regex rules, against pygrep", cold_scan, pygrep, 3)


def pygrep_hook(name: str, regex: str) -> dict[str, str]:
    return {"id": name, "name": name, "language": "pygrep", "entry": regex, "files": r"\.py$"}


def main() -> None:
    parts = {"hook": hook, "scan": scan, "scale": scale, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--django", type=Path, help="an unpacked source distribution; by default it is downloaded"
    )
    parser.add_argument("parts", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.django)
        print("| Case | tacitlint | Other | Ratio | Peak |")
        for name in options.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
