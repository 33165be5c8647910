"""`demote`: the one-step cure for a wrong block."""

from collections.abc import Iterator

import tomlkit

from tacitlint.core import block_log, files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_format, examples, load_checks
from tacitlint.lint.check import Check, Example, require_known
from tacitlint.promote import check_file


def demote(project: Project, check_id: str, reason: str, given: str | None) -> Example | None:
    """Make the check a warning. Returns the example that it must spare before it blocks again."""
    sources = load_checks.read_by_id(project)
    require_known([check_id], list(sources))
    check = check_format.load(*sources[check_id])
    if given is not None and not examples.catches(check, given):
        raise UserError(f"`{check_id}` does not flag that example. Give the code or command that it blocked.")
    example = given or next(
        (code for code in _blocked(project, check) if examples.catches(check, code)), None
    )
    bom, text = files.split_bom(files.read_text(project.path(check.file)))
    document = tomlkit.parse(text)
    document["severity"], document["demoted"] = "warning", check_file.item(reason)
    if example is not None and example not in check.must_spare:
        document["must_spare"] = check_file.item([*check.must_spare, example])
    files.write_text(project.path(check.file), bom + tomlkit.dumps(document))
    return example


def _blocked(project: Project, check: Check) -> Iterator[Example]:
    """What the check last refused here, from the shortest excerpt to the whole file."""
    last = block_log.last(project, check.id)
    if last is None:
        return
    path, lines = last["path"], last["text"].split("\n")
    if check.reads_text:
        excerpt = "\n".join(lines[last["line"] - 1 : last["end_line"]]).strip()
        imports = [line for line in lines if line.startswith(("import ", "from "))]
        yield from (excerpt, "\n".join([*imports, excerpt]))
    yield {path: last["text"] if check.reads_text else "changed"} if path else last["text"]
