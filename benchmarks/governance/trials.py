"""One brief under one pool, through every arm."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import tomlkit
import yaml

from benchmarks.replies import PATIENT
from gates.approval.answers import Ruling, answer, local_identity
from rule_pool.detectors import apply_fixes
from rule_pool.documents import parse
from rule_pool.ledger.job import Job
from rule_pool.rules.detection import detect
from rule_pool.settings.agents import infer_family
from rule_pool.system.files import read_text, write_text
from rule_pool.workspace import Workspace
from tasks.models.model import model_for
from tasks.stages.loop import Order, submit, work

POOL: list[dict[str, Any]] = yaml.safe_load(read_text(Path(__file__).with_name("pool.yaml")))
BRIEFS: list[dict[str, Any]] = yaml.safe_load(read_text(Path(__file__).with_name("briefs.yaml")))

NO_RULES, PROMPT, SELF_CHECK, PIPELINE = ARMS = (
    "No rules",
    "Rules in the prompt",
    "Plus self-check",
    "Pipeline",
)
REPLACED = "Rules in the prompt, then `replace` rules by code"

_SMALL = "local/", "ollama", "hosted_vllm/"
"""Writers that run on one's own machine."""

_NO_RULES = "{brief}\n\nReply with the finished text only. Invent no facts."
_SELF_CHECK = """These are our house rules:

{rules}

You wrote this text:

{draft}

Check the text against each rule, and correct whatever breaks one. Keep its facts. Reply with the text only."""


@dataclass(frozen=True)
class Trial:
    brief: int
    pool: int
    texts: dict[str, str]
    """What each arm would publish. Empty if the job failed, as when its draft was cut off."""
    statuses: dict[str, str]
    """Each rule's status in the contract that the approver saw."""
    holds: int
    """Requests before the one to publish."""
    calls: int
    answers: Sequence[tuple[str, str, str]]
    """The rule, decision and reason of every comment that was answered."""
    error: str


def run_trial(brief: int, pool: int, writer: str, reviewer: str) -> Trial:
    asked = BRIEFS[brief]["brief"]
    with tempfile.TemporaryDirectory() as scratch:
        workspace = _workspace(Path(scratch), pool, writer, reviewer)
        job = _approved_whatever_is_left(workspace, asked)
        if job.state != "published":
            return Trial(brief, pool, {}, {}, 0, len(job.calls), [], job.error)
        model = model_for(workspace, "writer", "")
        assert model
        draft = next(iter(job.texts.values()))
        rules = "\n".join(f"- {rule.text}" for rule in workspace.rules)
        checked = model.ask("self-check", _SELF_CHECK.format(rules=rules, draft=draft.strip()))
        document = parse(draft)
        findings = [evidence for seen in detect(document, workspace.rules) for evidence in seen.evidence]
        texts = {
            NO_RULES: model.ask("draft", _NO_RULES.format(brief=asked)).text,
            PROMPT: draft,
            SELF_CHECK: checked.text if checked.usable else draft,
            REPLACED: apply_fixes(document, findings),
            PIPELINE: job.text,
        }
    mended = (event for event in job.contracts if event.contract.stage in ("draft", "absorb"))
    answers = [(c.rule_id, c.decision, c.reason) for event in mended for c in event.comments]
    statuses: dict[str, str] = {row.rule_id: row.status for row in job.contract.rules}
    return Trial(brief, pool, texts, statuses, len(job.requests) - 1, len(job.calls), answers, "")


def _approved_whatever_is_left(workspace: Workspace, brief: str) -> Job:
    """The person mends nothing and waives everything, so no improvement is theirs."""
    job = work(workspace, submit(workspace, Order(brief)).id)
    while job.request:
        ruling = Ruling("approve", local_identity(), "The benchmark approves everything.")
        job = work(workspace, answer(workspace, job.request.id, ruling, datetime.now(UTC)).id)
    return job


def _workspace(root: Path, pool: int, writer: str, reviewer: str) -> Workspace:
    roles = {"writer": writer, "reviewer": reviewer}
    agents: dict[str, dict[str, object]] = {
        role: {"model": model, "family": infer_family(model) or role, "timeout": PATIENT}
        for role, model in roles.items()
    }
    settings: dict[str, object] = {"agents": agents, "roles": {"default": {role: role for role in roles}}}
    if writer.startswith(_SMALL):  # short prompts, and an early end to a loop
        agents["writer"] |= {"max_tokens": 800, "batch_edits": False}
        settings["pipeline"] = {"explained_rules": 0}
    entries = [
        {"source": f"rules/house.md#{rule['id']}"} | {key: rule[key] for key in rule if key != "text"}
        for rule in POOL[:pool]
    ]
    write_text(root / "ruleproof.toml", tomlkit.dumps(settings))
    write_text(root / "rules.yaml", yaml.safe_dump({"rules": entries}))
    write_text(root / "rules/house.md", "\n".join(f"## {r['id']}\n\n{r['text']}\n" for r in POOL[:pool]))
    return Workspace(root)
