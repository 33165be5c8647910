"""Keep what the checks find in each version of a file from one report to the next."""

from collections.abc import Set

from tacitlint.core import cache
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.lint import result_cache, versions
from tacitlint.lint.check import CheckSet
from tacitlint.lint.run_checks import Result
from tacitlint.lint.versions import Results, Version


def check(checks: CheckSet, git: Git, wanted: Set[Version], cache_name: str) -> Results:
    """Return what the checks find in each wanted version, reusing the results of the last run with this `cache_name`.

    A version whose content git lacks is left out.
    """
    results = _load(checks, wanted, cache_name)
    if unseen := wanted - results.keys():
        results.update(versions.check(checks, git, unseen, label="Checking files"))
        _save(checks, results, cache_name)
    return results


def _load(checks: CheckSet, wanted: Set[Version], cache_name: str) -> Results:
    """Return the cached results of the wanted versions; none if the checks or the installed packages have changed."""
    stored_inputs, entries = cache.load(cache_name) or (None, [])
    if stored_inputs != result_cache.inputs(checks):
        return {}
    results = {}
    for path, blob_id, findings, failed_checks in entries:
        if (version := Version(path, blob_id)) in wanted:
            found = [Finding.from_plain(fields) for fields in findings]
            results[version] = Result(found, problems=[], failed_checks=failed_checks)
    return results


def _save(checks: CheckSet, results: Results, cache_name: str) -> None:
    """Cache the results that have no problem. A problem, such as a timeout, may not happen the next time."""
    entries = [
        (*version, [finding.to_plain() for finding in result.findings], result.failed_checks)
        for version, result in results.items()
        if not result.problems
    ]
    cache.store(cache_name, (result_cache.inputs(checks), entries))
