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
from tasks.models.model import BudgetSpentError, Model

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
        if not rounds:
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
                act = self._search if command[1].lower() == "search" else self._read
                yield (move := act(command[2].strip(" *`")))
                all_read &= move.excerpt is not None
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
        return Move(
            action="search", text=query, hits=tuple(self.library.search(query, self.scope, HITS, self.mask))
        )

    def _read(self, address: str) -> Move:
        doc_id, _, number = (part.strip(" []<>\"'.") for part in address.partition("#"))
        doc_id = self.library.id_of(doc_id, self.scope) or doc_id
        read = [passage.section for passage in self.so_far.passages if passage.doc_id == doc_id]
        shown = (hit.section for hit in self.so_far.hits if hit.doc_id == doc_id and hit.section not in read)
        section = int(digits[0]) if (digits := re.match(r"\d{1,6}", number)) else next(shown, 1)
        if section in read:
            return Move(action="read", text=address, refused="That has been read already.")
        try:
            excerpt = self.library.read(doc_id, self.scope, section)
        except InputError as error:
            return Move(action="read", text=address, refused=error.what)
        # The draft's prompt must hold all of this, and the rules too.
        held = sum(len(passage.text) for passage in self.so_far.passages)
        if held and held + len(excerpt.text) > self.model.agent.context_characters * 0.6:
            return Move(action="read", text=address, refused="There is no room to read more. Answer now.")
        return Move(action="read", text=address, excerpt=excerpt)

    def _stop(self, why: str) -> Iterator[Move]:
        """A writer that cannot run the loop is still handed the best results, and the trace says by whom."""
        for hit in self.so_far.hits[:3] if self.for_draft and not self.so_far.passages else ():
            yield self._read(hit.address).model_copy(update={"by": "runtime"})
        yield Move(action="stop", text=why, by="runtime")


def investigate(
    workspace: Workspace,
    model: Model,
    question: str,
    scope: Scope | None = None,
    mask: Mapping[str, float] | None = None,
) -> Answer:
    """Answer a question from the library. With no scope: today, and only what is open to everyone."""
    scope = scope or Scope(workspace.today())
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
