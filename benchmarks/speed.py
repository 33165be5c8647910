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
from measure import Run, compare, program, run

CHECKOUT = Path(__file__).parents[1]
DJANGO = "django==6.1.4"
CLEAN = "django/core/paginator.py"  # real code with no finding, cut to 300 lines
CALLS = itertools.count()


class Bench:
    """A built wheel in an environment of its own, and Django as a repository that uses it."""

    def __init__(self, folder: Path, django: Path | None) -> None:
        self.folder, self.root, self.bin = folder, folder / "django", folder / "venv/bin"
        os.environ |= {"TACITLINT_HOME": str(folder / "home"), "CLAUDE_PROJECT_DIR": str(self.root)}
        uv = program("uv")
        subprocess.run([uv, "venv", "-q", "-p", sys.executable, folder / "venv"], check=True)
        install = ["pip", "install", "-q", "--compile-bytecode", "--reinstall-package", "tacitlint", CHECKOUT]
        subprocess.run([uv, *install, "-p", folder / "venv"], check=True)
        shutil.copytree(django or self._download(), self.root, ignore=shutil.ignore_patterns(".git"))
        self.commit(self.root)
        self.ours("init")

    def _download(self) -> Path:
        sdist = self.folder / "sdist"
        options = ["-q", "--no-deps", "--ignore-requires-python", "--no-binary", "django", "-d", sdist]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, DJANGO], check=True)
        subprocess.run(["tar", "xf", next(sdist.iterdir())], cwd=sdist, check=True)
        return next(path for path in sdist.iterdir() if path.is_dir())

    def commit(self, root: Path) -> None:
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-verify", "-m", "Add"]):
            subprocess.run(["git", *identity, *words], cwd=root, check=True)

    def ours(self, *words: str, root: Path | None = None) -> Run:
        return run([self.bin / "tacitlint", *words], root or self.root)

    def hook_row(
        self,
        label: str,
        tool: str,
        call: dict,
        denies: bool = False,
        argv: list | None = None,
        event: str = "PreToolUse",
    ) -> None:
        def hook() -> Run:
            payload = {
                "hook_event_name": event,
                "session_id": "s",
                "tool_use_id": f"t{next(CALLS)}",
                "cwd": str(self.root),
            }
            done = run(
                argv or [self.bin / "tacitlint-hook", "--answer"],
                self.root,
                json.dumps(payload | {"tool_name": tool, "tool_input": call}),
            )
            assert (b'"deny"' in done.output) == denies and b"systemMessage" not in done.output, done.output
            return done

        compare(label, hook, lambda: run([self.bin / "python", "-c", "pass"], self.root), 100)


def hook(bench: Bench) -> None:
    rules.write_checks(bench.root, rules.load())
    (bench.root / "papercuts/a.md").write_text("- Keep functions short.\n")
    (bench.root / "papercuts/b.md").write_text('---\npaths: ["django/**"]\n---\n- Keep imports sorted.\n')
    text = "".join((bench.root / CLEAN).read_text().splitlines(keepends=True)[:300])
    clean = {"file_path": str(bench.root / "django/core/new.py"), "content": text}
    bench.hook_row("Clean Write of 300 lines", "Write", clean)
    bench.hook_row("A structural check fires", "Write", clean | {"content": f"print(1)\n{text}"}, denies=True)
    bench.hook_row("Read", "Read", {"file_path": str(bench.root / CLEAN)})
    bench.hook_row("A plain command", "Bash", {"command": "ls -la"})
    observer = [bench.bin / "tacitlint-hook", "--observe"]
    bench.hook_row(
        "Observing (nobody waits)", "Bash", {"command": "ls -la"}, argv=observer, event="PostToolUse"
    )
    launcher = ["sh", CHECKOUT / "hooks/launch.sh", "--answer"]
    os.environ |= {"CLAUDE_PLUGIN_ROOT": str(CHECKOUT), "CLAUDE_PLUGIN_DATA": str(bench.folder / "data")}
    bench.hook_row("Clean Write, through the plugin's launcher", "Write", clean, argv=launcher)
    more = [
        {"id": f"r{n}", "message": "No.", "language": "python", "rule": {"pattern": f"legacy.call{n}($$$A)"}}
        for n in range(270)
    ]
    rules.write_checks(bench.root, rules.load() + more)
    bench.hook_row("Clean Write, 300 checks", "Write", clean)


