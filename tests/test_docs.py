import json
import re
import tomllib

import click
import jsonschema
import pytest

from support.repo import CHECKOUT
from tacitlint import __version__, cli
from tacitlint.core import settings
from tacitlint.lint import check_format, kinds
from tacitlint.lint.kinds import unless

DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", *sorted(DOCS.glob("*.md"))]


def fences(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text())


def test_each_example_check_is_proven_and_fits_the_schema(repo):
    examples = fences("checks.md", "toml")
    repo.write({f"checks/example-{n}.toml": text for n, text in enumerate(examples)})
    assert f"{len(examples)} checks proven" in repo.cli("test").stdout
    schema = json.loads(repo.cli("schema").stdout)
    assert schema == json.loads((DOCS / "check.schema.json").read_text())
    for text in examples + [file.read_text() for file in (CHECKOUT / "examples/cookbook").iterdir()]:
        jsonschema.validate(tomllib.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(examples[0].replace("regex", "regexp")), schema)


def test_the_walk_from_a_comment_to_a_fix(bare_repo):
    bare_repo.run("sh", "-ec", next(own for own in fences("getting-started.md", "sh") if "capture" in own))
    assert bare_repo.try_write("a.py", "import yaml\nyaml.load(f)\n").decision == "deny"


def test_every_key_and_setting_is_described():
    top, *sections = re.split(r"(?m)^## `\[", (DOCS / "checks.md").read_text())
    pages = [
        (top, check_format.KEYS),
        ((DOCS / "commands.md").read_text(), settings.SHARED | settings.PERSONAL),
    ]
    pages += [(text, kinds.module(name).KEYS) for name, text in zip(kinds.NAMES, sections, strict=True)]
    described = dict.fromkeys(unless.KEYS, top)  # once, for every kind
    assert [key for text, keys in pages for key in keys if f"`{key}`" not in described.get(key, text)] == []


def test_every_command_and_flag_is_described():
    def undescribed(name, command):
        if isinstance(command, click.Group):
            for own in command.list_commands(None) if not command.hidden else ():
                yield from undescribed(f"{name} {own}".strip(), command.get_command(None, own))
            return
        rows = " ".join(re.findall(rf"(?m)`{name}\b.*", (DOCS / "commands.md").read_text()))
        flags = {flag for own in command.params for flag in own.opts if flag[:2] == "--"} - {"--format"}
        yield from (f"{name} {word}" for word in (name, *flags) if word not in rows)

    assert list(undescribed("", cli.tacitlint)) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert target.exists() and anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]


def test_completion_and_version(no_print):
    def offered(*words):
        script = (
            'eval "$(_TACITLINT_COMPLETE=bash_source tacitlint)"; COMP_WORDS=(tacitlint "$@"); COMP_CWORD=$#'
        )
        return no_print.run("bash", "-c", script + '; _tacitlint_completion tacitlint; echo "${COMPREPLY[@]}"', "-", *words).stdout.split()  # fmt: skip

    no_print.write({"papercuts/a.md": "- Be brief. [hits: 1, id: brevity]\n"})
    assert offered("pro") == ["promote"] and offered("check", "--sta") == ["--staged"]
    assert offered("demote", "no") == ["no-print"] and offered("promote", "b") == ["brevity"]
    assert no_print.cli("--version").stdout == f"tacitlint {__version__}\n"
