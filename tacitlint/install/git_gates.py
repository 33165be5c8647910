"""Install and uninstall the commit gate and the push gate.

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
from tacitlint.install.git_hooks import COMMIT, PUSH, Hook
from tacitlint.install.plan import Plan, Verb

USE_LOCAL_HOOKS = "git config core.hooksPath .git/hooks"


def install(project: Project, plan: Plan) -> None:
    """Plan to install both gates, so that each runs once."""
    plan.actions.append(partial(files.remove, _declined_marker(project)))
    hooks = [git_hooks.find(project, name) for name in (COMMIT, PUSH)]
    managed_by_lefthook = [hook.name for hook in hooks if lefthook.manages(project, hook)]
    run_by_lefthook = lefthook.install(project, managed_by_lefthook, plan)

    for hook in hooks:
        may_use_framework = hook.name == COMMIT and COMMIT not in managed_by_lefthook
        if hook.name in run_by_lefthook and lefthook.is_run_by(hook):
            _remove_blocks(project, _possible_places(hook), plan)
        elif may_use_framework and pre_commit_config.exists(project):
            _install_with_framework(project, hook, plan)
        else:
            _install_block(project, hook, plan)

    if plan.steps and lefthook_config.main_file(project) and not managed_by_lefthook:
        plan.notes.append(
            "`lefthook install` would replace these git hooks once its configuration names them. "
            "When it does, run `tacitlint init` again."
        )


def decline(project: Project, plan: Plan) -> None:
    """Plan to record that the user wants no git hooks in this clone, so that `doctor` does not fail for them."""
    plan.actions.append(partial(files.write_text, _declined_marker(project), ""))


def are_declined(project: Project) -> bool:
    return os.path.exists(_declined_marker(project))


def uninstall(project: Project, plan: Plan) -> None:
    """Plan to remove both gates."""
    pre_commit_config.uninstall(project, plan)
    lefthook.uninstall(project, plan)
    if project.git_dir is None:
        return
    plan.actions.append(partial(files.remove, _declined_marker(project)))
    for hook_name in (COMMIT, PUSH):
        hook = git_hooks.find(project, hook_name)
        # Before husky or `core.hooksPath` took over, `init` may have written to git's usual folder.
        usual_hook = Hook(hook_name, os.path.join(os.path.realpath(project.git_dir), "hooks", hook_name))
        places = [*_possible_places(hook), *_possible_places(usual_hook), *_future_places(project, hook)]
        _remove_blocks(project, list(dict.fromkeys(places)), plan)
        if hook_name == PUSH and hook.has_our_block and not git_hooks.is_shared(project, hook):
            plan.actions.append(partial(lfs.restore_hook, project))


def _install_with_framework(project: Project, hook: Hook, plan: Plan) -> None:
    """Plan our entry in the framework's configuration. If the framework will not run it, plan a block too."""
    # An entry that the user wrote or edited may be meant for another stage.
    entry_runs_at_commit = not pre_commit_config.is_installed(project) or pre_commit_config.runs_gate(
        project, COMMIT
    )
    pre_commit_config.install(project, plan)
    for warning in all_files_jobs.diagnose(project):
        plan.manual_steps.append(f"{warning.text} To keep it passing, {warning.remedy}.")

    if entry_runs_at_commit and pre_commit_framework.is_run_by(hook):
        _remove_blocks(project, _possible_places(hook), plan)
    elif entry_runs_at_commit and _can_install_framework(project, hook):
        # Remove our block first, or the framework would keep it as `pre-commit.legacy` and run it too.
        _remove_blocks(project, _possible_places(hook), plan)
        plan.add(Verb.RUN, "`pre-commit install`", partial(pre_commit_framework.install_commit_hook, project))
    else:
        _install_block(project, hook, plan)


def _can_install_framework(project: Project, hook: Hook) -> bool:
    """Return whether `pre-commit install` would work, and its hook would stay."""
    if pre_commit_framework.is_generated(hook):  # it was installed for another configuration file
        return False
    if Git(project.root).config("core.hooksPath") or husky.inactive_folder(project):
        return False
    return not git_hooks.is_shared(project, hook) and pre_commit_framework.is_available()


def _install_block(project: Project, hook: Hook, plan: Plan) -> None:
    """Plan our block in a git hook. If other repositories share the hook, only say what to do."""
    if git_hooks.is_shared(project, hook):
        plan.manual_steps.append(
            f"The {hook.name} hook is NOT installed: git's hooks are in {os.path.dirname(hook.path)}, "
            f"which other repositories may share. Run `{USE_LOCAL_HOOKS}` and `tacitlint init` again."
        )
        return
    script = pre_commit_framework.lasting_script(hook)
    _remove_blocks(project, [place for place in _possible_places(hook) if place != script], plan)
    for place in [script, *_future_places(project, hook)]:
        if edit := git_hooks.plan_edit(place):
            _add_edit(project, edit, plan)


def _add_edit(project: Project, edit: git_hooks.Edit, plan: Plan) -> None:
    """Add the edit of a hook to the plan, with the files to stage if the team keeps its hooks in git."""
    name = _display_name(project, edit.hook.path)
    verb = Verb.UPDATE if edit.hook.has_our_block else Verb.INSTALL
    plan.add(verb, f"the git hook {name}", edit.apply)
    if not os.path.isabs(name) and not name.startswith(".git/"):
        plan.files_to_stage.append(name)
        if edit.sets_aside:
            plan.files_to_stage.append(_display_name(project, edit.hook.set_aside_path))


def _remove_blocks(project: Project, places: list[Hook], plan: Plan) -> None:
    for hook in places:
        if hook.has_our_block and not git_hooks.is_shared(project, hook):
            target = f"our part of the {os.path.basename(hook.path)} hook"
            plan.add(Verb.REMOVE, target, partial(git_hooks.uninstall, hook))


def _possible_places(hook: Hook) -> list[Hook]:
    """Return a hook, and the files to which a hook manager may have moved it."""
    return [hook, hook.renamed(pre_commit_framework.LEGACY_SUFFIX), hook.renamed(lefthook.OLD_SUFFIX)]


def _future_places(project: Project, hook: Hook) -> list[Hook]:
    """Return the script that replaces a hook when husky is activated, in a list that is empty without husky."""
    folder = husky.inactive_folder(project)
    if folder is None:
        return []
    return [Hook(hook.name, os.path.join(folder, hook.name), must_be_executable=False)]


def _display_name(project: Project, path: str) -> str:
    """Return a path from the project's root, or the full path if it is outside, as in a linked worktree."""
    return relative_to(project.root, path) or path


def _declined_marker(project: Project) -> str:
    return os.path.join(locate.links_folder(project.git_dir or project.root), "no-git-hooks")
