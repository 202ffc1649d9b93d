import copy
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from gates.approval.page_address import announced_page
from gates.approval.requests import cancel, reopen
from gates.slack import outbox
from gates.slack.sender import Sender
from rule_pool.ledger.board import Board
from rule_pool.ledger.events.jobs import Failed, KnowledgeRequested
from rule_pool.ledger.events.notices import Sent
from tasks.intake.submission import Order, submit
from tests.support.block_kit import live_markup
from tests.support.office import forbid
from tests.support.slack import EDITOR, buttons, words

TEXT = "A plain text.\n"


def cards(slack):
    return [message for message in slack.messages if message["buttons"]]


def saying(slack, phrase):
    return [words(message) for message in slack.messages if phrase in words(message)]


def restart():
    outbox._outbox.cache_clear()


def test_a_request_gets_one_card_with_its_text_and_then_slack_is_left_alone(office, slack, sync):
    job = office.run(draft=TEXT, name="memo")
    sync()
    card, calls = slack.card(job.request.id), list(slack.calls)
    assert list(buttons(card)) == ["approve", "revise", "reject", "flag"]
    assert "Publish memo?" in words(card)
    assert slack.files(card)["memo.md.txt"] == TEXT
    assert live_markup(card) == [f"<http://runs.test/{job.id}|Open the run>"]
    sync()
    restart()
    sync()
    assert slack.calls == calls


def test_a_card_in_a_channel_that_was_given_up_holds_back_no_other(office, slack, sync, monkeypatch):
    office.run(draft=TEXT)
    sync()
    monkeypatch.setattr("tests.support.slack.CHANNEL", "C0NEW")
    later = office.settings(slack.settings(), models=False).run(draft=TEXT)
    sync(days=2)  # the first one's reminder is due, in the old channel
    assert len(cards(slack)) == 2 and slack.card(later.request.id)


def test_a_card_is_not_posted_again_while_slack_cannot_say_if_it_arrived(office, slack, sync):
    office.run(draft=TEXT)
    slack.fail("chat.postMessage", "lost")
    slack.fail("conversations.history", "internal_error")
    for minutes in range(3):
        sync(minutes=minutes)
    assert len(cards(slack)) == 1 and slack.files(cards(slack)[0])


def test_nothing_is_sent_without_a_channel(office, slack, sync):
    office.settings(f'[slack]\napi_url = "{slack.url}"', models=False).run(draft=TEXT)
    sync()
    outbox.post(office.workspace, "Digest", ["A line."], "today")
    assert slack.calls == []


@pytest.mark.parametrize("outcome", ["Approved", "Rejected", "Cancelled", "Expired", "Voided"])
def test_a_card_shows_how_its_request_ended(office, slack, sync, outcome):
    job, now = office.run(draft=TEXT), datetime.now(UTC)
    sync()
    card = slack.card(job.request.id)
    match outcome:
        case "Approved":
            office.answer(job, now=now)
        case "Rejected":
            office.answer(job, "reject", "Not <!here>.", now=now)
        case "Cancelled":
            cancel(office.workspace, job.id, "cli:editor", now)
        case "Expired":
            reopen(office.workspace, job.id, now := now + timedelta(days=8))
        case "Voided":
            reopen(office.rules(forbid("NEW", "new")).workspace, job.id, now)
    sync()
    assert outcome in words(card) and f"{now:%Y-%m-%d %H:%M} UTC" in words(card)
    assert ("by editor" in words(card) or "editor cancelled" in words(card)) == (
        outcome not in ("Expired", "Voided")
    )
    assert not buttons(card) and len(live_markup(card)) == 1


def test_jobs_read_before_a_request_opened_do_not_close_its_card(office, slack, sync):
    job = submit(office.workspace, Order("", draft=TEXT))
    earlier = copy.deepcopy(Board().catch_up(office.workspace.ledger))
    job = office.work(job)
    sync()
    outbox.sync(office.workspace, earlier, datetime.now(UTC), lambda _: "")
    assert buttons(slack.card(job.request.id))


def test_approvers_are_reminded_once(office, slack, sync):
    office.run(draft=TEXT)
    sync(hours=23)
    assert not saying(slack, "Reminder")
    sync(hours=25)
    sync(days=3)
    (reminder,) = saying(slack, "Reminder")
    assert f"<@{EDITOR}>" in reminder


