"""Python calls, names and imports, by what they resolve to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ast_grep_py import SgNode

from tacitlint.core.errors import UserError
from tacitlint.core.schema import ANY_TEXT, TEXTS, Key, Table
from tacitlint.lint.check import Check
from tacitlint.lint.fix import python_edits
from tacitlint.lint.kinds import Compiled, Hit, unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages
from tacitlint.lint.syntax.python_names import Names, chain
from tacitlint.lint.syntax.trees import span

KEYS = {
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

# Where an identifier declares a name, or is part of a longer one.
_NOT_A_USE = {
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
_DECLARING = {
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


def compile(table: Table) -> Compiled:
    spec = table | {key: [n.removeprefix("builtins.") for n in table[key]] for key in ("call", "name")}
    spec |= unless.compile(table)
    targets = spec["call"] + spec["name"] + spec["import"]
    if not targets:
        raise UserError('`[python]` needs `call`, `name` or `import`, such as `call = "requests.get"`.')
    for target in targets:
        if not re.fullmatch(r"[\w*]+(\.[\w*]+)*", target):
            raise UserError(
                f"{target!r} is not a dotted name. Write it like `requests.get`, with no brackets."
            )
    if (table["require_keyword"] or table["forbid_keyword"]) and not table["call"]:
        raise UserError("`require_keyword` and `forbid_keyword` need `call`. Add it.")
    if table["fix"] is not None:
        _validate_fix(table)
    # However a name is imported, its first and last word are in the text, or else the import is relative.
    relative = ("", "from", ".")
    ends = [[target.split(".")[end] for target in targets] for end in (0, -1)]
    tokens = [[relative, *(("", word, "") for word in own)] for own in ends if "*" not in "".join(own)]
    needs = [ends[1]] if not spec["import"] and "*" not in "".join(ends[1]) else []
    if table["forbid_keyword"] and not (table["require_keyword"] or spec["name"] or spec["import"]):
        needs.append([keyword.partition("=")[0].strip() for keyword in table["forbid_keyword"]])
    return Compiled(spec, grammars=languages.grammars(["python"]), needs=needs, tokens=tokens)


def _validate_fix(table: Table) -> None:
    if table["require_keyword"] or table["forbid_keyword"]:
        if not re.fullmatch(r"(?:\w+ *=.+)?", table["fix"]) or table["name"] or table["import"]:
            raise UserError(
                "with a keyword rule, `fix` is a keyword such as `timeout=30`, and mends only `call`."
            )
    elif not re.fullmatch(r"(\*\.\w+|\w+(\.\w+)*)(\((_(, ?_)*)?\))?", table["fix"]):
        raise UserError(
            "`fix` must be a full name such as `yaml.safe_load`. To change arguments, use `[pattern]`."
        )


def find(check: Check, source: Source) -> Iterator[Hit]:
    return (hit for hit in _uses(check, source) if not unless.excuses(check.spec, source, hit))


def _uses(check: Check, source: Source) -> Iterator[Hit]:
    spec, root, names = check.spec, source.tree("python"), source.python_names
    fix, is_about_keywords = spec["fix"], spec["require_keyword"] or spec["forbid_keyword"]
    for call in root.find_all(kind="call") if spec["call"] else ():
        function = call.field("function")
        if function and _refers_to(function, spec["call"], names) and _has_wrong_keywords(call, spec):
            if fix is not None and is_about_keywords:
                yield Hit(*span(call), edit=python_edits.set_keyword(call, fix, spec["forbid_keyword"]))
            else:
                yield Hit(*span(call), edit=python_edits.rename(function, fix, names) if fix else ())
    for node in root.find_all(any=[{"kind": "identifier"}, {"kind": "attribute"}]) if spec["name"] else ():
        if _refers_to(node, spec["name"], names) and _is_use(node):
            yield Hit(*span(node), is_token=True, edit=python_edits.rename(node, fix, names) if fix else ())
    modules = [form for module in spec["import"] for form in (module, f"{module}.*")]
    for node, imported in names.imports:
        if _any_match(imported, modules):
            yield Hit(
                *span(node),
                edit=python_edits.swap_import(node, spec["import"], fix.partition("(")[0]) if fix else (),
            )


def _refers_to(node: SgNode, targets: list[str], names: Names) -> bool:
    attributes = chain(node)[1]
    if attributes and not _any_match(attributes[-1:], [target.rpartition(".")[2] for target in targets]):
        return False  # the cheap test first: most calls end here
    resolved = names.resolve(node)
    # Under a leading `*.` the receiver does not matter, even if it is a local value or is missing.
    written = ".".join(["?", chain(node)[0].text(), *attributes]) if attributes else ""
    return _any_match(resolved, targets) or _any_match([written], [t for t in targets if t[0] == "*"])


def _any_match(names: Iterable[str], targets: list[str]) -> bool:
    return any(fnmatchcase(name, target) for name in names for target in targets)


def _is_use(node: SgNode) -> bool:
    parent = node.parent()
    if parent is None or parent.kind() in _DECLARING:
        return False
    declared = parent.field(_NOT_A_USE[parent.kind()]) if parent.kind() in _NOT_A_USE else None
    return declared is None or span(declared) != span(node) or node.kind() == "attribute"


def _has_wrong_keywords(call: SgNode, spec: Table) -> bool:
    if not spec["require_keyword"] and not spec["forbid_keyword"]:
        return True
    arguments = (call.field("arguments") or call).named_children()
    given = {_plain(argument.text()) for argument in arguments if argument.kind() == "keyword_argument"}
    given |= {keyword.partition("=")[0] for keyword in given}
    if any(re.fullmatch(r'(mode=)?"[rwax]\+?b\+?"', _plain(own.text())) for own in arguments):
        given.add("encoding")  # a binary file takes none
    may_have_more = any(argument.kind() == "dictionary_splat" for argument in arguments)
    return any(_plain(keyword) in given for keyword in spec["forbid_keyword"]) or (
        not may_have_more and any(_plain(keyword) not in given for keyword in spec["require_keyword"])
    )


def _plain(keyword: str) -> str:
    return "".join(keyword.split()).replace("'", '"').removesuffix("=")
