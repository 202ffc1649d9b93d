"""Turning a judged rule into detectors: a model writes them, and the record decides whether they will do."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import TypeAdapter, ValidationError

from rule_pool.detectors import Detector
from rule_pool.detectors.conventions import CONVENTIONS
from rule_pool.detectors.style import Style
from rule_pool.health.history import KINDS, read_history
from rule_pool.ledger.events.calls import Reply
from rule_pool.ledger.events.evolution import Change, Flip, Proposed, Replay
from rule_pool.rules.rule import Rule
from rule_pool.system.errors import InputError, RefusedError
from rule_pool.workspace import Workspace
from tasks.evolution.models import model_of
from tasks.evolution.proposals import Idea, close_outdated, open_proposal, standing_topics, topic_of
from tasks.evolution.replay import Trial, flip, golden_trials, past_trials, verdict
from tasks.importing.guides.detectors import mine_rule
from tasks.models.replies import UnusableReplyError, ask_and_repair, entries
from tasks.models.roles import required

Checks = tuple[Detector, ...]

_DETECTORS = TypeAdapter(Checks)
_PAST_VERDICTS = 200
_SHOWN_CASES = 20


def compile_rule(workspace: Workspace, rule: Rule, now: datetime) -> Proposed:
    """Open the proposal, or raise `RefusedError` saying where the detectors went wrong."""
    if not rule.judged or rule.status != "active":
        raise InputError(f"No model judges {rule.id}, so there is nothing to compile.")
    close_outdated(workspace, now)
    if earlier := standing_topics(workspace.ledger).get(("compile", topic_of(rule))):
        if not earlier.closed:
            return earlier.event
        raise RefusedError(f"Compiling this version of {rule.id} was {earlier.state}, in {earlier.event.id}.")
    history = read_history(workspace.ledger, workspace.ledger.links(*KINDS), now)
    golden, past = golden_trials(workspace, rule), past_trials(workspace, history, rule, rule, _PAST_VERDICTS)
    flips: list[Flip] = []
    if recognised := _recognised(workspace, rule, [*golden, *past]):
        checks, is_proven = recognised
    else:
        checks, flips = _agreeing(workspace, rule, golden, past)
        labels = [trial.known for trial in golden + past]
        is_proven = len(labels) >= workspace.settings.health.compile_cases and len(set(labels)) == 2
    if checks == rule.check and not is_proven:
        raise RefusedError(f"{rule.id} has these detectors already.", hint=_more_cases(workspace))
    written = _DETECTORS.dump_python(checks, mode="json", by_alias=True, exclude_defaults=True)
    agreement = (
        f"It agrees with all {len(golden)} golden cases, "
        f"and with {len(past) - len(flips)} of {len(past)} past verdicts."
    )
    evidence = (
        agreement if golden or past else "The rule has no examples or past verdicts to test it on.",
        "Once it is accepted, no model is asked about this rule."
        if is_proven
        else f"The judge stays beside it. {_more_cases(workspace)}",
    )
    idea = Idea(
        "compile",
        topic_of(rule),
        f"Check {rule.id} by detector",
        evidence,
        Change(rule_id=rule.id, fields={"check": written, "judge": None if is_proven else True}),
        Replay(revisions=len(past), golden=len(golden), flips=tuple(flips)),
    )
    return (
        open_proposal(workspace, idea, now) or standing_topics(workspace.ledger)["compile", idea.topic].event
    )


def _more_cases(workspace: Workspace) -> str:
    return f"To replace the judge takes {workspace.settings.health.compile_cases} cases, both good and bad."


def _recognised(workspace: Workspace, rule: Rule, trials: Sequence[Trial]) -> tuple[Checks, bool] | None:
    """The detectors that an import would give it, and whether they cover it. They need no model and no cases."""
    # An imported rule has had that guess, and one that was taken from it must not come back.
    if rule.check or rule.imported or "check" not in (mined := mine_rule(rule.name, rule.text)):
        return None
    checks = _DETECTORS.validate_python(mined["check"])
    compiled = rule.model_copy(update={"check": checks, "judge": False})
    return None if _differences(workspace, compiled, trials) else (checks, "judge" not in mined)


def _agreeing(
    workspace: Workspace, rule: Rule, golden: Sequence[Trial], past: Sequence[Trial]
) -> tuple[Checks, list[Flip]]:
    """The model sees the examples but no past revision, which keeps those a fair test."""
    model, hint = required(model_of(workspace, "writer", rule)), ""
    # Its reading takes the place of a convention that the import guessed from the wording.
    kept = [check for check in rule.check if not (isinstance(check, Style) and rule.is_guess(check))]

    def prompt(fault: str) -> str:
        shown = {"cases": golden[:_SHOWN_CASES], "conventions": CONVENTIONS}
        return model.render("compile", rule=rule, fault=fault and f"{fault}.", **shown)

    def read(reply: Reply) -> tuple[Checks, list[Flip]]:
        nonlocal hint
        try:
            proposed = _DETECTORS.validate_python(entries(reply, "detectors"))
        except ValidationError as error:
            raise UnusableReplyError(f"a detector is malformed: {error.errors()[0]['msg']}") from None
        if not proposed:
            raise refusal("the model finds that the rule needs judgement")
        checks = (*kept, *(check for check in proposed if check not in kept))
        compiled = rule.model_copy(update={"check": checks, "judge": False})
        wrong, differing = (_differences(workspace, compiled, trials) for trials in (golden, past))
        agreement = 1 - len(differing) / max(len(past), 1)
        if not wrong and agreement >= workspace.settings.health.compile_agreement:
            return checks, differing
        first = (wrong or differing)[0]
        hint = f"For one, “{first.passage}” is {first.before}, and they say {first.after}."
        raise UnusableReplyError(
            f"the detectors are wrong on {len(wrong)} of {len(golden)} golden cases, "
            f"and differ from {len(differing)} of {len(past)} past verdicts"
        )

    def refusal(why: str) -> RefusedError:
        return RefusedError(f"{rule.id} stays with the judge: {why}.", hint=hint)

    try:
        return ask_and_repair(model, "compile", prompt, read)
    except UnusableReplyError as unusable:
        raise refusal(str(unusable)) from None


def _differences(workspace: Workspace, rule: Rule, trials: Sequence[Trial]) -> list[Flip]:
    results = (flip(trial, trial.known, *verdict(workspace, rule, trial)) for trial in trials)
    return [result for result in results if result.before != result.after]
