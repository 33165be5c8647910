import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.checks import places
from support.repo import NO_PRINT

ILIST = {"grep": {"regex": "IList"}}


@pytest.mark.parametrize(
    ("check", "before", "after", "expected"),
    [
        pytest.param(NO_PRINT, "print('a',b)\n", 'print(\n    "a",\n    b,\n)\n', [], id="formatter"),
        pytest.param(ILIST, "f(IList<A> a, int b)\n", "f(\n  IList<A> a,\n  int b\n)\n", [], id="rewrapped"),
        pytest.param(NO_PRINT, "a = 1\nprint(a)\n", "b = 1\nprint(b)\n", [], id="renamed-variable"),
        pytest.param(NO_PRINT, "print(a)\nx\ny\n", "x\ny\nif z:\n    print(a)\n", [], id="moved"),
        pytest.param(NO_PRINT, "x\ny\nprint(a)\n", "print(a)\nx\ny\nprint(a)\n", ["a.py:1"], id="copy-above"),
        pytest.param(NO_PRINT, "print(a)\nx\ny\n", "print(a)\nx\ny\nprint(a)\n", ["a.py:4"], id="copy-below"),
        pytest.param(NO_PRINT, "print(a)\n", "print(a)\nx\nprint(a)\n", ["a.py:3"], id="copy-of-the-last"),
        pytest.param(NO_PRINT, "print(a)\nx\ny\n", "x\ny\nprint(b)\n", ["a.py:3"], id="one-for-another"),
        pytest.param(ILIST, "IList<A> a\nx\ny\n", "x\ny\nIList<B> b\n", ["a.py:3"], id="token-for-another"),
        pytest.param(ILIST, "IList a\n", "IList a, IList b\n", ["a.py:1"], id="second-on-a-line"),
        pytest.param(ILIST, "IList a\n", "IList a\r\n", [], id="line-ends"),
    ],
)
def test_within_a_file(check, before, after, expected):
    assert places(check, {"a.py": before}, {"a.py": after}) == expected


def test_a_module_split_passes_and_a_copy_does_not():
    before = {"a.py": "print(1)\nprint(2)\n"}
    assert places(NO_PRINT, before, {"b.py": "print(1)\n", "c.py": "print( 2 )\n"}) == []
    assert places(NO_PRINT, before, before | {"b.py": "print(1)\n"}) == ["b.py:1"]


@pytest.mark.parametrize(
    ("check", "old", "new", "expected"),
    [
        (NO_PRINT, "print()", "print(user.password)", ["b.py:1"]),
        (ILIST, "IList<int> a;", "public IList<int> amounts;", ["b.py:1"]),
        (ILIST, "f(IList<A> a, int b)", "f(\n  IList<A> a,\n  int b)", []),
        (ILIST, "f(\n  IList<A> a,\n  int b)", "f(IList<A> a, int b)", []),
    ],
)
def test_only_the_same_code_may_move_and_be_rewrapped(check, old, new, expected):
    assert places(check, {"a.py": old}, {"a.py": "", "b.py": new}) == expected


def test_moving_a_file_into_scope_makes_its_findings_new():
    check, moves = NO_PRINT | {"paths": ["src/"]}, {"src/a.py": "tools/a.py"}
    assert places(check, {"tools/a.py": "print(1)\n"}, {"src/a.py": "print(1)\n"}, moves) == ["src/a.py:1"]


STATEMENTS = st.lists(st.sampled_from(["print(a)", "print(b, c)", "x = 1", "y()", "", "# note"]), max_size=12)


@given(STATEMENTS, st.randoms(use_true_random=False), st.integers(0, 3))
def test_only_the_surplus_is_new(statements, random, added):
    shuffled = random.sample(statements + ["print(a)"] * added, len(statements) + added)
    cut = random.randint(0, len(shuffled))
    after = {"a.py": "\n".join(shuffled[:cut]), "b.py": "\n".join(shuffled[cut:]).replace("(", "( ")}
    assert len(places(NO_PRINT, {"a.py": "\n".join(statements)}, after)) == added


def test_a_rename_and_a_merge_over_old_findings_pass(no_print):
    body = "".join(f"v{n} = {n}\n" for n in range(20))
    base = no_print.commit({"a.py": body})
    no_print.git("checkout", "-qb", "topic")
    no_print.commit({"a.py": f"{body}print(1)\n"})
    no_print.git("checkout", "-q", "main")
    no_print.commit({"a.py": f"print(1)\n{body}"})
    no_print.git("merge", "--no-commit", "topic")
    assert no_print.found("--staged") == []
    no_print.stage({"b.py": "print(2)\n"})
    assert no_print.found("--staged") == ["b.py:1"]
    no_print.commit()
    no_print.git("mv", "a.py", "c.py")
    assert no_print.found("--staged") == []
    assert no_print.found("--from-ref", "topic", "--to-ref", base) == []


CALLS = st.lists(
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


@settings(max_examples=150)
@given(CALLS, st.randoms(), st.integers(0, 2))
def test_moving_and_reformatting_adds_nothing_and_each_copy_adds_one(lines, dice, copies):
    before, after = laid_out(dice, lines), laid_out(dice, lines + ["print(c)"] * copies)
    assert len(places(NO_PRINT, before, after)) == copies
