"""Find the part of a repository where a check does not fit, and exclude that part from the check's paths.

The "evidence" that a check does not fit a file is a finding in the file, a waiver in it, or the "disputed block":
the last time that the check blocked something, if the user says that this block was wrong.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import tomlkit

from tacitlint.core import block_log, globs, progress
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_format, examples, load_checks, overrides
from tacitlint.lint.check import COMMAND, MESSAGE, Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.promote import check_origin, override_edit, toml_edit
from tacitlint.promote.toml_edit import TomlFile

# The weight of a file with a waiver or the disputed block. A file with only findings weighs 1: they may be right.
_DISPUTE_WEIGHT = 3
_MOST_FILES_LEFT_OUT = 2 / 3  # the largest share of a check's files that an offer may exclude
_LEAST_CONTRAST = 2  # files with evidence must be this many times as common inside a glob as outside it
_LEAST_SHARE = 2 / 3  # the share of the total weight that a glob must hold, if no block is disputed
# Matches `test_a.py`, with the prefix "test_" and the suffix ".py".
_NAME_PREFIX = re.compile(r"(?P<prefix>[A-Za-z]+[_-]).+(?P<suffix>\.\w+)")
# Matches `a_test.go` and `a.stories.tsx`, with the endings "_test.go" and ".stories.tsx".
_NAME_ENDING = re.compile(r".+(?P<ending>[._-]\w+\.\w+)")


class Offer(NamedTuple):
    """A glob that the user could exclude from a check. Each `_inside` count is the part that the glob matches."""

    glob: str
    files: int  # that the check covers
    files_inside: int
    findings: int  # without the waived ones
    findings_inside: int
    waivers: int
    waivers_inside: int
    blocked_path: str  # the file of the disputed block, which the glob matches; "" if no block is disputed


class Narrowed(NamedTuple):
    place: str  # the file or the override that was changed
    files_left_out: int
    unmatched: list[str]  # the globs that match no file that the check covered


def find_offer(project: Project, check: Check, with_last_block: bool) -> Offer | None:
    """Return an offer to exclude the files where the evidence against a check is concentrated.

    Return None if no glob stands out. If `with_last_block` is true, the check's last block counts as disputed.
    """
    if check.judges in (COMMAND, MESSAGE):  # the check looks at no files
        return None
    blocked_path = _last_blocked_path(project, check) if with_last_block else ""
    covered = _covered_files(project, check, blocked_path)
    verdict = Engine(progress=progress.track).scan(CheckSet([check]), project.root, covered)
    finding_paths = [finding.path for finding in verdict.findings]
    waiver_paths = [finding.path for finding in verdict.waived]
    weights = dict.fromkeys(finding_paths, 1) | dict.fromkeys(waiver_paths, _DISPUTE_WEIGHT)
    if blocked_path:
        weights[blocked_path] = _DISPUTE_WEIGHT
    glob = best_glob(covered, weights, blocked_path)
    if glob is None:
        return None
    return Offer(
        glob,
        files=len(covered),
        files_inside=len(_matching(glob, covered)),
        findings=len(finding_paths),
        findings_inside=len(_matching(glob, finding_paths)),
        waivers=len(waiver_paths),
        waivers_inside=len(_matching(glob, waiver_paths)),
        blocked_path=blocked_path,
    )


def best_glob(covered: Sequence[str], weights: dict[str, int], blocked_path: str) -> str | None:
    """Return the glob that holds the most evidence in the fewest files, or None if none stands out.

    `covered` is all the files that the check covers. `weights` maps each file with evidence to the weight of that
    evidence. If `blocked_path` is not "", only the globs that match it are considered.
    """
    file_count_by_glob = Counter(glob for path in covered for glob in _globs_for(path))
    weights_by_glob: dict[str, list[int]] = {}  # one weight for each file with evidence that the glob matches
    for path, weight in weights.items():
        for glob in _globs_for(path):
            weights_by_glob.setdefault(glob, []).append(weight)
    total_weight = sum(weights.values())
    candidates = list(_globs_for(blocked_path)) if blocked_path else list(weights_by_glob)

    scores = {}
    for glob in candidates:
        files_inside, weights_inside = file_count_by_glob[glob], weights_by_glob[glob]
        if files_inside > _MOST_FILES_LEFT_OUT * len(covered):
            continue
        if sum(weights_inside) < _DISPUTE_WEIGHT:  # findings in one or two files are too little to go on
            continue
        share_of_weight = sum(weights_inside) / total_weight
        if not blocked_path and share_of_weight < _LEAST_SHARE:
            continue
        # A density is the share of the files that have evidence.
        density_inside = len(weights_inside) / files_inside
        density_outside = (len(weights) - len(weights_inside)) / (len(covered) - files_inside)
        if density_inside >= _LEAST_CONTRAST * density_outside:
            share_of_files = files_inside / len(covered)
            scores[glob] = share_of_weight - share_of_files
    return max(scores, key=lambda glob: scores[glob], default=None)


def narrow(project: Project, check: Check, excluded: Sequence[str], reason: str) -> Narrowed:
    """Exclude globs from a check's paths, and save the change with `reason` as a comment.

    `check` must have its override applied already. Raise UserError, and change nothing, if a glob is not valid
    or the check would cover nothing.
    """
    if check.judges in (COMMAND, MESSAGE):
        raise UserError(f"`{check.id}` judges {check.judges} and no files, so it has no paths to leave out.")
    excluded = [glob.removeprefix("!") for glob in excluded]
    exclusions = [f"!{glob}" for glob in excluded]
    narrowed = overrides.with_paths(check, {"paths": exclusions})
    covered = _covered_files(project, check, _last_blocked_path(project, check))
    remaining = list(filter(narrowed.covers, covered))
    if covered and not remaining:
        raise UserError(
            f"that would leave `{check.id}` no file to check. Run `tacitlint demote {check.id}` to make it a warning."
        )

    place = _save_exclusions(project, check, exclusions, reason)
    unmatched = [glob for glob in excluded if not _matching(glob, covered)]
    return Narrowed(place, len(covered) - len(remaining), unmatched)


def _save_exclusions(project: Project, check: Check, exclusions: list[str], reason: str) -> str:
    """Add exclusions to `paths` in the check's file, or else in its override. Return which place was changed.

    The override is used if it sets `paths` already, if the check is a copy from the library or a pack, or if
    excluding the path of an example would make that example fail. Examples are tested without the override's paths.
    """
    override_paths = project.settings.overrides.get(check.id, {}).get("paths")
    file = TomlFile(project, check.file)
    new_text = _with_exclusions(file, exclusions, reason)
    if (
        override_paths is None
        and not check_origin.copied_from(project, check.id)
        and not _breaks_an_example(check.file, file.text, new_text)
    ):
        file.write(new_text)
        return check.file

    place = project.settings.place_of_override(check.id)
    # An override with `paths = []` means "every file", but one with only exclusions means "the check's usual
    # paths, minus these". Adding exclusions to the empty list would therefore drop other files as well.
    if override_paths == []:
        raise UserError(f"`paths` of {place} is empty. List the files that it is to check, or remove it.")
    paths = _extended(override_paths or [], exclusions)
    override_edit.set_value(project, check.id, "paths", paths, comment=reason)
    return place


def _with_exclusions(file: TomlFile, exclusions: list[str], reason: str) -> str:
    """Return the text of a check's file with exclusions added to its `paths`."""
    document = file.parse()
    paths = document.unwrap().get("paths", [])
    if isinstance(paths, str):
        paths = [paths]
    toml_edit.set_value(document, "paths", _extended(paths, exclusions))
    toml_edit.add_comment(document, "paths", reason)
    return tomlkit.dumps(document)


