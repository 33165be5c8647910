"""The `[python]` kind: calls, names and imports, by what they resolve to.

A target is a dotted name in a check's `call`, `name` or `import`, such as `requests.get` or `*.read_text`. A
keyword rule is a check with `require_keyword` or `forbid_keyword`.
"""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import ANY_TEXT, TEXTS, Key, Table
from tacitlint.lint.check import Check
from tacitlint.lint.fix import python_edits
from tacitlint.lint.fix.replacement import Replacement
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import unless
from tacitlint.lint.prefilter import Needs, Tokens
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages
from tacitlint.lint.syntax.python_names import Names, chain
from tacitlint.lint.syntax.trees import path_to, span

_KEYS = {
    "call": Key(
        TEXTS, "Full names whose calls are findings. `*` is any text: `subprocess.*`, `*.read_text`."
    ),
    "name": Key(TEXTS, "Full names whose every use is a finding, called or not."),
    "import": Key(TEXTS, "Modules or names whose import is a finding, with all that is under them."),
    "require_keyword": Key(TEXTS, "Only calls that lack one of these: `timeout`, or `check=True`."),
    "forbid_keyword": Key(TEXTS, "Only calls that have one of these: `verify`, or `shell=True`."),
    **unless.KEYS,
    "fix": Key(
        ANY_TEXT, "The full name to use instead. With a keyword rule: `name=value`, or empty to drop it."
    ),
}

# As in `requests.get` or `*.read_text`.
_DOTTED_GLOB = r"[\w*]+(\.[\w*]+)*"
_KEYWORD_FIX = r"(?:\w+ *=.+)?"  # `name=value`, or empty
_NAME_FIX = r"""(?x)
    ( \*\.\w+ | \w+(\.\w+)* )   # a method on any receiver, or a full name
    ( \( (_(,[ ]?_)*)? \) )?    # how many arguments a call must have, as in `(_, _)`
"""
# An argument of `open`, such as `"rb"` or `mode="w+b"`. The letters of a mode may come in any order.
_BINARY_MODE = r'(mode=)?"\+?([rwax]\+?b|b\+?[rwax])\+?"'
_STRING_OR_SPACE = re.compile(r"""(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\s+""")
_MAX_LOOK_UPS = 100  # how many occurrences of a word are worth looking up in the tree

# For each of these node kinds, the field in which an identifier is not a use of a name. It declares a name
# there, or is a keyword's name, or is the `b` of `a.b`.
_DECLARING_FIELD = {
    "attribute": "attribute",
    "keyword_argument": "name",
    "function_definition": "name",
    "class_definition": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
}
# No child of these kinds of node is a use of a name.
_DECLARING_PARENTS = {
    "aliased_import",
    "as_pattern_target",
    "dotted_name",
    "global_statement",
    "lambda_parameters",
    "parameters",
    "pattern_list",
    "tuple_pattern",
    "typed_parameter",
    "list_splat_pattern",
    "dictionary_splat_pattern",
}


class Spec(unless.Spec):
    call: list[str]
    name: list[str]
    imports: list[str]
    require_keyword: list[str]
    forbid_keyword: list[str]
    fix: str | None


class Python(Kind):
    summary = "Python calls, names and imports, by what they resolve to."
    keys = _KEYS
    matches_syntax = True
    fix_edits_imports = True

    def compile(self, table: Table) -> Compiled:
        unless.compile_keys(table)  # raises a UserError for a bad regex
        # A builtin resolves to its bare name, so `builtins.open` has to be looked for as `open`.
        spec = Spec(
            call=[name.removeprefix("builtins.") for name in table["call"]],
            name=[name.removeprefix("builtins.") for name in table["name"]],
            imports=table["import"],
            require_keyword=table["require_keyword"],
            forbid_keyword=table["forbid_keyword"],
            unless=table["unless"],
            unless_above=table["unless_above"],
            fix=table["fix"],
        )
        _validate_targets(spec)
        _validate_fix(spec)
        grammars = languages.grammar_by_suffix(["python"])
        return Compiled(spec, grammars=grammars, needs=_needs(spec), tokens=_tokens(spec))

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        if not _may_use(_targets(spec), source):
            return  # saves parsing the file and resolving its names
        for hit in (*_calls(spec, source), *_names(spec, source), *_imports(spec, source)):
            if not unless.allows(spec, source, hit):
                yield hit


