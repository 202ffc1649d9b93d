"""The decisions made from scores. A scripted scorer stands in the meter's place, so no weights are loaded."""

import json
import subprocess
import sys

import pytest

from rule_pool.documents import parse
from rule_pool.ledger.events.calls import Reply
from rule_pool.rules.rule import Rule
from rule_pool.settings.agents import Agent
from rule_pool.system.errors import InputError
from rule_pool.text.language import language_of
from tasks.models import local
from tasks.models.local.judging import judge_locally
from tasks.models.local.protocol import Scored, Scores
from tasks.models.model import make_model

CONFIGS = {
    "entailment": {"architectures": ["BertForSequenceClassification"], "id2label": {"0": "ENTAILMENT"}},
    "chat": {"architectures": ["LlamaForCausalLM"]},
    "other": {"architectures": ["T5ForConditionalGeneration"]},
}


class Scorer:
    def __init__(self, odds):
        self.odds, self.calls = odds, 0

    def complete(self, model, purpose, call):
        self.calls += 1
        request = json.loads(call.prompt)
        texts = request.get("questions") or [request["texts"][premise] for premise, _ in request["pairs"]]
        reply = Scored(scores=tuple(map(self.score, texts))).model_dump_json()
        return Reply(
            text=reply, finish="stop", model="scripted", prompt_tokens=0, completion_tokens=0, cost=0
        )

    def score(self, text):
        if language_of(text) == "zh":
            return Scores(unread="No Chinese.")
        odds = max((odds for word, odds in self.odds.items() if word in text), default=0)
        return Scores(entailment=odds, neutral=0, contradiction=1 - odds)


@pytest.fixture
def model(tmp_path):
    for kind, config in CONFIGS.items():
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "config.json").write_text(json.dumps(config))
    return lambda kind="entailment", **odds: make_model(
        "m", Agent(model=f"local/{kind}", family="own"), "reviewer", tmp_path, Scorer(odds)
    )


def rule(text="Do not rush the reader.", id="R", **entry):
    return Rule(id=id, source="", text=text, version="v1", **entry)


def status(model, text, rule):
    return judge_locally(model, parse(text), [rule])[0].status


def test_all_rules_share_a_call_and_a_breach_is_quoted_where_it_stands(model):
    judge = model(Hurry=0.9)
    found = judge_locally(judge, parse("It is out.\n\nIt is good. Hurry **up** now!"), [rule(), rule(id="S")])
    assert [(seen.rule_id, seen.version, seen.status) for seen in found] == [
        ("R", "v1", "violated"),
        ("S", "v1", "violated"),
    ]
    assert [(e.quote, e.line, e.column) for e in found[0].evidence] == [("Hurry **up** now!", 3, 13)]
    assert judge.meter.calls == 1


@pytest.mark.parametrize(
    ("text", "asked", "expected"),
    [
        ("It is out.", "Do not rush the reader.", "applied"),
        ("It is out. 快来抢购。", "Do not rush the reader.", "unknown"),
        ("Hurry. 快来抢购。", "Do not rush the reader.", "violated"),
        ("It is out. Hurry.", "Tell the reader to be quick.", "applied"),
        ("It is out.", "Tell the reader to be quick.", "violated"),
        ("快来抢购。", "Tell the reader to be quick.", "unknown"),
        ("It is out.", "Good writing is calm.", "unknown"),
        ("It is out.", "Do not rush the reader. Keep it under 100 words.", "unknown"),
        ("Hurry.", "Do not rush the reader. Keep it under 100 words.", "violated"),
        ("It is out.", "Do not rush the reader. People resent it.", "applied"),
    ],
)
def test_what_was_not_read_is_neither_cleared_nor_accused(model, text, asked, expected):
    assert status(model(Hurry=0.9), text, rule(asked)) == expected


def test_a_chat_model_that_says_yes_to_everything_is_asked_no_more(model):
    judge = model("chat", Text=0.99)
    assert [status(judge, "It is out.", rule()) for _ in range(3)] == ["unknown"] * 3
    assert judge.meter.calls == 2


