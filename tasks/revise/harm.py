"""The one check of every rewrite: what it lost, added or reversed that its comments did not call for.

Code sees only what can be counted. The rest is the reviewer's, under `MEANING`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rule_pool.documents import Document, parse
from rule_pool.library.claims import without_marks
from rule_pool.library.footnotes import without_notes
from rule_pool.library.terms import stems
from rule_pool.text.changes import Stretch, changed_stretches
from rule_pool.text.offsets import Span
from rule_pool.text.sentences import count_words, has_sentence
from rule_pool.text.shorten import clipped, some_of
from tasks.editions.outline import Part, outline
from tasks.evidence.unsourced import unsourced
from tasks.revise.countables import DENIAL, Countable, countables, countables_of, in_prose, only_in
from tasks.revise.edits import unpaired
from tasks.revise.leeway import Leeway

_FEW_WORDS = 3
_LEAST_LEFT = {"words": 0.85, "sentences": 0.5, "all": 0.4}
"""The share of a changed stretch's words that must be left, by how freely it may be reworded."""
_LEAST_LEFT_OF_ALL = 0.75
_COMMAS = ",，、"
_BLANK = "\u200b"
"""It is no word, and keeps every other in its place."""


class Harm(NamedTuple):
    fault: str = ""
    """Why the rewrite is refused, in words for the writer and the approver."""
    unasked: tuple[str, ...] = ()
    """What it changed, where only a person can tell whether that was called for."""


class Rewrite:
    """Two texts, less the footnotes that code makes anew."""

    def __init__(self, before: Document, after: str) -> None:
        self.before, self.after = (
            parse(without_notes(text), before.format) for text in (before.source, after)
        )
        self.changes = _changed_prose(self.before, self.after)
        old, new = outline(self.before), outline(self.after)
        kept = Counter(part.source.strip() for part in old) & Counter(part.source.strip() for part in new)
        self._old, self._new = (countables(_less(parts, kept)) for parts in (old, new))
        self.lost, self.gained = only_in(self._old, self._new), only_in(self._new, self._old)

    def cuts(self) -> list[str]:
        """For the approver: the sentences that went, and what else is gone from the whole text."""
        sentences = _sentences_cut(self.changes, _LEAST_LEFT["all"])
        left = set(countables(outline(self.after)))
        facts = (one.words for one in self.lost if one.kind not in ("layout", "denial") and one not in left)
        return list(dict.fromkeys([*sentences, *(one for one in facts if one not in " ".join(sentences))]))

    def harm(self, leeway: Leeway, given: Iterable[str] = ()) -> Harm:
        """Figures and links may be brought in from the texts that the writer was `given`."""
        if self._breaks_off():
            return Harm("it breaks off in the middle of a sentence")
        sound, is_free = _without(self.before, leeway.faulted), leeway.may_shorten or leeway.may_cut
        if not is_free and (gone := _missing(sound, self.after, leeway)):
            return Harm(f"it leaves out {_listed(gone)}")
        if leeway.rewording != "all" and (fault := self._addition(leeway, given)):
            return Harm(fault)
        unfaulted = _changed_prose(sound, self.after) if leeway.rewording == "all" else self.changes
        flips = Counter(_denials_changed(unfaulted, leeway))
        lost = self._lost_unasked(leeway) | flips
        if not is_free and (refused := lost - leeway.doubtful):
            return Harm(f"it loses or changes {_listed(one.words for one in refused)}")
        # The writer's word covers facts that it meant to change, but neither a bare reversal nor most of the text.
        doubts = flips - leeway.doubtful if leeway.declared else lost
        unasked = [one.words for one in doubts if one.kind != "layout"] + self._swapped()
        is_replaced = _is_displaced(self.after.prose, self.before.prose, 2)
        if is_free and _is_gutted(sound, self.after) and (is_replaced or not leeway.may_shorten):
            unasked.append("most of the text")
        return Harm(unasked=tuple(dict.fromkeys(unasked)))

    def _lost_unasked(self, leeway: Leeway) -> Counter[Countable]:
        """To say "the fee is now $80" calls for the loss of one figure, though it does not name it."""
        lost = [one for one in (self.lost - leeway.may_go).elements() if one not in leeway.named]
        lost = [one for one in lost if one.kind != "layout" or leeway.rewording != "all"]
        for kind in ("figure", "unit", "link", "code", "markup"):
            replaced = {one for one in lost if one.kind == kind}
            if len(replaced) <= sum(one.kind == kind and leeway.names(one, replaced) for one in self.gained):
                lost = [one for one in lost if one.kind != kind]
        return Counter(lost)

    def _swapped(self) -> list[str]:
        """Figures that changed places while the words around them stayed."""
        old, new = (
            [one for one in side if one.kind == "figure" and one.is_sure] for side in (self._old, self._new)
        )
        if Counter(old) != Counter(new) or not _is_slight(Stretch(*_sides(self.changes))):
            return []
        return [one.words for one, other in zip(old, new, strict=True) if one != other]

    def _breaks_off(self) -> bool:
        """A paragraph stops at words that used to go on."""
        went = [one for change in self.changes for one in change.before if has_sentence(one)]
        came = {one for change in self.changes for one in change.after}
        ends = (
            without_marks(block.sentences[-1])
            for block in self.after.blocks
            if block.kind == "paragraph" and block.sentences
        )
        unstopped = (
            one for one in ends if one in came and (one[-1:].isalnum() or one.endswith(tuple(_COMMAS)))
        )
        tails = (one.rstrip(_COMMAS)[-8:] for one in unstopped if count_words(one) > 1)
        return any(count_words(old.partition(tail)[2]) for tail in tails for old in went)

    def _addition(self, leeway: Leeway, given: Iterable[str]) -> str:
        if marks := unpaired(self.after.source) ^ unpaired(self.before.source):
            return f"it leaves {_listed(sorted(marks))} without its partner"
        went, came = map(_size, _sides(self.changes))
        if leeway.faulted and came > 2 * went + 4 * _FEW_WORDS:
            return "it says far more than the passage did"
        new = [one for one in self.gained if one.kind in ("figure", "link") and one not in leeway.named]
        if not new:
            return ""
        known = countables_of(told := "\n\n".join([self.before.source, *given]))
        # A known value may come back as another kind of amount: 12 users are no source for 12%.
        _, recast = unsourced(self.after, [told, *(one.words for one in leeway.named)])
        if invented := [one.words for one in new if one not in known] or recast:
            return f"it brings in {_listed(invented)}, which is in neither the text nor its sources"
        return ""