def _targets(spec: Spec) -> list[str]:
    return spec["call"] + spec["name"] + spec["imports"]


def _is_keyword_rule(spec: Spec) -> bool:
    return bool(spec["require_keyword"] or spec["forbid_keyword"])


def _validate_targets(spec: Spec) -> None:
    targets = _targets(spec)
    if not targets:
        raise UserError('`[python]` needs `call`, `name` or `import`, such as `call = "requests.get"`.')
    for target in targets:
        if not re.fullmatch(_DOTTED_GLOB, target):
            raise UserError(
                f"{target!r} is not a dotted name. Write it like `requests.get`, with no brackets."
            )
    if _is_keyword_rule(spec) and not spec["call"]:
        raise UserError("`require_keyword` and `forbid_keyword` need `call`. Add it.")


def _validate_fix(spec: Spec) -> None:
    fix = spec["fix"]
    if fix is None:
        return
    if _is_keyword_rule(spec):
        if not re.fullmatch(_KEYWORD_FIX, fix) or spec["name"] or spec["imports"]:
            raise UserError(
                "with a keyword rule, `fix` is a keyword such as `timeout=30`, and fixes only `call`."
            )
    elif not re.fullmatch(_NAME_FIX, fix):
        raise UserError(
            "`fix` must be a full name such as `yaml.safe_load`. To change arguments, use `[pattern]`."
        )


def _needs(spec: Spec) -> Needs:
    """Return groups of literals, such that a file with a finding holds a literal of each group.

    A call of `subprocess.run` with the forbidden keyword `shell=True` gives `[["run"], ["shell"]]`.
    """
    needs = []
    last_words = _last_words(_targets(spec))
    # An `import` target's last word may be missing from the file: `from . import x` does not name its package.
    if not spec["imports"] and not _has_wildcard(last_words):
        needs.append(last_words)
    has_other_way_to_fire = spec["require_keyword"] or spec["name"] or spec["imports"]
    if spec["forbid_keyword"] and not has_other_way_to_fire:
        keyword_names = [keyword.partition("=")[0].strip() for keyword in spec["forbid_keyword"]]
        needs.append(keyword_names)
    return needs


def _tokens(spec: Spec) -> Tokens:
    """Return groups of tokens, such that a file with a finding holds a token of each group.

    A token is `(character before, word, character after)`, where "" stands for any character.

    A file that uses `a.b.c` contains both `a` and `c`, in whatever way it imports the name. So one group has
    the targets' first words, and another their last words. A relative import may leave those words out, so
    `from .` is in both groups too.
    """
    relative_import = ("", "from", ".")
    first_words = [target.partition(".")[0] for target in _targets(spec)]
    last_words = _last_words(_targets(spec))
    groups = []
    for words in (first_words, last_words):
        if not _has_wildcard(words):
            word_tokens = [("", word, "") for word in dict.fromkeys(words)]
            groups.append([*word_tokens, relative_import])  # last, since `from` is the slowest to look for
    return groups


def _last_words(dotted_names: list[str]) -> list[str]:
    """Return the last part of each name: `get` for `requests.get`."""
    return [name.rpartition(".")[2] for name in dotted_names]


def _has_wildcard(words: list[str]) -> bool:
    return any("*" in word for word in words)


def _may_use(targets: list[str], source: Source) -> bool:
    """True if the file may use one of the targets.

    To use `a.b`, a file must have both `a` and `b` as identifiers. So one absent word rules a target out.
    """
    absent: set[str] = set()  # remembered because the targets often share a word
    for target in targets:
        # A word in the file's path need not be in its text: in `a/x.py`, `from . import b` imports `a.b`.
        words = [word for word in target.split(".") if "*" not in word and word not in source.path]
        if absent.intersection(words):
            continue
        word = _absent_word(words, source)
        if word is None:
            return True
        absent.add(word)
    return False


