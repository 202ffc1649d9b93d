"""A request as Slack may show it. Nobody can pass there a text that they cannot read there."""

from dataclasses import replace

from gates.approval.summary import Point, Summary, masked_summary
from rule_pool.facts import Refusal
from rule_pool.job_secrets import masked
from rule_pool.ledger.job import Job
from rule_pool.workspace import Workspace

NEED_THE_WHOLE_TEXT = ("approve", "dismiss")


def is_partly_hidden(job: Job, shown: Job) -> bool:
    return bool(job.request and job.request.kind == "gate" and shown.text != job.text)


def for_slack(workspace: Workspace, job: Job) -> tuple[Job, Summary]:
    shown, summary = masked(workspace, job), masked_summary(workspace, job)
    if not is_partly_hidden(job, shown):
        return shown, summary
    why = Point("Part of the text is masked", (Refusal.MASKED(job=job.id),))
    return shown, replace(
        summary,
        topics=summary.topics | {"notes": [why, *summary.topics["notes"]]},
        choices=[one for one in summary.choices if one.answer not in NEED_THE_WHOLE_TEXT],
    )
