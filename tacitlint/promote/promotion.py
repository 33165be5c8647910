"""`promote`: run papercuts through the pipeline, write their checks and mark them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.schema import Table, parse_toml
from tacitlint.lint import check_format, load_checks
from tacitlint.lint.check import SEVERITIES, Check
from tacitlint.llm.askers import Asker
from tacitlint.papercuts import ids, log
from tacitlint.papercuts.papercut import ADVICE, PROMOTED, Papercut
from tacitlint.papercuts.store import Store
from tacitlint.promote import check_file, installed
from tacitlint.promote.draft import Draft
from tacitlint.promote.drafters import check_block
from tacitlint.promote.drafters.grep.intent import find_greps
from tacitlint.promote.evidence import gather
from tacitlint.promote.evidence.history import History
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.pipeline import Pipeline, Result
from tacitlint.promote.proposal import Proposal
from tacitlint.promote.repository import Repository
from tacitlint.rules.lock import Outcome

FAILED = "failed"  # the lesson spells out a check, and that is wrong
UNASKED = "unasked"  # the model was wanted and has not answered


@dataclass
class CheckFile:
    check: Check
    text: str
    proposal: Proposal  # for what it finds in the tree and the history


@dataclass
class Promotion:
    papercut: Papercut
    state: str  # promoted, advice, failed or unasked
    outcome: Outcome
    reason: str  # how the checks were made, or why there are none
    files: list[CheckFile] = field(default_factory=list)
    by_model: bool = False
    replaces: list[str] = field(default_factory=list)  # the files of its earlier checks


class Promoter:
    """`folders` is for lessons from files that are only read: the folder that each file speaks for."""

    def __init__(
        self, project: Project, asker: Asker | None = None, folders: dict[str, str] | None = None
    ) -> None:
        self._project = project
        self._asker = asker
        self._is_outside = folders is not None
        self._folders = folders or {}
        self._installed = installed.read(project)
        self._pipeline = Pipeline(project, asker)

    @property
    def notices(self) -> list[str]:
        return self._pipeline.notices

    def attempt(self, papercuts: Sequence[Papercut], neighbours: Sequence[Papercut] = ()) -> list[Promotion]:
        """Return what would become of each papercut. Nothing is written."""
        papercuts = [self._with_free_id(papercut) for papercut in papercuts]
        lessons = {papercut.id: self._lesson(papercut) for papercut in papercuts}
        keeping = {papercut.id for papercut in papercuts if self._keeps_its_check(papercut)}
        # Nothing records a file's outcomes, so only the very same requests make its rerun free.
        asks_all = self._is_outside and self._asker is not None
        to_draft = [lesson for name, lesson in lessons.items() if asks_all or name not in keeping]
        results = self._pipeline.run(
            to_draft, [self._lesson(papercut) for papercut in neighbours] or to_draft
        )
        by_lesson = {result.lesson: result for result in results}
        promotions, kept = [], []
        for papercut in papercuts:
            promotion = (
                None if papercut.id in keeping else self._promotion(papercut, by_lesson[lessons[papercut.id]])
            )
            if promotion is None or self._would_weaken(promotion):
                promotion = self._as_installed(papercut)
                kept += [file.proposal for file in promotion.files]
            promotions.append(promotion)
        repository = Repository(self._project)
        gather.scan_tree(kept, repository)
        History(repository).test(kept, has_judge=False)
        return promotions

    def _lesson(self, papercut: Papercut) -> Lesson:
        return Lesson.of_papercut(papercut, self._folders.get(papercut.file, ""))

    def _with_free_id(self, papercut: Papercut) -> Papercut:
        """Give a lesson from outside another id, if its own is that of another file's check."""
        found = self._installed.get(papercut.id)
        if self._is_outside and found and papercut.file not in found.text:
            return papercut._replace(id=f"{papercut.id}-{ids.digest(papercut.text)[:4]}")
        return papercut

    def _keeps_its_check(self, papercut: Papercut) -> bool:
        """True if a person has edited its check, or its lesson has not changed since."""
        found = self._installed.get(papercut.id)
        if found is None:
            return False
        if not check_file.is_untouched(found.text):
            return True
        lesson = self._lesson(papercut)
        if found.check is None or not installed.is_drafted_from(found.check, lesson):
            return False
        # Without a digest, only drafting again shows whether a grep or a block has changed.
        return bool(found.check.lesson) or not (check_block.blocks(lesson.text) or find_greps(lesson.text))

    def _would_weaken(self, promotion: Promotion) -> bool:
        found = self._installed.get(promotion.papercut.id)
        if not (found and found.check) or promotion.state in (FAILED, UNASKED):
            return False
        if not promotion.files:
            return True
        drafted = promotion.files[0]
        is_weaker = SEVERITIES.index(drafted.check.severity) < SEVERITIES.index(found.check.severity)
        return is_weaker and not drafted.proposal.draft.is_explicit

    def _as_installed(self, papercut: Papercut) -> Promotion:
        """Return the papercut with the check that it has. That needs only its examples."""
        found = self._installed[papercut.id]
        origin = "an earlier run" if check_file.is_untouched(found.text) else "the file as a person left it"
        try:
            check = check_format.load(found.file, found.text.encode("utf-8", "surrogateescape"))
        except UserError as error:
            return Promotion(papercut, FAILED, Outcome.PENDING, str(error))
        table = parse_toml(found.text.encode())
        proposal = Proposal(self._lesson(papercut), Draft(table, origin, is_explicit=True), table, check)
        gather.test_examples(proposal)
        if proposal.faults:
            return Promotion(
                papercut, FAILED, Outcome.PENDING, f"the check from {origin} {proposal.faults[0]}"
            )
        return Promotion(papercut, PROMOTED, Outcome.CHECK, origin, [CheckFile(check, found.text, proposal)])

    def _promotion(self, papercut: Papercut, result: Result) -> Promotion:
        if result.is_failed or result.is_unanswered:
            return Promotion(papercut, FAILED if result.is_failed else UNASKED, result.outcome, result.reason)
        if not result.proposals:
            return Promotion(papercut, ADVICE, result.outcome, result.reason, by_model=result.by_model)
        earlier = self._earlier_checks(papercut)
        others = [
            found.check for name, found in self._installed.items() if found.check and name not in earlier
        ]
        twins = [check for check in others if installed.are_twins(check, result.proposals[0].check)]
        if twins and self._is_outside:
            return Promotion(papercut, ADVICE, Outcome.CHECK, f"{twins[0].file} checks this already")
        numbered = (f"{papercut.id}-{number}" for number in itertools.count(2))
        free = (name for name in numbered if name in earlier or name not in self._installed)
        names = itertools.chain([papercut.id], free)
        proposals = sorted(result.proposals, key=lambda proposal: -SEVERITIES.index(proposal.severity))
        written = [
            self._check_file(name, proposal, len(proposals) == 1)
            for proposal, name in zip(proposals, names, strict=False)
        ]
        replaces = [self._installed[name].file for name in earlier]
        return Promotion(
            papercut, PROMOTED, result.outcome, result.reason, written, result.by_model, replaces
        )

    def _earlier_checks(self, papercut: Papercut) -> list[str]:
        """Return the ids of the unedited checks that were drafted together with the papercut's first."""
        first = self._installed.get(papercut.id)
        digest = first.check.lesson if first and first.check else ""
        return [
            name
            for name, found in self._installed.items()
            if name == papercut.id
            or (
                digest
                and found.check
                and found.check.lesson == digest
                and check_file.is_untouched(found.text)
            )
        ]

    def _check_file(self, name: str, proposal: Proposal, is_only_check: bool) -> CheckFile:
        file = (
            self._installed[name].file if name in self._installed else f"{self._project.checks}/{name}.toml"
        )
        table = proposal.file_table()
        if not self._is_outside:  # no check looks at the papercuts anyway
            del table["source"]
        if proposal.draft.is_explicit and is_only_check:  # it is simply made again from its lesson
            del table["lesson"]
        text = check_file.render(table)
        return CheckFile(check_format.load(file, text.encode()), text, proposal)

    def record(self, promotion: Promotion) -> None:
        """Write the checks, then mark their lesson: a kill in between leaves a lesson that is merely due."""
        project, store = self._project, Store.of(self._project)
        texts = {file.check.file: file.text for file in promotion.files}
        with store.locked():
            if texts or (promotion.state == ADVICE and not self._is_outside):
                project.opt_in()
            for file, text in texts.items():
                if files.read_text(project.path(file)) != text:
                    files.write_text(project.path(file), text)
            for file in set(promotion.replaces) - texts.keys():
                files.remove(project.path(file))
            if promotion.state in (PROMOTED, ADVICE) and not self._is_outside:
                self._mark(promotion, store, store.get(promotion.papercut.id))

    def _mark(self, promotion: Promotion, store: Store, papercut: Papercut) -> None:
        if papercut.state == PROMOTED and papercut.id in load_checks.files_by_id(self._project):
            return
        if papercut.state == promotion.state and (
            not promotion.by_model or is_read_by_model(papercut, store)
        ):
            return
        store.log.adopt(papercut.id, papercut.hits)
        if promotion.files:
            store.log.append(papercut.id, log.PROMOTED)
        else:
            details: Table = {
                "reason": promotion.reason,
                "hits": papercut.hits,
                "digest": ids.digest(papercut.text),
            }
            if promotion.by_model:
                details["by"] = "model"
            store.log.append(papercut.id, log.ADVICE, **details)
        store.mark(papercut, state=promotion.state)


def is_read_by_model(papercut: Papercut, store: Store) -> bool:
    """True if a model has already found no check in the papercut's present wording."""
    verdicts = store.log.events(papercut.id, log.ADVICE)
    return any(
        (entry.get("by"), entry.get("digest")) == ("model", ids.digest(papercut.text)) for entry in verdicts
    )
