"""A check for banned names, imports and snippets of code."""

import re
import typing
from typing import NamedTuple

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import comments, languages, trees
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.grep.posix_regex import fixed
from tacitlint.promote.drafters.lesson_context import SCRIPTS, LessonContext

ANY_RECEIVER = r"(\.|->)"  # how the regex for a method starts

_NAME = re.compile(
    r"(?P<name>\.?[\w$]+(?:(?:\.|::)[\w$]+)*(?:!|\.\*)?)(?P<call>\((?:\.\.\.|…|[a-z](?:, ?[a-z])*)?\))?;?"
)
_MODULE = re.compile(r"@?[a-z][\w-]*(?:[./][\w-]+)*")
_COMMENT = re.compile(r"(#|//) ?(?![\[!])(.+)|(@ts-[\w-]+)")
_NOT_DEFINED = r"(?<!def )(?<!function )(?<!fn )(?<!func )"


class _Text(NamedTuple):
    regex: str
    example: str
    languages: list[str]
    where: str = "code"


# Keywords that can be told from a variable of the same name.
_KEYWORDS = {
    "any": _Text(r"(?:[:<|&]|\bas)\s*any\b(?![\w$(:.])", "let value: any", ["typescript"]),
    "as any": _Text(r"\bas\s+any\b", "value as any", ["typescript"]),
    "assert": _Text(r"^[ \t]*assert\b", "assert value", ["python"]),
    "debugger": _Text(r"(?<![\w$.])debugger\b(?!\s*[:.(=])", "debugger;", SCRIPTS),
    "enum": _Text(r"(?<![\w$.])enum\s+\w", "enum Color { Red }", ["typescript"]),
    "global": _Text(r"^[ \t]*global\s", "global value", ["python"]),
    "var": _Text(r"(?<![\w$.])var\s+[\w$\[{]", "var value = 1", SCRIPTS),
}


def table(bad: list[str], good: list[str], context: LessonContext) -> Table:
    for span in bad:
        if span in vocabulary.PYTHON_TYPES or re.fullmatch(r"(?i)[a-z_-]+case", span):
            raise Decline(f"`{span}` may name a sort of thing, and not a text to look for")
    if all(_is_module(span, good, context) for span in bad):
        return imports(bad, good, context)
    # In "use `now(UTC)`, not `now()`" only the call without arguments is wrong.
    exact = {span for span in bad if span.endswith("()") and any(span[:-1] in other for other in good)}
    if not exact and (python := _python(bad, context)):
        return _with_good(python, good)
    texts = [_text(span, context, span in exact) for span in bad]
    if any((text.where, text.languages) != (texts[0].where, texts[0].languages) for text in texts):
        raise Decline("it bans things of different sorts")
    grep = {
        "regex": "|".join(text.regex for text in texts),
        "where": texts[0].where,
        "multiline": True,
        "language": texts[0].languages,
    }
    return _with_good({"bad": [text.example for text in texts], "grep": grep}, good)


def imports(modules: list[str], good: list[str], context: LessonContext) -> Table:
    if not all(map(_MODULE.fullmatch, modules)):
        raise Decline("it does not name the module that may not be imported")
    if any(span.startswith((f"{module}/", f"{module}.")) for module in modules for span in good):
        raise Decline("it bans a module and recommends a part of it")
    are_known = all(module.partition(".")[0] in vocabulary.PYTHON_MODULES for module in modules)
    are_dotted = all(re.fullmatch(r"[\w.]+", module) for module in modules)
    if context.may_be_python and (are_known or (are_dotted and context.main_language == "python")):
        return _with_good(
            {"bad": [f"import {module}" for module in modules], "python": {"import": modules}}, good
        )
    names = "|".join(map(fixed, modules))
    regexes = [
        rf"""\b(?:from|import|require)\s*\(?\s*["'](?:{names})["'/]""",
        rf"""^[ \t]*(?:import|from|using|use)\s+(?:static\s+)?(?:{names})(?![\w-])(?!\s*(?:,|from\b))""",
        rf"""\bimport\s*(?:\([^)]*?|\w+\s*)"(?:{names})["/]""",  # Go's block, or its alias
    ]
    bad = [f"import {name}" if re.fullmatch(r"\w+(\.\w+)+", name) else f'import "{name}"' for name in modules]
    grep = {"regex": "|".join(regexes), "where": "code", "multiline": True, "language": context.languages}
    return _with_good({"bad": bad, "grep": grep}, good)


