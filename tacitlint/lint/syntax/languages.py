"""Languages, their file suffixes and their grammars."""

# Built into ast-grep. Each name is also the name of its grammar.
BUILT_IN = {
    "bash": ".sh .bash .bats .ksh .zsh",
    "c": ".c .h",
    "cpp": ".cpp .cc .cxx .c++ .hpp .hh .hxx .cu .ino",
    "csharp": ".cs",
    "css": ".css .scss",
    "dart": ".dart",
    "elixir": ".ex .exs",
    "go": ".go",
    "haskell": ".hs",
    "hcl": ".hcl .tf .tfvars",
    "html": ".html .htm .xhtml",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "json": ".json",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "markdown": ".md .markdown",
    "nix": ".nix",
    "php": ".php",
    "python": ".py .pyi .pyw .ipynb",
    "ruby": ".rb .rake .gemspec",
    "rust": ".rs",
    "scala": ".scala .sc .sbt",
    "solidity": ".sol",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
    "yaml": ".yaml .yml",
    "zig": ".zig",
}
GRAMMAR_OF_SUFFIX = {suffix: name for name, listed in BUILT_IN.items() for suffix in listed.split()}
GRAMMAR_OF_SUFFIX[".sql"] = "sql"

_ALIASES = {
    "c#": "csharp",
    "c-sharp": "csharp",
    "c_sharp": "csharp",
    "c++": "cpp",
    "golang": "go",
    "shell": "bash",
    "terraform": "hcl",
}
_ALSO_COVERS = {"typescript": {".tsx": "tsx"}, "cpp": {".h": "cpp"}}
_INTERPRETERS = {"python": "python", "node": "javascript", "ruby": "ruby", "sh": "bash"}


def canonical(name: str) -> str:
    """`py`, `C#` and `shell` are python, csharp and bash."""
    name = name.lower()
    return _ALIASES.get(name) or GRAMMAR_OF_SUFFIX.get(f".{name}", name)


def grammars(languages: list[str]) -> dict[str, str]:
    """The grammar for each suffix that the languages cover."""
    covered: dict[str, str] = {}
    for name in map(canonical, languages):
        covered |= dict.fromkeys(BUILT_IN.get(name, f".{name}").split(), name) | _ALSO_COVERS.get(name, {})
    return covered


def suffix(path: str) -> str:
    name = path.rpartition("/")[2]
    dot = name.rfind(".")
    return name[dot:].lower() if dot > 0 else ""


def script_suffix(text: str) -> str:
    """The suffix that a script's `#!` line stands for, or ""."""
    words = text[2:200].partition("\n")[0].split() if text.startswith("#!") else []
    for word in words:
        for ending, language in _INTERPRETERS.items():
            if word.rstrip("0123456789.").endswith(ending) and not word.endswith(("fish", "csh", "pwsh")):
                return BUILT_IN[language].split()[0]
    return ""
