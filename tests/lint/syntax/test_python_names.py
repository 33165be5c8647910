import sysconfig
from pathlib import Path

import libcst
import libcst.helpers
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider, QualifiedNameProvider, QualifiedNameSource

from tacitlint.lint.source import Source


@pytest.mark.parametrize(
    "module", ["shutil", "tempfile", "logging/config", "asyncio/runners", "uuid", "runpy"]
)
def test_calls_of_imported_names_agree_with_libcst(module):
    text = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_text(encoding="utf-8")
    wrapper = MetadataWrapper(libcst.parse_module(text))
    qualified, positions = wrapper.resolve(QualifiedNameProvider), wrapper.resolve(PositionProvider)
    source = Source("a.py", text)
    ours = {}
    for call in source.tree("python").find_all(kind="call"):
        end = call.field("function").range().end
        ours[end.line + 1, end.column] = source.python_names.resolve(call.field("function"))
    compared = 0
    for node, position in positions.items():
        if isinstance(node, libcst.Call) and isinstance(node.func, libcst.Name | libcst.Attribute):
            theirs = qualified[node.func]() if callable(qualified[node.func]) else qualified[node.func]
            end = positions[node.func].end
            is_plain_chain = libcst.helpers.get_full_name_for_node(node.func) == wrapper.module.code_for_node(
                node.func
            )
            if is_plain_chain and theirs and all(name.source != QualifiedNameSource.LOCAL for name in theirs):
                # Of `dict.get`, LibCST names only the builtin.
                attributes = wrapper.module.code_for_node(node.func).partition(".")[2]
                expected = {
                    f"{name.name.removeprefix('builtins.')}.{attributes}".rstrip(".")
                    if name.source == QualifiedNameSource.BUILTIN
                    else name.name.lstrip(".")
                    for name in theirs
                }
                assert ours[end.line, end.column] == expected, position
                compared += 1
    assert compared > 10


@pytest.mark.parametrize(
    ("text", "full_names"),
    [
        pytest.param("def f():\n  global get\n  get()", {"requests.get"}, id="global"),
        pytest.param(
            "def f(get):\n  def g():\n    global get\n    get()", {"requests.get"}, id="nested global"
        ),
        pytest.param("def f():\n  match a:\n    case A(get=1): get()", {"requests.get"}, id="case's keyword"),
        pytest.param("def f():\n  [(get := a) for a in b]\n  get()", set(), id="walrus in a comprehension"),
        pytest.param("def f():\n  match a:\n    case get: get()", set(), id="case that captures"),
        pytest.param("def f():\n  match a:\n    case [b, *get]: get()", set(), id="case with a star"),
        pytest.param("def f():\n  match a:\n    case A(b=get): get()", set(), id="case with a class"),
        pytest.param(
            "def f():\n  match a:\n    case get.ONE: get()", {"requests.get"}, id="case that compares"
        ),
    ],
)
def test_an_import_is_hidden_only_by_what_binds_its_name(text, full_names):
    source = Source("a.py", f"from requests import get\n{text}\n")
    call = source.tree("python").find(kind="call")
    assert source.python_names.resolve(call.field("function")) == full_names
