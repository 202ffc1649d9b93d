"""The research loop. The model chooses to search, read or answer; the runtime keeps the trace and the gate."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rule_pool.documents import fold, parse
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.events.evidence import Move
from rule_pool.ledger.excerpts import Excerpt, Hit
from rule_pool.library.claims import Claim, claims_of
from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.library.terms import terms
from rule_pool.system.errors import InputError
from rule_pool.workspace import Workspace
from tasks.evidence import read_gate
from tasks.evidence.library import open_library
from tasks.evidence.shelf import is_small
from tasks.models.model import BudgetSpentError, Model
from tasks.models.prompt_room import fitting

HITS = 6
MOVES = HITS
"""The most that one reply may make."""
PATIENCE = 3
"""Replies in a row that may be refused outright."""

_COMMAND = re.compile(
    r"(?im)^[ \t>*`#\d.)-]*(search|read|answer|not[ _]found)[*` \t]*(?:[:：][*`]*|[.。]?$)(.*)"
)
_ENOUGH = re.compile(r"(?m)^[ \t*`]*ENOUGH\W*$")
_NO_ANSWER = re.compile(r"(?i)\A[\s*`]*answer[*` ]*[:：][\s*`]*(?=\Z|not[ _]found[\s*`.。]*\Z)")

Round = tuple[Move, ...]
"""The moves of one reply."""


@dataclass(frozen=True)
class Answer:
    trace: tuple[Move, ...]

    @property
    def found(self) -> bool:
        return any(move.action == "answer" and not move.refused for move in self.trace)

    @property
    def finished(self) -> bool:
        return any(move.action in ("answer", "not_found", "stop") and not move.refused for move in self.trace)

    @property
    def stopped(self) -> str:
        """Why it ended with neither an answer nor a proper search for one."""
        return next((move.text for move in self.trace if move.action == "stop"), "")

    @property
    def text(self) -> str:
        return next((move.text for move in self.trace if move.action == "answer" and not move.refused), "")

    @property
    def passages(self) -> tuple[Excerpt, ...]:
        """Each once, though the inquiries of one job may have read it again."""
        return tuple(dict.fromkeys(move.excerpt for move in self.trace if move.excerpt))

    @property
    def hits(self) -> list[Hit]:
        """In the order in which they were first shown."""
        first: dict[str, Hit] = {}
        for hit in (hit for move in self.trace for hit in move.hits):
            first.setdefault(hit.address, hit)
        return list(first.values())

    @property
    def claims(self) -> list[Claim]:
        return _claims(self.text, self)


@dataclass
class Inquiry:
    library: Library
    model: Model
    question: str
    scope: Scope
    mask: Mapping[str, float] = field(default_factory=dict)
    for_draft: bool = False
    handed: Sequence[Excerpt] | None = None
    """What the model is given in place of a search, so that it is asked nothing."""
    trace: list[Move] = field(default_factory=list)

    @property
    def so_far(self) -> Answer:
        return Answer(tuple(self.trace))

    def pursue(
        self, steps: int, done: Sequence[Round] = (), record: Callable[[Round], object] = len
    ) -> Answer:
        """Go on from the rounds that are `done`. A prompt is made of the trace alone, so a repeat asks the same."""
        rounds = list(done)
        self.trace = [move for moves in rounds for move in moves]
        while not self.so_far.finished:
            start = len(self.trace)
            for move in self._next(rounds, steps):
                self.trace.append(move)
            rounds.append(tuple(self.trace[start:]))
            record(rounds[-1])
        return self.so_far

    def _next(self, rounds: Sequence[Round], steps: int) -> Iterator[Move]:
        """Each move is on the trace before the next is weighed."""
        if not rounds and self.handed is not None:
            yield from map(handing, self.handed)
            yield Move(action="stop", text="the sources were handed over without a search", by="runtime")
        elif not rounds:
            yield self._search(self.question).model_copy(update={"by": "runtime"})
        elif len(rounds) > steps:
            yield from self._stop(f"its {steps} steps were used")
        elif all(move.refused for moves in rounds[-PATIENCE:] for move in moves):
            yield from self._stop(f"{PATIENCE} replies in a row were refused")
        else:
            try:
                reply = self.model.ask("research", self._prompt(steps - len(rounds)))
            except BudgetSpentError as spent:
                yield from self._stop(spent.what)
            else:
                yield from self._follow(reply)

    def _prompt(self, steps_left: int) -> str:
        so_far = self.so_far
        read = {(passage.doc_id, passage.section) for passage in so_far.passages}
        return self.model.render(
            "research",
            question=self.question,
            as_of=self.scope.as_of,
            for_draft=self.for_draft,
            hits=[hit for hit in so_far.hits if (hit.doc_id, hit.section) not in read],
            passages=so_far.passages,
            left_out={
                one.doc_id: [n for n in range(1, one.sections + 1) if (one.doc_id, n) not in read]
                for one in so_far.passages
            },
            trace=self.trace,
            steps_left=steps_left,
        )

    def _follow(self, reply: Reply) -> Iterator[Move]:
        text = _NO_ANSWER.sub("", reply.text) if reply.finish == "stop" else ""
        commands = list(_COMMAND.finditer(text))
        gathering = [command for command in commands if command[1].lower() in ("search", "read")]
        if commands and commands[0] in gathering:
            all_read = len(gathering) <= MOVES
            for command in gathering[:MOVES]:  # an answer in the same reply was written without the result
                words = command[2].strip(" *`")
                moves = [self._search(words)] if command[1].lower() == "search" else self._read(words)
                yield from moves
                # Of a source that came only in part, the model must first be told.
                all_read &= self._is_as_asked(moves[0])
            if self.for_draft and all_read and _ENOUGH.search(text):
                yield Move(action="stop", text="the writer had read what it needs")
        elif commands and commands[0][1].lower() != "answer":
            yield Move(action="not_found", refused=read_gate.refuse_not_found(self.trace))
        elif not text.strip():
            yield Move(action="answer", refused="The reply was empty, refused or cut off. Keep it short.")
        else:
            answer = text[commands[0].start(2) :].strip() if commands else text.strip()
            cited = {source for claim in _claims(answer, self.so_far) for source in claim.sources}
            yield Move(action="answer", text=answer, refused=read_gate.refuse_answer(self.trace, cited))

    def _search(self, query: str) -> Move:
        if self.trace and (refused := read_gate.refuse_search(self.trace, query)):
            return Move(action="search", text=query, refused=refused)
        hits = self.library.search(query, self.scope, HITS, self.mask)
        return Move(action="search", text=query, hits=tuple(hits))

    def _read(self, address: str) -> list[Move]:
        """A move for each section. Of a source that does not fit, the one named or else those that search found."""
        doc_id, _, number = (part.strip(" []<>\"'.") for part in address.partition("#"))
        digits, held = re.match(r"\d{1,6}", number), self.so_far.passages
        try:
            named = self.library.read(doc_id, self.scope, int(digits[0]) if digits else 1)
        except InputError as error:
            return [Move(action="read", text=address, refused=error.what)]
        unread = [one for one in self.library.whole(doc_id, self.scope) if one not in held]
        room = room_for_sources(self.model) - sum(len(one.text) for one in held)
        # One long source must leave room for the others.
        if not is_small(unread, room * 3 // 4):
            found = [hit.section for hit in self.so_far.hits if hit.doc_id == named.doc_id]
            wanted = (
                [named.section]
                if digits
                else found or [self.library.best_section(named.doc_id, self.question)]
            )
            unread = [one for one in unread if one.section in wanted] or ([] if digits else unread[:1])
        if not unread:
            return [Move(action="read", text=address, refused="That has been read already.")]
        if not (taken := fitting(unread, room) or ([] if held else unread[:1])):
            return [Move(action="read", text=address, refused="There is no room to read more. Answer now.")]
        return [Move(action="read", text=address, excerpt=one) for one in taken]

    def _is_as_asked(self, move: Move) -> bool:
        if not (read := move.excerpt):
            return False
        return (
            "#" in move.text
            or sum(one.doc_id == read.doc_id for one in self.so_far.passages) >= read.sections
        )

    def _stop(self, why: str) -> Iterator[Move]:
        """A writer that cannot run the loop is still handed the best results, and the trace says by whom."""
        for hit in self.so_far.hits[:3] if self.for_draft and not self.so_far.passages else ():
            yield from (move.model_copy(update={"by": "runtime"}) for move in self._read(hit.address))
        yield Move(action="stop", text=why, by="runtime")


def room_for_sources(model: Model) -> int:
    """In characters. A prompt must hold the rules and the text too."""
    return model.agent.context_characters * 2 // 3


def handing(excerpt: Excerpt) -> Move:
    return Move(action="read", text=excerpt.address, by="runtime", excerpt=excerpt)


def investigate(
    workspace: Workspace, model: Model, question: str, scope: Scope, mask: Mapping[str, float] | None = None
) -> Answer:
    """Answer a question from the library."""
    inquiry = Inquiry(open_library(workspace), model, question, scope, mask or {})
    return inquiry.pursue(workspace.settings.library.steps)


def _claims(text: str, research: Answer) -> list[Claim]:
    """A claim that cites nothing is unconfirmed, unless it stands word for word in something that was read."""
    known = {hit.doc_id for hit in research.hits} | {read.doc_id for read in research.passages}
    document = parse(text)
    claims = claims_of(document, known)
    if text and not claims:
        claims = [Claim(text, 0, len(text))]
    for index, claim in enumerate(claims):
        if not claim.sources and claim.grade != "unconfirmed":
            said = rf"(?<![a-z\d]){re.escape(fold(claim.text).rstrip('.。'))}(?![a-z\d])"
            holders = [one.doc_id for one in research.passages if re.search(said, fold(one.text))]
            telling = holders and set(terms(claim.text)) - {"yes", "no"}
            claims[index] = (
                replace(claim, sources=(holders[0],)) if telling else replace(claim, grade="unconfirmed")
            )
    return claims
