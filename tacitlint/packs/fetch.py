"""Read a pack's checks out of its git repository. They are data: nothing in the repository is run."""

import os
import posixpath
import re
import tempfile
from typing import NamedTuple

import tomlkit

from tacitlint.core import files, settings
from tacitlint.core.errors import UserError
from tacitlint.core.git.clone import BareClone
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.schema import parse_toml, suggestion
from tacitlint.lint import check_format, check_paths, examples
from tacitlint.packs import pins
from tacitlint.packs.address import Address

_MAX_FILE_MEGABYTES = 1
_SETTINGS_FILES = (SETTINGS_FILE, settings.PYPROJECT_FILE)
# These keys name the rule or papercut that a check was made from, which exists only in the pack's repository.
# They are dropped from a copy, or `sync` would look for that rule or papercut in the project.
_KEYS_OF_ORIGIN = ("source", "lesson")
_HEADER_OF_ORIGIN = re.compile(r"\A# Written by `tacitlint .*\n")


class Pack(NamedTuple):
    commit: str
    texts: dict[str, str]  # the text of each check, by its path in the pack's checks folder


def fetch(address: Address, root: str) -> Pack:
    """Clone the pack at an address, and return its checks. A relative address starts at `root`.

    Raise a UserError if the pack cannot be reached, or if any check is invalid or fails its examples.
    """
    url = address.url_with_credentials
    if url.startswith(("./", "../")):
        url = os.path.join(root, url)
    with tempfile.TemporaryDirectory(prefix="tacitlint-pack-") as folder:
        try:
            clone = BareClone(folder, url, address.revision or "")
        except UserError as error:
            cause = address.without_credentials(" ".join(str(error).split()))
            # Not `from error`, since that error may quote the credentials.
            raise UserError(f"{address.url} cannot be reached: {cause}") from None
        try:
            commit = _resolve(clone, address.revision or "")
            return Pack(commit, _read_checks(clone, commit))
        except UserError as error:
            raise UserError(f"the pack at {address.url}: {error}") from error


def _resolve(clone: BareClone, revision: str) -> str:
    """Return the id of the commit that a revision names. Like `git clone`, prefer a branch to a tag."""
    commit = clone.resolve_commit(f"refs/heads/{revision}") or clone.resolve_commit(revision or "HEAD")
    if commit:
        return commit
    if not revision:
        raise UserError("its default branch has no commit. Name a branch or a tag, as in `URL@main`.")
    # "refs/heads/release/1" gives "release/1".
    names = [ref.split("/", 2)[2] for ref in clone.refs("refs/heads", "refs/tags")]
    raise UserError(f"it has no branch, tag or commit `{revision}`. {suggestion(revision, names)}")


def _read_checks(clone: BareClone, commit: str) -> dict[str, str]:
    """Return the text to copy of each check, by its path in the checks folder. Raise a UserError if none exists."""
    blobs = clone.blobs(commit)  # each file's blob id, by path; "" for a symlink or a submodule
    folder = _checks_folder(clone, blobs)
    texts = {}
    for file, blob in blobs.items():
        if _is_check_to_copy(file, folder, is_regular_file=bool(blob)):
            texts[file.removeprefix(f"{folder}/")] = _text_to_copy(file, _content(clone, file, blob))
    if not texts:
        raise UserError(
            f"it has no checks. They are the `{check_paths.SUFFIX}` files in {folder}/, or in the folder that "
            f"`checks` names in its {SETTINGS_FILE}."
        )
    return texts


def _checks_folder(clone: BareClone, blobs: dict[str, str]) -> str:
    """Return the checks folder that the pack's settings name, or else "checks". `blobs` has blob ids by path."""
    contents = {name: _content(clone, name, blobs[name]) for name in _SETTINGS_FILES if blobs.get(name)}
    # A pyproject.toml that never mentions tacitlint is not parsed, so an error in it cannot block the pack.
    if b"tacitlint" not in contents.get(settings.PYPROJECT_FILE, b""):
        contents.pop(settings.PYPROJECT_FILE, None)
    return settings.parse_shared(contents).checks or "checks"


def _is_check_to_copy(file: str, folder: str, is_regular_file: bool) -> bool:
    """True if a file of the repository is a check in `folder`, the pack's checks folder, and is not hidden.

    Raise a UserError for a symlink or submodule where checks could be, for a path that is unsafe to write, and
    for a check with the name of a settings file.
    """
    is_in_folder = check_paths.is_within(file, folder)
    is_folder_or_its_parent = check_paths.is_within(folder, file)
    if not is_regular_file and (is_in_folder or is_folder_or_its_parent):
        raise UserError(f"{file} is a link or a submodule. A pack's checks must be plain files.")
    if not is_in_folder:
        return False
    path = file.removeprefix(f"{folder}/")
    names = path.split("/")
    if ".." in names or "" in names:
        raise UserError(f"{file} leaves the folder {folder}/.")
    is_hidden = any(name.startswith(".") for name in names)
    if is_hidden or not path.endswith(check_paths.SUFFIX):
        return False
    if not pins.is_plain_path(path):
        raise UserError(f"{file!r} has a character that not every system allows in a file's name.")
    if posixpath.basename(path).lower() in _SETTINGS_FILES:
        raise UserError(f"{file} would be read as settings. Give that check another name.")
    return True


def _content(clone: BareClone, file: str, blob: str) -> bytes:
    if clone.size(blob) > _MAX_FILE_MEGABYTES * 2**20:
        raise UserError(f"{file} is larger than {_MAX_FILE_MEGABYTES} MB.")
    return clone.content(blob)


def _text_to_copy(file: str, data: bytes) -> str:
    """Return a check's text without the header and the keys that name the rule or papercut it was made from.

    Raise a UserError if the check is invalid or fails its examples.
    """
    text = pins.clean(files.decode(data, file))
    if failures := examples.failures(check_format.load(file, text.encode())):
        raise UserError(f"{file} {failures[0]}.")
    text = _HEADER_OF_ORIGIN.sub("", text)
    keys_to_drop = parse_toml(text.encode()).keys() & _KEYS_OF_ORIGIN
    if not keys_to_drop:
        return text
    document = tomlkit.parse(text)  # tomlkit keeps the comments and the layout
    for key in keys_to_drop:
        del document[key]
    return tomlkit.dumps(document)
