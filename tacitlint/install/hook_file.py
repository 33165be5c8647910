"""Our hooks in an agent's JSON settings, where they stand beside other people's.

The key `hooks` maps the name of each event to a list. For some agents its items are the hooks themselves. For
others they are groups, each with a list of `hooks` and perhaps a `matcher` that limits them to some tools.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.install import json_file
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.json_text import JsonObject, JsonText, Path
from tacitlint.install.plan import Plan, Step, Verb

_OUR_MARK = "tacitlint-hook"  # every release's command has this
_OPTIONS_AMONG_EVENTS = ("enabled", "disabled", "notifications")  # older settings have these in `hooks`


class Hook(NamedTuple):
    event: str
    entry: JsonObject  # the command, its time limit and so on, under the agent's keys
    matcher: str = ""  # of its group. Where there are no groups, a matcher goes in `entry`


class _Installed(NamedTuple):
    hook: Hook
    path: Path  # of the entry
    is_alone: bool  # whether no other hook is in its group


@dataclass(frozen=True)
class HookFile:
    """A settings file of a project, and the hooks that we want in it."""

    file: str  # from the project's root
    title: str  # the hooks' name for the user, such as "Codex's hooks"
    hooks: Sequence[Hook]
    has_groups: bool = True
    required_keys: JsonObject = field(default_factory=dict)  # such as a version; added where they are missing
    allows_comments: bool = False  # whether the agent reads a file that has them
    is_shared: bool = True  # whether the team should commit it

    def install(self, project: Project, plan: Plan) -> None:
        """Plan to add our hooks. Those that are there are updated in place, since trust may go by position."""
        self.read(project)  # raises if the agent could not read the file
        step = Step(Verb.INSTALL, f"{self.title} in {self.file}")
        json_file.plan_edit(project, plan, self.file, self._update, step, share=self.is_shared)

    def uninstall(self, project: Project, plan: Plan) -> None:
        """Plan to remove our hooks, and the file if it holds nothing else."""
        if self.is_installed(project):
            step = Step(Verb.REMOVE, f"our hooks from {self.file}")
            json_file.plan_edit(project, plan, self.file, self._remove_all, step)

    def is_installed(self, project: Project) -> bool:
        """Return whether the file has hooks of ours, of any version. It need not be valid."""
        return _OUR_MARK in files.read_text(f"{project.root}/{self.file}")

    def is_current(self, project: Project) -> bool:
        """Return whether our hooks in the file are exactly `hooks`, in any order."""
        installed = [found.hook for found in self._find_ours(self.read(project))]
        return len(installed) == len(self.hooks) and all(hook in installed for hook in self.hooks)

    def out_of_date(self) -> Diagnosis:
        """Return what `doctor` says if the file is not current."""
        return Diagnosis(Status.FAILED, f"{self.title} in {self.file} are missing or out of date.", RUN_INIT)

    def positions(self, project: Project) -> list[tuple[Hook, Path]]:
        """Return each hook of ours in the file, with the keys and indexes that lead to its entry."""
        return [(found.hook, found.path) for found in self._find_ours(self.read(project))]

    def read(self, project: Project) -> JsonText:
        """Return the file's settings. Raise UserError if they are invalid."""
        path = project.path(self.file)
        settings = json_file.read(path, self.allows_comments)
        try:
            _items_by_event(settings.value)
        except ValueError as error:
            raise UserError(f"{path}: {error}. Correct it and run this again.") from error
        return settings

    def _find_ours(self, settings: JsonText) -> list[_Installed]:
        found = []
        for event, items in _items_by_event(settings.value).items():
            for index, item in enumerate(items):
                if not self.has_groups:
                    found.append(_Installed(Hook(event, item), ("hooks", event, index), is_alone=True))
                    continue
                for place, entry in enumerate(item.get("hooks", [])):
                    hook = Hook(event, entry, item.get("matcher", ""))
                    path = ("hooks", event, index, "hooks", place)
                    found.append(_Installed(hook, path, is_alone=len(item["hooks"]) == 1))
        return [installed for installed in found if _is_ours(installed.hook.entry)]

    def _update(self, settings: JsonText) -> None:
        for key, value in self.required_keys.items():
            if key not in settings.value:
                settings.set((key,), value)

        unclaimed = self._find_ours(settings)
        missing = list(self.hooks)
        for can_become in _MATCHES_BEST_FIRST:
            for hook in list(missing):
                if old := next((old for old in unclaimed if can_become(old, hook)), None):
                    self._replace(settings, old, hook)
                    unclaimed.remove(old)
                    missing.remove(hook)
        for hook in missing:
            settings.append(("hooks", hook.event), self._item(hook))
        _remove(settings, unclaimed)

    def _replace(self, settings: JsonText, old: _Installed, hook: Hook) -> None:
        if old.hook.matcher == hook.matcher:
            settings.set(old.path, hook.entry)
        else:
            settings.set(old.path[:3], self._item(hook))

    def _item(self, hook: Hook) -> JsonObject:
        """Return what stands for a hook in its event's list."""
        if not self.has_groups:
            return hook.entry
        if hook.matcher:
            return {"matcher": hook.matcher, "hooks": [hook.entry]}
        return {"hooks": [hook.entry]}

    def _remove_all(self, settings: JsonText) -> None:
        _remove(settings, self._find_ours(settings))
        if settings.value == self.required_keys:
            for key in self.required_keys:
                settings.remove((key,))


# The tests of whether an installed hook's place can be given to a hook that we want.
_MATCHES_BEST_FIRST: list[Callable[[_Installed, Hook], bool]] = [
    lambda old, new: old.hook == new,
    lambda old, new: old.hook.event == new.event and old.hook.matcher == new.matcher,
    lambda old, new: old.hook.event == new.event and old.is_alone,
]


def _remove(settings: JsonText, hooks: list[_Installed]) -> None:
    for installed in reversed(hooks):  # from the end, so that the paths of the others stay right
        item_path = installed.path[:3]
        is_last_of_group = settings.get((*item_path, "hooks")) == [installed.hook.entry]
        settings.remove(item_path if is_last_of_group else installed.path)


def _is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and _OUR_MARK in json.dumps(entry)


def _items_by_event(settings: JsonObject) -> dict[str, list[JsonObject]]:
    """Return the hooks or groups of each event. Raise ValueError if `hooks` has another shape."""
    bad_shape = ValueError("`hooks` must map each event to a list of tables")
    if not isinstance(settings.get("hooks", {}), dict):
        raise bad_shape
    items_by_event = {}
    for key, value in settings.get("hooks", {}).items():
        if key in _OPTIONS_AMONG_EVENTS:
            continue
        if not isinstance(value, list) or not all(map(_is_hook_or_group, value)):
            raise bad_shape
        items_by_event[key] = value
    return items_by_event


def _is_hook_or_group(item: object) -> bool:
    return isinstance(item, dict) and isinstance(item.get("hooks", []), list)
