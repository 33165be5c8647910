"""The entry point of `tacitlint-hook`. It exits at once if the call surely needs no reply.

Every call starts a new interpreter, so imports are the hook's main cost, and most calls need no reply. This
module recognises those calls from one cached `Manifest`. Any other call goes to `dispatch`, the full path.

Speed tricks belong here and nowhere else. This module may import only modules that import next to nothing,
which rules out `json`, `re` and `typing`. A property test checks that whenever the fast path is silent, the
full path would be silent too.

Terms:
- A call is silent if the hook has no reply to it.
- A reminder is a check that does not block, but tells the agent a lesson once.
- The checklist is the list of the lessons that are not about particular paths. The other lessons each have a
  scope, which is the globs of the files that they are about.
- A topic is the key under which the session records that the agent was told a reminder or a checklist.
"""

# ruff: noqa: PLC0415 (what only some calls need is imported where it is used)

import _json
import _sre  # type: ignore[import-not-found]
import gc
import marshal
import os
import sys
import zlib

from tacitlint.core import call_log, home, roots
from tacitlint.hook.options import Options
from tacitlint.lint import prefilter

# A file's size, modification time, change time and inode; None if there is no such file.
Stamp = tuple[int, int, int, int] | None
# The arguments of `prefilter.may_match`: what a text must hold for a check to match it.
TextFilter = tuple[prefilter.Needs, prefilter.Tokens, bool]
# For each glob of a scope, what a path must hold to match it.
PathFilter = list[prefilter.Needs]
# The files that have one of the suffixes (any, if the list is empty), and pass the path filter.
FileFilter = tuple[list[str], PathFilter]
# Which edits need the full path: those to such a file, if it passes a text filter before or after the edit.
EditTrigger = tuple[FileFilter, list[TextFilter]]
# A reminder's `reminders.topic`, which several may share, and what a text must hold to trigger it.
Reminder = tuple[str, TextFilter]
# When a reminder on files may be due: its `reminders.topic`, whether it ignores edits to existing files,
# whether a read triggers it, and what an edit must leave to do so.
ReminderTrigger = tuple[str, bool, bool, TextFilter]
# A glob of a lesson's scope: whether it includes, a literal that every match holds, and its regex as the
# marshalled arguments of `_sre.compile`.
Glob = tuple[bool, str, bytes]
# The topic of the checklist for code, the suffixes whose reads bring it, and those whose edits do not.
ChecklistTrigger = tuple[str, list[str], list[str]]
# An agent's `payload_keys`, `quick_actions` and `repeats_hooks`.
AgentFacts = tuple[dict[str, str], dict[tuple[str, str], str], bool]

_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ")
_PATCH_MARKS = ("*** Begin Patch", "*** End Patch", "*** End of File")
# As in JavaScript, some agents expand these in an edit's new text.
_REPLACEMENT_PATTERNS = ("$$", "$&", "$`", "$'")
_MAX_FILE_BYTES = 2**20
_CHECKSUM_BYTES = 4


class Manifest:
    """Everything that could make the hook reply in one project, as built-in types. `manifest.write` writes it."""

    stamps: dict[str, Stamp]  # by path, for every file and folder that the other fields were derived from
    root: str
    checks_folder: str
    logs_calls: bool  # whether the Stop gate reviews this project, and so needs its tool calls in `call_log`
    agents: dict[str, AgentFacts]  # by name
    agent_by_payload_key: dict[str, str]  # `all_agents.AGENT_BY_PAYLOAD_KEY`
    default_agent: str
    edit_triggers: list[EditTrigger]
    command_triggers: list[TextFilter]
    file_reminders: list[tuple[FileFilter, list[ReminderTrigger]]]
    command_reminders: list[Reminder]
    lesson_scopes: bytes  # a marshalled `dict[str, list[Glob]]`, with the keys of `by_path.by_scope`
    checklist: ChecklistTrigger | None
    commit_checklist: str | None  # the topic of the checklist that follows a commit, if there is one
    # By path, the `folder_checksum` of each folder that has too many lessons to stamp them all at every call.
    large_folders: dict[str, str]


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from it
    options = Options(sys.argv[1:])
    payload = sys.stdin.buffer.read().decode("utf-8", "replace").removeprefix("\ufeff")
    reply = ""
    if not handle_silently(options, payload):
        reply = _take_full_path(options, payload)
    try:
        sys.stdout.write(reply)
        sys.stdout.flush()
    finally:
        os._exit(0)  # skips the interpreter's teardown, which takes a tenth of the whole run


