"""`sync` with no model."""

import tomllib

import pytest

RULES = """\
# Shop

The shop is a Django app.

## Rules

- Never use `os.system`.
- Think before you write.
- FORBIDDEN: `pip install`
"""
SYSTEM = "import os\nos.system('a')\n"


@pytest.fixture
def synced(bare_repo):
    bare_repo.commit({"AGENTS.md": RULES, "CLAUDE.md": "@AGENTS.md\n", "old.py": SYSTEM})
    bare_repo.cli("sync")
    bare_repo.commit()
    return bare_repo


def outcomes(repo, *options):
    rules = repo.json("sync", *options)["rules"]
    return [(rule["file"], rule["line"], rule["outcome"], *rule["checks"]) for rule in rules]


def checks(repo):
    return sorted(path.stem for path in repo.root.glob("checks/*.toml"))


def severity(repo, name):
    return tomllib.loads(repo.read(f"checks/{name}.toml")).get("severity", "error")


def test_the_table(bare_repo):
    bare_repo.commit({"AGENTS.md": RULES, "old.py": SYSTEM})
    assert bare_repo.cli("sync").stdout == (
        "3 rules in AGENTS.md, 2 with a check.\n"
        "\n"
        "Blocks (2)\n"
        "  AGENTS.md\n"
        "    7  never-use-os-system    Never use `os.system`.  1 old\n"
        "    9  forbidden-pip-install  FORBIDDEN: `pip install`.\n"
        "\n"
        "No check (1)\n"
        "  1 pending: a model has to read these\n"
        "      AGENTS.md:8  Think before you write.\n"
        "\n"
        "Next\n"
        "  tacitlint sync --draft                 have a model read the pending rules\n"
        "  tacitlint explain never-use-os-system  see a check, and the evidence that it passed\n"
        "  tacitlint check                        list the old findings; only new ones block\n"
        "  tacitlint init                         enforce the checks in the agent and in git\n"
    )


def test_json_has_every_statement(synced):
    assert outcomes(synced, "--check") == [
        ("AGENTS.md", 3, "description"),
        ("AGENTS.md", 7, "check", "never-use-os-system"),
        ("AGENTS.md", 8, "pending"),
        ("AGENTS.md", 9, "check", "forbidden-pip-install"),
        ("CLAUDE.md", 1, "description"),
    ]


def test_the_checks_block_with_no_made_up_hint(synced):
    for reply in (synced.try_write("a.py", SYSTEM), synced.try_bash("pip install a")):
        assert reply.decision == "deny"
        assert "passes:" not in reply.reason


def test_explain_shows_the_evidence(synced):
    assert (
        "It passes its bad example in a document, in a comment"
        in synced.cli("explain", "never-use-os-system").stdout
    )


def test_a_dry_run_writes_nothing(bare_repo):
    bare_repo.commit({"AGENTS.md": RULES})
    assert "never-use-os-system" in bare_repo.cli("sync", "--dry-run").stdout
    assert bare_repo.git("status", "--porcelain", "--ignored") == ""


def test_no_rules_file_is_said(bare_repo):
    assert "No rules file was read" in bare_repo.cli("sync").stdout
    assert bare_repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(RULES, id="unchanged"),
        pytest.param(RULES.replace("- Never use `os.system`.\n", "") + "\n## Safety\n\n* Never use\n  `os.system`.\n", id="moved and wrapped"),
        pytest.param("\ufeff" + RULES.replace("\n", "\r\n"), id="saved on Windows"),
    ],
)  # fmt: skip
def test_the_same_rules_change_nothing(synced, text):
    synced.commit({"AGENTS.md": text})
    synced.cli("sync", "--check")
    synced.cli("sync")
    assert synced.git("status", "--porcelain") == ""


def test_a_rule_that_moves_to_another_file_keeps_its_check(synced):
    synced.write({"AGENTS.md": None, "CLAUDE.md": RULES})
    synced.cli("sync", "--check")
    synced.cli("sync")
    assert 'source = "CLAUDE.md"' in synced.read("checks/never-use-os-system.toml")