def _with_good(drafted: Table, good: list[str]) -> Table:
    """Add what the lesson recommends. If that is nothing, the good example is a file that only mentions the bad."""
    if good:
        return drafted | {"good": good}
    language = drafted["grep"]["language"][0] if "grep" in drafted else "python"
    path = f"example{next(iter(languages.grammars([language])))}"
    if drafted.get("grep", {}).get("where") == "comments":
        return drafted | {"good": [{path: f'say("{drafted["bad"][0]}")'}]}
    return drafted | {"good": [{path: (comments.style(path) or "{}").format(drafted["bad"][0])}]}


def _is_module(span: str, good: list[str], context: LessonContext) -> bool:
    if not _MODULE.fullmatch(span) or span in _KEYWORDS or span in vocabulary.PYTHON_BUILTINS:
        return False
    if "." in span and "/" not in span:  # a member of something
        return False
    if "/" in span or (span in vocabulary.PYTHON_MODULES and context.may_be_python):
        return True
    return span not in vocabulary.SCRIPT_GLOBALS and any(map(context.is_dependency, [span, *good]))


def _python(bad: list[str], context: LessonContext) -> Table | None:
    """Return a check that resolves names through imports, if every span is plainly Python."""
    if not context.may_be_python:
        return None
    keyword = re.fullmatch(r"(?:([\w.]+)\((?:.*, ?)?)?([a-z_]+ ?= ?(?:True|False))(?(1)\))", bad[0])
    if keyword and len(bad) == 1:
        calls = context.python_names(keyword[1]) if keyword[1] else ["*"]
        example = f"{keyword[1] or 'call'}({keyword[2]})"
        return {"bad": [example], "python": {"call": calls, "forbid_keyword": keyword[2]}} if calls else None
    spec: dict[str, list[str]] = {}
    examples = []
    for span in bad:
        named, generic = _NAME.fullmatch(span), re.fullmatch(r"(?:typing\.)?(\w+)\[.*\]", span)
        if generic and generic[1] in typing.__all__:
            spec.setdefault("name", []).append(f"typing.{generic[1]}")
            examples.append(f"value: typing.{generic[1]}[int]")
        elif named and (names := context.python_names(named["name"])):
            spec.setdefault("call" if named["call"] or "." not in span else "name", []).extend(names)
            examples.append(f"{names[0]}(value)")
        else:
            return None
    return {"bad": examples, "python": spec}


def _text(span: str, context: LessonContext, is_exact: bool) -> _Text:
    if span in _KEYWORDS:
        keyword = _KEYWORDS[span]
        if context.main_language not in (None, "tsx", *keyword.languages) and not context.named_languages:
            raise Decline(f"it does not say in which language `{span}` is wrong")
        if set(keyword.languages) & set(context.languages):
            return keyword
    if comment := _COMMENT.fullmatch(span):
        leader, text = comment[1] or "//", comment[2] or comment[3]
        in_languages = (
            ["python"]
            if leader == "#"
            else [name for name in context.languages if name not in ("python", "ruby", "elixir")]
        )
        return _Text(token_regex(text), f"{leader} {text}", in_languages or SCRIPTS, "comments")
    if tag := re.fullmatch(r"<([\w.]+) ?/?>", span):
        return _Text(rf"(?<![\w$])<{fixed(tag[1])}(?![\w.-])", f"<{tag[1]} />", ["javascript", "tsx"])
    if named := _NAME.fullmatch(re.sub("^->", ".", span)):
        return _name(named["name"], bool(named["call"]), is_exact, context.languages)
    return _snippet(span, context)


