"""Setting up and loading real models."""

import json

import pytest


def model_folder(repo):
    """Return the folder of the one model that is set up."""
    (choices_file,) = repo.home.rglob("models.jsonl")
    return json.loads(choices_file.read_text())["folder"]


@pytest.fixture
def model_link(with_model):
    """A link to the model's folder, which `setup` takes for another model."""
    link = with_model.home / "model"
    link.symlink_to(model_folder(with_model))
    return link


def test_the_default_model_finds_notes_across_languages(repo, hub):
    repo.write(
        {
            "../in/a.md": "Never force-push to a shared branch",
            "../in/b.md": "上传文件要校验真实类型和大小",
            "../in/c.md": "Store money as a decimal, never as a float",
        }
    )
    repo.cli("memory", "import", "../in")
    repo.cli("memory", "setup", **hub)

    # Neither query shares a word with the note that it should find.
    in_chinese = repo.json("recall", "不要强制推送到公共分支")
    in_english = repo.json("recall", "verify type and size of uploaded files")
    assert in_english["embedder"] == "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    assert in_chinese["results"][0]["name"] == "a"
    assert in_english["results"][0]["name"] == "b"


def test_another_model_replaces_the_stored_vectors(with_model, model_link):
    with_model.cli("remember", "Cats purr")
    with_model.cli("memory", "compact")  # makes the vectors int8
    with_model.cli("memory", "setup", model_link)
    status = with_model.json("memory", "status")
    assert (status["embedder"], status["vectors"], status["to_embed"]) == (str(model_link), "float", 0)


def test_a_model_that_has_gone_is_named(with_model, model_link):
    with_model.cli("memory", "setup", model_link)
    model_link.unlink()
    assert f"the model in {model_link} does not load" in with_model.json("recall", "cats")["notice"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        pytest.param(["gpt2"], "gpt2 is neither a folder nor one of", id="unknown name"),
        pytest.param(["all-MiniLM-L6-v2", "--reranker"], "nor one of cross-encoder/", id="wrong role"),
        pytest.param(["."], "does not load", id="folder without a model"),
        pytest.param(["all-MiniLM-L6-v2"], "could not be downloaded", id="offline"),
    ],
)
def test_a_failed_setup_says_why_and_saves_nothing(repo, arguments, error):
    assert error in repo.cli("memory", "setup", *arguments, code=2, HF_HUB_OFFLINE="1").stderr
    assert list(repo.home.rglob("models.jsonl")) == []


def test_reranking_without_a_reranker_names_the_remedy(repo):
    assert "Run `tacitlint memory setup --reranker`" in repo.cli("recall", "cats", "--rerank", code=2).stderr


def test_without_the_extra_recall_still_works(with_model, wheel_scripts):
    with_model.cli("remember", "Cats purr")
    shown = with_model.run(wheel_scripts / "tacitlint", "recall", "cats").stdout
    assert "cats-purr" in shown
    assert "`memory` extra" in shown


def test_without_the_extra_setup_says_how_to_install_it(repo, wheel_scripts):
    assert "`memory` extra" in repo.run(wheel_scripts / "tacitlint", "memory", "setup", code=2).stderr
