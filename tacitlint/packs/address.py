"""Read `URL[@REV]`: where a pack's git repository is, and which of its revisions is wanted.

An error here never quotes a URL, which may hold a password.
"""

import os
import re
from typing import NamedTuple
from urllib.parse import unquote

from tacitlint.core.errors import UserError

_SCHEMES = ("https", "http", "ssh", "git")  # for another scheme, git would run a program of that name
_HOST = r"(?:\w[\w.-]*|\[[0-9A-Fa-f:.]+\])"
_PATH_AND_REVISION = r"(?P<path>[^@?#]+)(?:@(?P<revision>.*))?"
# Such as `https://user:token@host:8443/team/checks@v1`.
_URL = rf"(?P<scheme>\w+)://(?:(?P<login>[^/]*)@)?(?P<host>{_HOST}(?::\d+)?)/{_PATH_AND_REVISION}"
# Such as `git@host:team/checks@v1`.
_SCP_LIKE = rf"(?P<host>(?:\w[\w.-]*@)?{_HOST}):(?![:-]){_PATH_AND_REVISION}"
# As for git, a colon before the first slash means a host, unless it follows the letter of a drive.
_REMOTE_START = r"(?![A-Za-z]:[/\\])[^/]*:"
# No leading `-`, and no whitespace or any of `~^:?*[\`, which git forbids in the name of a ref.
_REVISION = r"[^-\s~^:?*\[\\][^\s~^:?*\[\\]*"
_FILE_SCHEME = "file://"
_NO_ADDRESS = (
    "that is not the address of a pack. Give one such as `https://host/team/checks`, `git@host:team/checks` or "
    "`../checks`, and after it `@` and a revision if you like."
)


class Address(NamedTuple):
    url: str  # without credentials, so it may be stored and shown; a relative path starts at the project's root
    revision: str | None  # None if none was given; "" for the default branch
    credentials: str = ""  # what stood before the host, such as `user:token`

    @property
    def url_with_credentials(self) -> str:
        if not self.credentials:
            return self.url
        return self.url.replace("://", f"://{self.credentials}@", 1)

    @property
    def repository_name(self) -> str:
        """The last name in the URL, such as "checks" for `git@host:team/checks.git`."""
        return re.split(r"[/\\:]", _without_suffix(self.url))[-1]

    def is_same_repository(self, url: str) -> bool:
        return _without_suffix(self.url) == _without_suffix(url)

    def without_credentials(self, text: str) -> str:
        """Return an error message from git with the credentials removed, since git may quote the URL."""
        if not self.credentials:
            return text
        text = text.replace(f"{self.credentials}@", "")
        # Git may also quote only a part of the credentials, as in "Password for 'https://token@host'".
        return re.sub(r"(?<=://)[^/\s]*@", "", text)


def is_address(word: str) -> bool:
    """True if an argument of `add` is meant as an address, and not as the id of a library check.

    The address need not be valid: `parse` refuses one that starts with `-`, for example.
    """
    return word.startswith((".", "-")) or re.search(r"[/\\:@]", word) is not None


def parse(typed: str, root: str) -> Address:
    """Return the address that a user typed. Raise a UserError if it is invalid.

    A relative path is typed from the current folder, and is returned relative to the project's `root`.
    """
    _require_harmless(typed)
    if typed.startswith(f"{_FILE_SCHEME}/"):
        return Address(*_split_at_folder(typed))
    if re.match(_REMOTE_START, typed):
        return _parse_remote(typed)
    path, revision = _split_at_folder(os.path.expanduser(typed))
    if not os.path.isabs(path):
        path = os.path.relpath(os.path.realpath(path), os.path.realpath(root)).replace(os.sep, "/")
        if not path.startswith("../"):  # `fetch` recognises a relative path by its leading `./` or `../`
            path = f"./{path}"
    return Address(path, revision)


def of_pin(url: str, revision: str) -> Address:
    """Return the address for a URL and a revision from the lock. Raise a UserError if either is invalid.

    They are validated like typed input, since anyone who can commit can edit the lock.
    """
    _require_harmless(url)
    is_remote = re.match(_REMOTE_START, url) and not url.startswith(f"{_FILE_SCHEME}/")
    address = _parse_remote(url) if is_remote else Address(url, revision=None)
    # The lock writes the default branch as "", which `parse_revision` accepts only as "HEAD".
    return address._replace(revision=parse_revision(revision or "HEAD"))


def parse_revision(typed: str | None) -> str | None:
    """Return a revision in the form that the lock stores: "HEAD" becomes "". None stays None.

    Raise a UserError unless it can name a branch, tag or commit.
    """
    if typed is None:
        return None
    if not re.fullmatch(_REVISION, typed) or not typed.isprintable():
        raise UserError("after the `@` must stand the name of a branch or a tag, or the id of a commit.")
    return "" if typed == "HEAD" else typed


def _require_harmless(address: str) -> None:
    """Raise a UserError for an address that looks like an option or has control characters."""
    if address.startswith("-") or not address.isprintable():
        raise UserError(_NO_ADDRESS)


def _parse_remote(typed: str) -> Address:
    return _parse_url(typed) if "://" in typed else _parse_scp_like(typed)


def _parse_scp_like(typed: str) -> Address:
    """Parse an address such as `git@host:team/checks@v1`, or raise a UserError."""
    match = re.fullmatch(_SCP_LIKE, typed)
    if match is None:
        raise UserError(_NO_ADDRESS)
    return Address(f"{match['host']}:{match['path']}", parse_revision(match["revision"]))


def _parse_url(typed: str) -> Address:
    """Parse an address such as `https://user:token@host/team/checks@v1`, or raise a UserError."""
    match = re.fullmatch(_URL, typed)
    if match is None or match["scheme"] not in _SCHEMES:
        raise UserError(_NO_ADDRESS)
    scheme, host, path = match["scheme"], match["host"], match["path"]
    credentials = match["login"] or ""
    if scheme == "ssh" and credentials:
        # Keep the user name in the URL, since ssh needs it. Drop any password: ssh takes none from a URL.
        user, _, _password = credentials.partition(":")
        if not re.fullmatch(r"\w[\w.@-]*", user):  # a name that starts with `-` looks like an option
            raise UserError(_NO_ADDRESS)
        return Address(f"ssh://{user}@{host}/{path}", parse_revision(match["revision"]))
    return Address(f"{scheme}://{host}/{path}", parse_revision(match["revision"]), credentials)


def _split_at_folder(typed: str) -> tuple[str, str | None]:
    """Split `LOCATION[@REV]`, where the location is a path or a file URL. The revision is None if there is none.

    Both parts may contain an `@`, as in `me@work/rules@v1`. So each `@` is tried, from the right, until the
    location exists on disk. Raise a UserError if no location does.
    """
    parts = typed.split("@")
    for count in range(len(parts), 0, -1):
        location = "@".join(parts[:count])
        revision = "@".join(parts[count:]) if count < len(parts) else None
        if os.path.exists(_as_path(location)):
            return location, parse_revision(revision)
    raise UserError(f"{parts[0]} does not exist. If it is on a server, start its address with `https://`.")


def _as_path(path_or_file_url: str) -> str:
    if path_or_file_url.startswith(_FILE_SCHEME):
        return unquote(path_or_file_url.removeprefix(_FILE_SCHEME))
    return path_or_file_url


def _without_suffix(url: str) -> str:
    """Return a URL without a trailing `.git` or `/.git`, and without trailing slashes."""
    return url.rstrip("/\\").removesuffix(".git").rstrip("/\\")