def _name(name: str, is_call: bool, is_exact: bool, in_languages: list[str]) -> _Text:
    receiver, dot, last = name.rpartition(".")
    is_global = name in vocabulary.SCRIPT_GLOBALS or name in vocabulary.PYTHON_BUILTINS
    is_call = is_call or (is_global and name.islower())
    is_method = bool(dot) and (
        not receiver or bool(vocabulary.PLACEHOLDERS.fullmatch(receiver) and last[0].islower())
    )
    if (is_method or not dot) and last in vocabulary.COMMON_METHODS and not is_global:
        raise Decline(f"`{last}` is too common a name to ban without its receiver")
    if name.isidentifier() and not (is_call or vocabulary.is_distinctive(name)):
        raise Decline(f"`{name}` is too common a word to ban wherever it stands")
    if last == "*":
        regex, example = rf"(?<!\.){token_regex(receiver)}\s*\.\s*\w+", f"{receiver}.member"
    elif is_method:
        regex, example = rf"{ANY_RECEIVER}\s*{token_regex(last)}", f"value.{last}"
    elif is_global:
        regex, example = rf"(?:(?<!\.){_NOT_DEFINED}|\bwindow\s*\.\s*){token_regex(name)}", name
    elif dot or "::" in name:
        regex, example = token_regex(name), name
    else:  # after `@` or `:` it is a variable or a symbol of the same name
        regex, example = rf"(?<![^:]:)(?<!@){_NOT_DEFINED}{token_regex(name)}", name
    if is_exact:
        regex += r"\s*\(\s*\)"
    elif is_call:
        regex += r"\s*\("
    return _Text(regex, f"{example}()" if is_call or name.endswith("!") else example, in_languages)


def _snippet(span: str, context: LessonContext) -> _Text:
    """Return the very tokens of a span that can only be code, and has no names that are merely examples."""
    has_operator = re.search(r"[=(\[]|:$|^new ", span)
    has_example_names = re.search(r"[(\[,] ?[a-z_]\w+ ?[,)\]]|[<…*]|\.\.\.", span)
    if not has_operator or has_example_names or not re.search(r"\w{2}", span):
        raise Decline(f"what `{span}` stands for takes a model to tell")
    if span.endswith(":") and "python" in context.languages:  # elsewhere it would parse as a label
        return _Text(token_regex(span), span, ["python"])
    # `== null` is a mistake in one language and the idiom in the next, so the project's own comes first.
    in_project = SCRIPTS if context.main_language in (*SCRIPTS, "tsx") else [context.main_language]
    for candidates in ([name for name in context.languages if name in in_project], context.languages):
        for example in (span, f"value {span}", f"call({span})"):
            if parsing := [language for language in candidates if trees.is_code(example, language)]:
                return _Text(token_regex(span), example, parsing)
    raise Decline(f"`{span}` does not parse as code")


def token_regex(code: str) -> str:
    """Return a regex for the same tokens in any layout, and with either kind of quote."""
    tokens = re.findall(r"[\w$]+|\s+|.", code.strip().removesuffix(";"))
    parts = []
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token.isspace():
            parts.append(r"\s+" if re.match(r"\w", previous) and re.match(r"[\w-]", following) else r"\s*")
        elif token in "\"'":
            parts.append("[\"']")
        elif token in ".(),=:" and previous and following:
            parts.append(rf"\s*{fixed(token)}\s*")
        else:
            parts.append(fixed(token))
    edge = r"[\w$-]" if "-" in code else r"[\w$]"
    start = f"(?<!{edge})" if re.match(r"[\w$]", tokens[0]) else ""
    if tokens[0] == "=":  # `== null` is also the end of `=== null`
        start = "(?<![=!<>])"
    end = f"(?!{edge})" if re.match(r"[\w$]", tokens[-1]) else ""
    return re.sub(r"(\\s\*)+", r"\\s*", start + "".join(parts) + end)