def test_a_changed_rule_fails_the_check_and_the_audit(synced):
    synced.commit({"AGENTS.md": RULES.replace("os.system", "os.popen")})
    error = 'never-use-os-system enforces a rule that has changed or gone from AGENTS.md: "Never use `os.system`."'
    assert error in synced.cli("sync", "--check", code=1).stdout
    assert error in synced.cli("audit", "--local", code=1).stdout
    assert synced.git("status", "--porcelain") == ""


def test_a_changed_rule_is_drafted_again(synced):
    synced.write({"AGENTS.md": RULES.replace("os.system", "os.popen")})
    assert "Removed checks/never-use-os-system.toml" in synced.cli("sync").stdout
    assert checks(synced) == ["forbidden-pip-install", "never-use-os-popen"]


def test_a_changed_scope_is_a_changed_rule(synced):
    synced.write({"AGENTS.md": RULES.replace("## Rules", "## In `src/`")})
    synced.cli("sync")
    assert tomllib.loads(synced.read("checks/never-use-os-system.toml"))["paths"] == ["src/**"]


def test_a_reworded_rule_keeps_the_id_that_waivers_name(synced):
    synced.write({"AGENTS.md": RULES.replace("Never use", "Do not use")})
    synced.cli("sync")
    assert "Do not use" in synced.read("checks/never-use-os-system.toml")


def test_a_check_that_does_not_load_is_named(synced):
    synced.write({"checks/never-use-os-system.toml": "bad = ["})
    assert "never-use-os-system.toml does not load" in synced.cli("sync", "--check", code=2).stderr


def test_a_file_that_git_now_ignores_keeps_its_checks(synced):
    synced.write({".gitignore": "AGENTS.md\n"})
    synced.git("rm", "--cached", "AGENTS.md")
    assert "git now ignores it" in synced.cli("sync", code=2).stderr
    assert len(checks(synced)) == 2


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param({"AGENTS.md": "@style.md\n".encode("utf-16")}, id="not UTF-8"),
        pytest.param({".gitignore": "AGENTS.md\n"}, id="ignored"),
    ],
)
def test_the_imports_of_an_unreadable_file_keep_their_checks(repo, damage):
    repo.write({"AGENTS.md": "@style.md\n", "style.md": "- Never use `os.system`.\n", "a.py": ""})
    repo.cli("sync")
    repo.write(damage)
    assert "style.md was not read" in repo.cli("sync", code=2).stderr
    assert len(checks(repo)) == 1

    repo.write({"AGENTS.md": "@style.md\n", ".gitignore": ""})
    repo.cli("sync", "--check")
    repo.write({"AGENTS.md": "# No imports\n"})
    repo.cli("sync")
    assert len(checks(repo)) == 0


def test_a_check_whose_rule_and_lock_are_gone_is_stale(synced):
    synced.write({"tacitlint.lock": None, "AGENTS.md": "- Never use `os.system`.\n"})
    assert synced.json("sync")["stale"] == ["forbidden-pip-install"]


@pytest.mark.parametrize(
    "text",
    [
        "These rules apply only to the `web/` folder.\n\n- Never use `os.system`.\n",
        "- Never call `sys.exit()`.\n- Exception: `src/cli.py` may call it.\n",
        "## Forbidden\n\nUse these instead.\n\n- `pnpm install`\n",
        "## Never\n\n### Instead\n\n- `uv add`\n",
        "## Production code\n\n- No `console.log`.\n",
        "## Migrations\n\n- Never import `app.models`.\n",
        "- Don't import `lodash`. Use `lodash/get` instead.\n",
        "- Never call `exec()` in `api/`. Never use `os.popen` anywhere.\n",
    ],
)
def test_a_rule_that_its_surroundings_narrow_gets_no_guess(bare_repo, text):
    bare_repo.write({"AGENTS.md": text, "migrations/a.py": "", "b.py": ""})
    bare_repo.cli("sync")
    assert checks(bare_repo) == []


def test_a_new_rule_is_a_warning(synced):
    synced.write({"AGENTS.md": RULES + "- Never call `eval()`.\n"})
    assert "warning: AGENTS.md:10 is a new rule" in synced.cli("sync", "--check").stdout


def test_a_lost_check_is_named_and_made_again(synced):
    synced.write({"checks/never-use-os-system.toml": None})
    assert "its file is gone" in synced.cli("sync", "--check", code=1).stdout
    synced.cli("sync")
    assert "never-use-os-system" in checks(synced)


