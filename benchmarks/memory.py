"""Recall on `tests/data/recall.json` for each model and option; time and memory at 1,000 and 10,000 notes.

python benchmarks/memory.py [quality] [scale]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import program, run

from tacitlint.core.project import Project
from tacitlint.learn.recall import find_nearest
from tacitlint.memory import maintenance, models, ranking, search
from tacitlint.memory.models import Role
from tacitlint.memory.note import Note
from tacitlint.memory.note_store import NoteStore

DATA = json.loads((Path(__file__).parents[1] / "tests/data/recall.json").read_text(encoding="utf-8"))


def project_with(folder: Path, notes: list[dict]) -> Project:
    os.environ["TACITLINT_HOME"] = os.environ["CLAUDE_CONFIG_DIR"] = str(folder / "home")
    subprocess.run(["git", "init", "-q", folder / "project"], check=True)
    project = Project.find(str(folder / "project"))
    Path(project.personal_path("memory")).mkdir(parents=True)
    for note in notes:
        Path(project.personal_path("memory", f"{note['name']}.md")).write_text(
            Note(**note).render(), encoding="utf-8"
        )
    return project


def score(project: Project, label: str, **options: bool) -> None:
    """Print a row with the recall at 5 and the mean reciprocal rank."""
    shares, reciprocals = [], []
    for case in DATA["queries"]:
        results = find_nearest(NoteStore(project, agent_folders=[]), case["query"], 20, **options)
        names = [match.document.name for match in results.matches]
        shares.append(len(set(names[:5]) & set(case["relevant"])) / len(case["relevant"]))
        reciprocals.append(
            next((1 / rank for rank, name in enumerate(names, 1) if name in case["relevant"]), 0)
        )
    print(f"| {label} | {statistics.mean(shares):.2f} | {statistics.mean(reciprocals):.2f} |", flush=True)


def quality(folder: Path) -> None:
    # Numbered, since the data's names are English words that would give the answer away.
    numbers = {note["name"]: f"n{number}" for number, note in enumerate(DATA["memories"])}
    for case in DATA["queries"]:
        case["relevant"] = [numbers[name] for name in case["relevant"]]
    project = project_with(folder, [note | {"name": numbers[note["name"]]} for note in DATA["memories"]])
    score(project, "BM25 alone")
    models.setup(Role.RERANKER, models.RERANKER)
    for model in (models.ENGLISH, models.MULTILINGUAL):
        models.setup(Role.EMBEDDER, model)
        score(project, model)
    score(project, "with --mmr", mmr=True)
    score(project, "with --rerank", rerank=True)
    maintenance.compact(NoteStore(project, agent_folders=[]))
    score(project, "after `memory compact`")


def scale(folder: Path) -> None:
    for size in (1_000, 10_000):
        pick = random.Random(0).choice
        notes = [
            pick(DATA["memories"]) | {"name": f"n{n}", "body": pick(DATA["memories"])["body"]}
            for n in range(size)
        ]
        project = project_with(folder / str(size), notes)
        root = Path(project.root)
        models.setup(Role.EMBEDDER, models.MULTILINGUAL)
        indexing = run([program("tacitlint"), "recall", "first"], root)
        recalls = [run([program("tacitlint"), "recall", case["query"]], root) for case in DATA["queries"][:9]]
        recall_seconds = statistics.median(recall.seconds for recall in recalls)
        recall_megabytes = max(recall.megabytes for recall in recalls)
        payload = json.dumps({"hook_event_name": "SessionStart", "cwd": project.root})
        start = [run([program("tacitlint-hook")], root, payload).seconds for _ in range(9)]
        print(
            f"| {size:,} | {search.with_searcher(project, search_ms):.0f} ms"
            f" | {recall_seconds:.2f} s, {recall_megabytes:.0f} MB"
            f" | {statistics.median(start):.2f} s | {indexing.seconds:.0f} s, {indexing.megabytes:.0f} MB |",
            flush=True,
        )


def search_ms(searcher: search.Searcher) -> float:
    """Return the median time of a search, without that of embedding its query."""
    searcher.update_vectors([search.NOTE])
    embedder = models.load_embedder(models.current(Role.EMBEDDER))
    times = []
    for case in DATA["queries"]:
        vector, started = embedder.embed(case["query"]), time.perf_counter()
        ranking.rank(searcher.index, case["query"], vector, [search.NOTE], 5)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quality", "scale"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"quality": quality, "scale": scale}[part](Path(scratch))
