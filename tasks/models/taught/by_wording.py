"""Judging with an entailment model from a rule's wording, sentence by sentence."""

from collections.abc import Mapping, Sequence

from rule_pool.documents import Document, Passage
from rule_pool.records import Evidence, Observation
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from tasks.models.local.protocol import Scores
from tasks.models.model import Model
from tasks.models.taught.entailment import ENTAILED, Pair, entailment
from tasks.models.taught.statements import Statement, statements_of, unstated


def judge_by_wording(model: Model, asked: Sequence[tuple[Document, Rule]]) -> list[Observation]:
    """One observation for each document under its rule, in order. They all share one call."""
    sentences = {document: document.sentences() for document in {document for document, _ in asked}}
    pairs = [
        (premise, statement.text)
        for document, rule in asked
        for statement in statements_of(rule)
        for premise in _premises(statement, sentences[document])
    ]
    scores = entailment(model, pairs)
    return [_decide(rule, document, sentences[document], scores) for document, rule in asked]


def _decide(
    rule: Rule, document: Document, sentences: Sequence[Passage], scores: Mapping[Pair, Scores]
) -> Observation:
    evidence: list[Evidence] = []
    doubt = ""
    if not (statements := statements_of(rule)):
        doubt = "A local model cannot judge this rule as it is worded. Add a breach or a check."
    elif demand := unstated(rule):
        doubt = f"A local model cannot judge “{demand}” Add a breach."
    for statement in statements:
        found = [scores[premise, statement.text] for premise in _premises(statement, sentences)]
        if not any(score.entailment >= ENTAILED for score in found):
            if unread := next((score.unread for score in found if score.unread), ""):
                doubt = unread
            elif not statement.forbidden:
                evidence.append(Evidence(note=f"Nothing in the text bears this out: {statement.text}"))
        elif statement.forbidden:
            evidence += (
                document.evidence(sentence.start, sentence.end, f"It reads as: {statement.text}")
                for sentence, score in zip(sentences, found, strict=True)
                if score.entailment >= ENTAILED
            )
    if evidence:
        return observation(rule, "violated", evidence[0].note, evidence)
    return observation(rule, "unknown" if doubt else "applied", doubt)


def _premises(statement: Statement, sentences: Sequence[Passage]) -> list[str]:
    """A breach is sought in each sentence, which gives the quote. A requirement may take several to meet."""
    texts = [sentence.text for sentence in sentences]
    return texts if statement.forbidden or len(texts) < 2 else [*texts, " ".join(texts)]
