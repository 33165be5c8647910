"""Where teams keep the rules for their agents."""

# The globs of the files that `sync` reads, unless the settings name others.
USUAL_SOURCES = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "**/.claude/rules/**/*.md",
    "**/.cursor/rules/**/*.{md,mdc}",
    ".cursorrules",
    "**/.github/copilot-instructions.md",
    "**/.github/instructions/**/*.md",
]

# A regex for where an agent keeps its rules files. Rules in `pkg/.claude/` apply to all of `pkg/`.
TOOL_FOLDER = r"(?:^|/)\.(?:claude/|gemini/|cursor/|github/(?:copilot-)?instructions)"

# Endings and substrings that mark the paths of the usual sources, and of files with personal or informal
# lessons. They are plain strings because globs are slow to compile.
_LESSON_FILE_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "lessons.md", "LESSONS.md")
_LESSON_PATH_PARTS = (
    ".claude/rules/",
    ".claude/hookify.",
    ".cursor/rules/",
    ".cursorrules",
    ".github/copilot-instructions.md",
    ".github/instructions/",
)


def may_hold_lessons(path: str) -> bool:
    """True if `path` is named like a rules file or a lessons file, such as `AGENTS.md` or `lessons.md`."""
    return path.endswith(_LESSON_FILE_NAMES) or any(part in path for part in _LESSON_PATH_PARTS)
