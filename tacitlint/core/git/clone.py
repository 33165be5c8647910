"""A temporary clone of a repository that is not trusted."""

import os
import re

from tacitlint.core.errors import UserError
from tacitlint.core.git.repository import Git

_SETTINGS = {"core.hooksPath": os.devnull, "protocol.ext.allow": "never", "fetch.recurseSubmodules": "false"}
_VARIABLES = {
    "GCM_INTERACTIVE": "never",  # Git Credential Manager would open a window and wait
    "GIT_NO_LAZY_FETCH": "1",  # a local partial clone would run the programs that its own settings name
}
# Inside a git hook, these point at the project's repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
)
_URL_WITH_PASSWORD = r"\w+://[^/]*:[^/]*@"
# In git's error if the revision is no branch or tag, or if the server can only give the whole history.
_SIGNS_THAT_HISTORY_IS_NEEDED = ("not found in upstream", "does not support shallow")


class BareClone(Git):
    """A clone with no working tree, so that no filter runs and no link or submodule is followed."""

    def __init__(self, folder: str, url: str, revision: str) -> None:
        """Clone `url` into the empty `folder`, with enough history to resolve `revision`.

        A `revision` of "" means the default branch. Raise UserError if cloning fails. Git asks for no password.
        """
        settings = dict(_SETTINGS)
        if re.match(_URL_WITH_PASSWORD, url):
            settings["credential.helper"] = ""  # a helper would store the password
        super().__init__(folder, _VARIABLES, settings)
        for name in _REPOSITORY_VARIABLES:
            self.env.pop(name, None)
        user_ssh = (
            self.env.get("GIT_SSH_COMMAND") or self.env.get("GIT_SSH") or self.config("core.sshCommand")
        )
        if not user_ssh:
            self.env["GIT_SSH_COMMAND"] = "ssh -o BatchMode=yes"  # fail instead of prompting
        self._clone_shallow_if_possible(url, revision)
        # With `safe.bareRepository` set, git refuses a bare repository that is not named explicitly.
        self.env["GIT_DIR"] = folder

    def _clone_shallow_if_possible(self, url: str, revision: str) -> None:
        """Clone only the commit at `revision`. If git cannot do that, clone the whole history."""
        branch_options = [f"--branch={revision}"] if revision else []
        try:
            self._clone(url, "--depth=1", *branch_options)
        except UserError as error:
            if not any(sign in str(error) for sign in _SIGNS_THAT_HISTORY_IS_NEEDED):
                raise
            self._clone(url)

    def _clone(self, url: str, *options: str) -> None:
        # `--no-local` keeps git from copying a local repository's files, which may be links.
        self._run("clone", "--quiet", "--bare", "--no-local", "--template=", *options, "--", url, self.root)

    def content(self, blob_id: str) -> bytes:
        return self._run("cat-file", "blob", blob_id)

    def size(self, blob_id: str) -> int:
        return int(self._text("cat-file", "-s", blob_id))
