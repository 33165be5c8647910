"""Python and node are the oracles: a program prints the same before and after its calls are inlined."""

import random
import re
import subprocess
import sys

import pytest

from support.checks import compiled
from tacitlint.lint.fix import rewrite

# Each `§` is an operand.
SHARED_FORMS = ["§ + §", "§ - §", "§ * §", "§ & §", "§ ^ §", "§ | §", "§ < §", "§ == §", "-§", "§ ** 2"]
PYTHON = {
    "forms": [*SHARED_FORMS, "§ and §", "§ or §", "not §", "§ if § else §", "§.real"],
    "definition": "{name} = lambda x: {body}",
    "statement": "print({code})",
    "command": [sys.executable, "-c"],
}
JAVASCRIPT = {
    "forms": [*SHARED_FORMS, "§ && §", "§ || §", "§ ?? §", "!§", "§ ? § : §", "§.valueOf()"],
    "definition": "const {name} = x => {body}",
    "statement": "console.log({code})",
    "command": ["node", "-e"],
}


def filled(form, operand, rng):
    """Return a form with `operand` in one of its places, and names in the others."""
    operands = [operand, *rng.choices("abc", k=form.count("§") - 1)]
    rng.shuffle(operands)
    return re.sub("§", lambda _: operands.pop(), form)


def output(command, program):
    return subprocess.run([*command, program], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("language", "path", "syntax"),
    [
        pytest.param("python", "a.py", PYTHON, id="Python"),
        pytest.param("javascript", "a.js", JAVASCRIPT, id="JavaScript"),
    ],
)
def test_inlining_functions_keeps_what_a_program_prints(language, path, syntax):
    rng = random.Random(1)
    bodies = {f"f{index}": filled(form, "x", rng) for index, form in enumerate(syntax["forms"])}
    checks = [
        compiled({"pattern": {"language": language, "match": f"{name}($A)", "fix": body.replace("x", "$A")}})
        for name, body in bodies.items()
    ]
    statements = []
    for name in bodies:
        for form in syntax["forms"]:
            argument = filled(rng.choice(syntax["forms"]), "a", rng)
            statements.append(syntax["statement"].format(code=filled(form, f"{name}({argument})", rng)))
    calls = "\n".join(statements)
    definitions = [syntax["definition"].format(name=name, body=body) for name, body in bodies.items()]
    values = "a = 2; b = 3; c = 5"

    inlined = rewrite.fix_text(checks, path, calls).text

    # The fixed program has no definitions, so it fails if a call is left.
    expected = output(syntax["command"], "\n".join([values, *definitions, calls]))
    assert output(syntax["command"], f"{values}\n{inlined}") == expected
