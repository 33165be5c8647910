"""The repository's layout, as a model is shown it."""

from collections import defaultdict
from collections.abc import Collection

from tacitlint.promote.drafters.model import sampling
from tacitlint.promote.repository import Repository

_MAX_CHARACTERS = 2500
_FOR_TOP_LEVEL_FILES = _MAX_CHARACTERS // 4
_DEPTH = 2  # of the folders that are listed, under the root or under a rules file's folder


def describe(repository: Repository, rule_folders: Collection[str]) -> str:
    """Return a listing of the top-level files and the largest folders, with counts of their file types.

    Folders are listed down to `_DEPTH` levels below the root, and below each of `rule_folders`, which are the
    folders that the batch's rules apply to. A folder's line looks like "src/api/ .py 12, .md 3".
    """
    top_level_files = " ".join(path for path in repository.paths if "/" not in path)[:_FOR_TOP_LEVEL_FILES]
    contents = _files_by_folder(repository.paths, rule_folders)

    def priority(folder: str) -> tuple[bool, bool, int]:
        """Return a sort key: top-level folders first, then folders under nested rules, then the largest."""
        is_nested = folder.count("/") > 1  # a top-level folder has one slash, as in "src/"
        # The root, "", is skipped, because every folder is under it.
        has_rules = any(folder.startswith(rule_folder) for rule_folder in rule_folders if rule_folder)
        return is_nested, not has_rules, -len(contents[folder])

    lines = [
        f"{folder} {sampling.count_types(contents[folder])}" for folder in sorted(contents, key=priority)
    ]
    lines = sampling.first_within(lines, _MAX_CHARACTERS - len(top_level_files))
    return "\n".join([top_level_files, *sorted(lines)]).strip()


def _files_by_folder(paths: list[str], rule_folders: Collection[str]) -> dict[str, list[str]]:
    """Map each folder that may be listed, such as "src/api/", to the files under it, at any depth.

    A folder may be listed if it is at most `_DEPTH` levels below the root or below one of `rule_folders`.
    """
    contents = defaultdict(list)
    for path in paths:
        rule_folders_above = [folder for folder in rule_folders if path.startswith(folder)]
        innermost_rule_folder = max(rule_folders_above, key=len, default="")
        max_depth = innermost_rule_folder.count("/") + _DEPTH
        parents = path.split("/")[:-1]
        folder = ""
        for name in parents[:max_depth]:
            folder += f"{name}/"
            contents[folder].append(path)
    return contents
