"""A check for banned names, imports and snippets of code."""

import re
import typing
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.promote import vocabulary
from tacitlint.promote.draft import Decline
from tacitlint.promote.posix_regex import fixed
from tacitlint.promote.setting import SCRIPTS, Setting

_CALL = re.compile(r"(\.?[\w$]+(?:(?:\.|::)[\w$]+)*!?)(\((?:\.\.\.|…|[a-z](?:, ?[a-z])*)?\))?;?")
_MODULE = re.compile(r"@?[a-z][\w-]*(?:[./][\w-]+)*")
_COMMENT = re.compile(r"(?:#|//|/\*) ?(?![\[!])(.+?)(?: ?\*/)?|(@ts-[\w-]+|eslint-disable[\w-]*|noqa)")
_SQL = re.compile(r"(?:SELECT|DROP|DELETE|TRUNCATE|ALTER|INSERT|UPDATE|CREATE|ORDER BY|NOT IN)\b.+")
_NOT_DEFINED = r"(?<!def )(?<!function )(?<!fn )(?<!func )"


def tables(
    bad: list[str], good: list[str], setting: Setting, means_import: bool, is_scoped: bool
) -> Iterator[Table]:
    """From the widest reading to the narrowest. The proof takes the first that spares the recommended form."""
    spared = [span for span in good if not vocabulary.is_place(span)] or ["fine()"]
    if all(_is_module(span, means_import) for span in bad):
        yield _imports(bad, setting) | {"good": spared}
        return
    if python := _python(bad, setting):
        yield python | {"good": spared}
    for exact in (False, True):
        forms = [_text_form(span, setting, exact, is_scoped) for span in bad]
        if len({(form.where, tuple(form.languages)) for form in forms}) > 1:
            forms = [
                form for form in forms if (form.where, form.languages) == (forms[0].where, forms[0].languages)
            ]
        grep = {
            "regex": "|".join(form.regex for form in forms),
            "where": list(forms[0].where),
            "multiline": True,
        }
        # A file with no grammar has no comments that we know of, so a line that looks like one is spared.
        grep |= {"language": forms[0].languages} if forms[0].languages else {"unless": r"^\s*(?:<!--|//|#\s)"}
        yield {"bad": [form.example for form in forms], "good": spared, "grep": grep}


def _is_module(span: str, means_import: bool) -> bool:
    is_known = span in vocabulary.OTHER_LIBRARIES or (span in vocabulary.PYTHON_MODULES and len(span) > 5)
    is_member = "." in span and span.partition(".")[0] in vocabulary.NAMESPACES and span.count(".") == 1
    is_path = "/" in span and (
        span[0] == "@" or "." in (root := span.partition("/")[0]) or root in vocabulary.GO_PACKAGES
    )
    return bool(_MODULE.fullmatch(span)) and (is_known or is_path or (means_import and not is_member))


def _imports(modules: list[str], setting: Setting) -> Table:
    if "python" in setting.languages and all(
        own.partition(".")[0] in vocabulary.PYTHON_MODULES for own in modules
    ):
        return {"bad": [f"import {own}" for own in modules], "python": {"import": modules}}
    names = "|".join(map(fixed, modules))
    forms = [
        rf"""\b(?:from|import|require)\s*\(?\s*["'](?:{names})["'/]""",
        rf"""^[ \t]*(?:import|from|using|use)\s+(?:static\s+)?(?:{names})(?![\w-])(?!\s*(?:,|from\b))""",
        rf"""\bimport\s*(?:\([^)]*?|\w+\s*)"(?:{names})["/]""",  # Go's block, or its alias
    ]
    bad = [f"import {own}" if re.fullmatch(r"\w+(\.\w+)+", own) else f'import "{own}"' for own in modules]
    grep = {"regex": "|".join(forms), "where": "code", "multiline": True, "language": setting.languages}
    return {"bad": bad, "grep": grep}


def _python(bad: list[str], setting: Setting) -> Table | None:
    """Where every span is plainly Python, its names can be resolved through imports."""
    if "python" not in setting.languages:
        return None
    table: Table = {}
    examples = []
    for span in bad:
        call, generic = _CALL.fullmatch(span), re.fullmatch(r"(?:typing\.)?(\w+)\[.*\]", span)
        keyword = re.fullmatch(r"(?:([\w.]+)\((?:.*, ?)?)?([a-z_]+ ?= ?(?:True|False))(?(1)\))", span)
        if generic and generic[1] in typing.__all__:
            table.setdefault("name", []).append(f"typing.{generic[1]}")
            examples.append(f"a: typing.{generic[1]}[int]")
        elif keyword and len(bad) == 1:
            calls = setting.python_names(keyword[1]) if keyword[1] else ["*"]
            return (
                {
                    "bad": [f"{keyword[1] or 'call'}({keyword[2]})"],
                    "python": {"call": calls, "forbid_keyword": keyword[2]},
                }
                if calls
                else None
            )
        elif call and (names := setting.python_names(call[1])):
            table.setdefault("call" if call[2] or "." not in span else "name", []).extend(names)
            examples.append(f"{names[0]}(a)")
        else:
            return None
    return {"bad": examples, "python": table}


class _Form(typing.NamedTuple):
    regex: str
    example: str
    languages: list[str]
    where: tuple[str, ...] = ("code",)


