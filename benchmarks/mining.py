"""Time and memory of `tacitlint mine` on 10,000 and 100,000 generated observations."""

import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from measure import program, run

from tacitlint.core.project import Project
from tacitlint.learn.observing import calls, journal
from tacitlint.learn.observing.tool_call import WHOLE_FILE_WRITE, ToolCall

CALLS_PER_SESSION = 100
SECONDS_BETWEEN_CALLS = 60


def random_call(dice: random.Random, session_id: str) -> ToolCall:
    """Return a read, a write, an edit, a command that works or one that fails."""
    number = dice.randrange(5000)
    path = f"src/module{dice.randrange(300)}.py"
    old_text, new_text = f"a{number} = old{number % 50}(x)", f"a{number} = new{number % 50}(x)"
    test = f"pytest t{number % 9}"
    return dice.choice(
        [
            ToolCall("", session_id, "Read", file=path),
            ToolCall("", session_id, WHOLE_FILE_WRITE, file=path, new_text=f"value = {number}\n" * 100),
            ToolCall("", session_id, "Edit", file=path, old_text=old_text, new_text=new_text),
            ToolCall("", session_id, "Bash", command=f"uv run {test}"),
            ToolCall("", session_id, "Bash", command=test, error=f"Exit code 1\n{number}" * 20),
        ]
    )


def fill_journal(project: Project, size: int) -> None:
    """Write `size` observations, in sessions that end now."""
    dice = random.Random(0)
    clock = time.time() - SECONDS_BETWEEN_CALLS * size
    for session in range(size // CALLS_PER_SESSION):
        observations = []
        for _ in range(CALLS_PER_SESSION):
            observations.append(
                calls.observation(project, random_call(dice, str(session)), calls.RESULT, clock)
            )
            clock += SECONDS_BETWEEN_CALLS
        journal.append(project, observations)


def measure_mining(folder: Path, size: int) -> None:
    """Print a row for a first run of `mine`, and for a second one with nothing new."""
    os.environ["TACITLINT_HOME"] = str(folder / "home")
    root = folder / "project"
    subprocess.run(["git", "init", "-q", root], check=True)
    os.chdir(root)
    fill_journal(Project.find(), size)
    first = run([program("tacitlint"), "mine"], root)
    second = run([program("tacitlint"), "mine"], root)
    assert f"Mined {size:,} observations".encode() in first.output
    print(f"| {size:,} | {first.seconds:.1f} s | {first.megabytes:.0f} MB | {second.seconds:.1f} s |")


if __name__ == "__main__":
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            measure_mining(Path(scratch), size)