def _take_full_path(options: Options, payload: str) -> str:
    if sys.flags.no_site:  # the launcher in `install.locate` leaves it to us to find the other packages
        import site

        site.main()
    from tacitlint.hook import dispatch

    return dispatch.respond(options, payload)


def handle_silently(options: Options, payload: str) -> bool:
    """Deal with a call that needs no reply, and return True. Return False if the call needs the full path.

    A silent call is added to the Stop gate's log. A call that another run of the hook has claimed is dropped.
    """
    if options.unknown:
        return False
    try:
        manifest = load_manifest()
        if manifest is None:
            return False
        call = _Call(manifest, options.agent_name, payload)
        if call.is_repeat(options):
            return True
        if not options.should_answer:  # `--observe` writes the journal, which only the full path can do
            return False
        return call.is_silent(options.should_observe) and call.log()
    except Exception:  # the full path deals with whatever is unusual
        return False


class _Call:
    """One call of the hook. The manifest gives the agent's names for the fields of the payload."""

    def __init__(self, manifest: Manifest, agent_name: str, payload: str) -> None:
        self._manifest = manifest
        self._payload_text = payload
        self._payload = _parse_json_object(payload)
        self._keys, actions, self._repeats_hooks = manifest.agents[agent_name or self._sender_name()]
        self._tool_input = self._payload.get(self._keys["tool_input"])
        self._action = actions.get((self._field("event"), self._field("tool")))
        if self._action == "replace" and isinstance(self._tool_input, str):
            self._action = "patch"  # the input is the patch itself, not an object with old and new text
        # A subagent with a session id of its own still shares the state of the session that started it.
        self._session_id = self._field("parent_session_id") or self._field("session_id")
        self._cwd = self._working_directory()

    def _sender_name(self) -> str:
        """Return the name of the agent that sent the payload. Some agents are told by a key that only they send."""
        for key, name in self._manifest.agent_by_payload_key.items():
            if key in self._payload:
                return name
        return self._manifest.default_agent

    def _working_directory(self) -> str:
        """Return the folder against which the call's relative paths are resolved."""
        cwd = self._field("cwd")
        workspaces = self._payload.get(self._keys["workspaces"])
        if isinstance(workspaces, list):  # an agent that lists its workspaces may leave `cwd` empty
            cwd = roots.native_path(cwd or workspaces[0])
        if self._action in ("command", "after command") and isinstance(self._tool_input, dict):
            cwd = os.path.join(cwd, self._tool_input.get(self._keys["command_folder"]) or "")
        return cwd

    def is_repeat(self, options: Options) -> bool:
        """Claim this run's job for the event, and return True if another run of the hook has claimed it first.

        The job is to answer or to observe. A run that has both jobs claims nothing here, and is never a repeat.
        """
        has_one_job = options.should_answer != options.should_observe
        if not self._repeats_hooks or not has_one_job:
            return False
        from tacitlint.core import claims

        job = "answer" if options.should_answer else "observe"
        claimant = options.claimant(repeats_hooks=True)
        return not claims.claim(self._session_id, f"{job} {self._payload_text}", claimant)

    def is_silent(self, should_observe: bool) -> bool:
        """Return True if the call surely needs no reply.

        With `should_observe`, a command or a tool's end is never silent, since it has to go in the journal.
        """
        match self._action:
            case "ignore":
                return True
            case "read":
                return self._is_silent_read()
            case "write" | "replace" as action:
                return self._is_silent_edit(action)
            case "patch":
                return all(
                    self._is_silent_patch(file, lines) for file, lines in self._patched_files().items()
                )
            case "command" if not should_observe:
                return self._is_silent_command()
            case "after tool" if not should_observe:
                return not self._has_held_context()
            case "after command" if not should_observe:
                return self._is_silent_after_command()
            case _:
                return False

    def log(self) -> bool:
        """Add a silent call to the log that the Stop gate reads, as `log_calls` does on the full path.

        Return False, with nothing logged, if the call needs the full path after all. Otherwise return True, even
        if the call or the project needs no log.
        """
        root, session_id = self._manifest.root, self._session_id
        is_command = self._action in ("command", "after command")
        if is_command and call_log.worktrees_named(self._input("command"), self._absolute(".")) - {root}:
            return False  # only the full path knows whether the other worktree has opted in
        if not self._manifest.logs_calls or self._action == "ignore":
            return True
        if not os.path.isdir(home.session_folder(session_id)):
            # The hook was installed in mid-session. This first call passes with no baseline, even if it is an edit.
            os.makedirs(home.session_folder(session_id), mode=0o700)
        elif self._action != "read" and not os.path.exists(home.baseline_file(session_id, root)):
            return False  # the full path must first save a baseline: what is already wrong in this worktree
        self._append_to_log(session_id, root)
        return True

    def _append_to_log(self, session_id: str, root: str) -> None:
        call_id = call_log.call_id(self._field("call_id"), self._tool_input)
        if self._action == "read":
            call_log.append(session_id, call_log.READ)
        elif self._action == "command":
            call_log.append(session_id, call_log.SHELL, call_id, root)
        elif self._action == "after command":
            call_log.append(session_id, call_log.END, call_id, root)
        elif self._action == "after tool":
            call_log.append(session_id, call_log.END, call_id)
        else:
            for file in self._patched_files() if self._action == "patch" else [self._input("file")]:
                call_log.append(session_id, call_log.EDIT, call_id, os.path.realpath(self._absolute(file)))

    def _is_silent_after_command(self) -> bool:
        """Return True if a command has really ended, and no held context, waiver or advice needs the full path."""
        from tacitlint.gates import command_text

        if self._has_held_context():
            return False
        background_mark = self._keys["background_task"]  # in the payload if the command is still running
        if background_mark and background_mark in self._payload_text:
            return False
        line = self._input("command")
        if command_text.may_waive(line) or command_text.may_read_review(line):
            return False
        if command_text.may_commit(line):
            return not self._may_need_commit_checklist()
        return True

    def _may_need_commit_checklist(self) -> bool:
        """Return True if the checklist that follows a commit may exist, and the agent may not have been told it."""
        root = self._manifest.root
        if roots.find_root(self._absolute(".")) != root:  # another project's lessons apply there
            return True
        topic = self._manifest.commit_checklist
        return topic is not None and not os.path.exists(self._context_file(root, topic))

    def _has_held_context(self) -> bool:
        """Return True if text for the model was saved at an earlier event, at which the agent would have dropped it."""
        return os.path.exists(home.held_context_file(self._session_id, self._field("subagent_id")))

    def _is_silent_read(self) -> bool:
        path = self._path_from_root(self._input("file"))
        if path is None or self._may_need_advice(path, "read"):
            return False
        return self._were_all_told(self._reminders_for(path, "read"))

    def _is_silent_edit(self, action: str) -> bool:
        """Return True if no advice or reminder is due, and no check may match the file before or after the edit."""
        path = self._path_from_root(self._input("file"))
        if path is None or self._may_need_advice(path, "edit"):
            return False
        if action == "replace" and not os.path.exists(os.path.join(self._manifest.root, path)):
            return False  # the agent may look for the file elsewhere
        text_filters, reminders = self._text_filters_for(path), self._reminders_for(path, "edit")
        if not text_filters and self._were_all_told(reminders):
            return True
        before = _read_plain_text(os.path.join(self._manifest.root, path))
        after = self._text_after(action, before)
        if after is None or _is_binary_or_large(before) or _is_binary_or_large(after):
            return False
        # The old text counts too: if a check may match it, the write gate saves it to recognise moved code.
        if _may_match(text_filters, before) or _may_match(text_filters, after):
            return False
        added = prefilter.added_lines(before, after) if reminders else ""
        return not _may_match(self._mentioned_in(added, reminders), after)

    def _is_silent_patch(self, file: str, lines: list[str]) -> bool:
        """Return True if a patch of one file needs no advice or reminder, and no check may match the file.

        `lines` are the patch's added lines and context lines for the file, each with its leading "+" or space.

        The patch is not applied, since agents differ in how they apply one. Any result holds only lines of the old
        file and of the patch, so it is enough that no check can match those lines in any order.
        """
        path = self._path_from_root(file)
        if path is None or self._may_need_advice(path, "edit"):
            return False
        text_filters, reminders = self._text_filters_for(path), self._reminders_for(path, "edit")
        if not text_filters and self._were_all_told(reminders):
            return True
        before = _read_plain_text(os.path.join(self._manifest.root, path))
        all_lines = "\n".join([before, *(line[1:] for line in lines)])
        if _is_binary_or_large(all_lines):
            return False
        added = "\n".join(line for line in lines if line.startswith("+"))
        text_filters += self._mentioned_in(added, reminders)
        return not any(
            prefilter.may_match_in_any_order(*text_filter, all_lines) for text_filter in text_filters
        )

    def _patched_files(self) -> dict[str, list[str]]:
        """Return the added lines and context lines of the call's patch, by file. Each starts with "+" or a space.

        Raise ValueError if the patch names no file, or does anything but add and update files.
        """
        patch = _require_text(self._tool_input) if isinstance(self._tool_input, str) else self._input("patch")
        lines_by_file: dict[str, list[str]] = {}
        lines: list[str] = []  # of the file that the latest header named
        for line in patch.split("\n"):
            if line.startswith(_PATCH_HEADERS):
                lines = lines_by_file.setdefault(line.partition(": ")[2].strip(), [])
            elif line.lstrip().startswith("***") and line.strip() not in _PATCH_MARKS:
                raise ValueError(line)  # such as `*** Delete File: a.py`
            elif line.startswith(("+", " ")):
                lines.append(line)
            elif not line.startswith(("-", "@@", "***")):
                # The line has no prefix. Some agents accept that as a context line.
                lines.append(f" {line}")
        if not lines_by_file:
            raise ValueError("no file")
        return lines_by_file

    def _is_silent_command(self) -> bool:
        """Return True if the line surely stays in this project, and concerns no gate, check or untold reminder."""
        from tacitlint.gates import command_text

        line = self._input("command")
        directories = command_text.directories_entered(line)  # None if only parsing could tell
        if directories is None or command_text.may_commit_or_push(line):
            return False
        if command_text.may_tamper(line, self._absolute("."), self._manifest.checks_folder):
            return False
        for directory in [".", *directories]:
            path = self._absolute(roots.native_path(directory))
            if roots.find_root(path) != self._manifest.root:  # another project's checks apply there
                return False
        text = command_text.unquoted(line)
        for topic, text_filter in self._manifest.command_reminders:
            if _may_match([text_filter], text) and not self._was_told(topic):
                return False
        return not _may_match(self._manifest.command_triggers, text)

    def _absolute(self, path: str) -> str:
        """Return a path of the call as an absolute one.

        Raise ValueError for a path that an agent may read in its own way, such as `~/a`, `@a`, `a%20b` or a URL.
        """
        absolute = os.path.join(self._cwd, path)
        if not os.path.isabs(absolute) or path.startswith(("@", "~")) or "%" in path or "://" in path:
            raise ValueError(path)
        return absolute

    def _path_from_root(self, file: str) -> str | None:
        """Return a file's path relative to the project's root, or None if the file belongs to another project."""
        real_path = os.path.realpath(self._absolute(file))
        if roots.find_root(real_path) != self._manifest.root:
            return None
        return roots.relative_to(self._manifest.root, real_path)

    def _may_need_advice(self, path: str, action: str) -> bool:
        """Return True if a "read" or an "edit" of `path` may bring the checklist, or lessons about that path."""
        if self._may_need_checklist(path, action):
            return True
        scopes: dict[str, list[Glob]] = marshal.loads(self._manifest.lesson_scopes)
        if not scopes:
            return False
        # A scope is settled once its lessons have had their one chance to be shown at this kind of action.
        settled_file = self._context_file(self._manifest.root, "settled scopes", action)
        settled = set(_read_plain_text(settled_file).split())
        return any(key not in settled and _covers(globs, path) for key, globs in scopes.items())

    def _may_need_checklist(self, path: str, action: str) -> bool:
        """Return True if the agent has not been told the checklist, and this "read" or "edit" would bring it.

        Reading brings the checklist only for a file of code. Editing brings it for any file but a document.
        """
        if self._manifest.checklist is None:
            return False
        topic, code_suffixes, document_suffixes = self._manifest.checklist
        if os.path.exists(self._context_file(self._manifest.root, topic)):
            return False
        from tacitlint.lint.syntax import languages

        suffix = languages.suffix(path)
        return suffix in code_suffixes if action == "read" else suffix not in document_suffixes

    def _were_all_told(self, reminders: list[Reminder]) -> bool:
        return all(self._was_told(topic) for topic, _ in reminders)

    def _was_told(self, topic: str) -> bool:
        """Return True if the agent has been told the reminder with this topic, in any worktree."""
        return os.path.exists(self._context_file("", topic))

    def _context_file(self, root: str, *topic: str) -> str:
        """Return the file that exists once the agent was told `topic`. `root` is "" if no one project is meant."""
        return home.context_file(self._session_id, self._field("subagent_id"), root, *topic)

    def _text_filters_for(self, path: str) -> list[TextFilter]:
        """Return the text filters of every edit trigger that may apply to `path`."""
        return [
            text_filter
            for file_filter, text_filters in self._manifest.edit_triggers
            if _may_apply(file_filter, path)
            for text_filter in text_filters
        ]

    def _reminders_for(self, path: str, action: str) -> list[Reminder]:
        """Return the reminders that a "read" or an "edit" of `path` may trigger."""
        is_new_file = not os.path.exists(os.path.join(self._manifest.root, path))
        reminders = []
        for file_filter, triggers in self._manifest.file_reminders:
            if not _may_apply(file_filter, path):
                continue
            for topic, ignores_modifications, is_due_at_read, text_filter in triggers:
                is_due_at_edit = is_new_file or not ignores_modifications
                is_due = is_due_at_read if action == "read" else is_due_at_edit
                if is_due:
                    reminders.append((topic, text_filter))
        return reminders

    def _mentioned_in(self, added_lines: str, reminders: list[Reminder]) -> list[TextFilter]:
        """Return the text filters of the reminders that were not told yet, and whose literals are in `added_lines`.

        The full path, in `triggers.in_edit`, runs no other reminder.
        """
        return [
            (needs, tokens, folds_case)
            for topic, (needs, tokens, folds_case) in reminders
            if prefilter.mentions(needs, folds_case, added_lines) and not self._was_told(topic)
        ]

    def _text_after(self, action: str, before: str) -> str | None:
        """Return the text that an edit leaves, or None if agents differ in how they apply such an edit."""
        if action == "write":
            return self._input("content").replace("\r\n", "\n")
        old, new = self._input("old_text"), self._input("new_text")
        if not old or not new or "\r" in old or any(pattern in new for pattern in _REPLACEMENT_PATTERNS):
            return None
        # If a file with CRLF does not hold the old text with CRLF, the file's line ends may be mixed.
        if "\r" in before and old.replace("\n", "\r\n") not in before:
            return None
        text = before.replace("\r\n", "\n")
        return text.replace(old, new).replace("\r\n", "\n") if text.count(old) == 1 else None

    def _field(self, name: str) -> str:
        """Return a field of the payload, or "" if it is missing."""
        return _require_text(self._payload.get(self._keys[name]) or "")

    def _input(self, name: str) -> str:
        """Return a field of the tool's input. Raise if it is missing or is not text."""
        if isinstance(self._tool_input, dict):
            for key in self._keys[name].split("|"):  # an agent may have several keys for one field
                if key in self._tool_input:
                    return _require_text(self._tool_input[key])
        raise KeyError(name)


