from hypothesis import given, settings
from hypothesis import strategies as st

from support.checks import compiled, places
from support.repo import NO_PRINT
from tacitlint.agents.claude import edits
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.fix import rewrite

text = st.text("ab \n\t\"'\\$&é🙂", max_size=12)


@given(text, text, text, text.filter(bool), st.booleans())
def test_an_edit_replaces_its_text_and_nothing_else(head, middle, tail, new, is_crlf):
    old = f"<{middle}>"
    before = f"{head}{old}{tail}{old}".replace("\n", "\r\n" if is_crlf else "\n")
    call = {"old_string": old, "new_string": new}
    assert edits.result("Edit", call, before) == f"{head}{new}{tail}{old}"
    assert edits.result("Edit", call | {"replace_all": True}, before) == f"{head}{new}{tail}{new}"
    assert edits.result("Edit", call | {"old_string": "<<"}, before) is None


statements = st.lists(
    st.sampled_from(["print(a, 'b')", "print(c)", "x = 1", "log(a, 'b')", "# print(c)"]), max_size=8
)


def laid_out(dice, lines):
    """The statements in any order and layout, spread over up to three files."""
    tree = {}
    for line in dice.sample(lines, len(lines)):
        if line[0] != "#":
            line = line.replace("(", dice.choice(["(", "(\n    "])).replace("'", dice.choice("'\""))
        name = f"{dice.choice('abc')}.py"
        tree[name] = tree.get(name, "") + line + dice.choice(["\n", "\n\n", "\r\n"])
    return tree


@settings(max_examples=400)
@given(statements, st.randoms(), st.integers(0, 2))
def test_moving_and_reformatting_adds_nothing_and_each_copy_adds_one(lines, dice, copies):
    before, after = laid_out(dice, lines), laid_out(dice, lines + ["print(c)"] * copies)
    assert len(places(NO_PRINT, before, after)) == copies


WRAPPERS = [
    "{}",
    "({})",
    "true && {}",
    "{}; ls",
    "ls | {}",
    "if true; then {}; fi",
    "echo $( {} )",
    "{{ {}; }}",
]
PREFIXES = ["", "A=1 ", "sudo -u me ", "env B='x y' ", "/usr/bin/", "time "]
NO_NPM = CheckSet([compiled({"command": {"match": "npm install"}})])


@given(st.lists(st.sampled_from(WRAPPERS), max_size=4), st.sampled_from(PREFIXES), st.booleans())
def test_a_command_is_found_however_it_is_wrapped_and_never_in_quotes(wrappers, prefix, is_quoted):
    line = f'echo "{prefix}npm install"' if is_quoted else f"{prefix}npm install"
    for wrapper in wrappers:
        line = wrapper.format(f" {line} " if wrapper == "({})" else line)
    line = line.replace("| if", "| true; if")
    assert len(Engine().judge_command(NO_NPM, line).findings) == (not is_quoted)


@given(
    st.lists(st.sampled_from(["old", "é", "🙂", "\udce9", " ", "\n", "\r\n", "\r", "\t", "\x0c", "\u2028"]))
)
def test_a_fix_changes_only_its_matches(pieces):
    check, before = compiled({"grep": {"regex": "old", "fix": "newer"}}), "".join(pieces)
    assert rewrite.fix_text([check], "a.txt", before).text == before.replace("old", "newer")
