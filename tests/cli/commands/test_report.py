import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from selenium import webdriver

from support.repo import NO_PRINT

HOSTILE = "Mind `<img src=x onerror=\"document.title='run'\">` & </td><script>document.title='run'</script> {{ 7*7 }}"


@pytest.fixture
def busy(no_print):
    """A lesson hit twice before its promotion and once after, with blocks at two gates and a waiver."""
    repo = no_print
    lesson = repo.json("capture", "Use `yaml.safe_load`, not `yaml.load`.", "--source", "pr 1")["id"]
    repo.cli("capture", "--same-as", lesson, "--source", "pr 2")
    for file in (repo.root / "papercuts/log").glob("pr-1*"):
        earlier = (datetime.now(UTC) - timedelta(days=70)).isoformat()
        file.write_text(json.dumps(json.loads(file.read_text()) | {"time": earlier}) + "\n")
    repo.cli("promote")
    repo.cli("capture", "--same-as", lesson, "--source", "pr 3")
    repo.add_check("idle", NO_PRINT | {"paths": "nowhere/"})
    repo.commit({"papercuts/due.md": f"- {HOSTILE} [hits: 2, id: hostile]\n"})
    repo.write({"papercuts/candidates/c.md": "- Use `b()`, not `a()`. [hits: 2, id: mined]\n"})
    repo.write(
        {
            "../i.md": "---\nid: test-first\ntrigger: <b>before</b> a commit\nconfidence: 0.7\n---\n## Action\nRun the tests.\n"
        }
    )
    repo.cli("instincts", "import", "../i.md")
    for _ in range(2):
        repo.try_write("a.py", "yaml.load(f)\n")
    repo.stage({"b.py": "print(1)\nprint(2)  # tacitlint: ignore[no-print] a banner\n"})
    repo.cli("check", "--staged", code=1)
    return repo


def test_the_leaderboard(busy):
    board = busy.json("report", code=0)
    top = board["lessons"][0]
    assert (top["hits"], top["hits_after"], top["state"]) == (3, 1, "promoted")
    assert [(own["before"], own["after"]) for own in top["months"] if own["before"]] == [(1, 0), (1, 1)]
    assert board["gates"] == {"write": 2, "commit": 1}
    assert (board["due"], board["often_waived"], board["never_fired"]) == (
        ["hostile"],
        ["no-print"],
        ["idle"],
    )
    said = busy.cli("report").stdout
    assert said.splitlines()[1].split()[:4] == ["3", "1", "2", "promoted"]
    assert "no-print was waived in 1 of 2 cases: `tacitlint demote no-print`" in said


def test_a_project_with_nothing_yet(repo):
    assert "0 lessons, 0 checks" in repo.cli("report").stdout
    assert "None yet" in repo.cli("report", "--html", "-").stdout


@pytest.fixture
def browser(tmp_path):
    if not shutil.which("chromedriver"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "no-sandbox",
        "disable-background-networking",
        f"user-data-dir={tmp_path}/browser",
    ):
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"), env=os.environ | {"HOME": str(tmp_path)})
    with webdriver.Chrome(options, service) as driver:
        yield driver


def test_the_page_in_a_browser(busy, browser, wheel_scripts):
    busy.run(wheel_scripts / "tacitlint", "report", "--html")
    browser.get((busy.root / "tacitlint-report.html").as_uri())
    said = {own.get_attribute("id"): own.text for own in browser.find_elements("tag name", "section")}
    assert HOSTILE.replace("`", "") in said["lessons"] and browser.title == "tacitlint: project"
    assert not browser.find_elements("css selector", "script, img, b, link, [src], [href]")
    assert "tacitlint promote hostile" in said["attention"] and "demote no-print" in said["attention"]
    assert "write 2" in said["gates"] and "idle error 0 0 0 of 0 never fired" in said["checks"]
    assert "accept mined" in said["candidates"] and "<b>before</b> a commit" in said["instincts"]
    drawn = [own for own in browser.find_elements("css selector", "rect:not(.axis)") if own.rect["height"]]
    assert [own.get_dom_attribute("class") for own in drawn] == ["before", "before", "after", "promotion"]
