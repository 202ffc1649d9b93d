"""A writer that pastes a piece of its prompt has not written anything that may go out."""

import pytest

from tests.pipeline.test_set_up import resume
from tests.support.endpoint import scripted
from tests.support.office import forbid, row, rule

PASTED = "<brief-0a1b2c>\nThank them.\n</brief-0a1b2c>"
ECHOES = [PASTED, f"It is good.\n\n{PASTED}", "It is good.</passage-abcdef>"]


@pytest.mark.parametrize("echo", ECHOES)
def test_such_a_draft_fails_the_job_and_resume_asks_again(office, endpoint, echo):
    endpoint.scripts["writer"] = scripted(echo)
    job = office.rules(forbid("A", "flawless")).run("Thank them.")
    assert (job.state, job.texts) == ("failed", {})
    assert "copied part of its prompt" in job.error
    endpoint.scripts["writer"] = scripted("Thank you.")
    assert resume(office, job).text == "Thank you.\n"


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize("house", [forbid("A", "flawless"), rule("A", check=[{"length": {"min": 4}}])])
def test_such_a_rewrite_corrects_nothing(office, endpoint, house, echo):
    texts = iter(["It is flawless."])
    endpoint.scripts["writer"] = lambda asked: scripted(next(texts, echo), edit=lambda _: echo)(asked)
    job = office.rules(house).run("Thank them.")
    assert (job.text, row(job, "A").status) == ("It is flawless.\n", "violated")
    answers = {one.reason for event in job.contracts for one in event.comments if one.reason}
    assert answers == {"it copied part of its prompt"}


def test_a_texts_own_tags_are_no_echo(office, endpoint):
    endpoint.scripts["writer"] = scripted("Try `<my-facade>` here.")
    job = office.rules(forbid("A", "flawless")).run(draft="Use `<my-facade>` here.\n")
    assert office.answer(job, "revise", "Say try.").text == "Try `<my-facade>` here.\n"


@pytest.mark.parametrize(
    "reply",
    [
        "Here it is:\n<reply>\n# Kettle\n</reply>\nLet me know!",
        "<reply>```markdown\n# Kettle\n```</reply>",
        "<reply><!-- ruleproof: allow A mine -->\n# Kettle</reply>",
    ],
)
def test_only_the_text_between_the_marks_is_taken(office, endpoint, reply):
    endpoint.scripts["writer"] = lambda asked: scripted()(asked) if asked.kind == "judge" else reply
    assert office.rules(forbid("A", "flawless")).run("Name it.").text == "# Kettle\n"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("It goes between <reply> and </reply>:\n<reply>Thank you.</reply>", "did not stand between"),
        ("It goes after <reply>, so:\n<reply>Thank you.</reply>", "did not stand between"),
        ("<reply>Thank you.</reply>\nOr, if you prefer:\n<reply>Thanks.</reply>", "did not stand between"),
        ("<reply>Thank you. We will send the</reply>", "breaks off"),
        ("<reply>感谢您的支持。我们将于下周发货，</reply>", "breaks off"),
    ],
)
def test_a_draft_that_is_not_one_whole_text_is_never_taken(office, endpoint, reply, fault):
    endpoint.scripts["writer"] = lambda asked: reply
    job = office.rules(forbid("A", "flawless")).run("Thank them.")
    assert (job.state, job.texts) == ("failed", {})
    assert fault in job.error


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("Your order has shipped. Track it in the app now", 2),
        ("- It is on.\n- It keeps each page for about 30", 2),
        ("感谢您的支持。我们将于下周开始为所有用户", 2),
        ("It is on its way.\n\nThank you for your time,", 2),
        ("已经发货。\n\n祝您工作顺利，", 2),
        ("Thank you.\n\nBest regards,\nThe Acme Platform Team", 1),
        ("We sell:\n\n- tents for a family of four\n- cabins that face the big lake", 1),
        ("Close a `<reply>` so:\n\n```xml\n<reply>Hi</reply>\n```", 1),
    ],
)
def test_a_missing_full_stop_is_asked_about_once(office, endpoint, text, calls):
    endpoint.scripts["writer"] = scripted(text)
    assert office.rules(forbid("A", "flawless")).run("Tell them.").text == f"{text}\n"
    assert len(endpoint.calls("writer", "write")) == calls


def test_a_missing_full_stop_never_costs_the_last_try(office, endpoint):
    slogan = "Fresh coffee brought to your door"
    replies = iter([slogan, f"<reply>{slogan}</reply>"])
    endpoint.scripts["writer"] = lambda asked: scripted()(asked) if asked.kind == "judge" else next(replies)
    assert office.rules(forbid("A", "flawless")).run("A slogan.").text == f"{slogan}\n"
