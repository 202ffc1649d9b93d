"""Adopting a site that already has pages, and looking after them from then on."""

import json
from datetime import UTC, datetime

import pytest

from rule_pool.system.errors import InputError, RefusedError
from tasks.evolution.nightly import run_nightly
from tests.support.endpoint import marked, scripted
from tests.support.office import AGENTS, forbid, row, rule
from tests.support.site import FEES, PAGES, git, write

ENGLISH, CHINESE = "The fee is $50.\n", "费用为50美元。\n"


def printed(site, *words):
    return json.loads(site.cli(*words, "--json").stdout)


def rechecked(site):
    found = printed(site, "recheck")["documents"]
    return {one["name"]: [row["rule_id"] for row in one["rules"]] for one in found}


@pytest.mark.door("adopt")
def test_every_page_is_live_and_never_approved(site, endpoint):
    site.office.settings("# Ours.").rules(forbid("A", "guaranteed"), rule("J"))
    write(site.root, PAGES)
    report = site.office.json("adopt", "docs")

    assert report["adopted"] == ["en/about", "en/fees", "zh/about"]
    assert report["pairs"] == [{"original": "en/about", "edition": "zh/about", "differences": 1}]
    assert [(one["rule_id"], one["findings"], one["unchecked"]) for one in report["rules"]] == [
        ("A", 1, 0),
        ("J", 0, 3),
    ]
    assert {(one["state"], one["approved"]) for one in site.documents().values()} == {("live", False)}
    files = (file for file in (site.root / "docs").rglob("*") if file.is_file())
    assert {str(file.relative_to(site.root)): file.read_text() for file in files} == PAGES
    assert "# Ours." in (site.root / "ruleproof.toml").read_text()
    assert not endpoint.asked
    assert printed(site, "jobs")["jobs"] == []
    assert [one["approvers"] for one in printed(site, "audit")["publications"]] == [[], [], []]
    assert printed(site, "contracts")["contracts"] == []
    assert "Contract at publish" in site.shown(site.job(site.documents()["en/about"]["job"]))
    with pytest.raises(RefusedError, match="No approved publication"):
        site.cli("verify", "docs/en/fees.md")


def test_git_leaves_the_key_out_even_of_a_folder_that_was_there_already(site):
    (site.root / ".ruleproof").mkdir()
    assert ".ruleproof" not in git(site.with_git().remote, "ls-tree", "--name-only", "main")


def test_the_settings_keep_their_byte_order_mark(site):
    (settings := site.root / "ruleproof.toml").write_text("\ufeff# Ours.\n")
    site.adopt(pages=PAGES)
    assert settings.read_text().startswith("\ufeff# Ours.\n")


def test_a_dry_run_leaves_no_trace(site):
    settings = (site.root / "ruleproof.toml").read_text()
    assert len(site.adopt("--dry-run", pages=PAGES)["adopted"]) == 3
    assert (site.root / "ruleproof.toml").read_text() == settings
    assert not (site.root / ".ruleproof").exists()


@pytest.mark.parametrize(
    ("original", "edition", "next_original", "next_edition"),
    [
        ("en/a", "zh/a", "en/b", "zh/b"),
        ("a", "zh-cn/a", "guide/b", "zh-cn/guide/b"),
        ("_articles/a", "_articles/zh-Hans/a", "_articles/b", "_articles/zh-Hans/b"),
        ("guide/_index", "guide/_index.zh", "b", "b.zh"),
        ("a.en", "a.zh-CN", "b.en", "b.zh-CN"),
    ],
)
def test_editions_are_paired_and_named_by_the_layout(site, original, edition, next_original, next_edition):
    pages = {original: ENGLISH, edition: CHINESE, next_original: ENGLISH, "ja/a": "料金は50ドルです。\n"}
    report = site.adopt(pages={f"docs/{name}.md": text for name, text in pages.items()})
    assert report["pairs"] == [{"original": original, "edition": edition, "differences": 0}]
    assert site.run(CHINESE, "", "--edition-of", next_original).order.name == next_edition


def test_the_original_language_can_be_turned_round_and_is_remembered(site):
    site.adopt(pages=PAGES)
    assert site.adopt("--original", "zh")["changed"] == ["en/about", "zh/about"]
    site.adopt(pages={"docs/zh/fees.md": CHINESE})
    assert {name: one["edition_of"] for name, one in site.documents().items() if one["edition_of"]} == {
        "en/about": "zh/about",
        "en/fees": "zh/fees",
    }


