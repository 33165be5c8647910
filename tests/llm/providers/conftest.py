import os
from contextlib import ExitStack
from unittest import mock

import pytest

from support.scripted_model import serve
from tacitlint.llm.providers.prompting import ROLE


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def start_model(tmp_path, home, system):
    """Return a function that starts the scripted model, and makes a real client the only one for this process."""
    with ExitStack() as running:

        def start(client, *turns, **settings):
            model = running.enter_context(serve({ROLE: turns}))
            (tmp_path / "bin").mkdir()
            (tmp_path / "bin" / client.NAME).symlink_to(client.program())
            home.mkdir(exist_ok=True)
            env = client.configure(home, model, **settings)
            env |= {"PATH": f"{tmp_path / 'bin'}:{system}", "TMPDIR": str(tmp_path)}
            running.enter_context(mock.patch.dict(os.environ, env, clear=True))
            return model

        yield start