def scan(bench: Bench) -> None:
    for label, chosen in (
        ("20 structural rules", rules.load(structural_only=True)),
        ("30 rules", rules.load()),
    ):
        rules.write_checks(bench.root, chosen)
        (bench.folder / "rules.yml").write_text("\n---\n".join(map(json.dumps, chosen)))
        theirs = [program("ast-grep"), "scan", "--rule", bench.folder / "rules.yml", "--json=compact"]
        ours = [bench.bin / "tacitlint", "check", "--format", "json"]
        places = rules.their_places(bench.root, theirs)
        assert places and all(rules.our_places(bench.root, ours) == places for _ in ("cold", "cached"))
        cold, peer = partial(run, [*ours, "--no-cache"], bench.root), partial(run, theirs, bench.root)
        compare(f"{label}, `--no-cache` ({len(places):,} findings)", cold, peer, 5)
    compare("30 rules, nothing changed", partial(run, ours, bench.root), peer, 5)


def scale(bench: Bench) -> None:
    rules.write_checks(bench.root, rules.load())
    large = bench.folder / "large"
    for copy in range(10):
        shutil.copytree(bench.root, large / f"copy{copy}", ignore=shutil.ignore_patterns(".git", "checks"))
    rules.write_checks(large, rules.load())
    (large / "checks/old-names.toml").write_text('message = "An old name."\n[leftover]\n')
    for path in large.glob("copy*/**/*.py"):  # git would store and search equal files only once
        path.write_bytes(path.read_bytes() + f"# {path.relative_to(large)}\n".encode())
    (large / "copy0/own.py").write_text("def compute_total():\n    pass\n")
    (large / "copy1/own.py").write_text("# See compute_total.\n")
    bench.commit(large)
    subprocess.run(["git", "gc", "-q"], cwd=large, check=True)
    ten, one = (partial(bench.ours, "check", "--no-cache", root=root) for root in (large, bench.root))
    compare("Ten times the files, against once", ten, one, 2)
    (large / "copy0/own.py").write_text("def compute_sum():\n    pass\n")
    for path in sorted(large.glob("copy0/django/core/*.py"))[:4]:
        path.write_text(path.read_text() + "LIMIT = 1\n")
    subprocess.run(["git", "add", "-u"], cwd=large, check=True)
    assert b"compute_total" in bench.ours("check", "--staged", root=large).output
    files = subprocess.check_output(["git", "ls-files"], cwd=large).count(b"\n")
    staged, bare = (
        partial(bench.ours, "check", "--staged", root=large),
        partial(run, [bench.bin / "python", "-c", "pass"], large),
    )
    compare(f"`--staged`, 5 files of {files:,}, with a rename", staged, bare, 7)


def peers(bench: Bench) -> None:
    rules.write_checks(bench.root, rules.load())
    ours = partial(bench.ours, "check", "--no-cache")
    if program("semgrep"):
        config = [
            "--config",
            CHECKOUT / "benchmarks/semgrep-rules.yml",
            "--metrics",
            "off",
            "--disable-version-check",
        ]
        theirs = partial(
            run, [program("semgrep"), "scan", *config, "--json", "--x-ignore-semgrepignore-files"], bench.root
        )
        compare("30 rules, against semgrep", ours, theirs, 1)
    else:
        print("semgrep is not on PATH, so it was left out.")
    regexes = {rule["id"]: rule["rule"]["regex"] for rule in rules.load() if "regex" in rule["rule"]}
    hooks = [
        {"id": n, "name": n, "language": "pygrep", "entry": own, "files": r"\.py$"}
        for n, own in regexes.items()
    ]
    (bench.folder / "pygrep.yml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    rules.write_checks(bench.root, [rule for rule in rules.load() if rule["id"] in regexes])
    os.environ["PRE_COMMIT_HOME"] = str(bench.folder / "pre-commit")
    theirs = partial(run, [program("pre-commit"), "run", "-a", "-c", bench.folder / "pygrep.yml"], bench.root)
    compare("The 10 regex rules, against pygrep", ours, theirs, 3)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hook, scan, scale, peers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--django", type=Path, help="an unpacked source distribution; by default it is downloaded"
    )
    parser.add_argument("parts", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepared = Bench(Path(scratch), options.django)
        print("| Case | tacitlint | Other | Ratio | Peak |")
        for name in options.parts or parts:
            parts[name](prepared)
