"""Reading events of format 1, which had sentences where there are facts. No other code knows those sentences."""

import json
from collections.abc import Iterable
from typing import Any

from rule_pool.facts import Phrase
from rule_pool.ledger.chain import Link

Payload = dict[str, Any]

CHANGED = ("gated", "requested", "lapsed", "answer_refused", "observed", "contracted")


def upgraded(kind: str, event: Payload) -> Payload:
    match kind:
        case "gated":
            event["facts"] = [*map(_as_fact, event["reasons"])]
            event["ending"] = _as_fact(event["loop_ended"]) if event["loop_ended"] else None
        case "requested":
            event["request"]["facts"] = [*map(_as_fact, event["request"]["reasons"])]
        case "lapsed" | "answer_refused":
            event["fact"] = _as_fact(event["why"])
        case "observed" | "contracted":
            for seen in event["observations"] if kind == "observed" else event["contract"]["rules"]:
                _read_notes(seen)
    return event


def first_contract(links: Iterable[Link]) -> Payload:
    """What went out with a job's text, for the earliest publications, which kept no digest of it."""
    events = [(link.type, link.job, json.loads(link.payload)) for link in links]
    last = {kind: event for kind, _, event in events}
    answers = {event["request"]: event for kind, _, event in events if kind == "answered"}
    answer = answers[last["published"]["request"]]
    approval = {key: answer[key] for key in ("request", "by", "reason", "covers")}
    return {"job": events[0][1], "approval": approval, **last["contracted"]["contract"]}


def _as_fact(sentence: str) -> Payload:
    return {"kind": Phrase.SENTENCE.key, "values": {"text": sentence}}


def _read_notes(seen: Payload) -> None:
    if note := seen["note"]:
        seen["untested"] = "The judge is untested on this rule." in note
        seen["allowed_inline"] = " allowed inline: " in note or note.startswith("allowed in the text: ")
    for finding in seen["evidence"] if seen["rule_id"] == "EDITION" else ():
        difference, _, finding["original"] = finding["note"].partition("\nThe original: ")
        finding["difference"] = _as_fact(difference)
