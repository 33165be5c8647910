"""Drafts from a bad and a good example: keep what differs and enough context, and make the rest variable."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages, trees
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import banned_code, banned_command, pairs, statements, vocabulary
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.pairs import Pair
from tacitlint.promote.setting import PROGRAMMING, SCRIPTS, Setting
from tacitlint.promote.shape import CALL, VARIABLES, Shape, compact, holds, is_name, parts
from tacitlint.promote.statements import cues, reading, scope

_MEANS_SOMETHING = re.compile(
    r"(?:_statement|_clause|_operator|_declaration|binary_expression|as_expression|default_parameter|jsx_attribute)$"
)
_MAX_VARIABLES = 4
_MAX_LINES = 12  # a longer example illustrates a design, not a token


def from_examples(papercut: Papercut, project: Project) -> Iterator[Draft]:
    pair = pairs.find(papercut.text)
    if pair is None:
        return
    setting, said = Setting(papercut, project), reading.read(papercut)
    # Examples alone give a narrow pattern. Where the words ban the same code outright, those decide.
    banned = [span.removesuffix("()") for own in said.find(cues.BANS) for span in own.bad]
    if any(span in pair.bad and span not in pair.good for span in banned) and statements.can_be_checked(
        papercut.text_in_context, project
    ):
        return
    last = reading.Statement(len(said.sentences) - 1, "", "", [], [], [], [], [])
    said.require_unconditional(last)
    paths = scope.paths(said, last, setting) if said.sentences else []
    for table in _tables(pair, setting, fields.code_spans(papercut.text), bool(paths)):
        yield Draft({"bad": [pair.bad], "good": [pair.good]} | table | {"paths": paths}, "its examples")


def _tables(pair: Pair, setting: Setting, mentioned: list[str], is_scoped: bool) -> Iterator[Table]:
    language, is_one_line = languages.canonical(pair.language), "\n" not in pair.bad + pair.good
    if (
        language in ("bash", "console", "")
        and is_one_line
        and vocabulary.is_command(pair.bad)
        and not is_scoped
    ):
        yield from banned_command.tables([_command_difference(pair)], [pair.good], [])
        return
    if language in ("yaml", "bash") and is_one_line:
        regex = banned_code.token_regex(pair.bad.lstrip("- "))
        yield {"grep": {"regex": regex, "where": "code", "language": language}}
        return
    named = (
        [*SCRIPTS, "tsx"] if language in (*SCRIPTS, "tsx") else [language] if language else setting.languages
    )
    for grammar in (
        [own for own in named if own in (*PROGRAMMING, "tsx")] if pair.bad.count("\n") < _MAX_LINES else []
    ):
        bad, good = (trees.parse_fragment(code, grammar) for code in (pair.bad, pair.good))
        if bad and good:
            covered = {"javascript": SCRIPTS, "tsx": ["typescript"]}.get(grammar, [grammar])
            yield from _from_trees(bad, good, covered, setting, mentioned)
            return
    raise Decline("its examples are too long, or are not whole code in a language that can be parsed")


def _command_difference(pair: Pair) -> str:
    """The program, its subcommands and the flags that only the bad one has."""
    bad, good = (banned_command.without_placeholders(own).split() for own in (pair.bad, pair.good))
    flags = [word for word in bad if word.startswith("-") and word not in good]
    leading = re.match(r"\S+(?: [a-z][a-z-]*(?= |$))*", " ".join(bad))
    words = leading[0].split() if leading else bad[:1]
    differs = next((index for index, word in enumerate(words) if good[index : index + 1] != [word]), None)
    if differs is None and not flags:
        raise Decline("its commands differ only in their arguments")
    return " ".join(words[: 2 if flags else max((differs or 0) + 1, 2)] + flags)


def _from_trees(
    bad: SgNode, good: SgNode, covered: list[str], setting: Setting, mentioned: list[str]
) -> Iterator[Table]:
    old, new = _difference(bad, good)
    within = [node for node in (old, *old.ancestors()) if holds(bad, node)]
    if compact(old) == f"{compact(new)}()":  # the call is right elsewhere: the mistake is where it stands
        within = within[1:]
    anchor = next((n for n in within if CALL.fullmatch(n.kind()) or _MEANS_SOMETHING.search(n.kind())), None)
    if anchor and _is_bare_arithmetic(
        anchor
    ):  # `n + 1` is right nearly everywhere: only its call can make it wrong
        anchor = next((node for node in within if CALL.fullmatch(node.kind())), None)
    if anchor and _swaps_everyday_name(_callee(anchor), old, new):
        raise Decline(f"`{_callee(anchor)}` is right in most places, and its examples do not tell which")
    if anchor and anchor.kind() == "expression_statement":
        anchor = anchor.named_children()[0]
    if old.kind() != new.kind() and old.named_children() and compact(old) == compact(bad):
        # Nothing in common: only a call that the prose itself points at is sure to be the mistake.
        name = "".join(re.findall(r"(\w+)\W*$", _callee(anchor))) if anchor else ""
        anchor = (
            anchor if name and name not in good.text() and any(name in span for span in mentioned) else None
        )
    if anchor and anchor.kind() == "default_parameter" and not old.named_children():
        kinds = [{"kind": f"{own}default_parameter"} for own in ("", "typed_")]
        rule = {"any": kinds, "has": {"field": "value", "pattern": old.text()}}
        yield {"pattern": {"language": covered, "rule": rule}}
    if anchor is None or (old.kind() in VARIABLES and new.kind() in VARIABLES and not is_name(old)):
        raise Decline("its examples differ in more than one place, or only in a name of their own")
    if covered == ["python"] and anchor.kind() == "call":
        yield from _python(anchor, old, good, setting)
    shape = Shape(old, new)
    match = shape.render(anchor)
    context = shape.binding(anchor, bad)
    if not shape.is_specific and not context:
        raise Decline("what is left of its bad example would match too much")
    if match.count("$V") > _MAX_VARIABLES:
        raise Decline("what is left of its bad example would match nothing but that example")
    table: Table = {"language": covered} | ({"constraints": shape.constraints} if shape.constraints else {})
    yield {"pattern": table | {"match": match} | ({"rule": context} if context else {})}
    start, end = (offset - trees.span(anchor.get_root().root())[0] for offset in trees.span(anchor))
    whole = anchor.get_root().root().text()
    in_place = {"pattern": {"context": whole[:start] + match + whole[end:], "selector": anchor.kind()}}
    yield {"pattern": table | {"rule": in_place | context}}


def _is_bare_arithmetic(node: SgNode) -> bool:
    is_operation = node.kind() in ("binary_operator", "boolean_operator", "binary_expression")
    leaves = [own for own in trees.walk(node) if own.is_leaf() and own.is_named()]
    is_plain = all(own.text().isdigit() or (own.kind() in VARIABLES and not is_name(own)) for own in leaves)
    return is_operation and is_plain and not re.search("[=!]=", node.text())


def _swaps_everyday_name(callee: str, old: SgNode, new: SgNode) -> bool:
    """`items.append` for `items.extend`, or `float` for `Decimal`. A known module's function is no such name."""
    receiver, _, name = callee.rpartition(".")
    is_builtin = not receiver and name in vocabulary.PYTHON_BUILTINS - {"eval", "exec", "print"}
    is_method = receiver and receiver not in vocabulary.NAMESPACES and name in vocabulary.COMMON_METHODS
    gains_argument = old.text()[0] == "(" and "=" not in new.text() and is_builtin
    return bool(gains_argument or ((is_builtin or is_method) and old.text().startswith((name, callee))))


