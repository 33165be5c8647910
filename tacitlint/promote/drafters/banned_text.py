"""The regex that finds one banned code span: a keyword, a comment, a tag, a name or a snippet."""

import re
from typing import NamedTuple

from tacitlint.lint.syntax import comments, trees
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import text_regex, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.vocabulary import JAVASCRIPT_GRAMMARS, JAVASCRIPT_LANGUAGES
from tacitlint.promote.isolation import run_in_worker

ANY_RECEIVER = r"(\.|->)"  # the start of the regex for a method on any object

NAME = re.compile(
    r"""
    (?P<name> \.? [\w$]+ (?: (?:\.|::) [\w$]+ )* (?: ! | \.\* )? )   # `a.b`, `.b`, `a::b`, `a!` or `a.*`
    (?P<call> \( (?: \.\.\. | … | [a-z] (?:,[ ]?[a-z])* )? \) )?     # arguments that are only placeholders
    ;?
    """,
    re.VERBOSE,
)
# `#[` is an attribute in Rust and PHP, and `#!` starts a script.
_COMMENT = re.compile(rf"(?P<opener>{comments.HASH_OR_SLASHES}) ?(?![\[!])(?P<text>.+)")
_TYPESCRIPT_DIRECTIVE = re.compile(r"@ts-[\w-]+")
_LANGUAGES_WITHOUT_SLASH_COMMENTS = ("python", "ruby", "elixir")
NOT_A_DEFINITION = r"(?<!def )(?<!function )(?<!fn )(?<!func )"
_NOT_A_SYMBOL_OR_FIELD = r"(?<![^:]:)(?<!@)"  # Ruby's `:name` and `@name`
_LOOKS_LIKE_CODE = re.compile(r"[=(\[]|:$|^new ")  # such as `== null`, `except:` or `new Date`
# An argument such as the `path` of `open(path)`, or a gap such as `<name>` or `...`.
_STAND_IN = re.compile(r"[(\[,] ?[a-z_]\w+ ?[,)\]]|[<…*]|\.\.\.")


class BannedText(NamedTuple):
    regex: str
    example: str  # code that the regex finds
    languages: list[str]
    where: str = "code"  # the part of a file to search: "code" or "comments"


# Keywords with a regex that tells them from a variable of the same name.
KEYWORDS = {
    "any": BannedText(r"(?:[:<|&]|\bas)\s*any\b(?![\w$(:.])", "let value: any", ["typescript"]),
    "as any": BannedText(r"\bas\s+any\b", "value as any", ["typescript"]),
    "assert": BannedText(r"^[ \t]*assert\b", "assert value", ["python"]),
    "debugger": BannedText(r"(?<![\w$.])debugger\b(?!\s*[:.(=])", "debugger;", JAVASCRIPT_LANGUAGES),
    "enum": BannedText(r"(?<![\w$.])enum\s+\w", "enum Color { Red }", ["typescript"]),
    "global": BannedText(r"^[ \t]*global\s", "global value", ["python"]),
    "var": BannedText(r"(?<![\w$.])var\s+[\w$\[{]", "var value = 1", JAVASCRIPT_LANGUAGES),
}


def from_span(span: str, context: LessonContext, only_without_arguments: bool) -> BannedText:
    """Return a regex, an example and the languages for a banned span. Raises Decline if it is too vague.

    With `only_without_arguments`, a call matches only if its brackets are empty.
    """
    if keyword := _keyword(span, context):
        return keyword
    if comment := _COMMENT.fullmatch(span):
        return _comment(comment["opener"], comment["text"], context)
    if _TYPESCRIPT_DIRECTIVE.fullmatch(span):  # such as `@ts-ignore`, which stands in a comment
        return _comment(comments.SLASHES.opener, span, context)
    if tag := vocabulary.JSX_TAG.fullmatch(span):  # `<img>` finds `<img src=…`, but not `<imgur>`
        regex = rf"(?<![\w$])<{text_regex.escape(tag['name'])}(?![\w.-])"
        return BannedText(regex, f"<{tag['name']} />", vocabulary.JSX_LANGUAGES)
    if named := NAME.fullmatch(re.sub("^->", ".", span)):  # `->save()` is read as `.save()`
        is_call = bool(named["call"])
        return _name_or_call(named["name"], is_call, only_without_arguments, context.candidate_languages)
    return _snippet(span, context)


def _keyword(span: str, context: LessonContext) -> BannedText | None:
    """Return the span's entry in `KEYWORDS`, or None if it is not a keyword in any of the lesson's languages.

    Raises Decline if the lesson names no language and the keyword is not from the project's main language, as with
    JavaScript's `var` in a Go project.
    """
    keyword = KEYWORDS.get(span)
    if keyword is None:
        return None
    # `.tsx` files have a grammar of their own. Every other grammar has its language's name.
    main_language = "typescript" if context.main_grammar == "tsx" else context.main_grammar
    project_is_in_other_language = main_language is not None and main_language not in keyword.languages
    if not context.named_languages and project_is_in_other_language:
        raise Decline(f"it does not say in which language `{span}` is wrong")
    return keyword if set(keyword.languages) & set(context.candidate_languages) else None


