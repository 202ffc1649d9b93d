"""The `links` detector, in `check` and in a job."""

import pytest

from rule_pool.documents import parse
from tasks.check.document import check_document
from tasks.editions.linking import with_own_links
from tests.support.office import row, rule


def with_links(office, **options):
    return office.rules(rule("L", check=[{"links": options}], risk="L2"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[a](guide.md#set-up), [b](guide#安装), [c](guide.html), [d](#top), [e](#own-heading)", ""),
        ("![a](img/a%20b.png), [b](/guide?x=1), [c](../site/guide/), [d](page.md#own-heading)", ""),
        ("[a](https://example.org/gone), <mei@example.org>, `[b](gone.md)`, [c]({{ url }})", ""),
        ("[a](gone.md)", "The link leads to gone.md, which is not there."),
        ("!!! note\n\n    See [a](gone.md).", "The link leads to gone.md, which is not there."),
        ("[a][b]\n\n[b]: /gone", "The link leads to /gone, which is not there."),
        ('See <img src="gone.png">.', "The link leads to gone.png, which is not there."),
        ("[a](guide.md#gone)", "guide.md has no heading or anchor #gone."),
        ("[a](#set-up)", "This page has no heading or anchor #set-up."),
        ("See www.example.org, [a](img/) and [b](tel:123).", ""),
        ("[a](www.example.org/guide)", "The link leads to www.example.org/guide, which is not there."),
        ("[a](guide.md:12)", "The link leads to guide.md:12, which is not there."),
        ("[a](emptied/)", "The link leads to emptied/, which is not there."),
        ("[a](img/#gone)", "img/ has no heading or anchor #gone."),
        ("[a]()", "The link has no address."),
        ("See file:///Users/mei/a.md", "path on one computer"),
        ("[a](C:\\Users\\mei\\a.md)", "path on one computer"),
        ("[a](/Users/mei/a.md)", "path on one computer"),
    ],
)
def test_links_are_followed_from_the_file(office, text, fault):
    site = office.root / "site"
    (site / "img").mkdir(parents=True)
    (site / "img/a b.png").touch()
    (site / "emptied").mkdir()
    (site / "guide.md").write_text("# Set up!\n\n## 安装\n")
    workspace = with_links(office, root="site").workspace
    (found,) = check_document(workspace, parse(f"# Own heading\n\n{text}\n"), path=site / "page.md")
    assert (found.status, len(found.evidence)) == (("violated", 1) if fault else ("applied", 0))
    assert all(fault in one.note for one in found.evidence)


def test_a_link_that_cannot_be_followed_is_no_pass(office):
    assert check_document(with_links(office).workspace, parse("[a](guide.md)"))[0].status == "unknown"
    job = office.settings('[publish]\ncommand = ["true"]', models=False).run(draft="[a](guide.md)")
    assert (row(job, "L").status, "root" in row(job, "L").note) == ("unknown", True)


def test_a_job_follows_links_from_where_it_will_be_published(office):
    with_links(office).settings(models=False).publish("# Guide\n", "guide")
    assert row(office.run(draft="[a](../guide.md#guide)", name="zh/note"), "L").status == "applied"
    job = office.run(draft="[a](guide.md), [b](../../rules/house.md)", name="zh/note")
    assert [one.note for one in row(job, "L").evidence] == [
        "The link leads to guide.md, which is not there.",
        "../../rules/house.md is outside the folder that is published.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[![a](@fig.png)](@fig.png) [![a](@fig.png)](@b)",
        '[a](@f.png "f.png") <img src="@f.png">',
        "![fig.png][r]\n\n[r]: @fig.png",
        "[a]:\n  @fig.png\n\n> [b]:@fig.png\n\n[Note]: fig.png is here",
        "[far]: <@a b.png>\n\n[^1]: fig.png\n\n```\n[r]: fig.png\n```",
    ],
)
def test_an_edition_in_another_folder_has_each_address_moved_once(text):
    moved = with_own_links(text.replace("@", ""), "zh", lambda _: False, "../en/".__add__)
    assert moved == text.replace("@", "../en/")
