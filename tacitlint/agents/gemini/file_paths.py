"""Find the file that Gemini CLI takes the `file_path` of a call to mean."""

import os
import re

from tacitlint.core.project import Project


def resolve(cwd: str, typed_path: str) -> str:
    """Return the absolute path of a call's file."""
    path = os.path.abspath(os.path.join(cwd, _without_at_sign(cwd, typed_path)))
    if "%" in path:  # Gemini CLI decodes every path as if it were a URL
        from urllib.parse import unquote  # noqa: PLC0415 (slow to import, and few paths need it)

        return unquote(path)
    return path


def candidates_for_replace(cwd: str, typed_path: str) -> list[str]:
    """Return the absolute paths of the files that a `replace` in an existing file may change.

    If a relative path names no file, Gemini CLI searches for a file whose path ends with it, so `a.py` may mean
    `src/a.py`. That search stops after some folders, so any one of several matches may be the file that it edits.
    We search only a git project that has opted in. Elsewhere, or with no match, the path is taken as typed.
    """
    path = resolve(cwd, typed_path)
    if os.path.isabs(typed_path) or os.path.exists(path):
        return [path]
    project = Project.find(cwd)
    if not project.opted_in or project.git_dir is None:
        return [path]
    from tacitlint.core.git import Git  # noqa: PLC0415 (slow to import, and few edits need it)

    ending = _without_at_sign(cwd, typed_path).replace("\\", "/")
    matches = [
        project.path(file)
        for file in Git(project.root).working_files()
        if file.endswith(ending) and os.path.basename(file) == os.path.basename(ending)
    ]
    return matches or [path]


def _without_at_sign(cwd: str, typed_path: str) -> str:
    """Remove the `@` that marks a file in a prompt, as in `@src/a.py`.

    Keep the `@` if a file or folder really has that name, as `@types/a.ts` may.
    """
    if not typed_path.startswith("@"):
        return typed_path
    first_name = re.split(r"[/\\]", typed_path)[0]
    if os.path.exists(os.path.join(cwd, first_name)):
        return typed_path
    return typed_path.removeprefix("@").lstrip("/\\")