def _absent_word(words: list[str], source: Source) -> str | None:
    """Return a word that the file surely does not have as an identifier, or None if it may have them all."""
    offsets_by_word = {}
    for word in words:
        offsets_by_word[word] = _occurrences(word, source.text)
        if not offsets_by_word[word]:  # the file is parsed only if its text has all the words
            return word
    for word, offsets in offsets_by_word.items():
        if not _may_be_identifier(word, offsets, source):
            return word
    return None


def _occurrences(word: str, text: str) -> list[int]:
    """Return up to `_MAX_LOOK_UPS` offsets of a word. The `get` of `getter` is skipped, but not that of `forget`."""
    if word not in text:  # much quicker than the regex
        return []
    matches = re.finditer(f"{word}(?![A-Za-z0-9_])", text)
    return [match.start() for match in islice(matches, _MAX_LOOK_UPS)]


def _may_be_identifier(word: str, offsets: list[int], source: Source) -> bool:
    """True if the word may be an identifier at one of the offsets, and not just part of a comment or a string."""
    if word == "__future__":  # the grammar reads it as a keyword
        return True
    # `offsets` may have been cut short, and a later occurrence may be an identifier.
    if len(offsets) == _MAX_LOOK_UPS:
        return True
    root = source.tree("python")
    nodes = (node for offset in offsets for node in path_to(root, offset))
    return any(node.kind() == "identifier" and node.text() == word for node in nodes)


def _calls(spec: Spec, source: Source) -> Iterator[Hit]:
    """Yield a hit for each call of a target in `call`. For a keyword rule, only if its keywords are wrong."""
    if not spec["call"]:
        return
    # What each name in the file resolves to, through its imports and aliases.
    names = source.python_names
    for call in source.tree("python").find_all(kind="call"):
        function = call.field("function")
        if function is None or not _refers_to(function, spec["call"], names):
            continue
        if not _is_keyword_rule(spec) or _has_wrong_keywords(call, spec):
            yield Hit(*span(call), fix=_as_fix(_fix_call(call, function, spec, names)))


def _as_fix(edit: Edit | None) -> Replacement | None:
    return Replacement(edit) if edit else None


def _fix_call(call: SgNode, function: SgNode, spec: Spec, names: Names) -> Edit | None:
    """Return the edit to a call's keywords or to its `function`, or None if there is no fix or no safe one."""
    if spec["fix"] is None:
        return None
    if _is_keyword_rule(spec):
        # The fix, such as `shell=False`, takes the place of a forbidden keyword, or else is added.
        return python_edits.set_keyword(call, spec["fix"], spec["forbid_keyword"])
    return python_edits.rename(function, spec["fix"], names)


def _names(spec: Spec, source: Source) -> Iterator[Hit]:
    """Yield a hit for each use of a name in `name`, whether or not it is called."""
    if not spec["name"]:
        return
    names, fix = source.python_names, spec["fix"]
    for node in _possible_uses(spec["name"], source):
        if _refers_to(node, spec["name"], names) and _is_use(node):
            edit = python_edits.rename(node, fix, names) if fix else None
            yield Hit(*span(node), is_identified_by_line=True, fix=_as_fix(edit))


def _possible_uses(targets: list[str], source: Source) -> list[SgNode]:
    """Return the identifiers and attributes that may refer to a target. Resolving every name would be slow."""
    root, last_words = source.tree("python"), _last_words(targets)
    rule: Any = {"any": [{"kind": "identifier"}, {"kind": "attribute"}]}
    if _has_wildcard(last_words):
        return root.find_all(**rule)
    # A use of `a.b` ends in `b`, or is an alias such as the `c` of `from a import b as c`.
    spellings = {*last_words, *source.python_names.aliases}
    # Compare the last word of an attribute, and the whole of an identifier.
    return [node for node in root.find_all(**rule) if (node.field("attribute") or node).text() in spellings]


