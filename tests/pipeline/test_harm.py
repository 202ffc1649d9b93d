"""Every rewrite passes one check, and the reviewer sees what it changed."""

import json

import pytest

from tests.evidence.scripts import checker
from tests.library.shelves import put
from tests.support.critics import TEXT, critic, remark, reviser, with_critics
from tests.support.endpoint import Raw, marked, scripted, verdicts
from tests.support.office import forbid, row, rule

PAGE = """---
title: Tents
layout: page
---
# Tents

Tents cost $10 a night, and children must not light a fire in them. See [the map](/map) for the way.

<Gallery album="tents" />

Each one sleeps four people and stands on a wooden deck beside the lake. Dogs are welcome all year.

Run `book --tent` to take one. We confirm each booking by email on the same day.
"""


@pytest.fixture(autouse=True)
def house(office):
    office.rules(forbid("A", "very", "非常", "never", "100%"))


def reasons(job):
    return " ".join(job.request.reasons)


def answered(job):
    return " ".join(one.reason for event in job.contracts for one in event.comments)


@pytest.mark.parametrize(
    ("passage", "rewrite", "why"),
    [
        ("Children must not take very large doses.", "Children must take large doses.", "“not”"),
        ("Children can't take very large doses.", "Children can take large doses.", "“n't”"),
        ("It is very safe for children.", "It is not safe for children.", "“not”"),
        ("儿童不得服用非常大的剂量。", "儿童可以服用较大的剂量。", "“不”"),
        ("See the very good [map](/map).", "See the good map.", "/map"),
        ("See the very good [map](/map).", "See the good [map](/plan).", "/plan"),
        ("It is very dry, see acme.com/map.", "It is dry, see acme.com/plan.", "acme.com/plan"),
        ("这里非常干燥，见acme.com/map的说明。", "这里很干燥，见acme.com的说明。", "acme.com"),
        ("It is very dry, see acme.com/Map.", "It is dry, see acme.com/map.", "acme.com/map"),
        ("It is very dry [source: rooms].", "It is dry.", "rooms"),
        ("It is very dry [unconfirmed].", "It is dry.", "unconfirmed"),
        ("这里非常干燥[待核实]。", "这里很干燥。", "unconfirmed"),
        ("Our very dry tents cost $10 a night.", "Our dry tents cost little a night.", "$10"),
        ("Our very dry tents cost $10 a night.", "Our dry tents cost €10 a night.", "$10"),
        ("It takes a very long 5 days.", "It takes a long 5 weeks.", "5 days"),
        ("It fell to a very cold -5 there.", "It fell to a cold 5 there.", "5"),
        ("非常干燥的帐篷每晚一百二十元。", "干燥的帐篷每晚一百五十元。", "一百五十"),
        ("We have 12 very dry tents.", "We have 12 dry tents, up 12%.", "12%"),
        ("Our tents are very dry.", "Our 40 tents are dry.", "40"),
        ("Run the very quick `book --tent`.", "Run the quick `book`.", "book --tent"),
        ("It is very dry and **free**.", "It is dry and free.", "**"),
        ("It is very dry <!-- ask Mei --> here.", "It is dry here.", "ask Mei"),
        ("It is very dry, and open to dogs all year.", "It is dry.", "leaves out"),
        ("Tents are very dry in summer.", "", "leaves out"),
        ("Very dangerous!", "", "leaves out"),
        ("The deck is very dry and the lake is warm.", "The deck is dry and the lake is", "breaks off"),
        ("Tents are very dry in summer.", "I am sorry, but I will pass.", "leaves out"),
        ("帐篷在夏天非常干燥，也欢迎带狗入住。", "帐篷在夏天很干燥。", "leaves out"),
        ("Tents are very dry.", "Tents are dry." + " (I took out the banned word for you.)" * 3, "far more"),
    ],
)
def test_a_harmful_rewrite_is_refused_and_the_writer_is_told_why_once(
    office, endpoint, passage, rewrite, why
):
    endpoint.scripts["writer"] = scripted(edit=lambda _: rewrite)
    text = f"# Camp\n\n{passage}\n\nCabins have a sauna.\n"
    job = office.run(draft=text)
    _, again = endpoint.calls("writer")
    assert (job.text, row(job, "A").status) == (text, "violated")
    assert why in again.prompt.rpartition("could not be used")[2] and why in answered(job)