def _may_match(text_filters: list[TextFilter], text: str) -> bool:
    return any(
        prefilter.may_match(needs, tokens, folds_case, text) for needs, tokens, folds_case in text_filters
    )


def _may_apply(file_filter: FileFilter, path: str) -> bool:
    suffixes, path_filter = file_filter
    suffix = os.path.splitext(path)[1].lower()
    # A file with no suffix may be a script in any language.
    return (not suffixes or not suffix or suffix in suffixes) and _may_cover(path_filter, path)


def _may_cover(path_filter: PathFilter, path: str) -> bool:
    """Return True if `path` holds the literals that one of the filter's globs needs."""
    return any(prefilter.may_match(needs, tokens=[], folds_case=False, text=path) for needs in path_filter)


def _covers(globs: list[Glob], path: str) -> bool:
    """Return True if a lesson's scope covers `path`, as `core.globs.covers` does. The last glob that matches decides.

    The regexes come compiled, since importing `re` is slow.
    """
    for includes, literal, compiled in reversed(globs):
        if literal in path and _sre.compile(*marshal.loads(compiled)).search(path):
            return includes
    return False


def _require_text(value: object) -> str:
    """Return `value` if it is a string that can be encoded as UTF-8, and raise otherwise."""
    if not isinstance(value, str):
        raise TypeError(value)
    value.encode()  # raises for a lone surrogate
    return value


