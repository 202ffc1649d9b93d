"""Improving the rules: answering a proposal, confirming a detector and teaching a judge."""

from urllib.parse import quote

from starlette.responses import Response

from rule_pool.health.golden import Case, one_line
from rule_pool.health.wordings import add_cases
from rule_pool.library.source import beyond
from rule_pool.origin import changing
from rule_pool.rules.rule import Rule
from rule_pool.rules.sensitive import Secrets
from rule_pool.system.errors import InputError, RuleproofError
from rule_pool.system.files import check_text
from ruleproof.web.rule_pages import rule_of, unconfirmed
from ruleproof.web.side_by_side import live_document
from ruleproof.web.visit import Visit, go_to, not_found
from tasks.evolution import proposals
from tasks.evolution.confirming import settle
from tasks.evolution.teaching import ROUND, Teaching

_MOST_DOCUMENTS = 30


def proposal(visit: Visit, error: RuleproofError | None = None) -> Response:
    found = proposals.find_proposal(visit.workspace.ledger, visit.request.path_params["proposal"])
    rules = [rule for rule in visit.workspace.rules if found.is_about(rule)]
    return visit.render("proposal", 409 if error else 200, proposal=found, rules=rules, error=error)


def decide(visit: Visit) -> Response:
    proposal_id = visit.request.path_params["proposal"]
    given = proposal_id, visit.identity, visit.now, visit.typed("reason")
    try:
        if visit.typed("answer") == "accept":
            with changing(visit.workspace, f"Accept proposal {proposal_id}") as workspace:
                proposals.accept(workspace, *given, visit.typed("wording"))
        else:
            proposals.decline(visit.workspace, *given)
    except RuleproofError as error:
        return proposal(visit, error)
    return go_to(visit.request.url.path)


def confirm(visit: Visit) -> Response:
    """It leads on to the next rule that is waiting, so that a whole import takes one click for each."""
    rule = _as_shown(visit)
    waiting = [one for one in unconfirmed(visit) if one.id != rule.id] if rule.guessed.check else []
    answers = [(rule, visit.typed("answer") == "yes")]
    with changing(visit.workspace, f"Settle the checks of rule {rule.id}") as workspace:
        if settle(workspace, answers, visit.identity, visit.now, cases_too=not rule.guessed.check):
            raise _changed()
    return go_to(f"/rules/{quote((waiting or [rule])[0].id)}?settled={quote(rule.id)}")


def lesson(visit: Visit, error: InputError | None = None) -> Response:
    """Cases reach every job's reviewer, so none comes from a document for one audience."""
    if not (rule := rule_of(visit)):
        return not_found(visit)
    live = [
        one for one in visit.site.documents().values() if one.live and not beyond(one.live.order.audience)
    ]
    spread = live[:: 1 + len(live) // _MOST_DOCUMENTS]
    try:
        teaching = Teaching(visit.workspace, rule, (live_document(visit.workspace, one) for one in spread))
    except InputError:  # nothing is live, or all of it is labelled. A sentence can still be typed.
        sentences, record = [], None
    else:
        record = teaching.judge.known_record(rule)
        sentences = teaching.take(ROUND)
    return visit.render(
        "lesson", 400 if error else 200, rule=rule, sentences=sentences, record=record, error=error
    )


def teach(visit: Visit) -> Response:
    """A slip in the person's own sentence does not cost them the labels that they gave the others."""
    rule, error = _as_shown(visit), None
    given = {
        end: (one_line(visit.typed(f"sentence{end}")), visit.typed(f"label{end}"))
        for end in ("", *map(str, range(ROUND)))
    }
    check_text(" ".join(text for text, _ in given.values()), "the sentence")
    secrets, cases = Secrets.under(visit.workspace.rules), []
    for end, (text, label) in given.items():
        if secrets.are_in(text):
            error = InputError(
                "A sensitive rule matches that sentence, and cases are shared. Use a made-up one."
            )
        elif text and label in ("breaks", "keeps"):
            cases.append(Case(rule, text, label == "breaks", "taught"))
        elif text and not end:
            error = InputError("Say whether your own sentence breaks the rule.")
    with changing(visit.workspace, f"Add cases of rule {rule.id}") as workspace:
        add_cases(workspace, rule, cases)
    return lesson(visit, error) if error else go_to(f"/rules/{quote(rule.id)}/teach?saved={len(cases)}")


def _as_shown(visit: Visit) -> Rule:
    if not (rule := rule_of(visit)) or rule.version != visit.typed("version"):
        raise _changed()
    return rule


def _changed() -> InputError:
    return InputError("The rule has changed since you opened its page. Open it again.")