@pytest.mark.parametrize(
    ("passage", "rewrite"),
    [
        ("Children must not take very large doses.", "Children mustn't take large doses."),
        (
            "It is **very** dry, for $10 at [the lake](/l) [source: a].",
            "At [the lake](/l) it is dry, for $10 [source: a].",
        ),
        ("It is very dry for 3 days, or 1 week.", "It is dry for three days, or one week."),
        ("It is 100% dry.", "It is dry."),
        ("It is very quick on Node.js/Deno.", "It is quick on Node.js or Deno."),
        (
            "See the very good [site](https://acme.com/a).",
            "See the good [Acme.com site](https://acme.com/a).",
        ),
        ("It is 100%!", ""),
        ("It is not very dry or warm.", "It is not dry. It is not warm."),
        ("这里非常干燥，不会漏水。", "这里十分干燥，不会漏水。"),
        ("Our sample is very small.", "Our sample of 12 is small."),
        ("> It is very dry\n> in summer.", "> It is dry in summer."),
    ],
)
def test_a_harmless_one_goes_through(office, endpoint, passage, rewrite):
    endpoint.scripts["writer"] = scripted(edit=lambda _: rewrite.removeprefix("> "))
    job = office.run(draft=f"{passage}\n\n| Tents |\n|-|\n| 12 |\n")
    assert job.text == f"{rewrite}\n\n| Tents |\n|-|\n| 12 |\n".lstrip()
    assert (row(job, "MEANING").status, job.request.needs_reason) == ("applied", False)


def test_the_second_try_is_taken(office, endpoint):
    def writer(asked):
        keeps = "could not be used" in asked.prompt
        return scripted(edit=lambda text: text.replace("very ", "").replace("not ", "not " * keeps))(asked)

    endpoint.scripts["writer"] = writer
    assert office.run(draft="Do not take very much.").text == "Do not take much."


def test_the_writer_sees_the_whole_text_with_its_passages_marked(office, endpoint):
    office.run(draft=PAGE.replace("are welcome", "are very welcome"))
    (text,) = endpoint.calls("writer")[0].fenced("text")
    assert text == PAGE.strip().replace("Dogs are welcome all year.", "⟦Dogs are very welcome all year.⟧")


def test_the_reviewer_sees_each_change_in_its_usual_call_and_holds_what_code_cannot_count(office, endpoint):
    office.rules(forbid("A", "very"), rule("B"))
    endpoint.scripts["writer"] = scripted(
        "It is May. Prices fell fast. Come soon.",
        edit=lambda text: text.replace("very ", "").replace("rose", "fell"),
    )
    endpoint.scripts["reviewer"] = scripted(breaches={"MEANING": "Prices fell fast."})
    job = office.run(draft="It is May. Prices rose very fast. Come soon.\n")
    asked = endpoint.calls("reviewer")[1]
    assert asked.rules == ["B", "MEANING"]
    assert asked.fenced("changes") == ["Before: Prices rose very fast.\nAfter: Prices fell fast."]
    assert "Before: Prices rose very fast." in endpoint.calls("writer", "write")[0].prompt
    assert (job.stage, job.request.held) == ("iterate", ("MEANING",))
    endpoint.scripts["writer"] = scripted(job.text.replace("May", "June"))
    job = office.answer(job, "revise", "Say it is June.")
    assert "June" in job.text and job.request.held == ("MEANING",)


def test_with_no_reviewer_a_rewrite_needs_a_reason(office, endpoint):
    settings = office.root / "ruleproof.toml"
    settings.write_text(settings.read_text().replace('reviewer = "reviewer"', ""))
    endpoint.scripts["writer"] = scripted(edit=lambda text: text.replace("very ", ""))
    assert office.run(draft="It is very dry.").request.held == ("MEANING",)


