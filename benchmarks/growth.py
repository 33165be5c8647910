"""How the cost grows with ten times the lines, lessons or untracked data, on generated input.

python benchmarks/growth.py
"""

import itertools
import json
import os
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Run, compare, program, run
from speed import commit_everything

PAIRS = 3
CALL_NUMBERS = itertools.count()
CHECKS = {
    "no-http": 'bad = ["http://a"]\ngood = ["https://a"]\n[grep]\nregex = "http://"',
    "square": 'bad = ["square(a)"]\ngood = ["a ** 2"]\n[pattern]\n'
    'language = "python"\nmatch = "square($A)"\nfix = "$A ** 2"',
    "no-pip": 'bad = ["pip install a"]\ngood = ["uv add a"]\n[command]\nmatch = "pip install"',
}

# Given a new repository and a size, prepares the input and returns the work to time.
Case = Callable[[Path, int], Callable[[], Run]]


def make_repository(root: Path) -> Path:
    (root / "checks").mkdir(parents=True)
    (root / "tacitlint.toml").write_text("version = 1\npromote_at = 9\n")
    for name, text in CHECKS.items():
        (root / f"checks/{name}.toml").write_text(f'message = "No."\n{text}\n')
    commit_everything(root)
    return root


def hook(root: Path, event: str, session_id: str = "one", **fields: object) -> Run:
    payload = {
        "hook_event_name": event,
        "session_id": session_id,
        "cwd": str(root),
        "tool_use_id": str(next(CALL_NUMBERS)),
    }
    return run([program("tacitlint-hook"), "--answer"], root, json.dumps(payload | fields))


def refused(result: Run) -> Run:
    assert b'"deny"' in result.output or b'"block"' in result.output, result.output
    return result


def edit_of_repetitive_file(root: Path, lines: int) -> Callable[[], Run]:
    """An edit that changes every fifth line of a JSON file, and adds one finding to an old one."""
    urls = {0: "http://a", 7: "old://b"}
    rows = [{"id": row, "status": "old", "url": urls.get(row, "https://a")} for row in range(lines // 5)]
    (root / "data.json").write_text(json.dumps(rows, indent=1))
    edit = {
        "file_path": str(root / "data.json"),
        "old_string": "old",
        "new_string": "http",
        "replace_all": True,
    }
    return lambda: refused(hook(root, "PreToolUse", tool_name="Edit", tool_input=edit))


def fixes(root: Path, lines: int) -> Callable[[], Run]:
    """A fix on every line, each of which needs brackets."""
    (root / "a.py").write_text("".join(f"x{line} = square(a + {line})\n" for line in range(lines)))

    def work() -> Run:
        result = run([program("tacitlint"), "check", "--diff", "--no-cache"], root)
        assert result.output.count(b") ** 2") == lines
        return result

    return work


def shell_script(root: Path, lines: int) -> Callable[[], Run]:
    script = 'cat a | sort | uniq > "$(mktemp)" && echo done\n' * lines + "pip install a"
    return lambda: refused(hook(root, "PreToolUse", tool_name="Bash", tool_input={"command": script}))


def lesson_texts(count: int) -> list[str]:
    """Return lessons of ten words each, from a vocabulary in which some words are far more common."""
    dice = random.Random(1)
    vocabulary = ["".join(dice.choices("abcdefghijklmnop", k=6)) for _ in range(2000)]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    return [f"Keep {' '.join(dice.choices(vocabulary, weights, k=10))}." for _ in range(count)]


def audit(root: Path, lessons: int) -> Callable[[], Run]:
    (root / "papercuts/backlog").mkdir(parents=True)
    items = [f"- {text} [hits: 1, id: l{number}]\n" for number, text in enumerate(lesson_texts(lessons))]
    (root / "papercuts/backlog/a.md").write_text("".join(items))
    return lambda: run([program("tacitlint"), "audit"], root)


def import_folder(root: Path, lessons: int) -> Callable[[], Run]:
    (root / "old").mkdir()
    for number, text in enumerate(lesson_texts(lessons)):
        (root / f"old/{number}.md").write_text(f"- {text}\n")

    def work() -> Run:
        shutil.rmtree(root / "papercuts", ignore_errors=True)
        result = run([program("tacitlint"), "import", "old"], root)
        assert (root / "papercuts").is_dir()
        return result

    return work


def first_turn(root: Path) -> Run:
    """Return the time of a new session's first prompt and of its Stop, after a command that wrote a finding."""
    session_id = str(next(CALL_NUMBERS))
    (root / "new.txt").unlink(missing_ok=True)
    prompt = hook(root, "UserPromptSubmit", session_id, prompt="Go.")
    hook(root, "PreToolUse", session_id, tool_name="Bash", tool_input={"command": "./generate"})
    (root / "new.txt").write_text("http://a\n")
    stop = refused(hook(root, "Stop", session_id))
    return Run(prompt.seconds + stop.seconds, max(prompt.megabytes, stop.megabytes), stop.output)


def untracked_megabytes(root: Path, megabytes: int) -> Callable[[], Run]:
    """A hundred untracked files, which a check covers."""
    (root / "data").mkdir()
    for number in range(100):
        (root / f"data/{number}.txt").write_text("0123456789\n" * (megabytes * 2**20 // 1100))
    return lambda: first_turn(root)


def untracked_files(root: Path, count: int) -> Callable[[], Run]:
    for number in range(count):
        (root / f"data/{number // 100}").mkdir(parents=True, exist_ok=True)
        (root / f"data/{number // 100}/{number}.txt").write_text(f"{number}\n")
    return lambda: first_turn(root)


CASES: list[tuple[str, Case, int]] = [
    ("an edit of a file of {:,} lines", edit_of_repetitive_file, 16_000),
    ("`--diff` with {:,} fixes in a file", fixes, 1_000),
    ("a command of {:,} lines", shell_script, 200),
    ("`audit` of {:,} lessons", audit, 300),
    ("`import` of {:,} lessons", import_folder, 300),
    ("a prompt and a Stop with {:,} MB untracked", untracked_megabytes, 100),
    ("the same with {:,} untracked files", untracked_files, 3_000),
]


def main() -> None:
    print("| Case | Time | At a tenth of the size | Ratio | Peak |")
    for label, case, size in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TACITLINT_HOME"] = f"{scratch}/home"
            large = case(make_repository(Path(scratch, "large")), 10 * size)
            small = case(make_repository(Path(scratch, "small")), size)
            compare(label.format(10 * size), large, small, PAIRS)


if __name__ == "__main__":
    main()