def test_the_card_and_the_reminder_follow_who_is_still_needed(office, slack, sync):
    people = """publish = {default = ["legal", "brand"]}
    [people]
    mei = {ids = ["slack:U0MEI"], groups = ["legal"]}
    tom = {ids = ["slack:U0TOM"], groups = ["brand"]}
    """
    office.settings(slack.settings(people), models=False)
    job = office.run(draft=TEXT)
    sync()
    card = slack.card(job.request.id)
    assert "Still needed: legal; brand" in words(card)
    office.answer(job, by="slack:U0MEI")
    sync(hours=25)
    assert "Approved by mei\nStill needed: brand" in words(card)
    (reminder,) = saying(slack, "Reminder")
    assert re.findall("<@(.*?)>", reminder) == ["U0TOM"]
    office.answer(job, by="slack:U0TOM")
    sync(hours=26)
    assert "by <@U0MEI> and <@U0TOM>" in words(card)


def test_an_outage_is_logged_once_and_backed_off_from(office, slack, sync, caplog):
    job = office.run(draft=TEXT)
    slack.go_down()
    for second in range(40):
        sync(seconds=second)
    assert len(caplog.records) == 1 and 3 <= len(slack.calls) <= 6
    slack.come_up()
    sync(seconds=120)
    assert cards(slack) == [slack.card(job.request.id)]


def test_a_missing_token_is_named(office, slack, sync, caplog, monkeypatch):
    monkeypatch.delenv("SLACK_BOT_TOKEN")
    office.run(draft=TEXT)
    sync()
    assert "SLACK_BOT_TOKEN is not set" in caplog.text and slack.calls == []


def test_a_429_is_waited_out(office, slack, sync):
    office.run(draft=TEXT)
    slack.fail("chat.postMessage", 429)
    sync()
    sync(seconds=-5)
    assert slack.calls == ["chat.postMessage"]
    sync(seconds=5)
    assert len(cards(slack)) == 1


@pytest.mark.parametrize("method", ["chat.postMessage", "files.completeUploadExternal"])
def test_what_arrived_unrecorded_is_not_sent_again(office, slack, sync, method):
    job = office.run(draft=TEXT)
    slack.fail(method, "lost")
    sync()
    restart()
    sync()
    assert len(slack.messages) == 2 and slack.files(slack.card(job.request.id))


def test_an_unrecorded_card_is_still_closed(office, slack, sync):
    job = office.run(draft=TEXT)
    slack.fail("chat.postMessage", "lost")
    sync()
    office.answer(job)
    sync(minutes=1)
    assert "Approved" in words(slack.card(job.request.id))


def test_a_request_answered_during_an_outage_gets_no_card(office, slack, sync):
    job = office.run(draft=TEXT)
    slack.go_down()
    sync()
    assert office.answer(job).state == "published"
    slack.come_up()
    sync(minutes=1)
    sync(minutes=2)
    assert slack.calls == ["chat.postMessage", "conversations.history"]


def test_without_the_history_scope_the_card_still_goes_out(office, slack, sync):
    office.run(draft=TEXT)
    slack.scopes.remove("channels:history")
    slack.fail("chat.postMessage", 429)
    sync()
    sync(minutes=1)
    assert len(cards(slack)) == 1


def test_a_refused_card_blocks_no_other_and_the_channel_hears_of_it(office, slack, sync):
    first, second = office.run(draft=TEXT), office.run(draft="Another.")
    slack.fail("chat.postMessage", "invalid_blocks")
    sync()
    assert cards(slack) == [slack.card(second.request.id)]
    assert saying(slack, f"Request {first.request.id} is waiting")
    sync(minutes=11)
    assert len(cards(slack)) == 2


def test_a_text_that_cannot_be_attached_is_reported_once(office, slack, sync):
    office.run(draft=TEXT)
    slack.scopes.remove("files:write")
    sync()
    sync(minutes=11)
    (report,) = saying(slack, "could not be attached")
    assert "missing_scope" in report


def test_a_deleted_card_is_given_up(office, slack, sync):
    job = office.run(draft=TEXT)
    sync()
    slack.messages.clear()
    office.answer(job)
    sync()
    sync(days=1)
    assert slack.calls.count("chat.update") == 2  # when its text was attached, and one try to close it