def _is_binary_or_large(text: str) -> bool:
    return "\0" in text or len(text) > _MAX_FILE_BYTES


def _read_plain_text(path: str) -> str:
    """Return a file's text, or "" if there is none. Raise unless it is a small regular file in UTF-8."""
    if not os.path.exists(path):
        return ""
    if not os.path.isfile(path) or os.path.getsize(path) > _MAX_FILE_BYTES:
        raise ValueError(path)
    with open(path, "rb", buffering=0) as file:
        return file.readall().decode()


class _JsonOptions:
    """The attributes of a `json.JSONDecoder` that its scanner reads."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def _parse_json_object(text: str) -> dict[str, object]:
    """Parse a JSON object with the C scanner that `json` uses.

    Importing `json` itself would take half as long as starting the interpreter.
    """
    scan_from = _json.make_scanner(_JsonOptions)  # type: ignore[arg-type]
    value, end = scan_from(text, 0)  # the value that starts at index 0, and the index after it
    if not isinstance(value, dict) or text[end:].strip(" \t\r\n"):
        raise ValueError("not one JSON object")
    return value


def manifest_path() -> str:
    """Return the path of the manifest for the process's working directory.

    The `cwd` in the payload cannot be used instead, because reading the payload needs the manifest's keys.
    """
    installation = f"{__file__} {sys.hexversion}"  # each copy of tacitlint and version of Python has its own
    file_name = home.checksum(f"manifest {installation} {os.getcwd()}")
    return home.path("cache", file_name)


def encode_manifest(manifest: Manifest) -> bytes:
    body = marshal.dumps(vars(manifest))
    return _checksum(body) + body


def load_manifest() -> Manifest | None:
    """Return the manifest, or None if it is missing or damaged, or if any of its sources has changed."""
    try:
        with open(manifest_path(), "rb", buffering=0) as file:
            data = file.readall()
    except OSError:
        return None
    checksum, body = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if not body or checksum != _checksum(body):
        return None
    manifest = Manifest()
    vars(manifest).update(marshal.loads(body))
    if any(stamp_of(path) != stamp for path, stamp in manifest.stamps.items()):
        return None
    return manifest


def has_changed_lessons(manifest: Manifest) -> bool:
    """Return True if a file in one of the `large_folders` has changed. This is too slow for the fast path."""
    return any(folder_checksum(folder) != checksum for folder, checksum in manifest.large_folders.items())


def folder_checksum(folder: str) -> str:
    """Return a checksum of the stamps of all that a folder holds."""
    return home.checksum(ascii([stamp_of(os.path.join(folder, name)) for name in sorted(os.listdir(folder))]))


def stamp_of(path: str) -> Stamp:
    """Return the `files.stamp` of a path, or None if it is missing. `core.files` is too slow to import here."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
