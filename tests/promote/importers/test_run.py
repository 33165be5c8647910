from tacitlint.core.project import Project
from tacitlint.papercuts.store import Store
from tacitlint.promote.importers import run


def test_a_folder_is_imported_with_progress_and_one_read_of_the_store(repo, monkeypatch):
    topics = ["queues", "caches", "sockets", "threads", "cursors"]
    repo.write({f"old/{topic}.md": f"- Close {topic} yourself.\n" for topic in topics})
    reads, bars = [], []
    read = Store.read
    monkeypatch.setattr(Store, "read", lambda store: reads.append(store) or read(store))
    monkeypatch.setattr(
        run.progress, "track", lambda items, total, label: bars.append((label, total)) or items
    )
    monkeypatch.chdir(repo.root)
    assert len(run.import_paths(Project(str(repo.root)), ["old"])) == 5
    assert len(reads) == 1
    assert bars == [("Importing", 5)]
