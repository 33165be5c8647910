import pytest

from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.state import State, determine_state


@pytest.mark.parametrize(
    ("marked", "folder_state", "state"),
    [
        pytest.param("", State.OPEN, State.OPEN, id="unmarked"),
        pytest.param("advice", State.OPEN, State.ADVICE, id="advice"),
        pytest.param("promoted", State.OPEN, State.PROMOTED, id="promoted"),
        pytest.param("", State.BACKLOG, State.BACKLOG, id="in the backlog"),
        pytest.param("advice", State.BACKLOG, State.BACKLOG, id="advice in the backlog"),
        pytest.param("promoted", State.BACKLOG, State.PROMOTED, id="promoted in the backlog"),
        pytest.param("advice", State.CANDIDATE, State.CANDIDATE, id="a candidate marked as advice"),
    ],
)
def test_the_state_follows_from_the_marker_and_the_folder(marked, folder_state, state):
    assert determine_state("Ask early.", Marker(state=marked), folder_state, log=None) is state


def test_only_open_lessons_and_advice_are_active():
    assert [state for state in State if state.is_active] == [State.OPEN, State.ADVICE]