def test_outboxes_that_share_a_ledger_post_each_card_once(office, slack, sync, monkeypatch):
    monkeypatch.setattr(outbox, "_outbox", outbox._Outbox)  # nothing in common, as between processes
    for number in range(3):
        office.run(draft=f"Text {number}.")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: sync(), range(8)))
    assert len(cards(slack)) == 3 and len(slack.messages) == 6


def test_knowledge_requests_and_each_failure_are_announced_once(office, slack, sync):
    job, ledger = submit(office.workspace, Order("", draft=TEXT)), office.workspace.ledger
    ledger.append(
        KnowledgeRequested(domain="tax", questions=("Which rate?",), wanted="A ruling."), job=job.id
    )
    for _ in range(2):
        ledger.append(Failed(error="The provider said <!channel>."), job=job.id)
        sync()
        sync()
        reopen(office.workspace, job.id, datetime.now(UTC))
    (gap,) = saying(slack, "Knowledge request: tax")
    assert all(part in gap for part in (job.id, "Which rate?", "A ruling."))
    assert len(saying(slack, "The provider said <!channel>.")) == 2
    assert all(len(live_markup(message)) == 1 for message in slack.messages)


def test_fatigue_is_announced_once_for_each_change_of_state(office, slack, sync):
    office.settings(slack.settings("backlog = 1"), models=False)
    jobs = []
    for number in range(3):
        jobs.append(office.run(draft=f"Text {number}."))
        sync()
        restart()
    assert len(saying(slack, "Approval fatigue")) == 1
    for job in jobs:
        office.answer(job)
        sync()
    begun, over = saying(slack, "Approval fatigue")
    assert "yellow" in begun and "2 requests are waiting" in begun and "backlog is over" in over


def test_a_digest_is_inert_posted_once_and_outlasts_an_outage(office, slack, sync):
    slack.go_down()
    outbox.post(office.workspace, "Health <!here>", ["<!channel> & co"] * 900, "today")
    slack.come_up()
    sync(minutes=1)
    restart()
    outbox.post(office.workspace, "Health", ["Again."], "today")
    (message,) = slack.messages
    assert not live_markup(message) and "more lines" in words(message)
    outbox.post(office.workspace, "Health", [], "tomorrow")
    assert len(slack.messages) == 2


def test_a_text_and_its_card_are_read_without_a_download_or_a_click(office, slack, sync):
    job = office.run(draft=TEXT)
    sync()
    card = slack.card(job.request.id)
    assert {block["expand"] for block in card["blocks"] if block["type"] == "section"} == {True}
    thread = Sent(notice="", channel=card["channel"], message=card["ts"])
    Sender(office.workspace.ledger, office.workspace.settings.slack, "long").attach(
        {"a": "字" * 400_000}, thread
    )
    kinds = [file["filetype"] for message in slack.messages for file in message.get("files", ())]
    assert kinds == ["text", "text", "binary"]  # the last is too large for a snippet, and still arrives


@pytest.mark.parametrize("host", ["127.0.0.1:4200", "localhost", "[::1]:4200"])
def test_no_link_leads_to_the_readers_own_machine(office, slack, host):
    office.run(draft=TEXT)
    failed = submit(office.workspace, Order("", draft=TEXT))
    office.workspace.ledger.append(Failed(error="It broke."), job=failed.id)
    with announced_page(workspace := office.workspace, f"http://{host}"):
        outbox.sync(
            workspace, Board().catch_up(workspace.ledger), datetime.now(UTC), lambda _: f"http://{host}/run"
        )
    assert cards(slack) and saying(slack, "It broke.")
    assert [link for message in slack.messages for link in live_markup(message)] == []


def test_an_outage_is_told_when_it_begins_and_when_the_tries_end(office, slack, sync):
    job, now = submit(office.workspace, Order("", draft=TEXT)), datetime.now(UTC)
    for retry_at in (now, now, now, None):
        office.workspace.ledger.append(Failed(error="Overloaded.", retry_at=retry_at), job=job.id)
        sync()
        reopen(office.workspace, job.id, now)
    assert len(saying(slack, "Overloaded.")) == 2
