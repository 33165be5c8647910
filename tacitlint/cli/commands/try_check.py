"""`tacitlint try`."""

import click

from tacitlint.cli import output
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.gates import whole_files
from tacitlint.lint import check_format, load_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.syntax import outline


@click.command("try")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--regex", help="A Python regular expression.")
@click.option("--pattern", help="An ast-grep pattern.")
@click.option("--query", help="A tree-sitter query.")
@click.option("--tree", "snippet", metavar="CODE", help="Print the syntax tree of this code instead.")
@click.option("--language", "-l", help="Needed for all but --regex.")
@output.format_option()
def try_check(
    paths: tuple[str, ...],
    regex: str | None,
    pattern: str | None,
    query: str | None,
    snippet: str | None,
    language: str | None,
    output_format: str,
) -> None:
    """Run a one-off regex, pattern or query over the tree."""
    given = [option for option in (regex, pattern, query, snippet) if option]
    lacks_language = not language and not regex  # only a regex needs none
    if len(given) != 1 or lacks_language:
        raise click.UsageError("Give --regex, or --language with one of --pattern, --query and --tree.")
    if snippet and language:  # a snippet has a language by now, which the type checker cannot see
        output.say(outline.render(snippet, language))
        return
    project = Project.find()
    check = _one_off_check(regex, pattern, query, language)
    # Like any check, it skips the files in the setting `exclude`, and tacitlint's own.
    checks = CheckSet([check], exempt=load_checks.exempt_files(project))
    verdict = whole_files.judge(checks, project, whole_files.select(project, paths), is_cached=False)
    report_and_exit(verdict, output_format=output_format)


def _one_off_check(regex: str | None, pattern: str | None, query: str | None, language: str | None) -> Check:
    """Return a check with the severity "warning", built from whichever of `regex`, `pattern` and `query` is given."""
    # The format requires examples, but these are never run.
    table: Table = {"message": "A match.", "severity": "warning", "bad": [""], "good": [""]}
    if regex:
        table["grep"] = {"regex": regex, "language": language}
    elif pattern:
        table["pattern"] = {"match": pattern, "language": language}
    else:
        table["query"] = {"match": query, "language": language}
    return check_format.compile_table("try.toml", table)  # no such file exists; its name gives the check's id
