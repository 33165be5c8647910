"""`tacitlint merge`."""

import click

from tacitlint.cli import completion, output, removed_checks
from tacitlint.core.project import Project
from tacitlint.render.terminal import count


@click.command()
@click.argument("keep", shell_complete=completion.lessons)
@click.argument("other", shell_complete=completion.lessons)
@removed_checks.global_option
@removed_checks.dry_run_option
@output.format_option()
def merge(keep: str, other: str, is_global: bool, dry_run: bool, output_format: str) -> None:
    """Join two lessons: KEEP gets the hits and checks of OTHER."""
    project = Project.find()
    merged = removed_checks.retirer_for(project, keep, is_global, dry_run).merge(keep, other)
    lines = [
        f"{'Would merge' if dry_run else 'Merged'} {other} into {keep}: {count(merged.hits, 'hit')} in all.",
        *removed_checks.as_lines(project, merged.removed, dry_run),
    ]
    if merged.checks:
        lines.append(f"Its checks: {', '.join(merged.checks)}.")
    if not dry_run:
        lines.append(f"`tacitlint explain {keep}` still shows the wording of {other}.")
        if merged.next_step:  # set if KEEP is now due for promotion
            lines.append(f"It is due. Run `{merged.next_step}`.")
    result = {"id": keep, "merged": other, "hits": merged.hits, "checks": merged.checks}
    result |= {"due": bool(merged.next_step), **removed_checks.as_json(merged.removed)}
    output.result(output_format, result, lines)
    output.print_notices(merged.notices)
