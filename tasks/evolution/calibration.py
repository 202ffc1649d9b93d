"""Scoring every agent on the golden cases, and proposing another reviewer where one fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gates.decision.reviewer_admission import are_enough, shortfall
from rule_pool.health.golden import CASES_FOLDER, Case, golden_cases
from rule_pool.ledger.events.evolution import AgentScore, Calibrated, Change, Flip, Proposed, Replay
from rule_pool.settings import Settings
from rule_pool.system.errors import InputError
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from tasks.evolution.measuring import score_of, verdict_on, verdicts_on
from tasks.evolution.proposals import Idea, open_proposal
from tasks.evolution.replay import KEPT, VIOLATED
from tasks.evolution.wording import describe_score
from tasks.models.gateway import check_agent
from tasks.models.meter import PoolMeter
from tasks.models.model import Model
from tasks.models.parallel import parallel_map
from tasks.models.roles import model_named

_SAID = {True: VIOLATED, False: KEPT, None: "unknown"}


@dataclass(frozen=True)
class Calibration:
    scores: tuple[AgentScore, ...]
    faults: dict[str, str]
    """Why each reviewer that failed did so."""
    proposals: list[Proposed]

    def lines(self) -> list[str]:
        return [
            *map(describe_score, self.scores),
            *(f"The reviewer {name} {fault}." for name, fault in self.faults.items()),
            *(f"Proposal {one.id}: {one.title}" for one in self.proposals),
        ]


def calibrate(workspace: Workspace, files: Sequence[Path], now: datetime) -> Calibration:
    """A provider's failure is raised and records nothing: an outage must not fail an agent."""
    settings, cases = workspace.settings, golden_cases(workspace, files)
    _check_ready(workspace, cases)
    models = {
        name: model_named(workspace, name, "reviewer", PoolMeter(workspace.ledger))
        for name in settings.agents
    }
    verdicts = {name: _verdicts(model, cases) for name, model in models.items()}
    run = Calibrated(scores=tuple(score_of(models[name], cases, own) for name, own in verdicts.items()))
    workspace.ledger.append(run, now=now)
    faults, opened = {}, []
    for name, task_types, fault in _failures(settings, run):
        faults[name] = fault
        idea = _reassignment(settings, run, name, task_types, fault, cases, verdicts)
        opened.append(open_proposal(workspace, idea, now))
    return Calibration(run.scores, faults, list(filter(None, opened)))


def _check_ready(workspace: Workspace, cases: Sequence[Case]) -> None:
    settings = workspace.settings
    if not settings.agents:
        raise InputError("There is no agent to calibrate.", hint="Add one under [agents] in ruleproof.toml.")
    violated, needed = sum(case.violated for case in cases), settings.calibration.min_cases
    if not are_enough(cases, settings.calibration):
        raise InputError(
            f"Calibration needs {needed} golden cases, of both labels. "
            f"There are {len(cases) - violated} applied and {violated} violated.",
            hint=f"Add examples to judged rules, put case files in {CASES_FOLDER}/, or use --cases.",
        )
    for agent in settings.agents.values():
        check_agent(agent, workspace.root, writes=False)


def _verdicts(model: Model, cases: Sequence[Case]) -> list[bool | None]:
    """A case that a model cannot judge among many is put to it as a document would be."""

    def settled(asked: tuple[Case, bool | None]) -> bool | None:
        case, said = asked
        return verdict_on(model.without_case(case.text), case.rule, case.text) if said is None else said

    batched = [None] * len(cases) if model.agent.is_local else verdicts_on(model, cases)
    return parallel_map(settled, list(zip(cases, batched, strict=True)), model.limits.concurrency)


def _failures(settings: Settings, run: Calibrated) -> Iterator[tuple[str, list[str], str]]:
    """Each reviewer that failed, the task types for which it did, and why."""
    for name in settings.agents:
        faults = {
            task_type: fault
            for task_type in settings.roles
            if settings.agent_name("reviewer", task_type) == name
            and (fault := shortfall(settings, [run], name, settings.agent_name("writer", task_type)))
        }
        if faults:
            yield name, list(faults), str(next(iter(faults.values())))


def _reassignment(
    settings: Settings,
    run: Calibrated,
    name: str,
    task_types: Sequence[str],
    fault: str,
    cases: Sequence[Case],
    verdicts: dict[str, list[bool | None]],
) -> Idea:
    evidence = (f"The reviewer {name} {fault}.", *map(describe_score, run.scores))
    identity = settings.agents[name].identity
    if not (other := _successor(settings, run, task_types)):
        title = f"Replace the reviewer {name}: add an agent that passes, of another family than the writer"
        return Idea("role", f"{identity} > ", title, evidence)
    flips = tuple(
        Flip(
            source=case.source,
            passage=clipped(case.text),
            before=_SAID[old],
            after=_SAID[new],
            expected=_SAID[case.violated],
        )
        for case, old, new in zip(cases, verdicts[name], verdicts[other], strict=True)
        if old != new
    )
    return Idea(
        "role",
        f"{identity} > {settings.agents[other].identity}",
        f"Let {other} review in place of {name}",
        evidence,
        Change(reviewers=dict.fromkeys(task_types, other)),
        Replay(golden=len(cases), flips=flips),
    )


def _successor(settings: Settings, run: Calibrated, task_types: Sequence[str]) -> str:
    """The best agent that may review every writer whom the change would reach."""
    heirs = [name for name, roles in settings.roles.items() if "default" in task_types and not roles.reviewer]
    writers = {settings.agent_name("writer", task_type) for task_type in (*task_types, *heirs)}
    families = {settings.agents[writer].family for writer in writers if writer}
    fit = (
        score
        for score in run.scores
        if settings.agents[score.agent].family not in families
        and not any(shortfall(settings, [run], score.agent, writer) for writer in writers)
    )
    best = max(fit, key=lambda score: score.agreed, default=None)
    return best.agent if best else ""
