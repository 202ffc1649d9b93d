"""The documents of an adopted site, and the rules, on the review page."""

import csv
import io
from datetime import UTC, datetime

import pytest

from rule_pool.ledger.board import Board
from rule_pool.ledger.job import load_job
from tasks.evolution.nightly import run_nightly
from tests.support.office import forbid, rule
from tests.web.team import PEOPLE, adopted_site
from tests.web.test_pages import answer, read, texts


@pytest.fixture
def site(team, cli):
    adopted_site(team.settings(PEOPLE + '[pipeline]\ntimezone = "Pacific/Kiritimati"', models=False), cli)
    return team


def submit_form(client, page, selector, **typed):
    form = page.select_one(selector)
    fields = {one["name"]: one.get("value", "") for one in form.select("input[type=hidden]")}
    fields |= {one["name"]: one.get_text().removeprefix("\n") for one in form.select("textarea")}
    return client.post(form["action"], data=fields | typed)


def approve_the_last(site, client):
    job = load_job(site.workspace.ledger, Board().catch_up(site.workspace.ledger)[-1].id)
    while job.request:
        assert answer(client, job, "approve", reason="Read.").status_code == 200
        job = load_job(site.workspace.ledger, job.id)
    return job


def names(client, query):
    return texts(read(client.get(f"/documents?{query}")), ".cards .name")


def test_the_list_tells_the_truth_about_each_file(site, visitor):
    client = visitor()
    (site.root / "docs/en/about.md").unlink()
    (site.root / "docs/zh/fees.md").write_text("费用为99美元。")
    page = read(client.get("/documents?show=changed"))
    assert texts(page, ".cards .name, .name + .tag") == [
        "en/about",
        "file missing",
        "zh/fees",
        "edited by hand",
    ]
    assert names(client, "q=FEES+zh") == ["zh/fees"] and names(client, "show=withdrawn") == []
    assert texts(read(client.get("/documents/zh/fees")), ".change ins")
    assert '"en/about","1","file missing"' in client.get("/audit.csv").text
    client.post("/recheck")
    assert texts(read(client.get("/")), ".name, .name + .tag")[:2] == ["en/about", "file missing"]


def test_a_tightened_rule_shows_at_once_and_is_still_news_at_night(site, visitor):
    client = visitor()
    assert "Nothing new is wrong" in client.get("/documents/en/fees").text
    site.rules(forbid("FEE", "yearly", risk="L2"))
    assert texts(read(client.get("/documents/en/fees")), ".sheet mark") == ["yearly"]
    assert "en/fees" in texts(read(client.get("/")), ".cards .name") and names(client, "rule=FEE") == [
        "en/fees"
    ]
    nights = [run_nightly(site.workspace, datetime.now(UTC)).digest for _ in range(2)]
    assert ["en/fees, FEE" in " ".join(digest) for digest in nights] == [True, False]


def test_a_stale_edition_stands_beside_todays_original(site, visitor):
    client = visitor()
    page = read(client.get("/new?corrects=en/fees"))
    text = page.select_one("[name=text]").get_text().lstrip("\n")
    submit_form(client, page, "main form", text=text.replace("$50", "$80"))
    approve_the_last(site, client)
    page = read(client.get("/documents/zh/fees"))
    assert texts(page, ".beside mark.new") == ["80"] and "50美元" in texts(page, ".beside div + div mark")[0]
    assert names(client, "show=stale") == ["zh/fees"]


def test_a_correction_form_that_has_gone_stale_undoes_nothing(site, visitor):
    client = visitor()
    page = read(client.get("/new?corrects=en/fees"))
    text = page.select_one("[name=text]").get_text().lstrip("\n")
    site.publish(text.replace("$50", "$80"), "en/fees")
    page = read(submit_form(client, page, "main form", text=text.replace("Monday", "Friday")))
    submit_form(client, page, "main form")
    assert approve_the_last(site, client).text == text.replace("$50", "$80").replace("Monday", "Friday")