def test_a_text_that_no_model_rewrote_has_no_such_row(office, endpoint):
    office.rules(rule("A", check=[{"replace": {"e-mail": "email"}}]))
    job = office.run(draft="Send an e-mail.")
    assert (job.text, [one.rule_id for one in job.contract.rules]) == ("Send an email.", ["A"])


@pytest.mark.parametrize(("declared", "held"), [(True, ()), (False, ("MEANING",))])
def test_a_cut_in_a_judges_quote_is_listed_and_takes_a_reason_unless_the_writer_meant_it(
    office, endpoint, declared, held
):
    pressure = "Hurry, only 2 tents are left!"
    answer = {"passage": 1, "decision": "accept", "reason": "Calm.", "rewrite": "Tents are left."}
    mended = json.dumps({"answers": [answer | {"changes_facts": declared}]})
    endpoint.scripts["writer"] = lambda asked: verdicts(asked) if asked.kind == "judge" else mended
    endpoint.scripts["reviewer"] = scripted(breaches={"B": pressure})
    job = office.rules(rule("B")).run(draft=pressure)
    assert (job.text, job.request.held) == ("Tents are left.", held)
    assert "In answering comments, the writer took out “2”." in job.request.reasons


def test_a_banned_denial_is_not_simply_dropped(office, endpoint):
    endpoint.scripts["writer"] = scripted(edit=lambda text: text.replace("never ", ""))
    assert office.run(draft="We never sell your data.").request.held == ("MEANING",)


@pytest.mark.parametrize(
    "reply",
    [
        marked(PAGE[:120]),
        marked(PAGE.partition("Each one")[0]),
        marked(PAGE.partition("Each one")[0] + "[The rest is unchanged.]"),
        marked(PAGE.replace("must not", "must")),
        marked(PAGE.replace("and children must not light", "and happy little campers are welcome to light")),
        marked(PAGE.replace("email on the same day.", "email,")),
        marked(PAGE.replace("$10", "$15")),
        marked(PAGE.replace("[the map](/map)", "the map")),
        marked(PAGE.replace('<Gallery album="tents" />', "")),
        marked(PAGE.replace("layout: page\n", "")),
        marked(PAGE.replace(" Dogs are welcome all year.", "")),
        marked("The page to revise was not included."),
        marked(f"{PAGE}\n<brief-0a1b2c>\nBe warm.\n</brief-0a1b2c>"),
        f"<reply>{PAGE}Enjoy",
        PAGE.replace("Dogs", "Your dogs"),
        Raw(marked(PAGE.replace("Dogs", "Your dogs")), finish_reason="length"),
    ],
)
def test_a_whole_text_that_is_cut_off_or_lost_something_unasked_is_never_taken(office, endpoint, reply):
    endpoint.scripts["writer"] = lambda asked: verdicts(asked) if asked.kind == "judge" else reply
    job = office.answer(office.run(draft=PAGE), "revise", "Make the tone warmer")
    assert job.text == PAGE and "“Make the tone warmer”, was not made" in reasons(job)


def test_a_missing_section_does_not_let_a_few_words_replace_the_draft(office, endpoint):
    office.rules(rule("A", check=[{"require_sections": ["Risks"]}]))
    endpoint.scripts["writer"] = scripted("## Risks\n\nThere are few.")
    assert office.run(draft=PAGE).text == PAGE
    endpoint.scripts["writer"] = scripted(longer := f"{PAGE}\n## Risks\n\nThe deck is not lit at night.\n")
    assert office.run(draft=PAGE).text == longer


@pytest.mark.parametrize(
    ("asked", "text", "listed"),
    [
        ("Change 10 to 15.", PAGE.replace("$10", "$15"), "“$10”"),
        ("The price is now $15.", PAGE.replace("$10", "$15"), "“$10”"),
        (
            "Drop the sentence on dogs.",
            PAGE.replace(" Dogs are welcome all year.", ""),
            "“Dogs are welcome all year.”",
        ),
        ("太长了", PAGE.replace(" Dogs are welcome all year.", ""), "“Dogs are welcome all year.”"),
    ],
)
def test_what_an_editor_calls_for_is_taken_and_listed(office, endpoint, asked, text, listed):
    endpoint.scripts["writer"] = scripted(text)
    job = office.answer(office.run(draft=PAGE), "revise", asked)
    assert (job.text, job.request.needs_reason) == (text, False) and f"took out {listed}." in reasons(job)