def _imports(spec: Spec, source: Source) -> Iterator[Hit]:
    """Yield a hit for each import of a module in `import`, or of anything under it."""
    modules = spec["imports"]
    if not modules:
        return
    modules_and_members = modules + [f"{module}.*" for module in modules]
    # A fix such as `a.b(_, _)` says how many arguments a call must have. An import needs only the `a.b`.
    replacement = (spec["fix"] or "").partition("(")[0]
    # A node is one imported name. It has several possible full names if the import is relative.
    for node, full_names in source.python_names.imports:
        if _any_match(full_names, modules_and_members):
            edit = python_edits.swap_import(node, modules, replacement) if replacement else None
            yield Hit(*span(node), fix=_as_fix(edit))


def _refers_to(node: SgNode, targets: list[str], names: Names) -> bool:
    """True if an expression such as `a.b.c` resolves to one of the targets."""
    receiver, attributes = chain(node)  # the node `a`, and ["b", "c"]
    if not attributes:
        return _any_match(names.resolve(node), targets)
    last_attribute = attributes[-1]
    if not _any_match([last_attribute], _last_words(targets)):
        return False  # the cheap test comes first, since most calls end here
    if _any_match(names.resolve(node), targets):
        return True
    # `*.read_text` must match `path.read_text` even if `path` is a local variable, which resolves to nothing.
    # So a target that starts with `*` is also compared with the code as written.
    # The dummy "?" gives the `*` something to match, so that `*.a.b` also matches a bare `a.b`.
    as_written = ".".join(["?", receiver.text(), *attributes])
    return _any_match([as_written], [target for target in targets if target.startswith("*")])


def _any_match(names: Iterable[str], globs: list[str]) -> bool:
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


def _is_use(node: SgNode) -> bool:
    """True if an identifier or attribute uses a name, and does not declare one."""
    parent = node.parent()
    if parent is None or parent.kind() in _DECLARING_PARENTS:
        return False
    # `a.b` declares no name, even on the left of an assignment.
    if node.kind() == "attribute" or parent.kind() not in _DECLARING_FIELD:
        return True
    declared = parent.field(_DECLARING_FIELD[parent.kind()])
    return declared is None or span(declared) != span(node)


def _has_wrong_keywords(call: SgNode, spec: Spec) -> bool:
    """True if a call has a forbidden keyword, or surely lacks a required one."""
    argument_list = call.field("arguments") or call  # every call has the field; `or` is for the type checker
    arguments = argument_list.named_children()
    given = _given_keywords(arguments)
    if any(_normalize(keyword) in given for keyword in spec["forbid_keyword"]):
        return True
    if any(argument.kind() == "dictionary_splat" for argument in arguments):
        return False  # `**options` may hold the required ones
    required = [_normalize(keyword) for keyword in spec["require_keyword"]]
    # `open(path, "rb")` cannot be asked for a keyword such as `encoding`, which is an error in binary mode.
    if any(re.fullmatch(_BINARY_MODE, _normalize(argument.text())) for argument in arguments):
        required = [
            keyword
            for keyword in required
            if keyword.partition("=")[0] not in python_edits.TEXT_MODE_KEYWORDS
        ]
    return any(keyword not in given for keyword in required)


def _given_keywords(arguments: list[SgNode]) -> set[str]:
    """Return each keyword argument both as `name` and as `name=value`."""
    given = set()
    for argument in arguments:
        text = _normalize(argument.text())
        if argument.kind() == "keyword_argument":
            given |= {text, text.partition("=")[0]}
    return given


def _normalize(argument: str) -> str:
    """Return an argument in a form to compare: with double quotes, and with no white space outside strings.

    A trailing `=` is dropped too, so that a check may write `timeout=` for `timeout`.
    """
    without_spaces = _STRING_OR_SPACE.sub(lambda match: match["string"] or "", argument)
    return without_spaces.replace("'", '"').removesuffix("=")


KIND = Python()
