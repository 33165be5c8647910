"""Our plugin, of which a project keeps a copy."""

from importlib import resources

from tacitlint.agents.opencode.folders import PLUGIN_FILE
from tacitlint.core import files
from tacitlint.core.project import Project


def source() -> str:
    """Return the text of this version's plugin."""
    return resources.files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")


def is_current(project: Project) -> bool:
    """Return whether the project's plugin is this version's, apart from what git or an editor does at saving."""
    _, text = files.split_bom(files.read_text(project.path(PLUGIN_FILE)))
    return [line.rstrip() for line in text.rstrip().split("\n")] == source().splitlines()