def _changed_prose(before: Document, after: Document) -> list[Stretch]:
    """As a reader sees it, without citations."""
    return changed_stretches(*([without_marks(one) for one in side.sentences()] for side in (before, after)))


def _less(parts: Sequence[Part], kept: Counter[str]) -> Iterator[Part]:
    left = kept.copy()
    for part in parts:
        left[part.source.strip()] -= 1
        if left[part.source.strip()] < 0:
            yield part


def _without(document: Document, spans: Sequence[Span]) -> Document:
    text = document.source
    for start, end in spans:
        text = text[:start] + _BLANK * (end - start) + text[end:]
    return parse(text, document.format) if spans else document


def _missing(sound: Document, after: Document, leeway: Leeway) -> list[str]:
    """Nothing may shrink far, or give way to words that have nothing in common with it."""
    changes = _changed_prose(sound, after)
    if gone := _sentences_cut(changes, _LEAST_LEFT[leeway.rewording]):
        return gone
    went, came = _sides(changes)
    if leeway.rewording == "all":
        return went if _is_gutted(sound, after) else []
    return [one for one in went if _is_displaced(one, " ".join(came)) or (stems(one) and not came)]


def _sentences_cut(changes: Sequence[Stretch], least_left: float) -> list[str]:
    """Those of each stretch that shrank, unless their words turn up in another."""
    came = stems(" ".join(_sides(changes)[1]))
    return [
        sentence
        for change in changes
        if _has_shrunk(_size(change.before), _size(change.after), least_left)
        for sentence in change.before
        if len(stems(sentence) - came) > len(stems(sentence)) * (1 - least_left) / 2
    ]


def _denials_changed(changes: Sequence[Stretch], leeway: Leeway) -> Iterator[Countable]:
    """Where a sentence may be freely reworded, only those in one that is otherwise all but the same."""
    for went, came in changes:
        pairs = [Stretch([old], [new]) for old, new in zip(went, came, strict=False)]
        for change in pairs if len(went) == len(came) else [Stretch(went, came)]:
            old, new = ([one for one in in_prose(" ".join(side)) if one == DENIAL] for side in change)
            was_split = old and len(change.after) > len(change.before)  # each half may need a denial
            is_faulted = _BLANK in "".join(change.before)
            if all(change) and not is_faulted and (leeway.rewording != "all" or _is_slight(change)):
                yield from old[len(new) :] or ([] if was_split else new[len(old) :])


def _is_gutted(before: Document, after: Document) -> bool:
    has_shrunk = _has_shrunk(count_words(before.prose), count_words(after.prose), _LEAST_LEFT_OF_ALL)
    return has_shrunk or _is_displaced(before.prose, after.prose)


def _is_displaced(old: str, new: str, one_in: int = 4) -> bool:
    """Fewer than `one_in` of its words are left."""
    return len(own := stems(old)) > 1 and len(own & stems(new)) < len(own) / one_in


def _is_slight(change: Stretch) -> bool:
    old, new = (stems(" ".join(side)) for side in change)
    return len(old ^ new) <= 2 * _FEW_WORDS


def _has_shrunk(before: int, after: int, least_left: float) -> bool:
    return before - after >= _FEW_WORDS and after < before * least_left


def _sides(changes: Sequence[Stretch]) -> tuple[list[str], list[str]]:
    return [one for went, _ in changes for one in went], [one for _, came in changes for one in came]


def _size(sentences: Iterable[str]) -> int:
    return sum(map(count_words, sentences))


def _listed(words: Iterable[str]) -> str:
    return some_of((f"“{clipped(one.replace(_BLANK, ''), 80)}”" for one in dict.fromkeys(words)), 5)
