"""`tacitlint try`."""

import click

from tacitlint.cli import output
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.gates import whole_files
from tacitlint.lint import backtest, check_format, load_checks
from tacitlint.lint.check import Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.syntax import outline

_FILE = "try.toml"  # no such file exists; its name gives the check's id
# The keys that every check needs. The examples, `bad` and `good`, are never run.
_COMMON_KEYS: Table = {"message": "A match.", "severity": "warning", "bad": [""], "good": [""]}


@click.command("try")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--regex", help="A Python regular expression.")
@click.option("--pattern", help="An ast-grep pattern.")
@click.option("--query", help="A tree-sitter query.")
@click.option("--tree", "snippet", metavar="CODE", help="Print the syntax tree of this code instead.")
@click.option("--language", "-l", help="Needed for all but --regex.")
@click.option(
    "--commits", type=click.IntRange(1), metavar="N", help="Run --regex on the last N commit messages."
)
@output.format_option()
def try_check(
    paths: tuple[str, ...],
    regex: str | None,
    pattern: str | None,
    query: str | None,
    snippet: str | None,
    language: str | None,
    commits: int | None,
    output_format: str,
) -> None:
    """Run a one-off regex, pattern or query over the tree."""
    given = [option for option in (regex, pattern, query, snippet) if option]
    lacks_language = not language and not regex  # only a regex needs none
    if len(given) != 1 or lacks_language:
        raise click.UsageError("Give --regex, or --language with one of --pattern, --query and --tree.")
    if commits:
        if not regex or paths or language:
            raise click.UsageError("--commits goes with --regex alone.")
        report_and_exit(_search_messages(regex, commits), output_format=output_format)
    if snippet and language:  # `--tree`. The test of `language` is only for the type checker
        output.say(outline.render(snippet, language))
        return
    project = Project.find()
    check = _one_off_check(regex, pattern, query, language)
    # Like any check, this one skips tacitlint's own files and the files in the setting `exclude`.
    checks = CheckSet([check], exempt=load_checks.exempt_files(project))
    verdict = whole_files.judge(checks, project, whole_files.select(project, paths), uses_cache=False)
    report_and_exit(verdict, output_format=output_format)


def _search_messages(regex: str, count: int) -> Verdict:
    """Return the regex's matches in the messages of the last `count` commits, except merges and those of bots."""
    check = check_format.compile_table(_FILE, _COMMON_KEYS | {"commit": {"forbid": regex}})
    messages = backtest.recent_messages(Git(Project.find().root), count)
    return Engine().judge_messages(CheckSet([check]), messages)


def _one_off_check(regex: str | None, pattern: str | None, query: str | None, language: str | None) -> Check:
    """Return a check with the severity "warning", built from whichever of `regex`, `pattern` and `query` is given."""
    table = dict(_COMMON_KEYS)
    if regex:
        table["grep"] = {"regex": regex, "language": language}
    elif pattern:
        table["pattern"] = {"match": pattern, "language": language}
    else:
        table["query"] = {"match": query, "language": language}
    return check_format.compile_table(_FILE, table)
