import pytest

from support.checks import places
from tacitlint.core import stand_ins


@pytest.mark.parametrize(
    ("suffix", "definition", "use"),
    [
        ("py", "def old_name(): pass", "old_name()"),
        ("py", "OLD_NAME = 1", "# see OLD_NAME"),
        ("py", "class A:\n  def old_name(self): pass", "a.old_name()"),
        ("py", "def old(): pass", "from lib import old"),
        ("ts", "export enum Mode { Old, Other }", "f(Mode.Old)"),
        ("ts", "export const oldName = () => 1", "oldName()"),
        ("go", "package a\nfunc (s *S) OldName() {}", "package a; func f() { s.OldName() }"),
        ("rs", "enum Mode { Old }", "fn f() { g(Mode::Old) }"),
        ("java", "class A { static final int OLD_NAME = 1; }", "class B { int b = A.OLD_NAME; }"),
        ("cs", "interface IOldName {}", "class B : IOldName {}"),
        ("c", "int old_name(void) { return 1; }", "int f() { return old_name(); }"),
        ("c", "char *old_name(void) { return 0; }", "void f() { old_name(); }"),
        ("c", "int (*old_name(void))(int) { return 0; }", "void f() { old_name(); }"),
        ("c", "typedef int (*old)(int);", "old callback;"),
        ("c", "typedef struct point *old;", "old origin;"),
        ("cpp", "int &old_name() { return x; }", "void f() { old_name(); }"),
        ("go", "package a\nfunc (s Stack[T]) Old() {}", "package a // see Stack.Old"),
        ("rs", "impl<T> Stack<T> { fn old() {} }", "fn f() { Stack::old() }"),
        ("java", "class A { OverrideConfig oldName() {} }", "class B { Object b = a.oldName(); }"),
        ("cs", 'class A { [Obsolete("override")] void OldName() {} }', "class B { object b = a.OldName(); }"),
        ("py", "class A:\n  @override_settings(A=1)\n  def old_name(self): pass", "a.old_name()"),
        ("rb", "def old_name; end", "old_name"),
        ("kt", "fun oldName() {}", "val a = oldName()"),
        ("php", "<?php function old_name() {}", "<?php old_name();"),
        ("swift", "func oldName() {}", "let a = oldName()"),
        ("scala", "class OldName", "val a = new OldName"),
        ("sh", "old_name() { :; }", "old_name"),
    ],
)
def test_a_leftover_is_reported_where_it_stands(suffix, definition, use):
    before = {f"lib.{suffix}": definition, f"far/use.{suffix}": use}
    renamed = definition.replace("old", "new").replace("Old", "New").replace("OLD", "NEW")
    assert places({"leftover": {}}, before, before | {f"lib.{suffix}": renamed}) == [f"far/use.{suffix}:1"]


@pytest.mark.parametrize(
    "others",
    [
        {"b.py": "def old_name(): pass\nold_name()"},
        {"b.py": "def f(old_name): return old_name"},
        {"b.py": "x = 'old_name'\nold_names()"},
        {"b.py": "# the old way\nthing.old()"},
        {"CHANGELOG.md": "old_name", "README.md": "old_name", "vendor/b.py": "old_name()"},
    ],
)
def test_what_is_no_leftover(others):
    assert places({"leftover": {}}, {"a.py": "def old_name(): pass\ndef old(): pass"} | others, others) == []


def test_a_name_now_imported_is_no_leftover_and_docs_count_on_request():
    before = {"a.py": "def old_name(): pass\nold_name()", "README.md": "old_name"}
    assert (
        places({"leftover": {}}, before, before | {"a.py": "from dependency import old_name\nold_name()"})
        == []
    )
    assert places({"leftover": {"also": "docs"}}, before, before | {"a.py": ""}) == ["README.md:1"]


def test_a_leftover_is_found_in_a_script_with_no_suffix_and_in_any_case_of_suffix(repo):
    repo.add_check("old", {"leftover": {}})
    use = "#!/usr/bin/env python\nfrom a import compute_total\n"
    repo.commit({"a.py": "def compute_total(): pass\n", "v1.2/run": use, "B.PY": use, "c.txt": use})
    repo.stage({"a.py": "def compute_sum(): pass\n"})
    assert repo.found("--staged") == ["B.PY:2", "v1.2/run:2"]


def test_a_name_that_the_change_now_takes_from_a_module_is_no_leftover():
    before = {"a.py": "def old_name(): pass\nold_name()", "b.py": "# See old_name."}
    after = before | {"a.py": "import dependency\ndependency.old_name()"}
    assert places({"leftover": {}}, before, after) == []


@pytest.mark.parametrize(
    ("suffix", "override", "use"),
    [
        pytest.param("py", "class A(B):\n  @override\n  def on_load(self): pass", "a.on_load()", id="Python"),
        pytest.param("py", "class A(B):\n  @typing.override\n  def on_load(self): pass", "a.on_load()", id="typing"),
        pytest.param("java", "class A { @Override void onLoad() {} }", "class B { int b = a.onLoad(); }", id="Java"),
        pytest.param("cs", "class A { public override void OnLoad() {} }", "a.OnLoad();", id="C#"),
        pytest.param("cpp", "class A { void on_load() override; };", "int b = a.on_load();", id="C++"),
        pytest.param("kt", "class A { override fun onLoad() {} }", "val b = a.onLoad()", id="Kotlin"),
        pytest.param("ts", "class A { override onLoad() {} }", "a.onLoad()", id="TypeScript"),
        pytest.param("php", "<?php class A { #[\\Override] function onLoad() {} }", "<?php $a->onLoad();", id="PHP"),
        pytest.param("rs", "impl Plugin for A { fn on_load() {} }", "fn f() { a.on_load() }", id="Rust"),
    ],
)  # fmt: skip
def test_a_removed_override_lives_on_in_its_base(suffix, override, use):
    after = {f"use.{suffix}": use}
    assert places({"leftover": {}}, after | {f"lib.{suffix}": override}, after) == []


def test_a_file_that_can_no_longer_be_read_has_removed_no_name():
    before = {"a.py": "def old_name(): pass", "b.py": "old_name()"}
    assert places({"leftover": {}}, before, before | {"a.py": stand_ins.OVERSIZE}) == []
