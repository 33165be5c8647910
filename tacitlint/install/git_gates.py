"""Install and uninstall the commit gate, the message gate and the push gate.

A gate is the tacitlint command that a git hook runs. It is installed in the first of these ways that applies:

1. As a lefthook job, if lefthook manages the hook.
2. As an "entry" in `.pre-commit-config.yaml`, if the project uses pre-commit ("the framework"). `init` adds an
   entry only for the commit gate.
3. As "our block": a few lines in the hook's script.

The functions here add steps to a `Plan`, which the caller applies.
"""

import os
from functools import partial

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.install import (
    all_files_jobs,
    git_hooks,
    husky,
    lefthook,
    lefthook_config,
    lfs,
    locate,
    pre_commit_config,
    pre_commit_framework,
)
from tacitlint.install.git_hooks import COMMIT, MESSAGE, PUSH, Hook
from tacitlint.install.plan import Plan, Verb

USE_LOCAL_HOOKS = "git config core.hooksPath .git/hooks"


def install(project: Project, plan: Plan) -> None:
    """Plan to install the gates, so that each runs once."""
    plan.actions.append(partial(files.remove, _declined_marker(project)))  # undoes an earlier `decline`
    hooks = [git_hooks.find(project, name) for name in git_hooks.NAMES]
    managed_by_lefthook = [hook.name for hook in hooks if lefthook.manages(project, hook)]
    names_with_lefthook_job = lefthook.install(project, managed_by_lefthook, plan)

    for hook in hooks:
        may_use_framework = hook.name == COMMIT and COMMIT not in managed_by_lefthook
        # Until `lefthook install` has written the hook, the job does not run, so a block is still needed.
        has_lefthook_job = hook.name in names_with_lefthook_job and lefthook.is_run_by(hook)
        if has_lefthook_job or _has_message_entry(project, hook):
            # A hook manager runs the gate, so a block from an earlier `init` would run it a second time.
            _plan_block_removal(project, _with_renamed_files(hook), plan)
        elif may_use_framework and pre_commit_config.exists(project):
            _plan_framework_entry(project, hook, plan)
        else:
            _plan_block(project, hook, plan)

    # The project has a lefthook configuration, but lefthook manages none of our three hooks yet.
    has_idle_lefthook = lefthook_config.main_file(project) is not None and not managed_by_lefthook
    if has_idle_lefthook and plan.steps:  # an `init` that changes nothing does not repeat the note
        plan.notes.append(
            "`lefthook install` would replace these git hooks once its configuration names them. "
            "When it does, run `tacitlint init` again."
        )


def decline(project: Project, plan: Plan) -> None:
    """Plan to record that the user wants no git hooks in this clone, so that `doctor` does not fail for them."""
    plan.actions.append(partial(files.write_text, _declined_marker(project), ""))


def are_declined(project: Project) -> bool:
    """Return whether the last `init` in this clone had `--no-git-hooks`."""
    return os.path.exists(_declined_marker(project))


def uninstall(project: Project, plan: Plan) -> None:
    """Plan to remove the gates."""
    pre_commit_config.uninstall(project, plan)
    lefthook.uninstall(project, plan)
    if project.git_dir is None:
        return
    plan.actions.append(partial(files.remove, _declined_marker(project)))
    for hook_name in git_hooks.NAMES:
        hook = git_hooks.find(project, hook_name)
        # Before husky or `core.hooksPath` took over, `init` may have written to git's usual folder.
        usual_hook = Hook(hook_name, os.path.join(os.path.realpath(project.git_dir), "hooks", hook_name))
        scripts = [
            *_with_renamed_files(hook),
            *_with_renamed_files(usual_hook),
            *_future_husky_scripts(project, hook),
        ]
        _plan_block_removal(project, list(dict.fromkeys(scripts)), plan)
        # Our block may have been doing the uploads for Git LFS. Without the block, LFS needs its own hook again.
        if hook_name == PUSH and _has_removable_block(project, hook):
            plan.actions.append(partial(lfs.restore_hook, project))


def _has_message_entry(project: Project, hook: Hook) -> bool:
    """Return whether this is the commit-msg hook, and the framework already runs the message gate from it."""
    if hook.name != MESSAGE:
        return False
    return pre_commit_framework.is_run_by(hook) and pre_commit_config.runs_gate(project, MESSAGE)


