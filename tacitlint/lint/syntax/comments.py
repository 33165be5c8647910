"""How a comment is written in each kind of file."""

from tacitlint.lint.syntax import languages

_STYLES = {
    "# {}": ".py .pyi .pyw .sh .bash .bats .ksh .zsh .rb .rake .gemspec .yaml .yml .toml .ex .exs .nix .tf .tfvars "
    ".hcl .r .pl .ps1 .cfg .conf .ini .properties .mk .graphql Dockerfile Makefile",
    "// {}": ".c .h .cpp .cc .cxx .hpp .hh .cs .dart .go .java .js .jsx .mjs .cjs .ts .tsx .mts .cts .kt .kts .php "
    ".rs .scala .sol .swift .zig .proto .gradle .groovy .jsonc",
    "-- {}": ".sql .lua .hs",
    "/* {} */": ".css .scss .less",
    "<!-- {} -->": ".html .htm .xhtml .xml .md .markdown .csproj",
}
_STYLE_OF = {name: style for style, names in _STYLES.items() for name in names.split()}


def style(path: str, suffix: str = "") -> str | None:
    """Return a comment with `{}` for its text. `suffix` is that of a script whose name has none."""
    return _STYLE_OF.get(suffix or languages.suffix(path) or path.rpartition("/")[2])
