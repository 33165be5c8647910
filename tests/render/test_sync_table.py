def sections(repo, rules, *options):
    """Return the sections of the table that `sync` prints for these rules, each as its lines."""
    repo.write({"AGENTS.md": "".join(f"- {rule}\n" for rule in rules)})
    return [section.splitlines() for section in repo.cli("sync", *options).stdout.split("\n\n")]


def test_a_checks_row_has_its_rules_line_and_its_old_findings(repo):
    repo.commit({"a.py": "eval(x)\neval(y)\n"})
    headline, blocks, _next = sections(repo, ["Never call `eval()`."])
    assert headline == ["1 rule in AGENTS.md, 1 with a check."]
    assert blocks == ["Blocks (1)", "  AGENTS.md", "    1  never-call-eval  Never call `eval()`.  2 old"]


def test_only_the_first_pending_rules_are_listed(repo):
    _headline, no_check, _next = sections(repo, [f"Always keep module {number} tidy." for number in range(7)])
    assert no_check[:3] == [
        "No check (7)",
        "  7 pending: a model has to read these",
        "      AGENTS.md:1  Always keep module 0 tidy.",
    ]
    assert no_check[7:] == ["      and 2 more, listed in tacitlint.lock"]


def test_a_dry_run_says_what_it_would_remove(repo):
    repo.commit({"a.py": ""})
    sections(repo, ["Never call `eval()`."])
    _headline, removals, _next = sections(repo, [], "--dry-run")
    assert removals == ["Would remove checks/never-call-eval.toml: no rule asks for it now."]