def test_an_edited_check_outlives_its_rule_as_stale(synced):
    edited = synced.read("checks/never-use-os-system.toml").replace("Never use", "Do not use")
    synced.write({"checks/never-use-os-system.toml": edited, "AGENTS.md": "- Think.\n"})
    assert synced.json("sync", code=0)["stale"] == ["never-use-os-system"]
    assert synced.read("checks/never-use-os-system.toml") == edited
    assert "never-use-os-system is stale" in synced.cli("sync", "--check").stdout


def test_a_lost_lock_adopts_the_checks(synced):
    synced.write({"tacitlint.lock": None})
    synced.cli("sync")
    assert synced.git("status", "--porcelain", "checks") == ""


def test_a_check_from_promote_is_adopted_and_never_removed(bare_repo):
    released = 'message = "Never use `os.system` here."\nsource = "AGENTS.md"\nbad = ["os.system()"]\ngood = ["fine()"]\n'
    bare_repo.write({"AGENTS.md": "- Never use `os.system` here.\n", "tacitlint.toml": ""})
    bare_repo.write({"checks/shell.toml": released + '[python]\nname = "os.system"\n'})
    assert outcomes(bare_repo) == [("AGENTS.md", 1, "check", "shell")]
    assert "fine()" not in bare_repo.try_write("a.py", SYSTEM).reason
    bare_repo.write({"AGENTS.md": ""})
    bare_repo.cli("sync")
    assert checks(bare_repo) == ["shell"]


def test_two_branches_merge_their_locks(bare_repo):
    repo, rules = bare_repo, "- Think.\n"
    repo.write({"AGENTS.md": rules})
    repo.cli("sync")
    repo.commit()
    for branch, text in (("one", "- Never call `eval()`.\n" + rules), ("two", rules + "- No `os.popen`.\n")):
        repo.git("checkout", "-qb", branch, "main")
        repo.write({"AGENTS.md": text})
        repo.cli("sync")
        repo.commit()
    repo.git("merge", "one")
    assert "is in step" in repo.cli("sync", "--check").stdout


def test_every_kind_of_rules_file_is_found(bare_repo):
    names = [".claude/rules/a/b.md", ".cursor/rules/c.mdc", ".cursorrules", ".github/copilot-instructions.md"]
    names += [".github/instructions/d.instructions.md", "GEMINI.md", "web/CLAUDE.md"]
    bare_repo.write(dict.fromkeys([*names, "README.md"], "- Think.\n"))
    assert sorted(rule[0] for rule in outcomes(bare_repo)) == names


def test_sources_replace_the_usual_files(bare_repo):
    bare_repo.write(
        {"tacitlint.toml": 'sources = ["docs/*.md"]\n', "AGENTS.md": RULES, "docs/a.md": "- Think.\n"}
    )
    assert outcomes(bare_repo) == [("docs/a.md", 1, "pending")]


