"""The names of the files through which git runs tacitlint."""

import os

HOOK_NAMES = ("pre-commit", "commit-msg", "pre-push")
# What `init` writes for lefthook: a file of settings, and a script for each hook in lefthook's `source_dir`.
OUR_LEFTHOOK_SETTINGS = ".lefthook/tacitlint.yml"
OUR_LEFTHOOK_SCRIPTS = tuple(f"{name}/tacitlint.sh" for name in HOOK_NAMES)
# The programs that manage git's hooks, and globs of the files that say what each of them runs.
MANAGER_FILES = {
    "husky": tuple(f".husky/{name}" for name in HOOK_NAMES),
    "lefthook": ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*", OUR_LEFTHOOK_SETTINGS),
    "pre-commit": (".pre-commit-config.yaml",),
}


def is_wholly_ours(path: str) -> bool:
    """True if a file that runs hooks belongs to tacitlint alone, as `.lefthook/tacitlint.yml` does.

    Any line that is added to such a file could disable the hooks.
    """
    return os.path.basename(path).startswith("tacitlint.")
