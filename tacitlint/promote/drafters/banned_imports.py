"""A check for modules that may not be imported."""

import re

from tacitlint.core.schema import Table
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import text_regex, vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext

MODULE = re.compile(r"@?[a-z][\w-]*(?:[./][\w-]+)*")  # such as `os.path` or `@scope/some-package`


def table(modules: list[str], good: list[str], context: LessonContext) -> Table:
    """Return a check that bans importing `modules`. The caller adds the check's good examples.

    `good` is the code that the lesson recommends. Raises Decline if the lesson recommends a part of a banned module,
    such as `lodash/fp` of `lodash`, or if one of `modules` is not spelt like a module.
    """
    if not all(map(MODULE.fullmatch, modules)):
        raise Decline("it does not name the module that may not be imported")
    for module in modules:
        if any(span.startswith((f"{module}/", f"{module}.")) for span in good):
            raise Decline("it bans a module and recommends a part of it")
    if _are_python_modules(modules, context):
        return {"bad": [f"import {module}" for module in modules], "python": {"import": modules}}
    grep = {
        "regex": _import_regex(modules),
        "where": "code",
        "multiline": True,
        "language": context.candidate_languages,
    }
    return {"bad": [_example(module) for module in modules], "grep": grep}


def _are_python_modules(modules: list[str], context: LessonContext) -> bool:
    """True if the lesson may be about Python, and the modules seem to be Python's.

    Either all are well-known Python modules, or the project is mainly Python and no name has a `-`, `/` or `@`.
    """
    if not context.may_be_python:
        return False
    if all(module.partition(".")[0] in vocabulary.PYTHON_MODULES for module in modules):
        return True
    return context.main_grammar == "python" and all(re.fullmatch(r"[\w.]+", module) for module in modules)


def _import_regex(modules: list[str]) -> str:
    """Return a regex for an import of any of the modules, in any language."""
    names = "|".join(map(text_regex.escape, modules))
    # `from "name"`, `import("name")` or `require("name/part")`.
    quoted = rf"""\b(?:from|import|require)\s*\(?\s*["'](?:{names})["'/]"""
    # `import name`, `using name` or `use name`. The last lookahead skips `import name from "other"`, where
    # `name` is a variable and not the module.
    unquoted = rf"^[ \t]*(?:import|from|using|use)\s+(?:static\s+)?(?:{names})(?![\w-])(?!\s*(?:,|from\b))"
    # `import ("fmt"; "name")` or `import alias "name"`.
    go_block_or_alias = rf"""\bimport\s*(?:\([^)]*?|\w+\s*)"(?:{names})["/]"""
    return f"{quoted}|{unquoted}|{go_block_or_alias}"


def _example(module: str) -> str:
    """Return an import of the module: as in Java for a name such as `a.b`, and otherwise as in Go."""
    is_dotted = re.fullmatch(r"\w+(\.\w+)+", module)
    return f"import {module}" if is_dotted else f'import "{module}"'
