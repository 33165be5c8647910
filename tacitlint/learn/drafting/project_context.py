"""What a model's rules are compared with: the rules that the project has already, and its files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import globs, redact
from tacitlint.core.diff import working_files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.drafting.remark import cut
from tacitlint.papercuts import fields, log
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.rules import statements, wording

_MAX_KNOWN_RULES = 300
_MAX_RULE_LENGTH = 200


class KnownRule(NamedTuple):
    log_id: str
    text: str


class ProjectContext:
    """The project's known rules and files, read once for all the requests of a run."""

    def __init__(self, project: Project) -> None:
        self._files = working_files(project)
        known_rules = [*_papercuts(project), *_statements(project)][:_MAX_KNOWN_RULES]
        self.known_rules = [
            KnownRule(rule.log_id, cut(redact.mask_credentials(rule.text), _MAX_RULE_LENGTH))
            for rule in known_rules
        ]

    def usable_globs(self, proposed_globs: Sequence[str]) -> tuple[str, ...]:
        """Return the globs that are printable and valid, and cover some file of the project."""
        return tuple(glob for glob in proposed_globs if glob.isprintable() and self._covers_a_file(glob))

    def _covers_a_file(self, glob: str) -> bool:
        try:
            scope = globs.compile_scope([glob])
        except UserError:
            return False
        return any(globs.covers(scope, file) for file in self._files)


def _papercuts(project: Project) -> Iterator[KnownRule]:
    for papercut in Store.of(project).load():
        if papercut.state is not State.CANDIDATE:
            yield KnownRule(papercut.id, fields.summary(papercut.text))


def _statements(project: Project) -> Iterator[KnownRule]:
    """Yield the statements of the rules files, except those that only describe the project."""
    for statement in statements.read_all(project):
        if not wording.is_description(statement.text, statement.titles):
            text = " ".join([*statement.lead_ins, statement.text])
            yield KnownRule(log.rule_id(statement.digest), text)
