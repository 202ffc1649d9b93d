import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from rule_pool.system.errors import InputError
from tests.web.team import PEOPLE


def test_nothing_is_shown_or_done_without_a_sign_in(team, visitor):
    job, stranger = team.run(draft="A secret text.", name="secret"), visitor("")
    for path in (
        "/",
        "/new",
        "/documents",
        "/health/report",
        f"/jobs/{job.id}",
        f"/jobs/{job.id}/state",
        "/x",
    ):
        reply = stranger.get(path)
        assert reply.status_code == 401 and "secret" not in reply.text
    form = {"request": job.request.id, "answer": "approve"}
    assert stranger.post(f"/jobs/{job.id}/answer", data=form).status_code == 401
    assert team.work(job).state == "waiting"


def test_a_link_survives_a_preview_works_once_and_is_stored_as_a_digest(team, visitor, link):
    path, first, second = link(), visitor(""), visitor("")
    assert "Sign in as mei" in second.get(path).text and second.get("/").status_code == 401
    cookie = first.post(path, follow_redirects=False).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and first.get("/").status_code == 200
    assert (second.post(path).status_code, second.get(path).status_code) == (410, 410)
    stored = "\n".join(sqlite3.connect(team.root / ".ruleproof/ledger.db").iterdump())
    assert path.removeprefix("/login/") not in stored and next(iter(first.cookies.values())) not in stored


def test_a_link_expires(visitor, link):
    assert visitor("").post(link(now=datetime.now(UTC) - timedelta(hours=25))).status_code == 410


def test_signing_out_ends_that_sign_in_and_the_command_ends_all(visitor, link, cli):
    desk, phone, copy, unused = visitor(), visitor(), visitor(""), link()
    copy.cookies = dict(desk.cookies)
    desk.post("/logout")
    assert (copy.get("/").status_code, phone.get("/").status_code) == (401, 200)
    assert cli("logout", "Mei").exit_code == 0
    assert (phone.get("/").status_code, phone.post(unused).status_code) == (401, 410)


def test_a_sign_in_ends_for_good_when_the_person_is_removed(team, visitor):
    ana, mei = visitor("ana"), visitor()
    team.settings(PEOPLE.replace("ana = {}", ""))
    assert mei.get("/").status_code == 200
    team.settings(PEOPLE)
    assert ana.get("/").status_code == 401 and visitor("ana")


@pytest.mark.parametrize("origin", ["http://127.0.0.1:4200", "null", "https://127.0.0.1:4201", ""])
def test_a_form_from_another_origin_does_nothing(team, visitor, origin):
    job = team.run(draft="A text.")
    form = {"request": job.request.id, "answer": "approve"}
    assert visitor().post(f"/jobs/{job.id}/answer", data=form, headers={"Origin": origin}).status_code == 403
    assert team.work(job).state == "waiting"


def test_behind_a_proxy_only_the_public_address_is_served(team, visitor, link):
    team.settings(f'{PEOPLE}[web]\nurl = "https://Review.example.com:443/"')
    client = visitor("", "https://review.example.com")
    assert "Secure" in client.post(link(), follow_redirects=False).headers["set-cookie"]
    assert client.get("/").status_code == 200
    assert client.get("/", headers={"Host": "other.example.com"}).status_code == 400


def test_login_needs_a_running_page_and_a_listed_person(team, cli):
    with pytest.raises(InputError, match="is not running"):
        cli("login", "mei")
    team.settings(f'{PEOPLE}[web]\nurl = "https://review.example.com"')
    assert cli("login", "mei", "--json").stdout.startswith('{"url": "https://review.example.com/login/')
    with pytest.raises(InputError, match="Nobody is called 'bob'"):
        cli("login", "bob")
    with pytest.raises(InputError, match="set url"):
        team.settings('[web]\nhost = "0.0.0.0"').workspace.validated()


def test_a_link_is_not_passed_on_as_a_referrer(visitor, link):
    assert visitor("").get(link()).headers["Referrer-Policy"] == "strict-origin"