def _extended(paths: list[str], exclusions: list[str]) -> list[str]:
    """Return `paths` with the exclusions at its end, where they overrule the rest."""
    return [glob for glob in paths if glob not in exclusions] + list(dict.fromkeys(exclusions))


def _breaks_an_example(file: str, old_text: str, new_text: str) -> bool:
    """True if a check's new text fails an example that its old text passed."""
    old_failures = examples.failures(check_format.load(file, old_text.encode()))
    new_failures = examples.failures(check_format.load(file, new_text.encode()))
    return any(failure not in old_failures for failure in new_failures)


def _last_blocked_path(project: Project, check: Check) -> str:
    """Return the file of the check's last block, or "" if there is none or the check no longer covers the file."""
    block = block_log.last_block(project, check.id)
    return block.path if block and block.path and check.covers(block.path) else ""


def _covered_files(project: Project, check: Check, blocked_path: str) -> list[str]:
    """Return the files that a check covers, sorted.

    `blocked_path` is included even if it does not exist: the block may have kept the file from being created.
    """
    checks = CheckSet([check], load_checks.exempt_files(project))
    covered = set(filter(checks.covering, working_files(project)))
    if blocked_path:
        covered.add(blocked_path)
    return sorted(covered)


def _globs_for(path: str) -> Iterator[str]:
    """Yield the globs that a person might write for a file. The order breaks ties: `best_glob` picks the earlier.

    `db/gen/a_test.go` gives `db/gen/**`, `db/**`, `db/gen/a_test.go`, `**/db/**`, `**/gen/**`, `*_test.go` and
    `a_*.go`.
    """
    *folders, name = [globs.escape(part) for part in path.split("/")]
    for depth in range(len(folders), 0, -1):
        yield f"{'/'.join(folders[:depth])}/**"
    yield f"{'/'.join(folders)}/{name}"
    for folder in dict.fromkeys(folders):
        yield f"**/{folder}/**"
    if match := _NAME_ENDING.fullmatch(posixpath.basename(path)):
        yield f"*{match['ending']}"
    if match := _NAME_PREFIX.fullmatch(posixpath.basename(path)):
        yield f"{match['prefix']}*{match['suffix']}"


def _matching(glob: str, paths: Sequence[str]) -> list[str]:
    scope = globs.compile_scope([glob])
    return [path for path in paths if globs.covers(scope, path)]
