"""The critics' thread in words, for every place that shows it."""

from rule_pool.ledger.critic_thread import Exchange, Thread, Turn

_GRADES = ("must", "should", "may")


def by_urgency(thread: Thread, revision: str) -> list[Exchange]:
    def settled(one: Exchange) -> bool:
        return not (one.is_open_in(revision) or one.is_unchecked_in(revision))

    return sorted(thread.exchanges, key=lambda one: (settled(one), _GRADES.index(one.remark.grade)))


def heading(exchange: Exchange, revision: str) -> str:
    grade = exchange.remark.grade
    return f"Point {exchange.number} from {exchange.critic} ({grade}): {state(exchange, revision)}"


def state(exchange: Exchange, revision: str) -> str:
    if exchange.remark.grade != "must":
        return "not answered" if exchange.answer.said == "open" else exchange.answer.said
    if exchange.is_unchecked_in(revision):
        return "not checked in this text"
    return "still open" if exchange.is_open_in(revision) else exchange.look.said


def lines(exchange: Exchange) -> tuple[str, ...]:
    """What was said, in order. A point that stays met through later revisions is not said to be met again."""
    remark = exchange.remark
    said = [f"“{remark.evidence.quote}”"] if remark.evidence.quote else []
    said.append(remark.problem)
    if remark.suggestion:
        said.append(f"Suggestion: {remark.suggestion}")
    before = ""
    for turn in exchange.turns:
        if turn.said != before:
            said.append(
                f"{_act(exchange.critic, turn)}: {turn.reason}"
                if turn.reason
                else _act(exchange.critic, turn)
            )
        before = turn.said
    return tuple(said)


def _act(critic: str, turn: Turn) -> str:
    return {
        "accepted": "The writer accepted",
        "declined": "The writer declined",
        "open": "Left open",
        "met": f"{critic} found it met",
        "withdrawn": f"{critic} withdrew it",
        "kept": f"{critic} kept it",
    }[turn.said]
