"""What `doctor` verifies for Codex: that our hooks refuse a bad patch, and that Codex will not skip them."""

import codecs
import os
from collections.abc import Iterator

from tacitlint.agents.codex import config_file, folders, trust
from tacitlint.agents.codex.payloads import PATCH_TOOL
from tacitlint.agents.codex.settings import COMMAND, HOOKS
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import Diagnosis, Status
from tacitlint.install.probe import BAD_TEXT, Probe

# The key in `[features]` that switches hooks on or off, then its former name, which Codex reads as a fallback.
_FEATURE_KEYS = ("hooks", "codex_hooks")
_KEYS_OF_HOOKS_FILE = {"hooks", "description"}


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report whether our hooks are installed and work, and each thing that makes Codex skip them."""
    checkout = trust.main_checkout(project)  # in a linked worktree, Codex runs the main checkout's hooks
    if not HOOKS.is_current(checkout):
        is_linked_worktree = checkout.root != project.root
        yield _missing_in_main_checkout(checkout) if is_linked_worktree else HOOKS.out_of_date()
        return
    yield _send_bad_patch(probe)
    if reasons := reasons_to_skip(project):
        yield from reasons
    else:
        yield Diagnosis(Status.OK, "Codex trusts this project and our hooks.")


def reasons_to_skip(project: Project) -> list[Diagnosis]:
    """Return what makes Codex skip our hooks, although they are installed."""
    return [*_reasons_to_ignore_hooks_file(project), *_feature_off(project), *_missing_trust(project)]


def _missing_in_main_checkout(checkout: Project) -> Diagnosis:
    text = (
        f"In a linked worktree Codex runs the main checkout's {HOOKS.file}, "
        "where our hooks are missing or out of date."
    )
    return Diagnosis(Status.FAILED, text, f"run `tacitlint init --agent codex` in {checkout.root}")


def _send_bad_patch(probe: Probe) -> Diagnosis:
    """Send our hook's command a patch that it must refuse."""
    hook_name = "Codex's hook"
    patch = f"*** Begin Patch\n*** Add File: {probe.new_file}\n+{BAD_TEXT}\n*** End Patch"
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": hook_name,
        "tool_name": PATCH_TOOL,
        "tool_input": {"command": patch},
    }
    return probe.send_payload(hook_name, COMMAND.for_sh(), payload)


def _reasons_to_ignore_hooks_file(project: Project) -> Iterator[Diagnosis]:
    """Report what keeps Codex from loading the main checkout's `hooks.json`, which is assumed to exist."""
    if not os.path.isdir(os.path.join(project.root, folders.FOLDER)):
        text = f"Codex runs no hooks in a linked worktree that has no folder {folders.FOLDER}."
        yield Diagnosis(Status.FAILED, text, "tacitlint init --agent codex")
    checkout = trust.main_checkout(project)
    path = checkout.path(HOOKS.file)
    if (files.read_bytes(path) or b"").startswith(codecs.BOM_UTF8):
        text = f"Codex ignores {HOOKS.file}, since it starts with a byte order mark."
        yield Diagnosis(Status.FAILED, text, f"save {path} as UTF-8 without one")
    for key in sorted(HOOKS.read(checkout).value.keys() - _KEYS_OF_HOOKS_FILE):
        text = f"Codex ignores {HOOKS.file}, since it has the unknown key {key!r}."
        yield Diagnosis(Status.FAILED, text, f"remove that key from {path}")


def _feature_off(project: Project) -> Iterator[Diagnosis]:
    """Report the setting that switches all hooks off, if any. The project's config overrides the user's config."""
    for path in (project.path(folders.CONFIG_FILE), trust.user_config_path()):
        config = config_file.read(path)
        for key in _FEATURE_KEYS:
            is_on = config_file.lookup(config, "features", key)
            if is_on is False:
                remedy = f"remove `{key} = false` from `[features]` in {path}"
                yield Diagnosis(Status.FAILED, f"{path} switches every hook of Codex off.", remedy)
            if is_on is not None:  # the first value that is set decides, whether true or false
                return


def _missing_trust(project: Project) -> Iterator[Diagnosis]:
    """Report an untrusted project, or else those of our hooks that the user has not trusted or has disabled."""
    if not trust.is_project_trusted(project):
        text = "Codex does not trust this project, so it skips our hooks in silence."
        # This is just a warning if Codex has never run on this machine: a teammate, or CI, may not use it.
        has_codex_run = os.path.exists(trust.user_config_path())
        yield Diagnosis(Status.FAILED if has_codex_run else Status.WARNING, text, trust.HOW_TO_TRUST)
        return
    for reason, events in trust.skipped_hooks(project).items():
        text = f"Codex skips our hooks for {', '.join(events)} in silence, since they are {reason}."
        yield Diagnosis(Status.FAILED, text, "start `codex` here, and trust and enable them in `/hooks`")