def test_an_apt_chat_model_accuses_only_when_sure(model):
    judge = model("chat", Nobody=0.9, Tickets=0.9, Hurry=0.9, Soon=0.6)
    found = [status(judge, text, rule()) for text in ("Hurry.", "Soon.", "It is out.")]
    assert found == ["violated", "unknown", "applied"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Harbor is an invoice app. It costs $12.", "applied"),
        ("Invoices are dull.", "unknown"),
        ("Cats sleep all day.", "violated"),
        ("<!-- nothing -->", "violated"),
    ],
)
def test_only_a_text_that_bears_out_the_brief_passes_it(model, text, expected):
    brief = "The text does what this brief asks: Write about Harbor.\n\n- It sends invoices.\n- It costs $12."
    assert status(model(Harbor=0.9), text, rule(brief).model_copy(update={"id": "BRIEF"})) == expected


@pytest.mark.parametrize("kept", [2, 14])
def test_one_missing_point_of_the_brief_is_named_and_is_no_pass(model, kept):
    facts = " ".join(f"Shop {number} has opened." for number in range(kept))
    brief = rule(f"The text does what this brief asks: {facts} Parking costs $12.")
    judge = model()
    judge.meter.score = lambda text: Scores()
    (seen,) = judge_locally(judge, parse(facts), [brief.model_copy(update={"id": "BRIEF"})])
    assert seen.status == "unknown"
    assert seen.note.endswith(f"{kept} of the brief's {kept + 1} points. Not found: “Parking costs $12.”")


@pytest.mark.parametrize(
    ("name", "message"),
    [("entailment", "cannot write"), ("other", "not a chat, entailment"), ("gone", "No config.json")],
)
def test_a_model_that_cannot_write_is_refused_without_weights(model, tmp_path, monkeypatch, name, message):
    monkeypatch.setattr(local, "find_spec", lambda name: True)
    local.check_available(f"local/{tmp_path / 'entailment'}", writes=False)
    with pytest.raises(InputError, match=message):
        local.check_available(f"local/{tmp_path / name}", writes=True)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install \"\.\[local\]"):
        local.check_available("local/any/model", writes=False)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tasks.models.local; assert not {'torch', 'litellm'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_restatement_meets_the_brief_unless_it_is_contradicted(model):
    brief = rule("The text does what this brief asks: Harbor costs $12.").model_copy(update={"id": "BRIEF"})
    assert status(model(Harbor=0), "Harbor never costs $12.", brief) == "unknown"
    undecided = model()
    undecided.meter.score = lambda text: Scores()
    assert status(undecided, "Harbor costs just $12.", brief) == "applied"


@pytest.mark.parametrize(
    ("brief", "text", "expected"),
    [
        ("The pool closes. Mention that parking is free.", "The pool closes.", "unknown"),
        ("The pool closes. Mention that parking is free.", "The pool closes. Parking is free.", "applied"),
        ("The pool closes. Start time is noon.", "The pool closes.", "unknown"),
        ("Write about the pool closure: refunds are given.", "A pool closure.", "unknown"),
        ("写一则关于游泳池关闭的通知，退款50元。", "游泳池关闭的通知。", "unknown"),
        (
            "Sourdough classes begin in October at $40.",
            "Sourdough classes begin in October at $400.",
            "unknown",
        ),
        ("The museum trip has moved to 23 May.", "The museum trip has moved.", "unknown"),
        ("Refunds are not available.", "Refunds are available.", "unknown"),
        ("Write a poem.", "I cannot write a poem.", "unknown"),
        (
            "Write 50 to 80 words.\n\n7. The pool closes for 2 days.",
            "The pool closes for two days.",
            "applied",
        ),
    ],
)
def test_shared_words_do_not_pass_a_text_that_lacks_what_the_brief_gave(model, brief, text, expected):
    undecided = model()
    undecided.meter.score = lambda text: Scores()
    asked = rule(f"The text does what this brief asks: {brief}").model_copy(update={"id": "BRIEF"})
    assert status(undecided, text, asked) == expected