def _plan_framework_entry(project: Project, hook: Hook, plan: Plan) -> None:
    """Plan to add our entry to the framework's configuration, and to have the commit gate run exactly once.

    If the framework will run the entry at each commit, our block is removed from `hook`. If not, the block is added.
    Where it can, the plan runs `pre-commit install` so that the framework will.
    """
    # A new entry runs at commit. One that the user wrote or edited may be meant for another stage.
    is_new_entry = not pre_commit_config.is_installed(project)
    entry_runs_at_commit = is_new_entry or pre_commit_config.runs_gate(project, COMMIT)
    pre_commit_config.install(project, plan)
    # The entry may break a CI job that runs the framework on all files.
    for warning in all_files_jobs.diagnose(project):
        plan.manual_steps.append(f"{warning.text} To keep it passing, {warning.remedy}.")

    if entry_runs_at_commit and pre_commit_framework.is_run_by(hook):
        _plan_block_removal(project, _with_renamed_files(hook), plan)
    elif entry_runs_at_commit and _can_install_framework(project, hook):
        # Remove our block first, or the framework would keep it as `pre-commit.legacy` and run it too.
        _plan_block_removal(project, _with_renamed_files(hook), plan)
        plan.add(Verb.RUN, "`pre-commit install`", partial(pre_commit_framework.install_commit_hook, project))
    else:
        _plan_block(project, hook, plan)


def _can_install_framework(project: Project, hook: Hook) -> bool:
    """Return whether we can run `pre-commit install`, and git would go on using the hook that it writes.

    Call this only if `hook` does not yet run the framework on `.pre-commit-config.yaml`.
    """
    if pre_commit_framework.is_generated(hook):  # so the hook uses another configuration file
        return False
    if Git(project.root).config("core.hooksPath"):  # the framework then refuses to install
        return False
    if husky.inactive_folder(project):  # husky will set `core.hooksPath`, and git will then skip the hook
        return False
    return not git_hooks.is_shared(project, hook) and pre_commit_framework.is_available()


def _plan_block(project: Project, hook: Hook, plan: Plan) -> None:
    """Plan our block in a git hook. If other repositories share the hook, only say what to do."""
    if git_hooks.is_shared(project, hook):
        plan.manual_steps.append(
            f"The {hook.name} hook is NOT installed: git's hooks are in {os.path.dirname(hook.path)}, "
            f"which other repositories may share. Run `{USE_LOCAL_HOOKS}` and `tacitlint init` again."
        )
        return
    # The framework overwrites a hook that it generated. It also runs `<hook>.legacy`, so our block then goes there.
    script = pre_commit_framework.lasting_script(hook)
    other_scripts = [other for other in _with_renamed_files(hook) if other != script]
    _plan_block_removal(project, other_scripts, plan)
    for target in [script, *_future_husky_scripts(project, hook)]:
        if edit := git_hooks.plan_edit(target):
            _add_edit_to_plan(project, edit, plan)


def _add_edit_to_plan(project: Project, edit: git_hooks.Edit, plan: Plan) -> None:
    """Add the edit of a hook to the plan, with the files to stage if the team keeps its hooks in git."""
    name = _display_name(project, edit.hook.path)
    verb = Verb.UPDATE if edit.hook.has_our_block else Verb.INSTALL
    plan.add(verb, f"the git hook {name}", edit.apply)
    is_in_working_tree = not os.path.isabs(name) and not name.startswith(".git/")
    if is_in_working_tree:
        plan.files_to_stage.append(name)
        if edit.sets_aside:  # the team's own hook is renamed to make room for ours
            plan.files_to_stage.append(_display_name(project, edit.hook.set_aside_path))


def _plan_block_removal(project: Project, hooks: list[Hook], plan: Plan) -> None:
    """Plan to remove our block from each hook that has it, unless other repositories share the hook."""
    for hook in hooks:
        if _has_removable_block(project, hook):
            target = f"our part of the {os.path.basename(hook.path)} hook"
            plan.add(Verb.REMOVE, target, partial(git_hooks.uninstall, hook))


def _has_removable_block(project: Project, hook: Hook) -> bool:
    """Return whether a hook has our block, and the hook is not shared with other repositories."""
    return hook.has_our_block and not git_hooks.is_shared(project, hook)


def _with_renamed_files(hook: Hook) -> list[Hook]:
    """Return a hook, and the files to which a hook manager may have moved it."""
    return [hook, hook.renamed(pre_commit_framework.LEGACY_SUFFIX), hook.renamed(lefthook.OLD_SUFFIX)]


def _future_husky_scripts(project: Project, hook: Hook) -> list[Hook]:
    """Return a list of the one script that will run in place of `hook` once husky is set up in this clone.

    Return [] if the project does not use husky, or husky is already set up.
    """
    folder = husky.inactive_folder(project)
    if folder is None:
        return []
    return [Hook(hook.name, os.path.join(folder, hook.name), must_be_executable=False)]


def _display_name(project: Project, path: str) -> str:
    """Return `path` relative to the project's root, or unchanged if it is outside, like a linked worktree's hooks."""
    return relative_to(project.root, path) or path


def _declined_marker(project: Project) -> str:
    """Return the path of the empty file, in the git folder, that `decline` writes."""
    # Every caller has a git folder, so `or` only satisfies the type checker.
    our_folder = locate.links_folder(project.git_dir or project.root)  # usually `.git/tacitlint`
    return os.path.join(our_folder, "no-git-hooks")