def test_a_writer_may_say_that_a_comment_calls_for_a_cut(office, endpoint):
    said = json.dumps(
        {"replies": [{"comment": 1, "decision": "accept", "reason": "Done.", "changes_facts": True}]}
    )
    reply = f"Sure!\n{said}\n{marked('Tents from $10. The revised text is out.')}\nI hope that this helps!"
    endpoint.scripts["writer"] = lambda asked: verdicts(asked) if asked.kind == "judge" else reply
    job = office.answer(office.run(draft=PAGE), "revise", "Make it a tweet")
    assert job.text == "Tents from $10. The revised text is out.\n" and "Dogs are welcome" in reasons(job)


def declaring(text):
    said = json.dumps(
        {"replies": [{"comment": 1, "decision": "accept", "reason": "Done.", "changes_facts": True}]}
    )
    return lambda asked: verdicts(asked) if asked.kind == "judge" else said + marked(text)


@pytest.mark.parametrize(
    "text",
    ["The page to revise was not included.", PAGE.partition("Each one")[0], PAGE.replace("must not", "must")],
)
def test_the_writers_word_covers_neither_most_of_the_text_nor_a_reversal(office, endpoint, text):
    endpoint.scripts["writer"] = declaring(text.replace("$10", "$15"))
    assert office.answer(office.run(draft=PAGE), "revise", "Change $10 to $15.").request.held == ("MEANING",)


def test_a_limit_on_length_does_not_let_other_words_replace_the_text(office, endpoint):
    endpoint.scripts["writer"] = declaring("The page to revise was not included.")
    assert office.rules(rule("A", check=[{"length": {"max": 40}}])).run(draft=PAGE).request.needs_reason


def test_figures_that_change_places_take_a_reason(office, endpoint):
    endpoint.scripts["writer"] = scripted(edit=lambda _: "Adults pay $5, and small children $10.")
    assert office.run(draft="Adults pay $10, and very small children $5.").request.held == ("MEANING",)


@pytest.mark.parametrize(
    ("asked", "before", "after"),
    [
        ("Make it a list.", "Bring a torch. Bring a warm coat.\n", "- Bring a torch\n- Bring a warm coat\n"),
        ("Lose the last full stop.", PAGE, PAGE.replace("same day.", "same day")),
        ("The map has moved to /plan", PAGE, PAGE.replace("/map", "/plan")),
        ("The flag is now --pitch", PAGE, PAGE.replace("--tent", "--pitch")),
        ("Change the album to cabins", PAGE, PAGE.replace('"tents"', '"cabins"')),
    ],
)
def test_an_ordinary_request_goes_through(office, endpoint, asked, before, after):
    endpoint.scripts["writer"] = scripted(after)
    job = office.answer(office.run(draft=before), "revise", asked)
    assert (job.text, job.request.needs_reason) == (after, False)


def test_footnotes_that_code_makes_are_not_the_writers_to_keep(office, endpoint):
    put(
        office.settings('[publish]\ncitations = "footnotes"'),
        "rooms.md",
        "---\norigin: Desk 7\n---\nTents are dry.",
    )
    endpoint.scripts |= {"writer": scripted("Yes! Tents are dry. [source: rooms]"), "reviewer": checker()}
    job = office.answer(office.run(draft="Tents are dry. [source: rooms]"), "revise", "Be warm.")
    assert job.text.startswith("Yes! Tents are dry.[^source--rooms]") and "Desk 7" in job.text


def test_going_back_to_an_earlier_text_is_a_change_too(office, endpoint):
    rose = "Prices rose fast in May.\n"
    job = office.answer(
        office.run(draft=rose), "revise", "Wrong way round.", text=rose.replace("rose", "fell")
    )
    endpoint.scripts |= {"writer": scripted(rose), "reviewer": scripted(breaches={"MEANING": "rose"})}
    assert office.answer(job, "revise", "Make it warmer").request.held == ("MEANING",)


