"""`doctor`: silence is the fatal failure, so look for every way to be silent."""

from collections import Counter
from collections.abc import Iterator

from tacitlint.core import error_log, progress
from tacitlint.core.diff import working_files
from tacitlint.core.files import read_source
from tacitlint.core.project import Project
from tacitlint.install import probes
from tacitlint.install.probes import FAILED, OK, WARNING, Result
from tacitlint.lint import load_checks, waivers
from tacitlint.lint.check import COMMAND, STATE, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.source import Source
from tacitlint.memory import maintenance


def examine(project: Project) -> list[Result]:
    checks, names = load_checks.load(project), working_files(project)
    return [
        *probes.send(project),
        *_checks(checks, names),
        *(Result(WARNING, own) for own in load_checks.not_loaded(project) if own not in checks.problems),
        *_waivers(project, checks, names),
        _memory(project),
        *_faults(),
    ]


def _checks(checks: CheckSet, names: list[str]) -> Iterator[Result]:
    for problem in checks.problems:
        yield Result(FAILED, problem, "edit the file, then run `tacitlint test`")
    if not checks.problems:
        yield Result(OK, f"Checks that load and pass their examples: {len(checks.checks)}.")
    for check in checks.checks:
        is_meant_to_be_empty = check.judges == COMMAND or check.spec.get("misplaced")
        if not is_meant_to_be_empty and not any(check.covers(n) and not checks.exempts(n) for n in names):
            yield Result(
                WARNING, f"`{check.id}` covers no file.", f"correct `paths` or `language` in {check.file}"
            )


def _waivers(project: Project, checks: CheckSet, names: list[str]) -> Iterator[Result]:
    texts = (
        (name, read_source(f"{project.root}/{name}") or "") for name in names if not checks.exempts(name)
    )
    written = {name: waivers.find(Source(name, text)) for name, text in texts if waivers.MARK in text}
    written = {name: own for name, own in written.items() if own and not name.endswith(".md")}
    used = {
        (f.path, f.waiver, f.check)
        for f in Engine(progress=progress.track).scan(checks, project.root, list(written)).waived
    }
    cannot_tell = {check.id for check in checks.checks if check.judges != STATE}
    for name, own in written.items():
        for waiver in own:
            for check in waiver.checks:
                if (name, waiver.line, check) not in used and check not in cannot_tell:
                    remedy = "delete the comment" if waiver.reason else "give a reason after the brackets"
                    yield Result(WARNING, f"{name}:{waiver.line}: the waiver of `{check}` is unused.", remedy)


def _faults() -> Iterator[Result]:
    for (where, cause), times in Counter(
        (own.get("where"), own.get("cause")) for own in error_log.recent()
    ).most_common(5):
        text = f"{where} failed lately ({times}×): {cause}"
        yield Result(WARNING, text, f"once the cause is gone, `rm {error_log.path()}`")


def _memory(project: Project) -> Result:
    status = maintenance.status(project)
    if status["notice"]:
        return Result(WARNING if status["notes"] else OK, f"Recall is {status['notice']}")
    return Result(OK, f"Recall uses {status['embedder']}.")