def test_adopting_again_takes_what_is_new_and_never_launders_an_approved_page(site):
    site.adopt(pages=PAGES | {"docs/old.md": "It is old.\n"})
    assert (site.adopt()["adopted"], site.adopt()["changed"]) == ([], [])
    site.publish(FEES.replace("50", "80"), "en/fees")
    site.withdraw("old")
    edits = {
        "new": "It is new.\n",
        "en/about": "We opened in 2020.\n",
        "en/fees": FEES,
        "old": "It is back.\n",
    }
    write(site.root, {f"docs/{name}.md": text for name, text in edits.items()})
    assert printed(site, "recheck")["not_adopted"] == ["new.md", "old.md"]

    report = site.adopt()
    assert (report["adopted"], report["changed"]) == (["new"], ["en/about"])
    assert sorted(one["path"] for one in report["left"]) == ["en/fees.md", "old.md"]
    assert site.documents()["zh/about"]["stale"]


def test_adopting_again_follows_a_page_that_was_renamed_unless_it_was_approved(site):
    def live():
        return [name for name, one in site.documents().items() if one["state"] == "live"]

    site.adopt(pages={"docs/en/a.md": ENGLISH, "docs/zh/a.md": CHINESE, "docs/b.md": "B.\n"})
    site.publish("Approved.\n", "b")
    for name in ("en/a", "zh/a", "b"):
        (site.root / f"docs/{name}.md").rename(site.root / f"docs/{name}2.md")
    assert "Start with: ruleproof adopt docs" in site.cli("recheck").stdout
    assert "no longer live: en/a, zh/a." in site.cli("adopt", "docs", "--dry-run").stdout
    report = site.adopt()
    assert (report["gone"], [one["path"] for one in report["left"]]) == (["en/a", "zh/a"], ["b.md"])
    site.withdraw("b")
    assert (live(), site.cli("recheck").exit_code) == (["b2", "en/a2", "zh/a2"], 0)
    assert "removed or renamed" in site.cli("audit", "--csv").stdout
    assert site.cli("health").exit_code == 0

    site.adopt(pages={"docs/zh/a.md": CHINESE, "docs/en/a.md": ENGLISH})
    assert site.documents()["zh/a"]["edition_of"] == "en/a" in live()
    site.adopt(pages={"docs/b2.md": None})
    job = site.command("restore", "b2", "--version", 1)
    assert "removed or renamed since" in site.shown(job)
    site.approve(job, "It is needed.")
    assert site.cli("verify", "--live", "docs/b2.md").exit_code == 0


def test_what_cannot_be_adopted_is_named(site):
    write(
        site.root, {"docs/a.md": "A.\n", "docs/a.mdx": "A.\n", "docs/b: c.md": "B.\n", "docs/robots.txt": "R"}
    )
    (site.root / "docs/gb.md").write_bytes(CHINESE.encode("gb18030"))
    (site.root / "docs/link.md").symlink_to(site.root / "rules.yaml")
    write(site.root, {".gitignore": "build/\n", "docs/build/a.md": "A.\n", "docs/notes.org": "Notes.\n"})
    report = site.adopt()
    assert report["adopted"] == ["a"]
    left = sorted(one["path"] for one in report["left"])
    assert left == ["a.mdx", "b: c.md", "build", "gb.md", "link.md", "notes.org"]
    with pytest.raises(InputError, match=r"has this page as gb\.md"):
        site.run("A text.\n", "GB")
    with pytest.raises(InputError, match="adopted already"):
        site.cli("adopt", "rules")


def test_rechecks_and_health_cover_the_backlog_and_later_rules(site):
    site.adopt(pages=PAGES)
    assert rechecked(site) == {"en/about": ["A"], "zh/about": ["EDITION"]}
    assert "something new" not in " ".join(run_nightly(site.office.workspace, datetime.now(UTC)).digest)

    site.office.rules(forbid("A", "guaranteed", risk="L2"), forbid("B", "fee", paths=["docs/en/**"]))
    assert "something new: 1." in " ".join(run_nightly(site.office.workspace, datetime.now(UTC)).digest)
    health = {one["rule_id"]: (one["applied"], one["violated"]) for one in printed(site, "health")["rules"]}
    assert health == {"A": (2, 1), "B": (0, 1)}