def test_a_linked_or_copied_rule_counts_once(bare_repo):
    bare_repo.write({"AGENTS.md": RULES, "GEMINI.md": RULES})
    (bare_repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert {rule[0] for rule in outcomes(bare_repo)} == {"AGENTS.md", "GEMINI.md"}
    assert len(checks(bare_repo)) == 2


def test_a_nested_file_speaks_for_its_folder(bare_repo):
    bare_repo.write({"api/AGENTS.md": "See @docs/rules.md.\n", "api/docs/rules.md": RULES})
    bare_repo.cli("sync")
    assert bare_repo.try_write("api/a.py", SYSTEM).decision == "deny"
    assert bare_repo.try_write("a.py", SYSTEM).decision is None
    assert bare_repo.try_bash("cd api && pip install a").decision == "deny"
    assert bare_repo.try_bash("pip install a").decision is None


def test_imports_that_loop_or_lead_away_are_named_and_not_read(bare_repo):
    imports = "@docs/a.md @../outside.md @~/notes.md @link.md @gone.md `@quoted.md` @scope/package\n"
    bare_repo.write({"CLAUDE.md": imports, "docs/a.md": "@../CLAUDE.md\n", "../outside.md": RULES})
    (bare_repo.root / "link.md").symlink_to("../outside.md")
    assert bare_repo.cli("sync").stderr.splitlines() == [
        "note: docs/a.md imports ../CLAUDE.md, which imports it in turn. Each was read once.",
        "note: CLAUDE.md imports ../outside.md, which is outside the repository, so it was not read.",
        "note: CLAUDE.md imports ~/notes.md, which is outside the repository, so it was not read.",
        "note: CLAUDE.md imports link.md, which is outside the repository, so it was not read.",
        "note: CLAUDE.md imports gone.md, which does not exist.",
    ]
    assert checks(bare_repo) == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("AGENTS.md", RULES.encode("utf-16"), "AGENTS.md could not be read: it has NUL bytes"),
        (
            "AGENTS.md",
            "<<<<<<< ours\n" + RULES,
            "AGENTS.md could not be read: line 1: an unresolved merge conflict",
        ),
        (
            "tacitlint.lock",
            "version = 1\n<<<<<<< ours\n",
            "tacitlint.lock: line 2 has a merge conflict marker",
        ),
        ("tacitlint.lock", "rules = [", "tacitlint.lock: is not valid TOML"),
        ("tacitlint.lock", "version = 1\nrules = [{ file = 1 }]", "`rules.file` must be a string"),
        ("tacitlint.lock", "version = 2", "needs a newer tacitlint"),
    ],
)
@pytest.mark.parametrize("options", [[], ["--check"]])
def test_bad_input_is_named_and_loses_nothing(synced, name, content, cause, options):
    synced.commit({name: content})
    assert cause in synced.cli("sync", *options, code=2).stderr
    assert synced.git("status", "--porcelain") == ""


def test_a_wrong_check_block_fails(bare_repo):
    block = '- No naps.\n  ```check\n  bad = ["rest()"]\n  good = ["a"]\n  [python]\n  call = "nap"\n  ```\n'
    bare_repo.write({"AGENTS.md": block})
    assert "AGENTS.md:1: the check from its check block misses" in bare_repo.cli("sync", code=1).stderr


@pytest.mark.parametrize(("before", "after", "expected"), [(2, 1, "error"), (0, 2, "warning")])
def test_only_commits_made_since_the_rule_count(bare_repo, before, after, expected):
    for number in range(before):
        bare_repo.commit({f"before{number}.py": SYSTEM})
    bare_repo.commit({"AGENTS.md": RULES})
    for number in range(after):
        bare_repo.commit({f"after{number}.py": SYSTEM})
    bare_repo.commit({"AGENTS.md": RULES.replace("use `os", "use\n  `os")})
    bare_repo.cli("sync")
    assert severity(bare_repo, "never-use-os-system") == expected


def test_files_that_seldom_changed_together_give_a_warning(bare_repo):
    for number in range(3):
        bare_repo.commit({"a.json": f"[{number}]"})
    bare_repo.write({"AGENTS.md": "- Keep `a.json` and `b.json` in sync.\n"})
    assert "3 of the 3 recent commits that touch its paths" in bare_repo.cli("sync").stdout


def test_all_errors_together_may_stop_five_commits(bare_repo):
    names = ["system", "popen", "execv", "fork", "kill", "chdir"]
    bare_repo.commit({"AGENTS.md": "".join(f"- No `os.{name}`.\n" for name in names)})
    for name in names:
        bare_repo.commit({f"{name}.py": f"os.{name}()\n"})
    bare_repo.cli("sync")
    assert [severity(bare_repo, f"no-os-{name}") for name in names] == ["error"] * 5 + ["warning"]


def test_import_leaves_descriptions_out(repo):
    repo.write(
        {
            "CLAUDE.md": "## Layout\n\n- `src/` holds the code.\n- The shop is a Django app.\n\n## Notes\n\n- The worker polls Redis.\n- Keep it small.\n"
        }
    )
    repo.cli("import", "CLAUDE.md")
    assert [lesson["text"] for lesson in repo.json("list")["papercuts"]] == ["Keep it small."]


def test_promote_from_takes_several_paths_and_follows_imports(bare_repo):
    bare_repo.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULES, "docs/a.md": "- No `os.popen`.\n"})
    bare_repo.cli("promote", "--from", "CLAUDE.md", "--from", "docs")
    assert checks(bare_repo) == ["forbidden-pip-install", "never-use-os-system", "no-os-popen"]