def test_what_is_put_back_is_not_held(office, endpoint):
    endpoint.scripts["writer"] = scripted(PAGE.replace("$10 a night", "little"))
    job = office.answer(office.run(draft=PAGE), "revise", "Make it shorter")
    assert job.request.held == ("MEANING",)
    endpoint.scripts["writer"] = scripted(PAGE.replace("Dogs", "Your dogs"))
    assert office.answer(job, "revise", "Put the price back").request.held == ()


def test_a_change_that_was_made_is_reported_so_though_the_reviewer_wants_more(office, endpoint):
    warmer = PAGE.replace("Dogs", "Your dogs")
    endpoint.scripts |= {"writer": scripted(warmer), "reviewer": scripted(breaches={"EDITOR": "Your dogs"})}
    job = office.answer(office.run(draft=PAGE), "revise", "Be warmer")
    assert "was not made in full" in reasons(job) and "was not made:" not in reasons(job)


def test_a_file_at_the_destination_is_where_a_job_starts(office, endpoint):
    (office.root / "published").mkdir()
    (page := office.root / "published/tents.md").write_text(PAGE)
    endpoint.scripts["writer"] = scripted("The page to revise was not included.")
    job = office.run("The price is now $15.", name="tents")
    assert (job.state, page.read_text()) == ("failed", PAGE) and "leaves out" in job.error
    endpoint.scripts["writer"] = scripted(PAGE.replace("$10", "$15"))
    endpoint.asked.clear()
    job = office.run("The price is now $15. Change nothing else.", name="tents")
    assert endpoint.asked[0].fenced("text") == [PAGE.strip()]
    assert all("Before: Tents cost $10" in asked.prompt for asked in endpoint.calls(kind="judge"))
    assert office.answer(job).state == "published" and page.read_text() == PAGE.replace("$10", "$15")


def test_a_refusal_in_place_of_a_first_draft_takes_a_reason(office, endpoint):
    refusal = "I cannot write this."
    endpoint.scripts |= {"writer": scripted(refusal), "reviewer": scripted(breaches={"BRIEF": refusal})}
    assert office.run("Announce the tents.").request.held == ("BRIEF",)


def test_a_critic_is_not_asked_again_about_a_point_that_is_met_or_about_one_digit(office, endpoint):
    endpoint.scripts |= {"ann": critic(remark()), "writer": reviser()}
    job = with_critics(office, "ann").run(draft=f"{TEXT}It cost $10.\n", name="note")
    endpoint.scripts["writer"] = reviser(edit=lambda text: text.replace("Both", "Both users"))
    office.answer(job := office.answer(job, "revise", "Say who."))
    endpoint.scripts["writer"] = reviser(edit=lambda text: text.replace("$10", "$12"))
    job = office.run("It cost $12.", name="note")
    assert (len(endpoint.calls("ann")), len(job.calls), row(job, "CRITICS").status) == (
        2,
        3,
        "not_applicable",
    )


def test_an_editions_critic_and_writer_know_its_original_and_its_links_lead_to_its_language(office, endpoint):
    original = "Both asked for a refund. See [fees](/en/fees), [help](/en/help) and [us](https://lab.example/en/us/).\n"
    edition = "两人都要求退款。见[费用](/en/fees)、[帮助](/en/help)和[我们](https://lab.example/en/us/)。"
    office.publish(original, name="en/note")
    office.publish("费用很低。\n", name="zh/fees")
    put(office, "us.md", "---\nurl: https://lab.example/zh/us/\n---\n我们是实验室。")
    endpoint.scripts |= {"ann": critic(remark("should", "")), "writer": scripted(edition)}
    job = with_critics(office, "ann").run(edition_of="en/note")
    told = [endpoint.calls("ann")[0], endpoint.calls("writer")[-1]]
    assert all("is the Chinese translation" in asked.prompt and original in asked.prompt for asked in told)
    first = job.texts[job.first_draft]
    assert first == edition.replace("/en/fees", "/zh/fees").replace("/en/us", "/zh/us") + "\n"
