"""The health report: one page that loads nothing and runs nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from gates.approval.fatigue import Report
from rule_pool.facts import translator
from rule_pool.health.assessment import Assessment
from rule_pool.health.flags import RuleHealth
from rule_pool.health.precedents import breaches, disputed_passages
from rule_pool.rules.sensitive import Secrets
from rule_pool.text.shorten import clipped
from rule_pool.workspace import Workspace
from ruleproof.report.charts import charts
from tasks.evolution.judge_records import JUDGE_COLUMNS, judge_records
from tasks.evolution.proposals import proposals
from tasks.evolution.wording import AGENT_COLUMNS, agent_rows, describe_fatigue

_PASSAGES = 4


def render_report(
    workspace: Workspace,
    found: Assessment,
    tiredness: Report,
    *,
    is_a_file: bool = False,
    language: str = "en",
) -> str:
    """A file may be passed on or committed, so it holds nobody's name or reason."""
    waiting = [one.event for one in proposals(workspace.ledger) if not one.closed]
    if is_a_file:
        overall = tuple(alert for alert in tiredness.alerts if not alert.approver)
        tiredness = tiredness.model_copy(update={"approvers": {}, "alerts": overall})
    titles = [(one.id, "Add a rule" if is_a_file and one.kind == "add" else one.title) for one in waiting]
    environment = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("health.html.j2").render(
        _=translator(language),
        language=language,
        is_a_file=is_a_file,
        zone=workspace.settings.pipeline.timezone,
        named=workspace.settings.named,
        name=workspace.root.name,
        days=workspace.settings.health.window_days,
        found=found,
        troubled=[(own, _passages(workspace, found, own)) for own in found.by_need if own.concerns],
        charts=charts(translator(language), workspace, found),
        proposals=Secrets.under(workspace.rules).out_of(titles),
        agent_columns=AGENT_COLUMNS,
        agents=agent_rows(found.rules),
        judge_columns=JUDGE_COLUMNS,
        judged=[one.cells() for one in judge_records(workspace)],
        fatigue=tiredness,
        fatigue_lines=describe_fatigue(tiredness),
    )


def _passages(workspace: Workspace, found: Assessment, own: RuleHealth) -> list[tuple[str, str]]:
    """The words behind a rule's trouble, each with a caption."""
    if "vague" in own.flags:
        disputed = disputed_passages(workspace, own.disputes, _PASSAGES)
        return [(clipped(one.text), f"In job {one.job}: {one.summary}") for one in disputed]
    if own.concerns.keys() & {"failing", "conflicting", "left broken"}:
        return [(clipped(text), "") for text in breaches(workspace, found.history, own.rule.id, _PASSAGES)]
    return []
