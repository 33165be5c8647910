"""Languages, their file suffixes and their grammars."""

# The languages built into ast-grep, each with its suffixes, the usual one first.
# A language's name is also the name of its grammar.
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
GRAMMAR_OF_SUFFIX = {suffix: grammar for grammar, suffixes in BUILT_IN.items() for suffix in suffixes.split()}
GRAMMAR_OF_SUFFIX[".sql"] = "sql"  # not built in: its grammar comes from a wheel

_ALIASES = {
    "c#": "csharp",
    "c-sharp": "csharp",
    "c_sharp": "csharp",
    "c++": "cpp",
    "golang": "go",
    "shell": "bash",
    "terraform": "hcl",
}
# For a language, the suffixes that its checks cover besides those in `BUILT_IN`, each with the grammar to use.
_ALSO_COVERS = {"typescript": {".tsx": "tsx"}, "cpp": {".h": "cpp"}}

# A key matches the end of an interpreter's name, so `sh` also covers bash and zsh.
_SUFFIX_OF_INTERPRETER = {"python": ".py", "node": ".js", "ruby": ".rb", "sh": ".sh"}
# These end in `sh` too, but have another syntax.
_NON_POSIX_SHELLS = ("fish", "csh", "pwsh", "tclsh", "wish", "xonsh", "elvish")
_MAX_SHEBANG_LENGTH = 200


def canonical(name: str) -> str:
    """Return a language's standard name: `py` is python, `C#` is csharp and `shell` is bash."""
    name = name.lower()
    return _ALIASES.get(name) or GRAMMAR_OF_SUFFIX.get(f".{name}", name)


def grammar_by_suffix(languages: list[str]) -> dict[str, str]:
    """Return the grammar for each suffix that the languages cover.

    For a language that is not built in, the name is taken as the suffix: `sql` covers `.sql`.
    """
    grammar_of_suffix: dict[str, str] = {}
    for language in map(canonical, languages):
        suffixes = BUILT_IN.get(language, f".{language}").split()
        grammar_of_suffix |= dict.fromkeys(suffixes, language)
        grammar_of_suffix |= _ALSO_COVERS.get(language, {})
    return grammar_of_suffix


def suffix(path: str) -> str:
    """Return a path's suffix in lower case, with its dot, or "". A name such as `.env` has none."""
    name = path.rpartition("/")[2]
    dot = name.rfind(".")
    return name[dot:].lower() if dot > 0 else ""


def script_suffix(text: str) -> str:
    """Return the usual suffix of the language in a script's `#!` line, or "". `#!/bin/python3` gives ".py"."""
    if not text.startswith("#!"):
        return ""
    shebang = text[:_MAX_SHEBANG_LENGTH].partition("\n")[0]
    for word in shebang.removeprefix("#!").split():  # the interpreter may come after `/usr/bin/env`
        without_version = word.rstrip("0123456789.")
        if without_version.endswith(_NON_POSIX_SHELLS):
            continue
        for interpreter, usual_suffix in _SUFFIX_OF_INTERPRETER.items():
            if without_version.endswith(interpreter):
                return usual_suffix
    return ""
