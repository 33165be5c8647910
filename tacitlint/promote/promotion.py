"""`promote`: run papercuts through the pipeline, write their checks and mark them.

A papercut is a lesson with a count of its "hits": the times that its mistake was made. The "store" is the
project's folder of papercuts. With `--from`, the lessons come from files outside it.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import parse_toml
from tacitlint.lint import check_format, check_paths
from tacitlint.lint.check import Check
from tacitlint.llm.askers import Asker
from tacitlint.papercuts import ids
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, installed
from tacitlint.promote.draft import Draft
from tacitlint.promote.drafters import check_block
from tacitlint.promote.drafters.grep.intent import find_greps
from tacitlint.promote.evidence import gather
from tacitlint.promote.evidence.history import History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline, Result, outcome_of
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository
from tacitlint.rules.lock import Outcome

# Further values of `Promotion.state`. With these, the papercut's own state is left unchanged.
FAILED = "failed"  # the lesson spells out a check, and that check is faulty
UNASKED = "unasked"  # the model was wanted and has not answered


@dataclass
class PromotedCheck:
    check: Check
    text: str
    proposal: Proposal  # for what it finds in the tree and the history


@dataclass
class Promotion:
    """What becomes of one papercut."""

    papercut: Papercut
    state: str  # State.PROMOTED, State.ADVICE, FAILED or UNASKED
    outcome: Outcome
    reason: str  # how the checks were made, or why there are none
    checks: list[PromotedCheck] = field(default_factory=list)  # its checks, the most severe first
    by_model: bool = False
    replaces: list[str] = field(default_factory=list)  # the files of the papercut's earlier checks

    @property
    def needs_model(self) -> bool:
        """True if it has no check, and a model might yet draft one."""
        return self.state == State.ADVICE and self.outcome is Outcome.PENDING


def due_papercuts(
    project: Project, papercuts: list[Papercut], least_hits: int, has_model: bool
) -> list[Papercut]:
    """Return the papercuts that have at least `least_hits` and are worth drafting in this run.

    That leaves out candidates, which nobody has accepted yet, and papercuts that have their check. A papercut is
    "advice" if an earlier run could make no check from it. Advice is drafted again only if `has_model` is true and
    no model has read it yet.
    """
    store, check_ids = Store.of(project), check_paths.files_by_id(project)

    def needs_draft(papercut: Papercut) -> bool:
        if papercut.state is State.ADVICE:
            return has_model and not store.is_read_by_model(papercut)
        return papercut.state is not State.CANDIDATE and not papercut.has_check(check_ids)

    return [papercut for papercut in papercuts if papercut.hits >= least_hits and needs_draft(papercut)]


class Promoter:
    """Works out what would become of papercuts (`attempt`), and writes the result (`record`).

    Pass `outside_folders` for lessons from outside the store, whose files are never changed. It maps each
    file to the folder that its lessons apply to.
    """

    def __init__(
        self, project: Project, asker: Asker | None = None, outside_folders: dict[str, str] | None = None
    ) -> None:
        self._project = project
        self._has_model = asker is not None
        self._is_outside_store = outside_folders is not None
        self._folders = outside_folders or {}
        self._installed = installed.read(project)
        self._pipeline = Pipeline(project, asker)

    @property
    def notices(self) -> list[str]:
        """Messages about what could not be checked when the recent commits were replayed."""
        return self._pipeline.notices

    def attempt(self, papercuts: Sequence[Papercut], neighbours: Sequence[Papercut] = ()) -> list[Promotion]:
        """Return what would become of each papercut. Nothing is written.

        A papercut keeps its installed check if it needs no new draft, or if the new draft would be weaker.
        `neighbours` are all the lessons of the papercuts' files, if those are to be read as context.
        """
        papercuts = [self._with_free_id(papercut) for papercut in papercuts]
        drafted = self._draft(papercuts, neighbours)
        promotions, kept_proposals = [], []
        for papercut in papercuts:
            promotion = self._from_result(papercut, drafted[papercut.id]) if papercut.id in drafted else None
            if promotion is None or self._would_weaken(promotion):
                promotion = self._from_installed_check(papercut)
                kept_proposals += [promoted.proposal for promoted in promotion.checks]
            promotions.append(promotion)
        # The report shows what each check finds in the tree and in the recent commits. The pipeline has
        # recorded that in the new proposals only.
        repository = Repository(self._project)
        gather.record_tree_findings(kept_proposals, repository)
        History(repository).record_replays(kept_proposals, model_will_review=False)
        return promotions

    def _draft(self, papercuts: Sequence[Papercut], neighbours: Sequence[Papercut]) -> dict[str, Result]:
        """Return the pipeline's result, by id, for each papercut that does not keep its check."""
        need_a_check = [papercut for papercut in papercuts if not self._keeps_its_check(papercut)]
        # Nothing records what became of an outside file's lessons, so a rerun relies on the cache of the model's
        # answers. Drafting all the lessons again keeps the requests identical, so that they hit the cache.
        to_draft = papercuts if self._is_outside_store and self._has_model else need_a_check
        lessons = [self._lesson(papercut) for papercut in to_draft]
        context = [self._lesson(papercut) for papercut in neighbours] if neighbours else lessons
        results = self._pipeline.run(lessons, every_lesson=context)
        results_by_id = {papercut.id: result for papercut, result in zip(to_draft, results, strict=True)}
        return {papercut.id: results_by_id[papercut.id] for papercut in need_a_check}

    def _lesson(self, papercut: Papercut) -> Lesson:
        return Lesson.of_papercut(papercut, folder=self._folders.get(papercut.file, ""))

    def _with_free_id(self, papercut: Papercut) -> Papercut:
        """Return the papercut, with a suffix on its id if a check from another file has that id.

        This can happen only to a lesson that is not in the papercuts folder.
        """
        existing = self._installed.get(papercut.id)
        # A check from this papercut's file has that file's path in its text, as the value of `source`.
        is_taken = existing is not None and papercut.file not in existing.text
        if self._is_outside_store and is_taken:
            return papercut._replace(id=f"{papercut.id}-{ids.short_digest(papercut.text)}")
        return papercut

    def _keeps_its_check(self, papercut: Papercut) -> bool:
        """True if the papercut has a check to keep: a person edited the check, or the lesson is unchanged."""
        existing = self._installed.get(papercut.id)
        if existing is None:
            return False
        if not check_file.is_untouched(existing.text):  # a person wrote or edited it
            return True
        lesson = self._lesson(papercut)
        if existing.check is None or not installed.is_drafted_from(existing.check, lesson):
            return False
        # `is_drafted_from` compared digests, so the whole lesson is unchanged.
        if existing.check.lesson_digest:
            return True
        # Without a digest, only the rule's words and paths were compared. If the lesson spells out its check,
        # as a block of TOML or as a grep, a change to that shows only by drafting again.
        spells_out_its_check = check_block.blocks(lesson.text) or find_greps(lesson.text)
        return not spells_out_its_check

    def _would_weaken(self, promotion: Promotion) -> bool:
        """True if the promotion would drop a working check, or lower its severity without a person asking for it."""
        existing = self._installed.get(promotion.papercut.id)
        if existing is None or existing.check is None:  # it has no check yet, or one that does not load
            return False
        if promotion.state in (FAILED, UNASKED):  # these write nothing, so the check stays as it is
            return False
        if not promotion.checks:  # no check could be drafted from the lesson's new wording
            return True
        strongest = promotion.checks[0]
        is_weaker = strongest.check.severity.strength < existing.check.severity.strength
        return is_weaker and not strongest.proposal.draft.is_written_by_person

    def _from_installed_check(self, papercut: Papercut) -> Promotion:
        """Return a promotion that keeps the papercut's installed check.

        Its state is FAILED if that check does not load, or fails its own examples.
        """
        existing = self._installed[papercut.id]
        origin = (
            "an earlier run" if check_file.is_untouched(existing.text) else "the file as a person left it"
        )
        try:
            check = check_format.load(existing.file, existing.text.encode("utf-8", "surrogateescape"))
        except UserError as error:
            return Promotion(papercut, FAILED, Outcome.PENDING, str(error))
        table = parse_toml(existing.text.encode())
        # Treat the check like one that a person wrote out in a lesson: it only has to pass its examples.
        draft = Draft(table, origin, is_written_by_person=True)
        proposal = Proposal(self._lesson(papercut), draft, table, check)
        gather.reject_if_examples_fail(proposal)
        if proposal.flaws:
            return Promotion(papercut, FAILED, Outcome.PENDING, proposal.describe_first_flaw())
        kept_check = PromotedCheck(check, existing.text, proposal)
        return Promotion(papercut, State.PROMOTED, outcome_of([proposal]), reason=origin, checks=[kept_check])

    def _from_result(self, papercut: Papercut, result: Result) -> Promotion:
        """Return the promotion for the pipeline's result, with an id and a file's text for each check.

        A check that has an installed equivalent is left out, unless the papercut needs a check with its id.
        """
        if result.is_failed:
            return Promotion(papercut, FAILED, result.outcome, result.reason)
        if result.is_unanswered:
            return Promotion(papercut, UNASKED, result.outcome, result.reason)
        if not result.proposals:  # no check fits, so the lesson is only shown to the agent
            return Promotion(papercut, State.ADVICE, result.outcome, result.reason, by_model=result.by_model)
        earlier_ids = self._earlier_check_ids(papercut)
        keeps_all = self._needs_check_with_its_id(papercut)
        proposals, equivalents = [], []
        for proposal in result.proposals:
            if not keeps_all and (equivalent := self._find_equivalent_check(proposal.check, earlier_ids)):
                equivalents.append(equivalent)
            else:
                proposals.append(proposal)
        if not proposals:
            reason = f"{equivalents[0].file} checks this already"
            return Promotion(papercut, State.ADVICE, Outcome.CHECK, reason)

        # The strongest gets the papercut's id.
        proposals.sort(key=lambda proposal: -proposal.severity.strength)
        usable_ids = self._usable_ids(papercut, earlier_ids)  # an endless iterator
        checks = [
            self._promoted_check(check_id, proposal, is_only_check=len(result.proposals) == 1)
            for proposal, check_id in zip(proposals, usable_ids, strict=False)
        ]
        return Promotion(
            papercut,
            State.PROMOTED,
            result.outcome,
            result.reason,
            checks=checks,
            by_model=result.by_model,
            replaces=[self._installed[check_id].file for check_id in earlier_ids],
        )

    def _needs_check_with_its_id(self, papercut: Papercut) -> bool:
        """True if the papercut has to get a check of its own, even if an equivalent check is installed.

        A papercut in the store counts as promoted only while some check has the papercut's id, or the id of a
        lesson that was merged into the papercut.
        """
        if self._is_outside_store:
            return False
        other_check_ids = self._installed.keys() - {papercut.id}
        has_check_of_merged_lesson = papercut.has_check(other_check_ids)
        return not has_check_of_merged_lesson

    def _earlier_check_ids(self, papercut: Papercut) -> list[str]:
        """Return the ids of the papercut's installed check and of the unedited checks from the same lesson."""
        existing = self._installed.get(papercut.id)
        if existing is None:  # this is its first promotion
            return []
        check_ids = [papercut.id]
        lesson_digest = existing.check.lesson_digest if existing.check else ""
        if not lesson_digest:  # nothing else shows which checks came from the same lesson
            return check_ids
        for check_id, other in self._installed.items():
            is_from_same_lesson = other.check is not None and other.check.lesson_digest == lesson_digest
            if other is not existing and is_from_same_lesson and check_file.is_untouched(other.text):
                check_ids.append(check_id)
        return check_ids

    def _find_equivalent_check(self, check: Check, ignored_ids: list[str]) -> Check | None:
        """Return an installed check that is equivalent to `check`, other than those in `ignored_ids`."""
        for check_id, other in self._installed.items():
            if check_id not in ignored_ids and other.check and installed.are_equivalent(other.check, check):
                return other.check
        return None

    def _usable_ids(self, papercut: Papercut, earlier_ids: list[str]) -> Iterator[str]:
        """Yield the papercut's id, and then `<id>-2`, `<id>-3` and so on, skipping the ids of unrelated checks."""
        yield papercut.id
        for number in itertools.count(2):
            check_id = f"{papercut.id}-{number}"
            if check_id in earlier_ids or check_id not in self._installed:
                yield check_id

    def _promoted_check(self, check_id: str, proposal: Proposal, is_only_check: bool) -> PromotedCheck:
        """Return the proposal as the check file with this id. Nothing is written."""
        file = installed.file_of(self._installed, self._project, check_id)
        table = proposal.file_table()
        # The key `source` names the lesson's file, which the check then skips. A papercut of the store needs
        # none, since no check looks at the store's files.
        if not self._is_outside_store:
            del table["source"]
        # The key `lesson` holds the lesson's digest, which shows whether the lesson has changed and which checks
        # belong together. If the lesson spells out its only check, promoting it again always drafts the check anew,
        # so no digest is needed to notice a change.
        if proposal.draft.is_written_by_person and is_only_check:
            del table["lesson"]
        text = check_file.render(table)
        return PromotedCheck(check_format.load(file, text.encode()), text, proposal)

    def record(self, promotion: Promotion) -> None:
        """Write the checks, and then mark their lesson.

        In that order, a run that is killed in between only leaves the lesson due for promotion.
        """
        marks_lesson = promotion.state in (State.PROMOTED, State.ADVICE) and not self._is_outside_store
        store = Store.of(self._project)
        with store.locked():
            if promotion.checks or marks_lesson:
                self._project.opt_in()  # writes the settings file, if there is none
            self._write_checks(promotion)
            if marks_lesson:
                self._mark_lesson(promotion, store)

    def _write_checks(self, promotion: Promotion) -> None:
        """Write the check files that differ, and remove the papercut's earlier ones that it no longer has."""
        texts = {promoted.check.file: promoted.text for promoted in promotion.checks}
        for file, text in texts.items():
            path = self._project.path(file)
            if files.read_text(path) != text:
                files.write_text(path, text)
        for file in set(promotion.replaces) - texts.keys():
            files.remove(self._project.path(file))

    def _mark_lesson(self, promotion: Promotion, store: Store) -> None:
        """Write the papercut's new state to its file and to the store's log, unless the state is unchanged."""
        # Read the papercut again, since it may have changed before the store was locked.
        papercut = store.get(promotion.papercut.id)
        if papercut.has_check(check_paths.files_by_id(self._project)):  # it is marked as promoted already
            return
        # Record a model's first reading even if the state stays the same, so that no model is asked again.
        is_first_reading_by_model = promotion.by_model and not store.is_read_by_model(papercut)
        if papercut.state == promotion.state and not is_first_reading_by_model:
            return
        if promotion.checks:
            store.mark_promoted(papercut)
        else:
            store.mark_advice(papercut, promotion.reason, promotion.by_model)
