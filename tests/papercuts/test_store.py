import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitlint.core import files
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store


def store_with(root, content, name="a.md"):
    """Return a store with one file, and that file's path."""
    path = root / "papercuts" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    return Store(str(root), "papercuts"), path


@given(
    newline=st.sampled_from(["\n", "\r\n"]),
    bom=st.sampled_from([b"", b"\xef\xbb\xbf"]),
    bullet=st.sampled_from(["-", "*", "1.", "•"]),
    non_ascii=st.text(st.characters(min_codepoint=128, codec="utf-8"), max_size=6).map(str.encode),
    index=st.integers(0, 1),
)
def test_marking_keeps_every_other_byte(tmp_path_factory, newline, bom, bullet, non_ascii, index):
    text = f"{bullet} One x@x  \n\n{bullet}\tTwo\n  more".replace("\n", newline)
    original = bom + text.encode().replace(b"@", non_ascii)
    store, path = store_with(tmp_path_factory.mktemp("store"), original)
    papercut = store.load()[index]
    store.update_marker(papercut, hits=7)
    assert path.read_bytes().replace(f" [hits: 7, id: {papercut.id}]".encode(), b"") == original
    assert store.get(papercut.id).hits == 7


def test_marking_keeps_the_parts_of_a_marker_that_are_unknown(tmp_path):
    store, path = store_with(tmp_path, b"- A. [hits: 1, owner: Ann, id: a, last: spring,]\n")
    store.update_marker(store.get("a"), hits=2)
    assert path.read_text() == "- A. [hits: 2, last: spring, id: a, owner: Ann]\n"


def test_the_marker_of_a_row_goes_into_its_last_cell(tmp_path):
    store, path = store_with(tmp_path, b"| Rule |\n|-|\n| Ask early. |\n")
    store.update_marker(store.get("ask-early"), hits=2)
    assert path.read_text().endswith("| Ask early. [hits: 2, id: ask-early] |\n")


def test_a_new_lesson_never_overwrites_a_file(tmp_path):
    store, path = store_with(tmp_path, b"- Something else.\n", name="ask-early.md")
    store.add("Ask early.", [], Marker(), store.load())
    assert path.read_text() == "- Something else.\n"
    assert len(store.load()) == 2


def test_a_file_is_deleted_with_its_last_lesson(tmp_path):
    store, path = store_with(tmp_path, b"---\npaths: src/**\n---\n- Ask early.\n")
    store.remove(store.get("ask-early"))
    assert not path.exists()


def test_a_readme_holds_no_lessons(tmp_path):
    store, _ = store_with(tmp_path, b"- Ask early.\n", name="README.md")
    assert store.load() == []


def test_a_promoted_lesson_is_not_active_and_passes_its_hits_to_the_log(tmp_path):
    store, _ = store_with(tmp_path, b"- A. [hits: 3, id: a]\n")
    store.mark_promoted(store.get("a"))
    assert store.get("a").state is State.PROMOTED
    assert store.active() == []
    assert store.log.hits("a") == 3


class TestAdvice:
    @pytest.mark.parametrize(
        ("old", "new", "state"),
        [
            pytest.param("Ask early.", "Ask\n  early.", State.ADVICE, id="wrapped"),
            pytest.param("early", "first", State.OPEN, id="reworded"),
            pytest.param("hits: 2", "hits: 3", State.OPEN, id="hit again"),
        ],
    )
    def test_it_is_reopened_by_a_change(self, tmp_path, old, new, state):
        store, path = store_with(tmp_path, b"- Ask early. [hits: 2, id: a]\n")
        store.mark_advice(store.get("a"), "It needs judgement.", by_model=False)
        path.write_text(path.read_text().replace(old, new))
        assert store.get("a").state is state

    @pytest.mark.parametrize("by_model", [True, False], ids=["by a model", "offline"])
    def test_the_log_knows_whether_a_model_read_it(self, tmp_path, by_model):
        store, _ = store_with(tmp_path, b"- Ask early. [hits: 2, id: a]\n")
        store.mark_advice(store.get("a"), "It needs judgement.", by_model)
        assert store.is_read_by_model(store.get("a")) is by_model


@pytest.mark.parametrize(
    "name",
    ["papercuts/team/a.md", "papercuts/A.MD", "papercuts/backlog/a.markdown", ".claude/papercuts/b/a.md"],
)
def test_a_file_that_is_not_read_is_named(tmp_path, name):
    for file in [name, "papercuts/b.md", "papercuts/backlog/c.md", "papercuts/team/Readme.md"]:
        files.write_text(str(tmp_path / file), "- Ask early.\n")
    assert Store(str(tmp_path), "papercuts").unread_files() == [name]


def test_a_linked_folder_is_named_and_not_entered(tmp_path):
    store, path = store_with(tmp_path, b"- Ask early.\n")
    (path.parent / "team").symlink_to(tmp_path)
    assert store.unread_files() == ["papercuts/team"]