def test_a_withdrawal_and_a_restoration_are_on_the_documents_page(site, visitor):
    client, first = visitor(), site.publish("Revolutionary news.", "news")
    submit_form(client, read(client.get("/documents/news")), "#withdraw form", reason="It was early.")
    approve_the_last(site, client)
    page = read(client.get("/documents/news"))
    assert texts(page, ".banner")[0].startswith(f"Withdrawn on {site.workspace.today()}")
    assert (
        "It was early." in texts(page, ".banner")[0]
        and "waived HYPE Revolutionary" in texts(page, ".version")[0]
    )
    assert texts(read(client.get(f"/jobs/{first.id}")), ".masthead .tag") == ["withdrawn"]
    for _ in range(2):
        submit_form(client, page, "[action='/restore']")
    approve_the_last(site, client)
    rows = list(csv.reader(io.StringIO(client.get("/audit.csv?waived=on").text)))
    assert [one[:3] for one in rows[1:]] == [["news", "1", "withdrawn"], ["news", "2", "live"]]


def test_only_the_sites_own_pictures_are_drawn(site, visitor, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private.png"
    for file in (outside, site.root / "private.png"):
        file.write_bytes(b"private")
    (site.root / "docs/en/link.png").symlink_to(outside)
    addresses = [
        "chart.svg",
        "/en/chart.svg",
        "link.png",
        "../../private.png",
        outside,
        "http://127.0.0.1/a.png",
        "fees.md",
    ]
    client, job = visitor(), site.run(draft=" ".join(f"![a]({one})" for one in addresses), name="en/new")
    found = [client.get(one["src"]) for one in read(client.get(f"/jobs/{job.id}")).select("img")]
    assert [(one.text[:4], "sandbox" in one.headers["content-security-policy"]) for one in found] == [
        ("<svg", True)
    ] * 2
    for one in addresses[2:]:
        assert client.get("/picture", params={"page": "en/new.md", "at": str(one)}).status_code == 404
    assert client.get("/picture", params={"page": "../x.md", "at": "private.png"}).status_code == 404


def test_a_rules_page_says_what_became_of_each_breach(site, visitor):
    site.answer(site.run(draft="Revolutionary one.", name="mended"), "revise", "No.", text="One.")
    site.answer(site.run(draft="Revolutionary two.", name="blocked"), "reject", "No.")
    site.publish("Revolutionary three.", "waived")
    assert texts(read(visitor().get("/rules/HYPE")), ".cards .name, .cards .tag") == [
        *("waived", "published with it", "blocked", "never published"),
        *("mended", "corrected", "en/about", "found on a live page"),
    ]


def test_a_breach_is_quoted_from_where_it_was_found(team, visitor):
    team.rules(rule("NOW", check=[{"forbid": ["now"]}])).run(draft="We know it.\n\nBuy it now.")
    assert texts(read(visitor().get("/rules/NOW")), ".cards q") == ["Buy it now."]


def test_an_editions_findings_are_in_chinese(site, visitor):
    job = site.run(draft="年费为60美元。", name="zh/fees")
    page = visitor().get(f"/jobs/{job.id}?lang=zh").text
    assert "译本缺少" in page and "The edition" not in page and "The original" not in page


def test_a_judge_is_taught_no_secret_and_nothing_restricted(team, visitor):
    team.rules(rule("FAIR"), forbid("CODE", "Bluebird", sensitive=True))
    team.publish("Rivals are fools.", "open")
    team.publish("The board met in secret.", "minutes", audience="board")
    client = visitor()
    page = read(client.get("/rules/FAIR/teach"))
    assert texts(page, "legend") == ["Rivals are fools.", "A sentence of your own"]
    page.select_one("main form")["action"] = "/rules/FAIR/teach"
    assert (
        submit_form(client, page, "main form", sentence="Bluebird is late.", label="keeps").status_code == 400
    )
    submit_form(client, page, "main form", label0="breaks")
    (cases,) = (team.root / "cases").glob("*.jsonl")
    assert (
        '"Rivals are fools.", "label": "violated"' in cases.read_text()
        and "Bluebird" not in cases.read_text()
    )


def test_a_page_that_adopting_found_gone_is_shown_as_withdrawn(site, cli, visitor):
    (site.root / "docs/en/fees.md").unlink()
    cli("adopt", site.root / "docs")
    client = visitor()
    page = read(client.get("/documents/en/fees"))
    assert "removed or renamed" in texts(page, ".banner.withdrawn")[0]
    assert client.get(page.select_one("a[href^='/jobs/']")["href"]).status_code == 200
