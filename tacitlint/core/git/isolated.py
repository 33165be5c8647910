"""A view of one commit and its history that is the same in every clone."""

import os
import shutil

from tacitlint.core import files
from tacitlint.core.git.repository import Git

_SHA1_LENGTH = 40


class IsolatedGit(Git):
    """A new repository that reads the objects of a source repository, and shares nothing else with it.

    So the source's settings, attributes, `git replace` refs and Git LFS files cannot change what git prints,
    and nothing is fetched.
    """

    def __init__(self, source: Git, commit: str, folder: str) -> None:
        """Create the repository in `folder`, which must not exist, with `commit` of `source` as its HEAD."""
        super().__init__(folder, settings={"core.attributesFile": os.devnull})
        self.env = {name: value for name, value in self.env.items() if not name.startswith("GIT_")} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_DIR": os.path.join(folder, ".git"),
            "GIT_DEFAULT_HASH": "sha1" if len(commit) == _SHA1_LENGTH else "sha256",
        }
        os.makedirs(folder)
        self.init()
        # Git also looks for objects in the folders that `alternates` lists.
        files.write_bytes(self.path("objects/info/alternates"), os.fsencode(source.path("objects")))
        if source.is_shallow():  # the file `shallow` lists the commits whose parents are missing
            shutil.copyfile(source.path("shallow"), self.path("shallow"))
        self._run("update-ref", "--no-deref", "HEAD", commit)
