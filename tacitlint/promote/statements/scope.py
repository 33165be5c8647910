"""The `paths` of a statement."""

from tacitlint.promote.setting import TESTS, Setting, narrow
from tacitlint.promote.statements import cues
from tacitlint.promote.statements.reading import Reading, Statement


def paths(said: Reading, statement: Statement, setting: Setting) -> list[str]:
    globs = [setting.glob(place) for place in statement.place or said.scope(statement)]
    names, folders = (
        [own for own in globs if own.startswith("*.")],
        [own for own in globs if not own.startswith("*.")],
    )
    excluded = [setting.glob(place) for place in said.exceptions()]
    if cues.NOT_IN_TESTS.search(said.text):
        excluded += TESTS
    elif not globs and cues.IN_TESTS.search(said.sentences[statement.sentence]):
        folders = TESTS
    return narrow(folders, names) + [f"!{glob}" for glob in excluded]
