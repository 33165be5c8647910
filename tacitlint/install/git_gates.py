"""Install and uninstall the commit gate, the message gate and the push gate.

A gate runs through lefthook at the hooks that lefthook manages. Failing that, the commit gate runs through the
pre-commit framework where the project uses it. Otherwise a gate is a block of lines in a git hook.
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
    with_lefthook_job = lefthook.install(project, managed_by_lefthook, plan)

    for hook in hooks:
        may_use_framework = hook.name == COMMIT and COMMIT not in managed_by_lefthook
        # Until `lefthook install` has written the hook, the job does not run, so a block is still needed.
        has_lefthook_job = hook.name in with_lefthook_job and lefthook.is_run_by(hook)
        if has_lefthook_job or _has_message_entry(project, hook):
            _plan_block_removal(project, _with_renamed_files(hook), plan)
        elif may_use_framework and pre_commit_config.exists(project):
            _plan_framework_entry(project, hook, plan)
        else:
            _plan_block(project, hook, plan)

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
        places = [
            *_with_renamed_files(hook),
            *_with_renamed_files(usual_hook),
            *_future_husky_scripts(project, hook),
        ]
        _plan_block_removal(project, list(dict.fromkeys(places)), plan)
        # Our block may have stood in for the push hook of Git LFS, which LFS must then install again.
        if hook_name == PUSH and _has_removable_block(project, hook):
            plan.actions.append(partial(lfs.restore_hook, project))


def _has_message_entry(project: Project, hook: Hook) -> bool:
    """Return whether a hook already runs the message gate, through an entry that the team gave the framework."""
    if hook.name != MESSAGE:
        return False
    return pre_commit_framework.is_run_by(hook) and pre_commit_config.runs_gate(project, MESSAGE)


def _plan_framework_entry(project: Project, hook: Hook, plan: Plan) -> None:
    """Plan our entry in the framework's configuration. If the framework will not run it, plan a block too."""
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
    """Return whether `pre-commit install` would work and stay, at a hook that does not yet run our entry."""
    if pre_commit_framework.is_generated(hook):  # it was installed for another configuration file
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
    # The framework rewrites a hook that it generated, so there our block goes in the `.legacy` file that it runs.
    script = pre_commit_framework.lasting_script(hook)
    _plan_block_removal(project, [place for place in _with_renamed_files(hook) if place != script], plan)
    for place in [script, *_future_husky_scripts(project, hook)]:
        if edit := git_hooks.plan_edit(place):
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


def _plan_block_removal(project: Project, places: list[Hook], plan: Plan) -> None:
    for hook in places:
        if _has_removable_block(project, hook):
            target = f"our part of the {os.path.basename(hook.path)} hook"
            plan.add(Verb.REMOVE, target, partial(git_hooks.uninstall, hook))


def _has_removable_block(project: Project, hook: Hook) -> bool:
    """Return whether a hook has our block, and no other repository may depend on it."""
    return hook.has_our_block and not git_hooks.is_shared(project, hook)


def _with_renamed_files(hook: Hook) -> list[Hook]:
    """Return a hook, and the files to which a hook manager may have moved it."""
    return [hook, hook.renamed(pre_commit_framework.LEGACY_SUFFIX), hook.renamed(lefthook.OLD_SUFFIX)]


def _future_husky_scripts(project: Project, hook: Hook) -> list[Hook]:
    """Return the script that will replace a hook once husky is activated, or [] if no activation is pending."""
    folder = husky.inactive_folder(project)
    if folder is None:
        return []
    return [Hook(hook.name, os.path.join(folder, hook.name), must_be_executable=False)]


def _display_name(project: Project, path: str) -> str:
    """Return a path from the project's root, or the full path if it is outside, as in a linked worktree."""
    return relative_to(project.root, path) or path


def _declined_marker(project: Project) -> str:
    """Return the path of the empty file, in the git folder, that `decline` writes."""
    # Every caller has a git folder, so `or` only satisfies the type checker.
    our_folder = locate.links_folder(project.git_dir or project.root)  # usually `.git/tacitlint`
    return os.path.join(our_folder, "no-git-hooks")