@pytest.mark.parametrize(
    ("file", "live", "draft", "published"),
    [
        (
            "a.markdown",
            "---\r\ntitle: A\r\n---\r\n\r\nOld.\r\n",
            "New.\n",
            "---\r\ntitle: A\r\n---\r\n\r\nNew.\r\n",
        ),
        *(
            ("a.md", f"{head}\nOld.\n\n---\n", "New.\n", f"{head}\n\nNew.\n")
            for head in ("---\n---", "+++\n[params]\na = 1\n+++", '{\n  "menu": {\n    "a": 1\n  }\n}')
        ),
        ("a.md", "\ufeff---\na: 1\n---\nOld.\n", "New.\n", "\ufeff---\na: 1\n---\n\nNew.\n"),
        ("a.html", "\ufeff<p>旧的。</p>\n", "\ufeff<p>新的。</p>\n", "\ufeff<p>新的。</p>\n"),
        ("a.mdx", "<Note>Old.</Note>\n", "<Note>New.</Note>\n", "<Note>New.</Note>\n"),
        ("a.asciidoc", "= A\n\nOld.\n", "= A\n\nNew.\n", "= A\n\nNew.\n"),
        ("a.html", "<h1>A</h1><p>Old.</p>\n", "<h1>A</h1><p>New.</p>\n", "<h1>A</h1><p>New.</p>\n"),
    ],
)
def test_a_page_keeps_its_name_format_front_matter_and_line_endings(site, file, live, draft, published):
    site.adopt(pages={f"docs/{file}": live, file: draft})
    job = site.command("run", "--draft", file, "--name", "a")
    assert "nobody has approved it" in site.shown(job)
    site.approve(job)
    assert [(one.name, one.read_bytes().decode()) for one in (site.root / "docs").iterdir()] == [
        (file, published)
    ]
    assert site.cli("verify", "--live", f"docs/{file}").exit_code == 0

    site.withdraw("a")
    site.approve(site.command("restore", "a", "--version", 1), "It was right.")
    assert (site.root / "docs" / file).read_bytes().decode() == live


@pytest.mark.door("restore")
def test_a_restored_text_is_not_mended_on_the_way(site, prefect):
    site.adopt(pages=PAGES)
    site.publish(ENGLISH, "en/fees")
    site.office.rules(rule("R", check=[{"replace": {"fee": "charge"}}]))
    job = site.job(site.office.json("restore", "en/fees", "--version", 1, code=3)["job"])
    assert (job.text, row(job, "R").status) == (FEES, "violated")
    assert "puts back the text of version 1" in site.shown(job)
    with pytest.raises(InputError, match="no version 3"):
        site.cli("restore", "en/fees", "--version", 3)


def test_a_translation_still_finds_its_originals_picture(site, endpoint):
    site.adopt(pages=PAGES)
    site.set(AGENTS.format(url=endpoint.url))
    chinese = "---\ntitle: 费用\n---\n\n# 费用\n\n费用为50美元。\n\n![图表](chart.png)\n"
    endpoint.scripts["writer"] = lambda asked: (
        marked(chinese) if asked.prompt.startswith("Translate") else scripted()(asked)
    )
    job = site.command("run", "--edition-of", "en/fees")
    assert (job.text, row(job, "EDITION").status) == (chinese.replace("(chart", "(../en/chart"), "applied")


def test_fix_mends_adopted_pages_and_spares_approved_ones(site):
    site.adopt(pages={"docs/a.md": ENGLISH, "docs/b.md": "B.\n"})
    site.publish(ENGLISH, "b")
    site.office.rules(rule("R", check=[{"replace": {"fee": "charge"}}]))
    site.cli("check", "docs", "docs/b.md", "--fix")
    assert [(site.root / f"docs/{name}.md").read_text() for name in "ab"] == ["The charge is $50.\n", ENGLISH]


def test_the_sites_pages_are_sources_for_other_pages_and_keep_their_audience(site):
    site.adopt(pages=PAGES | {"docs/_index.md": "---\ntitle: Home\n---\n"})
    for name, head in {"a": "---\ndraft: true\n---", "b": "+++\ndraft = true\n+++", "_drafts/c": ""}.items():
        write(site.root, {f"docs/{name}.md": f"{head}\nThe fee is embargoed.\n"})
    site.publish("The fee will double.\n", "plan", "--audience", "board")
    site.set('[library]\nfolders = ["docs"]')

    assert [hit["doc_id"] for hit in printed(site, "library", "search", "fee")["hits"]] == ["docs/en/fees"]
    assert len(printed(site, "library", "search", "fee", "--audience", "board")["hits"]) == 2
    assert printed(site, "library", "sync")["problems"] == []
    settings = site.root / "ruleproof.toml"
    settings.write_text(settings.read_text().replace("[publish]", '[publish]\ncitations = "footnotes"'))
    citing = "The fee is $50. [source: docs/en/fees]\n"
    assert "[Fees](/en/fees)" in site.run(citing, "news").text
    assert row(site.run(citing, "zh/fees"), "CLAIMS").status == "violated"
