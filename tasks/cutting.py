"""The last resort when a small writer cannot mend its own words: cutting those that hold no fact."""

import re
from dataclasses import replace

from rule_pool.documents import parse
from rule_pool.library.terms import terms
from rule_pool.records import Comment
from tasks.edits import passages, spliced
from tasks.vetting import Vetting

_JOINT = re.compile(
    r",? (?:because|due to) |, (?:so|and|but|as|which|[a-z]+ing) |; |[，；](?:因为|所以|因此|而且|但是)"
)
_STOP = re.compile(r'[.!?。！？]*"?\Z')


def without_last_clause(vetting: Vetting) -> str:
    """Reasons and pleas tend to come last. Nothing, if no cut leaves a sound passage."""
    passage = vetting.passage
    stop: str = _STOP.findall(passage)[0].replace("!", ".").replace("！", "。")
    for joint in reversed(list(_JOINT.finditer(passage))):
        kept, clause = passage[: joint.start()], passage[joint.end() :]
        spare = replace(vetting, passage=clause, rest=f"{vetting.rest} {kept}").is_spare()
        if spare and len(terms(kept)) > 2 and not vetting.fault(kept + stop):
            return kept + stop
    return ""


def cut_to_length(whole: Vetting) -> str:
    """The text less as few sentences as satisfy its detectors. Nothing, if cutting does not."""
    text = whole.passage
    while whole.only_detected() and (text := _without_longest_spare(whole, text)):
        if not whole.fault(text):
            return text
    return ""


def _without_longest_spare(whole: Vetting, text: str) -> str:
    document = parse(text)
    for sentence in sorted(document.sentences(), key=lambda sentence: -len(sentence.text)):
        evidence = document.evidence(sentence.start, sentence.end)
        (edit,) = passages(document, [Comment(rule_id="", evidence=evidence)])
        rest = spliced(text, [edit], without=edit)
        if replace(whole, passage=edit.text, rest=rest).is_spare():
            return rest
    return ""
