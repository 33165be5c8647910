"""Our hooks in an agent's JSON settings, where they stand beside other people's.

The key `hooks` maps the name of each event to a list. For some agents its items are the hooks themselves. For
others they are groups, each with a list of `hooks` and perhaps a `matcher` that limits them to some tools.
An "item" is an element of an event's list, of either sort. An "entry" is the JSON object of one hook.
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

    @property
    def item_path(self) -> Path:
        """The path of the hook's group, or of its entry if there are no groups: `("hooks", event, index)`."""
        return self.path[:3]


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
        """Plan to add our hooks to the file, or to bring them up to date."""
        self.read(project)  # raises if the agent could not read the file
        step = Step(Verb.INSTALL, f"{self.title} in {self.file}")
        json_file.plan_edit(project, plan, self.file, self._update, step, share=self.is_shared)

    def uninstall(self, project: Project, plan: Plan) -> None:
        """Plan to remove our hooks, and the file if it holds nothing else."""
        if self.is_installed(project):
            step = Step(Verb.REMOVE, f"our hooks from {self.file}")
            json_file.plan_edit(project, plan, self.file, self._remove_all, step)

    def is_installed(self, project: Project) -> bool:
        """Return whether the file has hooks of ours, of any version. The file need not be valid JSON."""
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
            _items_by_event(settings.value)  # called only to validate `hooks`
        except ValueError as error:
            raise UserError(f"{path}: {error}. Correct it and run this again.") from error
        return settings

    def _find_ours(self, settings: JsonText) -> list[_Installed]:
        """Return our hooks in the settings, in the order of the file."""
        all_hooks = []
        for event, items in _items_by_event(settings.value).items():
            for index, item in enumerate(items):
                item_path = ("hooks", event, index)
                if self.has_groups:
                    all_hooks += _hooks_in_group(event, item, item_path)
                else:
                    all_hooks.append(_Installed(Hook(event, item), item_path, is_alone=True))
        return [installed for installed in all_hooks if _is_ours(installed.hook.entry)]

    def _update(self, settings: JsonText) -> None:
        """Add any missing `required_keys` to the settings, and make our hooks there exactly `self.hooks`.

        Where possible, a new hook overwrites an old one in place, since an agent may remember by position which
        hooks the user trusts.
        """
        for key, value in self.required_keys.items():
            if key not in settings.value:
                settings.set((key,), value)

        old_hooks = self._find_ours(settings)
        new_hooks = list(self.hooks)
        for can_replace in _MATCHES_BEST_FIRST:
            for new in list(new_hooks):
                replaceable = [old for old in old_hooks if can_replace(old, new)]
                if replaceable:
                    self._replace(settings, replaceable[0], new)
                    old_hooks.remove(replaceable[0])
                    new_hooks.remove(new)

        # The hooks that remain in the two lists have no counterpart.
        for new in new_hooks:
            settings.append(("hooks", new.event), self._item(new))
        _remove(settings, old_hooks)

    def _replace(self, settings: JsonText, old: _Installed, new: Hook) -> None:
        if old.hook.matcher == new.matcher:
            settings.set(old.path, new.entry)
        else:  # the matcher belongs to the group, so replace the whole group; `old` is alone in it
            settings.set(old.item_path, self._item(new))

    def _item(self, hook: Hook) -> JsonObject:
        """Return the item to put in the event's list: the hook's entry, or a group that holds only that entry."""
        if not self.has_groups:
            return hook.entry
        if hook.matcher:
            return {"matcher": hook.matcher, "hooks": [hook.entry]}
        return {"hooks": [hook.entry]}

    def _remove_all(self, settings: JsonText) -> None:
        """Remove our hooks, and the `required_keys` too if nothing else is left."""
        _remove(settings, self._find_ours(settings))
        if settings.value == self.required_keys:
            for key in self.required_keys:
                settings.remove((key,))


# When a new hook may overwrite an installed one. The closest match comes first.
_MATCHES_BEST_FIRST: list[Callable[[_Installed, Hook], bool]] = [
    lambda old, new: old.hook == new,
    lambda old, new: old.hook.event == new.event and old.hook.matcher == new.matcher,
    lambda old, new: old.hook.event == new.event and old.is_alone,
]


def _hooks_in_group(event: str, group: JsonObject, group_path: Path) -> list[_Installed]:
    entries = group.get("hooks", [])
    matcher = group.get("matcher", "")
    return [
        _Installed(Hook(event, entry, matcher), (*group_path, "hooks", index), is_alone=len(entries) == 1)
        for index, entry in enumerate(entries)
    ]


def _remove(settings: JsonText, hooks: list[_Installed]) -> None:
    """Remove the hooks, which must be in the order of the file, and any group that this leaves empty."""
    for installed in reversed(hooks):  # from the end, so that the indexes in the remaining paths stay right
        is_only_hook_left = settings.get((*installed.item_path, "hooks")) == [installed.hook.entry]
        settings.remove(installed.item_path if is_only_hook_left else installed.path)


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
