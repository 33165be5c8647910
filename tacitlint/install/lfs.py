"""Keep Git LFS uploading when our hook has taken its place.

LFS uploads from a pre-push hook that it installs by itself, but only where there is no such hook yet.
Without it, a push succeeds and leaves the large files behind.
"""

import os
import subprocess

from tacitlint.core import files, programs
from tacitlint.core.git import Git
from tacitlint.core.project import Project

# Does the job of LFS's hook, if LFS is switched on and has been used in this clone. The lines above it
# in our push hook have saved git's input, the pushed refs, in `$refs`.
UPLOAD_SCRIPT = """\
lfs_storage=$(git config lfs.storage || echo lfs)
if git config filter.lfs.clean >/dev/null && (cd "$(git rev-parse --git-common-dir)" && [ -d "$lfs_storage" ]); then
  printf '%s\\n' "$refs" | git lfs pre-push "$@" || exit $?
fi
"""


def is_used(project: Project) -> bool:
    """Return whether the root's `.gitattributes` assigns files to LFS, or the clone holds LFS objects."""
    if "filter=lfs" in (files.read_source(os.path.join(project.root, ".gitattributes")) or ""):
        return True
    objects = os.path.join(project.git_dir or project.root, "lfs", "objects")
    return os.path.isdir(objects) and bool(os.listdir(objects))


def restore_hook(project: Project) -> None:
    """Have LFS install its own hooks, if the project uses it and has no pre-push hook."""
    program = programs.find("git-lfs")
    has_push_hook = os.path.lexists(os.path.join(Git(project.root).path("hooks"), "pre-push"))
    if program and is_used(project) and not has_push_hook:
        # The exit code is ignored: LFS writes the pre-push hook first, even if it then fails on another hook.
        subprocess.run([program, "update"], cwd=project.root, capture_output=True, timeout=60)
