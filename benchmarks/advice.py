"""Time what notes and lessons add to the hook, against the same call in a project that has none.

python benchmarks/advice.py [--lessons FOLDER] [--notes FOLDER]

Without a folder, 1,553 lessons and 1,000 notes of 2 KB are generated. Given notes are repeated up to 1,000.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Run, compare, program, run

from tacitlint.core.project import Project
from tacitlint.memory.note import Note

DATA = json.loads((Path(__file__).parents[1] / "tests/data/recall.json").read_text(encoding="utf-8"))
SENTENCES = [f"{note['description']} {note['body']}" for note in DATA["memories"]]
PROMPT = "The deploy to staging hangs when the migration runs, and the player falls through the ground. Why?"
NOTE_COUNT = 1_000
LESSON_COUNT = 1_553
NUMBERS = itertools.count()


def new_project(root: Path) -> Path:
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / "tacitlint.toml").write_text("version = 1\n")
    (root / "papercuts").mkdir()
    return root


def add_notes(root: Path, source: Path | None) -> None:
    folder = Path(Project(str(root)).personal_path("memory"))
    folder.mkdir(parents=True)
    pick = random.Random(0).choices
    given = itertools.cycle(sorted(source.glob("*.md"))) if source else None
    for number in range(NOTE_COUNT):
        description, *body = pick(SENTENCES, k=10)
        note = Note(f"n{number}", description, body="\n".join(body))
        (folder / f"n{number}.md").write_bytes(next(given).read_bytes() if given else note.render().encode())


def add_lessons(root: Path, source: Path | None) -> None:
    if source:
        shutil.copytree(source, root / "papercuts", dirs_exist_ok=True)
        return
    pick = random.Random(0).choice
    for number in range(LESSON_COUNT):
        scope = pick(["**/*.ts", "packages/**", f"packages/p{number % 300}/**"])
        text = f"## Lesson {number}\n\n**Scope:** {scope}, !**/*.test.*\n\n{pick(SENTENCES)}\n"
        (root / f"papercuts/l{number}.md").write_text(text, encoding="utf-8")


def hook(root: Path, event: str, session: str = "s", **fields: object) -> Run:
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(root), **fields}
    result = run([program("tacitlint-hook"), "--answer"], root, json.dumps(payload))
    assert b"systemMessage" not in result.output, result.output
    return result


def prompt(root: Path, text: str = PROMPT) -> Run:
    return hook(root, "UserPromptSubmit", session=f"s{next(NUMBERS)}", prompt=text)


def long_paste(root: Path) -> Run:
    return prompt(root, "\n".join([PROMPT, *SENTENCES * 50]))


def prompt_after_new_lesson(root: Path) -> Run:
    number = next(NUMBERS)
    if any((root / "papercuts").iterdir()):
        (root / f"papercuts/new{number}.md").write_text(f"- Mind rule {number}.\n")
    return prompt(root)


def prompt_with_nothing_indexed(root: Path) -> Run:
    """Time a prompt that no SessionStart came before, as when the hook is installed in mid-session."""
    Path(Project(str(root)).personal_path("prompt-index-1.sqlite")).unlink(missing_ok=True)
    shutil.rmtree(Path(os.environ["TACITLINT_HOME"], "cache"), ignore_errors=True)
    return prompt(root)


def session_start(root: Path) -> Run:
    return hook(root, "SessionStart", session=f"s{next(NUMBERS)}")


def on_new_file(tool: str, suffix: str) -> Callable[[Path], Run]:
    """Return a call on a file that the session has not touched yet. After the warm-up, it has nothing to say."""

    def call(root: Path) -> Run:
        path = root / f"packages/cli/src/commands/file{next(NUMBERS)}{suffix}"
        return hook(root, "PreToolUse", tool_name=tool, tool_input={"file_path": str(path), "content": "x"})

    return call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=Path)
    parser.add_argument("--notes", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TACITLINT_HOME"] = os.environ["CLAUDE_CONFIG_DIR"] = f"{scratch}/home"
        empty, notes, lessons = (new_project(Path(scratch, name)) for name in ("empty", "notes", "lessons"))
        add_notes(notes, options.notes)
        add_lessons(lessons, options.lessons)

        def row(label: str, call: Callable[[Path], Run], root: Path, pairs: int) -> None:
            compare(f"{root.name}: {label}", lambda: call(root), lambda: call(empty), pairs)

        for root in (notes, lessons):
            row("a prompt with nothing indexed", prompt_with_nothing_indexed, root, pairs=3)
            row("SessionStart", session_start, root, pairs=5)
            row("a prompt", prompt, root, pairs=15)
            row("a long paste", long_paste, root, pairs=5)
        row("a silent Read", on_new_file("Read", ".ts"), lessons, pairs=100)
        row("a silent Read of an excluded file", on_new_file("Read", ".test.ts"), lessons, pairs=100)
        row("a silent Write", on_new_file("Write", ".ts"), lessons, pairs=100)
        row("a prompt after a new lesson", prompt_after_new_lesson, lessons, pairs=5)


if __name__ == "__main__":
    main()