def _python(call: SgNode, old: SgNode, good: SgNode, setting: Setting) -> Iterator[Table]:
    """A known function, or one of its keywords: found through any import."""
    names = setting.python_names(_callee(call))
    twin = next((own for own in good.find_all(kind="call") if _callee(own) == _callee(call)), None)
    if names and twin is None and holds(call.field("function") or call, old):
        yield {"python": {"call": names}}
    elif names and twin:
        before, after = (
            {compact(k) for k in (own.field("arguments") or own).children() if k.kind() == "keyword_argument"}
            for own in (call, twin)
        )
        if len(before - after) == 1 and re.search("=(True|False)$", min(before - after)):
            yield {"python": {"call": names, "forbid_keyword": min(before - after)}}
        elif len(after - before) == 1 and before <= after:
            yield {"python": {"call": names, "require_keyword": min(after - before).partition("=")[0]}}


def _difference(bad: SgNode, good: SgNode) -> tuple[SgNode, SgNode]:
    """The smallest nodes that hold all that differs."""
    while bad.kind() == good.kind() and len(parts(bad)) == len(parts(good)):
        differing = [
            own for own in zip(parts(bad), parts(good), strict=True) if compact(own[0]) != compact(own[1])
        ]
        if len(differing) != 1 or not differing[0][0].is_named():
            break
        bad, good = differing[0]
    return bad, good


def _callee(call: SgNode) -> str:
    arguments = call.field("arguments")
    length = (
        trees.span(arguments)[0] - trees.span(call)[0] if arguments and CALL.fullmatch(call.kind()) else 0
    )
    return call.text()[:length].strip()