def _comment(opener: str, text: str, context: LessonContext) -> BannedText:
    """Return a ban on a text in comments. The `opener`, "#" or "//", decides the languages.

    "#" is taken for Python. "//" is taken for each of the lesson's languages that has `//` comments, or for
    JavaScript if none has.
    """
    if opener == comments.HASH.opener:
        languages = ["python"]
    else:
        languages = [
            name for name in context.candidate_languages if name not in _LANGUAGES_WITHOUT_SLASH_COMMENTS
        ]
    return BannedText(
        regex=text_regex.for_tokens(text),
        example=f"{opener} {text}",
        languages=languages or JAVASCRIPT_LANGUAGES,
        where="comments",
    )


def _name_or_call(name: str, is_call: bool, only_without_arguments: bool, languages: list[str]) -> BannedText:
    """Return a ban on a name. Raises Decline if the name is too common.

    Only calls are banned if `is_call` is set, or if the name is a global in lower case, such as `print`.
    """
    if _is_global(name) and name.islower():
        is_call = True
    _require_distinctive(name, is_call)
    regex, example = _name_regex(name)
    if only_without_arguments:
        regex += r"\s*\(\s*\)"
    elif is_call:
        regex += r"\s*\("
    if is_call or name.endswith("!"):  # a Rust macro parses only with its brackets
        example += "()"
    return BannedText(regex, example, languages)


def _require_distinctive(name: str, is_call: bool) -> None:
    """Raise Decline if correct code is likely to use the same name for something else."""
    _, _, last = name.rpartition(".")  # in `items.append`, the receiver is `items` and `last` is `append`
    has_no_receiver = "." not in name or _is_method_of_anything(name)
    if has_no_receiver and last in vocabulary.COMMON_METHODS and not _is_global(name):
        raise Decline(f"`{last}` is too common a name to ban without its receiver")
    if name.isidentifier() and not is_call and not vocabulary.is_distinctive(name):
        raise Decline(f"`{name}` is too common a word to ban wherever it stands")


def _name_regex(name: str) -> tuple[str, str]:
    """Return the regex for a name, and an example that it finds."""
    receiver, _, last = name.rpartition(".")
    if last == "*":  # as in `console.*`
        return rf"(?<!\.){text_regex.for_tokens(receiver)}\s*\.\s*\w+", f"{receiver}.member"
    if _is_method_of_anything(name):
        return rf"{ANY_RECEIVER}\s*{text_regex.for_tokens(last)}", f"value.{last}"
    regex = text_regex.for_tokens(name)
    if _is_global(name):
        # A global such as `alert` or `window.alert`, but not a method or a definition of that name.
        return rf"(?:(?<!\.){NOT_A_DEFINITION}|\bwindow\s*\.\s*){regex}", name
    if "." in name or "::" in name:
        return regex, name
    # A bare name, but not as a Ruby symbol or field, and not where a function of that name is defined.
    return _NOT_A_SYMBOL_OR_FIELD + NOT_A_DEFINITION + regex, name


def _is_global(name: str) -> bool:
    """True for a name that JavaScript or Python provides without an import, such as `alert` or `print`."""
    return name in vocabulary.JAVASCRIPT_GLOBALS or name in vocabulary.PYTHON_BUILTINS


def _is_method_of_anything(name: str) -> bool:
    """True for a method on any object: `.unwrap`, or `x.unwrap`, where `x` is only a placeholder."""
    receiver, dot, last = name.rpartition(".")
    if not dot:
        return False
    if not receiver:
        return True
    is_named_like_method = last[0].islower()
    return vocabulary.stands_for_any_value(receiver) and is_named_like_method


def _snippet(span: str, context: LessonContext) -> BannedText:
    """Return a ban on the exact tokens of a span, such as `== null`.

    Raises Decline unless the span is clearly code, and has no placeholder such as `...` or `<name>`.
    """
    has_word = re.search(r"\w{2}", span)
    if not has_word or not _LOOKS_LIKE_CODE.search(span) or _STAND_IN.search(span):
        raise Decline(f"what `{span}` stands for takes a model to tell")
    regex = text_regex.for_tokens(span)
    # In other languages, `except:` would parse as a label.
    if span.endswith(":") and "python" in context.candidate_languages:
        return BannedText(regex, span, ["python"])
    # `== null` is a mistake in one language and idiomatic in another, so try the project's languages first.
    language_groups = [_languages_in_project(context), context.candidate_languages]
    # In a worker process, since a parser may crash or hang. `subject` names the span in that error.
    example, languages = run_in_worker(
        lambda: _as_parsing_example(span, language_groups), subject=f"`{span}`"
    )
    return BannedText(regex, example, languages)


def _as_parsing_example(span: str, language_groups: list[list[str]]) -> tuple[str, list[str]]:
    """Return an example that contains the span, and the languages in which the example parses.

    The languages are all from one of `language_groups`: the first group in which any example parses. Raises Decline
    if there is no such group.
    """
    for group in language_groups:
        # A span may parse only after an operand, as `== null` does, or only as an argument.
        for example in (span, f"value {span}", f"call({span})"):
            languages = [language for language in group if trees.is_code(example, language)]
            if languages:
                return example, languages
    raise Decline(f"`{span}` does not parse as code")


def _languages_in_project(context: LessonContext) -> list[str]:
    """Return those of the lesson's languages that the project is mainly written in.

    JavaScript and TypeScript count as one.
    """
    if context.main_grammar in JAVASCRIPT_GRAMMARS:
        return [name for name in context.candidate_languages if name in JAVASCRIPT_LANGUAGES]
    return [name for name in context.candidate_languages if name == context.main_grammar]
