"""Test mined checks against the project before they are offered.

That a change was made a few times does not show that the old form is wrong everywhere. So a lesson that the project
contradicts is dropped. A lesson with too little support gets a check that only warns, and says why.

Two kinds of lesson are tested: a ban, such as "Use `new()`, not `old()`", and a pair of files that change together.
"""

import functools
from collections.abc import Iterable, Sequence

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.code_changes import ban_evidence, cochange
from tacitlint.learn.code_changes.cochange import FilePair
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.mining.tally import MinedLesson
from tacitlint.learn.proposed_lesson import ProposedLesson


def vet(project: Project, mined_lessons: Sequence[MinedLesson]) -> list[MinedLesson]:
    """Return the lessons that are worth offering, in the same order, with the checks that their evidence allows.

    Only the bans and the pairs that have enough sources are tested. All other lessons are kept.
    """
    mined_lessons = [_with_check_of_any_source(mined) for mined in mined_lessons]
    recurring = [mined for mined in mined_lessons if mined.has_enough_sources]
    bans = [mined for mined in recurring if mined.proposed.new_name]  # only a ban has a `new_name`
    seen_identities = {mined.proposed.identity for mined in mined_lessons}
    vetted_by_identity = ban_evidence.weigh(project, bans, seen_identities)  # None for a lesson to drop
    for mined in recurring:
        if pair := cochange.pair_of(mined.proposed):
            vetted_by_identity[mined.proposed.identity] = _confirmed(project, pair)

    kept = []
    for mined in mined_lessons:
        proposed = vetted_by_identity.get(mined.proposed.identity, mined.proposed)
        if proposed is not None:
            kept.append(_without_cost_if_pair(mined)._replace(proposed=proposed))
    return kept


def _without_cost_if_pair(mined: MinedLesson) -> MinedLesson:
    """Return the lesson, with a cost of 0 if it is about a pair of files.

    The commits and sessions that show a pair changed both files, so they made no mistake that cost anything.
    """
    if not cochange.pair_of(mined.proposed):
        return mined
    return mined._replace(sources={source: seen._replace(cost=0) for source, seen in mined.sources.items()})


def without_unconfirmed_pairs(project: Project, sightings: Iterable[Sighting]) -> list[Sighting]:
    """Return the sightings of habits, without those that the commits do not confirm.

    Only a sighting of "`a` and `b` change together" is tested. It is kept if each of the two files nearly always
    changes with the other.
    """

    @functools.cache  # many sightings are of the same pair
    def is_confirmed(pair: FilePair) -> bool:
        return project.git_dir is not None and cochange.need_each_other(Git(project.root), pair)

    kept = []
    for sighting in sightings:
        pair = cochange.pair_of(sighting.lesson) if sighting.lesson else None
        if pair is None or is_confirmed(pair):
            kept.append(sighting)
    return kept


def _confirmed(project: Project, pair: FilePair) -> ProposedLesson | None:
    return cochange.as_confirmed_lesson(Git(project.root), pair) if project.git_dir else None


def _with_check_of_any_source(mined: MinedLesson) -> MinedLesson:
    """Return the lesson. If it has no check, use the version of it from the first source that has a check.

    The evidence that older versions of tacitlint stored has no checks.
    """
    if mined.proposed.check:
        return mined
    with_check = (evidence.proposed for evidence in mined.sources.values() if evidence.proposed.check)
    return mined._replace(proposed=next(with_check, mined.proposed))
