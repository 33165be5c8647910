"""Our plugin, of which a project keeps a copy."""

from importlib import resources

from tacitlint.agents.opencode.folders import PLUGIN_FILE
from tacitlint.core import files
from tacitlint.core.project import Project


def source() -> str:
    """Return the text of this version's plugin."""
    return resources.files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")


def is_current(project: Project) -> bool:
    """Return whether the project's copy of the plugin equals this version's.

    A byte order mark, line endings and trailing whitespace are ignored, since git or an editor may change them.
    """
    _, text = files.split_bom(files.read_text(project.path(PLUGIN_FILE)))
    return [line.rstrip() for line in text.rstrip().split("\n")] == source().splitlines()