def _text_form(span: str, setting: Setting, exact: bool, is_scoped: bool) -> _Form:
    languages, call = setting.languages, _CALL.fullmatch(re.sub("^->", ".", span))
    if span in vocabulary.KEYWORDS and set(vocabulary.KEYWORDS[span][0]) & set(languages):
        own, regex, example = vocabulary.KEYWORDS[span]
        return _Form(regex, example, own)
    if comment := _COMMENT.fullmatch(span):
        text = comment[1] or comment[2]
        leader = "#" if span[0] == "#" or text == "noqa" else "//"
        regex = token_regex(text) + (r"(?![\[:(]| ?--)" if exact else "")
        return _Form(
            regex,
            f"{leader} {text}",
            ["python"] if leader == "#" else SCRIPTS if comment[2] else languages,
            ("comments",),
        )
    if tag := re.fullmatch(r"<([\w.]+) ?/?>", span):
        return _Form(rf"(?<![\w$])<{fixed(tag[1])}(?![\w.-])", f"<{tag[1]} />", ["javascript", "tsx"])
    if _SQL.fullmatch(span):
        return _Form(f"(?i:{token_regex(span)})", span, ["sql", *languages], ("code", "strings"))
    if "bash" in setting.named or (is_scoped and vocabulary.is_command(span)):
        return _Form(token_regex(span), span, ["bash"])
    if call and (call[2] or "." in span or "::" in span or "!" in span or span in vocabulary.SCRIPT_GLOBALS):
        return _name_form(call[1], bool(call[2]) or span in vocabulary.SCRIPT_GLOBALS, exact, languages)
    if made := re.fullmatch(r"(new [\w.]+)\((?:\.\.\.|…)?\)", span):
        return _Form(
            token_regex(made[1]) + (r"\s*\(\s*\)" if exact else r"\s*[({]"), f"{made[1]}()", languages
        )
    if re.fullmatch(r"[\w$]+", span) and not vocabulary.is_distinctive(span):
        raise Decline(f"`{span}` is too common a word to ban wherever it stands")
    if re.fullmatch(r"[\w:/@.]*[-:][\w:/@.-]+", span) and "::" not in span:
        if not is_scoped:
            raise Decline(f"it does not say in which files `{span}` is wrong")
        return _Form(token_regex(span), span, [], ("code", "strings"))
    if span == "!important":
        return _Form(token_regex(span), f"a {{ b: c {span} }}", ["css"])
    if len(re.findall(r"\w{2,}", span)) < 1 and span not in ("==", "!="):
        raise Decline(f"`{span}` is too little to recognise")
    if span in ("==", "!="):
        raise Decline(f"`{span}` is right in some languages and for some values")
    return _Form(
        token_regex(span), span, ["typescript"] if re.search(r"\b(?:any|unknown)\b", span) else languages
    )


def _name_form(name: str, is_call: bool, exact: bool, languages: list[str]) -> _Form:
    receiver, dot, last = name.rpartition(".")
    is_value = vocabulary.PLACEHOLDERS.fullmatch(receiver) and (is_call or last[0].islower())
    is_any_receiver = dot and (not receiver or is_value)
    if (is_any_receiver or not dot) and last in vocabulary.COMMON_METHODS - vocabulary.PYTHON_BUILTINS:
        raise Decline(f"`{last}` is too common a name to ban without its receiver")
    if is_any_receiver:
        regex, example = rf"(\.|->)\s*{token_regex(last)}", f"value.{last}"
    elif name in vocabulary.SCRIPT_GLOBALS or name in vocabulary.PYTHON_BUILTINS:
        regex, example = rf"(?:(?<!\.){_NOT_DEFINED}|\bwindow\s*\.\s*){token_regex(name)}", name
    else:
        regex, example = (_NOT_DEFINED if not dot else "") + token_regex(name), name
    ending = r"\s*\(\s*\)" if exact else r"\s*\(" if is_call else ""
    return _Form(regex + ending, example + "()" * (is_call or exact), languages)


def token_regex(code: str) -> str:
    """The same tokens in any layout and with either kind of quote. `...` and a lone letter are any value."""
    tokens = re.findall(r"\.\.\.|…|[\w$]+|\s+|.", code.strip().removesuffix(";"))
    parts = []
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        is_value = token in ("...", "…") or (
            re.fullmatch(r"[A-Za-z]", token) and previous in ("(", "[", "<") and following in ")]>,"
        )
        if token.isspace():
            parts.append(r"\s+" if re.match(r"\w", previous) and re.match(r"[\w-]", following) else r"\s*")
        elif is_value:
            parts.append(r"[^;\n]*?")
        elif token in "\"'":
            parts.append("[\"']")
        else:
            parts.append(
                rf"\s*{fixed(token)}\s*" if token in ".(),=:" and previous and following else fixed(token)
            )
    edge = r"[\w$-]" if "-" in code else r"[\w$]"
    start = f"(?<!{edge})" if re.match(r"[\w$]", tokens[0]) else ""
    end = f"(?!{edge})" if re.match(r"[\w$]", tokens[-1]) else ""
    return re.sub(r"(\\s\*)+", r"\\s*", start + "".join(parts) + end)
