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


def call(dice: random.Random) -> dict:
    n, path = dice.randrange(5000), f"src/module{dice.randrange(300)}.py"
    edit = {"file_path": path, "old_string": f"a{n} = old{n % 50}(x)", "new_string": f"a{n} = new{n % 50}(x)"}
    return dice.choice(
        [
            {"tool_name": "Read", "tool_input": {"file_path": path}},
            {"tool_name": "Write", "tool_input": {"file_path": path, "content": f"value = {n}\n" * 100}},
            {"tool_name": "Edit", "tool_input": edit},
            {"tool_name": "Bash", "tool_input": {"command": f"uv run pytest t{n % 9}"}},
            {
                "tool_name": "Bash",
                "tool_input": {"command": f"pytest t{n % 9}"},
                "error": f"Exit code 1\n{n}" * 20,
            },
        ]
    )


if __name__ == "__main__":
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TACITLINT_HOME"], root = f"{folder}/home", Path(folder, "project")
            subprocess.run(["git", "init", "-q", root], check=True)
            os.chdir(root)
            project, dice, start = Project.find(), random.Random(0), time.time() - 60 * size
            for first in range(0, size, 100):
                payloads = [
                    (call(dice) | {"session_id": str(first)}, start + 60 * n)
                    for n in range(first, first + 100)
                ]
                journal.append(
                    project, [calls.observation(project, own, calls.RESULT, at) for own, at in payloads]
                )
            first_run, second_run = (run([program("tacitlint"), "mine"], root) for _ in range(2))
            assert f"Mined {size:,} observations".encode() in first_run.output
            print(
                f"| {size:,} | {first_run.seconds:.1f} s | {first_run.megabytes:.0f} MB | {second_run.seconds:.1f} s |"
            )
