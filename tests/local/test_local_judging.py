"""The decisions made from scores. A scripted scorer stands in the meter's place, so no weights are loaded."""

import json
import subprocess
import sys

import pytest

from rule_pool.documents import parse
from rule_pool.ledger.events.calls import Reply
from rule_pool.rules.rule import Rule
from rule_pool.rules.selection import BRIEF, BUILT_IN, EDITION, EDITOR
from rule_pool.settings.agents import Agent
from rule_pool.system.errors import InputError
from rule_pool.text.language import language_of
from tasks.models import local
from tasks.models.local.protocol import Scored, Scores
from tasks.models.roles import make_model
from tasks.models.taught.by_wording import judge_by_wording
from tasks.review.judging import judge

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
        texts = [request["texts"][premise] for premise, _ in request["pairs"]]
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
    return judge_by_wording(model, [(parse(text), rule)])[0].status


def test_all_rules_share_a_call_and_a_breach_is_quoted_where_it_stands(model):
    judge = model(Hurry=0.9)
    document = parse("It is out.\n\nIt is good. Hurry **up** now!")
    found = judge_by_wording(judge, [(document, rule()), (document, rule(id="S"))])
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


@pytest.mark.parametrize("rule_id", [BRIEF, EDITOR, EDITION])
def test_an_entailment_model_neither_passes_nor_accuses_under_a_built_in_rule(model, rule_id):
    taught, built_in = model(Hurry=0.9), rule(id=rule_id).model_copy(update={"source": BUILT_IN})
    found = [judge(taught, parse(text), [built_in])[0].status for text in ("Hurry.", "It is out.")]
    assert (found, taught.meter.calls) == (["unknown", "unknown"], 0)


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
